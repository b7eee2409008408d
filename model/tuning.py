"""The thresholds by which work is dealt out. None of them bears on what a proved answer is.

Work is counted, never timed. A unit is about a microsecond of a desktop processor.
"""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tuning:
    # Turns. A search's next turn is as long as all its earlier ones together.
    question_turn: float = 400_000  # the first turn of a claim, or of a search for findings
    engine_turn: float = 8_000  # the first turn of an engine at one question
    induction_turn: float = 100_000
    solver_turn: float = 500_000  # the same for a solver, which loses more by being stopped
    variant_turn: float = 2_000_000  # of a question on a rulebook that `why` or `mend` has changed
    region_turn: float = 5_000_000
    bounding: float = 0.1  # the weight of bounds on a mean, beside solving for it
    peeking: float = 0.15  # the same, of play in search of a peek
    play_weight: float = 2  # against 1 for listing and for induction

    # Head starts: work that one search may do before its rivals get any.
    z3_head_start: float = 2_000_000  # CP-SAT takes half a second to import
    z3_optimum_head_start: float = 500_000
    counter_head_start: float = 5_000_000
    enumerator_head_start: float = 2_000_000
    winner_head_start: float = 3_000_000  # for the engine that proved the last answer on a scene
    before_more_play: float = 400_000  # the most by which any engine gets ahead of simulation
    all_readings_head_start: float = 10_000_000  # over answering them one by one
    before_twins: float = 100_000  # for listing a game that may peek, which gives the shortest example
    before_planning: float = 100_000  # for listing a game that has an expansion
    induction_head_start: float = 2_000_000  # over bounded model checking
    before_linear_ranking: float = 1_500_000  # for a rank that is a list of single cells
    mend_head_start: float = 5_000_000  # in `mend`, for the claims as they stand, and for each change that is tried

    # Listing goes ahead of the solvers while a game looks small.
    first_look: float = 1_000_000
    few_situations: int = 4_000  # always look small
    some_situations: int = 10_000  # do while the game has stopped fanning out
    few_setups: int = 5_000  # are listed for a second opinion
    few_terms: int = 300  # are worked out for one set-up sooner than a solver is asked

    # The most for one step of a method that can do with less.
    quick_planning: float = 200_000  # for a first answer about an expansion
    planning: float = 8_000_000  # for the next, by which the others are measured; a region search's grows fourfold
    closing: float = 100_000  # to list all that follows the first situation that play seems unable to leave
    laws: float = 600_000  # to prove a sum that play was seen to keep, where that would settle a goal
    outline: float = 700_000  # to rule out a large goal of induction with its lookups left open
    guessing: float = 20_000_000  # in floating point, before a loop is solved exactly

    # A larger game is listed in WebAssembly.
    native_after: float = 400_000  # of listing and play in Python
    native_turn: float = 100_000
    before_native: float = 1_000_000  # the most of a head start that keeps such a listing waiting
    native_room: float = 10_000_000  # the least allowance in which that is worth compiling
    native_weight: float = 16  # of a listing that may well finish
    fanning_out: float = 0.1  # one that knows the moves of less than this share of its situations will hardly finish
    closing_in: float = 0.35  # and with more than this, it may well
    long_listing: int = 500_000  # situations, before which none is given up
    vast_listing: int = 10_000_000  # and after which one has to be closing in twice as fast
    guided_weight: float = 3  # of depth-first and best-first search
    cut_off_weight: float = 8  # of a search for an optimum in a game that is cut off where it cannot be beaten
    long_count: int = 20  # values of a capped counter, from which an example is also sought without the cap
    alpha_beta_weight: float = 10

    # Games with secrets.
    cuts_subgames: bool = True  # the tests' plain twin solves the tree as one
    small_matrix: int = 36  # payoffs, which are quicker to solve in fractions than by GLOP
    small_program: int = 3_000  # sequences; a larger game starts with CFR, and with 0 here, that is all it gets
    longest_program: float = 3_000_000  # for GLOP, before CFR has had a turn
    longest_fraction: int = 20_000  # bits of a subgame's value, beyond which a game that leads to it gets bounds
    before_bounds: float = 2_000_000  # the head start of solving the whole tree
    secret_bounding: float = 0.2  # the weight of solving one that is cut short
    seeking_sides: float = 100_000  # random play, for a third side
    advice: float = 1_000_000  # to put the plans into words

    # Local search and branch and cut take turns with the solvers, whose weight is 1 for a score over networks.
    before_annealing: float = 4_000_000  # the solvers' head start for any other question; else a quarter of it
    plain_solving_weight: float = 6  # their weight for any other
    annealing_weight: float = 4  # less once it is stale
    staleness: float = 3  # its work since its last find, over its work before
    annealing_patience: float = 3_000  # times the square of the cells, before it gives up where no other is left
    most_annealing_patience: float = 60_000_000
    branching_weight: float = 6  # and 1 once it is stale
    before_orderless: float = 1_500_000  # in a game with play, of the other engines
    orderless_weight: float = 8  # there, of the two together
    ordering: float = 1_000_000  # to play a bag of moves
    probing: float = 4_000_000  # for the bounds of factors, by solving for them

    # `best` on a game that is too large to list.
    before_lookahead: float = 100_000  # of listing in Python
    lookahead_head_start: float = 600_000
    before_solvers: float = 3_000_000  # of all work, where the rules could be compiled
    climbing: float = 60_000  # for each question in the first round of local search; each further round gets twice that
    longest_climb: float = 1_000_000
    ceiling_weight: float = 12  # of bounds from invariants
    reducing: bool = True  # by dominance and sleep sets
    few_layouts: int = 20_000  # are listed sooner than it is worked out which manoeuvres commute
    many_layouts: int = 30_000_000  # will hardly all be judged

    # The search for runaways goes on while it learns of moves that it has not seen.
    runaway_patience: float = 60_000
    runaway_curiosity: float = 400_000
    runaway_search: float = 4_000_000  # the most
    brief_runaway_search: float = 300_000

    # A claim with `for`.
    case_credit: float = 30_000  # for trying further situations on all open cases, from each that has settled some
    most_case_credit: float = 500_000
    native_cases: float = 2_000_000  # situations times cases, beyond which a listing is scanned as native code
    few_arguments: int = 100  # cases of an outcome's parameters, beyond which a solver picks them for the findings

    # Allowances for what follows an answer.
    second_opinion: float = 1_000_000
    audit: float = 60_000  # the referee's sample
    longest_audit: float = 5_000_000  # for its first situation
    shrinking: float = 120_000
    tidying: float = 1_000_000  # to make an example the plainest, or the shortest
    lesson: float = 8_000_000  # to learn from a change that is no mend; later, half of all the work so far
    first_moves: float = 10_000_000  # to search out the worth of each
    short_line: int = 12  # moves; a longer example is not worth proving the shortest
    replaying_cases: float = 5_000_000  # the referee's, for the cases of one claim with `for`
    after_example: float = 5_000_000  # to show that a claim which an example settles is never undefined

    # Where scenes stand in for a vast game, a check with no time limit of its own looks at the whole only briefly.
    vast_state: int = 200  # cells
    brief_look: float = 1_600_000

    # Bots.
    balance: float = 60_000_000  # all of one run, at an effort of 1
    plain_bots: float = 3  # the same is less by so much in Python, whose units of work take longer
    opponent: float = 1_500_000  # for one move against a person
    dealing_starts: float = 1_000_000
    balance_alone: float = 10_000_000  # less is not worth starting other processes

    # A second process takes over part of a check.
    many_claims: int = 10  # in scenes: at once
    alone: float = 2_000_000  # otherwise, after this much work

"""Expectimax with a table, both bounds and limited discrepancy, for four questions in one pass.

An entry's bounds always hold, and only ever close in. A move that is not searched, or that leads back, counts with the
bounds that its results have so far. With an effort of 0 the player tries only the move that looks best, and one that is
worse costs the number of bits in its rank. A roll that changes nothing is made again.
"""

from .....executor.compiler.language import give_up, i32, i64, set32, set64, u32
from .....executor.native.library import (
    FAULTY,
    MOVE,
    OUTCOME,
    OUTCOMES,
    WORDS,
    faults_noted,
    follow,
    list_moves,
    load,
    save,
)
from ...native.routines.table import copy_words, is_same
from .entries import (
    CEILINGS,
    CHOICE,
    DEAD,
    EFFORT,
    ENTRIES,
    ENTRY,
    GUESS,
    HIGH,
    IS_OPEN,
    NO_ROOM,
    PLACE,
    STALL,
    SURE,
    TOP,
    assess,
    complain,
    entry_of,
    key_of,
    set_worths,
)

MOVES: int
KINDS: int  # for each action: 1 if it needs a resource, + 2 * (1 + the pick that names its unit) if it is a manoeuvre
ENOUGH: int  # for each question, the low bound at which no other move need be tried
FRAMES: int
OPTIONS: int  # a move's place in the list, its first result and the end of those, its promise, and its toll
RESULTS: int  # a weight, and an entry
STACK_BYTES: int  # of each of these three
SPAN: int  # the bounds of one move

FRAME = 128  # its entry, its next option, their end, its next result, its effort, its side, its rank, its results' end
OPTION = 40
FULL = 0x10000000  # an effort

fuel: int
depth: int
trouble: int
player = 0
toll = 0  # the effort that a manoeuvre costs, where there is another move
is_allied = 0  # whether every move counts as the player's, which leaves only the highest score as it is
visits = 0
faults_seen = 0
has_rival = 0
rival_spends = 0
must_spend = 0
stray = 1  # a common multiple of the weights whose division has been rounded
side = 0
is_cut = 0
results_top = 0


def is_ours(move: int) -> int:
    return is_allied or not i32(move + 4) or i32(move + 4) == player


def survey_moves(entry: int, moves: int) -> int:
    """Sets `side`, and gives whether there is a move that is no manoeuvre."""
    global side, has_rival, rival_spends, must_spend
    sides = 0
    spending = 0
    has_other = 0
    for at in range(moves):
        move = MOVES + MOVE * at
        if i32(move + 4) != FAULTY:
            kind = u32(KINDS + 4 * i32(move))
            sides |= 2 - is_ours(move)
            spending |= 1 << (kind & 1)
            has_other |= kind < 2
    side = -1 if sides == 2 else 1
    has_rival |= sides == 2
    rival_spends |= sides == 2 and spending >= 2
    must_spend |= spending == 2
    if sides == 3:
        complain(entry)
    return has_other


def gather(entry: int, option: int) -> None:
    """Turns an option's outcomes into results, each once."""
    global results_top
    start = i64(option + 8)
    first = results_top
    total = 0
    promise = 0
    is_over = 1
    for at in range((i64(option + 16) - start) // OUTCOME):
        outcome = start + OUTCOME * at
        weight = i64(outcome) if i64(outcome) > 0 else -i64(outcome)
        if weight > SURE or total > SURE:
            give_up()
        if i64(outcome) < 0 or not is_same(outcome + 16, key_of(entry), WORDS):
            child = entry_of(outcome + 16) if i64(outcome) > 0 else DEAD
            there = ENTRIES + ENTRY * child
            result = u32(there + PLACE)
            if result < first or result >= results_top or i64(result + 8) != child:
                result = results_top
                results_top += 16
                set32(there + PLACE, result)
                set64(result, 0)
                set64(result + 8, child)
            set64(result, i64(result) + weight)
            total += weight
            promise += weight * u32(there + GUESS)
            is_over &= i32(there + EFFORT) == SURE
    if not total:
        set64(results_top, 1)
        set64(results_top + 8, STALL if side > 0 else entry)
        results_top += 16
    set64(option + 8, first)
    set64(option + 16, results_top)
    set64(option + 24, -1 if is_over else (promise // total << 16) + (promise % total << 16) // total)


def expand(entry: int, first: int, results: int, effort: int) -> int:
    """Writes its options from `first` on, and gives where they end."""
    global is_cut, results_top, faults_seen, visits, trouble
    visits += 1
    load(key_of(entry), 1)
    save()
    moves = (list_moves(MOVES) - MOVES) // MOVE
    has_other = survey_moves(entry, moves)
    is_cut = 0
    end = first
    outcomes = OUTCOMES
    is_stuck = 1
    if first + OPTION * moves + OPTION > OPTIONS + STACK_BYTES:
        trouble = NO_ROOM
        return first
    for at in range(moves):
        move = MOVES + MOVE * at
        is_manoeuvre = side > 0 and u32(KINDS + 4 * i32(move)) >= 2
        is_stuck &= i32(move + 4) == FAULTY
        if i32(move + 4) == FAULTY or (is_manoeuvre and entry == TOP):
            pass
        elif is_manoeuvre and has_other and effort < toll:
            is_cut = 1
        else:
            set64(end, at)
            set64(end + 8, outcomes)
            outcomes = follow(move, outcomes)
            set64(end + 16, outcomes)
            set64(end + 32, toll * (is_manoeuvre and has_other))
            end += OPTION
    if faults_noted() > faults_seen:
        faults_seen = faults_noted()
        complain(entry)
    if results + outcomes - OUTCOMES + 16 > RESULTS + STACK_BYTES:
        trouble = NO_ROOM
        return first
    results_top = results
    for at in range((end - first) // OPTION):
        gather(entry, first + OPTION * at)
    if is_stuck:
        set_worths(first, 0, results, results + 16, -1)
        set64(results, 1)
        set64(results + 8, DEAD)
        results_top += 16
        end += OPTION
    return end


def note_stray(total: int) -> None:
    global stray
    common = total
    rest = stray % total
    while rest:
        next_rest = common % rest
        common = rest
        rest = next_rest
    stray *= total // common


def weigh(option: int) -> None:
    """Its bounds, to SPAN."""
    first = i64(option + 8)
    count = (i64(option + 16) - first) // 16
    if count == 1:
        copy_words(SPAN, ENTRIES + ENTRY * i64(first + 8), 8)
        return
    total = 0
    for at in range(count):
        total += i64(first + 16 * at)
    if total > SURE:
        give_up()
    for end in range(2):
        highest = -1
        certain = SURE << 31
        for at in range(count):
            worths = ENTRIES + ENTRY * i64(first + 16 * at + 8) + HIGH * end
            line = i64(worths)
            if line > 0 and not end:
                line += (line & SURE) * i64(first + 16 * at) // total - (line & SURE)
            highest = line if line > highest else highest
            certain = i64(worths + 8) if i64(worths + 8) < certain else certain
        set64(SPAN + HIGH * end, highest)
        set64(SPAN + HIGH * end + 8, certain)
        for asked in range(2, 4):
            whole = 0
            rest = end * (total - 1)
            for at in range(count):
                worth = i64(ENTRIES + ENTRY * i64(first + 16 * at + 8) + HIGH * end + 8 * asked)
                whole += worth // total * i64(first + 16 * at)
                rest += worth % total * i64(first + 16 * at)
            set64(SPAN + HIGH * end + 8 * asked, whole + rest // total)
            if not end and rest % total and stray <= SURE:
                note_stray(total)


def is_enough(lows: int) -> int:
    for asked in range(4):
        if i64(lows + 8 * asked) < i64(ENOUGH + 8 * asked):
            return 0
    return 1


def take(frame: int, option: int) -> None:
    """Counts in an option. A choice changes only for a better one, so choices never lead round in a circle."""
    at = ENTRIES + ENTRY * i64(frame)
    weigh(option)
    for end in range(8):
        worth = i64(SPAN + 8 * end)
        sign = i64(frame + 40) if end & 3 else 1
        if sign * worth > sign * i64(frame + 64 + 8 * end):
            set64(frame + 64 + 8 * end, worth)
        if end < 4 and sign > 0 and (worth > i64(at + 8 * end) or i32(at + CHOICE + 4 * end) < 0):
            set64(at + 8 * end, worth)
            set32(at + CHOICE + 4 * end, i64(option))
    if i64(frame + 40) > 0 and is_enough(at):
        set64(frame + 32, -1)


def enter(entry: int, first: int, results: int, effort: int) -> None:
    global depth, trouble
    frame = FRAMES + FRAME * depth
    depth += 1
    if FRAME * depth + FRAME > STACK_BYTES:
        trouble = NO_ROOM
    end = expand(entry, first, results, effort)
    set32(ENTRIES + ENTRY * entry + IS_OPEN, 1)
    set32(ENTRIES + ENTRY * entry + EFFORT, effort)
    set_worths(frame, entry, first, end, 0)
    set_worths(frame + 32, effort, side, 0, results_top)
    worst = -1 if side > 0 else SURE << 31
    set_worths(frame + 64, -1, worst, worst, worst)
    copy_words(frame + 64 + HIGH, CEILINGS if is_cut else frame + 64, 4)


def leave(frame: int) -> None:
    global depth
    depth -= 1
    at = ENTRIES + ENTRY * i64(frame)
    set32(at + IS_OPEN, 0)
    for asked in range(4):
        if i64(frame + 64 + 8 * asked) > i64(at + 8 * asked):
            set64(at + 8 * asked, i64(frame + 64 + 8 * asked))
        if i64(frame + 96 + 8 * asked) < i64(at + HIGH + 8 * asked):
            set64(at + HIGH + 8 * asked, i64(frame + 96 + 8 * asked))


def promote(first: int, end: int) -> None:
    """Swaps in the option that promises most."""
    best = first
    for at in range(1, (end - first) // OPTION):
        if i64(first + OPTION * at + 24) > i64(best + 24):
            best = first + OPTION * at
    for at in range(OPTION // 8):
        word = i64(first + 8 * at)
        set64(first + 8 * at, i64(best + 8 * at))
        set64(best + 8 * at, word)


def step() -> None:
    frame = FRAMES + FRAME * (depth - 1)
    option = i64(frame + 8)
    effort = i64(frame + 32)
    if option == i64(frame + 16):
        leave(frame)
        return
    is_ranked = i64(frame + 40) > 0 and effort >= 0 and effort < FULL
    if not i64(frame + 24):
        if is_ranked and i64(frame + 48) >> effort == 0:
            promote(option, i64(frame + 16))
        set64(frame + 24, i64(option + 8))
    if is_ranked:
        effort -= i64(option + 32)
        rank = i64(frame + 48)
        while rank:
            rank >>= 1
            effort -= 1
    while effort >= 0 and i64(frame + 24) < i64(option + 16):
        child = i64(i64(frame + 24) + 8)
        set64(frame + 24, i64(frame + 24) + 16)
        if i32(ENTRIES + ENTRY * child + EFFORT) < effort and not i32(ENTRIES + ENTRY * child + IS_OPEN):
            enter(child, i64(frame + 16), i64(frame + 56), effort)
            return
    take(frame, option)
    set64(frame + 8, option + OPTION)
    set64(frame + 24, 0)
    set64(frame + 48, i64(frame + 48) + 1)


def begin(situation: int, effort: int, is_top: int) -> int:
    """Gives its entry."""
    entry = TOP if is_top else entry_of(situation)
    if is_top:
        copy_words(key_of(TOP), situation, WORDS)
        assess(TOP)
    if i32(ENTRIES + ENTRY * entry + EFFORT) < effort:
        enter(entry, OPTIONS, RESULTS, effort)
    return entry


def search() -> int:
    while depth and fuel > 0 and not trouble:
        step()
    return trouble or not depth

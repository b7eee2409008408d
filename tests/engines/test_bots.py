"""The bots, against the referee's account of what a side knows, and against exact values."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from expression_generator import seeds
from game_generator import GameWriter
from play_helpers import plain_moves, plain_options
from secret_generator import plain_lines, secret_game

import ruleproof
from ruleproof.model.limits import Budget
from ruleproof.model.position import Position
from ruleproof.model.referee import Referee
from ruleproof.model.secrets import knowledge, mover, own_moves
from ruleproof.model.witness import Line, Move
from ruleproof.queries.balance.mishaps import mishaps
from ruleproof.queries.balance.opponent import bot_move
from ruleproof.queries.balance.stakes import Aims, _sides, aims_of, stakes_of
from ruleproof.queries.play.match import Match
from ruleproof.solver.engines.bots.encoding import SCALE
from ruleproof.solver.engines.bots.tournament import Ban, Lineup, Stop, Tournament, Training
from ruleproof.solver.engines.bots.training import Trainer

SEEDS = seeds(1)
GAMES = Path(__file__).parents[2] / "benchmarks" / "games"
EVEN = Training(most_moves=200, unit=SCALE // 65536)


def tournament_of(rulebook, natively=True):
    stakes, _ = stakes_of(Position.of(rulebook), aims_of(rulebook), 200, 0, Budget())
    tournament = Tournament(stakes, Budget(), natively=natively)
    assert tournament.is_native == natively
    return tournament


def mean(tournament, training, lineup, games):
    results = tournament.play(training, lineup, 7 << 50, range(games), Budget()).results
    return sum(each.payoffs[0] for each in results) / SCALE / games


def believed(tournament, line, side, seed):
    """The line that the side takes to have been played, once it has thought about its move."""
    tournament.choose(EVEN, Lineup((20,) * len(tournament.stakes.sides)), seed << 32, line, side, Budget())
    host, at = tournament._usual, tournament._usual.at
    assert not host["lost"] and host["agreed"] == len(line.moves) + 1
    steps = (at["BELIEFS"] + at["LINE"] * side + at["STEP"] * number for number in range(len(line.moves) + 1))
    return tournament._maker.encoding.line([host.get(step, at["STATE"] // 8) for step in steps])


def alike_to_the_mover(rulebook):
    """The lines after which a side has a choice, by that side and what it knows."""
    groups = defaultdict(list)
    for setup, moves, situation, known in plain_lines(rulebook):
        for side in known:
            if len(own_moves(rulebook, situation, side) or ()) > 1:
                groups[side, known[side]].append(Line(setup, moves))
    return groups


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bot_chooses_the_same_wherever_it_knows_the_same(seed):
    rulebook, random = ruleproof.load_text(secret_game(seed)), Random(seed)
    tournament = tournament_of(rulebook)
    groups = [(side, lines) for (side, _), lines in alike_to_the_mover(rulebook).items() if len(lines) > 1]
    for lineup in (Lineup((12, 12)), Lineup((-12, -12), 300)):
        for number, (side, lines) in enumerate(random.sample(groups, min(12, len(groups)))):
            seat, lines = tournament.stakes.sides.index(side), random.sample(lines, min(4, len(lines)))
            moves = [tournament.choose(EVEN, lineup, number << 32, line, seat, Budget()) for line in lines]
            assert moves == moves[:1] * len(lines)
            assert moves[0] in own_moves(rulebook, Referee(rulebook).replay(lines[0])[0][-1], side)


GUESS = """
sets: {Side: [Ann, Bob]}
dice: {coin: d2}
state: {guess: 0..2 = 0}
hidden: {coin: {seen_by: SEER}}
define: {payoff(s): (guess == coin) == (s == Ann)}
actions: {call: {by: "Ann if guess == 0 else Bob", pick: {n: d2}, do: guess = n}}
end: guess > 0
"""


@pytest.mark.parametrize(("seer", "right"), [("Ann", 2), ("Bob", 1)])
def test_a_bot_uses_a_hidden_die_just_if_its_side_sees_it(seer, right):
    rulebook = ruleproof.load_text(GUESS.replace("SEER", seer))
    calls = {coin: bot_move(rulebook, "Ann", Line({("coin", ()): coin}), 0, Budget()) for coin in (1, 2)}
    assert sum(move == Move("call", {"n": coin}) for coin, move in calls.items()) == right
    assert bot_move(rulebook, "Bob", Line({("coin", ()): 1}), 0, Budget()) is None


def chance_of(rulebook, line, side):
    """That the dice fall so, and that the others, moving at random, move so."""
    chance = Fraction(1)
    for situation, move in zip(Referee(rulebook).replay(line)[0], line.moves, strict=False):
        options = list(plain_options(rulebook, situation))
        rolls = [pair for option in options for pair in plain_moves(rulebook, situation, option)]
        alike = [(each, weight) for each, weight in rolls if (each.action, each.pick) == (move.action, move.pick)]
        chance *= Fraction(sum(weight for each, weight in alike if each == move)) / sum(w for _, w in alike)
        chance /= 1 if mover(rulebook, situation, move) == side else len(options)
    return chance


@pytest.mark.parametrize("seed", sorted({*SEEDS[1:], 4, 23}))  # an open roll after a secret one; dice of unlike faces
def test_a_belief_is_a_line_that_the_side_cannot_tell_from_the_real_one_and_is_as_likely_as_that(seed):
    rulebook = ruleproof.load_text(secret_game(seed))
    tournament, draws = tournament_of(rulebook), 200
    (side, _), lines = max(alike_to_the_mover(rulebook).items(), key=lambda pair: len(pair[1]))

    def last(line):
        return frozenset(Referee(rulebook).replay(line)[0][-1].items())

    exact, seen = Counter(), Counter()
    for line in lines:
        exact[last(line)] += chance_of(rulebook, line, side)
    for number in range(draws):
        belief = believed(tournament, lines[0], tournament.stakes.sides.index(side), number)
        assert belief in lines
        seen[last(belief)] += 1
    for situation, weight in exact.items():
        share = weight / exact.total()
        assert abs(seen[situation] / draws - share) <= 4 * (share * (1 - share) / draws) ** 0.5 + 0.01


def test_late_in_a_long_card_game_a_belief_has_every_card_and_void_that_was_seen():
    rulebook, random = ruleproof.load(GAMES / "whist.yaml"), Random(4)
    match = Match(rulebook, {})
    while len(match.steps) < 36 or len(match.options) < 2:
        match.play(match.rolled(random.choice(match.options), random))
    tournament, line, side = tournament_of(rulebook), match.playthrough().line, match.options[0].by
    belief = believed(tournament, line, tournament.stakes.sides.index(side), 1)
    assert knowledge(rulebook, belief, side) == knowledge(rulebook, line, side)
    assert Referee(rulebook).replay(belief)[0][-1] != Referee(rulebook).replay(line)[0][-1]


@pytest.mark.parametrize(
    "text", [*map(secret_game, SEEDS), (GAMES / "pig.yaml").read_text().replace("100", "8")], ids=len
)
def test_python_plays_the_same_games_as_native_code(text):
    rulebook = ruleproof.load_text(text)
    native, plain = tournament_of(rulebook), tournament_of(rulebook, natively=False)
    for lineup in (Lineup((6, 1), ban=Ban(0, 2)), Lineup((-4, 0), 40)):
        first, second = (each.play(EVEN, lineup, 5, range(8), Budget()) for each in (native, plain))
        assert first.results == second.results and first.decisions == second.decisions > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_a_study_comes_near_the_value_of_a_game_with_secrets(seed):
    rulebook, budget = ruleproof.load_text(secret_game(seed + 100)), Budget()
    tournament, value = tournament_of(rulebook), ruleproof.ask(rulebook, {"mean": "gain", "player": "Ann"}).value
    training = Trainer(tournament, 1).train(20_000, budget)
    training, rounds, _ = tournament.study(training, 7 << 50, 600_000, budget)
    found = mean(tournament, training, Lineup((-50, -50), rounds), 4000)
    value *= 1 if tournament.stakes.sides[0] == "Ann" else -1  # Ann may never move
    assert rounds and abs(found - value) < 0.025 * training.unit * 65536 / SCALE


ORDERS = """
sets: {Side: [Ann, Bob], Way: [Left, Right]}
state: {"way[Side]": Way = Left, moves: 0..2 = 0}
hidden: {"way[s]": {seen_by: s}}
define:
  gain: 0 if way[Ann] != way[Bob] else 3 if way[Ann] == Left else 1
  payoff(s): gain if s == Ann else -gain
  writer: FIRST if moves == 0 else SECOND
actions: {order: {by: writer, pick: {w: Way}, secret: [w], do: "way[writer] = w\\nmoves += 1"}}
end: moves == 2
"""


@pytest.mark.parametrize(("first", "second"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_search_alone_mixes_its_orders_whoever_writes_first(first, second):
    """Each side goes left one time in four, which gives 3/4. Pure orders would give 0, 1 or 3."""
    tournament = tournament_of(ruleproof.load_text(ORDERS.replace("FIRST", first).replace("SECOND", second)))
    training = Training(most_moves=9, unit=6 * SCALE // 65536)
    assert abs(mean(tournament, training, Lineup((200, 200)), 700) - 0.75) < 0.15


@pytest.mark.parametrize("seed", SEEDS)
def test_in_any_generated_game_both_executors_play_alike_and_the_referee_confirms_each_fault(seed):
    writer = GameWriter(seed)
    rulebook = ruleproof.load_text(writer.rulebook())
    sides, payoff = _sides(rulebook, ""), rulebook.source.expression(writer.number(1), "payoff")
    aims = Aims(dict.fromkeys(sides, payoff), "", {}, "")
    try:
        stakes, faulty = stakes_of(Position.of(rulebook), aims, 12, 0, Budget())
    except ruleproof.RulebookError as error:
        assert "set-up" in str(error)
        return
    training, lineup = (
        replace(EVEN, most_moves=12, horizon=8, paid_sides=2 ** len(sides) - 1),
        Lineup((4,) * len(sides)),
    )
    native, plain = (
        Tournament(stakes, Budget(), natively=way).play(training, lineup, 1, range(5), Budget()) for way in (1, 0)
    )
    assert (native.results, native.mishaps) == (plain.results, plain.mishaps)
    is_spoilt = any(each.stop not in (Stop.ENDED, Stop.UNFINISHED) for each in native.results)
    assert len(mishaps(stakes, faulty, native.mishaps, Budget())) >= is_spoilt


HUNT = """
sets: {Side: [Ann, Bob]}
state: {lair: 1..3 = 1, moves: 0..60 = 0, hits: 0..30 = 0}
hidden: {lair: {seen_by: Ann}}
define: {payoff(s): hits if s == Bob else -hits}
actions:
  slip: {by: Ann, when: moves % 2 == 0, pick: {n: 0..1}, secret: [n], do: [lair = (lair + n) % 3 + 1, moves += 1]}
  shoot: {by: Bob, when: moves % 2 == 1, pick: {n: 1..3}, do: [hits += n == lair, moves += 1]}
end: moves == 60
"""


def test_many_rounds_of_sealed_orders_are_studied_by_stages_unless_a_secret_lasts():
    rulebook = ruleproof.load(GAMES / "oshi-zumo.yaml", parameters={"purse": 12, "size": 2})
    tournament, value = (
        tournament_of(rulebook),
        ruleproof.ask(rulebook, {"mean": "(wrestler > 0) - (wrestler < 0)", "player": "Ann", "tolerance": "0.001"}).low,
    )
    training, rounds, _ = tournament.study(replace(EVEN, unit=2 * EVEN.unit), 7 << 50, 2_500_000, Budget())
    assert training.by_stages and 0 < value < 1
    assert abs(mean(tournament, training, Lineup((-2, -2), rounds), 4000) - value) < 0.04
    assert not tournament_of(ruleproof.load_text(HUNT)).study(EVEN, 0, 2_500_000, Budget())[1]

"""`best` against brute force by the plain referee, for every kind of answer."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest
from play_helpers import frozen, plain_moves, plain_options, plain_result

from ruleproof.formats.load import load, load_text
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.position import Position
from ruleproof.model.referee import Referee
from ruleproof.model.source import RulebookError
from ruleproof.queries.best.run import best
from ruleproof.report.best import best_json, best_lines

TOWNS = load(Path(__file__).parents[1] / "games" / "towns.yaml")
NAMES = list(TOWNS.sets["Town"])


def ask(position, **question):
    return best(position, timeout=600, **question)


def book(text):
    return Position(load_text(f"format: 1\ntitle: Test\n{text}"))


def random_position(seed):
    random = Random(seed)
    camp = random.choice(NAMES)
    values = {("camp", ()): camp, ("armies", ()): random.randint(1, 4)}
    for town in NAMES:
        guarded = town != camp and random.random() < 0.7
        values["guards", (town,)] = int(guarded)
        values["gate", (town,)] = random.choice(["none", "wooden", "iron"]) if guarded else "none"
    return Position(TOWNS.under({"ties": random.choice(["rerolled", "lost"])}), values)


def brute_force(position, target):
    """(highest, the chance of its likeliest line), certain, mean, chance of the target."""
    rulebook = position.rulebook
    referee, score = Referee(rulebook), rulebook.source.expression("score", "")

    @cache
    def worth(key):
        situation = dict(key)
        if referee.ended(situation):
            points = Interpreter(rulebook, situation).value(score, {})
            return (points, 1), points, points, int(points >= target)
        answers = []
        for option in plain_options(rulebook, situation):
            results = defaultdict(Fraction)
            for move, chance in plain_moves(rulebook, situation, option):
                results[frozen(plain_result(rulebook, situation, move))] += chance
            moving = 1 - results.pop(key, 0)
            after = [(worth(result), chance / moving) for result, chance in results.items()]
            best_case_lines = max((each[0][0], each[0][1] * chance) for each, chance in after)
            means = (sum(each[part] * chance for each, chance in after) for part in (2, 3))
            answers.append((best_case_lines, min(each[1] for each, _ in after), *means))
        return tuple(map(max, zip(*answers, strict=True)))

    return worth(frozen({**referee.start(position.setup), **position.values}))


@pytest.mark.parametrize("seed", range(12))
def test_every_answer_agrees_with_brute_force(seed):
    position = random_position(seed)
    found = ask(position, target="6", top=3)
    first, *others = found.highest.lines
    answers = (first.score, first.chance), found.certain.value, found.mean.value, found.target.value
    assert answers == brute_force(position, 6)
    assert {answer.verdict for answer in found.answers.values()} == {"proved"}
    assert first.start + sum(step.points for step in first.steps) == first.score
    assert all(other.score <= first.score for other in others)


def test_open_choices_are_the_players():
    values = {cell: value for cell, value in random_position(3).values.items() if cell[0] != "camp"}
    camps = [town for town in NAMES if not values["guards", (town,)]]
    each = {camp: brute_force(Position(TOWNS, values | {("camp", ()): camp}), 6)[2] for camp in camps}
    found = ask(Position(TOWNS, values))
    assert found.mean.value == max(each.values()) == each[found.mean.choices["camp", ()]]


PACK = """
sets: {Item: [A, B, C, D]}
tables:
  weight[Item]: {rows: {A: 3, B: 4, C: 2, D: 5}}
  price[Item]: {rows: {A: 4, B: 6, C: 3, D: 7}}
choices: {"take[Item]": bool}
rules:
  load: {require: "sum(weight[i] for i in Item if take[i]) <= 7"}
  pair: {require: "implies(take[D], take[C])"}
define: {score: "sum(price[i] for i in Item if take[i])"}
"""


def test_a_rulebook_without_actions():
    packs = [(a, b, c, d) for a, b, c, d in product((0, 1), repeat=4) if 3 * a + 4 * b + 2 * c + 5 * d <= 7 and c >= d]
    scores = sorted((4 * a + 6 * b + 3 * c + 7 * d for a, b, c, d in packs), reverse=True)
    found = ask(book(PACK), top=4, target="take[A] and take[C]")
    assert [line.score for line in found.highest.lines] == scores[:4]
    assert (found.certain.value, found.mean.value, found.target.value) == (scores[0], scores[0], 1)
    limited = ask(Position(book(PACK).rulebook, {("take", ("C",)): False}), given="not take[B]", target="5")
    assert (limited.highest.value, limited.target.value) == (4, 0)


def test_dice_that_the_position_leaves_open_are_still_to_be_rolled():
    bet = book('choices: {bet: 1..2}\ndice: {"die[1..2]": d4}\ndefine: {score: "bet * (die[1] + die[2] - 5)"}')
    found = ask(Position(bet.rulebook, {("die", (1,)): 3}), target="2")
    assert (found.highest.value, found.highest.lines[0].chance) == (4, Fraction(1, 4))
    assert (found.certain.value, found.mean.value, found.target.value) == (-1, 1, Fraction(1, 2))


DUEL = """
sets: {Side: [Me, You]}
state: {score: 0..9 = 0, turn: 0..2 = 0}
actions:
  mine: {by: Me, when: turn == 0, pick: {n: 1..3}, do: "score = 2 * n\\nturn = 1"}
  yours: {by: You, when: turn == 1, pick: {n: 0..2}, do: "score -= n\\nturn = 2"}
end: turn == 2
"""


def test_an_opponent_plays_along_only_for_the_highest_score():
    found = ask(book(DUEL), player="Me")
    assert (found.highest.value, found.certain.value, found.mean.value) == (6, 4, 4)


def test_nothing_is_certain_where_play_may_get_stuck():
    found = ask(
        book(
            "state: {score: 0..2 = 0}\nactions: {go: {when: score == 0, roll: {d: d2}, do: score = d}}\nend: score == 2"
        )
    )
    assert (found.certain.verdict, found.certain.value, found.mean.unended) == (
        "proved",
        None,
        {"stuck": Fraction(1, 2)},
    )


def test_an_undefined_target_spoils_only_its_own_answer():
    found = ask(random_position(1), target="6 // armies")
    assert (found.highest.verdict, found.mean.verdict, found.target.verdict) == ("proved", "proved", "undefined")
    assert ask(random_position(1), score="6 // armies").highest.verdict == "undefined"


def test_too_many_situations_leave_bounds_and_a_line():
    position = Position(TOWNS, random_position(1).values | {("armies", ()): 4})
    (highest, _), _, mean, _ = brute_force(position, 6)
    found = ask(position, memory=24_000)
    assert (found.highest.value, found.certain.verdict, found.mean.verdict) == (highest, "unknown", "unknown")
    assert found.mean.value <= mean <= found.mean.bound
    assert any(line.startswith("Best mean score: unknown, since memory ran short") for line in best_lines(found))


def changed(**cells):
    values = random_position(0).values
    return Position(TOWNS, values | {(name, (town,)): value for name, (town, value) in cells.items()})


@pytest.mark.parametrize(
    ("position", "question", "words"),
    [
        (
            changed(gate=("Keep", "iron"), guards=("Keep", 0)),
            {},
            'breaks rule 2.1, with gate[Keep] = iron and guards[Keep] = 0. The rule says: "A gate',
        ),
        (Position(TOWNS, {("guards", (town,)): 1 for town in NAMES}), {}, "cannot keep rule 2.2."),
        (book(PACK), {"given": "take[D] and take[A]"}, "cannot keep rule load and take[D] and take[A]"),
        (random_position(0), {"score": "scor"}, "Did you mean score?"),
        (random_position(0), {"score": "camp"}, "has to be a number"),
        (random_position(0), {"given": "armies > 1"}, "only the choices"),
        (book(DUEL), {}, "--player"),
        (book(DUEL), {"player": "Mee"}, "Did you mean Me?"),
        (book("choices: {x: bool}"), {}, "Nothing here is called score"),
    ],
)
def test_what_cannot_be_asked_is_refused(position, question, words):
    with pytest.raises(RulebookError) as raised:
        ask(position, **question)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("define", "means"),
    [
        ("payoff(side): 'gold[side]'", [3, 0]),
        ("score(side): '2 * gold[side]', payoff(side): 'gold[side]'", [6, 0]),
        ("score: 'gold[Me]', payoff(side): 'gold[side]'", [3, 1]),
    ],
)
def test_with_no_plain_score_the_player_has_one_of_their_own(define, means):
    position = book(f"""
sets: {{Side: [Me, You]}}
state: {{"gold[Side]": 0..3 = 0, turn: Side = Me}}
define: {{{define}}}
actions:
  share: {{by: turn, pick: {{n: 1..3}}, do: ["gold[Me] = n", "gold[You] = 3 - n", turn = You]}}
end: gold[Me] > 0
""")
    assert [ask(position, player=side).mean.value for side in ("Me", "You")] == means


def test_a_target_that_is_a_condition_needs_no_score():
    position = book("state: {face: 0..6 = 0}\nactions: {throw: {roll: {die: d6}, do: face = die}}\nend: face > 0")
    found = ask(position, target="face >= 5")
    assert [each.value for each in found.answers.values()] == [1, 0, Fraction(1, 3), Fraction(1, 3)]


def test_a_position_against_a_claim_is_answered_with_a_note():
    position = random_position(0)
    found = ask(
        Position(TOWNS, position.values | {("held", (town,)): town != position.values["camp", ()] for town in NAMES})
    )
    assert "camp-is-held" in found.notes[0]


def test_json_gives_fractions_as_text():
    position = Position(TOWNS, random_position(1).values | {("armies", ()): 4})
    _, _, mean, _ = brute_force(position, 6)
    shown = best_json(ask(position, target="2 * 3"))
    assert (shown["needed"], shown["mean"]["value"], shown["mean"]["gap"]) == (6, str(mean), 0)

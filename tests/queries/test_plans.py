"""Plans and `--follow`, against the plain referee."""

import io
from collections import defaultdict
from fractions import Fraction
from random import Random

import pytest
import yaml
from game_generator import seeds
from play_helpers import frozen, plain_moves, plain_options

import ruleproof
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget
from ruleproof.model.position import Position
from ruleproof.model.referee import Referee
from ruleproof.model.witness import Move
from ruleproof.queries.best.following import Follower
from ruleproof.queries.best.run import guided, question_of
from ruleproof.report.best import best_lines

SCORES = [
    "x",
    "x - at_start(x) + 2 * ever(x == 0)",
    "sum(gain(t) - at_start(gain(t)) for t in Town) + any(ever(held[t] and x == 1) for t in Town)",
]


def small_game(seed):
    """`log` and `noise` matter to the words alone."""
    pick = Random(seed).choice
    by = pick([{}, {"by": "Red if turn != 1 else Blue"}])
    actions = {
        name: {"pick": {"t": "Town"}, "when": pick(["true", "t == A or x > 1"]), **by}
        | {"roll": {"r": pick(["d2", "d3"]), "noise": "d2"}, "told": f"{name} {{t}} after {{log}}"}
        | {"results": {"up to {x} at {log}": "x > before(x)", "a {r}": "r == 1"}}
        | {"do": [f"x = ({pick(['x + r', 'x * r + held[t]', 'r + (t == A)'])}) % 4", "held[t] = r > 1", "turn += 1"]}
        for name in ("go", "hop")[: pick([1, 2])]
    }
    actions["go"]["do"].append("log = noise")
    state = {"x": f"0..3 = {pick([1, 2])}", "turn": "0..3 = 0", "log": "0..2 = 0", "held[t in Town]": "bool = t == B"}
    book = {"format": 1, "sets": {"Town": ["A", "B"], "Side": ["Red", "Blue"]}, "state": state, "actions": actions}
    book |= {"define": {"gain(t)": "held[t] * (1 + (t == A)) + x"}, "end": "turn == 3"}
    flags = {"score": SCORES[seed % 3], "target": "2", "player": "Red" if by else None}
    return question_of(Position(ruleproof.load_text(yaml.safe_dump(book, sort_keys=False))), **flags)


def results(book, now, move):
    """Each situation that a move can lead to, with its chance and the steps that give it."""
    option = next(each for each in plain_options(book, now) if each[:2] == (move.action, tuple(move.pick.values())))
    found = defaultdict(list)
    for rolled, chance in plain_moves(book, now, option):
        after, step = Referee(book).play(now, rolled)
        found[frozen(after)].append((chance, step))
    return {key: (sum(chance for chance, _ in ways), [step for _, step in ways]) for key, ways in found.items()}


def brute_force(question, subject, line, first=None):
    book = question.rulebook
    if Referee(book).ended(line[-1]):
        return Interpreter(book, line[-1], line[:-1]).value(subject, {})
    options = list(plain_options(book, line[-1]))
    worths = [
        sum(
            p * brute_force(question, subject, [*line, dict(to)])
            for to, (p, _) in results(book, line[-1], move).items()
        )
        for move in ([first] if first else [Move(action, {"t": town}) for action, (town,), *_ in options])
    ]
    return min(worths) if options[0][2] == "Blue" else max(worths)


@pytest.mark.parametrize("seed", seeds(3))
def test_a_plan_says_what_the_referee_says(seed):
    question = small_game(seed)
    book, result = question.rulebook, guided(Budget(), question)[0]
    policy, start = result.mean.policy, Referee(book).start({})
    assert best_lines(result) and len(policy.line()) == 3
    for first in policy.first_moves:
        assert first.worth == first.bound == brute_force(question, question.score, [start], first.move)

    def check(number, line):
        decision = policy.decisions[number - 1]
        ways = results(book, line[-1], decision.move)
        assert decision.score == Interpreter(book, line[-1], line[:-1]).value(question.score, {})
        assert decision.worth == sum(each.chance * each.worth for each in decision.branches)
        for branch in decision.branches:
            rolled = Move(decision.move.action, decision.move.pick, {"noise": 1, **branch.roll})
            after = Referee(book).play(line[-1], rolled)[0]
            chance, steps = ways[frozen(after)]
            assert decision.told == steps[0].told and steps[0].result in branch.told
            assert branch.chance >= chance and all(after[c] == v for c, v in branch.changes.items() if c in after)
            if branch.then:
                check(branch.then, [*line, after])

    check(1, [start])


@pytest.mark.parametrize("knows", [True, False], ids=["from the guide", "solved again"])
@pytest.mark.parametrize("seed", seeds(6))
def test_advice_is_the_best_after_any_moves(seed, knows):
    question, random = small_game(seed), Random(seed)
    book, aim = question.rulebook, random.choice(["mean", "target"])
    follower, line = Follower(question, aim, {}, 600, None), [Referee(book).start({})]
    if knows:
        follower.learn(question, *guided(Budget(), question))
    for _ in range(2):
        move, _ = random.choice(list(plain_moves(book, line[-1], random.choice(list(plain_options(book, line[-1]))))))
        follower.play(move)
        line.append(Referee(book).play(line[-1], move)[0])
        advised, has_chance = follower.advice(), brute_force(question, question.goal, line) > 0
        assert advised.aim == (aim if has_chance else "mean") and advised.is_proved
        subject = question.goal if advised.aim == "target" else question.score
        assert (
            advised.worth == brute_force(question, subject, line) == brute_force(question, subject, line, advised.move)
        )


SIEGE = """\
format: 1
sets: {Town: [Mill, Keep]}
tables:
  needs[Town]: {rows: {Mill: 3, Keep: 6}}
state:
  held[Town]: bool = false
  troops: 0..9 = 9
  camped: bool = false
define:
  score: held[Mill] + 5 * held[Keep]
actions:
  camp: {told: pitch camp, when: not camped, do: camped = true}
  attack:
    told: storm the {town}
    pick: {town: Town}
    when: camped and not held[town]
    roll: {die: d6}
    do: |
      held[town] = die >= needs[town]
      troops -= 1
    results:
      taken: held[town]
      beaten off: otherwise
end: troops == 0 or score == 6
"""


def said(lines):
    return " ".join(" ".join(lines).split())


def test_every_failure_has_its_answer_and_a_line_is_said_once():
    book = ruleproof.load_text(SIEGE.replace("or score == 6", "or held[Keep]"))
    text = said(best_lines(ruleproof.best(book, target="held[Keep]", score="held[Keep] - held[Mill]")))
    assert "First move: pitch camp" in text and text.count("storm the Keep: taken") == 1
    assert "If beaten off, on die 1 to 5 (83.3%), up to 8 times in a row" in text
    assert f"the chance is {float(1 - Fraction(5, 6) ** 8):.1%} to 16.7%" in text
    assert "After 9 failures in a row: no chance is left." in text
    assert "By the same plan as for the best chance" in text and "By the main line for the best chance" in text


def test_the_other_sides_like_move_is_not_the_same_again():
    race = """
format: 1
sets: {Ship: [Gull, Tern]}
state: {"miles[Ship]": 0..9 = 0, mover: Ship = Gull}
actions:
  sail: {by: mover, roll: {wind: d2}, do: ["miles[mover] += wind", mover = next(mover)]}
end: any(miles[s] >= 5 for s in Ship)
"""
    text = said(best_lines(ruleproof.best(ruleproof.load_text(race), score="miles[Gull] >= 5", player="Gull")))
    assert "the same again" not in text and ": Tern: sail. 2. Tern: sail" in text


def test_a_plan_stops_once_the_target_is_safe():
    text = SIEGE.replace("end: troops == 0 or", "  leave: {do: troops = 0}\nend: troops == 0 or")
    policy = ruleproof.best(ruleproof.load_text(text), target="held[Mill]").target.policy
    assert [policy.decisions[n - 1].told for n in policy.line()] == ["pitch camp", "storm the Mill", "leave"]


@pytest.fixture
def follow(cli, tmp_path, monkeypatch):
    def ran(text, typed, *flags):
        (tmp_path / "game.yaml").write_text(text)
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in typed)))
        found = cli("best", "game.yaml", "--follow", *flags)
        assert found.status == 0
        return [said([each]) for each in found.out.split("\n>")[1:]]

    return ran


def test_following_at_the_table(follow, cli):
    typed = [
        "5",
        "beaten",
        "storm mill",
        "a",
        "storm",
        "7",
        "",
        "nonsense",
        "undo",
        "attack Mill 3",
        "die=6",
        "save r.yaml",
    ]
    replies = follow(SIEGE, typed, "--target", "held[Keep]")
    assert (
        f"2. storm the Keep: beaten off The score is 0. The chance is {float(1 - Fraction(5, 6) ** 8):.1%}"
        in replies[0]
    )
    assert "3. storm the Keep: beaten off" in replies[1] and "Made: 4. storm the Mill a) taken" in replies[2]
    assert f"The score is 1. The chance is {float(1 - Fraction(5, 6) ** 6):.1%}. Next: 5. storm the Keep" in replies[3]
    assert "Made: 5. storm the Keep" in replies[4] and all("error" in each for each in replies[5:8])
    assert "Took back storm the Mill. The score is 0." in replies[8]
    assert "Play has ended, with a score of 6. The target is met." in replies[10]
    assert cli("play", "--replay", "r.yaml", "--json").json["state"]["troops"] == 5


def test_following_asks_for_open_dice_and_for_the_other_sides_move(follow):
    text = """
format: 1
sets: {Side: [Red, Blue]}
dice: {extra: d2}
state: {left: 0..9 = 5 + extra, mover: Side = Red}
actions:
  take:
    told: take {n}
    by: mover
    pick: {n: 1..3}
    when: n <= left
    do: [left -= n, mover = Blue if mover == Red else Red]
end: left == 0
"""
    replies = follow(text, ["extra=3", "extra=2", "take 2"], "--player", "Red", "--score", "mover == Blue")
    assert "error" in replies[0] and "1. Red: take 3" in replies[1] and "Expected: 2. Blue: take" in replies[1]
    assert "2. Blue: take 2 3. Red: take 2 Play has ended, with a score of 1." in replies[2]


def test_a_pool_is_typed_as_it_fell(follow):
    text = """
format: 1
state: {score: 0..12 = 0}
actions: {throw: {pick: {bonus: [Low, High]}, roll: {dice: 2d6}, do: score = sum(dice) - (bonus == Low)}}
end: score > 0
"""
    replies = follow(text, ["6 2", "undo", "throw low 3 1"])
    assert "with a score of 8" in replies[0] and "with a score of 3" in replies[2]

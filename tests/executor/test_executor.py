"""The compiled executor against the plain referee."""

import random
import re
from fractions import Fraction
from itertools import product

import pytest
from game_generator import GameWriter, seeds
from play_helpers import assert_same_chances, assert_same_random_play, plain_setups
from text_helpers import book, soon

from ruleproof.executor import shortcuts
from ruleproof.executor.game import Game, compiled
from ruleproof.executor.python import printer
from ruleproof.formats.common.files import VARIANTS
from ruleproof.formats.load import load, load_text
from ruleproof.model.expressions import Cause, UndefinedAt
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.monitors import with_monitors
from ruleproof.model.referee import Illegal, Referee
from ruleproof.model.traversal import hazards
from ruleproof.model.undefined import Fault, Undefined
from ruleproof.model.values import key_count
from ruleproof.model.witness import Line, Move
from ruleproof.solver.engines.explicit.random_setups import RandomSetups
from ruleproof.solver.engines.explicit.search import Explicit


def value_or_hazard(work_out, *arguments):
    try:
        value = work_out(*arguments)
    except Undefined as undefined:
        return undefined.hazard
    return type(value), value


@pytest.mark.parametrize("seed", seeds(12))
def test_expressions_have_the_interpreters_values_along_a_line_of_play(seed):
    writer = GameWriter(seed, risk=0)
    rulebook = load_text(writer.rulebook())
    written = [writer.claim_condition() for _ in range(4)]
    writer.risk = 0.4
    written += [kind(3) for kind in (writer.number, writer.condition, writer.space) for _ in range(3)]
    nodes = [rulebook.source.expression(text, "claim") for text in written]
    nodes += [UndefinedAt(node, frozenset(list(hazards(node))[::2])) for node in nodes[4:]]
    setup, _ = next(plain_setups(rulebook))
    game, dice, moves = Game(with_monitors(rulebook, *nodes), setup), random.Random(seed), []
    state = game.start
    while not isinstance(state, Fault):
        *earlier, now = Referee(rulebook).replay(Line(setup, tuple(moves)))[0]
        for node in nodes:
            expected = value_or_hazard(Interpreter(rulebook, now, earlier).value, node, {})
            assert value_or_hazard(game.value, node, state) == expected, node.place.quote
        if len(moves) == 4 or not (options := game.legal_actions(state)):
            break
        option = dice.choice(options)
        state, _, faces = dice.choice(game.chance_outcomes(state, option))
        moves.append(game.move(option, faces))


BATTLE = """
state: {attackers: 0..12 = 12, defenders: 0..12 = 12}
define:
  thrown(die, needs, armies): die if armies >= needs else 0
actions:
  attack:
    roll: {a: d3, b: d3, c: d3, x: d3, y: d3}
    do: |
      second = thrown(b, 2, attackers)
      third = thrown(c, 3, attackers)
      other = thrown(y, 2, defenders)
      lost = max(a, second, third) <= max(x, other)
      attackers -= lost
      defenders -= 1 - lost
      if second and other:
          if a + second + third - max(a, second, third) - min(a, second, third) > min(x, other):
              defenders -= 1
          else:
              attackers -= 1
end: attackers == 0 or defenders == 0
"""


def test_a_battle_is_not_rolled_out_again_for_each_size_of_army():
    rulebook = book(BATTLE)
    action, plays = compiled(rulebook).actions["attack"], []
    trace = action.trace
    action.trace = lambda *arguments: plays.append(1) or trace(*arguments)
    situations = Explicit(rulebook).explore(soon())
    assert len(plays) < situations * 3**5 / 10
    game = Game(rulebook, {})
    for armies in product((1, 2, 3, 9), (1, 2, 9)):
        (option,) = game.legal_actions(armies)
        assert_same_chances(rulebook, game, armies, game.cells(armies), option)


def test_rolls_too_many_to_keep_give_the_same_chances(monkeypatch):
    monkeypatch.setattr(shortcuts, "in_use", shortcuts.Shortcuts(most_kept=3))
    rulebook = book("""
state: {total: 0..9 = 0}
actions:
  go:
    roll: {a: d2, b: {from: d3, weight: "(b + a) / (a + total - 1)"}, hand: {draw: 2, from: d3}}
    do: total = b + sum(hand)
""")
    assert assert_same_random_play(rulebook, {}, random.Random(0), 3)


def test_a_fault_halts_only_its_own_pick_or_roll():
    rulebook = book("""
state: {gold: 0..3 = 2}
actions:
  rest: {do: gold = gold}
  share:
    pick: {ways: -1..2}
    when: 2 // ways > 0
    roll: {die: d4}
    do: gold += die // ways
""")
    game = Game(rulebook, {})
    rest, nobody, alone, _ = game.legal_actions(game.start)
    assert (rest.action, nobody.pick, nobody.fault.hazard.cause, alone.fault) == ("rest", (0,), Cause.DIVISION, None)
    (fine, one, _), (fault, three, first) = game.chance_outcomes(game.start, alone)
    assert (fine, Fraction(one, three), fault.hazard.cause, first) == ((3,), Fraction(1, 3), Cause.RANGE, (2,))


@pytest.mark.parametrize(
    ("text", "section", "cause"),
    [
        ("state: {x: 0..3 = 0, y: 0..3 = 1 // x}", "state", Cause.DIVISION),
        (
            "state: {x: 0..300 = 0}\ntriggers: {t: {when: true, do: x = 7 if x == 300 else x + 1}}",
            "triggers",
            Cause.LOOP,
        ),
        ("state: {x: 0..3 = 0}\ntriggers: {t: {when: x == 0, do: x = 1 / (x + 2)}}", "triggers", Cause.RANGE),
        ("state: {x: 0..3 = 0}\nactions: {a: {do: x = 1}}\nend: 1 % x == 1", "end", Cause.DIVISION),
    ],
)
def test_faults_at_the_start(text, section, cause):
    rulebook = book(text)
    fault = Game(rulebook, {}).start
    assert (fault.section, fault.hazard.cause) == (section, cause)
    assert assert_same_random_play(rulebook, {}, random.Random(0), 1) == 0


@pytest.mark.parametrize(
    "move",
    [
        Move("rest"),
        Move("go", {}, {"die": 1}),
        Move("go", {"n": 0}, {"die": 1}),
        Move("go", {"n": 5}, {"die": 1}),
        Move("go", {"n": 1}),
        Move("go", {"n": 1}, {"die": 2}),
        Move("go", {"n": 1}, {"die": (1,)}),
    ],
)
def test_illegal_moves_are_refused(move):
    rulebook = book("""
state: {x: 0..3 = 0}
actions: {go: {pick: {n: 0..1}, when: n > 0, roll: {die: {from: d3, weight: die % 2}}, do: x = die}}
""")
    game = Game(rulebook, {})
    assert game.apply(game.start, Move("go", {"n": 1}, {"die": 3})) == (3,)
    with pytest.raises(Illegal):
        game.apply(game.start, move)


@pytest.mark.parametrize(
    "when",
    [
        "adjacent(a, b) and men[a] > men[b]",
        "men[b] > 0 and 6 // men[b] > 2 and adjacent(a, b) and men[a]",
        "6 // men[b] > 2 and men[a] > 0 and a != b",
        "men[a] > 0 and distance(a, b) <= 2 and b % 2 == 0",
        "a < 5 and 1 // (a - b) == 0 and b > 3",
    ],
)
def test_tests_that_are_moved_out_of_loops_keep_their_meaning(when):
    rulebook = book(f"""
sets: {{Space: 0..9}}
board: {{spaces: Space, borders: {[[n, n + 1] for n in range(8)]}}}
state: {{"men[Space]": 0..3 = 0}}
actions:
  muster: {{pick: {{a: Space}}, when: "men[a] < 3", do: "men[a] += 1"}}
  march: {{pick: {{a: Space, b: Space}}, when: "{when}", do: "men[b] = men[a]"}}
""")
    assert assert_same_random_play(rulebook, {}, random.Random(1), 8) > 0


def nested(template, depth, innermost):
    for level in range(depth):
        innermost = template.format(innermost, level)
    return innermost


def nested_loops(depth):
    lines = [" " * level + f"for i{level} in range(1):" for level in range(depth)]
    return "\n".join(["k = x", *lines, " " * depth + "k += die", "x = k % 10"])


@pytest.mark.parametrize(
    "do",
    [
        f"x = ({' + '.join(['x * die'] * 900)}) % 10",
        f"x = {nested('(x + die * {0}) % 7', 45, 'x')}",
        f"x = {nested('sum({0} for i{1} in range(x % 1, 1))', 40, 'die')}",
        "if x == 20:\n x = 0\n" + "".join(f"elif x + die == {n}:\n x = {n % 10}\n" for n in range(120, 0, -1)),
        nested_loops(40),
    ],
    ids=["sum", "brackets", "generators", "elif", "loops"],
)
def test_size_and_depth_do_not_break_pythons_compiler(do):
    overlay = {"actions": {"go": {"roll": {"die": "d2"}, "do": do}}}
    rulebook = book("state: {x: 0..9 = 1}").source.amended(overlay)
    assert assert_same_random_play(rulebook, {}, random.Random(0), 2) == 2


def test_many_picks():
    picks = ", ".join(f"p{n}: 0..{int(n > 21)}" for n in range(25))
    rulebook = book(f"state: {{x: 0..9 = 0}}\nactions: {{go: {{pick: {{{picks}}}, when: p24 > p22, do: x = p23}}}}")
    assert assert_same_random_play(rulebook, {}, random.Random(0), 2) == 2


def test_defines_that_double_are_worked_out_once():
    defines = "".join(f"\n  twice{n + 1}: twice{n} + twice{n}" for n in range(40))
    rulebook = book(f"state: {{x: 0..9 = 3}}\ndefine:\n  twice0: x{defines}")
    game = Game(rulebook, {}, soon())
    assert game.value(rulebook.source.expression("twice40", "claim"), game.start) == 3 * 2**40


def test_no_text_of_the_designers_reaches_the_source(monkeypatch):
    sources = []
    monkeypatch.setattr(printer, "compile", lambda text, *rest: sources.append(text) or compile(text, *rest), False)
    rulebook = book("""
sets: {Marker: ["marker'); raise SystemExit #", marker_two]}
state: {"marker_at": Marker = marker_two}
define: {"marker_is(marker_p)": marker_at == marker_p}
actions:
  marker "move":
    pick: {marker_to: Marker}
    when: not marker_is(marker_to)
    roll: {marker_die: d20}
    do: |
      marker_local = marker_to if marker_die > 1 else marker_at
      marker_at = marker_local
""")
    assert assert_same_random_play(rulebook, {}, random.Random(0), 3) == 3
    assert sources
    assert not re.search("marker|['\"]", "".join(sources), re.IGNORECASE)


@pytest.mark.parametrize(
    "entry",
    [
        "do: x = sum(i for i in range(x * 10**15)) % 2",
        "do: x = sum(i * j * k for i in d999 for j in d999 for k in d999) % 2",
        'do: "for i in range(x * 10**15):\\n x = i % 2"',
        "roll: {a: d1000, b: d1000}\n    do: x = (a + b) % 2",
        "pick: {a: d999, b: d999}\n    when: a + b + x < 0\n    do: x = 1",
        "do: y = 1",
    ],
)
def test_long_work_heeds_the_deadline(entry):
    rulebook = book(f"""
state: {{x: 0..1 = 1, y: 0..1000000000000 = 0}}
triggers: {{count: {{when: y > 0, do: y += 1}}}}
actions:
  go:
    {entry}
""")
    game = Game(rulebook, {}, Budget.after(0))
    with pytest.raises(Unfinished):
        game.chance_outcomes(game.start, *game.legal_actions(game.start))


SHIPPED = sorted([*VARIANTS.glob("*/rulebook.yaml"), *VARIANTS.glob("*/errata.yaml")])


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_shipped_variant_plays_as_the_referee_plays_it(path):
    top, dice = load(path), random.Random(0)
    for rulebook in (top, *top.scenes.values()):
        setups = RandomSetups(rulebook, soon(), {}, most_listed=0)
        assert setups.exist
        setup, faults = setups.draw(dice, soon())
        assert [halted.fault for halted in Referee(rulebook).judge(setup)[1]] == faults
        if not faults:
            picks = sum(key_count(action.pick.values()) for action in rulebook.actions.values())
            moves = min(30, 2 + 1200 // (1 + picks))  # the referee tries every pick at every move
            assert_same_random_play(rulebook, setup, dice, moves, every_roll=False)

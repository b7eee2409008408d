"""Grids, against geometry that is worked out here from the centres of the spaces."""

import math
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest
from text_helpers import answers, book, expression, refusal, soon, under_caret

from ruleproof import Game
from ruleproof.executor import game as executor
from ruleproof.model.expressions import TRUE
from ruleproof.model.interpreter import Interpreter
from ruleproof.solver.engines.native.machine import Executable, Machine

COMPASS = ["North", "NorthEast", "East", "SouthEast", "South", "SouthWest", "West", "NorthWest"]
SHAPES = {
    "grid: square": (False, 0),
    "grid: square, diagonals: true": (False, 0),
    "grid: hex": (True, 0),
    "grid: hex, lower: odd": (True, 1),
}


def centres(hexes, lower):
    cells = [cell for cell in product(range(1, 6), range(1, 5)) if cell != (3, 2)]
    if hexes:
        return {100 * c + r: complex(c * math.sqrt(3) / 2, r + (c % 2 == lower) / 2) for c, r in cells}
    return {f"{'ABCDE'[c - 1]}{r}": complex(c, r) for c, r in cells}


def heading(hexes, direction):
    angle = math.radians(45 * COMPASS.index(direction))
    x, y = round(math.sin(angle)), -round(math.cos(angle))
    return complex(x * math.sqrt(3) / 2, y / 2) if hexes and x else complex(x, y)


def beyond(at, space, stride):
    found = next((each for each in at if abs(at[each] - at[space] - stride) < 0.01), None)
    return [] if found is None else [found, *beyond(at, found, stride)]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_words_agree_with_the_picture(shape):
    hexes, at = SHAPES[shape][0], centres(*SHAPES[shape])
    rulebook = book(f"board: {{spaces: S, {shape}, columns: 5, rows: 4, without: [{'0302' if hexes else 'C2'}]}}")
    plain, reach = Interpreter(rulebook, {}), 1.5 if "diagonals" in shape else 1.01

    def items(text):
        return list(plain.items(expression(rulebook, f"len({text})").collection.clauses[0].collection, {}))

    assert items("S") == list(at)
    assert items("space(column(s), row(s)) for s in S") == list(at)
    assert {frozenset((b.start, b.end)) for b in rulebook.board.borders} == {
        frozenset(pair) for pair in combinations(at, 2) if abs(at[pair[0]] - at[pair[1]]) < reach
    }
    directions = [each for each in COMPASS if not (hexes and each in ("East", "West"))]
    assert items("Direction") == [each for each in directions if abs(heading(hexes, each)) < reach]
    rays = {(space, d): beyond(at, space, heading(hexes, d)) for space in at for d in directions}
    for (space, d), ray in rays.items():
        assert items(f"ray({space}, {d})") == ray
        assert items(f"[step({space}, {d})] if defined(step({space}, {d})) else []") == ray[:1]
    for n in range(1, 7):
        runs = {frozenset([space, *ray[: n - 1]]) for (space, _), ray in rays.items() if len(ray) >= n - 1}
        spaces = items(f"s for run in lines({n}) for s in run")
        assert sorted(map(sorted, runs)) == sorted(sorted(spaces[at : at + n]) for at in range(0, len(spaces), n))


@pytest.mark.parametrize("solver", ["auto", "z3", "cpsat"])
def test_solvers_count_the_published_ways_to_place_five_queens(solver):
    rulebook = book("""
board: {spaces: Square, grid: square, columns: 5, rows: 5}
choices: {"queen[1..5]": 1..5}
rules:
  apart:
    for: {c: 1..5, d: [East, NorthEast, SouthEast]}
    require: all(queen[column(s)] != row(s) for s in ray(space(c, queen[c]), d))
claims: {ways: {count: true}}
""")
    assert answers(rulebook, solver) == {"ways": 10}


def test_a_run_can_be_picked_and_passed_to_a_define(cli):
    Path("ships.yaml").write_text("""
board: {spaces: Sea, grid: square, columns: 3, rows: 2}
state: {"ship[Sea]": bool = false}
define:
  clear(run): not any(ship[s] for s in run)
actions:
  launch:
    pick: {hull: "(run for run in lines(3) if clear(run))"}
    do: "for s in hull: ship[s] = true"
end: all(ship[s] for s in Sea)
claims: {fleets: {count: true}, south: {possible: "ship[B2] and not ship[B1]"}}
""")
    fleets, south = cli("check", "ships.yaml", "--json", "--save", ".").json["claims"]
    assert (fleets["value"], south["witness"]["moves"][0]["pick"]) == (4, {"hull": ["A2", "B2", "C2"]})
    assert cli("play", "--replay", "south.record.yaml").status == 0


WALK = """
board: {spaces: Hex, grid: hex, columns: 3, rows: 9}
tables:
  cover[Hex]: {file: cover.csv, default: 0}
state: {at: Hex = 0108}
actions:
  walk: {pick: {h: neighbours(at)}, do: at = h}
end: at == 0309
claims:
  hidden: {never: "cover[at] == 2"}
  least: {min: at, given: "row(at) == 9", expect: 0109}
"""


def test_a_hex_keeps_its_zero_everywhere(cli):
    Path("walk.yaml").write_text(WALK)
    Path("cover.csv").write_text("Hex,Cover\n0208,2\n109,1\n")
    Path("here.yaml").write_text("at: 0209")
    out = cli("check", "walk.yaml", "--save", ".").out
    assert "walk (h = 0208): at 0108 -> 0208" in out and "lowest: 0109" in out
    assert "cover[0208] = 2" in cli("ask", "walk.yaml", "--possible", "cover[208] == 2 and at == 108").out
    assert "cover[0208]: 2 -> " in cli("mend", "walk.yaml", "--vary", "cover[208]", "--until", "hidden").out
    assert "h: 0208" in Path("hidden.record.yaml").read_text()
    assert "at: 0108 -> 0208" in cli("play", "--replay", "hidden.record.yaml").out
    assert cli("check", "walk.yaml", "--json").json["claims"][0]["witness"]["moves"][0]["pick"] == {"h": 208}
    assert "walk (h = 0309)" in cli("best", "walk.yaml", "--position", "here.yaml", "--score", "at == 0309").out


def test_python_names_a_hex_with_or_without_its_zero():
    rulebook = book("board: {grid: hex, columns: 1, rows: 3}\nchoices: {'men[Space]': 0..9}")
    for setup in ({"men[101]": 1, "men[0102]": 2, "men": 0}, {("men", (101 + n,)): (n + 1) % 3 for n in range(3)}):
        game = Game(rulebook, setup)
        assert game.value(game.start, "10 * men[0101] + men[102]") == 12


def test_the_new_words_give_way():
    rulebook = book("""
board: {grid: square, columns: 2, rows: 2}
sets: {Direction: [Up, Down], Side: [South, North]}
choices: {row: 1..2, East: bool, side: Side}
define: {step(n): n + 1}
claims:
  own: {max: step(row) + East + len(Direction)}
  local: {max: "sum(column(B1) * column for column in [1, 2] for West in [1])"}
  order: {max: side}
""")
    assert answers(rulebook) == {"own": 6, "local": 6, "order": "North"}


def test_stepping_off_the_edge_is_told_in_the_words_of_the_grid(cli):
    Path("edge.yaml").write_text("""
board: {spaces: Hex, grid: hex, columns: 2, rows: 2}
state: {at: Hex = 0101}
actions:
  up: {do: "at = step(at, North)"}
  over: {do: "at = space(3, row(at))"}
""")
    found = {each["message"]: each["advice"] for each in cli("check", "edge.yaml", "--json").json["findings"]}
    assert "defined(step(...))" in found["The action up steps North from 0101, where there is no space."]
    assert "The action over asks for the space in column 3 and row 1, where there is none." in found


SQUARES = "board: {grid: square, columns: 3, rows: 3}\n"


@pytest.mark.parametrize(
    ("text", "caret", "words"),
    [
        ("board: {grid: hexes, columns: 3, rows: 3}\nstate: {at: Space = 0101}", "hexes", "Did you mean hex?"),
        ("board: {grid: hex, columns: 3, rows: 100}", "100", "limit of 99 rows"),
        ("board: {grid: square, columns: 300, rows: 300}", "300}", "limit of 10,000 spaces"),
        ("board: {grid: square, columns: 0, rows: 3}", "0,", "cannot have 0 columns"),
        ("board: {grid: square, columns: 3, rows: 3, lower: odd}", "odd", "for a grid of hexes"),
        ("board: {grid: hex, columns: 3, rows: 3, without: [0401]}", "0401", "from 0101 to 0303"),
        ("board: {spaces: S, columns: 3, rows: 3}", "{spaces", "needs `grid:`"),
        ("sets: {S: [A]}\nboard: {spaces: S, grid: hex, columns: 3, rows: 3}", "S,", "already a set"),
        ("claims: {c: {max: row(1)}}", "row(1)", "row needs a grid"),
        (SQUARES + "claims: {c: {max: 'step(A1, B1)'}}", "B1", "A direction is in"),
        (SQUARES + "claims: {c: {max: step(A1)}}", "step", "Write step(space, direction)"),
        (SQUARES + "choices: {n: 1..3}\nclaims: {c: {max: len(lines(n))}}", "n))", "fixed before play"),
    ],
)
def test_mistakes(text, caret, words):
    mistake = refusal(text)
    assert under_caret(mistake).startswith(caret) and words in str(mistake)


FOLDS = [
    "any(all(stone[s] == 1 for s in run) for run in lines(N))",
    "all(any(stone[s] for s in run) for run in lines(N))",
    "sum(all(stone[s] > 0 for s in run) for run in lines(N))",
    "sum(any(stone[s] == c for s in run) for c in [1, 2] for run in lines(N))",
    "all(all(stone[s] < 3 for s in run) for run in lines(N))",
    "defined(any(all(1 / stone[s] > 0 for s in run) for run in lines(N)))",
]


@pytest.mark.parametrize(
    "board", ["square, columns: 8, rows: 8", "hex, columns: 5, rows: 4", "square, columns: 4, rows: 4, without: [B2]"]
)
def test_runs_tested_on_one_word_come_out_as_the_interpreter_has_them(board):
    rulebook = book(
        f"board: {{spaces: S, grid: {board}}}\nchoices: {{'stone[S]': 0..2}}\nactions: {{wait: {{do: pass}}}}"
    )
    folds = [rulebook.source.expression(text.replace("N", n), "") for text in FOLDS for n in "34"]
    budget, random, seen = soon(), Random(0), set()
    machine = Machine(executable := Executable(rulebook, budget), {"ROW": 256}, {})
    asked = machine.instance((question := executable.question(TRUE, folds, budget)).module)
    for empty in (0, 0.2, 1, 3, 10, 40) * 3:
        setup = {cell: random.choices((0, 1, 2), (empty, 1, 1))[0] for cell, _ in rulebook.setup_cells()}
        setup |= dict.fromkeys(list(setup)[-4:], 1)  # the highest bits
        game, by_hand = executor.Game(rulebook, setup), tuple(Interpreter(rulebook, setup).value(f, {}) for f in folds)
        machine.game.call("load", machine.packed(game, game.start), 1)
        assert asked.call("question", machine.at["ROW"]) == 1
        assert executable.row(question, machine.read("ROW", 0, len(folds), "q")) == by_hand
        assert tuple(game.value(fold, game.start) for fold in folds) == by_hand
        seen.add(by_hand[2:4])
    assert len(seen) > 1

"""Tables that are drawn or kept in the shape of a grid, and examples that are drawn as one."""

import io
from pathlib import Path

import openpyxl
import pytest
from text_helpers import refusal, under_caret

import ruleproof

HEXES = "board: {spaces: Hex, grid: hex, columns: 3, rows: 2, without: [0302]}\nsets: {Land: [Clear, Forest, Fen]}\n"
LAND = {101: "Clear", 102: "Fen", 201: "Forest", 202: "Clear", 301: "Forest"}


def table(tmp_path, heading, entry, sheet=""):
    Path(tmp_path, "map.csv").write_text(sheet)
    rulebook = ruleproof.load_text(f"{HEXES}tables:\n  {heading}: {{{entry}}}", folder=tmp_path)
    return rulebook.tables["t"], ruleproof.check(rulebook).findings


@pytest.mark.parametrize(
    ("entry", "sheet"),
    [
        (r'rows: "C Fo Fo\nFe C ?"', ""),
        (r'rows: [.TT, "~.."], means: {T: Forest, "~": Fen}, default: Clear', ""),
        (r'rows: "Clear  Forest\n  Forest\nFen  .\n  Clear"', ""),
        ("file: map.csv", "Clear,Forest,Forest\nFen,Clear,-\n"),
        ("file: map.csv, default: Clear", ",Fo,Fo\nFe,,\n"),
        ("file: map.csv, default: Clear, means: {T: Forest}", "Row,01,02,03\n1,,T,T\n2,Fen\n"),
        ("file: map.csv", "Hex,t\n" + "".join(f"{space:04},{land}\n" for space, land in LAND.items())),
    ],
)
def test_every_shape_gives_the_same_table(tmp_path, entry, sheet):
    read, findings = table(tmp_path, "t[Hex]", f"type: Land, {entry}", sheet)
    assert ({space: read.get((space,)) for space in LAND}, findings) == (LAND, ())


def test_a_workbook_has_a_sheet_for_each_map(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["x", "x", "x"])
    sheet = workbook.create_sheet("t")
    sheet["B1"], sheet["C1"], sheet["A2"], sheet["C2"] = 2, 1, 3, "-"
    workbook.save(tmp_path / "map.xlsx")
    read, _ = table(tmp_path, "t[Hex]", "file: map.xlsx, default: 0")
    assert [read.get((space,)) for space in LAND] == [0, 3, 2, 0, 1]


@pytest.mark.parametrize(
    ("entry", "sheet"), [(r'rows: "SE+S NW .\n. . ."', ""), ("file: map.csv, symmetric: true", '"SE, South",,\n,,\n')]
)
def test_a_side_holds_both_ways(tmp_path, entry, sheet):
    read, findings = table(tmp_path, "t[Hex, Hex]", entry, sheet)
    sides = {(a, b) for a in LAND for b in LAND if read.get((a, b))}
    assert (sides, findings) == ({(101, 201), (201, 101), (101, 102), (102, 101)}, ())


def test_a_side_may_have_a_value_and_one_off_the_board_is_found(tmp_path):
    read, (finding,) = table(tmp_path, "t[Hex, Direction]", r'rows: "SE:2+N:1 . .\n. . ."')
    assert (read.cells, read.default) == ({(101, "SouthEast"): 2, (201, "NorthWest"): 2}, 0)
    assert "0101 has no space to its North" in finding.message


def test_a_slip_and_a_blank_in_a_map_are_findings(tmp_path):
    _, findings = table(tmp_path, "t[Hex]", "type: Land, file: map.csv", "Clear,Forrest,Forest\n,Clear,-\n")
    assert sorted(each.code for each in findings) == ["gap", "unknown-name"]


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("Fen,Fen\nFen,Fen\n", "has 2 columns here, and the grid has 3"),
        ("Fen,Fen,Fen\n", "has 1 row here, and the grid has 2"),
        ("Fen,Fen,Fen,Fen\nFen,Fen,Fen\n", "lies outside the map"),
        (",1,2,3\n2,Fen,Fen,Fen\n1,Fen,Fen,Fen\n", "row 1 of the map, but it is labelled 2"),
    ],
)
def test_a_sheet_of_another_shape_is_refused(tmp_path, sheet, words):
    with pytest.raises(ruleproof.RulebookError, match=words):
        table(tmp_path, "t[Hex]", "type: Land, file: map.csv", sheet)


@pytest.mark.parametrize(
    ("keys", "rows", "caret", "words"),
    [
        ("Hex", ["C C C", "C C"], "C C", "has 2 columns here, and the grid has 3"),
        ("Hex", ["C C C", "C F C"], "F C", "F could stand for Forest or Fen"),
        ("Hex", ["C C C", "C Z C"], "Z C", "should be in Land"),
        ("Hex, Hex", [". . .", ". E ."], "E .", "Write N, NE, SE, S, SW or NW"),
        ("Land", ["C C C"], "|", "Only a table keyed by a grid's spaces can be drawn"),
    ],
)
def test_mistakes(keys, rows, caret, words):
    mistake = refusal(f"{HEXES}tables:\n  t[{keys}]:\n    type: Land\n    rows: |\n      " + "\n      ".join(rows))
    assert under_caret(mistake).startswith(caret) and words in str(mistake)


GAME = """
board: {{spaces: Square, grid: square, columns: {0}, rows: {0}, without: [A2]}}
sets: {{Disc: [Empty, Red, Rose], Piece: [King, Pawn]}}
state:
  disc[Square]: Disc = Empty
  at[Piece]: Square = A1
actions:
  go: {{do: ["disc[B1], disc[C2] = Red, Rose", "at[Pawn] = C3"]}}
end: at[Pawn] == C3
claims: {{quiet: {{never: "disc[C2] == Rose"}}}}
"""
DRAWN = """
disc (Re = Red, Ro = Rose, . = Empty):
     A  B  C
  1  . Re  .
  2     . Ro
  3  .  .  .
at (K = King, P = Pawn):
    A B C
  1 K . .
  2   . .
  3 . . P
"""


def test_examples_and_play_are_drawn(cli, monkeypatch):
    Path("game.yaml").write_text(GAME.format(3))
    out = cli("check", "game.yaml").out
    assert DRAWN.replace("\n", "\n" + " " * 14).rstrip() in out and "Then:" not in out
    monkeypatch.setattr("sys.stdin", io.StringIO("go\n"))
    assert DRAWN.replace("\n", "\n   ").rstrip() in cli("play", "game.yaml").out


def test_a_large_grid_is_cut_down_to_the_part_in_use(cli):
    Path("game.yaml").write_text(GAME.format(45))
    lines = [line.strip() for line in cli("check", "game.yaml", "--claim", "quiet").out.splitlines()]
    assert "1  . Re  .  ." in lines and "A  B  C  D" in lines

"""Cells as wargames print them, and charts whose results keep to an order."""

import itertools
import random
from fractions import Fraction

import pytest
from file_helpers import book, findings, found, refusal

import ruleproof
from ruleproof.model.source import RulebookError

EFFECTS = """
    Terrain,Foot,Motor,Shift
    Clear,1,1,0
    Wood,1½,1/2,1L
    Bog,2,P,L2
    Road,½,0.25,1R
    River,+1,2 3/4,-
"""
TERRAIN = """
    sets: {Terrain: {file: effects.csv}}
    tables:
      foot[Terrain]: {file: effects.csv}
      motor[Terrain]: {file: effects.csv, default: 9}
      shift[Terrain]: {file: effects.csv, default: 0}
"""
ARRIVALS = """
    Turn,Units,Entry
    2,Militia,0308
    3,"Militia, 19A",0202-0402
    3,2x Horse; Guns,0101-0103
    5,,East edge
"""
SCHEDULE = """
    board: {spaces: Hex, grid: hex, columns: 4, rows: 8}
    sets: {Unit: [Militia, 19A, Horse, Guns]}
    lists:
      arrivals:
        file: arrivals.csv
        columns:
          turn: 1..9
          units: {type: Unit, several: true}
          entry: {type: Hex, several: true, means: {East edge: 0401-0408}}
"""
CHART = """
    sets:
      Odds: ["1:1", "2:1", "3:1"]
      Result: [AE, NE, DE]
    tables:
      "combat[d3, Odds]": {file: chart.csv, WAYS}
"""


def values(rulebook, **options):
    return {claim.id: claim.value for claim in ruleproof.check(rulebook, **options).claims}


def test_fractions_shifts_and_prohibitions(tmp_path):
    rulebook = book(tmp_path, TERRAIN, effects_csv=EFFECTS)
    read = {name: [table.get((each,)) for each in rulebook.sets["Terrain"]] for name, table in rulebook.tables.items()}
    assert read == {
        "foot": [1, Fraction(3, 2), 2, Fraction(1, 2), 1],
        "motor": [1, Fraction(1, 2), None, Fraction(1, 4), Fraction(11, 4)],
        "shift": [0, -1, -2, 1, 0],
    }
    assert found(rulebook) == []


@pytest.mark.parametrize("solver", ["auto", "z3", "cpsat"])
def test_solvers_reckon_with_fractions_in_a_table(tmp_path, solver):
    questions = """
    choices: {"way[1..3]": Terrain}
    define: {open: "all(defined(motor[way[n]]) for n in range(1, 4))", cost: "sum(motor[way[n]] for n in range(1, 4))"}
    claims:
      costs: {values: cost, given: open}
      slow: {count: "sum(foot[way[n]] for n in range(1, 4)) > 3.5"}
    """.replace("3.5", "7 / 2")
    motor, foot = [1, Fraction(1, 2), Fraction(1, 4), Fraction(11, 4)], [1, 1.5, 2, 0.5, 1]
    got = values(book(tmp_path, TERRAIN + questions.lstrip("\n"), effects_csv=EFFECTS), solver=solver)
    assert list(got["costs"]) == sorted({sum(way) for way in itertools.product(motor, repeat=3)})
    assert got["slow"] == sum(sum(way) > 3.5 for way in itertools.product(foot, repeat=3))


def test_play_reckons_with_fractions_and_lists_in_a_table(tmp_path):
    game = """
        sets: {Town: [A, B, C], Good: [Wood, Brick]}
        tables:
          toll[Town]: {rows: {A: 1/2, B: 3/2, C: 0.75}}
          sells[Town]: {rows: {A: [Wood, Wood], B: Brick, C: []}}
        state: {quarters: 0..12 = 0, "stock[Good]": 0..12 = 0}
        actions:
          visit:
            pick: {t: Town}
            when: quarters + 4 * toll[t] <= 12
            do: |
              quarters += 4 * toll[t]
              for g in sells[t]:
                stock[g] += 1
        end: quarters > 10
        claims: {wood: {max: "stock[Wood]"}, both: {max: "stock[Wood]", given: "stock[Brick] == 1"}}
    """
    assert values(book(tmp_path, game)) == {"wood": 12, "both": 6}


def test_a_prohibited_cell_that_is_looked_up_is_a_finding(tmp_path):
    rule = "    choices: {t: Terrain}\n    rules: {slow: {require: 'motor[t] < 3'}}"
    [finding] = ruleproof.check(book(tmp_path, TERRAIN + rule, effects_csv=EFFECTS)).findings
    assert (finding.code, "says P" in finding.message) == ("undefined", True)


def test_what_cannot_be_told_is_not_guessed(tmp_path):
    assert "two numbers" in book(tmp_path, TERRAIN, effects_csv=EFFECTS.replace("1/2", "4/3")).remarks[0].message
    worded = book(tmp_path, TERRAIN, effects_csv=EFFECTS.replace(",P,", ",No,"))
    assert "`none`" in worded.remarks[0].advice and worded.tables["motor"].get(("Bog",)) is None
    marked = book(tmp_path, TERRAIN.replace("default: 9", "none: No"), effects_csv=EFFECTS.replace(",P,", ",No,"))
    assert (marked.tables["motor"].get(("Bog",)), found(marked)) == (None, [])
    assert (
        book(tmp_path, TERRAIN.replace("default: 9", "means: {P: 99}"), effects_csv=EFFECTS)
        .tables["motor"]
        .get(("Bog",))
        == 99
    )
    twice = book(tmp_path, TERRAIN, effects_csv=EFFECTS + "    Bog,2,3,L2\n")
    assert ("overlap", "motor", "Bog") in found(twice)


def test_a_member_that_looks_like_a_shift_or_a_fraction_stays_a_member(tmp_path):
    sections = """
        sets: {Mark: [1L, 1/2, P]}
        tables: {"kept[d3]": {file: a.csv}, "written[d3]": {rows: {1: 1L, 2: 1/2, 3: 1/2}}}
    """
    tables = book(tmp_path, sections, a_csv="d3,Kept\n1,1L\n2,1/2\n3,P\n").tables
    assert [list(table.cells.values()) for table in tables.values()] == [["1L", "1/2", "P"], ["1L", "1/2", "1/2"]]


def test_a_column_of_any_numbers(tmp_path):
    listed = """
        lists: {rows: {file: effects.csv, columns: {motor: number}}}
        claims: {all: {max: "sum(r.motor for r in rows if defined(r.motor))"}}
    """
    rulebook = book(tmp_path, listed, effects_csv=EFFECTS)
    assert (values(rulebook), found(rulebook)) == ({"all": Fraction(9, 2)}, [])


def test_several_things_in_a_cell_of_a_list(tmp_path):
    claims = """
    claims:
      units: {max: "sum(len(r.units) for r in arrivals)"}
      horse: {max: "sum(u == Horse for r in arrivals for u in r.units)"}
      hexes: {max: "sum(h for r in arrivals for h in r.entry if r.turn == 3)"}
      edge: {max: "sum(r.turn for r in arrivals if 402 in r.entry)"}
    """
    rulebook = book(tmp_path, SCHEDULE + claims.lstrip("\n"), arrivals_csv=ARRIVALS)
    assert values(rulebook) == {"units": 6, "horse": 2, "hexes": 202 + 302 + 402 + 101 + 102 + 103, "edge": 8}
    assert found(rulebook) == []


@pytest.mark.parametrize(
    ("old", "new", "code", "item"),
    [
        ("19A", "19B", "unknown-name", "19B"),
        ("0103", "0109", "out-of-range", "0109"),
        ("0402", "0403", "unknown-name", "0202-0403"),
    ],
)
def test_a_slip_among_several_things(tmp_path, old, new, code, item):
    [finding] = findings(book(tmp_path, SCHEDULE, arrivals_csv=ARRIVALS.replace(old, new)))
    assert (finding.code, finding.subjects[0]) == (code, item)


def test_several_things_in_a_cell_of_a_table(tmp_path):
    recipes = """
        sets: {Work: [Road, Town, Rest, Wall], Good: [Wood, Brick, Iron Ore]}
        tables: {"needs[Work]": {file: needs.csv, type: Good, several: true}}
        choices: {w: [Road, Town, Rest]}
        claims: {most: {max: "len(needs[w])"}, iron: {count: "'Iron Ore' in needs[w]"}}
    """
    rulebook = book(
        tmp_path, recipes, needs_csv='Work,Needs\nRoad,Wood Brick\nTown,"2x Wood, Iron Ore"\nRest,\nWall,Brik\n'
    )
    assert (values(rulebook), found(rulebook)) == ({"most": 3, "iron": 1}, [("unknown-name", "Brik")])


@pytest.mark.parametrize("seed", range(24))
def test_a_trend_is_broken_just_where_sorting_would_change_a_line(tmp_path, seed):
    dice, order = random.Random(seed), ["AE", "NE", "DE"]
    word, ways = ("never_falls", "never_rises")[seed % 2], ("down", "across", "both", "[across, down]")[seed // 2 % 4]
    rows = [
        sorted(dice.choices(order, k=3), key=order.index) if dice.random() < 0.6 else dice.choices(order, k=3)
        for _ in "123"
    ]
    chart = "d3,1:1,2:1,3:1\n" + "".join(f"{n},{','.join(row)}\n" for n, row in enumerate(rows, 1))
    lines = dict(zip("123", rows, strict=True)) if ways != "down" else {}
    lines |= (
        dict(zip(("1:1", "2:1", "3:1"), map(list, zip(*rows, strict=True)), strict=True)) if ways != "across" else {}
    )
    broken = {name for name, line in lines.items() if line != sorted(line, key=order.index, reverse=seed % 2 == 1)}
    rulebook = book(
        tmp_path, CHART.replace("WAYS", f"{word}: {ways}" + ", type: Result" * (seed % 3 == 0)), chart_csv=chart
    )
    assert sorted(found(rulebook)) == sorted(each for each in found(rulebook) if each[0] == "trend")
    assert {each[2] for each in found(rulebook)} == broken


def test_a_fall_is_told_in_the_chart_s_words(tmp_path):
    chart = "d3,1:1,2:1,3:1\n1,AE,NE,NE\n2,NE,DE,NE\n3,NE,DE,DE\n"
    [finding] = findings(book(tmp_path, CHART.replace("WAYS", "never_falls: both"), chart_csv=chart))
    assert (finding.message, finding.place.cell) == (
        "The row 2 of the table combat falls from DE at 2:1 to NE at 3:1.",
        "D3",
    )
    assert (
        "down, across or both"
        in refusal(book, tmp_path, CHART.replace("WAYS", "never_falls: up"), chart_csv=chart).message
    )


def test_mend_says_that_it_cannot_vary_fractions(tmp_path):
    rulebook = book(tmp_path, TERRAIN + "    claims: {c: {always: 'foot[Wood] < 1'}}", effects_csv=EFFECTS)
    with pytest.raises(RulebookError, match="fractions"):
        ruleproof.mend(rulebook, vary=["foot"], until=["c"])

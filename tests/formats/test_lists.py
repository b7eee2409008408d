"""The `lists` section: sheets whose rows need no key."""

import json
from random import Random

import jsonschema
import pytest
import yaml
from expression_generator import seeds
from text_helpers import under_caret

from ruleproof import RulebookError, ask, check, diff, load_text, schema

SETUP = """\
Set-up for the long game
Unit,Set up hex,Turn,Hidden,Note
Tank,0103,1,x,
Foot,0103,,,late

Tank,0111,2,,
F00t,0104,3,no,
,0105,9,maybe,
,,,,a note alone
guns,0103,3-May,,
"""
RULES = """\
format: 1
sets: {Unit: [Tank, Foot, Guns], Hex: [103, 104, 105]}
lists:
  setup:
    file: setup.csv
    columns:
      unit: Unit
      hex: {type: Hex, column: Set up hex}
      turn: {type: 1..7, default: 1}
      hidden: {type: bool, default: false}
    unique: [unit]
  other: {file: setup.csv, columns: {turn: {type: 0..9, default: 0}}, where: {Unit: Tank}}
"""


@pytest.fixture
def loaded(tmp_path):
    def load(more="", sheet=SETUP, rules=RULES):
        (tmp_path / "setup.csv").write_text(sheet)
        return load_text(rules + more, folder=tmp_path)

    return load


def test_each_bad_cell_is_a_finding_of_its_own(loaded):
    result = check(loaded())
    assert sorted((each.place.cell, each.code) for each in result.findings) == [
        ("A10", "name-mismatch"),
        ("A6", "overlap"),
        ("A7", "unknown-name"),
        ("A8", "blank"),  # to the `where` of the other list
        ("A8", "gap"),
        ("B6", "out-of-range"),
        ("C10", "unknown-name"),
        ("C8", "out-of-range"),
        ("D8", "unknown-name"),
    ]
    assert [(each.kind, each.rows, each.names) for each in result.read] == [("list", 6, ("setup", "other"))]


def test_a_bad_cell_spoils_only_the_cases_that_read_it(loaded):
    result = ask(loaded(), {"for": {"r": "setup"}, "always": "r.turn > 1 or r.hidden"})
    assert [(each.bindings, [place.cell for place in each.places]) for each in result.offenders] == [
        ({"r": 4}, ["C4", "D4"])
    ]
    assert [(each.bindings["r"], each.places[0].cell) for each in result.undefined_cases] == [(8, "C8"), (10, "C10")]


def test_an_offender_is_told_with_the_cells_that_count(loaded, cli, tmp_path):
    claim = 'claims: {stack: {for: {h: Hex}, always: "sum(defined(r.hex) and r.hex == h for r in setup) < 3"}}'
    loaded()
    (tmp_path / "rules.yaml").write_text(RULES + claim)
    assert "h = 103 (setup.csv, cells B3, B4 and B10)" in cli("check", "rules.yaml", "--sarif", "out.sarif").out
    (result,) = cli("check", "rules.yaml", "--json").json["claims"]
    assert (result["offenders"], result["undefined_cases"], result["cases"]) == ([{"h": 103}], [], 3)
    told = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"][-1]
    assert told["message"]["text"].startswith("Cell B3: The claim stack fails for h = 103")


def test_rows_key_choices_and_state_and_stand_in_any_for(loaded):
    random = Random(0)
    turns = [random.randint(1, 7) for _ in range(6)]
    sheet = "Turn,Unit\n" + "".join(f"{turn},Tank\n" for turn in turns)
    rules = """
format: 1
lists: {setup: {file: setup.csv, columns: {turn: 1..7}}}
choices: {"bought[setup]": bool}
state: {"due[r in setup]": {type: 0..7, start: r.turn}, last: setup = 2, total: 0..50 = 0}
define: {late(r): r.turn > 4}
rules: {early: {for: {r: setup}, when: late(r), require: "not bought[r]"}}
actions:
  enter: {pick: {r: setup}, when: "bought[r] and due[r] > 0", do: "due[r] = 0; last = r; total += last.turn"}
end: all(due[r] == 0 for r in setup if bought[r])
"""
    rulebook = loaded(sheet=sheet, rules=rules)
    assert ask(rulebook, {"max": "total"}).value == sum(turn for turn in turns if turn <= 4)
    assert ask(rulebook, {"values": "max(r for r in setup).turn"}).value == (turns[-1],)
    assert check(rulebook).findings == ()


@pytest.mark.parametrize("seed", seeds(12))
def test_a_generated_sheet_against_the_faults_planted_in_it(loaded, seed):
    random = Random(seed)
    good = [("Tank", "Foot", "Guns"), ("0103", "104", "0105"), ("1", "4", "7")]
    bad = [{"Tnak": "unknown-name", "": "gap"}, {"0106": "out-of-range", "far": "unknown-name"}, {"8": "out-of-range"}]
    rows = {
        number: [random.choice([*b] if random.random() < 0.05 else g) for g, b in zip(good, bad, strict=True)]
        for number in range(2, random.randint(4, 90))
    }
    sheet = "Unit,Hex,Turn\n" + "".join(",".join(row) + "\n" for row in rows.values())
    rules = (
        RULES[: RULES.index("lists:")]
        + """
lists: {setup: {file: setup.csv, columns: {unit: Unit, hex: Hex, turn: 1..7}}}
claims:
  late-guns: {for: {r: setup}, never: r.unit == Guns and r.turn < 4}
  crowd: {for: {h: Hex}, always: "sum(defined(r.hex) and r.hex == h for r in setup) < 15"}
"""
    )
    result = check(loaded(sheet=sheet, rules=rules))
    cells = [(f"{'ABC'[at]}{n}", bad[at].get(text)) for n, row in rows.items() for at, text in enumerate(row)]
    assert {(each.place.cell, each.code) for each in result.findings} == {each for each in cells if each[1]}
    guns, crowd = result.claims
    assert [each.bindings["r"] for each in guns.offenders] == [n for n, r in rows.items() if r[::2] == ["Guns", "1"]]
    spoilt = [n for n, (unit, _, turn) in rows.items() if unit in bad[0] or (unit, turn) == ("Guns", "8")]
    assert [each.bindings["r"] for each in guns.undefined_cases] == spoilt
    stacks = {int(hex): [f"B{n}" for n, row in rows.items() if row[1] == hex] for hex in good[1]}
    told = {each.bindings["h"]: [place.cell for place in each.places] for each in crowd.offenders}
    assert told == {hex: stack for hex, stack in stacks.items() if len(stack) >= 15}


def test_the_schema_knows_lists_and_cases():
    claims = "claims: {c: {for: {r: setup}, never: r.hidden}, v: {values: [1, 2], expect: [[1, 2]]}}"
    jsonschema.validate(yaml.safe_load(RULES + claims), schema())


def test_diff_sees_a_changed_cell(loaded):
    result = diff(loaded(), loaded(sheet=SETUP.replace("F00t,0104", "F00t,0105")))
    assert [(each.table, each.key, each.before, each.after) for each in result.changes.cells] == [
        ("setup.hex", (7,), 104, 105)
    ]


@pytest.mark.parametrize(
    ("more", "caret", "words"),
    [
        ("define: {x: sum(r.trun for r in setup)}", "r.trun", "Did you mean turn?"),
        ("define: {x: sum(setup.turn)}", "setup.turn", "(r.turn for r in setup)"),
        ("define: {x: sum(u.turn for u in Unit)}", "u.turn", "not known to be a row"),
        ("define: {x: any(a == b for a in setup for b in other)}", "a == b", "a row of setup, where one of other"),
        ("choices: {'c[setup]': bool}\ndefine: {x: 'any(c[r] for r in other)'}", "r]", "a row of other"),
        ("  third: {file: setup.csv, columns: {side: Unit}}", "side", "has no column side"),
        ("  third: {file: setup.csv, columns: {unit: Unit}, unique: [uint]}", "uint", "Did you mean unit?"),
        ("  third: {file: setup.csv, columns: {turn: {type: 1..7, default: 0}}}", "0}", "outside 1..7"),
        ("  third: {file: [setup.csv, setup.csv], columns: {unit: Unit}}", "[setup", "from one file"),
        ("  third: {file: setup.csv, columns: {Set up hex: Hex}}", "Set up", "column: Header"),
    ],
)
def test_mistakes(loaded, more, caret, words):
    with pytest.raises(RulebookError) as caught:
        loaded(more)
    (mistake,) = caught.value.mistakes
    assert under_caret(mistake).startswith(caret) and words in str(mistake)

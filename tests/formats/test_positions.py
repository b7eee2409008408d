"""Position files: every layout says the same thing, and every slip is named."""

from pathlib import Path

import pytest

from ruleproof.formats.load import load, load_text
from ruleproof.formats.records.positions import find_position, read_position
from ruleproof.formats.records.records import load_record, write_record
from ruleproof.model.referee import Referee
from ruleproof.model.source import RulebookError
from ruleproof.model.witness import Line

TOWNS = load(Path(__file__).parents[1] / "games" / "towns.yaml")
EXPECTED = {
    **{("gate", (town,)): "none" for town in ("Mill", "Ford", "Old Market")},
    **{("guards", (town,)): 0 for town in ("Mill", "Ford")},
    ("gate", ("Keep",)): "iron",
    ("guards", ("Keep",)): 1,
    ("guards", ("Old Market",)): 1,
    ("camp", ()): "Mill",
    ("armies", ()): 2,
    ("held", ("Ford",)): True,
}
TABLE = "Town,gate,guards,held\nKeep,iron,1,\nOld Market,,1,\nFord,,,yes\n"
SINGLES = "camp,Mill\narmies,2\n"
SHEETS = {
    "plain": f"{SINGLES}\n{TABLE}",
    "no gap": TABLE + SINGLES,
    "semicolons": f"{SINGLES}\n{TABLE}".replace(",", ";").replace("\n", "\r\n"),
    "tabs and capitals": f"{SINGLES}\n{TABLE}".replace(",", "\t").upper(),
    "titles and comments": f"Friday's game\n\n# a comment, with a comma\nname,value\n{SINGLES}\n{TABLE}\nThe end\n",
    "colons": f"camp: Mill\narmies = 2\n\n{TABLE}",
    "columns in any order": f"{SINGLES}held,note,Town,guards,gate\n-,big,Keep,1,iron\n,,old_market,1.0,\nx,,Ford,,\n",
    "a row for each cell": f"{SINGLES}gate[Keep],iron\nguards,Keep,1\nguards[Old Market],1\nheld,Ford,true\n",
}
YAMLS = {
    "by name": "camp: Mill\narmies: 2\ngate: {Keep: iron}\nguards: {Keep: 1, Old Market: 1}\nheld[Ford]: true",
    "by key": "camp: mill\narmies: 2\nTown: {Keep: {gate: iron, guards: 1}, Old Market: {guards: 1}, Ford: {held: y}}",
}


@pytest.fixture
def read(tmp_path):
    def read(text, suffix=".csv", rulebook=TOWNS, encoding="utf-8", **options):
        path = tmp_path / f"position{suffix}"
        path.write_bytes(text.encode(encoding))
        return read_position(path, rulebook, **options)

    return read


@pytest.mark.parametrize("layout", SHEETS)
def test_sheets(read, layout):
    assert read(SHEETS[layout]).values == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(read, encoding):
    assert read(SHEETS["plain"], encoding=encoding).values == EXPECTED


@pytest.mark.parametrize("layout", YAMLS)
def test_yaml(read, layout):
    assert read(YAMLS[layout], ".yaml").values == EXPECTED


def test_state_that_is_not_given_starts_as_the_rulebook_says(read):
    position = read(SHEETS["plain"])
    start = Referee(position.starting_here()).start(position.setup)
    assert [key[0] for (name, key), value in start.items() if name == "held" and value] == ["Mill", "Ford"]
    assert start["armies", ()] == 2


@pytest.mark.parametrize(("text", "suffix"), [("held,Ford,Keep", ".csv"), ("held: [Ford, Keep]", ".yaml")])
def test_a_list_names_all_that_are_true(read, text, suffix):
    values = read(text, suffix).values
    assert {key[0]: value for (_, key), value in values.items()} == {
        "Mill": False,
        "Ford": True,
        "Keep": True,
        "Old Market": False,
    }


def test_open_leaves_blanks_to_the_player(read):
    assert read("open,guards\nguards[Keep],1").values == {("guards", ("Keep",)): 1}


OTHER = load_text("""
format: 1
title: Other
sets: {Space: [Hill, Bay], Land: [Hill], Player: [Red, Blue], Card: [Ace, King, Jack], Line: 0..1}
readings: {edition: {options: [1993, 2001]}}
scenes:
  late:
    choices: {"ships[Space]": 0..2, "fort[Land]": bool, "points[Player]": 1..9, "grid[Line, Line]": 0..9}
    dice: {hand: {draw: 2, from: Card}}
""")


def test_a_scene_readings_and_the_question(read):
    position = read('scene,Late\nedition,2001\ntarget,"max(1, 2)"\nPlayer,points\nRed,3\nBlue,4', rulebook=OTHER)
    assert (position.rulebook.scene, position.rulebook.readings["edition"].chosen) == ("late", 2001)
    assert (position.asked["target"][0], position.values["points", ("Blue",)]) == ("max(1, 2)", 4)
    flagged = read("readings: {edition: 2001}", ".yaml", OTHER, scene="late", readings={"edition": "1993"})
    assert (flagged.rulebook.scene, flagged.rulebook.readings["edition"].chosen) == ("late", 1993)


def test_columns_with_different_keys_and_a_grid(read):
    values = read("Space,ships,fort\nHill,,x\nBay,2,\n\ngrid,0,1\n0,1,2\n1,3,4", rulebook=OTHER, scene="late").values
    assert (values["fort", ("Hill",)], values["ships", ("Bay",)], values["grid", (1, 0)]) == (True, 2, 3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("armys,2", "cell A1: armys is not a choice, a die or a part of the state. Did you mean armies?"),
        ("armies,9", "cell B1: 9 is not a value of armies. It has to be one of 0..4."),
        ("armies,2,3", "armies takes one value"),
        ("armies,2\narmies,3", "armies is 3 here, but 2 at"),
        ("Town,gate\nKep,iron", "Kep is not a key of gate. Did you mean Keep?"),
        ("Town,gate\nKeep,irn", "Did you mean iron?"),
        ("Town,gate\nKeep iron", "Keep iron is not a key of gate"),
        ("Town,gate,gards\nKeep,iron,1", "Did you mean guards?"),
        ("Town,gat\nKeep,iron", "Did you mean gate?"),
        ("Town,gate,armies\nKeep,iron,1", "armies has no keys"),
        ("Town,gate\nKeep,iron,1", "This row has 3 cells"),
        ("Town,held\nKeep,maybe", "It has to be true or false."),
        ("gate,iron", "gate takes a value for each key"),
        ("camp,", "camp is blank"),
        ("armies 2", "armies"),
        ("Just some words", "gives no value to anything"),
    ],
)
def test_slips_are_named(read, text, words):
    with pytest.raises(RulebookError) as raised:
        read(text)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("scene,lat", "Did you mean late?"),
        ("ships[Bay],1", "It is in the scene late"),
        ("scene,late\nhand,Ace", "a draw of exactly 2, but 1 are given"),
        ("scene,late\npoints[Red],1", "points[Blue] is blank"),
        ("scene,late\nSpace,ships,fort\nBay,1,yes", "Bay is not a key of fort"),
        ("edition,1999", "1999 is not a value of edition"),
    ],
)
def test_slips_about_scenes_are_named(read, text, words):
    with pytest.raises(RulebookError) as raised:
        read(text, rulebook=OTHER)
    assert words in str(raised.value)


def test_a_position_is_found_beside_its_rulebook(tmp_path):
    (tmp_path / "positions").mkdir()
    (tmp_path / "positions" / "friday.csv").write_text("x,1")
    (tmp_path / "rulebook.yaml").write_text("format: 1\ntitle: T")
    assert find_position("friday", load(tmp_path)).name == "friday.csv"
    with pytest.raises(RulebookError, match="Did you mean friday"):
        find_position("fridy", load(tmp_path))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("size: 1", {"A": 2, "B": 2}),
        ("size: 1\nwalls: {A: 3}", {"A": 3, "B": 2}),
        ("open: [walls]\nwalls: {A: 3}", {"A": 3}),
    ],
)
def test_a_choice_with_a_default_is_not_left_to_the_player(written, expected, tmp_path):
    choices = '{size: 1..2, "walls[Town]": {type: 0..3, default: 2}}'
    rulebook = load_text(f"format: 1\ntitle: Test\nsets: {{Town: [A, B]}}\nchoices: {choices}")
    (tmp_path / "here.yaml").write_text(written)
    values = read_position(tmp_path / "here.yaml", rulebook).values
    assert {key[0]: value for (name, key), value in values.items() if name == "walls"} == expected


def test_a_default_has_to_be_a_value_of_its_choice():
    with pytest.raises(RulebookError, match=r"default 4 is not in 0\.\.3"):
        load_text("format: 1\ntitle: Test\nchoices: {walls: {type: 0..3, default: 4}}")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".json", '{"camp": "Mill", "armies": 2, "gate": {"Keep": "iron", "Mill": null},\n\t"held[Ford]": true, %s}'),
        (".toml", 'camp = "Mill"\narmies = 2\ngate = {Keep = "iron"}\nheld = {Ford = true}\n%s'),
    ],
)
def test_json_and_toml_are_laid_out_as_yaml_is(read, suffix, text):
    guards = '"guards": {"Keep": 1, "Old Market": 1}'
    assert read(text % (guards if suffix == ".json" else guards.replace(":", " =")), suffix).values == EXPECTED


def test_a_key_that_json_gives_twice_is_refused(read):
    with pytest.raises(RulebookError, match="armies is given twice"):
        read('{"armies": 1, "armies": 2}', ".json")


SEALED = load_text("""
format: 1
parameters: {rounds: 2}
sets: {Player: [Ann, Bob], Card: [Ace, King]}
state:
  hand[Player]: {pile: Card, start: {Ace: 1, King: 1}}
  met[Player, Player]: bool = true
orders:
  bid: {for: {p: Player}, pick: {cards: {some: any, from: "hand[p]"}}}
""")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [(".yaml", "cards: {Ann: [King, Ace], Bob: []}"), (".csv", 'cards,Ann,"King, Ace"\ncards,Bob,[]')],
)
def test_a_sealed_order_for_some_cards_is_a_list(read, suffix, text):
    values = read(text, suffix, SEALED).values
    assert {key: value.items for (_, key), value in values.items()} == {("Ann",): ("Ace", "King"), ("Bob",): ()}


@pytest.mark.parametrize("text", ["cards: {Ann: [Ace, King], Bob: []}", "cards: {Ann: [Ace], Bob: [Ace]}"])
def test_a_record_keeps_the_sealed_orders_of_its_position(read, text, tmp_path):
    state = read(f"{text}\nbid given: [Ann]\nhand: {{Bob: [Ace]}}", ".yaml", SEALED).state
    write_record(tmp_path / "record.yaml", SEALED, Line({}, ()), "game", state)
    assert load_record(tmp_path / "record.yaml", SEALED)[0].state == state


def test_an_empty_list_or_count_leaves_nothing_of_the_start(read):
    values = read("met: []\nhand: {Ann: {}}", ".yaml", SEALED).values
    assert [value for (name, _), value in values.items() if name == "met"] == [False] * 4
    assert [values["hand", ("Ann", card)] for card in ("Ace", "King")] == [0, 0]


@pytest.mark.parametrize("row", ["rounds,3", "rounds: 3"])
def test_a_parameter_in_a_position_is_not_passed_over(read, row):
    with pytest.raises(RulebookError, match="--set rounds="):
        read(f"{row}\nhand,Ann,Ace", rulebook=SEALED)

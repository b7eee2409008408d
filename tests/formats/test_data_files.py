"""JSON, YAML and TOML as sheets, and roll tables that are folded or laid across."""

import json
import random
import tomllib

import pytest
import yaml
from file_helpers import bare, book, findings, found, refusal, write

import ruleproof
from ruleproof.formats.data.nodes import scalars
from ruleproof.formats.data.read import read_nodes
from ruleproof.formats.sheets.grids import read_grids

CARDS = [["name", "cost.gold", "tags"], ["Spy", "1", "sly, cheap"], ["Fleet", "3", ""], ["Levy", "", "foot"]]
OBJECTS = [
    {"name": "Spy", "cost": {"gold": 1}, "tags": ["sly", "cheap"]},
    {"name": "Fleet", "cost": {"gold": 3}, "tags": []},
    {"name": "Levy", "cost": {"gold": None}, "tags": ["foot"]},
]
KEYED = {each["name"]: {"cost": each["cost"], "tags": each["tags"]} for each in OBJECTS}
TOML = """
    title = "A deck"  # [[not]] = "a table"
    [[cards]]
    name = 'Spy'
    cost.gold = 1
    tags = ["sly",
      "cheap"]
    [[cards]]
    name = \"\"\"Fleet\"\"\"
    cost = {gold = 3}
    [[cards]]
    name = "Levy"
    tags = ["foot"]
"""


def texts(path):
    grids = read_grids(path.read_bytes(), path.name)
    return {grid.sheet.name: [[cell.text for cell in row] for row in (grid.header, *grid.rows)] for grid in grids}


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.json", json.dumps(OBJECTS)),
        ("a.json", json.dumps({"version": 2, "deck": {"cards": OBJECTS}}, indent=2)),
        ("a.json", json.dumps(KEYED).encode("utf-16")),
        ("a.jsonl", "\n".join(map(json.dumps, OBJECTS))),
        ("a.yaml", yaml.safe_dump(OBJECTS, sort_keys=False)),
        ("a.yaml", yaml.safe_dump_all(OBJECTS, sort_keys=False)),
        ("a.yml", yaml.safe_dump({"title": "A deck", "cards": KEYED}, sort_keys=False)),
        ("a.toml", TOML),
    ],
    ids=range(8),
)
def test_objects_are_rows_in_every_format(tmp_path, name, contents):
    assert list(texts(write(tmp_path, name, contents)).values()) == [CARDS]
    rulebook = bare(tmp_path, name, contents)
    assert [(each.kind, each.rows) for each in rulebook.read] == [("list", 3)]
    sections = f"""
        sets: {{Card: {{file: {name}}}}}
        tables: {{"gold[Card]": {{file: {name}, column: cost.gold, default: 0}}}}
        lists: {{deck: {{file: {name}, columns: {{name: Card}}}}}}
        claims: {{all: {{max: "sum(gold[r.name] * r for r in deck)"}}}}
    """
    assert ruleproof.check(book(tmp_path, sections)).claims[0].value == 1 * 1 + 3 * 2


def generated(dice, depth=0):
    if depth > 2 or (depth and dice.random() < 0.4):
        return dice.choice([f"w{dice.randrange(999)}", "a = [b], #c {d}", "it's", dice.randrange(999), 2.5, True])
    inner = [generated(dice, depth + 1) for _ in range(dice.randint(1, 3))]
    return {f"k{n}": each for n, each in enumerate(inner)} if not depth or dice.random() < 0.5 else inner


def as_toml(value, top=False):
    if isinstance(value, dict):
        pairs = [f"{key} = {as_toml(each)}" for key, each in value.items()]
        return "  # x = [\n".join(pairs) if top else "{" + ", ".join(pairs) + "}"
    return "[\n " + ",\n ".join(map(as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def leaves(value):
    if isinstance(value, dict | list):
        return [leaf for each in (value.values() if isinstance(value, dict) else value) for leaf in leaves(each)]
    return [value if isinstance(value, str) else json.dumps(value)]


@pytest.mark.parametrize("seed", range(30))
def test_every_value_is_where_its_place_says(seed):
    value = generated(random.Random(seed))
    assert tomllib.loads(as_toml(value, top=True)) == value
    written = {"json": json.dumps(value, indent=seed % 3 or None), "yaml": yaml.dump(value, default_style='"')}
    for suffix, text in (written | {"toml": as_toml(value, top=True)}).items():
        nodes = [node for _, node in scalars(read_nodes(text, f"a.{suffix}")[0])]
        assert [node.value for node in nodes] == leaves(value)
        for node in nodes if suffix != "yaml" or "!!" not in text else ():
            assert text.split("\n")[node.line - 1].startswith(node.value, node.column - 1)


def test_groups_give_their_members_a_column(tmp_path):
    sets = [{"name": side, "cards": [{"id": n, "title": f"{side}{n}"} for n in (1, 2)]} for side in ("Red", "Blue")]
    rows = texts(write(tmp_path, "a.json", json.dumps({"sets": sets})))["cards"]
    assert rows == [["in sets", "id", "title"], *([s, n, s + n] for s in ("Red", "Blue") for n in "12")]


@pytest.mark.parametrize(("archer", "baker", "heading"), [("{cost: 2}", "{cost: 3}", "cost"), ("2", "3", "cards")])
def test_items_under_their_own_names(tmp_path, archer, baker, heading):
    path = write(tmp_path, "a.yaml", f"cards:\n- Archer: {archer}\n- Baker: {baker}\n- Archer: {baker}\n")
    assert texts(path)["cards"] == [["name", heading], ["Archer", "2"], ["Baker", "3"], ["Archer", "3"]]


def test_keys_that_are_data_stay_in_one_cell(tmp_path):
    packs = [{"id": n, "has": {"dice": 1, "cards": {f"a{n}": 1, f"b{n}": 2}}} for n in range(30)]
    rows = texts(write(tmp_path, "a.json", json.dumps({"packs": packs})))["packs"]
    assert rows[:2] == [["id", "has.dice", "has.cards"], ["0", "1", "a0: 1, b0: 2"]]


@pytest.mark.parametrize(
    "contents",
    [
        "fits: {Light: [Light], Main: [Main, Light], Heavy: [Heavy, Main]}\ncosts: {Light: 1, Main: 2, Heavy: 4}",
        "fen: {title: Fen, v: a}\nbay: {title: Bay, v: b}\ntor: {title: Tor, v: c}\nall: {title: Fen & Bay, v: d}",
    ],
    ids=range(2),
)
def test_names_that_name_themselves_are_no_board(tmp_path, contents):
    rulebook = bare(tmp_path, "a.yaml", contents)
    assert (rulebook.board, found(rulebook)) == (None, [])


def foundry(formula, *results):
    rows = [{"_id": f"r{n}", "text": text, "weight": 1, "range": span} for n, (span, text) in enumerate(results)]
    return json.dumps({"name": "Loot", "formula": formula, "results": rows}, indent=1)


ORACLE = """
    title: Oracles
    oracles:
      sky:
        contents:
          weather:
            <<: &Table.Base {type: oracle_rollable}
            rows:
              - {roll: {min: 1, max: 40}, text: &Weather.0 "Clear, *mostly*"}
              - {roll: null, text: "(in winter)"}
              - {roll: {min: 41, max: 100}, text: Rain, oracle_rolls: [{auto: true}]}
          wind:
            <<: *Table.Base
            dice: 1d6
            rows: [{min: 1, max: 5, text: *Weather.0}, {min: 6, max: 6, text: Gale}]
"""
FOLDED = (
    "| d6 | Trade | | |\n|-|-|-|-|\n| 1 | Archer | 4 | Dyer |\n| 2 | Baker | 5 | Farrier |\n| 3 | Cook | 6 | Glover |\n"
)
HEADLESS = "# Trades (d6)\n" + FOLDED.replace("d6 | Trade", " | ")
ACROSS = "## Gear (d20)\n### Hats\n| | | | |\n|-|-|-|-|\n| 1-3 | 4-14 | 15-19 | 20 |\n| None | Cap | Hood | Helm |\n"
BANDS = "d8,1,2,3,4\nWind,N,E,S,W\nd8,5,6,7,8\nWind,NE,SE,SW,NW\n"
PAGES = (
    "# Finds\n| d6 | Find |\n|-|-|\n| 1-2 | Key |\n| 3 | Map |\n\n| d6 | Find |\n|-|-|\n| 4-5 | Gem |\n| 6 | Axe |\n"
)
NUMBERED = "| d6 Trades | |\n|-|-|\n| 1. Archer | 4. Dyer |\n| 2. Baker | 5-6. Farrier |\n| 3. Cook | |\n"


@pytest.mark.parametrize(
    ("name", "contents", "last"),
    [
        ("a.json", foundry("1d4", ([1, 1], "shell"), ([2, 4], "coin")), (4, "coin")),
        ("a.json", foundry("1d4", ([1.0, 1.0], "shell"), ([2.0, 4.0], "coin")), (4, "coin")),
        ("a.json", foundry("1d8 + 1d12", ([2, 9], "shell"), ([10, 20], "coin")), (20, "coin")),
        ("a.json", foundry("1d4 + @luck", ([-9, 1], "shell"), ([2, 30], "coin")), (30, "coin")),
        ("a.json", foundry("1d2", ([1, 2], "purse"), ([1, 1], "shell"), ([2, 2], "coin")), (2, "purse + coin")),
        ("a.yaml", ORACLE, (6, "Gale")),
        ("a.yaml", "1-2: Key\n3-6: Map\n", (6, "Map")),
        ("a.toml", 'dice = "2d6"\nrows = [{min=2, max=6, text="Miss"}, {min=7, max=12, text="Hit"}]', (12, "Hit")),
        ("a.md", FOLDED, (6, "Glover")),
        ("a.md", HEADLESS, (6, "Glover")),
        ("a.md", ACROSS, (20, "Helm")),
        ("a.csv", BANDS, (8, "NW")),
        ("a.md", PAGES, (6, "Axe")),
        ("a.md", NUMBERED, (6, "Farrier")),
    ],
    ids=range(14),
)
def test_a_sound_roll_table(tmp_path, name, contents, last):
    rulebook = bare(tmp_path, name, contents)
    table = list(rulebook.tables.values())[-1]
    assert ({each.kind for each in rulebook.read}, found(rulebook)) == ({"roll-table"}, [])
    assert (max(table.keys[0]), table.get(last[:1])) == last


@pytest.mark.parametrize(
    ("name", "contents", "code", "words", "quote"),
    [
        ("a.json", foundry("1d4", ([1, 1], "shell"), ([2, 2], ""), ([3, 4], "coin")), "gap", "for 2", ""),
        ("a.json", foundry("1d6", ([1, 3], "shell"), ([3, 6], "coin")), "overlap", "for 3", "coin"),
        ("a.json", foundry("1d6", ([1, 3], "shell"), ([4, 5], "coin")), "gap", "for 6", None),
        ("a.yaml", ORACLE.replace("min: 41", "min: 51"), "gap", "weather has no value for 41..50", None),
        ("a.yaml", ORACLE.replace("max: 100", "max: 99"), "gap", "for 100", None),
        ("a.md", FOLDED.replace("| 6 | Glover", "| | "), "gap", "for 6", None),
        ("a.md", FOLDED.replace("| 2 |", "| 2-3 |"), "overlap", "for 3", "Cook"),
        ("a.md", ACROSS.replace("4-14", "4-13"), "gap", "for 14", None),
        ("a.md", ACROSS.replace("15-19 | 20", "15-18 | 19"), "gap", "for 20", None),
        ("a.md", PAGES.replace("4-5", "5"), "gap", "for 4", None),
        ("a.yaml", ORACLE.replace("text: Gale", "text: Gale, text: Calm"), "overlap", "text is given twice", "text"),
    ],
    ids=range(11),
)
def test_one_fault_is_one_finding_at_its_place(tmp_path, name, contents, code, words, quote):
    [finding] = findings(bare(tmp_path, name, contents))
    place = finding.place
    assert (finding.code, words in finding.message) == (code, True)
    assert quote is None or (place.quote == quote and place.source.startswith(quote, place.column - 1))


def test_a_folder_may_hold_the_files_of_tools(tmp_path):
    write(tmp_path, "cards.yaml", "- {id: 1, name: Archer}\n- {id: 2, name: Baker}\n")
    write(tmp_path, "mkdocs.yml", "nav:\n- Home: index.md\n- Rules: rules.md\n")
    write(tmp_path, "package-lock.json", json.dumps({"packages": {name: {"version": "1"} for name in "abc"}}))
    assert [each.rows for each in ruleproof.load(tmp_path).read] == [2]


def test_a_mistyped_key(tmp_path):
    cards = "- {name: Spy, cost: 1}\n- {name: Fleet, cots: 3}\n- {name: Levy, cost: 2}\n"
    assert ("near-miss", "cots", "cost") in found(bare(tmp_path, "a.yaml", cards))


def test_ranges_of_weapons_are_no_rolls(tmp_path):
    weapons = [{"name": name, "range": span} for name, span in (("Bow", [2, 6]), ("Axe", [1, 1]), ("Sling", [1, 4]))]
    rulebook = bare(tmp_path, "a.json", json.dumps(weapons))
    assert ([each.kind for each in rulebook.read], found(rulebook)) == (["list"], [])


@pytest.mark.parametrize(("name", "contents", "sheet"), [("t.yaml", ORACLE, "wind"), ("t.md", FOLDED, "")])
def test_a_rulebook_reads_a_roll_table(tmp_path, name, contents, sheet):
    write(tmp_path, name, contents)
    source = f"file: {name}" + f", sheet: {sheet}" * bool(sheet)
    rulebook = book(
        tmp_path,
        f"sets: {{R: {{{source}, column: {'text' if sheet else 'Trade'}}}}}\ntables: {{'t[d6]': {{{source}}}}}",
    )
    assert (rulebook.tables["t"].get((6,)), found(rulebook)) == ("Gale" if sheet else "Glover", [])


@pytest.mark.parametrize(
    "contents",
    [
        '{"A": ["B", "C"], "B": ["A", "C"], "C": ["A", "B", "D"], "D": ["C"]}',
        '{"edges": [["A", "B"], ["B", "C"], ["A", "C"], ["C", "D"]]}',
        json.dumps([{"from": a, "to": b} for a, b in ("AB", "BC", "AC", "CD")]),
        json.dumps([{"name": a, "neighbors": list(b)} for a, b in zip("ABCD", ("BC", "AC", "ABD", "C"), strict=True)]),
    ],
)
def test_a_board_in_data(tmp_path, contents):
    for rulebook in (bare(tmp_path, "a.json", contents), book(tmp_path, "board: {file: a.json}")):
        assert (rulebook.board.neighbours["C"], rulebook.board.border_count, found(rulebook)) == (tuple("ABD"), 4, [])


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ("format: 1\ncards:\n- {name: Spy}\n- {name: Levy}", "cards"),
        ("fromat: 1\ncards:\n- {name: Spy}\n- {name: Levy}", "fromat"),
        ("title: T\nrules:\n- {id: a, require: x}\n- {id: b, require: y}", "rules"),
        ("title: T\ncards:\n- {name: Spy}\n- {name: Levy}\nclaims: {a: {always: true}}", "cards"),
        ("title: T\nstat: {a: {type: bool, start: true}, b: {type: bool, start: true}}", "stat"),
        ("title: T\nsetts: {A: [x, y]}", "setts"),
        ("title: T\nsets: {A: [x, y}", "not valid YAML"),
    ],
)
def test_a_rulebook_with_a_mistake_is_not_taken_for_data(tmp_path, contents, words):
    assert words in refusal(bare, tmp_path, "game.yaml", contents).message


@pytest.mark.parametrize(
    ("name", "contents", "words", "line"),
    [
        ("a.json", '[\n{"a": 1},\n{"a": 2,}]', "not valid JSON", 3),
        ("a.json", "name,cost\nSpy,1", "not valid JSON", 1),
        ("a.json", '{"name": "app", "private": true}', "no list of objects", 0),
        ("a.json", "[" * 60 + "]" * 60, "nested", 1),
        ("a.json", "[" * 100_000, "nested", 0),
        ("a.toml", "[[a]]\nb = \n", "not valid TOML", 2),
        ("a.toml", "", "empty", 0),
    ],
    ids=range(7),
)
def test_an_unusable_file_is_refused(tmp_path, name, contents, words, line):
    mistake = refusal(bare, tmp_path, name, contents)
    assert (words in mistake.message, mistake.place.line) == (True, line)


def test_aliases_cannot_blow_up(tmp_path):
    write(tmp_path, "a.yaml", "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)))
    assert "limit" in refusal(book, tmp_path, "sets: {S: {file: a.yaml}}").message


@pytest.mark.parametrize(("old", "new"), [('"weight": 1', '"weight": 2'), ("coin", "gem"), ("Loot", "Swag")])
def test_diff_leaves_out_nothing(tmp_path, old, new):
    table = foundry("1d4", ([1, 1], "shell"), ([2, 4], "coin"))
    before = bare(tmp_path, "a.json", table)
    for contents, same in ((json.dumps(json.loads(table)), True), (table.replace(old, new), False)):
        (tmp_path / "b").mkdir(exist_ok=True)
        assert (ruleproof.diff(before, bare(tmp_path / "b", "a.json", contents)).verdict == "same") == same

"""Tables and sets that a rulebook keeps in files."""

import datetime
import io
import zipfile

import pytest
from file_helpers import book, findings, found, ods, refusal, xlsx

MOVE = "tables:\n  move[d6]: {file: t.%s}\n"
CELLS = {(1,): 1200, (2,): 1200, (3,): 1200, (4,): -2, (5,): -2, (6,): 0}
CLEAN = "Roll,Move\n1-3,1200\n4-5,-2\n6,0\n"
ROWS = [["Roll", "Move"], ["1-3", 1200], ["4-5", -2], [6, 0]]
SAVED = {
    "clean": ("csv", CLEAN),
    "semicolons": ("csv", CLEAN.replace(",", ";")),
    "tabs": ("tsv", CLEAN.replace(",", "\t")),
    "bars": ("txt", CLEAN.replace(",", "|")),
    "declared separator": ("csv", "sep=;\n" + CLEAN.replace(",", ";")),
    "old Mac": ("csv", CLEAN.replace("1-3", "1–3").replace("\n", "\r").encode("mac_roman")),
    "Windows": ("csv", CLEAN.replace("1-3", "1–3").replace("\n", "\r\n").encode("cp1252")),
    "marked UTF-8": ("csv", CLEAN.encode("utf-8-sig")),
    "UTF-16": ("csv", CLEAN.encode("utf-16")),
    "unmarked UTF-16": ("csv", CLEAN.encode("utf-16-be")),
    "title and notes": ("csv", f"Movement,\n,\n{CLEAN}\nRoll once a turn.,\n"),
    "export details": ("csv", f"Exported:,Monday\nBy:,Ann\n\n{CLEAN}"),
    "spaces and quotes": ("csv", ' ROLL , move \n\n" 1 - 3 ", "1,200"\n4 to 5, −2.0\n 6+ , +0\n'),
    "open ends": ("csv", 'Roll,Move\n≤3,1 200\n"4, 5",-2\n6 or more,0\n'),
    "reversed": ("csv", "Move,Roll\n1200,1-3\n-2,4-5\n0,6\n"),
    "no header": ("csv", CLEAN.partition("\n")[2]),
    "across": ("csv", "Roll,1-3,4-5,6\nMove,1200,-2,0\n"),
    "min and max": ("csv", "Min,Max,Move\n1,3,1200\n4,5,-2\n6,,0\n"),
    "units and totals": ("csv", "Roll,Move\n,(miles)\n1-3,1200\n4-5,-2\n6,0\nTotal,1198\n"),
    "group names": ("csv", "Dice,,Result,\nRoll,Odds,Move,Notes\n1-3,a,1200,\n4-5,b,-2,\n6,c,0,\n"),
    "note with commas": ("csv", f"{CLEAN}\nRoll once a turn, after moving\n"),
    "lined up": ("txt", "Roll   Move\n----   ----\n1-3    1200\n4-5    -2\n6      0\n"),
    "a result that is never rolled": ("csv", f"{CLEAN}-,7\n"),
    "a currency row": ("csv", CLEAN.replace("Move\n", "Move\n,$\n")),
    "margin note": ("csv", CLEAN.replace("-2\n", "-2,see rule five\n")),
    "Markdown": ("md", "# Moving\n\n| Roll | Move |\n|:-:|--:|\n| 1-3 | **1200** |\n| 4-5 | -2 |\n| `6` | 0 |\n\nEnd."),
    "ASCII": ("txt", "+----+----+\n|Roll|Move|\n+====+====+\n|1-3 |1200|\n+----+----+\n|4-5 | -2 |\n|6 | 0 |\n"),
    "XLSX": ("xlsx", lambda: xlsx(Notes=[["Read me"], ["first"]], Data=[["Title"], [], *ROWS])),
    "merged": ("xlsx", lambda: xlsx(["A1:B1", "B4:B5"], Data=[["Title"], *ROWS[:2], [4, -2], [5], ROWS[3]])),
    "ODS": ("ods", lambda: ods(ROWS)),
}


def moves(folder, suffix, contents):
    return book(folder, MOVE % suffix, **{f"t_{suffix}": contents() if callable(contents) else contents})


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_is_saved(tmp_path, way):
    rulebook = moves(tmp_path, *SAVED[way])
    assert rulebook.tables["move"].cells == CELLS
    assert found(rulebook) == []


@pytest.mark.parametrize(
    ("suffix", "contents", "cell", "cause"),
    [
        ("csv", CLEAN.replace("4-5", "05-Apr"), "A3", "date"),
        ("csv", CLEAN.replace("4-5", "4/5/2024"), "A3", "date"),
        ("xlsx", lambda: xlsx(S=[*ROWS[:2], [datetime.date(2024, 4, 5), 1]]), "A3", "date"),
        ("xlsx", lambda: xlsx(S=[*ROWS[:2], [datetime.time(3, 1), 1]]), "A3", "time"),
        ("csv", CLEAN.replace("4-5", "four"), "A3", "range such as"),
        ("csv", "Roll,Move\n1-3,far\n4-5,near\n6,0\n", "B2", "a number"),
    ],
)
def test_a_doubtful_key_or_column_is_refused_with_the_cause(tmp_path, suffix, contents, cell, cause):
    mistake = refusal(moves, tmp_path, suffix, contents)
    assert (mistake.place.cell, cause in mistake.message) == (cell, True)


@pytest.mark.parametrize(
    ("suffix", "contents", "cell", "cause"),
    [
        ("xlsx", lambda: xlsx(S=[*ROWS[:3], [6, "#DIV/0!"]]), "B4", "#DIV/0!"),
        ("xlsx", lambda: xlsx(S=[*ROWS[:3], [6, "=B2+B3"]]), "B4", "without its result"),
        ("csv", CLEAN.replace("1200", "1.200"), "B2", "1200 or as a fraction"),
        ("csv", CLEAN.replace(",", ";").replace("1200", "1,200"), "B2", "1200 or as a fraction"),
        ("csv", CLEAN.replace("1200", "about 12"), "B2", "a number"),
    ],
)
def test_a_doubtful_value_is_an_error_there_and_the_rest_is_read(tmp_path, suffix, contents, cell, cause):
    rulebook = moves(tmp_path, suffix, contents)
    (finding,) = rulebook.remarks
    assert (finding.severity, finding.place.cell, cause in finding.message) == ("error", cell, True)
    lost = {(6,)} if cell == "B4" else {(1,), (2,), (3,)}
    assert rulebook.tables["move"].cells == {key: value for key, value in CELLS.items() if key not in lost}


def zipped(name, contents):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, contents)
    return saved.getvalue()


def far_cell():
    import openpyxl

    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = workbook.active["XFD1048576"] = 1
    workbook.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("suffix", "contents", "cause"),
    [
        ("csv", "", "empty"),
        ("csv", "Roll,Move\n", "no rows"),
        ("csv", 'Roll,Move\n1-3,"12\n4-6,1\n', "never closed"),
        ("csv", bytes(range(256)) * 4, "neither text"),
        ("csv", lambda: "," * 1_000_001, "1,000,000 cells"),
        ("csv", lambda: "Roll,Move\n1," + "9" * 200_000, "131,072"),
        ("xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("xlsx", far_cell, "1,000,000 cells"),
        ("xlsx", lambda: zipped("xl/workbook.xml", bytes(100_000_001)), "100 MB"),
        ("ods", lambda: ods([[1]], repeats=50_000), "1,000,000 cells"),
        ("ods", lambda: zipped("content.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "entity"),
    ],
)
def test_an_unusable_file_is_refused(tmp_path, suffix, contents, cause):
    assert cause in refusal(moves, tmp_path, suffix, contents).message


def test_a_file_outside_the_folder_is_not_read(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "t.csv").write_text(CLEAN)
    for yaml in ("tables: {'t[d6]': {file: ../t.csv}}", "sets: {S: {file: ../t.csv}}", "board: {file: ../t.csv}"):
        assert "outside" in refusal(book, tmp_path / "game", yaml).message


def test_percentile_dice_show_100_as_00(tmp_path):
    rulebook = book(tmp_path, "tables: {'t[d100]': {file: t.csv}}", t_csv="d%,N\n01-95,1\n96-99,2\n00,3\n")
    assert [rulebook.tables["t"].get((roll,)) for roll in (1, 95, 96, 100)] == [1, 1, 2, 3]


SIDES = "sets: {Side: [Red, Blue], Town: [Mill, Old Ford]}\ntables:\n  worth[Town, Side]: {file: t.csv, %s}\n"
WORTH = {("Mill", "Red"): 1, ("Mill", "Blue"): 2, ("Old Ford", "Red"): 3, ("Old Ford", "Blue"): 4}


@pytest.mark.parametrize(
    "contents",
    [
        ",Red,Blue\nMill,1,2\nOld Ford,3,4\n",
        "Side,Mill,Old Ford\nRed,1,3\nBlue,2,4\n",
        "Town,Red,Blue,Total,Notes\nMill,1,2,3,\nOld Ford,3,4,7,wet\nTotal,4,6,10,\n",
        "Who,Where,N\nRed,Mill,1\nBlue,Mill,2\nRed,Old Ford,3\nBlue,Old Ford,4\n",
        ",Red\nMill,1\nOld Ford,3\n\n,Blue\nMill,2\nOld Ford,4\n",
    ],
)
def test_long_and_grid_shapes_agree(tmp_path, contents):
    rulebook = book(tmp_path, SIDES % "", t_csv=contents)
    assert (rulebook.tables["worth"].cells, found(rulebook)) == (WORTH, [])


def test_odds_head_the_columns_of_a_combat_table(tmp_path):
    yaml = "sets: {Odds: ['1:2', '3:1'], Result: [A, D, '-']}\ntables: {'crt[d6, Odds]': {file: t.csv}}"
    rulebook = book(tmp_path, yaml, t_csv="Die,1-2,3 to 1\n1-4,A,-\n5-6,A,D\n")
    assert [rulebook.tables["crt"].get((roll, "3:1")) for roll in (4, 5)] == ["-", "D"]
    assert found(rulebook) == []


def test_names_match_by_case_spacing_accents_and_alias_with_a_warning(tmp_path):
    rulebook = book(tmp_path, SIDES % "aliases: {O.F.: Old Ford}", t_csv=",RED,Blüe\nMill,1,2\nO.F.,3,4\n")
    assert rulebook.tables["worth"].cells == WORTH
    assert [each[:2] for each in found(rulebook)] == [("name-mismatch", name) for name in ("Blüe", "O.F.", "RED")]


def test_a_default_does_not_stand_in_for_a_misspelt_row(tmp_path):
    rulebook = book(tmp_path, SIDES % "default: 0", t_csv=",Red,Blue\nMill,1,-\nOld Frod,3,4\n")
    [finding] = findings(rulebook)
    assert (finding.code, finding.place.cell, finding.advice) == ("unknown-name", "A3", "Did you mean Old Ford?")
    assert [rulebook.tables["worth"].get(key) for key in WORTH] == [1, 0, None, None]


def test_a_blank_is_a_gap_at_its_cell_or_with_a_default_a_warning(tmp_path):
    contents = ",Red,Blue\nMill,1,\nOld Ford,-,4\n"
    gaps = findings(book(tmp_path, SIDES % "", t_csv=contents))
    assert {(each.code, each.place.cell) for each in gaps} == {("gap", "C2"), ("gap", "B3")}
    assert found(book(tmp_path, SIDES % "default: 0", t_csv=contents)) == [("blank", "Mill", "Blue")]


def test_a_shifted_row_is_closed_up_only_if_there_is_one_way(tmp_path):
    rulebook = book(tmp_path, SIDES % "", t_csv=",Red,Blue\nMill,1,2\nOld Ford,,3,4\n")
    assert (rulebook.tables["worth"].cells, found(rulebook)) == (WORTH, [("shifted", "Old Ford")])
    rulebook = book(tmp_path, SIDES % "default: 0", t_csv=",Red,Blue\nMill,1,2\nOld Ford,3,000,4\n")
    assert (rulebook.tables["worth"].get(("Old Ford", "Red")), found(rulebook)) == (None, [("shifted", "Old Ford")])


def test_a_column_twice_in_one_part_is_counted_once(tmp_path):
    rulebook = book(tmp_path, SIDES % "", t_csv=",Red,Blue,Red\nMill,1,2,1\nOld Ford,3,4,3\n")
    assert (rulebook.tables["worth"].cells, found(rulebook)) == (WORTH, [("duplicate", "Red")])


def test_wrong_printed_totals(tmp_path):
    rulebook = book(tmp_path, SIDES % "", t_csv=",Red,Blue,Sum\nMill,1,2,3\nOld Ford,3,4,8\nTotal,4,7,11\n")
    assert found(rulebook) == [("total", "Blue"), ("total", "Old Ford")]


def test_a_printed_chart_with_compound_cells_in_two_files(tmp_path):
    yaml = """
        sets: {Side: [Red, Blue], Town: [Mill, Ford], Goal: [C, U, C/U, Home]}
        tables:
          goal[Town, Side]: {file: [a.csv, b.csv], pattern: "{value} - {points}", means: {x: Home}}
          points[Town, Side]: {file: [a.csv, b.csv], pattern: "{goal} - {value}", means: {x: 0}, column_sum: 5}
    """
    rulebook = book(
        tmp_path, yaml, a_csv=",Red\nMill,C/U - 2\nFord,U–3 *\n", b_csv=",Red,Blue\nMill,C/U - 2,x\nFord,U–3,C -4\n"
    )
    keys = [(town, side) for town in ("Mill", "Ford") for side in ("Red", "Blue")]
    assert [rulebook.tables["goal"].get(key) for key in keys] == ["C/U", "Home", "U", "C"]
    assert [rulebook.tables["points"].get(key) for key in keys] == [2, 0, 3, 4]
    assert found(rulebook) == [("footnote", "*", "U–3"), ("total", "points", "Blue")]


def test_a_cell_that_fits_no_pattern_is_refused(tmp_path):
    mistake = refusal(book, tmp_path, SIDES % "pattern: '{value} ({more})'", t_csv=",Red,Blue\nMill,1 (2),7\n")
    assert mistake.place.cell == "C2"


def test_sets_and_tables_from_chosen_rows_and_columns(tmp_path):
    yaml = """
        sets:
          Space: {file: t.csv}
          Land: {file: t.csv, where: {kind: [land, hill]}}
          Area: {file: t.csv, column: area}
        tables:
          area[Land]: {file: t.csv}
          rich[Land]: {file: t.csv, column: ore, type: bool, where: {kind: [land, hill]}}
    """
    rulebook = book(tmp_path, yaml, t_csv="name,kind,area,ore\nA,land,West,no\nB,sea,,no\nC,Hill,West,Yes\n")
    assert {name: each.values for name, each in rulebook.sets.items()} == {
        "Space": ("A", "B", "C"),
        "Land": ("A", "C"),
        "Area": ("West",),
    }
    assert (rulebook.tables["rich"].cells, found(rulebook)) == ({("A",): False, ("C",): True}, [])


def test_a_choice_of_columns_or_sheets_is_never_guessed(tmp_path):
    assert "`column`" in refusal(moves, tmp_path, "csv", "Roll,Foot,Horse\n1-6,1,2\n").mend
    workbook = xlsx(Dry=ROWS, Wet=[ROWS[0], ["1-6", 7]])
    assert "`sheet`" in refusal(moves, tmp_path, "xlsx", workbook).mend
    rulebook = book(tmp_path, "tables: {'move[d6]': {file: t.xlsx, sheet: wet}}", t_xlsx=workbook)
    assert [(row.value, row.place.cell) for row in rulebook.tables["move"].rows] == [(7, "Wet!B2")]


def test_an_overlay_changes_a_cell_of_a_file(tmp_path):
    yaml = MOVE % "csv" + "scenes: {wet: {change: {tables: {move: {2: 5}}}}}"
    assert book(tmp_path, yaml, t_csv=CLEAN).scenes["wet"].tables["move"].cells == CELLS | {(2,): 5}


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("Don’t go", "“Rush”", "‘Big’ one", "L’eau", "Wait…", "Paris–Lyon", "Müller")),
        *(("mac_roman", name) for name in ("Don’t go", "“Rush”", "María", "Montaña", "Día", "Müller", "Café")),
        *(("cp850", name) for name in ("Müller", "Château")),
    ],
)
def test_a_sign_of_one_code_page_is_not_taken_for_a_letter_of_another(tmp_path, encoding, name):
    rulebook = book(tmp_path, "sets: {Card: {file: t.csv}}", t_csv=f"Card\nPlain\n{name}\n".encode(encoding))
    assert list(rulebook.sets["Card"]) == ["Plain", name]


@pytest.mark.parametrize("rows", ["1-3,2\n4-6,3²\n", "1-3¹,2\n4-6,3\n"])
def test_a_raised_digit_is_not_joined_to_the_number_before_it(tmp_path, rows):
    assert refusal(book, tmp_path, MOVE % "csv", t_csv=f"Roll,Move\n{rows}").place.quote in ("3²", "1-3¹")

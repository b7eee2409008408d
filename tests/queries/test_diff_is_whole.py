"""`diff` leaves out no edit, and calls nothing the same that it has not compared."""

import re

import pytest
from file_helpers import book, write, xlsx
from triplea_helpers import attachment, game, trigger

from ruleproof import diff, load, load_text
from ruleproof.report.diff import diff_json, diff_lines
from ruleproof.report.text.terminal import rendered


def told(result, full=False):
    return " ".join(" ".join(rendered(line, False) for line in diff_lines(result, full=full)).split())


def of_files(tmp_path, name, before, after):
    for side in "ab":
        (tmp_path / side).mkdir(exist_ok=True)
    return diff(load(write(tmp_path / "a", name, before)), load(write(tmp_path / "b", name, after)))


GAME = game(
    trigger("handover", ("placement", "Mill:foot", "1"), ("uses", "1")),
    attachment("Unit", "unitAttachment", "foot", ("attack", "1")),
).replace("</game>", '<future><thing size="1">words</thing><flag/></future></game>')


def test_any_attribute_of_a_triplea_file_counts(tmp_path):
    for found in re.finditer(r'(\w+)="[^"]*', GAME[GAME.index("<game") :]):
        at = GAME.index("<game") + found.end()
        result = of_files(tmp_path, "g.xml", GAME, f"{GAME[:at]}7{GAME[at:]}")
        assert (result.changes and result.verdict != "same") or found[1] == "water", found[0]


ROLLS = "d6,Event,Notes\n1-3,Rain,wet\n4-6,Sun,dry\n"
CONQUEST = "[Map]\nwrap=no\n[Continents]\nIsle=2\n[Territories]\nA,1,1,Isle,B\nB,2,2,Isle,A\n"
DOMINATION = "[continents]\nIsle 2 red\n[countries]\n1 A 1 5 5\n2 B 1 9 9\n[borders]\n1 2\n2 1\n"
ROADS = "From,To,Cost,Notes\nHarbour,Mill,1,old\nMill,Ford,2,new\nMill,Ford,3,new\nFord,Keep,1,old\n"


@pytest.mark.parametrize(
    ("name", "text", "old", "new", "shown"),
    [
        ("g.xml", GAME, "Mill:foot", "Keep:foot", "attachment handover Red, option placement A value: Mill:foot"),
        ("g.xml", GAME, ">words<", ">other words<", "B (text): other words"),
        ("g.xml", GAME, "<flag/>", "", "- <future> flag"),
        ("g.xml", GAME, '<thing size="1">words</thing><flag/>', '<flag/><thing size="1">words</thing>', "their order"),
        ("m.map", CONQUEST, "wrap=no", "wrap=yes", "+ [map] wrap=yes"),
        ("m.map", DOMINATION, "red", "blue", "B after its bonus: blue"),
        ("m.map", DOMINATION, "9 9", "9 8", "position of B"),
        ("t.csv", ROLLS, "dry", "roll again", "~ row 4-6 A Notes (column C): dry B Notes (column C): roll again"),
        ("t.csv", "Roll twice\n\n" + ROLLS, "twice", "once", "+ text Roll once"),
        ("t.csv", ROLLS.replace("Sun", "Sun*") + "* At sea only\n", "sea", "night", "At night only"),
        ("t.csv", ROLLS + "* At sea only\n", "Sun", "Sun*", "Sun*"),
        ("t.csv", "d6,Event\n1-3,Rain\nOtherwise,Sun\n", "Sun", "Hail", "Otherwise | Hail"),
        ("t.csv", "d6,Event\n1-6,Rain\n1-6,Sun\n", "Sun", "Hail", "Hail"),
        ("t.csv", "d6,Event\n1-6,Rain\n7,Sun\n", "Sun", "Hail", "Hail"),
        ("t.csv", "d6,Event\n1-3,Rain\n4-6,Sun\n4-6,Sun\n", "Rain\n", "Rain\n4-6,Sun\n", "+ text 4-6 | Sun"),
        ("t.md", "| d6 | Event |\n|---|---|\n| 1-3 | Rain |\n| 4-6 | Sun |\n\nAdd 1.\n", "Add 1", "Add 2", "Add 2."),
        ("b.csv", ROADS, "1,old\nMill", "1,flooded\nMill", "~ row Harbour, Mill"),
        ("b.csv", ROADS, "Ford,3", "Ford,4", "B Cost (column C): 4"),
        ("b.csv", "Space,Neighbours,x,y\nA,B;C,1,1\nB,A;C,2,1\nC,A;B,3,1\n", "3,1", "3,2", "~ row C"),
    ],
)
def test_what_is_not_compared_is_named(tmp_path, name, text, old, new, shown):
    assert of_files(tmp_path, name, text, text).verdict == "same"
    result = of_files(tmp_path, name, text, text.replace(old, new))
    assert result.verdict == "unknown" and result.status() and shown in told(result)
    assert not all(each["compared"] for each in diff_json(result)["entries"])


def test_the_layout_of_a_file_does_not_count(tmp_path):
    assert of_files(tmp_path, "g.xml", GAME, GAME.replace("><", ">\n<!-- and -->  <")).verdict == "same"
    assert of_files(tmp_path, "t.csv", ROLLS, "d6;Event;Notes\r\n4-6;Sun;dry\r\n1-3;Rain;wet\r\n").verdict == "same"


def test_a_sheet_that_is_no_table(tmp_path):
    rolls = [["d6", "Event"], ["1-3", "Rain"], ["4-6", "Sun"]]
    result = of_files(tmp_path, "w.xlsx", *(xlsx(Rolls=rolls, Help=[[each]]) for each in ("Add 1", "Add 2")))
    assert result.verdict == "unknown" and "+ text Add 2" in told(result)


def test_a_map_inside_a_rulebook(tmp_path):
    text = "board: {file: g.xml}\nchoices: {at: Space}"
    before, after = (book(tmp_path, text, g_xml=each) for each in (GAME, GAME.replace("Mill:foot", "Keep:foot")))
    result = diff(before, after)
    assert result.verdict == "unknown" and "handover" in result.comparisons[0].note


BANS = """
format: 1
sets: {Chit: [A, B, C]}
tables:
  banned[Chit, Chit]: {symmetric: true, default: false, rows: {A: {B: true}}}
board: {spaces: [P, Q], borders: [[P, Q]]}
readings: {ties: {options: [won, lost]}}
choices: {x: 0..3}
define: {score: x if ties == won else 0}
"""


@pytest.mark.parametrize(
    ("old", "new", "verdict", "shown"),
    [
        ("{A: {B: true}}", "{A: {B: true}, B: {A: true}}", "same", "+ banned[B, A]: true is now written"),
        ("{B: true}", "{B: true, C: false}", "same", "+ banned[A, C]: false is now written"),
        ("spaces: [P, Q]", "spaces: [P, Q, R]", "same", "the board's spaces gains R"),
        ("format: 1", "format: 1\ntitle: Bans", "same", "B: rulebook.yaml Bans"),
        ("format: 1", "format: 1\nscenes: {short: {choices: {x: 0..1}}}", "unknown", "Only B has this scene"),
        ("else 0", "else 1", "different", "the same as read, and differ with ties = lost"),
        ("else 0", "else x - x", "same", "No situation or move differs"),
    ],
)
def test_no_edit_of_a_rulebook_is_left_out(old, new, verdict, shown):
    result = diff(load_text(BANS), load_text(BANS.replace(old, new)))
    assert result.verdict == verdict and shown in told(result)


def test_a_reading_that_is_asked_for_is_the_only_one_compared():
    after = load_text(BANS.replace("else 0", "else 1"))
    assert diff(load_text(BANS), after, readings={"ties": "won"}).verdict == "same"


def test_what_is_cut_short_says_so():
    members = ", ".join(f"M{n}" for n in range(50))
    more = f"format: 1\nsets: {{S: [A, {members}]}}\ndefine: {{n: {' + '.join(map(str, range(100)))}}}\n"
    more += "tables: {'t[S]': {rows: {A: 1, " + members.replace(",", ": 1,") + ": 1}}}"
    result = diff(load_text("format: 1\nsets: {S: [A]}\ndefine: {n: 1}"), load_text(more))
    assert told(result).count("--full shows") == 3
    assert "--full" not in told(result, full=True) and "M48 and M49" in told(result, full=True)

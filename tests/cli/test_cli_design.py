"""`diff` and `mend` as a designer runs them, on their own files and on the shipped variants."""

from pathlib import Path

import pytest

GAME = """format: 1
title: "Shop: the = game"
sets: {Card: [Spy, "No", Levy]}
tables:
  cost[Card]: {file: cost.csv}
choices: {"played[Card]": bool}
define: {spent: "sum(cost[c] for c in Card if played[c])"}
outcomes: {tax: {type: 0..1}}
rules: {levy: {when: "played[Levy]", set: {tax: 1}}}
claims: {dearest: {max: spent, expect: 6}}
known: {untaxed: {code: gap, reason: Only a levy is taxed.}}
"""
COSTS = "Card,Cost\nSpy,1\nNo,3\nLevy,4\n"
MEND = ("mend", "shop", "--vary", "cost[No]", "--until", "dearest")


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    files = {tmp_path / "shop/rulebook.yaml": GAME, tmp_path / "shop/cost.csv": COSTS}
    for path, text in files.items():
        path.write_text(text)
    yield
    assert all(path.read_text() == text for path, text in files.items())


def test_the_overlay_passes_the_check_that_the_rulebook_failed(cli, shop):
    assert cli("check", "shop").status == 1
    result = cli(*MEND, "--json").json
    assert (result["verdict"], result["output"]) == ("minimal", "shop/rulebook-mended.yaml")
    assert [(each["key"], each["before"], each["after"], each["cell"]) for each in result["edits"]] == [
        (["No"], 3, 1, "B3")
    ]
    assert cli("check", result["output"]).status == 0
    changed = cli("diff", "shop", result["output"], "--json").json
    assert ([each["key"] for each in changed["cells"]], changed["entries"]) == ([["No"]], [])
    assert [(each["before"]["value"], each["after"]["value"]) for each in changed["moved"]] == [(8, 6)]


def test_no_file_is_ever_replaced(cli, shop):
    Path("shop/rulebook-mended.yaml").write_text("mine")
    assert cli(*MEND, "--json").json["output"] == "shop/rulebook-mended-2.yaml"
    assert cli(*MEND, "--output", "shop/rulebook.yaml").status == 2
    assert Path("shop/rulebook-mended.yaml").read_text() == "mine"


def test_an_overlay_in_another_folder_says_how_to_check_it(cli, shop):
    Path("ideas").mkdir()
    assert "ruleproof check ideas/cheap.yaml --allow shop" in cli(*MEND, "--output", "ideas/cheap.yaml").out
    assert cli("check", "ideas/cheap.yaml", "--allow", "shop").status == 0


def test_nothing_is_written_without_a_mend(cli, shop):
    assert cli("mend", "shop", "--vary", "cost[Spy]", "--until", "dearest").status == 1
    assert cli("mend", "shop", "--vary", "cost", "--until", "spent <= 8").status == 0
    assert cli("mend", "shop/cost.csv", "--vary", "cost", "--until", "true").status == 2
    assert sorted(path.name for path in Path("shop").iterdir()) == ["cost.csv", "rulebook.yaml"]


def test_a_table_that_a_map_brings_can_be_mended(cli):
    Path("roads.csv").write_text("From,To,Toll\nHarbour,Mill,1\nMill,Ford,2\n")
    Path("roads.yaml").write_text("board: {spaces: Town, file: roads.csv}")
    until = "border_toll[Harbour, Mill] == 4"
    assert cli("mend", "roads.yaml", "--vary", "border_toll", "--until", until).status == 0
    cells = cli("diff", "roads.yaml", "roads-mended.yaml", "--json").json["cells"]
    assert [(each["key"], each["after"]) for each in cells] == [(["Harbour", "Mill"], 4)]


def test_diff_in_words_and_as_a_page(cli, shop):
    Path("shop/dear.yaml").write_text("extends: rulebook.yaml\nrules: {cap: {require: spent < 8}}")
    ran = cli("diff", "shop", "shop/dear.yaml", "--html", "diff.html")
    assert ran.status == 1
    assert "This set-up is legal only in A. In B, the set-up breaks rule cap." in ran.out
    for words in ("highest: 7", "set-up is legal only in A", "the set-up breaks rule cap."):
        assert words in ran.out and words in Path("diff.html").read_text()
    assert cli("diff", "shop", "shop").status == 0

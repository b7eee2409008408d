"""The web pages, in a real browser."""

import json
import re
from math import dist

import networkx
import numpy
import pytest
from browser_helpers import each, texts

import ruleproof
from ruleproof.report.html.layout import layout

NASTY = '</script><img src=x onerror=alert(1)> {{ 7 * 7 }} & "so" on'
GAME = f"""
format: 1
title: {json.dumps(NASTY)}
sets:
  Town: [Port, Mill, Ford, "<b>Keep</b>"]
  Edict: [Tithe, Truce, Raid]
board:
  spaces: Town
  borders: [[Port, Mill], [Mill, Ford], [Ford, "<b>Keep</b>"]]
tables:
  weather[d6]: {{rows: {{1..2: 0, 4..5: 1, 5..6: 2}}}}
choices:
  issued[Edict]: bool
state:
  held[t in Town]: bool = t == Port
outcomes:
  mood: {{type: bool, default: false}}
rules:
  2.10: {{require: "not (issued[Truce] and issued[Raid])"}}
  3.1: {{text: {json.dumps(NASTY)}, when: "held[Mill]", set: {{mood: true}}}}
  3.2: {{when: "held[Mill] and held[Ford]", set: {{mood: false}}}}
define:
  score: sum(held[t] for t in Town)
actions:
  march:
    pick: {{town: Town}}
    when: not held[town] and any(held[t] for t in neighbours(town))
    do: held[town] = true
end: score == 4
scenes:
  toss:
    dice: {{die: d4}}
claims:
  whole: {{max: score}}
  lucky: {{in: toss, odds: die == 1}}
"""


@pytest.fixture
def game(cli, tmp_path):
    (tmp_path / "rulebook.yaml").write_text(GAME)
    return tmp_path / "page.html"


def test_a_page_is_self_contained_and_repeats(cli, game):
    assert cli("report", ".", "-o", game).status == 1
    page = game.read_text()
    assert not re.search(r"<(img|link|iframe)|<script src|https?:|url\(|@import", page)
    cli("report", ".", "-o", game)
    assert game.read_text() == page


def test_the_report(cli, game, visit):
    cli("report", ".", "-o", game)
    page = visit(game)
    assert (texts(page, "h1"), texts(page, "blockquote"), texts(page, "img, svg b")) == ([NASTY], [f"3.1 {NASTY}"], [])
    assert texts(page, "nav a") == ["Findings", "Board", "Claims", "Odds", "What goes together", "Tables"]
    assert texts(page, ".name") == ["Port", "Mill", "Ford", "<b>Keep</b>"]
    assert texts(page, "#tables td.error") == ["gap", "1 / 2"]
    widths = each(page, ".bar, .bar span", "found.offsetWidth")
    assert widths[1] / widths[0] == pytest.approx(0.25, abs=0.01)
    page.click("#claims summary")
    page.click("#claims .on-board")
    held = []
    for _ in range(4):
        held.append(4 - each(page, ".space", "found.style.fill").count("rgb(255, 255, 255)"))
        page.keyboard.press("ArrowRight")
    assert held == [1, 2, 3, 4]


def test_the_best_line_can_be_stepped_through(cli, game, visit):
    assert cli("best", ".", "--html", game).status == 0
    page = visit(game)
    assert (texts(page, ".figures b")[0], texts(page, ".numbers text")) == ("4", [])
    page.press(".steps input", "End")
    assert (texts(page, ".numbers text"), texts(page, "svg b")) == (["1", "2", "3"], [])


def test_combos_and_diff_write_pages(cli, game, tmp_path, visit):
    assert cli("combos", ".", "issued", "--html", game).status == 0
    assert len(texts(visit(game), "#legal li")) == 6
    (tmp_path / "new.yaml").write_text("format: 1\nextends: rulebook.yaml\nadd: {borders: [[Port, Ford]]}")
    assert cli("diff", ".", "new.yaml", "--html", game).status == 1
    page = visit(game)
    assert texts(page, "#written .change span") == ["added", "border Ford - Port"]
    assert sorted(each(page, ".rings .marked", "found.dataset.space")) == ["Ford", "Port"]


def test_a_board_is_laid_out_true_to_its_borders_with_work_in_proportion(monkeypatch):
    measured, plain = [], numpy.abs
    monkeypatch.setattr(numpy, "abs", lambda offsets: measured.append(offsets.size) or plain(offsets))
    largest = []
    for width, height in ((12, 10), (40, 30)):
        grid = networkx.grid_2d_graph(width, height)
        names = {space: "s{}-{}".format(*space) for space in grid}
        borders = [[names[a], names[b]] for a, b in grid.edges]
        rulebook = ruleproof.load_text(
            f"format: 1\nsets: {{Space: {list(names.values())}}}\nboard: {{spaces: Space, borders: {borders}}}"
        )
        points = layout(rulebook, rulebook.board)
        for space, name in list(names.items())[::17]:
            nearest = min(set(grid) - {space}, key=lambda other: dist(points[name], points[names[other]]))
            assert nearest in grid[space]
        largest.append(max(measured))  # distances in one round, of which there is a fixed number
    assert largest[1] <= 10 * largest[0]

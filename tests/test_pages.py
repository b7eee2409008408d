"""The web pages, in a real browser."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from math import dist

import networkx
import numpy
import pytest

import ruleproof
from ruleproof.report.html.layout import layout

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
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


def in_browser(page, probe):
    """What a function of the page's document gives. It runs in a frame outside, so the page itself is untouched."""
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed, so the pages are not tried in a browser")
    outer = page.with_name("outer.html")
    outer.write_text(f"""<meta charset="utf-8"><iframe src="{page.name}" width="1100" height="800"></iframe>
        <pre id="found"></pre><script>
        frames[0].frameElement.onload = () => {{
          const page = frames[0].document, all = each => [...page.querySelectorAll(each)];
          const texts = each => all(each).map(found => found.textContent.trim());
          found.textContent = JSON.stringify((() => {{ {probe} }})());
        }};</script>""")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"]
    flags += [f"--user-data-dir={page.parent / 'profile'}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    dom = subprocess.run([CHROMIUM, *flags, outer.as_uri()], capture_output=True, text=True, timeout=300).stdout
    return json.loads(unescape(re.search(r'<pre id="found">(.*?)</pre>', dom, re.DOTALL)[1]))


def test_a_page_is_self_contained_and_repeats(cli, game):
    assert cli("report", ".", "-o", game).status == 1
    page = game.read_text()
    assert not re.search(r"<(img|link|iframe)|<script src|https?:|url\(|@import", page)
    cli("report", ".", "-o", game)
    assert game.read_text() == page


def test_the_report(cli, game):
    cli("report", ".", "-o", game)
    seen = in_browser(
        game,
        """
        const held = () => all(".space").filter(s => s.firstChild.textContent.includes("held: true")).length;
        all("#claims button")[0].click();
        const counts = [held()];
        while (!page.querySelector(".back").disabled) { page.querySelector(".back").click(); counts.push(held()); }
        return {
          counts, title: texts("h1"), sections: texts("nav a"), rules: texts("blockquote"),
          names: texts(".space .name"), faulty: texts("#tables td.error"), images: all("img, svg b").length,
          banned: all(".banned").map(each => each.title),
          bar: page.querySelector(".bar span").offsetWidth / page.querySelector(".bar").offsetWidth,
          sideways: page.documentElement.scrollWidth > page.documentElement.clientWidth,
        };""",
    )
    assert (seen["title"], seen["rules"], seen["images"]) == ([NASTY], [f"3.1 {NASTY}"], 0)
    assert seen["sections"] == ["Findings", "Board", "Claims", "Odds", "What goes together", "Tables"]
    assert seen["names"] == ["Port", "Mill", "Ford", "<b>Keep</b>"]
    assert seen["counts"] == [4, 3, 2, 1]
    assert seen["faulty"] == ["gap", "1 / 2"]
    assert seen["banned"] == [f"{pair}: forbidden by rule 2.10" for pair in ("Truce and Raid", "Raid and Truce")]
    assert seen["bar"] == pytest.approx(0.25, abs=0.01)
    assert not seen["sideways"]


def test_the_best_line_can_be_stepped_through(cli, game):
    assert cli("best", ".", "--html", game).status == 0
    probe = 'return [texts(".figures b")[0], texts(".space .order"), texts(".caption"), all("svg b").length];'
    assert in_browser(game, probe) == ["4", ["", "1", "2", "3"], ["Move 3 of 3: march (town = <b>Keep</b>) (+1)"], 0]


def test_combos_and_diff_write_pages(cli, game, tmp_path):
    assert cli("combos", ".", "issued", "--html", game).status == 0
    assert in_browser(game, 'return [texts("#impossible li"), all("#legal li").length];') == [
        ["Truce + Raid rule 2.10"],
        6,
    ]
    (tmp_path / "new.yaml").write_text("format: 1\nextends: rulebook.yaml\nadd: {borders: [[Port, Ford]]}")
    assert cli("diff", ".", "new.yaml", "--html", game).status == 1
    probe = 'return [texts("#written .change span"), texts(".space.marked .name")];'
    assert in_browser(game, probe) == [["added", "border Ford - Port"], ["Port", "Ford"]]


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

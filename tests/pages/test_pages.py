"""The web pages, in a real browser."""

import json
import re
from itertools import combinations
from math import dist
from pathlib import Path

import networkx
import numpy
import pytest
from browser_helpers import each, texts

import ruleproof
from ruleproof.report.html.board.layout import layout
from ruleproof.report.html.files import without_folders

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
CARDS = """
format: 1
title: Cards
sets: {Card: [A, B, C, D, E, F, G, H, I, J, K, L, M, N]}
tables:
  clash[Card, Card]: {symmetric: true, default: false, rows: {A: {B: true, C: true}, B: {A: true}}}
choices:
  played[Card]: bool
define: {fee: 2}
rules:
  bans:
    text: Cards that clash are not played together.
    for: {a: Card, b: Card}
    require: not (clash[a, b] and played[a] and played[b])
  2.2: {text: Play two., require: "sum(played[c] for c in Card) <= 2"}
claims:
  bill: {text: What a hand costs., max: "fee * sum(played[c] for c in Card)"}
"""
LONG_EXAMPLE = """
  stairs: {in: tower, possible: "all(level[n] == n for n in range(1, 41))"}
scenes:
  tower: {choices: {"level[1..40]": 0..40}}
"""
PENNIES = """
format: 1
sets: {Side: [Even, Odd], Face: [Unset, Heads, Tails]}
state:
  coin[Side]: Face = Unset
hidden:
  coin[s]: {seen_by: s}
define:
  mover: Even if coin[Even] == Unset else Odd
  score: 0 if coin[Even] != coin[Odd] else 2 if coin[Even] == Heads else 1
actions:
  show: {by: mover, pick: {face: [Heads, Tails]}, secret: [face], do: "coin[mover] = face"}
end: coin[Odd] != Unset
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
    assert texts(page, "nav a") == ["Findings", "Board", "Play", "Claims", "Odds", "What goes together", "Tables"]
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


def test_a_best_line_adds_up_and_the_board_keeps_in_step_with_its_controls(cli, game, visit, tmp_path):
    assert cli("best", ".", "--score", "score * 10", "--target", "30", "--html", game).status == 0
    page = visit(game)
    assert "The score starts at 10. The target is 30 or more." in texts(page, ".lead")[0]
    assert texts(page, "#highest .total") == ["10", "20", "30", "40"]
    assert texts(page, ".caption") == ["The start, with 3 moves to come. Score 10"]
    page.click("#highest [data-step='2']")
    (tmp_path / "other.html").write_text("<p>Elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert texts(page, ".caption") == ["Move 2 of 3: march (town = Ford). Score 30 (+10)"]
    assert (page.input_value(".steps input"), page.input_value(".shows")) == ("2", "The best line: 40")
    assert (texts(page, ".numbers text"), texts(page, ".current button")) == (["1", "2"], ["2"])
    page.press(".steps input", "End")
    assert (texts(page, ".numbers text"), texts(page, "svg b")) == (["1", "2", "3"], [])


def test_a_plan_is_on_the_page_whole_and_in_print(cli, game, visit):
    Path("dice.yaml").write_text(
        "format: 1\nstate: {pot: 0..30 = 0, throws: 0..6 = 0}\nend: throws == 6\ndefine: {score: pot}\nactions:\n"
        '  throw: {by: 1, roll: {die: d4}, do: "pot = 0 if die == 1 else pot + die\\nthrows += 1"}\n'
        "  stop: {by: 1, do: throws = 6}"
    )
    plan = cli("best", "dice.yaml", "--player", "1", "--json", "--html", game).json["mean"]["policy"]["decisions"]
    page = visit(game)
    assert "The best play for side 1, whose move it is." in texts(page, ".lead")[0]
    rows = page.locator("#mean tr[id]")
    assert rows.count() == len(plan) > 24 and not rows.last.is_visible()
    assert all(each(page, "#mean a", "Boolean(document.querySelector(found.hash))"))
    page.click("#mean a >> nth=0")
    assert page.is_visible(":target")
    page = visit(game)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert rows.last.is_visible()
    assert set(each(page, "#mean *", "getComputedStyle(found).overflowY")) == {"visible"}


def test_mixed_strategies_are_shown_with_their_chances(cli, game, visit):
    Path("hands.yaml").write_text(PENNIES)
    cli("best", "hands.yaml", "--player", "Even", "--html", game)
    page = visit(game, "phone")
    assert texts(page, "#mean h4") == ["How Even plays", "How Odd plays"]
    # Even wins 2 on heads and 1 on tails, so each side shows heads one time in three.
    shown = dict(zip(texts(page, "#mean .mixed span:has(+ .bar)"), texts(page, "#mean .mixed .figure"), strict=True))
    assert {chance for move, chance in shown.items() if "Heads" in move} == {"33.3%"}


def test_combinations_are_told_by_rule_and_a_cut_list_says_so(cli, game, visit):
    Path("cards.yaml").write_text(CARDS)
    out = cli("combos", "cards.yaml", "played", "--limit", "5", "--html", game).out
    legal = sum(
        1 for n in range(3) for hand in combinations("ABCDEFGHIJKLMN", n) if hand not in (("A", "B"), ("A", "C"))
    )
    assert f"5 of {legal} are listed" in out and "bans: Cards that clash are not played together." in out
    page = visit(game, "phone")
    assert texts(page, "#legal b") == [f"5 of {legal} are listed."]
    assert texts(page, "#impossible blockquote") == ["bans Cards that clash are not played together.", "2.2 Play two."]
    assert texts(page, "#impossible .card:first-of-type li") == ["A with B or C"]
    page.tap("td.banned >> nth=0")
    assert texts(page, ".reason") == ["A and B: forbidden by rule bans. Cards that clash are not played together."]
    page.evaluate("document.querySelector('.scroll').scrollLeft = 999")
    assert (
        page.locator("td.banned").first.bounding_box()["x"]
        < 0
        < page.locator("th[scope=row]").first.bounding_box()["x"]
    )


def test_impossible_combinations_are_all_found_however_they_are_batched(monkeypatch):
    monkeypatch.setattr("ruleproof.queries.check.combos.FIRST_BATCH", 2)
    rulebook = ruleproof.load_text(
        "format: 1\nchoices: {'x[1..5]': bool}\nrules: {1: {require: 'sum(x[n] for n in range(1, 6)) <= 2'}}"
    )
    whole, cut = (ruleproof.combos(rulebook, "x", limit=limit) for limit in (10, 9))
    assert [tuple(option.name for option in each.options) for each in whole.impossible] == [*combinations("12345", 3)]
    assert ("impossible" in whole.unfinished, "impossible" in cut.unfinished, len(cut.impossible)) == (False, True, 9)


def test_a_change_is_told_in_the_words_of_the_rules(cli, game, visit):
    Path("cards.yaml").write_text(CARDS.replace("G, H, I, J, K, L, M, N", "G"))
    Path("new.yaml").write_text(
        "format: 1\nextends: cards.yaml\ndefine: {fee: 3}\n"
        "rules: {2.2: {text: Play three., require: 'sum(played[c] for c in Card) <= 3'}}"
    )
    assert cli("diff", "cards.yaml", "new.yaml", "--html", game).status == 1
    page = visit(game)
    assert (texts(page, "#written del"), texts(page, "#written ins")) == (["2", "two", "2"], ["3", "three", "3"])
    assert texts(page, "#differences .prose") == ["Play two.", "Play three."]
    headings = texts(page, "#differences h3")
    assert "A set-up is legal only in B" in headings and not any("sum(" in each for each in headings)
    assert "The claim bill finds another value: “What a hand costs.”" in headings


def test_a_changed_border_is_marked(cli, game, visit):
    Path("new.yaml").write_text("format: 1\nextends: rulebook.yaml\nadd: {borders: [[Port, Ford]]}")
    assert cli("diff", ".", "new.yaml", "--html", game).status == 1
    page = visit(game)
    assert texts(page, "#written .change span") == ["added", "border Ford - Port"]
    assert sorted(each(page, ".rings .marked", "found.dataset.space")) == ["Ford", "Port"]
    assert "what this is about" in texts(page, ".legend")[0]


def test_a_report_tells_written_cells_apart_opens_long_examples_and_names_no_folder(cli, game, visit, tmp_path):
    (folder := tmp_path / "Ann's <secret> games").mkdir()
    (folder / "cards.yaml").write_text(re.sub("title: .*", "", CARDS) + LONG_EXAMPLE)
    cli("report", folder / "cards.yaml", "-o", game)
    assert "secret&gt; games" not in game.read_text() and tmp_path.name not in game.read_text()
    page = visit(game, "phone")
    assert (texts(page, "h1"), texts(page, ".status")) == (["cards.yaml"], ["No errors"])
    assert each(page, "td.mirrored", "[found.parentNode.cells[0].textContent, found.cellIndex]") == [["C", 1]]
    page.tap("td.mirrored")
    assert "not written, but read from clash[A, C]" in texts(page, "#tables .reason")[0]
    page.keyboard.press("ArrowUp")
    assert texts(page, "#tables .reason")[0] == "B, A: true."
    page.tap("#claims .claim >> nth=-1")
    assert "level[40]" not in page.inner_text("#claims")
    page.tap("#claims .whole summary >> nth=-1")
    assert "level[40] = 40" in page.inner_text("#claims")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert min(each(page, ".claim > span:not(.tag)", "found.offsetWidth")) > 150


def test_a_report_with_searches_unfinished_is_not_green():
    rulebook = ruleproof.load_text(GAME.replace("held[Mill] and held[Ford]", "not held[Mill]").replace("4..5", "3..4"))
    assert '"status status-0"' in ruleproof.html_report(rulebook)
    assert '"status status-3">Not complete' in ruleproof.html_report(rulebook, timeout=0)


def test_files_of_one_name_keep_the_folders_that_tell_them_apart():
    files = ["/home/ann/old/rules.yaml", "/home/ann/new/rules.yaml", "../ann/units.csv"]
    assert without_folders(" ".join(files), files) == "old/rules.yaml new/rules.yaml units.csv"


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


def test_every_list_that_is_cut_short_can_be_opened(cli, game, visit):
    choices = ", ".join(f"c{n}: bool" for n in range(7))
    Path("long.yaml").write_text(
        f"format: 1\nchoices: {{{choices}}}\ndice: {{die: 1..50}}\nsets: {{Isle: 1..30}}\n"
        f"board: {{spaces: Isle, borders: {[[n, n + 1] for n in range(1, 30) if n != 16]}}}\n"
        f"claims:\n  faces: {{values: die}}\n"
        f"  total: {{mean: die + {' + '.join(f'c{n}' for n in range(7))}}}"
    )
    assert "and 3 more" in cli("check", "long.yaml", "--json").json["claims"][1]["assumptions"][0]
    cli("report", "long.yaml", "-o", game)
    page = visit(game)
    assert "c3 and 3 more" in page.inner_text("#claims") and "and 10 more" in page.inner_text("#claims")
    assert "28 and 2 more are cut off" in page.inner_text("#findings")
    page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
    page.evaluate("for (const short of document.querySelectorAll('summary')) short.replaceChildren()")
    assert "28, 29 and 30 are cut off" in page.inner_text("#findings")
    opened = page.inner_text("#claims")
    assert "c5 and c6" in opened and "49 and 50" in opened and not re.search(r"\d more", opened)

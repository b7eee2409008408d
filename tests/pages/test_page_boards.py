"""Boards on the pages: what is drawn where, and how a reader gets about, in a real browser."""

import random
from itertools import pairwise, product

import numpy
import pytest
from browser_helpers import a_minute, each, texts

import ruleproof
from ruleproof.model.position import Position
from ruleproof.report.html.best import best_page
from ruleproof.report.html.board.maps import map_of
from ruleproof.report.html.board.tracks import with_track
from ruleproof.report.html.playing import Playing

HEXES = """
format: 1
board: {spaces: Hex, grid: hex, columns: 12, rows: 3}
sets:
  Side: [Grey, Red]
  Unit: [Tank, __proto__, Guard]
  Ground: [Clear, Forest]
tables:
  ground[Hex]: {type: Ground, default: Clear, rows: {0101: Forest}}
  river[Hex, Hex]: {symmetric: true, default: false, rows: {0101: {0201: true}, 0201: {0101: true}}}
  army[Unit]: {type: Side, rows: {Tank: Grey, __proto__: Grey, Guard: Red}}
  home[Unit]: {type: Hex, rows: {Tank: 0902, __proto__: 1103, Guard: 1102}}
state:
  at[Unit]: {type: Hex, start: home}
  steps[Unit]: 0..2 = 2
  fought[Unit]: bool = false
  moved: bool = false
define:
  alive(u): steps[u] > 0
  joins(u, d): army[u] != army[d] and adjacent(at[u], at[d])
  score: 2 - steps[Guard]
actions:
  move:
    by: Grey
    pick: {u: Unit, h: "neighbours(at[u])"}
    when: army[u] == Grey and not moved and not any(alive(v) and at[v] == h for v in Unit)
    do: |
      at[u] = h
      moved = true
  attack:
    by: Grey
    pick: {d: Unit}
    when: moved and army[d] == Red
    do: |
      for u in Unit:
          if joins(u, d):
              fought[u] = true
              steps[d] -= 1
      fought[d] = true
end: fought[Guard]
"""
TOWNS = """
format: 1
sets:
  Town: [Port, Mill, Ford]
  Side: [Blue, Red]
  Card: [Ace, "<i>King</i>"]
board: {spaces: Town, neighbours: {Port: [Mill], Mill: [Port, Ford], Ford: []}}
tables:
  worth[Card]: {rows: {Ace: 11, "<i>King</i>": 4}}
state:
  men[s in Side, t in Town]: {type: 0..2, start: 2 if s == Blue and t == Port else 1 if s == Red and t == Ford else 0}
  deck: {pile: Card, start: {Ace: 2, "<i>King</i>": 1}}
  shown: {pile: Card, ordered: true}
define:
  score: men[Blue, Ford] + len(shown)
actions:
  march:
    pick: {target: Town, source: Town, card: deck}
    when: men[Blue, source] > 0 and adjacent(source, target) and (card == Ace) == (len(shown) == 0)
    do: |
      men[Blue, source] -= 1
      men[Blue, target] += 1
      move(card, deck, shown)
end: len(shown) == 2
"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, text, player in (("hexes", HEXES, "Grey"), ("towns", TOWNS, None)):
        rulebook = ruleproof.load_text(text)
        page = best_page(ruleproof.best(rulebook, player=player), Position.of(rulebook), Playing(a_minute()))
        (folder / f"{name}.html").write_text(page)
    (folder / "world.html").write_text(ruleproof.html_report(world(1)))
    return folder


def world(seed, size=130):
    """Lands that border those near them, on a globe that wraps round, with a few long ways."""
    rng = random.Random(seed)
    spots = {f"Province of Number {n}": (rng.random(), rng.random()) for n in range(size)}

    def far(a, b):
        across = abs(spots[a][0] - spots[b][0])
        return min(across, 1 - across) ** 2 + (spots[a][1] - spots[b][1]) ** 2

    pairs = {tuple(sorted((a, b))) for a in spots for b in sorted(spots, key=lambda b: far(a, b))[1:5]}
    pairs |= {tuple(sorted(rng.sample(sorted(spots), 2))) for _ in range(8)}
    borders = [list(pair) for pair in sorted(pairs)]
    return ruleproof.load_text(f"format: 1\nsets: {{Land: {list(spots)}}}\nboard: {{spaces: Land, borders: {borders}}}")


def counters(page):
    return dict(each(page, ".frame [data-counter]", "[found.dataset.counter, found.parentNode.dataset.space]"))


def arrows(page, look):
    return sorted(each(page, f".arrows .{look}", "[found.dataset.from, found.dataset.to]"))


def middle(page, selector):
    box = page.locator(selector).bounding_box()
    return numpy.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def space(name):
    return f".space[data-space='{name}']"


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_counters_stand_where_the_state_says_and_moves_come_from_their_origins(pages, visit, screen):
    page = visit(pages / "hexes.html", screen)
    assert counters(page) == {"Tank": "0902", "__proto__": "1103", "Guard": "1102"}
    page.press(".steps input", "ArrowRight")
    there = counters(page)["Tank"]
    assert there in ("1001", "1002") and arrows(page, "move") == [["0902", there]]
    assert middle(page, "[data-counter=Tank]") == pytest.approx(middle(page, space(there)), abs=8)
    frame = page.locator(".frame").bounding_box()
    assert frame["x"] < middle(page, space(there))[0] < frame["x"] + frame["width"]
    page.keyboard.press("ArrowRight")
    assert arrows(page, "attack") == [[there, "1102"], ["1103", "1102"]]
    assert "Guard" not in counters(page) and each(page, ".spare", "found.ariaLabel") == ["Guard"]
    assert all(word in texts(page, ".legend")[0] for word in ("Grey", "Forest", "river", "attack", "dots: steps"))
    assert min(each(page, ".name", "found.getBoundingClientRect().height")) >= 10


def test_terrain_and_hexsides_lie_where_their_tables_say(pages, visit):
    page = visit(pages / "hexes.html")
    fills = each(page, ".space", "found.style.fill")
    assert fills[0] != fills[1] and len(set(fills[1:])) == 1
    first, right, below = (middle(page, space(name)) for name in ("0101", "0201", "0102"))
    assert right[1] == pytest.approx((first[1] + below[1]) / 2, abs=0.5)  # even columns sit half a hex lower
    assert middle(page, ".sides .side") == pytest.approx((first + right) / 2, abs=1)
    page.uncheck(".legend [name=river]")
    assert not texts(page, ".sides .side")


def test_stacks_and_piles_are_drawn_and_a_script_is_told_of_clicks(pages, visit):
    page = visit(pages / "towns.html")
    stacks = "[found.parentNode.dataset.space, found.querySelector('text').textContent]"
    assert each(page, ".frame .counter", stacks) == [["Port", "2"], ["Ford", "1"]]
    assert texts(page, "[data-pile=deck]") == ["Aceworth 11×2", "<i>King</i>worth 4"]
    page.press(".steps input", "End")
    assert arrows(page, "attack") == [["Mill", "Ford"]] and "one way only" in texts(page, ".legend")[0]
    assert texts(page, "[data-pile=shown] b") == ["<i>King</i>", "Ace"]

    page = visit(pages / "hexes.html")
    page.evaluate("""window.picked = [];
        stepper.board.onPick = thing => Boolean(picked.push([thing.kind, thing.name]));
        stepper.board.show(new Map([["at[Tank]", "0303"]]))""")
    assert counters(page) == {"Tank": "0303"}
    page.click("[data-counter=Tank]")
    page.click(space("0502"))
    assert page.evaluate("picked") == [["counter", "Tank"], ["space", "0502"]] and page.is_hidden(".details")


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_large_map_can_be_searched_zoomed_and_read(pages, visit, screen):
    page, board = visit(pages / "world.html", screen), world(1).board
    shown = (
        "[...document.querySelectorAll('.name tspan')].map(each => each.getBoundingClientRect().height).filter(Boolean)"
    )
    assert min(page.evaluate(shown)) >= 11
    names = numpy.array(each(page, ".name", "(({x, y, width, height}) => [x, y, width, height])(found.getBBox())"))
    names[:, :2] += each(page, ".name", "(({e, f}) => [e, f])(found.transform.baseVal[0].matrix)")
    assert len(names) == 130 and names[:, 2].min() > 0  # all, with no zoom
    starts, ends = names[:, :2] + 2, names[:, :2] + names[:, 2:] - 2  # less the air round the letters
    assert ((starts[:, None] < ends) & (ends[:, None] > starts)).all(axis=2).sum() == 130  # each meets only itself
    page.fill("[type=search]", "number 77")
    near = sorted(board.touching["Province of Number 77"])
    assert (
        sorted(texts(page, ".details .near button")) == sorted(each(page, ".space.near", "found.dataset.space")) == near
    )
    assert all(each(page, ".name.near", "found.getBoundingClientRect().height > 0"))
    page.click(".details .near button >> nth=0")
    name = texts(page, ".details h3")[0]
    assert name in near
    page.keyboard.press("Escape")
    (page.tap if screen == "phone" else page.click)(space(name))
    assert texts(page, ".details h3") == [name]
    before = middle(page, space(name))
    page.press(".frame", "ArrowRight" if before[0] < middle(page, ".frame > svg")[0] else "ArrowLeft")
    assert texts(page, ".details h3") != [name]
    for _ in range(3):
        page.keyboard.press("+")
    assert all(each(page, ".name", "found.getBoundingClientRect().height > 0")) and max(page.evaluate(shown)) < 16
    assert page.evaluate("document.documentElement.scrollWidth == innerWidth")


@pytest.mark.parametrize("seed", range(3))
def test_no_border_passes_under_a_space_that_it_does_not_join(seed):
    rulebook = world(seed)
    drawn = map_of(rulebook, rulebook.board, roomy=seed == 2)
    spots = numpy.array([complex(x, y) for _, x, y in drawn["spaces"]])
    lines = [(a, b, via) for a, b, via in drawn["lines"] if via is not None]
    assert len(drawn["lines"]) == rulebook.board.border_count < 1.15 * len(lines)
    for a, b, via in lines:
        others = numpy.delete(spots, (a, b))
        for start, end in pairwise([spots[a], *(complex(*point) for point in via), spots[b]]):
            along = numpy.clip(((others - start) / (end - start)).real, 0, 1)
            assert abs(start + along * (end - start) - others).min() > 1.3 * drawn["radius"]


@pytest.mark.parametrize(("size", "is_ring"), [(40, False), (40, True), (9, True)])
def test_a_track_is_drawn_in_short_straight_steps(size, is_ring):
    borders = [[n, (n + 1) % size] for n in range(size - (not is_ring))]
    rulebook = ruleproof.load_text(f"format: 1\nsets: {{S: 0..{size - 1}}}\nboard: {{spaces: S, borders: {borders}}}")
    drawn = map_of(rulebook, rulebook.board, roomy=True)
    assert [via for _, _, via in drawn["lines"]] == [[]] * len(borders)
    width, height = numpy.ptp([point for _, *point in drawn["spaces"]], axis=0)
    assert height < width < 3 * height


@pytest.mark.parametrize(
    ("grid", "name", "shape"),
    [
        ("hex", "h{:02}{:02}", "hex"),
        ("hex, lower: odd", "r{1}c{0}", "hex"),
        ("square", "{}x{}", "square"),
        ("square", "Field {2}", "round"),
    ],
)
def test_a_grid_that_is_written_border_by_border_is_drawn_as_one(grid, name, shape):
    board = ruleproof.load_text(f"format: 1\nboard: {{spaces: S, grid: {grid}, columns: 5, rows: 4}}").board
    names = {s: name.format(*cell, n) for n, (s, cell) in enumerate(board.tiling.cells.items())}
    borders = [[names[a], names[b]] for a, b in product(names, names) if b in board.touching[a] and a < b][1:]
    rulebook = ruleproof.load_text(
        f"format: 1\nsets: {{S: {list(names.values())}}}\nboard: {{spaces: S, borders: {borders}}}"
    )
    drawn = map_of(rulebook, rulebook.board, roomy=False)
    assert (drawn["shape"], drawn["walls"]) == (shape, [] if shape == "round" else [(0, 1)])


RACE = """
format: 1
sets: {Pawn: [Hat, Boot]}
tables: {"ladder[1..20]": {default: 0, rows: {3: 11}}}
state:
  at[Pawn]: 0..20 = 0
  mover: Pawn = Hat
  coins[1..3]: 0..9 = 2
actions:
  go:
    by: mover
    roll: {die: d6}
    do: |
      to = min(20, at[mover] + die)
      at[mover] = ladder[to] if ladder[to] else to
      mover = next(mover)
end: any(at[p] == 20 for p in Pawn)
"""


def test_a_race_with_no_board_is_drawn_as_a_track(cli, visit, tmp_path):
    (tmp_path / "race.yaml").write_text(RACE)
    cli("play", "race.yaml", "--html", "race.html")
    page = visit(tmp_path / "race.html", "phone")
    page.wait_for_selector(".panel .state")
    assert texts(page, ".whose") == ["Hat's turn"] and page.locator(".lines .one-way").count() == 1
    page.evaluate("table.play(table.match.legal()[0], [2])")  # the third face
    assert counters(page) == {"Hat": "11", "Boot": "0"} and arrows(page, "move") == [["0", "11"]]
    assert (texts(page, ".tray th"), texts(page, ".tray td")) == (["1", "2", "3"], ["2", "2", "2"])
    corners = numpy.array(
        each(page, ".space", "(({x, y, width}) => [x / width, y / width])(found.getBoundingClientRect())")
    )
    assert abs(numpy.diff(corners, axis=0)).sum(axis=1) == pytest.approx([1] * 20, abs=0.05)


@pytest.mark.parametrize(
    "change", [("mover: Pawn", "gold: 0..20 = 0\n  mover: Pawn"), ("roll: {die: d6}", "pick: {die: d6}")]
)
def test_numbers_that_may_be_no_track_are_not_drawn_as_one(change):
    assert with_track(ruleproof.load_text(RACE.replace(*change))).board is None

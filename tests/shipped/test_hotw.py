"""History of the World, against the same rules in plain Python and against trying every step."""

import csv
import shutil
from dataclasses import replace
from functools import cache
from math import prod
from random import Random

import hotw_by_hand as by_hand
import networkx as nx
import pytest
from expansion_helpers import as_if_large, assert_views_agree, last
from hotw_by_hand import BORDERS, EMPIRES, HOTW, SPACES, Turn, chance_to_win, round_of_combat

from ruleproof.formats.load import load
from ruleproof.formats.records.positions import find_position, read_position
from ruleproof.model.limits import Budget
from ruleproof.model.source import RulebookError
from ruleproof.queries.best.question import Question
from ruleproof.queries.best.run import best
from ruleproof.queries.check.run import check
from ruleproof.solver.engines.expansion.planner import Planner

RULEBOOK = load("hotw")
TIME = Budget.after(3600)


@cache
def shipped(name):
    return read_position(find_position(name, RULEBOOK), RULEBOOK)


def with_pieces(name, pieces):
    """As many as are left once the first army is placed."""
    return replace(shipped(name), values={**shipped(name).values, ("pieces", ()): pieces + 1})


def engine_for(position):
    rulebook = position.starting_here()
    return Planner(rulebook, position.setup, rulebook.source.expression("score", ""), TIME)


def test_the_odds_are_those_of_counting_every_roll():
    def odds(edition):
        claims = check(RULEBOOK, claims=[id for id in RULEBOOK.claims if "odds" in id], readings={"edition": edition})
        return [claim.value for claim in claims.claims]

    cases = [(1, "none"), (2, "none"), (1, "fort"), (1, "fortress"), (2, "none")]
    assert odds(1993) == [chance_to_win(*case) for case in cases]
    one, two, three, walled = (round_of_combat(*case)[0] for case in [(1, 0), (2, 0), (3, 0), (1, 1)])
    assert odds(2001) == [one, two, walled * one, walled * one, three]


def test_the_board_is_one_world_that_every_empire_can_set_out_on():
    world = nx.Graph({space: list(near) for space, near in BORDERS.items()})
    assert set(world) == set(SPACES)
    assert nx.is_connected(world.subgraph(space for space, row in SPACES.items() if row["kind"] != "barren"))
    assert all(SPACES[empire["start"]]["kind"] == "land" for empire in EMPIRES.values())
    straits = [(a, b, water) for a in BORDERS for b, (_, water) in BORDERS[a].items() if water]
    assert straits and all(water in BORDERS[a] and water in BORDERS[b] for a, b, water in straits)


def test_every_answer_for_a_whole_turn():
    found, turn = best(shipped("united-states"), timeout=3600), Turn("united-states")
    assert {answer.verdict for answer in found.answers.values()} == {"proved"}
    assert found.highest.value == turn.highest(turn.pieces)
    assert found.mean.value == turn.best_mean(turn.pieces)
    assert found.target.value == turn.best_mean(turn.pieces, lambda score: score >= found.needed)


@pytest.mark.parametrize("name", ["germany", "france"])
def test_the_best_line_scores_what_is_said_move_by_move_at_the_chance_that_is_said(name):
    turn, position = Turn(name), shipped(name)
    lines = last(engine_for(position).lines(1, TIME))
    line = Question(position, position.rulebook.source.expression("score", "")).replayed(lines.lines[0], 1)
    taken, chances = frozenset([turn.home]), []
    assert line.start == turn.score(taken)
    for each in line.steps[:-1]:
        origin, target = each.step.move.pick.values()
        chances.append(turn.chance(origin, target, taken) if turn.armies.get(target) else 1)
        before, taken = taken, taken | {target} if ("reached", (target,)) in each.step.changes else taken
        assert each.points == turn.score(taken) - turn.score(before)
    assert (lines.proved, lines.bound, line.chance) == (True, turn.score(taken), prod(chances))


@pytest.mark.parametrize("name", ["germany", "britain"])
def test_the_bounds_hold_on_the_whole_board(name, monkeypatch):
    as_if_large(monkeypatch)
    turn, engine = Turn(name), engine_for(with_pieces(name, 3))
    highest = turn.highest(3)
    assert last(engine.lines(1, TIME)).bound == highest
    mean, reach = last(engine.mean(TIME)), last(engine.reach(highest - 2, TIME))
    assert mean.value <= turn.best_mean(3) <= mean.bound
    assert reach.value <= turn.best_mean(3, lambda score: score >= highest - 2) <= reach.bound


CORNER = ["Albion", "Highlands", "Northern Gaul", "Lower Rhine", "Central Europe", "North Sea", "Atlantic Ocean"]


@pytest.fixture(scope="module")
def corner(tmp_path_factory):
    """The same rulebook, on a printed board of seven spaces."""
    folder = tmp_path_factory.mktemp("corner")
    for name in ("rulebook.yaml", "areas.csv"):
        shutil.copy(HOTW / name, folder)
    for name, columns in {"spaces": "space", "borders": "from to", "empires": "start", "navigation": "water"}.items():
        kept = [row for row in by_hand.rows(f"{name}.csv") if all(row[each] in CORNER for each in columns.split())]
        kept = [row for row in kept if row.get("empire", "Britain") == "Britain"]
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, kept[0])
            writer.writeheader()
            writer.writerows(kept)
    return load(folder)


def random_position(seed, edition):
    rng, table = Random(seed), ["Space,owner,armies,walls,site,monument"]
    for space in CORNER[:-1]:
        owner = rng.choice(["Nobody", "Red", "Blue", "Blue", "Green"])
        armies = 0 if owner == "Nobody" else rng.choice([1, 1, 1 + (edition == 1993)])
        walls = rng.choice(["", "", "fort", "fortress" * (edition == 1993)]) if armies else ""
        things = [walls, rng.choice(["", "city", "capital"]), rng.choice(["", "true"])]
        table.append(",".join([space, owner, str(armies), *(things if space != "North Sea" else [""] * 3)]))
    settings = f"scene,turn\nedition,{edition}\nown_lands,{rng.choice(['spared', 'sacked'])}\nempire,Britain\n"
    return f"{settings}mover,Red\npieces,4\n\n" + "\n".join(table)


@pytest.mark.parametrize("edition", [1993, 2001])
@pytest.mark.parametrize("seed", range(4))
def test_the_set_view_agrees_with_the_steps(seed, edition, corner, tmp_path, monkeypatch):
    if not seed % 2:
        as_if_large(monkeypatch)
    (tmp_path / "here.csv").write_text(random_position(seed, edition))
    position = read_position(tmp_path / "here.csv", corner)
    proved = assert_views_agree(position.starting_here(), position.setup, "reached")
    assert proved["highest"] and proved["certain"] and (all(proved.values()) or not seed % 2)


@pytest.mark.parametrize(
    ("written", "rule"),
    [
        ("owner: {Libya: Blue}", "owned"),
        ("owner: {Alps: Blue}\narmies: {Alps: 1}", "barren"),
        ("owner: {Red Sea: Blue}\narmies: {Red Sea: 3}", "stacking"),
        ("edition: 2001\nowner: {Libya: Blue}\narmies: {Libya: 2}", "stacking"),
        ("walls: {Libya: fort}", "manned"),
        ("edition: 2001\nowner: {Libya: Blue}\narmies: {Libya: 1}\nwalls: {Libya: fortress}", "no-fortress"),
        ("owner: {Albion: Blue, Libya: Blue}\narmies: {Albion: 1, Libya: 1}\nrefuge: Libya", "retreat"),
    ],
)
def test_an_impossible_position_is_refused_with_its_rule(written, rule, tmp_path):
    (tmp_path / "here.yaml").write_text(f"scene: turn\nempire: Britain\nmover: Red\n{written}\n")
    with pytest.raises(RulebookError, match=f"breaks rule {rule}"):
        best(read_position(tmp_path / "here.yaml", RULEBOOK), timeout=3600)

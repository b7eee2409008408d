"""The hex wargame and the tile-laying game that `init` starts from, against the same games written by hand."""

import csv
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import networkx as nx
import pytest

from ruleproof import check, load
from ruleproof.executor.game import Game
from ruleproof.formats.starting import STARTERS

WARGAME = STARTERS / "hex-wargame"
UNITS = {row["Unit"]: row for row in csv.DictReader((WARGAME / "units.csv").read_text().splitlines())}
COMBAT = list(csv.reader((WARGAME / "combat.csv").read_text().splitlines()))
HEXES = [100 * column + row for column, row in product(range(1, 15), range(1, 11))]


@cache
def around(h):
    down = h // 100 % 2 == 0
    return [n for n in (h - 101 + down, h - 100 + down, h - 1, h + 1, h + 99 + down, h + 100 + down) if n in HEXES]


class Battlefield:
    """One situation, under the optional rule on supply."""

    def __init__(self, rulebook, state):
        cells = (cell for each in rulebook.state.values() for cell in each.variable.cells())
        self.cells = {(name, *key): value for (name, key), value in zip(cells, state, strict=True)}
        self.terrain = {h: rulebook.tables["terrain"].get((h,)) for h in HEXES}
        self.at = {u: self.cells["at", u] for u in UNITS if self.cells["steps", u]}

    def enemies(self, u):
        return [self.at[v] for v in self.at if UNITS[v]["Side"] != UNITS[u]["Side"]]

    def safe(self, u, h):
        return h not in self.at.values() and not any(h in around(enemy) for enemy in self.enemies(u))

    def strength(self, u):
        friends = {*self.at.values()} - {*self.enemies(u)}
        open_ = nx.Graph([(a, b) for a in HEXES for b in around(a)]).subgraph(
            [h for h in HEXES if h in friends or self.safe(u, h)]
        )
        edge = 1 if UNITS[u]["Side"] == "German" else 14
        is_fed = any(h // 100 == edge for h in nx.node_connected_component(open_, self.at[u]))
        return int(UNITS[u]["Full" if self.cells["steps", u] == 2 and is_fed else "Reduced"])

    def column(self, d):
        near = [u for u in self.at if self.at[u] in self.enemies(d) and self.at[u] in around(self.at[d])]
        if not (ready := [u for u in near if not self.cells["fought", u]]):
            return 0
        banks = (sorted((self.at[u], self.at[d])) for u in ready)
        river = all(a // 100 in (4, 10) and b // 100 > a // 100 and 2 <= a % 100 <= 7 for a, b in banks)
        return (
            min(6, sum(map(self.strength, ready)) // self.strength(d)) - river - (self.terrain[self.at[d]] != "Clear")
        )

    def moves(self):
        cells, phase = self.cells, self.cells["phase",]
        pairs = [(u, h) for u in self.at for h in around(self.at[u]) if h not in self.at.values()]
        if phase == "Retreat":
            return {("retreat", u, h) for u, h in pairs if cells["fleeing", u] and self.safe(u, h)}
        if phase == "Movement":
            return {("move", u, h) for u, h in pairs if cells["mp", u] > (self.terrain[h] == "Forest")} | {
                ("end-movement",)
            }
        targets = (d for d in self.at if UNITS[d]["Side"] != cells["active",] and not cells["fought", d])
        return {("attack", d) for d in targets if self.column(d) >= 1} | {("end-combat",)}


@pytest.mark.parametrize("seed", range(3))
def test_the_wargame_has_the_moves_and_the_losses_of_the_game_by_hand(seed):
    rulebook, r, attacks = load(WARGAME, parameters={"isolation": 1, "last_turn": 3}), random.Random(seed), 0
    game = Game(rulebook, {})
    state = game.start
    while options := game.legal_actions(state):
        field = Battlefield(rulebook, state)
        assert {(each.action, *each.pick) for each in options} == field.moves()
        onward = [o for o in options if o.action == "move" and o.by == "German" and o.pick[1] > field.at[o.pick[0]] + 9]
        option = r.choice(onward or [each for each in options if each.action == "attack"] or options)
        results = [(after, weight) for after, weight, _ in game.chance_outcomes(state, option)]
        if option.action == "attack":
            (d,), left, attacks = option.pick, Counter(), attacks + 1
            for after, weight in results:
                left[Battlefield(rulebook, after).cells["steps", d]] += 6 * weight // sum(w for _, w in results)
            losses = ({"EX": 1, "DRL": 1, "DE": 2}.get(row[field.column(d)], 0) for row in COMBAT[1:])
            assert left == Counter(max(0, field.cells["steps", d] - loss) for loss in losses)
        state = r.choice(results)[0]
    assert attacks


TILES = [("Wheat", "Wheat", 0), ("Wheat", "Lake", 1), ("Wood", "Wheat", 1), ("Lake", "Wood", 1), ("Wood", "Lake", 2)]
TILES += [("Lake", "Lake", 0)]
FARM = nx.grid_2d_graph(2, 3)


def score(laid):
    total = 0
    for kind in ("Wheat", "Wood", "Lake"):
        for estate in nx.connected_components(FARM.subgraph(square for square, land, _ in laid if land == kind)):
            total += len(estate) * sum(barns for square, _, barns in laid if square in estate)
    return total


@cache
def best_mean(laid, bag):
    land, total = {square: kind for square, kind, _ in laid}, 0
    if len(bag) == len(TILES) - 4:
        return score(laid)
    for left, right, barns in bag:
        ways = [
            laid | {(a, left, barns), (b, right, 0)}
            for a, b in FARM.to_directed().edges
            if a not in land and b not in land
            if any(land.get(n) in (kind, "Farmhouse") for s, kind in ((a, left), (b, right)) for n in FARM[s])
        ]
        total += max(best_mean(way, bag - {(left, right, barns)}) for way in ways or [laid])
    return Fraction(total, len(bag))


def test_the_expected_score_of_the_tile_game_is_that_of_the_game_by_hand():
    result = check(load(STARTERS / "tile-laying", parameters={"width": 2}), claims=["expected-score"])
    assert result.claims[0].value == best_mean(frozenset([((1, 1), "Farmhouse", 0)]), frozenset(TILES))

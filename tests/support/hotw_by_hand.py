"""A turn of History of the World in plain Python, from the variant's CSV files and with none of ruleproof's code."""

import csv
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

HOTW = Path(__file__).parents[2] / "variants" / "hotw"


def rows(name):
    with (HOTW / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


SPACES = {row["space"]: row for row in rows("spaces.csv")}
EMPIRES = {row["empire"]: row for row in rows("empires.csv")}
WORTH = {row["area"]: int(row["VII"]) for row in rows("areas.csv")}
LANDS = {area: [name for name, row in SPACES.items() if row["area"] == area] for area in WORTH}
BORDERS = defaultdict(dict)  # for each origin and target: whether it is difficult, and the strait that it crosses
for border in rows("borders.csv"):
    BORDERS[border["from"]][border["to"]] = border["terrain"] != "open", border["strait"]
    BORDERS[border["to"]][border["from"]] = border["terrain"] == "rugged", border["strait"]


@cache
def round_of_combat(defence_dice, bonus):
    """The chances that the attacker rolls higher, the same and lower."""
    margins = [max(roll[:2]) - max(roll[2:]) - bonus for roll in product(range(1, 7), repeat=2 + defence_dice)]
    signs = Counter((margin > 0) - (margin < 0) for margin in margins)
    return tuple(Fraction(signs[sign], len(margins)) for sign in (1, 0, -1))


def chance_to_win(defence_dice, walls):
    """By the rules of 1993."""
    win, tie, _ = round_of_combat(defence_dice, walls in ("fort", "fortress"))
    return win if walls == "fortress" else win / (1 - tie)


class Turn:
    """A shipped position, by the rules of 1993."""

    def __init__(self, name):
        lines = list(csv.reader((HOTW / "positions" / f"{name}.csv").read_text(encoding="utf-8").splitlines()))
        settings = {line[0]: line[1] for line in lines if len(line) == 2}
        columns = next(line for line in lines if line[:1] == ["Space"])
        self.board = defaultdict(lambda: dict.fromkeys(columns, ""))
        self.board |= {line[0]: dict(zip(columns, line, strict=True)) for line in lines if line and line[0] in SPACES}
        empire = EMPIRES[settings["empire"]]
        self.me, self.home, self.pieces = settings["mover"], empire["start"], int(empire["strength"]) - 1
        self.armies = {space: int(row["armies"]) for space, row in self.board.items() if row["owner"] != self.me}
        if settings["refuge"] != "none":
            self.armies[settings["refuge"]] = min(3, self.armies[settings["refuge"]] + self.armies[self.home])
        sailed = [row for row in rows("navigation.csv") if row["empire"] == settings["empire"]]
        nearby = {near for row in sailed if row["range"] == "plus" for near in BORDERS[row["water"]]}
        self.open = {row["water"] for row in sailed} | {near for near in nearby if SPACES[near]["kind"] == "sea"}
        self.open |= {space for space, row in SPACES.items() if row["kind"] == "land"}
        self.area_points = cache(self._area_points)

    def _area_points(self, area, taken):
        owners = Counter(self.me if land in taken else self.board[land]["owner"] for land in LANDS[area])
        mine = owners.pop(self.me, 0)
        dominant = mine >= 3 and all(mine > count for owner, count in owners.items() if owner)
        points = WORTH[area] * (3 if mine == len(LANDS[area]) else 2 if dominant else min(mine, 1))
        for land, row in ((land, self.board[land]) for land in LANDS[area]):
            town = {"capital": 2, "city": 1, "": 0}[row["site"]]
            town = 2 if land == self.home else town if row["owner"] == self.me else max(0, town - 1)
            points += (town + (row["monument"] == "true")) * (land in taken or row["owner"] == self.me)
        return points

    def score(self, taken):
        seas = [space for space, row in SPACES.items() if row["kind"] == "sea"]
        points = sum(self.area_points(area, taken.intersection(lands)) for area, lands in LANDS.items())
        points += sum(sea in taken or self.board[sea]["owner"] == self.me for sea in seas)
        return points + sum(SPACES[space]["resource"] == "true" for space in taken) // 2

    def frontier(self, taken):
        return {near for space in taken for near in BORDERS[space]} & self.open - taken

    def highest(self, pieces):
        layer, best = {frozenset([self.home])}, 0
        for _ in range(pieces):
            layer = {taken | {space} for taken in layer for space in self.frontier(taken)}
            best = max(best, *map(self.score, layer))
        return best

    def chance(self, origin, target, taken):
        difficult, strait = BORDERS[origin][target]
        hindered = difficult or (strait and strait not in taken) or SPACES[origin]["kind"] != "land"
        return chance_to_win(2 if hindered and SPACES[target]["kind"] == "land" else 1, self.board[target]["walls"])

    def best_mean(self, pieces, payoff=int):
        score = cache(self.score)

        @cache
        def worth(taken, killed, left):
            options = [payoff(score(taken))]
            for target in self.frontier(taken) if left else ():
                defenders = self.armies.get(target, 0) - killed.count(target)
                chances = (self.chance(origin, target, taken) for origin in taken.intersection(BORDERS[target]))
                chance = max(chances) if defenders else 1
                if defenders > 1:
                    won = worth(taken, tuple(sorted((*killed, target))), left)
                else:
                    won = worth(taken | {target}, tuple(each for each in killed if each != target), left - 1)
                options.append(chance * won + (1 - chance) * worth(taken, killed, left - 1) if chance < 1 else won)
            return max(options)

        return worth(frozenset([self.home]), (), pieces)

"""Seeded last-move positions, as plain data and as rulebooks.

Even seeds get a made-up world of 96 lands and 6 seas, drawn afresh. Odd seeds get the board of the `hotw` variant,
whose oceans each touch many lands. Owners, points and the home land are random in both.
"""

import csv
import itertools
import random
from dataclasses import dataclass
from pathlib import Path

import yaml

HOTW = Path(__file__).resolve().parent.parent / "variants" / "hotw"
ME = "Me"
RIVALS = ["P1", "P2", "P3", "P4", "P5"]
ROWS, COLUMNS, SEAS = 8, 12, 6

SCORING = {
    "armies": "sum(take[s] for s in Space)",
    "mine(s)": "take[s] or (s in Land and owner[s] == Me)",
    "held(a)": "sum(mine(s) for s in Land if area[s] == a)",
    "theirs(a, p)": "sum(not take[s] for s in Land if area[s] == a and owner[s] == p)",
    "level(a)": (
        "3 if all(mine(s) for s in Land if area[s] == a)"
        " else 2 if held(a) >= 3 and all(held(a) > theirs(a, p) for p in Rival)"
        " else 1 if held(a) >= 1 else 0"
    ),
    "score": "sum(worth[a] * level(a) for a in Area) + sum(value[s] for s in Space if mine(s))",
}


@dataclass(frozen=True)
class World:
    spaces: list[str]
    borders: list[tuple[str, str]]
    area: dict[str, str]
    """For each land; the other spaces are water."""


@dataclass(frozen=True)
class Position:
    world: World
    owner: dict[str, str]
    value: dict[str, int]
    worth: dict[str, int]
    home: str

    def lands_of(self, area: str) -> list[str]:
        return [land for land, its_area in self.world.area.items() if its_area == area]

    def rulebook(self, armies: int) -> str:
        """The position in general terms: `max` with `connected`, and no hint of how to solve it."""
        world = self.world
        sections = {
            "format": 1,
            "title": "A seeded last move",
            "sets": {
                "Space": world.spaces,
                "Land": list(world.area),
                "Area": list(self.worth),
                "Rival": RIVALS,
                "Player": [ME, *RIVALS],
            },
            "tables": {
                "area[Land]": {"rows": world.area},
                "owner[Land]": {"rows": self.owner},
                "value[Space]": {"rows": self.value},
                "worth[Area]": {"rows": self.worth},
            },
            "board": {"spaces": "Space", "borders": [list(border) for border in world.borders]},
            "choices": {"take[Space]": "bool"},
            "define": SCORING,
            "rules": {"spread": {"require": f"take[{self.home}] and connected(s for s in Space if take[s])"}},
            "claims": {"best": {"max": "score", "given": f"armies <= {armies}"}},
        }
        return yaml.safe_dump(sections, sort_keys=False, default_flow_style=None)


def position(seed: int) -> Position:
    rng = random.Random(seed)
    world = _hotw_world() if seed % 2 else _made_up_world(rng)
    return Position(
        world,
        owner={land: rng.choice([ME, *RIVALS]) for land in world.area},
        value={space: rng.choices([0, 1, 2, 3], weights=[60, 22, 15, 3])[0] for space in world.spaces},
        worth={area: rng.randint(1, 4) for area in dict.fromkeys(world.area.values())},
        home=rng.choice(list(world.area)),
    )


def _made_up_world(rng: random.Random) -> World:
    """A grid with some borders missing and some diagonals, in areas of 2 by 4 lands, inside a ring of seas."""
    land = {(row, column): f"L{row}_{column}" for row, column in itertools.product(range(ROWS), range(COLUMNS))}
    borders = [
        (name, land[row + down, column + right])
        for (row, column), name in land.items()
        for down, right, chance in [(0, 1, 0.8), (1, 0, 0.8), (1, 1, 0.3)]
        if (row + down, column + right) in land and rng.random() < chance
    ]
    coast = [
        *((0, column) for column in range(COLUMNS - 1)),
        *((row, COLUMNS - 1) for row in range(ROWS - 1)),
        *((ROWS - 1, column) for column in range(COLUMNS - 1, 0, -1)),
        *((row, 0) for row in range(ROWS - 1, 0, -1)),
    ]
    seas = [f"S{number}" for number in range(SEAS)]
    borders += [(land[cell], seas[index * SEAS // len(coast)]) for index, cell in enumerate(coast)]
    borders += itertools.pairwise([*seas, seas[0]])
    area = {name: f"A{row // 2}_{column // 4}" for (row, column), name in land.items()}
    return World([*land.values(), *seas], borders, area)


def _hotw_world() -> World:
    spaces = [row for row in _rows("spaces.csv") if row["kind"] != "barren"]
    names = {row["space"]: f"S{number}" for number, row in enumerate(spaces)}
    areas = {row["area"]: f"A{number}" for number, row in enumerate(_rows("areas.csv"))}
    pairs = [(row["from"], row["to"]) for row in _rows("borders.csv")]
    borders = sorted({tuple(sorted((names[a], names[b]))) for a, b in pairs if a in names and b in names})
    area = {names[row["space"]]: areas[row["area"]] for row in spaces if row["kind"] == "land"}
    return World(list(names.values()), borders, area)


def _rows(name: str) -> list[dict[str, str]]:
    with (HOTW / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))

"""A rulebook as the routines see it: tables of its actions, slots, features and veils, and where their arrays lie."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from ....executor.compiler.layout import Layout
from ....executor.game import Game
from ....model import expressions as e
from ....model.rulebook import Rulebook
from ....model.rules import Action, Hidden
from ....model.source import InternalError
from ....model.undefined import Fault
from ....model.values import Cell, Domain, Key, Kind, Value, all_keys, key_count
from ....model.variables import Variable
from ....model.witness import Line, Move, Rolled
from ..native.linking import constants
from .cues import BANDS, LEVELS, Cue, cues_of

SCALE = 720_720  # payoffs are whole numbers of this part, which every number up to 16 divides
(UNDEFINED,) = constants("bots/turns", "UNDEFINED")
MOST_SIDES = 60
MOST_GAMES = 4096  # at a time
LONGEST_HORIZON = 2000
MOST_ENTRIES = 2**21
_MOST_FEATURES = 2048  # of one pick
_SLOTS, _SLOT = 5, 2  # the words of a step before its slots, and of each
_MOST_CUED = 20_000  # features times sides
_LINES = 2**29  # bytes


@dataclass(frozen=True, eq=False)
class Stakes:
    """What is played, and for what. The lone side of a game with no `by` is None."""

    rulebook: Rulebook
    sides: tuple[Value | None, ...]
    payoffs: tuple[e.Expr, ...]
    scores: tuple[e.Expr, ...]  # one for each side, or none
    starts: tuple[Mapping[Cell, Value], ...]  # each with all the choices, and the same dice if any are settled
    most_moves: int


class Feature(NamedTuple):
    action: str
    pick: str = ""
    value: Value | None = None


class Die(NamedTuple):
    """Some cells of the set-up that are still to be rolled; or from which so many are to be drawn."""

    variable: Variable
    cells: list[Cell]
    draw: int | None

    @property
    def faces(self) -> Domain:
        return self.variable.domain if self.draw is None else Domain(tuple(key[-1] for _, key in self.cells))

    @property
    def slots(self) -> int:
        return len(self.cells) if self.draw is None else self.draw


class Encoding:
    """`tables` are arrays of words. An item that is a pair is an address: an array's name, and a word within it."""

    def __init__(self, stakes: Stakes, layout: Layout) -> None:
        self.stakes, self.layout, rulebook = stakes, layout, stakes.rulebook
        self.actions = list(rulebook.actions.values())
        self.dice = [die for each in rulebook.dice.values() if (die := self._open(each)).slots]
        self.features: list[Feature | None] = [None]
        self.veils: list[tuple[Hidden, Key] | None] = []
        self.tables: dict[str, list[int | tuple[str, int]]] = {
            name: []
            for name in ("ACTIONS", "ALL_KINDS", "ALL_CODES", "VEILS", "SEEN", "CARD_OF", "CUES", "CUES_OF", "BANDS")
        }
        self._codes: dict[Domain, tuple[str, int]] = {}
        self._widest = self._most_secrets = 0
        for action in self.actions:
            self._add_action(action)
        secret = [die.variable.name in rulebook.hidden for die in self.dice]
        rolls = [(die.faces, die.slots, die.draw is not None, s) for die, s in zip(self.dice, secret, strict=True)]
        self._add_row([(False, 0, 0, 0, 0, 0)], rolls, 0)
        self._add_cues()
        self.cells = 0
        for variable in layout.variables if rulebook.has_secrets else ():
            self._add_veils(variable)

    def _open(self, variable: Variable) -> Die:
        settled = self.stakes.starts[0]
        held = sum(bool(settled.get(cell)) for cell in variable.cells())
        cells = [cell for cell in variable.cells() if cell not in settled]
        return Die(variable, cells, None if variable.draw is None else variable.draw - held)

    def _add_action(self, action: Action) -> None:
        own, picks = len(self.features), []
        self.features.append(Feature(action.id))
        for name, domain in action.pick.items():
            low, high = self.layout.ends(domain)
            first = len(self.features) if high - low < _MOST_FEATURES else 0
            picks.append((name in action.secret, low, 0, 0, 0, first))
            values = dict(zip(self.layout.codes(domain), domain, strict=True)) if first else {}
            codes = range(low, high + 1) if first else ()
            self.features += [Feature(action.id, name, values[code]) if code in values else None for code in codes]
        rolls = [
            (roll.domain, 1 if roll.draw is None else roll.draw, roll.draw is not None, at not in action.open_rolls)
            for at, roll in enumerate(action.rolls)
        ]
        self._add_row(picks, rolls, own)

    def _add_row(self, picks: Sequence[tuple[int, ...]], rolls: list[tuple[Domain, int, bool, bool]], own: int) -> None:
        kinds: list[Sequence[int | tuple[str, int]]] = list(picks)
        for domain, count, is_hand, is_secret in rolls:
            codes, listed = self.layout.codes(domain), self.tables["ALL_CODES"]
            if not isinstance(codes, range) and domain not in self._codes:
                self._codes[domain] = "ALL_CODES", len(listed)
                listed += codes
            where = 0 if isinstance(codes, range) else self._codes[domain]
            kinds += [(is_secret, codes[0], domain.size, where, at * is_hand, 0) for at in range(count)]
        is_sealed = any(pick[0] for pick in picks)
        self.tables["ACTIONS"] += [("ALL_KINDS", len(self.tables["ALL_KINDS"])), len(picks), len(kinds), own, is_sealed]
        self.tables["ALL_KINDS"] += [word for kind in kinds for word in kind]
        self._widest = max(self._widest, len(kinds))
        self._most_secrets = max(self._most_secrets, sum(bool(kind[0]) for kind in kinds))

    def _add_cues(self) -> None:
        """CUES_OF has the start and the end of a feature's cues for each side. A cue is the number of its cells, their
        least code, the features of its levels, and the cells."""
        rulebook, sides, layout, cues = self.stakes.rulebook, self.stakes.sides, self.layout, self.tables["CUES"]
        firsts = dict(
            zip(layout.variables, accumulate((key_count(v.keys) for v in layout.variables), initial=0), strict=False)
        )
        named, groups = list(self.features), dict[tuple[str, str], list[tuple[Cue, int]]]()
        decided = [each for each in self.actions if each.by is not None or sides == (None,)]
        for feature in filter(None, named[: _MOST_CUED // len(sides)]):
            if (feature.action, feature.pick) not in groups:
                action, group = rulebook.actions[feature.action], groups.setdefault((feature.action, feature.pick), [])
                is_decided = action in decided and (feature.pick or len(decided) > 1)
                for cue in cues_of(rulebook, sides, action, action.pick.get(feature.pick)) if is_decided else ():
                    group.append((cue, len(self.tables["BANDS"])))
                    self.tables["BANDS"] += [len(self.features) + b for s in sides for b in cue.bands(layout, sides, s)]
                    self.features += [None] * BANDS
        for number, side in enumerate(sides):
            for each in (*named, *[None] * (len(self.features) - len(named))):
                start = len(cues)
                for cue, bands in groups.get((each.action, each.pick), ()) if each else ():
                    cells = [firsts[cue.variable] + at for at in cue.cells(sides, side, each and each.value)]
                    cues += [
                        len(cells),
                        layout.ends(cue.variable.domain)[0],
                        ("BANDS", bands + LEVELS * number),
                        *cells,
                    ]
                self.tables["CUES_OF"] += [("CUES", start), ("CUES", len(cues))]
        self.tables["CUES_OF"] += [0, 0] * len(self.features)

    def _add_veils(self, variable: Variable) -> None:
        hidden, pile, code = self.stakes.rulebook.hidden.get(variable.name), variable.pile, self.layout.code
        width = hidden.width if hidden else key_count(variable.keys)
        kind = 0 if not (hidden and pile) else 1 + pile.ordered
        for key in all_keys(list(hidden.keys.values())) if hidden else [()]:
            self.veils.append((hidden, key) if hidden else None)
            self.tables["VEILS"] += [self.cells, width, kind, code(variable.domain.values[0])]
            self.tables["SEEN"].append(2 ** len(self.stakes.sides) - 1)
            self.cells += width
        is_card = bool(variable.keys) and not (pile and pile.ordered)
        is_count = (pile and not pile.ordered) or variable.draw is not None
        for _, key in variable.cells():
            self.tables["CARD_OF"] += [code(key[-1]) if is_card else UNDEFINED, not is_count]

    def side_of(self, by: Value | None) -> int:
        """The number of sides stands for nobody."""
        sides = self.stakes.sides
        return sides.index(by) if by in sides else len(sides)

    def sizes(self, words: int, movers: Sequence[Value | None]) -> tuple[dict[str, int], dict[str, int]]:
        """The bytes of each array, and the constants. `movers` are those of the executor's moves, by number."""
        sides, features, cells = len(self.stakes.sides), len(self.features), self.cells + len(self.veils)
        self.tables["SIDE_OF"] = [sides, *map(self.side_of, movers)]
        state = 8 * (_SLOTS + _SLOT * self._widest)
        step = state + 8 * (words + sides)
        lines = 3 + sides * self.stakes.rulebook.has_secrets
        room = _LINES // (lines * step + 24 * sides * self._most_secrets)
        steps = min(self.stakes.most_moves + LONGEST_HORIZON + 4, max(room, 64))
        entry, secrets = 8 * (1 + sides + words), 24 * self._most_secrets * steps
        sizes = {
            "SIDES": sides,
            "FEATURES": features,
            "SET_UP": len(self.actions),
            "VEIL_COUNT": len(self.veils),
            "STATE": state,
            "SIGHT": state + 8 * words,
            "STEP": step,
            "LINE": step * steps,
            "LAST_STEP": steps - 4,
            "HAS_SECRETS": int(self.stakes.rulebook.has_secrets),
            "SECRET_ROOM": secrets,
            "ENTRY": entry,
            "RESULT": 8 * (4 + 3 * sides),
            "INDEX_MASK": 2 * MOST_ENTRIES - 1,
        }
        arrays = {name: 8 * len(table) for name, table in self.tables.items()}
        arrays |= dict.fromkeys(("UTILITIES", "KEYS", "KNOWN", "STRENGTHS", "USUAL"), 8 * sides)
        arrays |= dict.fromkeys(("REAL", "DREAM", "TRIAL"), step * steps) | {"VIEW": 8 * cells, "TARGET": 8 * cells}
        arrays |= {"BELIEFS": step * steps * (lines - 3), "SECRETS": secrets * sides, "PROGRESS": 16 * sides}
        arrays |= {"RECKONED": 16 * sides, "PACKED": 8 * words, "HINTS": 2048, "PATH": 24 * steps}
        arrays |= {"FACTORS": 8 * features * (sides + 1), "USES": 40 * features * sides, "SHARES": 8 * features}
        arrays |= {"LIKINGS": 16 * features * (sides + 1), "TOUCHED": 8 * features}
        arrays |= {"STARTS": 8 * words * len(self.stakes.starts), "RESULTS": sizes["RESULT"] * MOST_GAMES}
        arrays |= {"MISHAPS": 8 * len(self.actions) + 40, "FOUND": 2**24, "OPTIONS": 2**26, "TREE": 2**28}
        arrays |= {"NODES": 2**28, "INDEX": 32 * MOST_ENTRIES, "STUDY": 2**28}
        arrays |= dict.fromkeys(("ORDER", "CURSORS", "STACK", "NODE_OF"), 8 * MOST_ENTRIES)
        return arrays | {"ENTRIES": min(entry * MOST_ENTRIES, 2**28)}, sizes

    def resolved(self, at: Mapping[str, int]) -> Iterator[tuple[int, list[int]]]:
        for name, table in self.tables.items():
            yield at[name], [at[each[0]] + 8 * each[1] if isinstance(each, tuple) else int(each) for each in table]

    def value(self, code: int, domain: Domain) -> Value:
        value = domain.spelling(self.layout.members[code] if domain.kind is Kind.MEMBER else code)
        assert value is not None
        return value

    def setup(self, start: int, codes: Sequence[int]) -> dict[Cell, Value]:
        setup, rest = dict(self.stakes.starts[start]), iter(codes)
        for die in self.dice:
            faces = [self.value(next(rest), die.faces) for _ in range(die.slots)]
            values = faces if die.draw is None else [key[-1] in faces for _, key in die.cells]
            setup |= dict(zip(die.cells, values, strict=True))
        return {cell: setup.get(cell, False) for cell, _ in self.stakes.rulebook.setup_cells()}

    def move(self, step: Sequence[int]) -> Move:
        """With as many of its rolls as were made."""
        action, codes = self.actions[step[0]], list(step[_SLOTS::_SLOT][: step[4]])
        pick = {name: self.value(codes.pop(0), domain) for name, domain in action.pick.items()}
        rolled: dict[str, Rolled] = {}
        for roll in action.rolls:
            if roll.draw is None and codes:
                rolled[roll.name] = self.value(codes.pop(0), roll.domain)
            elif roll.draw is not None and len(codes) >= roll.draw:
                hand = {self.value(codes.pop(0), roll.domain) for _ in range(roll.draw)}
                rolled[roll.name] = tuple(sorted(hand, key=lambda card: roll.domain.position(card) or 0))
        return Move(action.id, pick, rolled)

    def line(self, steps: Sequence[Sequence[int]]) -> Line:
        start, *codes = steps[0][_SLOTS::_SLOT]
        return Line(self.setup(start, codes), tuple(map(self.move, steps[1:])))

    def steps(self, line: Line) -> Iterator[list[int]]:
        """Of a legal line from the first of the starts."""

        def step(action: int, side: int, values: Sequence[Value]) -> list[int]:
            return [action, side, 0, 0, 0, *(word for each in values for word in (self.layout.code(each), 0))]

        faces: list[Value] = [0]
        for die in self.dice:
            faces += [
                line.setup[c] if die.draw is None else c[1][-1] for c in die.cells if line.setup[c] or not die.draw
            ]
        yield step(len(self.actions), len(self.stakes.sides), faces)
        game = Game(self.stakes.rulebook, line.setup)
        state = game.start
        for move in line.moves:
            if isinstance(state, Fault) or (option := game.option(state, move)) is None:
                raise InternalError("A bot was given a line of play that is not legal.")
            action, faces = self.stakes.rulebook.actions[move.action], list(option.pick)
            for rolled in action.rolled_in(move).values():
                faces += rolled if isinstance(rolled, tuple) else [rolled]
            yield step(self.actions.index(action), self.side_of(option.by), faces)
            state = game.apply(state, move)


def scaled(amount: e.Expr) -> e.Expr:
    return e.Arithmetic("//", e.Arithmetic("*", amount, e.const(SCALE), type=e.NUMBER), e.const(1), type=e.NUMBER)

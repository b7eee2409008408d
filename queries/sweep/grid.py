"""The grid of a sweep: its axes, and the rulebook at each of its points."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from math import prod
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...model.claims import Claim
from ...model.expressions import TRUE, all_of
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.rules import Rule
from ...model.source import RulebookError, did_you_mean, mistake, no_such
from ...model.values import Cell, Domain, Kind, Value, show, show_cell
from ..claims.readings import as_it_applies
from ..common.assumptions import assumed_by
from ..common.cell_words import Naming, cell_domain
from ..common.overlays import Overlay, Plain, amended, declaring, entries

if TYPE_CHECKING:
    from ..balance.run import Question

MOST_POINTS = 1_000_000
_MOST_SEATINGS = 12  # values of one axis at which the sides are looked up
Point = tuple[Value, ...]


@dataclass(frozen=True)
class SweepAxis:
    label: str
    kind: Literal["parameter", "reading", "table", "set", "define", "fixed", "position"]
    values: tuple[Value, ...]
    name: str = ""
    cells: tuple[Cell, ...] = ()


class Balancing(NamedTuple):
    """How `balance` is asked at each point, for the seats alone."""

    games: int | None = None
    seed: int = 0
    payoff: str | None = None
    score: str | None = None
    seconds: float = DEFAULT_TIMEOUT  # that the effort is sized for

    def if_asked(self, balance: bool, seconds: float) -> "Balancing | None":
        if not balance and self != Balancing():
            raise mistake("--games, --seed, --payoff and --score are for the bots' games.", mend="Add --balance.")
        return self._replace(seconds=min(seconds, DEFAULT_TIMEOUT)) if balance else None


class SweepGrid:
    def __init__(
        self,
        rulebook: Rulebook,
        over: Iterable[str],
        positions: Mapping[str, Position],
        claims: Iterable[str] | None,
        balancing: Balancing | None = None,
    ) -> None:
        self.rulebook = rulebook
        self.balancing = balancing
        self.positions = positions
        self.axes = [SweepAxis("position", "position", tuple(positions))] if positions else []
        for naming in (Naming.of(text, "--over") for text in over):
            axis = _axis(rulebook, naming)
            if any(axis.label == each.label or set(axis.cells) & set(each.cells) for each in self.axes):
                raise naming.refuse(f"{axis.label} is swept twice.")
            self.axes.append(axis)
        if not self.axes:
            raise mistake("Nothing is named to sweep over.", mend="Add --over or --position.")
        self.size = prod(len(axis.values) for axis in self.axes)
        if self.size > MOST_POINTS:
            raise mistake(f"The grid has more than the limit of {MOST_POINTS:,} points.")
        self.claims = self._claims(claims) if claims or not balancing else []
        self._last: tuple[Plain, Rulebook] = ({}, rulebook)
        self.sides = self._sides(balancing.payoff) if balancing else []

    def _claims(self, ids: Iterable[str] | None) -> list[Claim]:
        rulebook, claims = self.rulebook, []
        for id in dict.fromkeys(rulebook.claims if ids is None else ids):
            if id not in rulebook.claims:
                raise no_such("claim", id, rulebook.claims)
            scene = rulebook.in_scene(rulebook.claims[id].scene)
            if not self.positions or any(_applies(each, scene) for each in self.positions.values()):
                claims.append(rulebook.claims[id])
            elif ids is not None:
                raise mistake(f"The claim {id} is in another scene than the positions.")
        if not claims:
            raise mistake("There is no claim to answer.", mend="Write the question under `claims`.")
        return claims

    @property
    def assumptions(self) -> dict[str, tuple[str, ...]]:
        return {claim.id: assumed_by(self.rulebook.in_scene(claim.scene), claim) for claim in self.claims}

    def point(self, number: int) -> Point:
        """Points count from 0, and the last axis runs fastest."""
        values = []
        for axis in reversed(self.axes):
            number, at = divmod(number, len(axis.values))
            values.append(axis.values[at])
        return tuple(reversed(values))

    def _setting(self, point: Point) -> tuple[Rulebook, Position | None, dict[Cell, Value]]:
        settings = list(zip(self.axes, point, strict=True))
        position = next((self.positions[str(value)] for axis, value in settings if axis.kind == "position"), None)
        fixed = dict(position.values) if position else {}
        fixed |= {cell: value for axis, value in settings if axis.kind == "fixed" for cell in axis.cells}
        readings = position.rulebook.changed_readings if position else {}
        readings |= {axis.name: value for axis, value in settings if axis.kind == "reading"}
        return self._amended(settings).under(readings), position, fixed

    def _start(self, point: Point) -> Position:
        rulebook, position, fixed = self._setting(point)
        scene = rulebook.in_scene(position.rulebook.scene if position else None)
        return Position(scene, {cell: value for cell, value in fixed.items() if cell[0] in scene.variables})

    def _sides(self, payoff: str | None) -> list[str]:
        """An axis may change who plays, so they are looked up along each. Raises RulebookError if there are none."""
        from ..balance.figures import side_name
        from ..balance.stakes import aims_of

        first, last, sides, errors = self.point(0), self.point(self.size - 1), dict[str, None](), []
        points = [first, last]
        for at, axis in enumerate(self.axes):
            values = axis.values[-_MOST_SEATINGS:] if axis.kind in ("parameter", "set", "position") else ()
            points += [(*last[:at], value, *last[at + 1 :]) for value in values]
        for point in dict.fromkeys(points):
            try:
                sides |= dict.fromkeys(map(side_name, aims_of(self._start(point).rulebook, payoff).payoffs))
            except RulebookError as error:
                errors.append(error)
        if not sides:
            raise errors[0]
        return list(sides)

    def balance_question(self, point: Point) -> "Question | None":
        """One that can be pickled. Raises RulebookError."""
        if self.balancing is None:
            return None
        from ..balance.run import Question, effort_within
        from ..balance.stakes import aims_of, stakes_of
        from ..balance.trials import portable_stakes
        from ..play.random_games import MOST_MOVES

        (games, seed, payoff, score, seconds), start = self.balancing, self._start(point)
        aims = aims_of(start.rulebook, payoff, score)
        stakes, faulty = stakes_of(start, aims, MOST_MOVES, seed, Budget())
        effort = effort_within(seconds) / 2
        return Question(portable_stakes(stakes), faulty, aims.words, aims.score, games, seed, None, effort, True)

    def questions(self, point: Point) -> dict[str, tuple[Rulebook, Claim]]:
        """Each claim with its scene, unless the point's position is of another scene. Raises RulebookError."""
        rulebook, position, fixed = self._setting(point)
        scenes: dict[str | None, tuple[Rulebook, Position]] = {}
        questions = {}
        for claim in (rulebook.claims[each.id] for each in self.claims):
            if position is None or _applies(position, self.rulebook.in_scene(claim.scene)):
                if claim.scene not in scenes:
                    scenes[claim.scene] = _fixing(rulebook.in_scene(claim.scene), fixed)
                scene, here = scenes[claim.scene]
                given = all_of(here.holds_for(scene.dice), claim.given)
                questions[claim.id] = scene, replace(as_it_applies(scene, claim), given=given)
        return questions

    def _amended(self, settings: Sequence[tuple[SweepAxis, Value]]) -> Rulebook:
        overlay = Overlay(self.rulebook)
        overlay.change_cells({cell: value for axis, value in settings if axis.kind == "table" for cell in axis.cells})
        for axis, value in settings:
            if axis.kind == "define":
                overlay.set_entry("define", axis.name, show(value))
            elif axis.kind == "parameter":
                overlay.set_entry("parameters", axis.name, show(value))
            elif axis.kind == "set":
                overlay.resize(axis.name, int(value))
        if overlay.plain != self._last[0]:
            self._last = overlay.plain, amended(self.rulebook, overlay.plain)
        return self._last[1]

    @cached_property
    def _digest(self) -> str:
        digest = hashlib.sha256(version("ruleproof").encode())
        for scene in self.rulebook.with_scenes:
            tables = [(n, t.keys, dict(t.cells), sorted(map(repr, t.contested))) for n, t in scene.tables.items()]
            tables += [(t.name, t.keys, dict(t.cells), []) for each in scene.lists.values() for t in each.values()]
            board = scene.board and scene.board.neighbours
            digest.update(ascii((scene.source.written, scene.sets, tables, board, scene.reading_values)).encode())
        if self.balancing:
            digest.update(ascii(self.balancing).encode())
        return digest.hexdigest()

    def basis(self, point: Point) -> str:
        """Stands for all that the point's answers were worked out from, beyond the point itself."""
        position = self.positions.get(str(point[0])) if self.positions else None
        return self._digest + ascii(
            position and (position.values, position.rulebook.reading_values, position.rulebook.scene)
        )


def _applies(position: Position, scene: Rulebook) -> bool:
    names = scene.variables
    return position.rulebook.scene in (None, scene.scene) and all(name in names for name, _ in position.values)


def _fixing(scene: Rulebook, values: Mapping[Cell, Value]) -> tuple[Rulebook, Position]:
    """The scene with some choices made and some state started. Its dice are for a claim's `given` to keep."""
    position = Position(scene, values)
    scene, chosen = position.starting_here() if values else scene, position.holds_for(scene.choices)
    if chosen is not TRUE:
        scene = replace(scene, rules={"": Rule(id="", require=chosen), **scene.rules})
    return scene, position


def _axis(rulebook: Rulebook, naming: Naming) -> SweepAxis:
    name, scenes = naming.name, rulebook.with_scenes
    label = show_cell((name, naming.key or ()))
    for scene in scenes:
        if name in scene.parameters:
            naming.keys(())
            if name in rulebook.changed_parameters:
                raise naming.refuse(f"{name} is both set and swept.", "Take out the --set.")
            return SweepAxis(label, "parameter", _values(naming, Kind.NUMBER, None), name)
        if reading := scene.readings.get(name):
            naming.keys(())
            return SweepAxis(
                label, "reading", _values(naming, reading.variable.domain.kind, reading.variable.domain), name
            )
        if table := scene.tables.get(name):
            cells = tuple((name, key) for key in naming.keys(table.keys))
            return SweepAxis(label, "table", _values(naming, table.kind, cell_domain(table, scene)), name, cells)
        if name in scene.piles:
            raise naming.refuse(f"{name} is a pile.", "Sweep the table or the parameter that its `start` reads.")
        if variable := scene.variables.get(name):
            cells = tuple((name, key) for key in naming.keys(variable.keys))
            return SweepAxis(label, "fixed", _values(naming, variable.domain.kind, variable.domain), name, cells)
        if name in entries(scene.source.written, "sets"):
            naming.keys(())
            return SweepAxis(label, "set", _sizes(naming, scene.sets[name]), name)
        if name in entries(scene.source.written, "define"):
            naming.keys(())
            with suppress(RulebookError):
                return SweepAxis(label, "define", _values(naming, Kind.NUMBER, None), name)
            return SweepAxis(label, "define", _expressions(naming, scene), name)
    if declaring(rulebook, "define", name):
        raise naming.refuse(f"{name} has parameters, so it has no single value to sweep.")
    known = [
        n
        for s in scenes
        for n in (*s.parameters, *s.readings, *s.tables, *s.variables, *s.sets, *entries(s.source.written, "define"))
    ]
    raise naming.refuse(
        f"There is no parameter, reading, table, set, define, choice, die or state called {name}.",
        did_you_mean(name, known),
    )


def _values(naming: Naming, kind: Kind, allowed: Domain | None) -> tuple[Value, ...]:
    domain = naming.chosen(kind, allowed) or allowed
    if domain is None or domain.size > MOST_POINTS:
        raise naming.refuse("Say which values to try.", "Write them after an =, as in =1..4 or =2,4,8.")
    return tuple(domain)


def _expressions(naming: Naming, scene: Rulebook) -> tuple[Value, ...]:
    for text in _values(naming, Kind.MEMBER, None):
        scene.source.expression(str(text), naming.option)
    return _values(naming, Kind.MEMBER, None)


def _sizes(naming: Naming, domain: Domain) -> tuple[Value, ...]:
    sizes = _values(naming, Kind.NUMBER, None)
    if any(int(size) < 1 or (int(size) > domain.size and not isinstance(domain.values, range)) for size in sizes):
        raise naming.refuse(
            f"These are sizes for {naming.name}, which can keep from 1 to {domain.size} of its members."
        )
    return sizes

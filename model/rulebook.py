"""One rulebook, checked and typed: the model that every engine works from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

from .board import Board
from .claims import Claim
from .contents import Contents
from .expressions import FALSE, TRUE, Expr, Lookup, Node, Read, Settled
from .findings import Finding
from .known import Known
from .rules import Action, Expansion, Hidden, Outcome, Rule, State, Trigger
from .source import Passages, Place, did_you_mean, mistake, no_such
from .statements import Block
from .tables import Table
from .traversal import walk
from .values import Cell, Domain, Value, key_count, show
from .variables import Variable

# The sections whose entries share one namespace.
NAMED = (
    *("parameters", "sets", "tables", "lists", "readings", "choices", "dice", "state"),
    *("define", "paths", "procedures", "outcomes"),
)


def entry_name(section: str, heading: str) -> str:
    """Without the keys or parameters that a declaration writes after it."""
    return re.split(r"[\[(]", heading)[0].strip() if section in (*NAMED, "hidden") else heading


@dataclass(frozen=True)
class Reading:
    variable: Variable  # its domain holds the options
    chosen: Value
    text: str = ""
    missing: bool = False

    @property
    def default(self) -> Value:
        return self.variable.domain.values[0]


@dataclass(frozen=True)
class Pinned:
    """The position that a rulebook has been narrowed to."""

    place: Place
    cells: frozenset[Cell]  # of the set-up
    rolled: Expr  # what it says of those dice that it gives only in part
    is_alone: bool  # no play follows it


class Source(Protocol):
    """The text that a rulebook came from, which can read more text in the same words. Raises RulebookError."""

    @property
    def written(self) -> Mapping[str, object]:
        """The rulebook after `extends`, as plain dictionaries, lists and text."""

    def expression(self, text: str, label: str, *, many: bool = False) -> Expr:
        """As a claim may hold it; with `many`, it may be a collection. `label` stands for the file in a mistake."""

    def claim(self, id: str, fields: Mapping[str, object]) -> Claim:
        """A claim, from the same keys as in a file."""

    def amended(self, overlay: Mapping[str, object]) -> "Rulebook":
        """The rulebook that extends this one with an overlay of plain dictionaries, lists and values."""

    def with_parameters(self, values: Mapping[str, object]) -> "Rulebook":
        """The rulebook with other values for some parameters, as `--set` gives them."""


@dataclass(frozen=True, eq=False)
class Rulebook:
    title: str
    file: str
    source: Source
    parameters: Mapping[str, int] = field(default_factory=dict)
    changed_parameters: Mapping[str, int] = field(default_factory=dict)  # by `--set`, so that no file has them
    sets: Mapping[str, Domain] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    board: Board | None = None
    other_boards: tuple[Board, ...] = ()  # where several bare maps are checked at once
    readings: Mapping[str, Reading] = field(default_factory=dict)
    choices: Mapping[str, Variable] = field(default_factory=dict)
    dice: Mapping[str, Variable] = field(default_factory=dict)
    state: Mapping[str, State] = field(default_factory=dict)
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    rules: Mapping[str, Rule] = field(default_factory=dict)
    actions: Mapping[str, Action] = field(default_factory=dict)
    triggers: Mapping[str, Trigger] = field(default_factory=dict)
    expansions: Mapping[str, Expansion] = field(default_factory=dict)
    end: Expr | None = None
    claims: Mapping[str, Claim] = field(default_factory=dict)  # those of its scenes too
    known: tuple[Known, ...] = ()
    remarks: tuple[Finding, ...] = ()  # findings that came up while the files were read
    passages: tuple[Passages, ...] = ()
    read: tuple[Contents, ...] = ()  # what its data files were taken for
    scenes: Mapping[str, "Rulebook"] = field(default_factory=dict)
    scene: str | None = None  # this one's name, if it is a scene
    afterwards: Block = ()  # runs once the triggers have settled, before `end` is tested; see monitors.py
    keeps_cards: bool = True  # false of a slice that lacks a part of some pile, so that cards come and go
    lists: Mapping[str, Mapping[str, Table]] = field(default_factory=dict)  # their columns; their rows are in `sets`
    position: Pinned | None = None
    hidden: Mapping[str, Hidden] = field(default_factory=dict)
    sides: tuple[Value, ...] = ()  # only with secrets: all that `by` may be, or without any `by`, `seen_by`

    @property
    def has_secrets(self) -> bool:
        return bool(self.hidden) or any(action.secret for action in self.actions.values())

    @property
    def ended(self) -> Expr:
        """Whether play has ended, which with no actions it always has."""
        return TRUE if not self.actions else self.end or FALSE

    @property
    def pinned(self) -> frozenset[Cell]:
        return self.position.cells if self.position else frozenset()

    @property
    def requirements(self) -> list[Rule]:
        return [rule for rule in self.rules.values() if rule.require is not None]

    @property
    def reading_values(self) -> dict[Cell, Value]:
        return {(name, ()): reading.chosen for name, reading in self.readings.items()}

    @property
    def changed_readings(self) -> dict[str, Value]:
        """Those that are not at their default."""
        return {name: each.chosen for name, each in self.readings.items() if each.chosen != each.default}

    @property
    def with_scenes(self) -> tuple["Rulebook", ...]:
        return self, *self.scenes.values()

    def has_parameter(self, name: str) -> bool:
        return any(name in scene.parameters for scene in self.with_scenes)

    @property
    def setup_variables(self) -> dict[str, Variable]:
        return {**self.choices, **self.dice}

    @property
    def state_variables(self) -> dict[str, Variable]:
        return {name: each.variable for name, each in self.state.items()}

    @cached_property
    def piles(self) -> dict[str, Variable]:
        return {name: each for name, each in self.state_variables.items() if each.pile}

    @property
    def variables(self) -> dict[str, Variable]:
        """All that a position can give a value to."""
        return self.setup_variables | self.state_variables

    def setup_cells(self) -> Iterator[tuple[Cell, Variable]]:
        return ((cell, each) for each in self.setup_variables.values() for cell in each.cells())

    @property
    def setup_size(self) -> int:
        """How many cells a set-up has."""
        return sum(key_count(each.keys) for each in self.setup_variables.values())

    @cached_property
    def setters(self) -> Mapping[str, list[Rule]]:
        """The rules that set each outcome."""
        setters: dict[str, list[Rule]] = {name: [] for name in self.outcomes}
        for rule in self.rules.values():
            for name in dict.fromkeys(setting.outcome for setting in rule.settings):
                setters[name].append(rule)
        return setters

    def reach(self, *roots: Node | None) -> Iterator[Node]:
        """Every node that working out the roots can touch: `walk`, and on through outcomes and their rules."""
        entered: set[str] = set()
        pending = [roots]
        while pending:
            for node in walk(*pending.pop()):
                yield node
                if isinstance(node, Settled) and node.outcome not in entered:
                    entered.add(node.outcome)
                    pending.append(self.outcome_parts(node.outcome))

    def outcome_parts(self, name: str) -> tuple[Node | None, ...]:
        """What an outcome's value is worked out from."""
        parts: list[Node | None] = [self.outcomes[name].default]
        for rule in self.setters[name]:
            parts += [rule.when, *(setting for setting in rule.settings if setting.outcome == name)]
        return tuple(parts)

    def variables_in(self, *roots: Node | None) -> list[Variable]:
        """The readings, choices, dice and state that the roots read or assign."""
        return list(dict.fromkeys(node.variable for node in self.reach(*roots) if isinstance(node, Read)))

    def tables_in(self, *roots: Node | None) -> list[Table]:
        return list(dict.fromkeys(node.table for node in self.reach(*roots) if isinstance(node, Lookup)))

    @property
    def machinery(self) -> list[Node]:
        """All that decides which situations there are."""
        ending = [self.end] if self.end else []
        return [*self.requirements, *self.state.values(), *self.actions.values(), *self.triggers.values(), *ending]

    def in_scene(self, name: str | None) -> "Rulebook":
        if name is None or name == self.scene:
            return self
        if name not in self.scenes:
            raise no_such("scene", name, self.scenes)
        return self.scenes[name]

    def under(self, readings: Mapping[str, Value]) -> "Rulebook":
        """The same rulebook, and its scenes, with other options chosen for some readings."""
        books = self.with_scenes
        for name, option in readings.items():
            options = [show(each) for book in books if name in book.readings for each in book._options(name)]
            if not options:
                raise no_such("reading", name, (known for book in books for known in book.readings))
            if show(option) not in options:
                message = f"The reading {name} has no option {show(option)}."
                raise mistake(message, mend=did_you_mean(show(option), options))
        return self._under({name: show(option) for name, option in readings.items()}) if readings else self

    def _options(self, reading: str) -> Domain:
        return self.readings[reading].variable.domain

    def _under(self, chosen: Mapping[str, str]) -> "Rulebook":
        readings = dict(self.readings)
        for name in readings.keys() & chosen.keys():
            for option in self._options(name):
                if show(option) == chosen[name]:
                    readings[name] = replace(readings[name], chosen=option)
        return replace(self, readings=readings, scenes={name: s._under(chosen) for name, s in self.scenes.items()})

"""Two versions of one scene, side by side, and which of their parts are written alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from ....model import expressions as e
from ....model.outcomes import formula
from ....model.rulebook import Rulebook
from ....model.tables import Table
from ....model.values import Cell, Value
from ....model.variables import Variable
from ....model.witness import Line


@dataclass(frozen=True)
class Measure:
    """Something that both versions work out in a situation, such as a score."""

    name: str
    exprs: tuple[e.Expr, e.Expr]
    where_defined: bool = False  # it may be asked of something that it was never meant for
    given: str = ""  # the name of a measure outside which this one means nothing


@dataclass(frozen=True)
class Lead:
    """A line on which the versions may differ. Its set-up is that of one side."""

    line: Line
    side: int
    shortest: bool = True


class Pair:
    """A set-up of one version is taken to the other with each cell that only the other has at its plain value."""

    def __init__(self, first: Rulebook, second: Rulebook) -> None:
        self.books = (first, second)
        self._alike: dict[object, bool] = {}

    @cached_property
    def shared_state(self) -> list[Cell]:
        first, second = (state_cells(book) for book in self.books)
        return [cell for cell in first if cell in second]

    @cached_property
    def _setup_cells(self) -> tuple[dict[Cell, Variable], ...]:
        return tuple(dict(book.setup_cells()) for book in self.books)

    def misfit(self, setup: Mapping[Cell, Value], side: int) -> Cell | None:
        """A cell of the other side's set-up whose value this side has no room for."""
        own, other = self._setup_cells[side], self._setup_cells[1 - side]
        for cell, value in setup.items():
            if not (value in own[cell].domain if cell in own else value == other[cell].domain.plainest):
                return cell
        return None

    def carried(self, setup: Mapping[Cell, Value], side: int) -> dict[Cell, Value]:
        """A set-up that fits, as this side spells it."""
        spelt = (
            (cell, variable.domain.spelling(setup.get(cell, variable.domain.plainest)))
            for cell, variable in self._setup_cells[side].items()
        )
        return {cell: value for cell, value in spelt if value is not None}

    @cached_property
    def setups_alike(self) -> bool:
        return all(self._section_alike(name) for name in ("choices", "dice", "requirements", "state"))

    @cached_property
    def changed_actions(self) -> list[str]:
        first, second = (book.actions for book in self.books)
        return [id for id in {**first, **second} if not self.alike(first.get(id), second.get(id))]

    @cached_property
    def triggers_alike(self) -> bool:
        return self.alike(*(tuple(book.triggers.values()) for book in self.books))

    @cached_property
    def play_alike(self) -> bool:
        ends_alike = self.alike(*(book.ended for book in self.books))
        return self.setups_alike and ends_alike and self.triggers_alike and not self.changed_actions

    def _section_alike(self, name: str) -> bool:
        return self.alike(*(getattr(book, name) for book in self.books))

    def alike(self, *parts: object) -> bool:
        """Whether a part of the first and one of the second are the same all the way down, and so mean the same."""
        left, right = parts
        if isinstance(left, e.Node | Table | Variable):
            if type(left) is not type(right):
                return False
            if parts not in self._alike:
                self._alike[parts] = self._compared(left, right)
            return self._alike[parts]
        if isinstance(left, Mapping) and isinstance(right, Mapping):
            return list(left) == list(right) and all(self.alike(left[key], right[key]) for key in left)
        if isinstance(left, tuple | list) and isinstance(right, Sequence):
            return len(left) == len(right) and all(map(self.alike, left, right))
        return left == right

    def _compared(self, left: e.Node | Table | Variable, right: object) -> bool:
        if isinstance(left, Table):
            return all(getattr(left, n) == getattr(right, n) for n in ("keys", "default", "contested", "cells"))
        if isinstance(left, Variable):
            chosen = [book.reading_values.get((left.name, ())) for book in self.books]
            names = ("name", "role", "keys", "domain", "draw")
            return chosen[0] == chosen[1] and all(getattr(left, name) == getattr(right, name) for name in names)
        if not all(self.alike(getattr(left, f.name), getattr(right, f.name)) for f in fields(left) if not f.kw_only):
            return False
        if isinstance(left, e.Settled):
            return self._outcome_alike(left.outcome)
        return not isinstance(left, e.Apply) or self._boards_alike

    def _outcome_alike(self, name: str) -> bool:
        if name not in self._alike:
            first, second = (book.outcomes[name] for book in self.books)
            self._alike[name] = first.keys == second.keys and self.alike(*(formula(b, name) for b in self.books))
        return self._alike[name]

    @cached_property
    def _boards_alike(self) -> bool:
        first, second = (book.board and (book.board.spaces, book.board.neighbours) for book in self.books)
        return first == second


def state_cells(rulebook: Rulebook) -> dict[Cell, Variable]:
    return {cell: state.variable for state in rulebook.state.values() for cell in state.variable.cells()}

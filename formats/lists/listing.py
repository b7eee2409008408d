"""A list, with what each of its columns was taken for."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from ...model.findings import Finding
from ..sheets.grids import Grid
from . import headings as h
from .columns import Column, keys_of


@dataclass(eq=False)
class Listing:
    name: str
    grid: Grid  # a row for each entry, and no others
    columns: list[Column]
    is_list: bool = True  # or a table, grid or board, whose words may name what a list holds
    is_grouped: bool = False  # by headings between its rows, or by cells that stand for the rows below
    sections: Column | None = None  # the heading that each row stands under
    title: Column | None = None  # the entries' names
    id: Column | None = None
    copies: Column | None = None
    counts: list[int] = field(default_factory=list)  # the copies of each row
    key: list[Column] = field(default_factory=list)  # the id or name comes last, after what it is unique within
    notes: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    repeats: list[Finding] = field(default_factory=list)  # kept apart, since another sheet may account for them

    @property
    def size(self) -> int:
        return len(self.grid.rows)

    @property
    def label(self) -> str:
        return label_of(self.grid, self.name)

    @cached_property
    def words(self) -> str:
        return h.plain(self.name)

    @cached_property
    def is_named_as_user(self) -> bool:
        """As a set-up, a schedule or a deck list, which use what another sheet defines."""
        return bool(h.SETUP_SHEET.search(self.words) or h.SCHEDULE_SHEET.search(self.words))

    @cached_property
    def shape(self) -> frozenset[str]:
        """Equal for two parts of one list, such as two decks or two scenarios."""
        return frozenset(column.words for column in self.columns if not h.REMARK.search(column.words))

    @cached_property
    def places(self) -> list[Column]:
        """The columns that say where and when, as those of a set-up or a schedule do."""
        return [column for column in self.columns if column.is_called(h.PLACE, h.TIME) and column is not self.title]

    @cached_property
    def keys(self) -> list[tuple[str, ...]]:
        return keys_of(self.key) if self.key else [()] * self.size

    def called(self, row: int) -> str:
        """What a message calls an entry."""
        names = (column.texts[row] for column in (self.title, self.id, *self.key[-1:]) if column)
        return next(filter(None, names), f"row {self.grid.rows[row][0].row}")


def label_of(grid: Grid, name: str) -> str:
    """How a message about another sheet names this one."""
    origin = grid.sheet.origin
    return (
        f"the sheet {name}" if origin.prefix or grid.sheet.name == name != PurePath(origin.file).stem else origin.file
    )

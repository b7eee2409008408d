"""What the user has said of some bare files, in place of a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import cast, get_args

from ...model.contents import DataKind
from ...model.source import Place, did_you_mean, mistake
from ...model.values import listing as in_words
from ..sheets.names import fold
from .columns import Column
from .listing import Listing


@dataclass
class Wishes:
    """A wish is for every sheet that it fits, and has to fit one."""

    kinds: Sequence[str] = ()  # KIND, or NAME=KIND for one file or sheet
    die: str | None = None
    key: Sequence[str] = ()
    copies: str | None = None  # or "none"
    costs: Sequence[str] = ()
    gains: Sequence[str] = ()
    within: Sequence[str] = ()
    compared: bool = False
    _met: set[str] = field(default_factory=set)
    _headings: dict[str, None] = field(default_factory=dict)
    _sheets: dict[str, None] = field(default_factory=dict)

    @property
    def _columns(self) -> dict[str, Sequence[str]]:
        copies = [self.copies] if self.copies and fold(self.copies) != "none" else []
        return {"key": self.key, "copies": copies, "cost": self.costs, "gain": self.gains, "within": self.within}

    @property
    def ranking(self) -> tuple[Sequence[str], ...]:
        return self.costs, self.gains, self.within

    def kind_of(self, file: str, sheet: str) -> DataKind | None:
        """A wish that names the sheet beats one for its file, and that one for all."""
        names = [sheet, file, PurePath(file).name, PurePath(file).stem]
        self._sheets |= dict.fromkeys(filter(None, names[::2]))
        asked: dict[str, DataKind] = {}
        for wish in self.kinds:
            name, _, kind = wish.rpartition("=")
            if (kind := kind.strip().lower()) not in get_args(DataKind):
                raise mistake(f"{kind} is no kind of sheet.", Place("--as"), did_you_mean(kind, get_args(DataKind)))
            asked[fold(name)] = cast(DataKind, kind)
            if not name or fold(name) in map(fold, names):
                self._met.add(wish)
        return next((asked[fold(name)] for name in (*filter(None, names), "") if fold(name) in asked), None)

    def columns(self, flag: str, listing: Listing) -> list[Column]:
        """All that the flag names, or none."""
        return self._found(self._columns[flag], listing.columns)

    def copies_in(self, columns: Sequence[Column]) -> Column | None:
        return next(iter(self._found(self._columns["copies"], columns)), None)

    def _found(self, names: Sequence[str], columns: Sequence[Column]) -> list[Column]:
        self._headings |= dict.fromkeys(column.heading for column in columns)
        known = {fold(column.heading): column for column in reversed(columns)}
        parts = [part for name in names for part in ([name] if fold(name) in known else name.split(","))]
        if not all(fold(part) in known for part in parts):
            return []
        self._met.update(names)
        return [known[fold(part)] for part in parts]

    def check_met(self) -> None:
        for wish in self.kinds:
            if wish not in self._met:
                name = wish.rpartition("=")[0]
                raise mistake(f"No file or sheet is called {name}.", Place("--as"), did_you_mean(name, self._sheets))
        known = set(map(fold, self._headings))
        for flag, names in self._columns.items():
            if not self._met.issuperset(names):
                parts = [part.strip() for name in names for part in name.split(",")]
                if not (name := next((part for part in parts if fold(part) not in known), "")):
                    raise mistake(f"No one list has the columns {in_words(parts)}.", Place(f"--{flag}"))
                mend = did_you_mean(name, self._headings) if known else "Nothing was read as a list: see --as."
                raise mistake(f"No list has a column {name}.", Place(f"--{flag}"), mend)
        if (self.costs or self.gains) and not self.compared:
            raise mistake(f"No one list has the columns {in_words([*self.costs, *self.gains])}.", Place("--cost"))
        if self.within and not self.compared:
            raise mistake("--within says which cards to compare.", Place("--within"), "Give --cost or --gain too.")

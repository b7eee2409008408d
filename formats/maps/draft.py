"""What is gathered from a map file, whatever its format: spaces, borders, and tables about them."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ...model.board import Board, Border
from ...model.contents import Contents
from ...model.findings import Finding, cite
from ...model.source import Passages, Place, mistake
from ...model.tables import Table
from ...model.tiling import Tiling
from ...model.values import Domain, Key, Kind, Value, kind_of, show
from ..common.fields import as_whole
from ..sheets.names import Remarks, Spellings

Named = tuple[str, Place]
Beside = Callable[[str, Place], tuple[bytes, str]]  # opens a file that a map names, and gives its contents and label
NOBODY = "Nobody"


class MapDraft:
    """A reader first defines the spaces, all at once, and then says what it knows of them."""

    spaces: Domain

    def __init__(
        self, file: str, name: str, declared: Domain | None, aliases: Mapping[str, str], beside: Beside
    ) -> None:
        self.file, self.beside = file, beside
        self.tiling: Tiling | None = None
        self.remarks: Remarks = {}
        self.sets: dict[str, Domain] = {}
        self.tables: dict[str, Table] = {}
        self.passages: list[Passages] = []
        self.read: list[Contents] = []
        self.apart: set[Value] = set()
        self.positions: dict[Value, tuple[int, int]] = {}
        self._name, self.declared, self._aliases = name, declared, aliases
        self._borders: list[Border] = []
        self._places: dict[Value, Place] = {}

    def define(self, spaces: Sequence[Named], *, once_each: bool = True, own: tuple[Value, ...] = ()) -> None:
        """`own` holds their values, if those are not their names."""
        if not spaces:
            raise mistake("This map has no spaces.", Place(self.file))
        self.spaces = self.declared or (
            Domain(own, self._name) if own else self._own_domain([name for name, _ in spaces])
        )
        self._values = {show(space): space for space in self.spaces}
        what = f"in {self.declared}" if self.declared else "a space of this map"
        self._names = Spellings(self._values, what, self._aliases)
        for name, place in spaces:
            space = self.space(name, place)
            if space is not None and (first := self._places.setdefault(space, place)) is not place and once_each:
                message = f"The space {name} is defined twice, first at {cite(first, place)}."
                self.remark(Finding("duplicate", message, place, subjects=(name,), advice="Rename or remove one."))

    def _own_domain(self, names: Sequence[str]) -> Domain:
        unique = dict.fromkeys(self._aliases.get(name, name) for name in names)
        numbers = [number for name in unique if (number := as_whole(name)) is not None and str(number) == name]
        return Domain(tuple(numbers) if len(numbers) == len(unique) else tuple(unique), self._name)

    def find(self, name: str) -> Value | None:
        return self._values.get(self._names.find(name) or "")

    def space(self, name: str, place: Place) -> Value | None:
        """As `find`, but a name that is unknown or misspelt is remarked on."""
        return self._values.get(self._names.read(name, place, self.remarks) or "")

    def join(self, start: Named, end: Named, *, both_ways: bool, route: str = "", is_arrow: bool = False) -> Key | None:
        first, second = self.space(*start), self.space(*end)
        if first is None or second is None:
            return None
        self._borders.append(Border(first, second, end[1], both_ways, route, is_arrow))
        return first, second

    def border(self, start: Value, end: Value, place: Place, route: str = "") -> None:
        """A border both ways, between spaces that are known."""
        self._borders.append(Border(start, end, place, True, route))

    def remark(self, *findings: Finding) -> None:
        self.remarks.update(dict.fromkeys(findings))

    def says(self, *notes: str, checks: tuple[str, ...] = ()) -> None:
        """What the file was taken for, and what is checked in it besides its borders."""
        self.read.append(Contents(self.file, "board", self.spaces.size, checks=checks, notes=notes))

    def add_set(self, name: str, members: Iterable[str]) -> Domain:
        self.sets[name] = Domain(tuple(dict.fromkeys(members)), name)
        return self.sets[name]

    def add_table(
        self, name: str, keys: tuple[Domain, ...], entries: Iterable[tuple[Key, Value]], type: Domain | None = None
    ) -> None:
        """A table that has no value where the entries are silent, or disagree."""
        cells: dict[Key, Value] = {}
        contested = frozenset(key for key, value in entries if cells.setdefault(key, value) != value)
        if cells:
            kind = kind_of(next(iter(cells.values())))
            if kind is Kind.MEMBER and type is None:
                type = Domain(tuple(dict.fromkeys(cells.values())))
            cells = {key: value for key, value in cells.items() if key not in contested}
            self.tables[name] = Table(
                name, keys, kind, cells, contested, type=type, place=Place(self.file), partial=True
            )

    def board(self) -> Board:
        place = Place(self.file)
        return Board(
            self.spaces, tuple(self._borders), place, self._places, frozenset(self.apart), self.positions, self.tiling
        )

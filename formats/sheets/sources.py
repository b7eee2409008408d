"""The `file`, `sheet` and `aliases` that tables, sets and boards share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from ...model.source import RulebookError, did_you_mean, mistake
from ...model.values import listing
from ..common.fields import one_or_more, text, words_under
from ..common.files import Leave, label, read_bytes
from ..common.tree import Tree
from .grids import Grid, read_grids
from .names import fold

T = TypeVar("T")


def read_named(found: Mapping[str, Tree], leave: Leave, name: str, attempt: Callable[[Grid], T]) -> list[T]:
    """What `attempt` makes of each part of the table called `name`, in each file."""
    files = one_or_more(found["file"], "`file`")
    if not files:
        raise mistake("`file` needs a path.", found["file"].place)
    paths = [leave.path(file) for file in files]
    return [part for path in paths for part in choose(read_grids(read_bytes(path), label(path)), found, name, attempt)]


def choose(grids: Sequence[Grid], found: Mapping[str, Tree], name: str, attempt: Callable[[Grid], T]) -> list[T]:
    """Of the sheets that `attempt` can use, the one named under `sheet`, the only one, or the one called `name`."""
    sheets: dict[str, list[Grid]] = {}
    for grid in grids:
        sheets.setdefault(grid.sheet.name, []).append(grid)
    if "sheet" in found:
        asked = text(found["sheet"], "`sheet`")
        if not (parts := [grid for grid in grids if fold(grid.sheet.name) == fold(asked.value)]):
            message = f"{grids[0].place.file} has no table on a sheet called {asked.value}."
            raise mistake(message, asked.place, did_you_mean(asked.value, filter(None, sheets)))
        return [attempt(grid) for grid in parts]
    usable, refusals = {}, []
    for sheet, parts in sorted(sheets.items(), key=lambda item: -len(item[1][0].header) * len(item[1][0].rows)):
        try:
            usable[sheet] = [attempt(grid) for grid in parts]
        except RulebookError as refusal:
            refusals.append(refusal)
    if not usable:
        raise refusals[0]
    chosen = [sheet for sheet in usable if fold(sheet) == fold(name)] or list(usable)
    if len(chosen) > 1:
        message = f"{name} could be on the sheet {listing(chosen, 'or')}."
        raise mistake(message, found["file"].place, "Say which with `sheet`.")
    return usable[chosen[0]]


def aliases_in(found: Mapping[str, Tree], members: Collection[str] | None) -> dict[str, str]:
    """`members` is None where the file itself defines them."""
    aliases = words_under(found, "aliases")
    for member in aliases.values():
        if members is not None and member.value not in members:
            mend = did_you_mean(member.value, members)
            raise mistake(f"An alias stands for a member, and {member.value} is not one.", member.place, mend)
    return {alias: member.value for alias, member in aliases.items()}

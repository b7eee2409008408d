"""A declared name with its keys: a cell of a variable, a table, an outcome or a list, or a whole pile."""

from collections.abc import Sequence
from dataclasses import replace

from ....model import expressions as e
from ....model.expressions import Expr, Type
from ....model.source import Place, did_you_mean, mistake
from ....model.tables import Table
from ....model.values import Domain, Kind, Rows, plural, show_heading
from ...common.fields import already_reported
from .. import scope as t
from ..names import Names
from ..pile_words import PileWords


class References:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._cell_types: dict[Table, Type] = {}

    def column(self, row: Expr, title: str, place: Place) -> Expr:
        """`r.hex`. A number that is not known for a row of any one list will do, if only one has such a column."""
        lists = self._names.columns
        if row.type.many:
            mend = f"For all of a column, write (r.{title} for r in {row.place.quote})."
            raise mistake(f"`{row.place.quote}` is a collection, and only one row has a cell.", place, mend)
        if isinstance(row.type.among, Rows):
            owner = row.type.among.list_name
        elif lists.keys() != self._names.draft.sections["lists"].keys():
            raise already_reported()
        else:
            owners = [name for name in lists if title in lists[name]]
            if row.type.kind is not Kind.NUMBER or len(owners) != 1 or (row.type.among and row.type.among.name):
                mend = f"Take the row from a list, as in `for r in {next(iter(lists))}`. For a key, write name[key]."
                raise mistake(f"`{row.place.quote}` is not known to be a row of a list.", row.place, mend)
            (owner,) = owners
        if (table := lists[owner].get(title)) is None:
            mend = f"{did_you_mean(title, lists[owner])} Only those under `columns` are read."
            raise mistake(f"The list {owner} has no column {title}.", place, mend.strip())
        return e.Lookup((row,), table, type=self._cells(table), place=place)

    def indexed(self, name: str, index: tuple[Expr, ...], place: Place, locals: Sequence[str] = ()) -> Expr:
        names = self._names
        if words := names.piles.get(name):
            return self._pile(words, index, place)
        if name in names.pools and len(index) == len((pool := names.variables[name]).keys) - 1:
            die = e.Local("each die", type=e.type_of(pool.keys[-1]))
            face = e.read(pool, *self.keyed(name, index, pool.keys[:-1], place), die, place=place)
            return e.Generator(
                (e.Clause(die.name, e.members(pool.keys[-1])),), face, type=face.type.collected, place=place
            )
        if variable := names.variables.get(name):
            return e.read(variable, *self.keyed(name, index, variable.keys, place), place=place)
        if table := names.tables.get(name):
            return e.Lookup(self.keyed(name, index, table.keys, place), table, type=self._cells(table), place=place)
        if name in names.outcomes:
            heading, domain = names.outcomes[name]
            return e.Settled(self.keyed(name, index, heading.keys, place), name, type=e.type_of(domain), place=place)
        if name in locals or name in names.members or name in names.sets or name in names.parameters:
            raise mistake(f"{name} has no keys.", place)
        if names.section_of(name) == "define":
            raise mistake(f"{name} is a define, so it takes round brackets.", place, f"Write {name}(...).")
        if names.section_of(name) == "paths":
            raise path_has_no_value(name, place)
        if names.section_of(name) == "procedures":
            raise mistake(f"{name} is a procedure, so it has no value.", place, "Call it as a statement in a `do`.")
        raise names.unknown(name, replace(place, quote=name), [*locals, "true", "false"])

    def _pile(self, words: PileWords, index: tuple[Expr, ...], place: Place) -> Expr:
        """With one key more, the copies of that card."""
        name = words.variable.name
        if len(index) != len(words.domains) + 1:
            return words.view(self.keyed(name, index, words.domains, place), place).items
        *keys, card = self.keyed(name, index, [*words.domains, words.pile.cards], place)
        return words.view(tuple(keys), place).copies(card)

    def keyed(self, name: str, index: tuple[Expr, ...], keys: Sequence[Domain], place: Place) -> tuple[Expr, ...]:
        if len(index) != len(keys):
            wanted = f"{len(keys)} {plural('key', len(keys))}" if keys else "no key"
            mend = f"It is declared as {show_heading(name, keys)}."
            if len(keys) == 1 and not index:
                mend += f" For all of them, write a generator such as ({name}[x] for x in ...)."
            raise mistake(f"{name} takes {wanted}, not {len(index)}.", place, mend)
        return tuple(t.fitting(part, key, f"A key of {name}") for part, key in zip(index, keys, strict=True))

    def _cells(self, table: Table) -> Type:
        if table not in self._cell_types:
            among = table.type
            if among is None and table.kind is Kind.MEMBER:
                values = [*table.cells.values(), *(row.value for row in table.rows), table.default]
                among = self._names.home(Domain(tuple(dict.fromkeys(each for each in values if each is not None))))
            self._cell_types[table] = Type(table.kind, among)
        return self._cell_types[table]


def path_has_no_value(name: str, place: Place) -> Exception:
    mend = f"Give it last to reaches, distance, within, groups or longest_trail, as in reaches(a, b, {place.quote})."
    return mistake(f"{name} is a path, so it has no value of its own.", place, mend)

"""The findings that a designer accepts, and the cases of one hazard that their entries tell apart."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from .expressions import Hazard
from .source import Place
from .tables import Span, Table, show_span
from .values import Cell, Key

Root = tuple[str, tuple[str, ...]]  # a gap, overlap or conflict that play runs into: its code, and its rules


@dataclass(frozen=True)
class Known:
    id: str
    code: str
    reason: str
    rules: tuple[str, ...]
    subjects: tuple[str, ...]
    place: Place
    keys: tuple[str, ...] = ()  # the subjects that are not declared names
    ordered: bool = False  # it names something for which [a, b] and [b, a] are different cells

    def names_rules(self, rules: Collection[str]) -> bool:
        return _narrowed(self.rules, rules)

    def names_subjects(self, subjects: Collection[str]) -> bool:
        """For what is about no cell. A key cannot pick out some cases of such a fault, and must not accept all."""
        if self.keys and self.code in ("undefined", "out-of-range"):
            return set(self.subjects) <= set(subjects)
        return _narrowed(self.subjects, subjects)

    def names_every_circle(self, triggers: set[str]) -> bool:
        return self.code == "endless" and all(triggers <= {*ids} for ids in (self.rules, self.subjects) if ids)

    def names_cell(self, name: str, key: Sequence[Span]) -> bool:
        """The keys that are listed are some parts of this cell's key, or all the parts of several."""
        words = [word for word in self.keys if word != name] if name in self.subjects else self.subjects
        if name in self.subjects and not key:
            return True
        if self.ordered and len(words) == len(key):
            return all(map(_names, words, key))
        return all(any(_names(word, part) for part in key) for word in words) or (
            name in self.subjects and all(any(_names(word, part) for word in words) for part in key)
        )


def _narrowed(listed: Collection[str], found: Collection[str]) -> bool:
    """An entry can name some of what one finding is about, or all that several are about."""
    return not listed or set(listed) <= set(found) or (bool(found) and set(found) <= set(listed))


@cache
def numbers_named(word: str) -> range:
    """What `3`, `3..5` or `true` stands for as a key that is no member."""
    ends = re.fullmatch(r"(-?\d{1,4000})(?:\.\.(-?\d{1,4000}))?", {"true": "1", "false": "0"}.get(word, word))
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else range(0)


def _names(word: str, part: Span) -> bool:
    if isinstance(part, str):
        return word == part
    run = numbers_named(word)
    if isinstance(part, range):
        return word == show_span(part) or (part.start in run and part.stop - 1 in run)
    return part.denominator == 1 and int(part) in run


def told_apart(known: Sequence[Known], site: Hazard, name: str, key: Sequence[Span], *roots: Root) -> Hazard:
    """A hazard as it is met at one cell. It is marked with each entry that may accept it for some rule or action,
    and, if all of its roots are accepted, with one entry that does so."""
    codes = {site.code, *(code for code, _ in roots)}
    entries = [each for each in known if each.code in codes and each.names_cell(name, key)]
    causes = [_first(each for each in entries if each.code == code and each.names_rules(ids)) for code, ids in roots]
    own = [each.id for each in entries if each.code == site.code]
    return site._replace(known=(*own, min(causes)) if causes and all(causes) else tuple(own))


def hole_told_apart(known: Sequence[Known], site: Hazard, table: Table, key: Key) -> Hazard:
    """The same for a cell of a table that has no value."""
    if key in table.barred:
        return told_apart(known, site, table.name, key)
    if (cause := table.unreadable.get(key)) is None:
        return told_apart(known, site, table.name, key, ("overlap" if key in table.contested else "gap", ()))
    entries = (each for each in known if each.code == cause.code and each.names_rules(()))
    root = _first(each for each in entries if each.names_subjects(cause.subjects))
    hazard = told_apart(known, site, table.name, key)
    return hazard._replace(known=(*hazard.known, root)) if root else hazard


def _first(entries: Iterable[Known]) -> str:
    return next((each.id for each in entries), "")


def may_overflow(known: Sequence[Known], id: str, cell: Cell) -> bool:
    """Whether an action or a trigger may leave a cell out of range. Such cells are checked last, so they hide none."""
    return any(each.code == "out-of-range" and each.names_rules([id]) and each.names_cell(*cell) for each in known)


def circle_told_apart(known: Sequence[Known], site: Hazard, triggers: Collection[str]) -> Hazard:
    entries = (each for each in known if each.code == site.code and each.names_rules(triggers))
    return site._replace(known=tuple(each.id for each in entries if each.names_subjects(triggers)))

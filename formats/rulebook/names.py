"""The one namespace of a rulebook, and the reading of domains and keyed names."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, combinations

from ...model.board import Board
from ...model.contents import Contents
from ...model.findings import Finding
from ...model.rulebook import NAMED
from ...model.source import Passages, Place, RulebookError, did_you_mean, mistake
from ...model.tables import Table
from ...model.values import BOOL, Domain, Kind, Value, key_count, show
from ...model.variables import Variable
from ..common.fields import TRUTHS, already_reported, as_whole, text
from ..common.files import Leave
from ..common.tree import Items, Pairs, Text, Tree
from .draft import Draft
from .pile_words import PileWords

MOST_CELLS = 1_000_000
MOST_CELLS_IN_ALL = 2_000_000
GRAMMAR = frozenset({"and", "or", "not", "if", "elif", "else", "for", "in", *TRUTHS})
_SINGULAR = {"sets": "set", "tables": "table", "readings": "reading", "choices": "choice", "dice": "die"} | {
    "parameters": "parameter",
    "state": "part of the state",
    "lists": "list",
    "define": "define",
    "paths": "path",
    "procedures": "procedure",
    "outcomes": "outcome",
}
_RANGE = re.compile(r"([-+]?\d+)\s*\.\.\s*([-+]?\d+)")
_TWICE = "Take one out. Where a die or a deck repeats a value, number its faces or cards, and look them up in a table."
_EMPTY = "A range runs from its lowest number to its highest, so check the parameters."
_KEYED = re.compile(r"([^\[\]]*?)(?:(?<!\s)\s*)?(?:\[(.*)\])?", re.DOTALL)


@dataclass(frozen=True)
class Heading:
    """`name[Key, x in Key]`. A key that is given no name gets one that no expression can spell."""

    name: str
    keys: tuple[Domain, ...]
    key_names: tuple[str, ...]
    place: Place
    is_called: bool = False  # `name(x in Key)`, for an outcome


@dataclass
class Names:
    """Filled section by section. A declared name that is in none of the maps had a mistake of its own."""

    draft: Draft
    leave: Leave
    members: dict[str, Place] = field(default_factory=dict)
    dropped: set[Value] = field(default_factory=set)  # members that an overlay has taken out of a set
    parameters: dict[str, int] = field(default_factory=dict)
    sets: dict[str, Domain] = field(default_factory=dict)
    inline: dict[Domain, None] = field(default_factory=dict)  # the domains that are written out in place
    tables: dict[str, Table] = field(default_factory=dict)
    columns: dict[str, dict[str, Table]] = field(default_factory=dict)  # of each entry of the `lists` section
    board: Board | None = None
    variables: dict[str, Variable] = field(default_factory=dict)
    piles: dict[str, PileWords] = field(default_factory=dict)
    pools: set[str] = field(default_factory=set)  # dice whose last key numbers the dice of a pool
    outcomes: dict[str, tuple[Heading, Domain]] = field(default_factory=dict)
    remarks: list[Finding] = field(default_factory=list)
    passages: list[Passages] = field(default_factory=list)
    read: list[Contents] = field(default_factory=list)  # a sheet may be there once for each name that reads it
    lost: set[str] = field(default_factory=set)  # the members of a set that had a mistake
    supplied: set[str] = field(default_factory=set)  # a grid's directions and their set, which a local may hide
    lacks_grid: bool = False  # it had a mistake, so there is no telling which names it would have declared
    cells: int = 0
    work_out: Callable[[Text, str], int] = field(init=False)  # the checker's, for sums of parameters

    def whole(self, tree: Tree, what: str) -> int:
        """A whole number, which may be worked out from parameters. `what` starts a sentence."""
        written = text(tree, what)
        number = as_whole(written.value.strip())
        return self.work_out(written, what) if number is None else number

    def uses_parameter(self, written: Text) -> bool:
        return any(word in self.draft.sections["parameters"] for word in re.findall(r"\w+", written.value))

    def span(self, written: Text) -> range | None:
        """`lo..hi`, if that is its form."""
        low, dots, high = written.value.partition("..")
        if not (low.strip() and high.strip(" .")) or ".." in high or high.startswith("."):
            return None
        ends = written.part(0, len(low)), written.part(len(low + dots), len(written.value))
        first, last = (self.whole(end, "The end of a range") for end in ends)
        return range(first, last + 1)

    def count_cells(self, more: int, place: Place) -> None:
        """What the tables and keyed names hold between them."""
        self.cells += more
        if self.cells - more > MOST_CELLS_IN_ALL:
            raise already_reported()
        if self.cells > MOST_CELLS_IN_ALL:
            message = f"With this, the rulebook has more than the limit of {MOST_CELLS_IN_ALL:,} cells in all."
            raise mistake(message, place, "Use smaller domains.")

    @cached_property
    def asked_for(self) -> set[str]:
        """The values that any `where` names, and which are therefore no slips."""
        entries = (tree for section in ("sets", "tables", "lists") for _, _, tree in self.draft.entries(section))
        filters = (tree.get("where") for tree in entries if isinstance(tree, Pairs))
        wanted = (tree for each in filters if isinstance(each, Pairs) for _, tree in each)
        items = (item for tree in wanted for item in (tree.items if isinstance(tree, Items) else [tree]))
        return {item.value for item in items if isinstance(item, Text)}

    def remark(self, findings: Iterable[Finding]) -> None:
        """Several tables may read one file, and what is odd in it is said once."""
        self.remarks[:] = dict.fromkeys([*self.remarks, *findings])

    def section_of(self, name: str) -> str | None:
        for section in NAMED:
            if name in self.draft.sections[section]:
                return section
        return "tables" if name in self.tables else "sets" if name in self.sets else None

    def describe(self, name: str) -> str | None:
        """What a name already stands for, as in "a table"."""
        if name in self.supplied:
            return None
        section = self.section_of(name)
        if section is None:
            return "a member of a set" if name in self.members else None
        return f"{'an' if section == 'outcomes' else 'a'} {_SINGULAR[section]}"

    def all(self) -> list[str]:
        declared = (name for section in NAMED for name in self.draft.sections[section])
        return [*declared, *self.tables, *self.sets, *self.members]

    def check_name(self, name: str, place: Place) -> None:
        if not name.isidentifier() or name in GRAMMAR:
            mend = "Use letters, digits and underscores, and start with a letter."
            raise mistake(f"`{name}` cannot be used as a name.", place, "Choose another." if name in GRAMMAR else mend)

    def check_local(self, name: str, place: Place) -> None:
        self.check_name(name, place)
        if meaning := self.describe(name):
            raise mistake(f"{name} is already {meaning}, so it cannot be a local name.", place, "Choose another name.")

    def supply(self, name: str, domain: Domain, members: Iterable[str], place: Place) -> None:
        """A built-in set and members, each of which gives way to a name of the designer's."""
        if not self.section_of(name):
            self.sets[name] = domain
            self.supplied.add(name)
        for member in (each for each in members if not self.section_of(each)):
            self.members[member] = place
            self.supplied.add(member)

    def declare_member(self, name: str, place: Place) -> None:
        if name in self.supplied:
            self.supplied.remove(name)
            self.sets.pop(name, None)
        if self.section_of(name):
            mend = "Declared names and members share one namespace, so rename one of them."
            raise mistake(f"{name} is already {self.describe(name)}, so it cannot be a member too.", place, mend)
        self.members.setdefault(name, place)

    def listed(self, items: Sequence[Text], place: Place, name: str = "") -> Domain:
        """A list of members, which it declares; or of whole numbers; or of true and false."""
        if not items:
            raise mistake("A list of members needs at least one.", place)
        values: list[Value | None] = [self.parameters.get(item.value, as_whole(item.value)) for item in items]
        if None in values:
            values = [TRUTHS.get(item.value) for item in items]
        if None in values:
            values = [item.value for item in items]
        self.lost.update(item.value for item in items)
        seen: dict[Value, None] = {}
        for item, value in zip(items, values, strict=True):
            assert value is not None
            if value == "" or _RANGE.fullmatch(item.value):
                mend = "Write a range without brackets, as in 1..6." if value else "Take out the stray comma or dash."
                raise mistake(f"`{item.value}` cannot be a member.", item.place, mend)
            if value in seen:
                raise mistake(f"{item.value} is listed twice.", item.place, _TWICE)
            if isinstance(value, str):
                self.declare_member(value, item.place)
            seen[value] = None
        if self.board and all(len(item.value) == 4 for item in items) and all(v in self.board.spaces for v in seen):
            seen = dict.fromkeys(map(self.board.spaces.alike, seen))
        domain = Domain(tuple(seen), name)
        if not name:
            self.inline[domain] = None
        return domain

    def domain(self, tree: Tree, name: str = "") -> Domain:
        """`bool`, `lo..hi`, `dN`, a set's name, or a list of members."""
        if isinstance(tree, Items):
            return self.listed([text(item, "A member") for item in tree.items], tree.place, name)
        return self.domain_in(text(tree, "A domain"), 0, len(text(tree, "A domain").value), name)

    def domain_in(self, whole: Text, start: int, end: int, name: str = "", is_key: bool = False) -> Domain:
        part = whole.part(start, end)
        written, place = part.value, part.place
        if written in self.sets:
            return Domain(self.sets[written].values, name) if name else self.sets[written]
        if self.section_of(written) in ("sets", "lists") or self.lacks_grid:
            raise already_reported()
        if is_one_list(written):
            parts = [Text(part.strip(" \"'"), place, whole.document) for part in written[1:-1].split(",")]
            return self.listed(parts, place, name)
        domain = built_in_domain(written, place)
        if domain is None and (span := self.span(part)) is not None:
            if span.start >= span.stop:
                raise mistake(f"{written} is {span.start}..{span.stop - 1} here, which is empty.", place, _EMPTY)
            domain = Domain(span)
        if domain is None and self.section_of(written) == "parameters":
            raise mistake(f"{written} is a number, not a domain.", place, f"Did you mean 1..{written}?")
        if domain is None:
            sets = [*self.draft.sections["sets"], *self.sets]
            if is_key and len(written) == 1 and written.islower():  # as `hidden` names a key
                example = next((each for each in sets if each.lower().startswith(written)), next(iter(sets), "1..6"))
                mend = f"A key needs a set or a range. To give it a name as well, write `{written} in {example}`."
                raise mistake(f"`{written}` is not a domain.", place, mend)
            mend = did_you_mean(written, [*sets, "bool"])
            mend = mend if mend.startswith("Did") else "Write bool, lo..hi, dN, a set's name or a list of members."
            raise mistake(f"`{written}` is not a domain.", place, mend)
        return Domain(domain.values, name or domain.name)

    def heading(self, key: Text, *, counted: bool = True) -> Heading:
        """A table is not `counted` here, since it takes room only for the cells that are written."""
        match = _KEYED.fullmatch(key.value)
        if match is None:
            raise mistake(f"`{key.value}` is not a name.", key.place, "Write `name` or `name[Key, ...]`.")
        self.check_name(match[1], key.place)
        keys: list[Domain] = []
        key_names = []
        for part in re.finditer(r"(?:\s*(\w+)\s+in\s)?((?:\[[^\]]*\]|\([^()]*\)|[^,])+)", match[2] or ""):
            if part[1]:
                self.check_local(part[1], key.place)
            key_names.append(part[1] or f"key {len(keys)}")
            start, end = (match.start(2) + at for at in part.span(2))
            keys.append(self.domain_in(key, start, end, is_key=not part[1]))
        if len(set(key_names)) < len(key_names):
            raise mistake("Two keys have the same name.", key.place)
        check_size(keys, f"{match[1]} would have", key.place)
        if counted:
            self.count_cells(key_count(keys), key.place)
        return Heading(match[1], tuple(keys), tuple(key_names), key.place)

    def signature(self, key: Text) -> Heading:
        """An outcome's heading, which may have parameters in place of keys."""
        name, bracket, rest = key.value.partition("(")
        if not bracket or "[" in name or not rest.endswith(")"):
            return self.heading(key)
        for word in (each.strip() for each in rest[:-1].split(",")):
            if word.isidentifier() and not (
                word in self.sets or self.section_of(word) or built_in_domain(word, key.place)
            ):
                mend = f"Say what it can be, as in `{word} in 0..20` or `{word} in Side`."
                raise mistake(f"The parameter {word} of an outcome needs a domain.", key.place, mend)
        heading = self.heading(replace(key, value=f"{name}[{rest[:-1]}]"), counted=False)
        return replace(heading, is_called=bool(heading.keys))

    def value(self, written: Text, domain: Domain, what: str) -> Value:
        """A value of a domain's kind, which need not lie in the domain unless it is a member."""
        word = written.value
        if domain.kind is Kind.NUMBER and self.section_of(word) == "parameters":
            return self.whole(written, what)
        value = word if domain.kind is Kind.MEMBER else (TRUTHS.get if domain.kind is Kind.TRUTH else as_whole)(word)
        if value is None or (isinstance(value, str) and value not in domain):
            mend = did_you_mean(word, map(show, domain)) if domain.size <= 10_000 else ""
            raise mistake(f"{what} should be in {domain}, and `{word}` is not.", written.place, mend)
        return domain.alike(value)

    def unknown(self, name: str, place: Place, more: Sequence[str] = ()) -> RulebookError:
        if name in self.lost or self.lacks_grid or (self.section_of(name) and name not in self.members):
            return already_reported()
        mend = did_you_mean(name, [*more, *self.all()])
        return mistake(f"The name {name} is not defined anywhere.", place, mend)

    def home(self, domain: Domain) -> Domain:
        """The smallest declared domain that holds all of these members."""
        homes = (each for each in (*self.sets.values(), *self.inline) if _holds(each, domain))
        return min(homes, key=lambda each: each.size, default=domain)

    def sets_holding(self, members: Domain) -> list[Domain]:
        """Those that differ."""
        return list(dict.fromkeys(each for each in self.sets.values() if _holds(each, members)))

    def order(self, left: Domain, right: Domain, place: Place) -> Domain:
        """The set whose order compares members of `left` with members of `right`."""
        own = [domain for name, domain in self.sets.items() if name not in self.supplied]
        for domains in (own, list(self.inline), list(self.sets.values())):
            orders = [each for each in domains if _holds(each, left) and _holds(each, right)]
            if not orders:
                continue
            for other in (each for each in domains if each.kind is Kind.MEMBER and each != orders[0]):
                shared = [each for each in other if each in left or each in right]
                if shared == [each for each in orders[0] if each in other and (each in left or each in right)]:
                    continue
                for a, b in combinations(shared, 2):
                    compared = (a in left and b in right) or (b in left and a in right)
                    if compared and (orders[0].position(a) or 0) > (orders[0].position(b) or 0):
                        message = f"These members have no one order: {other} puts {a} before {b}, {orders[0]} after."
                        raise mistake(message, place, "List them in the same order, or compare numbers from a table.")
            return orders[0]
        raise mistake("No one set holds all of these members, so they have no order.", place)


def _holds(domain: Domain, members: Domain) -> bool:
    return domain.kind is Kind.MEMBER and domain.size >= members.size and all(each in domain for each in members)


def is_one_list(written: str) -> bool:
    """`[A, B]`, and not `[A] if open else [B]`."""
    depths = accumulate((mark == "[") - (mark == "]") for mark in written[:-1])
    return written.startswith("[") and written.endswith("]") and all(depths)


def built_in_domain(written: str, place: Place) -> Domain | None:
    if written == "bool":
        return BOOL
    if written.startswith("d") and written[1:].isdigit() and (sides := as_whole(written[1:])):
        return Domain(range(1, sides + 1), written)
    span = as_range(written)
    if span is not None and span.start >= span.stop:
        raise mistake(f"{written} runs backwards.", place, f"Did you mean {span.stop - 1}..{span.start}?")
    return None if span is None else Domain(span)


def as_range(written: str) -> range | None:
    match = _RANGE.fullmatch(written)
    low, high = (as_whole(match[1]), as_whole(match[2])) if match else (None, None)
    return None if low is None or high is None else range(low, high + 1)


def check_size(domains: Sequence[Domain], lead: str, place: Place) -> None:
    if key_count(domains) > MOST_CELLS:
        raise mistake(f"{lead} more than the limit of {MOST_CELLS:,} cases.", place, "Use smaller domains.")

"""The numbered entries of a rulebook: rules, actions and triggers, and the outcomes and state that they set."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, field
from math import comb
from typing import cast

from . import expressions as e
from .expressions import TRUE, Expr, Node
from .statements import Block
from .tables import Complaint
from .values import Domain, Key, Kind, Value, all_keys, key_count, show, show_cell
from .variables import Variable
from .witness import Move, Rolled
from .wording import Wording

Bindings = Mapping[str, Domain]  # a `for` or a `pick`
NOBODY = e.Listed((), type=e.NUMBER.collected)


def each_binding(bindings: Bindings) -> Iterator[dict[str, Value]]:
    return (dict(zip(bindings, key, strict=True)) for key in all_keys(list(bindings.values())))


class Entry(Node, kw_only=True):
    id: str
    text: str = ""
    cite: str = ""


class Setting(Node):
    """`outcome[index]: value` in a rule's `set`.

    A part of the index is a member or a `for` variable that surely lies in the key's domain, and then says which
    cell is meant before the rule's `when` is looked at; or it is a Fit, which `when` can guard.
    """

    outcome: str
    index: tuple[Expr, ...]
    value: Expr


class Rule(Entry):
    bindings: Bindings = field(default_factory=dict)
    when: Expr = TRUE
    require: Expr | None = None
    settings: tuple[Setting, ...] = ()
    overrides: tuple[str, ...] = ()


class Outcome(Node):
    """`default` and `when` see the key under `key_names`."""

    name: str
    keys: tuple[Domain, ...]
    key_names: tuple[str, ...]
    domain: Domain
    default: Expr | None = None
    when: Expr = TRUE
    is_called: bool = field(default=False, kw_only=True)  # its keys are parameters, written in round brackets

    def cell(self, key: Key) -> str:
        return f"{self.name}({', '.join(map(show, key))})" if self.is_called else show_cell((self.name, key))


class State(Node):
    """`start` sees the key under `key_names`, the set-up, and the state that is declared before this."""

    variable: Variable
    key_names: tuple[str, ...]
    start: Expr


class Hidden(Node):
    """`seen_by`, a collection, and `unless` see the `keys`. Those of a pile or a pool of dice lack the last."""

    variable: Variable
    keys: Bindings
    seen_by: Expr = NOBODY
    unless: Expr = e.FALSE

    @property
    def width(self) -> int:
        """How many of the engines' cells each key stands for."""
        return key_count(self.variable.keys[len(self.keys) :])

    def seen(self, side: e.Local | Value | None) -> Expr:
        """Whether the side sees the cell. It is undefined for all sides or for none."""
        if isinstance(self.seen_by, e.Listed) and not self.seen_by.items:
            return self.unless
        each, matches = e.Local("each side", type=self.seen_by.type.item), cast(Expr, e.FALSE)
        if side is not None:
            one = side if isinstance(side, e.Local) else e.const(side)
            if (one.type.kind is Kind.MEMBER) == (each.type.kind is Kind.MEMBER):
                matches = e.Compare("==", each, one)
        every = e.Generator((e.Clause(each.name, self.seen_by),), matches, type=e.TRUTH.collected)
        return e.any_of(self.unless, e.Compare(">", e.Fold("sum", every, type=e.NUMBER), e.const(0)))


class Roll(Node):
    """Uniform, weighted, or a draw whose value is a tuple in the domain's order.

    A weight sees the pick, the earlier rolls and this roll's own name. Its hazard is (WEIGHTS, this place).
    """

    name: str
    domain: Domain
    weight: Expr | None = None
    draw: int | None = None
    support: Expr | None = None  # whether the weight is above 0, where that is easier to tell and it is never below
    _: KW_ONLY
    # The rest is for readers and reports. No engine meets a roll that has `sizes`: others are only ever part of it.
    part_of: "Roll | None" = None  # the pool or the draw from a pile that is written; see `witness.Rolls`
    sizes: range | None = None  # how many values its draw can hold, any of which may repeat
    in_order: bool = False  # its draw is in the order in which the cards came, not in the domain's
    source: str = ""  # the pile or other collection that it is from, as that is written
    complaint: Complaint | None = None  # for weights that are of no use

    @property
    def size(self) -> int:
        """Its faces, or the hands that it can draw."""
        return self.domain.size if self.draw is None else comb(self.domain.size, self.draw)


class Action(Entry):
    """In order: pick, `when`, `by`, the rolls, `do`."""

    pick: Bindings = field(default_factory=dict)
    when: Expr = TRUE
    by: Expr | None = None
    rolls: tuple[Roll, ...] = ()
    do: Block = ()
    wording: Wording | None = field(default=None, kw_only=True)
    secret: frozenset[str] = field(default=frozenset(), kw_only=True)  # picks and rolls, as they are written

    @property
    def open_rolls(self) -> list[int]:
        """The positions of the rolls that everybody sees."""
        return [at for at, roll in enumerate(self.rolls) if (roll.part_of or roll).name not in self.secret]

    def rolled_in(self, move: Move) -> dict[str, Rolled]:
        """Under the names that the engines know."""
        return {roll.name: move.roll[roll.name] for roll in self.rolls if roll.name in move.roll}

    @property
    def written_rolls(self) -> dict[str, Roll]:
        return {whole.name: whole for whole in (roll.part_of or roll for roll in self.rolls)}


class Trigger(Entry):
    bindings: Bindings = field(default_factory=dict)
    when: Expr = TRUE
    do: Block = ()


class Expansion(Entry, kw_only=True):
    """Spreading over the board one space at a time, for as long as the pieces last.

    Its two actions are among the rulebook's, and are all that play needs.
    """

    step: Action  # picks the origin, then the target
    stop: Action
    stopped: Variable

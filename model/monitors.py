"""`ever(...)` as ordinary state, so that engines need only look at one situation at a time."""

from dataclasses import replace

from .expressions import Compare, Conditional, Defined, Ever, Expr, Lookup, Node, const, members, read
from .rulebook import Rulebook
from .rules import State
from .statements import Assign, For, If, Statement
from .tables import Table
from .traversal import walk
from .values import Domain, Kind

NOT_YET, HELD, UNDEFINED = range(3)
MEMORY = Domain(range(3))
_MEANING = Table("ever", (MEMORY,), Kind.TRUTH, {(NOT_YET,): False, (HELD,): True})


def flag(ever: Ever) -> Expr:
    """What an engine works out in place of `ever`. It is undefined if the condition was, before it first held."""
    return Lookup((read(ever.memory, *ever.over),), _MEANING, place=ever.place)


def with_monitors(rulebook: Rulebook, *roots: Node | None) -> Rulebook:
    """The rulebook with more state, which remembers each `ever` in the roots. With none, the rulebook itself."""
    evers = {node.memory.name: node for node in rulebook.reach(*roots) if isinstance(node, Ever)}
    new = [ever for name, ever in evers.items() if name not in rulebook.state]
    if not new:
        return rulebook
    # An `ever` inside another has to be brought up to date first.
    new.sort(key=lambda ever: sum(isinstance(node, Ever) for node in rulebook.reach(ever)))
    state = {
        ever.memory.name: State(ever.memory, tuple(local.name for local in ever.over), const(NOT_YET)) for ever in new
    }
    afterwards = (*rulebook.afterwards, *map(_remember, new))
    return replace(rulebook, state={**rulebook.state, **state}, afterwards=afterwards)


def memory_of(rulebook: Rulebook) -> set[str]:
    """The names of the state that monitors have added."""
    return {node.target.variable.name for node in walk(*rulebook.afterwards) if isinstance(node, Assign)}


def _remember(ever: Ever) -> Statement:
    cell = read(ever.memory, *ever.over)
    number = const(HELD).type
    seen = Conditional(ever.condition, const(HELD), const(NOT_YET), type=number)
    value = Conditional(Defined(ever.condition), seen, const(UNDEFINED), type=number)
    statement: Statement = If(Compare("==", cell, const(NOT_YET)), (Assign(cell, value),))
    for local, domain in zip(reversed(ever.over), reversed(ever.memory.keys), strict=True):
        statement = For(local.name, members(domain), (statement,))
    return statement

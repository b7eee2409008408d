"""Decompositions: the global built-ins as terms, and the one global term as constraints that a solver has."""

from typing import Any, assert_never

from ...model.board import Board
from ...model.built_ins import Applied, Connected, Neighbours
from ...model.limits import Unfinished
from ...model.values import Value
from .coding import MOST_CASES, Coding
from .factory import Terms
from .ratios import Ratio
from .term import Term

Hand = tuple[tuple[Term, Ratio], ...]  # a collection: each value, with whether it is in


def decomposed(function: Applied, coding: Coding, board: Board, *arguments: Any) -> Hand:
    """A space comes as a variable would hold it, and a collection as a Hand. One value is given as a Hand of one."""
    match function:
        case Neighbours():
            return _neighbours(coding, board, *arguments)
        case Connected():
            return ((coding.terms.true, coding.ratios.whole(_connected(coding, board, *arguments))),)
    assert_never(function)


def _neighbours(coding: Coding, board: Board, centre: Term) -> Hand:
    ways: dict[Value, list[Term]] = {}
    for number in range(centre.low, centre.high + 1):
        for space in board.neighbours[coding.held(number, board.spaces)]:
            ways.setdefault(space, []).append(coding.terms.equals(centre, number))
    in_order = sorted(ways, key=lambda space: board.spaces.position(space) or 0)
    return tuple((coding.terms.any(ways[space]), coding.const(space)) for space in in_order)


def _connected(coding: Coding, board: Board, items: Hand) -> Term:
    terms = coding.terms
    chosen: dict[int, list[Term]] = {int(coding.code(space)): [] for space in board.spaces}
    links = [[board.spaces.position(other) or 0 for other in board.touching[space]] for space in board.spaces]
    for present, item in items:
        if not item.is_whole or item.top.high - item.top.low > MOST_CASES:
            raise Unfinished("connected is given something that is not clearly a space")
        for code in range(item.top.low, item.top.high + 1):  # what is not a space touches nothing
            chosen.setdefault(code, []).append(terms.all((present, terms.equals(item.top, code))))
    links += [[]] * (len(chosen) - len(links))
    return terms.connected([terms.any(ways) for ways in chosen.values()], tuple(map(tuple, links)))


def spelt_out(terms: Terms, connected: Term) -> tuple[Term, Term]:
    """A spanning tree or a cut: a variable, and a constraint that can always be met and makes it equal to the term."""
    chosen, links = connected.parts, connected.data
    holds = terms.variable("connected")

    # If so: every chosen space but one root has a chosen neighbour that is nearer to that root.
    depth = [terms.variable("depth", 0, len(chosen) - 1) for _ in chosen]
    root = [terms.variable("root") for _ in chosen]
    tree = [terms.at_most(terms.sum(root), 1)]
    for space, others in enumerate(links):
        nearer = (terms.all((chosen[o], terms.at_least(terms.minus(depth[space], depth[o]), 1))) for o in others)
        tree.append(terms.any((terms.not_(chosen[space]), root[space], *nearer)))

    # If not: the chosen spaces fall on two sides, with no border between them.
    side = [terms.variable("side") for _ in chosen]
    cut = [
        terms.any(terms.all((each, on)) for each, on in zip(chosen, side, strict=True)),
        terms.any(terms.all((each, terms.not_(on))) for each, on in zip(chosen, side, strict=True)),
    ]
    for space, others in enumerate(links):
        cut += [terms.implies(terms.all((chosen[space], chosen[o], side[space])), side[o]) for o in others]
    both = [*(terms.implies(holds, part) for part in tree), *(terms.any((holds, part)) for part in cut)]
    return holds, terms.all(both)

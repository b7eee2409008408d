"""The built-ins on the board as terms."""

from collections.abc import Callable, Sequence
from math import lcm
from typing import Any, NamedTuple, assert_never

from ...model import built_ins as b
from ...model.board import Board
from ...model.limits import Unfinished
from ...model.values import Value
from .closure import Nodes, groups
from .coding import MOST_CASES, Coding
from .global_terms import OneGroup
from .labels import labelled_groups, labels
from .ratios import Ratio
from .term import Op, Term, is_table
from .ways import Ways

Hand = tuple[tuple[Term, Any], ...]  # a collection: each item, a Ratio or a Hand, with whether it is in
MOST_DENOMINATORS = 64


class Path(NamedTuple):
    ways: Ways
    scale: int  # by which the costs were made whole


def path_of(coding: Coding, borders: Sequence[tuple[int, int, Term, Ratio]]) -> Path:
    """From the positions of the two ends of each border, whether it can be crossed, and its cost."""
    terms = coding.terms
    scale = lcm(*(each for *_, cost in borders for each in _values(cost.bottom)))

    def whole(cost: Ratio) -> Term:
        top = terms.times(cost.top, coding.select(cost.bottom, lambda bottom: terms.const(scale // bottom)))
        return top if top.low >= 0 else terms.max((top, terms.false))

    arcs = {(origin, target): is_open for origin, target, is_open, _ in borders}
    return Path(Ways(terms, arcs, {(origin, target): whole(cost) for origin, target, _, cost in borders}), scale)


def _values(bottom: Term) -> Sequence[int]:
    if is_table(bottom):
        return [part.low for part in bottom.parts[1:]]
    if bottom.op is Op.SUM and len(bottom.parts) == 1 and bottom.parts[0].is_truth:
        return bottom.low, bottom.high
    if bottom.high - bottom.low >= MOST_DENOMINATORS:
        raise Unfinished(f"the cost of a border can have more than the limit of {MOST_DENOMINATORS} denominators")
    return range(bottom.low, bottom.high + 1)


def applied(coding: Coding, board: Board, function: b.Applied, given: Sequence[Any]) -> tuple[Ratio | Hand, Term]:
    """The answer, and where there is none."""
    undefined: list[Term] = []
    return _OnBoard(coding, board, undefined.append).applied(function, given), coding.terms.any(undefined)


class _OnBoard:
    def __init__(self, coding: Coding, board: Board, undefined: Callable[[Term], None]) -> None:
        self.coding = coding
        self.terms = coding.terms
        self.board = board
        self.undefined = undefined

    def applied(self, function: b.Applied, given: Sequence[Any]) -> Ratio | Hand:
        terms, ratios = self.terms, self.coding.ratios
        arguments: Any = [self._checked(*each) for each in zip(function.takes, given, strict=True)]
        match function:
            case b.Neighbours():
                return self._neighbours(*arguments)
            case b.Connected():
                return ratios.whole(self._connected(*arguments))
            case b.Reaches():
                starts, goals, path = arguments
                return ratios.whole(path.ways.reaches(starts, goals))
            case b.LeastCost():
                starts, goals, path = arguments
                self.undefined(terms.not_(path.ways.reaches(starts, goals)))
                return self._cost(path.ways.distance(starts, goals), path)
            case b.InRange():
                starts, most, path = arguments
                return self._hand(
                    path.ways.within(starts, terms.quotient(terms.scaled(most.top, path.scale), most.bottom))
                )
            case b.Groups():
                chosen, path = arguments
                found = (labelled_groups if terms.keeps_networks else groups)(terms, chosen, path.ways.arcs)
                return tuple((leads, self._hand(members)) for leads, members in found.values())
            case b.LongestTrail():
                return self._cost(arguments[0].ways.longest_trail(), arguments[0])
        assert_never(function)

    def _checked(self, sort: str, argument: Any) -> Any:
        """A space becomes what a variable would hold, and spaces become Nodes."""
        if sort == "space":
            return self._space(self.terms.true, argument)
        if sort not in ("spaces", "ends"):
            return argument
        terms, spaces, ways = self.terms, self.board.spaces, dict[int, list[Term]]()
        first = self.coding.number(spaces.values[0], spaces)
        for present, item in argument:
            space = self._space(present, item)
            for number in range(space.low, space.high + 1):
                ways.setdefault(number - first, []).append(terms.all((present, terms.equals(space, number))))
        return {node: here for node in sorted(ways) if (here := terms.any(ways[node])).high}

    def _space(self, present: Term, item: Ratio) -> Term:
        stored, inside = self.coding.stored(item, self.board.spaces)
        self.undefined(self.terms.all((present, self.terms.not_(inside))))
        return stored

    def _hand(self, nodes: Nodes) -> Hand:
        spaces = self.board.spaces.values
        return tuple((nodes[node], self.coding.const(spaces[node])) for node in sorted(nodes) if nodes[node].high)

    def _cost(self, scaled: Term, path: Path) -> Ratio:
        ratios = self.coding.ratios
        return ratios.arithmetic("/", ratios.whole(scaled), ratios.const(path.scale))

    def _neighbours(self, centre: Term) -> Hand:
        coding, board, ways = self.coding, self.board, dict[Value, list[Term]]()
        for number in range(centre.low, centre.high + 1):
            for space in board.neighbours[coding.held(number, board.spaces)]:
                ways.setdefault(space, []).append(coding.terms.equals(centre, number))
        in_order = sorted(ways, key=lambda space: board.spaces.position(space) or 0)
        return tuple((coding.terms.any(ways[space]), coding.const(space)) for space in in_order)

    def _connected(self, items: Hand) -> Term:
        terms, board = self.terms, self.board
        chosen: dict[int, list[Term]] = {int(self.coding.code(space)): [] for space in board.spaces}
        links = [[board.spaces.position(other) or 0 for other in board.touching[space]] for space in board.spaces]
        for present, item in items:
            if not item.is_whole or item.top.high - item.top.low > MOST_CASES:
                raise Unfinished("connected is given something that is not clearly a space")
            for code in range(item.top.low, item.top.high + 1):  # what is not a space touches nothing
                chosen.setdefault(code, []).append(terms.all((present, terms.equals(item.top, code))))
        links += [[]] * (len(chosen) - len(links))
        parts = [terms.any(ways) for ways in chosen.values()]
        if terms.keeps_networks:
            arcs = {(node, other): terms.true for node, others in enumerate(links) for other in others}
            firsts = labels(terms, {node: part for node, part in enumerate(parts) if part.high}, arcs)
            return terms.at_most(terms.sum(terms.equals(first, at) for at, first in enumerate(firsts.values())), 1)
        return OneGroup(tuple(map(tuple, links))).of(terms, parts)

"""Limits on what a few lines can grow to: a number that is squared again and again, or calls that double at each step.

Neither can be stopped by a time limit, since one multiplication or one step of play would outlast it.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from ...model import expressions as e, statements as s
from ...model.claims import Claim
from ...model.rulebook import Rulebook
from ...model.source import Place, mistake
from ...model.traversal import parts_of

MOST_BITS = 1_000_000
MOST_STATEMENTS = 1_000_000
MOST_DEPTH = 1000
_USUAL_BITS = 8  # for a value whose size is not known; only its growth matters
_ROUNDS = 24  # of a loop: enough for a number that doubles in length to pass the limit
_MOST_VISITS = 200_000  # loops within loops are followed no further

Bits = dict[str, int]  # about how long each local is, and each part of the state while a `do` runs


def check_growth(rulebook: Rulebook, claims: Iterable[Claim]) -> None:
    """Raises RulebookError."""
    roots = [*rulebook.machinery, *rulebook.rules.values(), *rulebook.outcomes.values(), *claims]
    roots += rulebook.hidden.values()
    nodes = list(_depths(rulebook, roots))
    counts: dict[e.Node, int] = {}
    for node in nodes:
        if isinstance(node, s.Procedure):
            _count_statements(node, counts)
    products = (node for node in nodes if isinstance(node, e.Arithmetic) and node.op in ("*", "/"))
    if any(not isinstance(each.left, e.Const) and not isinstance(each.right, e.Const) for each in products):
        lengths = _Lengths()
        for root in roots:
            lengths.of(root, {})


def _depths(rulebook: Rulebook, roots: Sequence[e.Node]) -> dict[e.Node, int]:
    """How deep each node goes, through defines and outcomes, neither of which can lead in a circle."""
    depths: dict[e.Node, int] = {}

    def depth(node: e.Node, above: int, place: Place) -> int:
        place = place if place.line else node.place
        if node not in depths and above <= MOST_DEPTH:
            settling = rulebook.outcome_parts(node.outcome) if isinstance(node, e.Settled) else ()
            below = [depth(part, above + 1, place) for part in (*parts_of(node), *settling) if part]
            depths[node] = 1 + max(below, default=0)
        if above + depths.get(node, 0) > MOST_DEPTH:
            message = f"With its defines and outcomes written out, this passes the limit of {MOST_DEPTH:,} levels."
            raise mistake(message, place, "Use a table, or state.")
        return depths[node]

    for root in roots:
        depth(root, 0, root.place)
    return depths


def _count_statements(node: e.Node, counts: dict[e.Node, int]) -> int:
    if node not in counts:
        inner = (part for part in parts_of(node) if isinstance(part, s.Statement | s.Procedure))
        counts[node] = 1 + sum(_count_statements(part, counts) for part in inner)
        if counts[node] > MOST_STATEMENTS:
            message = f"With its procedures written out, this passes the limit of {MOST_STATEMENTS:,} statements."
            raise mistake(message, node.place)
    return counts[node]


class _Lengths:
    def __init__(self) -> None:
        self._known: dict[tuple[e.Node, tuple[int, ...]], int] = {}
        self._visits = 0

    def of(self, node: e.Node, names: Bits) -> int:
        self._visits += 1
        bits = self._work_out(node, names) if self._visits <= _MOST_VISITS else 0
        if bits > MOST_BITS:
            message = f"This number can grow beyond the limit of {MOST_BITS:,} bits."
            raise mistake(message, node.place, "Look for a number that is multiplied by itself again and again.")
        return bits

    def _work_out(self, node: e.Node, names: Bits) -> int:
        match node:
            case e.Const() if isinstance(node.value, int | Fraction):
                return (abs(node.value.numerator) * node.value.denominator - 1).bit_length()
            case e.Local():
                return names.get(node.name, _USUAL_BITS)
            case e.Call():
                call = (node.definition, tuple(self.of(each, names) for each in node.arguments))
                if call not in self._known:
                    given = dict(zip(node.definition.parameters, call[1], strict=True))
                    self._known[call] = self.of(node.definition.body, given)
                return self._known[call]
            case e.Arithmetic():
                step = (node, tuple(names.values()))  # a power is a product that uses one node several times
                if step not in self._known:
                    left, right = self.of(node.left, names), self.of(node.right, names)
                    scaled = max(left - right, 1) if isinstance(node.right, e.Const) else left
                    self._known[step] = right if node.op == "%" else scaled if node.op == "//" else left + right
                return self._known[step]
            case s.Let():
                names[node.name] = self.of(node.value, names)
            case s.Assign() if not node.target.index:
                names[node.target.variable.name] = self.of(node.value, names)
            case s.For():
                self._loop(node, names)
            case s.Perform():
                given = dict(zip(node.procedure.parameters, [self.of(a, names) for a in node.arguments], strict=True))
                self.of(node.procedure, given)
            case _:
                return _of_parts(node, [self.of(part, names) for part in parts_of(node)], names)
        return 0

    def _loop(self, node: s.For, names: Bits) -> None:
        names[node.name] = self.of(node.collection, names)
        rounds = node.collection.domain.size if isinstance(node.collection, e.Members) else 1
        for _ in range(min(rounds, _ROUNDS)):
            before = dict(names)
            for statement in node.body:
                self.of(statement, names)
            if names == before:
                break


def _of_parts(node: e.Node, parts: list[int], names: Mapping[str, int]) -> int:
    match node:
        case e.Read():
            return names.get(node.variable.name, _USUAL_BITS)
        case e.Indexed() | e.Members() | e.Counting():
            return _USUAL_BITS
        case e.Compare() | e.Not() | e.Within():
            return 0
        case e.Fold(op="min"):
            return _USUAL_BITS  # which is how a growing number is held down
    return max(parts, default=0)

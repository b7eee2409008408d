"""The referee's account of single cases: that each comes out as was found, and which written cells it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ...model import expressions as e
from ...model.claims import Cases
from ...model.expressions import Expr
from ...model.interpreter import Interpreter, Locals
from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.source import InternalError, Place
from ...model.tables import Table, cell_places
from ...model.traversal import walk
from ...model.undefined import Undefined
from ...model.values import Key
from ...model.witness import show_bindings
from ...solver.answers import Example
from ..common.culprits import culprits_under
from ..common.replay import Replay, make_witness
from ..common.results import CaseResult
from .joins import with_joins

MOST_PLACES = 50  # of one case
_IDLE = {"sum": 0, "any": False, "all": True}


class _Noting(Interpreter):
    """Keeps the cells of tables that it looks up, but not for an item that is filtered out or adds nothing."""

    def __init__(self, replay: Replay, budget: Budget) -> None:
        super().__init__(replay.rulebook, replay.situations[-1], replay.situations[:-1])
        self.cells: list[tuple[Table, Key]] = []
        self._budget = budget
        self._idle: dict[Expr, int] = {}

    def value(self, node: Expr, names: Locals) -> Any:
        self._budget.spent += 2  # the caller looks at the clock
        if isinstance(node, e.Fold) and node.op in _IDLE:
            self._idle[node.collection] = _IDLE[node.op]
        elif isinstance(node, e.Lookup) and (node.table.rows or node.table.unreadable):
            self.cells.append((node.table, tuple([self.value(part, names) for part in node.index])))
        return super().value(node, names)

    def items(self, node: Expr, names: Locals) -> Iterator[Any]:
        kept = len(self.cells)
        for item in super().items(node, names):
            if item == self._idle.get(node):
                del self.cells[kept:]
            yield item
            kept = len(self.cells)

    def rounds(self, clauses: Sequence[e.Clause], names: Locals) -> Iterator[Locals]:
        if not clauses or not clauses[0].tests:
            yield from super().rounds(clauses, names)
            return
        for inner in super().rounds((replace(clauses[0], tests=()),), names):
            kept = len(self.cells)
            if all(self.value(test, inner) for test in clauses[0].tests):
                yield from self.rounds(clauses[1:], inner)
            else:
                del self.cells[kept:]


class CaseNotes:
    """`kept` is what a situation has to meet to count for a case."""

    def __init__(self, rulebook: Rulebook, cases: Cases, kept: Expr) -> None:
        self._rulebook, self._cases, self._kept = rulebook, cases, kept
        self._replays: dict[int, Replay] = {}
        self._joined, self._count = with_joins(cases.condition), 0  # the first case is replayed as it is written
        self._places = cache(_places_in)
        self._lookups = [node for node in walk(cases.condition, cases.given) if isinstance(node, e.Lookup)]

    def _replay(self, example: Example, budget: Budget) -> Replay:
        if id(example) not in self._replays:
            self._replays[id(example)] = replay = Replay(self._rulebook, example)
            budget.spent += len(replay.situations) * (100 + len(replay.situations[0]))
        return self._replays[id(example)]

    def confirm(self, names: Locals, example: Example, condition: Expr, holds: bool, budget: Budget) -> None:
        if bool(_Noting(self._replay(example, budget), budget).value(condition, names)) != holds:
            raise self._disagreement(names)

    def _disagreement(self, names: Locals) -> InternalError:
        return InternalError(f"On replay, {self._rulebook.file} has another answer for {show_bindings(names)}.")

    def replayed(self, names: Locals, example: Example, holds: bool | None, budget: Budget) -> CaseResult:
        """For a case whose condition comes out as `holds` at the end of the example, or with None is undefined."""
        replay, condition = self._replay(example, budget), self._joined if self._count else self._cases.condition
        self._count += 1
        noting, result = _Noting(replay, budget), self.unreplayed(names)
        try:
            is_kept = noting.value(self._kept, names)
            noting.cells.clear()
            if not is_kept or bool(noting.value(condition, names)) != holds:
                raise self._disagreement(names)
        except Undefined as undefined:
            if holds is not None:
                raise self._disagreement(names) from undefined
            del noting.cells[:-1]
            result = replace(result, reason=undefined.reason)
        places = self._written(noting.cells)
        witness = make_witness(self._rulebook, example, replay.steps, noting.seen, replay.situations[-1])
        if holds is not None:
            witness = replace(witness, culprits=culprits_under(noting, condition, names, holds))
        return replace(result, places=places or result.places, witness=witness)

    def unreplayed(self, names: Locals) -> CaseResult:
        """With the cells that the question looks up by the case's own names."""
        cells = []
        for lookup in self._lookups:
            key = [
                part.value if isinstance(part, e.Const) else names.get(part.name) if isinstance(part, e.Local) else None
                for part in lookup.index
            ]
            if None not in key and any(isinstance(part, e.Local) for part in lookup.index):
                cells.append((lookup.table, tuple(each for each in key if each is not None)))
        return CaseResult(bindings=dict(names), places=self._written(cells))

    def _written(self, cells: Sequence[tuple[Table, Key]]) -> tuple[Place, ...]:
        places = (self._places(table).get(key) for table, key in cells)
        return tuple(dict.fromkeys(filter(None, places)))[:MOST_PLACES]


def _places_in(table: Table) -> dict[Key, Place]:
    places = cell_places(table)
    mirrored = {key[::-1]: place for key, place in places.items()} if table.symmetric else {}
    return {
        **table.blanks,
        **table.barred,
        **mirrored,
        **places,
        **{key: cause.place for key, cause in table.unreadable.items()},
    }

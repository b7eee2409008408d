"""Simulated annealing on a problem, in slices of counted work."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from math import log
from pathlib import Path

from ....executor import native
from ....executor.compiler import LIBRARY
from ....executor.compiler.values import Unsupported
from ....model.limits import Budget
from ....model.source import InternalError
from ....model.values import Cell, Key
from ...terms.problem import Problem
from ...terms.term import Op
from ..native.runtime import MOST_BYTES, Memory, module_of
from .circuit import LARGEST, ROUTINES, Circuit, Node
from .penalties import penalties

_SETTLINGS = 8  # in one move, at most
_TRAIL_STEPS = 20_000  # a move after which the trails take more is refused
_PUSHES = 300
_MOST_MATES = 6


class Annealer:
    """It offers the problem each better assignment. `idle` is its work since the last, and `busy` its work before."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem = problem
        self.idle = self.busy = 0.0
        terms, (top, bottom) = problem.terms, problem.value
        self._scale = bottom.low if bottom.is_const else min(bottom.high**2, LARGEST // max(-top.low, top.high, 1)) or 1
        self._score = top if bottom.is_const else terms.quotient(terms.scaled(top, self._scale), bottom)
        broken = penalties(terms, problem.rules)
        circuit = Circuit(terms, [self._score, *broken], budget)
        self.variables = {term: node for term, node in circuit.of.items() if term.op is Op.VAR}
        if not self.variables:
            raise Unsupported("there is nothing to choose")
        self._relate(circuit)
        at = dict(zip(("rules", "rules_end"), circuit.rules(broken), strict=True))
        at |= zip(("queues", "queues_end"), circuit.wire(budget), strict=True)
        at |= {
            "variables": circuit.listed([*self.variables.values()]),
            "graphs": circuit.listed([*circuit.graphs.values()]),
            "score": circuit.of[self._score].address,
            "logs": circuit.put(round(-1024 * log((n + 0.5) / 1024)) for n in range(1024)),
            "merits": circuit.put([1000, 1000] * 16),
            "most_steps": _TRAIL_STEPS,
            "floor": self._score.low - 1,
        }
        changes = sum(1 + len(node.users) // 4 for node in circuit.nodes)
        places = max((len(each.places) for each in circuit.graphs.values()), default=0)
        arrays = {"words": 8 * len(circuit.words), "best": 8 * len(self.variables), "pending": 8 * _PUSHES * places}
        arrays |= {"trail": 16 * _SETTLINGS * changes, "broken": 8 * _SETTLINGS * len(broken)}
        if sum(arrays.values()) > MOST_BYTES // 2:
            raise Unsupported("the rules are too large")
        budget.hold(self, 2 * arrays["words"])
        self._memory = memory = Memory(0, arrays, {})
        memory.write(0, circuit.words.tobytes())
        files = [*LIBRARY, Path(native.__file__).with_name("library.py"), *ROUTINES]
        self._program = memory.instance(module_of(files, [], {}, ["begin", "anneal"], budget))
        for name, value in (at | {name: memory.at[name] for name in arrays if name != "words"}).items():
            self._program[name] = value
        self._record = at["floor"]
        if not self._program.call("begin"):
            raise Unsupported("there are too many trails")

    def _relate(self, circuit: Circuit) -> None:
        """Which variables may trade their values, and which go with them."""
        cells = {cell: self.variables[term] for cell, term in self.problem.cells.items() if term in self.variables}
        named = set(cells.values())
        cells |= {("", (at,)): node for at, node in enumerate(self.variables.values()) if node not in named}
        kin, sites, roles = defaultdict[str, list[Node]](list), dict(_sites(cells)), defaultdict[Cell, list[Node]](list)
        rings = defaultdict[Key, list[Node]](list)
        for (name, key), node in cells.items():
            site, role = sites[name, key]
            kin[name if key else ""].append(node)
            rings[site].append(node)
            roles[name, role].append(node)
        lists = {name: circuit.listed(nodes) for group in (kin, roles) for name, nodes in group.items()}
        for (name, key), node in cells.items():
            around = (
                (name, (*key[:at], other, *key[at + 1 :]))
                for at, part in enumerate(key)
                for other in self.problem.neighbours.get(part, ())
            )
            near, (site, role) = circuit.listed([cells[each] for each in around if each in cells]), sites[name, key]
            mate = rings[site][rings[site].index(node) - 1] if key else node
            record = lists[name if key else ""], near, mate.address, lists[name, role]
            circuit.set(node.address, DATA=circuit.put(record))

    def advance(self, budget: Budget) -> bool:
        """One slice. Gives whether the problem has a better assignment."""
        problem, program, before = self.problem, self._program, budget.spent
        program.advance("anneal", budget)
        self.idle += budget.spent - before
        if program["floor"] == self._record:
            return False
        self._record, self.busy, self.idle = program["floor"], self.busy + self.idle, 0
        is_exact = problem.value.bottom.is_const
        if is_exact and problem.floor is not None and self._record <= problem.floor * self._scale:
            return False
        values = self._memory.read("best", 0, len(self.variables), "q")
        is_better = problem.offer(dict(zip(self.variables, values, strict=True)))
        if is_exact and not (is_better and problem.floor == Fraction(self._record, self._scale)):
            raise InternalError("Local search and the terms disagree on a set-up.")
        return is_better


def _sites(cells: Collection[Cell]) -> Iterator[tuple[Cell, tuple[Key, Key]]]:
    """Each key as what the cell is about, such as a tile, and the rest, such as which half of it."""
    keys = defaultdict[str, list[Key]](list)
    for name, key in cells:
        keys[name].append(key)
    for name, own in keys.items():
        sizes = [len({*column}) for column in zip(*own, strict=True)]
        at = sizes.index(max(sizes)) if sizes and len(own) <= _MOST_MATES * max(sizes) else None
        for key in own:
            yield (name, key), (key, ()) if at is None else (key[at : at + 1], key[:at] + key[at + 1 :])

"""`stochastic/stalling.py` for a native graph with no dice, by attractors over its arrays.

Every worth is then a payoff or 0, so whether barring a stall changes one is a question of who can force what.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....model.limits import Budget
from ..stochastic.mdp import OPPONENT, PLAYER, components
from .graph import BARRED, ENDED, STUCK, UNEXPLORED
from .worths import ValueIteration

Nodes = NDArray[np.bool_]
Numbers = NDArray[np.int32]
_EDGE_BYTES = 60


class Stalls:
    """A node is a target of `routines/nodes.py`, so 0 is the fault. It needs the bounds to be still there."""

    def __init__(self, bounds: ValueIteration, budget: Budget) -> None:
        self._payoffs, self._budget = bounds.payoffs, budget
        payoffs = self._payoffs
        graph, count = payoffs.graph, payoffs.graph.count
        firsts = self._array("FIRST_EDGES", count + 1, "i4")
        budget.hold(self, _EDGE_BYTES * (int(firsts[-1]) + count))
        budget.spend(firsts[-1] / 20)
        self._words = self._array("EDGES", firsts[-1], "u4")
        self._edges = np.flatnonzero(self._words[firsts[0] :] != BARRED).astype(np.int32) + firsts[0]
        self.sources = np.searchsorted(firsts, self._edges, "right").astype(np.int32)
        self.targets = self._words[self._edges].astype(np.int32)
        low, high = self._array("SCRATCH", 2 * count + 2, "i8").reshape(-1, 2).T
        self.worths = (high >> bounds.bits) + payoffs.least
        is_plain = payoffs.nodes == count and graph.program["heaviest"] == 1 and (self.targets >= 0).all()
        self.is_solved = bool(is_plain and (-(-low >> bounds.bits) == high >> bounds.bits).all())
        self._movers = np.append(np.uint8(UNEXPLORED), self._array("MOVERS", count, "u1") & ENDED)
        self.sides = np.where((self._movers == 0) | (self._movers == payoffs.side), PLAYER, OPPONENT)
        self._none = np.zeros(count + 1, bool)

    def _array(self, name: str, count: int, kind: str) -> NDArray[np.int32]:
        return np.frombuffer(self._payoffs.graph.machine.array(name, 0, int(count) * int(kind[1]), "B"), f"<{kind}")

    def _attractor(self, goal: Nodes, helping: Nodes, sources: Numbers, targets: Numbers) -> tuple[Nodes, Numbers]:
        """The nodes from which those that are `helping` can force play to the goal, each with an edge that gets on."""
        order = np.argsort(targets, kind="stable").astype(np.int32)
        firsts = np.append(0, np.cumsum(np.bincount(targets, minlength=len(goal))))
        lacking = np.where(helping, 1, np.bincount(sources, minlength=len(goal)))
        reached, via, frontier = goal.copy(), np.full(len(goal), -1, np.int32), np.flatnonzero(goal)
        self._budget.spend(len(targets) / 8 + len(goal) / 50)
        while len(frontier):
            counts = firsts[frontier + 1] - firsts[frontier]
            edges = order[np.repeat(firsts[frontier + 1] - np.cumsum(counts), counts) + np.arange(counts.sum())]
            edges = edges[~reached[sources[edges]]]
            nodes, first, times = np.unique(sources[edges], return_index=True, return_counts=True)
            lacking[nodes] -= times
            frontier = nodes[is_in := lacking[nodes] <= 0]
            reached[frontier], via[frontier] = True, edges[first[is_in]]
            self._budget.spend(60 + len(edges) / 8)
        return reached, via

    @cached_property
    def _loops(self) -> Numbers:
        """The number of each node's strongly connected component."""
        order, loops = self._array("ORDER", len(self._none) - 1, "i4"), np.full(len(self._none), -1, np.int32)
        loops[(order & BARRED) + 1] = np.cumsum(order < 0) - (order < 0)
        return loops

    def _stalls(self, level: Nodes, side: int) -> Numbers:
        """Among the nodes that are worth 0, those at which a side turns down a worse move and need never get out."""
        keeping = level[self.sources] & level[self.targets]
        refusing, fault = self._none.copy(), self._none.copy()
        refusing[self.sources[level[self.sources] & ~keeping]] = fault[0] = True
        sources, targets = self.sources[keeping], self.targets[keeping]
        targets = np.where(self._loops[sources] == self._loops[targets], targets, 0)
        held = ~self._attractor(fault, self.sides == side, sources, targets)[0]
        inner = held[sources] & held[targets]
        firsts, onward = np.searchsorted(sources[inner], np.arange(len(held) + 1)), targets[inner]
        suspects = refusing & held & (self.sides == side)

        def successors(node: int) -> list[int]:
            found: list[int] = onward[firsts[node] : firsts[node + 1]].tolist()
            return found

        recurring = self._none.copy()
        for nodes in components(np.flatnonzero(suspects).tolist(), successors, self._budget):
            recurring[nodes] = len(nodes) > 1 or nodes[0] in successors(nodes[0])
        return np.flatnonzero(suspects & recurring).astype(np.int32)

    def paying_stall(self, root: int) -> int | None:
        """A node at which a side stalls, if the worth of the root depends on that."""
        edges = self.sources, self.targets
        for side in (OPPONENT, PLAYER):
            harm, others, barred = -side * self.worths, self.sides != side, self._none.copy()
            level, worse = harm == 0, harm > harm[root]
            while harm[root] >= 0 and len(stalls := self._stalls(level, side)):
                barred[stalls] = True
                level &= ~self._attractor(barred | (harm > 0), others, *edges)[0]
                if harm[root] == 0:
                    is_lost = not level[root]
                else:  # a barred node counts as the worst ending that can be reached from it
                    exposed = self._attractor(worse & (self._movers == ENDED), ~self._none, *edges)[0]
                    is_lost = self._attractor(worse | (barred & exposed), others, *self._but(barred))[0][root]
                if is_lost:
                    return int(stalls[0])
        return None

    def _but(self, barred: Nodes) -> tuple[Numbers, Numbers]:
        kept = ~barred[self.sources]
        return self.sources[kept], self.targets[kept]

    def prefer_ending(self, root: int) -> str | None:
        """Changes the CHOICES at 0 to moves as good that lead to an end. Gives the fate of play, unless it ends."""
        level, choices = self.worths == 0, self._array("CHOICES", len(self._none) - 1, "i4")
        keeping = np.flatnonzero(level[self.sources] & level[self.targets])
        goal = level & (self._movers == ENDED)
        via = self._attractor(goal, ~self._none, self.sources[keeping], self.targets[keeping])[1]
        choices[np.flatnonzero(via >= 0) - 1] = self._edges[keeping[via[via >= 0]]]
        node, seen, can_move = root, set[int](), np.bincount(self.sources, minlength=len(level))
        while self._movers[node] < UNEXPLORED and node not in seen:
            self._budget.spend(1)
            seen.add(node)
            node = int(self._words[choices[node - 1]]) if can_move[node] else 0
        fates = {ENDED: None, STUCK: "stuck"}
        return "endless" if node in seen else fates.get(int(self._movers[node]), "halted")

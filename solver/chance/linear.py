"""The exact worth of each node of a loop in which nobody has a decision left."""

from collections.abc import Mapping, MutableSequence
from heapq import heapify, heappop, heappush

from gmpy2 import gcd, mpq, mpz

from ...model.limits import Deadline
from .graph import Option


def solve_loop(moves: Mapping[int, Option], worth: MutableSequence[mpq], deadline: Deadline) -> None:
    """Fills in `worth` for the nodes of `moves`, which all lead to each other. A loop with no way out is worth 0."""
    if all(target in moves for option in moves.values() for target in option.targets):
        for node in moves:
            worth[node] = mpq(0)
        return
    system = _System(moves, worth)
    for node in reversed(system.eliminate_all(deadline)):
        deadline.check()
        row = system.rows[node]
        worth[node] = sum((weight * worth[t] for t, weight in row.items()), system.known[node]) / system.totals[node]


class _System:
    """For each node: total * worth = known + the sum of weight * worth over its row. Rows stay in whole numbers."""

    def __init__(self, moves: Mapping[int, Option], worth: MutableSequence[mpq]) -> None:
        self.rows: dict[int, dict[int, mpz]] = {}
        self.totals: dict[int, mpz] = {}
        self.known: dict[int, mpq] = {}
        self.users: dict[int, set[int]] = {node: set() for node in moves}
        for node, option in moves.items():
            weights = {t: mpz(weight) for t, weight in zip(option.targets, option.weights, strict=True) if t != node}
            self.totals[node] = sum(weights.values(), mpz(0))
            self.known[node] = sum((weight * worth[t] for t, weight in weights.items() if t not in moves), mpq(0))
            self.rows[node] = {target: weight for target, weight in weights.items() if target in moves}
            for target in self.rows[node]:
                self.users[target].add(node)

    def eliminate_all(self, deadline: Deadline) -> list[int]:
        """Afterwards each row names only nodes that come later in the order returned."""
        order = []
        queue = [(self._fill(node), node) for node in self.rows]
        heapify(queue)
        while queue:
            fill, node = heappop(queue)
            if node not in self.users or fill != self._fill(node):
                continue
            users = self.users.pop(node)
            for target in self.rows[node]:
                self.users[target].remove(node)
            for user in users:
                deadline.check()
                self._substitute(node, user)
            for touched in users | self.rows[node].keys():
                heappush(queue, (self._fill(touched), touched))
            order.append(node)
        return order

    def _fill(self, node: int) -> int:
        """The most entries that eliminating a node can add. Taking the least first keeps the rows short."""
        return len(self.rows[node]) * len(self.users[node])

    def _substitute(self, node: int, user: int) -> None:
        share = self.rows[user].pop(node)
        common = gcd(share, self.totals[node])
        share, scale = share // common, self.totals[node] // common
        row = {target: weight * scale for target, weight in self.rows[user].items()}
        for target, weight in self.rows[node].items():
            if target in row:
                row[target] += share * weight
            else:
                row[target] = share * weight
                if target != user:
                    self.users[target].add(user)
        total = self.totals[user] * scale - row.pop(user, 0)
        common = gcd(total, *row.values())
        self.rows[user] = {target: weight // common for target, weight in row.items()} if common > 1 else row
        self.totals[user] = total // common
        self.known[user] = (self.known[user] * scale + self.known[node] * share) / common

"""Gaussian elimination on sparse rows, in an order that keeps them short. What the numbers are is left open."""

from abc import ABC, abstractmethod
from heapq import heapify, heappop, heappush

from gmpy2 import mpz

from ....model.limits import Budget

Rows = dict[int, dict[int, mpz]]


class Elimination(ABC):
    """For each node: total * worth = something known + the sum of weight * worth over its row, which omits itself."""

    def __init__(self, rows: Rows, totals: dict[int, mpz], budget: Budget) -> None:
        self.rows = rows
        self.totals = totals
        self.budget = budget
        self.order: list[int] = []  # the row of a node here names only nodes that are later, or not here yet
        self.users: dict[int, set[int]] = {node: set() for node in rows}  # for the nodes that are left
        for node, row in rows.items():
            for target in row:
                self.users[target].add(node)

    def eliminate(self, most_fill: float = float("inf")) -> None:
        """Stops where every node that is left could add more than `most_fill` entries."""
        queue = [(self._fill(node), node) for node in self.users]
        heapify(queue)
        while queue:
            fill, node = heappop(queue)
            if node not in self.users or fill != self._fill(node):
                continue
            if fill > most_fill:
                return
            users, targets = self.users.pop(node), self.rows[node].keys()
            self.prepare(node)
            for user in users:
                self.budget.spend(6 + (len(targets) + len(self.rows[user])) / 4)
                self.substitute(node, user)
            for target in targets:
                self.users[target] |= users
                self.users[target] -= {node, target}
            for touched in users | targets:
                heappush(queue, (self._fill(touched), touched))
            self.order.append(node)

    def _fill(self, node: int) -> int:
        return len(self.rows[node]) * len(self.users[node])

    @abstractmethod
    def prepare(self, node: int) -> None:
        """Called once, before a node's row is put into the others."""

    @abstractmethod
    def substitute(self, node: int, user: int) -> None:
        """Replaces `node` in the row of `user` by its own row."""

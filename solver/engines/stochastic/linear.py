"""The exact worth of each node of a loop in which nobody has a decision left."""

from collections.abc import Mapping, MutableSequence

from gmpy2 import gcd, mpq, mpz

from ....model.limits import Budget
from .elimination import Elimination, Rows
from .lifting import lifted
from .mdp import Distribution

_CHEAP_FILL = 25  # most loops in games fall apart without ever passing this
_SMALL_CORE = 30  # nodes; fewer are quicker to finish in fractions than by lifting


def arithmetic(number: mpz) -> float:
    """The work of one step with fractions whose denominators are about so long."""
    return 0.7 + int(number.bit_length()) / 500


def solve_loop(moves: Mapping[int, Distribution], worth: MutableSequence[mpq], budget: Budget) -> None:
    """Fills in `worth` for the nodes of `moves`, which all lead to each other. A loop with no way out is worth 0."""
    if all(target in moves for option in moves.values() for target in option.targets):
        for node in moves:
            worth[node] = mpq(0)
        return
    budget.spend(15 * len(moves))
    system = _System(moves, worth, budget)
    system.eliminate(_CHEAP_FILL)
    if len(system.users) <= _SMALL_CORE:
        system.eliminate()
    else:
        core = {node: system.rows[node] for node in system.users}
        for node, value in lifted(core, system.totals, system.known, budget).items():
            worth[node] = value
    for node in reversed(system.order):
        row = system.rows[node]
        worth[node] = sum((weight * worth[t] for t, weight in row.items()), system.known[node]) / system.totals[node]
        budget.spend(3 + 3 * (1 + len(row)) * arithmetic(worth[node].denominator))


class _System(Elimination):
    """Rows stay in whole numbers."""

    def __init__(self, moves: Mapping[int, Distribution], worth: MutableSequence[mpq], budget: Budget) -> None:
        rows: Rows = {}
        totals: dict[int, mpz] = {}
        self.known: dict[int, mpq] = {}
        for node, option in moves.items():
            weights = {t: mpz(weight) for t, weight in zip(option.targets, option.weights, strict=True) if t != node}
            totals[node] = sum(weights.values(), mpz(0))
            rows[node] = {target: weight for target, weight in weights.items() if target in moves}
            self.known[node] = sum((weight * worth[t] for t, weight in weights.items() if t not in moves), mpq(0))
        super().__init__(rows, totals, budget)

    def prepare(self, node: int) -> None:
        common = gcd(self.totals[node], *self.rows[node].values())
        if common > 1:
            self.rows[node].update({target: weight // common for target, weight in self.rows[node].items()})
            self.totals[node] //= common
            self.known[node] /= common

    def substitute(self, node: int, user: int) -> None:
        self.budget.spend(4 * arithmetic(self.known[node].denominator * self.totals[user]))
        share = self.rows[user].pop(node)
        common = gcd(share, self.totals[node])
        share, scale = share // common, self.totals[node] // common
        row = {target: weight * scale for target, weight in self.rows[user].items()}
        for target, weight in self.rows[node].items():
            row[target] = row.get(target, 0) + share * weight
        self.totals[user] = self.totals[user] * scale - row.pop(user, 0)
        self.known[user] = self.known[user] * scale + self.known[node] * share
        self.rows[user] = row

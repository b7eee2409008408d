"""Dixon's method for a large, tangled loop: eliminate once modulo a prime, and then find the answer digit by digit.

Elimination in fractions does all its work on numbers as long as the answer. Here only the last step does.
"""

from collections.abc import Mapping
from operator import mul

from gmpy2 import invert, isqrt, lcm, mpq, mpz, next_prime

from ....model.limits import Budget
from .elimination import Elimination, Rows

_FIRST_PRIME = mpz(2) ** 255 - 19


def lifted(rows: Rows, totals: Mapping[int, mpz], known: Mapping[int, mpq], budget: Budget) -> dict[int, mpq]:
    """The worths that solve the rows. They are checked against the rows before they are given."""
    factors = _factored(rows, totals, budget)
    scale = lcm(*(known[node].denominator for node in rows))
    wanted = {node: (known[node] * scale).numerator for node in rows}
    left, found, modulus, next_try = wanted, dict.fromkeys(rows, mpz(0)), mpz(1), 0
    while True:
        digits = factors.solve(left)
        for node, digit in digits.items():
            found[node] += digit * modulus
        left = {node: (left[node] - _applied(rows, totals, node, digits)) // factors.prime for node in rows}
        modulus *= factors.prime
        if modulus.bit_length() > next_try:
            next_try = modulus.bit_length() * 5 // 4
            if (common := _common_denominator(found, modulus, budget)) is not None:
                whole = {node: _signed(value * common, modulus) for node, value in found.items()}
                if all(_applied(rows, totals, node, whole) == wanted[node] * common for node in rows):
                    return {node: mpq(value, common * scale) for node, value in whole.items()}


def _applied(rows: Rows, totals: Mapping[int, mpz], node: int, values: Mapping[int, mpz]) -> mpz:
    return totals[node] * values[node] - _dot(rows[node], values)


def _dot(row: Mapping[int, mpz], values: Mapping[int, mpz]) -> mpz:
    total: mpz = sum(map(mul, row.values(), map(values.__getitem__, row)), mpz(0))
    return total


class _Factors(Elimination):
    def __init__(self, rows: Rows, totals: Mapping[int, mpz], prime: mpz, budget: Budget) -> None:
        super().__init__({node: dict(row) for node, row in rows.items()}, dict(totals), budget)
        self.prime = prime
        self.inverses: dict[int, mpz] = {}
        self.shares: Rows = {node: {} for node in rows}  # how much of each earlier row went into this one
        self.eliminate()

    def prepare(self, node: int) -> None:
        inverse = self.inverses[node] = invert(self.totals[node], self.prime)
        self.rows[node].update({target: weight * inverse % self.prime for target, weight in self.rows[node].items()})

    def substitute(self, node: int, user: int) -> None:
        row = self.rows[user]
        share = self.shares[user][node] = row.pop(node) % self.prime
        for target, weight in self.rows[node].items():
            row[target] = row.get(target, 0) + share * weight
        self.totals[user] -= row.pop(user, 0)

    def solve(self, known: Mapping[int, mpz]) -> dict[int, mpz]:
        self.budget.spend(sum(6 + (len(self.rows[node]) + len(self.shares[node])) / 5 for node in self.order))
        values: dict[int, mpz] = {}
        for node in self.order:
            values[node] = (known[node] + _dot(self.shares[node], values)) * self.inverses[node] % self.prime
        for node in reversed(self.order):
            values[node] = (values[node] + _dot(self.rows[node], values)) % self.prime
        return values


def _factored(rows: Rows, totals: Mapping[int, mpz], budget: Budget) -> _Factors:
    prime = _FIRST_PRIME
    while True:
        try:
            return _Factors(rows, totals, prime, budget)
        except ZeroDivisionError:  # the prime divides a pivot
            prime = next_prime(prime)


def _signed(value: mpz, modulus: mpz) -> mpz:
    value %= modulus
    return value - modulus if 2 * value > modulus else value


def _common_denominator(values: Mapping[int, mpz], modulus: mpz, budget: Budget) -> mpz | None:
    """One that makes every value small, or None if the modulus is too short to show it."""
    limit, common = isqrt(modulus // 2), mpz(1)
    for value in values.values():
        budget.spend(3 + modulus.bit_length() / 300)
        if abs(_signed(value * common, modulus)) <= limit:
            continue
        # Euclid's method, stopped half way, gives the simplest fraction that has this remainder.
        earlier, remainder, before, denominator = modulus, value * common % modulus, mpz(0), mpz(1)
        while remainder > limit:
            times, rest = divmod(earlier, remainder)
            earlier, remainder, before, denominator = remainder, rest, denominator, before - times * denominator
        common *= abs(denominator)
        if common > limit:
            return None
    return common

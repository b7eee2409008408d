"""Variable ordering for frontier dynamic programming, and what has to be remembered after each variable."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate
from math import inf, log2
from operator import or_

from ....model.limits import Budget, Unfinished
from ...terms.global_terms import is_connection
from ...terms.term import Op, Term, below, bits, conjuncts
from .components import NARROW, neighbourly_order

MOST_VARIABLES = 1000
_GATHERING = (Op.SUM, Op.AND, Op.OR, Op.MAX)


@dataclass
class Stage:
    variable: Term
    # Parts first. A term that gathers comes with the positions of the parts that have just become known.
    work: list[tuple[Term, list[int]]] = field(default_factory=list)
    forget: list[Term] = field(default_factory=list)


def gathers(term: Term) -> bool:
    """Whether the term takes in each part as soon as that is known, so that the part can be forgotten."""
    return is_connection(term) or (term.op in _GATHERING and len(term.parts) > 2)


class FrontierPlan:
    def __init__(self, constraint: Term, shown: Sequence[Term], budget: Budget) -> None:
        self.budget = budget
        self.demands = set(conjuncts(constraint))
        self.shown = shown
        self.terms = [term for term in below([*self.demands, *shown]) if not term.is_const]
        self.users: dict[Term, list[Term]] = defaultdict(list)
        for term in self.terms:
            for part in term.parts:
                self.users[part].append(term)
        variables = {term.support: term for term in self.terms if term.op is Op.VAR}
        if len(variables) > MOST_VARIABLES:
            raise Unfinished(f"there are more than {MOST_VARIABLES:,} choices and dice to count over")
        busiest = sorted(variables, key=lambda bit: -len(self.users[variables[bit]]))
        roots = [*conjuncts(constraint), *shown]
        orders = (sorted(variables), neighbourly_order(*roots), _group_by_group(roots, budget), busiest)
        self.order = min(([variables[bit] for bit in order] for order in orders), key=self._cost)
        self.cost = self._cost(self.order)
        self.known_at = self._known_at(self.order)

    def _known_at(self, order: Sequence[Term]) -> dict[Term, int]:
        known_at = {variable: at for at, variable in enumerate(order)}
        for term in self.terms:
            if term.parts:
                known_at[term] = max(known_at.get(part, 0) for part in term.parts)
        return known_at

    def _needed_until(self, term: Term, known_at: dict[Term, int]) -> int:
        return max((known_at[user] for user in self.users[term] if not gathers(user)), default=known_at[term])

    def _cost(self, order: Sequence[Term]) -> float:
        """About how many rows all steps hold between them, from the bits that are remembered after each."""
        self.budget.spend(5 * len(self.terms))
        known_at, change = self._known_at(order), [0.0] * len(order)
        for term in self.terms:
            held = log2(term.high - term.low + 1)
            change[known_at[term]] += held
            change[self._needed_until(term, known_at)] -= held
            if gathers(term):
                spread, so_far = 1, 0.0
                for part in sorted((part for part in term.parts if part in known_at), key=known_at.__getitem__):
                    spread += part.high - part.low
                    now = min(held, log2(spread))
                    change[known_at[part]] += now - so_far
                    so_far = now
                change[known_at[term]] -= so_far
            if is_connection(term):
                for part, around in zip(term.parts, term.data.links, strict=True):
                    if part in known_at:
                        change[known_at[part]] += 1.5
                        change[max(known_at.get(each, 0) for each in (part, *(term.parts[n] for n in around)))] -= 1.5
        most = accumulate(log2(variable.high - variable.low + 1) for variable in order)
        return sum(2 ** min(*each, 900) for each in zip(accumulate(change), most, strict=True))

    def steps(self) -> list[Stage]:
        steps = [Stage(variable) for variable in self.order]
        shown = set(self.shown)
        for term in self.terms:
            arriving: dict[int, list[int]] = {self.known_at[term]: []}
            if gathers(term):
                first = min(self.known_at[part] for part in term.parts if not part.is_const)
                for position, part in enumerate(term.parts):
                    arriving.setdefault(self.known_at.get(part, first), []).append(position)
            for at, positions in arriving.items():
                steps[at].work.append((term, positions))
            if term not in shown:
                steps[self._needed_until(term, self.known_at)].forget.append(term)
        return steps

    def allowed(self, total: Term) -> tuple[float, float]:
        """The bounds that the constraint itself puts on a sum."""
        low, high = -inf, inf
        for user in self.users[total]:
            if user in self.demands and user.op in (Op.AT_MOST, Op.EQUALS):
                high = min(high, user.data)
                low = max(low, user.data) if user.op is Op.EQUALS else low
            elif user.op is Op.AT_MOST and any(each.op is Op.NOT and each in self.demands for each in self.users[user]):
                low = max(low, user.data + 1)
        return low, high

    def told_apart(self, total: Term) -> tuple[int, int] | None:
        """For a sum that is only compared: the values below and above which it makes no further difference."""
        users = self.users[total]
        if not users or total in self.shown or total in self.demands:
            return None
        if any(user.op not in (Op.AT_MOST, Op.EQUALS) for user in users):
            return None
        return min(user.data - (user.op is Op.EQUALS) for user in users), max(user.data for user in users) + 1


def _group_by_group(roots: Sequence[Term], budget: Budget) -> Iterator[int]:
    """Each small term's variables together, and what hangs on them next, a small branch before a large one."""
    linked: dict[int, int] = {}
    for term in below(roots):
        if term.support.bit_count() <= NARROW:
            for bit in bits(term.support):
                linked[bit] = linked.get(bit, 0) | term.support

    def reach(start: int, within: int) -> int:
        budget.spend()
        found = fresh = start
        while fresh:
            fresh = reduce(or_, map(linked.__getitem__, bits(fresh))) & within & ~found
            found |= fresh
        return found

    left = sum(linked)
    waiting = sorted(linked, key=lambda bit: (linked[bit].bit_count(), bit), reverse=True)
    while waiting:
        if (bit := waiting.pop()) & left:
            yield bit
            left ^= bit
            waiting += sorted(bits(linked[bit] & left), key=lambda each: -reach(each, left).bit_count())

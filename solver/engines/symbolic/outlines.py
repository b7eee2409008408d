"""A large question in outline, where a lookup such as "are these two units adjacent?" may come out any way at all.

Most rules are safe whatever the map says, and Z3 would spend its time on the map.
"""

from collections.abc import Sequence

from ....model.limits import Budget
from ...backends.z3_incremental import IncrementalZ3, Translation
from ...terms.term import Term, atom_of, below

_LARGE = 2000  # terms, of a question
_LOOKUP = 100  # terms, of a part that reads no more than two variables


class Outlines:
    def __init__(self, translation: Translation) -> None:
        self._terms = translation.terms
        self._translation = translation
        self._unknowns: dict[Term, Term] = {}
        self._ruled_out: dict[tuple[Term, ...], bool] = {}

    def rule_out(self, conditions: Sequence[Term], budget: Budget) -> bool:
        """Whether it is quickly seen that nothing meets them."""
        if (key := tuple(conditions)) not in self._ruled_out:
            is_impossible = False
            if (outline := self._outline(key, budget)) is not None:
                with budget.allowance(budget.tuning.outline):  # a fresh prover, since one would carry every outline
                    is_impossible = not IncrementalZ3(self._translation).allows(outline, budget)
            self._ruled_out[key] = is_impossible
        return self._ruled_out[key]

    def _outline(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        """None unless it is far smaller."""
        terms, order = self._terms, below(conditions)
        if len(order) < _LARGE:
            return None
        budget.spend(2 * len(order))
        sizes: dict[Term, int] = {}
        for term in order:
            sizes[term] = min(_LOOKUP, 1 + sum(sizes[part] for part in term.parts))
        lookups = {atom_of(term) for term in order if sizes[term] == _LOOKUP and term.support.bit_count() <= 2}
        rest = below(conditions, lookups)
        if 2 * len(rest) > len(order):
            return None
        outermost = dict.fromkeys(
            t for t in (*conditions, *(part for each in rest for part in each.parts)) if t in lookups
        )
        for term in (each for each in outermost if each not in self._unknowns):
            self._unknowns[term] = terms.variable("lookup", term.low, term.high)
        return list(map(terms.truth, terms.substitute(conditions, {each: self._unknowns[each] for each in outermost})))

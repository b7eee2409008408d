"""How far a rule is from being met, as a term that is 0 just where it is."""

from collections.abc import Sequence
from functools import cache

from ...terms.factory import Terms
from ...terms.global_terms import GOAL, Cheapest, Joined
from ...terms.term import Op, Term

_DEEPEST = 4  # levels of logic
_FEW_WAYS = 8  # alternatives, of which the nearest counts
_MOST_GAPS = 12  # each takes a search of the graph at every move
_FARTHEST = 2**16


def penalties(terms: Terms, rules: Sequence[Term]) -> list[Term]:
    gaps: list[Term] = []

    @cache
    def distance(term: Term, wanted: bool, depth: int) -> Term:
        first = term.parts[0] if term.parts else term
        if term.op is Op.NOT:
            return distance(first, not wanted, depth)
        if term.op is Op.AT_MOST:
            over = terms.scaled(first, 1, -term.data) if wanted else terms.scaled(first, -1, term.data + 1)
            return terms.max((over, terms.false))
        if term.op is Op.EQUALS and wanted and first.op not in (Op.VAR, Op.CASE, Op.IF):
            return terms.max((terms.scaled(first, 1, -term.data), terms.scaled(first, -1, term.data)))
        if isinstance(term.data, Joined) and wanted and len(gaps) < _MOST_GAPS:
            gaps.append(term)  # the fewest closed arcs on any way
            parts = [*(terms.const(part.high) for part in term.parts), *map(terms.not_, term.parts)]
            return Cheapest(term.data.net, GOAL, len(parts)).of(terms, parts)
        if term.op in (Op.AND, Op.OR) and depth < _DEEPEST:
            if (term.op is Op.AND) == wanted:
                return terms.sum(distance(part, wanted, depth + 1) for part in term.parts)
            if len(term.parts) <= _FEW_WAYS:
                return terms.min(distance(part, wanted, depth + 1) for part in term.parts)
        return terms.not_(term) if wanted else term

    found = (distance(rule, True, 0) for rule in rules)
    return [each if each.high <= _FARTHEST else terms.min((each, terms.const(_FARTHEST))) for each in found]

"""Case splitting on a key that is a term, as finely as the entries in `known` tell its values apart."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise, product

from ...model.expressions import Hazard
from ...model.known import Known, numbers_named, told_apart
from ...model.values import Kind, Value
from .coding import Coding
from .ratios import Ratio
from .term import Term

Parts = Sequence[tuple[Ratio, Kind]]
_UNNAMED = Fraction(1, 2)  # no word in an entry stands for a fraction


def cases(coding: Coding, known: Sequence[Known], site: Hazard, name: str, key: Parts) -> dict[Hazard, Term]:
    """Each form that a hazard takes, with the condition on the key under which it does."""
    terms, found = coding.terms, dict[Hazard, Term]()
    words = dict.fromkeys(word for each in known if each.code == site.code for word in each.keys)
    for case in product(*(_classes(coding, words, *part) for part in key)):
        hazard = told_apart(known, site, name, [value for value, _ in case])
        found[hazard] = terms.any((found.get(hazard, terms.false), terms.all(term for _, term in case)))
    return found


def _classes(coding: Coding, words: Collection[str], part: Ratio, kind: Kind) -> list[tuple[Value, Term]]:
    """One value for each class of those that the words treat alike, and when the part lies in that class."""
    terms, ratios = coding.terms, coding.ratios
    classes: list[tuple[Value, Term]]
    if kind is Kind.MEMBER or not words:
        classes = [(word, ratios.compare("==", part, coding.const(word))) for word in words]
    else:
        number, whole = ratios.as_whole(part)
        cuts = sorted({end for run in map(numbers_named, words) for end in (run.start, run.stop)})
        classes = [
            (low, terms.all((whole, terms.at_least(number, low), terms.at_most(number, stop - 1))))
            for low, stop in pairwise(cuts)
        ]
    classes.append((_UNNAMED, terms.not_(terms.any(term for _, term in classes))))
    return [each for each in classes if each[1].high]

"""Answers a yes-or-no claim on a large game under every combination of readings at once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from ...model.claims import Claim
from ...model.expressions import Expr
from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.values import Value
from ...model.witness import Line
from ..common.results import ClaimResult
from .conditions import guarded
from .inquiry import Inquiry
from .session import Session


def under_each(
    rulebook: Rulebook,
    opened: Rulebook,
    names: Sequence[str],
    main: ClaimResult,
    claim: Claim,
    session: Session,
    budget: Budget,
) -> tuple[list[str], dict[tuple[Value, ...], ClaimResult]] | None:
    """The readings that matter, and the answer for each combination of their options. `opened` has readings as choices.

    None if some reading has a fault that is not accepted. Raises Unfinished.
    """
    inquiry = Inquiry(opened, claim, session)
    faults = session.faults(opened, budget)
    if faults.unaccepted is not None:
        return None
    if faults.unfinished is not None:
        raise faults.unfinished
    play = inquiry.situations.play
    assert play is not None
    line = main.witness and main.witness.line
    hints = [Line({**rulebook.reading_values, **line.setup}, line.moves)] if line else []
    domains = [rulebook.readings[name].variable.domain for name in names]

    def reaching(condition: Expr | None) -> int:
        return 0 if condition is None else play.symbolic.reaching(condition, names, hints, budget)

    undefined, shown = reaching(inquiry.lacks_a_value), reaching(inquiry.sought)
    possible = claim.kind == "possible"
    kept = -1 if possible else reaching(guarded(inquiry.kept, opened))
    answers = [
        replace(main, verdict="undefined", value=None),
        replace(main, verdict="answered", value=possible),
        replace(main, verdict="answered", value=not possible),
        replace(main, verdict="vacuous", value=None),
    ]
    rows = list(product(*domains))
    which = [
        0 if undefined >> at & 1 else 1 if shown >> at & 1 else 2 if kept >> at & 1 else 3 for at in range(len(rows))
    ]
    matter, size = [], len(rows)
    for place, domain in enumerate(domains):  # the answer depends on a reading if it changes with that one alone
        step = size // domain.size
        if any(which[at : at + size] != which[at : at + step] * domain.size for at in range(0, len(rows), size)):
            matter.append(place)
        size = step
    table = {tuple(row[place] for place in matter): answers[kind] for row, kind in zip(rows, which, strict=True)}
    return [names[place] for place in matter], table

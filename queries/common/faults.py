"""Faults, and whatever else is undefined, as findings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ...model.expressions import Cause
from ...model.findings import Finding, blocks_of
from ...model.known import Known
from ...model.rulebook import Rulebook
from ...model.undefined import Fault, Undefined
from ...model.values import listing, plural, show_cell
from ...model.witness import Witness
from ...solver.answers import Example
from .known import accepting
from .replay import replay_fault

_ADVICE = {
    Cause.DIVISION: "Say what happens when it is 0, or guard the division with `when`, `and` or `if`.",
    Cause.CELL: "Give the table this case, or keep the key from taking this value.",
    Cause.EMPTY: "Say what counts when there is nothing, as in max((...), default=0).",
    Cause.OUTCOME: "Make the rules give it one value here, or test defined(...) first.",
    Cause.RANGE: "Widen the domain, or say what happens at the limit, as with min(...) or max(...).",
    Cause.WEIGHTS: "Allow the action only while some weight is above 0 and none is below.",
    Cause.WAY: "Ask only about spaces of the board, and test reaches(...) before you ask for a distance.",
    Cause.COST: "Keep the cost at 0 or more, as with max(0, ...), or shut that border with the path's `when`.",
    Cause.LOOP: "Let each trigger make its own `when` false, for example with a flag that it has fired.",
}
_WHO = {
    "rules": "Rule {}",
    "state": "The start of {}",
    "actions": "The action {}",
    "triggers": "The trigger {}",
    "outcomes": "The outcome {}",
    "hidden": "The rule on who sees {}",
    "end": "The `end` condition",
}


@dataclass(frozen=True)
class Flaw:
    """One entry meeting one hazard. Several can be one finding."""

    finding: Finding
    who: str
    same_as: object  # equal for flaws that are one fault
    accepted_by: Known | None


def who_faults(fault: Fault, undefined: Undefined) -> str:
    """The subject of a sentence that goes on with the reason."""
    if fault.hazard.cause is Cause.LOOP:
        return f"The {plural('trigger', len(undefined.subjects))} {listing(undefined.subjects)}"
    return _WHO[fault.section].format(fault.id)


def flaw(rulebook: Rulebook, fault: Fault, undefined: Undefined, witness: Witness) -> Flaw:
    cause, place, ids = fault.hazard
    entries = {"rules": rulebook.rules, "actions": rulebook.actions, "triggers": rulebook.triggers}.get(fault.section)
    rules: tuple[str, ...] = (fault.id,) if entries and fault.id else ()
    who, what = who_faults(fault, undefined), undefined.reason
    same_as: object = (cause, place.quote)
    if cause is Cause.LOOP:
        rules, place = undefined.subjects, rulebook.triggers[undefined.subjects[0]].place
    elif cause in (Cause.RANGE, Cause.OUTCOME):  # the hazard stands at a declaration, and the entry is what to look at
        same_as = (cause, place, fault.id)
        place = entries[fault.id].place if entries and fault.section != "rules" else place
    cell = show_cell((fault.id, undefined.key or ()))
    if fault.section == "outcomes" and what.startswith(f"makes {cell} "):  # its name is said only once
        who, what = _WHO[fault.section].format(cell), what.replace(f"makes {cell} ", "can come to ", 1)
    code, keys = fault.hazard.code, () if undefined.key is None else blocks_of(undefined.key)
    advice = undefined.advice or _ADVICE[cause]
    finding = Finding(code, f"{who} {what}.", place, rules, undefined.subjects, advice, witness, keys=keys)
    # To accept a gap, an overlap or a conflict is to accept that play halts where it meets it.
    roots = (each for each in rulebook.known if each.id in ids and each.code != code)
    accepted = accepting(finding, rulebook.known) or next(roots, None)
    return Flaw(replace(finding, reason=accepted.reason if accepted else None), who, same_as, accepted)


def fault_flaw(rulebook: Rulebook, fault: Fault, example: Example) -> Flaw:
    return flaw(rulebook, fault, *replay_fault(rulebook, fault, example))


def as_findings(flaws: Iterable[Flaw]) -> Iterator[Finding]:
    """The same expression going wrong in the same way is one finding, however many rules repeat it."""
    groups: dict[object, list[Flaw]] = {}
    for each in flaws:
        groups.setdefault((each.same_as, each.accepted_by), []).append(each)
    for first, *others in groups.values():
        rules = tuple(dict.fromkeys(id for each in (first, *others) for id in each.finding.rules))
        rest = [each.who[0].lower() + each.who[1:] for each in others if each.who != first.who]
        also = f" The same can happen in {listing(dict.fromkeys(rest))}." if rest else ""
        yield replace(first.finding, message=first.finding.message + also, rules=rules)

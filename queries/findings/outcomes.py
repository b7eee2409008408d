"""Findings on outcomes: rules that conflict, cases that no rule covers, and rules that are undefined."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...model import expressions as e
from ...model.expressions import Cause, Compare, Defined, Expr, Fold, Hazard, Not, UndefinedAt, all_of, any_of
from ...model.findings import Finding
from ...model.limits import Budget
from ...model.outcomes import Formulas, for_some, key_bindings, key_locals
from ...model.rulebook import Rulebook
from ...model.rules import Rule, each_binding
from ...model.source import InternalError
from ...model.undefined import Fault
from ...model.values import Key, Value, listing, show, show_cell
from ...solver.analysis.intervals import can_be_undefined
from ...solver.auto import Auto
from ..common.faults import Flaw, flaw
from ..common.known import is_partly_accepted
from ..common.replay import Replay

MOST_KEYS_NAMED = 12
Found = tuple[Replay, list[dict[str, Value]]]


class OutcomeSearch:
    def __init__(self, rulebook: Rulebook, name: str, situations: Auto, budget: Budget) -> None:
        self.rulebook = rulebook
        self.formulas = Formulas(rulebook, name)
        self.outcome = self.formulas.outcome
        self.situations = situations
        self.budget = budget
        self.proposals = {rule: self.formulas.proposals(rule) for rule in self.formulas.rules}

    def _example(self, condition: Expr) -> Found | None:
        """A situation in which the condition holds for some cell, and the keys of all such cells there."""
        keys = key_bindings(self.outcome)
        example = self.situations.search(for_some(keys, condition), self.budget).value
        if example is None:
            return None
        replay = Replay(self.rulebook, example)
        found = [names for names in each_binding(keys) if replay.interpreter.value(condition, names)]
        if not found:
            raise InternalError(f"On replay, nothing is wrong with the outcome {self.outcome.name}.")
        replay.look_afresh()
        return replay, found

    def _cell(self, names: dict[str, Value]) -> str:
        return show_cell((self.outcome.name, _key(names)))

    def conflicts(self) -> Iterator[Finding]:
        rules = self.formulas.rules
        if len(rules) > 2 and self._example(_disagree([_sound(self.proposals[rule]) for rule in rules])) is None:
            return
        for position, rule in enumerate(rules):
            several = bool(rule.bindings) or sum(each.outcome == self.outcome.name for each in rule.settings) > 1
            rivals = list(rules[position + (not several) :])
            while rivals and (found := self._example(self._differs(rule, rivals))):
                replay, (names, *_) = found
                rival = next(each for each in rivals if replay.peek(self._differs(rule, [each]), names))
                rivals.remove(rival)
                yield from self._beyond_known(self._differs(rule, [rival]), found, partial(self._conflict, rule, rival))

    def _beyond_known(self, condition: Expr, first: Found, describe: Callable[[Found], Finding]) -> Iterator[Finding]:
        """To accept a finding for some cells is not to accept it for all, so the others are searched too."""
        found: Found | None = first
        while found:
            finding = describe(found)
            yield finding
            if not is_partly_accepted(finding, self.rulebook.known):
                return
            for names in found[1] if finding.code == "gap" else found[1][:1]:  # those that it names
                other = (Compare("!=", local, e.const(names[local.name])) for local in key_locals(self.outcome))
                condition = all_of(any_of(*other), condition)
            found = self._example(condition)

    def _differs(self, rule: Rule, rivals: Sequence[Rule]) -> Expr:
        mine, theirs = _sound(self.proposals[rule]), _chained([_sound(self.proposals[each]) for each in rivals])
        pair = [e.Local(name, type=replace(mine.type, many=False)) for name in ("my value", "their value")]
        clauses = (e.Clause(pair[0].name, mine), e.Clause(pair[1].name, theirs))
        return Fold("any", e.Generator(clauses, Compare("!=", *pair), type=replace(e.TRUTH, many=True)))

    def _conflict(self, rule: Rule, rival: Rule, found: Found) -> Finding:
        replay, (names, *_) = found
        mine, theirs = (list(replay.interpreter.items(self.proposals[each], names)) for each in (rule, rival))
        first, second = next((show(a), show(b)) for a in mine for b in theirs if a != b)
        cell = self._cell(names)
        if rule is rival:
            message = f"Rule {rule.id} makes {cell} both {first} and {second}."
            advice = "Narrow its `when`, so that only one case applies at a time."
        else:
            message = (
                f"Rule {rule.id} makes {cell} {first} and rule {rival.id} makes it {second}, and neither overrides."
            )
            advice = f"Say which wins, as with `overrides: [{rule.id}]` on {rival.id}, or narrow one `when`."
        rules, subjects = tuple(dict.fromkeys((rule.id, rival.id))), (self.outcome.name, *map(show, _key(names)))
        return Finding("conflict", message, rival.place, rules, subjects, advice, replay.witness())

    def gaps(self) -> Iterator[Finding]:
        outcome = self.outcome
        if outcome.default is not None:
            return
        unset = all_of(outcome.when, *(Not(self.formulas.applies(rule)) for rule in self.formulas.rules))
        if found := self._example(condition := all_of(Defined(unset), unset)):
            yield from self._beyond_known(condition, found, partial(self._gap, unset))

    def _gap(self, unset: Expr, found: Found) -> Finding:
        outcome, (replay, cells) = self.outcome, found
        replay.interpreter.value(unset, cells[0])
        named = listing(map(self._cell, cells), "or", MOST_KEYS_NAMED)
        message = f"No rule gives {named} a value" + (" in some situations." if self.formulas.rules else ".")
        advice = "Add a rule for this case, give the outcome a `default`, or say `when` a value is owed."
        subjects = dict.fromkeys((outcome.name, *(show(part) for each in cells for part in _key(each))))
        rules = tuple(rule.id for rule in self.formulas.rules)
        return Finding("gap", message, outcome.place, rules, tuple(subjects), advice, replay.witness())

    def flaws(self) -> Iterator[Flaw]:
        """Only what is written in a rule itself: what goes wrong in another outcome is that one's finding."""
        outcome, formulas = self.outcome, self.formulas
        for rule, proposals in self.proposals.items():
            settings = [each for each in rule.settings if each.outcome == outcome.name]
            hazards = e.hazards(rule.when, *settings) | {Hazard(Cause.RANGE, each.place) for each in settings}
            yield from self._flaws("rules", rule.id, _all_worked_out(proposals), hazards)
        yield from self._flaws("outcomes", outcome.name, outcome.when, e.hazards(outcome.when))
        if (fallback := formulas.fallback) is not None:
            used = all_of(*(Not(formulas.applies(rule)) for rule in formulas.rules))
            in_full = all_of(Defined(used), used, Compare("==", fallback, fallback))
            yield from self._flaws("outcomes", outcome.name, in_full, e.hazards(fallback))

    def _flaws(self, section: str, id: str, expr: Expr, hazards: frozenset[Hazard]) -> Iterator[Flaw]:
        if not hazards or not can_be_undefined(
            self.rulebook, for_some(key_bindings(self.outcome), all_of(expr, e.FALSE))
        ):
            return
        while hazards and (found := self._example(UndefinedAt(expr, hazards))):
            replay, (names, *_) = found
            undefined = replay.interpreter.failure(expr, names)
            assert undefined is not None
            hazards -= {undefined.hazard}
            yield flaw(self.rulebook, Fault(section, id, undefined.hazard), undefined, replay.witness())


def _key(names: dict[str, Value]) -> Key:
    return tuple(names.values())


def _all_worked_out(collection: Expr) -> Expr:
    each = e.Generator((e.Clause("each value", collection),), e.const(1), type=replace(e.NUMBER, many=True))
    return Fold("sum", each, type=e.NUMBER)


def _sound(collection: Expr) -> Expr:
    """The collection, or nothing if it is undefined."""
    nothing = e.Listed((), type=collection.type)
    return e.Conditional(Defined(_all_worked_out(collection)), collection, nothing, type=collection.type)


def _chained(collections: Sequence[Expr]) -> Expr:
    return e.Chain(tuple(collections), type=collections[0].type)


def _disagree(collections: Sequence[Expr]) -> Expr:
    values = _chained(collections)
    return all_of(_all_worked_out(values), Not(Defined(Fold("only", values, type=replace(values.type, many=False)))))

"""Findings on outcomes: rules that conflict, cases that no rule covers, and rules that are undefined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from ...model import expressions as e
from ...model.expressions import Cause, Compare, Defined, Expr, Fold, Hazard, Not, UndefinedAt, all_of, any_of
from ...model.findings import Finding, blocks_of
from ...model.limits import Budget, Unfinished
from ...model.outcomes import Formulas, chained, differ, disagree, for_some, key_bindings, key_locals
from ...model.rulebook import Rulebook
from ...model.rules import Rule, each_binding
from ...model.source import InternalError
from ...model.tables import Table
from ...model.traversal import hazards
from ...model.undefined import Fault
from ...model.values import Key, Kind, Value, all_keys, key_count, listing, show
from ...solver.analysis.intervals import can_be_undefined
from ...solver.auto import Auto
from ..common.faults import Flaw, flaw
from ..common.replay import Replay
from .arguments import OpenArguments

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
        self._clashes: dict[object, Found] = {}  # the examples that `_contesting` has met
        is_vast = key_count(self.outcome.keys) > budget.tuning.few_arguments
        self._cases = OpenArguments(self.outcome, situations) if self.outcome.is_called and is_vast else None
        self._classes: dict[tuple[Key, ...], Table] = {}

    def _example(self, condition: Expr) -> Found | None:
        """A situation in which the condition holds for some cell, and the keys of all such cells there."""
        keys = key_bindings(self.outcome)
        if self._cases and (settled := self._cases.example(condition, self.budget)) is not None:
            if not settled:
                return None
            replay = Replay(self.rulebook, settled[0])
            if not replay.peek(condition, settled[1]):
                raise InternalError(f"On replay, nothing is wrong with the outcome {self.outcome.name}.")
            return replay, [settled[1]]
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
        return self.outcome.cell(_key(names))

    def _contesting(self) -> list[Rule]:
        """The rules that take part in some conflict, at the price of one search for each conflict."""
        sound = {rule: _sound(proposals) for rule, proposals in self.proposals.items()}
        clear, clash = dict(sound), disagree(chained([*sound.values()]))
        condition = clash
        while clear and (found := self._example(condition)):
            replay, cells = self._clashes[len(clear)] = found
            for names in cells:
                clear = {rule: each for rule, each in clear.items() if not replay.peek(_all_worked_out(each), names)}
            condition = all_of(clash, any_of(*map(_all_worked_out, clear.values())))
        return [rule for rule in sound if rule not in clear]

    def conflicts(self) -> Iterator[Finding]:
        told = set()
        try:
            for finding in self._every_conflict():
                told.add(finding.rules)
                yield finding
        except Unfinished:  # a conflict that is in hand does not wait for the proof that there is no other
            for replay, (names, *_) in self._clashes.values():
                rules = [r for r, each in self.proposals.items() if replay.peek(_all_worked_out(_sound(each)), names)]
                pairs = (
                    p for p in combinations_with_replacement(rules, 2) if replay.peek(self._differs(p[0], p[1:]), names)
                )
                if (finding := self._conflict(*next(pairs), (replay, [names]))).rules not in told:
                    told.add(finding.rules)
                    yield finding
            raise

    def _every_conflict(self) -> Iterator[Finding]:
        rules = self.formulas.rules
        rules = self._contesting() if len(rules) > (1 if self.situations.play else 2) else rules
        for position, rule in enumerate(rules):
            several = bool(rule.bindings) or sum(each.outcome == self.outcome.name for each in rule.settings) > 1
            rivals = list(rules[position + (not several) :])
            while rivals and (found := self._example(self._differs(rule, rivals))):
                replay, (names, *_) = found
                rival = next(each for each in rivals if replay.peek(self._differs(rule, [each]), names))
                rivals.remove(rival)
                examples = self._by_acceptance("conflict", (rule, rival), self._differs(rule, [rival]), found)
                yield from (self._conflict(rule, rival, each) for each in examples)

    def _by_acceptance(
        self, code: str, rules: Sequence[Rule], condition: Expr, first: Found | None = None
    ) -> Iterator[Found]:
        """An example for each class of cells that `known` tells apart. `first` may spare one search."""
        entries = [
            each for each in self.rulebook.known if each.code == code and each.names_rules([r.id for r in rules])
        ]
        classes: dict[tuple[bool, ...], list[Key]] = {}
        for key in all_keys(self.outcome.keys) if any(each.keys for each in entries) else ():
            classes.setdefault(tuple(each.names_cell(self.outcome.name, key) for each in entries), []).append(key)
        if len(classes) <= 1:
            yield from filter(None, [first or self._example(condition)])
            return
        for keys in classes.values():
            table = Table("", self.outcome.keys, Kind.TRUTH, dict.fromkeys(keys, True), default=False)
            table = self._classes.setdefault(tuple(keys), table)  # the same question again, if a turn cuts it short
            yield from filter(None, [self._example(all_of(e.Lookup(key_locals(self.outcome), table), condition))])

    def _differs(self, rule: Rule, rivals: Sequence[Rule]) -> Expr:
        return differ(_sound(self.proposals[rule]), chained([_sound(self.proposals[each]) for each in rivals]))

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
        return Finding(
            "conflict", message, rival.place, rules, subjects, advice, replay.witness(), keys=blocks_of(_key(names))
        )

    def gaps(self) -> Iterator[Finding]:
        outcome = self.outcome
        if outcome.default is not None:
            return
        unset = all_of(outcome.when, *(Not(self.formulas.applies(rule)) for rule in self.formulas.rules))
        for found in self._by_acceptance("gap", self.formulas.rules, all_of(Defined(unset), unset)):
            yield self._gap(unset, found)

    def _gap(self, unset: Expr, found: Found) -> Finding:
        outcome, (replay, cells) = self.outcome, found
        replay.interpreter.value(unset, cells[0])
        named = listing(map(self._cell, cells), "or", MOST_KEYS_NAMED)
        message = f"No rule gives {named} a value" + (" in some situations." if self.formulas.rules else ".")
        advice = "Add a rule for this case, give the outcome a `default`, or say `when` a value is owed."
        subjects = dict.fromkeys((outcome.name, *(show(part) for each in cells for part in _key(each))))
        rules = tuple(rule.id for rule in self.formulas.rules)
        keys = blocks_of(*map(_key, cells))
        return Finding("gap", message, outcome.place, rules, tuple(subjects), advice, replay.witness(), keys=keys)

    def flaws_of(self, rule: Rule) -> Iterator[Flaw]:
        """Only what is written in the rule itself: what goes wrong in another outcome is that one's finding."""
        settings = [each for each in rule.settings if each.outcome == self.outcome.name]
        written = hazards(rule.when, *settings) | {Hazard(Cause.RANGE, each.place) for each in settings}
        return self._flaws("rules", rule.id, _all_worked_out(self.proposals[rule]), written)

    def own_flaws(self) -> Iterator[Flaw]:
        outcome, formulas = self.outcome, self.formulas
        yield from self._flaws("outcomes", outcome.name, outcome.when, hazards(outcome.when))
        if (fallback := formulas.fallback) is not None:
            used = all_of(*(Not(formulas.applies(rule)) for rule in formulas.rules))
            in_full = all_of(Defined(used), used, Compare("==", fallback, fallback))
            yield from self._flaws("outcomes", outcome.name, in_full, hazards(fallback))

    def _flaws(self, section: str, id: str, expr: Expr, hazards: frozenset[Hazard]) -> Iterator[Flaw]:
        if not hazards or not can_be_undefined(
            self.rulebook, for_some(key_bindings(self.outcome), all_of(expr, e.FALSE))
        ):
            return
        met = frozenset[Hazard]()
        while found := self._example(UndefinedAt(expr, hazards, met)):
            replay, (names, *_) = found
            undefined = replay.interpreter.failure(expr, names)
            assert undefined is not None
            met |= {undefined.hazard}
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

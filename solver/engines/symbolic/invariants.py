"""What is proved to hold at every point that play can reach.

Every proof rests on `houdini`, `admit_steady`, `exclude`, `cards.py` and the ranges of `laws.py`.
All else only suggests what to admit.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from ....model.limits import Budget
from ...backends.z3_incremental import IncrementalZ3, TooHard, Translation
from ...terms.steps import Transition
from ...terms.term import Op, Term, atom_of, below, bits, conjuncts
from ...terms.valuation import Valuation
from .outlines import Outlines
from .transition_system import TransitionSystem

Weaken = Callable[[Term, Callable[[Term], int]], Term | None]
LONG_SUM = 7  # parts
_SMALL, _MOST_CASES = 150, 130  # terms, of a question that is not split; and values of a variable to split it on
_MOST_PICKS = 20_000  # cases of one step, in all


def is_long(atom: Term) -> bool:
    return atom.op in (Op.AT_MOST, Op.EQUALS) and atom.parts[0].op is Op.SUM and len(atom.parts[0].parts) >= LONG_SUM


class Stepping:
    """Any one step from a point, in a form that never names the next state: each fact about it is pulled back."""

    def __init__(
        self, system: TransitionSystem, steps: Sequence[Transition], enabled: Callable[[Transition], Term]
    ) -> None:
        self.system = system
        self.terms = terms = system.terms
        self.taken = {step: terms.variable("taken") for step in steps}
        code = [terms.variable("code") for _ in range(len(steps).bit_length())]  # keeps two from being taken at once
        parts = [terms.any(self.taken.values())]
        for number, (step, taken) in enumerate(self.taken.items()):
            bits = (bit if number >> at & 1 else terms.not_(bit) for at, bit in enumerate(code))
            parts += [terms.implies(taken, terms.all(bits)), terms.implies(taken, enabled(step))]
        self.enabled = terms.all(parts)
        self._changes: dict[Term, Term] = {}
        self._after: dict[Term, Term] = {}

    def writers(self, term: Term) -> list[Transition]:
        return [step for step in self.taken if step.written & term.support]

    def after(self, truth: Term) -> Term:
        """That the truth holds after the step."""
        if truth not in self._after:
            if truth.op in (Op.AND, Op.OR, Op.NOT):
                self._after[truth] = self.terms.rebuilt(truth, [self.after(part) for part in truth.parts])
            else:
                self._after[truth] = self._pulled_back(truth)
        return self._after[truth]

    def _pulled_back(self, atom: Term) -> Term:
        terms = self.terms
        self.system.context.budget.spend(150)
        if is_long(atom):
            return terms.rebuilt(atom, [terms.sum((atom.parts[0], self._change(atom.parts[0])))])
        takers: dict[Term, list[Term]] = {}
        for step in self.writers(atom):
            takers.setdefault(terms.substitute([atom], step.effects)[0], []).append(self.taken[step])
        result = atom
        for then, taken in takers.items():
            result = result if then is atom else terms.if_(terms.any(taken), terms.truth(then), result)
        return result

    def _change(self, total: Term) -> Term:
        """What the step adds to a long sum. Z3 would take long to see this from the sums before and after."""
        if total not in self._changes:
            terms, takers = self.terms, dict[Term, list[Term]]()
            for step in self.writers(total):
                takers.setdefault(self.change_by(step, total), []).append(self.taken[step])
            change = terms.false
            for by, taken in takers.items():
                change = terms.if_(terms.any(taken), by, change)
            self._changes[total] = change
        return self._changes[total]

    def change_by(self, step: Transition, total: Term) -> Term:
        terms, (of_piles, rest) = self.terms, self.system.cards.change(total, step)
        parts = zip(rest.data[0], rest.parts, strict=True) if rest.op is Op.SUM else [(1, rest)]
        before = terms.weighted((weight, part) for weight, part in parts if part.support & step.written)
        return terms.weighted(((1, of_piles), (1, terms.substitute([before], step.effects)[0]), (-1, before)))

    def before(self, literal: Term, step: Transition, model: Valuation) -> Term:
        """Enough for the literal to hold after a step, and true of the model. A long sum stays as it is."""
        terms, atom = self.terms, atom_of(literal)
        if not is_long(atom):
            return terms.substitute([literal], step.effects)[0]
        change = self.change_by(step, atom.parts[0])
        shifted = terms.rebuilt(atom, [terms.scaled(atom.parts[0], 1, model[change])])
        return terms.all((terms.equals(change, model[change]), shifted if atom is literal else terms.not_(shifted)))

    def step_in(self, model: Valuation) -> Transition:
        return next(step for step, taken in self.taken.items() if model[taken])


class Invariants:
    def __init__(
        self, system: TransitionSystem, translation: Translation, initial: Term, known: Iterable[Term] = ()
    ) -> None:
        self.system = system
        self.terms = terms = system.terms
        self.translation = translation
        self.initial = initial
        self.stepping = Stepping(system, system.steps, lambda step: terms.all((system.turn[step], step.enabled)))
        self.proved = dict.fromkeys((system.setups.started, *system.cards.facts, *known))
        self._start = IncrementalZ3(translation, initial)
        self._anywhere = IncrementalZ3(translation)
        self._outlines = Outlines(translation)
        self._points = self.prover()
        self._steps = self.prover(self.stepping.enabled)
        self._splits: dict[Term, list[Term]] = {}
        self._cases: dict[Term, int] = {}  # the first of each that is not yet refuted
        self._picked: dict[Term, Term] = {}
        self._refuted: set[Term] = set()

    def prover(self, *constraints: Term) -> IncrementalZ3:
        """One that knows all that is proved so far."""
        return IncrementalZ3(self.translation, *self.proved, *constraints)

    def point(self, conditions: Sequence[Term], budget: Budget) -> Valuation | None:
        """A point that meets the conditions and the invariants. Play need not reach it."""
        if not all(each.high for each in conditions) or self._outlines.rule_out(conditions, budget):
            return None
        return self._points.model() if self._points.allows(conditions, budget) else None

    def conceivable(self, condition: Term, budget: Budget) -> Valuation | None:
        """Any values at all that meet the condition."""
        return self._anywhere.model() if condition.high and self._anywhere.allows([condition], budget) else None

    def exclude(self, goal: Term, budget: Budget) -> bool:
        return self.point([goal], budget) is None

    def enough(self, guesses: Sequence[Term], goal: Term, budget: Budget) -> list[Term]:
        """Some of the guesses that would exclude the goal, if that is quickly seen."""
        with suppress(TooHard):
            if guesses and not self._points.allows([goal, *guesses], budget, patient=False):
                needed = self._points.core()
                return [guess for guess in guesses if guess in needed]
        return []

    def start(self, conditions: Sequence[Term], budget: Budget) -> Valuation | None:
        """A first point that meets the conditions."""
        return self._start.model() if self._start.allows(conditions, budget) else None

    def houdini(self, guesses: Iterable[Term], budget: Budget, weaken: Weaken | None = None) -> None:
        """Keeps the largest group of guesses that hold at the start and that every step keeps true (Houdini)."""
        self._houdini(guesses, budget, weaken, patient=True)

    def admit_steady(self, total: Term, most: int, budget: Budget) -> None:
        """Proves that a sum is never above `most`, if it starts so and no step can raise it from any point at all."""
        terms = self.terms
        guess = terms.at_most(total, most)
        if guess.low or guess in self.proved or self.start([terms.not_(guess)], budget) is not None:
            return
        if all(self._never_raises(step, total, budget) for step in self.stepping.writers(total)):
            self.admit([guess])

    def admit(self, facts: Sequence[Term]) -> None:
        """What has been proved."""
        new = [fact for fact in facts if fact not in self.proved]
        self.proved.update(dict.fromkeys(new))
        self._points.require(*new)
        self._steps.require(*new)

    def _never_raises(self, step: Transition, total: Term, budget: Budget) -> bool:
        """The tests on the cells that it changes are mostly enough, and far quicker than all of them."""
        terms, picks, cases = self.terms, list[Term](), 1
        change = terms.minus(terms.substitute([total], step.effects)[0], total)
        for each in (*step.inputs, *(cell for (_, key), cell in self.system.cells.items() if not key)):
            size = each.high - each.low + 1
            if each.support & change.support & ~total.support and size <= _MOST_CASES and cases * size <= _MOST_PICKS:
                picks, cases = [*picks, each], cases * size
        one_case = terms.substitute([change], {each: terms.const(each.low) for each in picks})[0]
        is_local = len(one_case.parts) < len(change.parts) / 2
        rises = terms.at_least(self._by_cases(change, picks, budget) if is_local else change, 1)
        near = change.support | sum(each.support for each in step.inputs)
        briefly = terms.all((rises, *(each for each in conjuncts(step.enabled) if not each.support & ~near)))
        if (is_local or len(below([briefly])) <= _SMALL) and self._is_refuted(briefly, budget):
            return True
        return (self._is_refuted if is_local else self.is_inconceivable)(terms.all((rises, step.enabled)), budget)

    def _is_refuted(self, truth: Term, budget: Budget) -> bool:
        if truth not in self._refuted and self.conceivable(truth, budget) is None:
            self._refuted.add(truth)
        return truth in self._refuted

    def _by_cases(self, change: Term, picks: Sequence[Term], budget: Budget) -> Term:
        """The same number. A step may touch any part of a sum, but few once its picks, rolls and mover are known."""
        pick = next((each for each in picks if each.support & change.support), None)
        if pick is None or change.op is not Op.SUM or len(change.parts) < LONG_SUM:
            return change
        if change not in self._picked:
            cases = (self._fixed(change, pick, value, budget) for value in range(pick.low, pick.high + 1))
            self._picked[change] = self.terms.case(pick, [self._by_cases(each, picks, budget) for each in cases])
        return self._picked[change]

    def _fixed(self, term: Term, variable: Term, value: int, budget: Budget) -> Term:
        budget.spend(5 * len(below([term], touching=variable.support)))
        return self.terms.substitute([term], {variable: self.terms.const(value)})[0]

    def is_inconceivable(self, truth: Term, budget: Budget) -> bool:
        """Cube and conquer. A loop that runs as often as a cell says is hard for Z3, and plain for each value of it."""
        terms = self.terms

        def fixed(truth: Term, variable: Term, value: int) -> Term:
            return terms.truth(self._fixed(truth, variable, value, budget))

        if not truth.high or truth in self._refuted:
            return True
        if (size := len(below([truth]))) > _SMALL and truth not in self._splits:
            tests = Counter(
                bit for each in below([truth]) if each.op in (Op.AT_MOST, Op.EQUALS) for bit in bits(each.support)
            )
            few = [v for bit, _ in tests.most_common(3) if (v := terms.variable_of(bit)).high - v.low < _MOST_CASES]
            truths = [each for each in few if each.high - each.low == 1]
            left = {each: len(below([fixed(truth, each, each.high)])) for each in few * (not truths)}
            self._splits[truth] = (
                truths[:1] or [each for each in few if left[each] == min(left.values()) < size / 2][:1]
            )
        if not (split := self._splits.get(truth)):
            holds = self.conceivable(truth, budget) is None
        else:
            variable, holds = split[0], True
            while holds and (value := self._cases.setdefault(truth, variable.low)) <= variable.high:
                holds = self.is_inconceivable(fixed(truth, variable, value), budget)
                self._cases[truth] += holds
        self._refuted.update([truth] * holds)
        return holds

    def try_out(self, guesses: Sequence[Term], budget: Budget, weaken: Weaken | None = None) -> None:
        """`houdini` for mere guesses, which are not worth a hard question."""
        with suppress(TooHard):
            self._houdini(guesses, budget, weaken, patient=False)

    def _houdini(self, guesses: Iterable[Term], budget: Budget, weaken: Weaken | None, patient: bool) -> None:
        terms, stepping = self.terms, self.stepping
        left = [guess for guess in dict.fromkeys(guesses) if guess not in self.proved]

        def surviving(point: Valuation, changed: int = -1) -> list[Term]:
            holds = ((not guess.support & changed and changed >= 0) or point[guess] for guess in left)
            kept = (g if ok else weaken and weaken(g, point.__getitem__) for g, ok in zip(left, holds, strict=True))
            return [guess for guess in dict.fromkeys(kept) if guess is not None and not guess.low]

        while left and (first := self.start([terms.not_(terms.all(left))], budget)) is not None:
            left = surviving(first)
        while left and self._steps.allows([*left, terms.not_(terms.all(map(stepping.after, left)))], budget, patient):
            model = self._steps.model()
            step = stepping.step_in(model)
            left = surviving(model.after(step.effects), step.written)
        self.admit(left)

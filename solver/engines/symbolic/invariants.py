"""What is proved to hold at every point that play can reach.

Every proof rests on `houdini` and `exclude` alone. Whatever else there is only suggests what to admit.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from ....model.limits import Budget
from ...terms.steps import Transition
from ...terms.term import Op, Term
from ...terms.valuation import Valuation
from .incremental import IncrementalZ3, TooHard, Translation
from .transition_system import TransitionSystem

Weaken = Callable[[Term, Callable[[Term], int]], Term | None]
LONG_SUM = 7  # parts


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
        touched = [(w, part) for w, part in zip(total.data[0], total.parts, strict=True) if part.support & step.written]
        before = self.terms.weighted(touched)
        return self.terms.minus(self.terms.substitute([before], step.effects)[0], before)

    def before(self, literal: Term, step: Transition, model: Valuation) -> Term:
        """Enough for the literal to hold after a step, and true of the model. A long sum stays as it is."""
        terms, atom = self.terms, literal.parts[0] if literal.op is Op.NOT else literal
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
        self.proved = dict.fromkeys((system.setups.started, *known))
        self._start = IncrementalZ3(translation, initial)
        self._anywhere = IncrementalZ3(translation)
        self._points = self.prover()
        self._steps = self.prover(self.stepping.enabled)

    def prover(self, *constraints: Term) -> IncrementalZ3:
        """One that knows all that is proved so far."""
        return IncrementalZ3(self.translation, *self.proved, *constraints)

    def point(self, conditions: Sequence[Term], budget: Budget) -> Valuation | None:
        """A point that meets the conditions and the invariants. Play need not reach it."""
        possible = all(each.high for each in conditions) and self._points.allows(conditions, budget)
        return self._points.model() if possible else None

    def conceivable(self, condition: Term, budget: Budget) -> Valuation | None:
        """Any values at all that meet the condition."""
        return self._anywhere.model() if condition.high and self._anywhere.allows([condition], budget) else None

    def exclude(self, goal: Term, budget: Budget) -> bool:
        return self.point([goal], budget) is None

    def start(self, conditions: Sequence[Term], budget: Budget) -> Valuation | None:
        """A first point that meets the conditions."""
        return self._start.model() if self._start.allows(conditions, budget) else None

    def houdini(self, guesses: Iterable[Term], budget: Budget, weaken: Weaken | None = None) -> None:
        """Keeps the largest group of guesses that hold at the start and that every step keeps true (Houdini)."""
        self._houdini(guesses, budget, weaken, patient=True)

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
        self.proved.update(dict.fromkeys(left))
        self._points.require(*left)
        self._steps.require(*left)

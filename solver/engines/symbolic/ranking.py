"""Proofs that something comes to an end, by numbers that can only fall so far."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....model.limits import Budget, Unfinished
from ....model.values import Kind
from ...terms.steps import Frame, Transition
from ...terms.term import Op, Term, atom_of, conjuncts
from ...terms.valuation import Valuation
from ..explicit.simulator import Visit
from .reach import Reach
from .samples import Column

NO_MEASURE = "no measure was found that shows play drawing to an end"
MOST_MEMBERS = 16  # of a cell whose members are each tried as a phase
MOST_TRIES = 12  # situations at which a rank fails
MOST_SAMPLES = 6000
MOST_GUESSED = 200  # picks


def cycling_triggers(reach: Reach, budget: Budget) -> list[Transition]:
    """The triggers that might be part of a circle. Any other lowers a number that none of those left can raise."""
    system, terms = reach.system, reach.terms
    left = [step for step in system.triggers if step.enabled.high]

    def can(steps: Sequence[Transition], number: Term, least_rise: int) -> bool:
        rises = (terms.minus(terms.substitute([number], step.effects)[0], number) for step in steps)
        ways = [terms.all((s.enabled, terms.at_least(rise, least_rise))) for s, rise in zip(steps, rises, strict=True)]
        possible = dict(zip(steps, ways, strict=True))
        return not reach.invariants.exclude(system.when_any(steps, possible.__getitem__), budget)

    def is_spent(step: Transition) -> bool:
        numbers = [*conjuncts(step.enabled), step.enabled, *(terms.scaled(v, s) for v in step.effects for s in (1, -1))]
        numbers += [terms.scaled(atom.parts[0], sign) for atom, sign in _bounds(step.enabled)]
        for number in dict.fromkeys(numbers):
            if number.support & step.written and not can([step], number, 0):
                writers = set(reach.invariants.stepping.writers(number))
                if not can([other for other in left if other is not step and other in writers], number, 1):
                    return True
        return False

    count = None
    while count != len(left):
        count = len(left)
        for step in list(left):
            if is_spent(step):
                left.remove(step)
    return left


def _bounds(truth: Term) -> Iterator[tuple[Term, int]]:
    for part in conjuncts(truth):
        atom = atom_of(part)
        if atom.op is Op.AT_MOST:
            yield atom, -1 if atom is part else 1


class RankingProof:
    """Shows that play can always stop: end, get stuck or fault.

    The rank is a list of numbers, compared in order. No trigger raises it, and wherever play goes on some move lowers
    it or is a fault. The moves and the numbers are gathered one failure at a time.
    """

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.system = reach.system
        self.terms = reach.terms
        self._order: list[Term] = []  # all that may join the rank, in the places that they would take
        self._rank: list[Term] = []
        self._moves: list[tuple[Transition, Frame]] = []
        self._helping: dict[object, Term] = {}
        self._suspect: Visit | None = None
        self._tries = 0

    def trap(self, budget: Budget) -> Visit | None:
        """A situation from which play cannot stop."""
        reach, system, terms = self.reach, self.system, self.terms
        reach.look_around(budget)
        self._order = self._order or self._candidates()
        while True:
            if self._suspect is not None:
                if self.is_trap(self._suspect, budget):
                    return self._suspect
                self._suspect, self._tries = None, self._tries + 1
                self._reorder()
            if self._tries >= MOST_TRIES:
                raise Unfinished(NO_MEASURE)
            lowered = terms.any(self._helps(step, inputs, self._rank) for step, inputs in self._moves)
            unhelped = terms.all((system.playing, terms.not_(lowered)))
            offered = terms.any(step.offered for step in system.actions)
            blocked = terms.all((unhelped, offered))
            seen = reach.seen(blocked if system.is_of_point(blocked) else unhelped)
            seen = seen if seen and seen.visit.game.legal_actions(seen.visit.state) else None
            point = reach.player.point(seen.visit) if seen else reach.invariants.point([blocked], budget)
            if point is None:
                raised = system.when_any(system.triggers, self._raises)
                if (arrival := reach.to(raised, budget)) is None:
                    return None
                self._drop_raised(reach.player.point(arrival.visit))
            elif not self._mend(point, budget, reached=seen is not None):
                arrival = seen or reach.to(blocked, budget)
                if arrival and (seen or not self._mend(reach.player.point(arrival.visit), budget, reached=True)):
                    self._suspect = arrival.visit

    def _falls(self, rank: Sequence[Term], effects: Frame, sign: int = 1) -> Term:
        terms, result = self.terms, self.terms.false
        for number, after in reversed(list(zip(rank, terms.substitute(rank, effects), strict=True))):
            rise = terms.scaled(terms.minus(after, number), sign)
            result = terms.any((terms.at_most(rise, -1), terms.all((terms.at_most(rise, 0), result))))
        return result

    def _raises(self, step: Transition) -> Term:
        return self.terms.all((step.enabled, self._falls(self._rank, step.effects, -1)))

    def _helps(self, step: Transition, inputs: Frame, rank: Sequence[Term]) -> Term:
        terms, key = self.terms, (step, tuple(inputs.items()), tuple(rank))
        if key not in self._helping:
            lowers = terms.all((step.enabled, self._falls(rank, step.effects)))
            self._helping[key] = terms.substitute([terms.any((lowers, *step.faults.values()))], inputs)[0]
        return self._helping[key]

    def _mend(self, point: Valuation, budget: Budget, reached: bool) -> bool:
        """Adds a move that helps at the point, and if need be a number for it to lower."""
        system, terms = self.system, self.terms
        here = {variable: terms.const(point[variable]) for variable in (*system.setup, *system.state)}
        offers = zip(system.actions, terms.substitute([step.offered for step in system.actions], here), strict=True)
        steps = [step for step, offer in offers if offer.low or self.reach.invariants.conceivable(offer, budget)]
        steps.sort(key=lambda step: step.offered.support.bit_count())  # those that ask least serve in most places
        more = [(step, number) for step in steps for number in self._order if reached and number not in self._rank]
        for step, number in [*((step, None) for step in steps), *more]:
            if number is None or number.support & step.written:
                rank = [each for each in self._order if each is number or each in self._rank]
                (helps,) = terms.substitute([self._helps(step, {}, rank)], here)
                if (model := self.reach.invariants.point([helps], budget)) is not None:
                    self._rank = rank
                    self._moves.append((step, {each: terms.const(model[each]) for each in step.inputs}))
                    return True
        return False

    def _drop_raised(self, point: Valuation) -> None:
        """Puts ahead of a number that a trigger raises one that it lowers, or else gives the number up."""
        step = next(step for step in self.system.triggers if point[step.offered])
        after = point.after(step.effects)
        raised = next(number for number in self._rank if after[number] != point[number])
        earlier = self._order[: self._order.index(raised)]
        lowered = next((number for number in earlier if after[number] < point[number]), None)
        if lowered is None:
            self._order.remove(raised)
        self._rank = [number for number in self._order if number is lowered or number in self._rank]

    def _reorder(self) -> None:
        """Starts again after a situation that the rank could not explain, with what was seen since."""
        failed, self._rank, self._moves = self._rank, [], []
        self._order = self._candidates()
        if failed and self._tries > 1:
            last = failed[self._tries % len(failed)]
            self._order = [number for number in self._order if number is not last]

    def is_trap(self, visit: Visit, budget: Budget) -> bool:
        """Asks whether play can stop, of a game that starts here."""
        reach, system, terms = self.reach, self.system, self.terms
        root = Visit(visit.game, visit.state)
        onward = Reach(reach.player, reach.invariants.translation, root, reach.invariants.proved)
        onward.look_around(budget)
        still = [each for each in conjuncts(onward.invariants.initial) if not onward.seen(terms.not_(each))]
        onward.invariants.try_out(still, budget)  # what makes a trap is most often a cell that no longer changes
        over = terms.all((system.situation, system.ended))
        stops = onward.sampler.faults or onward.to(terms.any((over, *system.faults.values())), budget)
        return not (stops or stuck_point(onward, budget) or trigger_cycle(onward, budget))

    def _candidates(self) -> list[Term]:
        """First what no step was seen to raise, then what only the steps that lower those raise, and so on."""
        system, terms, samples = self.system, self.terms, self.reach.samples
        numbers = [terms.scaled(variable, sign) for variable in system.state for sign in (-1, 1)]
        for cell, variable in system.cells.items():
            if system.domains[cell].kind is Kind.MEMBER and not cell[1] and 1 < variable.high < MOST_MEMBERS:
                numbers += [terms.equals(variable, member) for member in range(variable.high + 1)]
        before, after = (each[-MOST_SAMPLES:] for each in samples.steps())
        if not numbers or not len(before):
            return numbers
        columns = samples.values(numbers)
        up: Column = np.array([column[after] > column[before] for column in columns])
        down: Column = np.array([column[after] < column[before] for column in columns])
        order: list[int] = []
        while down.any():
            rises, falls = up.sum(axis=1), down.sum(axis=1)
            best = int(np.lexsort((-falls, np.where(falls > 0, rises / (falls + 1), np.inf)))[0])
            order.append(best)
            unexplained = ~(up[best] | down[best])
            up, down = up[:, unexplained], down[:, unexplained]
        return [*dict.fromkeys([*(numbers[at] for at in order), *numbers])]


def stuck_point(reach: Reach, budget: Budget) -> Visit | None:
    """Where the pick is left open, picks are ruled out one by one as they turn out to be legal."""
    system, terms, player = reach.system, reach.terms, reach.player
    offers = [step.offered for step in system.actions if not step.picks]
    while True:
        goal = terms.all((system.playing, terms.not_(terms.any(offers))))
        # Any point will do to learn a pick from, and is far easier to find than a way there.
        point = reach.invariants.point([goal], budget) if len(offers) < MOST_GUESSED and not reach.seen(goal) else None
        if point is None or not (options := (visit := player.at(point)).game.legal_actions(visit.state)):
            if (arrival := reach.to(goal, budget)) is None:
                return None
            if not (options := (visit := arrival.visit).game.legal_actions(visit.state)):
                return visit
        for option in {option.action: option for option in reversed(options)}.values():
            step, inputs = player.step_of(visit.game.move(option, ()))
            offers += terms.substitute([step.offered], inputs)


def trigger_cycle(reach: Reach, budget: Budget) -> Visit | None:
    """A point from which the triggers never settle."""
    suspects = cycling_triggers(reach, budget)
    if not suspects:
        return None
    cycling = reach.system.cycling(suspects, lambda busy: not reach.invariants.exclude(busy, budget))
    arrival = reach.to(cycling, budget)
    return None if arrival is None else arrival.visit

"""Proofs that something comes to an end, by numbers that can only fall so far."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...model.limits import Deadline, Unfinished
from ...model.values import Kind
from ..term import Op, Term, conjuncts
from .reach import Reach
from .samples import Column
from .steps import Frame, Step
from .valuation import Valuation
from .visits import Visit

MOST_MEMBERS = 16  # of a cell whose members are each tried as a phase
MOST_TRIES = 12  # situations at which a rank fails
MOST_SAMPLES = 6000


def circling_triggers(reach: Reach, deadline: Deadline) -> list[Step]:
    """The triggers that might be part of a circle. Any other lowers a number that none of those left can raise."""
    machine, terms = reach.machine, reach.terms
    left = [step for step in machine.triggers if step.goes.high]

    def can(steps: Sequence[Step], number: Term, least_rise: int) -> bool:
        rises = (terms.minus(terms.substitute([number], step.effects)[0], number) for step in steps)
        ways = [terms.all((s.goes, terms.at_least(rise, least_rise))) for s, rise in zip(steps, rises, strict=True)]
        possible = dict(zip(steps, ways, strict=True))
        return not reach.invariants.exclude(machine.when_any(steps, possible.__getitem__), deadline)

    def is_spent(step: Step) -> bool:
        numbers = [*conjuncts(step.goes), step.goes, *(terms.scaled(v, s) for v in step.effects for s in (1, -1))]
        numbers += [terms.scaled(atom.parts[0], sign) for atom, sign in _bounds(step.goes)]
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
        atom = part.parts[0] if part.op is Op.NOT else part
        if atom.op is Op.AT_MOST:
            yield atom, -1 if atom is part else 1


class WayOut:
    """Shows that play can always stop: end, get stuck or fault.

    The rank is a list of numbers, compared in order. No trigger raises it, and wherever play goes on some move lowers
    it or is a fault. The moves and the numbers are gathered one failure at a time.
    """

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.machine = reach.machine
        self.terms = reach.terms
        self._order: list[Term] = []  # all that may join the rank, in the places that they would take
        self._rank: list[Term] = []
        self._moves: list[tuple[Step, Frame]] = []
        self._helping: dict[object, Term] = {}
        self._suspect: Visit | None = None
        self._tries = 0

    def trap(self, deadline: Deadline) -> Visit | None:
        """A situation from which play cannot stop."""
        reach, machine, terms = self.reach, self.machine, self.terms
        reach.look_around(deadline)
        self._order = self._order or self._candidates()
        while True:
            if self._suspect is not None:
                if self._is_trap(self._suspect, deadline):
                    return self._suspect
                self._suspect, self._tries = None, self._tries + 1
                self._reorder()
            if self._tries >= MOST_TRIES:
                raise Unfinished("no measure was found that shows play drawing to an end")
            lowered = terms.any(self._helps(step, inputs, self._rank) for step, inputs in self._moves)
            unhelped = terms.all((machine.playing, terms.not_(lowered)))
            offered = terms.any(step.offered for step in machine.actions)
            blocked = terms.all((unhelped, offered))
            seen = reach.seen(blocked if machine.is_of_point(blocked) else unhelped)
            seen = seen if seen and seen.visit.game.legal_actions(seen.visit.state) else None
            point = reach.player.point(seen.visit) if seen else reach.invariants.point([blocked], deadline)
            if point is None:
                raised = machine.when_any(machine.triggers, self._raises)
                if (arrival := reach.to(raised, deadline)) is None:
                    return None
                self._drop_raised(reach.player.point(arrival.visit))
            elif not self._mend(point, deadline, reached=seen is not None):
                arrival = seen or reach.to(blocked, deadline)
                if arrival and (seen or not self._mend(reach.player.point(arrival.visit), deadline, reached=True)):
                    self._suspect = arrival.visit

    def _falls(self, rank: Sequence[Term], effects: Frame, sign: int = 1) -> Term:
        terms, result = self.terms, self.terms.false
        for number, after in reversed(list(zip(rank, terms.substitute(rank, effects), strict=True))):
            rise = terms.scaled(terms.minus(after, number), sign)
            result = terms.any((terms.at_most(rise, -1), terms.all((terms.at_most(rise, 0), result))))
        return result

    def _raises(self, step: Step) -> Term:
        return self.terms.all((step.goes, self._falls(self._rank, step.effects, -1)))

    def _helps(self, step: Step, inputs: Frame, rank: Sequence[Term]) -> Term:
        terms, key = self.terms, (step, tuple(inputs.items()), tuple(rank))
        if key not in self._helping:
            lowers = terms.all((step.goes, self._falls(rank, step.effects)))
            self._helping[key] = terms.substitute([terms.any((lowers, *step.faults.values()))], inputs)[0]
        return self._helping[key]

    def _mend(self, point: Valuation, deadline: Deadline, reached: bool) -> bool:
        """Adds a move that helps at the point, and if need be a number for it to lower."""
        machine, terms = self.machine, self.terms
        here = {variable: terms.const(point[variable]) for variable in (*machine.setup, *machine.state)}
        offers = zip(machine.actions, terms.substitute([step.offered for step in machine.actions], here), strict=True)
        steps = [step for step, offer in offers if offer.low or self.reach.invariants.conceivable(offer, deadline)]
        steps.sort(key=lambda step: step.offered.support.bit_count())  # those that ask least serve in most places
        more = [(step, number) for step in steps for number in self._order if reached and number not in self._rank]
        for step, number in [*((step, None) for step in steps), *more]:
            if number is None or number.support & step.written:
                rank = [each for each in self._order if each is number or each in self._rank]
                (helps,) = terms.substitute([self._helps(step, {}, rank)], here)
                if (model := self.reach.invariants.point([helps], deadline)) is not None:
                    self._rank = rank
                    self._moves.append((step, {each: terms.const(model[each]) for each in step.inputs}))
                    return True
        return False

    def _drop_raised(self, point: Valuation) -> None:
        """Puts ahead of a number that a trigger raises one that it lowers, or else gives the number up."""
        step = next(step for step in self.machine.triggers if point[step.offered])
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

    def _is_trap(self, visit: Visit, deadline: Deadline) -> bool:
        """Asks whether play can stop, of a game that starts here."""
        reach, machine, terms = self.reach, self.machine, self.terms
        root = Visit(visit.game, visit.state)
        onward = Reach(reach.player, reach.invariants.translation, root, reach.invariants.proved)
        onward.look_around(deadline)
        over = terms.all((machine.situation, machine.ended))
        stops = onward.roaming.faults or onward.to(terms.any((over, *machine.faults.values())), deadline)
        return not (stops or stuck_point(onward, deadline) or circle_point(onward, deadline))

    def _candidates(self) -> list[Term]:
        """First what no step was seen to raise, then what only the steps that lower those raise, and so on."""
        machine, terms, samples = self.machine, self.terms, self.reach.samples
        numbers = [terms.scaled(variable, sign) for variable in machine.state for sign in (-1, 1)]
        for cell, variable in machine.cells.items():
            if machine.domains[cell].kind is Kind.MEMBER and not cell[1] and 1 < variable.high < MOST_MEMBERS:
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


def stuck_point(reach: Reach, deadline: Deadline) -> Visit | None:
    """Where the pick is left open, picks are ruled out one by one as they turn out to be legal."""
    machine, terms, player = reach.machine, reach.terms, reach.player
    offers = [step.offered for step in machine.actions if not step.picks]
    while True:
        goal = terms.all((machine.playing, terms.not_(terms.any(offers))))
        if (arrival := reach.to(goal, deadline)) is None:
            return None
        game = arrival.visit.game
        options = game.legal_actions(arrival.visit.state)
        if not options:
            return arrival.visit
        for option in {option.action: option for option in reversed(options)}.values():
            step, inputs = player.step_of(game.move(option, ()))
            offers += terms.substitute([step.offered], inputs)


def circle_point(reach: Reach, deadline: Deadline) -> Visit | None:
    """A point from which the triggers never settle."""
    suspects = circling_triggers(reach, deadline)
    if not suspects:
        return None
    circling = reach.machine.circling(suspects, lambda busy: not reach.invariants.exclude(busy, deadline))
    arrival = reach.to(circling, deadline)
    return None if arrival is None else arrival.visit

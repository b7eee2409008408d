"""Whether play can reach a point at which a goal holds. All the other questions come down to this one."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...model.executor import Game, State
from ...model.limits import Deadline
from ...model.undefined import Fault
from ...model.witness import Line
from ..term import Op, Term, conjuncts
from .frames import Arrival, Frames
from .guesses import Guesses
from .invariants import Invariants
from .nearness import greed_for, nearest_to
from .prover import Translation
from .roaming import Roaming
from .shortening import trimmed
from .steps import Step
from .visits import Player, Visit

FIRST_MOVES = 2000  # of random play, before any solver is asked
BATCH = 80  # moves between two looks at how near play has come
FIRST_EFFORT = 20  # ways back that are looked at in the first round; each round doubles it
CLIMBING = 4  # bounds on one number, after which it is worth guessing how it keeps step with others
FRESH_STARTS = 3
MOST_TRIMMED = 400  # moves that are replayed for one of them
MOST_PAIRS = 40
MOST_DENIALS = 8
MOST_OPEN = 8  # goals whose unfinished work is kept


@dataclass
class _Work:
    frames: Frames
    rounds: int = 0


class Reach:
    """Effort is counted, not timed, so answers repeat exactly. A question that ran out of time goes on where it was.

    With a `root`, play starts at that point, and `known` holds there for all time.
    """

    def __init__(
        self, player: Player, translation: Translation, root: Visit | None = None, known: Iterable[Term] = ()
    ) -> None:
        self.player = player
        self.machine = machine = player.machine
        self.terms = terms = machine.terms
        initial = machine.initial
        if root is not None:
            initial = terms.all(terms.equals(variable, number) for variable, number in player.numbers(root).items())
        self.invariants = Invariants(machine, translation, initial, known)
        self.roaming = Roaming(player, root)
        self.samples = self.roaming.samples
        self._guesses = Guesses(self.invariants, self.samples)
        self._fresh: dict[Visit, Visit] = {}  # for some points, one like it that has a shorter line
        self._scouted = False
        self._work: dict[Term, _Work] = {}

    def look_around(self, deadline: Deadline) -> None:
        if not self._scouted:
            self.roaming.scout(FIRST_MOVES * 2 // 3, deadline)
            self._scouted = True
        self.roaming.roam(FIRST_MOVES - self.roaming.moves, deadline)

    def seen(self, goal: Term) -> Arrival | None:
        visit = self.samples.nearest([goal]) if self.machine.is_of_point(goal) else None
        return None if visit is None else Arrival(visit)

    def is_plain(self, goal: Term, deadline: Deadline) -> bool:
        """Whether the goal has been seen, or the quickest of proofs rules it out."""
        if self.seen(goal) or self.invariants.exclude(goal, deadline):
            return True
        self.invariants.try_out(self._denials(goal), deadline)
        return self.invariants.exclude(goal, deadline)

    def to(self, goal: Term, deadline: Deadline) -> Arrival | None:
        """None once it is proved that play never gets there. The goal may read a step's inputs."""
        if not goal.high:
            return None
        self.look_around(deadline)
        while True:
            if (arrival := self.seen(goal)) is not None or self.invariants.exclude(goal, deadline):
                self._work.pop(goal, None)
                return arrival
            if (arrival := self._round(goal, deadline)) is not None:
                self._work.pop(goal, None)
                self.roaming.keep(arrival.visit)
                return arrival

    def _round(self, goal: Term, deadline: Deadline) -> Arrival | None:
        if goal not in self._work:
            if self.is_plain(goal, deadline):
                return None
            if len(self._work) >= MOST_OPEN:
                del self._work[next(iter(self._work))]
            self._work[goal] = _Work(Frames(goal, self.invariants, self.samples, self.player))
            return None
        work = self._work[goal]
        if self._guesses.admit_ranges(deadline):
            return None
        stage = work.rounds // 2
        if work.rounds % 2 == 0:
            arrival = work.frames.run(FIRST_EFFORT * 2**stage, deadline)
            work.rounds += 1
            return arrival
        self.invariants.try_out(work.frames.likely_pairs(MOST_PAIRS * (stage + 1)), deadline)
        if stage == 0 and not self.invariants.exclude(goal, deadline):
            self.pursue(goal, deadline)
        if self.seen(goal) or self.invariants.exclude(goal, deadline):
            return None
        climbing = [number for number, bounds in work.frames.bounds.items() if len(bounds) >= CLIMBING]
        telling = self._guesses.admit_for(goal, climbing, stage, deadline)
        if telling is not None and not self.invariants.exclude(goal, deadline):
            frames = Frames(self.terms.not_(telling), self.invariants, self.samples, self.player)
            if (refuted := frames.run(FIRST_EFFORT * 2**stage, deadline)) is not None:
                self.roaming.keep(refuted.visit)
        if stage:
            work.frames.salvage(deadline)
        if not self.invariants.exclude(goal, deadline):
            self._roam_towards(goal, work.frames, FIRST_MOVES * 2**stage // 3, deadline)
        work.rounds += 1
        return None

    def admit_unseen(self, truths: Iterable[Term], deadline: Deadline) -> None:
        """Guesses that those which were never seen to hold never do."""
        self._guesses.admit_ranges(deadline)
        self.invariants.admit([self.terms.not_(each) for each in truths if each.high and not self.seen(each)], deadline)

    def _denials(self, goal: Term) -> list[Term]:
        """Many a claim proves itself, or holds even while the triggers are at work."""
        terms, machine = self.terms, self.machine
        rest = terms.all(part for part in goal.parts if part not in machine.settled) if goal.op is Op.AND else goal
        idle = [part for part in conjuncts(goal) if part in machine.settled]
        while idle and machine.is_of_point(rest) and (met := self.samples.meeting([rest])):
            needed = min(idle, key=lambda part: (met & self.samples.meeting([part])).bit_count())
            idle.remove(needed)
            rest = terms.all((rest, needed))
        bad = [each for each in dict.fromkeys((rest, goal)) if machine.is_of_point(each) and not self.seen(each)]
        # What a trigger would turn into the goal is as bad. This is k-induction, over the triggers alone.
        level: list[tuple[Term, Step | None]] = [(rest, None)] if rest in bad else []
        while level and len(bad) < MOST_DENIALS:
            after, last = level.pop(0)
            for step in self.invariants.stepping.writers(after):
                if step in machine.triggers and step is not last and len(bad) < MOST_DENIALS:
                    before = terms.all((step.goes, *terms.substitute([after], step.effects)))
                    if before.high and before not in bad and not self.seen(before):
                        bad.append(before)
                        level.append((before, step))
        return list(map(terms.not_, bad))

    def _roam_towards(self, goal: Term, frames: Frames, moves: int, deadline: Deadline) -> None:
        for aim in (goal, frames.aim):
            if aim is not None and self.machine.is_of_point(aim) and not self.seen(goal):
                self._start_afresh(aim, moves // 8, deadline)
                self.climb(aim, moves // 4, deadline)
        if not self.seen(goal):
            self.roaming.roam(moves // 3, deadline)

    def _start_afresh(self, aim: Term, moves: int, deadline: Deadline) -> None:
        """Random play spoils much on its way. This plays on from a line with only what some parts of the aim need."""
        samples, player = self.samples, self.player
        parts = [part for part in conjuncts(aim) if part not in self.machine.settled and samples.meeting([part])]
        parts.sort(key=lambda part: samples.meeting([part]).bit_count())
        for first in parts[:FRESH_STARTS]:
            met = [first]
            for part in parts:
                met += [part] if samples.meeting([*met, part]) else []
            visit, wanted = samples.nearest(met), self.terms.all(met)
            if visit is None or self.seen(aim):
                return

            def holds(game: Game, state: State | Fault, wanted: Term = wanted) -> object:
                return not isinstance(state, Fault) and player.point(Visit(game, state))[wanted]

            if visit not in self._fresh:
                line = Line(visit.game.setup, trimmed(visit.game, visit.line.moves, holds, deadline, MOST_TRIMMED))
                self._fresh[visit] = self.roaming.follow(line, deadline) or visit
            self.roaming.roam(moves, deadline, [self._fresh[visit]])

    def pursue(self, aim: Term, deadline: Deadline) -> None:
        """If the aim is for a number to grow or shrink, plays greedily for that from the start."""
        if self.machine.is_of_point(aim) and (score := greed_for(aim, self.machine)) is not None:
            self.roaming.greedy(lambda visit: score(self.player.point(visit)), 2 * FIRST_MOVES, deadline)

    def climb(self, aim: Term, patience: int, deadline: Deadline) -> None:
        """Plays on from the points nearest to the aim, until so many moves have brought it no nearer."""
        least, idle, batch = float("inf"), 0, max(BATCH, patience // 4)
        while idle < patience and self.samples.visits and not self.seen(aim):
            distance, starts = nearest_to(aim, self.samples)
            least, idle = min(least, distance), 0 if distance < least else idle + batch
            self.roaming.roam(batch, deadline, starts)

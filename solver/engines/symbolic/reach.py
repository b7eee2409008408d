"""Whether play can reach a point at which a goal holds. All the other questions come down to this one."""

from collections.abc import Iterable
from dataclasses import dataclass

from ....executor.game import Game, State
from ....model.limits import Budget
from ....model.undefined import Fault
from ...backends.z3_incremental import Translation
from ...terms.steps import Transition
from ...terms.term import Op, Term, conjuncts
from ..explicit.shrinking import shrunk
from ..explicit.simulator import Visit
from .invariants import Invariants
from .laws import Laws
from .nearness import greed_for, nearest_to
from .pdr import Arrival, Pdr
from .player import Player
from .sampler import Sampler
from .templates import Templates

FIRST_MOVES = 2000  # of random play, before any solver is asked
BATCH = 80  # moves between two looks at how near play has come
FIRST_EFFORT = 20  # ways back that are looked at in the first round; each round doubles it
CLIMBING = 4  # bounds on one number, after which it is worth guessing how it keeps step with others
FRESH_STARTS = 3
LIGHTLY = 0.03  # of the allowance for shrinking, for a line that nobody will read
MOST_PAIRS = 40
MOST_DENIALS = 8
MOST_OPEN = 32  # goals whose unfinished work is kept


@dataclass
class _Work:
    pdr: Pdr
    rounds: int = 0


class Reach:
    """PDR, Houdini and steered play by rounds. A question that was stopped goes on where it was.

    With a `root`, play starts at that point, and `known` holds there for all time.
    """

    def __init__(
        self, player: Player, translation: Translation, root: Visit | None = None, known: Iterable[Term] = ()
    ) -> None:
        self.player = player
        self.system = system = player.system
        self.terms = terms = system.terms
        initial = system.initial
        if root is not None:
            initial = terms.all(terms.equals(variable, number) for variable, number in player.numbers(root).items())
        self.invariants = Invariants(system, translation, initial, known)
        self.sampler = Sampler(player, root)
        self.samples = self.sampler.samples
        self.templates = Templates(self.invariants, self.samples)
        self._laws = Laws(self.templates)
        self._fresh: dict[Visit, Visit] = {}  # for some points, one like it that has a shorter line
        self._scouted = False
        self._work: dict[Term, _Work] = {}

    def look_around(self, budget: Budget) -> None:
        if not self._scouted:
            self.sampler.scout(FIRST_MOVES * 2 // 3, budget)
            self._scouted = True
        self.sampler.roam(FIRST_MOVES - self.sampler.moves, budget)

    def seen(self, goal: Term) -> Arrival | None:
        visit = self.samples.nearest([goal]) if self.system.is_of_point(goal) else None
        return None if visit is None else Arrival(visit)

    def is_plain(self, goal: Term, budget: Budget) -> bool:
        """Whether the goal has been seen, or the quickest of proofs rules it out."""
        if self.seen(goal) or self.invariants.exclude(goal, budget):
            return True
        self.invariants.try_out(self._denials(goal), budget)
        return self.invariants.exclude(goal, budget)

    def to(self, goal: Term, budget: Budget) -> Arrival | None:
        """None once it is proved that play never gets there. The goal may read a step's inputs."""
        if not goal.high:
            return None
        self.look_around(budget)
        while True:
            if (arrival := self.seen(goal)) is not None or self.invariants.exclude(goal, budget):
                self._work.pop(goal, None)
                return arrival
            if self._laws.admit_for(goal, budget):
                return None
            if (arrival := self._round(goal, budget)) is not None:
                self._work.pop(goal, None)
                self.sampler.keep(arrival.visit)
                return arrival

    def _round(self, goal: Term, budget: Budget) -> Arrival | None:
        if goal not in self._work:
            if self.is_plain(goal, budget):
                return None
            if len(self._work) >= MOST_OPEN:
                del self._work[next(iter(self._work))]
            self._work[goal] = _Work(Pdr(goal, self.invariants, self.samples, self.player))
            return None
        work = self._work[goal]
        stage = work.rounds // 2
        if self.templates.admit_ranges(budget) or self.templates.admit_piles(None if stage else goal, budget):
            return None
        if work.rounds % 2 == 0:
            arrival = work.pdr.run(FIRST_EFFORT * 2**stage, budget)
            work.rounds += 1
            return arrival
        self.invariants.try_out(work.pdr.likely_pairs(MOST_PAIRS * (stage + 1)), budget)
        if stage == 0 and not self.invariants.exclude(goal, budget):
            self.pursue(goal, budget)
        if self.seen(goal) or self.invariants.exclude(goal, budget):
            return None
        climbing = [number for number, bounds in work.pdr.bounds.items() if len(bounds) >= CLIMBING]
        telling = self.templates.admit_for(goal, climbing, stage, budget)
        if telling is not None and not self.invariants.exclude(goal, budget):
            pdr = Pdr(self.terms.not_(telling), self.invariants, self.samples, self.player)
            if (refuted := pdr.run(FIRST_EFFORT * 2**stage, budget)) is not None:
                self.sampler.keep(refuted.visit)
        if stage:
            work.pdr.salvage(budget)
        if not self.invariants.exclude(goal, budget):
            self._roam_towards(goal, work.pdr, FIRST_MOVES * 2**stage // 3, budget)
        work.rounds += 1
        return None

    def admit_unseen(self, truths: Iterable[Term], budget: Budget) -> None:
        """Guesses that those which were never seen to hold never do."""
        self.templates.admit_ranges(budget)
        self.invariants.houdini([self.terms.not_(each) for each in truths if each.high and not self.seen(each)], budget)

    def _denials(self, goal: Term) -> list[Term]:
        """Many a claim proves itself, or holds even while the triggers are at work."""
        terms, system = self.terms, self.system
        rest = terms.all(part for part in goal.parts if part not in system.settled) if goal.op is Op.AND else goal
        idle = [part for part in conjuncts(goal) if part in system.settled]
        while idle and system.is_of_point(rest) and (met := self.samples.meeting([rest])):
            needed = min(idle, key=lambda part: (met & self.samples.meeting([part])).bit_count())
            idle.remove(needed)
            rest = terms.all((rest, needed))
        bad = [each for each in dict.fromkeys((rest, goal)) if system.is_of_point(each) and not self.seen(each)]
        # What a trigger would turn into the goal is as bad. This is k-induction, over the triggers alone.
        level: list[tuple[Term, Transition | None]] = [(rest, None)] if rest in bad else []
        while level and len(bad) < MOST_DENIALS:
            after, last = level.pop(0)
            for step in self.invariants.stepping.writers(after):
                if step in system.triggers and step is not last and len(bad) < MOST_DENIALS:
                    before = terms.all((step.enabled, *terms.substitute([after], step.effects)))
                    if before.high and before not in bad and not self.seen(before):
                        bad.append(before)
                        level.append((before, step))
        return list(map(terms.not_, bad))

    def _roam_towards(self, goal: Term, pdr: Pdr, moves: int, budget: Budget) -> None:
        for aim in (goal, pdr.aim):
            if aim is not None and self.system.is_of_point(aim) and not self.seen(goal):
                self._start_afresh(aim, moves // 8, budget)
                self.climb(aim, moves // 4, budget)
        if not self.seen(goal):
            self.sampler.roam(moves // 3, budget)

    def _start_afresh(self, aim: Term, moves: int, budget: Budget) -> None:
        """Random play spoils much on its way. This plays on from a line with only what some parts of the aim need."""
        samples, player = self.samples, self.player
        parts = [part for part in conjuncts(aim) if part not in self.system.settled and samples.meeting([part])]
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
                line = shrunk(visit.game, visit.line.moves, holds, budget, LIGHTLY)
                self._fresh[visit] = self.sampler.follow(line, budget) or visit
            self.sampler.roam(moves, budget, [self._fresh[visit]])

    def pursue(self, aim: Term, budget: Budget) -> None:
        """If the aim is for a number to grow or shrink, plays greedily for that from the start."""
        if self.system.is_of_point(aim) and (score := greed_for(aim, self.system)) is not None:
            self.sampler.pursue(lambda visit, _: score(self.player.point(visit)), 2 * FIRST_MOVES, budget)

    def climb(self, aim: Term, patience: int, budget: Budget) -> None:
        """Plays on from the points nearest to the aim, until so many moves have brought it no nearer."""
        least, idle, batch = float("inf"), 0, max(BATCH, patience // 4)
        while idle < patience and self.samples.visits and not self.seen(aim):
            distance, starts = nearest_to(aim, self.samples)
            least, idle = min(least, distance), 0 if distance < least else idle + batch
            self.sampler.roam(batch, budget, starts)

"""Property-directed reachability (IC3): works back from a goal, and learns why each way to it is closed.

Two things are unusual. A lemma must hold at every visited point, so it is likely to hold for all time and not only
for the first few steps. And a way back need only meet a visited point, so examples can be hundreds of moves long.
"""

from collections import Counter
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import combinations, count, islice

from ....model.limits import Budget
from ...terms.steps import Transition
from ...terms.term import Assignment, Op, Term, atom_of, below, conjuncts, variables_of
from ...terms.valuation import Cube, Valuation, reasons
from ..explicit.simulator import Visit
from .invariants import Invariants
from .player import Player
from .samples import Samples

_WIDEST = 24  # literals among which small parts are sought
_LARGEST = 300  # terms in one literal
_MOST_STRIKING = 4
_STRIKING = 0.004  # the share of the points that would be in a part if its literals were independent


@dataclass(frozen=True)
class Arrival:
    """A point that play reaches, and the inputs with which the goal holds there."""

    visit: Visit
    inputs: Assignment = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class _Way:
    """From every point of the cube, the step leads into the next way's cube. The last way's cube meets the goal."""

    cube: Cube
    inputs: Assignment
    step: Transition | None = None
    next: "_Way | None" = None


class Pdr:
    """Frame n holds every point within n steps of the start. `run` can be called again after time has run out."""

    def __init__(self, goal: Term, invariants: Invariants, samples: Samples, player: Player) -> None:
        self.goal = goal
        self.invariants = invariants
        self.samples = samples
        self.player = player
        self.system = system = invariants.system
        self.terms = system.terms
        self.stepping = invariants.stepping
        self._prover = invariants.prover()
        self._known = len(invariants.proved)
        self._switches = [invariants.initial, self.terms.variable("frame")]
        self._lemmas: dict[Cube, int] = {}  # cubes that are ruled out, each with the last frame that lacks it
        self.bounds: dict[Term, set[int]] = {}  # those that lemmas have put on each number
        self._open: list[tuple[int, int, _Way]] = []
        self._dues = dict.fromkeys(step.offered for step in system.triggers)
        self._met: Counter[Term] = Counter()  # the literals of the ways back, and more so those of the lemmas
        self._order = count(0, -1)
        point = {*system.state, *system.setup}
        self._goal_inputs = [variable for variable in variables_of(goal) if variable not in point]

    @property
    def _top(self) -> int:
        return len(self._switches) - 1

    def _frame(self, level: int) -> list[Term]:
        return self._switches[level:] if level else self._switches[:1]

    @property
    def aim(self) -> Term | None:
        """Points from which the goal can be reached, as far back as the work has come."""
        return self.terms.all(self._open[0][2].cube) if self._open else None

    def run(self, effort: int, budget: Budget) -> Arrival | None:
        """None once the invariants rule the goal out, or so many ways back have been looked at."""
        self._prover.require(*list(self.invariants.proved)[self._known :])
        self._known = len(self.invariants.proved)
        for _ in range(effort):
            if self._open:
                if (arrival := self._work_back(budget)) is not None:
                    return arrival
            elif self._prover.allows([*self._frame(self._top), self.goal], budget):
                way = self._way(self._prover.model(), [self.goal], self._goal_inputs)
                heappush(self._open, (self._top, next(self._order), way))
            elif self._push(budget):
                break
        return None

    def salvage(self, budget: Budget) -> None:
        """Keeps for other questions those lemmas that hold for all time."""
        self.invariants.houdini(map(self._clause, self._lemmas), budget)

    def likely_pairs(self, most: int) -> list[Term]:
        """Guesses that two facts which the work has come across never hold together, the most striking first."""
        meeting, total = self.samples.meeting, len(self.samples.visits)
        own = [literal for literal, _ in self._met.most_common(3 * _WIDEST) if not _is_logic(literal)]
        literals = dict.fromkeys([*own, *map(self.terms.not_, own)])
        seen = [(literal, bits, bits.bit_count()) for literal in literals if (bits := meeting([literal]))]
        scores = {
            (first, second): often * as_often
            for (first, bits, often), (second, other, as_often) in combinations(seen, 2)
            if not bits & other and first.support != second.support and often * as_often > _STRIKING * total**2
        }
        clauses = map(self._clause, sorted(scores, key=lambda pair: -scores[pair]))
        return list(islice((clause for clause in clauses if clause not in self.invariants.proved), most))

    def _clause(self, cube: Cube) -> Term:
        return self.terms.any(map(self.terms.not_, cube))

    def _way(
        self,
        model: Valuation,
        truths: list[Term],
        inputs: list[Term],
        step: Transition | None = None,
        to: _Way | None = None,
    ) -> _Way:
        terms, chosen = self.terms, {each: model[each] for each in inputs}
        truths = terms.substitute(truths, {each: terms.const(value) for each, value in chosen.items()})
        whole = terms.all(truths)
        while whole.op is Op.OR and step is None:
            whole = next(part for part in whole.parts if model[part])
        # The goal's own wording, and what triggers make of it, says in one lemma what would take many plain ones.
        exact = step is None or step in self.system.triggers
        worded = (part for part in conjuncts(whole) if exact or (to is not None and part in to.cube))
        kept = dict.fromkeys(part for part in worded if _is_logic(part))
        plain = reasons(terms, model, (part for part in conjuncts(whole) if part not in kept), self._dues)
        self._met.update(plain)
        return _Way(tuple(dict.fromkeys((*plain, *kept))), chosen, step, to)

    def _work_back(self, budget: Budget) -> Arrival | None:
        level, _, way = self._open[0]
        if (visit := self._visited(way.cube, budget)) is not None:
            return self._follow(way, visit)
        members = set(way.cube)
        closed = max((at for cube, at in self._lemmas.items() if members.issuperset(cube)), default=0)
        if closed < level:
            core = self._closed(way.cube, level, budget)
            if core is None:
                heappush(self._open, (level - 1, next(self._order), self._way_into(way)))
                return None
            closed = self._learn(self._general(way.cube, core, level, budget), level, budget)
        heappop(self._open)
        if closed < self._top:
            heappush(self._open, (closed + 1, next(self._order), way))
        return None

    def _way_into(self, way: _Way) -> _Way:
        model = self._prover.model()
        step = self.stepping.step_in(model)
        truths = [*(self.stepping.before(each, step, model) for each in way.cube), step.enabled, self.system.turn[step]]
        return self._way(model, truths, step.inputs, step, way)

    def _visited(self, cube: Cube, budget: Budget) -> Visit | None:
        """A point in the cube that is known to be reached. The start is among the samples if there is only one."""
        visit = self.samples.nearest(cube)
        if visit is None and (self.system.setup or not self.samples.visits):
            first = self.invariants.start(cube, budget)
            if first is not None:
                visit = self.player.at(first)
                self.samples.extend([visit])
        return visit

    def _follow(self, way: _Way, visit: Visit) -> Arrival:
        while way.step is not None and way.next is not None:
            if way.step in self.system.triggers:
                following = self.player.onward(visit)
                assert isinstance(following, Visit)
            else:
                following = self.player.moved(visit, self.system.writer.move(way.step, way.inputs))
            way, visit = way.next, following
        return Arrival(visit, way.inputs)

    def _closed(self, cube: Cube, level: int, budget: Budget) -> Cube | None:
        """If no step leads into the cube from the frame before, the part of the cube that shows it."""
        after = [self.stepping.after(literal) for literal in cube]
        if self._prover.allows([*self._frame(level - 1), self.stepping.enabled, self._clause(cube), *after], budget):
            return None
        core = self._prover.core()
        return tuple(literal for literal, pulled in zip(cube, after, strict=True) if pulled in core)

    def _is_unseen(self, cube: Cube, budget: Budget) -> bool:
        return not self.samples.meeting(cube) and self._visited(cube, budget) is None

    def _mended(self, cube: Cube, core: Cube, budget: Budget) -> Cube:
        """The core, with enough of the cube put back that no visited point is in it."""
        while seen := self.samples.meeting(core):
            core += (min(cube, key=lambda literal: (seen & self.samples.meeting([literal])).bit_count()),)
        return core if len(core) == len(cube) or self._is_unseen(core, budget) else cube

    def _striking(self, cube: Cube) -> list[Cube]:
        """Small parts of the cube that play was never seen in, though it was often seen in each of their literals."""
        total = len(self.samples.visits) + 1
        seen = {literal: self.samples.meeting([literal]) for literal in cube}
        often = {literal: bits.bit_count() / total for literal, bits in seen.items()}
        scores: dict[Cube, float] = {(literal,): 1 / total for literal in cube if not seen[literal]}
        usable = sorted((literal for literal in cube if 0 < often[literal] < 0.999), key=often.__getitem__)[:_WIDEST]
        for at, first in enumerate(usable):
            for further, second in enumerate(usable[at + 1 :], at + 2):
                both = seen[first] & seen[second]
                if not both:
                    scores[first, second] = often[first] * often[second]
                    continue
                for third in usable[further:]:
                    if not both & seen[third] and seen[first] & seen[third] and seen[second] & seen[third]:
                        pairs = (
                            (both, third),
                            (seen[first] & seen[third], second),
                            (seen[second] & seen[third], first),
                        )
                        scores[first, second, third] = (
                            min(b.bit_count() * often[other] for b, other in pairs) / total / 4
                        )
        scores = {part: score for part, score in scores.items() if score > _STRIKING or len(part) == 1}
        return sorted(scores, key=lambda part: -scores[part])[:_MOST_STRIKING]

    def _general(self, cube: Cube, core: Cube, level: int, budget: Budget) -> Cube:
        parts = (part for part in self._striking(cube) if self._is_unseen(part, budget))
        striking = next((part for part in parts if self._closed(part, level, budget) is not None), None)
        cube = striking or self._mended(cube, core, budget)
        for literal in () if striking else reversed(cube):
            smaller = tuple(each for each in cube if each is not literal)
            worth_trying = len(smaller) < len(cube) and self._is_unseen(smaller, budget)
            if worth_trying and (needed := self._closed(smaller, level, budget)) is not None:
                cube = self._mended(smaller, needed, budget)
        for literal in cube:
            cube = self._loosened(cube, literal, level, budget)
        return tuple(sorted(set(cube), key=lambda literal: literal.number))

    def _loosened(self, cube: Cube, literal: Term, level: int, budget: Budget) -> Cube:
        """Moves one bound outward: as far as the visited points let it, or else by halves."""
        terms, atom = self.terms, atom_of(literal)
        if atom.op is not Op.AT_MOST:
            return cube
        number, most = (atom.parts[0], atom.data) if atom is literal else (terms.scaled(atom.parts[0], -1), ~atom.data)
        rest = tuple(each for each in cube if each is not literal)
        seen = self.samples.values([number])[0][self.samples.mask(rest)]
        tried = furthest = (int(seen.min()) if len(seen) else number.high) - 1
        while most < furthest:
            wider = (*rest, terms.at_most(number, tried))
            if self._is_unseen(wider, budget) and self._closed(wider, level, budget) is not None:
                cube, most = wider, tried
            else:
                furthest = tried - 1
            tried = (most + furthest + 1) // 2
        return cube

    def _learn(self, cube: Cube, level: int, budget: Budget) -> int:
        while level < self._top and self._closed(cube, level + 1, budget) is not None:
            level += 1
        members = set(cube)
        for literal in cube:
            self._met[literal] += 10
            atom = atom_of(literal)
            if atom.op is Op.AT_MOST:
                self.bounds.setdefault(atom.parts[0], set()).add(atom.data)
        self._lemmas = {old: at for old, at in self._lemmas.items() if at > level or not members.issubset(old)}
        self._place(cube, level)
        return level

    def _place(self, cube: Cube, level: int) -> None:
        self._lemmas[cube] = level
        self._prover.require(self.terms.implies(self._switches[level], self._clause(cube)))

    def _push(self, budget: Budget) -> bool:
        """Opens a new frame and moves lemmas up. If two frames agree, their lemmas hold for all time."""
        self._switches.append(self.terms.variable("frame"))
        for level in range(1, self._top):
            for cube in [cube for cube, at in self._lemmas.items() if at == level]:
                if self._closed(cube, level + 1, budget) is not None:
                    self._place(cube, level + 1)
            if level not in self._lemmas.values():
                self.invariants.houdini([self._clause(c) for c, at in self._lemmas.items() if at > level], budget)
                return self.invariants.exclude(self.goal, budget)
        return False


def _is_logic(truth: Term) -> bool:
    inside = below([truth])
    return len(inside) < _LARGEST and any(term.op in (Op.AND, Op.OR) for term in inside)

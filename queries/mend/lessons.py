"""Generalising from a counterexample: what a change that fails shows of all the others."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import inf, prod

from ...model.claims import Claim
from ...model.expressions import Expr, all_of
from ...model.limits import Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.rulebook import Rulebook
from ...model.witness import Line
from ...solver.answers import SolverName
from ...solver.auto import Auto
from ...solver.engines.repair.opened import Opened
from ...solver.engines.repair.sketch import Sketch
from ...solver.engines.repair.unknowns import Edits, OpenCell, Unknowns
from ...solver.engines.static.search import has_play
from ...solver.terms.term import evaluate
from ..claims.answer import ClaimSearch
from ..claims.conditions import guarded, kept_by
from .cells import bearing, sizing_piles
from .goals import Goal, Needs

HALTING = ("undefined", "out-of-range", "endless", "gap", "overlap", "conflict")
FEW_VALUES = 1100
FEW_ATTEMPTS = 6  # at a situation that play has to reach, before all the cells are opened at once


class Teacher:
    """A lesson is something that every mend has to meet. The search is right without any, only slower."""

    def __init__(
        self, rulebook: Rulebook, unknowns: Unknowns, seen: Mapping[str | None, Sequence[OpenCell]], solver: SolverName
    ) -> None:
        self.rulebook, self.unknowns, self.seen, self.solver = rulebook, unknowns, seen, solver
        self._sketches: dict[object, Sketch] = {}
        self._due: dict[object, float] = {}  # the count of work from which a lesson is worth another attempt
        self._attempts: Counter[Goal] = Counter()

    def _attempt(self, key: object, lesson: Callable[[], object], budget: Budget, *, once: bool = True) -> bool:
        """Whether it was learnt. One that takes too long is put off until the run is three times as old."""
        if budget.spent >= self._due.get(key, 0):
            with budget.allowance(max(budget.tuning.lesson, budget.spent / 2)):
                self._due[key] = inf if once else 0
                try:
                    lesson()
                    return True
                except (Unfinished, RecursionError):
                    self._due[key] = self._due[key] if budget.left else 3 * budget.spent
        return False

    def learn(self, goal: Goal, edits: Edits, failed: ClaimSearch, budget: Budget) -> None:
        """`failed` has answered the goal's claim under the edits."""
        claim = self.rulebook.claims[goal.id]
        scene = with_monitors(self.rulebook.in_scene(claim.scene), *claim.parts)
        if any(cell.table in sizing_piles(scene) for cell in self.seen[claim.scene]):
            return  # other counts make another game, of which this one tells nothing
        key, needs = (claim.scene, tuple(scene.state)), goal.needs(scene, claim)

        def sketched() -> None:
            self._sketches[key] = Sketch(scene, self.unknowns, self.seen[claim.scene], budget)

        def somewhere() -> None:
            for condition in needs.some:
                self.unknowns.learn(str(goal), sketch.somewhere(condition, budget))

        def from_play() -> None:
            witness, inquiry = failed.result.witness, failed.inquiry
            if witness and self._rule_out(goal, needs, sketch, witness.line, edits, budget):
                return
            now = goal.needs(inquiry.rulebook, inquiry.claim)
            if example := inquiry.situations.search(guarded(now.none, inquiry.rulebook), budget).value:
                self._rule_out(goal, needs, sketch, example.line, edits, budget)
                return
            for number, condition in enumerate(now.some if has_play(scene) else ()):
                if inquiry.situations.search(guarded(condition, inquiry.rulebook), budget).value is None:
                    unreached.append(number)
                    return

        self._attempt(key, sketched, budget)
        if (made := self._sketches.get(key)) is None:
            return
        sketch, unreached = made, list[int]()
        if not has_play(scene):
            self._attempt((goal, "somewhere"), somewhere, budget)
        if not has_play(scene) and claim.kind == "count":
            self._attempt((goal, "count"), lambda: self._learn_count(goal, claim, scene, sketch, budget), budget)
        self._attempt(goal, from_play, budget, once=False)
        for number in unreached:
            self._open_up(goal, number, scene, needs.some[number], edits, budget)

    def _learn_count(self, goal: Goal, claim: Claim, scene: Rulebook, sketch: Sketch, budget: Budget) -> None:
        ratios = self.unknowns.coding.ratios
        assert not isinstance(goal.target, tuple | str)
        count = sketch.count(all_of(kept_by(scene, claim), claim.subject), claim.over, budget)
        self.unknowns.learn(str(goal), ratios.compare(goal.op, ratios.whole(count), ratios.const(goal.target)))

    def _rule_out(self, goal: Goal, needs: Needs, sketch: Sketch, line: Line, edits: Edits, budget: Budget) -> bool:
        """Rules out every change under which the line goes wrong in the same way, if it does go wrong."""
        path = sketch.follow(line, edits, budget)
        if path.halts and (not needs.no_fault or any(each.code in HALTING for each in self.rulebook.known)):
            return False  # under another change, the same step could be a fault that the designer accepts
        wrong = path.taken if path.halts else path.ending_in(needs.none)
        if not evaluate(wrong, self.unknowns.at(edits)):
            return False
        self.unknowns.learn(str(goal), self.unknowns.terms.not_(wrong))
        return True

    def _open_up(self, goal: Goal, number: int, scene: Rulebook, wanted: Expr, edits: Edits, budget: Budget) -> None:
        """Learns what it takes for play to reach a situation: with just the cells that were changed, or with all."""
        unknowns, terms, claim = self.unknowns, self.unknowns.terms, self.rulebook.claims[goal.id]
        every = bearing(self.rulebook, claim, self.seen)

        def by_all_lines() -> None:
            opened = Opened(scene, every)
            condition = guarded(opened.of(wanted), opened.rulebook)
            unknowns.learn(str(goal), opened.in_short_play(condition, unknowns, budget))

        def by_cells() -> None:
            opened = Opened(scene, cells)
            situations = Auto(opened.rulebook, self.solver, careful=False)
            condition = guarded(opened.of(wanted), opened.rulebook)
            if prod(cell.domain.size for cell in cells) <= FEW_VALUES:
                codes = sorted(map(int, situations.values(opened.code, condition, budget).value))
                enough = terms.any(unknowns.agree(cells, opened.edits(code)) for code in codes)
            elif best := situations.optimum(opened.price, condition, False, budget).value:
                enough = terms.not_(unknowns.cheaper(cells, opened.cost(int(best[0]))))
            else:
                enough = terms.false
            unknowns.learn(str(goal), terms.implies(unknowns.agree((c for c in every if c not in cells), {}), enough))

        self._attempts[goal] += 1
        if every and self._attempts[goal] > FEW_ATTEMPTS // 2 and self._attempt((goal, number), by_all_lines, budget):
            return
        opens_all = self._attempts[goal] > FEW_ATTEMPTS and budget.spent >= self._due.get((goal, number, *every), 0)
        if cells := [cell for cell in every if opens_all or cell in edits]:
            self._attempt((goal, number, *cells), by_cells, budget)

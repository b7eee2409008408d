"""The search for the least mend: try the cheapest change that is not ruled out, and learn from how it fails.

A change is accepted only by answering the claims on the rulebook that it makes. A lesson is something that every
mend has to meet, so the first change that is accepted is the cheapest, and where none is left there is none.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod

from ...model.claims import Claim
from ...model.expressions import Expr, all_of
from ...model.limits import Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.rulebook import Rulebook
from ...model.source import RulebookError
from ...model.values import show_cell
from ...model.witness import Line
from ...solver.answers import SolverName
from ...solver.auto import Auto
from ...solver.engines.repair.opened import Opened
from ...solver.engines.repair.sketch import Sketch
from ...solver.engines.repair.unknowns import Cost, Edits, OpenCell, Unknowns, cost_of
from ...solver.engines.static.search import has_play
from ...solver.portfolio import Progress
from ...solver.terms.term import Term, evaluate
from ..claims.answer import answer
from ..claims.inquiry import guarded
from ..claims.session import Session
from ..common.overlays import Overlay, amended
from ..common.results import ClaimResult
from .goals import Goal, Needs, kept_by

HALTING = ("undefined", "out-of-range", "endless", "gap", "overlap", "conflict")
FEW_VALUES = 1100
FEW_ATTEMPTS = 6  # at a situation that play has to reach, before all the cells are opened at once
LESSON = 0.15  # of the time left


def parts_of(claim: Claim) -> tuple[Expr, ...]:
    return claim.given, claim.subject, *(claim.over or ())


def bearing(scene: Rulebook, claim: Claim, seen: Sequence[OpenCell]) -> list[OpenCell]:
    """Those of the cells that a scene sees which the claim's answer could depend on."""
    tables = {table.name for table in scene.tables_in(*parts_of(claim), *scene.machinery)}
    return [cell for cell in seen if cell.table in tables]


def with_edits(rulebook: Rulebook, edits: Edits) -> Rulebook:
    return amended(rulebook, Overlay(rulebook).change_cells({cell.cell: new for cell, new in edits.items()}).plain)


def answer_in(rulebook: Rulebook, id: str, session: Session, budget: Budget) -> ClaimResult:
    claim = replace(rulebook.claims[id], expect=None)
    return answer(rulebook.in_scene(claim.scene), claim, session, budget)


class MendSearch:
    def __init__(
        self,
        rulebook: Rulebook,
        unknowns: Unknowns,
        seen: Mapping[str | None, Sequence[OpenCell]],
        goals: Sequence[Goal],
        before: Mapping[str, ClaimResult],
        solver: SolverName,
    ) -> None:
        self.rulebook = rulebook
        self.unknowns = unknowns
        self.solver = solver
        self.tried = 0
        self.doubt: tuple[Cost, str] | None = None  # the cheapest change that was given up with no verdict, and why
        self._seen = seen
        self._goals = list(goals)
        claims = {goal: rulebook.claims[goal.id] for goal in goals}
        self._cells = {g: bearing(rulebook.in_scene(c.scene), c, seen[c.scene]) for g, c in claims.items()}
        self._answers: dict[tuple[str, Term], ClaimResult] = {
            (goal.id, unknowns.agree(self._cells[goal], {})): before[goal.id] for goal in goals
        }
        self._sketches: dict[object, Sketch] = {}
        self._learnt: set[object] = set()
        self._attempts: Counter[Goal] = Counter()

    def run(self, budget: Budget, progress: Progress | None) -> Edits | None:
        """None if nothing is left to try. Raises Unfinished."""
        while (edits := self.unknowns.cheapest(budget)) is not None:
            self.tried += 1
            if progress:
                progress(f"trying {', '.join(show_cell(cell.cell) for cell in edits) or 'no change'}")
            if self._passes(edits, budget):
                return edits
        return None

    def answer_for(self, goal: Goal, edits: Edits) -> ClaimResult:
        return self._answers[goal.id, self.unknowns.agree(self._cells[goal], edits)]

    def _passes(self, edits: Edits, budget: Budget) -> bool:
        unknowns, session = self.unknowns, Session(self.solver, careful=False)
        try:
            changed = with_edits(self.rulebook, edits)
        except RulebookError:  # such as members that no longer have one order
            unknowns.learn("a rulebook that can be read", unknowns.terms.not_(unknowns.agree(unknowns.values, edits)))
            return False
        unsure = None
        for goal in self._goals:
            same = unknowns.agree(self._cells[goal], edits)
            if (goal.id, same) not in self._answers:
                self._answers[goal.id, same] = answer_in(changed, goal.id, session, budget.share(0.6))
            result = self._answers[goal.id, same]
            if result.verdict == "unknown":
                unsure = unsure or (goal, same)
            elif not goal.met_by(result):
                unknowns.learn(str(goal), unknowns.terms.not_(same))
                with suppress(Unfinished, RecursionError):
                    self._learn(goal, edits, changed, result, session, budget)
                self._goals.sort(key=lambda each: each is not goal)  # it is the likeliest to fail again
                return False
        if unsure:
            self.doubt = self.doubt or (cost_of(edits), f"{unsure[0].id} could not be answered for a cheaper change")
            unknowns.learn(str(unsure[0]), unknowns.terms.not_(unsure[1]))
        return not unsure

    def _first_time(self, *lesson: object) -> bool:
        new = lesson not in self._learnt
        self._learnt.add(lesson)
        return new

    def _learn(
        self, goal: Goal, edits: Edits, changed: Rulebook, result: ClaimResult, session: Session, budget: Budget
    ) -> None:
        claim = self.rulebook.claims[goal.id]
        scene = with_monitors(self.rulebook.in_scene(claim.scene), *parts_of(claim))
        key = (claim.scene, tuple(scene.state))
        if key not in self._sketches:
            self._sketches[key] = Sketch(scene, self.unknowns, self._seen[claim.scene], budget.share(0.5))
        sketch, needs = self._sketches[key], goal.needs(scene, claim)
        if not has_play(scene) and self._first_time(goal):
            for condition in needs.some:
                self.unknowns.learn(str(goal), sketch.somewhere(condition, budget.share(0.5)))
            if claim.kind == "count":
                self._learn_count(goal, claim, scene, sketch, budget.share(0.4))
        if result.witness and self._rule_out(goal, needs, sketch, result.witness.line, edits, budget):
            return
        new_scene, new_claim = changed.in_scene(claim.scene), changed.claims[goal.id]
        now, situations = goal.needs(new_scene, new_claim), session.situations(new_scene, *parts_of(new_claim))
        if example := situations.search(guarded(now.none, new_scene), budget.share(LESSON)).value:
            self._rule_out(goal, needs, sketch, example.line, edits, budget)
        elif has_play(scene):
            for number, condition in enumerate(now.some):
                if situations.search(guarded(condition, new_scene), budget.share(LESSON)).value is None:
                    self._open_up(goal, number, scene, needs.some[number], edits, budget.share(LESSON))
                    return

    def _learn_count(self, goal: Goal, claim: Claim, scene: Rulebook, sketch: Sketch, budget: Budget) -> None:
        ratios = self.unknowns.coding.ratios
        assert not isinstance(goal.target, tuple | str)
        count = sketch.count(all_of(kept_by(scene, claim), claim.subject), claim.over, budget)
        self.unknowns.learn(str(goal), ratios.compare(goal.op, ratios.whole(count), ratios.const(goal.target)))

    def _rule_out(self, goal: Goal, needs: Needs, sketch: Sketch, line: Line, edits: Edits, budget: Budget) -> bool:
        """Rules out every change under which the line goes wrong in the same way, if it does go wrong."""
        path = sketch.follow(line, edits, budget.share(LESSON))
        if path.halts and (not needs.no_fault or any(each.code in HALTING for each in self.rulebook.known)):
            return False  # under another change, the same step could be a fault that the designer accepts
        wrong = path.taken if path.halts else path.ending_in(needs.none)
        if not evaluate(wrong, self.unknowns.at(edits)):
            return False
        self.unknowns.learn(str(goal), self.unknowns.terms.not_(wrong))
        return True

    def _open_up(self, goal: Goal, number: int, scene: Rulebook, wanted: Expr, edits: Edits, budget: Budget) -> None:
        """Learns what it takes for play to reach a situation: with just the cells that were changed, or with all."""
        unknowns, terms, every = self.unknowns, self.unknowns.terms, self._cells[goal]
        self._attempts[goal] += 1
        if every and self._attempts[goal] > FEW_ATTEMPTS // 2 and self._first_time(goal, number, "all lines"):
            with suppress(Unfinished):
                opened = Opened(scene, every)
                condition = guarded(opened.of(wanted), opened.rulebook)
                unknowns.learn(str(goal), opened.in_short_play(condition, unknowns, budget))
                return
        cells = [cell for cell in every if cell in edits]
        if self._attempts[goal] > FEW_ATTEMPTS and (goal, number, *every) not in self._learnt:
            cells = every
        if not cells or not self._first_time(goal, number, *cells):
            return
        opened = Opened(scene, cells)
        situations, wanted = Auto(opened.rulebook, self.solver, careful=False), opened.of(wanted)
        wanted = guarded(wanted, opened.rulebook)
        if prod(cell.domain.size for cell in cells) <= FEW_VALUES:
            codes = sorted(map(int, situations.values(opened.code, wanted, budget).value))
            enough = terms.any(unknowns.agree(cells, opened.edits(code)) for code in codes)
        elif best := situations.optimum(opened.price, wanted, False, budget).value:
            enough = terms.not_(unknowns.cheaper(cells, opened.cost(int(best[0]))))
        else:
            enough = terms.false
        unknowns.learn(str(goal), terms.implies(unknowns.agree((c for c in every if c not in cells), {}), enough))

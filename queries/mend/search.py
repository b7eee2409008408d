"""Counterexample-guided repair: try the cheapest change that is not ruled out, and learn from how it fails.

A change is accepted only by answering the claims on the rulebook that it makes. One that is slow to answer is set
aside, and takes turns with the search for others. So the least mend is known once none that is cheaper is left open.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.source import RulebookError
from ...model.values import show_cell
from ...solver.engines.repair.unknowns import Edits, cost_of
from ...solver.portfolio import Portfolio, Progress, Search, resumable
from ...solver.terms.term import Term
from ..claims.answer import ClaimSearch
from ..claims.readings import as_it_applies
from ..claims.session import Session
from .cells import bearing, with_edits
from .goals import Goal
from .lessons import Teacher


class AskedClaim:
    """A claim on one rulebook, which may be asked for any number of times."""

    def __init__(self, rulebook: Rulebook, id: str, session: Session) -> None:
        claim = rulebook.claims[id]
        scene = rulebook.in_scene(claim.scene)
        self.search: ClaimSearch | None = ClaimSearch(scene, as_it_applies(scene, claim), session)
        self.result = self.search.result
        self.is_answered = False

    def advance(self, budget: Budget) -> None:
        if self.search and not self.is_answered:
            try:
                self.search.advance(budget)
                self.is_answered = True
            finally:
                self.result = self.search.result


@dataclass(eq=False)
class Trial:
    """A change that has not failed so far."""

    edits: Edits
    changed: Rulebook
    session: Session
    asked: dict[Goal, AskedClaim] = field(default_factory=dict)
    met: set[Goal] = field(default_factory=set)
    begun: list[Goal] = field(default_factory=list)
    portfolio: Portfolio[Goal] = field(default_factory=lambda: Portfolio(()))
    search: Search[None] | None = None  # for its open questions, once it is set aside
    is_lost: bool = False  # it can never be judged
    works: bool = False  # for all the goals that were known at some time


class MendSearch:
    """The `kept` goals count from when the unchanged rulebook is seen to meet them."""

    def __init__(
        self, teacher: Teacher, until: Sequence[Goal], kept: Sequence[Goal], progress: Progress | None
    ) -> None:
        self.rulebook, self.unknowns, self.teacher = teacher.rulebook, teacher.unknowns, teacher
        self.progress = progress
        self.goals = list(until)
        self.trials: list[Trial] = []
        self.tried = 0
        self.is_exhausted = False
        session, claims = Session(teacher.solver, careful=False), self.rulebook.claims
        self._kept = kept
        self._cells = {goal: bearing(self.rulebook, claims[goal.id], teacher.seen) for goal in (*until, *kept)}
        by_scene = sorted(dict.fromkeys(goal.id for goal in self._cells), key=lambda id: claims[id].scene or "")
        self.before = {id: AskedClaim(self.rulebook, id, session) for id in by_scene}
        self._questions = {(goal.id, self._same(goal, {})): self.before[goal.id] for goal in self._cells}

    @property
    def best(self) -> Trial | None:
        return min((each for each in self.trials if each.works), key=lambda each: cost_of(each.edits), default=None)

    @property
    def doubts(self) -> list[Trial]:
        """The changes that may yet turn out to be a smaller mend, cheapest first."""
        best, trials = self.best, sorted(self.trials, key=lambda each: cost_of(each.edits))
        return [each for each in trials if best is None or cost_of(each.edits) < cost_of(best.edits)]

    def run(self, follow_up: Callable[[Trial], Search[None]], budget: Budget) -> None:
        """`follow_up` gives the work that is due on the best mend so far. Raises Unfinished."""
        tuning, over = budget.tuning, set[Search[None]]()
        answering = (Search(f"answering {id}", q.advance, tuning.question_turn) for id, q in self.before.items())
        steps = Portfolio(answering, progress=self.progress).turns(budget)
        before = Search("", resumable(steps), tuning.question_turn, head_start=tuning.mend_head_start)
        proposing = Search("", self._propose, tuning.variant_turn)
        portfolio = Portfolio([before])
        while portfolio.open:
            wanted = set(portfolio.open)
            next(portfolio.turns(budget))
            over |= {each for each in wanted if each not in portfolio.open and (each.stop or each is not proposing)}
            self.goals += [g for g in self._kept if g not in self.goals and self._holds(g)]
            best = self.best
            if (best and not best.edits) or (self.is_exhausted and not self.trials):
                return
            trials = (each for each in (*self.doubts, best) if each and self.open_goals(each) and not each.is_lost)
            searches = [before, *(self._judging(each, budget) for each in trials)]
            searches += [follow_up(best)] if best else [proposing] * (not self.is_exhausted)
            portfolio.open = [each for each in searches if each not in over]
        if proposing in over and proposing.stop:
            raise proposing.stop

    def _holds(self, goal: Goal) -> bool:
        return self.before[goal.id].is_answered and goal.met_by(self.before[goal.id].result)

    def _same(self, goal: Goal, edits: Edits) -> Term:
        return self.unknowns.agree(self._cells[goal], edits)

    def open_goals(self, trial: Trial) -> list[Goal]:
        """Those that the change is not yet seen to meet."""
        return [goal for goal in self.goals if goal not in trial.met]

    def _propose(self, budget: Budget) -> None:
        """Ends when a change works, or none is left."""
        unknowns = self.unknowns
        while not self.best:
            budget.spend()
            if (edits := unknowns.cheapest(budget)) is None:
                self.is_exhausted = True
                return
            self.tried += 1
            if self.progress:
                self.progress(f"trying {', '.join(show_cell(cell.cell) for cell in edits) or 'no change'}")
            try:
                trial = Trial(edits, with_edits(self.rulebook, edits), Session(self.teacher.solver, careful=False))
            except RulebookError:  # such as members that no longer have one order
                unknowns.rule_out("a rulebook that can be read", unknowns.values, edits)
                continue
            self.trials.append(trial)
            with budget.turn(budget.tuning.mend_head_start), suppress(Unfinished):
                self._judge(trial, budget)
            if trial in self.trials:
                # A question that has met a limit would meet it again under any change that leaves its cells alike.
                trial.is_lost = not trial.works and not trial.portfolio.open
                unknowns.set_aside(self._cells[self.open_goals(trial)[0]] if trial.is_lost else unknowns.values, edits)

    def _judging(self, trial: Trial, budget: Budget) -> Search[None]:
        trial.search = trial.search or Search("", partial(self._judge, trial), budget.tuning.variant_turn)
        return trial.search

    def _judge(self, trial: Trial, budget: Budget) -> None:
        """Answers the goals under a change, up to the first that fails."""

        def answered(goal: Goal, budget: Budget) -> Goal:
            if (key := (goal.id, self._same(goal, trial.edits))) not in self._questions:
                self._questions[key] = AskedClaim(trial.changed, goal.id, trial.session)
            trial.asked[goal] = self._questions[key]
            trial.asked[goal].advance(budget)
            return goal

        new = [goal for goal in self.goals if goal not in trial.begun]
        trial.begun += new
        turn = budget.tuning.variant_turn
        trial.portfolio.open += [Search("", partial(answered, goal), turn) for goal in new]
        for goals in trial.portfolio.turns(budget):
            if goals and not goals[0].met_by(trial.asked[goals[0]].result):
                self._reject(trial, goals[0], budget)
                return
            trial.met.update(goals)
        trial.works, trial.search = True, None

    def _reject(self, trial: Trial, goal: Goal, budget: Budget) -> None:
        self.trials.remove(trial)
        self.goals.sort(key=lambda each: each is not goal)  # it is the likeliest to fail again
        self.unknowns.rule_out(str(goal), self._cells[goal], trial.edits)
        if failed := trial.asked[goal].search:
            self.teacher.learn(goal, trial.edits, failed, budget)
        for question in (each for each in trial.asked.values() if each.is_answered):
            question.search = None  # its engines are large

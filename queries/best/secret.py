"""The searches that answer `best` in a game with secrets. Only the highest score is as in any other game."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from math import inf

from ...model.expressions import Expr
from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.rulebook import Rulebook
from ...solver.engines.equilibrium.arena import FATES
from ...solver.engines.equilibrium.audit import SecretAudit
from ...solver.engines.equilibrium.certainty import certainty
from ...solver.engines.equilibrium.search import EquilibriumSearch, Seating
from ...solver.engines.equilibrium.sequence_form import Plan
from ...solver.engines.stochastic.best_play import number
from ...solver.engines.stochastic.bounds import Between
from ...solver.engines.stochastic.unfolding import NoValue
from ...solver.portfolio import Portfolio, Search
from ..claims.secret import SecretSolving
from ..claims.strategies import chosen, mixed_policy
from ..plans.policy import Policy
from .faults import Faults
from .question import Question
from .results import Answer
from .searched import Searched


class _Unsliced(Question):
    @cached_property
    def played(self) -> Rulebook:
        """A cell that no rule reads may still show a side something."""
        return with_monitors(self.rulebook, self.score, self.goal)


class SecretAnswering:
    """As `Answering`."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self._budget, self._faults, self._searched = budget, Faults(question), Searched(question)
        self._question = whole = _Unsliced(**{name: getattr(question, name) for name in question.__dataclass_fields__})
        self._seating = Seating(whole.played, whole.player, whole.openings)
        self._answers: dict[str, Answer] = {}

    def run(self) -> tuple[dict[str, Answer], tuple[str, ...]]:
        question, faults, tuning = self._question, self._faults, self._budget.tuning
        mean = self._solving(question.score)
        asks: dict[str, Callable[[Budget], Answer]]
        asks = {"highest": self._searched.highest, "mean": partial(self._expected, mean)}
        asks |= {"target": partial(self._expected, self._solving(question.goal))} if question.goal else {}
        asks["certain"] = partial(self._certain, mean)
        self._answers = dict.fromkeys(asks, Answer("unknown", reason=OUT_OF_TIME))
        searches = [Search(name, partial(self._ask, name, ask), tuning.question_turn) for name, ask in asks.items()]
        if search := faults.search(faults.question.played):
            searches.insert(0, Search("faults", search, tuning.question_turn))
        with suppress(Unfinished):
            for _ in Portfolio(searches).turns(self._budget):
                if faults.refusal:
                    break
        if (highest := self._answers["highest"]).verdict == "undefined":  # the score is, which leaves no question
            self._answers = dict.fromkeys(asks, highest)
        return {name: faults.allowing(answer) for name, answer in self._answers.items()}, tuple(faults.despite)

    def _solving(self, subject: Expr) -> SecretSolving:
        solver = EquilibriumSearch(self._seating, subject, None, self._budget)
        return SecretSolving(self._question.rulebook, solver, self._question.whole)

    def _ask(self, name: str, ask: Callable[[Budget], Answer], budget: Budget) -> None:
        try:
            answer = ask(budget)
        except Unfinished as stop:
            low, high = (stop.low, stop.high) if isinstance(stop, Between) else (None, None)
            answer = Answer("unknown", low, high, reason=stop.reason)
        self._answers[name] = answer
        if answer.verdict == "unknown":
            raise Unfinished(answer.reason)

    def _expected(self, solving: SecretSolving, budget: Budget) -> Answer:
        found = solving.advance(budget)
        if found.objection:
            return self._question.objected(found.objection)
        return Answer(
            "proved" if found.high is None else "bounded",
            found.value,
            found.value if found.high is None else found.high,
            found.method,
            choices=self._question.chosen(found.choices),
            policy=found.policy,
            unended=found.unended,
            audited=found.audited,
        )

    def _certain(self, mean: SecretSolving, budget: Budget) -> Answer:
        try:
            orders = mean.solver.trees(budget)
            with budget.turn(inf):
                found = [certainty(each, budget) for each in orders]
            if self._seating.at_once and found[0][0] != found[1][0]:
                raise self._seating.at_once
        except NoValue as cause:
            return self._question.objected(mean.objection(cause))
        if not orders or found[0][0] is None:
            return Answer("proved", method="trying every way to play")
        subgames, (worth, plans), value = orders[0], found[0], number(found[0][0])
        audited = SecretAudit(subgames.arena, budget).replayed(budget)

        def plan(side: int, game: int) -> Plan | None:
            return None if side else plans.get(game)

        is_needed = worth > min(subgames.arena.payoffs[len(FATES) :]) or subgames.may_not_end(budget)
        policy = mixed_policy(subgames, plan, budget) if is_needed else Policy()
        choices = self._question.chosen(chosen(subgames, plan))
        return Answer(
            "proved", value, value, "trying every way to play", choices=choices, policy=policy, audited=audited
        )

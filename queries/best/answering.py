"""The searches that answer `best`, in one portfolio: when each is wanted, and how their answers add up."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...solver.analysis.intervals import limits_of
from ...solver.analysis.risks import may_fault
from ...solver.engines.expansion.abstraction.recognise import spreads
from ...solver.engines.stochastic.bounds import Between
from ...solver.engines.stochastic.unfolding import NoValue, UndefinedSubject
from ...solver.portfolio import Portfolio, Search
from .faults import Faults
from .listed import Listed
from .question import Question
from .results import Answer
from .searched import Searched, without_luck
from .standing import Standing

Advance = Callable[[Budget], None]
Ask = Callable[[Budget], Answer]
_CLOSING_IN = 0.5  # a listing is thought to be nearing its end while less than this part of it is unexplored


class Answering:
    def __init__(self, question: Question, budget: Budget) -> None:
        self.question = question
        self.budget = budget
        self.standing = Standing(question)
        self.answers, self._offer, self._is_open = self.standing.answers, self.standing.offer, self.standing.is_open
        self.faults, self.searched, self.listed = Faults(question), Searched(question), Listed(question)
        self._searches: dict[
            Search[None], Callable[[], object]
        ] = {}  # those that are not over, and when each is wanted
        self._objection: NoValue | None = None
        self._planned = self._is_large = self._is_compiled = False
        self._unsuited = ""  # why the planner is of no use

    def run(self) -> tuple[dict[str, Answer], tuple[str, ...]]:
        """Also gives the `known` entries of the faults that play can meet."""
        question, faults, answers = self.question, self.faults, self.answers
        only_choices = not question.played.actions and question.open_rolls == 1 and bool(question.open_cells)
        tuning = self.budget.tuning
        self._add(faults.in_setups(and_starts=only_choices), head_start=tuning.first_look)
        if only_choices:
            self._add_for_choices()
        else:
            self._add_for_play()
        self._take_turns()
        if only_choices:
            answers["certain"] = without_luck(answers["highest"])
            answers["mean"] = faults.or_halting(answers["certain"])
        if (
            isinstance(cause := self._objection, UndefinedSubject)
            and question.score is not cause.subject is question.goal
        ):
            others, despite = Answering(replace(question, target=None), self.budget).run()
            answers |= others
            faults.despite = dict.fromkeys(despite) | faults.despite
        for name, answer in answers.items():
            if answer.verdict == "unknown":
                answers[name] = self._unknown(name, answer)
        return {name: faults.allowing(answer) for name, answer in answers.items()}, tuple(faults.despite)

    @property
    def may_hide_faults(self) -> bool:
        """Whether an answer was proved without a look at all the play that could be a fault."""
        book, faults = self.question.played, self.faults
        is_searched = self.listed.unfolding.complete or faults.are_all_known or faults.refusal or not book.actions
        is_proved = any(answer.verdict in ("proved", "bounded") for answer in self.answers.values())
        return is_proved and not is_searched and may_fault(book)

    def _unknown(self, name: str, answer: Answer) -> Answer:
        if (
            answer.bound is None
            and name != "target"
            and (limits := limits_of(self.question.played, self.question.score))
        ):
            answer = replace(answer, bound=max(limits[1], 0))  # play that halts counts 0
        if self._unsuited not in ("", OUT_OF_TIME, answer.reason):
            answer = replace(answer, reason=f"{answer.reason}, and {self._unsuited}")
        return answer

    def _take_turns(self) -> None:
        def wanted() -> list[Search[None]]:
            is_over = self.faults.refusal or (self.question.only and not self._is_open(self.question.only))
            return [] if is_over else [search for search, when in self._searches.items() if when()]

        portfolio = Portfolio(before := wanted())
        with suppress(Unfinished):
            for _ in portfolio.turns(self.budget):
                for search in set(before).difference(portfolio.open):
                    del self._searches[search]
                self.faults.note(self.listed.unfolding.listed.faults.items())
                portfolio.open = list(before := wanted())

    def _add(
        self,
        advance: Advance | None,
        when: Callable[[], object] = lambda: True,
        turn: float = 0,
        weight: float = 1,
        head_start: float = 0,
    ) -> Search[None]:
        search = Search("", advance or (lambda _: None), turn or self.budget.tuning.question_turn, weight, head_start)
        self._searches[search] = when
        return search

    def _is_unsettled(self) -> bool:
        return not (self.listed.unfolding.complete or self._objection)

    def _asking(self, name: str, ask: Ask, least: Callable[[], float] = float) -> Advance:
        """For a method that gives an answer or raises Unfinished. No turn of it is shorter than `least`."""

        def advance(budget: Budget) -> None:
            try:
                with budget.turn(max(budget.left, least())):
                    answer = ask(budget)
            except Unfinished as unfinished:
                answer = Answer("unknown", reason=unfinished.reason)
            self._offer(name, answer)
            if answer.verdict == "unknown":
                raise Unfinished(answer.reason)

        return advance

    def _add_for_choices(self) -> None:
        turn = self.budget.tuning.region_turn
        self._add(self._asking("highest", self.searched.highest), turn=turn, weight=4)
        if self.question.goal:
            self._add(self._asking("target", lambda budget: self.searched.reach(self.answers["highest"], budget)))

    def _add_for_play(self) -> None:
        """Listing has the last word. Until it is complete, the planner answers if it can, and else the others."""
        tuning, listed, unfolding = self.budget.tuning, self.listed, self.listed.unfolding
        expands = bool(self.question.rulebook.expansions or spreads(self.question.rulebook))

        def unlisted() -> bool:
            return not unfolding.complete and (not expands or bool(self._unsuited or self._objection))

        def unproved() -> bool:
            return unlisted() and self._is_open("highest")

        def is_closing_in() -> bool:
            return len(unfolding.frontier) <= _CLOSING_IN * unfolding.size

        def is_long() -> bool:
            fans_out = unfolding.size > tuning.few_situations / 4 and not is_closing_in()
            patience = tuning.before_lookahead if fans_out else tuning.first_look
            self._is_large |= listing.dealt >= patience or listing not in self._searches
            return self._is_large

        def solvers_may_start() -> bool:
            return not self._is_compiled or self.budget.spent >= tuning.before_solvers or not self._is_open("mean")

        def worth_listing() -> bool:
            is_answered = self._is_large and not self._planned and not any(map(self._is_open, self.answers))
            return not is_answered and (not self._planned or is_closing_in())

        def can_solve() -> bool:
            return unfolding.complete and bool(unfolding.openings)

        listing = self._add(self._list, worth_listing, tuning.engine_turn, head_start=tuning.before_planning * expands)
        self._add(self._plan, lambda: expands and self._is_unsettled())
        if self.question.played.actions:
            self._add(self._asking("highest", self.searched.played), unproved, tuning.engine_turn, 0.1, 1)
            can_start = lambda: unlisted() and unfolding.listed.has_starts and is_long()  # noqa: E731
            self._add(lambda budget: self._go_native(listing, solvers, budget), can_start, head_start=inf)
            counting = self._asking("highest", self.searched.counted)
            self._add(
                counting, lambda: unproved() and is_long() and solvers_may_start(), weight=tuning.orderless_weight
            )
        solvers = self._add(
            self._asking("highest", self._search), lambda: unproved() and is_long() and solvers_may_start(), weight=0.4
        )
        exact: dict[str, Ask] = {name: partial(listed.expected, name) for name in listed.means}
        for name, ask in (("highest", listed.highest), *exact.items(), ("certain", listed.certain)):
            # Much of this starts afresh if it is stopped, and it takes about as long as the listing did.
            self._add(self._asking(name, ask, lambda: 4 * listing.dealt), can_solve)
        for name in listed.means:

            def unsolved(name: str = name) -> bool:
                return self.answers[name].verdict == "unknown" and (unlisted() or unfolding.complete)

            self._add(partial(self._bound, name), unsolved, tuning.engine_turn, tuning.bounding / len(listed.means))

    def _list(self, budget: Budget) -> None:
        unfolding = self.listed.unfolding
        try:
            unfolding.explore(budget)
        except Unfinished as unfinished:
            for name in self.answers if unfolding.limit else ():
                self._offer(name, Answer("unknown", reason=unfinished.reason))
            raise
        except NoValue as cause:
            self._object(cause)
        if unfolding.complete and not unfolding.openings:
            self.answers |= dict.fromkeys(self.answers, Answer("proved"))

    def _object(self, cause: NoValue) -> None:
        self._objection, is_total = cause, isinstance(cause, UndefinedSubject)
        names = [name for name in self.answers if is_total or name != "highest"]
        self.answers |= dict.fromkeys(names, self.question.undefined(cause))
        if not is_total:  # both sides can move, which leaves the highest score, and faults further on
            self._add(self.faults.search(self.question.played))

    def _go_native(self, listing: Search[None], solvers: Search[None], budget: Budget) -> None:
        """Once the game has proved too large to list in Python."""
        from .large import add_searches  # it imports wasmtime

        def add(search: Search[None], when: Callable[[], object]) -> None:
            def advance(budget: Budget, inner: Advance = search.advance) -> None:
                try:
                    inner(budget)
                except NoValue as cause:
                    self._object(cause)

            search.advance, self._searches[search] = advance, lambda: self._is_unsettled() and when()

        if add_searches(self.searched, self.listed.unfolding.openings, self.standing, self.faults, add, budget):
            listing.weight, solvers.weight, self._is_compiled = budget.tuning.bounding, 2, True

    def _search(self, budget: Budget) -> Answer:
        answer = self.searched.highest(budget)
        self.faults.note(self.searched.faults_met())
        return answer

    def _bound(self, name: str, budget: Budget) -> None:
        valuation = self.listed.means[name]
        try:
            valuation.bound(budget)
        finally:
            if isinstance(known := valuation.bounds.stopped(""), Between):
                self._offer(name, Answer("unknown", known.low, known.high))

    def _plan(self, budget: Budget) -> None:
        from .expanded import Expanded  # it imports NumPy

        try:
            with budget.turn(inf):  # it has limits of its own
                expanded = Expanded(self.question, budget)
        except (Unfinished, NoValue) as cause:
            self._unsuited = cause.reason if isinstance(cause, Unfinished) else "`given` can be undefined"
            return
        self._planned = True
        with budget.turn(inf):
            self.faults.glance_at(expanded.other_actions, budget)
        for name, answers in expanded.answers().items():
            self._add(partial(self._step, name, answers), self._is_unsettled, turn=1)

    def _step(self, name: str, answers: Iterator[Answer], budget: Budget) -> None:
        """The planner limits its own steps, and can be stopped only between them."""
        reason = self.answers[name].reason
        try:
            with budget.turn(inf):
                answer = next(answers, None)
        except Unfinished as unfinished:
            self._planned, self._unsuited = False, unfinished.reason
            return
        if answer is not None:
            self._offer(name, answer)
            budget.pause()
        if self.answers[name].verdict == "unknown":  # which leaves it to the other methods
            self._planned, self._unsuited = False, self._unsuited or reason

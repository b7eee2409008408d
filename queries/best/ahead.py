"""The answers about a position by looking ahead: plans whose worth is exact, and bounds that close in on them."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import inf

from ...executor.game import Game, State
from ...model import expressions as e
from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.undefined import Fault, Undefined
from ...model.values import Number, plural
from ...model.witness import Line
from ...solver.engines.explicit.lines import along
from ...solver.engines.lookahead.plans import Plan
from ...solver.engines.lookahead.search import Lookahead
from ...solver.engines.lookahead.searcher import CERTAIN, HIGHEST, Worth
from ...solver.engines.stochastic.unfolding import Opening, UndefinedSubject, offered, side_to_move
from ...solver.in_play import InPlay
from ...solver.portfolio import Search, Steps, resumable
from ..plans.policy import Guide, Spot, Worth as FirstWorth
from .faults import Faults
from .question import Question
from .results import Answer, BestLine
from .standing import Standing

Add = Callable[[Search[None], Callable[[], object]], object]  # puts a search into the portfolio, with when it is wanted
_NAMES = ("highest", "certain", "mean", "target")
_LOOKING = "looking ahead"
_PATIENCE = 1_500_000  # work, after which searches that have found no plan make way for others


class Ahead:
    """The `Client` of a `Lookahead`.

    Each further line of `--top` takes a round of its own, in which the endings of those before it do not count.
    """

    def __init__(
        self,
        question: Question,
        play: InPlay,
        standing: Standing,
        faults: Faults,
        add: Add,
    ) -> None:
        self._question, self._play, self._standing, self._faults, self._add = question, play, standing, faults, add
        self._held: dict[str, Answer] = {}  # to be offered again once the question is known to have a value
        self._method, self._audited = _LOOKING, -1
        self._lines: dict[Hashable, BestLine] = {}  # those that are proved
        self._banned: list[tuple[Game, State]] = []
        self._first: Ahead = self
        self._line: BestLine | None = None
        self._bound: Worth = inf  # of this round's line
        self._is_over = False  # this round is
        self._has_found = False
        self._steps: list[Steps[None]] = []
        self._engine: Lookahead | None = None

    def start(self, openings: Sequence[Opening], budget: Budget) -> None:
        question, tuning = self._question, budget.tuning
        self._openings, self._budget = openings, budget
        executable, subjects = (
            self._play.native.listing.executable.get(budget),
            (question.score, question.goal or e.TRUE),
        )
        with budget.turn(inf):
            engine = self._engine = Lookahead(
                executable, subjects, question.player, openings, self, budget, self._banned
            )

        def add(
            steps: Steps[None], weight: Callable[[], float], head_start: float = 0, *, is_allied: bool = False
        ) -> None:
            go_on = resumable(steps)
            self._steps.append(steps)

            def when() -> object:
                return engine.has_rival and HIGHEST in self.wanted() if is_allied else self.wanted()

            def advance(budget: Budget) -> None:
                try:
                    self._settle()
                    engine.aim()
                    go_on(budget)
                finally:
                    is_futile = search.dealt > _PATIENCE and not (self._has_found or is_allied)
                    search.weight = weight() / ((32 if engine.has_rival else 4) if is_futile else 1)

            self._add(search := Search("", advance, tuning.native_turn, weight(), head_start), when)

        if engine.manoeuvres.actions:
            add(engine.climb(), lambda: self._weights()[0], tuning.lookahead_head_start)
            add(engine.prove(), lambda: self._weights()[1])
            add(engine.widen(), lambda: self._weights()[2])
        else:
            add(engine.widen(), lambda: 6, tuning.lookahead_head_start / 2)
        add(engine.widen(is_allied=True), lambda: 2, is_allied=True)

    def _weights(self) -> tuple[float, float, float]:
        """Of climbing, proving and widening, by how many layouts there seem to be."""
        assert self._engine is not None
        if self._engine.has_outgrown_estimate:
            return 6, 6, 12
        return (4, 32, 1) if self._engine.layouts <= self._budget.tuning.many_layouts else (24, 1, 1)

    def share(self) -> float:
        """What is left for listing, which takes every order of every manoeuvre."""
        engine = self._engine
        return 1 / 16 if engine and engine.manoeuvres.actions and self._has_found and not engine.has_tried_all else 1

    def clear(self) -> None:
        """The question has a value everywhere."""
        self._standing.is_doubtful = False
        for name, answer in self._held.items():
            self._standing.offer(name, answer)
        self._settle()

    def wanted(self) -> Collection[int]:
        names = _NAMES if self is self._first else _NAMES[:1]
        return [
            at
            for at, name in enumerate(names)
            if self._standing.is_wanted(name) and not (self._is_over and at == HIGHEST)
        ]

    def ceiling(self) -> Number | None:
        return [*self._lines.values()][-1].score if self._banned else self._standing.answers["highest"].bound

    def must_see_all(self) -> bool:
        return self._standing.is_doubtful

    def examine(self, line: Line, spot: tuple[Game, State]) -> None:
        (game, state), question = spot, self._question
        for subject in filter(None, (question.score, question.goal) if game.ended(state) else ()):
            try:
                game.value(subject, state)
            except Undefined:
                raise UndefinedSubject(line, subject) from None
        self._faults.note(
            (result, Line(line.setup, (*line.moves, game.move(option, faces))))
            for option in game.legal_actions(state)
            for result, _, faces in game.chance_outcomes(state, option)
            if isinstance(result, Fault)
        )
        side_to_move(offered(game, state), question.player, lambda: line)

    def bounded(self, lows: Sequence[Worth], highs: Sequence[Worth], searched: int, *, saw_all: bool) -> None:
        self._method = f"searching {searched:,} {plural('situation', searched)}"
        self._bound = min(self._bound, highs[HIGHEST])
        for asked, name in enumerate(_NAMES if self is self._first else ()):
            low, high = _numbers(lows[asked], highs[asked])
            if name in self._held:
                self._offer(name, replace(self._held[name], bound=high, method=self._method))
            if highs[asked] == -inf and asked == CERTAIN:
                self._offer(name, Answer("proved", method=self._method))
            elif self._standing.is_open(name):
                self._standing.offer(name, Answer("unknown", None, high))
                if asked != HIGHEST and not self._held.get(name):
                    self._standing.offer(name, Answer("unknown", low))
        if saw_all:
            self._first.clear()
        self._settle()

    def planned(self, asked: int, plan: Plan) -> None:
        name, question = _NAMES[asked], self._question
        self._has_found = True
        if (held := self._held.get(name)) and held.value is not None and held.value >= (plan.value or 0):
            return
        if self._audited < 0:
            self._audited = plan.audit([question.score, question.goal or e.TRUE], self._budget)
        starts = Counter(Spot(game, start) for game, start in plan.starts if not isinstance(start, Fault))
        guide = Guide(
            starts, lambda spot: plan.advice(*spot), [*plan.opening.rolls[0]], partial(self._first_moves, asked)
        )
        guide = guide.without_worths() if asked == CERTAIN else guide
        answer = Answer(
            "bounded",
            plan.value,
            1 if name == "target" else None,
            self._method,
            guide=guide if plan.value or name != "target" else None,
        )
        self._offer(
            name,
            replace(answer, choices=question.chosen(plan.opening.choices), unended=plan.unended, audited=self._audited),
        )
        self._settle()

    def _first_moves(self, asked: int, start: Spot) -> list[FirstWorth]:
        assert self._engine is not None
        found = self._engine.first_moves.get(start, {})
        return [FirstWorth(option, *_numbers(lows[asked], highs[asked])) for option, (lows, highs, _) in found.items()]

    def _offer(self, name: str, answer: Answer) -> None:
        if self._standing.is_open(name):
            self._held[name] = answer
            is_early = answer.verdict == "proved" and self.must_see_all()
            self._standing.offer(name, replace(answer, verdict="unknown") if is_early else answer)

    def played(self, line: Line) -> None:
        self._has_found |= self._engine is not None and not (self._engine.has_rival and self is self._first)
        best = self._question.replayed(line, Fraction(1, self._question.open_rolls))
        self._line, lines = best, (*self._lines.values(), best)
        self._standing.offer("highest", Answer("unknown", lines[0].score, lines=lines))
        self._settle()

    def _settle(self) -> None:
        """Ends this round, if its line is proved the best, or there is none. Any search may have found the line."""
        ceiling, best = self.ceiling(), next(iter(self._standing.answers["highest"].lines), None)
        best = self._line if self._banned else best
        score = best.score if best else -inf
        if self._is_over or self.must_see_all() or not self._standing.is_open("highest") or self._engine is None:
            return
        if score < min(self._bound, inf if ceiling is None else ceiling):
            return
        self._is_over, following = True, Ahead(self._question, self._play, self._standing, self._faults, self._add)
        following._first, following._lines = self._first, dict(self._lines)
        if best:
            made = frozenset((move.action, *move.pick.values()) for move in best.line.moves)
            chosen = tuple(value for (name, _), value in best.choices.items() if name in self._question.played.choices)
            following._lines.setdefault((score, chosen, made), best)  # or else it differs only in its luck
            following._banned = [*self._banned, end_of(self._play.rulebook, best.line)]
        lines = tuple(following._lines.values())
        top = lines[0].score if lines else None
        answer = Answer("proved", top, top, self._first._method, lines=lines, audited=max(0, self._first._audited))
        if best and len(lines) < self._question.top:
            answer = replace(answer, verdict="unknown")
            self._add(Search("", partial(self._make_way, following), self._budget.tuning.native_turn), following.wanted)
        self._standing.offer("highest", answer)

    def _make_way(self, following: "Ahead", budget: Budget) -> None:
        if self is not self._first:  # which has other questions to answer
            for steps in self._steps:
                steps.close()
            if self._engine:
                self._engine.release()
        following.start(self._openings, budget)


def _numbers(*worths: Worth) -> list[Number | None]:
    return [None if isinstance(each, float) else each for each in worths]


def end_of(rulebook: Rulebook, line: Line) -> tuple[Game, State]:
    state = along(game := Game(rulebook, line.setup), line)[-1]
    assert not isinstance(state, Fault)
    return game, state

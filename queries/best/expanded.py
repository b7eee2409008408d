"""The answers about a position from an engine that sees a whole expansion as a set of spaces."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from ...executor.game import Game, Option
from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...model.source import InternalError
from ...model.undefined import Fault
from ...model.values import Number, listing
from ...model.witness import Line
from ...solver.engines.expansion.anytime import BY_REGIONS
from ...solver.engines.expansion.planner import Planner, SetPlan
from ..plans.policy import Guide, Spot, Worth
from .question import Question, option_for
from .results import Answer, Verdict


class Expanded:
    """Raises Unfinished where its method does not apply."""

    def __init__(self, question: Question, budget: Budget) -> None:
        openings = list(islice(question.openings(budget), 2)) if question.open_rolls == 1 else []
        if len(openings) != 1:
            names = listing(dict.fromkeys(name for name, _ in question.open_cells))
            raise Unfinished(f"the faster method for expansions needs the position to give {names}")
        self._question, self._budget = question, budget
        self._setup = question.whole(Line({**openings[0].choices, **openings[0].rolls[0]})).setup
        self._planner = Planner(question.rulebook, self._setup, question.score, budget)
        game = Game(question.rulebook, self._setup)
        assert not isinstance(game.start, Fault)
        self._start = Spot(game, game.start)
        # The planner takes every decision for the player's, and has seen that one side makes them all.
        if any(option.by not in (None, question.player) for option in game.legal_actions(game.start)):
            raise Unfinished("the faster method for expansions needs the player to be the one who expands")
        self._audited = self._planner.view.probe.audit(budget)
        self.other_actions = self._planner.view.other_actions  # which it never plays, so it meets none of their faults

    def answers(self) -> dict[str, Iterator[Answer]]:
        """Ever better ones, for each question."""
        planner, budget = self._planner, self._budget
        found = {"highest": self._highest(), "certain": self._of(planner.certain(budget))}
        found["mean"] = self._of(planner.mean(budget))
        if stalling := planner.view.stalling:
            reason = f"the score may be below 0, and it may pay to play {stalling} for ever"
            found["mean"] = iter([Answer("unknown", reason=reason)])
        if (needed := self._question.needed(self._setup)) is not None:
            found["target"] = self._of(planner.reach(needed, budget))
        elif self._question.target:
            reason = "with this many situations, the target has to be a number that play cannot change"
            found["target"] = iter([Answer("unknown", reason=reason)])
        return {name: each for name, each in found.items() if self._question.only in (None, name) or name == "highest"}

    def _highest(self) -> Iterator[Answer]:
        played: tuple[Line, ...] = ()
        for found in self._planner.lines(self._question.top, self._budget):
            if found.lines != played:
                played, replayed = found.lines, (self._question.replayed(line, 1) for line in found.lines)
                lines = tuple(sorted(replayed, key=lambda line: (-line.score, -line.chance)))
            if (score := lines[0].score) > found.bound:
                raise InternalError(f"A line scores {score}, although {found.bound} was proved to be the most.")
            if found.proved:
                yield Answer("proved", score, score, BY_REGIONS, lines=lines, audited=self._audited)
            else:
                reason = "the best sets of spaces cannot be played out as hoped" if found.searched else OUT_OF_TIME
                yield Answer("unknown", score, found.bound, BY_REGIONS, reason, lines=lines, audited=self._audited)

    def _of(self, plans: Iterable[SetPlan]) -> Iterator[Answer]:
        known = {**self._question.rulebook.reading_values, **self._setup}

        def advice(plan: SetPlan, spot: Spot) -> tuple[Option, Number] | None:
            found = plan.advice(known | spot.game.cells(spot.state))
            return (option_for(spot, found[0]), found[1]) if found else None

        def first(plan: SetPlan, spot: Spot) -> list[Worth]:
            return [Worth(option_for(spot, move), low, high) for move, low, high in plan.first]

        for plan in plans:
            guide = Guide({self._start: 1}, partial(advice, plan), first=partial(first, plan))
            verdict: Verdict = "proved" if plan.value == plan.bound else "bounded"
            yield Answer(verdict, plan.value, plan.bound, plan.method, guide=guide, audited=self._audited)

"""A plan followed at the table: the moves as they were really made, and the advice from there."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...executor.game import Game, Option
from ...model.limits import Budget, Unfinished
from ...model.memory import Size
from ...model.undefined import Fault
from ...model.values import Cell, Number, Value
from ...model.witness import Line, Move, Step
from ...solver.analysis.restore import completed
from ..plans.describing import decided
from ..plans.policy import Decision, Guide, Spot
from ..plans.steering import Node, Steering
from ..play.match import Match
from .plans import telling_of
from .question import Question
from .results import BestResult
from .resuming import resumed
from .run import guided


class Advised(NamedTuple):
    aim: str  # the name of the answer that it serves
    move: Move
    worth: Number | None
    is_proved: bool  # to be the best


@dataclass
class _Solved:
    moves: int  # that had been made by then
    only: str | None
    result: BestResult
    steerings: Mapping[str, Steering]


class Follower:
    """`timeout` is for each time that it has to solve again. Raises Refused for a set-up that is not legal."""

    def __init__(self, question: Question, aim: str, setup: Mapping[Cell, Value], timeout: float, memory: Size) -> None:
        self.question, self.aim = question, aim
        self._limits = timeout, memory
        self.match = Match(question.rulebook, question.whole(Line(setup)).setup)
        self._solved: list[_Solved] = []
        # The moves are told in the slice, where dice that cannot matter are not rolled.
        game = Game(question.told, self.match.setup)
        starts = {} if isinstance(game.start, Fault) else {Spot(game, game.start): 1}
        self._view = Steering(Guide(starts, lambda _: None), telling_of(question, "highest"), Budget())
        self._nodes: list[Node | None] = list(self._view.starts)

    def learn(self, question: Question, result: BestResult, guides: Mapping[str, Guide]) -> None:
        """The answers to a question about the situation that play is in now."""
        fitting = {
            name: Steering(guide, telling_of(question, name), Budget())
            for name, guide in guides.items()
            if question.open_rolls == 1 and result.answers[name].choices.items() <= self.match.setup.items()
        }
        if fitting or not question.open_cells:
            self._solved.append(_Solved(len(self.match.steps), question.only, result, fitting))

    @property
    def score(self) -> Number | None:
        return self._view.value(self.question.score, self._nodes[-1]) if self._nodes else None

    @property
    def is_met(self) -> bool | None:
        """The target, if there is one and it has a value."""
        value = self._view.value(self.question.goal, self._nodes[-1]) if self._nodes else None
        return None if value is None else bool(value)

    def prospects(self, move: Move) -> Decision | None:
        """What can come of a move. None if it is not legal."""
        node = self._nodes[-1]
        option = node and node.told.game.option(node.told.state, move)
        return decided(self._view, node, option, None)[0] if node and option else None

    def lacking(self, move: Move) -> list[str]:
        """The dice that matter, and that the move does not give."""
        return [name for name in self.question.told.actions[move.action].written_rolls if name not in move.roll]

    def play(self, move: Move) -> Step | None:
        """Dice that cannot matter may be left out. Raises Refused; gives None if the move is a fault."""
        move = completed(self.question.rulebook, move)
        step = self.match.play(move)
        self._nodes.append(_after(self._view, self._nodes[-1], move))
        return step

    def undo(self) -> Step | None:
        if (step := self.match.undo()) is None:
            return None
        self._nodes.pop()
        self._solved = [each for each in self._solved if each.moves <= len(self.match.steps)]
        return step

    def advice(self) -> Advised | None:
        """For the aim, or for the best mean where that leaves nothing to play for. It solves again if it has to."""
        for aim in dict.fromkeys((self.aim, "mean")):
            found = self._known(aim)
            if aim != "highest" and (found is None or (_is_lost(found) and not found.is_proved)):
                if not any(each.only in (None, aim) for each in self._here()):
                    self.think(aim)
                found = self._known(aim)
            if found and not _is_lost(found):
                return found
        lines = (line for each in self._here() for line in each.result.highest.lines if line.steps)
        return next(
            (Advised("highest", Move(m.action, m.pick), None, False) for m in (ln.line.moves[0] for ln in lines)), None
        )

    def think(self, aim: str) -> None:
        """Solves again from here."""
        timeout, memory = self._limits
        question = replace(resumed(self.question, self.match.playthrough().line), only=aim)
        self.learn(question, *guided(Budget.after(timeout, memory=memory), question))

    def _here(self) -> Iterator[_Solved]:
        return (each for each in reversed(self._solved) if each.moves == len(self.match.steps))

    def _known(self, aim: str) -> Advised | None:
        """Of several, the advice that is worth most."""
        found = []
        for solved in reversed(self._solved):
            with suppress(Unfinished):
                if (steering := solved.steerings.get(aim)) and (advised := self._asked(steering, solved.moves)):
                    found.append(Advised(aim, *advised, solved.result.answers[aim].verdict == "proved"))
        return max(found, key=lambda each: (each.is_proved, each.worth is not None, each.worth or 0), default=None)

    def _asked(self, steering: Steering, since: int) -> tuple[Move, Number | None] | None:
        node = next(iter(steering.starts), None)
        for step in self.match.steps[since:]:
            if node and not steering.guide.everywhere:
                advised = steering.advice(node)
                node = node if advised and _plain(node, advised[0]) == Move(step.move.action, step.move.pick) else None
            node = _after(steering, node, step.move)
        return (_plain(node, found[0]), found[1]) if node and (found := steering.advice(node)) else None


def _is_lost(advised: Advised) -> bool:
    return advised.aim == "target" and advised.worth == 0


def _plain(node: Node, option: Option) -> Move:
    return node.told.game.move(option, ())


def _after(steering: Steering, node: Node | None, move: Move) -> Node | None:
    return node and steering.after(node, move, node.told.game.apply(node.told.state, move))

"""A second opinion on a small policy: the referee plays every roll of it, and has to arrive at the same worths."""

from collections import deque
from collections.abc import Hashable
from fractions import Fraction
from math import comb, prod

from gmpy2 import mpq

from ....model.expressions import Expr
from ....model.interpreter import Interpreter, Locals, Values
from ....model.referee import Referee
from ....model.rulebook import Rulebook
from ....model.rules import Action, Roll
from ....model.source import InternalError
from ....model.witness import Move, Rolled
from .mdp import ROOT
from .strategy import Solution
from .unfolding import HALTED, Unfolding, offered

MOST_ROLLS = 500  # the referee is slow, and an answer must not wait long for it


def audited(unfolding: Unfolding, subject: Expr, solution: Solution) -> bool:
    """False if the policy is too large to try, or can halt."""
    audit = _Audit(unfolding, subject, solution)
    if not audit.affordable():
        return False
    audit.run()
    return True


class _Referee(Referee):
    """Weighs a roll once, and not again for each of its faces."""

    def __init__(self, rulebook: Rulebook) -> None:
        super().__init__(rulebook)
        self.weighed: dict[Hashable, dict[Rolled, Fraction]] = {}  # in the situation at hand

    def faces(self, situation: Values, action: Action, roll: Roll, names: Locals) -> dict[Rolled, Fraction]:
        key = (action.id, roll.name, *names.items())
        if key not in self.weighed:
            self.weighed[key] = super().faces(situation, action, roll, names)
        return self.weighed[key]


class _Audit:
    def __init__(self, unfolding: Unfolding, subject: Expr, solution: Solution) -> None:
        self.referee = _Referee(unfolding.rulebook)
        self.unfolding = unfolding
        self.subject = subject
        self.solution = solution
        self.opening = solution.graph.options[ROOT][solution.choice[ROOT]]

    def affordable(self) -> bool:
        nodes, rolls = list(self.opening.targets), 0
        met = set(nodes)
        if len(nodes) * len(self.unfolding.openings[self.solution.choice[ROOT]].rolls) > MOST_ROLLS:
            return False
        for node in nodes:
            if options := self.solution.graph.options[node]:
                dice = self.referee.rulebook.actions[self._move(node).action].rolls
                rolls += prod(comb(roll.domain.size, roll.draw or 1) for roll in dice)
                if rolls > MOST_ROLLS:
                    return False
                new = [target for target in options[self.solution.choice[node]].targets if target not in met]
                met.update(new)
                nodes += new
        return HALTED not in met

    def _move(self, node: int) -> Move:
        game, state = self.unfolding.situation(node)
        return game.move(offered(game, state)[self.solution.choice[node]], ())

    def run(self) -> None:
        starts = self.opening.targets
        histories = {n: [self.referee.start(self.unfolding.setup(self.solution.choice[ROOT], n))] for n in starts}
        waiting = deque(starts)
        while waiting:
            node = waiting.popleft()
            *earlier, now = histories[node]
            worth = mpq(0)
            if self.referee.ended(now):
                worth = mpq(Interpreter(self.referee.rulebook, now, earlier).value(self.subject, {}))
            elif self.solution.graph.options[node]:
                for target, chance, after in self._results(node, now):
                    worth += chance * self.solution.worth[target]
                    if target not in histories:
                        histories[target] = [*earlier, now, after]
                        waiting.append(target)
            if worth != self.solution.worth[node]:
                raise InternalError(f"The referee and the executor disagree on the worth of {dict(now)}.")

    def _results(self, node: int, now: Values) -> list[tuple[int, mpq, Values]]:
        game, state = self.unfolding.situation(node)
        chosen, results = self._move(node), []
        action = self.referee.rulebook.actions[chosen.action]
        self.referee.weighed.clear()
        for roll, chance in self.referee.rolls(now, action, chosen.pick):
            move = Move(chosen.action, chosen.pick, roll)
            after = self.referee.play(now, move)[0]
            results.append((self.unfolding.node_of(game, game.apply(state, move)), mpq(chance), after))
        return results

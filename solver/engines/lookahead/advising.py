"""What a search has chosen for one question: as advice for a plan, or as the line to the highest score."""

from collections.abc import Callable, Mapping
from functools import partial
from math import inf

from ....executor.game import Option, State
from ....model.limits import Budget
from ....model.undefined import Fault
from ....model.witness import Line
from ...portfolio import Steps, patiently
from ..stochastic.unfolding import offered
from .searcher import FULL, HIGHEST, Searcher, Spot, Worth
from .starts import Route, Starts


class Adviser:
    """From each root it takes the route, and then the searcher's choices. What that has not seen, it searches."""

    def __init__(
        self, searcher: Searcher, asked: int, starts: Starts, routes: Mapping[Spot, Route], budget: Budget
    ) -> None:
        self._searcher, self._asked, self._starts, self._budget = searcher, asked, starts, budget
        self._steps: dict[Spot, Option | None] = {}
        is_proving = searcher.program["is_proving"]
        self._effort = FULL if is_proving else 0
        self._layouts = {starts.along(*each)[1] for each in routes.items() if is_proving}
        for root, route in routes.items():
            for at, move in enumerate(route):
                game, state = starts.along(root, route[:at])[1]
                with budget.turn(inf):
                    self._steps[game, state] = game.option(state, move)

    def advice(self, spot: Spot, line: Callable[[], Line]) -> Steps[Option]:
        if step := self._steps.get(spot):
            return step
        searcher, budget = self._searcher, self._budget
        entry = yield from searcher.search(spot, self._effort, line, budget, is_top=spot in self._layouts)
        options = yield from patiently(lambda _: spot[0].legal_actions(spot[1]), budget)
        if (at := searcher.choice(entry, self._asked)) >= 0:
            return options[at]
        return next((each for each in options if not each.fault), options[0])

    def line(self, root: Spot) -> Steps[Line | None]:
        """None if it does not come to the end of play."""
        (game, state), line, seen = root, self._starts.lines[root], set[State]()

        def promise(result: tuple[State, int, object]) -> tuple[Worth, float]:
            known = self._searcher.known((game, result[0]))
            return known.lows[HIGHEST], known.luck * result[1]

        while state not in seen and (yield from patiently(lambda _: offered(game, state), self._budget)):  # noqa: B023
            seen.add(state)
            option = yield from self.advice((game, state), partial(Line, line.setup, line.moves))
            outcomes = yield from patiently(lambda _: game.chance_outcomes(state, option), self._budget)  # noqa: B023
            results = [(each, w, faces) for each, w, faces in outcomes if not isinstance(each, Fault) and each != state]
            if not results:
                return None
            state, _, faces = max(results, key=promise) if len(results) > 1 else results[0]
            line = Line(line.setup, (*line.moves, game.move(option, faces)))
        return line if (yield from patiently(lambda _: game.ended(state), self._budget)) else None

"""Whether the order of the triggers matters while one state settles."""

from collections.abc import Iterator

from ....executor.game import Game, State
from ....model.undefined import Fault


class RaceFinder:
    """Gives each pair of triggers only once, however many states it is shown."""

    def __init__(self) -> None:
        self._found: set[frozenset[str]] = set()

    def races(self, game: Game, unsettled: State) -> Iterator[tuple[str, str]]:
        """The trigger that the file fires, and another that is due with it and leads to a different situation."""
        usual = game.settle(unsettled)
        if isinstance(usual, Fault):
            return
        state: State | Fault = unsettled
        while not isinstance(state, Fault) and (due := list(game.due(state))):
            first = due[0]
            for second in due[1:]:
                if (pair := frozenset((first[0], second[0]))) not in self._found:
                    game.budget.spend()
                    other = game.settle(game.fire(state, second))
                    if other != usual and not isinstance(other, Fault):
                        self._found.add(pair)
                        yield first[0], second[0]
            state = game.fire(state, first)

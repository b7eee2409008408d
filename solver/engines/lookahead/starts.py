"""Where the searches start: after the open choices, the dice of the set-up, and any moves that are forced."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import NamedTuple

from ....executor.game import Game, Option
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.rules import Action
from ....model.source import InternalError
from ....model.undefined import Fault
from ....model.values import Number, Value, tidy
from ....model.witness import Line, Move
from ..stochastic.unfolding import Opening, offered
from .searcher import CERTAIN, HIGHEST, QUESTIONS, Bounds, Searcher, Spot, Worth

Route = Sequence[Move]  # of manoeuvres
_MOST_ROOTS, _MOST_FORCED = 40, 10
_LOOKED_AT = 4  # moves of each action
_DEAD = (-inf, -inf, 0, 0)


class Root(NamedTuple):
    """The first situation in which there is something to decide."""

    spot: Spot
    line: Line
    chance: Fraction


@dataclass
class Start:
    opening: Opening
    games: list[Game]
    roots: list[Root]  # their chances add up to less than 1 where play can halt first

    def worth(self, asked: int, found: Mapping[Spot, Bounds], *, is_low: bool) -> Worth:
        results = [(found[root.spot], root.chance) for root in self.roots]
        if rest := 1 - sum(chance for _, chance in results):
            results.append((Bounds(_DEAD, _DEAD), Fraction(rest)))
        return _mixed(asked, results, is_low)


class Starts:
    def __init__(self, rulebook: Rulebook, openings: Sequence[Opening], player: Value | None, budget: Budget) -> None:
        self._rulebook, self._player, self._budget = rulebook, player, budget
        self.each: list[Start] = []
        for opening in openings:
            budget.spend(150 * len(opening.rolls))
            games = [Game(rulebook, {**opening.choices, **roll}, budget) for roll in opening.rolls]
            sound = ((game, start) for game in games if not isinstance(start := game.start, Fault))
            roots = [Root(spot, Line(spot[0].setup), Fraction(1, len(games))) for spot in sound]
            self.each.append(Start(opening, games, _forced(roots, _MOST_ROOTS // len(openings))))
        self.lines = {root.spot: root.line for start in self.each for root in start.roots}

    def manoeuvres(self) -> dict[Action, list[Option]]:
        """The actions with a pick and no roll that can be taken first, and that leave the turn with the player."""
        found: dict[Action, list[Option]] = {}
        passing = set[Action]()
        for game, state in self.lines if len(self.lines) <= _MOST_ROOTS else ():
            for option in offered(game, state):
                if option.pick and not (action := self._rulebook.actions[option.action]).rolls:
                    found.setdefault(action, []).append(option)
                    if len(found[action]) <= _LOOKED_AT:
                        after = game.chance_outcomes(state, option)[0][0]
                        moves = [option, *([] if isinstance(after, Fault) else offered(game, after)[:1])]
                        passing.update(action for each in moves if each.by not in (None, self._player))
        return {action: options for action, options in found.items() if action not in passing}

    def worths(self, found: Mapping[Spot, Bounds], *, is_low: bool) -> list[Worth]:
        return [max(start.worth(asked, found, is_low=is_low) for start in self.each) for asked in QUESTIONS]

    def along(self, root: Spot, route: Route) -> tuple[Line, Spot]:
        (game, state), line = root, self.lines[root]
        with self._budget.turn(inf):
            for move in route:
                if isinstance(after := game.apply(state, move), Fault):
                    raise InternalError("The two executors disagree on where a manoeuvre leads.")
                state = after
        return Line(line.setup, (*line.moves, *route)), (game, state)


def _forced(roots: list[Root], most: int) -> list[Root]:
    for _ in range(_MOST_FORCED if len(roots) <= most else 0):
        after: list[Root] = []
        for (game, state), line, chance in roots:
            options = offered(game, state)
            results = game.chance_outcomes(state, options[0]) if len(options) == 1 else []
            if not results or any(isinstance(each, Fault) or each == state for each, _, _ in results):
                after.append(Root((game, state), line, chance))
                continue
            total = sum(weight for _, weight, _ in results)
            for result, weight, faces in results:
                assert not isinstance(result, Fault)
                further = Line(line.setup, (*line.moves, game.move(options[0], faces)))
                after.append(Root((game, result), further, chance * weight / total))
        if len(after) > most or after == roots:
            break
        roots = after
    return roots


def moves_from(searcher: Searcher, spot: Spot) -> dict[Option, Bounds]:
    (game, state), found = spot, {}
    for option in offered(*spot):
        results = [
            (Bounds(_DEAD, _DEAD) if isinstance(each, Fault) else searcher.known((game, each)), weight)
            for each, weight, _ in game.chance_outcomes(state, option)
        ]
        lows, highs = ([_mixed(asked, results, is_low) for asked in QUESTIONS] for is_low in (True, False))
        found[option] = Bounds(lows, highs)
    return found


def _mixed(asked: int, results: Sequence[tuple[Bounds, Number]], is_low: bool) -> Worth:
    """A bound on a roll, from those of its results with their weights."""
    worths = [(bounds.lows if is_low else bounds.highs)[asked] for bounds, _ in results]
    if asked in (HIGHEST, CERTAIN):
        return (max if asked == HIGHEST else min)(worths)
    total = sum(Fraction(worth) * weight for worth, (_, weight) in zip(worths, results, strict=True))
    return tidy(total / Fraction(sum(weight for _, weight in results)))

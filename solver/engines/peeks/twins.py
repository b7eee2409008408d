"""A search by play for two lines that a side cannot tell apart, after which its legal moves differ.

Beside a random game run a few twins: games that differ from it only in secrets. Each secret spawns new ones, and a twin
is dropped once the side could tell it from the real game.
"""

from collections.abc import Collection, Iterator
from random import Random
from typing import NamedTuple

from ....executor.game import Faces, Game, Option, State
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.secrets import Seat
from ....model.undefined import Fault
from ....model.witness import Line, Move
from ..explicit.random_setups import RandomSetups

_TWINS, _TRIES = 10, 4
_FIRST_LENGTH, _LONGEST = 12, 2000  # moves


class _World(NamedTuple):
    game: Game
    state: State
    moves: tuple[Move, ...] = ()

    @property
    def line(self) -> Line:
        return Line(self.game.setup, self.moves)


class Twins:
    def __init__(self, rulebook: Rulebook) -> None:
        self.games = 0
        self._rulebook, self._random = rulebook, Random(0)
        self._setups: RandomSetups | None = None
        self._work = 10 + sum(each.variable.keys[-1].size for each in rulebook.state.values() if each.variable.keys) / 5

    def play(
        self, seat: Seat, actions: Collection[str], budget: Budget, most: int = _LONGEST
    ) -> tuple[Line, Line] | None:
        """One game. In the first line the side has a move of these actions, which it lacks in the second."""
        self._setups = self._setups or RandomSetups(self._rulebook, budget, {})
        if not self._setups.exist:
            raise Unfinished("no set-up is legal")
        worlds = list(self._starts(self._setups, seat, budget))
        for _ in range(1 + min(most, _FIRST_LENGTH + 4 * self.games)) if worlds else ():
            budget.spend(self._work * len(worlds))
            menus = [each.game.legal_actions(each.state) for each in worlds]
            if found := _clash(worlds, menus, seat, actions):
                return found
            if not (sound := [each for each in menus[0] if not each.fault]):
                break
            action = self._random.choice(list(dict.fromkeys(each.action for each in sound)))
            option = self._random.choice([each for each in sound if each.action == action])
            if not (worlds := self._after(worlds, menus, option, seat, budget)):
                break
        self.games += 1
        return None

    def _starts(self, setups: RandomSetups, seat: Seat, budget: Budget) -> Iterator[_World]:
        random, rulebook = self._random, self._rulebook
        setup, faults = setups.draw(random, budget)
        budget.spend(self._work)
        game = Game(rulebook, setup, budget)
        if faults or isinstance(start := game.start, Fault):
            return
        yield _World(game, start)
        hidden = [dice for name, dice in rulebook.dice.items() if name in rulebook.hidden]
        for _ in range(_TWINS * _TRIES if hidden else 0):
            budget.spend(self._work)
            dice = random.choice(hidden)
            one, other = random.choices(list(dice.cells()), k=2)
            change = {one: random.choice(dice.domain.values)}
            twin = Game(
                rulebook, setup | (change if dice.draw is None else {one: setup[other], other: setup[one]}), budget
            )
            if not isinstance(twin.start, Fault) and twin.seen(twin.start, seat.side) == game.seen(start, seat.side):
                yield _World(twin, twin.start)

    def _after(
        self, worlds: list[_World], menus: list[list[Option]], option: Option, seat: Seat, budget: Budget
    ) -> list[_World]:
        """The real game first; or none, if it meets a fault."""
        real, random = worlds[0], self._random
        result, faces = real.game.unsettled_sample(real.state, option, random)
        if isinstance(state := real.game.settle(result), Fault):
            return []
        seen, told = real.game.seen(state, seat.side), real.game.told(option, faces, *seat)
        found = {(real.game, state): _World(real.game, state, (*real.moves, real.game.move(option, faces)))}
        action = self._rulebook.actions[option.action]
        secret = sorted({*range(len(faces))} - {*action.open_rolls})
        for number, ((game, before, moves), menu) in enumerate(zip(worlds, menus, strict=True)):
            alike = [each for each in menu if each.action == option.action and game.told(each, faces, *seat) == told]
            tries, kept = (_TRIES + 2 * len(secret) if number == 0 else 2) if action.secret else 1, faces
            for attempt in range(tries if alike else 0):
                budget.spend(self._work * (1 + len(faces)))
                is_same = option in alike and not attempt
                own = option if is_same else random.choice(alike)
                rolled = faces if is_same or not secret else self._changed(game, before, own, kept, secret)
                after = game.unsettled(before, move := game.move(own, rolled))
                if after is None or isinstance(after := game.settle(after), Fault):
                    continue
                if game.seen(after, seat.side) == seen:
                    found.setdefault((game, after), _World(game, after, (*moves, move)))
                    kept = rolled
        first, *twins = found.values()
        return [first, *random.sample(twins, min(len(twins), _TWINS))]

    def _changed(self, game: Game, state: State, option: Option, faces: Faces, secret: list[int]) -> Faces:
        """One small step, since the side would notice most large ones: two secret rolls swap, or one is made again."""
        random, changed = self._random, list(faces)
        one, other = random.choices(secret, k=2)
        if one != other and random.random() < 0.5:
            changed[one], changed[other] = faces[other], faces[one]
        elif len(fresh := game.unsettled_sample(state, option, random)[1]) == len(faces):
            for at in secret if random.random() < 0.2 else [one]:
                changed[at] = fresh[at]
        return tuple(changed)


def _clash(
    worlds: list[_World], menus: list[list[Option]], seat: Seat, actions: Collection[str]
) -> tuple[Line, Line] | None:
    owned = [
        (world, {each for each in Game.own_options(menu, *seat) if each.action in actions})
        for world, menu in zip(worlds, menus, strict=True)
        if not any(each.fault for each in menu) and (menu or not world.game.ended(world.state))
    ]
    for world, own in owned[1:]:
        if own != owned[0][1]:
            return (world.line, owned[0][0].line) if own - owned[0][1] else (owned[0][0].line, world.line)
    return None

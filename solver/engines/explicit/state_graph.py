"""Every situation of a rulebook, found breadth first, so that the line to each is a shortest one.

The graph grows only as far as it is asked to, and work that a deadline cut short is taken up again by the next call.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from math import prod

from ....executor.game import Game, Option, Outcome, State, compiled
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import key_count
from ....model.witness import Line, Move
from .setups import Cells, ChoiceSearch, dice_count, dice_rolls

MOST_SETUPS = 100_000
MOST_SITUATIONS = 2_000_000
MOST_BYTES = 512 * 2**20  # as estimated from the numbers of states, cells and moves
_FIRST_FEW = 500  # set-ups that are listed when it is plain from the outset that there are too many
NO_PARENT = -1
FAULT = -1  # as the target of a move; hubs are numbered downwards from it


class StateGraph:
    """Situations are numbered in the order in which they were found."""

    def __init__(self, rulebook: Rulebook, most_situations: int = MOST_SITUATIONS) -> None:
        self.rulebook = rulebook
        self.games: list[Game] = []  # of each situation
        self.states: list[State] = []
        self.expanded = 0  # all moves from the situations before this one are known
        self.stuck: list[int] = []
        self.dead_ends: list[int] = []  # where play has ended or is stuck
        self.hubs: list[array[int]] = []  # the results of the moves that many situations share
        self.faults: dict[Fault, Line] = {}
        self.triggered: list[tuple[Game, int, State]] = []  # each state in which a trigger was due, and its parent
        self.used_actions: set[str] = set()
        self.used_triggers: set[str] = set()
        self._hub_numbers: dict[tuple[Game, Hashable], int] = {}
        self._hub_moves = 0
        self._settles = compiled(rulebook).settles
        self._parents = array("i")
        self._targets, self._first_target = array("i"), array("q", [0])
        self._numbers: dict[Game, dict[State, int]] = {}
        self._settled: dict[tuple[Game, State], State | Fault] = {}
        self._level_ends: list[int] = []  # how many situations need no more than 0, 1, 2... moves
        self._most_situations = most_situations
        self._most_setups = _FIRST_FEW if _free_setups(rulebook) > MOST_SETUPS else MOST_SETUPS
        self._search: ChoiceSearch | None = None
        self._setups: Iterator[tuple[Cells, list[Fault]] | None] | None = None
        self._setups_done = 0

    @property
    def complete(self) -> bool:
        return bool(self._level_ends) and self.expanded == len(self.states)

    @property
    def nodes(self) -> range:
        """The hubs, the one node for all faults, and the situations."""
        return range(FAULT - len(self.hubs), len(self.states))

    def targets(self, node: int) -> Sequence[int]:
        if node <= FAULT:
            return () if node == FAULT else self.hubs[FAULT - node - 1]
        return self._targets[self._first_target[node] : self._first_target[node + 1]]

    def depth(self, seen: int) -> int | None:
        """The most moves such that the first `seen` situations hold all that so many moves can reach."""
        levels = bisect_right(self._level_ends, seen)
        return levels - 1 if levels and self.rulebook.actions else None

    def grow(self, budget: Budget) -> None:
        """Does a little more of the work. Raises Unfinished if time or room has run out."""
        try:
            budget.spend()
            if len(self.states) > self._most_situations:
                raise Unfinished(f"there are more than {self._most_situations:,} situations")
            if self._bytes() > MOST_BYTES:
                raise Unfinished(f"listing the situations would take more than {MOST_BYTES // 2**20} MB")
            if not self._level_ends:
                self._list_setups(budget)
                return
            for situation in range(self.expanded, min(self.expanded + 16, len(self.states))):
                self._expand(situation, budget)
                if len(self.states) > self._most_situations or not budget.left:
                    break
        except Unfinished as unfinished:
            raise Unfinished(unfinished.reason, depth=self.depth(len(self.states))) from None

    def _bytes(self) -> int:
        program = compiled(self.rulebook)
        states = (len(self.states) + len(self.triggered)) * (250 + 8 * len(program.state_cells))
        # Each move is held twice while the search for endless play runs.
        moves = 8 * (len(self._targets) + self._hub_moves) + 400 * len(self.hubs)
        return states + moves + len(self._numbers) * (500 + 8 * program.rulebook.setup_size)

    def _list_setups(self, budget: Budget) -> None:
        self._search = self._search or ChoiceSearch(self.rulebook)
        # A deadline that passes inside the listing ends it, and then it has to start again.
        setups, self._setups = self._setups or self._remaining_setups(self._search, budget), None
        self._search.allow(budget)
        for _ in range(16):
            if self._setups_done > self._most_setups:
                raise Unfinished(f"there are more than {MOST_SETUPS:,} set-ups")
            try:
                found = next(setups)
            except StopIteration:
                self._level_ends.append(len(self.states))
                return
            if found is not None:
                self._begin(*found, budget)
                self._setups_done += 1
        self._setups = setups

    def _remaining_setups(self, search: ChoiceSearch, budget: Budget) -> Iterator[tuple[Cells, list[Fault]] | None]:
        skip = self._setups_done
        for found in search.run(budget):
            if found is None:
                yield None
                continue
            choices, faults = found
            for dice in islice(dice_rolls(self.rulebook), 1 if faults else None):
                skip -= 1
                yield (choices | dice, faults) if skip < 0 else None

    def _begin(self, setup: Cells, faults: list[Fault], budget: Budget) -> None:
        if not faults:
            game = Game(self.rulebook, setup, budget)
            start = game.start
            self._settle(game, NO_PARENT, game.laid_out())
            if isinstance(start, Fault):
                faults = [start]
            else:
                self._numbers[game] = {start: self._add(game, start, NO_PARENT)}
        for fault in faults:
            self.faults.setdefault(fault, Line(setup))

    def _add(self, game: Game, state: State, parent: int) -> int:
        self.games.append(game)
        self.states.append(state)
        self._parents.append(parent)
        return len(self.states) - 1

    def _expand(self, situation: int, budget: Budget) -> None:
        """Whatever this has done when a deadline stops it, it can do again without harm."""
        game, state = self.games[situation], self.states[situation]
        game.budget = budget
        options, targets = game.legal_actions(state), set[int]()
        for count, option in enumerate(options, 1):
            if not count % 16:
                budget.spend()
            if not option.fault:
                self.used_actions.add(option.action)
            if (successor_key := game.successor_key(state, option)) is None:
                self._follow(situation, option, targets)
                continue
            if (hub := self._hub_numbers.get((game, successor_key))) is None:
                self._follow(situation, option, results := set[int]())
                self.hubs.append(array("i", results))
                self._hub_moves += len(results)
                self._hub_numbers[game, successor_key] = hub = FAULT - len(self.hubs)
            targets.add(hub)
        if not options:
            if not game.ended(state):
                self.stuck.append(situation)
            self.dead_ends.append(situation)
        self._targets.extend(targets)
        self._first_target.append(len(self._targets))
        self.expanded += 1
        if self.expanded == self._level_ends[-1]:
            self._level_ends.append(len(self.states))

    def _follow(self, situation: int, option: Option, targets: set[int]) -> None:
        game = self.games[situation]
        numbers = self._numbers[game]
        for result, _, faces in game.unsettled_outcomes(self.states[situation], option):
            after = self._settle(game, situation, result) if self._settles else result
            if isinstance(after, Fault):
                targets.add(FAULT)
                if after not in self.faults:
                    self.faults[after] = self.line(situation, game.move(option, faces))
            elif (number := numbers.get(after)) is None:
                numbers[after] = number = self._add(game, after, situation)
                targets.add(number)
            else:
                targets.add(number)

    def _settle(self, game: Game, parent: int, state: State | Fault) -> State | Fault:
        if isinstance(state, Fault):
            return state
        if (after := self._settled.get((game, state))) is None:
            fired: list[str] = []
            after = game.settle(state, fired)
            if fired:
                game.budget.spend()
                self._settled[game, state] = after
                self.used_triggers.update(fired)
                self.triggered.append((game, parent, state))
        return after

    def line(self, situation: int, *then: Move) -> Line:
        """Moves are not kept, so they are found again here."""
        game, moves = self.games[situation], []
        while (parent := self._parents[situation]) != NO_PARENT:
            moves.append(self.move_to(parent, self.states[situation], game.chance_outcomes))
            situation = parent
        return Line(game.setup, (*reversed(moves), *then))

    def move_to(self, parent: int, result: State, outcomes: Callable[[State, Option], list[Outcome]]) -> Move:
        game, state = self.games[parent], self.states[parent]
        # This repeats work that has been done once, and an answer that was found in time should not be lost.
        budget, game.budget = game.budget, Budget(float("inf"))
        moves = (
            game.move(option, faces)
            for option in game.legal_actions(state)
            for after, _, faces in outcomes(state, option)
            if after == result
        )
        move, game.budget = next(moves), budget
        return move


def _free_setups(rulebook: Rulebook) -> int:
    """How many set-ups there are at least, if there is one."""
    bound = set(rulebook.variables_in(*rulebook.requirements))
    free = (each.domain.size ** key_count(each.keys) for each in rulebook.choices.values() if each not in bound)
    return prod(free) * dice_count(rulebook)

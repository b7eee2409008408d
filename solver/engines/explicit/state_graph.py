"""The state graph: every situation, found breadth first, so that the line to each is a shortest one.

It grows only as far as it is asked to, and a step that the budget stops can be taken again without harm.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Hashable, Mapping, Sequence

from ....executor.game import Game, Option, Outcome, State, compiled
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Cell, Value
from ....model.witness import Line, Move

Setup = Mapping[Cell, Value]
NO_PARENT = -1
FAULT = -1  # the one node for all faults; chance nodes are numbered downwards from it


class StateGraph:
    """Situations are numbered in the order in which they were found. Each legal move leads to a situation, to FAULT,
    or to a chance node, which leads to several with a weight for each. Moves with one successor key share theirs.

    `triggered` is kept only for those who ask, since it can double the memory.
    """

    def __init__(self, rulebook: Rulebook, *, keep_triggered: bool = False) -> None:
        self.rulebook = rulebook
        self.games: list[Game] = []  # of each situation
        self.states: list[State] = []
        self.expanded = 0  # all moves from the situations before this one are known
        self.stuck: list[int] = []
        self.dead_ends: list[int] = []  # where play has ended or is stuck
        self.faults: dict[Fault, Line] = {}
        self.triggered: list[tuple[Game, int, State]] = []  # each state in which a trigger was due, and its parent
        self.used_actions: dict[str, int] = {}  # each with the first situation in which it is legal
        self.used_triggers: set[str] = set()
        program = compiled(rulebook)
        self._settles, self._keep_triggered = program.settles, keep_triggered
        self._state_bytes = 250 + 8 * len(program.state_cells)
        self._setup_bytes = 500 + 8 * rulebook.setup_size
        self._result_work = 1.5 + len(program.state_cells) / 25
        self._parents = array("i")
        self._setups: dict[int, Setup] = {}  # of the starts whose game stands for several
        self._moves, self._first_move = array("i"), array("q", [0])
        self._results, self._first_result = array("i"), array("q", [0])
        self._weights: list[tuple[int, ...]] = []
        self._distinct_weights: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._shared: dict[tuple[Game, Hashable], int] = {}
        self._numbers: dict[Game, dict[State, int]] = {}
        self._settled: dict[tuple[Game, State], State | Fault] = {}
        self._level_ends: list[int] = []  # how many situations need no more than 0, 1, 2... moves

    @property
    def has_starts(self) -> bool:
        """Whether they are all there."""
        return bool(self._level_ends)

    @property
    def start_count(self) -> int:
        return self._level_ends[0]

    @property
    def complete(self) -> bool:
        return self.has_starts and self.expanded == len(self.states)

    @property
    def nodes(self) -> range:
        return range(FAULT - len(self._weights), len(self.states))

    @property
    def bytes(self) -> int:
        """An estimate. Each edge is held twice while the search for endless play runs."""
        states = (len(self.states) + len(self.triggered)) * self._state_bytes
        edges = 8 * (len(self._moves) + len(self._results)) + 32 * len(self._weights) + 300 * len(self._shared)
        return states + edges + (len(self._numbers) + 4 * len(self._setups)) * self._setup_bytes

    def successors(self, node: int) -> Sequence[int]:
        """Those of a situation stand in the order of its legal moves."""
        if node >= 0:
            return self._moves[self._first_move[node] : self._first_move[node + 1]]
        at = FAULT - node
        return self._results[self._first_result[at - 1] : self._first_result[at]] if at else ()

    def distribution(self, node: int) -> tuple[Sequence[int], tuple[int, ...]]:
        """What a move that leads to this node comes to, and the weight of each."""
        return ((node,), (1,)) if node >= FAULT else (self.successors(node), self._weights[FAULT - node - 1])

    def is_start(self, situation: int) -> bool:
        return self._parents[situation] == NO_PARENT

    def number(self, game: Game, result: State | Fault) -> int:
        return FAULT if isinstance(result, Fault) else self._numbers[game][result]

    def depth(self, seen: int) -> int | None:
        """The most moves such that the first `seen` situations hold all that so many moves can reach."""
        levels = bisect_right(self._level_ends, seen)
        return levels - 1 if levels and self.rulebook.actions else None

    def add_start(self, game: Game, like: Game | None = None) -> int:
        """`like` is a game that plays the same from its start on, and whose situations this one is to share."""
        start, owner = game.start, like or game
        if self._keep_triggered:
            self._settle(game, NO_PARENT, game.laid_out())
        if isinstance(start, Fault):
            self.faults.setdefault(start, Line(game.setup))
            return FAULT
        numbers = self._numbers.setdefault(owner, {})
        if start not in numbers:
            numbers[start] = self._add(owner, start, NO_PARENT)
            if owner is not game:
                self._setups[numbers[start]] = game.setup
        return numbers[start]

    def close_starts(self) -> None:
        self._level_ends.append(len(self.states))

    def _add(self, game: Game, state: State, parent: int) -> int:
        self.games.append(game)
        self.states.append(state)
        self._parents.append(parent)
        return len(self.states) - 1

    def expand(self, budget: Budget) -> list[Option]:
        """Follows every move from the next situation, and gives those moves."""
        situation = self.expanded
        game, state = self.games[situation], self.states[situation]
        game.budget = budget
        budget.spend(6)
        options, nodes = game.legal_actions(state), []
        for option in options:
            if not option.fault:
                self.used_actions.setdefault(option.action, situation)
            key = game.successor_key(state, option)
            if key is None or (node := self._shared.get((game, key))) is None:
                node = self._follow(situation, option, budget)
                if key is not None:
                    self._shared[game, key] = node
            nodes.append(node)
        if not options:
            if not game.ended(state):
                self.stuck.append(situation)
            self.dead_ends.append(situation)
        self._moves.extend(nodes)
        self._first_move.append(len(self._moves))
        self.expanded += 1
        if self.expanded == self._level_ends[-1]:
            self._level_ends.append(len(self.states))
        return options

    def _follow(self, situation: int, option: Option, budget: Budget) -> int:
        game = self.games[situation]
        numbers, weights = self._numbers[game], dict[int, int]()
        outcomes = game.unsettled_outcomes(self.states[situation], option)
        budget.spend(2 + len(outcomes) * self._result_work)
        for result, weight, faces in outcomes:
            after = self._settle(game, situation, result) if self._settles else result
            if isinstance(after, Fault):
                node: int | None = FAULT
                if after not in self.faults:
                    self.faults[after] = self.line(situation, game.move(option, faces))
            elif (node := numbers.get(after)) is None:
                node = numbers[after] = self._add(game, after, situation)
            assert node is not None
            if len(outcomes) == 1:
                return node
            weights[node] = weights.get(node, 0) + weight
        if len(weights) == 1:
            return next(iter(weights))
        self._results.extend(weights)
        self._first_result.append(len(self._results))
        shares = tuple(weights.values())
        self._weights.append(self._distinct_weights.setdefault(shares, shares))
        return FAULT - len(self._weights)

    def _settle(self, game: Game, parent: int, state: State | Fault) -> State | Fault:
        if isinstance(state, Fault) or not self._keep_triggered:
            return game.settle(state)
        if (after := self._settled.get((game, state))) is None:
            fired: list[str] = []
            after = game.settle(state, fired)
            if fired:
                self._settled[game, state] = after
                self.used_triggers.update(fired)
                self.triggered.append((game, parent, state))
        return after

    def line(self, situation: int, *then: Move) -> Line:
        return self.line_by(self._parents.__getitem__, situation, *then)

    def line_by(self, parent_of: Callable[[int], int], situation: int, *then: Move) -> Line:
        """Moves are not kept, so they are found again here."""
        game, moves = self.games[situation], []
        while (parent := parent_of(situation)) != NO_PARENT:
            moves.append(self.move_to(parent, self.states[situation], game.chance_outcomes))
            situation = parent
        return Line(self._setups.get(situation) or game.setup, (*reversed(moves), *then))

    def move_to(self, parent: int, result: State, outcomes: Callable[[State, Option], list[Outcome]]) -> Move:
        game, state = self.games[parent], self.states[parent]
        # This repeats work that has been done once, and an answer that was found in time should not be lost.
        budget, game.budget = game.budget, Budget()
        moves = (
            game.move(option, faces)
            for option in game.legal_actions(state)
            for after, _, faces in outcomes(state, option)
            if after == result
        )
        move, game.budget = next(moves), budget
        return move

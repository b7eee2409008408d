"""Model extraction: finds what can happen to each space, by playing every step into it in the executor.

`conditions.py` has shown that a step sees nothing but its target and which spaces are taken, so each is tried in a
made-up state in which only those differ from the start.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from random import Random

from .....executor.game import Game, Option, State, compiled
from .....model.interpreter import Interpreter, Locals, Values
from .....model.limits import Budget
from .....model.rulebook import Rulebook
from .....model.rules import Action
from .....model.undefined import Fault, Undefined
from .....model.values import Cell, Value
from ...explicit.audit import Audit
from ...explicit.sample import Sample
from ...explicit.state_graph import StateGraph
from ...region.masks import mask_of
from .conditions import Shape, unsuited
from .mdp import TAKEN, StepResult, Way
from .recognise import Spread

_MOST_STAGES = 40
_MOST_OUTSIDE_READS = 8
_MOST_PIECES = 100
_MOST_AUDITED = 12
_MOST_UNBORDERED = 150  # spaces, where every pair has to be tried

Contents = tuple[Value, ...]  # the values of one space's own cells


@dataclass
class Probed:
    cells: Sequence[Cell]  # the space's own state
    stages: list[Contents]
    ways: list[list[Way]] = field(default_factory=list)  # for each stage
    endings: set[Contents] = field(default_factory=set)  # how things can stand once it is taken
    entrances: list[int] = field(default_factory=list)


class _AlongBorders(Audit):
    """Where a step is written to need a border, the referee is spared all other pairs of spaces."""

    def __init__(self, graph: StateGraph, step: Action, borders: Collection[tuple[Value, ...]]) -> None:
        super().__init__(graph)
        self._step, self._borders = step, borders

    def _picks(self, action: Action) -> Iterable[Locals]:
        if action.id != self._step.id or len(action.pick) == 1:
            return super()._picks(action)
        return [pick for pick in super()._picks(action) if tuple(pick.values()) in self._borders]


def _exits(rulebook: Rulebook, expansion: Spread, spaces: Sequence[Value]) -> Mapping[Value, Sequence[Value]]:
    """Where a step from each space may lead, as far as the board shows."""
    if rulebook.board is None or expansion.border is None:
        if len(spaces) > _MOST_UNBORDERED:
            raise unsuited(f"{expansion.step.id} does not begin by asking for a border")
        return {origin: [target for target in spaces if target != origin] for origin in spaces}
    if not set(spaces) <= set(rulebook.board.spaces):
        raise unsuited(f"{expansion.step.id} can pick what is not on the board")
    exits: dict[Value, list[Value]] = {space: [] for space in spaces}
    for space in spaces:
        for near in filter(exits.__contains__, rulebook.board.neighbours[space]):
            origin, target = (space, near) if expansion.border == "from origin" else (near, space)
            exits[origin].append(target)
    return exits


class SpaceProbe:
    def __init__(self, rulebook: Rulebook, setup: Values, shape: Shape, budget: Budget) -> None:
        self._shape = shape
        self._expansion = expansion = shape.expansion
        self._game = Game(rulebook, setup, budget)
        self._step = compiled(rulebook).actions[expansion.step.id]
        if isinstance(start := self._game.start, Fault):
            raise unsuited("the start of play is a fault")
        self._start = start
        state = self._game.cells(start)
        self._slots = {cell: slot for slot, cell in enumerate(state)}
        self._pieces = (expansion.pieces.name, ())
        self.situation: Values = {**rulebook.reading_values, **setup, **state}
        self._interpreter = Interpreter(rulebook, self.situation)
        self.spaces = tuple(expansion.mark.variable.keys[0])
        self._exits = _exits(rulebook, expansion, self.spaces)
        try:
            self._mark = self._interpreter.value(expansion.mark.value, {})
        except Undefined:
            raise unsuited(f"{expansion.mark.value.place.quote} is undefined") from None
        if self._mark not in expansion.mark.variable.domain:
            raise unsuited("no space can be taken")
        self._numbers = {space: number for number, space in enumerate(self.spaces)}
        self.taken = self.taken_in(state)
        self.pieces = self.pieces_in(state)
        if state[expansion.stopped.name, ()] or not 0 <= self.pieces <= _MOST_PIECES:
            raise unsuited(f"it has stopped already, or does not have from 0 to {_MOST_PIECES} pieces")
        self.found: dict[int, Probed] = {}
        self._rulebook, self._budget = rulebook, budget
        self.can_idle = False  # some step surely changes nothing
        self._tried: list[State] = []
        # A step that asks for no pieces can still be made only until play ends.
        playable = (
            left for left in range(self.pieces + 1) if expansion.asks_for_pieces or not self.has_ended(left, False)
        )
        self._fewest = next(playable, self.pieces + 1)
        self._spread()

    def audit(self, budget: Budget) -> int:
        """Has the referee replay a seeded sample of the made-up states, and gives their number."""
        states = Random(0).sample(self._tried, min(len(self._tried), _MOST_AUDITED)) or [self._start]
        graph = Sample(self._rulebook, ((self._game, state) for state in dict.fromkeys(states)), budget)
        pairs = (
            (self._numbers[origin], self._numbers[target]) for origin in self.spaces for target in self._exits[origin]
        )
        audit = _AlongBorders(graph, self._expansion.step, {tuple(self.picks(*pair).values()) for pair in pairs})
        audit.run(budget)
        return len(audit.sample)

    def taken_in(self, situation: Values) -> int:
        return mask_of(at for at in range(len(self.spaces)) if situation[self._taken_cell(at)] == self._mark)

    def picks(self, origin: int, target: int) -> dict[str, Value]:
        expansion = self._expansion
        return {name: self.spaces[target if name == expansion.target else origin] for name in expansion.step.pick}

    def pieces_in(self, situation: Values) -> int:
        return int(situation[self._pieces])

    def has_ended(self, pieces: int, stopped: bool) -> bool:
        try:
            return self._game.ended(self._state({self._pieces: pieces, (self._expansion.stopped.name, ()): stopped}))
        except Undefined:
            raise unsuited("`end` can be undefined") from None

    def _taken_cell(self, space: int) -> Cell:
        return self._expansion.mark.variable.name, (self.spaces[space],)

    def _state(self, changes: Mapping[Cell, Value]) -> State:
        state = list(self._start)
        for cell, value in changes.items():
            state[self._slots[cell]] = value
        return tuple(state)

    def _spread(self) -> None:
        own: dict[Value, list[Cell]] = {space: [] for space in self.spaces}
        for variable, part in self._shape.local.items():
            for cell in variable.cells():
                own.get(cell[1][part], []).append(cell)
        entrances = [space for space in range(len(self.spaces)) if self.taken >> space & 1]
        for origin in entrances:  # which grows as spaces are found that can be taken
            for target in map(self._numbers.__getitem__, self._exits[self.spaces[origin]]):
                if not self.taken >> target & 1:
                    cells = own[self.spaces[target]]
                    space = self.found.setdefault(target, Probed(cells, [tuple(self.situation[c] for c in cells)]))
                    self._add_origin(origin, target)
                    if space.endings and target not in entrances:
                        entrances.append(target)
        for target, space in self.found.items():
            self._check_no_return(target, space)

    def _add_origin(self, origin: int, target: int) -> None:
        space = self.found[target]
        space.entrances.append(origin)
        for stage, contents in enumerate(space.stages):  # which grows too
            is_new = stage == len(space.ways)
            if is_new:
                space.ways.append([])
            for each in space.entrances if is_new else [origin]:
                space.ways[stage] += self._ways(each, target, stage, dict(zip(space.cells, contents, strict=True)))

    def _ways(self, origin: int, target: int, stage: int, contents: Mapping[Cell, Value]) -> Iterator[Way]:
        read = self._spaces_read(origin, target)
        for count in range(len(read) + 1):
            for held in combinations(read, count):
                changes = {**contents, **{self._taken_cell(space): self._mark for space in (origin, *held)}}
                if (cheapest := self._cheapest(changes, origin, target)) is None:
                    continue
                if results := self._results(*cheapest, target, stage):
                    free = mask_of(space for space in read if space not in held)
                    yield Way(origin, mask_of((origin, *held)), free, cheapest[0], results)

    def _spaces_read(self, origin: int, target: int) -> list[int]:
        picks = self.picks(origin, target)
        keys = {key for each in self._shape.outside_reads for key in each.first_keys(self._interpreter, picks)}
        spaces = {self._numbers[key] for key in keys if key in self._numbers} - {origin, target}
        if len(spaces) > _MOST_OUTSIDE_READS:
            raise unsuited(f"a step into {self.spaces[target]} depends on more than {_MOST_OUTSIDE_READS} other spaces")
        return sorted(space for space in spaces if not self.taken >> space & 1)

    def _cheapest(self, changes: Mapping[Cell, Value], origin: int, target: int) -> tuple[int, State, Option] | None:
        """The fewest pieces with which the step is legal, and the step in that state."""
        pick = tuple(self.picks(origin, target).values())
        self._budget.spend(20)
        if not self._step.option(self._state({**changes, self._pieces: self.pieces}), self._game.context, pick):
            return None
        for pieces in range(self._fewest, self.pieces + 1):
            state = self._state({**changes, self._pieces: pieces})
            if option := self._step.option(state, self._game.context, pick):
                return pieces, state, option
        return None

    def _results(self, pieces: int, state: State, option: Option, target: int, stage: int) -> tuple[StepResult, ...]:
        weighed = []
        self._budget.spend(300)
        self._tried.append(state)
        for after, weight, roll in self._game.unsettled_outcomes(state, option):
            if isinstance(after, Fault):
                raise unsuited(f"a step into {self.spaces[target]} can be a fault, or lose more than it costs")
            spent = pieces - int(after[self._slots[self._pieces]])
            if not 0 <= spent <= pieces:
                raise unsuited(f"a step into {self.spaces[target]} can gain pieces, or lose more than it costs")
            weighed.append((weight, spent, self._stage_in(after, target), roll))
        changing = [each for each in weighed if each[1:3] != (0, stage)]
        total, self.can_idle = sum(each[0] for each in changing), self.can_idle or not changing
        return tuple(StepResult(Fraction(weight, total), spent, after, roll) for weight, spent, after, roll in changing)

    def _stage_in(self, state: State, target: int) -> int:
        space = self.found[target]
        contents = tuple(state[self._slots[cell]] for cell in space.cells)
        if (mark := state[self._slots[self._taken_cell(target)]]) == self._mark:
            space.endings.add(contents)
            return TAKEN
        if self._shape.outside_reads and mark != self.situation[self._taken_cell(target)]:
            raise unsuited(
                f"a step looks at other spaces, and {self.spaces[target]} can change hands without being taken"
            )
        if contents not in space.stages:
            if len(space.stages) == _MOST_STAGES:
                raise unsuited(f"things can stand in more than {_MOST_STAGES} ways in {self.spaces[target]}")
            space.stages.append(contents)
        return space.stages.index(contents)

    def _check_no_return(self, target: int, space: Probed) -> None:
        onward = {
            stage: {result.stage for way in ways for result in way.results} - {stage}
            for stage, ways in enumerate(space.ways)
        }
        try:
            TopologicalSorter(onward).prepare()
        except CycleError:
            raise unsuited(f"steps into {self.spaces[target]} can undo one another") from None

"""Abstraction and concretisation: from a rulebook to a process over sets, and back to moves."""

from collections.abc import Collection, Sequence

from .....model.expressions import Expr
from .....model.interpreter import Values
from .....model.limits import Budget
from .....model.rulebook import Rulebook
from .....model.witness import Line, Move, Rolled
from .conditions import free_action, shape_of, unsuited
from .factoring import Look, factored
from .mdp import FRESH, SetMdp, SpaceModel, Stages, StepClass, StepResult, Way
from .probe import Contents, Probed, SpaceProbe
from .scoring import HELD, UNTOUCHED


class SetView:
    def __init__(self, rulebook: Rulebook, setup: Values, score: Expr, budget: Budget) -> None:
        shape = shape_of(rulebook, score)
        self._expansion = shape.expansion
        self.other_actions = rulebook.actions.keys() - {shape.expansion.step.id, shape.expansion.stop.id}
        self._setup = setup
        self.probe = probe = SpaceProbe(rulebook, setup, shape, budget)
        self._check_end()
        scored = {variable.name for variable in rulebook.variables_in(score)}
        models, looks = {}, {}
        for space, probed in probe.found.items():
            if probed.ways[FRESH]:
                models[space], looks[space] = self._model(space, probed, scored)
        scoring = factored(rulebook, score, probe.situation, looks, budget)
        self.mdp = SetMdp(probe.taken, probe.pieces, models, scoring)
        idle = shape.expansion.step if probe.can_idle else free_action(rulebook, shape.expansion)
        # Play that never ends counts 0, and this view knows only play that does.
        self.stalling = idle.id if idle and scoring.least < 0 else None

    def _check_end(self) -> None:
        """Play ends when the expansion stops, and before that only once no step can be paid for."""
        probe = self.probe
        costs = [way.cost for space in probe.found.values() for ways in space.ways for way in ways]
        if not all(probe.has_ended(pieces, stopped=True) for pieces in range(probe.pieces + 1)):
            raise unsuited("play does not end when it stops")
        if any(probe.has_ended(left, stopped=False) for left in range(min(costs, default=0), probe.pieces + 1)):
            raise unsuited("play can end while there are still pieces to spend")

    def _model(self, space: int, probed: Probed, scored: Collection[str]) -> tuple[SpaceModel, list[Look]]:
        """Also gives the ways in which the space can look to the score: untouched, held, and any others."""

        def look(contents: Contents) -> Look:
            return {cell: value for cell, value in zip(probed.cells, contents, strict=True) if cell[0] in scored}

        stages = [look(contents) for contents in probed.stages]
        held = [look(contents) for contents in probed.endings] or [stages[FRESH]]
        if any(each != held[0] for each in held):
            raise unsuited(f"what {self.probe.spaces[space]} scores depends on how it is taken")
        looks = [stages[FRESH], held[0]]
        numbers = {}
        for stage, each in enumerate(stages):
            if each != looks[UNTOUCHED] and each not in looks[HELD + 1 :]:
                looks.append(each)
            numbers[stage] = UNTOUCHED if each == looks[UNTOUCHED] else looks.index(each, HELD + 1)
        return SpaceModel(probed.ways, numbers), looks

    def line(self, steps: Sequence[tuple[int, Way, StepResult]]) -> Line:
        moves = [self.step(space, way, result.roll) for space, way, result in steps]
        left = self.mdp.pieces - sum(result.spent for _, _, result in steps)
        if not self.probe.has_ended(left, stopped=False):
            moves.append(Move(self._expansion.stop.id))
        return Line(self._setup, tuple(moves))

    def standing(self, situation: Values) -> tuple[int, Stages, int] | None:
        """The spaces taken, the stages of others and the pieces left; or None if no steps lead there."""
        taken, stages = self.probe.taken_in(situation), []
        for space in self.mdp.models:
            probed = self.probe.found[space]
            contents = tuple(situation[cell] for cell in probed.cells)
            if not taken >> space & 1 and contents != probed.stages[FRESH]:
                if contents not in probed.stages:
                    return None
                stages.append((space, probed.stages.index(contents)))
        return taken, tuple(stages), self.probe.pieces_in(situation)

    def move(self, step: StepClass | None, taken: int) -> Move:
        if step is None:
            return Move(self._expansion.stop.id)
        return self.step(step.space, next(way for way in step.ways if way.is_open(taken)))

    def step(self, space: int, way: Way, roll: tuple[Rolled, ...] = ()) -> Move:
        step = self._expansion.step
        rolled = {each.name: face for each, face in zip(step.rolls, roll, strict=False)}
        return Move(step.id, self.probe.picks(way.origin, space), rolled)

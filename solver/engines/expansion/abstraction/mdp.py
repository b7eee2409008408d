"""The abstract decision process of one expansion, as plain data. Spaces are numbered, and a set is a bit mask."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from .....model.values import Number, tidy
from .....model.witness import Rolled
from ...region.masks import spaces_in, union
from .scoring import Scoring

FRESH = 0  # the stage that every space starts at
TAKEN = -1

Stages = tuple[tuple[int, int], ...]  # each space that is changed but not taken, in order, with its stage


class StepResult(NamedTuple):
    chance: Fraction
    spent: int
    stage: int
    roll: tuple[Rolled, ...] = ()  # one that gives this result


@dataclass(frozen=True, eq=False)
class Way:
    """One step into a space. A roll that changes nothing is rolled again, and so is not among the results."""

    origin: int
    held: int  # the spaces that must have been taken, the origin among them
    free: int  # those that must not
    cost: int  # the pieces needed in hand; no result spends more
    results: tuple[StepResult, ...]

    def is_open(self, taken: int) -> bool:
        return taken & (self.held | self.free) == self.held


class StepClass(NamedTuple):
    """All the ways into a space that need the same and come to the same."""

    space: int
    stage: int
    ways: Sequence[Way]

    @property
    def results(self) -> tuple[StepResult, ...]:
        return self.ways[0].results

    def mean(self, worths: Sequence[Number]) -> Number:
        return tidy(sum(result.chance * worth for result, worth in zip(self.results, worths, strict=True)))


@dataclass(frozen=True, eq=False)
class SpaceModel:
    """What can happen to one space. A stage is how things stand there, such as one of two defenders gone.

    No stage comes back once it is left.
    """

    ways: Sequence[Sequence[Way]]  # for each stage
    looks: Mapping[int, int]  # how the score sees each stage

    @cached_property
    def context(self) -> int:
        """The spaces that decide which ways are open."""
        return union(way.held | way.free for ways in self.ways for way in ways)


@dataclass(frozen=True, eq=False)
class SetMdp:
    start: int  # the spaces taken at the start
    pieces: int
    models: Mapping[int, SpaceModel]  # the other spaces that may come within reach
    scoring: Scoring

    @cached_property
    def exits(self) -> Mapping[int, int]:
        """For each space, the spaces that a first step can enter from it."""
        exits = dict.fromkeys([*spaces_in(self.start), *self.models], 0)
        for space, model in self.models.items():
            for way in model.ways[FRESH]:
                exits[way.origin] |= 1 << space
        return exits

    @cached_property
    def steps(self) -> Sequence[StepClass]:
        alike: dict[tuple[int, int, object], list[Way]] = {}
        for space, model in self.models.items():
            for stage, ways in enumerate(model.ways):
                for way in ways:
                    alike.setdefault((space, stage, (way.cost, *(r[:3] for r in way.results))), []).append(way)
        return [StepClass(space, stage, ways) for (space, stage, _), ways in alike.items()]

    def is_open_at_first(self, step: StepClass) -> bool:
        return step.stage == FRESH and any(way.is_open(self.start) and way.cost <= self.pieces for way in step.ways)

    def after_first(self, step: StepClass, result: StepResult) -> tuple[int, Stages, int]:
        """The spaces taken, the stages of others and the pieces left."""
        stages = () if result.stage in (FRESH, TAKEN) else ((step.space, result.stage),)
        return self.start | (result.stage == TAKEN) << step.space, stages, self.pieces - result.spent

    def status(self, space: int, stage: int) -> int:
        """The stages of a space are numbered from 0, and being taken comes last."""
        return len(self.models[space].ways) if stage == TAKEN else stage

    def score(self, taken: int, stages: Stages = ()) -> int:
        return self.scoring.of(taken, {space: self.models[space].looks[stage] for space, stage in stages})

    def frontier(self, taken: int) -> int:
        return union(self.exits[space] for space in spaces_in(taken)) & ~taken


@dataclass(frozen=True)
class Region:
    """Spaces to aim for, those of the start among them."""

    spaces: int
    entrances: Mapping[int, Collection[int]]  # from where each can be entered at the price that was reckoned with

"""Lagrangian relaxation: a bound on what is left to gain, which can be read off for any board in a few additions.

A rate turns the size and risk of a step into points. For each way in which a group of spaces can stand, a table holds
the most that the group can still come to, less those points, as if every space outside it were taken. No play scores
more than the sum over the groups, plus the points of its own steps, and the easier game bounds those.
"""

from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .....model.limits import Budget
from ...native.linking import constants
from ...region.masks import mask_of, spaces_in
from ...region.score_graph import Numbers
from ..abstraction.mdp import TAKEN, SetMdp
from ..abstraction.scoring import HELD, LookFactor, WeightFactor
from .prices import average_case, risk_seeking
from .tally import StepKind, TallyGame, Worths, gains_of, kinds_of

_MOST_LEVELS = 8192  # to which sums of points are rounded up
_FINE = 64  # parts of a point
_MOST_ROWS = 70_000
(_NEVER,) = constants("expansion/stairs", "NEVER")
_PARTS = 16
# For a size and for a risk, as shares of what a good space scores.
_FOR_A_MEAN = [(size, size * risk) for size in (0.12, 0.2, 0.3, 0.42, 0.6, 0.9) for risk in (1, 0.35)]
_FOR_A_MEAN += [(0, 0), (0.06, 0.06), (0.1, 0.3), (0.25, 0.5)]
_FOR_A_TARGET = [(size, risk) for size in (0.1, 0.27, 0.42, 0.56, 0.85) for risk in (0, 0.4, 0.8, 1.4, 2.5)]


class PartTable(NamedTuple):
    """A row holds points, and then what it may come to: at each rate for a group, and once for any other part."""

    rows: Numbers
    offsets: Mapping[int, Sequence[int]]  # for each space, by its status
    first: int = 0


class Lagrangian:
    def __init__(self, mdp: SetMdp, has_target: bool, budget: Budget) -> None:
        self._mdp, self._budget = mdp, budget
        self._looks = {
            space: [*(model.looks[stage] for stage in range(len(model.ways))), HELD]
            for space, model in mdp.models.items()
        }
        parts = sorted(mdp.scoring.parts, key=lambda part: -len(part.spaces))
        points = [_points(part) for part in parts]
        self.least = mdp.scoring.constant + sum(int(each.min()) for each in points)
        self.span = sum(int(np.ptp(each)) for each in points)
        self._coarse = _FINE * self.span // _MOST_LEVELS + 1
        self.levels = _FINE * self.span // self._coarse + 2
        exact = gains_of(mdp, risk_seeking if has_target else average_case)
        gains = [np.array([(size, round(risk * _PARTS)) for size, risk in each]) for each in exact]
        self.kinds = kinds_of(mdp, gains)
        self.rates = self._rates(_FOR_A_TARGET if has_target else _FOR_A_MEAN)
        self._prices = [each @ np.array(self.rates).T for each in gains]
        self._prizes = dict.fromkeys(mdp.models, 0)
        groups, homeless, self.others = [], set(mdp.models), []
        for part, each in zip(parts, points, strict=True):
            looks = [self._looks[space] for space in part.spaces]
            if isinstance(part, LookFactor) and homeless >= {*part.spaces} and prod(map(len, looks)) <= _MOST_ROWS:
                homeless -= {*part.spaces}
                groups.append((part.spaces, each[np.ix_(*looks)] - each.min()))
            else:
                self.others.append(self._other(part, each - each.min()))
        groups += [((space,), np.zeros(len(self._looks[space]), np.int64)) for space in sorted(homeless)]
        self.groups = [self._group(*each) for each in groups]

    def scores(self) -> Numbers:
        """The most that each level stands for, above the least score. The last stands for all beyond it too."""
        scores = np.minimum(np.arange(self.levels) * self._coarse // _FINE, self.span)
        scores[-1] = self.span
        return scores

    def games(self, payoffs: Worths, is_worst: bool, budget: Budget) -> Worths:
        """For a mean: the easier game's worth, by the pieces, the rate and the level."""
        games = []
        for size, risk in self.rates:
            kinds = [
                StepKind(cost, tuple((*result[:2], (size * result[2][0] + risk * result[2][1],)) for result in results))
                for cost, results in self.kinds
            ]
            games.append(TallyGame(kinds, (self.levels,), self._mdp.pieces, is_worst).solve(payoffs, budget))
        return np.hstack(games)

    def stairs(self, payoffs: Worths) -> NDArray[np.uint8]:
        """For a target: the least risk that reaches it, by the rate, the level and the size."""
        sizes = np.array([*range(7), max(7, self._mdp.pieces)])
        lacking = (np.count_nonzero(payoffs == 0) - np.arange(self.levels))[:, None]
        stairs = []
        for size, risk in self.rates:
            rest = np.maximum(lacking - size * sizes, 0)
            stairs.append(np.minimum(-(-rest // risk), _NEVER - 1) if risk else (rest > 0) * _NEVER)
        return np.array(stairs, np.uint8)

    def _rates(self, shares: Sequence[tuple[float, float]]) -> list[tuple[int, int]]:
        """In levels."""
        mdp = self._mdp
        best = sorted(mdp.scoring.gain(mdp.start, space) for space in mdp.models)[-mdp.pieces :]
        good = max(sum(best) / (len(best) or 1), self.span / (len(mdp.models) or 1)) * _FINE / self._coarse
        return list(dict.fromkeys((round(size * good), round(risk * good / _PARTS)) for size, risk in shares))

    def _levels(self, fine: Numbers) -> Numbers:
        return -(-fine // self._coarse)

    def _other(self, part: LookFactor | WeightFactor, points: Numbers) -> PartTable:
        """Most of such a part is handed to the groups, as a prize for each space. The rest is had at no price."""
        rest, first = points * _FINE, 0
        if isinstance(part, WeightFactor):
            first = -sum(weight for weight in part.weights.values() if weight < 0)
            slope = round(int(rest[-1] - rest[0]) / len(rest))
            prizes = {space: slope * weight for space, weight in part.weights.items()}
            rest -= slope * (np.arange(len(rest)) - first)
            rest = np.full_like(rest, rest.max()) if first else np.maximum.accumulate(rest[::-1])[::-1]
            offsets = {s: [weight * (look == HELD) for look in self._looks[s]] for s, weight in part.weights.items()}
        else:
            prizes, offsets = {}, {}
            for axis, space in enumerate(part.spaces):
                looks = np.moveaxis(rest, axis, 0)
                prizes[space] = round(float(np.mean(looks[HELD] - looks[0])))
                looks[HELD] -= prizes[space]
                offsets[space] = [look * prod(points.shape[axis + 1 :]) for look in self._looks[space]]
            for looks in (np.moveaxis(rest, axis, 0) for axis in range(rest.ndim)):
                looks[np.arange(len(looks)) != HELD] = looks.max(axis=0)
        for space, prize in prizes.items():
            self._prizes[space] += prize
        return PartTable(np.column_stack([points.ravel(), self._levels(rest.ravel())]), offsets, first)

    def _group(self, spaces: Sequence[int], points: Numbers) -> PartTable:
        mdp = self._mdp
        statuses = dict(zip(spaces, np.indices(points.shape).reshape(len(spaces), -1), strict=True))
        strides = {space: prod(points.shape[axis + 1 :]) for axis, space in enumerate(spaces)}
        taken = {space: statuses[space] == mdp.status(space, TAKEN) for space in spaces}
        fine = points.ravel() * _FINE + sum(self._prizes[space] * taken[space] for space in spaces)
        rest = np.repeat(self._levels(fine)[:, None], len(self.rates), axis=1)
        inside, moves = mask_of(spaces), []
        for step, prices in zip(mdp.steps, self._prices, strict=True):
            if step.space in strides:
                is_open = np.zeros(points.size, np.bool_)
                for held in {way.held & inside for way in step.ways}:
                    is_open |= np.logical_and.reduce([taken[space] for space in spaces_in(held)])
                rows = np.flatnonzero(is_open & (statuses[step.space] == step.stage))
                for result, price in zip(step.results, prices, strict=True):
                    if ahead := mdp.status(step.space, result.stage) - step.stage:
                        moves.append((rows, rows + ahead * strides[step.space], price))
        before = None
        while before is None or (rest != before).any():
            before = rest.copy()
            for rows, onward, price in moves:
                self._budget.spend(10 + len(rows) / 10)
                rest[rows] = np.maximum(rest[rows], rest[onward] - price)
            moves.reverse()
        offsets = {space: range(0, strides[space] * len(self._looks[space]), strides[space]) for space in spaces}
        return PartTable(np.column_stack([points.ravel(), rest]), offsets)


def _points(part: LookFactor | WeightFactor) -> Numbers:
    if isinstance(part, LookFactor):
        return part.points
    least, most = (sum(end(weight, 0) for weight in part.weights.values()) for end in (min, max))
    return np.array([part.points(total) for total in range(least, most + 1)], np.int64)

"""The results of an action's rolls. Rolls that its `do` treats alike are found once, and then played as one."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from math import comb, lcm, prod
from random import Random
from typing import TypeVar

from .compile import CompiledAction, Context, Faces, State, Trace
from .compile_overwrites import what_matters
from .compile_runtime import Lazy, polled
from .compile_unit import DEADLINE
from .expressions import Cause, Hazard
from .rules import Roll
from .undefined import Fault, Undefined
from .values import Key, Number, Value
from .witness import Rolled

Outcome = tuple[State | Fault, int, Faces]  # a result, its weight, and the first roll that gives it
_Weighed = tuple[Fault | None, Number, Faces]  # a roll, or as much of it as came before a fault

Weight = TypeVar("Weight", int, Number)

_WORTH_TRACING = 17  # rolls
_WORTH_SHARING = 100
_MOST_KEPT = 300_000
_ROOM = 5_000_000  # references that one action's tables may hold
_TRIAL = 100  # situations, after which tracing has to have paid its way
_STRIDE = 64


@dataclass(slots=True)
class _Class:
    """Rolls whose traces agree up to `depth`, and how they part for each thing that may be seen next."""

    rolls: list[int]
    weight: int
    depth: int = 0
    parts: dict[Hashable, list["_Class"]] = field(default_factory=dict)


@dataclass(slots=True)
class _Table:
    """Every roll, under one set of weights."""

    faces: list[Faces]
    weights: list[int]
    everything: _Class


class Roller:
    def __init__(self, action: CompiledAction) -> None:
        self._action = action
        self._rolls = action.written.rolls
        self._size = prod(map(_count, self._rolls))
        self._tables: dict[Hashable, _Table] = {}
        self._what_matters = Lazy(lambda pick: what_matters(action.unit, action.written, pick))
        self._kept = self._calls = self._traced = 0

    def outcomes(self, state: State, context: Context, pick: Key) -> list[Outcome]:
        """Merged by result, in the order of their first rolls. No trigger has fired yet."""
        do = self._action.do
        if not self._rolls:
            return [(do(state, context, pick, ()), 1, ())]
        key = self._action.weights_key(state, context, pick)
        table = self._tables.get(key)
        if table is None:
            rolls = polled(context[DEADLINE], self._weighed(state, context, pick, (), 1), _STRIDE)
            if self._size <= _MOST_KEPT:
                rolls = list(rolls)
            if self._size > _MOST_KEPT or any(fault for fault, _, _ in rolls):
                results = merged((fault or do(state, context, pick, r), w, r) for fault, w, r in rolls)
                weights = _whole([weight for _, weight, _ in results])
                return [(result, weight, r) for (result, _, r), weight in zip(results, weights, strict=True)]
            table = self._keep(key, [faces for _, _, faces in rolls], _whole([weight for _, weight, _ in rolls]))
        if self._size < _WORTH_TRACING:
            return merged(
                [(do(state, context, pick, r), w, r) for w, r in zip(table.weights, table.faces, strict=True)]
            )
        if self._calls > _TRIAL and self._traced * 3 > self._calls * self._size:
            each = (do(state, context, pick, r) for r in polled(context[DEADLINE], table.faces, _STRIDE))
            return merged(zip(each, table.weights, table.faces, strict=True))
        found = sorted(self._by_class(state, context, pick, table))
        return merged([(result, weight, table.faces[first]) for first, weight, result in found])

    def gist(self, state: State, pick: Key) -> Hashable | None:
        matters = self._size >= _WORTH_SHARING and self._what_matters[pick]
        return (self, pick, matters(state)) if matters else None

    def sample(self, state: State, context: Context, pick: Key, random: Random) -> tuple[State | Fault, Faces]:
        """One roll at random, and its result before any trigger has fired."""
        action = self._action
        if throw := action.throw:
            faces = throw(random.choice)
            return action.do(state, context, pick, faces), faces
        faces = ()
        for roll in self._rolls:
            if roll.weight is not None:
                weights = self._weights(state, context, pick, faces)
                if isinstance(weights, Fault):
                    return weights, faces
                faces += (_choose(weights, random),)
            elif roll.draw is None:
                faces += (roll.domain.values[random.randrange(roll.domain.size)],)
            else:
                drawn = sorted(random.sample(range(roll.domain.size), roll.draw))
                faces += (tuple(roll.domain.values[position] for position in drawn),)
        return self._action.do(state, context, pick, faces), faces

    def result(self, state: State, context: Context, pick: Key, given: Sequence[Rolled | None]) -> State | Fault | None:
        """What one roll leads to before any trigger has fired; None if it cannot come up."""
        faces: Faces = ()
        for roll, face in zip(self._rolls, given, strict=True):
            if roll.weight is not None:
                weights = self._weights(state, context, pick, faces)
                if isinstance(weights, Fault):
                    return weights
                if face not in weights:
                    return None
            spelling = None if face is None else _spelling(roll, face)
            if spelling is None:
                return None
            faces += (spelling,)
        return self._action.do(state, context, pick, faces)

    def _weights(self, state: State, context: Context, pick: Key, earlier: Faces) -> dict[Value, Number] | Fault:
        """The faces that can come up on the weighted roll that follows the earlier ones."""
        roll, weigh = self._rolls[len(earlier)], self._action.weights[len(earlier)]
        try:
            faces = polled(context[DEADLINE], roll.domain.values, _STRIDE)
            weights = {face: weigh(state, context, pick, (*earlier, face)) for face in faces}
        except Undefined as undefined:
            return Fault("actions", self._action.written.id, undefined.hazard)
        if min(weights.values()) < 0 or not any(weights.values()):
            return Fault("actions", self._action.written.id, Hazard(Cause.WEIGHTS, roll.place))
        return {face: weight for face, weight in weights.items() if weight}

    def _weighed(self, state: State, context: Context, pick: Key, earlier: Faces, weight: Number) -> Iterator[_Weighed]:
        rest = self._rolls[len(earlier) :]
        if self._size <= _MOST_KEPT and all(roll.weight is None for roll in rest):
            yield from ((None, weight, earlier + faces) for faces in product(*map(_faces, rest)))
        elif not rest:
            yield None, weight, earlier
        elif rest[0].weight is None:
            for face in _faces(rest[0]):
                yield from self._weighed(state, context, pick, (*earlier, face), weight)
        elif isinstance(weights := self._weights(state, context, pick, earlier), Fault):
            yield weights, weight * prod(_count(roll) for roll in rest if roll.weight is None), earlier
        else:
            # The first roll's total is common to all, so it can be left out, and whole weights stay whole.
            share = Fraction(weight, sum(weights.values())) if earlier else weight
            for face, part in weights.items():
                yield from self._weighed(state, context, pick, (*earlier, face), share * part)

    def _keep(self, key: Hashable, faces: list[Faces], weights: list[int]) -> _Table:
        self._make_room((10 + len(self._rolls)) * len(faces) + 100)
        self._tables[key] = _Table(faces, weights, _Class(list(range(len(faces))), sum(weights)))
        return self._tables[key]

    def _make_room(self, wanted: int) -> None:
        self._kept += wanted
        if self._kept > _ROOM:
            self._tables.clear()
            self._kept = 0

    def _by_class(
        self, state: State, context: Context, pick: Key, table: _Table
    ) -> list[tuple[int, int, State | Fault]]:
        """The first roll, the weight and the result of each class, found by playing that first roll alone."""
        self._calls += 1
        found = []
        pending = [table.everything]
        while pending:
            group = pending.pop()
            trace: Trace = []
            result = self._action.trace(state, context, pick, table.faces[group.rolls[0]], trace)
            self._traced += 1
            if not self._traced % _STRIDE:
                context[DEADLINE].check()
            while group.depth < len(trace) and (parts := group.parts.get(trace[group.depth])):
                group = parts[0]
                pending += parts[1:]
            if group.depth < len(trace):
                found += self._divide(state, context, pick, table, group)
            else:
                found.append((group.rolls[0], group.weight, result))
        return found

    def _divide(
        self, state: State, context: Context, pick: Key, table: _Table, group: _Class
    ) -> list[tuple[int, int, State | Fault]]:
        """Plays every roll of a class in which something new was seen, and remembers how they parted."""
        alike: dict[tuple[State | Fault, tuple[Hashable, ...]], list[int]] = {}
        play, faces = self._action.trace, table.faces
        for roll in polled(context[DEADLINE], group.rolls, _STRIDE):
            trace: Trace = []
            result = play(state, context, pick, faces[roll], trace)
            alike.setdefault((result, tuple(trace)), []).append(roll)
        self._traced += len(group.rolls)
        # A trace does not show at which statement a roll faulted, so such rolls need not be alike elsewhere.
        if not any(isinstance(result, Fault) for result, _ in alike):
            self._remember(table, group, [(trace, rolls) for (_, trace), rolls in alike.items()])
        weigh = table.weights.__getitem__
        return [(rolls[0], sum(map(weigh, rolls)), result) for (result, _), rolls in alike.items()]

    def _remember(self, table: _Table, top: _Class, all_traces: list[tuple[Sequence[Hashable], list[int]]]) -> None:
        pending = [(top, all_traces)]
        while pending:
            group, traces = pending.pop()
            if group.depth == len(traces[0][0]):
                continue
            decisions: dict[Hashable, list[tuple[Sequence[Hashable], list[int]]]] = {}
            for trace, rolls in traces:
                decisions.setdefault(trace[group.depth + 1], []).append((trace, rolls))
            parts = []
            for same in decisions.values():
                rolls, weight = group.rolls, group.weight
                if len(decisions) > 1:
                    rolls = sorted(roll for _, some in same for roll in some)
                    weight = sum(map(table.weights.__getitem__, rolls))
                self._make_room(50 + (len(rolls) if len(decisions) > 1 else 0))
                parts.append(_Class(rolls, weight, group.depth + 2))
                pending.append((parts[-1], same))
            group.parts[traces[0][0][group.depth]] = parts


def merged(outcomes: Iterable[tuple[State | Fault, Weight, Faces]]) -> list[tuple[State | Fault, Weight, Faces]]:
    by_result: dict[State | Fault, tuple[State | Fault, Weight, Faces]] = {}
    for outcome in outcomes:
        first = by_result.setdefault(outcome[0], outcome)
        if first is not outcome:
            by_result[first[0]] = (first[0], first[1] + outcome[1], first[2])
    return list(by_result.values())


def _whole(weights: Sequence[Number]) -> list[int]:
    scale = lcm(*{weight.denominator for weight in weights})
    return [int(weight * scale) for weight in weights]


def _count(roll: Roll) -> int:
    return roll.domain.size if roll.draw is None else comb(roll.domain.size, roll.draw)


def _faces(roll: Roll) -> Iterable[Rolled]:
    return roll.domain if roll.draw is None else combinations(roll.domain, roll.draw)


def _spelling(roll: Roll, face: Rolled) -> Rolled | None:
    if not isinstance(face, tuple):
        return roll.domain.spelling(face) if roll.draw is None else None
    hand = tuple(each for each in roll.domain if each in face)
    return hand if len(face) == roll.draw and hand == face else None


def _choose(weights: dict[Value, Number], random: Random) -> Value:
    """Exact, where `Random.choices` would round the weights."""
    scale = lcm(*(weight.denominator for weight in weights.values()))
    left: Number = random.randrange(int(sum(weights.values()) * scale))
    return next(face for face, weight in weights.items() if (left := left - weight * scale) < 0)

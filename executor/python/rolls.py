"""The results of an action's rolls. Rolls that its `do` treats alike are found once, and then played as one."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, product
from math import lcm, prod
from random import Random
from typing import TypeVar

from ...model.expressions import Cause, Hazard
from ...model.rules import Roll
from ...model.traversal import free_locals
from ...model.undefined import Fault, Undefined
from ...model.values import Key, Number, Value
from ...model.witness import Rolled
from .overwrites import what_matters
from .printer import BUDGET
from .program import CompiledAction, Context, Faces, Sampler, State, Thrown, Trace
from .runtime import Lazy, polled

Outcome = tuple[State | Fault, int, Faces]  # a result, its weight, and the first roll that gives it
_Weighed = tuple[Fault | None, Number, Faces]  # a roll, or as much of it as came before a fault

_Alike = dict[tuple[State | Fault, tuple[Hashable, ...]], list[int]]
_Traces = list[tuple[Sequence[Hashable], list[int]]]

Weight = TypeVar("Weight", int, Number)

_ROOM = 5_000_000  # references that one action's tables may hold
_ROLL = 2.0  # the work of playing one roll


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

    def weigh(self, rolls: Iterable[int]) -> int:
        return sum(map(self.weights.__getitem__, rolls))


class Roller:
    def __init__(self, action: CompiledAction) -> None:
        self._action = action
        self._may = action.code.may
        self._rolls = action.written.rolls
        self._size = prod(roll.size for roll in self._rolls)
        self._is_plain = all(roll.weight is None for roll in self._rolls)
        self._are_apart = (
            not self._is_plain
            and all(  # no weight depends on an earlier roll
                roll.weight is None or free_locals(roll.weight).isdisjoint(each.name for each in self._rolls[:number])
                for number, roll in enumerate(self._rolls)
            )
        )
        cards = sum(roll.weight is not None for roll in self._rolls) if self._size > self._may.most_kept else 0
        self._work = _ROLL * max(1, cards / 2)  # each card of a large deal is weighed, and moved
        self._tables: dict[Hashable, _Table] = {}
        self._what_matters = Lazy(lambda pick: what_matters(action.code, action.written, pick))
        self._kept = self._calls = self._traced = 0

    def outcomes(self, state: State, context: Context, pick: Key) -> list[Outcome]:
        """Merged by result, in the order of their first rolls. No trigger has fired yet."""
        do = self._action.do
        if not self._rolls:
            return [(do(state, context, pick, ()), 1, ())]
        key = self._action.weights_key(state, context, pick)
        table = self._tables.get(key)
        if table is None and self._are_apart:
            # Weights that read a whole board seldom meet the same board twice, but come to only a few values.
            read, key = key, self._loading(state, context, pick)
            if table := self._tables.get(key):
                self._make_room(len(state))
                self._tables[read] = table
        if table is None and self._is_plain and self._size <= self._may.most_kept:
            table = self._keep(key, list(product(*map(_faces, self._rolls))), [1] * self._size)
        elif table is None:
            rolls = polled(context[BUDGET], self._weighed(state, context, pick, (), 1), self._work)
            if self._size <= self._may.most_kept:
                rolls = list(rolls)
            if self._size > self._may.most_kept or any(fault for fault, _, _ in rolls):
                results = merged((fault or do(state, context, pick, r), w, r) for fault, w, r in rolls)
                weights = _whole([weight for _, weight, _ in results])
                return [(result, weight, r) for (result, _, r), weight in zip(results, weights, strict=True)]
            table = self._keep(key, [faces for _, _, faces in rolls], _whole([weight for _, weight, _ in rolls]))
        if self._size < self._may.merge_from:
            return merged(
                [(do(state, context, pick, r), w, r) for w, r in zip(table.weights, table.faces, strict=True)]
            )
        if self._calls > self._may.merge_trial and self._traced * 3 > self._calls * self._size:
            each = (do(state, context, pick, r) for r in polled(context[BUDGET], table.faces, _ROLL))
            return merged(zip(each, table.weights, table.faces, strict=True))
        found = sorted(self._by_class(state, context, pick, table))
        return merged([(result, weight, table.faces[first]) for first, weight, result in found])

    def each_roll(self, state: State, context: Context, pick: Key) -> list[Outcome]:
        """As `outcomes`, with none merged."""
        rolls = list(polled(context[BUDGET], self._weighed(state, context, pick, (), 1), self._work))
        weights, do = _whole([weight for _, weight, _ in rolls]), self._action.do
        return [(fault or do(state, context, pick, r), w, r) for (fault, _, r), w in zip(rolls, weights, strict=True)]

    def successor_key(self, state: State, pick: Key) -> Hashable | None:
        matters = self._size >= self._may.share_from and self._what_matters[pick]
        return (self, pick, matters(state)) if matters else None

    @cached_property
    def sample(self) -> Sampler:
        """One roll at random, and its result before any trigger has fired."""
        return self._action.throw or self._sample

    def _sample(self, state: State, context: Context, pick: Key, random: Random) -> tuple[State | Fault, Faces]:
        faces: Faces = ()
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
            faces = polled(context[BUDGET], roll.domain.values, _ROLL / 4)
            weights = {face: weigh(state, context, pick, (*earlier, face)) for face in faces}
        except Undefined as undefined:
            return Fault("actions", self._action.written.id, undefined.hazard)
        if min(weights.values()) < 0 or not any(weights.values()):
            return Fault("actions", self._action.written.id, Hazard(Cause.WEIGHTS, roll.place))
        return {face: weight for face, weight in weights.items() if weight}

    def _loading(self, state: State, context: Context, pick: Key) -> Hashable:
        """The weights of every roll, where none depends on an earlier one."""
        weighted = (number for number, roll in enumerate(self._rolls) if roll.weight is not None)
        each = (self._weights(state, context, pick, (0,) * number) for number in weighted)
        return Roller, *(weights if isinstance(weights, Fault) else tuple(weights.items()) for weights in each)

    def _weighed(self, state: State, context: Context, pick: Key, earlier: Faces, weight: Number) -> Iterator[_Weighed]:
        rest = self._rolls[len(earlier) :]
        if self._size <= self._may.most_kept and all(roll.weight is None for roll in rest):
            yield from ((None, weight, earlier + faces) for faces in product(*map(_faces, rest)))
        elif not rest:
            yield None, weight, earlier
        elif rest[0].weight is None:
            for face in _faces(rest[0]):
                yield from self._weighed(state, context, pick, (*earlier, face), weight)
        elif isinstance(weights := self._weights(state, context, pick, earlier), Fault):
            yield weights, weight * prod(roll.size for roll in rest if roll.weight is None), earlier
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
            context[BUDGET].spend(2 * _ROLL)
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
        alike = None
        if group is table.everything and self._is_plain and self._may.skip_unread_dice:
            with suppress(NameError):  # some other roll reads a die that the first did not
                alike = self._without_unread(state, context, pick)
        alike = alike or self._sorted_out(state, context, pick, ((roll, table.faces[roll]) for roll in group.rolls))
        # A trace does not show at which statement a roll faulted, so such rolls need not be alike elsewhere.
        if not any(isinstance(result, Fault) for result, _ in alike):
            self._remember(table, group, [(trace, rolls) for (_, trace), rolls in alike.items()])
        return [(rolls[0], table.weigh(rolls), result) for (result, _), rolls in alike.items()]

    def _sorted_out(self, state: State, context: Context, pick: Key, rolls: Iterable[tuple[int, Thrown]]) -> _Alike:
        """The numbers of some rolls, by their results and traces."""
        traced, alike = self._action.trace, _Alike()
        for number, faces in polled(context[BUDGET], rolls, _ROLL):
            trace: Trace = []
            self._traced += 1
            alike.setdefault((traced(state, context, pick, faces, trace), tuple(trace)), []).append(number)
        return alike

    def _without_unread(self, state: State, context: Context, pick: Key) -> _Alike:
        """Every roll, sorted out without throwing the dice that the first can do without.

        Such a die's name is left unbound, so nothing can depend on it: any use of it raises NameError.
        """
        dice: list[list[Rolled | None]] = [list(_faces(roll)) for roll in self._rolls]
        numbers, offsets, stride = [0], [0], self._size
        for die, faces in enumerate(dice):
            dice[die], growing, stride = [None], offsets, stride // len(faces)
            try:
                self._action.trace(state, context, pick, tuple(each[0] for each in dice), [])
            except NameError:
                dice[die], growing = faces, numbers
            growing[:] = [earlier + face * stride for earlier in growing for face in range(len(faces))]
        alike = self._sorted_out(state, context, pick, zip(numbers, product(*dice), strict=True))
        return {key: sorted([roll + offset for roll in rolls for offset in offsets]) for key, rolls in alike.items()}

    def _remember(self, table: _Table, top: _Class, all_traces: _Traces) -> None:
        pending = [(top, all_traces)]
        while pending:
            group, traces = pending.pop()
            if group.depth == len(traces[0][0]):
                continue
            decisions: dict[Hashable, _Traces] = {}
            for trace, rolls in traces:
                decisions.setdefault(trace[group.depth + 1], []).append((trace, rolls))
            parts = []
            for same in decisions.values():
                part = _Class(group.rolls, group.weight, group.depth + 2)
                if len(decisions) > 1:
                    part.rolls = sorted(chain.from_iterable(some for _, some in same))
                    part.weight = table.weigh(part.rolls)
                self._make_room(50 + (len(part.rolls) if len(decisions) > 1 else 0))
                parts.append(part)
                pending.append((part, same))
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

"""AND/OR search for one question, as native code: policies, which are valued exactly, and a bound on them all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from ....model.limits import Budget, Unfinished
from ....model.values import Number, tidy
from ..region.score_graph import Numbers
from ..stochastic.best_play import number
from .abstraction.mdp import SetMdp, Stages, StepClass
from .bounds.lagrangian import Lagrangian
from .bounds.tally import Worths, packed_kinds
from .records import MOST_BYTES, Records

_TOP = 1 << 31
_SPARE = 1 << 20  # bytes that a routine may enter before it sees that the table is full


@dataclass(frozen=True)
class Aim:
    """The mean score; the chance of the `target` if there is one; or the score that the worst dice leave."""

    target: int | None = None
    is_worst: bool = False


class Situation(NamedTuple):
    key: bytes
    pieces: int


class Bracket(NamedTuple):
    low: Number
    high: Number
    is_solved: bool  # the two differ only by rounding


class _Node(NamedTuple):
    entry: int
    pieces: int
    score: int
    options: list[tuple[int, Sequence[int]]]  # each step, with the cells of its results


class SetPolicy(NamedTuple):
    worth: Number
    steps: dict[Situation, tuple[StepClass | None, mpq]]  # what to do, and what that is worth


class AndOrSearch:
    """It keeps what it has learnt, so whatever runs out of work can be asked again."""

    def __init__(self, mdp: SetMdp, aim: Aim, budget: Budget) -> None:
        lagrangian = Lagrangian(mdp, aim.target is not None, budget)
        self._records = records = Records(mdp, lagrangian)
        self._aim, self._least = aim, lagrangian.least
        self._unit = _TOP // (lagrangian.span or 1) if aim.target is None else 0
        self._needed = 0 if aim.target is None else min(max(aim.target - lagrangian.least, 0), _TOP)
        self.start = self.situation(mdp.start, (), mdp.pieces)
        self.is_full = False
        self._chances = {at: [mpq(result.chance) for result in step.results] for at, step in records.steps.items()}
        self._memory, self._program = memory, program = records.started()
        payoffs = self.payoffs(lagrangian.scores() + lagrangian.least)
        if aim.target is None:
            memory.write(memory.at["GAMES"], lagrangian.games(payoffs, aim.is_worst, budget).astype("<u4").tobytes())
        else:
            memory.write(memory.at["GAMES"], lagrangian.stairs(payoffs).tobytes())
            memory.write(
                memory.at["KINDS"], kinds := packed_kinds(lagrangian.kinds, lambda move: move[0] << 16 | move[1])
            )
            program["kinds_end"] = memory.at["KINDS"] + len(kinds)
        program["unit"], program["needed"], program["top"] = self._unit, self._needed, _TOP
        program["is_worst"], program["overshoot"] = int(aim.is_worst), 2 if aim.target is None else 40

    def payoffs(self, scores: Numbers) -> Worths:
        above = np.maximum(scores - self._least, 0)
        return np.array(
            np.minimum(above * self._unit if self._unit else (above >= self._needed) * _TOP, _TOP), np.uint32
        )

    def number(self, worth: int) -> Number:
        return tidy(Fraction(worth, self._unit) + self._least if self._unit else Fraction(worth, _TOP))

    def situation(self, taken: int, stages: Stages, pieces: int) -> Situation:
        return Situation(self._records.key(taken, stages), pieces)

    def known(self, situation: Situation) -> Bracket:
        low, high, is_solved = self._cell(situation)
        return Bracket(self.number(low), self.number(high), is_solved)

    def _tighten(self, situation: Situation, budget: Budget) -> None:
        """Closes more than half of the gap, and all of it once little is left."""
        low, high, _ = self._cell(situation)
        is_little = high - low < (self._unit // 8 if self._unit else low // 32 + _TOP // 10_000)
        bar = low if is_little else low + (high - low) * 2 // 5
        self._run("tighten", budget, self._place(situation.key), situation.pieces, bar)

    def solve(self, situation: Situation, budget: Budget) -> None:
        while not self.known(situation).is_solved:
            self._tighten(situation, budget)

    def _cell(self, situation: Situation) -> tuple[int, int, bool]:
        cell = self._program.call("cell_at", self._place(situation.key), situation.pieces)
        low, high, _, flags = self._bytes(cell, 16).cast("I")
        return low, high, high <= low or bool(flags & 1)

    def _bytes(self, address: int, count: int) -> memoryview:
        return self._memory.array("KEY", address - self._memory.at["KEY"], count, "B")

    def follow(self, situation: Situation, routes: Iterable[Sequence[int]], skips: int, budget: Budget) -> None:
        """Finds the best policy that keeps to the routes, but for a few spaces that it may leave for later."""
        self._program["stamp"] += 2
        self._make_room(budget)
        for route in routes:
            self._input([self._records.space(space) for space in route])
            self._program.advance("add_routes", budget, self._place(situation.key), len(route), skips)
        self._run("revalue", budget, self._place(situation.key))

    def adopt(self, policies: Iterable[SetPolicy], budget: Budget) -> None:
        """Finds the best policy on the boards of some others, which may come from another search."""
        self._program["stamp"] += 2
        self._make_room(budget)
        for key in {situation.key: None for policy in policies for situation in policy.steps}:
            self._program.advance("add_routes", budget, self._place(key), 0, 0)
        self._run("revalue", budget, self._place(self.start.key))

    def forget(self) -> None:
        self._program.call("forget")

    def search_nearby(self, situation: Situation, boards: int, budget: Budget) -> None:
        """Finds the best policy among so many boards near the present one's."""
        visits: dict[int, float] = {}
        for node, chance in self._visits(situation, budget):
            visits[node.entry] = visits.get(node.entry, 0) + chance
        likeliest = sorted(visits, key=lambda entry: -visits[entry])
        self._program["stamp"] += 2
        near = likeliest[: boards // 100]
        self._input(near)
        self._program["cursor"] = 0
        self._run("add_neighbours", budget, len(near), boards // 1000)
        self._run("revalue", budget, self._place(situation.key))

    def endgames(self, situation: Situation, pieces: int, budget: Budget) -> None:
        """Solves the situations with so many pieces that the policy meets, the likeliest first."""
        for node, _ in sorted(self._visits(situation, budget), key=lambda each: -each[1]):
            if node.pieces == pieces:
                self._run("tighten", budget, node.entry, pieces, 0)

    def policy(self, situation: Situation, budget: Budget, is_solved: bool = False) -> SetPolicy:
        """In exact fractions. If the situation is solved, that decides between the steps that rounding could not."""
        worths: dict[int, mpq] = {}
        chosen: dict[int, tuple[int, Sequence[int]]] = {}
        nodes, target = self._unfolded(situation, budget, is_solved), self._aim.target
        for cell, node in nodes.items():
            score = node.score + self._least
            best = mpq(score if target is None else int(score >= target))
            for option in node.options:
                step, cells = option
                if self._aim.is_worst:
                    worth = min(worths[each] for each in cells)
                else:
                    worth = sum((p * worths[each] for p, each in zip(self._chances[step], cells, strict=True)), mpq())
                if worth > best:
                    best, chosen[cell] = worth, option
            worths[cell] = best
        steps, reached, size = {}, {cell}, 8 * self._records.words
        for cell, node in reversed(nodes.items()):
            if cell in reached:
                step, cells = chosen.get(cell, (0, ()))
                reached.update(cells)
                key = self._bytes(node.entry, size).tobytes()
                steps[Situation(key, node.pieces)] = self._records.steps.get(step), worths[cell]
        return SetPolicy(number(steps[situation][1]), steps)

    def _visits(self, situation: Situation, budget: Budget) -> Iterator[tuple[_Node, float]]:
        """Where the policy goes on, and how likely that is."""
        nodes = self._unfolded(situation, budget, False)
        chances = {next(reversed(nodes)): 1.0}
        for cell, node in reversed(nodes.items()):
            for step, cells in node.options:
                yield node, chances[cell]
                for chance, each in zip(self._chances[step], cells, strict=True):
                    chances[each] = chances.get(each, 0) + chances[cell] * float(chance)

    def _unfolded(self, situation: Situation, budget: Budget, with_rivals: bool) -> dict[int, _Node]:
        """By their cells, each after all that can follow it."""
        self._program["capacity"] = MOST_BYTES + 32 * _SPARE
        count = self._program.call("unfold", self._place(situation.key), situation.pieces, int(with_rivals))
        if not count:
            raise Unfinished("the policy has too many situations to value")
        budget.spent += count
        numbers, nodes, at = self._memory.read("OUTPUT", 0, count), {}, 0
        while at < count:
            cell, entry, pieces, score, length = numbers[at : at + 5]
            nodes[cell] = node = _Node(entry, pieces, score, [])
            at, end = at + 5, at + 5 + length
            while at < end:
                step, at = numbers[at], at + 1 + len(self._chances[numbers[at]])
                node.options.append((step, numbers[at - len(self._chances[step]) : at]))
        return nodes

    def _input(self, numbers: Sequence[int]) -> None:
        self._memory.write(self._memory.at["INPUT"], np.array(numbers, "<u4").tobytes())

    def _place(self, key: bytes) -> int:
        """Just before the output."""
        self._memory.write(address := self._memory.at["OUTPUT"] - len(key), key)
        return address

    def _make_room(self, budget: Budget) -> None:
        used = self._program["used"]
        if used > 16 * _SPARE:
            self._memory.use_large_pages()
        # The slots take at most half as much again.
        self._program["capacity"] = capacity = min(MOST_BYTES, budget.room(self) // 2)
        budget.hold(self, min(used, capacity) * 3 // 2)
        if used > capacity:
            self.is_full = True
            raise Unfinished(budget.out_of_memory)

    def _run(self, name: str, budget: Budget, *arguments: int) -> int:
        while True:
            self._make_room(budget)
            if answer := self._program.advance(name, budget, *arguments):
                return answer

"""`why`: an example of a condition, or the rules that stand in its way and the fewest to drop."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import Literal

from ...model import expressions as e
from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.rulebook import Rulebook
from ...model.source import InternalError, Place
from ...model.values import BOOL, Value
from ...model.variables import Role, Variable
from ...model.witness import Line, Witness
from ...solver.answers import Example, SolverName
from ...solver.auto import Auto
from ...solver.backends.cores import minimal_clash, smallest_drops
from ...solver.engines.static.search import Static, has_play
from ...solver.portfolio import Progress
from ..claims.inquiry import guarded
from ..common.replay import Replay
from ..common.results import ClaimResult
from .run import answer_alone

MOST_WAYS = 20


@dataclass(frozen=True)
class Obstacle:
    """What can be dropped: a rule, a trigger, an action's `when`, or the `end` condition."""

    kind: Literal["rule", "trigger", "action", "end"]
    id: str
    text: str
    place: Place


@dataclass(frozen=True)
class Drop:
    rules: tuple[Obstacle, ...]
    witness: Witness  # of the condition, once they are dropped


@dataclass(frozen=True, kw_only=True)
class WhyResult:
    claim: ClaimResult  # whether the condition is possible, with the example if it is
    rules: tuple[Obstacle, ...] | None = None  # these alone prevent it; none if it is impossible whatever the rules
    minimal: bool = False  # that all of them are needed
    drops: tuple[Drop, ...] = ()
    all_drops: bool = False  # that no other set of as few would do
    note: str = ""

    def status(self) -> int:
        """The exit status: that of the claim, or 3 if the search for rules is not complete."""
        return self.claim.status() or 3 * bool(self.note)


def why(
    rulebook: Rulebook,
    condition: str,
    *,
    scene: str | None = None,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> WhyResult:
    budget, rulebook = Budget.after(timeout), rulebook.under(readings or {})
    book = rulebook.in_scene(scene)
    claim = replace(book.source.claim("why", {"possible": condition}), expect=None)
    result = WhyResult(claim=answer_alone(rulebook, claim, solver, budget.share(0.5), progress))
    if result.claim.value is not False:
        return result
    if progress:
        progress("looking for the rules that prevent it")
    drops: list[Drop] = []
    try:
        search = (_InPlay if has_play(book) else _Switched)(book, claim.subject, solver, budget)
        rules, minimal = search.preventing(budget.share(0.5))
        result = replace(result, rules=rules, minimal=minimal)
        drops.extend(islice(search.drops(), MOST_WAYS + 1))
    except Unfinished as unfinished:
        return replace(result, drops=tuple(drops), note=f"The search for rules is not complete: {unfinished.reason}.")
    return replace(result, drops=tuple(drops[:MOST_WAYS]), all_drops=len(drops) <= MOST_WAYS)


def _obstacles(rulebook: Rulebook, condition: e.Expr) -> list[Obstacle]:
    """Rules that set only outcomes which nothing reads are left out."""
    read = {node.outcome for node in rulebook.reach(condition, *rulebook.machinery) if isinstance(node, e.Settled)}
    rules = [r for r in rulebook.rules.values() if r.require or any(each.outcome in read for each in r.settings)]
    found = [Obstacle("rule", each.id, each.text, each.place) for each in rules]
    found += [Obstacle("trigger", each.id, each.text, each.place) for each in rulebook.triggers.values()]
    actions = [each for each in rulebook.actions.values() if each.when is not e.TRUE]
    found += [Obstacle("action", each.id, each.text, each.place) for each in actions]
    return found + ([Obstacle("end", "end", "", rulebook.end.place)] if rulebook.end and rulebook.actions else [])


def _without(rulebook: Rulebook, dropped: Collection[Obstacle]) -> Rulebook:
    gone = {(each.kind, each.id) for each in dropped}
    return replace(
        rulebook,
        rules={id: each for id, each in rulebook.rules.items() if ("rule", id) not in gone},
        triggers={id: each for id, each in rulebook.triggers.items() if ("trigger", id) not in gone},
        actions={id: replace(a, when=e.TRUE) if ("action", id) in gone else a for id, a in rulebook.actions.items()},
        end=None if ("end", "end") in gone else rulebook.end,
    )


def _drop(rulebook: Rulebook, dropped: Sequence[Obstacle], condition: e.Expr, example: Example) -> Drop:
    replay = Replay(_without(rulebook, dropped), example)
    replay.confirm(condition)
    return Drop(tuple(dropped), replay.witness(condition))


class _Switched:
    """Without play, each rule gets a switch, and one solver answers for every way to set them."""

    def __init__(self, rulebook: Rulebook, condition: e.Expr, solver: SolverName, budget: Budget) -> None:
        self.rulebook, self.condition, self.budget = rulebook, condition, budget
        switches = {o: Variable(f"rule {o.id}", Role.CHOICE, (), BOOL) for o in _obstacles(rulebook, condition)}
        rules = dict(rulebook.rules)
        for obstacle, switch in switches.items():
            rules[obstacle.id] = replace(rules[obstacle.id], when=e.all_of(e.read(switch), rules[obstacle.id].when))
        choices = {**rulebook.choices, **{switch.name: switch for switch in switches.values()}}
        switched = with_monitors(replace(rulebook, rules=rules, choices=choices), condition)
        self.static = Static(switched, solver, budget)
        self.static.solvers.require(self.static.truth(e.all_of(e.Defined(condition), condition), budget))
        self.in_force = {obstacle: self.static.truth(e.read(each), budget) for obstacle, each in switches.items()}

    def preventing(self, budget: Budget) -> tuple[tuple[Obstacle, ...], bool]:
        rules = minimal_clash(self.static.solvers, self.in_force, budget)
        if rules is None:
            raise InternalError(f"Two searches disagree on whether {self.condition.place.quote} can happen.")
        return tuple(rules), True

    def drops(self) -> Iterator[Drop]:
        static = self.static
        for dropped, found in smallest_drops(static.terms, static.solvers, self.in_force, self.budget):
            fixed = [static.terms.not_(on) if each in dropped else on for each, on in self.in_force.items()]
            setup = static.example(static.solvers, fixed, found, self.budget).line.setup
            line = Line({cell: setup[cell] for cell, _ in self.rulebook.setup_cells()})
            yield _drop(self.rulebook, dropped, self.condition, Example(line))


class _InPlay:
    """With play, each set of rules is tried as a game of its own."""

    def __init__(self, rulebook: Rulebook, condition: e.Expr, solver: SolverName, budget: Budget) -> None:
        self.rulebook, self.condition, self.solver, self.budget = rulebook, condition, solver, budget
        self.obstacles = _obstacles(rulebook, condition)
        self._tried: dict[frozenset[Obstacle], Example | None] = {frozenset(): None}

    def _example(self, dropped: Collection[Obstacle], budget: Budget) -> Example | None:
        if frozenset(dropped) not in self._tried:
            rulebook = with_monitors(_without(self.rulebook, dropped), self.condition)
            found = Auto(rulebook, self.solver, careful=False).search(guarded(self.condition, rulebook), budget)
            self._tried[frozenset(dropped)] = found.value
        return self._tried[frozenset(dropped)]

    def preventing(self, budget: Budget) -> tuple[tuple[Obstacle, ...], bool]:
        """Dropping a trigger can take possibilities away too, so the rules are gone through until none more can go."""
        kept, unsure, before = list(self.obstacles), False, None
        while kept != before:
            before, unsure = list(kept), False
            for left, each in zip(range(len(before), 0, -1), before, strict=True):
                dropped = [other for other in self.obstacles if other is each or other not in kept]
                try:
                    if self._example(dropped, budget.share(min(1, 3 / left))) is None:
                        kept.remove(each)
                except Unfinished:
                    unsure = True
        return tuple(kept), not unsure

    def drops(self) -> Iterator[Drop]:
        found, unsure = False, None
        for size in range(1, len(self.obstacles) + 1):
            for dropped in combinations(self.obstacles, size):
                self.budget.spend()
                try:
                    example = self._example(dropped, self.budget.share(0.25))
                except Unfinished as unfinished:
                    example, unsure = None, unfinished
                if example is not None:
                    found = True
                    yield _drop(self.rulebook, dropped, self.condition, example)
            if unsure:
                raise unsure
            if found:
                return

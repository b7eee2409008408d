"""`why`: an example of a condition, or the rules that stand in its way and the fewest to drop."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import combinations
from typing import Literal

from ...executor.game import Game
from ...model import expressions as e
from ...model.limits import DEFAULT_TIMEOUT, OUT_OF_TIME, Budget, Unfinished
from ...model.memory import Size
from ...model.monitors import with_monitors
from ...model.position import POSITION_RULE, Position
from ...model.rulebook import Rulebook
from ...model.source import InternalError, Place
from ...model.values import BOOL, Value
from ...model.variables import Role, Variable
from ...model.witness import Line, Witness
from ...solver.answers import Example, SolverName
from ...solver.auto import Auto
from ...solver.backends.cores import minimal_clash, smallest_drops
from ...solver.engines.explicit.shrinking import meeting, shrunk
from ...solver.engines.static.search import Static, has_play
from ...solver.portfolio import Portfolio, Progress, Search, Steps, patiently, resumable
from ...solver.terms.term import Term
from ..claims.conditions import guarded
from ..claims.readings import ClaimUnderReadings
from ..claims.session import MOST_IN_PLAY, Session
from ..common.positions import asked_of, in_scene
from ..common.replay import Replay
from ..common.results import ClaimResult
from ..common.stops import explained

MOST_WAYS = 20


@dataclass(frozen=True)
class Obstacle:
    """What can be dropped: a rule, a trigger, an action's `when`, or the `end` condition."""

    kind: Literal["rule", "trigger", "action", "end"]
    id: str
    text: str
    place: Place


Dropped = tuple[Obstacle, ...]  # in the order of the file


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
    rulebook: Rulebook | Position,
    condition: str,
    *,
    here: bool = False,
    scene: str | None = None,
    readings: Mapping[str, Value] | None = None,
    solver: SolverName = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    memory: Size = None,
    progress: Progress | None = None,
) -> WhyResult:
    budget = Budget.after(timeout, memory=memory)
    start = rulebook.under(readings or {}) if isinstance(rulebook, Rulebook) else rulebook
    book = asked_of(in_scene(start, scene), None if isinstance(rulebook, Rulebook) else readings, here)
    claim = replace(book.source.claim("why", {"possible": condition}), expect=None)
    if book.position and book.position.rolled is not e.TRUE:
        claim = replace(claim, subject=e.Logic("and", (book.position.rolled, claim.subject), place=claim.subject.place))
    book = replace(book, claims={claim.id: claim})  # so that no other claim's `ever` is watched
    asking = ClaimUnderReadings(book, claim, Session(solver), Session(solver, careful=False))
    rules = (_InPlay if has_play(book) else _Switched)(book, claim.subject, solver)
    turn = budget.tuning.question_turn
    parts = [
        Search("looking for the rules that prevent it", resumable(rules.find_preventing(budget)), turn),
        Search("looking for rules to drop", resumable(rules.find_drops(budget)), turn),
    ]
    portfolio, waiting = Portfolio([asking.search(budget.tuning)], progress=progress), True
    with suppress(Unfinished):
        for _ in portfolio.turns(budget):  # the claim may go on, under other readings
            if waiting and asking.is_answered and asking.result.value is False:
                portfolio.open, waiting = [*portfolio.open, *parts], False
    if waiting:
        return WhyResult(claim=explained(asking.result, budget))
    is_complete = rules.preventing is not None and rules.has_all_drops
    reason = next((each.stop.reason for each in reversed(parts) if each.stop), OUT_OF_TIME)
    result = WhyResult(
        claim=asking.result,
        rules=rules.preventing,
        minimal=rules.minimal,
        drops=tuple(rules.drops[:MOST_WAYS]),
        all_drops=rules.has_all_drops and len(rules.drops) <= MOST_WAYS,
        note="" if is_complete else f"The search for rules is not complete: {reason}.",
    )
    return explained(result, budget)


def _obstacles(rulebook: Rulebook, condition: e.Expr) -> list[Obstacle]:
    """Rules that set only outcomes which nothing reads are left out."""
    read = {node.outcome for node in rulebook.reach(condition, *rulebook.machinery) if isinstance(node, e.Settled)}
    rules = [r for r in rulebook.rules.values() if r.require or any(each.outcome in read for each in r.settings)]
    found = [Obstacle("rule", each.id, each.text, each.place) for each in rules if each.id != POSITION_RULE]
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


class _Rules:
    """What is known so far of the rules in the way of a condition. `drops` ends at one more than are shown."""

    def __init__(self, rulebook: Rulebook, condition: e.Expr, solver: SolverName) -> None:
        self.rulebook, self.condition, self.solver = rulebook, condition, solver
        self.obstacles = _obstacles(rulebook, condition)
        self.preventing: tuple[Obstacle, ...] | None = None
        self.drops: list[Drop] = []
        self.minimal = self.has_all_drops = False

    def _note(self, dropped: Sequence[Obstacle], example: Example) -> None:
        replay = Replay(_without(self.rulebook, dropped), example)
        replay.confirm(self.condition)
        self.drops.append(Drop(tuple(dropped), replay.witness(self.condition)))


class _Switched(_Rules):
    """Without play, each rule gets a switch, and one solver answers for every way to set them."""

    _made: tuple[Static, dict[Obstacle, Term]] | None = None

    def _switched(self, budget: Budget) -> tuple[Static, dict[Obstacle, Term]]:
        if self._made is None:
            rulebook, condition, rules = self.rulebook, self.condition, dict(self.rulebook.rules)
            switches = {each: Variable(f"rule {each.id}", Role.CHOICE, (), BOOL) for each in self.obstacles}
            for each, switch in switches.items():
                rules[each.id] = replace(rules[each.id], when=e.all_of(e.read(switch), rules[each.id].when))
            choices = {**rulebook.choices, **{switch.name: switch for switch in switches.values()}}
            static = Static(
                with_monitors(replace(rulebook, rules=rules, choices=choices), condition), self.solver, budget
            )
            static.solvers.require(static.truth(e.all_of(e.Defined(condition), condition), budget))
            self._made = static, {each: static.truth(e.read(switch), budget) for each, switch in switches.items()}
        return self._made

    def find_preventing(self, budget: Budget) -> Steps[None]:
        static, in_force = yield from patiently(self._switched, budget)
        rules = yield from patiently(partial(minimal_clash, static.solvers, in_force), budget)
        if rules is None:
            raise InternalError(f"Two searches disagree on whether {self.condition.place.quote} can happen.")
        self.preventing, self.minimal = tuple(rules), True

    def find_drops(self, budget: Budget) -> Steps[None]:
        static, in_force = yield from patiently(self._switched, budget)

        def listed(budget: Budget) -> None:
            for dropped, found in smallest_drops(static.terms, static.solvers, in_force, budget):
                if all(each.rules != tuple(dropped) for each in self.drops):  # from an earlier turn
                    fixed = [static.terms.not_(on) if each in dropped else on for each, on in in_force.items()]
                    setup = static.example(static.solvers, fixed, found, budget).line.setup
                    self._note(dropped, Example(Line({cell: setup[cell] for cell, _ in self.rulebook.setup_cells()})))
                if len(self.drops) > MOST_WAYS:
                    return

        yield from patiently(listed, budget)
        self.has_all_drops = True


class _InPlay(_Rules):
    """With play, each set of rules is tried as a game of its own."""

    def __init__(self, rulebook: Rulebook, condition: e.Expr, solver: SolverName) -> None:
        super().__init__(rulebook, condition, solver)
        self._tried: dict[Dropped, Example | None] = {(): None}
        self._game = lru_cache(MOST_IN_PLAY)(self._game_without)

    def _game_without(self, dropped: Dropped) -> Auto:
        return Auto(with_monitors(_without(self.rulebook, dropped), self.condition), self.solver, careful=False)

    def _try(self, dropped: Dropped, budget: Budget) -> Dropped:
        if dropped not in self._tried:
            game = self._game(dropped)
            self._tried[dropped] = game.search(guarded(self.condition, game.rulebook), budget).value
        return dropped

    def _shrunk(self, dropped: Dropped, example: Example, budget: Budget) -> Example:
        if example.shortest:
            return example
        rulebook, line = self._game(dropped).rulebook, example.line
        goal = meeting(guarded(self.condition, rulebook))
        return Example(shrunk(Game(rulebook, line.setup), line.moves, goal, budget), shortest=False)

    def _tries(self, sets: Iterable[Dropped], turn: float, budget: Budget) -> Iterator[list[Dropped]]:
        """After each turn, the set that it settled, if any. All get a first turn before any gets a second."""
        portfolio = Portfolio[Dropped](())
        for dropped in sets:
            portfolio.open.append(Search("", partial(self._try, dropped), turn))
            yield next(portfolio.turns(budget))
        yield from portfolio.turns(budget)

    def find_preventing(self, budget: Budget) -> Steps[None]:
        """Dropping a trigger can take possibilities away too, so the rules are gone through until none more can go."""
        kept = list(self.obstacles)
        while True:
            self.preventing = tuple(each for each in self.obstacles if each in kept)
            sets = {tuple(o for o in self.obstacles if o is each or o not in kept): at for at, each in enumerate(kept)}
            for settled in self._tries(sets, budget.tuning.variant_turn, budget):
                if settled and self._tried[settled[0]] is None:
                    at = sets[settled[0]]
                    kept = kept[at + 1 :] + kept[:at]  # those that were needed just now come last
                    break
                yield
            else:
                self.minimal = True
                return
            yield

    def find_drops(self, budget: Budget) -> Steps[None]:
        # Without a `when` or the `end`, play has all its lines and more. If dropping them all is no use, no few are.
        only_bars = all(each.kind in ("action", "end") for each in self.obstacles)
        for size in range(1, len(self.obstacles) + 1):
            for settled in self._tries(combinations(self.obstacles, size), budget.tuning.question_turn, budget):
                if settled and (example := self._tried[settled[0]]):
                    self._note(settled[0], self._shrunk(settled[0], example, budget))
                    self.drops.sort(key=lambda drop: list(map(self.obstacles.index, drop.rules)))
                if len(self.drops) > MOST_WAYS or (only_bars and self.preventing == ()):
                    break
                yield
            if self.drops or (only_bars and self.preventing == ()):
                break
        self.has_all_drops = True

"""Who the sides are, what each plays for, and the set-ups that play starts from."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ...model import expressions as e
from ...model.claims import Claim
from ...model.limits import Budget
from ...model.position import Position
from ...model.rulebook import Rulebook, entry_name
from ...model.source import RulebookError, did_you_mean, mistake
from ...model.values import Cell, Kind, Value, on_one_line, show
from ...model.witness import Line
from ...solver.analysis.intervals import limits_of
from ...solver.engines.bots.encoding import MOST_SIDES, Stakes
from ..plans.contest import sides_of
from ..play.match import setups_with

Side = Value | None
_SCORES = ("score", "points", "vp")
_MOST_STARTS = 4000


class Aims(NamedTuple):
    """What the sides play for. It can be pickled, and needs no text to be read."""

    payoffs: Mapping[Side, e.Expr]
    words: str  # completes "Each side plays for"
    scores: Mapping[Side, e.Expr]
    score: str  # its name, if there is one

    def stakes(self, rulebook: Rulebook, starts: Iterable[Mapping[Cell, Value]], most_moves: int) -> Stakes:
        scores = tuple(self.scores.values()) if self.scores.keys() == self.payoffs.keys() else ()
        return Stakes(rulebook, tuple(self.payoffs), tuple(self.payoffs.values()), scores, tuple(starts), most_moves)


def aims_of(rulebook: Rulebook, payoff: str | None = None, score: str | None = None) -> Aims:
    """Raises RulebookError where it cannot be told what a side plays for."""
    if not rulebook.actions:
        mend = "Name a scene that has some, with --in." if any(s.actions for s in rulebook.scenes.values()) else ""
        raise mistake("There are no actions, so there is no game to play.", mend=mend)
    sides = _sides(rulebook, payoff or "payoff")
    if len(sides) > MOST_SIDES:
        message = f"`by` may be more sides than the limit of {MOST_SIDES}."
        raise mistake(message, mend="Keep the mover in state whose domain is the sides.")
    payoffs, words = _payoffs(rulebook, sides, payoff)
    for name in [score] if score else _SCORES * (len(payoffs) > 1):
        if score or _parameters(rulebook, name) == 1:
            with suppress(*[RulebookError] * (not score)):
                scores = _of_each(rulebook, name, list(payoffs), "--score")
                if score or any(each.name in rulebook.state for each in rulebook.variables_in(*scores.values())):
                    return Aims(payoffs, words, scores, name)
    return Aims(payoffs, words, {}, "")


def _sides(rulebook: Rulebook, payoff: str) -> Sequence[Side]:
    movers = [action.by for action in rulebook.actions.values() if action.by is not None]
    if movers:
        ends = (limits_of(rulebook, by) or (0, MOST_SIDES) for by in movers)
        numbers = (side for low, high in ends for side in range(low, min(high, low + MOST_SIDES) + 1))
        sides = sides_of(rulebook) or rulebook.sides or sorted(set(numbers))
        homes = (each for each in rulebook.sets.values() if all(side in each for side in sides))
        home = min(homes, key=lambda each: each.size, default=None)
        return sorted(sides, key=lambda side: home.position(side) or 0) if home else sides
    if _parameters(rulebook, payoff) == 1:  # a game of chance alone, among the first set that it takes
        for domain in sorted(rulebook.sets.values(), key=lambda each: each.kind is not Kind.MEMBER):
            with suppress(RulebookError):
                if domain.size <= MOST_SIDES and len(_of_each(rulebook, payoff, list(domain), "")) == domain.size:
                    return list(domain)
    winner = rulebook.outcomes.get("winner")
    return list(winner.domain) if winner and _parameters(rulebook, payoff) is None else [None]


def _parameters(rulebook: Rulebook, name: str) -> int | None:
    """The number of a name's keys or parameters; None if there is no such name."""
    if declared := rulebook.variables.get(name) or rulebook.tables.get(name) or rulebook.outcomes.get(name):
        return len(declared.keys)
    headings = (heading for heading in _defines(rulebook) if entry_name("define", heading) == name)
    return next((("(" in each and "()" not in each) + each.count(",") for each in headings), None)


def _defines(rulebook: Rulebook) -> list[str]:
    written = rulebook.source.written.get("define")
    return list(written) if isinstance(written, Mapping) else []


def _of_each(rulebook: Rulebook, name: str, sides: Sequence[Side], flag: str) -> dict[Side, e.Expr]:
    """Without a side that it does not take, such as the Nobody of a set of movers."""
    if list(sides) == [None]:
        return {None: _number(rulebook.source.expression(name, flag), name)}
    if _parameters(rulebook, name) != 1:
        known = [entry_name("define", each) for each in (*_defines(rulebook), *rulebook.variables)]
        mend = did_you_mean(name, set(known) - {name}) or "Write one under `define`, as in `payoff(side): gold[side]`."
        raise mistake(f"`{name}` is not the name of a define, or of state, that takes one side.", mend=mend)
    outcome = rulebook.outcomes.get(name)
    is_keyed = name in rulebook.variables or name in rulebook.tables or (outcome and not outcome.is_called)
    amounts, errors = {}, []
    for side in sides:
        try:
            text = f"{name}[{_written(side)}]" if is_keyed else f"{name}({_written(side)})"
            amounts[side] = _number(rulebook.source.expression(text, flag), name)
        except RulebookError as error:
            errors.append(error)
    if not amounts:
        raise errors[0]
    return amounts


def _written(side: Side) -> str:
    return json.dumps(side, ensure_ascii=False)


def _number(amount: e.Expr, name: str) -> e.Expr:
    if amount.type.kind is Kind.MEMBER:
        raise mistake(f"`{name}` has to be a number, or true or false.", amount.place)
    return amount


def _payoffs(rulebook: Rulebook, sides: Sequence[Side], name: str | None) -> tuple[dict[Side, e.Expr], str]:
    is_alone = list(sides) == [None]
    if name or _parameters(rulebook, "payoff") is not None:
        name = name or "payoff"
        return _of_each(rulebook, name, sides, "--payoff"), f"`{name}`"
    if _parameters(rulebook, "winner") == 0 and not is_alone:
        winner = rulebook.source.expression("winner", "winner")
        alike = [s for s in sides if s is not None and isinstance(s, str) == (winner.type.kind is Kind.MEMBER)]
        if alike:
            wins = {side: e.all_of(e.Defined(winner), e.Compare("==", winner, e.const(side))) for side in alike}
            return dict[Side, e.Expr](wins.items()), "1 where it is the `winner`"
    for claim in rulebook.claims.values():
        if _is_a_stake(rulebook, claim) and (is_alone or (len(sides) == 2 and claim.player in sides)):
            rest = e.Add((e.const(int(claim.kind == "odds")), claim.subject), (1, -1), type=e.NUMBER)
            payoffs = {side: claim.subject if is_alone or side == claim.player else rest for side in sides}
            words = f"`{on_one_line(claim.subject.place.quote)}`, as in the claim {claim.id}"
            return payoffs, words + ("" if is_alone else f": {show(claim.player or '')} for it, the other against it")
    if is_alone and _parameters(rulebook, "score") == 0:
        return _of_each(rulebook, "score", sides, "score"), "`score`"
    example = "payoff: ..." if is_alone else "payoff(side): ..."
    mend = f"Add `{example}` under `define`, or an outcome `winner`; or name a define with --payoff."
    raise mistake("It is not said what a side plays for.", mend=mend)


def _is_a_stake(rulebook: Rulebook, claim: Claim) -> bool:
    looks_back = any(isinstance(node, e.Ever | e.AtStart) for node in rulebook.reach(claim.subject))
    return claim.kind in ("odds", "mean") and claim.scene == rulebook.scene and not looks_back


def stakes_of(position: Position, aims: Aims, most_moves: int, seed: int, budget: Budget) -> tuple[Stakes, list[Line]]:
    """Also gives a set-up on which a rule is undefined, if one was met. Such set-ups are not played."""
    rulebook, random = position.starting_here(), Random(seed)
    setups, faulty = setups_with(rulebook, position.setup, budget), list[Line]()
    starts: dict[tuple[Value, ...], dict[Cell, Value]] = {}
    began, draws = budget.spent, 0
    while draws < 20 * len(starts) + 20 and len(starts) < _MOST_STARTS:
        setup, faults = setups.draw(random, budget)
        budget.spend(10 + len(setup) / 2)
        start = {c: v for c, v in setup.items() if c[0] in rulebook.choices or c in position.values}
        if faults:
            faulty = faulty or [Line(setup)]
        else:
            starts[tuple(start[cell] for cell, _ in rulebook.setup_cells() if cell in start)] = start
        draws += 1
        if starts and budget.spent - began > budget.tuning.dealing_starts:
            break
    if not starts:
        raise mistake("A rule is undefined on every set-up that was tried.", mend="`ruleproof check` says why.")
    return aims.stakes(rulebook, starts.values(), most_moves), faulty

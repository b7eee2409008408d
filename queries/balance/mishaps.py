"""The faults that the bots met: the shortest line to each, replayed by the referee."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from ...executor.game import Game
from ...model.interpreter import Interpreter
from ...model.limits import Budget, Unfinished
from ...model.referee import Referee
from ...model.source import InternalError
from ...model.undefined import Fault, Undefined
from ...model.witness import Line
from ...solver.engines.bots.encoding import Stakes
from ...solver.engines.explicit.lines import along
from ..play.match import Match
from .figures import side_name
from .results import Mishap

_MOST_LOOKED_AT = 12  # of the lines that end in one action


def mishaps(stakes: Stakes, faulty_setups: Iterable[Line], lines: Iterable[Line], budget: Budget) -> tuple[Mishap, ...]:
    found: dict[object, Mishap] = {}
    with suppress(Unfinished):
        for line in chain(faulty_setups, _different(stakes, lines, budget)):
            mishap = _replayed(stakes, line, budget)
            found.setdefault((mishap.ending, mishap.rule, mishap.place), mishap)
    return tuple(found.values())


def _different(stakes: Stakes, lines: Iterable[Line], budget: Budget) -> Iterator[Line]:
    looked, seen = Counter[str](), set[object]()
    for line in sorted(lines, key=lambda each: len(each.moves)):
        looked[action := line.moves[-1].action if line.moves else ""] += 1
        if looked[action] <= _MOST_LOOKED_AT:
            last = along(game := Game(stakes.rulebook, line.setup, budget), line)[-1]
            if (kind := last if isinstance(last, Fault) else game.ended(last)) not in seen:
                seen.add(kind)
                yield line


def _replayed(stakes: Stakes, line: Line, budget: Budget) -> Mishap:
    rulebook, match = stakes.rulebook, Match(stakes.rulebook, line.setup, budget)
    for move in line.moves:
        budget.spend()
        match.play(move)
    played = match.playthrough()
    if halt := played.fault:
        return Mishap("halted", halt.reason, halt.rule, halt.place, played.line, played.steps, played.halting)
    if played.ending == "stuck":
        place = rulebook.end.place if rulebook.end else next(iter(rulebook.actions.values())).place
        return Mishap("stuck", "Play has not ended, and no move is legal", "", place, line, played.steps)
    if played.ending == "ended":
        interpreter = Interpreter(rulebook, Referee(rulebook).replay(line)[0][-1])
        for side, payoff in zip(stakes.sides, stakes.payoffs, strict=True):
            try:
                interpreter.value(payoff, {})
            except Undefined as undefined:
                reason = f"The payoff of {'the ' * (side is None)}{side_name(side)} {undefined.reason}"
                return Mishap("undefined", reason, "", undefined.hazard.place, line, played.steps)
    raise InternalError("The bots met a fault, and the referee does not.")

"""What the questions of one run share: an engine for each scene, and what is known of its faults."""

from collections import OrderedDict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...model.expressions import Node
from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.rulebook import Rulebook
from ...model.undefined import Fault
from ...solver.answers import Example, SolverName
from ...solver.auto import Auto
from ...solver.engines.static.search import has_play
from ..common.faults import Flaw, fault_flaw

if TYPE_CHECKING:
    from ...solver.engines.equilibrium.search import Seating
    from .odds import CutShort

MOST_IN_PLAY = 4  # engines for other readings, each of which may hold a large list of situations
MOST_ENGINES = 16  # enough for each claim of a scene to go through the same few combinations of readings


@dataclass
class Faults:
    flaws: dict[Fault, Flaw] = field(default_factory=dict)
    examples: dict[Fault, Example] = field(default_factory=dict)
    unfinished: Unfinished | None = None  # set unless it is proved that there is no other

    @property
    def unaccepted(self) -> Flaw | None:
        return next((flaw for flaw in self.flaws.values() if flaw.accepted_by is None), None)

    @property
    def despite(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(flaw.accepted_by.id for flaw in self.flaws.values() if flaw.accepted_by))


class Session:
    def __init__(self, solver: SolverName = "auto", *, careful: bool = True) -> None:
        self.solver = solver
        self.careful = careful
        self.cut_short: CutShort = {}
        self.seating: dict[object, Seating] = {}  # of the last game with secrets, for the next claim about it
        self._engines: OrderedDict[tuple[object, tuple[str, ...]], Auto] = OrderedDict()
        self._faults: dict[object, Faults] = {}

    def situations(self, rulebook: Rulebook, *roots: Node | None) -> Auto:
        """An engine that can answer questions on the roots."""
        watched = with_monitors(rulebook, *roots)
        key = (_identity(rulebook), tuple(watched.state))
        if key not in self._engines:
            same = (engine for (identity, _), engine in self._engines.items() if identity == key[0] and engine.play)
            twin = next(same, None) if has_play(watched) else self._twin(rulebook)
            self._engines[key] = Auto(watched, self.solver, careful=self.careful, twin=twin)
            in_play = [each for each, engine in self._engines.items() if engine.play]
            if len(in_play) > MOST_IN_PLAY and not self.careful:
                del self._engines[in_play[0]]
            if len(self._engines) - len(in_play) > MOST_ENGINES:
                del self._engines[next(each for each in self._engines if each not in in_play)]
        self._engines.move_to_end(key)
        return self._engines[key]

    def _twin(self, rulebook: Rulebook) -> Auto | None:
        machinery = _read_by_machinery(rulebook)
        setups = _identity(rulebook, machinery)
        alike = (each for each in self._engines.values() if _identity(each.rulebook, machinery) == setups)
        return next((each for each in alike if not each.play), None)

    def is_faultless(self, rulebook: Rulebook) -> bool:
        """Whether that has been proved by now."""
        faults = self._faults.get(_identity(rulebook, _read_by_machinery(rulebook)))
        return faults is not None and faults.unfinished is None and not faults.flaws

    def faults(self, rulebook: Rulebook, budget: Budget, *, every: bool = False) -> Faults:
        """Searches on for a turn. Unless `every` one is wanted, the first that is not accepted is enough."""
        key = _identity(rulebook, _read_by_machinery(rulebook))
        faults = self._faults.setdefault(key, Faults(unfinished=Unfinished(OUT_OF_TIME)))
        if faults.unfinished is not None and (every or not faults.unaccepted):
            situations = self.situations(rulebook)
            try:
                for fault, example in situations.faults(budget):
                    if faults.examples.get(fault) != example:
                        faults.flaws[fault], faults.examples[fault] = fault_flaw(rulebook, fault, example), example
                    if not every and faults.unaccepted and situations.play and not situations.play.is_small(budget):
                        return faults
                faults.unfinished = None
            except Unfinished as unfinished:
                faults.unfinished = unfinished
        return faults


def _read_by_machinery(rulebook: Rulebook) -> set[str]:
    return {variable.name for variable in rulebook.variables_in(*rulebook.machinery)}


def _identity(rulebook: Rulebook, readings: set[str] | None = None) -> object:
    chosen = [(name, each.chosen) for name, each in rulebook.readings.items() if readings is None or name in readings]
    return id(rulebook.source), tuple(chosen), tuple(rulebook.rules), tuple(rulebook.choices)

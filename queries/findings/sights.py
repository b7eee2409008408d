"""The finding that it can be undefined who sees a hidden cell."""

from collections.abc import Iterator

from ...model import expressions as e
from ...model.limits import Budget
from ...model.outcomes import for_some
from ...model.secrets import unseen
from ...model.source import InternalError
from ...model.undefined import Halted
from ...solver.analysis.intervals import can_be_undefined
from ...solver.auto import Auto
from ..common.faults import Flaw, flaw
from ..common.replay import Replay


def undefined_sights(situations: Auto, budget: Budget) -> Iterator[Flaw]:
    """The first for each hidden name."""
    rulebook = situations.rulebook
    for name, hidden in rulebook.hidden.items():
        if can_be_undefined(rulebook, for_some(hidden.keys, e.all_of(hidden.seen(None), e.FALSE))):
            failing = for_some(hidden.keys, e.Not(e.Defined(hidden.seen(None))))
            if example := situations.find(failing, budget).value:
                replay = Replay(rulebook, example)
                try:
                    unseen(replay.interpreter, hidden, None)
                except Halted as halted:
                    yield flaw(rulebook, halted.fault, halted.undefined, replay.witness())
                else:
                    raise InternalError(f"On replay, it is defined who sees {name}.")

"""ruleproof proves things about board-game rules.

The names in `__all__` are the whole public interface: see docs/python.md. Each is imported when it is first used,
so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .formats.load import load as load, load_text as load_text
    from .formats.records.positions import load_position as load_position
    from .formats.records.records import load_record as load_record
    from .formats.rulebook.schema import schema as schema
    from .formats.starting import init as init, list_variants as list_variants
    from .model.findings import Finding as Finding
    from .model.position import Position as Position
    from .model.referee import Illegal as Illegal
    from .model.rulebook import Rulebook as Rulebook
    from .model.source import InternalError as InternalError, RulebookError as RulebookError
    from .model.undefined import Fault as Fault
    from .model.witness import Line as Line, Move as Move, Witness as Witness
    from .queries.balance.results import BalanceResult as BalanceResult
    from .queries.balance.run import balance as balance
    from .queries.best.results import BestResult as BestResult
    from .queries.best.run import best as best
    from .queries.check.combos import CombosResult as CombosResult, combos as combos
    from .queries.check.run import ask as ask, check as check
    from .queries.check.why import WhyResult as WhyResult, why as why
    from .queries.common.results import CheckResult as CheckResult, ClaimResult as ClaimResult
    from .queries.diff.results import DiffResult as DiffResult
    from .queries.diff.run import diff as diff
    from .queries.mend.results import MendResult as MendResult
    from .queries.mend.run import mend as mend
    from .queries.play.game import Game as Game
    from .queries.play.match import Playthrough as Playthrough, replay as replay
    from .queries.play.random_games import RandomGames as RandomGames, random_games as random_games
    from .queries.sweep.run import SweepResult as SweepResult, sweep as sweep
    from .report.html.pages import html_report as html_report

_HOMES = {
    "formats.load": ("load", "load_text"),
    "formats.records.positions": ("load_position",),
    "formats.records.records": ("load_record",),
    "formats.rulebook.schema": ("schema",),
    "formats.starting": ("init", "list_variants"),
    "model.findings": ("Finding",),
    "model.position": ("Position",),
    "model.referee": ("Illegal",),
    "model.rulebook": ("Rulebook",),
    "model.source": ("InternalError", "RulebookError"),
    "model.undefined": ("Fault",),
    "model.witness": ("Line", "Move", "Witness"),
    "queries.balance.run": ("balance",),
    "queries.balance.results": ("BalanceResult",),
    "queries.best.run": ("best",),
    "queries.best.results": ("BestResult",),
    "queries.check.run": ("ask", "check"),
    "queries.check.combos": ("CombosResult", "combos"),
    "queries.diff.run": ("diff",),
    "queries.diff.results": ("DiffResult",),
    "queries.mend.run": ("mend",),
    "queries.mend.results": ("MendResult",),
    "queries.play.game": ("Game",),
    "queries.play.match": ("Playthrough", "replay"),
    "queries.play.random_games": ("RandomGames", "random_games"),
    "queries.common.results": ("CheckResult", "ClaimResult"),
    "queries.sweep.run": ("SweepResult", "sweep"),
    "queries.check.why": ("WhyResult", "why"),
    "report.html.pages": ("html_report",),
}

if not TYPE_CHECKING:  # a type checker would take every misspelt name for one of these
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""ruleproof proves things about board-game rules.

The names in `__all__` are the whole public interface: see docs/python.md. Each is imported when it is first used,
so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .formats.load import load as load, load_text as load_text
    from .formats.positions import load_position as load_position
    from .formats.records import load_record as load_record
    from .formats.schema import schema as schema
    from .formats.starting import init as init, list_variants as list_variants
    from .model.findings import Finding as Finding
    from .model.position import Position as Position
    from .model.referee import Illegal as Illegal
    from .model.rulebook import Rulebook as Rulebook
    from .model.source import InternalError as InternalError, RulebookError as RulebookError
    from .model.undefined import Fault as Fault
    from .model.witness import Line as Line, Move as Move, Witness as Witness
    from .queries.best import best as best
    from .queries.best_results import BestResult as BestResult
    from .queries.check import ask as ask, check as check
    from .queries.combos import CombosResult as CombosResult, combos as combos
    from .queries.diff import diff as diff
    from .queries.diff_results import DiffResult as DiffResult
    from .queries.game import Game as Game
    from .queries.mend import mend as mend
    from .queries.mend_results import MendResult as MendResult
    from .queries.play import Playthrough as Playthrough, replay as replay
    from .queries.play_random import RandomGames as RandomGames, random_games as random_games
    from .queries.results import CheckResult as CheckResult, ClaimResult as ClaimResult
    from .queries.sweep import SweepResult as SweepResult, sweep as sweep
    from .queries.why import WhyResult as WhyResult, why as why
    from .report.html.pages import html_report as html_report

_HOMES = {
    "formats.load": ("load", "load_text"),
    "formats.positions": ("load_position",),
    "formats.records": ("load_record",),
    "formats.schema": ("schema",),
    "formats.starting": ("init", "list_variants"),
    "model.findings": ("Finding",),
    "model.position": ("Position",),
    "model.referee": ("Illegal",),
    "model.rulebook": ("Rulebook",),
    "model.source": ("InternalError", "RulebookError"),
    "model.undefined": ("Fault",),
    "model.witness": ("Line", "Move", "Witness"),
    "queries.best": ("best",),
    "queries.best_results": ("BestResult",),
    "queries.check": ("ask", "check"),
    "queries.combos": ("CombosResult", "combos"),
    "queries.diff": ("diff",),
    "queries.diff_results": ("DiffResult",),
    "queries.mend": ("mend",),
    "queries.mend_results": ("MendResult",),
    "queries.game": ("Game",),
    "queries.play": ("Playthrough", "replay"),
    "queries.play_random": ("RandomGames", "random_games"),
    "queries.results": ("CheckResult", "ClaimResult"),
    "queries.sweep": ("SweepResult", "sweep"),
    "queries.why": ("WhyResult", "why"),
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

"""ruleproof proves things about board-game rules.

The names in `__all__` are the whole public interface: see docs/python.md. Each is imported when it is first used,
so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .formats.load import load, load_text
    from .formats.starting import init, list_variants
    from .model.findings import Finding
    from .model.rulebook import Rulebook
    from .model.source import InternalError, RulebookError
    from .model.witness import Line, Move, Witness
    from .queries.check import ask, check
    from .queries.combos import Combos, combos
    from .queries.results import CheckResult, ClaimResult
    from .queries.why import Why, why

_HOMES = {
    "formats.load": ("load", "load_text"),
    "formats.starting": ("init", "list_variants"),
    "model.findings": ("Finding",),
    "model.rulebook": ("Rulebook",),
    "model.source": ("InternalError", "RulebookError"),
    "model.witness": ("Line", "Move", "Witness"),
    "queries.check": ("ask", "check"),
    "queries.combos": ("Combos", "combos"),
    "queries.results": ("CheckResult", "ClaimResult"),
    "queries.why": ("Why", "why"),
}

__all__ = [
    "CheckResult",
    "ClaimResult",
    "Combos",
    "Finding",
    "InternalError",
    "Line",
    "Move",
    "Rulebook",
    "RulebookError",
    "Why",
    "Witness",
    "ask",
    "check",
    "combos",
    "init",
    "list_variants",
    "load",
    "load_text",
    "why",
]

if not TYPE_CHECKING:  # a type checker would take every misspelt name for one of these

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

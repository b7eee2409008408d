"""A rulebook's game as the bytes of a module, for a host other than wasmtime."""

from collections.abc import Sequence
from typing import NamedTuple

import wasmtime

from ....executor.compiler.layout import Layout
from ....executor.native import hosted
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from .machine import LIBRARY_FILES, written
from .runtime import text_of


class Hosted(NamedTuple):
    module: bytes
    play: hosted.HostedPlay
    at: dict[str, int]  # the constants of `library.py`


def hosted_game(rulebook: Rulebook, figures: Sequence[Expr], budget: Budget) -> Hosted:
    """See `executor/native/hosted.py`. Raises Unfinished."""
    play = (hosted.HostedSecretPlay if rulebook.has_secrets else hosted.HostedPlay)(Layout(rulebook), budget)
    play.figures = figures
    at = written(play)
    exports = ("list_moves", "sample", "settle", "ended", *hosted.EXPORTS, *["sight"] * rulebook.has_secrets)
    return Hosted(bytes(wasmtime.wat2wasm(text_of(LIBRARY_FILES, play.functions, at, exports))), play, at)

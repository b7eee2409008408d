"""The native engines for one rulebook, as searches for a portfolio, with the weight that each deserves so far."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from ....executor.compiler.values import Unsupported
from ....executor.native.game import is_wide
from ....model.claims import Claim
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.tuning import Tuning
from ....model.variables import Variable
from ...analysis.counters import counter_in, uncapped
from ...analysis.running_totals import running_totals
from ...answers import Engine
from ...portfolio import Search
from ..explicit.listing import Listing
from .alpha_beta import AlphaBeta
from .guided import Guided
from .playing import Playing
from .search import Native
from .solved import Solved
from .totals import WithoutTotals
from .uncapped import WithoutCap
from .values import NativeValuation

T = TypeVar("T")
PLAYING, GUIDED, TOTALS = "native play", "guided search", "listing without totals"
UNCAPPED = "listing without a cap"


class Engines:
    def __init__(self, starts: Listing, tidy: bool) -> None:
        book = starts.rulebook
        self.totals = (totals := running_totals(book)) and WithoutTotals(totals, careful=tidy)
        is_valued = any(each.kind in ("odds", "mean") and each.scene == book.scene for each in book.claims.values())
        has_dice = any(action.rolls for action in book.actions.values())  # or alpha-beta may do without edges
        self.listing = Native(starts, careful=tidy, edges=is_valued and has_dice and not (totals or book.has_secrets))
        self.playing = Playing(self.listing, tidy)
        self.guided = Guided(self.listing, tidy)
        self._can_list, self._tidy = starts.can_finish, tidy
        self._uncapped: dict[Variable, WithoutCap | None] = {}

    def searches(self, ask: Callable[[Engine, Budget], T], tuning: Tuning) -> Iterator[Search[T]]:
        """But for listing, which takes the place of the listing in Python."""
        yield Search(PLAYING, partial(ask, self.playing), tuning.native_turn, tuning.play_weight)
        if self._can_list and not any(map(is_wide, self.listing.rulebook.actions.values())):
            yield Search(GUIDED, partial(ask, self.guided), tuning.native_turn, tuning.guided_weight)
        if self._can_list and self.totals:
            yield Search(TOTALS, partial(ask, self.totals), tuning.native_turn, tuning.native_weight)

    def without_cap(self, subject: Expr | None, given: Expr, highest: bool, tuning: Tuning) -> Iterator[Search[Any]]:
        """For the least of a counter of moves; or with no subject, for an example in a game that has a cap on one."""
        book = self.listing.rulebook
        tests = (book.end, *(action.when for action in book.actions.values()))
        for counter in [counter_in(subject)] if subject else book.variables_in(*tests):
            if counter and counter not in self._uncapped:
                loose = uncapped(book, counter) if self._can_list else None
                self._uncapped[counter] = WithoutCap(loose, careful=self._tidy) if loose else None
            if not (engine := counter and self._uncapped[counter]):
                continue
            if subject and highest == (engine.uncapped.way < 0):
                yield Search(UNCAPPED, partial(engine.optimum, given), tuning.native_turn, tuning.native_weight)
            elif not subject and counter and counter.domain.size >= tuning.long_count:
                yield Search(UNCAPPED, partial(engine.find, given), tuning.native_turn, tuning.guided_weight)

    def reweigh(self, searches: list[Search[Any]], tuning: Tuning) -> bool:
        """A listing that looks as if it will finish gets most of the work, and goes first once it has.

        Gives whether there is such a one.
        """
        by_name, promise = {each.name: each for each in searches}, 0.0
        for name, native in {TOTALS: self.totals and self.totals.native, "listing": self.listing}.items():
            if name in by_name and native and self._can_list:
                own = 0 if promise else _promise(native, tuning)
                by_name[name].weight, promise = max(1, own * tuning.native_weight), promise or own
                by_name[name].head_start = tuning.native_room * bool(native.made and native.made.complete)
        is_promising = promise > 0
        for name, weight in {"simulation": tuning.play_weight / 4, GUIDED: tuning.guided_weight}.items():
            if name in by_name and PLAYING in by_name:
                by_name[name].weight = weight / (1 + is_promising)
        return is_promising

    def valuations(
        self,
        cut: Rulebook,
        subject: Expr,
        claim: Claim,
        reaches: Callable[[Expr, Budget], bool],
        conclude: Callable[[Solved], T],
        tuning: Tuning,
    ) -> Iterator[Search[T]]:
        """For `odds` or `mean` on a slice. One that lacks no state shares the listing of the whole."""
        whole = self.listing.rulebook
        is_whole = {*cut.state, *cut.choices, *cut.dice} == {*whole.state, *whole.choices, *whole.dice}
        own = self if is_whole else Engines(Listing(cut), self._tidy)
        plain = NativeValuation(own.listing, subject, claim, conclude)
        gain = own.totals and own.totals.totals.gain(subject)
        short = own.totals and gain and NativeValuation(own.totals.native, subject, claim, conclude, (own.totals, gain))

        def solve(budget: Budget) -> T:
            try:
                with suppress(Unsupported):
                    return (short or plain).advance(budget)
                return plain.advance(budget)
            finally:
                solving.weight = max(1, tuning.native_weight * (1 if short else _promise(own.listing, tuning)))

        solving = Search("native solving", solve, tuning.native_turn, tuning.native_weight / 4)
        yield solving
        if not any(action.rolls for action in cut.actions.values()):
            searching = AlphaBeta(own.listing, subject, claim, reaches, conclude)
            yield Search("alpha-beta", searching.advance, tuning.native_turn, tuning.alpha_beta_weight)


def _promise(native: Native, tuning: Tuning) -> float:
    """From 0 to 1, by how fast the game still fans out."""
    if (graph := native.made) is None:
        return 0 if native.executable.has_failed else 0.25
    known = graph.expanded / graph.count if graph.count else 1
    if graph.is_full or graph.program.gave_up or (graph.count > tuning.long_listing and known < tuning.fanning_out):
        return 0
    if graph.count > tuning.vast_listing:
        return 1 if known > 2 * tuning.closing_in else 0.1
    if graph.count > 2 * tuning.long_listing and known < 2 * tuning.fanning_out:
        return 0.1
    return 1 if known > tuning.closing_in else 0.25

"""Ablation: what an action, or a value of a pick, is worth, by the same games again with it forbidden to one side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...model.rulebook import Rulebook
from ...model.witness import Move
from ...solver.engines.bots.encoding import Feature
from ...solver.engines.bots.tournament import Ban, Played
from ..play.random_games import Rate
from .figures import Figures
from .plan import Plan, Series
from .results import Worth
from .trials import Trials

_OFTEN = 30  # decisions, in fewer of which it says little that a move was never chosen
_FEW_VALUES = 12  # of a pick that is a number, beyond which its values come last


class _Item(NamedTuple):
    worth: Worth
    offered: int
    bans: list[Ban]  # for each side that has chosen it


class Ablation:
    def __init__(
        self, rulebook: Rulebook, features: Sequence[Feature | None], seats: Sequence[Played], plan: Plan
    ) -> None:
        offered, chosen = Counter[int](), Counter[int]()
        for played in seats:
            offered.update({at: count for at, count in enumerate(played.offered) if count})
            chosen.update({at: count for at, count in enumerate(played.chosen) if count})
        self._items = []
        for number, feature in enumerate(features):
            places = [side * len(features) + number for side in range(plan.sides)]
            if feature and (times := sum(offered[at] for at in places)):
                name = str(Move(feature.action, {} if feature.value is None else {feature.pick: feature.value}))
                rate = Rate.of(sum(chosen[at] for at in places), times)
                worth = Worth("pick" if feature.pick else "action", name, *feature, chosen=rate)
                self._items.append(_Item(worth, times, [Ban(s, number) for s, at in enumerate(places) if chosen[at]]))
        ranked = sorted(self._items, key=lambda item: _rank(rulebook, item.worth))
        self.usual, room = plan.banning(sum(len(item.bans) for item in ranked))
        self._tried: dict[str, list[Ban]] = {}
        for item in (each for each in ranked if each.bans):
            if (room := room - len(item.bans)) >= 0:
                self._tried[item.worth.name] = item.bans

    def _without(self, ban: Ban) -> Series:
        return replace(self.usual, lineup=self.usual.lineup._replace(ban=ban))

    @property
    def series(self) -> list[Series]:
        return [self.usual] * bool(self._tried) + [self._without(ban) for bans in self._tried.values() for ban in bans]

    @property
    def never_chosen(self) -> tuple[str, ...]:
        """Of those that were often on offer, and without the picks of an action that is itself never chosen."""
        idle = [item.worth for item in self._items if not item.bans and item.offered >= _OFTEN]
        actions = {each.action for each in idle if each.kind == "action"}
        return tuple(each.name for each in idle if each.kind == "action" or each.action not in actions)

    def measured(self, trials: Trials, figures: Figures) -> list[Worth]:
        usual, worths = trials.results(self.usual), []
        for worth, _, _ in self._items:
            pairs = {ban.side: (usual, trials.results(self._without(ban))) for ban in self._tried.get(worth.name, ())}
            if games := min((len(each) for pair in pairs.values() for each in pair), default=0):
                sides = {figures.names[side]: figures.gain({side: pair}) for side, pair in pairs.items()}
                worth = replace(worth, worth=figures.gain(dict(pairs)), sides=sides, games=games)
            worths.append(worth)
        return worths


def _rank(rulebook: Rulebook, worth: Worth) -> tuple[int, int]:
    """Actions first, and then the picks with the fewest values, so that a pick is mostly measured whole."""
    if not worth.pick:
        return 0, 0
    domain = rulebook.actions[worth.action].pick[worth.pick]
    is_card = any(each.pile and each.pile.cards == domain for each in rulebook.piles.values())
    return 1 if is_card else 2 + (not isinstance(worth.value, str) and domain.size > _FEW_VALUES), domain.size

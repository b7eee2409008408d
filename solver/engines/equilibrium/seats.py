"""Who decides in a game with secrets, and the ways in which that can leave it without a value."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

from ....executor.game import Game, Option
from ....model.limits import Budget
from ....model.secrets import Side
from ....model.undefined import Fault
from ....model.values import listing as in_words, show
from ....model.witness import Line, Move
from ..peeks.subsets import Clash, clash
from ..secrets.listing import SecretListing
from ..stochastic.unfolding import BothMove, NoValue, offered


class Peeking(NoValue):
    def __init__(self, clash: Clash) -> None:
        super().__init__(clash.lines[0])
        self.clash = clash


class ManySides(NoValue):
    def __init__(self, line: Line, sides: Sequence[Side]) -> None:
        super().__init__(line)
        self.sides = sides


def movers(menu: Iterable[Option], player: Side) -> list[Side]:
    return list(dict.fromkeys(player if each.by is None else each.by for each in menu))


def _line_to(listing: SecretListing, menu: int) -> Line:
    return listing.graph.line(listing.menu_of.index(menu, 2) - 2)


def deciders(listing: SecretListing, player: Side) -> list[Side]:
    """The player, and the other side if there is one. A side that never has a choice, as a dealer, is none."""
    sides = {player: None}
    for menu, number in listing.menus.items():
        if len(menu) > 1:
            sides |= dict.fromkeys(movers(menu, player))
            if len(sides) > 2:
                raise ManySides(_line_to(listing, number), list(sides))
    return list(sides)


def seek_third_side(listing: SecretListing, player: Side, budget: Budget) -> None:
    """By seeded play, which gets to it long before a listing does. It goes on until the budget stops it."""
    sides, random = dict.fromkeys(deciders(listing, player)), Random(0)
    while starts := listing.graph.start_count:
        game, moves = (
            Game(listing.rulebook, listing.graph.games[random.randrange(starts)].setup, budget),
            list[Move](),
        )
        state = game.start
        budget.spend(30)
        while not isinstance(state, Fault) and (menu := offered(game, state)):
            budget.spend(20 + len(menu))
            sides |= dict.fromkeys(movers(menu, player) if len(menu) > 1 else ())
            if len(sides) > 2:
                raise ManySides(Line(game.setup, tuple(moves)), list(sides))
            after, faces = game.unsettled_sample(state, option := random.choice(menu), random)
            moves.append(game.move(option, faces))
            state = game.settle(after)


def refuse_peeks(listing: SecretListing, player: Side, budget: Budget) -> None:
    for side in movers((each for menu in listing.menus for each in menu), player):
        if found := clash(listing, side, player, budget):
            raise Peeking(found)


def moving_at_once(listing: SecretListing, player: Side, budget: Budget) -> BothMove | None:
    """Where both sides can move, for whoever finds that the order matters after all.

    Raises it unless all such moves are secret picks, and either order of two of them leads to the same situation.
    """
    menus, actions, first = list(listing.menus), listing.rulebook.actions, None
    shared = {number: sides for number, menu in enumerate(menus) if len(sides := movers(menu, player)) > 1}

    edges = listing.edges(budget)

    @lru_cache(maxsize=100_000)
    def results(node: int) -> dict[int, int]:
        """Of each option; none if any has a roll."""
        own = slice(*edges.first[node : node + 2])
        return (
            {}
            if edges.faces[own].any()
            else dict(zip(edges.option[own].tolist(), edges.target[own].tolist(), strict=True))
        )

    def commutes(node: int) -> bool:
        after, options = results(node), listing.graph.names.options.keys_in_order
        budget.spend(10 + 5 * len(after) + len(after) ** 2 / 10)
        if not after or not all(actions[options[each].action].secret for each in after):
            return False
        if max(after.values()) >= listing.expanded + 2:
            return True  # for all that is known so far
        mine = {each: results(to) for each, to in after.items() if options[each].by in (None, player)}
        theirs = {each: results(to) for each, to in after.items() if each not in mine}
        return all(then.get(b, -1) == other.get(a) for a, then in mine.items() for b, other in theirs.items())

    for node, menu in enumerate(listing.menu_of if shared else ()):
        if menu in shared and not ((is_harmless := commutes(node)) and first):
            first = BothMove(
                listing.graph.line(node - 2), in_words(show(each) for each in shared[menu] if each is not None)
            )
            if not is_harmless:
                raise first
    return first

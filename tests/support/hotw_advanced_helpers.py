"""A game of the Mussers' variant that a test can arrange and play, and parts of their text worked out by hand."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

from text_helpers import expression

from ruleproof.executor.game import Game, compiled
from ruleproof.formats.load import load
from ruleproof.model.undefined import Fault
from ruleproof.model.witness import Move

OPTIONS = ("non_barbarians", "trading", "epoch_points", "simultaneous")


@cache
def rulebook(target="hotw-advanced", **readings):
    return rulebook(target).under(readings) if readings else load(target)


class Sitting:
    """One game in the executor."""

    def __init__(self, book=None, scenario=11, players=3, seed=0, **options):
        self.book = book or rulebook()
        choices = {"scenario": scenario, "players": players, **dict.fromkeys(OPTIONS, False), **options}
        self.game = Game(self.book, {(name, ()): value for name, value in choices.items()})
        self.slots = {cell: slot for slot, cell in enumerate(compiled(self.book).state_cells)}
        self.state = self.game.start
        self.random = Random(seed)
        self.moves = []

    def __getitem__(self, cell):
        name, *key = cell if isinstance(cell, tuple) else (cell,)
        return self.state[self.slots[name, tuple(key)]]

    def value(self, text):
        return self.game.value(expression(self.book, text), self.state)

    def put(self, **state):
        """Sets state by hand. A keyed name takes a dictionary."""
        cells = list(self.state)
        for name, value in state.items():
            keyed = {(key,): each for key, each in value.items()} if isinstance(value, dict) else {(): value}
            for key, each in keyed.items():
                cells[self.slots[name, key]] = each
        self.state = tuple(cells)
        return self

    def holds(self, player, empire, *spaces):
        self.put(stage={empire: "played"}, ruler={empire: player})
        army = {"holder": player, "realm": empire, "garrison": 1}
        return self.put(**{name: dict.fromkeys(spaces, each) for name, each in army.items()})

    def begin(self, year, empires, phase="empires", **cards):
        """Skips the opening, and gives out just these empires. Cards go by `held_by`."""
        hands = {player: list(empires.values()).count(player) for player in empires.values()}
        self.put(phase=phase, year=year, dawning=False, hand=hands, ruler=empires, **cards)
        self.state = self.game.settle(self.put(stage=dict.fromkeys(empires, "in_hand")).state)
        return self

    def picks(self, action):
        return [each.pick for each in self.game.legal_actions(self.state) if each.action == action]

    def play(self, action, *pick, **roll):
        move = Move(action, dict(zip(self.book.actions[action].pick, pick, strict=True)), roll)
        self.state = self.game.apply(self.state, move)
        self.moves.append(move)
        return self

    def found(self, die=6):
        return self.play("recruit", die=die).play("found")

    def attack(self, origin, target, attack=6, defence=1):
        return self.play("expand", origin, target).play("fight", attack=attack, defence=defence)

    def finish(self):
        return self.play("stop-expanding").play("end-turn")

    def step(self, liking=lambda action: 1):
        """One move at random; false if there is none."""
        options = [] if isinstance(self.state, Fault) else self.game.legal_actions(self.state)
        ids = list(dict.fromkeys(each.action for each in options))
        if ids:
            (id,) = self.random.choices(ids, [liking(each) + 1e-9 for each in ids])
            self.take(self.random.choice([each for each in options if each.action == id]))
        return bool(ids)

    def take(self, option):
        result, faces = self.game.unsettled_sample(self.state, option, self.random)
        self.moves.append(self.game.move(option, faces))
        self.state = self.game.settle(result)


def siege_odds(armies, defenders, victories, fort=False, ties="victory"):
    """Two dice against one. `ties` is what a tie is against a garrison, or None where ties are rolled again."""

    @cache
    def odds(armies, defenders, needed, fort):
        if not armies or not defenders:
            return Fraction(armies > 0)
        results = []
        for first, second, theirs in product(range(1, 7), repeat=3):
            margin = max(first, second) - theirs - fort
            left = armies - (margin <= 0)
            if margin == 0 and ties is None:
                continue
            if margin < 0:
                results.append(odds(left, defenders, needed, fort))
            elif fort and ties is not None:
                results.append(odds(left, defenders, needed, False))
            elif defenders > 1 or victories == 1:
                results.append(odds(left, defenders - 1, needed, fort))
            else:
                still = needed - (margin > 0 or ties == "victory")
                results.append(odds(left, int(still > 0), still, fort))
        return sum(results) / len(results)

    return odds(armies, defenders, victories, fort)


def shuffles(shift):
    """Every way that three piles of two cards can drift, each as likely as the next."""
    deals = [({1, 2}, {3, 4}, {5, 6})]
    for giver, taker in ((2, 1), (1, 0), (0, 1), (1, 2)):
        deals = [
            tuple(
                pile - moved if at == giver else pile | moved if at == taker else pile for at, pile in enumerate(piles)
            )
            for piles in deals
            for moved in map(set, combinations(piles[giver], shift))
        ]
    return deals


class DealByHand:
    """The section "Distributing Empire Cards", told each deal as it happens."""

    def __init__(self, players):
        self.hands = dict.fromkeys(range(1, players + 1), 0)
        self.history = []  # for each card: who chose to distribute it, and who received it

    def choices(self, distributor, last_mover, passed, after_a_turn, may_discard):
        chooser, receiver = self.history[-1] if self.history else (None, "nobody yet")
        may_pass = after_a_turn and not passed and distributor != last_mover
        if may_pass and chooser == distributor:
            return {"pass"}
        legal = {player for player, cards in self.hands.items() if cards < 5 and player != receiver}
        return legal | ({"pass"} if may_pass else set()) | ({None} if may_discard and receiver is not None else set())

    def record(self, chooser, receiver):
        self.history.append((chooser, receiver))
        if receiver is not None:
            self.hands[receiver] += 1

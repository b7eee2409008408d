"""Does the Great War ending blunt the last move? The last mover's chance to win, with and without it.

    python benchmarks/great_war_ending.py [POSITION...] [--games N] [--seed N]

Without the ending the chance is that of the policy which `ruleproof best hotw` gives, and is exact. With it, seeded
games are played in the executor: Epoch VII by one of those policies, and then the sub-epoch by `choose`.
"""

import argparse
from math import sqrt
from random import Random

from ruleproof.executor.game import Game
from ruleproof.formats.load import load
from ruleproof.formats.records.positions import find_position, read_position
from ruleproof.model.limits import Budget
from ruleproof.solver.engines.expansion.planner import Planner

EMPIRES = ("Russia", "Manchu Dynasty", "Netherlands", "France", "Britain", "United States", "Germany")
LINE_UPS = {  # who ran each empire
    "germany": ("Red", "Yellow", None, "Purple", "Green", "Orange", "Blue"),
    "united-states": ("Green", "Blue", "Red", "Yellow", "Purple", "Orange", None),
    "france": ("Blue", "Green", "Red", "Purple", None, None, None),
    "britain": ("Purple", "Red", "Yellow", "Blue", "Green", None, None),
}
AS_CHOICES = {"holder": "owner", "garrison": "armies", "defences": "walls", "town": "site"}
ATTACKS = ("expand", "sail", "rebel")
PLANNING_SECONDS = 240


def rolled(game, state, option, random):
    return game.settle(game.unsettled_sample(state, option, random)[0])


class LastMove:
    """The last turn of Epoch VII, from one of the base game's positions."""

    def __init__(self, name):
        hotw = load("hotw")
        position = read_position(find_position(name, hotw), hotw)
        self.line_up = {empire: player for empire, player in zip(EMPIRES, LINE_UPS[name], strict=True) if player}
        self.rulebook, self.setup = position.starting_here(), position.setup
        self.mover = self.setup["mover", ()]
        self.game = Game(self.rulebook, self.setup)
        self.score, target = (self.rulebook.source.expression(text, "") for text in ("score", "to_pass_the_leader"))
        self.needed = self.game.value(target, self.game.start)
        self.planner = Planner(self.rulebook, self.setup, self.score, Budget.after(PLANNING_SECONDS))

    def play(self, plan, random):
        game, state = self.game, self.game.start
        while not game.ended(state):
            move, _ = plan.advice({**self.rulebook.reading_values, **self.setup, **game.cells(state)})
            wanted = (move.action, tuple(move.pick.values()))
            option = next(each for each in game.legal_actions(state) if (each.action, each.pick) == wanted)
            state = rolled(game, state, option, random)
        return state

    def aftermath(self, state, war):
        """The set-up of the sub-epoch. A Land counts as an older empire's only if the last mover held it before."""
        cells = self.game.cells(state)
        setup = {cell: variable.domain.values[0] for cell, variable in war.setup_cells()}
        setup |= {cell: value for cell, value in self.setup.items() if cell in setup}
        setup |= {(AS_CHOICES[name], key): value for (name, key), value in cells.items() if name in AS_CHOICES}
        setup["points", (self.mover,)] += self.game.value(self.score, state)
        for _, key in war.choices["older"].cells():
            setup["older", key] = cells["holder", key] == self.mover and not cells["reached", key]
        for empire, player in self.line_up.items():
            setup["played", (empire,)], setup["played_by", (empire,)] = True, player
        return setup


class SubEpoch:
    """Everyone plays for the lead over the best of the others, looking one piece ahead."""

    def __init__(self):
        self.rulebook = load("great-war").scenes["war"]
        read = self.rulebook.source.expression
        self.pieces = read("pieces", "")
        self.lead = read("total(mover) - max(total(p) for p in Player if p != mover)", "")
        self.leads = {player: read(f"leads({player})", "") for player in self.rulebook.sets["Player"]}

    def worth(self, game, state, option):
        """The mean lead once this attack has used up one piece."""
        outcomes = [(after, weight) for after, weight, _ in game.chance_outcomes(state, option) if after != state]
        pieces = game.value(self.pieces, state)
        return sum(
            weight
            * (
                self.worth(game, after, option)
                if game.value(self.pieces, after) == pieces
                else game.value(self.lead, after)
            )
            for after, weight in outcomes
        ) / sum(weight for _, weight in outcomes)

    def promise(self, game, state, placement, random):
        """The worth of the best attack from a start Land, wherever the other armies go."""
        options = [placement]
        while options[0].action == "place":
            state = rolled(game, state, options[0], random)
            options = game.legal_actions(state)
        attacks = [each for each in options if each.action == "expand" and each.pick[0] == placement.pick[0]]
        return max((self.worth(game, state, each) for each in attacks), default=game.value(self.lead, state))

    def choose(self, game, state, random):
        """The most promising start, then the best attack while one pays, then any fort or reinforcement."""
        options = game.legal_actions(state)
        if len(options) == 1:
            return options[0]
        if options[0].action == "place":
            return max(options, key=lambda each: self.promise(game, state, each, random))
        attacks = [(self.worth(game, state, each), each) for each in options if each.action in ATTACKS]
        worth, attack = max(attacks, key=lambda pair: pair[0], default=(None, None))
        if attack and worth > game.value(self.lead, state) + 1e-9:
            return attack
        others = [each for each in options if each.action in ("fortify", "reinforce")]
        return random.choice(others) if others else options[-1]

    def is_won(self, setup, player, random):
        game = Game(self.rulebook, setup)
        state = game.start
        while not game.ended(state):
            state = rolled(game, state, self.choose(game, state, random), random)
        return game.value(self.leads[player], state)


def trial(last, plan, war, games, seed):
    """How many games are won with the ending, how many were led after Epoch VII, and how many of those are won."""
    random, won, led, kept = Random(seed), 0, 0, 0
    for _ in range(games):
        state = last.play(plan, random)
        ahead = last.game.value(last.score, state) >= last.needed
        wins = war.is_won(last.aftermath(state, war.rulebook), last.mover, random)
        won, led, kept = won + wins, led + ahead, kept + (ahead and wins)
    return won, led, kept


def share(count, games):
    """With its standard error."""
    part = count / games
    return f"{part:.1%} ± {sqrt(part * (1 - part) / games):.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("positions", nargs="*", help=", ".join(LINE_UPS))
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1914)
    options = parser.parse_args()
    war = SubEpoch()
    for name in options.positions or LINE_UPS:
        last = LastMove(name)
        *_, dash = last.planner.reach(last.needed, Budget.after(PLANNING_SECONDS))
        *_, steady = last.planner.mean(Budget.after(PLANNING_SECONDS))
        print(
            f"{name} needs {last.needed}. Without the ending: {float(dash.value):.1%}, at most {float(dash.bound):.1%}"
        )
        for aim, plan in (("the lead", dash), ("the best mean", steady)):
            won, led, kept = trial(last, plan, war, options.games, options.seed)
            print(f"  With it, playing for {aim}: {share(won, options.games)}; keeps {kept} of {led} leads", flush=True)


if __name__ == "__main__":
    main()

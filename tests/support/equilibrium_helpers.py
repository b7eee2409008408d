"""The value of a small game with secrets, from the referee's lines of play and every pure strategy of each side."""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import numpy as np
import yaml
from ortools.linear_solver import pywraplp
from play_helpers import plain_moves, plain_options, plain_result, plain_setups

from ruleproof.model.interpreter import Interpreter
from ruleproof.model.referee import Referee
from ruleproof.model.secrets import mover, told, view
from ruleproof.model.witness import Move

SIDES = ("Ann", "Bob")


def table_game(seed):
    """A few moves of a bit each, and a table of payoffs at random, so that most such games call for mixed play."""
    random = Random(seed)
    cells = {"a": "Ann", "b": "Bob", "c": random.choice(SIDES)}
    hidden = {name: {"seen_by": side, "unless": "shown"} for name, side in cells.items()}
    hidden["luck"] = {"seen_by": random.choice([*SIDES, []]), "unless": random.choice(["shown", "false"])}
    actions, moves = {}, random.choice(["abc", "abc", "abab", "bac", "abca"])
    for turn, name in enumerate(moves):
        do = f"pot = (pot + a * b) % 2\n{name} = n" if name in moves[:turn] else f"{name} = n"
        action = {"by": cells[name], "pick": {"n": "0..1"}, "secret": ["n"] * (random.random() < 0.75)}
        if random.random() < 0.25 and turn:
            do += random.choice(["\nshown = not shown", "\npot = (a == b) + 0\na = 0\nb = 0"])
        elif random.random() < 0.15:
            action["roll"] = {"hint": {"from": "0..1", "weight": f"1 + 2 * (hint == {random.choice(['n', 'luck'])})"}}
        actions[f"move{turn}"] = action | {"when": f"turn == {turn}", "do": f"{do}\nturn += 1"}
    state = dict.fromkeys([*cells, "pot"], "0..1 = 0") | {"shown": "bool = false", "turn": "0..4 = 0"}
    book = {
        "sets": {"Side": list(SIDES)},
        "tables": {"gain[0..31]": {"rows": {at: random.randint(-4, 5) for at in range(32)}}},
        "dice": {"luck": random.choice(["0..1", "0..1", "0..0"])},
        "state": state,
        "hidden": hidden,
        "actions": actions,
        "end": f"turn == {len(moves)}",
        "claims": {"worth": {"mean": "gain[a + 2 * b + 4 * c + 8 * pot + 16 * luck]", "player": "Ann"}},
    }
    return yaml.safe_dump(book, sort_keys=False)


class PlainTree:
    """A sequence is a tuple of pairs: what the side knew, as text, and its move."""

    def __init__(self, rulebook):
        self.rulebook = rulebook
        self.endings = []  # the sequence of each side, the chance of the rolls, and the situation
        self.decisions = {side: defaultdict(dict) for side in SIDES}  # after a sequence: the moves on each knowledge
        self.knowledge = {}
        setups = [setup for setup, _ in plain_setups(rulebook)]
        for setup in setups:
            start, none = Referee(rulebook).start(setup), dict.fromkeys(SIDES, ())
            self._follow(start, Fraction(1, len(setups)), none, none)

    def _follow(self, situation, chance, known, made):
        book = self.rulebook
        known = {side: (*known[side], view(book, situation, side)) for side in SIDES}
        options = list(plain_options(book, situation))
        if not options:
            self.endings.append((made, chance, situation))
        for option in options:
            for move, odds in plain_moves(book, situation, option):
                by, after = mover(book, situation, move), made
                if len(options) > 1:
                    name, choice = repr(known[by]), str(Move(move.action, move.pick))
                    self.knowledge[name] = known[by]
                    self.decisions[by][made[by]].setdefault(name, {})[choice] = None
                    after = made | {by: (*made[by], (name, choice))}
                heard = {side: (*known[side], told(book, move, by, side, "Ann")) for side in SIDES}
                self._follow(plain_result(book, situation, move), chance * odds, heard, after)

    def count(self, side, sequence=()):
        infosets = self.decisions[side].get(sequence, {}).items()
        return prod(sum(self.count(side, (*sequence, (name, move))) for move in moves) for name, moves in infosets)

    def pure_strategies(self, side, sequence=()):
        """Each as the set of the sequences that it makes."""
        parts = [
            [each for move in moves for each in self.pure_strategies(side, (*sequence, (name, move)))]
            for name, moves in self.decisions[side].get(sequence, {}).items()
        ]
        return [frozenset([sequence]).union(*chosen) for chosen in product(*parts)]

    def payoffs(self, subject):
        return [Interpreter(self.rulebook, situation).value(subject, {}) for _, _, situation in self.endings]

    def reached(self, side):
        strategies = self.pure_strategies(side)
        return np.array([[made[side] in each for made, _, _ in self.endings] for each in strategies], float)

    def value(self, subject):
        worths = [
            float(chance * payoff) for (_, chance, _), payoff in zip(self.endings, self.payoffs(subject), strict=True)
        ]
        matrix = np.unique(np.unique((self.reached("Ann") * worths @ self.reached("Bob").T).round(12), axis=0), axis=1)
        solver = pywraplp.Solver.CreateSolver("CLP")
        value, mix = solver.NumVar(-1e6, 1e6, ""), [solver.NumVar(0, 1, "") for _ in matrix]
        solver.Add(sum(mix) == 1)
        for column in matrix.T.tolist():
            limit = solver.Constraint(0, solver.infinity())
            for variable, weight in ((value, -1), *zip(mix, column, strict=True)):
                limit.SetCoefficient(variable, weight)
        solver.Maximize(value)
        assert solver.Solve() == solver.OPTIMAL
        return value.solution_value()

    def certain(self, subject):
        payoffs = np.array(self.payoffs(subject), float)
        return max(payoffs[each > 0].min() for each in self.reached("Ann"))

    def secured(self, side, policy, subject):
        """What the advice is sure of, read as a player would: by looking for the one entry that fits."""

        def chance(name, move):
            (fitting,) = [each for each in policy.strategies if each.by == side and _fits(each, self.knowledge[name])]
            return {str(each.move): each.chance for each in fitting.moves}.get(move, 0)

        other, worths = SIDES[side == "Ann"], defaultdict(int)
        for (made, odds, _), payoff in zip(self.endings, self.payoffs(subject), strict=True):
            for step in made[side]:
                odds = odds and odds * chance(*step)
            worths[made[other]] += odds * payoff

        def reply(sequence):
            infosets, best = self.decisions[other].get(sequence, {}).items(), min if side == "Ann" else max
            return worths[sequence] + sum(
                best(reply((*sequence, (name, m))) for m in moves) for name, moves in infosets
            )

        return reply(())


def _fits(decision, known):
    def shows(seen, sighting):
        return sighting.cells.items() <= seen.cells.items() and sighting.sizes.items() <= seen.sizes.items()

    moves = [each for each in decision.history if each.move]
    return (
        len(known) == 2 * len(moves) + 1
        and all(shows(known[0], each.news) for each in decision.history if not each.move)
        and all(
            (heard.move, heard.by) == (event.move, event.by) and shows(seen, event.news)
            for event, heard, seen in zip(moves, known[1::2], known[2::2], strict=True)
        )
    )

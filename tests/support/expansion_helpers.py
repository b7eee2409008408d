"""Small games of expansion in many shapes, and best play in them by trying every step in the executor."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

from ruleproof.executor.game import Game
from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget
from ruleproof.queries.best.answering import Answering
from ruleproof.solver.engines.expansion.abstraction.recognise import spreads
from ruleproof.solver.engines.expansion.and_or import AndOrSearch
from ruleproof.solver.engines.expansion.anytime import Anytime
from ruleproof.solver.engines.expansion.bounds import tally_bound
from ruleproof.solver.engines.expansion.planner import Planner
from ruleproof.solver.engines.stochastic.unfolding import Unfolding

GAME = """
format: 1
title: A small expansion
sets: {{Space: [{spaces}], Zone: [north, south]}}
tables:
  value[Space]: {{rows: {value}}}
  price[Space]: {{rows: {price}}}
  guard[Space]: {{rows: {guard}}}
  height[Space]: {{rows: {height}}}
  zone[Space]: {{rows: {zone}}}
board: {{spaces: Space, neighbours: {neighbours}}}
state:
  held[s in Space]: bool = s in [{homes}]
  guards[Space]: {{type: 0..3, start: guard}}
  towers[Space]: bool = false
  left: 0..9 = {pieces}
  done: bool = false
define:
  lands(z): sum(held[s] for s in Space if zone[s] == z)
  score: sum(value[s] for s in Space if held[s]) + {bonus}
expansions:
  march:
    taken: held
    pieces: left
    stop: done
    when: {when}
    cost: {cost}
{fight}
{actions}
end: {end}
"""
BONUSES = [
    "0",
    "sum(4 for z in Zone if all(held[s] for s in Space if zone[s] == z))",
    "sum(3 * (lands(z) >= 2) for z in Zone)",
    "sum(held[s] for s in Space) // 2",
    "2 * min(lands(z) for z in Zone)",
    "sum(2 * (lands(z) > sum(guards[s] > 0 for s in Space if zone[s] == z)) for z in Zone)",
    "sum(guard[s] - guards[s] for s in Space)",
    "sum(guards[s] for s in Space)",
    "3 - 2 * (lands(north) == 2)",
]
EDGES = ["0", "height[origin] - height[target]", "any(held[n] and n != origin for n in neighbours(target))"]
FIGHTS = [
    "",
    """
    roll: {{die: d3}}
    do: |
      if guards[target] == 0 or die + ({edge}) >= 3:
          guards[target] = 0
          held[target] = true
      else:
          left -= {cost}""",
    """
    roll: {{die: d4}}
    do: |
      if guards[target] > 0 and die + ({edge}) >= 3:
          guards[target] -= 1
      elif guards[target] > 0 and die == 1:
          left -= {cost}
      held[target] = guards[target] == 0""",
    """
    roll: {{die: d3}}
    do: |
      if guards[target] == 0 or die == 3 and guards[target] == 1:
          guards[target] = 0
          held[target] = true
      else:
          guards[target] -= die + ({edge}) >= 2
          left -= min(1, {cost})""",
    """
    roll: {{die: d3}}
    do: |
      if guards[target] < 2 and die + ({edge}) == 1:
          guards[target] += 1
      elif die >= guards[target]:
          guards[target] = 0
          held[target] = true
      else:
          left -= {cost}""",
]
TOWERS = """
actions:
  build:
    pick: {site: Space}
    when: held[site] and left >= 3 and not towers[site]
    do: |
      towers[site] = true
      left -= 3
"""


def small_game(seed, spaces=6):
    rng = Random(seed)
    names = [f"s{number}" for number in range(spaces)]
    borders = {(rng.choice(names[:number]), names[number]) for number in range(1, spaces)}
    borders |= {pair for pair in combinations(names, 2) if rng.random() < 0.25}
    arcs = borders | {(b, a) for a, b in sorted(borders) if rng.random() < 0.85}
    homes = names[: rng.choice([1, 1, 2])]
    cost = rng.choice(["1", "1", "price[target]", "1 + (height[target] > height[origin])"])

    def table(*values):
        return {name: rng.choice(values) for name in names}

    text = GAME.format(
        spaces=", ".join(names),
        value=table(0, 1, 1, 2, 3, 5, rng.choice([0, -2])),
        price=table(0, 1, 1, 2),
        guard=table(0, 1, 1, 2) | dict.fromkeys(homes, 0),
        height=table(0, 1),
        zone=table("north", "south"),
        neighbours={name: sorted(b for a, b in arcs if a == name) for name in names},
        homes=", ".join(homes),
        pieces=rng.randint(2, 5),
        bonus=rng.choice(BONUSES),
        when=rng.choice(
            ["true", "true", "height[target] <= height[origin] or held[s1]", "not held[s2] or zone[target] == north"]
        ),
        cost=cost,
        fight=rng.choice(FIGHTS).format(edge=rng.choice(EDGES), cost=cost),
        actions=rng.choice(["", "", TOWERS]),
        end=rng.choice(["done", "done" if "price" in cost else "done or left == 0"]),
    )
    return load_text(text)


def on_average(results):
    return sum(value * chance for value, chance in results)


def at_worst(results):
    return min(value for value, _ in results)


class Steps:
    """The step view. A roll that changes nothing is made again."""

    def __init__(self, rulebook, setup, score):
        self.rulebook, self.setup, self.score = rulebook, setup, score
        self.game = Game(rulebook, setup)
        self.results = cache(self._results)
        self.options = cache(self.game.legal_actions)

    def _results(self, state, option):
        weights = {after: weight for after, weight, _ in self.game.chance_outcomes(state, option) if after != state}
        return {after: Fraction(weight, sum(weights.values())) for after, weight in weights.items()}

    def values(self, state):
        return {**self.rulebook.reading_values, **self.setup, **self.game.cells(state)}

    def option(self, state, move):
        [option] = [o for o in self.options(state) if (o.action, o.pick) == (move.action, tuple(move.pick.values()))]
        return option

    def situations(self):
        seen = [self.game.start]
        known = set(seen)
        for state in seen:
            new = {after for option in self.options(state) for after in self.results(state, option)} - known
            known |= new
            seen += new
        return seen

    def worths(self, payoff=int, weigh=on_average):
        """Of any situation. `weigh` makes one value of the (value, chance) pairs that a step leads to."""

        @cache
        def worth(state):
            if self.game.ended(state):
                return payoff(self.game.value(self.score, state))
            steps = filter(None, (self.results(state, option) for option in self.options(state)))
            return max(weigh([(worth(after), chance) for after, chance in step.items()]) for step in steps)

        return worth

    def certain(self):
        return self.worths(int, at_worst)(self.game.start)

    def mean(self, payoff=int):
        return self.worths(payoff)(self.game.start)

    def highest_scores(self, taken):
        """The highest score for each set of spaces that play can take or change the score of, best first."""
        seen_by_score = {taken} | {variable.name for variable in self.rulebook.variables_in(self.score)}
        first = self.game.cells(self.game.start)
        best, seen, waiting = {}, {self.game.start}, [self.game.start]
        while waiting:
            state = waiting.pop()
            if self.game.ended(state):
                changed = (cell for cell, value in self.game.cells(state).items() if value != first[cell])
                spaces = frozenset(key for name, key in changed if name in seen_by_score)
                score = self.game.value(self.score, state)
                best[spaces] = max(score, best.get(spaces, score))
            new = {after for option in self.options(state) for after in self.results(state, option)} - seen
            seen |= new
            waiting += new
        return sorted(best.values(), reverse=True)

    def scores_under(self, advice):
        """The chance of each final score when a policy is followed."""

        @cache
        def scores(state):
            if self.game.ended(state):
                return {self.game.value(self.score, state): 1}
            option = self.option(state, advice(self.values(state))[0])
            chances = defaultdict(Fraction)
            for after, chance in self.results(state, option).items():
                for score, part in scores(after).items():
                    chances[score] += chance * part
            return chances

        return scores(self.game.start)

    def played(self, line):
        state = self.game.start
        for move in line.moves:
            state = self.game.apply(state, move)
        assert self.game.ended(state)
        return self.game.value(self.score, state)


def last(answers):
    return list(answers)[-1]


def as_if_large(monkeypatch):
    """No situation is searched to the end, most spaces count as hubs, and the first sweeps have hardly any room."""
    monkeypatch.setattr(AndOrSearch, "solve", lambda *_: None)
    monkeypatch.setattr(AndOrSearch, "endgames", lambda *_: None)
    monkeypatch.setattr(Anytime, "searching", lambda *_: ())
    monkeypatch.setattr(tally_bound, "_HUBS", 2)
    monkeypatch.setattr(tally_bound, "_HUB_EXITS", 3)
    monkeypatch.setattr(tally_bound, "_WIDTHS", (0, 2, 10_000))


def plan_at_once(monkeypatch):
    """However small an expansion is, listing stops after two situations, and goes on only if the planner declines."""
    listing, add, answering = Answering._list, Unfolding._add, {}

    def noted(self, budget):
        answering[self.listed.unfolding] = self
        listing(self, budget)

    def limited(self, situation, budget):
        if spreads(self.rulebook) and situation > 1 and not answering[self]._unsuited:
            budget.pause()
        add(self, situation, budget)

    monkeypatch.setattr("ruleproof.queries.best.answering._CLOSING_IN", -1)
    monkeypatch.setattr(Answering, "_list", noted)
    monkeypatch.setattr(Unfolding, "_add", limited)


def assert_views_agree(rulebook, setup, taken):
    """Each policy is worth what is said, and the truth lies from there to the bound. Says which answers were proved."""
    score, time = rulebook.source.expression("score", ""), Budget.after(600)
    engine, steps = Planner(rulebook, setup, score, time), Steps(rulebook, setup, score)
    highest, lines = steps.highest_scores(taken), last(engine.lines(3, time))
    played = [steps.played(line) for line in lines.lines]
    assert played[0] <= highest[0] <= lines.bound
    assert played == highest[:3] or not lines.proved

    certain = last(engine.certain(time))
    assert min(steps.scores_under(certain.advice)) == certain.value <= steps.certain() <= certain.bound

    proved = {"highest": lines.proved, "certain": certain.value == certain.bound}
    questions = {"mean": (engine.mean(time), int)}
    for short in (0, 2):
        target = highest[0] - short
        questions[f"target - {short}"] = engine.reach(target, time), lambda points, target=target: points >= target
    for name, (plans, payoff) in questions.items():
        worth, start = steps.worths(payoff), steps.game.start
        for plan in plans:
            assert plan.value <= worth(start) <= plan.bound
        followed = sum(chance * payoff(points) for points, chance in steps.scores_under(plan.advice).items())
        assert followed == plan.value
        for move, low, high in plan.first:
            results = steps.results(start, steps.option(start, move))
            assert low <= on_average((worth(after), chance) for after, chance in results.items()) <= high
        proved[name] = plan.value == plan.bound and all(low == high for _, low, high in plan.first)
    return proved

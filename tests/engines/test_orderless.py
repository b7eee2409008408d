"""Play as a bag of moves, against listing every situation with the referee."""

import json
from random import Random

import pytest
from expression_generator import seeds
from game_generator import GameWriter
from play_helpers import plain_graph
from text_helpers import book, expression, soon

import ruleproof
from ruleproof.model.expressions import TRUE
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.position import Position
from ruleproof.model.referee import Referee
from ruleproof.model.tuning import Tuning
from ruleproof.queries.best.run import question_of
from ruleproof.queries.best.searched import Searched
from ruleproof.solver.answers import Bounded
from ruleproof.solver.backends.choice import backend
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.orderless.bags import Bags
from ruleproof.solver.engines.orderless.counting import Counts
from ruleproof.solver.engines.orderless.search import Orderless

SCORES = (
    "sum(len(g) * sum(land[s] for s in g) for g in groups(s for s in Square if land[s] > 0))",
    "3 * len(groups(s for s in Square if land[s] == 1)) + points",
    "5 * reaches(A1, B2, road) - longest_trail(road) + coins",
    "max((len(g) for g in groups(s for s in Square if land[s] == 2)), default=0) - points",
)
GUARDS = (
    "true",
    "coins >= 1",
    "coins != 1",
    "points <= 2",
    "s == A1 or any(land[n] > 0 for n in neighbours(s))",
    "all(land[n] == 0 for n in neighbours(s))",
    "s != A1 or land[B1] == 0",
    "sum(land[n] for n in Square) < 3",
    "s != camp",
    "not done",
)
ENDS = (
    "false",
    "sum(land[s] > 0 for s in Square) == 2",
    "coins == 0",
    "points >= 3",
    "done",
    "points == 2",
    "coins < 2",
    "len(used) == 2",
)


def laying_game(seed):
    random = Random(seed)
    extras = ("coins = max(0, coins - 1)", "points += 1", "points += land[s]", "turn = 3 - turn", "done = s == B2")
    extras += ("if 1 in box and 1 not in used:\n  move(1, box, used)",)

    def lay(value, when="true", first="", **more):
        lines = [first, f"land[s] = {value}", *random.sample(extras, random.randint(0, 2))]
        when = f"land[s] == 0 and {when} and ({random.choice(GUARDS)})"
        return {"pick": {"s": "Square"}, "when": when, "do": "\n".join(filter(None, lines)), **more}

    blind = {"roll": {"tile": {"from": "box"}}}
    ways = (
        {"lay": lay("tile", first="move(tile, box, used)", when="len(box) > 0", **blind)},
        {"buy": lay(2, "coins >= 2", "coins -= 2"), "lay": lay(1)},
        {"lay": lay("turn", first="turn = 3 - turn")},
        {"pair": lay(1, "s != B1 and land[B1] == 0", "land[B1] = 2"), "lay": lay(2)},
        {
            "draw": {"when": "hand == 0 and len(box) > 0", "do": "move(tile, box, used)\nhand = tile", **blind},
            "lay": lay("held", "hand > 0", "held = hand\nhand = 0"),
        },
    )
    others = (
        {},
        {"earn": {"when": "coins < 3", "do": "coins += 1"}},
        {"stop": {"when": "not done", "do": "done = true"}},
    )
    triggers = random.choice(({}, {"bonus": {"when": "land[A1] == 2 and not done", "do": "done = true\npoints += 2"}}))
    return book(f"""
board: {{spaces: Square, grid: square, columns: 2, rows: 2}}
sets: {{Tile: 1..2}}
tables: {{"copies[Tile]": {{rows: {{1: {1 + seed // 5 % 2}, 2: 1}}}}}}
choices: {{camp: [A1, B2]}}
state:
  box: {{pile: Tile, start: copies}}
  used: {{pile: Tile}}
  land[Square]: 0..2 = {random.choice(("0", "0", "0", "1 if camp == A1 else 0"))}
  coins: 0..3 = {random.choice(("3", "2 + (camp == A1)"))}
  points: 0..{random.choice((3, 20, 999))} = 0
  turn: 1..2 = 1
  hand: 0..2 = 0
  done: bool = false
paths: {{road: {{when: "land[origin] > 0 and land[target] > 0"}}}}
define: {{score: "{random.choice(SCORES)}"}}
actions: {json.dumps(ways[seed % 5] | random.choice(others))}
triggers: {json.dumps(triggers)}
end: "{random.choice(ENDS)}"
""")


def assert_every_situation_is_counted(rulebook):
    """And no fault that play reaches is ruled out. Gives the situations."""
    (graph, faults), bags = plain_graph(rulebook), Bags(rulebook)
    situations, grounding = [dict(each) for each in graph], bags.grounding(soon())
    system, terms, counts = grounding.system, grounding.terms, Counts(grounding, 0, soon())
    solver = backend("z3", terms)
    solver.require(terms.all(counts.rules))
    cells = {cell: (term, system.domains[cell]) for cell, term in system.cells.items()} | system.setups.variables
    for situation in Random(0).sample(situations, min(60, len(situations))):
        same = [
            terms.equals(term, system.coding.number(situation[cell], domain)) for cell, (term, domain) in cells.items()
        ]
        assert solver.solve(terms.substitute(same, counts.state), soon()) is not None, situation
    if faults:
        bags.counts = counts
        with pytest.raises(Unfinished):
            bags.rule_out_faults(soon())
    return situations


@pytest.mark.parametrize("seed", seeds(5))
def test_bags_bound_a_laying_game(seed):
    rulebook, sign = laying_game(seed), 1 if seed % 3 else -1
    situations, score = assert_every_situation_is_counted(rulebook), expression(rulebook, "score")
    highest = max(sign * Interpreter(rulebook, each).value(score, {}) for each in situations)
    search = Orderless(Bags(rulebook), score, TRUE, sign > 0)
    try:
        best = search.optimum(Budget.after(600, Tuning(annealing_patience=100, solver_turn=20_000))).value
        assert sign * best[0] == highest
    except Bounded as partly:
        best = partly.best
        assert partly.bound is None or sign * partly.bound >= highest
    except Unfinished:
        return
    if best:
        assert Interpreter(rulebook, Referee(rulebook).replay(best[1].line)[0][-1]).value(score, {}) == best[0]


@pytest.mark.parametrize("seed", seeds(4))
def test_bags_hold_every_situation_of_any_game(seed):
    rulebook = ruleproof.load_text(GameWriter(seed).rulebook())
    try:
        Explicit(rulebook, most_situations=200).count(TRUE, None, soon())
        Bags(rulebook).grounding(soon())
    except Unfinished:
        return
    assert_every_situation_is_counted(rulebook)


def test_a_kingdom_that_is_laid_tile_by_tile():
    """Twelve squares: the three mines make 3 x 6, and nine of wheat with three crowns 9 x 3. Wheat alone makes 36."""
    rulebook = book("""
board: {spaces: Square, grid: square, columns: 5, rows: 4}
sets: {Land: [Bare, Wheat, Mine], Tile: [Field, Farm, Pit]}
tables:
  copies[Tile]: {rows: {Field: 14, Farm: 3, Pit: 3}}
  crowns_of[Tile]: {rows: {Field: 0, Farm: 1, Pit: 2}}
state: {box: {pile: Tile, start: copies}, laid: {pile: Tile}, "land[Square]": Land = Bare, "crowns[Square]": 0..2 = 0}
define:
  score: >
    sum(len(g) * sum(crowns[s] for s in g)
    for kind in [Wheat, Mine] for g in groups(s for s in Square if land[s] == kind))
actions:
  lay:
    pick: {place: "(s for s in Square if land[s] == Bare)"}
    roll: {tile: {from: box}}
    do: |
      move(tile, box, laid)
      land[place] = Mine if tile == Pit else Wheat
      crowns[place] = crowns_of[tile]
end: len(laid) == 12
""")
    result = ruleproof.ask(rulebook, {"max": "score"}, timeout=600)
    assert (result.value, len(result.witness.line.moves)) == (3 * 6 + 9 * 3, 12)
    assert "in whatever order" in result.method
    search = Orderless(Bags(rulebook), None, expression(rulebook, "score > 45"), True)
    assert search.find(soon()).value is None
    highest = Searched(question_of(Position.of(rulebook))).counted(soon())
    assert (highest.verdict, highest.value, highest.lines[0].score) == ("proved", 45, 45)

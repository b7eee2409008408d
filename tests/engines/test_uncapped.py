"""The game without the cap on its counter, against the listing of the whole."""

from random import Random

import pytest
from expression_generator import seeds
from text_helpers import book, expression, soon

import ruleproof
from ruleproof.model.limits import Unfinished
from ruleproof.model.referee import Referee
from ruleproof.solver.analysis.counters import uncapped
from ruleproof.solver.answers import Bounded
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.native.search import Native
from ruleproof.solver.engines.native.uncapped import WithoutCap


def maze(seed):
    """Steps cost 0 to 3, some by a die, and the cap is often too low for the goal."""
    random = Random(seed)
    rises = random.random() < 0.7
    start, sign, clamp = (2, "+", "min(12, {})") if rises else (10, "-", "max(0, {})")
    cap = random.choice(["n < 5", "n < 9", "n != 4"] if rises else ["n > 7", "n > 3"])

    def pay(cost):
        return "n = " + random.choice(["{}", clamp]).format(f"n {sign} {cost}")

    def action():
        to = f"(at * {random.randint(1, 5)} + {random.choice(['d', '1', '3', 'key'])}) % 13"
        when = f"at % {random.randint(2, 4)} != key" + random.choice(["", f" and {cap}", f" and {cap}"])
        do = [pay(random.choice(["0", "1", "1", "3", "d", "(at > 6)"])), f"at = {to}"]
        return {"when": when, "roll": {"d": "d2"}, "do": do}

    actions = {f"a{number}": action() for number in range(3)}
    actions["warp"] = {"when": f"at > 10 and {cap}", "roll": {"d": "d6"}, "do": [pay(2), "at = d"]}
    end = random.choice(["at == 12", f"at == 7 or not {cap}", f"not {cap} or 1 / (at - 5) > 1"])
    return book(f"""
choices: {{key: 0..1}}
state: {{at: 0..12 = 0, n: 0..12 = {start}}}
actions: {actions}
triggers: {{toll: {{when: at == {random.choice([0, 3, 9])}, do: ["{pay(1)}", at = 1]}}}}
end: {end}
""")


def test_fewest_steps_and_what_is_out_of_reach_agree_with_the_whole_listing():
    seen = set()
    for seed in seeds(4):
        rulebook = maze(seed)
        loose, plain = uncapped(rulebook, rulebook.state["n"].variable), Explicit(rulebook)
        engine, n = WithoutCap(loose, careful=False), expression(rulebook, "n")
        for goal in (expression(rulebook, text) for text in ("at == 5", "at == 8 and n != 3", "at == 9", "at > 10")):
            best = plain.optimum(n, goal, loose.way < 0, soon()).value
            try:
                found = engine.optimum(goal, soon()).value
                assert (found and found[0]) == (best and best[0]), seed
                assert not found or Referee(rulebook).replay(found[1].line)[0][-1]["n", ()] == best[0]
                seen.add("proved" if found else "out of reach")
            except Bounded as partly:
                assert best is None or loose.way * partly.bound <= loose.way * best[0], seed
                seen.add("bounded")
            try:
                assert bool(engine.find(goal, soon()).value) == bool(best), seed
            except Unfinished:
                seen.add("bounded")
    assert seen == {"proved", "out of reach", "bounded"}


@pytest.mark.parametrize(
    "more",
    [
        "b: {do: n -= 1}",
        "b: {do: n = 0}",
        "b: {do: 'n = min(5, n + 1)'}",
        "b: {do: n += n}",
        "b: {do: n += at - 1}",
        "b: {pick: {k: -1..1}, do: n += k}",
        "b: {roll: {k: d2}, do: pay(k - 2)}\nprocedures: {pay(k): n += k}",
        "b: {do: at = n % 3}",
        "b: {do: 'if n > 3: at = 1'}",
        "b: {roll: {d: {from: d2, weight: n}}, do: at = d}",
        "b: {do: at = 0}\ntriggers: {t: {when: n == 4 and at == 0, do: at = 2}}",
    ],
)
def test_a_counter_that_goes_back_or_bears_on_play_stays_in(more):
    text = "state: {at: 0..3 = 0, n: 0..9 = 0}\nactions:\n  a: {when: n < 9, do: n += 1}\n  "
    plain, odd = book(text), book(text + more)
    assert uncapped(plain, plain.state["n"].variable) and uncapped(odd, odd.state["n"].variable) is None


HANOI = """
sets: {Peg: [Left, Middle, Right], Disc: 1..7}
state:
  peg[Disc]: Peg = Left
  moves: 0..100000 = 0
actions:
  shift:
    pick: {d: Disc, to: Peg}
    when: to != peg[d] and not any(peg[e] in [to, peg[d]] for e in Disc if e < d) and moves < 100000
    do: ["peg[d] = to", moves += 1]
define: {solved: "all(peg[d] == Right for d in Disc)"}
"""


def test_the_towers_of_hanoi_take_two_to_the_n_less_one():
    assert ruleproof.ask(book(HANOI), {"min": "moves", "given": "solved"}, timeout=600).value == 2**7 - 1


def test_a_listing_that_is_stopped_tells_the_best_that_it_has_come_to():
    rulebook, budget = book(HANOI), soon()
    engine, question = Native(Listing(rulebook)), [expression(rulebook, text) for text in ("moves", "solved")]
    with budget.turn(1_000_000), pytest.raises(Bounded) as stopped:
        engine.optimum(*question, False, budget)
    assert (stopped.value.best[0], stopped.value.bound) == (2**7 - 1, None)

"""Each of these goes wrong in a solver or in PyYAML if it is used in the obvious way."""

import os
import random
import signal
import subprocess
import sys
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest

import ruleproof
from ruleproof.model.limits import Budget
from ruleproof.solver.backends.choice import backend
from ruleproof.solver.terms.factory import Terms

both = pytest.mark.parametrize("solver", ["cpsat", "z3"])


def ask(text, solver, **claim):
    return ruleproof.ask(ruleproof.load_text("format: 1\n" + text), claim, solver=solver, timeout=600)


@both
def test_no_solution_is_lost_and_helpers_are_not_counted(solver):
    text = "choices: {a: 0..5, b: 0..5, c: 0..5}\nrules: {r: {require: 'max(a, b) % 3 != c // 2'}}"
    legal = [(a, b, c) for a, b, c in product(range(6), repeat=3) if max(a, b) % 3 != c // 2]
    assert ask(text, solver, count="true").value == len(legal)
    assert ask(text, solver, count="true", over=["a / (b + 1)"]).value == len({Fraction(a, b + 1) for a, b, _ in legal})
    assert ask(text, solver, values="a * b - c").value == tuple(sorted({a * b - c for a, b, c in legal}))


@pytest.mark.parametrize("name", ["cpsat", "z3"])
def test_several_exclusions_on_one_difference_leave_the_rest(name):
    """CP-SAT's presolve calls some of these impossible. The engine is asked directly, with no second opinion."""
    for excluded in permutations((-1, 0, 1, 2, 3), 4):
        terms = Terms()
        difference = terms.minus(terms.variable("x", 1, 5), terms.variable("y", 1, 2))
        solver = backend(name, terms)
        for each in excluded:
            solver.require(terms.not_(terms.equals(difference, each)))
        assert solver.solve([], Budget.after(600)) is not None


@both
def test_large_numbers_do_not_wrap_or_round(solver):
    text = "choices: {x: 0..3}"
    assert ask(text, solver, possible="(x * 2**32) * 2**32 >= 1").value is True
    assert ask(text, solver, max="x * 2**60 + 1").value == 3 * 2**60 + 1
    assert ask(text, solver, max="2**53 + x % 2").value == 2**53 + 1


@both
@pytest.mark.parametrize(("top", "bottom"), [(-7, 2), (7, -2), (-7, -2), (7, 2)])
def test_division_is_pythons(solver, top, bottom):
    text, given = "choices: {a: -9..9, b: -3..3}", f"a == {top} and b == {bottom}"
    for written, value in (("a // b", top // bottom), ("a % b", top % bottom), ("a / b", Fraction(top, bottom))):
        assert ask(text, solver, values=written, given=given).value == (value,)


@both
def test_a_zero_divisor_is_undefined_unless_guarded(solver):
    text = "choices: {a: 1..3, b: 0..2}"
    result = ask(text, solver, always="a // b >= 0")
    assert (result.verdict, result.witness.line.setup["b", ()]) == ("undefined", 0)
    assert ask(text, solver, always="b == 0 or a // b >= 0").value is True


@both
def test_an_index_outside_a_table_is_not_dropped(solver):
    text = "tables:\n  pay[1..3]: {rows: {1: 5, 2: 7, 3: 6}}\nchoices: {n: 1..4}"
    result = ask(text, solver, max="pay[n]")
    assert (result.verdict, result.witness.line.setup["n", ()]) == ("undefined", 4)


@both
@pytest.mark.parametrize("seed", range(4))
def test_a_contradiction_is_minimal(solver, seed):
    draw = random.Random(seed)
    rules = {f"r{n}": [(v, draw.random() < 0.5) for v in draw.sample(range(5), 2)] for n in range(30)}
    text = "format: 1\nchoices:\n  on[0..4]: bool\nrules:\n" + "".join(
        f"  {id}:\n    require: {' or '.join(f'on[{v}] == {t}' for v, t in either)}\n" for id, either in rules.items()
    )

    def can_hold(ids):
        return any(all(any(on[v] == t for v, t in rules[id]) for id in ids) for on in product((0, 1), repeat=5))

    result = ruleproof.check(ruleproof.load_text(text), solver=solver, timeout=600)
    (clash,) = [each.rules for each in result.findings if each.code == "contradiction"]
    assert not can_hold(clash)
    assert all(map(can_hold, combinations(clash, len(clash) - 1)))


@both
def test_optima_of_products_and_fractions(solver):
    text = "choices: {a: -6..6, b: -6..6}\nrules: {r: {require: a * a + b * b <= 30 and b != 0}}"
    legal = [(a, b) for a, b in product(range(-6, 7), repeat=2) if a * a + b * b <= 30 and b]
    assert ask(text, solver, max="a * b - a").value == max(a * b - a for a, b in legal)
    assert ask(text, solver, min="(a + 1) / b").value == min(Fraction(a + 1, b) for a, b in legal)


# 2**127 - 1 is prime, and no solver can show that by search.
HOPELESS = f"format: 1\nchoices: {{a: 2..{2**100}, b: 2..{2**100}}}\nclaims: {{c: {{never: a * b == {2**127 - 1}}}}}"
_draw = random.Random(1)
_weights = [[_draw.randrange(10**6) for _ in range(70)] for _ in range(7)]
MARKET_SPLIT = "format: 1\nchoices:\n  x[0..69]: bool\nclaims:\n  c:\n    never: " + " and ".join(
    " + ".join(f"{w} * x[{n}]" for n, w in enumerate(row)) + f" == {sum(row) // 2}" for row in _weights
)


@both
@pytest.mark.parametrize("text", [HOPELESS, MARKET_SPLIT], ids=["wide", "hard"])
def test_out_of_time_is_unknown(solver, text):
    result = ruleproof.check(ruleproof.load_text(text), solver=solver, timeout=0.3)
    assert (result.claims[0].verdict, result.claims[0].value, result.status()) == ("unknown", None, 3)


@both
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_stops_a_solver_cleanly(solver, tmp_path):
    (tmp_path / "rulebook.yaml").write_text(MARKET_SPLIT)
    script = f"""
import signal, sys, threading
from ruleproof.cli.main import main
from ruleproof.solver.backends import {"cpsat" if solver == "cpsat" else "z3_backend"} as adapter
signal.signal(signal.SIGINT, signal.default_int_handler)
stoppable = adapter.stoppable
def announced(work, stop, deadline):
    threading.Timer(0.2, print, ["solving"], {{"flush": True}}).start()
    return stoppable(work, stop, deadline)
adapter.stoppable = announced
sys.argv[1:] = ["check", ".", "--claim", "c", "--solver", "{solver}", "--timeout", "3000"]
main()
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline() == "solving\n"
        process.send_signal(signal.SIGINT)
        try:
            _, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, errors.strip()) == (130, "Stopped.")


def test_a_solver_that_will_not_stop_is_left_behind(tmp_path):
    (tmp_path / "rulebook.yaml").write_text(HOPELESS)
    script = """
import atexit, sys, threading
from ruleproof.cli.main import main
from ruleproof.solver.backends import backend, z3_backend
z3_backend.stoppable = lambda work, stop, deadline: backend.stoppable(threading.Event().wait, stop, deadline)
atexit.register(print, "shut down under a busy solver")
sys.argv[1:] = ["check", ".", "--claim", "c", "--solver", "z3", "--timeout", "3"]
main()
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 3 and ran.stdout.splitlines()[-1].startswith("1 claim: 1 unknown.")


def test_scalars_stay_as_written():
    rulebook = ruleproof.load_text("""
format: 1
sets: {Column: [4:1, NO, on, "null"]}
choices: {column: Column}
rules:
  21.1: {require: column != NO}
  21.10: {require: column != "4:1"}
""")
    assert list(rulebook.rules) == ["21.1", "21.10"]
    assert ruleproof.ask(rulebook, {"values": "column"}).value == ("on", "null")


def test_a_repeated_key_is_refused():
    with pytest.raises(ruleproof.RulebookError) as error:
        ruleproof.load_text("format: 1\nchoices:\n  x: d6\n  x: d8\n")
    assert error.value.mistakes[0].place.line == 4


def test_counting_and_odds_do_not_list():
    ways = [1]
    for _ in range(10):
        ways = [sum(ways[max(0, total - 6) : total]) for total in range(len(ways) + 6)]
    dice = "dice:\n  die[1..10]: d6"
    assert ask(dice, "auto", odds="sum(die[n] for n in range(1, 11)) >= 40").value == Fraction(sum(ways[40:]), 6**10)
    chits = "choices:\n  played[0..39]: bool\nrules:\n  ban:\n    for: {n: 0..4}\n"
    chits += "    require: not (played[2 * n] and played[2 * n + 1])"
    assert ask(chits, "auto", count="true").value == 3**5 * 2**30

"""Work is counted and dealt out in turns. The clock only stops a run, and the number of cores changes nothing."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from text_helpers import book

from ruleproof.model import limits
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.tuning import Tuning
from ruleproof.queries.check import lanes
from ruleproof.queries.check.run import check_by
from ruleproof.queries.workers import processes
from ruleproof.report.check.summary import check_json
from ruleproof.solver.answers import Bounded
from ruleproof.solver.backends.choice import backend
from ruleproof.solver.portfolio import Once, Portfolio, Search
from ruleproof.solver.terms.factory import Terms

FLAGS = Path(__file__).parents[1] / "games" / "forty-flags.yaml"


def needing(work, answer, log=None, *, resumes=True):
    done = [0]

    def advance(budget):
        done[0] *= resumes
        while done[0] < work:
            budget.spend(1)
            done[0] += 1
            log is None or log.append(answer)
        return answer

    return advance


def test_a_hard_search_starves_no_easy_one():
    log = []
    searches = [Search("", needing(10**9, "hard", log), 10), Search("", needing(1000, "easy", log), 10)]
    assert Portfolio(searches).first(Budget()) == "easy"
    assert log.count("hard") < 2000


def test_work_follows_the_weights_once_a_head_start_is_used():
    log = []
    searches = [Search("", needing(10**9, "a", log), 8, 4), Search("", needing(10**9, "b", log), 8, head_start=500)]
    with (budget := Budget()).allowance(100_000):
        Portfolio(searches).finish(budget)
    assert set(log[:490]) == {"b"}
    assert 2 <= log.count("a") / log.count("b") <= 8


def test_a_search_that_cannot_resume_loses_only_a_constant_factor():
    budget = Budget()
    assert (
        Portfolio([Search("", needing(5000, 1, resumes=False), 1), Search("", needing(10**9, 2), 1)]).first(budget) == 1
    )
    assert budget.spent < 8 * 5000


def test_only_a_limit_ends_a_search_and_what_is_known_is_put_together():
    def bounded(best, bound):
        def advance(budget):
            raise Bounded("a limit", (best, "example"), bound, depth=best)

        return Search("", advance, 10)

    with pytest.raises(Bounded, match="a limit") as caught:
        Portfolio([bounded(3, 9), bounded(5, 12)]).first(Budget())
    assert (caught.value.best[0], caught.value.bound, caught.value.depth) == (5, 9, 5)


def test_turns_are_saved_up_for_work_that_many_wait_for():
    budget, once = Budget(tuning=Tuning(solver_turn=10)), Once(needing(1000, "made", resumes=False))
    answers = []
    for _ in range(600):
        with suppress(Unfinished), budget.turn(10):
            answers.append(once.get(budget))
    assert answers[-1] == "made"
    assert budget.spent < 3000


def test_nothing_runs_past_an_allowance():
    with (budget := Budget()).allowance(100):
        Portfolio([Search("", needing(10**9, 1), 10**6)]).first(budget)
    assert budget.spent == 100


MIXED = """
sets: {Flag: 1..30}
state: {month: 0..40 = 0, "flag[Flag]": bool = false, gold: 0..60 = 0}
actions:
  wait: {when: "month < 35 or not flag[3]", roll: {d: d3}, do: "month += 1\\ngold += d"}
  raise: {pick: {f: Flag}, when: "not flag[f] and month < 20", do: "flag[f] = true"}
end: month == 40
known: {rich: {code: out-of-range, reason: so it is}}
claims:
  late: {possible: "month == 30 and flag[7] and not flag[8]"}
  early: {never: "month == 2 and gold > 6"}
  longest: {max: month}
  first: {min: month, given: gold >= 9}
"""


def checked(tuning=None, seconds=3000):
    result = check_by(Budget.after(seconds, tuning), book(MIXED), None, "auto", None, brief=False)
    return check_json(result), result.status()


EARLY_SPLIT = Tuning(alone=0, question_turn=5000)


@pytest.fixture(scope="module")
def usual():
    result, status = checked(EARLY_SPLIT)
    assert {each["id"]: each["value"] for each in result["claims"]} == {
        "late": True,
        "early": True,
        "longest": 40,
        "first": 3,
    }
    assert (status, result["unchecked"]) == (1, [])
    assert [each["code"] for each in result["findings"]] == ["stuck", "out-of-range"]
    return result, status


def test_a_clock_three_times_slower_and_a_single_core_give_the_very_same(usual, monkeypatch):
    """On a machine three times slower, the same work takes three times the seconds."""
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 3 * time.monotonic()))
    monkeypatch.setattr(lanes, "processor_count", lambda: 1)
    assert checked(EARLY_SPLIT, 9000) == usual


def test_so_does_a_second_process_that_is_lost_and_another_order_of_hashes(usual):
    script = """import json, test_portfolio as t
t.lanes.processor_count = lambda: 2
t.processes._START = "pass"
print(json.dumps(t.checked(t.EARLY_SPLIT)))"""
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    assert json.loads(subprocess.check_output([sys.executable, "-c", script], env=environment)) == json.loads(
        json.dumps(usual)
    )


def test_a_long_check_takes_a_second_process_from_python(monkeypatch):
    sent, send = [], processes.Worker.send
    monkeypatch.setattr(processes.Worker, "send", lambda *arguments: sent.append(arguments[3]) or send(*arguments))
    monkeypatch.setattr(lanes, "processor_count", lambda: 2)
    claims = "".join(f"\n  c{n}: {{in: s, max: t + x + {n}}}" for n in range(12))
    rulebook = book("choices: {x: 0..9}\nstate: {t: 0..40 = 0}\nactions: {go: {do: t += 1}}\nend: t == 40\n"
                    f"scenes: {{s: {{title: S}}}}\nclaims:{claims}")  # fmt: skip
    result = check_by(Budget(tuning=Tuning(alone=0)), rulebook, None, "auto", None, brief=True)
    assert [each.value for each in result.claims] == [49 + n for n in range(12)]
    assert len(sent) == 1 and len(sent[0]) == 12


def test_no_code_but_the_budget_reads_the_clock_to_choose():
    root = Path(limits.__file__).parents[1]
    waiting = ("processes.py", "pools.py", "lanes.py", "sweep/run.py")  # on other processes
    handing_on = ("random_games.py", "balance/trials.py")  # a time limit, to a replay or a worker
    for path in (path for folder in ("solver", "executor", "queries") for path in (root / folder).rglob("*.py")):
        if not path.as_posix().endswith((*waiting, *handing_on)):
            text = path.read_text()
            assert "import time" not in text, path
            assert "seconds_left" not in text or path.parent.name == "backends", path


def test_z3_forgets_no_constraint_wherever_a_turn_ends():
    class Stopping(Budget):
        def spend(self, work=10):
            if not next(self.calls):
                self.pause()

    for last in count():
        terms, budget = Terms(), Stopping()
        number, solver, budget.calls = terms.variable("n", 0, 9), backend("z3", terms), count(-last)
        solver.require(terms.at_most(number, 3))
        with suppress(Unfinished):
            assert solver.solve([terms.at_least(number, 5)], budget) is None
            break
        assert solver.solve([terms.at_least(number, 5)], Budget()) is None

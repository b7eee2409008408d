"""Wherever time runs out, each public function gives a result, and whatever that calls proved is right."""

from fractions import Fraction
from itertools import count
from types import SimpleNamespace

import pytest
from expansion_helpers import plan_at_once
from game_generator import seeds

import ruleproof
from ruleproof.model import limits
from ruleproof.report.best import best_lines
from ruleproof.report.check.summary import check_lines
from ruleproof.report.check.why import why_lines
from ruleproof.report.diff import diff_lines
from ruleproof.report.mend import mend_lines

WALK = """
format: 1
state: {at: 0..12 = 1}
define: {score: at == 12}
actions:
  walk: {roll: {d: d20}, do: "at = (at * 7 + d * d) % 13"}
  jump: {roll: {d: d20}, do: "at = (at * 3 + d * 11) % 13"}
end: at == 0 or at == 12
claims:
  top: {max: at}
  home: {odds: score}
"""
PACK = """
format: 1
sets: {Item: [Axe, Rope, Tent]}
tables: {"weight[Item]": {rows: {Axe: 3, Rope: 2, Tent: 4}}}
choices: {"packed[Item]": bool}
define: {score: "sum(weight[i] for i in Item if packed[i])"}
rules: {load: {require: score <= 6}}
claims: {top: {max: score}, both: {possible: "packed[Axe] and packed[Tent]"}}
"""
RAID = """
format: 1
state: {left: 0..2 = 2, score: 0..9 = 0}
actions:
  raid: {pick: {n: 1..2}, roll: {d: d3}, do: ["score += n * (d > n)", left -= 1]}
end: left == 0
"""
MARCH = """
format: 1
sets: {Space: [Camp, Ford, Mill]}
board: {spaces: Space, borders: [[Camp, Ford], [Ford, Mill]]}
state: {"held[s in Space]": bool = s == Camp, armies: 0..2 = 2, done: bool = false}
define: {score: "sum(held[s] for s in Space) - 1"}
expansions:
  march: {taken: held, pieces: armies, stop: done, roll: {die: d2}, do: ["held[target] = die == 2", armies -= die == 1]}
end: done
"""
walk, pack, raid, march = map(ruleproof.load_text, (WALK, PACK, RAID, MARCH))


def agrees(claim, value):
    assert claim.value == (None if claim.verdict == "unknown" else value)


def best(rulebook, highest, mean=None, target="1"):
    def run(timeout):
        found = ruleproof.best(rulebook, target=target, top=2, timeout=timeout)
        for answer, value in ((found.highest, highest), (found.mean, mean)):
            assert value is None or answer.verdict in ("unknown", "bounded") or answer.value == value
            assert value is None or (answer.value or 0) <= value <= (value if answer.bound is None else answer.bound)
        assert best_lines(found)

    return run


def check(timeout):
    result = ruleproof.check(walk, timeout=timeout)
    agrees(result.claims[0], 12)
    assert not result.findings and list(check_lines(result, walk))


def why(rulebook, condition):
    def run(timeout):
        result = ruleproof.why(rulebook, condition, timeout=timeout)
        agrees(result.claim, False)
        assert list(why_lines(result))

    return run


def combos(timeout):
    assert ruleproof.combos(pack, "packed", timeout=timeout).count in (None, 6)


def diff(before, after):
    def run(timeout):
        result = ruleproof.diff(before, after, timeout=timeout)
        assert result.verdict != "same" and list(diff_lines(result))

    return run


def mend(timeout):
    result = ruleproof.mend(pack, vary="weight", until="both", timeout=timeout)
    assert result.verdict != "impossible" and list(mend_lines(result))


def random_games(timeout):
    assert ruleproof.random_games(walk, 5, timeout=timeout).played <= 5


CALLS = {
    "best, with loops": best(walk, 1, target=None),
    "best, in play": best(raid, 4, Fraction(4, 3)),
    "best, of choices": best(pack, 6, 6),
    "best, of an expansion": best(march, 2, 1),
    "check": check,
    "ask": lambda timeout: agrees(ruleproof.ask(raid, {"mean": "score"}, timeout=timeout), Fraction(4, 3)),
    "why": why(pack, "score == 7"),
    "why, in play": why(raid, "score == 5"),
    "combos": combos,
    "diff": diff(pack, ruleproof.load_text(PACK.replace("<= 6", "<= 7"))),
    "diff, in play": diff(raid, ruleproof.load_text(RAID.replace("d > n", "d > n or score == 2"))),
    "mend": mend,
    "random_games": random_games,
    "html_report": lambda timeout: ruleproof.html_report(pack, timeout=timeout).index("</html>"),
}


@pytest.mark.parametrize("name", CALLS)
def test_time_runs_out_after_any_number_of_looks_at_the_clock(name, monkeypatch):
    plan_at_once(monkeypatch)

    def run(clock, timeout):
        looks = count()
        monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: clock(next(looks))))
        CALLS[name](timeout)
        return next(looks)

    needed, steps = run(lambda _: 0, 600), len(seeds(12 if name.endswith(("loops", "play")) else 3))
    for last in sorted({needed * step // steps for step in range(steps)}):
        run(lambda look, last=last: 1e6 * (look > last), 600)  # all at once
        run(lambda look: look / 1000, (last * 2 + 1) / 1000)  # bit by bit, at other places

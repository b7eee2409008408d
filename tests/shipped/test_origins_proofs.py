"""The proofs on final positions of Origins of World War II, and its last placement, worked out a second way."""

from dataclasses import replace
from functools import cache
from itertools import product

import origins_by_hand as by_hand
import pytest
import yaml
from origins_by_hand import AREAS, CHARTS, PFS
from variant_helpers import VARIANTS, answers

from ruleproof.formats.load import load
from ruleproof.queries.check.run import check

loaded = cache(load)


def board_of(witness):
    board = {area: {} for area in AREAS}
    for (name, key), kind in witness.line.setup.items():
        if name == "counter" and kind != "Nothing":
            board[key[1]][key[0]] = kind
    return board


@pytest.mark.parametrize("target", CHARTS)
def test_final_positions(target):
    nations, pfs = list(CHARTS[target]), PFS[target.removesuffix("/errata")]
    optima = {f"{nation.lower()}-maximum": by_hand.highest_sum(target, [nation]) for nation in nations} | {
        "most-at-maximum": max(size for size in range(1, 6) if by_hand.reach_together(target, size)),
        "germany-margin": by_hand.widest_margin(target),
        "largest-total": by_hand.highest_sum(target, nations),
    }
    decisive = by_hand.least_decisive_score(target)
    wanted = optima | {f"{id}-in-budget": value for id, value in optima.items()}
    wanted |= dict.fromkeys(["decisive-victory-possible", "decisive-victory-in-budget"], decisive is not None)
    wanted |= {"germany-pf-total": sum(pfs["Germany"])}
    wanted |= {"least-decisive-score": decisive} if "least-decisive-score" in loaded(target).claims else {}
    results = answers(loaded(target), wanted)
    assert {id: each.value for id, each in results.items()} == wanted
    assert {each.verdict for each in results.values()} == {"holds"}

    # Brute force ignores the budgets, so it gives only a ceiling. A position that can be paid for reaches it.
    boards = {id: board_of(results[f"{id}-in-budget"].witness) for id in optima}
    for board in boards.values():
        assert all(counters in by_hand.layouts(target, area) for area, counters in board.items())
        assert all(5 * sum(nation in each for each in board.values()) <= sum(pfs[nation]) for nation in nations)
    scores = {id: by_hand.scores(target, board) for id, board in boards.items()}
    assert sum(scores["largest-total"].values()) == optima["largest-total"]
    assert list(scores["most-at-maximum"].values()).count(25) == optima["most-at-maximum"]
    assert scores["germany-margin"].pop("Germany") - max(scores["germany-margin"].values()) == optima["germany-margin"]
    assert all(scores[f"{nation.lower()}-maximum"][nation] == 25 for nation in nations)


def test_who_can_reach_their_maximum_together():
    assert by_hand.reach_together("origins-marvin", 3) == [("USA", "France", "Britain")]
    assert [pair for pair in by_hand.reach_together("origins-marvin", 2) if {"Russia", "Germany"} & {*pair}] == [
        ("Russia", "Germany")
    ]
    assert by_hand.reach_together("origins-six", 2) == [
        ("Italy", "France"),
        ("Italy", "Britain"),
        ("France", "Britain"),
    ]
    results = answers(loaded("origins-marvin"), ["west-at-maximum", "east-at-maximum", "never-east-and-west"])
    results |= answers(loaded("origins-six"), ["entente-at-maximum", "others-at-maximum-only-alone"])
    assert all(each.value is True for each in results.values())


def findings_without_play(target, scenes):
    book = loaded(target)
    kept = {name: book.scenes[name] for name in scenes}
    result = check(replace(book.scenes["charts"], scenes=kept, claims={}, known=book.known), timeout=600)
    assert not result.unchecked
    return result.findings


def test_the_findings_are_the_faults_of_the_text():
    findings = findings_without_play("origins-six", ["final", "conflict", "tournament", "peeking"])
    assert all(each.known for each in findings)
    assert {(each.code, each.subjects[0]) for each in findings if each.code in ("gap", "conflict", "missing")} == {
        *(("gap", "loss"), ("gap", "winner"), ("conflict", "loss"), ("conflict", "loses_pfs"), ("missing", "halving"))
    }
    assert sum(each.code == "blank" for each in findings) == 3
    tie = next(each for each in findings if each.subjects[0] == "winner")
    scores = by_hand.scores("origins-six", board_of(tie.witness))
    german, second, third = scores.pop("Germany"), *sorted(scores.values(), reverse=True)[:2]
    assert german - 17 >= second == third
    assert [each.code for each in findings_without_play("origins-weimar", []) if "USA" in each.subjects] == ["shifted"]


@pytest.mark.parametrize("target", ["origins", *PFS])
def test_the_errata_leave_no_finding(target):
    scenes = ["final", "conflict", "tournament", "peeking"] if target == "origins-six" else []  # the mends are shared
    assert not loaded(f"{target}/errata").known
    assert not findings_without_play(f"{target}/errata", scenes)


def best_last_placement(position):
    """For each area, the fewest PFs that buy each counter; then every way to spend Germany's 30."""
    options = []
    for area in AREAS:
        held = {nation: own[area] for nation, own in position["held"].items() if area in own}
        rivals = [own[area] for nation, own in position["pf"].items() if nation != "Germany" and area in own]
        ways = {0: held}
        for kind, placed in product(["Understanding", "Control"], range(31)):
            left = position["pf"]["Germany"].get(area, 0) + placed
            for stack in rivals:
                left = left - by_hand.formula(6, left, stack)[0] if left > stack else 0
            after = {n: k for n, k in held.items() if kind == "Understanding" or k == "Control"} | {"Germany": kind}
            lone_rival = kind == "Control" and 1 in rivals
            closed = placed and area in PFS["origins-marvin"] and "Control" in held.values()
            allowed = after in by_hand.layouts("origins-marvin", area) and not lone_rival and not closed
            if left >= 5 and allowed and after not in ways.values():
                ways[placed, kind] = after
        points = {way: by_hand.area_points("origins-marvin", "Germany", area, after) for way, after in ways.items()}
        options.append([(way and way[0], worth) for way, worth in points.items()])
    return max(sum(worth for _, worth in picks) for picks in product(*options) if sum(cost for cost, _ in picks) <= 30)


def test_the_last_placement(cli):
    position = yaml.safe_load((VARIANTS / "origins-marvin" / "positions" / "last-placement.yaml").read_text())
    result = cli("best", "origins-marvin", "--position", "last-placement", "--json", "--timeout", 600).json
    assert (result["highest"]["verdict"], result["highest"]["value"]) == ("proved", best_last_placement(position))
    assert result["target"]["verdict"] == "proved"

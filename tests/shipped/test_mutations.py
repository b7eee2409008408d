"""Change a ban, a cell or a border in a copy of a shipped variant, and the answers move as brute force says."""

import csv

import chits_by_hand as chits
import origins_by_hand as origins
import pytest
from variant_helpers import VARIANTS, changed_copy, values

from ruleproof.formats.load import load


def chit_answers(bans, cancels):
    every = chits.setups(bans)
    return chits.counts(bans, cancels) | {
        "bef-arrival-never-conflicts": all(len(chits.bef_arrivals(chits.in_effect(p, cancels))) < 2 for p in every),
        "cancel-order-never-matters": all(len(chits.endings(played, cancels)) == 1 for played in every),
    }


@pytest.mark.parametrize(
    ("old", "new", "ban", "cancellation"),
    [
        ("      A6: {A5: true}\n", "", "A5 A6", ""),
        ("A7: {A5: true, A6: true}", "A7: {A6: true}", "A5 A7", ""),
        ("C7: {C2: true}", "C7: {C2: true, C9: true}", "C7 C9", ""),
        ("C10: {C5: true, C6: true, C7: true}", "C10: {C5: true, C6: true}", "C7 C10", ""),
        ("C7: {A5: true, A6: true}", "C7: {A5: true}", "", "C7 A6"),
        ("A7: true, A10: true}", "A7: true, A10: true, A1: true}", "", "C10 A1"),
    ],
)
def test_a_ban_or_a_cancellation_is_switched(tmp_path, old, new, ban, cancellation):
    bans = chits.BANS ^ ({frozenset(ban.split())} if ban else set())
    cancels = chits.CANCELS ^ ({tuple(cancellation.split())} if cancellation else set())
    wanted = chit_answers(bans, cancels)
    assert wanted != chit_answers(chits.BANS, chits.CANCELS)
    assert values(load(changed_copy("chits", tmp_path, "choosing.yaml", old, new)), wanted) == wanted


def origins_answers(chart):
    nations = list(origins.CHARTS[chart])
    return {
        "germany-margin": origins.widest_margin(chart),
        "largest-total": origins.highest_sum(chart, nations),
        "decisive-victory-possible": origins.least_decisive_score(chart) is not None,
        "every-maximum-is-25": all(origins.highest_sum(chart, [nation]) == 25 for nation in nations),
    }


@pytest.mark.parametrize(
    ("variant", "file", "old", "new", "nation", "area", "word"),
    [
        ("origins-marvin", "objectives.csv", "Romania,C - 3,C - 2", "Romania,C - 3,U - 2", "Germany", "Romania", "U2"),
        ("origins-marvin", "objectives.csv", "Poland,NC - 4", "Poland,NU - 4", "USA", "Poland", "NU4"),
        (
            "origins-weimar",
            "objectives-east.csv",
            "Rhineland,-,C - 4",
            "Rhineland,-,C - 7",
            "Germany",
            "Rhineland",
            "C7",
        ),
        ("origins-six", "objectives.csv", "Austria,,,C - 4", "Austria,,C - 4,C - 4", "Russia", "Austria", "C4"),
    ],
)
def test_an_objective_is_changed(tmp_path, monkeypatch, variant, file, old, new, nation, area, word):
    column = origins.CHARTS[variant][nation].split()
    column[origins.AREAS.index(area)] = word
    monkeypatch.setitem(origins.CHARTS, new, origins.CHARTS[variant] | {nation: " ".join(column)})
    wanted = origins_answers(new)
    assert wanted != origins_answers(variant)
    assert values(load(changed_copy(variant, tmp_path, file, old, new)), wanted) == wanted


EMPIRES = """
format: 1
extends: rulebook.yaml
remove: [scenes, claims]
choices:
  taken[Land]: bool
rules:
  from-the-levant:
    require: taken[Levant] and sum(taken[s] for s in Land) == 4 and connected(s for s in Land if taken[s])
claims:
  richest: {max: "sum(taken[s] for s in Land if resource[s])"}
  widest: {max: "sum(any(taken[s] for s in Land if area[s] == a) for a in Area)"}
  reach: {max: "sum(distance(Levant, s) <= 2 for s in Land)"}
"""


def board_answers(folder):
    """Every empire of four Lands that takes in the Levant, grown one Land at a time."""
    spaces, borders = (
        list(csv.DictReader((folder / name).read_text().splitlines())) for name in ("spaces.csv", "borders.csv")
    )
    lands = {row["space"]: row for row in spaces if row["kind"] == "land"}
    links = [pair for row in borders for pair in ((row["from"], row["to"]), (row["to"], row["from"]))]

    def around(some):
        return {to for start, to in links if start in some}

    empires = {frozenset({"Levant"})}
    for _ in range(3):
        empires = {empire | {land} for empire in empires for land in around(empire) - empire if land in lands}
    return {
        "richest": max(sum(lands[land]["resource"] == "true" for land in empire) for empire in empires),
        "widest": max(len({lands[land]["area"] for land in empire}) for empire in empires),
        "reach": len(lands.keys() & (around({"Levant"}) | around(around({"Levant"})))),
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Arabian Peninsula,Palestine,", "Levant,Hindu Kush,"),
        ("Arabian Peninsula,Lower Tigris,", "Levant,Albion,"),
    ],
)
def test_a_border_is_moved(tmp_path, old, new):
    copy = changed_copy("hotw", tmp_path, "borders.csv", old, new)
    (copy / "empires.yaml").write_text(EMPIRES)
    wanted = board_answers(copy)
    assert wanted != board_answers(VARIANTS / "hotw")
    assert values(load(copy / "empires.yaml"), wanted) == wanted

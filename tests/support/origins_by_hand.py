"""Origins of World War II in plain Python, from the published text. It reads none of the shipped files."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import floor

AREAS = [
    *("Alsace-Lorraine", "Austria", "Baltic States", "Britain", "Czechoslovakia", "France", "Germany"),
    *("Italy", "Poland", "Rhineland", "Romania", "Russia", "USA"),
]
# One word for each area: the goal, and its points. E is "either", printed as C/U.
CHARTS = {
    "origins-marvin": {
        "USA": "- NC1 NC2 U4 NC3 U4 U2 U2 NC4 - U1 U2 -",
        "France": "C4 U1 U1 U3 E2 - E2 E2 U3 E2 U1 U2 U2",
        "Britain": "- U2 U2 - U2 U4 E3 E2 U3 - U1 U2 U4",
        "Russia": "E2 E1 C4 U2 E2 U2 E3 - C3 E2 C3 - U1",
        "Germany": "E2 C4 C2 U1 C2 U1 - E1 C2 C5 C2 U2 U1",
    },
    "origins-weimar": {
        "USA": "- NU2 NC4 NU2 NU1 NU2 NU2 - NC5 NU2 - NU2 NU3",
        "France": "C3 U3 U1 U2 U1 - U3 U1 U3 C2 U2 U2 U2",
        "Britain": "- U2 U3 - U3 U4 U2 U1 U4 U1 - U1 U4",
        "Russia": "- U1 C6 U1 U1 U1 U1 - C6 - C4 - U4",
        "Germany": "- C3 U2 U2 U2 U3 - U1 C2 C4 U2 U3 U1",
    },
    "origins-six": {
        "USA": "- NC2 NC4 NU2 NC4 NU2 NU2 - NC5 NC2 - NU2 -",
        "Italy": "- NC4 - U5 NC2 U4 U3 - - U2 NC1 - -",
        "France": "C6 U1 - U4 U2 - U2 U2 U2 U3 U1 U2 -",
        "Britain": "- - - - U2 U6 U3 U3 U3 - - U3 U5",
        "Russia": "- - C5 U2 U3 U2 U6 - C4 - C3 - -",
        "Germany": "C1 C4 C2 U1 C3 U1 - U1 C3 C5 C2 U2 -",
    },
}
SCENARIOS = list(CHARTS)
CHARTS["origins-weimar/errata"] = CHARTS["origins-weimar"] | {"Germany": "- C3 E2 U2 U2 U3 - U1 C2 C4 E2 U3 U1"}
PFS = {
    "origins-marvin": {
        "USA": [3, 5, 8, 12, 15, 18],
        "France": [6, 8, 10, 12, 15, 18],
        "Britain": [8, 10, 12, 15, 18, 21],
        "Russia": [6, 8, 10, 14, 16, 18],
        "Germany": [10, 14, 18, 22, 26, 30],
    },
    "origins-weimar": {
        "USA": [2, 4, 6, 8, 10, 12],
        "France": [4, 8, 12, 16, 20, 24],
        "Britain": [8, 10, 12, 14, 16, 18],
        "Russia": [6, 8, 10, 12, 14, 16],
        "Germany": [6, 10, 14, 18, 22, 26],
    },
    "origins-six": {
        "USA": [3, 5, 7, 9, 11, 13],
        "Italy": [8, 10, 12, 12, 12, 12],
        "France": [5, 7, 9, 11, 13, 15],
        "Britain": [8, 10, 12, 14, 16, 18],
        "Russia": [6, 8, 10, 12, 14, 16],
        "Germany": [12, 16, 20, 24, 28, 32],
    },
}
ITALY_NOTES = {"France": "Germany", "Germany": "Russia"}  # the area, and whose Understanding must not be there
DECISIVE = {"Poland": "Control", "Romania": "Control", "Baltic States": "Control", "Britain": "", "France": ""}


def cell(scenario, nation, area):
    word = CHARTS[scenario][nation].split()[AREAS.index(area)]
    return ("-", 0) if word == "-" else (word[:-1], int(word[-1]))


def area_points(scenario, nation, area, counters):
    """`counters` maps each nation that has one in the area to its kind."""
    goal, points = cell(scenario, nation, area)
    own = counters.get(nation)
    met = {
        "U": own == "Understanding" or (own == "Control" and area in CHARTS[scenario]),
        "C": own == "Control",
        "E": own is not None,
        "NC": "Control" not in counters.values(),
        "NU": "Understanding" not in counters.values(),
    }
    note = nation == "Italy" and area in ITALY_NOTES and counters.get(ITALY_NOTES[area]) != "Understanding"
    return points * met.get(goal, False) + 2 * note


def scores(scenario, board):
    return {n: sum(area_points(scenario, n, a, board.get(a, {})) for a in AREAS) for n in CHARTS[scenario]}


@cache
def layouts(scenario, area):
    """Every way in which one area can end."""
    visitors = [nation for nation in CHARTS[scenario] if nation != area]
    claimants = [nation for nation in visitors if cell(scenario, nation, area)[0] in "CE"]
    understood = [dict.fromkeys(some, "Understanding") for n in range(7) for some in combinations(visitors, n)]
    return understood + [dict.fromkeys(some, "Control") for n in (1, 2) for some in combinations(claimants, n)]


def highest_sum(scenario, nations):
    return sum(
        max(sum(area_points(scenario, n, area, counters) for n in nations) for counters in layouts(scenario, area))
        for area in AREAS
    )


def reach_together(scenario, size):
    groups = combinations(CHARTS[scenario], size)
    return [group for group in groups if highest_sum(scenario, group) == 25 * size]


def widest_margin(scenario):
    """Keeps, area by area, only the leads over each rival that no other position beats throughout."""
    rivals = [nation for nation in CHARTS[scenario] if nation != "Germany"]
    leads = {(0,) * len(rivals)}
    for area in AREAS:
        gains = _unbeaten(
            tuple(area_points(scenario, "Germany", area, each) - area_points(scenario, n, area, each) for n in rivals)
            for each in layouts(scenario, area)
        )
        leads = _unbeaten(tuple(map(sum, zip(lead, gain, strict=True))) for lead in leads for gain in gains)
    return max(map(min, leads))


def _unbeaten(vectors):
    vectors = set(vectors)
    return {v for v in vectors if not any(v != w and all(map(int.__le__, v, w)) for w in vectors)}


def least_decisive_score(scenario):
    """None if the chart does not allow the Decisive German Victory."""
    total = 0
    for area, kind in DECISIVE.items():
        fitting = [c for c in layouts(scenario, area) if (c == {"Germany": kind} if kind else "Germany" in c)]
        if not fitting:
            return None
        total += min(area_points(scenario, "Germany", area, counters) for counters in fitting)
    return total


def nearest(number):
    return floor(number + Fraction(1, 2))


def formula(turn, larger, smaller):
    """What the larger and the smaller force lose. None where the text says two things."""
    if turn > 2:
        return nearest(Fraction(smaller**2, larger)), smaller if smaller > 1 else 0
    return nearest(Fraction(smaller**2, 2 * larger)), smaller - smaller // 2 if smaller > 1 else None

"""Last turns on a small map, written in the many ways that bear on dominance and on which moves commute."""

from random import Random

SPENDING = [  # the state, what a step needs, and what it does
    ("0..2 = 2", "mp[u] >= entry[h]", "mp[u] = 0 if zone(h) else mp[u] - entry[h]"),
    ("0..2 = 2", "mp[u] > 0", "mp[u] = max(0, mp[u] - entry[h])"),
    ("0..2 = 0", "mp[u] + entry[h] <= 2", "mp[u] += entry[h]"),
    ("0..2 = 2", "mp[u] == 2 or mp[u] == entry[h]", "mp[u] -= entry[h]"),
    ("0..1 = 0", "not mp[u]", "mp[u] = 1"),
    ("0..1 = 1", "mp[u] >= entry[h] - 1", "mp[u] -= entry[h] - 1"),  # a step may be free
]
BLOCKING = [
    "not any(steps[v] > 0 and at[v] == h for v in Unit)",
    "not any(steps[v] > 0 and at[v] == h for v in Unit)",
    "not any(at[v] == h for v in Foe)",
    "not any(at[v] == h for v in Unit) and any(adjacent(at[v], at[u]) for v in Unit)",  # only beside another
]
SCORES = [
    "sum(2 - steps[v] for v in Foe)",
    "sum(2 - steps[v] for v in Foe) - sum(2 - steps[u] for u in Ours)",
    "sum(2 - steps[v] for v in Foe) + (at[A] == prize) - 4",
    "sum(2 - steps[v] for v in Foe) / 3 + sum(at[u] == prize for u in Ours)",
    "sum(2 - steps[v] for v in Foe) + mp[A]",
    "2 * (steps[X] == 0) - mp[B] + (at[B] == prize)",
]


def skirmish(seed):
    random = Random(seed)
    pick = random.choice
    state, needs, spends = pick(SPENDING)
    ours, foes = ["A", "B", "C"][: pick([2, 2, 3]) - (needs.endswith("- 1"))] or ["A"], ["X", "Y"][: pick([1, 2])]
    ours = ours if len(ours) > 1 else ["A", "B"]
    spaces = [100 * column + row for column in (1, 2, 3) for row in (1, 2, 3)][: 9 - 3 * (len(ours) > 2)]
    homes = random.sample(spaces, len(ours + foes))
    has_phases, defender = pick([True, True, False]), pick(["Red", "Red", "Blue"])
    book = {
        "format": 1,
        "board": {"spaces": "Hex", "grid": "hex", "columns": len(spaces) // 3, "rows": 3},
        "sets": {"Unit": ours + foes, "Ours": ours, "Foe": foes, "Side": ["Red", "Blue"]},
        "tables": {
            "entry[Hex]": {"rows": {space: pick([1, 1, 2]) for space in spaces}},
            "home[Unit]": {"type": "Hex", "rows": dict(zip(ours + foes, homes, strict=True))},
        },
        "state": {
            "at[Unit]": {"type": "Hex", "start": "home"},
            "steps[Unit]": "0..2 = 2",
            "mp[Ours]": state,
            "fought[Foe]": "bool = false",
            "phase": "0..3 = 0",
            "loser": "Foe = X",
        },
        "define": {
            "prize": pick(spaces),
            "zone(h)": "any(steps[v] > 0 and adjacent(at[v], h) for v in Foe)",
            "power(d)": "sum(steps[u] for u in Ours if adjacent(at[u], at[d]))",
            "score": pick(SCORES),
        },
        "actions": {
            "move": {
                "by": "Red",
                "pick": {"u": "Ours", "h": "neighbours(at[u])"},
                "when": f"phase == 0 and steps[u] > 0 and ({needs}) and {pick(BLOCKING)}",
                "do": ["at[u] = h", spends],
            },
            "attack": {
                "by": "Red",
                "pick": {"d": "Foe"},
                "when": f"phase == {int(has_phases)} and not fought[d] and power(d) > 0",
                "roll": {"die": pick(["d3", "d4"])},
                "do": f"if die != {pick([0, 0, 2])}:\n"  # on which it is rolled again
                "    fought[d] = true\n"
                "    if die + power(d) >= 5:\n        steps[d] -= 1\n        loser = d\n        phase = 2\n"
                "    elif die == 1:\n        steps[A] = max(0, steps[A] - 1)\n",
            },
            "retreat": {
                "by": defender,
                "pick": {"h": "neighbours(at[loser])"},
                "when": "phase == 2 and not any(at[v] == h for v in Unit)",
                "do": ["at[loser] = h", f"phase = {int(has_phases)}"],
            },
            "stop": {
                "by": "Red",
                "when": pick(["phase < 2", "phase < 2", "phase < 2 and (phase == 1 or at[A] != home[A])"]),
                "do": f"phase = 1 if phase == 0 and {has_phases} else 3" + pick(["", "\nmp[A] = 0"]),
            },
        },
        "end": pick(["phase == 3", "phase == 3", "phase == 3 or at[B] == prize"]),
    }
    if pick([0, 1, 1]):
        book["actions"]["lost"] = {"by": defender, "when": "phase == 2", "do": ["steps[loser] = 0", "phase = 1"]}
    if pick([0, 0, 1]):
        book["triggers"] = {"mine": {"when": f"at[A] == {pick(spaces)} and steps[B] == 2", "do": "steps[B] = 1"}}
    if pick([0, 0, 0, 1]):
        book["choices"] = {"help": "0..1"}
        book["dice"] = {"mud": "d2"}
        book["define"]["power(d)"] += " + help * (2 * mud - 3)"
    if pick([0, 0, 0, 1]):
        book["known"] = {"k": {"code": "out-of-range", "reason": "Wanted."}}
        book["actions"]["move"]["do"].append("steps[u] += h == prize")
    return book

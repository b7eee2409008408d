"""Turn order, swaps, loops over several names and lists in cells, against Python."""

from itertools import combinations, product
from pathlib import Path

import pytest
from text_helpers import answers, book, refusal, under_caret

import ruleproof
from ruleproof import Game

SEATS = ["Ann", "Bob", "Cy", "Di"]


@pytest.mark.parametrize(("word", "way"), [("next", 1), ("previous", -1)])
def test_turn_order_goes_round_and_skips_those_who_are_out(word, way):
    rulebook = book(f"sets: {{Seat: {SEATS}}}\nchoices: {{p: Seat, 'alive[Seat]': bool, n: 2..4}}")
    for at, alive in product(range(4), product([False, True], repeat=4)):
        setup = {"p": SEATS[at], "n": 2 + at % 3} | {f"alive[{s}]": each for s, each in zip(SEATS, alive, strict=True)}
        game, onwards = Game(rulebook, setup), [(at + way * n) % 4 for n in range(1, 5)]
        assert game.value(game.start, f"{word}(p)") == SEATS[onwards[0]]
        assert game.value(game.start, f"{word}(n)") == 2 + (at % 3 + way) % 3
        assert game.value(game.start, f"{word}(Ann, [Cy, Ann, Di])") == ("Di" if way == 1 else "Cy")
        living = next((SEATS[each] for each in onwards if alive[each]), None)
        assert game.value(game.start, f"{word}(p, (s for s in Seat if alive[s]))") == living


ROUND = """
sets: {Seat: [A, C, B], Player: [A, B, C], Ally: [A, C]}
state: {mover: Player = A, got: Player = A}
tables: {"owner[d2]": {rows: {1: A, 2: C}}}
define: {"after(p)": next(p), "round_of(p, ring)": "next(p, ring)"}
actions: {go: {pick: {x: [next(mover)]}, do: got = x}}
end: got != A
claims: {c: {values: "%s", at: end}}
"""


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("got", "B"),
        ("after(mover)", "B"),
        ("round_of(A, Player)", "B"),
        ("round_of(B, [A, B, C])", "C"),
        ("round_of(B, [B, A, C])", "A"),
        ("next(A, (p for p in [B, A, C] if p != mover))", "C"),
    ],
)
def test_a_define_goes_round_the_same_set_as_its_caller(asked, meant):
    assert answers(book(ROUND % asked)) == {"c": (meant,)}


@pytest.mark.parametrize("asked", ["after(A)", "next(owner[1])", "after(owner[1])"])
def test_the_set_to_go_round_is_never_guessed(asked):
    assert "It is not clear which set" in refusal(ROUND % asked).message


@pytest.mark.parametrize("do", ["both = [a, b]; got = both[1]", "got = max(both[1] for both in [[a, b], [b, a]])"])
def test_a_list_of_numbers_has_no_keys(do):
    text = "state: {got: 0..6 = 0}\nactions: {go: {roll: {a: d6, b: d6}, do: '%s'}}"
    assert refusal(text % do).message == "both is a collection, and has no keys."


def test_nobody_left_is_told_so():
    rulebook = book(f"sets: {{Seat: {SEATS}}}\nclaims: {{c: {{max: 'next(Ann, (s for s in Seat if false))'}}}}")
    assert "asks for the next in (s for s in Seat if false), which is empty" in ruleproof.check(rulebook).claims[0].note


@pytest.mark.parametrize(
    "do",
    [
        "a, b = b, a",
        "a, b, row[a] = b, row[b], a",
        "x, y = a + b, 1\na = x % 3\nb = y",
        "for x, y in [(a, b), (b, 2), (0, a)]:\n  row[x] = y\n  a = y",
        "for x, y in pairs(Spot):\n  if row[x] > row[y]:\n    row[x], row[y] = row[y], row[x]",
        "a = sum(x * row[y] for x, y in [(1, a), (2, b)] if x != y) % 3",
        "b = sum(x * y + row[x] for x, y in pairs([s for s in Spot if s != a])) % 3",
        "for x, y in steps:\n  row[x] = y",
    ],
)
def test_swaps_and_loops_mean_what_they_do_in_python(do):
    code, ends = "a + 3 * b + 9 * row[0] + 27 * row[1] + 81 * row[2]", set()
    for a, b in product(range(3), repeat=2):
        names = {"a": a, "b": b, "row": [2, a, 0], "Spot": range(3), "steps": [(0, 1), (2, b)]}
        exec(do, names := names | {"pairs": lambda each: combinations(each, 2)})
        ends.add(eval(code, names) + 1000 * (3 * a + b))
    rulebook = book(
        f"""
sets: {{Spot: 0..2}}
choices: {{a0: Spot, b0: Spot}}
state: {{a: Spot = a0, b: Spot = b0, "row[s in Spot]": Spot = 2 if s == 0 else a0 if s == 1 else 0, done: bool = false}}
define: {{steps: [[0, 1], [2, b]]}}
actions: {{go: {{do: [{do!r}, done = true]}}}}
end: done
claims: {{ends: {{values: "{code} + 1000 * (3 * a0 + b0)", at: end}}}}
""".replace(repr(do), '"' + do.replace("\n", "\\n") + '"')
    )
    assert answers(rulebook) == {"ends": tuple(sorted(ends))}


def test_a_tuple_may_hold_a_member_beside_a_number():
    rulebook = book(f"""
sets: {{Seat: {SEATS}}}
choices: {{p: Seat}}
claims: {{c: {{values: "sum(n for who, n in [(Ann, 3), (Cy, 4), (Ann, 5)] if who == p)"}}}}
""")
    assert answers(rulebook) == {"c": (0, 4, 8)}


SHOP = """
sets: {{Good: [Wood, Ore, Red Clay], Building: [Road, Hut, Keep, Camp]}}
{}
state:
  hand: {{pile: Good, start: [Wood, Wood, Ore, Red Clay]}}
  bank: {{pile: Good}}
  built: 0..1 = 0
actions:
  build:
    pick: {{b: {}}}
    when: all(hand[g] >= sum(x == g for x in {cost}) for g in {cost})
    do: ["move({cost}, hand, bank)", built = 1]
end: built == 1
claims: {{paid: {{values: "len(bank) + 10 * bank[Wood]", at: end}}}}
"""
ROWS = "{Road: [Wood, Red Clay], Hut: [Wood, Wood, Ore], Keep: [Ore, Ore]}"


@pytest.mark.parametrize(
    ("section", "over", "cost"),
    [
        (f"tables: {{'cost[Building]': {{type: Good, default: [], rows: {ROWS}}}}}", "Building", "cost[b]"),
        ("tables: {'cost[Building]': {type: Good, several: true, file: cost.csv}}", "Building", "cost[b]"),
        ("lists: {menu: {file: cost.csv, columns: {cost: {type: Good, several: true}}}}", "menu", "b.cost"),
    ],
)
def test_a_list_in_a_cell_can_be_paid_from_a_pile(tmp_path, section, over, cost):
    Path(tmp_path, "cost.csv").write_text(
        'Building,Cost\nRoad,"Wood, Red Clay"\nHut,Wood x2; Ore\nKeep,Ore Ore\nCamp,-\n'
    )
    rulebook = ruleproof.load_text(SHOP.format(section, over, cost=cost), folder=tmp_path)
    result = ruleproof.check(rulebook)
    assert (result.claims[0].value, result.findings) == ((0, 12, 23), ())


BASE = "sets: {Seat: [Ann, Bob], Few: [Ann]}\nstate: {a: 0..1 = 0, b: 0..1 = 0}\n"
DO = BASE + "actions: {go: {do: '%s'}}"


@pytest.mark.parametrize(
    ("text", "caret", "words"),
    [
        (DO % "a, b = 1", "1'", "needs as many values"),
        (DO % "for x, y in Seat: a = 1", "Seat:", "does not hold tuples"),
        (DO % "for x, y in [(1, 2), (1, 2, 3)]: a = x + y", "[(1", "has 3 values"),
        (DO % "for x, x in pairs(Seat): a = 1", "x, x", "several different ones"),
        (DO % "a = len(pairs([a, b]))", "pairs", "may repeat"),
        (DO % "a = next(a + 1)", "a + 1", "Name the set"),
        (DO % "a = next(Seat)", "next", "Write next(member)"),
    ],
)
def test_mistakes(text, caret, words):
    mistake = refusal(text)
    assert under_caret(mistake).startswith(caret) and words in str(mistake)

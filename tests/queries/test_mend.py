"""`mend` against brute force over games that are written out again in plain Python."""

import operator
import random
from itertools import product

import pytest
import yaml
from text_helpers import soon

from ruleproof.formats.load import load_text
from ruleproof.model.source import RulebookError
from ruleproof.model.values import Domain
from ruleproof.model.witness import Line, Move
from ruleproof.queries.check.run import check
from ruleproof.queries.mend.run import mend
from ruleproof.solver.engines.repair.sketch import Sketch
from ruleproof.solver.engines.repair.unknowns import OpenCell, Unknowns
from ruleproof.solver.terms.term import evaluate

CARDS = ["Spy", "Fleet", "Levy"]
SUITS = ["Red", "Blue", "Gold"]
TESTS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


def hands(tables):
    """Every situation of the game without play."""
    for played in product((False, True), repeat=3):
        held = [card for card, is_played in zip(CARDS, played, strict=True) if is_played]
        spent = sum(tables["cost"][card] for card in held)
        if held and spent <= 5 and sum(tables["rare"][card] for card in held) <= 1:
            reds = sum(tables["suit"][card] == "Red" for card in held)
            yield from ({"n": spent + reds * wind, "flag": "Spy" in held, "key": played} for wind in (1, 2))


HANDS = {
    "choices": {"played[Card]": "bool"},
    "dice": {"wind": "d2"},
    "define": {
        "spent": "sum(cost[c] for c in Card if played[c])",
        "n": "spent + wind * sum(played[c] and suit[c] == Red for c in Card)",
        "flag": "played[Spy]",
    },
    "rules": {
        "1": {"require": "any(played[c] for c in Card) and spent <= 5"},
        "2": {"require": "sum(played[c] and rare[c] for c in Card) <= 1"},
    },
}


def purchases(tables):
    """Every situation of the game with play."""
    seen = [(frozenset(), 5, 0)]
    for bought, gold, fame in seen:
        for card in CARDS:
            if card not in bought and tables["cost"][card] <= gold and not (tables["rare"][card] and bought):
                for luck in (0, 1):
                    left, won = gold - tables["cost"][card], fame + 1 + luck * (tables["suit"][card] == "Red")
                    after = (bought | {card}, left, won) if left else (bought | {card}, 1, won - 1)
                    seen += [after] * (after not in seen)
    return [{"n": gold + fame, "flag": "Spy" in bought, "key": bought} for bought, gold, fame in seen]


PURCHASES = {
    "state": {"played[Card]": "bool = false", "gold": "0..5 = 5", "fame": "0..6 = 0"},
    "define": {"n": "gold + fame", "flag": "played[Spy]"},
    "actions": {
        "buy": {
            "pick": {"c": "Card"},
            "when": "not played[c] and cost[c] <= gold and not (rare[c] and any(played[d] for d in Card))",
            "roll": {"luck": "0..1"},
            "do": "played[c] = true\ngold -= cost[c]\nfame += 1 + (luck if suit[c] == Red else 0)",
        }
    },
    "triggers": {"loan": {"when": "gold == 0", "do": "gold = 1\nfame -= 1"}},
}


def questions(bound):
    """Each claim, and its answer on a list of situations: None where it is vacuous."""

    def flagged(situations):
        return [each["n"] for each in situations if each["flag"]]

    def unless_empty(answer):
        return lambda situations: answer(flagged(situations)) if flagged(situations) else None

    return {
        "always": ({"always": f"n <= {bound}", "given": "flag"}, unless_empty(lambda ns: max(ns) <= bound)),
        "never": ({"never": f"n == {bound}", "given": "flag"}, unless_empty(lambda ns: bound not in ns)),
        "possible": ({"possible": f"n == {bound + 2}"}, lambda all: any(each["n"] == bound + 2 for each in all)),
        "max": ({"max": "n", "given": "flag"}, unless_empty(max)),
        "min": ({"min": "n", "given": "flag"}, unless_empty(min)),
        "values": ({"values": "n", "given": "flag"}, unless_empty(lambda ns: sorted(set(ns)))),
        "count": ({"count": f"n > {bound}"}, lambda all: sum(each["n"] > bound for each in all)),
        "hands": ({"count": "true", "over": ["played"]}, lambda all: len({each["key"] for each in all})),
        "totals": ({"count": "flag", "over": ["n"]}, lambda all: len(set(flagged(all)))),
    }


DOMAINS = {"cost": range(5), "rare": (False, True), "suit": SUITS}


def written(game, tables, claims):
    types = {"cost": "0..4", "rare": "bool", "suit": "Suit"}
    rows = {f"{name}[Card]": {"type": types[name], "rows": dict(cells)} for name, cells in tables.items()}
    book = {"format": 1, "sets": {"Card": CARDS, "Suit": SUITS}, "tables": rows, **game, "claims": claims}
    return yaml.safe_dump(book, sort_keys=False)


def changed(tables, cells):
    return {name: {card: cells.get((name, card), old) for card, old in rows.items()} for name, rows in tables.items()}


def price(tables, cells):
    moves = [(tables[name][card], new, name) for (name, card), new in cells.items() if new != tables[name][card]]
    return len(moves), sum(abs(new - old) if name == "cost" else 1 for old, new, name in moves)


def agrees_with_brute_force(seed, game, situations):
    rng = random.Random(seed)
    tables = {name: {card: rng.choice(domain) for card in CARDS} for name, domain in DOMAINS.items()}
    open_cells = rng.sample([(name, card) for name in (*DOMAINS, "cost") for card in CARDS], 4)
    open_cells = list(dict.fromkeys(open_cells))
    every = [dict(zip(open_cells, each, strict=True)) for each in product(*(DOMAINS[n] for n, _ in open_cells))]
    asked = questions(rng.randint(2, 6))
    id = list(asked)[seed % len(asked)]
    now = list(situations(tables))
    answers = [asked[id][1](list(situations(changed(tables, cells)))) for cells in every]
    others = [each for each in answers if each not in (None, asked[id][1](now))]
    target = rng.choice(others) if others else {"values": [99]}.get(id, id in ("always", "never", "possible") or 99)
    op = "=" if isinstance(target, bool | list) else rng.choice(list(TESTS))
    kept = {other: asked[other][1](now) for other in rng.sample(sorted(asked.keys() - {id}), rng.randint(0, 2))}
    kept = {other: value for other, value in kept.items() if value is not None}

    def works(cells):
        after = list(situations(changed(tables, cells)))
        value = asked[id][1](after)
        return value is not None and TESTS[op](value, target) and all(asked[k][1](after) == kept[k] for k in kept)

    least = min((price(tables, cells) for cells in every if works(cells)), default=None)
    claims = {id: asked[id][0]} | {other: {**asked[other][0], "expect": value} for other, value in kept.items()}
    rulebook = load_text(written(game, tables, claims))
    vary, until = [f"{name}[{card}]" for name, card in open_cells], f"{id} {op} {str(target).lower()}"
    result = mend(rulebook, vary=vary, until=[until], solver="z3" if game is HANDS else "auto", timeout=600)
    assert result.verdict == ("impossible" if least is None else "unneeded" if least == (0, 0) else "minimal")
    if least is not None:
        cells = {(edit.table, edit.key[0]): edit.after for edit in result.edits}
        assert works(cells)
        assert price(tables, cells) == least == (len(result.edits), result.size)
    return result


@pytest.mark.parametrize("seed", range(27))
def test_agrees_with_brute_force_without_play(seed):
    agrees_with_brute_force(seed, HANDS, hands)


@pytest.mark.parametrize("seed", range(9))
def test_agrees_with_brute_force_in_play(seed):
    agrees_with_brute_force(seed, PURCHASES, purchases)


SHOP = """
format: 1
sets: {Card: [Spy, Fleet, Levy]}
tables:
  cost[Card]: {rows: {Spy: 1, Fleet: 3, Levy: 4}%s}
choices: {"played[Card]": bool}
define: {spent: "sum(cost[c] for c in Card if played[c])"}
"""


def shop(more="", table=""):
    return load_text(SHOP % table + more)


def edits(result):
    return {(edit.table, *edit.key): edit.after for edit in result.edits}


def test_fewer_cells_beat_smaller_changes():
    result = mend(
        shop(), vary="cost", until="possible: cost[Spy] == 19 or cost[Fleet] + cost[Levy] == 2 * cost[Levy] == 10"
    )
    assert edits(result) == {("cost", "Spy"): 19}
    assert result.overlay["claims"]["until-1"]["possible"].startswith("cost[Spy]")


def test_a_kept_claim_that_stands_in_the_way_is_named_and_can_be_released():
    rulebook = shop("claims: {dearest: {max: spent, expect: 8}, free: {min: spent, expect: 0}}")
    result = mend(rulebook, vary="cost", until="spent <= 6")
    assert (result.verdict, set(result.clash), result.status()) == ("impossible", {"until-1 = true", "dearest = 8"}, 1)
    result = mend(rulebook, vary="cost", until="spent <= 6", release="dear*")
    assert (result.verdict, result.size) == ("minimal", 2)
    assert [(each.before.value, each.after.value) for each in result.claims if each.role == "other"] == [(8, 6)]
    assert {claim.verdict for claim in check(rulebook.source.amended(result.overlay)).claims} == {"holds"}


def test_a_claim_is_not_made_to_hold_by_making_it_vacuous_or_undefined():
    claims = """claims:
      cheap: {always: spent <= 1, given: "played[Fleet] and cost[Fleet] > 2"}
      share: {always: "cost[Levy] / cost[Spy] > 0 and cost[Spy] < 1"}"""
    assert mend(shop(claims), vary="cost[Fleet]", until="cheap").verdict == "impossible"
    assert mend(shop(claims), vary="cost[Spy]", until="share").verdict == "impossible"


def test_a_table_keeps_its_promises():
    result = mend(shop(table=", column_sum: 8, never_falls: true"), vary="cost", until="cost[Levy] == 6")
    assert edits(result) == {("cost", "Fleet"): 1, ("cost", "Levy"): 6}


def test_a_symmetric_pair_is_one_cell():
    rulebook = load_text("""
    sets: {Town: [A, B, C]}
    tables: {"toll[Town, Town]": {symmetric: true, default: 0, rows: {B: {A: 5}}}}
    """)
    result = mend(rulebook, vary="toll", until="toll[A, B] + toll[B, A] == 6")
    assert (edits(result), result.size) == ({("toll", "A", "B"): 3}, 2)


def test_a_scene_that_replaces_a_cell_does_not_see_it_change():
    rulebook = shop("scenes: {sale: {change: {tables: {cost: {Levy: 4}}}}}")
    assert mend(rulebook, vary="cost[Levy]", until="spent <= 6", scene="sale").verdict == "impossible"
    assert edits(mend(rulebook, vary="cost", until="spent <= 6", scene="sale")) == {("cost", "Fleet"): 1}


def test_a_table_and_a_claim_of_a_scene_are_mended_there():
    scene = (
        '{tables: {"fee[Card]": {rows: {Spy: 2}, default: 0}}, claims: {top: {max: "spent + fee[Spy]", expect: 10}}}'
    )
    rulebook = shop(f"scenes: {{sale: {scene}}}")
    result = mend(rulebook, vary="fee", until="top = 13")
    assert edits(result) == {("fee", "Spy"): 5}
    assert [(each.verdict, each.value) for each in check(rulebook.source.amended(result.overlay)).claims] == [
        ("holds", 13)
    ]


WALK = """
tables: {"stride[1..6]": {rows: {1: 3, 2: 3, 3: 3, 4: 3, 5: 3, 6: 3}}}
state: {at: 0..99 = 0, turn: 1..7 = 1}
actions:
  step: {when: turn < 7, pick: {go: bool}, do: "at += stride[turn] * go\\nturn += 1"}
end: turn == 7
"""


def test_what_play_cannot_reach_under_any_change_is_proved():
    assert mend(load_text(WALK), vary="stride=0..9", until="possible: at == 55", timeout=600).verdict == "impossible"


def test_a_change_that_play_needs_in_several_cells_is_found():
    result = mend(load_text(WALK), vary="stride=0..9", until="possible: at == 31", timeout=600)
    assert (result.verdict, len(result.edits), result.size) == ("minimal", 3, 13)


def test_a_fault_is_mended_and_ever_is_followed():
    rulebook = load_text(WALK.replace("0..99", "0..15") + "claims: {calm: {never: ever(at == 1)}}")
    result = mend(rulebook, vary="stride", until="calm", timeout=600)
    assert ([edit.after for edit in result.edits], result.verdict) == ([0], "minimal")


def test_out_of_time_is_unknown():
    result = mend(shop(), vary="cost", until="spent <= 6", timeout=1e-9)
    assert (result.verdict, result.edits, result.status()) == ("unknown", (), 3)


@pytest.mark.parametrize(
    ("vary", "until", "words"),
    [
        ("cots", "top", "Did you mean cost"),
        ("cost[Spi]", "top", "Did you mean Spy"),
        ("cost[Spy, Levy]", "top", "It is cost[Card]"),
        ("cost=5..1", "top", "runs backwards"),
        ("cost=", "top", "cannot be read"),
        ("cost=x", "top", "should be a whole number"),
        ("cost", "top", "has no `expect`"),
        ("cost", "top = high", "cannot be the answer"),
        ("cost", "tpo <= 3", "Did you mean top"),
        ("cost", "luck", "odds and means"),
        ("cost", "spent +", "--until"),
    ],
)
def test_what_cannot_be_asked_is_refused(vary, until, words):
    with pytest.raises(RulebookError) as error:
        mend(shop("claims: {top: {max: spent}, luck: {mean: spent, expect: 1}}"), vary=vary, until=until)
    assert words in str(error.value)


STAIRS = """
format: 1
tables:
  rise[1..2]: {type: 0..4, rows: {1: 1, 2: 2}}
choices: {first: 0..1}
state: {at: 0..6 = first, slid: bool = false}
actions:
  climb:
    pick: {n: 1..2}
    when: rise[n] > 0
    roll: {die: {from: 0..1, weight: "rise[1] - die"}}
    do: at += rise[n] + die
triggers:
  slide: {when: at == 4, do: "at = rise[2] - 1; slid = true"}
end: at == 6
"""


def climbed(rise, moves):
    """The moves after which the trigger fired, and the last height or None for a fault. Nothing if not legal."""
    at, fired = 1, []
    for number, (n, die) in enumerate(moves):
        if at == 6 or not rise[n] or rise[1] == die == 1:
            return None
        at += rise[n] + die
        if not rise[1] or at > 6:
            return (fired, None) if number == len(moves) - 1 else None
        if at == 4:
            at, fired = rise[2] - 1, [*fired, number]
            if at < 0:
                return (fired, None) if number == len(moves) - 1 else None
    return fired, at


def test_a_path_condition_holds_of_just_the_changes_under_which_the_line_goes_alike():
    scene, domain = load_text(STAIRS), Domain(range(5))
    cells = [OpenCell("rise", ((n,),), n, domain) for n in (1, 2)]
    unknowns, high = Unknowns(scene, cells, "z3"), scene.source.expression("at >= 3", "test")
    sketch, kinds = Sketch(scene, unknowns, cells, soon()), set()
    for moves in product(product((1, 2), (0, 1)), repeat=2):
        line = Line({("first", ()): 1}, tuple(Move("climb", {"n": n}, {"die": die}) for n, die in moves))
        runs = {rise: climbed(dict(enumerate(rise, 1)), moves) for rise in product(domain, repeat=2)}
        for rise, (fired, at) in ((rise, run) for rise, run in runs.items() if run):
            path = sketch.follow(line, dict(zip(cells, rise, strict=True)), soon())
            assert path.halts == (at is None)
            kinds.add((bool(fired), path.halts))
            for other, run in runs.items():
                values = unknowns.at(dict(zip(cells, other, strict=True)))
                alike = run is not None and run[0] == fired and (run[1] is None) == path.halts
                assert evaluate(path.taken, values) == alike, (moves, rise, other)
                assert path.halts or evaluate(path.ending_in(high), values) == (alike and run[1] >= 3)
    assert len(kinds) == 4

"""Claims with `for`, and `values` of a tuple."""

import json
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from expression_generator import seeds
from game_generator import GameWriter
from play_helpers import plain_graph
from text_helpers import book, refusal, under_caret

from ruleproof import Position, ask, check, load, load_text, mend
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget
from ruleproof.model.tuning import Tuning
from ruleproof.queries.check.run import check_by
from ruleproof.queries.claims import case_sets
from ruleproof.queries.claims.joins import with_joins
from ruleproof.report.check.claims import claim_json

WALK = """
sets: {Town: [Mill, Ford, Keep, Isle]}
board: {spaces: Town, borders: [[Mill, Ford], [Ford, Keep]]}
tables:
  toll[Town]: {rows: {Mill: 0, Ford: 2, Keep: 3, Isle: 1}}
state: {at: Town = Mill, gold: 0..5 = 5}
actions:
  go: {pick: {to: Town}, when: "adjacent(at, to) and gold >= toll[to]", do: "at = to; gold -= toll[to]"}
end: gold < 2
"""


def cases(results):
    return [tuple(each.bindings.values()) for each in results]


@pytest.mark.parametrize("seed", seeds(3))
def test_each_case_comes_out_as_a_claim_of_its_own_would(seed):
    writer = GameWriter(seed, moves=2, sparse=True)
    rulebook, kind = load_text(writer.rulebook()), ("always", "never", "possible")[seed % 3]
    with writer.local("space") as space, writer.local("whole") as number:
        condition = f"(({writer.condition(2)}) != (at == {space})) or gold // {number} > 1"
        given = f"held[{space}] or {number} == 1"
    whole = ask(rulebook, {"for": {space: "Space", number: "0..1"}, kind: condition, "given": given})
    alone = {}
    for case in product(rulebook.sets["Space"], range(2)):
        bound = f"for {space} in [{case[0]}] for {number} in [{case[1]}]"
        alone[case] = ask(rulebook, {kind: f"all(({condition}) {bound})", "given": f"all(({given}) {bound})"})
    lacking = [case for case, each in alone.items() if each.note.startswith("The question")]
    assert cases(whole.offenders) == [case for case, each in alone.items() if each.value is False]
    assert cases(whole.undefined_cases) == lacking
    verdicts = {each.verdict for each in alone.values()}
    assert whole.value == (False if whole.offenders else None if "undefined" in verdicts else True)


@pytest.mark.parametrize(
    ("claim", "value", "offenders"),
    [
        ({"for": {"t": "Town"}, "possible": "at == t"}, False, [("Isle",)]),
        ({"for": {"t": "Town"}, "never": "at == t and gold < 3"}, False, [("Ford",), ("Keep",)]),
        ({"for": {"t": "Town"}, "given": "at == t", "always": "gold + toll[t] <= 5"}, True, []),
        ({"for": {"t": "Town"}, "at": "end", "never": "ever(at == t)"}, False, [("Mill",), ("Ford",), ("Keep",)]),
        ({"for": {"a": "Town", "b": "neighbours(a)"}, "always": "toll[a] < toll[b]"}, False,
         [("Ford", "Mill"), ("Keep", "Ford")]),
        ({"for": {"t": ["Keep", "Mill", "Keep"]}, "never": "at == t"}, False, [("Keep",), ("Mill",)]),
        ({"for": {"x": "[1/2, 3]"}, "possible": "gold == x"}, False, [(Fraction(1, 2),)]),
        ({"for": {"b": "bool"}, "always": "b or gold > 0"}, False, [(False,)]),
        ({"for": {"t": "(t for t in Town if toll[t] > 9)"}, "always": "false"}, True, []),
    ],
)  # fmt: skip
def test_offenders_come_in_order(claim, value, offenders):
    result = ask(book(WALK), claim)
    assert (result.value, cases(result.offenders), result.unsettled_cases) == (value, offenders, 0)


def test_a_case_can_be_a_collection():
    rulebook = book("board: {spaces: Square, grid: square, columns: 3, rows: 1}\nchoices: {king: Square}")
    runs = ask(rulebook, {"for": {"run": "lines(2)"}, "possible": "king in run and king == C1"})
    assert claim_json(runs)["offenders"] == [{"run": ["A1", "B1"]}]
    parts = ask(rulebook, {"for": {"g": "groups([A1, C1])"}, "never": "king in g and column(king) > 1"})
    assert claim_json(parts)["offenders"] == [{"g": ["C1"]}]


def test_it_is_vacuous_only_if_every_case_is():
    assert ask(book(WALK), {"for": {"n": "6..9"}, "given": "gold == n", "always": "false"}).verdict == "vacuous"


def test_an_undefined_case_is_the_verdict_only_without_an_offender():
    rulebook = book("dice: {die: d6}")
    spoilt = ask(rulebook, {"for": {"n": "0..2"}, "always": "die / n > 0"})
    assert (spoilt.verdict, cases(spoilt.undefined_cases)) == ("undefined", [(0,)])
    failed = ask(rulebook, {"for": {"n": "0..2"}, "always": "die / n >= 1", "expect": True})
    assert (failed.verdict, cases(failed.offenders), cases(failed.undefined_cases)) == ("fails", [(2,)], [(0,)])


def test_a_filter_that_is_undefined_for_one_item_spoils_no_other():
    result = ask(book("dice: {die: d6}"), {"for": {"n": "(k for k in range(4) if 6 / k > 2)"}, "always": "n < 2"})
    assert (cases(result.offenders), cases(result.undefined_cases)) == ([(2,)], [(0,)])


def test_a_fault_leaves_examples_standing_and_proves_nothing_else():
    rulebook = book("state: {n: 0..2 = 0}\nactions: {up: {do: n += 1}}")
    found = ask(rulebook, {"for": {"k": "1..4"}, "never": "n == k"})
    assert (found.value, cases(found.offenders), found.unsettled_cases) == (False, [(1,), (2,)], 2)
    assert ask(rulebook, {"for": {"k": "3..4"}, "never": "n == k"}).verdict == "undefined"
    assert ask(rulebook, {"for": {"k": "2..3"}, "possible": "n == k"}).verdict == "undefined"
    assert ask(rulebook, {"for": {"k": "1..2"}, "possible": "n == k"}).value is True


def test_many_cases_over_choices(monkeypatch):
    monkeypatch.setattr(case_sets, "_BATCH", 7)
    rulebook = book("choices: {a: 0..20, b: 0..20}\nrules: {r: {require: a < b}}")
    result = ask(rulebook, {"for": {"n": "0..60"}, "possible": "5 * a + 7 * b == n"})
    reached = {5 * a + 7 * b for b in range(21) for a in range(b)}
    assert cases(result.offenders) == [(n,) for n in range(61) if n not in reached]


@pytest.mark.parametrize(
    "loop",
    [
        "sum(defined(kind[r]) and kind[r] == k for r in Row)",
        "sum(kind[r] == k for r in Row)",
        "sum(size[r] for r in Row if r > 3 and size[k] == size[r] and kind[r] > 0)",
        "sum(r if size[r] == 6 // k else 0 for r in Row)",
        "all(implies(size[r] == k, r < 50) for r in Row)",
        "all(size[r] == k or r < 50 for r in Row)",
        "any(kind[r] > 1 and size[r] == k for r in Row)",
        "max((r for r in Row if size[r] == k), default=0)",
    ],
)
def test_a_join_has_the_value_of_the_plain_loop(loop):
    random = Random(loop)
    sizes, kinds = ({r: random.randint(0, 4) for r in range(60) if r != hole} for hole in (None, 40))
    rulebook = book(f"sets: {{Row: 0..59}}\ntables:\n  size[Row]: {{rows: {sizes}}}\n  kind[Row]: {{rows: {kinds}}}")
    plain = rulebook.source.claim("c", {"for": {"k": "0..6"}, "always": loop}).cases.condition
    joined, interpreter = with_joins(plain), Interpreter(rulebook, {})

    def outcome(expr, k):
        failure = interpreter.failure(expr, {"k": k})
        return failure.reason if failure else interpreter.value(expr, {"k": k})

    assert [outcome(joined, k) for k in range(7)] == [outcome(plain, k) for k in range(7)]
    assert (joined is plain) == loop.startswith(("sum(kind", "all(size", "any"))


def test_a_listing_is_scanned_as_native_code_for_many_cases():
    rulebook = book(WALK + "claims: {c: {for: {g: 0..5, t: Town}, possible: gold == g and at == t}}")
    results = [
        check_by(
            Budget.after(600, Tuning(native_cases=most, case_credit=0)), rulebook, ["c"], "auto", None, brief=False
        )
        for most in (0, 1e9)
    ]
    assert len(results[0].claims[0].offenders) == 24 - 5
    assert results[0].claims[0].offenders == results[1].claims[0].offenders


def test_a_game_too_large_to_list():
    rulebook = book("""
state: {"x[1..30]": 0..9 = 0}
actions: {up: {pick: {i: 1..30}, when: "x[i] < 3 + i % 2", do: "x[i] += 1"}}
end: x[1] == 4 and x[3] == 4
""")
    result = ask(rulebook, {"for": {"i": "1..30"}, "always": "x[i] <= 3"}, timeout=600)
    assert (cases(result.offenders), result.unsettled_cases) == ([(i,) for i in range(1, 31, 2)], 0)


def test_the_cases_may_depend_on_a_reading():
    rulebook = book("readings: {most: {options: [2, 4]}}\nclaims: {small: {for: {n: range(most)}, always: n < 3}}")
    (result,) = check(rulebook).claims
    assert (result.verdict, result.depends_on) == ("holds", ("most",))


def test_mend_meets_every_case(tmp_path):
    (tmp_path / "walk.yaml").write_text(f"format: 1\n{WALK}claims: {{c: {{for: {{g: [2, 5]}}, possible: gold == g}}}}")
    result = mend(load(tmp_path / "walk.yaml"), vary=["toll[Ford]=0..5"], until=["c"])
    assert [each.after for each in result.edits] in ([1], [3])


@pytest.mark.parametrize(
    ("claim", "caret", "words"),
    [
        ("{for: {t: neighbours(at)}, always: true}", "neighbours(at)", "these depend on at"),
        ("{for: {t: Town}, max: gold}", "{t: Town}", "goes only with always, never and possible"),
        ("{for: {t: gold}, always: true}", "gold", "a collection is needed"),
        ("{for: {t: [Mil]}, always: true}", "Mil", "Did you mean Mill?"),
        ("{for: {gold: Town}, always: true}", "gold", "cannot be a local name"),
        ("{for: {a: 1..2000, b: 1..2000}, always: true}", "{a:", "limit of 1,000,000"),
        ("{values: '(at, gold)', expect: [[Mill]]}", "[Mill]", "tuples with 2 parts each"),
        ("{values: '(at, Town)'}", "Town", "is a collection"),
    ],
)
def test_mistakes(claim, caret, words):
    mistake = refusal(f"{WALK}claims:\n  c: {claim}")
    assert under_caret(mistake).startswith(caret) and words in str(mistake)


@pytest.mark.parametrize("solver", ["auto", "cpsat"])
def test_values_of_a_tuple_without_play(solver):
    rulebook = book("sets: {Side: [West, East]}\nchoices: {side: Side}\ndice: {die: d4}")
    result = ask(rulebook, {"values": "(side, die / 2, die > 2)", "given": "side == East or die < 3"}, solver=solver)
    sides = [("West", range(1, 3)), ("East", range(1, 5))]
    assert result.value == tuple((side, Fraction(n, 2), n > 2) for side, dice in sides for n in dice)


@pytest.mark.parametrize("seed", seeds(3))
def test_tuples_and_positions_in_generated_games(seed):
    rulebook = load_text(GameWriter(seed, risk=0, moves=2, sparse=True).rulebook())
    graph, faults = plain_graph(rulebook)
    names = ("stake", "luck", "at", "gold")
    rows = {tuple(dict(situation)[name, ()] for name in names) for situation in graph}
    stake, luck, *_ = min(rows, default=(0, 1))
    here = Position(rulebook, {("stake", ()): stake, ("luck", ()): luck})
    whole, part = (ask(start, {"values": ", ".join(names)}) for start in (rulebook, here))
    assert set(whole.value or ()) == (set() if faults else rows)
    assert faults or set(part.value) == {row for row in rows if row[:2] == (stake, luck)}


def test_values_of_a_tuple_over_play(cli, tmp_path):
    pairs = [["Mill", 3], ["Mill", 5], ["Ford", 1], ["Ford", 3], ["Keep", 0]]
    claim = f"claims: {{c: {{values: [at, gold], expect: {json.dumps(pairs[::-1])}}}}}"
    (tmp_path / "walk.yaml").write_text(f"format: 1\n{WALK}{claim}")
    (result,) = cli("check", "walk.yaml", "--claim", "c", "--json").json["claims"]
    assert (result["verdict"], result["value"]) == ("holds", pairs)
    ran = cli("ask", "walk.yaml", "--values", "at, gold", "--at", "end", "--expect", "(Ford, 1), (Isle, 0)")
    assert ran.status == 1 and "Not expected: (Keep, 0)." in ran.out and "Missing: (Isle, 0)." in ran.out

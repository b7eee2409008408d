"""Answers that cannot be misread: their wording, their culprits, and what they assume."""

import re
from fractions import Fraction

import pytest
from file_helpers import book

import ruleproof
from ruleproof.queries.common.results import CheckResult, ClaimResult, Unchecked
from ruleproof.report.check.claims import headline, moved_words
from ruleproof.report.check.summary import look, summary
from ruleproof.report.text.witness import culprit_words, some_cells

COUNTERS = """
format: 1
sets: {Counter: [A, B, C], Result: [NE, DR, DE]}
tables:
  full[Counter]: {rows: {A: 8, B: 4, C: 5}}
  reduced[Counter]: {rows: {A: 4, B: 8, C: 2}}
  crt[1..3]: {rows: {1: NE, 2: DE, 3: DR}}
define:
  weaker(k): reduced[k] < full[k]
  beats_all(k): all(full[k] >= reduced[c] for c in Counter)
  sound: all(weaker(c) for c in Counter)
  flips: (reduced[c] < full[c] for c in Counter)
"""


def words(ran):
    return " ".join(ran.out.split())


@pytest.mark.parametrize(
    ("question", "told"),
    [
        (
            {"always": "all(reduced[c] < full[c] for c in Counter)"},
            ["For c = B, reduced[c] < full[c] is false: reduced[B] = 8 and full[B] = 4."],
        ),
        ({"always": "all(flips)"}, ["For c = B, reduced[c] < full[c] is false: reduced[B] = 8 and full[B] = 4."]),
        ({"never": "any(full[c] == 5 for c in Counter)"}, ["For c = C, full[c] == 5 is true: full[C] = 5."]),
        (
            {"possible": "any(any(full[a] == reduced[b]+3 for b in Counter) for a in Counter if a != A)"},
            ["For a = C, b = C, full[a] == reduced[b]+3 is true: full[C] = 5, reduced[b]+3 = 5 and reduced[C] = 2."],
        ),
        (
            {"always": "sound"},
            [
                "For c = B, weaker(c) is false: weaker(B) = false.",
                "For k = B, reduced[k] < full[k] is false: reduced[B] = 8 and full[B] = 4.",
            ],
        ),
        (
            {"always": "beats_all(C)"},
            [
                "Here, beats_all(C) = false.",
                "For k = C, c = B, full[k] >= reduced[c] is false: full[C] = 5 and reduced[B] = 8.",
            ],
        ),
        ({"always": "sum(full[c] for c in Counter) == 20"}, ["Here, sum(full[c] for c in Counter) = 17."]),
        ({"always": "full[A] + full[B] == 10"}, ["Here, full[A] + full[B] = 12, full[A] = 8 and full[B] = 4."]),
        (
            {"always": "all(crt[n] <= crt[n + 1] for n in range(1, 3))"},
            ["For n = 2, crt[n] <= crt[n + 1] is false: crt[2] = DE and crt[3] = DR."],
        ),
        # What stops early is not looked at, and may have no value.
        (
            {"always": "all(n > 2 or 1 // (n - 3) < 0 for n in range(1, 4)) and all([full[A] > 8, full[B] > 1])"},
            ["Here, full[A] = 8."],
        ),
        ({"possible": "not any(full[c] > 8 for c in Counter)"}, []),
    ],
)
def test_the_culprit_is_named_with_its_values(question, told):
    assert list(culprit_words(ruleproof.ask(ruleproof.load_text(COUNTERS), question).witness)) == told


def test_a_culprit_in_the_past():
    text = """
format: 1
state: {"gold[1..2]": 0..2 = 0, spent: bool = false}
actions:
  earn: {when: "gold[2] < 2 and not spent", do: "gold[2] += 1"}
  spend: {when: "gold[2] == 2", do: ["gold[2] = 0", spent = true]}
end: spent
"""
    asked = {"possible": "spent and ever(any(gold[p] == 2 for p in range(1, 3)))"}
    culprit = ruleproof.ask(ruleproof.load_text(text), asked).witness.culprits[-1]
    assert (culprit.move, culprit.bindings, culprit.values) == (2, {"p": 2}, {"gold[2]": 2})


CLAIMS = """
choices: {c1: Counter}
dice: {d: d3}
claims:
  flip-is-weaker: {always: sound, expect: false}
  strongest: {max: "full[c1]"}
  weakest: {min: "full[c1]"}
  a-third: {odds: d == 1, expect: 0.3333}
"""


def test_every_command_tells_them(cli, tmp_path):
    (tmp_path / "a.yaml").write_text(COUNTERS + CLAIMS)
    (tmp_path / "b.yaml").write_text((COUNTERS + CLAIMS).replace("A: 8", "A: 9"))
    culprit, checked = "For c = B, weaker(c) is false", words(cli("check", "a.yaml", "--full"))
    assert "disproved flip-is-weaker: not always so, as expected" in checked and "holds" not in checked
    assert "strongest: highest: 8" in checked and "weakest: lowest: 4" in checked and culprit in checked
    assert "1/3 (33.333%), but exactly 0.3333 (33.33%) was expected" in checked
    claim = cli("check", "a.yaml", "--json").json["claims"][0]
    assert (claim["verdict"], claim["witness"]["culprits"][0]["bindings"]) == ("holds", {"c": "B"})
    assert "highest: 8" in cli("ask", "a.yaml", "--max", "full[c1]").out
    assert culprit in cli("why", "a.yaml", "not sound").out
    assert "strongest: highest: 8 -> highest: 9" in cli("diff", "a.yaml", "b.yaml").out
    mended = words(cli("mend", "a.yaml", "--vary", "full", "--until", "strongest=9"))
    assert "highest: 8 -> highest: 9" in mended and "flip-is-weaker (as false)" in mended
    page = ruleproof.html_report(ruleproof.load(tmp_path / "a.yaml"))
    assert culprit in page and ">disproved<" in page and ">holds<" not in page and "highest: 8" in page


def test_close_numbers_get_the_digits_to_tell_them_apart():
    def claim(kind, value, expected=None):
        return ClaimResult(
            id="c", kind=kind, verdict="fails" if expected else "answered", value=value, expected=expected
        )

    assert headline(claim("mean", Fraction(59, 36), Fraction("1.6389"))) == (
        "on average 59/36 (1.63889), but exactly 1.6389 was expected"
    )
    long = Fraction(1, 3) + Fraction(1, 10**15)
    assert "about 33.3333333333334%, but 1/3 (33.3333333333333%)" in headline(claim("odds", long, Fraction(1, 3)))
    old, new = moved_words(claim("odds", long), claim("odds", long + Fraction(1, 10**6))).split(" -> ")
    assert (old, new) == ("about 33.3333%", "about 33.3334%")


def test_an_unfinished_check_does_not_end_on_clean_words():
    search = Unchecked(what="lock-ups", codes=("stuck",), reason="time ran out")
    for more in (
        {"claims": (), "unchecked": (search,)},
        {"claims": (ClaimResult(id="c", kind="max", verdict="unknown"),)},
    ):
        result = CheckResult(title="t", file="f", **more)
        assert re.search(r"Incomplete: [^.]*\.$", summary(result)) and look(result) == 3
        assert not result.unchecked or "No findings" not in summary(result)


def test_a_usual_value_does_not_crowd_out_the_cells_that_tell():
    cells = {("owner", (n,)): "Red" if n == 39 else "Nobody" for n in range(40)}
    assert some_cells(cells) == "owner[39] = Red, 39 cells of owner at Nobody"


SEATS = """
format: 1
sets: {Player: 1..3}
state: {pile: 0..7 = 7, turn: Player = 1, last: Player = 1}
define: {seats: 3}
actions:
  take: {by: turn, pick: {n: 1..2}, when: n <= pile, do: [pile -= n, last = turn, turn = turn % seats + 1]}
end: pile == 0
claims: {first: {odds: last == 1, player: 1}}
"""
ORDERS = """
format: 1
sets: {Side: [Axis, Allies], Flank: [North, South]}
choices: {"order[Side]": Flank}
dice: {d: d6}
"""


@pytest.mark.parametrize(
    ("text", "question", "assumed"),
    [
        (SEATS, {"odds": "last == 2", "player": 2}, ["the other seats (1 and 3) are allies", "nothing is hidden"]),
        (SEATS.replace("by: turn", "by: turn + 0"), {"odds": "last == 2", "player": 2}, ["allies", "hidden"]),
        (
            SEATS.replace("1..3", "1..2").replace("seats: 3", "seats: 2"),
            {"mean": "last", "player": 2},
            ["1's only aim", "hidden"],
        ),
        (
            SEATS.replace("by: turn, ", "").replace(", player: 1", ""),
            {"mean": "last"},
            ["one mind makes all moves", "hidden"],
        ),
        (SEATS, {"max": "last", "at": "end"}, ["all sides play towards it"]),
        (SEATS, {"always": "pile >= 0"}, []),
        (
            ORDERS,
            {"odds": "order[Axis] != order[Allies]", "player": "Axis"},
            ["one mind makes all choices (order) for Axis"],
        ),
        (ORDERS, {"odds": "d > 2"}, []),
    ],
)
def test_an_answer_says_what_it_assumes(text, question, assumed):
    found = ruleproof.ask(ruleproof.load_text(text), question).assumptions
    assert all(part in clause for part, clause in zip(assumed, found, strict=True))


def test_every_command_says_it(cli, tmp_path):
    (tmp_path / "a.yaml").write_text(SEATS)
    (tmp_path / "b.yaml").write_text(SEATS.replace("= 7", "= 2"))
    said = "the other seats (2 and 3) are allies"
    for command in (
        ("check", "a.yaml"),
        ("ask", "a.yaml", "--mean", "last", "--player", "1"),
        ("best", "a.yaml", "--score", "last", "--player", "1", "--html", "best.html"),
        ("diff", "a.yaml", "b.yaml", "--html", "diff.html"),
        ("sweep", "a.yaml", "--over", "seats=3", "--workers", "1", "-o", "out.csv"),
    ):
        assert f"Assumes that {said}" in words(cli(*command)) and said in cli(*command, "--json").out
    cli("report", "a.yaml", "-o", "check.html")
    assert all(said in (tmp_path / f"{page}.html").read_text() for page in ("best", "diff", "check"))


def deck(tmp_path, values, wanted="basic", more=""):
    rows = "".join(f"Card{chr(65 + n)},{value},{n}\n" for n, value in enumerate(values))
    text = f"sets:\n  Card: {{file: c.csv, where: {{Deck: {wanted}}}}}\n{more}"
    text += f"tables:\n  cost[Card]: {{file: c.csv, where: {{Deck: {wanted}}}}}\n"
    return book(tmp_path, text, c_csv="Card,Deck,Cost\n" + rows)


@pytest.mark.parametrize(
    ("values", "wanted", "slips"),
    [
        (["basic.", "bsaic", "basic", "extra"], "basic", ["basic.", "bsaic"]),
        (["basic", "basics", "(basic)", "basic / extra", "BASIC"], "basic", ["basics", "(basic)", "basic / extra"]),
        (["political", "politcal", "poltcal", "military"], "political", ["politcal", "poltcal"]),
        (["basic", "extra", "extra", "extra"], "[basic, exrta]", ["extra"]),
        (["1", "01", "1.0", "2", "10", "-1"], "1", ["01", "1.0"]),
        (["basic", "", "extra", "basic"], "basic", ["Deck"]),
        (["yes", "", "", "yes"], "yes", []),
        (["Era I", "Era II", "Era 1"], "Era I", []),
        (["north", "south", "major", "minor", "offensive", "defensive"], "[north, major, offensive]", []),
        (["land", "sand", "sand", "sand"], "land", []),
    ],
)
def test_where_reports_the_rows_that_a_slip_leaves_out(tmp_path, values, wanted, slips):
    assert [each.subjects[0] for each in deck(tmp_path, values, wanted).remarks] == slips


def test_a_value_that_another_where_asks_for_is_no_slip(tmp_path):
    assert not deck(tmp_path, ["land", "sand"], "land", "  Dune: {file: c.csv, where: {Deck: sand}}\n").remarks


def test_an_answer_on_such_rows_says_so(tmp_path):
    answer = ruleproof.ask(deck(tmp_path, ["basic", "bsaic"]), {"max": "len(Card)"})
    assert answer.value == 1 and re.fullmatch(r"bsaic \(.*c.csv, cell B3\) is no slip for basic", *answer.assumptions)


@pytest.mark.parametrize(
    ("rows", "more", "reason"),
    [
        ("Low,NE\nHigh,DF\n", "", "c.csv, cell B3: DF is not in Result"),
        ("Low,NE\nHihg,DE\n", ", default: NE", "cell A3: Hihg is no key of the table"),
        ("Low,NE\nHigh,NE\nHigh,DE\n", "", "two rows disagree"),
        ("Low,NE\n", "", "there is no value"),
    ],
)
def test_the_true_reason_why_a_cell_has_no_value(tmp_path, rows, more, reason):
    text = f"sets: {{Result: [NE, DE], Odds: [Low, High]}}\ntables:\n  crt[Odds]: {{file: c.csv, type: Result{more}}}"
    answer = ruleproof.ask(book(tmp_path, text, c_csv="Odds,Result\n" + rows), {"always": "crt[Low] <= crt[High]"})
    assert answer.verdict == "undefined" and reason in answer.note


def test_a_question_is_repeated_whole_and_its_example_can_be_followed(cli, tmp_path):
    game = "dice: {wind: d2}\nstate: {at: 0..9 = 0}\nactions: {go: {do: at += wind}}\nend: at > 0"
    (tmp_path / "a.yaml").write_text(f"format: 1\n{game}")
    lowest = words(cli("ask", "a.yaml", "--min", "at", "--at", "end"))
    assert lowest.startswith("min at, at the end of play: lowest: 1 Example: wind = 1 1. go")
    assert words(cli("ask", "a.yaml", "--count", "at == 0")).startswith("count at == 0: 2 situations")
    assert words(cli("ask", "a.yaml", "--count", "true", "--over", "at")).startswith("count true, over at: 3 Shown")


DEALER = """
format: 1
sets: {Side: [Ann, Bob]}
state: {card: 0..3 = 0, taken: 0..6 = 0, round: 0..2 = 0, turn: Side = Ann}
actions:
  flip: {when: card == 0, roll: {d: d3}, do: card = d}
  take: {by: turn, when: card > 0, do: "taken += card\\ncard = 0\\nround += 1\\nturn = Bob"}
  leave: {by: turn, when: card != 0, do: "card = 0\\nround += 1\\nturn = Bob"}
end: round == 1
"""


@pytest.mark.parametrize(
    ("flip", "decides"),
    [("when: card == 0", False), ("when: card < 2", True), ("when: card == 0, pick: {n: d2}", True)],
)
def test_a_dealer_with_nothing_to_decide_has_no_mind(flip, decides):
    rulebook = ruleproof.load_text(DEALER.replace("when: card == 0", flip))
    assumed = ruleproof.ask(rulebook, {"mean": "taken", "player": "Ann"}).assumptions
    assert any("one mind" in each for each in assumed) == decides

"""Piles: generated games against a twin on plain lists, and piles in positions, records, reports, diff and mend."""

import io
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb
from pathlib import Path

import pytest
from expression_generator import seeds
from native_helpers import assert_listed_alike
from piles_by_hand import FAULT, CardGame
from text_helpers import answers, book, refusal, under_caret

import ruleproof
from ruleproof import Fault, Game, Line, Move


def held(game, state):
    cells = game.cells(state)
    return tuple(cells[name].items for name in ("deck", "hand[1]", "hand[2]", "table"))


@pytest.mark.parametrize("seed", seeds(12))
def test_generated_games_play_as_their_twins(seed):
    twin = CardGame(seed)
    rulebook = book(twin.text)
    game = Game(rulebook)
    assert held(game, game.start) == twin.start
    layer, faulty, tables = {game.start: ()}, False, {()}
    for _ in range(2):
        reached = {}
        for state, line in layer.items():
            found = {}
            for move in game.legal_actions(state):
                chances = found[move.action, move.pick["p"]] = Counter()
                for result, chance, rolled in game.chance_outcomes(state, move):
                    faulty |= isinstance(result, Fault)
                    chances[FAULT if isinstance(result, Fault) else held(game, result)] += chance
                    reached[result] = (*line, rolled)
            assert found == twin.moves(held(game, state))
        for result, line in list(reached.items())[::4]:  # the referee has to agree with the executor
            assert (ruleproof.replay(rulebook, Line({}, line)).ending == "halted") == isinstance(result, Fault)
        layer = {state: line for state, line in reached.items() if not isinstance(state, Fault)}
        tables |= {held(game, state)[3] for state in layer}
    if seed % 3 == 0:
        proved = ruleproof.ask(rulebook, {"max": "len(table)"}, solver="z3", timeout=600)
        assert proved.verdict == "undefined" if faulty else proved.value == max(map(len, tables))


DECK = """
sets: {{Card: [Copper, Silver, Gold]}}
tables: {{"copies[Card]": {{rows: {{Copper: 4, Silver: 2, Gold: 1}}}}}}
state:
  deck: {{pile: Card, start: copies}}
  hand: {{pile: Card, ordered: {ordered}}}
actions:
  deal: {{roll: {{cards: {{draw: {size}, from: deck}}}}, do: "move(cards, deck, hand)"}}
end: len(hand) > 0
claims:
  two-coppers: {{odds: "hand[Copper] == 2"}}
"""


@pytest.mark.parametrize(("size", "ordered"), [*product([2, 3, 5], [False, True])])
def test_a_draw_is_hypergeometric(size, ordered):
    chance = Fraction(comb(4, 2) * comb(3, size - 2), comb(7, size))
    assert answers(book(DECK.format(size=size, ordered=ordered))) == {"two-coppers": chance}


def test_a_hand_is_one_roll_unless_its_order_shows():
    def rolls(ordered):
        return len(book(DECK.format(size=3, ordered=ordered)).actions["deal"].rolls)

    assert (rolls(False), rolls(True)) == (1, 3)
    named = DECK.format(size=3, ordered=True).replace('"move(cards, deck, hand)"', r'"x = cards\nmove(x, deck, hand)"')
    assert len(book(named).actions["deal"].rolls) == 3


@pytest.mark.parametrize("size", [2, 3])
def test_a_draw_is_one_tuple_in_python_json_records_and_play(cli, monkeypatch, size):
    cards = ("Copper", "Copper", "Gold")[-size:]
    Path("game.yaml").write_text(DECK.format(size=size, ordered=False))
    game = Game(ruleproof.load("game.yaml"))
    assert game.cells(game.apply(game.start, Move("deal", roll={"cards": cards})))["hand"].items == cards
    monkeypatch.setattr(
        "sys.stdin", io.StringIO(f"deal cards=[{', '.join(['Gold'] * size)}]\ndeal cards={list(cards)}\n")
    )
    out = cli("play", "game.yaml", "--save", "deal.yaml").out
    assert f"deck loses [{', '.join(cards)}], hand gains [{', '.join(cards)}]" in out
    assert "deal cannot roll cards = [Gold, Gold" in out and "deck = [Copper x4, Silver, Silver, Gold]" in out
    played = cli("play", "--replay", "deal.yaml", "--json").json
    assert played["moves"][0]["roll"] == {"cards": list(cards)}
    assert played["moves"][0]["changes"]["hand"] == played["state"]["hand"] == list(cards)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize(
    ("setup", "start", "meant"),
    [
        ("dice: {got: {draw: 2, from: Card}}", "got", list(combinations([1, 2, 3], 2))),
        ("dice: {n: d3}", "(c for c in Card if c != n)", [(2, 3), (1, 3), (1, 2)]),
        ("dice: {n: d3}", "[1, n]", [(1, 1), (1, 2), (1, 3)]),
        ("dice: {n: 0..2}", "{1: n, 3: 1}", [(3,), (1, 3), (1, 1, 3)]),
    ],
)
def test_a_start_may_read_the_set_up_and_earlier_piles(setup, start, meant, ordered):
    rulebook = book(f"""
sets: {{Card: 1..3}}
{setup}
state:
  hand: {{pile: Card, start: {start}, ordered: {ordered}}}
  rest: {{pile: Card, start: (c for c in Card if c not in hand)}}
claims:
  code: {{values: "sum(10 * c * c for c in hand) + sum(rest) + 1000 * {"top" if ordered else "max"}(hand)"}}
""")
    codes = [sum(10 * c * c for c in hand) + sum({1, 2, 3} - {*hand}) + 1000 * hand[-1] for hand in meant]
    assert answers(rulebook) == {"code": tuple(sorted(codes))}


def test_induction_shows_that_no_two_hands_share_a_card():
    rulebook = book("""
state: {deck: {pile: 1..10, start: 1..10}, "hand[1..2]": {pile: 1..10}}
actions:
  draw: {pick: {p: 1..2}, roll: {card: {from: deck}}, do: "move(card, deck, hand[p])"}
  give: {pick: {p: 1..2, card: "hand[p]"}, do: "move(card, hand[p], hand[3 - p])"}
end: len(deck) == 0
claims: {shared: {possible: "any(card in hand[2] for card in hand[1])"}}
""")
    assert answers(rulebook, "z3") == {"shared": False}


TABLE = """
sets: {Player: [Ann, Bob], Card: [Ace, King, Red Queen]}
state:
  deck: {pile: Card, start: {Ace: 2, King: 1, Red Queen: 1}}
  hand[Player]: {pile: Card}
  discard: {pile: Card, ordered: true}
actions:
  shed: {pick: {p: Player, cards: {some: 1..2, from: "hand[p]"}}, do: "move(cards, hand[p], discard)"}
end: len(hand[Ann]) == 0
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.yaml", "hand: {Ann: [Ace, Red Queen]}\ndiscard: [King]"),
        ("p.yaml", "hand[Ann]: {Ace: 1, Red Queen: 1}\ndiscard: King\ndeck: [Ace]"),
        ("p.csv", "hand[Ann],Ace,Red Queen\ndiscard,King"),
        ("p.csv", "discard,King\nhand,Ann,Ace,Red Queen"),
        ("p.csv", "Player,hand\nAnn,1 x Ace; red queen\nBob,-\n\ndiscard,King"),
    ],
)
def test_a_position_takes_its_cards_from_where_they_start(cli, name, text):
    Path("game.yaml").write_text(TABLE)
    Path(name).write_text(text)
    game = Game(ruleproof.load_position(name, ruleproof.load("game.yaml")))
    cells = {"deck": "[Ace]", "hand[Ann]": "[Ace, Red Queen]", "hand[Bob]": "[]", "discard": "[King]"}
    assert game.cells(game.start) == cells
    assert {move.pick["cards"].items for move in game.legal_actions(game.start)} == {
        ("Ace",),
        ("Red Queen",),
        ("Ace", "Red Queen"),
    }
    cli("play", "game.yaml", "--position", name, "--random", "1", "--save", "game.record.yaml")
    start, line = ruleproof.load_record("game.record.yaml")
    assert Game(start).start == game.start and ruleproof.replay(start, line).ending == "ended"


def test_a_position_cannot_make_cards(cli):
    Path("game.yaml").write_text(TABLE)
    Path("p.yaml").write_text("hand[Ann]: [King]\ndiscard: [King]")
    ran = cli("play", "game.yaml", "--position", "p.yaml")
    assert ran.status == 2 and "p.yaml:2" in ran.err and "The game has 1 of King, and this puts 2" in ran.err


def test_faults_are_told_in_the_words_of_piles(cli):
    Path("game.yaml").write_text("""
sets: {Card: [Ace, King], Low: [King]}
state:
  deck: {pile: Card, start: [Ace]}
  stack: {pile: Card, ordered: true}
  low: {pile: Low}
actions:
  absent: {do: "move(King, deck, stack)"}
  buried: {do: "move(Ace, stack, deck)"}
  peek: {when: top(stack) == Ace, do: pass}
  unfit: {do: "move(deck, deck, low)"}
  greedy: {roll: {two: {draw: 2, from: deck}}, do: "move(two, deck, stack)"}
""")
    findings = cli("check", "game.yaml", "--json", "--save", ".").json["findings"]
    assert {each["message"].removeprefix("The action ") for each in findings if each["code"] == "undefined"} == {
        "absent moves King from deck, where there is none.",
        "buried moves Ace from stack, where there is none.",
        "peek asks for the top of stack, which is empty.",
        "unfit moves Ace to low, which is a pile of other cards.",
        "greedy rolls two from deck, which has too few left.",
    }
    assert "which has too few left" in cli("play", "--replay", "undefined-greedy.record.yaml").out


def test_diff_and_mend_see_a_change_in_the_counts(cli):
    text = DECK.format(size=2, ordered=False) + "  pair: {possible: 'hand[Gold] == 2'}\n"
    Path("a.yaml").write_text(text)
    Path("b.yaml").write_text(text.replace("Silver: 2", "Silver: 1"))
    assert "[Copper x4, Silver, Gold]" in cli("diff", "a.yaml", "b.yaml").out
    mended = ruleproof.mend(ruleproof.load("a.yaml"), vary="copies[Gold]=0..3", until="pair")
    assert mended.overlay["change"]["tables"]["copies"]["rows"] == {"Gold": "2"}


@pytest.mark.parametrize("place", ["roll", "dice"])
@pytest.mark.parametrize("pool", ["4d3", "{dice: 2 + 2, from: [1, 2, 3]}"])
def test_a_pool_has_the_chances_of_its_dice(pool, place):
    score = "max(sum(d == e for d in throw) for e in throw) * sum(throw)"
    rolled = f"state: {{n: 0..48 = 0}}\nactions: {{go: {{roll: {{throw: {pool}}}, do: n = {score}}}}}\nend: n > 0"
    text = rolled if place == "roll" else f"dice: {{throw: {pool}}}\ndefine: {{n: {score}}}"
    scores = [eval(score, {"throw": throw}) for throw in product([1, 2, 3], repeat=4)]
    assert answers(book(f"{text}\nclaims: {{mean: {{mean: n}}}}")) == {"mean": Fraction(sum(scores), 81)}


@pytest.mark.parametrize("solver", ["auto", "z3"])
@pytest.mark.parametrize("roll", ["{dice: n, from: d3}", "{draw: n, from: bag}"])
def test_the_size_of_a_roll_may_vary(cli, roll, solver):
    Path("game.yaml").write_text(f"""
dice: {{n: 0..3}}
state: {{bag: {{pile: d3, start: [1, 2, 2, 3]}}, got: -1..99 = -1}}
actions: {{go: {{roll: {{some: {roll}}}, do: got = 10 * len(some) + sum(some)}}}}
end: got >= 0
claims: {{all: {{values: got, at: end}}, none: {{possible: got == 0}}, mean: {{mean: got}}}}
""")
    ways = [product([1, 2, 3], repeat=n) if "dice" in roll else combinations([1, 2, 2, 3], n) for n in range(4)]
    got = [[10 * len(each) + sum(each) for each in way] for way in ways]
    values, none, mean = cli("check", "game.yaml", "--json", "--solver", solver, "--save", ".").json["claims"]
    assert (values["value"], none["witness"]["moves"][0]["roll"]) == (sorted(set().union(*got)), {"some": []})
    assert Fraction(mean["value"]) == sum(Fraction(sum(each), 4 * len(each)) for each in got)
    assert cli("play", "--replay", "none.record.yaml").status == 0


def test_a_part_of_a_pile_shares_its_copies_with_the_whole():
    rulebook = book("""
state: {bag: {pile: d3, start: [1, 2, 2, 3]}, got: 0..33 = 0}
actions: {go: {roll: {a: {from: bag}, b: {from: (c for c in bag if c > 1)}}, do: got = 10 * a + b}}
end: got > 0
claims: {same: {odds: got % 11 == 0}}
""")
    assert answers(rulebook) == {"same": Fraction(2, 4) * Fraction(1, 2)}  # only a 2 has a second copy


SHARED = """
sets: {{Side: [X, Y]}}
state:
  bag: {{pile: d3, start: [1, 2, 2, 3]}}
  hand[Side]: {{pile: d3, start: [1, 1, 3]}}
  got: 0..99 = 0
define: {{"held(p)": "hand[p]", "odd(pile)": (c for c in pile if c % 2), either: "bag if len(bag) else hand[X]"}}
actions: {{go: {{roll: {{a: {{from: "{}"}}, b: {{from: "{}"}}}}, do: got = 10 * a + b}}}}
end: got > 0
claims: {{same: {{odds: got % 11 == 0}}}}
"""
BAG, X, Y = (
    [(pile, *each) for each in enumerate(cards)] for pile, cards in enumerate(([1, 2, 2, 3], *[[1, 1, 3]] * 2))
)
BOTH = "(c for p in Side for c in hand[p])"


@pytest.mark.parametrize(
    ("first", "second", "firsts", "seconds"),
    [
        ("held(X)", "held(X)", X, X),
        ("held(X)", "hand[X]", X, X),
        ("held(X)", "held(Y)", X, Y),
        ("bag", "odd(bag)", BAG, [BAG[0], BAG[3]]),
        ("odd(hand[X])", "odd(hand[Y])", X, Y),
        ("either", "either", BAG, BAG),
        ("either", "hand[X]", BAG, X),
        ("bag", "bag if a == 2 else hand[X]", BAG, lambda a: BAG if a == 2 else X),
        ("bag if got else d3", "bag if got else d3", [(None, 0, n) for n in (1, 2, 3)], [(0, 0, n) for n in (1, 2, 3)]),
        ("(1 for c in bag)", "bag", [(None, 0, 1)], BAG),
        (BOTH, BOTH, X + Y, X + Y),
    ],
)
def test_two_rolls_never_name_one_copy_however_the_pile_is_written(first, second, firsts, seconds):
    chance = 0
    for a in firsts:
        left = [b for b in (seconds(a[-1]) if callable(seconds) else seconds) if b != a]
        chance += Fraction(sum(a[-1] == b[-1] for b in left), len(left) * len(firsts))
    assert answers(book(SHARED.format(first, second))) == {"same": chance}


def test_rolls_whose_copies_cannot_be_told_apart_are_refused():
    assert "both take from hand" in refusal(SHARED.format(BOTH, "hand[X]")).message


def test_an_inner_clause_of_a_loop_runs_over_the_pile_as_it_was():
    rulebook = book("""
state: {deck: {pile: d3, start: d3, ordered: true}, out: {pile: d3}, seen: 0..999 = 0}
actions:
  go:
    do: |
      for card in (c for once in [1] for c in deck):
          move(top(deck), deck, out)
          seen = 10 * seen + card
end: seen > 0
claims: {order: {max: seen}}
""")
    assert answers(rulebook) == {"order": 123}


def test_five_dice_are_252_throws():
    (roll,) = book("actions: {go: {roll: {dice: 5d6}, do: pass}}").actions["go"].rolls
    assert roll.domain.size == comb(10, 5)


@pytest.mark.parametrize(("some", "source", "ways"), [("2", "bag", 4), ("any", "bag", 12), ("0..1", "Card", 4)])
def test_each_different_handful_is_one_move(some, source, ways):
    game = Game(
        book(f"""
sets: {{Card: [A, B, C]}}
state: {{bag: {{pile: Card, start: [A, A, B, C]}}, box: {{pile: Card, start: [C]}}}}
actions: {{take: {{pick: {{few: {{some: {some}, from: {source}}}}}, do: "move(few, bag, box)"}}}}
""")
    )
    assert len({game.apply(game.start, move) for move in game.legal_actions(game.start)}) == ways
    assert len(game.legal_actions(game.start)) == ways


@pytest.mark.parametrize("some", ["any", "3", "2..4"])
def test_handfuls_are_found_by_their_beginnings_as_by_trying_each(some):
    rulebook = book(f"""
sets: {{Card: 1..4}}
state: {{bag: {{pile: Card, start: [1, 1, 1, 2, 3, 3, 4]}}, box: {{pile: Card}}}}
actions:
  take: {{pick: {{few: {{some: {some}, from: bag}}}}, when: sum(few) % 3, do: "move(few, bag, box)"}}
  back: {{pick: {{one: box}}, do: "move(one, box, bag)"}}
""")
    assert_listed_alike(rulebook)
    game = Game(rulebook)
    state = game.apply(game.start, Move("take", {"few": (1, 3, 3)}))
    sizes = {"any": range(5), "3": [3], "2..4": [2, 3, 4]}[some]
    by_hand = [few for size in sizes for few in sorted({*combinations((1, 1, 2, 4), size)}) if sum(few) % 3]
    assert [each.pick["few"].items for each in game.legal_actions(state) if each.action == "take"] == by_hand


PILE = "sets: {Card: [Ace, King], Coin: 1..2}\nstate:\n  n: 0..1 = 0\n  purse: {pile: Coin}\n  deck: {pile: Card%s}\n"
DO = PILE % "" + "actions: {go: {%s}}"


@pytest.mark.parametrize(
    ("text", "caret", "words"),
    [
        (PILE % ", start: Ace", "Ace}", "For one card, write it in []"),
        (PILE % ", start: {Aec: 2}", "Aec", "Did you mean Ace?"),
        (PILE % ", start: {Ace: -1}", "{Ace", "cannot start with -1 copies of Ace"),
        (PILE % ", start: {Ace: 501}, ordered: true", "deck", "limit of 500"),
        (PILE % ", start: {Ace: 99999}", "{Ace", "limit of 10,000"),
        (PILE % ", start: deck", "deck}", "reads deck, which has no value yet"),
        (PILE % ", sorted: true", "sorted", "unknown key"),
        (DO % "do: 'deck[Ace] = 1'", "deck[Ace]", "only move can change"),
        (DO % "do: 'move(Ace, deck, n)'", "n)", "`n` is not a pile"),
        (DO % "do: 'move(Ace, deck)'", "move", "Write move(what, source, destination)"),
        (DO % "do: 'move(Ace, deck, purse)'", "move", "piles of one set"),
        (DO % "do: 'move(1, deck, deck)'", "1,", "A card of deck is in Card"),
        (DO % "when: top(deck) == Ace, do: pass", "deck)", "ordered: true"),
        (DO % "roll: {x: {draw: 31, from: deck}}, do: pass", "31", "limit of 30"),
        (DO % "roll: {x: 30d20}, do: pass", "x:", "limit of 100,000"),
        (DO % "when: not deck, do: pass", "deck,", "write len(deck) > 0"),
        (DO % "roll: {x: 2d6}, do: n = x > 7", "x > 7", "is a collection"),
        (DO % "roll: {x: 2d6}, do: 'n = x[1]'", "x[1]", "has no keys"),
        (DO % "pick: {x: {some: 3, from: Card}}, do: pass", "3,", "within 0..2"),
    ],
)
def test_mistakes(text, caret, words):
    mistake = refusal(text)
    assert under_caret(mistake).startswith(caret) and words in str(mistake)

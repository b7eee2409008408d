"""Seeded random games with secrets, for the sides Ann and Bob, small enough to try every pure strategy.

`secret_game(seed)` gives YAML with the claims `worth` (a mean) and `wins` (odds), both Ann's. Play ends after `moves`
moves, in each of which one side decides. Only with `peeks` may a `when` or a `by` read what the mover cannot see.
With `orders`, both sides give one more, at once.
"""

from random import Random

import yaml
from play_helpers import or_fault, plain_moves, plain_options, plain_result, plain_setups

from ruleproof.model.referee import Referee
from ruleproof.model.secrets import mover, told, view
from ruleproof.model.undefined import Fault

SIDES = ("Ann", "Bob")


def secret_game(seed, moves=3, peeks=False, orders=False):
    random = Random(seed)

    def pick(*options):
        return random.choice(options)

    def maybe(chance):
        return random.random() < chance

    unless = [{}, {}, {"unless": "shown"}, {"unless": "shown and pot == 1"}]
    hidden = {
        "deck": {"seen_by": []},
        "hand[p]": {"seen_by": pick("p", "p", ["p", "spy"])} | pick(*unless),
        "note[p]": {"seen_by": pick("p", "p", "(q for q in Side if q == p or pot == 2)")} | pick(*unless),
        "luck": {"seen_by": pick([], "Ann", "Bob", "spy")} | pick(*unless),
        "heap": {"seen_by": pick([], "Ann")},
    }
    for name in [name for name in hidden if maybe(0.12)]:
        del hidden[name]
    book = {
        "sets": {"Side": list(SIDES), "Seat": [*SIDES, "Nobody"], "Card": "1..3"},
        "dice": {"luck": pick("d2", "d2", "1..1")},
        "state": {
            "deck": {"pile": "Card", "start": pick("Card", [1, 1, 2], [1, 2, 3, 3])},
            "hand[Side]": {"pile": "Card"},
            "heap": {"pile": "Card", "ordered": maybe(0.5)},
            "note[Side]": "0..2 = 0",
            "pot": "0..2 = 0",
            "shown": "bool = false",
            "spy": "Seat = Nobody",
            "turn": f"0..{moves + 1} = 0",
        },
        "hidden": hidden,
    }
    deals = [
        ({"a": {"from": "deck"}, "b": {"from": "deck"}}, "move(a, deck, hand[Ann])\nmove(b, deck, hand[Bob])"),
        ({"a": {"draw": 2, "from": "deck"}}, f"move(a, deck, hand[{pick(*SIDES)}])"),
        ({"a": {"from": "deck"}}, f"move(a, deck, hand[{pick(*SIDES)}])"),
    ]
    roll, do = pick(*deals)
    deal = {"when": "turn == 0", "roll": roll, "secret": [name for name in roll if maybe(0.9)], "do": do}
    actions = {"deal": deal}
    first = random.randrange(2)
    for turn in range(1, moves + 1):
        me, other = (SIDES[::-1], SIDES)[(turn + first + maybe(0.2)) % 2]
        sure = [
            {"pick": {"n": "0..1"}, "secret": "n", "do": f"note[{me}] = n + {pick(0, 1)}"},
            {"pick": {"n": "0..1"}, "secret": "n", "do": f"note[{me}] = n\npot = (pot + n * luck) % 3"},
            {"pick": {"n": "0..1"}, "do": "pot = (pot + n) % 3"},
            {"do": "pot = (pot + 1) % 3"},
            {"do": pick("shown = not shown", f"spy = {me}", f"note[{other}] = 0", "pass")},
            {"roll": {"r": "d2"}, "secret": pick([], "r"), "do": f"note[{pick(*SIDES)}] = (r + luck) % 3"},
            {"roll": {"r": {"from": "d2", "weight": f"r + note[{other}] * (2 - r)"}}, "do": "pass"},
        ]
        held = {"pick": {"c": f"hand[{me}]"}, "secret": pick([], "c")}
        rest = [
            held | {"do": f"move(c, hand[{me}], heap)"},
            held | {"do": f"move(c, hand[{me}], hand[{other}])"},
            {"when": f"len(hand[{other}]) > 0", "roll": {"r": {"from": f"hand[{other}]"}}, "do": "pass"},
            {
                "when": "len(deck) > 0",
                "roll": {"r": {"from": "deck"}},
                "secret": "r",
                "do": f"move(r, deck, hand[{me}])",
            },
            {"when": f"note[{me}] == 0", "do": "pot = 2"},
        ]
        if peeks:
            rest += [
                {"when": pick(f"note[{other}] == 1", "luck == 1", f"1 in hand[{other}]", "2 in deck"), "do": "pass"},
                {"pick": {"c": pick("deck", f"hand[{other}]", "heap")}, "do": "pot = c - 1"},
                {"pick": {"n": "0..1"}, "when": f"n <= note[{other}]", "do": "pot = n"},
            ]
        for name, action in {f"a{turn}": pick(*sure), f"b{turn}": pick(*sure, *rest, *rest)}.items():
            by = f"{me} if luck == 1 else {other}" if peeks and seed % 7 == turn else me
            actions[name] = action | {"by": by, "when": f"turn == {turn} and {action.get('when', 'true')}"}
    for action in actions.values():
        action["do"] += "\nturn += 1"
    terms = ["(note[Ann] == note[Bob])", "(sum(hand[Ann]) > sum(hand[Bob]))", "((note[Ann] + luck + pot) % 2)"]
    terms += ["((sum(heap) + note[Bob]) % 2)", "((sum(hand[Bob]) + note[Ann] + pot) % 2)", "(pot == note[Bob])"]
    gain = " + ".join(f"{pick(-2, -1, 1, 2, 3)} * {term}" for term in random.sample(terms, 3))
    book["define"] = {"gain": f"({gain}) * {pick('1', '(1 + pot)')}", "payoff(s)": "gain if s == Ann else -gain"}
    book["actions"], book["end"] = actions, f"turn == {moves + 1}"
    if orders:
        when = f"turn == {moves + 1} and " + pick(
            "true", "bet in hand[p]", "bet > note[p]" if "note[p]" in hidden else "pot"
        )
        do = "pot = (pot + bet[Ann] * bet[Bob]) % 3\nturn = 0"
        book["orders"] = {"last": {"for": {"p": "Side"}, "pick": {"bet": "1..2"}, "when": when, "do": do}}
        book["end"] = "turn == 0 and len(hand[Ann]) + len(hand[Bob]) + len(heap) > 0"
    if maybe(0.3):
        book["triggers"] = {"slip": {"when": "note[Ann] == 2 and not shown", "do": "shown = true"}}
    book["claims"] = {"worth": {"mean": "gain", "player": "Ann"}, "wins": {"odds": "gain > 0", "player": "Ann"}}
    return yaml.safe_dump(book, sort_keys=False, width=10**6)


def frozen_view(seen):
    return frozenset(seen.cells.items()), frozenset(seen.sizes.items())


def plain_lines(rulebook, most_moves=10):
    """By the referee alone, every line of play: its set-up, moves and last situation, and what each side knows."""

    def below(setup, moves, situation, known):
        known = {side: (*known[side], frozen_view(view(rulebook, situation, side))) for side in known}
        yield setup, moves, situation, known
        for option in plain_options(rulebook, situation) if len(moves) < most_moves else ():
            for move, _ in plain_moves(rulebook, situation, option):
                if not isinstance(after := plain_result(rulebook, situation, move), Fault):
                    by = mover(rulebook, situation, move)
                    more = {side: (*known[side], repr(told(rulebook, move, by, side))) for side in known}
                    yield from below(setup, (*moves, move), after, more)

    for setup, _ in plain_setups(rulebook):
        if not isinstance(start := or_fault(Referee(rulebook).start, setup), Fault):
            yield from below(setup, (), start, dict.fromkeys(rulebook.sides or [None], ()))

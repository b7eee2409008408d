"""What a side sees and is told: the referee's account against the format's words, and the executors against it."""

from collections import defaultdict
from fractions import Fraction
from itertools import islice

import pytest
from game_generator import seeds
from play_helpers import plain_moves, plain_result, state_of
from secret_generator import frozen_view, plain_lines, secret_game

import ruleproof
from ruleproof import Line, Move
from ruleproof.executor.game import Game
from ruleproof.model import secrets
from ruleproof.model.limits import Budget
from ruleproof.solver.engines.native.machine import MOVES, OUTCOMES, Executable, Machine

SIDES = ("Ann", "Bob", None)
CARDS = """
sets: {Side: [Ann, Bob], Card: 1..4}
choices: {stake: 1..2}
dice: {"cup[Side]": {dice: 2, from: d2}}
state:
  deck: {pile: Card, start: Card}
  hand[Side]: {pile: Card}
  bid: 0..2 = 0
  shown: bool = false
hidden:
  deck: {seen_by: []}
  hand[p]: {seen_by: p, unless: shown}
  cup[p in Side]: {seen_by: p}
  bid: {seen_by: Ann}
actions:
  deal:
    when: len(deck) == 4
    roll: {a: {draw: 2, from: deck}, b: {from: deck}}
    secret: a
    do: |
      move(a, deck, hand[Ann])
      move(b, deck, hand[Bob])
  offer: {by: Ann, when: len(deck) < 4 and bid == 0, pick: {n: 1..2, loud: bool}, secret: [n], do: bid = n}
  show: {by: Bob, when: bid > 0, do: shown = true}
end: shown
"""
SETUP = {("stake", ()): 2} | {("cup", (side, die)): die for side in ("Ann", "Bob") for die in (1, 2)}
LINE = Line(SETUP, (Move("deal", {}, {"a": (1, 3), "b": 4}), Move("offer", {"n": 2, "loud": True}), Move("show")))


def test_a_side_sees_what_is_not_hidden_from_it_and_the_size_of_every_pile():
    game = ruleproof.Game(ruleproof.load_text(CARDS), SETUP)
    dealt = game.apply(game.start, LINE.moves[0])
    state = game.apply(dealt, LINE.moves[1])
    view = game.view(state, "Bob")
    assert view.cells == {"stake": 2, "cup[Bob, 1]": 1, "cup[Bob, 2]": 2, "hand[Bob]": "[4]", "shown": False}
    assert view.sizes == {"deck": 1, "hand[Ann]": 2, "hand[Bob]": 1}
    assert game.view(state, "Ann").cells["bid"] == 2
    assert game.view(game.apply(state, LINE.moves[2]), "Bob").cells["hand[Ann]"].items == (1, 3)
    assert game.by(dealt, LINE.moves[1]) == "Ann"
    assert game.told(dealt, LINE.moves[1], "Bob") == Move("offer", {"loud": True})
    with pytest.raises(ruleproof.RulebookError, match="Did you mean Bob"):
        game.view(state, "Bbo")


def test_a_secret_pick_is_known_to_its_maker_and_a_secret_roll_to_nobody():
    rulebook = ruleproof.load_text(CARDS)
    moves = {
        side: [str(each.move) for each in secrets.knowledge(rulebook, LINE, side)[1::2]] for side in rulebook.sides
    }
    assert moves["Ann"] == ["deal, rolling b = 4", "offer (n = 2, loud = true)", "show"]
    assert moves["Bob"] == ["deal, rolling b = 4", "offer (loud = true)", "show"]


def assert_one_to_one(pairs):
    assert len(set(pairs)) == len({first for first, _ in pairs}) == len({second for _, second in pairs})


@pytest.mark.parametrize("seed", seeds(4))
def test_the_executor_tells_apart_just_what_the_referee_does(seed):
    rulebook = ruleproof.load_text(secret_game(seed, moves=2 - seed % 2, peeks=True, orders=seed % 2))
    views, moves = [], []
    for setup, _, situation, _ in islice(plain_lines(rulebook), 150):
        game, state = Game(rulebook, setup), state_of(rulebook, situation)
        options = game.legal_actions(state)
        for side in (*rulebook.sides, None):
            plain = secrets.view(rulebook, situation, side)
            assert game.view(state, side) == plain
            views.append((game.seen(state, side), frozen_view(plain)))
            own = [game.move(each, ()) for each in game.own_options(options, side)]
            assert own == (secrets.own_moves(rulebook, situation, side) or [])
        for option in options:
            wanted, found, outcomes = defaultdict(Fraction), {}, game.told_outcomes(state, option)
            for move, chance in plain_moves(rulebook, situation, option):
                public = repr(secrets.told(rulebook, move, option.by, None))
                wanted[state_of(rulebook, plain_result(rulebook, situation, move)), public] += chance
            for result, weight, faces in outcomes:
                told = {side: repr(secrets.told(rulebook, game.move(option, faces), option.by, side)) for side in SIDES}
                found[result, told[None]] = Fraction(weight, sum(each[1] for each in outcomes))
                moves += [(game.told(option, faces, side), told[side]) for side in SIDES]
            assert found == wanted and len(found) == len(outcomes)
    assert_one_to_one(views)
    assert_one_to_one(moves)


@pytest.mark.parametrize("text", [CARDS, *(secret_game(seed, moves=2, peeks=True) for seed in seeds(3))], ids=len)
def test_native_code_tells_apart_just_what_python_does(text):
    rulebook = ruleproof.load_text(text)
    executable = Executable(rulebook, Budget(), secrets=True)
    machine, at, views, moves = Machine(executable, {"OUT": 4096}, {}), executable.constants, [], []
    call, out, size = machine.game.call, machine.at["OUT"], at["OUTCOME"] // 8
    lines = list(islice(plain_lines(rulebook), 100))
    for setup, _, situation, _ in lines[:: 1 + len(lines) // 20]:
        game, state = Game(rulebook, setup), state_of(rulebook, situation)
        call("load", machine.packed(game, state), 1)
        call("save")
        for side in (*rulebook.sides, None):
            assert call("sight", out, executable.side(side))
            views.append((tuple(machine.read("OUT", 0, at["SIGHT"], "Q")), game.seen(state, side)))
        for number, option in enumerate(game.legal_actions(state)):
            move = MOVES + number * at["MOVE"]
            assert call("list_moves", MOVES) > move
            record, found = machine.read("MOVES", number * at["MOVE"] // 4, at["MOVE"] // 4, "i"), []
            for outcome in range((call("follow", move, OUTCOMES) - OUTCOMES) // at["OUTCOME"]):
                weight, _, *words = machine.read("OUTCOMES", outcome * size, size, "Q")
                made = executable.move(record, words[at["WORDS"] :])
                assert executable.situation(words)[1] == game.apply(state, made)
                found.append((made, weight))
                faces = OUTCOMES + at["OUTCOME"] * outcome + 16 + 8 * at["WORDS"]
                for side in (*rulebook.sides, None):
                    call("told", out, move, faces, executable.side(side), 0)
                    plain = repr(secrets.told(rulebook, made, option.by, side))
                    moves.append(((side, *machine.read("OUT", 0, at["TOLD"], "Q")), (side, plain)))
            total = sum(weight for _, weight in found)
            assert [(each, Fraction(n, total)) for each, n in found] == list(plain_moves(rulebook, situation, option))
    assert_one_to_one(views)
    assert_one_to_one(moves)

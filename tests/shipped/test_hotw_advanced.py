"""What `check` says of the Mussers' variant, and its deal, against plain arithmetic and a deal written by hand."""

import re
import shutil
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import pytest
from hotw_advanced_helpers import DealByHand, Sitting, rulebook, shuffles, siege_odds
from text_helpers import expression

from ruleproof.executor.game import Game
from ruleproof.formats.common.files import VARIANTS
from ruleproof.formats.load import load
from ruleproof.model.findings import CODES
from ruleproof.model.limits import Budget
from ruleproof.model.referee import Referee
from ruleproof.model.tuning import Tuning
from ruleproof.model.undefined import Undefined
from ruleproof.queries.check import run as check


@cache
def checked(target="hotw-advanced"):
    budget = Budget(tuning=Tuning(brief_look=0))  # the scenes get ample time, and the whole game none
    return check.check_by(budget, rulebook(target), None, "auto", None, brief=True)


def claim(id):
    return next(each for each in checked().claims if each.id == id)


def in_scene(name, book=None, **choices):
    """Evaluates expressions on one set-up of a scene. None where they are undefined."""
    scene = (book or rulebook()).scenes[name]
    keyed = {name: value if isinstance(value, dict) else {(): value} for name, value in choices.items()}
    setup = {(name, key if key == () else (key,)): each for name in keyed for key, each in keyed[name].items()}
    game = Game(scene, setup)

    def value(text):
        try:
            return game.value(expression(scene, text), game.start)
        except Undefined:
            return None

    return value


def test_the_text_passes_with_just_the_faults_of_the_review():
    result = checked()
    assert result.status(False) == 0
    assert all(each.known for each in result.findings)
    codes = Counter(each.code for each in result.findings)
    assert codes == {"stuck": 1, "undefined": 1, "gap": 4, "missing": 5, "name-mismatch": 3}
    assert {each.scene for each in result.unchecked} == {None}


def test_the_errata_leave_nothing_to_find():
    result = checked("hotw-advanced/errata")
    assert (result.status(False), result.findings, rulebook("hotw-advanced/errata").known) == (0, (), ())
    assert all(not each.depends_on for each in result.claims if "deadlock" in each.id)


@pytest.mark.parametrize(
    ("id", "readings"),
    [
        ("ordinary-deal-never-deadlocks", ("in_a_row",)),
        ("deal-can-deadlock", ()),
        ("deals-are-as-assumed", ()),
        ("weakest-can-always-open-the-round", ("must_pass_between_epochs",)),
        ("a-seven-adds-one-army", ("recruitment_base",)),
    ],
)
def test_what_a_claim_depends_on(id, readings):
    assert (claim(id).verdict, claim(id).depends_on) == ("holds", readings)


def test_the_line_to_the_deadlock_is_legal_by_hand():
    moves = next(each for each in checked().findings if each.code == "stuck").witness.line.moves
    by_hand = DealByHand(3)
    by_hand.hands = {1: 3, 2: 3, 3: 3}
    for move in moves:
        if move.action == "end-epoch":
            order = iter([1, 2, 3, 1, 2, 3])
            continue
        distributor = next(order)
        receiver = {"keep": distributor, "give": move.pick.get("to"), "discard": None}[move.action]
        assert receiver in by_hand.choices(distributor, None, False, False, True)
        by_hand.record(None, receiver)
    assert by_hand.choices(next(order), None, False, False, True) == set()


def test_the_odds():
    assert claim("two-armies-take-a-city").value == siege_odds(2, 1, 2)
    others = {tuple(each.readings.items()): each.value for each in claim("two-armies-take-a-city").other_readings}
    assert others[("advice", "ignored"),] == siege_odds(2, 1, 2, ties=None)
    assert others[("tie_with_a_garrison", "no_victory"),] == siege_odds(2, 1, 2, ties="no_victory")
    stays = [Fraction(sum(1 in piles[0] for piles in shuffles(n)), len(shuffles(n))) for n in (1, 2)]
    assert [claim("a-first-card-stays").value, claim("a-first-card-stays").other_readings[0].value] == stays
    assert any(6 in piles[0] for piles in shuffles(1))
    assert claim("first-four-are-dealt").value == Fraction(comb(8, 5), comb(12, 9))


def test_a_fortified_capital_with_a_second_army():
    given = "attackers == 3 and defenders == 2 and walls == fort and site == capital"
    asked = check.ask(rulebook(), {"in": "siege", "given": given, "odds": "is_taken"}, timeout=600)
    assert asked.value == siege_odds(3, 2, 3, fort=True)


def test_every_revolt_in_five_lands():
    lands = list(rulebook().scenes["revolt"].sets["Land"])
    for realms, bracket in product(product(["none", "Rome", "Goths", "Franks"], repeat=5), ["none", lands[0]]):
        shares = Counter(each for each in realms if each != "none")
        largest = [empire for empire in shares if shares[empire] == max(shares.values())]
        value = in_scene("revolt", realm=dict(zip(lands, realms, strict=True)), bracket=bracket)
        assert value("revolt_target") == next((empire for empire in shares if shares[empire] >= 3), None)
        settled = len(largest) > 1 and bracket != "none" and realms[0] in largest
        assert value("tied_revolt_target") == (realms[0] if settled else None)


@pytest.mark.parametrize(
    ("scores", "points"),
    [((300, 199, 100, 0), [6, 3, 1, -1]), ((201, 101, 1, 2), [5, 2, 0, 1]), ((40, 40, 10, 5), [None, None, 1, 0])],
)
def test_epoch_points(scores, points):
    value = in_scene("epoch-end", players=4, vp=dict(enumerate(scores, 1)))
    assert [value(f"award({p}, place_points[{p}])") for p in range(1, 5)] == points


def test_who_wins():
    totals = {"vp": {1: 90, 2: 61, 3: 10}, "epoch_total": {1: 9, 2: 5, 3: 0}}
    value = in_scene("final", epoch_points=False, strength_played={1: 9, 2: 6, 3: 2}, **totals)
    assert [value(f"wins[{p}]") for p in (1, 2, 3)] == [False, True, False]
    assert in_scene("final", epoch_points=True, strength_played={1: 9, 2: 4, 3: 2}, **totals)("epoch_winner") == 2
    idle = {"epoch_points": False, "strength_played": {1: 9, 2: 6, 3: 0}, **totals}
    assert in_scene("final", **idle)("wins[2]") is None
    assert in_scene("final", rulebook("hotw-advanced/errata"), **idle)("wins[2]") is True


def test_recruitment():
    armies = [
        in_scene("recruiting", empire="Rome", modified_roll=n)("recruits(empire, modified_roll)") for n in range(-1, 9)
    ]
    assert armies == [8, 8, 9, 10, 10, 11, 11, 12, 13, 14]  # Rome's sample card runs from 9 to 12


def test_the_board():
    value = in_scene("charts")

    def around(space):
        return {each for each in rulebook().sets["Space"] if value(f'adjacent("{space}", "{each}")')}

    assert around("Elam") == {"Lower Tigris", "Middle Tigris", "Persian Salt Desert"}
    assert {"Congo Basin", "Central Africa"} <= around("Niger") - around("Gold Coast")
    assert {"Sahara Desert", "Lower Indus", "Red Sea"} <= around("Arabian Sea") - around("Indian Ocean")
    assert (value('resource["Eastern Ghats"]'), value('resource["Eastern Deccan"]')) == (False, True)
    sizes = {region: value(f"sum(in_region({region}, s) for s in Land)") for region in rulebook().sets["Region"]}
    assert sizes == {
        "China": 8,
        "India": 9,
        "Italy": 2,
        "Spain": 3,
        "France": 3,
        "Germany": 3,
        "Europe": 23,
        "Persia": 4,
    }


def test_the_scenarios_seat_what_the_text_says():
    referee, options = Referee(rulebook()), Sitting().game.setup
    for scenario, most in enumerate([4, 4, 7, 9, 9, 9, 12, 12, 12, 12, 20], 1):
        setups = {n: options | {("scenario", ()): scenario, ("players", ()): n} for n in range(3, 21)}
        assert [n for n, setup in setups.items() if not referee.judge(setup)[0]] == list(range(3, most + 1))
        assert Sitting(scenario=scenario).value("sum(stage[e] == in_deck for e in Empire)") >= 3 * most


def test_a_copy_of_the_sample_replaces_the_decks(tmp_path):
    shutil.copytree(VARIANTS / "hotw-advanced/sample", tmp_path / "mine")
    empires = tmp_path / "mine/empires.csv"
    empires.write_text(empires.read_text().replace("2,Lower Tigris", "5,Elam"))
    (tmp_path / "mine.yaml").write_text("format: 1\nextends: [hotw-advanced, mine/decks.yaml]")
    game = Sitting(load(tmp_path / "mine.yaml")).begin(-2400, {"Sumer": 1}).found()
    assert (game["realm", "Elam"], game["strength_played", 1]) == ("Sumer", 5)


def follow_the_deal(game, players, deals):
    """Plays at random, and holds each deal to the rules as written by hand."""
    by_hand, seats, mover, passed = DealByHand(players), range(1, players + 1), None, False
    lands = list(game.book.sets["Ground"])
    while len(by_hand.history) < deals and game["phase"] != "over":
        before, occasion, distributor = game.state, game["occasion"], game["distributor"]
        if game["drawn"] == "none":
            by_hand.hands = {p: game["hand", p] for p in seats}
            if distributor and occasion == "after_a_turn":
                armies = {p: sum(game["garrison", s] for s in lands if game["holder", s] == p) for p in seats}
                rank = {p: (game["strength_played", p], armies[p], game["vp", p]) for p in seats}
                assert rank[distributor] == min(rank.values())
            mover = game["ruler", game["active"]] if game["active"] != "none" else mover
            assert game.step(lambda action: "revolt" not in action and action != "reinforce")
            continue
        assert game.value("is_as_play_leaves_it")
        legal = {to for (to,) in game.picks("give")}
        legal |= {
            each
            for action, each in [("keep", distributor), ("discard", None), ("pass-on", "pass")]
            if game.picks(action)
        }
        first_two = occasion == "opening" and len(by_hand.history) < 2 * players
        assert legal == by_hand.choices(distributor, mover, passed, occasion == "after_a_turn", not first_two)
        if occasion == "opening":
            dealt = len(by_hand.history)
            assert distributor == (dealt // 2 if first_two else dealt - 2 * players) + 1
        if not game.step():
            return by_hand.history
        move = game.moves[-1]
        if move.action == "pass-on":
            assert game["distributor"] == mover
        else:
            receiver = distributor if move.action == "keep" else move.pick.get("to")
            by_hand.record(distributor if occasion == "after_a_turn" and not passed else None, receiver)
        passed = move.action == "pass-on"
        assert game.state != before
    return by_hand.history


@pytest.mark.parametrize("players", range(3, 21))
def test_the_deal_from_the_dawn_of_time(players):
    game = Sitting(players=players, seed=players)
    while game["phase"] in ("shuffling", "dealing_cards", "first_hands"):
        game.step()
    dealt = Counter(game["ruler", e] for e in game.book.sets["Empire"] if game["stage", e] != "in_deck")
    assert dealt == dict.fromkeys(range(1, players + 1), 3)
    assert len(follow_the_deal(game, players, 8)) == 8


@pytest.mark.parametrize(("scenario", "players"), [(1, 3), (4, 9), (8, 12)])
def test_the_other_opening(scenario, players):
    assert len(follow_the_deal(Sitting(scenario=scenario, players=players), players, 3 * players + 3)) >= 3 * players


@pytest.mark.parametrize(
    ("year", "players", "rounds"),
    [(-1600, 3, 2), (850, 4, 2), (250, 5, 1), (-600, 10, 1), (-1600, 11, 0), (1150, 3, 0)],
)
def test_the_round_between_epochs_goes_by_strength(year, players, rounds):
    game = Sitting(players=players).begin(year, {}, "revolts")
    game.put(strength_played={p: 30 - p for p in range(1, players + 1)})
    game.put(stage={e: "out_of_play" for e in game.book.sets["Empire"] if game.value(f'earliest["{e}"]') <= year})
    game.play("next-year")
    order = []
    while game["occasion"] == "between_epochs":
        order += [game["distributor"]] * (game["drawn"] != "none")
        game.step()
    assert order == list(range(players, 0, -1)) * rounds


@pytest.mark.parametrize(("target", "ways_out"), [("hotw-advanced", []), ("hotw-advanced/errata", ["discard"])])
def test_the_whole_game_meets_the_deadlock(target, ways_out):
    game = Sitting(rulebook(target))
    while not (game["drawn"] != "none" and all(game["hand", p] == 5 for p in (1, 2, 3)) and game["just_discarded"]):
        # Cards are kept in play, and go to whoever has the fewest, until there is no room.
        room = sorted(
            [*game.picks("give"), *((game["distributor"],) for _ in game.picks("keep"))], key=lambda p: game["hand", *p]
        )
        if room and game["occasion"] == "between_epochs":
            game.play("keep") if room[0] == (game["distributor"],) else game.play("give", *room[0])
        else:
            assert game.step(lambda action: action in ("keep", "give", "stop-expanding", "next-year", "pass-on"))
    assert game["occasion"] == "between_epochs"
    assert [each.action for each in game.game.legal_actions(game.state)] == ways_out


def test_the_readme_names_only_what_exists():
    book, readme = rulebook(), (VARIANTS / "hotw-advanced/README.md").read_text()
    names = {name.partition("(")[0].partition("[")[0] for section in book.source.written.values() for name in section}
    rules = readme[readme.index("## Rules") :]
    assert set(re.findall(r"`([\w-]+)`", rules)) - names - set(CODES) == {"add", "drop", "change", "known"}

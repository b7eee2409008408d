"""The Great War ending against `great_war_by_hand`, and its scenes against one another."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

import great_war_by_hand as hand
import pytest
from great_war_by_hand import ATLANTIC, COUNTERS, GERMAN, LANDS, MAN, MANCHU, NORTH, SEAS, USA
from text_helpers import expression

from ruleproof.executor.game import Game
from ruleproof.formats.load import load
from ruleproof.formats.records.positions import find_position, read_position
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget
from ruleproof.model.referee import Referee
from ruleproof.model.undefined import Fault
from ruleproof.model.witness import Move
from ruleproof.queries.best.run import best
from ruleproof.queries.check.run import check
from ruleproof.queries.claims.answer import answer_all
from ruleproof.queries.claims.session import Session

book = cache(lambda name="": load(f"great-war{name}"))
POSITIONS = {"russia": "Russia", "manchu": MANCHU, "netherlands": "Netherlands", "france": "France",
             "britain": "Britain", "united-states": USA, "germany": "Germany"}  # fmt: skip
MOST = {"Russia": 6, MANCHU: 4, "Netherlands": 6, "France": 6, "Britain": 2, USA: 4, "Germany": 12}
PLAYERS = ["Red", "Blue", "Green", "Yellow", "Purple", "Orange"]
WIN, LOSE = {"attack": 6, "defence": 1}, {"attack": 1, "defence": 6}
FREE = {"attack": 0, "defence": 0}


@cache
def checked(name=""):
    """Without `war`, whose search ends only with the clock. The errata leave the claims as they are."""
    return check(book(name).source.amended({"remove": ["scenes.war", *["claims"] * bool(name)]}), timeout=600)


@cache
def war(**readings):
    return book().scenes["war"].under(readings)


def plain_setup(scene):
    return {cell: variable.domain.values[0] for cell, variable in scene.setup_cells()}


def setup_of(line_up, owners, **columns):
    setup = plain_setup(war())
    columns = {"owner": owners, "armies": dict.fromkeys(owners, 1) | columns.pop("armies", {}), **columns}
    columns |= {"played": dict.fromkeys(line_up, True), "played_by": line_up}
    return setup | {(name, (key,)): value for name, cells in columns.items() for key, value in cells.items()}


def column(cells, name):
    return {key[0]: value for (each, key), value in cells.items() if each == name}


class Table:
    """Red's turn with one empire, just after the draw."""

    def __init__(self, empire, red=(), blue=(), readings=None, others=None, **columns):
        self.scene = war(**readings or {})
        owners = dict.fromkeys(red, "Red") | dict.fromkeys(blue, "Blue")
        self.game = Game(self.scene, setup_of({empire: "Red", **(others or {})}, owners, **columns))
        self.state = self.game.apply(self.game.start, Move("draw", {}, {"counter": empire}))

    def picks(self, action):
        found = [each.pick for each in self.game.legal_actions(self.state) if each.action == action]
        return {pick[0] if len(pick) == 1 else pick for pick in found}

    def play(self, action, *pick, roll=None):
        names = self.scene.actions[action].pick
        self.state = self.game.apply(self.state, Move(action, dict(zip(names, pick, strict=True)), roll or {}))
        return self

    def place(self, *lands):
        for land in lands:
            self.play("place", land)
        return self

    def __getitem__(self, text):
        return self.game.value(expression(self.scene, text), self.state)


def test_the_claims():
    values = {claim.id: claim.value for claim in checked().claims}
    assert {claim.verdict for claim in checked().claims} == {"holds", "answered"}
    assert values["germany-first"] == Fraction(1, sum(COUNTERS.values()))
    for empire in ("Germany", "Russia", "Netherlands"):
        assert values[f"{empire.lower()}-last"] == hand.chance_to_move_last(empire, COUNTERS)
    line_ups = [each for size in range(1, 8) for each in combinations(COUNTERS, size) if "Germany" in each]
    least = min(hand.chance_to_move_last("Germany", each) for each in line_ups)
    assert 1 - values["germany-not-last"] == least > Fraction(1, 2)
    assert {empire: values[f"{name}-max"] for name, empire in POSITIONS.items()} == MOST
    holdings = [each for size in range(5) for each in combinations(GERMAN, size)]
    assert values["german-holdings-without-room"] == sum(not hand.german_placements(each) for each in holdings)


def test_an_army_that_must_stay_costs_russia_two_points():
    [claim] = [each for each in checked().claims if each.id == "russia-max"]
    assert [(each.readings, each.value) for each in claim.other_readings] == [({"start_lands": "keep_one_army"}, 4)]


def test_the_faults_of_the_text_are_found():
    assert all(each.known for each in checked().findings)
    assert not checked().unchecked
    assert Counter((each.code, each.subjects[0]) for each in checked().findings) == Counter(
        [("missing", "german_threshold"), ("gap", "german_armies"), ("gap", "takes_turn"), ("gap", "manchu_order"),
         ("conflict", "manchu_order"), ("conflict", "points_without_conquest"),
         ("name-mismatch", "Northern European Plain")]
    )  # fmt: skip


def test_the_errata_leave_no_fault():
    assert not (checked("/errata").findings or checked("/errata").unchecked or book("/errata").known)
    assert book("/errata").tables["named_for"].cells == book().tables["named_for"].cells


@pytest.mark.parametrize(("name", "empire"), POSITIONS.items())
def test_best_is_exact_for_every_turn(name, empire):
    position = read_position(find_position(name, book()), book())
    found, turn = best(position, timeout=600), hand.Turn(position.setup, empire)
    target = int(position.asked["target"][0])
    assert {each.verdict for each in found.answers.values()} == {"proved"}
    assert found.highest.value == turn.best(hand.kind) == MOST[empire]
    assert found.certain.value == turn.best(hand.worst_case)
    assert found.mean.value == turn.best(hand.fair)
    assert found.target.value == turn.best(hand.fair, lambda gain: gain >= target)


@pytest.mark.parametrize(("held", "ways"), [(2, 1), (3, 6), (4, 19)])
def test_german_placements(held, ways):
    table = Table("Germany", GERMAN[:held])
    game, states = table.game, {table.state}
    for _ in range(4):
        states = {game.chance_outcomes(state, each)[0][0] for state in states for each in game.legal_actions(state)}
    assert len(states) == len(hand.german_placements(GERMAN[:held])) == ways


def test_armies_without_room_are_forfeit():
    assert Table("Germany", GERMAN[:1])["pieces"] == 2
    assert Table("Netherlands", ["Crete"])["pieces"] == 1
    table = Table("Russia", ["Crete"])
    assert [each.action for each in table.game.legal_actions(table.state)] == ["end-turn"]


def test_an_older_army_is_a_start_by_colour_only():
    lands, older = ["Northern Gaul", "Western Gaul", "Dnieper"], {"Northern Gaul": True, "Dnieper": True}
    assert Table("France", lands, older=older).picks("place") == {"Western Gaul"}
    assert Table("Russia", lands, older=older).picks("place") == {"Dnieper"}
    assert Table("Germany", lands, older=older).picks("place") == {"Northern Gaul"}
    assert not Table("Germany", lands, readings={"your_control": "by_empire"}, older=older).picks("place")


@pytest.mark.parametrize(("control", "points"), [("by_colour", 0), ("by_empire", -4)])
def test_western_gaul_under_an_older_army(control, points):
    table = Table("France", ["Western Gaul"], readings={"your_control": control}, older={"Western Gaul": True})
    assert table["score"] == points


@pytest.mark.parametrize(("march", "origins"), [("from_their_own_start", 1), ("from_any_start", 2)])
def test_each_dutch_army_has_its_own_start(march, origins):
    table = Table("Netherlands", ["Crete", "Brazil"], readings={"armies_march": march}).place("Crete", "Brazil")
    table.play("expand", "Crete", "Morea", roll=FREE)
    assert len({origin for origin, _ in table.picks("expand")}) == origins


@pytest.mark.parametrize(("reading", "points"), [("pay", 2), ("pay_nothing", 0)])
def test_an_empty_land(reading, points):
    table = Table("Russia", ["Dnieper"], readings={"empty_lands": reading}).place("Dnieper")
    assert table.play("expand", "Dnieper", "Danubia", roll=FREE)["score"] == points


def test_armies_cross_their_own_sea_under_one_reading():
    assert not Table("Russia", ["Dnieper", "Black Sea"]).place("Dnieper").picks("embark")
    table = Table("Russia", ["Dnieper", "Black Sea"], readings={"own_fleets": "carry_armies"}).place("Dnieper")
    table.play("embark", "Dnieper", "Black Sea")
    assert ("Black Sea", "Balkans") in table.picks("expand")
    assert table.picks("reinforce") == {"Dnieper"}


def test_the_rebels_take_manchuria_first():
    table = Table(MANCHU, ["Mongolia"], [MAN])
    assert not table.picks("expand")
    table.play("rebel", roll=WIN)
    assert (table["score"], table["total(Blue)"]) == (2, -2)
    assert {target for _, target in table.picks("expand")} == {"Mongolia", "Korean Peninsula", "Yellow River"}
    assert Table(MANCHU).play("rebel", roll=FREE)["score"] == 2


def test_a_secure_manchu_scores_four_and_stands():
    table = Table(MANCHU, [MAN, "Mongolia", "Korean Peninsula", "Yellow River"])
    assert table["score"] == 4
    assert [each.action for each in table.game.legal_actions(table.state)] == ["end-turn"]


def test_the_british_fleets():
    table = Table("Britain", ["Red Sea"], ["North Sea"])
    assert table.picks("sail") == set(SEAS) - {"Red Sea"}
    table.play("sail", "North Sea", roll=WIN).play("sail", "Black Sea", roll=FREE)
    assert (table["score"], table["total(Blue)"]) == (2, -1)
    assert not table.picks("sail") | table.picks("expand")


def test_the_british_fort():
    board = {"red": ["Albion", "Highlands", "Ireland"], "blue": ["Danubia", "Scandinavia", "Central Massif"]}
    board |= {"older": {"Highlands": True, "Scandinavia": True}, "walls": {"Albion": "fort"}}
    assert Table("Britain", **board).picks("fortify") == {"Albion"}
    table = Table("Britain", others={"France": "Blue"}, **board)
    assert (table.picks("fortify"), table.picks("end-turn")) == ({"Albion", "Danubia"}, set())
    assert table.play("fortify", "Albion")["defences[Albion]"] == "fortress"
    assert (table.picks("fortify"), table.picks("end-turn")) == (set(), {()})


@pytest.mark.parametrize(("lands", "points"), [(5, 0), (6, -4)])
def test_britain_pays_for_a_rival_with_over_half_the_north(lands, points):
    assert Table("Britain", blue=NORTH[:lands])["score"] == points
    assert Table("Britain", red=NORTH[:lands])["score"] == 0


def test_the_american_landings():
    coast = {land for land in hand.HARD[ATLANTIC] if land in LANDS}

    def landings(table):
        return {target for _, target in table.picks("expand")}

    alone, ally = Table(USA, blue=["North Sea"]), {"blue": ["North Sea"], "willing": {"Blue": True}}
    assert (landings(alone), alone.picks("embark")) == (coast, set())
    assert landings(Table(USA, readings={"willing_ally": "may_be_refused"}, **ally)) == coast
    carried = Table(USA, **ally).play("embark", ATLANTIC, "North Sea")
    assert landings(carried) == set(NORTH) - {"Central Europe", "Danubia"}


def test_a_lost_round_costs_an_army_and_no_points():
    table = Table("Russia", ["Dnieper"], ["Danubia"]).place("Dnieper").play("expand", "Dnieper", "Danubia", roll=LOSE)
    assert (table["pieces"], table["score"], table["holder[Danubia]"]) == (2, 0, "Blue")


def random_setup(random):
    line_up = dict(zip(random.sample(list(COUNTERS), random.randint(1, 6)), PLAYERS, strict=False))
    holders = [*line_up.values()][: random.choice([2, 6])]
    owners = {space: random.choice(holders) for space in [*LANDS, *SEAS] if random.random() < 0.85}
    lands = [space for space in owners if space in LANDS]
    return setup_of(
        line_up,
        owners,
        armies={space: 2 for space in owners if random.random() < 0.1},
        walls={land: random.choice(["fort", "fortress"]) for land in lands if random.random() < 0.1},
        older={land: random.random() < 0.3 for land in lands},
        willing={player: random.random() < 0.4 for player in PLAYERS},
    )


def random_turns(scene, setup, random, used):
    """The board before and after each turn, with the conquests in their order."""
    game = Game(scene, setup)
    state = game.start
    while not game.ended(state):
        options = game.legal_actions(state)
        option = random.choice(options[:-1] if len(options) > 1 and random.random() < 0.9 else options)
        used.add(option.action)
        earlier, state = game.cells(state), game.unsettled_sample(state, option, random)[0]
        assert not isinstance(state, Fault)
        now = game.cells(state)
        if option.action == "draw":
            before, conquests = earlier, []
        elif option.action == "end-turn":
            yield now["empire", ()], before, now, conquests, game, state
        elif option.action in ("expand", "sail", "rebel") and now["reached", (target := (MAN, *option.pick)[-1],)]:
            conquests.append(target)


def as_seen_in(name, readings, player, before, **columns):
    """The situation of a scene without play. Its mover is Red, so two colours change places."""
    scene = book("/errata").scenes[name]
    scene = scene.under({each: option for each, option in readings.items() if each in scene.readings})
    swap = {player: "Red", "Red": player}
    columns |= {each: column(before, each) for each in ("holder", "veteran")}
    cells = {(each, (key,)): swap.get(value, value) for each in columns for key, value in columns[each].items()}
    setup = {cell: cells.get(cell, value) for cell, value in plain_setup(scene).items()}
    interpreter = Interpreter(scene, Referee(scene).start(setup))
    return lambda text: interpreter.value(expression(book("/errata").scenes[name], text), {})


OTHER_READINGS = {"start_lands": "keep_one_army", "your_control": "by_empire", "empty_lands": "pay_nothing"}


@pytest.mark.parametrize(
    "readings", [{}, {"armies_march": "from_any_start", "own_fleets": "carry_armies"}, OTHER_READINGS]
)
def test_every_turn_that_is_played_is_a_result_with_the_same_gain(readings):
    random, used, scene = Random(1914), set(), war(**readings)
    for _ in range(25):
        setup = random_setup(random)
        for empire, before, after, conquests, game, state in random_turns(scene, setup, random, used):
            pieces = dict(enumerate(conquests, 1))
            value = as_seen_in(
                "result", readings, setup["played_by", (empire,)], before,
                conquers=dict.fromkeys(pieces, True),
                loser={i: before["holder", (space,)] for i, space in pieces.items()},
                rich={i: hand.SPACES[space]["resource"] == "true" for i, space in pieces.items()},
                holder_at_end=column(after, "holder"),
                veteran_at_end=column(after, "veteran"),
            )  # fmt: skip
            assert value(f"is_a_turn_of({empire!r})")
            assert value(f"gain({empire!r})") == game.value(expression(scene, "score"), state)
    assert used == set(scene.actions)


def test_whole_sub_epochs_are_scored_as_by_hand_and_follow_the_errata():
    random = Random(1918)
    for _ in range(40):
        setup, totals, moved = random_setup(random), dict.fromkeys(["Nobody", *PLAYERS], 0), []
        line_up = {
            empire: setup["played_by", (empire,)] for empire, played in column(setup, "played").items() if played
        }
        for empire, before, after, conquests, game, state in random_turns(war(), setup, random, set()):  # noqa: B007
            player, owner = line_up[empire], column(before, "holder")
            moved.append(empire)
            for space in conquests:
                totals[player] += hand.price(empire, player, space, owner[space])
                totals[owner[space]] -= hand.price(empire, player, space, owner[space])
            turn = hand.Turn(setup | {("owner", (s,)): p for s, p in owner.items()}, empire)
            totals[player] += 4 * turn.secure
            orders = as_seen_in("orders", {}, player, before)
            if empire == MANCHU:
                assert orders("manchu_order") == ("stand" if turn.secure else "expand" if turn.holds(MAN) else "retake")
                assert orders('points_without_conquest["Manchu Dynasty"]') == 4 * turn.secure
            elif empire == "Germany" and orders("takes_turn[Germany]"):
                assert orders("german_armies") == len(turn.placements()[0]) >= len(conquests)
        for empire, player in line_up.items():
            totals[player] += hand.adjustment(empire, player, column(after, "holder"))
        assert sorted(moved) == sorted(line_up)
        assert [game.value(expression(war(), f"total({p})"), state) for p in PLAYERS] == [totals[p] for p in PLAYERS]


def test_the_highest_german_gain_on_the_board_can_be_played():
    board = book("/on-the-board")
    asked = [(board.scenes["result"], board.claims["germany-max"])]
    claim = answer_all(asked, Session("z3", careful=False), Budget.after(600))["germany-max"]
    found = claim.witness.line.setup
    owners = {space: player for space, player in column(found, "holder").items() if player != "Nobody"}
    turn = hand.Turn(setup_of({"Germany": "Red"}, owners), "Germany")
    assert claim.value == turn.best(hand.kind) == MOST["Germany"]

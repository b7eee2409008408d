"""World at War, against lines played by hand from the text and against plain arithmetic."""

from functools import cache

import pytest

from ruleproof.formats.load import load
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.referee import Illegal, Referee
from ruleproof.model.witness import Move
from ruleproof.queries.check.run import check

CALM = {"cold": False, "turkey_swayed": False, "spain_swayed": False, "revolt": False}


@cache
def rulebook(target="world-at-war"):
    return load(target)


class Campaign:
    """One game, played through the plain referee."""

    def __init__(self, target="world-at-war", scene=None, **readings):
        self.book = rulebook(target).under(readings).in_scene(scene)
        self.referee = Referee(self.book)
        self.now = self.referee.start({})

    def __getitem__(self, expression):
        return Interpreter(self.book, self.now).value(self.book.source.expression(expression, "test"), {})

    def play(self, action, roll=None, **pick):
        self.now, _ = self.referee.play(self.now, Move(action, pick, roll or {}))
        return self

    def take(self, *places):
        for place in places:
            self.play("capture", place=place)
        return self

    def step(self, **roll):
        return self.play("new-month", CALM | roll) if self.now["mover", ()] == "Nobody" else self.play("end-turn")

    def next(self, mover, times=1, **roll):
        for _ in range(times):
            self.step(**roll)
            while self.now["mover", ()] != mover:
                self.step(**roll)
        return self

    def skip_to(self, year, month):
        return self.next("Germany", 12 * (year - self["year"]) + month - self["month"])

    def refuses(self, action, **pick):
        try:
            self.referee.play(self.now, Move(action, pick))
        except Illegal:
            return True
        return False


def after_paris(*arguments, **readings):
    """October 1939, in Germany's turn."""
    return Campaign(*arguments, **readings).next("Germany").take("Paris")


def under_embargo(*arguments, **readings):
    return after_paris(*arguments, **readings).next("Japan").play("chinese-stalemate").play("major-offensive")


def after_pearl_harbor(**readings):
    return under_embargo(**readings).play("pacific-blitz")


def test_poland_joins_after_germanys_first_turn():
    game = Campaign()
    assert (game["year"], game["month"], game["readiness_lost[Poland]"]) == (1939, 9, 50)
    assert game.refuses("capture", place="Paris")
    assert game.next("West")["side[Poland] == West and enemies(West, Germany)"]


def test_a_quiet_war_lasts_76_months_and_has_no_result():
    game = Campaign().next("Nobody", 76)
    assert game["game_over and year == 1945 and month == 12 and not defined(winner)"]


@pytest.mark.parametrize("cold", [False, True])
def test_snow(cold):
    game = Campaign()
    snowy = {game["month"] for _ in range(12) if game.next("Germany", cold=cold)["snow"]}
    assert snowy == ({11, 12, 1, 2, 3} if cold else {12, 1, 2})


def test_the_western_blitz_comes_in_april_1940():
    game = Campaign().skip_to(1940, 3)
    assert game.refuses("western-blitz")
    game.next("Germany").play("western-blitz")
    assert game["side[Oslo] == side[Denmark] == side[EbenEmael] == Germany"]
    assert game["readiness_lost[West]"] == game["readiness_lost[AlliedMinors]"] == 50


@pytest.mark.parametrize(
    ("action", "pick"), [("capture", {"place": "Maginot"}), ("attack-neutral", {"country": "AlliedMinors"})]
)
def test_ending_the_phony_war_costs_the_western_blitz(action, pick):
    assert Campaign().next("Germany").play(action, **pick).skip_to(1940, 4).refuses("western-blitz")


def test_lille_brings_in_italy():
    assert Campaign().next("Germany").take("Lille")["side[Italy] == holder[Rome] == Germany"]


@pytest.mark.parametrize(("reading", "after_the_west"), [("on_paris", "Soviets"), ("after_vichy", "Nobody")])
def test_waking(reading, after_the_west):
    assert after_paris(sleepers_wake=reading).step().step()["mover"] == after_the_west


@pytest.mark.parametrize(("reading", "later_turns"), [("same_turn", 3), ("next_turn", 4)])
def test_vichy_must_come_by_the_fourth_turn(reading, later_turns):
    game = after_paris(clocks_start=reading).next("Germany", later_turns)
    assert not game.refuses("establish-vichy")
    assert game.next("Germany").refuses("establish-vichy")


@pytest.mark.parametrize(("attacker", "fleet"), [("Germany", "West"), ("West", "Germany")])
def test_vichy_and_its_end(attacker, fleet):
    game = after_paris().play("establish-vichy")
    assert game["side[NorthAfrica] == Vichy and side[Indochina] == Japan and side[Boston] == West"]
    game.next(attacker).play("attack-vichy")
    assert game["side[SouthernFrance] == Germany and side[NorthAfrica] == West"]
    assert game["side[FrenchFleet]"] == fleet


def test_a_garrison_that_does_for_1940_fails_in_1941():
    game = after_paris().play("man-the-border", power=25).skip_to(1940, 12)
    assert not game["war[Eastern]"]
    assert game.next("Germany")["war[Eastern] and side[AxisMinors] == Germany and side[Balkans] == West"]
    assert game.refuses("eastern-blitz")


def test_the_axis_minors_join_the_garrison():
    game = Campaign().skip_to(1941, 3)
    assert game["garrison"] == game["german_border"]
    assert game.next("Germany")["garrison > german_border"]


def test_a_breach_in_february_1940_has_no_answer_until_paris_falls():
    game = Campaign().skip_to(1940, 2).play("man-the-border", power=0)
    assert game["breach and not defined(breach_means_war) and not war[Eastern]"]
    assert game.take("Paris")["war[Eastern]"]


@pytest.mark.parametrize(
    ("target", "forward", "rear", "loss", "points"),
    [
        ("world-at-war", 50, 50, 100, 100),
        ("world-at-war", 100, 25, 50, 0),
        ("world-at-war", 75, 25, 0, 0),
        ("world-at-war/errata", 75, 25, 50, 0),
    ],
)
def test_surprise(target, forward, rear, loss, points):
    game = after_paris(target).next("Soviets").play("deploy-soviets", forward=forward, rear=rear)
    game.next("Germany").play("eastern-blitz")
    assert (game["readiness_lost[Soviets]"], game["blitz_points"]) == (loss, points)


def test_war_in_the_east_forces_the_offensive_only_after_the_stalemate():
    game = after_paris().play("eastern-blitz")
    assert game["not defined(offensive) and not embargo"]
    game = after_paris().next("Japan").play("chinese-stalemate")
    assert game.refuses("capture", place="Chungking")
    assert game.next("Germany").play("eastern-blitz")["embargo and war[Chinese] and supply_cost[Japan] == 4"]


@pytest.mark.parametrize(("reading", "later_turns"), [("same_turn", 5), ("next_turn", 6)])
def test_an_ignored_embargo_gives_china_the_game_but_not_korea(reading, later_turns):
    game = under_embargo(clocks_start=reading).next("Japan", later_turns)
    assert not game.refuses("pacific-blitz")
    assert game.next("Japan")["game_over and winner == holder[Manchuria] == China and holder[Korea] == Japan"]


def test_the_us_joins_0_13_and_25_turns_after_pearl_harbor():
    game = after_pearl_harbor()
    assert game["supply_cost[Japan] == 2 and readiness_lost[US] == 100"]
    joined = {}
    for months in range(27):
        joined = {stage: months for stage in ("US", "US13", "US25") if game.now["side", (stage,)] == "West"} | joined
        game.next("Japan")
    assert joined == {"US": 0, "US13": 13, "US25": 25}


def test_an_invasion_mobilises_the_us_at_once():
    assert after_pearl_harbor().play("invade-us")["side[US25] == West"]


@pytest.mark.parametrize(("power", "side"), [(50, "Nobody"), (75, "West")])
def test_it_takes_more_than_50_power_in_britain(power, side):
    assert Campaign().next("Germany").play("land-in-britain", power=power)["side[NorthEast]"] == side


def test_aid_comes_once_a_turn_by_an_open_route():
    game = after_pearl_harbor().next("West").play("send-aid", regime="Soviets").play("send-aid", regime="China")
    assert game.refuses("send-aid", regime="China")
    assert game.next("West")["month"] == 12
    assert game.refuses("send-aid", regime="Soviets")
    assert not game.refuses("send-aid", regime="China")
    assert game.next("Japan").take("Mandalay").next("West").refuses("send-aid", regime="China")


def test_the_treaty_restores_the_border():
    game = after_paris().next("Soviets").play("nomonhan-incident").take("Manchuria").next("Japan").take("Moscow")
    assert game.play("offer-treaty")["holder[Manchuria] == Japan and holder[Moscow] == Soviets"]


@pytest.mark.parametrize(
    ("country", "attacker", "side"),
    [
        ("Turkey", "West", "Germany"),
        ("Turkey", "Soviets", "Germany"),
        ("Turkey", "Germany", "Soviets"),
        ("Spain", "West", "Germany"),
        ("Spain", "Germany", "Nobody"),
        ("Balkans", "Germany", "West"),
        ("AlliedMinors", "Germany", "West"),
    ],
)
def test_attacks_on_neutrals(country, attacker, side):
    assert after_paris().next(attacker).play("attack-neutral", country=country)[f"side[{country}]"] == side


@pytest.mark.parametrize(("reading", "side"), [("as_printed", "Germany"), ("rolls_while_neutral", "Soviets")])
def test_turkey_can_roll_to_join_its_attacker(reading, side):
    game = Campaign(turkey_and_spain=reading).next("Germany").take("Kuwait").play("attack-neutral", country="Turkey")
    assert game.next("Germany", turkey_swayed=True)["side[Turkey]"] == side


@pytest.mark.parametrize(
    ("regime", "places"),
    [
        ("Germany", ["Lille", "London", "Leningrad", "Moscow", "Stalingrad"]),
        ("West", ["Berlin", "Tokyo"]),
        ("Soviets", ["Berlin"]),
        ("Japan", ["Calcutta", "Sydney", "Chungking"]),
        ("China", ["EastChina", "Manchuria", "Korea"]),
    ],
)
def test_the_five_victories(regime, places):
    game = after_pearl_harbor().next("Germany").play("eastern-blitz").next(regime).take(*places[:-1])
    assert not game["game_over"]
    assert game.take(places[-1])["winner"] == regime


def test_a_monthly_check_can_find_two_winners():
    game = Campaign(scene="last-month", victory_is_checked="monthly")
    game.take("Stalingrad").next("Soviets").take("Berlin").next("Nobody")
    assert game["game_over and winners == 2 and not defined(winner)"]


def test_the_texts_promises_are_proved():
    promises = ["eastern-blitz-needs-paris", "ignored-embargo-ends-in-chinas-win"]
    result = check(rulebook(), claims=promises, timeout=600)
    assert [(claim.verdict, claim.readings_finished) for claim in result.claims] == [("holds", True)] * 2

"""The Mussers' variant in the executor, against lines worked out by hand from the text and the sample cards."""

import pytest
from hotw_advanced_helpers import OPTIONS, Sitting, rulebook

from ruleproof.model.referee import Referee
from ruleproof.model.undefined import Fault


def turn_of(empire, year, cards=(), book=None, **options):
    """Player 1's empire, just announced."""
    return Sitting(book, **options).begin(year, {empire: 1}, held_by=dict.fromkeys(cards, 1))


def test_a_whole_year_is_played_as_the_referee_plays_it():
    game = Sitting(scenario=1, seed=1)
    while game["year"] == -500:
        assert game.step(lambda action: 0 if action == "play-revolt" else 5 if action == "expand" else 1)
    assert {"draw-empire", "recruit", "expand", "end-turn", "next-year"} <= {move.action for move in game.moves}
    referee = Referee(game.book)
    now = referee.start(game.game.setup)
    for move in game.moves:
        now = referee.play(now, move)[0]
    assert {cell: now[cell] for cell in game.slots} == game.game.cells(game.state)


@pytest.mark.parametrize(("scenario", "options"), [(2, False), (3, True)])
def test_a_whole_game_ends_with_a_winner(scenario, options):
    game = Sitting(rulebook("hotw-advanced/errata"), scenario, 4, **dict.fromkeys(OPTIONS, options))
    while game.step(lambda action: 6 if action == "expand" else 1):
        pass
    assert game["phase"] == "over"
    assert game.value("epoch_winner <= 4" if options else "any(wins[p] for p in range(1, 5))")
    played = [e for e in game.book.sets["Empire"] if game["stage", e] == "played"]
    strengths = game.book.tables["strength"].cells
    revived = {move.pick["old"] for move in game.moves if move.action == "revive"} & {"Egypt", "Babylonia", "Hittites"}
    assert sum(game["strength_played", p] for p in range(1, 5)) == sum(
        strengths[e,] for e in played if e not in revived
    )


def test_the_first_four_empires_play_before_the_first_year_with_no_deal():
    game = Sitting(rulebook("hotw-advanced/errata"))
    order = []
    while game["dawning"]:
        order += [game["active"]] * (game["phase"] == "founding" and game["active"] not in order)
        assert game["occasion"] == "no_deal"
        game.step()
    assert order == ["Sumer", "Egypt", "Indus Valley", "Minoans"]


def test_start_windows():
    game = Sitting().begin(-2100, {"Hittites": 1, "Xia": 2, "Egypt": 3})
    assert game["active"] == "Egypt"  # late, and first by number
    game.found().finish().put(distributor=1, strength_played={2: 1})
    game.put(year=-1500).play("draw-empire", card="Sumer")
    assert (game["stage", "Sumer"], game["drawn"], game["just_discarded"]) == ("out_of_play", "none", False)
    assert Sitting().begin(-2100, {"Hittites": 1})["phase"] == "revolts"  # too early


@pytest.mark.parametrize(
    ("site", "victories", "left"), [("none", 1, "none"), ("city", 2, "none"), ("capital", 3, "city")]
)
def test_a_garrison_takes_more_victories(site, victories, left):
    game = turn_of("Akkad", -2400).holds(2, "Elamites", "Elam").put(town={"Elam": site}, monument={"Elam": "face_up"})
    game.found()
    for _ in range(victories):
        assert game["holder", "Elam"] == 2
        game.attack("Middle Tigris", "Elam")
    assert (game["holder", "Elam"], game["town", "Elam"], game["monument", "Elam"]) == (1, left, "turned")
    # The Middle East is worth 2, the capital 2, and a captured monument 1.
    assert game.finish()["vp", 1] == 2 + 2 + 1 + (left == "city")


def test_a_fort_falls_first_and_a_tie_costs_both():
    game = turn_of("Akkad", -2400).holds(2, "Elamites", "Elam").put(defences={"Elam": "fort"}).found()
    game.attack("Middle Tigris", "Elam", 4, 3)
    assert (game["pieces", "Akkad"], game["defences", "Elam"], game["garrison", "Elam"]) == (6, "none", 1)
    game.attack("Middle Tigris", "Elam", 3, 3)
    assert (game["pieces", "Akkad"], game["holder", "Elam"]) == (5, 0)


def test_barbarians_score_for_ruins():
    towns = {"Middle Tigris": "capital", "Upper Tigris": "city"}
    game = turn_of("Gutians", -1800).put(town=towns, monument={"Upper Tigris": "face_up"}).found()
    assert game.play("expand", "Zagros", "Middle Tigris")["vp", 1] == 2
    assert game.play("expand", "Zagros", "Upper Tigris")["vp", 1] == 2 + 1 + 5
    assert game["monument", "Upper Tigris"] == "none"


def test_a_new_monument_is_worth_two_and_the_barrens_kill():
    game = turn_of("Akkad", -2400).found().play("expand", "Middle Tigris", "Zagros")
    game.play("expand", "Middle Tigris", "Syrian Desert").play("expand", "Syrian Desert", "Levant")
    game.play("stop-expanding").play("build-monument", "Levant")
    assert not game.picks("build-monument")
    assert (game.play("end-turn")["vp", 1], game["holder", "Syrian Desert"]) == (2 * 2 + 2 + 2, 0)


def test_non_barbarians_cross_barrens_with_two_armies_and_may_repair():
    game = turn_of("Akkad", -2400, non_barbarians=True).put(town={"Levant": "capital"}).found()
    game.play("expand", "Middle Tigris", "Syrian Desert")
    assert ("Syrian Desert", "Levant") not in game.picks("expand")
    game.play("reinforce", "Syrian Desert").play("expand", "Syrian Desert", "Levant").play("repair", "Levant")
    assert (game["town", "Levant"], game["pieces", "Akkad"], game.picks("repair")) == ("capital", 3, [])


def test_a_caret_bars_the_americas_and_indian_plus_reaches_the_red_sea():
    game = turn_of("Portugal", 1475).found().play("expand", "Western Iberia", "Atlantic Ocean")
    targets = {target for _, target in game.picks("expand")}
    assert {"Niger", "Indian Ocean"} <= targets
    assert not {"Brazil", "Appalachia", "West Indies"} & targets
    game.play("expand", "Atlantic Ocean", "Indian Ocean").play("expand", "Indian Ocean", "Arabian Sea")
    assert game.play("expand", "Arabian Sea", "Red Sea")["pieces", "Portugal"] == 8 - 5


def test_one_leader_adds_to_recruitment_and_cards_keep_to_their_time():
    game = turn_of("Akkad", -2400, ["Great King", "Lawgiver", "Strategist", "Cannon"])
    assert game.picks("play-card") == [("Great King",), ("Lawgiver",), ("Strategist",)]
    assert game.play("play-card", "Great King").picks("play-card") == [("Strategist",)]
    assert game.play("recruit", die=6)["pieces", "Akkad"] == 8 + 2
    assert turn_of("Gutians", -1800, ["Lawgiver", "Hill Forts"]).picks("play-card") == [("Hill Forts",)]


def test_hill_forts_and_a_special_resource():
    game = turn_of("Hittites", -1600, ["Hill Forts", "Tin Mines"]).play("play-card", "Hill Forts")
    game.play("play-card", "Tin Mines").found().play("expand", "Eastern Anatolia", "Caucasus")
    assert game["defences", "Caucasus"] == "fort"
    assert game.play("stop-expanding").picks("build-monument") == [("Caucasus",), ("Eastern Anatolia",)]


def test_resources_deplete_at_the_first_chance():
    game = turn_of("Sassanids", 250, ["Cedars Felled"]).found()
    game.play("expand", "Zagros", "Upper Tigris").play("expand", "Upper Tigris", "Levant").play("stop-expanding")
    assert (game["depleted", "Levant"], game.picks("build-monument")) == (True, [])


def test_ship_building_in_each_edition():
    game = turn_of("Athens", -500, ["Shipyards"]).play("play-card", "Shipyards").found()
    assert game.play("expand", "Morea", "Eastern Mediterranean")["pieces", "Athens"] == 5
    hasbro = rulebook(edition=2001)
    game = turn_of("Athens", -500, ["Shipyards", "Triremes"], hasbro).play("play-card", "Shipyards")
    assert game.play("play-card", "Triremes")["pieces", "Athens"] == 4
    assert not turn_of("Celts", -500, ["Shipyards", "Triremes"], hasbro).picks("play-card")


def test_an_ally_is_leapfrogged():
    game = turn_of("Akkad", -2400, ["Alliance"]).holds(2, "Elamites", "Elam").holds(2, "Elamites", "Arabian Sea")
    game.play("ally", "Alliance", "Elamites").found().play("leapfrog", "Middle Tigris", "Elam")
    game.play("expand", "Elam", "Persian Salt Desert")
    assert (game["holder", "Elam"], game["holder", "Persian Salt Desert"], game["pieces", "Akkad"]) == (2, 1, 6)
    assert not game.picks("leapfrog")  # Akkad cannot navigate the ally's sea


def test_an_empire_revives():
    game = turn_of("Xia", -1800, ["Restoration"]).holds(1, "Egypt", "Nile Delta")
    game.play("revive", "Restoration", "Egypt", die=2)
    assert ("Nile Delta", "Red Sea") not in game.picks("expand")  # it had no fleets
    game.play("expand", "Nile Delta", "Libya").play("fortify", "Libya").finish()
    assert (game["realm", "Libya"], game["active"], game["phase"], game["vp", 1]) == ("Egypt", "Xia", "preparing", 0)
    assert game["strength_played", 1] == 2


def test_evangelism_takes_an_empire_intact():
    game = turn_of("Athens", -500, ["Missionaries"]).holds(2, "Mycenae", "Pindus", "Balkans")
    game.put(town={"Balkans": "capital"}, monument={"Balkans": "face_up"}).found()
    game.play("evangelise", "Missionaries", "Mycenae", die=5)
    assert [game[name, "Balkans"] for name in ("holder", "town", "monument")] == [1, "capital", "face_up"]


def test_trade_gives_one_capital_for_each_empire_and_land():
    game = turn_of("Akkad", -2400, ["Caravans"]).holds(1, "Gutians", "Caucasus").holds(1, "Elamites", "Persian Plateau")
    game.play("play-card", "Caravans").found().play("expand", "Middle Tigris", "Zagros")
    assert len(game.picks("trade")) == 2
    assert (game.play("trade", "Zagros", "Gutians")["town", "Zagros"], game.picks("trade")) == ("capital", [])


def test_trade_by_a_new_fleet_goes_to_the_last_land_placed():
    game = turn_of("Egypt", -2400, ["Caravans"]).holds(1, "Minoans", "Crete").play("play-card", "Caravans").found()
    game.play("expand", "Nile Delta", "Upper Nile").play("expand", "Nile Delta", "Eastern Mediterranean")
    assert game.picks("trade") == [("Upper Nile", "Minoans")]


@pytest.mark.parametrize(("owner", "may"), [(2, True), (3, False)])
def test_defensive_cards_are_for_oneself(owner, may):
    game = turn_of("Akkad", -2400).holds(2, "Elamites", "Elam").put(held_by={"Ambush": owner}).found()
    assert bool(game.play("expand", "Middle Tigris", "Elam").picks("ambush")) == may
    if may:
        assert game.play("ambush", "Ambush")["pieces", "Akkad"] == 6
    game = (
        Sitting().holds(2, "Minoans", "Crete").begin(-1600, {}, "disasters", held_by={"Thera": 1, "Granaries": owner})
    )
    assert bool(game.play("play-disaster", "Thera").picks("cancel")) == may
    if may:
        assert (game.play("cancel", "Granaries")["phase"], game["holder", "Crete"]) == ("revolts", 2)


def test_a_handicap_goes_with_an_empire_of_its_epoch():
    game = Sitting().begin(-1600, {}, "revolts", held_by={"Weak King": 1, "Court Intrigue": 1})
    game.put(occasion="after_a_turn", distributor=1, last_mover=1, drawn="Shang")
    assert game.picks("give-with-handicap") == [("Court Intrigue", 2), ("Court Intrigue", 3)]
    game.play("give-with-handicap", "Court Intrigue", 2).begin(-1500, {"Shang": 2})
    assert game.play("recruit", die=1)["pieces", "Shang"] == 3 - 1


@pytest.mark.parametrize(
    ("card", "year", "land", "number", "town", "monument"),
    [
        ("Plague of Athens", -500, "Morea", 4, "capital", "face_up"),
        ("Chinese Famine", 950, "Chekiang", 5, "capital", "face_up"),
        ("Antioch Earthquake", 450, "Levant", 5, "city", "none"),
        ("Flood of Ur", -2400, "Lower Tigris", 4, "city", "none"),
        ("Thera", -1600, "Crete", 2, "none", "none"),
    ],
)
def test_disasters(card, year, land, number, town, monument):
    for die in (number - 1, number):
        game = Sitting().holds(2, "Sumer", land, "Libya").put(town={land: "capital"}, monument={land: "face_up"})
        game.begin(year, {}, "disasters", held_by={card: 1}).play("play-disaster", card)
        while game["phase"] == "disasters":
            game.play("roll-disaster", die=die)
        assert [game[name, land] for name in ("garrison", "town", "monument")] == [die < number, town, monument]
        assert game["garrison", "Libya"] == 1


def revolt(card, year, *holdings):
    game = Sitting()
    for empire, *lands in holdings:
        game.holds(2, empire, *lands)
    return game.begin(year, {}, "revolts", held_by={card: 1}).play("play-revolt", card)


def test_a_revolt_is_rolled_for_land_by_land():
    game = revolt("Persian Satraps", -500, ("Persians", "Persian Plateau", "Zagros", "Elam", "Libya"))
    game.put(town={"Zagros": "capital"}).play("find-rebels")
    for die in (3, 4, 6):
        game.play("roll-revolt", die=die)
    assert [game["holder", s] for s in ("Persian Plateau", "Zagros", "Elam", "Libya")] == [2, 1, 1, 2]
    assert (game["town", "Zagros"], game["event"]) == ("capital", "none")


def test_ties_in_a_revolt():
    game = revolt("Fall of Akkad", -2100, ("Sumer", "Lower Tigris"), ("Akkad", "Middle Tigris", "Libya"))
    assert (game.play("find-rebels")["in_revolt"], game["at_risk", "Libya"]) == ("Akkad", True)  # all lands
    game = revolt("Persian Satraps", -500, ("Persians", "Zagros"), ("Elamites", "Elam"))
    assert game.picks("choose-rebels") == [("Elamites",), ("Persians",)]
    game = revolt("Fall of Akkad", -2100, ("Sumer", "Lower Tigris"), ("Akkad", "Upper Tigris"))
    assert isinstance(game.play("find-rebels").state, Fault)  # the known gap


def test_simultaneous_empires_alternate_and_fight_for_a_shared_start():
    game = Sitting(simultaneous=True).begin(-1600, {"Akkad": 1, "Babylonia": 2}).found().found()
    assert (game["active"], game["holder", "Middle Tigris"]) == ("Akkad", 1)
    game.play("expand", "Middle Tigris", "Elam").play("expand", "Middle Tigris", "Zagros")
    assert (game["holder", "Elam"], game["holder", "Zagros"], game["active"]) == (1, 2, "Akkad")
    game.play("stop-expanding").play("fight-for-the-start", attack=1, defence=6)
    assert (game["realm", "Middle Tigris"], game["phase"]) == ("Babylonia", "building")


def test_trading_is_an_option():
    for trading in (False, True):
        game = Sitting(trading=trading).begin(-2400, {"Rome": 1, "Han": 2}, held_by={"Cannon": 1, "Ambush": 3})
        assert (bool(game.picks("swap-cards")), bool(game.picks("swap-empires"))) == (trading, trading)
    game.play("swap-cards", "Cannon", "Ambush").play("swap-empires", "Rome", "Han")
    assert (game["held_by", "Cannon"], game["ruler", "Rome"]) == (3, 2)


def test_1900_is_scored_again_before_the_last_epoch_points():
    game = Sitting(epoch_points=True).holds(1, "Britain", "Albion").put(vp={1: 100, 2: 103, 3: 3})
    game.begin(1900, {}, "revolts").play("next-year")  # Northern Europe is worth 4
    assert ([game["epoch_total", p] for p in (1, 2, 3)], game["vp", 1], game["phase"]) == ([4, 2, 1], 0, "over")


def test_the_other_readings():
    book = rulebook(
        forts_in_disasters="first_casualty",
        buildings_fall="on_the_roll",
        optional_fleets="left_out",
        own_lands="sacked",
        history_card="not_replaced",
        handicap_epoch="may_differ",
        handing_over="is_playing",
    )
    tigris = ("Lower Tigris", "Middle Tigris")
    game = (
        Sitting(book).holds(2, "Sumer", *tigris).put(town=dict.fromkeys(tigris, "city"), defences={tigris[0]: "fort"})
    )
    game.begin(-2400, {}, "disasters", held_by={"Flood of Ur": 1}).play("play-disaster", "Flood of Ur")
    game.play("roll-disaster", die=6).play("roll-disaster", die=1)
    assert [(game["garrison", s], game["town", s]) for s in tigris] == [(1, "none"), (1, "city")]

    game = turn_of("Egypt", -2400, book=book).holds(1, "Kerma", "Nubia").put(town={"Nubia": "capital"}).found()
    game.play("expand", "Nile Delta", "Red Sea").play("expand", "Red Sea", "Nubia")
    assert (game["pieces", "Egypt"], game["holder", "Red Sea"], game["town", "Nubia"]) == (6, 0, "city")
    assert game.finish().put(year=-1500, distributor=2).play("draw-empire", card="Sumer")["occasion"] == "no_deal"

    game = Sitting(book).begin(-1600, {}, "revolts", held_by={"Weak King": 1, "Court Intrigue": 1})
    game.put(occasion="after_a_turn", distributor=1, last_mover=1, drawn="Shang")
    assert {card for card, _ in game.picks("give-with-handicap")} == {"Weak King"}

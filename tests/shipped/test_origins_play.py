"""The six turns of Origins of World War II: lines played by hand, and random games scored a second way."""

from functools import cache
from itertools import groupby, product
from random import Random

import origins_by_hand as by_hand
import pytest
from origins_by_hand import AREAS, PFS, SCENARIOS
from text_helpers import expression

from ruleproof.executor.game import Game
from ruleproof.formats.load import load
from ruleproof.model.referee import Illegal
from ruleproof.model.undefined import Fault
from ruleproof.model.witness import Move

loaded = cache(load)


@cache
def read_as(target, readings):
    return loaded(target).under(dict(readings))


class Play:
    """A game in the executor. Keyword arguments set state: `turn=3`, or `pf={("USA", "Poland"): 4}`."""

    def __init__(self, target="origins-marvin", readings=(), **state):
        self.book = read_as(target, tuple(dict(readings).items()))
        self.game = Game(self.book, {})
        cells = self.game.cells(self.game.start)
        for name, value in state.items():
            cells |= {(name, key): each for key, each in (value if isinstance(value, dict) else {(): value}).items()}
        self.state = tuple(cells.values())

    def __getitem__(self, text):
        return self.game.value(expression(self.book, text), self.state)

    def do(self, action, face=0, **pick):
        self.state = self.game.apply(self.state, Move(action, pick, {"face": face}))
        assert not isinstance(self.state, Fault)

    def may(self, action, **pick):
        return any(
            option.action == action and pick.items() <= self.game.move(option, ()).pick.items()
            for option in self.game.legal_actions(self.state)
        )

    @property
    def board(self):
        board = {area: {} for area in AREAS}
        for (name, key), value in self.game.cells(self.state).items():
            if name == "counter" and value != "Nothing":
                board[key[1]][key[0]] = value
        return board


def attacks(target="origins-marvin", readings=(), **state):
    """Germany's attacks on turn 3."""
    return Play(target, readings, **{"turn": 3, "phase": "Attacks", "seat": 5, "in_hand": 0, **state})


def fought(turn, attackers, defenders, face=0, target="origins-marvin", **readings):
    """What each side loses."""
    pf = {("Germany", "Poland"): attackers, ("France", "Poland"): defenders}
    play = attacks(target, readings, turn=turn, pf=pf)
    play.do("attack", face, area="Poland", rival="France")
    return attackers - play["pf[Germany, Poland]"], defenders - play["pf[France, Poland]"]


@pytest.mark.parametrize("turn", [1, 2, 3, 6])
def test_the_formula_whoever_attacks(turn):
    for larger, smaller in product(range(1, 21), repeat=2):
        if larger > smaller:
            winner, loser = by_hand.formula(turn, larger, smaller)
            assert fought(turn, larger, smaller) == (winner, loser or 0)
            assert fought(turn, smaller, larger) == (loser or 0, winner)


def test_the_witnesses_of_the_review():
    assert fought(3, 3, 3) == fought(3, 3, 3, target="origins-marvin/errata") == (0, 0)
    assert fought(1, 4, 3)[1] == 2
    assert fought(1, 5, 2)[0] == 0
    assert fought(1, 5, 2, halving="after_rounding")[0] == 1
    assert fought(3, 6, 3) == (2, 3)
    assert fought(3, 2, 1) == (1, 0)
    assert fought(3, 6, 3, last_pf="always_safe") == (2, 2)


@pytest.mark.parametrize(
    ("attackers", "defenders", "results"),
    [(2, 8, "-AAAAA"), (2, 7, "-AAAAA"), (2, 6, "--AAAA"), (2, 4, "X--AAA"), (2, 9, "AAAAAA"), (12, 2, "DDDDDD")],
)
def test_low_odds_and_automatic_results(attackers, defenders, results):
    losses = {"-": (0, 0), "A": (attackers, 0), "D": (0, defenders), "X": (attackers, attackers)}
    for face, result in enumerate(results, 1):
        assert fought(3, attackers, defenders, face, conflicts="table") == losses[result]


def test_a_die_is_rolled_only_for_the_table():
    with pytest.raises(Illegal):
        fought(3, 4, 2, face=3)
    with pytest.raises(Illegal):
        fought(3, 4, 2, face=0, conflicts="table")


def test_a_supplied_conflict_table_replaces_the_stand_in(tmp_path):
    columns = ["1-4", "1-3", "1-2", "1-1", "2-1", "3-1", "4-1", "5-1"]
    (tmp_path / "mine.csv").write_text(f"Die,{','.join(columns)}\n1-6{',A' * len(columns)}\n")
    (tmp_path / "mine.yaml").write_text(
        "format: 1\nextends: origins-marvin\ntables:\n  conflict_table[d6, Column]: {file: mine.csv, type: Result}\n"
    )
    assert fought(3, 10, 2, 1, tmp_path / "mine.yaml", conflicts="table") == (10, 0)


def test_the_formula_adds_pfs_only_in_the_standard_game():
    def added(target, **readings):
        play = Play(target, readings)
        return [play[f"allocation(4, {n}) - printed_pfs[4, {n}]"] for n in ("USA", "France", "Germany")]

    assert added("origins") == [2, 1, 0]
    assert added("origins", conflicts="table") == added("origins-marvin") == [0, 0, 0]


def test_a_placement_that_ends_early_forfeits_the_rest():
    play = Play()
    play.do("place", area="Poland", count=1)
    play.do("finish")
    assert [play[text] for text in ("mover", "in_hand", "sum(pf[USA, a] for a in Area)")] == ["France", 6, 1]


def test_control_of_a_home_closes_it_and_counts_as_an_understanding():
    play = Play(counter={("Russia", "Germany"): "Control", ("Russia", "Poland"): "Control"})
    assert not play.may("place", area="Germany")
    assert play.may("place", area="Poland")
    assert play["understands(Russia, Germany)"]
    assert not play["understands(Russia, Poland)"]


def test_nu_scores_in_a_controlled_area():
    assert Play("origins-weimar", counter={("Germany", "Austria"): "Control"})["achieved(USA, Austria)"]
    assert not Play("origins-weimar", counter={("France", "Austria"): "Understanding"})["achieved(USA, Austria)"]


def test_control_needs_five_pfs_a_clear_area_and_the_chart():
    five = {("Germany", "Poland"): 5, ("Germany", "Russia"): 5, ("Germany", "Germany"): 5}
    assert attacks(pf=five).may("control", area="Poland")
    assert not attacks(pf=five, readings={"control_needs": 6}).may("control", area="Poland")
    assert not attacks(pf=five | {("USA", "Poland"): 1}).may("control", area="Poland")
    assert attacks(pf=five | {("USA", "Poland"): 1}).may("understand", area="Poland")
    assert not attacks(pf=five).may("control", area="Russia")
    assert attacks(pf=five, readings={"control_goes": "anywhere"}).may("control", area="Russia")
    assert not attacks(pf=five).may("understand", area="Germany")


def test_a_temporary_ally_takes_control_only_by_the_chart(tmp_path):
    path = tmp_path / "four.yaml"
    path.write_text("format: 1\nextends: origins-marvin\nadd: {tables: {temporary_ally: {Germany: true}}}\n")
    play = attacks(path, {"control_goes": "anywhere"}, pf={("Germany", "Poland"): 5, ("Germany", "Russia"): 5})
    assert play.may("control", area="Poland")
    assert not play.may("control", area="Russia")
    assert play.may("understand", area="Poland")


def test_control_and_understandings_never_share_an_area():
    state = {"pf": {("Germany", "Poland"): 10}, "counter": {("France", "Poland"): "Understanding"}}
    assert not attacks(readings={"rival_understandings": "bar_control"}, **state).may("control", area="Poland")
    play = attacks(**state)
    play.do("control", area="Poland")
    assert play.board["Poland"] == {"Germany": "Control"}
    assert not play.may("understand", area="Poland")


def test_a_second_controller_may_join_but_not_a_third():
    pf, one = {("Germany", "Rhineland"): 5}, {("France", "Rhineland"): "Control"}
    assert attacks(pf=pf, counter=one).may("control", area="Rhineland")
    assert not attacks(pf=pf, counter=one | {("Russia", "Rhineland"): "Control"}).may("control", area="Rhineland")


@pytest.mark.parametrize(("at_home", "ousted"), [(6, True), (4, False)])
def test_a_failed_ouster_shields_only_that_rival_and_only_for_the_turn(at_home, ousted):
    pf = {("Germany", "Germany"): at_home} | {(n, "Poland"): 3 for n in ("Germany", "France", "Russia")}
    play = attacks(pf=pf, counter={("France", "Germany"): "Understanding"})
    play.do("oust", rival="France")
    assert (play.board["Germany"] == {}) == ousted
    assert play.may("attack", area="Poland", rival="France") == ousted
    assert play.may("attack", area="Poland", rival="Russia")
    play.do("finish")
    assert not play["shielded[France]"]


def germany_alone(target, wanted):
    """Six turns in which Germany buys the counters that it wants, and the others keep their PFs at home."""
    play, unpaid = Play(target), dict.fromkeys(wanted, 5)
    while not play["game_over"]:
        mover = play["mover"]
        if play["phase"] == "Placement":
            area = next((area for area in unpaid if unpaid[area] and mover == "Germany"), mover)
            count = min(play["in_hand"], unpaid[area]) if area != mover else play["in_hand"]
            play.do("place", area=area, count=count)
            if area != mover:
                unpaid[area] -= count
            continue
        for area, action in wanted.items():
            if mover == "Germany" and play.may(action, area=area):
                play.do(action, area=area)
        play.do("finish")
    return play


def germany_wants(scenario, but=()):
    goals = {area: by_hand.cell(scenario, "Germany", area)[0] for area in AREAS if area not in but}
    return {area: "understand" if goal == "U" else "control" for area, goal in goals.items() if goal != "-"}


def test_six_turns_to_the_decisive_german_victory():
    play = germany_alone("origins-marvin", germany_wants("origins-marvin"))
    assert [play[text] for text in ("margin", "war", "winner")] == [25, False, "Germany"]


def test_a_lead_of_seventeen_hands_the_win_to_the_runner_up():
    # Without the Baltic States and Austria, Germany has 19, and the USA keeps 3 for them.
    sixteen = germany_alone("origins-marvin", germany_wants("origins-marvin", ["Baltic States", "Austria"]))
    assert [sixteen[text] for text in ("margin", "winner")] == [16, "Germany"]
    seventeen = germany_alone("origins-marvin", germany_wants("origins-marvin", ["Baltic States", "Romania", "Russia"]))
    assert [seventeen[text] for text in ("margin", "winner")] == [17, "USA"]


def test_a_tie_for_second_has_a_winner_only_in_the_errata():
    wanted = germany_wants("origins-marvin", ["Britain"])
    assert not germany_alone("origins-marvin", wanted)["defined(winner)"]
    assert germany_alone("origins-marvin/errata", wanted)["winner"] == "USA"


def test_the_decisive_victory_may_be_read_as_an_outright_win():
    german = {("Germany", area): kind or "Understanding" for area, kind in by_hand.DECISIVE.items()}
    british = {("Britain", area): "Understanding" for area in ("France", "USA", "Germany")}
    for reading, winner in (("exemption", "Britain"), ("outright_win", "Germany")):
        assert Play(readings={"decisive_victory": reading}, phase="Over", counter=german | british)["winner"] == winner


def random_game(scenario, conflicts, random):
    """The finished game, and each placement as its turn, nation and count."""
    play, placements = Play(scenario, {"conflicts": conflicts}), []
    while options := play.game.legal_actions(play.state):
        option = random.choice([each for each in options if each.action == "place"] or options)
        if option.action == "place":
            placements.append((play["turn"], option.by, option.pick[1]))
        play.state, _ = play.game.unsettled_sample(play.state, option, random)
        assert not isinstance(play.state, Fault)
    return play, placements


@pytest.mark.parametrize(("scenario", "conflicts"), list(product(SCENARIOS, ["formula", "table"])))
def test_random_games_follow_the_order_of_play_and_the_chart(scenario, conflicts):
    wanted = []
    for turn in range(1, 7):
        order = ["USA", "France", "Britain", "Russia", "Germany"]
        if "Italy" in PFS[scenario]:
            order.insert(1 if turn % 2 == 0 else 2, "Italy")
        wanted += [(turn, nation, PFS[scenario][nation][turn - 1]) for nation in order]
    for seed in range(3):
        play, placements = random_game(scenario, conflicts, Random(seed))
        assert play["game_over"]
        assert [(*who, sum(p[2] for p in own)) for who, own in groupby(placements, lambda p: p[:2])] == wanted
        assert all(counters in by_hand.layouts(scenario, area) for area, counters in play.board.items())
        assert {n: play[f"score({n})"] for n in PFS[scenario]} == by_hand.scores(scenario, play.board)

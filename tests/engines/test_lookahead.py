"""The searches of `best` for large games, each left alone with a small one, against its whole listing."""

from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import pytest
import yaml
from best_helpers import KNOWN, brute_force, short_game
from game_generator import GameWriter, seeds
from skirmish_generator import skirmish

import ruleproof
from ruleproof.model.limits import SO_FAR, Budget, Unfinished
from ruleproof.model.position import Position
from ruleproof.model.tuning import Tuning
from ruleproof.queries.best import answering, compiled, large, searched, standing
from ruleproof.queries.best.run import best_by
from ruleproof.solver.engines.lookahead.search import Lookahead

AT_ONCE = Tuning(before_lookahead=0, first_look=0, few_layouts=0, climbing=3000, lookahead_head_start=0)
SEARCHES = {"widen", "climb", "prove", "compiled", "solvers", "ceiling"}


def loaded(book):
    return ruleproof.load_text(yaml.safe_dump(book, sort_keys=False))


def alone(monkeypatch, rulebook, kept, work=3e6, tuning=AT_ONCE, top=1, **flags):
    """The result, and every answer that was offered on the way."""

    def only_openings(self, budget):
        self.listed.unfolding._lay_out(budget)

    def nothing(*_, **__):
        yield from ()

    def unfinished(*_):
        raise Unfinished("switched off")

    offers, keep = [], standing.Standing._keep
    with monkeypatch.context() as patch:
        patch.setattr(standing.Standing, "_keep", lambda self, *offer: (offers.append(offer), keep(self, *offer)))
        patch.setattr(answering.Answering, "_list", only_openings)
        patch.setattr(answering.Answering, "_bound", unfinished)
        patch.setattr(searched.Searched, "played", unfinished)
        for name in SEARCHES - kept:
            if name == "compiled":
                patch.setattr(compiled.Compiled, "searches", nothing)
            elif name == "solvers":
                patch.setattr(searched.Searched, "highest", unfinished)
            else:
                patch.setattr(*((large, "_ceiling") if name == "ceiling" else (Lookahead, name)), nothing)
        budget = Budget(tuning=replace(tuning, native_room=0), memory="600MB")
        with budget.allowance(work):
            result = best_by(budget, Position.of(rulebook), top, **flags)
    return result, offers


def assert_sound(truth, found, offers):
    for name, offer in (*offers, *found.answers.items()):
        true = truth.answers[name]
        if offer.verdict in ("proved", "undefined"):
            assert (offer.verdict, offer.value) == (true.verdict, true.value), name
        elif true.verdict == "proved" and true.value is not None:
            assert offer.value is None or offer.value <= true.value, name
            assert offer.bound is None or offer.bound >= true.value, name
        elif true.verdict == "proved":
            assert offer.value is None, name


def verdicts(result):
    return {answer.verdict for answer in result.answers.values()}


@cache
def listed(seed):
    rulebook = loaded(skirmish(seed))
    flags = {"player": "Red", "target": ("steps[X] < 2", "2", "at_start(score) + 1")[seed % 3]}
    budget = Budget(tuning=Tuning(before_lookahead=1e12, first_look=1e12))
    return rulebook, flags, best_by(budget, Position.of(rulebook), 3, **flags)


def values(result):
    return [answer.value for answer in result.answers.values()]


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize("kept", ["prove", "widen", "climb ceiling"])
def test_every_value_and_every_bound_holds(monkeypatch, seed, kept):
    rulebook, flags, truth = listed(seed)
    assert_sound(truth, *alone(monkeypatch, rulebook, set(kept.split()), 8e5 if "climb" in kept else 2e7, **flags))


@pytest.mark.parametrize(("seed", "reducing"), [(4, True), (4, False), (7, True), (9, True)])
def test_judging_every_layout_proves_every_answer(monkeypatch, seed, reducing):
    """In the last two a roll is made again, which needs another unit."""
    rulebook, flags, truth = listed(seed)
    found, _ = alone(monkeypatch, rulebook, {"prove"}, 2e7, replace(AT_ONCE, reducing=reducing), **flags)
    assert (verdicts(found), values(found)) == ({"proved"}, values(truth))
    assert found.highest.lines[0].chance <= truth.highest.lines[0].chance


def test_the_local_search_finds_the_best_plans(monkeypatch):
    rulebook, flags, truth = listed(4)
    found, _ = alone(monkeypatch, rulebook, {"climb"}, 6e5, **flags)
    assert values(found) == values(truth)
    assert found.mean.verdict == "bounded" and found.mean.policy.decisions[0].worth == found.mean.value


@pytest.mark.parametrize("seed", seeds(1))
def test_the_best_few_lines(monkeypatch, seed):
    rulebook, flags, truth = listed(seed)
    found, _ = alone(monkeypatch, rulebook, {"widen"}, 2e7, top=3, **flags)
    assert found.highest.verdict == "proved"
    assert [line.score for line in found.highest.lines] == [line.score for line in truth.highest.lines]


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("kept", ["widen prove climb", "compiled solvers"])
def test_short_games_with_open_choices_and_faults(monkeypatch, seed, kept):
    book = next(book for n in count(100 * seed) if "actions" in (book := short_game(n)))
    given = ("true", "c != 1")[seed % 2 and book["choices"]["c"] != "1..1"]
    flags = {
        "target": "score > 0",
        "given": given,
        "player": "0" * any("by" in each for each in book["actions"].values()),
    }
    found, offers = alone(monkeypatch, loaded(book), set(kept.split()), 2e7, **flags)
    assert_sound(ruleproof.best(loaded(book), **flags), found, offers)
    truth = brute_force(loaded(book | {"rules": book.get("rules", {}) | {"given": {"require": given}}}))
    for answer, value in zip(found.answers.values(), truth or [None] * 4, strict=True):
        assert answer.verdict != "proved" or answer.value == value


@pytest.mark.parametrize("seed", seeds(1))
@pytest.mark.parametrize("kept", ["widen prove climb ceiling", "compiled"])
def test_games_that_loop(monkeypatch, seed, kept):
    rulebook = loaded(yaml.safe_load(GameWriter(seed, risk=0.2).rulebook()) | {"known": KNOWN})
    flags = {
        "score": "mood - gold",
        "target": "1",
        "player": "North" * any(each.by for each in rulebook.actions.values()),
    }
    truth = ruleproof.best(rulebook, **flags, timeout=600)
    assert_sound(truth, *alone(monkeypatch, rulebook, set(kept.split()), 2e6, **flags))


def test_a_kept_sum_bounds_a_game_of_sowing(monkeypatch):
    """Eight seeds are all that there is, though each of the six holes could hold as many."""
    kalah = ruleproof.load(Path(__file__).parents[1] / "games/kalah.yaml", parameters={"pits": 2, "seeds": 2})
    found, _ = alone(monkeypatch, kalah, {"ceiling"}, 2e7, player="South")
    assert (found.highest.bound, found.mean.value, found.mean.bound, found.certain.bound) == (8, -8, 8, 8)


def test_what_is_lost_already_is_not_left_to_gain(monkeypatch):
    book = {"format": 1, "sets": {"Foe": ["X", "Y"]}, "end": "turn == 3"}
    book["state"] = {"steps[f in Foe]": {"type": "0..5", "start": "4 if f == X else 1"}, "turn": "0..3 = 0"}
    book["triggers"] = {"mine": {"when": "steps[X] == 4", "do": "steps[X] -= 1"}}
    book["actions"] = {"hit": {"pick": {"f": "Foe"}, "do": ["steps[f] = max(0, steps[f] - 2)", "turn += 1"]}}
    score = "sum(at_start(steps[f]) - steps[f] for f in Foe)"
    assert alone(monkeypatch, loaded(book), {"ceiling"}, 2e7, score=score)[0].highest.bound == 3 + 1


def test_a_goal_that_is_never_out_of_reach_is_certain_and_the_answers_are_told_as_they_come(monkeypatch):
    rulebook = loaded(
        {
            "format": 1,
            "state": {"at": "0..4 = 0"},
            "actions": {"jump": {"roll": {"die": "d3"}, "do": "at = 0 if die == 1 else at + 1"}},
            "end": "at == 4",
        }
    )
    told = []
    listening = SO_FAR.set(told.append)
    found, _ = alone(monkeypatch, rulebook, {"compiled"}, 2e7, score="at")
    SO_FAR.reset(listening)
    assert (found.certain.verdict, found.certain.value) == ("proved", 4)
    assert told[-1].endswith("mean 4; certain 4") and len(set(told)) > 2


@pytest.mark.parametrize("clash", [False, True])
def test_no_plan_is_proved_best_where_two_sides_can_move_at_once(monkeypatch, clash):
    """The best plan never comes to that, and who moves depends on the pick."""
    when = f"n < 3 and (u == A or (n == 2 and x == 0 and {clash}))"
    step = {"by": "owner[u]", "pick": {"u": "Unit", "gain": "0..1"}, "when": when, "do": ["x += gain", "n += 1"]}
    book = {"format": 1, "sets": {"Unit": ["A", "B"], "Side": ["Red", "Blue"]}, "actions": {"step": step}}
    book |= {"tables": {"owner[Unit]": {"rows": {"A": "Red", "B": "Blue"}}}, "end": "n == 3"}
    rulebook = loaded(book | {"state": {"x": "0..3 = 0", "n": "0..3 = 0"}})
    found, _ = alone(monkeypatch, rulebook, {"climb"}, 2e6, score="x", player="Red")
    assert (found.mean.verdict, found.mean.value) == (("undefined", None) if clash else ("proved", 3))


def stalling(prize, dice=None):
    """Red may settle for 0. Or else it is Blue's turn, who may wait for ever or hand over the prize."""
    actions = {
        "settle": {"by": "Red", "when": f"at == 0 and {dice is not None}", "do": "at = 2"},
        "press": {"by": "Red", "when": "at == 0", "do": "at = 1"},
        "wait": {"by": "Blue", "when": "at == 1", "do": "at = 1"},
        "give": {"by": "Blue", "when": "at == 1", "do": "at = 3"},
    }
    book = {"format": 1, "sets": {"Side": ["Red", "Blue"]}, "state": {"at": "0..3 = 0"}, "actions": actions}
    return loaded(book | {"end": "at > 1", "define": {"score": f"{prize} * (at == 3) - (at == 0)"}} | (dice or {}))


@pytest.mark.parametrize(("prize", "mean"), [(-3, ("proved", -3)), (3, ("undefined", None))])
def test_a_stall_takes_away_only_the_answer_for_which_it_pays(monkeypatch, prize, mean):
    found, _ = alone(monkeypatch, stalling(prize), {"compiled"}, 2e7, player="Red", target="at == 2")
    told = {name: (each.verdict, each.value) for name, each in found.answers.items() if name != "highest"}
    assert told == {"certain": ("proved", None), "mean": mean, "target": ("proved", 0)}


def test_a_bound_that_rests_on_a_stall_proves_no_plan(monkeypatch):
    rulebook, flags = stalling(3, {"dice": {"die": "d2"}}), {"player": "Red", "score": "score * die"}
    assert ruleproof.best(rulebook, **flags).mean.verdict == "undefined"
    assert alone(monkeypatch, rulebook, {"compiled", "widen"}, 2e7, **flags)[0].mean.verdict != "proved"


def test_a_fault_on_the_way_to_a_layout_is_told(monkeypatch):
    """The second step costs more than is left."""
    step = {"pick": {"u": "Unit"}, "when": "mp[u] > 0", "do": ["at[u] += 1", "mp[u] -= at[u]"]}
    book = {"format": 1, "sets": {"Unit": ["A", "B"]}, "actions": {"step": step, "stop": {"do": "done = true"}}}
    book |= {"state": {"at[Unit]": "0..3 = 0", "mp[Unit]": "0..2 = 2", "done": "bool = false"}, "end": "done"}
    found, _ = alone(monkeypatch, loaded(book), {"prove"}, 2e7, score="at[A] + at[B]")
    assert verdicts(found) == {"undefined"} and "mp" in found.mean.reason

"""The searches of `best` for large games, each left alone with a small one, against its whole listing."""

from dataclasses import replace
from functools import cache
from itertools import count

import pytest
import yaml
from game_generator import GameWriter, seeds
from skirmish_generator import skirmish
from test_best_agrees import KNOWN, brute_force, short_game

import ruleproof
from ruleproof.model.limits import Budget, Unfinished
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

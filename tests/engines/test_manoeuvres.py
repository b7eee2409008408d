"""Sleep sets and dominance, against the plain listing of every order of every manoeuvre."""

import pytest
import yaml
from game_generator import seeds
from skirmish_generator import skirmish

import ruleproof
from ruleproof.executor.game import Game
from ruleproof.model.expressions import TRUE
from ruleproof.model.limits import Budget
from ruleproof.model.undefined import Fault
from ruleproof.solver.analysis.manoeuvres import Manoeuvres
from ruleproof.solver.analysis.one_way import never_moves
from ruleproof.solver.engines.lookahead.reductions import use_footprints, use_resources
from ruleproof.solver.engines.lookahead.searcher import Problem, Searcher
from ruleproof.solver.engines.native.machine import Executable


def manoeuvres_of(book):
    rulebook = ruleproof.load_text(yaml.safe_dump(book, sort_keys=False))
    return Manoeuvres(rulebook, [rulebook.actions["move"]], [rulebook.source.expression("score", "")])


def plain_layouts(game):
    found, moves = [game.start], 0
    seen = set(found)
    for state in found:
        for option in (each for each in game.legal_actions(state) if each.action == "move"):
            moves += 1
            after = game.chance_outcomes(state, option)[0][0]
            if not isinstance(after, Fault) and after not in seen:
                seen.add(after)
                found.append(after)
    return seen, moves


def compared(book):
    """Gives the moves that are followed plainly and with sleep sets, and the layouts without and with dominance."""
    manoeuvres, budget = manoeuvres_of(book), Budget()
    rulebook = manoeuvres.rulebook
    game = Game(rulebook, {cell: 1 for cell, _ in rulebook.setup_cells()})
    searcher = Searcher(
        Problem(Executable(rulebook, budget), *manoeuvres.asked, TRUE, "Red", manoeuvres, 2**24, print), budget
    )
    list(use_footprints(searcher, rulebook.sets["Ours"], budget))

    def layouts(with_dominance):
        use_resources(searcher, is_on=with_dominance)
        searcher.set(is_strict=False, followed=0)
        searcher.program.call("start_from", searcher.machine.packed(game, game.start))
        searcher.program.run("spread_all", budget)
        return {searcher.machine.situation("LAYOUTS", at)[1] for at in range(searcher.program["layouts"])}

    every, moves = plain_layouts(game)
    assert layouts(False) == every
    followed, kept = searcher.program["followed"], layouts(True)
    assert kept <= every
    signs = {variable.name: sign for variable, sign in manoeuvres.resources.items()}
    ways = [signs.get(name, 0) for name, _ in game.cells(game.start)]
    alike = {}
    for state in kept:
        alike.setdefault(tuple(x for x, way in zip(state, ways, strict=True) if not way), []).append(state)
    for state in every:
        others = alike[tuple(x for x, way in zip(state, ways, strict=True) if not way)]
        assert any(
            all(way * (a - b) >= 0 for a, b, way in zip(other, state, ways, strict=True) if way) for other in others
        )
    return moves, followed, len(every), len(kept)


@pytest.mark.parametrize("seed", seeds(5))
def test_no_layout_is_lost(seed):
    moves, followed, every, kept = compared(skirmish(seed))
    assert followed <= moves and kept <= every


def marching(when="mp[u] >= 1", do="mp[u] -= 1", start=3, **more):
    move = {"pick": {"u": "Ours", "h": "neighbours(at[u])"}, "do": ["at[u] = h", do]}
    return {
        "format": 1,
        "board": {"spaces": "Hex", "grid": "hex", "columns": 5, "rows": 4},
        "sets": {"Ours": ["A", "B"]},
        "state": {"at[u in Ours]": {"type": "Hex", "start": "101 if u == A else 403"}, "mp[Ours]": f"0..3 = {start}"},
        "define": {"score": "column(at[A])"},
        "actions": {"move": move | {"when": f"({when}) and not any(at[v] == h for v in Ours)"}},
    } | more


def test_units_that_can_block_one_another_still_commute_where_they_do_not():
    moves, followed, every, kept = compared(marching())
    assert followed < 0.7 * moves and kept < 0.5 * every


@pytest.mark.parametrize(
    ("book", "sign", "ends"),
    [
        (marching(), 1, True),
        (marching("mp[u] + 1 <= 3", "mp[u] += 1", 0), -1, True),
        (marching("not mp[u] < 1", "mp[u] = 0 if h == 202 else mp[u] - 1"), 1, True),
        (marching("mp[u] >= 0", "mp[u] = max(0, mp[u] - 1)"), 1, False),
        (marching("mp[u] != 0"), None, True),
        (marching("mp[u] > 0 and mp[u] < 3"), None, True),
        (marching("mp[A] >= mp[B]"), None, True),
        (marching(do="mp[u] = 3 - mp[u]"), None, False),
        (marching(do="if mp[u] > 1:\n    mp[u] -= 2"), None, False),
        (marching(end="mp[A] == 0"), None, True),
        (marching(define={"score": "mp[A]"}), None, True),
        (marching(triggers={"t": {"when": "mp[A] == 0 and at[A] == 202", "do": "mp[A] = 3"}}), None, False),
        (marching(known={"k": {"code": "out-of-range", "reason": "Wanted."}}), None, True),
    ],
)
def test_what_counts_as_a_resource(book, sign, ends):
    found = manoeuvres_of(book)
    assert (found.resources.get(found.rulebook.variables["mp"]), found.come_to_an_end) == (sign, ends)


@pytest.mark.parametrize(
    ("do", "ways"),
    [
        ("mp[u] -= 1", [1]),
        ("mp[u] = max(0, mp[u] - 2)", [1]),
        ("mp[u] = min(3, mp[u] + (h == 202))", [-1]),
        ("mp[u] = 0 if h == 202 else mp[u]", [1]),
        ("mp[u] = 1", []),
        ("mp[u] = mp[A] - 1", []),
        ("mp[u] -= column(h) - 2", []),
    ],
)
def test_state_that_goes_one_way(do, ways):
    rulebook = manoeuvres_of(marching(do=do)).rulebook
    assert [sign for sign in (1, -1) if never_moves(rulebook, rulebook.variables["mp"], sign)] == ways

"""The referee's replay does no work cell by cell where the cells are alike or untouched."""

import sys

import pytest

from ruleproof.formats.load import load_text
from ruleproof.model.referee import Illegal, Referee
from ruleproof.model.undefined import Halted
from ruleproof.model.witness import Line, Move
from ruleproof.queries.common.replay import Replay
from ruleproof.solver.answers import Example

GAME = """
choices: {"picked[1..SIZE]": 0..3}
state: {"held[1..SIZE]": 0..1 = START, t: 0..9 = 0}
actions: {go: {do: [t += 1, "held[5 - t] = true", "held[1] = 0"]}}
end: t == 3
"""


def game(size, start="false"):
    rulebook = load_text(GAME.replace("SIZE", str(size)).replace("START", start))
    return rulebook, {("picked", (n,)): 2 * (n == 3) for n in range(1, size + 1)}


def replayed(size):
    """The witness, and how many calls of Python functions it took."""
    (rulebook, setup), events = game(size), []
    sys.setprofile(lambda frame, event, _: events.append(event))
    try:
        witness = Replay(rulebook, Example(Line(setup, (Move("go"),) * 3))).witness(rulebook.end)
    finally:
        sys.setprofile(None)
    return witness, events.count("call")


def test_a_replay_makes_no_more_calls_for_more_cells():
    (small, few), (large, many) = replayed(10), replayed(5000)
    assert many <= few
    for witness in (small, large):
        assert witness.setup == {("picked", (3,)): 2}
        assert [list(step.changes.items()) for step in witness.steps] == [
            [(("held", (5 - t,)), (0, 1)), (("t", ()), (t - 1, t))] for t in (1, 2, 3)
        ]


def test_a_constant_start_is_laid_out_like_any_other():
    constant, worked_out = (Referee(book).start(setup) for book, setup in (game(5, "true"), game(5, "1 == 1")))
    assert repr(constant) == repr(worked_out)
    rulebook, setup = game(5, "2")
    with pytest.raises(Halted, match=r"makes held\[1\] 2"):
        Referee(rulebook).start(setup)


def test_the_first_stray_cell_of_a_set_up_is_named():
    rulebook, setup = game(5)
    del setup["picked", (4,)]
    for strays, first in (({}, 4), ({("picked", (2,)): 7}, 2)):
        with pytest.raises(Illegal, match=rf"picked\[{first}\] needs a value from 0..3"):
            Referee(rulebook).start(setup | strays)

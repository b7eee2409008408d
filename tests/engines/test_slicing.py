"""A slice against its whole rulebook."""

import pytest
from text_helpers import book
from words_generator import varied_writer

from ruleproof.executor.game import Game
from ruleproof.formats.load import load_text
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget
from ruleproof.model.monitors import with_monitors
from ruleproof.model.referee import Referee
from ruleproof.model.undefined import Fault, Undefined
from ruleproof.model.witness import Line
from ruleproof.solver.analysis.intervals import can_be_undefined, limits_of
from ruleproof.solver.analysis.restore import restored
from ruleproof.solver.analysis.slicing import sliced
from ruleproof.solver.engines.explicit.setups import dice_rolls, legal_choices

LATER = Budget.after(3600)


def cut(rulebook, text):
    subject = rulebook.source.expression(text, "claim")
    return sliced(with_monitors(rulebook, subject), subject)


def value_or_none(game, subject, state):
    try:
        return game.value(subject, state)
    except Undefined:
        return None


def assert_alike(whole, part, subject, setup):
    """Plays both side by side: the same moves are legal, and every roll does the same to what the slice keeps."""
    big, small = Game(whole, setup), Game(part, setup)
    pairs, seen = [(big.start, small.start)], set()
    limits, risky = limits_of(whole, subject), can_be_undefined(whole, subject)
    while pairs and len(seen) < 40:
        full, kept = pair = pairs.pop()
        if isinstance(full, Fault) or isinstance(kept, Fault):
            assert full == kept
        elif pair not in seen:
            seen.add(pair)
            value = value_or_none(big, subject, full)
            assert value == value_or_none(small, subject, kept)
            assert risky if value is None else not limits or limits[0] <= value <= limits[1]
            assert big.ended(full) == small.ended(kept)
            assert big.legal_actions(full) == small.legal_actions(kept)
            for option in big.legal_actions(full):
                for after, _, faces in big.chance_outcomes(full, option):
                    pairs.append((after, small.apply(kept, big.move(option, faces))))
                for after, _, faces in small.chance_outcomes(kept, option):
                    move = restored(whole, Line(setup, (small.move(option, faces),))).moves[0]
                    pairs.append((big.apply(full, move), after))


def test_slices_of_generated_games_play_alike(seeds=range(24)):
    smaller = 0
    for seed in seeds:
        writer = varied_writer(seed, sparse=seed % 4 > 0)
        rulebook = load_text(writer.rulebook())
        subject = rulebook.source.expression(writer.claim_condition() if seed % 2 else writer.number(1), "claim")
        whole = with_monitors(rulebook, subject)
        part = sliced(whole, subject)
        smaller += len(part.state) < len(whole.state) or len(part.triggers) < len(whole.triggers)
        for choices, faults in legal_choices(whole, LATER):
            if not faults:
                assert_alike(whole, part, subject, choices | next(dice_rolls(whole)))
    assert smaller >= 3


DIARY = """
choices: {colour: 1..9, pace: 1..2}
dice: {omen: d6}
state: {month: 0..9 = 0, weather: 1..6 = omen, rain: 0..5 = 0, flooded: bool = false}
actions:
  wait:
    roll: {sky: d6, step: d2}
    do: |
      weather = sky
      RAIN
      month = min(9, month + step * pace)
triggers:
  flood: {when: rain == 5 and not flooded, do: FLOOD}
end: month == 9
"""


def diary(rain="rain = min(rain + (sky == 1), 5)", flood="flooded = true"):
    return book(DIARY.replace("RAIN", rain).replace("FLOOD", flood))


def test_what_a_question_cannot_depend_on_is_cut():
    part = cut(diary(), "month")
    assert ([*part.state], [*part.choices], [*part.dice], [*part.triggers]) == (["month"], ["pace"], [], [])
    assert [roll.name for roll in part.actions["wait"].rolls] == ["step"]
    assert [*cut(diary(), "ever(flooded)").triggers] == ["flood"]


@pytest.mark.parametrize(
    ("rain", "kept"),
    [
        ("rain += 1", True),
        ("if rain < 5: rain += 1", False),
        ("if rain <= 5: rain += 1", True),
        ("if rain != 0: rain -= 1", False),
        ("rain = 5 // (sky - 1)", True),
        ("rain = 5 // sky", False),
        ("rain += 9\n      rain = 0", False),
    ],
)
def test_what_might_fault_is_kept(rain, kept):
    assert ("rain" in cut(diary(rain), "month").state) == kept


def test_a_trigger_that_might_not_settle_is_kept():
    assert [*cut(diary(flood="weather = 1"), "month").triggers] == ["flood"]


def test_a_line_of_the_slice_replays_in_the_whole():
    whole = diary()
    part = cut(whole, "month")
    game = Game(part, {("pace", ()): 2})
    [option] = game.legal_actions(game.start)
    line = restored(whole, Line(game.setup, (game.move(option, (2,)),)))
    month = whole.source.expression("month", "claim")
    assert Interpreter(whole, Referee(whole).replay(line)[0][-1]).value(month, {}) == 4

"""Rulebooks and expressions from a line or two of text, and time enough for anything that is quick."""

from functools import cache

import pytest

from ruleproof import RulebookError, check
from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget


def book(text):
    return load_text(f"format: 1\ntitle: Test\n{text}")


@cache
def expression(rulebook, text):
    return rulebook.source.expression(text, "test")


def soon():
    return Budget.after(600)


def answers(rulebook, solver="auto"):
    """The value of each claim, or its verdict if it has none."""
    result = check(rulebook, claims=list(rulebook.claims), solver=solver, timeout=600)
    return {each.id: each.verdict if each.value is None else each.value for each in result.claims}


def refusal(text):
    """The only mistake in a rulebook."""
    with pytest.raises(RulebookError) as caught:
        book(text)
    (mistake,) = caught.value.mistakes
    return mistake


def under_caret(mistake):
    """The line from the place of the mistake on."""
    return mistake.place.source[mistake.place.column - 1 :]

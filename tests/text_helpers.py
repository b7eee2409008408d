"""Rulebooks and expressions from a line or two of text, and time enough for anything that is quick."""

from functools import cache

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget


def book(text):
    return load_text(f"format: 1\ntitle: Test\n{text}")


@cache
def expression(rulebook, text):
    return rulebook.source.expression(text, "test")


def soon():
    return Budget.after(600)

"""Answers to the claims of a rulebook that is written in a test."""

from textwrap import dedent

import ruleproof

AMPLE = 600


def check(text, **options):
    return ruleproof.check(ruleproof.load_text("format: 1\n" + dedent(text)), timeout=AMPLE, **options)


def answers(result):
    return {claim.id: claim.verdict if claim.value is None else claim.value for claim in result.claims}

"""A claim's result as sentences, as lines of text and as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...model.claims import YES_OR_NO, Answer
from ...model.values import Number, counted, listing, on_one_line, plural
from ...model.witness import Witness, show_bindings
from ...queries.common.results import PROVED, ClaimResult, OtherReading, span
from ..as_json import Json, fields_json
from ..plans.lines import policy_lines
from ..plans.policy import contest_words, first_move_lines, policy_json
from ..text.terminal import WIDTH, Style, Styled, TextLine, paragraph, paragraphs, styled
from ..text.witness import some_cells, witness_lines
from ..text.words import (
    assuming,
    audit_words,
    between,
    decimal,
    scene_words,
    show_answer,
    show_readings,
    some,
    unended_words,
)
from .cases import case_groups, cases_json

STYLES: dict[str, Style] = {"holds": "good", "answered": "good", "unknown": "doubtful"}
MOST_READINGS = 4
MOST_CASES = 50
_MARGIN = 12
_TRUTHS = {
    "always": ("not always so", "always so"),
    "never": ("it can happen", "it never happens"),
    "possible": ("impossible", "possible"),
}
_LEADS = {"max": "highest: ", "min": "lowest: ", "mean": "on average "}


def label(claim: ClaimResult) -> str:
    """The verdict, except that "holds" beside the name of a false statement would read as if it were true."""
    return "disproved" if claim.verdict == "holds" and claim.kind in YES_OR_NO and not claim.value else claim.verdict


def answer_words(claim: ClaimResult, answer: Answer, unlike: Answer | None = None) -> str:
    if claim.kind in YES_OR_NO:
        return _TRUTHS[claim.kind][bool(answer)]
    if claim.kind == "count" and not claim.over:  # which are not games, nor lines of play
        return f"{answer} {plural('situation', int(answer == 1))}"
    if claim.contest and isinstance(answer, Number):
        return contest_words(claim.contest, answer, claim.kind == "odds")
    return _LEADS.get(claim.kind, "") + show_answer(answer, claim.kind == "odds", unlike)


def said(claim: ClaimResult, answer: ClaimResult | OtherReading, unlike: Answer | None = None) -> str:
    """Empty if it is no answer."""
    if answer.value is not None:
        return answer_words(claim, answer.value, unlike)
    lead = "" if claim.contest else _LEADS.get(claim.kind, "")
    return lead + between(*ends, claim.kind == "odds") if (ends := span(answer)) else ""


def moved_words(before: ClaimResult, after: ClaimResult) -> str:
    """One claim's answers in two versions."""
    old, new = (
        said(one, one, other.value) + " (fails)" * (one.verdict == "fails") or one.verdict
        for one, other in ((before, after), (after, before))
    )
    return f"{old} -> {new}"


def headline(claim: ClaimResult) -> str:
    """The answer in a few words; empty if there is none."""
    if not (words := said(claim, claim, claim.expected)):
        return ""
    if claim.kind in YES_OR_NO:
        return words + (
            {"holds": ", as expected", "fails": ", but the opposite was expected"}[claim.verdict]
            if claim.expected is False
            else ""
        )
    return f"{words}, but {_expected(claim)} was expected" if claim.verdict == "fails" else words


def _expected(claim: ClaimResult) -> str:
    """A decimal is given back as it was written, and not as the fraction that it stands for."""
    number = claim.expected
    assert number is not None
    if (
        isinstance(number, Fraction)
        and (places := next((n for n in range(40) if not 10**n % number.denominator), 0)) > 1
    ):
        in_percent = f" ({decimal(100 * number, max(1, places - 2))}%)" * (claim.kind == "odds")
        return f"{'exactly ' * (not claim.tolerance)}{decimal(number, places)}{in_percent}"
    return show_answer(number, claim.kind == "odds", claim.value)


def position_words(claim: ClaimResult) -> str:
    return "" if claim.position is None else "here" if claim.is_here else "from here on"


def question(claim: ClaimResult) -> str:
    limits = (f"over {listing(claim.over)}" * bool(claim.over), f"given {claim.given}" * bool(claim.given))
    cases = f"for {listing(claim.cases_of)}" * bool(claim.cases_of)
    parts = (
        cases,
        f"{claim.kind} {claim.question}",
        *limits,
        "at the end of play" * claim.at_end,
        position_words(claim),
    )
    return on_one_line(", ".join(filter(None, parts)))


def proof_words(claim: ClaimResult) -> str:
    engines = f" ({listing(claim.engines)})" if claim.engines else ""
    audit = f" {audit_words(claim.audited)}" * bool(claim.audited)
    return f"Shown by {claim.method}{engines}.{audit}" if claim.method else ""


def other_reading_words(claim: ClaimResult, other: OtherReading) -> str:
    answer = said(claim, other, claim.value) or other.verdict
    return f"with {show_readings(other.readings)}, {answer}"


def caveats(claim: ClaimResult) -> Iterator[str]:
    """All that a reader has to know beside the answer."""
    if claim.note:
        yield claim.note
    if claim.verdict == "fails" and isinstance(claim.value, tuple) and isinstance(claim.expected, tuple):
        for lead, these, those in (
            ("Not expected", claim.value, claim.expected),
            ("Missing", claim.expected, claim.value),
        ):
            if odd := tuple(sorted({*these} - {*those}, key=these.index)):
                yield f"{lead}: {show_answer(odd)}."
    ends = [
        f"{end} {show_answer(value)}"
        for end, value in (("at least", claim.low), ("at most", claim.high))
        if value is not None
    ]
    if claim.verdict == "unknown" and ends:
        low, high = claim.low, claim.high
        if isinstance(low, Number) and isinstance(high, Number) and low < high and (high - low).denominator > 1000:
            ends = [between(low, high, claim.kind == "odds")]
        yield f"All that is known is that it is {listing(ends)}."
    if claim.games:
        yield f"It was not settled by {counted(claim.games, 'game')} of seeded play."
    if claim.depth:
        yield f"Every line of play of up to {counted(claim.depth, 'move')} was searched."
    if claim.despite:
        yield f"Answered on what play reaches, despite {listing(claim.despite)}."
    yield from unended_words(claim.unended)
    yield from assuming(claim.assumptions)
    if claim.depends_on:
        others = [other_reading_words(claim, each) for each in claim.other_readings]
        yield f"Depends on {listing(claim.depends_on)}: {some(others, MOST_READINGS)}."
    if not claim.readings_finished and claim.verdict != "unknown":
        yield "Not every other reading could be tried within the limits."


def claim_lines(claim: ClaimResult, *, in_full: bool) -> Iterator[TextLine]:
    """A claim that went well is told briefly, unless `in_full`."""
    answer, scene = headline(claim), scene_words(claim.scene)
    long = len(answer) + len(claim.id) + _MARGIN > WIDTH
    verdict = Styled(f"  {label(claim):<{_MARGIN - 2}}", STYLES.get(claim.verdict, "bad"))
    yield [verdict, Styled(claim.id, "strong"), Styled(scene, "faint"), f": {answer}" if answer and not long else ""]
    yield from paragraph(answer * long, _MARGIN)
    most = None if in_full else MOST_CASES
    in_full = in_full or claim.verdict not in ("holds", "answered")
    if in_full:
        place = f" ({claim.place})" if claim.place.line else ""
        yield from styled("faint", paragraphs((on_one_line(claim.text), question(claim) + place), _MARGIN))
    yield from paragraphs(caveats(claim), _MARGIN, 2)
    yield from _evidence(claim, _MARGIN, most) if in_full else _choices(claim, _MARGIN)


def _choices(claim: ClaimResult, margin: int) -> list[str]:
    return paragraph(f"Best choices: {some_cells(claim.choices)}", margin, 2) if claim.choices else []


def answer_lines(claim: ClaimResult) -> Iterator[TextLine]:
    """A question that was asked by itself."""
    words = headline(claim).removeprefix(_LEADS["mean"]) or claim.verdict
    style = STYLES.get(claim.verdict, "bad")
    yield from styled(style, paragraph(f"{question(claim)}: {words}", 0, 2))
    yield from paragraphs(caveats(claim), 2, 2)
    yield from _evidence(claim, 2)
    if alone := claim.here:
        yield from paragraph(f"In the position itself (--here): {headline(alone) or alone.verdict}", 0, 2)
        yield from _cases(alone, 2)


def example_of(claim: ClaimResult) -> Witness | None:
    """What a case's own line has told is not told again."""
    witness = claim.witness
    if witness and (claim.offenders or claim.undefined_cases):
        return replace(witness, culprits=(), facts={}) if witness.setup or witness.steps or witness.readings else None
    return witness


def example_heading(claim: ClaimResult) -> str:
    shown = (case for case in (*claim.offenders, *claim.undefined_cases) if case.witness is claim.witness)
    whose = next((f" for {show_bindings(case.bindings)}" for case in shown), "")
    return "Best so far" if claim.verdict == "unknown" else f"Example{whose}"


def _cases(claim: ClaimResult, margin: int, most: int | None = None) -> Iterator[TextLine]:
    for heading, cases in case_groups(claim):
        yield from paragraph(f"{heading}:", margin)
        more = [f"({len(cases) - most:,} more; --full shows all)"] if most and len(cases) > most else []
        yield from paragraphs([*cases[:most], *more], margin + 2, 2)


def _evidence(claim: ClaimResult, margin: int, most_cases: int | None = None) -> Iterator[TextLine]:
    yield from _cases(claim, margin, most_cases)
    if witness := example_of(claim):
        yield from witness_lines(witness, margin, example_heading(claim))
    yield from _choices(claim, margin)
    yield from (" " * margin + line for line in first_move_lines(claim.policy, claim.contest, claim.kind == "odds"))
    if lines := policy_lines(claim.policy, chance=claim.kind == "odds"):
        yield from (" " * margin + line for line in lines)
    if claim.verdict in PROVED:
        yield from styled("faint", paragraph(proof_words(claim), margin))


def claim_json(claim: ClaimResult) -> Json:
    return {
        **fields_json(claim, "id kind verdict value expected tolerance text scene place witness note method engines"),
        **fields_json(claim, "despite assumptions low high depth games audited depends_on"),
        "other_readings": [fields_json(each, "readings verdict value low high") for each in claim.other_readings],
        **fields_json(claim, "readings_finished choices unended"),
        **cases_json(claim),
        **({"position": claim.position, "here": claim.here and claim_json(claim.here)} if claim.position else {}),
        "outcome": claim.contest and claim.contest.outcome(claim.value),
        "policy": policy_json(claim.policy) if claim.kind in ("odds", "mean") else None,
    }

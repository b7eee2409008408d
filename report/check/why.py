"""The result of `why` as lines of text and as JSON."""

from collections.abc import Iterator

from ...model.values import listing, on_one_line
from ...queries.check.why import Obstacle, WhyResult
from ..as_json import Json, fields_json, value_json
from ..text.terminal import Style, Styled, TextLine, paragraph, paragraphs, quoted
from ..text.witness import witness_lines
from .claims import caveats, claim_json

_NAMES = {"rule": "rule {}", "trigger": "the trigger {}", "action": "the `when` of {}", "end": "the `end` condition"}
_HEADLINES: dict[object, tuple[str, Style]] = {
    True: ("It can happen.", "good"),
    False: ("It cannot happen.", "strong"),
    "undefined": ("It cannot be told whether it can happen.", "bad"),
    "unknown": ("It is not known whether it can happen.", "doubtful"),
}


def _name(obstacle: Obstacle) -> str:
    return _NAMES[obstacle.kind].format(obstacle.id)


def why_lines(why: WhyResult) -> Iterator[TextLine]:
    claim = why.claim
    yield [Styled(*_HEADLINES[claim.verdict if claim.value is None else claim.value])]
    yield from paragraphs(caveats(claim), 2, 2)
    if claim.witness:
        yield from witness_lines(claim.witness)
    if why.rules == () and not why.drops:
        yield from paragraph("No rule forbids it: nothing in the rulebook's domains, tables and moves brings it about.")
    elif why.rules:
        enough = "This alone prevents it" if len(why.rules) == 1 else "Together these prevent it"
        yield from ("", f"{enough}{'' if why.minimal else ' (fewer may be enough)'}:")
        for obstacle in why.rules:
            text = f": {on_one_line(obstacle.text)}" if obstacle.text else ""
            yield from paragraph(f"{_name(obstacle)} ({obstacle.place}){text}", 2, 2)
            yield from () if text else quoted(obstacle.place, 4, caret=False)
    if why.drops:
        yield from ("", "The least that you could drop to allow it" + (", in each way:" if why.drops[1:] else ":"))
    for drop in why.drops:
        yield from paragraph(listing(map(_name, drop.rules)), 2, 2)
        yield from witness_lines(drop.witness, 4)
    if why.note or (why.drops and not why.all_drops):
        yield [Styled(why.note or "There are more ways.", "doubtful")]


def why_json(why: WhyResult) -> Json:
    return {
        "possible": why.claim.value,
        **fields_json(why.claim, "verdict witness"),
        "rules": None if why.rules is None else [each.id for each in why.rules],
        "drops": [{"rules": [each.id for each in d.rules], "witness": value_json(d.witness)} for d in why.drops],
        **fields_json(why, "minimal all_drops note"),
        "claim": claim_json(why.claim),
    }

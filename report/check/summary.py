"""The result of `check` as lines of text and as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...model.rulebook import Rulebook
from ...model.values import counted
from ...queries.common.results import CheckResult, Unchecked
from ..as_json import Json, fields_json
from ..text.terminal import Style, Styled, TextLine, paragraph, paragraphs, styled
from ..text.words import show_readings
from .claims import claim_json, claim_lines, label
from .contents import contents_json, contents_lines
from .crowds import findings_lines
from .findings import finding_json, unchecked_json, unchecked_words

_VERDICTS = ("holds", "disproved", "answered", "fails", "vacuous", "undefined", "unknown")
_STATUS: dict[int, Style] = {0: "good", 1: "bad", 3: "doubtful"}


def summary(result: CheckResult, *, surveyed: bool = True) -> str:
    """`surveyed` is whether findings were sought."""
    verdicts = Counter(map(label, result.claims))
    words = [
        f"{verdicts[each]} {each[:-1] if each in ('holds', 'fails') and verdicts[each] > 1 else each}"
        + " as expected" * (each == "disproved")
        for each in _VERDICTS
        if verdicts[each]
    ]
    sentences = [f"{counted(len(result.claims), 'claim')}: {', '.join(words)}."] if words else []
    if surveyed:
        kinds = Counter("known finding" if each.known else each.severity for each in result.findings)
        found = [counted(kinds[kind], kind) for kind in ("error", "warning", "known finding") if kinds[kind]]
        if found or not result.unchecked:
            sentences.append(f"{', '.join(found) or 'No findings'}.")
    if left := loose_ends(result):
        sentences.append(f"Incomplete: {'; '.join(left)}.")
    return " ".join(sentences)


def loose_ends(result: CheckResult) -> list[str]:
    unknown = sum(claim.verdict == "unknown" for claim in result.claims)
    unread = sum(claim.verdict != "unknown" and not claim.readings_finished for claim in result.claims)
    searches = len(result.unchecked)
    ends = (
        (unknown, f"{counted(unknown, 'claim is', 'claims are')} not settled"),
        (unread, f"{counted(unread, 'claim was', 'claims were')} not tried under every reading"),
        (searches, f"{counted(searches, 'search', 'searches')} did not finish, so faults may have been missed"),
    )
    return [words for count, words in ends if count]


def look(result: CheckResult, strict: bool = False) -> int:
    """The status that the summary is coloured by: what is incomplete is never green."""
    return result.status(strict) or 3 * bool(loose_ends(result))


def _by_cause(searches: Iterable[Unchecked]) -> Iterator[Unchecked]:
    """Searches that stopped in one scene for one reason are told together."""
    groups: dict[Unchecked, list[str]] = {}
    for each in searches:
        groups.setdefault(replace(each, what="", codes=()), []).append(each.what)
    return (replace(cause, what="; ".join(whats)) for cause, whats in groups.items())


def check_lines(
    result: CheckResult, rulebook: Rulebook, *, surveyed: bool = True, in_full: bool = False, strict: bool = False
) -> Iterator[TextLine]:
    yield [Styled(result.title, "strong"), Styled(f" ({result.file})" * (result.title != result.file), "faint")]
    yield from contents_lines(result.read, in_full=in_full) if surveyed else ()
    if rulebook.position:
        yield f"{'At' if rulebook.position.is_alone else 'Playing on from'} the position in {result.position}."
    if result.board:
        yield f"A board of {counted(result.board[0], 'space')} and {counted(result.board[1], 'border')}."
    if rulebook.changed_parameters:
        yield from paragraph(f"Set to {show_readings(rulebook.changed_parameters)}.")
    defaults = {name: reading.default for book in rulebook.with_scenes for name, reading in book.readings.items()}
    if changed := {name: option for name, option in result.readings.items() if option != defaults[name]}:
        yield from paragraph(f"Read with {show_readings(changed)}.")
    yield from findings_lines(result.findings, rulebook, in_full=in_full)
    if result.claims:
        yield ""
    for claim in result.claims:
        yield from claim_lines(claim, in_full=in_full or not surveyed)
    if result.unchecked:
        yield from ("", [Styled("Not fully searched, so there may be more of these:", "doubtful")])
        yield from paragraphs(map(unchecked_words, _by_cause(result.unchecked)), 2, 2)
    yield ""
    yield from styled(_STATUS[look(result, strict)], paragraph(summary(result, surveyed=surveyed)))


def check_json(result: CheckResult) -> Json:
    board = {"board": {"spaces": result.board[0], "borders": result.board[1]}} if result.board else {}
    return {
        **fields_json(result, "title file readings"),
        "claims": [claim_json(claim) for claim in result.claims],
        "findings": [finding_json(finding) for finding in result.findings],
        "unchecked": [unchecked_json(each) for each in result.unchecked],
        **({"position": result.position} if result.position else {}),
        "read": [contents_json(each) for each in result.read],
        **board,
    }

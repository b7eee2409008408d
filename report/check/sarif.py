"""The result of `check` as SARIF 2.1.0, which editors and code review tools show beside the source."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from ...model.findings import Finding
from ...model.source import Place
from ...model.witness import Witness
from ...queries.common.results import CheckResult, ClaimResult
from ..as_json import Json
from ..text.terminal import printable
from ..text.witness import witness_lines
from .cases import case_words
from .claims import caveats, headline
from .findings import unchecked_words

# What each kind of result means, and its usual mend.
_RULES = {
    "contradiction": ("No set-up is legal.", "Loosen one of the rules that clash."),
    "conflict": ("One thing is given two values.", "Use `overrides`, narrow a `when`, or drop one of the values."),
    "gap": ("An outcome or a table has no value in some case.", "Add a rule, a row or a `default`."),
    "overlap": ("Two rows disagree about one key.", "Correct one of them."),
    "undefined": ("A rule, action or trigger can be undefined.", "Guard it, or cover the case."),
    "out-of-range": ("A value can leave its domain.", "Say what happens at the limit."),
    "stuck": ("No action is legal, though play is not over.", "Add a pass, or forbid the move that leads there."),
    "endless": ("Triggers or play can go on for ever.", "Give the trigger a flag, or widen `end`."),
    "unknown-name": ("A name is used, but defined nowhere.", "Correct its spelling, or define it."),
    "missing": ("The rules leave a value open.", "Decide the value of the reading."),
    "refused": ("The program that a map is written for cannot use it.", "Correct what the message names."),
    "canal": ("A canal does not have two ends.", "Attach it to exactly two sea zones."),
    "total": ("A total is wrong.", "Correct the total, or one of its parts."),
    "trend": ("A table breaks a trend that is declared for it.", "Correct the cell, or the declared check."),
    "shifted": ("A row's cells stand under the wrong headings.", "Line the row up with the header."),
    "dead-rule": ("A rule, action or trigger never applies.", "Check its condition."),
    "dead-row": ("A row can never be looked up.", "Check its key, and the rolls that use the table."),
    "order": ("The result depends on which trigger fires first.", "Make one wait for the other."),
    "peek": ("A side's legal moves depend on what it cannot know.", "Allow the move either way, or make it known."),
    "runaway": ("A run of moves or triggers can be repeated for nothing.", "Give it a cost, or a limit for each turn."),
    "one-way": ("A border or a pair is written in one direction only.", "Add the other direction, if it is meant."),
    "isolated": ("Part of the board is cut off.", "Add the missing border."),
    "duplicate": ("The same thing is said twice.", "Drop one, or correct it."),
    "name-mismatch": ("One name is spelt in two ways.", "Use one spelling."),
    "overridden": ("Wherever a rule applies, another beats it.", "Check both conditions."),
    "never-equal": ("Something is compared with a member that it can never be.", "Check the name."),
    "lost-words": ("An overlay breaks the words in which a move is told.", "Give the action words of its own."),
    "stale-known": ("An entry in `known` matches no finding.", "Take it out."),
    "self-border": ("A space borders itself.", "Check which neighbour was meant."),
    "blank": ("A cell seems to lack its value.", "Fill it in."),
    "near-miss": ("A name looks like a slip for another.", "Check its spelling."),
    "footnote": ("A cell has a mark that no note explains.", "Add the note, or drop the mark."),
    "income": ("A player's starting money differs from their production.", "Check both figures."),
    "bad-cell": ("A cell shows a spreadsheet's error, or no longer what was typed.", "Type it again, as text."),
    "unreadable": ("One of several tables cannot be read.", "Mend what the message names."),
    "overused": ("A counter or card is used more often than it has copies.", "Use another, or add a copy."),
    "disagreement": ("Two sheets give one entry different values.", "Correct one of them."),
    "skipped": ("A numbering leaves out an id.", "Add the row, or number the rows again."),
    "wrong-type": ("A cell is of another type than the rest of its column.", "Correct the cell."),
    "dominated": ("Another card is no worse in any cost or gain, and better in one.", "Check its text or rarity."),
    "claim-fails": ("A claim does not hold.", "Mend the rules, or the claim."),
    "claim-vacuous": ("A claim is about no situation at all.", "Loosen its `given`, or the rules."),
    "claim-undefined": ("A claim rests on something undefined.", "Mend that fault first."),
    "claim-unknown": (
        "A claim was not settled.",
        "Give more with --timeout or --memory, or ask it of a smaller scene.",
    ),
}


def sarif(result: CheckResult, version: str) -> Json:
    """A known finding is a note and no result: GitHub ignores `suppressions`, and would open an alert."""
    results = [_finding(each) for each in result.findings if not each.known]
    results += [found for each in result.claims if each.status() for found in _claim(each)]
    rules = [_rule(id, level) for id, level in {str(each["ruleId"]): str(each["level"]) for each in results}.items()]
    notes = [_note("warning", f"Not fully searched: {unchecked_words(each)}") for each in result.unchecked]
    notes += [
        _note("note", f"Known {each.code} at {each.place}: {each.message} Accepted because: {each.reason}")
        for each in result.findings
        if each.known
    ]
    run = {
        "tool": {"driver": {"name": "ruleproof", "version": version, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(id: str, level: str) -> Json:
    meaning, mend = _RULES[id]
    return {
        "id": id,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"{meaning} {mend}"},
        "help": {"text": f"{mend} `ruleproof check --full` shows more."},
        "defaultConfiguration": {"level": level},
    }


def _note(level: str, text: str) -> Json:
    return {"level": level, "message": {"text": printable(text)}}


def _finding(finding: Finding) -> Json:
    return _result(
        finding.code, finding.severity, f"{finding.message} {finding.advice}", finding.place, finding.witness
    )


def _claim(claim: ClaimResult) -> Iterator[Json]:
    """Each offender is a result of its own, at its first cell."""
    verdict = "fails" if claim.verdict == "fails" else f"is {claim.verdict}"
    answer = f": {headline(claim)}" if headline(claim) else ""
    text = " ".join((f"The claim {claim.id} {verdict}{answer}.", *caveats(claim)))
    level = "warning" if claim.verdict == "unknown" else "error"
    yield _result(f"claim-{claim.verdict}", level, text, claim.place, claim.witness)
    for case in claim.offenders or claim.undefined_cases:
        text = f"The claim {claim.id} {verdict} for {case_words(case)}."
        yield _result(f"claim-{claim.verdict}", level, text, (*case.places, claim.place)[0], None)


def _result(rule: str, level: str, text: str, place: Place, witness: Witness | None) -> Json:
    lines = [text.strip(), *(witness_lines(witness, 0) if witness else ())]
    path = Path(place.file)
    location: Json = {"artifactLocation": {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}}
    if place.line:
        column = {"startColumn": place.column} if place.column and not place.cell else {}
        location["region"] = {"startLine": place.line, **column}
    message = f"Cell {place.cell}: " * bool(place.cell) + printable("\n".join(lines))
    return {"ruleId": rule, "level": level, "message": {"text": message}, "locations": [{"physicalLocation": location}]}

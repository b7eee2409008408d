"""What `mend` found, as lines of text and as JSON."""

from collections.abc import Iterator
from dataclasses import replace

from ..model.values import counted, listing, on_one_line, show, show_cell
from ..queries.mend.results import Edit, MendedClaim, MendResult
from .as_json import Json, fields_json
from .check.claims import answer_words, claim_json, moved_words
from .text.terminal import Styled, TextLine, paragraph, paragraphs, printable
from .text.words import assuming


def edit_words(edit: Edit) -> str:
    return f"{show_cell((edit.table, edit.key))}: {show(edit.before)} -> {show(edit.after)}"


def _scope(result: MendResult) -> str:
    return listing(f"{counted(each.cells, 'cell')} of {each.table} within {each.values}" for each in result.varied)


def mend_lines(result: MendResult, written: str | None = None, check: str = "") -> Iterator[TextLine]:
    """`written` is the overlay's file, and `check` the command that checks it."""
    yield [Styled(result.title, "strong")]
    yield ""
    if result.verdict == "unneeded":
        yield from _unneeded(result)
    elif result.verdict == "impossible":
        yield from _impossible(result)
    elif result.verdict == "unknown":
        yield [Styled("Unknown", "doubtful"), f": {result.note}, after {counted(result.tried, 'try', 'tries')}."]
        if result.least_cells > 1:
            yield f"  If there is a mend, it changes {result.least_cells} cells or more."
        yield "  Give it more with --timeout or --memory, or fewer cells and values with --vary."
    else:
        yield from _mended(result)
    if result.unsettled_claims:
        yield from paragraph(
            f"Not kept, since they could not be answered within the limits: {listing(result.unsettled_claims)}."
        )
    if written:
        yield ""
        yield f"Wrote {written}, and read it back. To check all of it: {check}"


def _unneeded(result: MendResult) -> Iterator[TextLine]:
    yield [Styled("Nothing needs to change.", "good")]
    for claim in (each for each in result.claims if each.role == "until"):
        before = claim.before
        assert before.value is not None
        yield f"  {before.id} already has the answer that is asked for: {answer_words(before, before.value)}."
        if before.value is False:
            yield f"  To ask for the opposite, write --until {before.id}=true."


def _impossible(result: MendResult) -> Iterator[TextLine]:
    yield [Styled("No mend exists.", "bad")]
    yield from paragraph(f"Proved for {_scope(result)} ({listing(result.engines)}).", 2)
    yield "  No change meets all of these:" if len(result.clash) > 1 else "  No change meets this:"
    kept = {each.goal: each.before.id for each in result.claims if each.role == "kept"}
    yield from (f"    {goal}{' (that is its answer now, so it is kept)' * (goal in kept)}" for goal in result.clash)
    if ids := [kept[goal] for goal in result.clash if goal in kept]:
        yield f"  To let a claim move, add --release {ids[0]}."


def _mended(result: MendResult) -> Iterator[TextLine]:
    minimal = result.verdict == "minimal"
    heading = Styled("The least mend", "good") if minimal else Styled("A mend", "doubtful")
    yield [heading, f" changes {counted(len(result.edits), 'cell')}:"]
    for edit in result.edits:
        yield [f"  {edit_words(edit)}  ", Styled(f"({edit.place})", "faint")]
    if minimal:
        yield from paragraph(f"Proved minimal for {_scope(result)} ({listing(result.engines)}).")
        yield from paragraph(f"With this change, {result.note}.") if result.note else ()
    else:
        yield from paragraph(f"It is not proved minimal: {result.note}.")
    yield ""
    for claim in result.claims:
        yield from _claim_lines(claim)
    if kept := [
        each.before.id + " (as false)" * (each.before.value is False) for each in result.claims if each.role == "kept"
    ]:
        yield from paragraph(f"{'kept':<7}{listing(kept)}", 2, 7)


def _claim_lines(claim: MendedClaim) -> Iterator[TextLine]:
    before, after = claim.before, claim.after
    if claim.role != "kept" and after is not None:
        mark = Styled("  met    ", "good") if claim.role == "until" else Styled("  moved  ", "doubtful")
        name = f"{before.id} ({before.kind} {before.question})" if before.id.startswith("until-") else before.id
        if "unknown" in (before.verdict, after.verdict) and claim.role == "other":
            yield [Styled("  open   ", "doubtful"), f"{name}: it is not known whether it moved"]
        else:
            shown = replace(after, verdict="answered") if claim.role == "until" else after  # its `expect` moves too
            yield [mark, f"{name}: {moved_words(before, shown)}"]
            yield from paragraphs(assuming(after.assumptions), 9, 2)


def mend_json(result: MendResult, written: str | None = None) -> Json:
    return {
        **fields_json(result, "title file verdict"),
        "edits": [fields_json(edit, "table key before after place") for edit in result.edits],
        **fields_json(result, "size least_cells"),
        "varied": [fields_json(each, "table cells values") for each in result.varied],
        "claims": list(map(_claim_json, result.claims)),
        **fields_json(result, "clash unsettled_claims engines note"),
        "output": written,
    }


def _claim_json(claim: MendedClaim) -> Json:
    answers = {"before": claim_json(claim.before), "after": claim.after and claim_json(claim.after)}
    return {"id": claim.before.id, **fields_json(claim, "role goal"), **answers}


def overlay_comment(result: MendResult) -> list[str]:
    return ["Written by `ruleproof mend`:", *(f"  {printable(on_one_line(edit_words(each)))}" for each in result.edits)]

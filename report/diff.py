"""What `diff` found, as lines of text and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..model.findings import Finding
from ..model.values import capitalised, listing, on_one_line, show, show_cell
from ..model.witness import Witness
from ..queries.common.results import CheckResult
from ..queries.diff.results import (
    BorderChange,
    CellChange,
    Changes,
    Comparison,
    Difference,
    DiffResult,
    EntryChange,
    SetChange,
    Side,
)
from .as_json import Json, fields_json
from .check.claims import claim_json, moved_words
from .check.findings import finding_json, unchecked_json, unchecked_words
from .text.terminal import Styled, TextLine, heading, paragraph, paragraphs, styled
from .text.witness import witness_lines
from .text.words import assuming, audit_words, scene_words, show_answer

MOST_LINES = 40
FEW_UNCHECKED = 3
LONGEST_TEXT = 300
_PLURALS = "rules actions orders triggers claims tables readings choices procedures outcomes expansions scenes"
_NOUNS = {section: section.removesuffix("s") for section in _PLURALS.split()}


def _mark(before: object, after: object) -> str:
    return "+" if before is None else "-" if after is None else "~"


def written_words(entry: object) -> str:
    if isinstance(entry, dict):
        return f"{{{', '.join(f'{key}: {written_words(value)}' for key, value in entry.items())}}}"
    if isinstance(entry, list):
        return f"[{', '.join(map(written_words, entry))}]"
    text, depths = "", list[int]()  # braces stand for the indents, which say how far an `if` or a `for` goes
    for line in filter(str.strip, str(entry).splitlines()):
        depth = len(line) - len(line.lstrip())
        while depths and depth < depths[-1]:
            text += "}"
            depths.pop()
        opens = text.endswith(":")
        depths += [depth] * opens
        text += (" {" if opens else "; " * bool(text)) + on_one_line(line)
    return text + "}" * len(depths)


def _cut(text: str, other: str) -> str:
    """Around the first place at which the two differ."""
    if len(text) <= LONGEST_TEXT:
        return text
    alike = next((at for at, letter in enumerate(other) if letter != text[at : at + 1]), len(other))
    start = text.rfind(" ", 0, max(0, alike - LONGEST_TEXT // 2)) + 1
    is_longer = len(text) > start + LONGEST_TEXT
    return f"{'... ' * bool(start)}{text[start : start + LONGEST_TEXT]}{' ...' * is_longer} (--full shows the rest)"


def entry_words(change: EntryChange) -> str:
    return f"{_NOUNS.get(change.section, change.section)} {change.name}".strip() + scene_words(change.scene)


def _entry_lines(change: EntryChange, full: bool) -> Iterator[str]:
    before, after = change.before, change.after
    yield f"  {_mark(before, after)} {entry_words(change)}"
    parts = {"": (before, after)}
    if isinstance(before, dict) and isinstance(after, dict):
        parts = {f"{key}: ": (before.get(key), after.get(key)) for key in {**before, **after}}
    elif None in (before, after) and not full and change.compared:
        entry = before if after is None else after
        yield from paragraph(on_one_line(entry.get("text", "")), 6) if isinstance(entry, dict) else ()
        return
    for key, (old, new) in parts.items():
        for side, part, other in (("A", old, new), ("B", new, old)):
            if old != new and part not in (None, {}):
                cut = written_words(part) if full else _cut(written_words(part), written_words(other or ""))
                yield from paragraph(f"{side}  {key}{cut}", 6, 5)


def set_words(change: SetChange, full: bool) -> str:
    parts = [
        f"{verb} {listing(map(show, m), most=len(m) if full else 30)}"
        + " (--full shows them all)" * (len(m) > 30 and not full)
        for verb, m in (("gains", change.added), ("loses", change.dropped))
        if m
    ]
    return f"set {change.name}{scene_words(change.scene)} {'; '.join(parts) or 'is in another order'}"


def _cell_lines(cells: Sequence[CellChange]) -> Iterator[str]:
    """Rolls that follow one another and change alike are given as a range."""

    def run_of(numbered: tuple[int, CellChange]) -> object:
        at, cell = numbered
        first = cell.key[0] - at if type(cell.key[0]) is int else (at,)
        return cell.table, first, cell.key[1:], cell.before, cell.after, cell.scene, cell.written

    for _, run in groupby(enumerate(cells), run_of):
        first, *rest = (cell for _, cell in run)
        key = (f"{first.key[0]}..{rest[-1].key[0]}", *first.key[1:]) if rest else first.key
        values = " -> ".join(show(each) for each in (first.before, first.after) if each is not None)
        mark = _mark(first.before, first.after)
        if first.written:
            old, new = (listing(map(show, each)) or None for each in first.written)
            mark = _mark(old, new)
            said = (
                f"its rows say {new}, not {old}"
                if old and new
                else f"{old or new} is {'now' if new else 'no longer'} written"
            )
            values = f"{said}, which changes no value"
        yield f"  {mark} {show_cell((first.table, key))}{scene_words(first.scene)}: {values}"


def border_words(change: BorderChange) -> str:
    ways = " -> ".join(filter(None, (change.before, change.after)))
    name = f"border {show(change.spaces[0])} - {show(change.spaces[1])}{scene_words(change.scene)}"
    return name if ways == "both ways" else f"{name}: {ways}"


def change_lines(changes: Changes, full: bool) -> Iterator[str]:
    if not changes:
        yield "  Nothing."
    groups = [
        [[f"  {_mark(each.before, each.after)} {border_words(each)}"] for each in changes.borders],
        [paragraph(f"~ {set_words(each, full)}", 2, 4) for each in changes.sets],
        [[line] for line in _cell_lines(changes.cells)],
        [list(_entry_lines(each, full)) for each in changes.entries],
    ]
    for group in groups:
        yield from (line for lines in group[: None if full else MOST_LINES] for line in lines)
        if len(group) > MOST_LINES and not full:
            yield f"  ({len(group) - MOST_LINES:,} more; --full shows them all)"


def _finding_lines(mark: str, findings: Sequence[Finding]) -> Iterator[str]:
    for each in findings:
        yield from paragraph(
            f"{mark} {'known ' * each.known}{each.code}{scene_words(each.scene)}: {each.message} ({each.place})", 2, 6
        )


def difference_words(difference: Difference) -> str:
    """One sentence, in which A is the first version and B the second."""
    sides = {"A": difference.before, "B": difference.after}
    subject = on_one_line(difference.told or difference.subject)
    what = {"setup": "This set-up", "move": f"The move {subject}", "border": f"A move {subject}"}
    if difference.kind in what:
        legal = [name for name, side in sides.items() if side.legal]
        refusals = " ".join(f"In {name}, {side.reason}." for name, side in sides.items() if not side.legal)
        return f"{what[difference.kind]} {f'is legal only in {legal[0]}' if legal else 'fails differently'}. {refusals}"
    if difference.kind == "end":
        return "Play has ended in A, but not in B." if difference.before.value else "Play has ended in B, but not in A."
    lead = {"player": "The one who decides on ", "chance": "The chance of "}.get(difference.kind, "")
    values = [f"{value_words(sides[a], sides[b])} in {a}" for a, b in ("AB", "BA")]
    return f"{lead}{subject} is {values[0]}, and {values[1]}."


def value_words(side: Side, other: Side) -> str:
    if side.value is None:
        return f"undefined ({side.reason})" if side.reason else "nobody"
    return show_answer(side.value, unlike=other.value)


def example_of(difference: Difference) -> tuple[str, Witness | None]:
    """The version, "A" or "B", that allows the whole line, and the line there."""
    sides = [(name, side) for name, side in (("B", difference.after), ("A", difference.before)) if side.witness]
    name, side = max(sides, key=lambda each: each[1].legal, default=("", Side()))
    return name, side.witness


def unknown_words(comparison: Comparison) -> str:
    return f"Unknown. {capitalised(comparison.note)}."


def closing_words(result: DiffResult) -> list[str]:
    """So that neither one scene's proof nor one example passes for the whole answer."""
    if result.verdict == "different":
        return ["They play differently. These are examples, and there may be other differences."]
    if result.status() == 3 or result.before.unchecked or result.after.unchecked:
        return ["Incomplete: not everything could be compared, so they may differ in more than is shown."]
    return []


def _comparison_lines(comparison: Comparison) -> Iterator[TextLine]:
    lead = f"In {comparison.scene}: " if comparison.scene else ""
    if comparison.verdict == "same":
        proof = f"Proved by {comparison.method}." + f" {audit_words(comparison.audited)}" * bool(comparison.audited)
        yield from paragraph(f"{lead}No situation or move differs. {proof}", 2, 2)
    elif comparison.verdict == "unknown":
        yield from styled("doubtful", paragraph(lead + unknown_words(comparison), 2, 2))
    elif comparison.note:
        yield from paragraph(lead + comparison.note, 2, 2)
    for difference in comparison.differences:
        yield from paragraph(lead + difference_words(difference), 2, 2)
        name, witness = example_of(difference)
        yield from witness_lines(witness, 4, f"Example in {name}") if witness else ()


def diff_lines(result: DiffResult, *, full: bool = False) -> Iterator[TextLine]:
    for name, side in (("A", result.before), ("B", result.after)):
        yield [Styled(f"{name}: {side.file}", "strong"), f"  {side.title}" * (not side.title.startswith(side.file))]
    yield from heading("What is written differently")
    yield from change_lines(result.changes, full)
    if result.before.claims or result.after.claims:
        yield from heading("Claims that moved")
        for each in result.moved:
            yield from paragraph(
                f"{each.after.id}{scene_words(each.after.scene)}: {moved_words(each.before, each.after)}", 2, 4
            )
            yield from paragraphs(assuming(each.after.assumptions), 6, 2)
        if result.unsettled_claims:
            yield from paragraph(f"Not known in both: {listing(result.unsettled_claims)}.", 2, 2)
        elif not result.moved:
            yield "  None."
    yield from heading(f"Findings: {len(result.went)} went, {len(result.came)} came")
    yield from _finding_lines("went", result.went)
    yield from _finding_lines("came", result.came)
    if result.unsettled_findings:
        yield "  Found in one version, and not ruled out in the other:"
        yield from _finding_lines("?", result.unsettled_findings)
    for name, side in (("A", result.before), ("B", result.after)):
        if len(side.unchecked) > FEW_UNCHECKED and not full:
            yield f"  {len(side.unchecked)} searches for findings in {name} did not finish; --full lists them."
            continue
        for unchecked in side.unchecked:
            yield from paragraph(f"Not checked in {name}: {unchecked_words(unchecked)}", 2, 4)
    yield from heading("In play")
    told: dict[tuple[str, ...], Comparison] = {}
    for comparison in result.comparisons:
        first = told.setdefault(tuple(map(difference_words, comparison.differences)), comparison)
        if first is comparison or full or not comparison.differences:
            yield from _comparison_lines(comparison)
        else:
            yield f"  In {comparison.scene}: As {f'in {first.scene}' if first.scene else 'in the game itself'}."
    for text in closing_words(result):
        yield from ("", text)


def _version_json(side: CheckResult) -> Json:
    return {**fields_json(side, "title file readings"), "unchecked": list(map(unchecked_json, side.unchecked))}


def _difference_json(difference: Difference) -> Json:
    before, after = (
        fields_json(side, "legal value reason rules witness") for side in (difference.before, difference.after)
    )
    said = fields_json(difference, "kind subject move")
    return {**said, "message": difference_words(difference), "before": before, "after": after}


def _comparison_json(comparison: Comparison) -> Json:
    said = fields_json(comparison, "scene verdict method audited note")
    return {**said, "differences": list(map(_difference_json, comparison.differences))}


def _change_json(change: EntryChange | CellChange | BorderChange, names: str) -> Json:
    said = [each or None for each in change.written] if isinstance(change, CellChange) and change.written else None
    kind = {"+": "added", "-": "removed", "~": "changed"}[_mark(*(said or (change.before, change.after)))]
    return {**fields_json(change, names), "change": kind, **fields_json(change, "before after scene place")}


def diff_json(result: DiffResult) -> Json:
    changes = result.changes
    return {
        "before": _version_json(result.before),
        "after": _version_json(result.after),
        "verdict": result.verdict,
        "entries": [_change_json(each, "section name compared") for each in changes.entries],
        "sets": [fields_json(each, "name added dropped scene") for each in changes.sets],
        "cells": [_change_json(each, "table key written") for each in changes.cells],
        "borders": [_change_json(each, "spaces") for each in changes.borders],
        "moved": [
            {"id": each.after.id, "before": claim_json(each.before), "after": claim_json(each.after)}
            for each in result.moved
        ],
        "came": list(map(finding_json, result.came)),
        "went": list(map(finding_json, result.went)),
        "unsettled_claims": list(result.unsettled_claims),
        "unsettled_findings": list(map(finding_json, result.unsettled_findings)),
        "comparisons": list(map(_comparison_json, result.comparisons)),
    }

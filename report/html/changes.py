"""What `diff` found, as the page gives it: plain headings, and each rule's words before and after."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from ...model.rulebook import Rulebook
from ...model.values import on_one_line
from ...queries.diff.results import Difference, DiffResult, EntryChange, Side
from ..diff import entry_words, value_words, written_words

Marked = list[tuple[str, bool]]  # runs of a text, each with whether the other version lacks it
MOST_WORDS = 2000  # that are compared one by one
_LABELS = {
    "text": "Text",
    "cite": "Source",
    "when": "When",
    "require": "Requires",
    "set": "Sets",
    "do": "Does",
    "for": "For each",
    "by": "Decided by",
    "pick": "Picks",
    "roll": "Rolls",
    "expect": "Expects",
}


@dataclass(frozen=True)
class Part:
    label: str
    before: Marked
    after: Marked
    is_prose: bool = False


@dataclass(frozen=True)
class Rewritten:
    kind: str  # added, removed or changed
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Differing:
    heading: str
    question: str  # the expression whose value differs, if the heading does not name it
    sides: Sequence[str]
    rules: Sequence[Part]


def rewritten(change: EntryChange) -> Rewritten:
    """Its text, even if that is the same, and the parts that differ."""
    both = change.before, change.after
    kind = "added" if change.before is None else "removed" if change.after is None else "changed"
    if not all(isinstance(each, dict | None) for each in both):
        return Rewritten(kind, entry_words(change), [_part("", *both)])
    old, new = (each if isinstance(each, dict) else {} for each in both)
    keys = sorted((key for key in {**old, **new} if key == "text" or old.get(key) != new.get(key)), key="text".__ne__)
    parts = [
        _part(_LABELS.get(key, key), old.get(key), new.get(key), key in ("text", "cite", "reason")) for key in keys
    ]
    return Rewritten(kind, entry_words(change), parts)


def _part(label: str, before: object, after: object, is_prose: bool = False) -> Part:
    texts = (on_one_line(_spelt(each)) if is_prose else _spelt(each) for each in (before, after))
    old, new = (re.findall(r"\w+|\s+|.", text) for text in texts)
    if not (old and new) or len(old) + len(new) > 2 * MOST_WORDS:
        return Part(label, [("".join(old), False)] * bool(old), [("".join(new), False)] * bool(new), is_prose)
    runs = SequenceMatcher(str.isspace, old, new).get_opcodes()
    return Part(
        label,
        [("".join(old[start:stop]), how != "equal") for how, start, stop, _, _ in runs if start < stop],
        [("".join(new[start:stop]), how != "equal") for how, _, _, start, stop in runs if start < stop],
        is_prose,
    )


def _spelt(written: object) -> str:
    if isinstance(written, dict):
        return "\n".join(f"{key}: {written_words(value)}" for key, value in written.items())
    if isinstance(written, list):
        return ", ".join(map(written_words, written))
    return "" if written is None else str(written).strip()


def differing(difference: Difference, result: DiffResult, books: Sequence[Rulebook]) -> Differing:
    """`books` are the two versions of its scene."""
    sides = difference.before, difference.after
    heading, question = _heading(difference, result, books[0].scene)
    said = [_side_words(difference, one, other) for one, other in (sides, sides[::-1])]
    return Differing(heading, question, said, list(_rules(difference, result, books)))


def _heading(difference: Difference, result: DiffResult, scene: str | None) -> tuple[str, str]:
    is_told = difference.told and difference.kind in ("move", "player")
    subject = f"“{difference.told}”" if is_told else on_one_line(difference.subject)
    if difference.kind in ("setup", "move", "border"):
        what = {"setup": "A set-up", "move": f"The move {subject}", "border": f"A move {subject}"}
        legal = [name for name, side in (("A", difference.before), ("B", difference.after)) if side.legal]
        return f"{what[difference.kind]} {f'is legal only in {legal[0]}' if legal else 'fails differently'}", ""
    if difference.kind in ("player", "chance"):
        return f"{'Another side decides on' if difference.kind == 'player' else 'The chance differs for'} {subject}", ""
    if difference.kind == "end":
        return "Play ends at another time", ""
    if difference.kind != "value" or (re.fullmatch(r"\w+([\[(][^\[\]()]*[\])])?", subject) and " for " not in subject):
        return f"{subject} comes out differently", ""
    for claim in (*result.after.claims, *result.before.claims):
        if claim.scene == scene and subject in map(on_one_line, (claim.question, claim.given, *claim.over)):
            return f"The claim {claim.id} finds another value" + f": “{on_one_line(claim.text)}”" * bool(
                claim.text
            ), subject
    return "A claim finds another value", subject


def _side_words(difference: Difference, side: Side, other: Side) -> str:
    if difference.kind in ("setup", "move", "border"):
        return "Legal." if side.legal else f"Not legal: {side.reason}."
    if difference.kind == "end":
        return "Play has ended." if side.value else "Play goes on."
    return value_words(side, other)


def _rules(difference: Difference, result: DiffResult, books: Sequence[Rulebook]) -> Iterator[Part]:
    """Those that refuse it, the action and triggers of its move, and the rewritten rules that set it."""
    ids = [*difference.before.rules, *difference.after.rules, *([difference.move.action] if difference.move else [])]
    changed = {each.name for each in result.changes.entries if each.section in ("rules", "triggers")}
    named = set(re.findall(r"\w+", difference.subject))
    for book, side in zip(books, (difference.before, difference.after), strict=True):
        fired = side.witness.steps[-1].triggers if side.witness and side.witness.steps else ()
        setters = (rule.id for name, rules in book.setters.items() if name in named for rule in rules)
        ids += [id for id in (*fired, *setters) if id in changed]
    for id in dict.fromkeys(ids):
        entries = (book.rules.get(id) or book.actions.get(id) or book.triggers.get(id) for book in books)
        old, new = (each.text if each else "" for each in entries)
        if old or new:
            yield _part(f"Rule {id}", old, new, is_prose=True)

"""Findings in the order and at the length that they are told, so that many of one kind hide no other."""

import re
from collections.abc import Iterator, Sequence

from ...model.findings import Finding
from ...model.rulebook import Rulebook
from ...model.values import counted
from ..text.terminal import Styled, TextLine, paragraph
from .findings import finding_lines

FEW = {"error": 5, "warning": 3}  # this many that are alike are each told in full
MOST_NAMED = {"error": 20, "warning": 3}  # of the rest of a crowd, each on a line
MOST_UNLIKE = 12  # of one code; more are a crowd, however they are worded


def findings_lines(findings: Sequence[Finding], rulebook: Rulebook, *, in_full: bool = False) -> Iterator[TextLine]:
    for first, *rest in ([each] for each in findings) if in_full else crowds(findings):
        yield ""
        yield from finding_lines(first, rulebook)
        if rest:
            named = rest if first.code == "dominated" else rest[: MOST_NAMED[first.severity]]  # those were asked for
            yield [Styled(f"  And {len(rest):,} more like it, {len(rest) + 1:,} in all:", "strong")]
            for each in named:
                yield from paragraph(f"{each.place}: {each.message}", 4, 2)
            more = f"{counted(len(rest) - len(named), 'is', 'are')} not shown. " * (len(rest) > len(named))
            yield [Styled(f"    {more}--full tells each in full.", "faint")]


def crowds(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Errors come first, and in each severity the findings that stand alone. A known one always does."""
    by_code: dict[object, dict[object, list[Finding]]] = {}
    for position, each in enumerate(findings):
        by_code.setdefault(position if each.known else each.code, {}).setdefault(_wording(each), []).append(each)
    told: list[list[Finding]] = []
    for wordings in by_code.values():
        alike = [group for group in wordings.values() if len(group) > FEW[group[0].severity]]
        unlike = [each for group in wordings.values() if len(group) <= FEW[group[0].severity] for each in group]
        told += alike + ([unlike] if len(unlike) > MOST_UNLIKE else [[each] for each in unlike])
    order = {id(each): position for position, each in enumerate(findings)}
    return sorted(told, key=lambda g: (g[0].known, g[0].severity != "error", len(g), order[id(g[0])]))


def _wording(finding: Finding) -> frozenset[str]:
    """The plain words of its first sentence, without the names in it."""
    names = {word for name in (*finding.subjects, *finding.rules, finding.place.quote) for word in name.split()}
    words = (word.strip(",:;") for word in re.split(r"\.(?: |$)", finding.message)[0].split())
    plain = {word.removesuffix("s") for word in words if word.isalpha() and word.islower() and word not in names}
    return frozenset(plain - {"and", "or", "more", "twice", "time", "once", "i", "are", "cell", "line"})

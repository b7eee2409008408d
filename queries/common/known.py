"""Matches findings with those that the designer has accepted."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from ...model.claims import Known
from ...model.findings import Finding


def _narrowed(listed: Collection[str], found: Collection[str]) -> bool:
    """An entry can name some of what one finding is about, or all that several are about."""
    return not listed or set(listed) <= set(found) or (bool(found) and set(found) <= set(listed))


def matches(known: Known, finding: Finding) -> bool:
    same = known.code == finding.code
    return same and _narrowed(known.rules, finding.rules) and _narrowed(known.subjects, finding.subjects)


def accepting(finding: Finding, known: Iterable[Known]) -> Known | None:
    return next((each for each in known if matches(each, finding)), None)


def is_partly_accepted(finding: Finding, known: Iterable[Known]) -> bool:
    """Whether a finding on an outcome is accepted, but only by entries that name some of its keys."""
    entries = [each for each in known if matches(each, finding)]
    return bool(entries) and all(set(each.subjects) - {*finding.subjects[:1]} for each in entries)


def marked(finding: Finding, known: Iterable[Known]) -> Finding:
    entry = accepting(finding, known)
    return finding if entry is None else replace(finding, reason=entry.reason)


def stale(known: Sequence[Known], findings: Sequence[Finding], unchecked: Collection[str]) -> Iterator[Finding]:
    """`unchecked` holds the codes whose search did not finish, of which nothing can be called stale."""
    for entry in known:
        if entry.code not in unchecked and not any(matches(entry, finding) for finding in findings):
            message = f"{entry.id} is listed as known, but no {entry.code} finding matches it."
            advice = "If the fault is mended, take the entry out. If not, check its `rules` and `subjects`."
            yield Finding("stale-known", message, entry.place, entry.rules, (entry.id,), advice)

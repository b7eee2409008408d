"""Matches findings with those that the designer has accepted."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from ...model.findings import Finding
from ...model.known import Known


def _matches(finding: Finding, known: Iterable[Known]) -> Iterator[list[Known]]:
    """For each case that a finding stands for, the entries that name it."""
    entries = [each for each in known if each.code == finding.code and each.names_rules(finding.rules)]
    if not finding.keys:
        yield [each for each in entries if each.names_subjects(finding.subjects)]
    for key in (key for block in finding.keys for key in product(*block)):
        yield [each for each in entries if each.names_cell(finding.subjects[0], key)]
        if not any(each.keys for each in entries):  # all cells fare alike
            return


def accepting(finding: Finding, known: Iterable[Known]) -> Known | None:
    """A finding on several cells is accepted only if each of them is."""
    first = None
    for entries in _matches(finding, known):
        if not entries:
            return None
        first = first or entries[0]
    return first


def marked(finding: Finding, known: Iterable[Known]) -> Finding:
    entry = accepting(finding, known)
    return finding if entry is None else replace(finding, reason=entry.reason)


def stale(known: Sequence[Known], findings: Sequence[Finding], unchecked: Collection[str]) -> Iterator[Finding]:
    """`unchecked` holds the codes whose search did not finish, of which nothing can be called stale."""
    for entry in known:
        if entry.code not in unchecked and not any(any(_matches(finding, [entry])) for finding in findings):
            message = f"{entry.id} is listed as known, but no {entry.code} finding matches it."
            advice = "If the fault is mended, take the entry out. If not, check its `rules` and `subjects`."
            yield Finding("stale-known", message, entry.place, entry.rules, (entry.id,), advice)

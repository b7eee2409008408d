"""What a cell says once its footnote mark, its symbol or its compound form is taken into account."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...model.findings import Finding
from ...model.source import Place, mistake
from ...model.values import listing
from .cells import Cell, Line
from .grids import Grid
from .names import fold
from .numbers import DASHES, is_dash, mangled

_MARKS = "*†‡"


def without_footnotes(grid: Grid) -> tuple[Grid, list[Finding]]:
    """The grid without its marks and notes, and a finding for each mark that no note explains."""
    if grid.sheet.origin.typed:  # where a star is Markdown's
        return grid, []
    marked: dict[str, list[Cell]] = {}

    def bare(row: Line) -> Iterator[Cell]:
        for cell in row:
            words = cell.text.rstrip(_MARKS)
            if words and words != cell.text and words[0] not in _MARKS:
                mark, cell = cell.text[len(words) :], cell.saying(words.rstrip())
                marked.setdefault(mark, []).append(cell)
            yield cell

    header, *rows = (list(bare(row)) for row in (grid.header, *grid.rows) if row is grid.header or not _is_note(row))
    texts = [*grid.sheet.origin.lines, *(cell.text for row in grid.sheet.rows for cell in row)] if marked else []
    explained = {found[1] for text in texts if (found := re.match(rf"[\s\\(]*([{_MARKS}]+)[\s):]*\w", text))}
    findings = [_dangling(mark, cells) for mark, cells in marked.items() if mark not in explained]
    return replace(grid, header=header, rows=rows), findings


def _is_note(row: Line) -> bool:
    return len(row[0].text) > 2 and row[0].text[0] in _MARKS and row[0].text[-1] not in _MARKS


def _dangling(mark: str, cells: Sequence[Cell]) -> Finding:
    texts = tuple(dict.fromkeys(cell.text for cell in cells))
    message = f"No note explains the mark {mark} on {listing(texts)}."
    advice = f"Add a line below the table that starts with {mark}, or remove the mark."
    return Finding("footnote", message, cells[0].place, subjects=(mark, *texts), advice=advice)


class Pattern:
    """The form of a compound cell, such as "{goal} - {value}". Matched left to right, so it cannot hang."""

    def __init__(self, written: str, place: Place) -> None:
        self.written = written
        pieces = re.split(r"\{(\w*)\}", written.strip())
        self._parts, literals = pieces[1::2], pieces[::2]
        if self._parts.count("value") != 1:
            raise mistake("A pattern needs {value}, once.", place, 'Write it as in "{kind} - {value}".')
        if not all(literals[1:-1]):
            raise mistake("Two parts of this pattern have nothing between them.", place)
        first, *between, last = map(self._literal, literals)
        self._first = re.compile(first, re.IGNORECASE)
        self._ends = [re.compile(each, re.IGNORECASE) for each in (*between, f"{last}$")]

    @staticmethod
    def _literal(text: str) -> str:
        return " ?".join(map(re.escape, "".join(text.translate(DASHES).split()))) or text[:1]

    def value_in(self, text: str) -> str | None:
        searched = text.translate(DASHES)
        found = self._first.match(searched)
        parts = {}
        for name, end in zip(self._parts, self._ends, strict=True):
            start = found.end() if found else len(text)
            found = end.search(searched, start + 1) if start < len(text) else None
            if found is None:
                return None
            parts[name] = text[start : found.start()].strip()
        return parts["value"]


@dataclass(frozen=True)
class Legend:
    """How a rulebook says that its cells are to be read."""

    patterns: Sequence[Pattern] = ()
    means: Mapping[str, str] = field(default_factory=dict)  # by folded symbol

    def read(self, cell: Cell) -> str:
        if (meant := self.means.get(fold(cell.text))) is not None:
            return meant
        if not self.patterns or not cell.text or is_dash(cell.text):
            return cell.text
        for pattern in self.patterns:
            if (value := pattern.value_in(cell.text)) is not None:
                return value
        forms = listing((pattern.written for pattern in self.patterns), "or")
        mend = "Correct the cell, or say what it stands for under `means`."
        raise mangled(cell) or mistake(f"{cell.text} does not have the form {forms}.", cell.place, mend)

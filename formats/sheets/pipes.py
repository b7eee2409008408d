"""Tables drawn with upright bars: Markdown's, and those typed or printed in plain text."""

import re
from collections.abc import Sequence

from .cells import Cell, Line, Origin, Sheet, check_cell_count, clean

_LONGEST_TITLE = 80
_BAR = re.compile(r"(?<!\\)[|│║┃]")
_RULE = re.compile(r"[\s|+:=_\-\u2500-\u257f]*")
_STROKE = re.compile(r"---|===|___|:-|-:|[─━═]")
_MARKUP = re.compile(r"\*\*([^*]+)\*\*|__([^_]+)__|`([^`]+)`|^\*([^*]+)\*$|^_([^_]+)_$|\[([^][]+)\]\([^()]*\)")


def is_drawn(text: str) -> bool:
    """Whether bars, rather than another separator, divide the columns."""
    lines = text.split("\n", 2000)[:2000]
    barred = sum(1 for line in lines if _BAR.search(line))
    rivals = max(sum(separator in line for line in lines) for separator in ",;\t")
    return barred > 1 and (barred >= rivals or any(_is_rule(line) for line in lines))


def read_drawn(text: str, file: str) -> list[Sheet]:
    """One sheet for each table, named by the heading or line of text above it."""
    check_cell_count(text.count("\n") + sum(map(text.count, "|│║┃")), file)
    lines = text.split("\n")
    origin = Origin(file, lines, prefix=None, separator="|")
    tables: list[tuple[str, list[int], str]] = []
    headings: dict[int, str] = {}  # by their level
    title, under_heading, fresh = "", False, True
    for index, line in enumerate(lines):
        if _BAR.search(line) and not _is_rule(line):
            if fresh or _starts_markdown_table(lines, index):
                tables.append((title, [], " ".join(headings.values())))
            tables[-1][1].append(index)
            fresh = False
        elif line.strip() and not _is_rule(line) and not line.startswith("```"):
            if line.startswith("#") or not under_heading:
                title = clean(line.strip("#*_: \t")) if len(line) <= _LONGEST_TITLE else ""
                under_heading = line.startswith("#")
            if level := len(line) - len(line.lstrip("#")):
                headings = {above: text for above, text in headings.items() if above < level} | {level: title}
            fresh = True
    return [Sheet(name, _rows(at, origin), origin, context=above) for name, at, above in tables if len(at) > 1]


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line) and (_STROKE.search(line) or re.fullmatch(r"\|?(--?\|)+-{0,2}", line.strip())))


def _starts_markdown_table(lines: Sequence[str], index: int) -> bool:
    below = lines[index + 1] if index + 1 < len(lines) else ""
    return not lines[index - 1].strip() and "|" in below and _is_rule(below)


def _rows(indices: list[int], origin: Origin) -> list[Line]:
    split = [[_plain(field) for field in _BAR.split(origin.lines[index])] for index in indices]
    framed = sum(not fields[0] for fields in split) * 2 > len(split)
    rows = []
    for index, fields in zip(indices, split, strict=True):
        inner = fields[framed and not fields[0] :]
        rows.append([Cell(field, index + 1, column, index + 1, origin) for column, field in enumerate(inner)])
    return rows


def _plain(field: str) -> str:
    text = clean(re.sub(r"<br ?/?>", " ", field.replace("\\|", "|")))
    return _MARKUP.sub(lambda found: found[found.lastindex or 0], text).replace("\\*", "*")

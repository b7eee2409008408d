"""CSV and its kin, with whichever separator the file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from ...model.source import Place, mistake
from .cells import Cell, Origin, Sheet, check_cell_count, clean

_SEPARATORS = "\t;,"  # a comma is the likeliest to be part of a cell, so it loses a tie
_SAMPLE_ROWS = 200
_COMMENT = re.compile(r"(#+|//) (?!of )[^\W\d]")
_KEPT_AS_TEXT = re.compile(
    r"""^="([^"]*)"$|^'(\d[\d :–+-]*)$"""
)  # ="3-5" and '3-5, which stop a spreadsheet's guessing
# A line added after the last. It lands in a cell only if a quotation is still open, which csv does not report.
_END = "\0end"


def read_delimited(text: str, file: str) -> Sheet:
    check_cell_count(text.count("\n"), file)
    lines = text.split("\n")
    declared = re.fullmatch(r'"?sep=([,;|\t:])"? *', lines[0], re.IGNORECASE)
    body = ["" if line.startswith("```") else line for line in lines]
    if len(comments := [index for index, line in enumerate(body) if _COMMENT.match(line)]) > 1:
        for index in comments:  # one alone may be a header, such as "# of players"
            body[index] = re.sub(r'[,;\t"]', " ", body[index])
    if declared:
        body[0] = ""
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda each: _fit(body, each))
    check_cell_count(text.count(separator) + len(lines), file)
    origin = Origin(file, lines, separator=separator)
    rows, text_of = [], cache(_text)  # most columns hold a few values, over and over
    for row, (line, fields) in enumerate(_records(body, separator, file), 0 if declared else 1):
        if fields and fields[-1].endswith(f"\n{_END}\n"):
            place = Place(file, line, source=lines[line - 1])
            raise mistake("A quotation mark opens here and is never closed.", place, "Close it, or remove it.")
        rows.append([Cell(text_of(field), row, column, line, origin) for column, field in enumerate(fields or [""])])
    return Sheet("", rows, origin)


def _text(field: str) -> str:
    text = clean(field)
    return _KEPT_AS_TEXT.sub(r"\1\2", text) if text.startswith(("=", "'")) else text


def _records(lines: Sequence[str], separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the line on which it starts."""
    reader = csv.reader((f"{line}\n" for line in (*lines, _END)), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for fields in reader:
            if line <= len(lines):
                yield line, fields
            line = reader.line_num + 1
    except csv.Error:
        message = f"A cell here is longer than {csv.field_size_limit():,} characters, which is the limit."
        raise mistake(message, Place(file, line), "Look for a quotation mark that is never closed.") from None


def _fit(lines: Sequence[str], separator: str) -> tuple[int, int]:
    """How many rows a separator splits, and how many of them equally."""
    sample = re.sub(r'"[^"]*"', "", "\n".join(islice(filter(None, lines), _SAMPLE_ROWS)))
    widths = Counter(line.count(separator) for line in sample.split("\n") if separator in line)
    return widths.total(), max(widths.values(), default=0)

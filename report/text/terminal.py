"""Lines of terminal text. A line is plain text or a row of parts, so that a user's words are never read as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from textwrap import wrap
from typing import Literal, NamedTuple

from ...model.source import Mistake, Place
from ...model.values import counted

WIDTH = 110
_width = ContextVar("width", default=WIDTH)
Style = Literal["good", "bad", "doubtful", "strong", "faint"]
_CODES = {"good": "32", "bad": "1;31", "doubtful": "33", "strong": "1", "faint": "2"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Styled(NamedTuple):
    text: str
    style: Style


TextLine = str | Sequence[str | Styled]


def printable(text: str) -> str:
    """Control characters in a rulebook must reach no terminal, nor any file that may be shown on one."""
    return _CONTROL.sub("\ufffd", text)


def rendered(line: TextLine, colour: bool) -> str:
    parts = []
    for part in [line] if isinstance(line, str) else line:
        text = printable(part if isinstance(part, str) else part.text)
        parts.append(f"\x1b[{_CODES[part.style]}m{text}\x1b[0m" if colour and isinstance(part, Styled) else text)
    return "".join(parts).rstrip()


@contextmanager
def unwrapped() -> Iterator[None]:
    """Within it a paragraph is one line, for a page, which wraps its own."""
    token = _width.set(1 << 30)
    try:
        yield
    finally:
        _width.reset(token)


def paragraph(text: str, indent: int = 0, hanging: int = 0) -> list[str]:
    first, rest = " " * indent, " " * (indent + hanging)
    return wrap(
        text, _width.get(), initial_indent=first, subsequent_indent=rest, break_on_hyphens=False, break_long_words=False
    )


def paragraphs(texts: Iterable[str], indent: int = 0, hanging: int = 0) -> list[str]:
    return [line for text in texts for line in paragraph(text, indent, hanging)]


def styled(style: Style, lines: Iterable[str]) -> list[TextLine]:
    return [[Styled(line, style)] for line in lines]


def heading(text: str) -> list[TextLine]:
    return ["", [Styled(text, "strong")]]


def quoted(place: Place, indent: int = 2, *, caret: bool = True) -> Iterator[TextLine]:
    """The line that stands at a place, cut to what is near the caret if it is long."""
    if not place.source.strip():
        return
    source, column = place.source.replace("\t", " ").rstrip(), max(0, place.column - 1)
    start = max(0, column - WIDTH // 2) if len(source) > WIDTH and caret else 0
    shown = "..." * bool(start) + source[start : start + WIDTH] + "..." * (len(source) > start + WIDTH)
    margin = f"{' ' * indent}{place.line} | "
    yield [Styled(margin, "faint"), shown]
    if caret and place.column:
        words = place.quote.partition("\n")[0]
        width = min(len(words), WIDTH // 2) if words and source.startswith(words, column) else 1
        yield [" " * (len(margin) + column - start + 3 * bool(start)), Styled("^" * width, "bad")]


def mistake_lines(mistakes: Iterable[Mistake]) -> Iterator[TextLine]:
    listed = list(mistakes)
    for mistake in listed:
        place = mistake.place
        where = f"{place}:{place.column}" if place.line and place.column and not place.cell else str(place)
        where = place.file if place.file.startswith("--") else where  # an argument has no lines
        yield [Styled(f"{where}: " if where else "", "strong"), Styled("error: ", "bad"), mistake.message]
        yield from quoted(place)
        yield from paragraph(mistake.mend, 2)
        if len(listed) > 1:
            yield ""
    if len(listed) > 1:
        yield f"{counted(len(listed), 'mistake')} to mend."

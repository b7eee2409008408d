"""A page is sent to other people, so it calls files by their names, and not by their folders on this machine."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import Any

from markupsafe import escape

from ...model.rulebook import Rulebook


def files_of(*rulebooks: Rulebook) -> Iterator[str]:
    for book in (scene for rulebook in rulebooks for scene in rulebook.with_scenes):
        sections = book.rules, book.actions, book.triggers, book.claims, book.outcomes, book.variables, book.tables
        boards = [board for board in (book.board, *book.other_boards) if board]
        rows = (row for table in book.tables.values() for row in table.rows)
        borders = (border for board in boards for border in board.borders)
        placed: Iterable[Any] = chain(
            *(each.values() for each in sections), boards, rows, borders, book.known, book.remarks
        )
        yield from (book.file, *(each.file for each in book.read), *{each.place.file for each in placed})


def without_folders(page: str, files: Iterable[str]) -> str:
    """Each file keeps as many of its folders as tell it from the others."""
    paths = {file: PurePath(file).parts for file in files if file}
    short = {}
    for file, parts in paths.items():
        others = [each for each in paths.values() if each != parts]
        kept = next((n for n in range(1, len(parts)) if all(each[-n:] != parts[-n:] for each in others)), len(parts))
        for spelt in (_as_text, _as_json) if kept < len(parts) else ():
            short[spelt(file)] = spelt("/".join(parts[-kept:]))
    pattern = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
    return re.sub(rf"(?<![\w/.-])(?:{pattern})", lambda found: short[found[0]], page) if short else page


def _as_text(text: str) -> str:
    return str(escape(text))


def _as_json(text: str) -> str:
    return re.sub("[<>&']", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text)[1:-1])

"""Writing a web page."""

import sys
from pathlib import Path

from ..formats.common.files import write_whole
from ..model.source import Place, mistake
from .output import say


def page_path(path: Path | None) -> Path | None:
    """A slip of the hand must not put a page in the place of a rulebook."""
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise mistake("A page's name has to end in .html.", Place(str(path)))
    return path


def write_page(path: Path, page: str) -> None:
    write_whole(path, page)
    say([f"Wrote {path}."], sys.stderr)

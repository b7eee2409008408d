"""One bare file, several, or all that a folder holds, read together."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...model.rulebook import Rulebook
from ...model.source import Place, RulebookError, mistake
from ..common.files import label, note_folder
from ..foreign import MAP_SUFFIXES, SHEET_SUFFIXES
from ..lists.wishes import Wishes
from ..rulebook_files import is_rulebook
from ..sheets.read import DATA_SUFFIXES
from .files import BareFiles

MOST_DATA_FILES = 200
_TEXT = (".md", ".markdown", ".txt")  # which often hold no table, and are none the worse for it


def load_bare(paths: Sequence[Path], wishes: Wishes) -> Rulebook:
    return open_bare(paths, wishes).rulebook(", ".join(map(label, paths)))


def open_bare(paths: Sequence[Path], wishes: Wishes) -> BareFiles:
    """A file that is named has to be readable. One that merely lies in a folder may be anything."""
    named: dict[str, tuple[Path, bool]] = {}
    for path in paths:
        for file in _files_in(path) if path.is_dir() else [path]:
            named.setdefault(os.path.realpath(file), (file, file is path))
    files = BareFiles(wishes)
    readable = (*SHEET_SUFFIXES, *DATA_SUFFIXES, *MAP_SUFFIXES, *_TEXT)
    if sum(path.suffix.lower() in readable for path, _ in named.values()) > MOST_DATA_FILES:
        message = f"There are more than {MOST_DATA_FILES} data files here, which is the limit."
        raise mistake(message, Place(label(paths[0])), "Name those that belong together.")
    for path, is_named in named.values():
        suffix = path.suffix.lower()
        try:
            if not is_named and (suffix not in readable or path.is_symlink()):
                files.passed_over.append(path.name)
            elif is_rulebook(path):
                raise mistake("This is a rulebook, which is checked on its own.", Place(label(path)))
            else:
                files.add(path)
        except RulebookError as error:
            if is_named:
                raise
            if error.mistakes[0].place.line or (suffix in SHEET_SUFFIXES and suffix not in _TEXT):
                files.unreadable(path.name, error)
            else:
                files.passed_over.append(path.name)
    if not files.parts:
        _refuse_empty(files, paths[0])
    files.read()
    return files


def _files_in(folder: Path) -> list[Path]:
    """Without hidden files, and the lock files of spreadsheet programs and of npm."""
    note_folder(folder)
    try:
        found = sorted(folder.iterdir())
    except OSError as error:
        raise mistake(f"The folder cannot be read: {error.strerror}.", Place(label(folder))) from None
    return [path for path in found if path.is_file() and not path.name.startswith((".", "~$", "package-lock."))]


def _refuse_empty(files: BareFiles, folder: Path) -> None:
    for finding in files.remarks:
        raise mistake(finding.message, finding.place, finding.advice)
    message = f"The folder {label(folder)} has no rulebook.yaml, and no table or map."
    raise mistake(message, mend="`ruleproof init` writes a rulebook to start from.")

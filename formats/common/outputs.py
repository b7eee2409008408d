"""Writing files. An output never replaces a file that the run has read, nor one of another kind than its own."""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ...model.source import Place, mistake
from .files import MOST_BYTES, was_read

_ANOTHER = "Name another file."


@dataclass(frozen=True)
class FileKind:
    """`recognises` is shown the content of a file that is there already."""

    name: str
    recognises: Callable[[bytes], bool]
    suffixes: tuple[str, ...] = ("",)

    def check(self, path: Path | None) -> None:
        """Raises RulebookError unless `write` would go ahead. Call it once all is read, and before the work."""
        if path is None:
            return
        place = Place(str(path))
        if not path.name.lower().endswith(self.suffixes):  # as when the target has slipped into the flag's place
            raise mistake(f"The name of {self.name} has to end in {self.suffixes[0]}.", place)
        with _writing(path):
            with suppress(FileNotFoundError):
                if not stat.S_ISREG(path.stat().st_mode):
                    raise mistake("The file cannot be written: this is a folder or a device.", place, _ANOTHER)
                if was_read(path):
                    raise mistake("This command reads this file, so it never replaces it.", place, _ANOTHER)
                with path.open("r+b") as file:  # so that one which is marked read-only is refused
                    if (content := file.read(MOST_BYTES)) and not self.recognises(content):
                        raise mistake(f"This file is not {self.name}, so it is never replaced.", place, _ANOTHER)
            _try_writing_in(_real(path).parent)

    def write(self, path: Path, text: str) -> None:
        """Whole or not at all, and through a symbolic link."""
        import shutil
        import tempfile

        self.check(path)
        real = _real(path)
        with _writing(path), tempfile.TemporaryDirectory(dir=real.parent, prefix=".ruleproof-") as scratch:
            draft = Path(scratch, "draft")
            draft.write_text(text, encoding="utf-8", newline="")
            with suppress(OSError):
                shutil.copymode(real, draft)
            draft.replace(real)


def _try_writing_in(folder: Path) -> None:
    import tempfile

    tempfile.TemporaryFile(dir=folder).close()


def _is_sarif(content: bytes) -> bool:
    try:
        log = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(log, dict) and log.get("version") == "2.1.0" and "runs" in log


def _is_page(content: bytes) -> bool:
    return content.startswith(b"<!doctype html>") and b'<p class="kicker">ruleproof ' in content


SARIF = FileKind("a SARIF log", _is_sarif, (".sarif", ".json"))
PAGE = FileKind("a page from ruleproof", _is_page, (".html", ".htm"))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _writing(path: Path, what: str = "The file cannot be written") -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise mistake(f"{what}: {getattr(error, 'strerror', None) or error}.", Place(str(path))) from None


def check_apart(first: Path | None, second: Path | None) -> None:
    if first and second and _real(first) == _real(second):
        raise mistake("Two outputs cannot both be written here.", Place(str(second)), _ANOTHER)


def check_folder(folder: Path) -> None:
    """Raises RulebookError unless the folder takes files, or can be made."""
    with _writing(folder, "The folder cannot be written in"):
        _try_writing_in(next(filter(os.path.lexists, (folder, *folder.parents))))


def make_folder(folder: Path) -> None:
    with _writing(folder, "The folder cannot be made"):
        folder.mkdir(parents=True, exist_ok=True)


def append(path: Path, text: str, mode: str = "a") -> None:
    with _writing(path), path.open(mode, encoding="utf-8", newline="") as file:
        file.write(text)


def seen_from(folder: Path, file: Path) -> str:
    """How a file in the folder names another."""
    whole = _real(file.parent) / file.name
    try:
        return Path(os.path.relpath(whole, _real(folder))).as_posix()
    except ValueError:  # on another drive
        return whole.as_posix()


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """An advisory lock, which the system lifts however its holder ends. It is on a file beside, since `write`
    replaces the file itself."""
    lock = _real(path).with_name(f".{_real(path).name}.lock")
    with _writing(path):
        file = lock.open("ab")
    with file:
        if _is_held(file, lock):
            raise mistake("Another run is writing this file.", Place(str(path)), "Wait for it, or name another file.")
        try:
            yield
        finally:
            if sys.platform == "win32":  # which removes no open file
                file.close()
            with suppress(OSError):
                lock.unlink()


def _is_held(file: IO[bytes], lock: Path) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return not os.path.samestat(os.fstat(file.fileno()), lock.stat())  # its last holder may just have removed it
    except OSError as error:  # any other error says that this disk has no locks
        return isinstance(error, BlockingIOError | PermissionError | FileNotFoundError)

"""Finding and reading files. Rulebooks are passed around, so one reads only what the user has given leave for."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from ...model.source import NOWHERE, Place, did_you_mean, mistake
from .tree import Text

VARIANTS = Path(__file__).resolve().parents[2] / "variants"
MOST_BYTES = 64 * 2**20
YAML_SUFFIXES = (".yaml", ".yml")
File = str | os.PathLike[str]
Stamp = tuple[int, int] | None  # when a file was last saved, and its size
_NOTED: ContextVar[dict[Path, Stamp] | None] = ContextVar("noted", default=None)


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


@contextmanager
def noting_files(noted: dict[Path, Stamp]) -> Iterator[None]:
    """Notes each file that is read or missed meanwhile, as it was just before."""
    token = _NOTED.set(noted)
    try:
        yield
    finally:
        _NOTED.reset(token)


def _note(path: Path) -> None:
    if (noted := _NOTED.get()) is not None and not os.path.isdir(path):
        noted.setdefault(path, stamp(path))


def note_folder(folder: Path) -> None:
    """One whose files are all read, so that a new one counts as a change."""
    if (noted := _NOTED.get()) is not None:
        noted.setdefault(folder, stamp(folder))


def was_read(path: Path) -> bool:
    """Whether this file is among those noted so far, under any name."""
    return any(os.path.exists(each) and path.samefile(each) for each in _NOTED.get() or ())


def variant_names() -> list[str]:
    return sorted(path.parent.name for path in VARIANTS.glob("*/rulebook.yaml"))


def find_rulebook(name: str, folder: Path, place: Place = NOWHERE, *, other_than: Path | None = None) -> Path:
    """A file, a folder's rulebook.yaml, a shipped variant, or a file of one such as `NAME/errata`."""
    shipped = name.partition("/")[0] in variant_names()
    for path in (folder / name, *((VARIANTS / name, VARIANTS / f"{name}.yaml") if shipped else ())):
        file = path / "rulebook.yaml" if os.path.isdir(path) else path
        _note(file)
        if os.path.exists(file) and file.resolve() != other_than:
            return file
    if os.path.isdir(folder / name):
        raise mistake(f"The folder {name} has no rulebook.yaml.", place, "`ruleproof init` writes one to start from.")
    beside = [str(Path(name).with_name(each)) for each in _names_in((folder / name).parent)] if Path(name).name else []
    mend = did_you_mean(f"{name}.yaml" if f"{name}.yaml" in beside else name, [*variant_names(), *beside])
    mend = mend if mend.startswith("Did") else "`ruleproof list` shows the shipped variants."
    raise mistake(f"There is no file or shipped variant called {name}.", place, mend)


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def label(path: Path) -> str:
    """How a file is named in messages: as the user gave it, and a shipped one wherever it is installed alike."""
    if path.is_absolute() and path.is_relative_to(VARIANTS):
        return Path(os.path.normpath(path)).relative_to(VARIANTS.parent).as_posix()
    return os.path.normpath(path)


@dataclass(frozen=True)
class Leave:
    """The folder trees that a rulebook may read."""

    folders: tuple[Path, ...]

    @classmethod
    def of(cls, folders: Iterable[Path]) -> "Leave":
        return cls((VARIANTS, *(Path(os.path.realpath(folder)) for folder in folders)))

    def covers(self, path: Path) -> bool:
        # Links are followed first, or one inside the folder could lead anywhere.
        return "\0" not in str(path) and any(Path(os.path.realpath(path)).is_relative_to(each) for each in self.folders)

    def check(self, path: Path, named: Text) -> Path:
        if not self.covers(path):
            mend = "Move the file in, or give leave with --allow FOLDER."
            raise mistake(f"{named.value} lies outside the rulebook's own folder.", named.place, mend)
        return path

    def path(self, named: Text) -> Path:
        """The data file that a rulebook names."""
        path = self.check(named.document.folder / named.value.replace("\\", "/"), named)
        _note(path)
        if not os.path.exists(path):
            mend = did_you_mean(path.name, _names_in(path.parent))
            raise mistake(f"There is no file called {named.value}.", named.place, mend)
        return path


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    place = Place(label(path))
    _note(path)
    try:
        if not path.is_file():  # a pipe or a device would never end
            raise mistake("This is not an ordinary file." if path.exists() else "There is no such file.", place)
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise mistake(f"The file cannot be read: {error.strerror}.", place) from None
    if len(data) > most:
        raise mistake(f"The file is larger than the limit of {most // 2**20} MiB.", place)
    return data

"""What a designer starts from: the shipped variants, and a new folder with a rulebook in it."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ..model.source import Place, mistake, no_such
from .common.fields import Mistakes, pairs, text
from .common.files import VARIANTS, File, find_rulebook, variant_names
from .common.yaml_reader import read_yaml

STARTER = Path(__file__).with_name("rulebook") / "starter.yaml"
STARTERS = STARTER.with_name("starters")  # a folder for each whole game to start from


@dataclass(frozen=True)
class Variant:
    name: str
    title: str
    folder: Path


def list_variants() -> list[Variant]:
    """The shipped variants. Each name is a target."""
    found = []
    for name in variant_names():
        title = pairs(read_yaml(VARIANTS / name / "rulebook.yaml", Mistakes()), "A rulebook").get("title")
        found.append(Variant(name, text(title, "`title`").value if title else "", VARIANTS / name))
    return found


def starter_names() -> list[str]:
    return sorted(path.parent.name for path in STARTERS.glob("*/rulebook.yaml"))


def init(
    folder: File, *, variant: str | None = None, sheets: Sequence[File] = (), kinds: Sequence[str] = ()
) -> list[Path]:
    """Writes a starter rulebook, a copy of a starter game or a variant, or a rulebook for some `sheets`.

    Gives the new files. `kinds` is --as, for the sheets. Nothing is ever overwritten.
    """
    folder = Path(folder)
    files: dict[Path, Path | str]
    if sheets and variant is not None:
        raise mistake("A rulebook starts from a variant or from sheets, not from both.")
    if kinds and not sheets:
        raise mistake("--as says what a sheet is.", Place("--as"), "Name the sheets with --from-sheets.")
    if sheets:
        from .lists.wishes import Wishes
        from .sketch.write import sketch_for

        named = [sheets] if isinstance(sheets, str | PathLike) else sheets
        paths = [Path(each) if os.path.isdir(each) else find_rulebook(str(each), Path()) for each in named]
        rulebook, copies = sketch_for(paths, folder, Wishes(kinds))
        files = {folder / "rulebook.yaml": rulebook, **copies}
    elif variant is None:
        files = {folder / "rulebook.yaml": STARTER}
    elif variant in (*starter_names(), *variant_names()):
        source = (STARTERS if variant in starter_names() else VARIANTS) / variant
        files = {folder / each.relative_to(source): each for each in sorted(source.rglob("*")) if each.is_file()}
    else:
        raise no_such("starter or shipped variant", variant, [*starter_names(), *variant_names()])
    for path in filter(os.path.lexists, files):
        raise mistake(
            "This file is there already.", Place(str(path)), "Name a new folder, as in `ruleproof init draft`."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".ruleproof-") as scratch:
            staged = [_staged(source, Path(scratch, str(n))) for n, source in enumerate(files.values())]
            for copy, path in zip(staged, files, strict=True):
                path.parent.mkdir(parents=True, exist_ok=True)
                copy.replace(path)
    except OSError as error:
        raise mistake(f"The files cannot be written: {error.strerror}.", Place(str(folder))) from None
    return list(files)


def _staged(source: Path | str, path: Path) -> Path:
    if isinstance(source, Path):
        return shutil.copyfile(source, path)
    path.write_text(source, encoding="utf-8")
    return path

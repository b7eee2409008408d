"""An overlay written as a new rulebook file. No file that is there already is ever replaced."""

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import yaml

from ...model.source import Place, mistake
from ..common.files import VARIANTS, find_rulebook, write_whole
from .draft import FORMAT


class _Dumper(yaml.SafeDumper):
    """Everything is read back as text, so `6` and `true` need no quotes."""

    yaml_implicit_resolvers = {}  # noqa: RUF012 (PyYAML's own setting)

    def ignore_aliases(self, data: object) -> bool:
        return True


def _shipped(target: str) -> bool:
    return not os.path.exists(target)


def new_overlay_path(target: str, asked: Path | None) -> Path:
    """The path that was asked for, or a free one: beside the rulebook, or for a shipped one in the current folder."""
    if asked is not None:
        if os.path.lexists(asked):
            raise mistake("This file is there already, and is never replaced.", Place(str(asked)), "Name a new one.")
        if asked.suffix.lower() not in (".yaml", ".yml"):
            raise mistake("The name of an overlay ends in .yaml.", Place(str(asked)))
        if not os.path.isdir(asked.parent):
            raise mistake(f"There is no folder called {asked.parent}.", Place(str(asked)))
        return asked
    base = find_rulebook(target, Path())
    if _shipped(target):
        base = Path("-".join(base.relative_to(VARIANTS).with_suffix("").parts).removesuffix("-rulebook") + ".yaml")
    names = (base.with_name(f"{base.stem}-mended{f'-{n}' * (n > 1)}.yaml") for n in count(1))
    return next(path for path in names if not os.path.lexists(path))


def base_folder(target: str, path: Path) -> Path | None:
    """The folder that an overlay at this path needs leave to read, if any."""
    folder = find_rulebook(target, Path()).parent
    return None if _shipped(target) or folder.resolve().is_relative_to(path.parent.resolve()) else folder


def write_overlay(path: Path, target: str, title: str, comment: str, overlay: Mapping[str, object]) -> None:
    base = target
    if not _shipped(target):
        file = find_rulebook(target, Path())
        base = Path(os.path.relpath(file.parent.resolve() / file.name, path.parent.resolve())).as_posix()
    whole = {"format": FORMAT, "title": title, "extends": base, **overlay}
    lines = "".join(f"# {line}\n" for line in comment.splitlines())
    text = lines + yaml.dump(whole, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)
    try:
        path.touch(exist_ok=False)  # takes the name, or fails if another has taken it meanwhile
    except OSError as error:
        raise mistake(f"The file cannot be written: {error.strerror}.", Place(str(path))) from None
    try:
        write_whole(path, text)
    except BaseException:
        path.unlink()
        raise

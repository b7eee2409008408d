"""An overlay written as a new rulebook file. No file that is there already is ever replaced."""

import os
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path

from ...model.rulebook import Rulebook
from ...model.source import Place, mistake
from ..common.files import VARIANTS, YAML_SUFFIXES, find_rulebook
from ..common.outputs import FileKind, append, seen_from
from ..common.yaml_writer import as_yaml
from ..load import load
from ..rulebook.draft import FORMAT

_OVERLAY = FileKind("an overlay", lambda _: False, YAML_SUFFIXES)


class OverlayFile:
    def __init__(self, target: str, asked: Path | None, allow: Iterable[Path]) -> None:
        """Raises RulebookError unless it can be written. It writes nothing yet."""
        self._target, self._base = target, find_rulebook(target, Path())
        self._shipped = not os.path.exists(target)
        if self._base.suffix.lower() not in YAML_SUFFIXES:
            mend = "Write a rulebook that names it under `tables`, with the claims that should hold."
            raise mistake("A file on its own has no claims, and no overlay can extend it.", Place(target), mend)
        self.path = asked or self._free_path()
        if os.path.lexists(self.path):
            raise mistake("This file is there already, and is never replaced.", Place(str(asked)), "Name a new one.")
        _OVERLAY.check(self.path)
        is_near = self._shipped or self._base.parent.resolve().is_relative_to(self.path.parent.resolve())
        self.allow = [*allow, *([] if is_near else [self._base.parent])]  # the folders that it needs leave to read

    def _free_path(self) -> Path:
        """Beside the rulebook, or for a shipped one in the current folder."""
        base = self._base
        if self._shipped:
            base = Path("-".join(base.relative_to(VARIANTS).with_suffix("").parts).removesuffix("-rulebook") + ".yaml")
        names = (base.with_name(f"{base.stem}-mended{f'-{n}' * (n > 1)}.yaml") for n in count(1))
        return next(path for path in names if not os.path.lexists(path))

    def write(
        self, title: str, comment: Iterable[str], overlay: Mapping[str, object], differs: Callable[[Rulebook], object]
    ) -> None:
        """The file stays only if it reads back as the very rulebook that is meant."""
        base = self._target if self._shipped else seen_from(self.path.parent, self._base)
        whole = {"format": FORMAT, "title": title, "extends": base, **overlay}
        text = "".join(f"# {line}\n" for line in comment) + as_yaml(whole)
        append(self.path, "", "x")  # takes the name, or fails if another has taken it meanwhile
        try:
            _OVERLAY.write(self.path, text)
            if differs(load(self.path, allow=self.allow)):
                mend = (
                    "See that the rulebook was not edited meanwhile, and that its name means no other file from there."
                )
                raise mistake("Read back, the overlay is not the mend that was found.", Place(str(self.path)), mend)
        except BaseException:
            self.path.unlink()
            raise

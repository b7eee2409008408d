"""A folder of examples, each as a record that `play` can replay."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...model.findings import Finding
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.witness import Witness
from ..common.outputs import check_folder, make_folder
from .records import RECORD, write_record


class ExampleFolder:
    def __init__(self, folder: Path, start: Position | Rulebook, target: str, names: Iterable[str]) -> None:
        """Raises RulebookError unless examples of these names can be saved. It writes nothing yet."""
        self.folder, self._start, self._target = folder, Position.of(start), target
        check_folder(folder)
        for name in names if folder.is_dir() else ():
            RECORD.check(self._file(_stem(name)))

    def save(self, examples: Iterable[tuple[str, Witness | None]], findings: Iterable[Finding] = ()) -> int:
        """Gives the number of records."""
        make_folder(self.folder)
        found = [("-".join((each.code, *(each.rules or each.subjects)[:2])), each.witness) for each in findings]
        taken: set[str] = set()
        named = [*examples, *found]
        for name, witness in (*named, *((f"{name}-twin", each.twin) for name, each in named if each)):
            if witness is not None:
                stem = _stem(name)
                while stem.casefold() in taken:
                    stem += f"-{len(taken)}"
                taken.add(stem.casefold())
                scene = self._start.rulebook.under(witness.readings).in_scene(witness.scene)
                write_record(self._file(stem), scene, witness.line, self._target, self._start.state)
        return len(taken)

    def _file(self, stem: str) -> Path:
        return self.folder / f"{stem}.record.yaml"


def _stem(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:80] or "example"

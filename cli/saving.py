"""`--save`: examples as records that `play` can replay."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from ..formats.records.records import write_record
from ..model.rulebook import Rulebook
from ..model.source import Place, mistake
from ..model.witness import Witness
from ..report.words import counted
from .output import say


def save_examples(
    folder: Path, rulebook: Rulebook, target: str, examples: Iterable[tuple[str, Witness | None]]
) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise mistake(f"The folder cannot be made: {error.strerror}.", Place(str(folder))) from None
    taken: set[str] = set()
    for name, witness in examples:
        if witness is not None:
            stem = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:80] or "example"
            stem += f"-{len(taken)}" if stem.casefold() in taken else ""
            taken.add(stem.casefold())
            scene = rulebook.under(witness.readings).in_scene(witness.scene)
            write_record(folder / f"{stem}.record.yaml", scene, witness.line, target)
    say([f"Saved {counted(len(taken), 'example')} in {folder}."], sys.stderr)

"""Linking routines in the small language: the files that make one up, its constants, and where its arrays lie."""

import ast
from collections.abc import Mapping
from pathlib import Path

from ....executor.native.wasm import parsed, values_in

_ENGINES = Path(__file__).parents[1]


def routines(*names: str) -> list[Path]:
    """Their files, and all the routines that those import. A name is an engine's and a file's, as `native/listing`.

    Of `executor/`, only the board's routines stand alone. The rest is not among them: it is linked in from the
    game's own module, or added by hand.
    """
    files = [_ENGINES / engine / "routines" / f"{file}.py" for engine, file in (name.split("/") for name in names)]
    for file in files:  # which grows as it is read
        for node in parsed(file).body:
            if isinstance(node, ast.ImportFrom) and node.level and node.module:
                imported = file.parents[node.level - 1].joinpath(*node.module.split(".")).with_suffix(".py")
                if (imported.parent.name == "routines" or imported.stem == "board_routines") and imported not in files:
                    files.append(imported)
    return files


def constants(routine: str, *names: str) -> list[int]:
    """For the Python that reads what the routine has written."""
    values = values_in(routines(routine))
    return [values[name] for name in names]


def placed(start: int, arrays: Mapping[str, int]) -> tuple[dict[str, int], int]:
    """From the bytes of each array: its address, and the end of all."""
    addresses = {}
    for name, size in arrays.items():
        addresses[name], start = start, start + size + -size % 64
    return addresses, start

"""The rulebook for some sheets, and which of them have to be copied to lie beside it."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...model.source import Place, mistake
from ...model.values import show
from ..bare.files import BareFiles, Part
from ..bare.folders import open_bare
from ..common.files import label
from ..common.yaml_writer import OneLine
from ..lists.wishes import Wishes
from .charts import add_table
from .domains import Domains, Guess, is_of_hexes
from .entries import Sketch
from .lists import Lists


def sketch_for(sheets: Sequence[Path], folder: Path, wishes: Wishes) -> tuple[str, dict[Path, Path]]:
    """The text, and the source of each copy. A rulebook reads only what lies in its own folder."""
    files = open_bare(sheets, wishes)
    home, paths, copies = Path(os.path.realpath(folder)), {}, {}
    for path in dict.fromkeys(part.path for part in files.parts):
        real = Path(os.path.realpath(path))
        paths[path] = real.relative_to(home).as_posix() if real.is_relative_to(home) else path.name
        if not real.is_relative_to(home):
            copies[folder / path.name] = path
    if len(set(paths.values())) < len(paths):
        name = Counter(paths.values()).most_common(1)[0][0]
        raise mistake(f"Two of these files are called {name}.", Place(label(folder)), "Rename one of them.")
    sketch = _sketched(files, paths)
    if copies:
        with tempfile.TemporaryDirectory() as scratch:
            for path, name in paths.items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path(scratch, name))
            sketch.keep_what_loads(Path(scratch))
    else:
        sketch.keep_what_loads(folder)
    return sketch.text(f"Checks of {', '.join(dict.fromkeys(part.name for part in files.parts[:6]))}"), copies


def _sketched(files: BareFiles, paths: dict[Path, str]) -> Sketch:
    words = {cell.text for part in files.parts for grid in part.grids for row in grid.rows for cell in row}
    words |= {
        cell.text
        for part in files.parts
        if part.tables
        for cell in part.grids[0].header[1:]
        if part.read[0].kind == "chart"
    }
    boards = [part for part in files.parts if part.board and part.board.board]
    for book in (part.board for part in boards[:1] if part.board):
        words |= {*book.tables, *book.sets, *(show(each) for domain in book.sets.values() for each in domain)} - {
            "Space"
        }
    sketch = Sketch(paths, {*words, "none"})
    domains = Domains(sketch)
    sources = {
        id(part): sketch.source(
            part, sum(each.path == part.path for each in files.parts) > 1 or bool(files.passed_over)
        )
        for part in files.parts
    }
    spaces = {}
    if boards:
        name = sketch.fresh("Space", capital=True)
        entry = sketch.add("board", "board", OneLine({"spaces": name, **sources[id(boards[0])]}))
        spaces[boards[0].label] = Guess(name, entry)
    else:
        _add_hexes(sketch, domains, files.parts)
    for part in files.parts:
        if part in boards[1:] or part.kind == "grid":
            sketch.left_out.append(f"The {part.kind} {part.name} is left out.")
        for table in part.tables:
            add_table(sketch, domains, part, table, sources[id(part)])
    lists = {part.listing: sources[id(part)] for part in files.parts if part.listing and part.listing.is_list}
    Lists(sketch, domains, files.links).add_all(lists, spaces)
    return sketch


def _add_hexes(sketch: Sketch, domains: Domains, parts: Sequence[Part]) -> None:
    columns = [
        c for part in parts if part.listing and part.listing.is_list for c in part.listing.columns if is_of_hexes(c)
    ]
    hexes = [
        divmod(int(text), 100) for column in columns for text in column.counts if len(text) == 4 and text.isdecimal()
    ]
    if hexes:
        domains.hexes = sketch.fresh("Hex", "Space", capital=True)
        size = {"columns": max(column for column, _ in hexes), "rows": max(row for _, row in hexes)}
        comment = "This is the smallest map that holds every hex that is named. Put in the real size."
        domains.board = sketch.add(
            "board", "board", OneLine({"spaces": domains.hexes, "grid": "hex", **size}), comment=comment
        )

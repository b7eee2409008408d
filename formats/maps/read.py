"""Any map file into a draft of its board. The format is told from the contents, or else from its name."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import PurePath
from typing import Literal

from ...model.source import Place, mistake
from ..common.encodings import decode
from ..common.tree import Tree
from ..sheets.grids import Grid, read_grids
from ..sheets.read import is_data_file, is_workbook
from ..sheets.sources import choose
from .continents import is_continent_map, line_passages, read_continent_map
from .draft import MapDraft
from .list_shapes import EdgeList, NeighbourList, shape_of
from .lists import read_edges, read_neighbours

_PREAMBLE = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*+)*+"
_TILED = re.compile(rf"{_PREAMBLE}<map\s[^>]*\b(orientation|tilewidth)=", re.DOTALL)
_TILED_KEYS = ("layers", "tilewidth", "orientation")
_DOT = re.compile(r"(?:\s|//[^\n]*|#[^\n]*|/\*.*?\*/)*+(strict\s+)?(di)?graph\b[^{,;|\t]*\{", re.DOTALL | re.IGNORECASE)
_ABUTS = re.compile(r"^[ \t]*(coast|land|water|port|shut|amend)[ \t]+\S+[ \t]+abuts\b", re.IGNORECASE | re.MULTILINE)
_USES = re.compile(r"^(MAP|USES?) +\S+ *$", re.MULTILINE)
Format = Literal["tiled", "triplea", "continents", "graphviz", "diplomacy"]


def is_map(data: bytes, file: str) -> bool:
    """Whether a file is in a format that holds nothing but maps."""
    return not is_workbook(data) and _format(decode(data, file), file) is not None


def _format(text: str, file: str) -> Format | None:
    suffix = PurePath(file).suffix.lower()
    in_json = suffix == ".json" and text.lstrip()[:1] == "{" and all(f'"{key}"' in text for key in _TILED_KEYS)
    if suffix in (".tmx", ".tmj") or in_json or _TILED.match(text):
        return "tiled"
    if is_data_file(file):
        return None
    if _is_xml(text):
        return "triplea"
    if is_continent_map(text):
        return "continents"
    if suffix in (".dot", ".gv") or _DOT.match(text):
        return "graphviz"
    return "diplomacy" if _ABUTS.search(text) or (suffix == ".map" and _USES.search(text)) else None


def _is_xml(text: str) -> bool:
    return text.lstrip()[:9].lower().startswith(("<?xml", "<!doctype", "<game")) or (
        text.lstrip().startswith("<!--") and "<game" in text
    )


def read_map(data: bytes, found: Mapping[str, Tree], draft: MapDraft) -> None:
    text = "" if is_workbook(data) else decode(data, draft.file)
    kind = None if is_workbook(data) else _format(text, draft.file)
    if kind and not text.strip():
        raise mistake("This file is empty.", Place(draft.file))
    if kind == "triplea":
        from .triplea.passages import element_passages
        from .triplea.read import read_triplea

        read_triplea(text, draft)
        draft.passages.append(partial(element_passages, text, draft.file))
    elif kind == "continents":
        read_continent_map(text, draft)
        draft.passages.append(partial(line_passages, text, draft.file, draft.positions))
    elif kind == "graphviz":
        from .graphviz import read_graphviz

        read_graphviz(text, draft)
    elif kind == "diplomacy":
        from .diplomacy import read_diplomacy

        read_diplomacy(text, draft)
    elif kind == "tiled":
        from .tiled.read import read_tiled

        read_tiled(text, draft)
    else:
        grids = read_grids(data, draft.file)
        likely = {grid.sheet.name for grid in grids if "sheet" not in found and shape_of(grid, expected=False)}
        parts = choose([grid for grid in grids if grid.sheet.name in likely] or grids, found, "The board", _shape)
        if isinstance(parts[0], NeighbourList):
            read_neighbours(parts[0], draft)
        else:
            read_edges([part for part in parts if isinstance(part, EdgeList)], draft)


def _shape(grid: Grid) -> EdgeList | NeighbourList:
    if (shape := shape_of(grid, expected=True)) is None:
        mend = "Give two columns of spaces, or each space and then its neighbours."
        raise mistake("This table is not a board.", grid.place, mend)
    return shape

"""Any map file into a draft of its board. The format is told from the contents."""

from collections.abc import Mapping
from functools import partial

from ...model.source import mistake
from ..common.tree import Tree
from ..sheets.encodings import decode
from ..sheets.grids import Grid, read_grids
from ..sheets.read import is_data_file, is_workbook
from ..sheets.sources import choose
from .continents import is_continent_map, line_passages, read_continent_map
from .draft import MapDraft
from .list_shapes import EdgeList, NeighbourList, shape_of
from .lists import read_edges, read_neighbours


def is_map(data: bytes, file: str) -> bool:
    """Whether a file is in a format that holds nothing but maps."""
    text = "" if is_workbook(data) or is_data_file(file) else decode(data, file)
    return _is_xml(text) or is_continent_map(text)


def _is_xml(text: str) -> bool:
    return text.lstrip()[:9].lower().startswith(("<?xml", "<!doctype", "<game")) or (
        text.lstrip().startswith("<!--") and "<game" in text
    )


def read_map(data: bytes, found: Mapping[str, Tree], draft: MapDraft) -> None:
    text = "" if is_workbook(data) or is_data_file(draft.file) else decode(data, draft.file)
    if _is_xml(text):
        from .triplea.passages import element_passages
        from .triplea.read import read_triplea

        read_triplea(text, draft)
        draft.passages.append(partial(element_passages, text, draft.file))
    elif is_continent_map(text):
        read_continent_map(text, draft)
        draft.passages.append(partial(line_passages, text, draft.file, draft.positions))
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

"""Tiled's maps and tilesets as nodes, in the shape of its JSON even where the file is XML; and the tiles of a layer."""

import base64
import binascii
import re
import struct
import zlib
from collections.abc import Iterator

from ....model.source import mistake
from ...common.xml import scan
from ...data.nodes import MOST_NESTING, MOST_NODES, Entry, Node, Source, get, items, words
from ...data.read import read_nodes

MOST_TILES = 2_000_000  # over all layers, empty ones included
_FLIPS = 0xF0000000
# The list in which JSON keeps each element.
_LISTS = dict.fromkeys(("layer", "objectgroup", "group", "imagelayer"), "layers") | {
    tag: f"{tag}s" for tag in ("tileset", "tile", "object", "chunk")
}
_LISTS["property"] = "properties"


def tiled_nodes(text: str, file: str) -> tuple[Node, Source]:
    if not text.lstrip().startswith("<"):
        return read_nodes(text, file, ".json")
    source = Source(file, text)
    if text.count("<") + text.count("=") > MOST_NODES // 2:
        raise source.too_large()
    top: dict[str, Entry] = {}
    open_: list[tuple[dict[str, Entry], list[str], int]] = [(top, [], 1)]

    def put(entries: dict[str, Entry], name: str, node: Node) -> Node:
        return entries.setdefault(name, Entry(node, node)).node

    def opened(tag: str, attributes: dict[str, str], line: int) -> None:
        if len(open_) > MOST_NESTING:
            raise source.too_deep(line, 1)
        entries = outer = open_[-1][0]
        if tag not in ("properties", "data"):  # which only wrap
            entries = {}
            items(put(outer, _LISTS.get(tag, f"<{tag}>"), Node([], line, 1))).append(Node(entries, line, 1))
        for name, value in attributes.items():
            put(entries, name, Node(value, line, 1))
        open_.append((entries, [], line))

    def closed(tag: str) -> None:
        entries, parts, line = open_.pop()
        if (inner := "".join(parts)).strip():
            put(entries, "value" if tag == "property" else "data", Node(inner, line, 1))

    scan(text.lstrip(), file, opened, closed, lambda part: open_[-1][1].append(part))
    return next(item for entry in top.values() for item in items(entry.node)), source


def number(node: Node | None, name: str, source: Source, default: int = 0) -> int:
    """Rounded down, as a position in pixels may need."""
    if not (text := words(node, name).strip()):
        return default
    if not re.fullmatch(r"-?\d{1,12}(\.\d*)?([eE]-\d+)?", text):
        raise mistake(
            f"`{name}` should be a number, not {text[:40]}.",
            source.place(*(get(node, name) or node or Node("", 0, 0))[1:]),
        )
    return int(float(text) // 1)


def tiles_of(layer: Node, source: Source, room: int) -> Iterator[tuple[int, int, int, Node]]:
    """The column, row and number of every cell of a layer, empty ones too, with where it is written."""
    for part in items(get(layer, "chunks")) or [layer]:
        width, height = (number(part, name, source) for name in ("width", "height"))
        left, top = (number(part, name, source) if part is not layer else 0 for name in "xy")
        place = source.place(part.line, part.column)
        room -= width * height
        if room < 0 or min(width, height) < 0:
            raise mistake(f"The layers have more than the limit of {MOST_TILES:,} cells in all.", place)
        cells = _cells(part, layer, source, width * height)
        if len(cells) != width * height and (cells or part is not layer):
            message = (
                f"The layer {words(layer, 'name')} is {width} by {height}, but does not hold {width * height} tiles."
            )
            raise mistake(message, place)
        for index, (tile, node) in enumerate(cells):
            yield left + index % width, top + index // width, tile & ~_FLIPS, node


def _cells(part: Node, layer: Node, source: Source, count: int) -> list[tuple[int, Node]]:
    data = get(part, "data")
    if data is None:
        return [(number(tile, "gid", source), tile) for tile in items(get(part, "tiles"))]
    place = source.place(data.line, data.column)
    if words(layer, "encoding") != "base64":
        lines = enumerate(data.value.split("\n") if isinstance(data.value, str) else (), data.line)
        cells = items(data) or [
            Node(at[0], n, at.start() + 1) for n, line in lines for at in re.finditer(r"[^,\s]+", line)
        ]
        if odd := next((each for each in cells if not re.fullmatch(r"[0-9]{1,10}", str(each.value))), None):
            raise mistake("This should be the number of a tile.", source.place(odd.line, odd.column))
        return [(int(str(each.value)), each) for each in cells]
    if (compression := words(layer, "compression")) not in ("", "zlib", "gzip"):
        mend = "In the map's properties, set Tile Layer Format to CSV."
        raise mistake(f"Layers that are packed with {compression} are not read.", place, mend)
    try:
        packed = base64.b64decode(str(data.value))
        raw = zlib.decompressobj(wbits=47).decompress(packed, 4 * count + 4) if compression else packed[: 4 * count + 4]
        return [(tile, data) for (tile,) in struct.iter_unpack("<I", raw)]
    except (binascii.Error, ValueError, zlib.error, struct.error):
        raise mistake("The tiles of this layer are damaged.", place) from None

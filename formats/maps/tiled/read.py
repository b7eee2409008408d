"""A board from a Tiled map: each cell with a tile is a space, and layers and the tiles' properties are tables."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ....model.findings import Finding
from ....model.source import Place, mistake
from ....model.tiling import Point, Tiling, column_letters
from ....model.values import HexNumber, Key, Value, show
from ...data.nodes import Node, Source, get, items, words
from ...sheets.cells import clean
from ..draft import MapDraft, Named
from ..facts import add_facts
from .nodes import MOST_TILES, number, tiled_nodes, tiles_of
from .parts import Parts, passages

MOST_SPACES = 40_000
Facts = dict[str, list[tuple[Key, Named]]]


@dataclass(frozen=True)
class _Tileset:
    first: int
    count: int | None  # unknown if its file cannot be read, or if it is a collection of pictures with gaps
    tiles: Mapping[int, Node]


class _Tiles:
    def __init__(self, root: Node, parts: Parts) -> None:
        sets = (self._tileset(each, parts) for each in items(get(root, "tilesets")))
        self._sets = sorted(sets, key=lambda each: each.first)
        self._firsts = [each.first for each in self._sets]

    def _tileset(self, named: Node, parts: Parts) -> _Tileset:
        first = number(named, "firstgid", parts.source, 1)
        node, source = parts.tileset(named)
        tiles = {number(tile, "id", source): tile for tile in items(get(node, "tiles"))}
        count = number(node, "tilecount", source)
        return _Tileset(first, max(count, *(each + 1 for each in tiles), 0) if count else None, tiles)

    def find(self, tile: int) -> Node | None:
        """Its entry in its tileset, which is empty for most tiles. None if there is no such tile."""
        if (at := bisect_right(self._firsts, tile)) == 0:
            return None if self._sets else Node({}, 0, 0)
        tileset = self._sets[at - 1]
        if tileset.count is not None and tile - tileset.first >= tileset.count:
            return None
        return tileset.tiles.get(tile - tileset.first, Node({}, 0, 0))


@dataclass(frozen=True)
class _Geometry:
    """Cells are counted from 0, as Tiled counts them."""

    orientation: str
    by_columns: bool  # whether every other column is shifted, or every other row
    shifted: int  # the parity of those

    def neighbours(self, x: int, y: int) -> list[Point]:
        if self.orientation not in ("hexagonal", "staggered"):
            return [(x + 1, y), (x, y + 1)]
        line, along = (x, y) if self.by_columns else (y, x)
        step = line % 2 == self.shifted
        later = [(line + 1, along + step - 1), (line + 1, along + step)]
        later += [(line, along + 1)] * (self.orientation == "hexagonal")
        return later if self.by_columns else [(along, line) for line, along in later]

    def position(self, x: int, y: int) -> Point:
        if self.orientation not in ("hexagonal", "staggered"):
            return 30 * x, 30 * y
        if self.by_columns:
            return 26 * x, 30 * y + 15 * (x % 2 == self.shifted)
        return 30 * x + 15 * (y % 2 == self.shifted), 26 * y


def read_tiled(text: str, draft: MapDraft) -> None:
    root, source = tiled_nodes(text, draft.file)
    layers = list(_layers(root))
    parts = Parts(source, draft)
    tiles = _Tiles(root, parts)
    painted: list[tuple[str, dict[Point, tuple[int, Node]]]] = []
    room = MOST_TILES
    for layer in (layer for layer in layers if get(layer, "width") and not get(layer, "objects")):
        cells = list(tiles_of(layer, source, room))
        room -= len(cells)
        painted.append((words(layer, "name"), {(x, y): (tile, node) for x, y, tile, node in cells if tile}))
    places = {cell: node for _, cells in reversed(painted) for cell, (_, node) in cells.items()}
    objects = [(words(layer, "name"), parts.object(each)) for layer in layers for each in items(get(layer, "objects"))]
    draft.remark(*_dangling(objects, source))
    if places:
        spaces = _lay_out(root, places, source, draft)
        facts = _tile_facts(painted, spaces, tiles, source, draft)
        add_facts(facts | _object_facts(root, objects, spaces, source), (draft.spaces,), draft)
    else:
        _link_objects([each for _, each in objects], source, draft)
    what = "each cell with a tile" if places else "each named object"
    draft.says(f"It is a Tiled map, in which {what} is a space.", *parts.notes(), checks=("tiles",))
    draft.passages.append(partial(passages, root, source))


def _layers(node: Node) -> Iterator[Node]:
    for layer in items(get(node, "layers")):
        yield layer
        yield from _layers(layer)


def _lay_out(root: Node, places: Mapping[Point, Node], source: Source, draft: MapDraft) -> dict[Point, Value]:
    """Spaces are named as those of a rulebook's grid are, from the map's corner or its furthest tile."""
    if len(places) > MOST_SPACES:
        raise mistake(f"This map has more than the limit of {MOST_SPACES:,} spaces.", Place(draft.file))
    shape = _Geometry(
        words(root, "orientation"), words(root, "staggeraxis") == "x", int(words(root, "staggerindex") != "even")
    )
    left, top = (min(0, *(cell[axis] for cell in places)) for axis in (0, 1))
    columns, rows = (max(cell[axis] for cell in places) + 1 - start for axis, start in enumerate((left, top)))
    hexes = shape.orientation == "hexagonal" and max(columns, rows) < 100
    cells = {(x, y): (x - left + 1, y - top + 1) for x, y in sorted(places)}
    own = {cell: HexNumber(100 * x + y) if hexes else f"{column_letters(x)}{y}" for cell, (x, y) in cells.items()}
    named = {cell: (show(name), source.place(*places[cell][1:])) for cell, name in own.items()}
    draft.define(list(named.values()), own=tuple(own.values()))
    spaces = {cell: space for cell, (name, _) in named.items() if (space := draft.find(name)) is not None}
    for cell, space in spaces.items():
        draft.positions[space] = shape.position(*cell)
        for other in filter(spaces.__contains__, shape.neighbours(*cell)):
            draft.border(space, spaces[other], named[cell][1])
    is_grid = shape.orientation not in ("hexagonal", "staggered") or (hexes and shape.by_columns)
    if is_grid and not draft.declared and columns * rows <= MOST_SPACES:
        whole = Tiling(hexes, columns, rows, odd_lower=left % 2 == shape.shifted)
        draft.tiling = replace(whole, without=frozenset(whole.cells.keys() - own.values()))
    return spaces


def _tile_facts(
    painted: Sequence[tuple[str, Mapping[Point, tuple[int, Node]]]],
    spaces: Mapping[Point, Value],
    tiles: _Tiles,
    source: Source,
    draft: MapDraft,
) -> Facts:
    """A layer gives the class of its tile, or the tile's number unless all have one. A property is the top tile's."""
    facts: Facts = {}
    properties: dict[str, dict[Key, Named]] = {}
    for layer, cells in painted:
        entries = {tile: tiles.find(tile) for tile, _ in cells.values()}
        classes = {tile: clean(words(entry, "type", "class")) for tile, entry in entries.items()}
        label = "tile {}" if any(classes.values()) else "{}"
        reported = set()
        for cell, (tile, node) in ((cell, each) for cell, each in cells.items() if cell in spaces):
            key, place = (spaces[cell],), source.place(node.line, node.column)
            if entries[tile] is None and tile not in reported:
                reported.add(tile)
                message = f"{show(key[0])} has the tile {tile} in the layer {layer}, and no tileset has that many."
                draft.remark(Finding("unknown-name", message, place, subjects=(show(key[0]), str(tile))))
            facts.setdefault(layer, []).append((key, (classes[tile] or label.format(tile), place)))
            for each in items(get(entries[tile], "properties")):
                properties.setdefault(words(each, "name"), {})[key] = (words(each, "value"), place)
    return {name: list(cells.items()) for name, cells in properties.items()} | facts


def _object_facts(
    root: Node, objects: Sequence[tuple[str, Node]], spaces: Mapping[Point, Value], source: Source
) -> Facts:
    """On squares, a layer of objects gives the name of the one whose middle lies in each space."""
    facts: Facts = {}
    width, height = (number(root, name, source) for name in ("tilewidth", "tileheight"))
    for layer, each in objects if words(root, "orientation") == "orthogonal" and width > 0 < height else ():
        x, y, wide, high = (number(each, name, source) for name in ("x", "y", "width", "height"))
        cell = ((x + wide // 2) // width, (y + (-high if get(each, "gid") else high) // 2) // height)
        if cell in spaces and (name := clean(words(each, "name", "type", "class"))):
            facts.setdefault(layer, []).append(((spaces[cell],), (name, source.place(each.line, each.column))))
    return facts


def _links(node: Node) -> list[Node]:
    linked = (each for each in items(get(node, "properties")) if words(each, "type") == "object")
    return [each for each in linked if words(each, "value") not in ("", "0")]


def _dangling(objects: Sequence[tuple[str, Node]], source: Source) -> Iterator[Finding]:
    ids = {words(each, "id") for _, each in objects}
    for link in (link for _, each in objects for link in _links(each) if words(link, "value") not in ids):
        message = f"The property {words(link, 'name')} refers to the object {words(link, 'value')}, and there is none."
        yield Finding("unknown-name", message, source.place(link.line, link.column), subjects=(words(link, "value"),))


def _link_objects(objects: Sequence[Node], source: Source, draft: MapDraft) -> None:
    """A map of areas has no tiles. Its objects border those that their properties refer to."""
    named = {
        words(each, "id"): (name, source.place(*each[1:])) for each in objects if (name := clean(words(each, "name")))
    }
    pairs = {
        frozenset(ids): (named[ids[0]], (named[ids[1]][0], source.place(*link[1:])))
        for each in objects
        for link in _links(each)
        if named.keys() >= set(ids := (words(each, "id"), words(link, "value")))
    }
    if not pairs:
        raise mistake("This Tiled map has no tiles, and no named objects that refer to one another.", Place(draft.file))
    draft.define(list(named.values()))
    for start, end in pairs.values():
        draft.join(start, end, both_ways=True)

"""Overlays as plain data: what `mend` writes, and what it and `sweep` try out."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, cast

from ...model.rulebook import Rulebook, entry_name
from ...model.values import Cell, Key, Value, show, show_heading

Plain = dict[str, Any]


def entries(layer: Mapping[str, object], section: str) -> Plain:
    """A section of a rulebook or a scene as it is written; an empty one is blank text."""
    found = layer.get(section)
    return found if isinstance(found, dict) else {}


def declaring(rulebook: Rulebook, section: str, name: str) -> Rulebook | None:
    """The rulebook if it has the entry, and else the first scene that has."""
    for scene in rulebook.with_scenes:
        written = (entry_name(section, heading) for heading in entries(scene.source.written, section))
        if name in written or (section == "tables" and name in scene.tables):
            return scene
    return None


def written_claim(rulebook: Rulebook, id: str) -> Plain:
    """A claim's keys, as they would stand at the top of the file."""
    scene = declaring(rulebook, "claims", id)
    assert scene is not None
    return {**entries(scene.source.written, "claims")[id], **({"in": scene.scene} if scene.scene else {})}


def amended(rulebook: Rulebook, overlay: Mapping[str, object]) -> Rulebook:
    """The rulebook with an overlay, under the same readings."""
    chosen = {name: option for scene in rulebook.with_scenes for name, option in scene.changed_readings.items()}
    return rulebook.source.amended(overlay).under(chosen) if overlay else rulebook


class Overlay:
    """Each change goes where the thing that it changes is declared: at the top, or in a copy of its scene."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.plain: Plain = {}

    def layer(self, section: str, name: str) -> Plain:
        scene = declaring(self.rulebook, section, name)
        if scene is None or scene.scene is None:
            return self.plain
        written = entries(self.rulebook.source.written, "scenes")[scene.scene]
        return cast(Plain, _inside(self.plain, "scenes").setdefault(scene.scene, deepcopy(written)))

    def change_cells(self, cells: Mapping[Cell, Value]) -> "Overlay":
        for name in dict.fromkeys(name for name, _ in cells):
            scene = declaring(self.rulebook, "tables", name)
            assert scene is not None
            new = {key: value for (table, key), value in cells.items() if table == name}
            layer, table = self.layer("tables", name), scene.tables[name]
            if any(entry_name("tables", each) == name for each in entries(scene.source.written, "tables")):
                changes = _inside(layer, "change")
                rows = {"rows": _nested(new.items())}
                if layer is self.plain:
                    _inside(changes, "tables")[name] = rows
                else:  # under its other spelling, so that it follows a change that the scene makes itself
                    if f"tables.{name}" in changes:
                        _inside(changes, "tables")[name] = changes.pop(f"tables.{name}")
                    changes[f"tables.{name}"] = rows
            else:  # a map's own table has no rows to change, but a declared one takes its place
                more = {"type": str(table.type) if table.type else None, "default": table.default}
                _inside(layer, "tables")[show_heading(name, table.keys)] = {
                    **{key: show(value) for key, value in more.items() if value is not None},
                    **({"symmetric": "true"} if table.symmetric else {}),
                    "rows": _nested({**table.cells, **new}.items()),
                }
        return self

    def set_entry(self, section: str, name: str, entry: object) -> None:
        _inside(self.layer(section, name), section)[name] = entry

    def resize(self, name: str, size: int) -> None:
        """A set keeps its first members. A range of numbers can grow too."""
        scene = declaring(self.rulebook, "sets", name)
        assert scene is not None
        values = scene.sets[name].values
        if isinstance(values, range):
            self.set_entry("sets", name, f"{values.start}..{values.start + size - 1}")
        elif values[size:]:
            _inside(self.layer("sets", name), "drop")[f"sets.{name}"] = list(map(show, values[size:]))

    def set_claim(self, id: str, fields: Plain) -> None:
        layer = self.layer("claims", id)
        _inside(layer, "claims")[id] = {k: v for k, v in fields.items() if k != "in" or layer is self.plain}


def _inside(layer: Plain, section: str) -> Plain:
    layer[section] = entries(layer, section)
    return cast(Plain, layer[section])


def _nested(cells: Iterable[tuple[Key, Value]]) -> Plain:
    rows: Plain = {}
    for key, value in cells:
        inner = rows
        for part in key[:-1]:
            inner = inner.setdefault(show(part), {})
        inner[show(key[-1])] = show(value)
    return rows

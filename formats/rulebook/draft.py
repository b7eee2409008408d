"""A rulebook before it is checked: its files merged, one overlay on another, as `extends` and `scenes` merge them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import cast

from ...model.rulebook import NAMED, entry_name
from ...model.source import did_you_mean, mistake, no_such
from ..common.fields import Mistakes, as_whole, one_or_more, pairs, text
from ..common.tree import Pairs, Text, Tree, to_plain

FORMAT = "1"
NUMBERED = ("hidden", "rules", "actions", "orders", "triggers", "expansions", "claims", "known", "scenes")
SINGLE = ("title", "board", "end")
EDITS = ("drop", "add", "change")
CUTS = ("only", "remove")
KEYS = ("format", "extends", *CUTS, *EDITS, *SINGLE, *NAMED, *NUMBERED)

Entry = tuple[Text, Tree]


@dataclass(frozen=True)
class Amendment:
    """An `add`, `drop` or `change` to one set, one table's rows, or the board."""

    verb: str
    tree: Tree


@dataclass
class Draft:
    sections: dict[str, dict[str, Entry]] = field(default_factory=lambda: {name: {} for name in (*NAMED, *NUMBERED)})
    singles: dict[str, Tree] = field(default_factory=dict)
    edits: dict[str, tuple[Amendment, ...]] = field(default_factory=dict)  # by name; the board's are under "board."
    removed: set[str] = field(default_factory=set)
    # Each scene as every file has written it. One that is replaced or removed can still be extended.
    versions: dict[str, tuple[Tree, ...]] = field(default_factory=dict)
    settings: Mapping[str, int] = field(default_factory=dict)  # parameters that are given from outside the files

    def entries(self, section: str) -> Iterator[tuple[str, Text, Tree]]:
        return ((name, key, tree) for name, (key, tree) in self.sections[section].items())

    @property
    def board_edits(self) -> tuple[Amendment, ...]:
        return self.edits.get("board.", ())

    def plain(self) -> dict[str, object]:
        written: dict[str, object] = {name: to_plain(tree) for name, tree in self.singles.items()}
        for section, entries in self.sections.items():
            if entries:
                written[section] = {key.value: to_plain(tree) for key, tree in entries.values()}
        return written

    def merged(self, overlay: Tree, mistakes: Mistakes) -> "Draft":
        """A new draft, with one file or scene laid over this one. Its `extends` is the caller's business."""
        sections = {name: dict(entries) for name, entries in self.sections.items()}
        draft = Draft(
            sections, dict(self.singles), dict(self.edits), set(self.removed), dict(self.versions), self.settings
        )
        layer = pairs(overlay, "A rulebook")
        declared: dict[str, Text] = {}
        for key, tree in sorted(layer, key=lambda entry: (entry[0].value not in CUTS, _edit_order(entry[0]))):
            with mistakes.noted():
                draft._apply(key, tree, declared, mistakes)
        for name in self._hideable - draft._hideable:  # what is gone is hidden no longer
            if f"hidden.{name}" not in declared and draft.sections["hidden"].pop(name, None) is not None:
                draft.removed.add(f"hidden.{name}")
        return draft

    @property
    def _hideable(self) -> set[str]:
        return {*self.sections["state"], *self.sections["dice"]}

    def with_parameters(self, values: Mapping[str, object]) -> "Draft":
        settings = {name: as_whole(str(value).strip()) for name, value in values.items()}
        for name in (name for name, number in settings.items() if number is None):
            raise mistake(f"The parameter {name} takes a whole number, and `{values[name]}` is not one.")
        draft = replace(self, settings={**self.settings, **cast(dict[str, int], settings)})
        return draft._set(settings)

    def _set(self, names: Iterable[str]) -> "Draft":
        parameters = dict(self.sections["parameters"])
        for name in parameters.keys() & names:
            key = parameters[name][0]
            parameters[name] = key, replace(key, value=str(self.settings[name]))
        return replace(self, sections={**self.sections, "parameters": parameters})

    def scene(self, name: str, mistakes: Mistakes) -> "Draft":
        """A scene in full. Its claims and known findings are its own alone."""
        draft = self
        for layer in self._layers(name, len(self.versions[name]) - 1):
            draft = replace(draft, sections={**draft.sections, "claims": {}, "known": {}, "scenes": {}})
            draft = draft.merged(layer, mistakes)
        return draft._set(self.settings.keys() - self.sections["parameters"].keys())  # those that only scenes have

    def _layers(self, name: str, version: int) -> list[Tree]:
        """Bases come first. A scene that extends its own name amends the one that it replaces."""
        overlay = self.versions[name][version]
        layer = pairs(overlay, "A scene")
        if (nested := layer.get("scenes")) is not None:
            mend = "A scene can `extends:` an earlier one."
            raise mistake("A scene cannot have scenes of its own.", nested.place, mend)
        earlier = {each: len(self.versions[each]) for each in takewhile(name.__ne__, self.versions)}
        earlier |= {name: version} if version else {}
        bases = layer.get("extends")
        layers: dict[Tree, None] = {}
        for base in one_or_more(bases, "A scene's `extends`") if bases is not None else ():
            if base.value not in earlier:
                raise no_such("earlier scene", base.value, earlier, base.place)
            layers.update(dict.fromkeys(self._layers(base.value, earlier[base.value] - 1)))
        return [*layers, overlay]

    def _apply(self, key: Text, tree: Tree, declared: dict[str, Text], mistakes: Mistakes) -> None:
        section = key.value
        if section not in KEYS:
            raise mistake(f"A rulebook has no section called `{section}`.", key.place, did_you_mean(section, KEYS))
        if section == "format" and text(tree, "`format`").value != FORMAT:
            mend = f"Write `format: {FORMAT}`, or upgrade ruleproof."
            raise mistake(f"This version of ruleproof reads format {FORMAT} only.", tree.place, mend)
        if section == "remove":
            for path in one_or_more(tree, "`remove`"):
                with mistakes.noted():
                    self._remove(path)
        elif section == "only":
            for kept_in, names in pairs(tree, "`only`"):
                with mistakes.noted():
                    self._keep_only(kept_in, one_or_more(names, f"`only: {kept_in.value}`"), mistakes)
        elif section in EDITS:
            for target, change in pairs(tree, f"`{section}`"):
                with mistakes.noted():
                    self._edit(section, target.value, target, change)
        elif section == "board" and _only_edits(tree):
            self._edit_in_place("board", key, tree)
        elif section in SINGLE:
            self.singles[section] = tree
            self.edits.pop(f"{section}.", None)
        elif section in self.sections:
            for name, value in pairs(tree, f"`{section}`"):
                with mistakes.noted():
                    self._enter(section, name, value, declared)

    def _enter(self, section: str, key: Text, tree: Tree, declared: dict[str, Text]) -> None:
        name = entry_name(section, key.value)
        if section in ("sets", "tables") and _only_edits(tree):
            self._edit_in_place(f"{section}.{name}", key, tree)
            return
        if section in NAMED:
            if declared.setdefault(name, key) is not key:
                message = f"The name {name} is already declared on line {declared[name].place.line}."
                raise mistake(message, key.place, "Declared names share one namespace, so rename one of them.")
            self.edits.pop(name, None)
            for other in NAMED:
                if other != section:
                    self.sections[other].pop(name, None)
        if section == "hidden" and (first := declared.setdefault(f"hidden.{name}", key)) is not key:
            mend = f"Write one entry, as in `{name}[p]: {{seen_by: p}}`."
            raise mistake(f"{name} is already hidden on line {first.place.line}.", key.place, mend)
        if section == "scenes":
            self.versions[name] = (*self.versions.get(name, ()), tree)
        self.sections[section][name] = (key, tree)

    def _remove(self, path: Text) -> None:
        section, dot, name = path.value.partition(".")
        name = entry_name(section, name)
        if section in SINGLE and not dot:
            self.singles.pop(section, None)
            self.edits.pop(f"{section}.", None)
        elif section not in self.sections:
            mend = did_you_mean(section, [*self.sections, *SINGLE])
            raise mistake(f"There is no section `{section}` to remove entries from.", path.place, mend)
        elif not dot:
            self.sections[section].clear()
        elif self.sections[section].pop(name, None) is None and path.value not in self.removed:
            mend = did_you_mean(name, self.sections[section])
            raise mistake(f"There is no {name} in `{section}` to remove.", path.place, mend)
        self.removed.add(path.value)

    def _keep_only(self, section: Text, names: Sequence[Text], mistakes: Mistakes) -> None:
        """A name that an overlay has removed may still be listed, so that its scenes need not be written again."""
        if section.value not in self.sections:
            mend = did_you_mean(section.value, self.sections)
            raise mistake(f"There is no section `{section.value}` to keep entries of.", section.place, mend)
        entries = self.sections[section.value]
        for name in names:
            if name.value not in entries and self.removed.isdisjoint((section.value, f"{section.value}.{name.value}")):
                message = f"There is no {name.value} in `{section.value}` to keep."
                mistakes.add(message, name.place, did_you_mean(name.value, entries))
        for unwanted in entries.keys() - {name.value for name in names}:
            del entries[unwanted]
            self.removed.add(f"{section.value}.{unwanted}")

    def _edit_in_place(self, path: str, key: Text, tree: Tree) -> None:
        for verb, change in sorted(pairs(tree, key.value), key=lambda entry: _edit_order(entry[0])):
            self._edit(verb.value, path, key, change)

    def _edit(self, verb: str, path: str, key: Text, tree: Tree) -> None:
        """`path` is as `remove` takes it, and may go on as nested keys: `sets.Card`, or `sets` and then `Card`."""
        section, dot, rest = path.partition(".")
        section, name = {"members": "sets", "rows": "tables"}.get(section, section), entry_name("tables", key.value)
        owner = next((each for each in ("sets", "tables") if name in self.sections[each]), None)
        if owner and path == key.value and section not in ("sets", "tables", "board"):
            self._edit(verb, f"{owner}.{name}", key, tree)
        elif section in ("borders", "neighbours"):
            self._edit(verb, f"board.{path}", key, tree)
        elif section == "board":
            if "board" not in self.singles:
                raise mistake(f"There is no board to {verb} borders in.", key.place)
            inner = Text(rest, key.place, key.document)
            bare = Text("borders", key.place, key.document)
            change: Tree = (
                tree if isinstance(tree, Pairs) and not dot else Pairs(((inner if dot else bare, tree),), key.place)
            )
            self.edits["board."] = (*self.board_edits, Amendment(verb, change))
        elif section not in ("sets", "tables"):
            mend = did_you_mean(name, [*self.sections["sets"], *self.sections["tables"], "sets", "tables", "borders"])
            mend = mend if mend.startswith("Did") else f"Write it as `{verb}: {{sets: {{Card: [Spy]}}}}`."
            raise mistake(f"`{verb}` works on sets, tables and the board, not on `{section}`.", key.place, mend)
        elif not dot:
            for target, change in pairs(tree, f"`{verb}: {section}`"):
                self._edit(verb, f"{section}.{entry_name(section, target.value)}", target, change)
        elif (rest := rest.partition("[")[0]) not in self.sections[section]:
            raise mistake(f"There is no {rest} in `{section}`.", key.place, did_you_mean(rest, self.sections[section]))
        else:
            rows = tree.get("rows") if isinstance(tree, Pairs) and len(tree.pairs) == 1 else None
            self.edits[rest] = (*self.edits.get(rest, ()), Amendment(verb, rows or tree))


def _edit_order(key: Text) -> int:
    return EDITS.index(key.value) if key.value in EDITS else -1


def _only_edits(tree: Tree) -> bool:
    return isinstance(tree, Pairs) and bool(tree.pairs) and all(key.value in EDITS for key, _ in tree)

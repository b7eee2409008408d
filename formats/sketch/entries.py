"""A rulebook in the making. Whatever would keep it from loading is written as a comment, with the reason."""

import keyword
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import wrap

from ...model.source import RulebookError
from ...model.values import on_one_line
from ..bare.files import Part
from ..common.yaml_writer import OneLine, as_yaml
from ..lists.headings import plain
from ..load import load_text
from ..rulebook.names import GRAMMAR

_SECTIONS = ("board", "sets", "tables", "lists", "claims")
_TAKEN = ("sum", "any", "all", "min", "max", "abs", "defined", "bool", "Direction")


@dataclass(eq=False)
class Entry:
    section: str
    name: str  # as expressions spell it
    value: object
    needs: Sequence["Entry"] = ()
    comment: str = ""
    keys: str = ""
    is_off: bool = False

    def closure(self) -> Iterator["Entry"]:
        yield self
        for each in self.needs:
            yield from each.closure()

    def lines(self) -> Iterator[str]:
        value = _as_text(self.value)
        if isinstance(value, list):
            written = as_yaml(OneLine({"a": value})).strip()[4:-1]
            text = f"{self.name}: {written}"
        else:
            text = as_yaml({self.name + self.keys: value})
        indent = "  " * (self.section != "board")
        yield from (f"{indent}# {line}" for line in _comment(self.comment))
        yield from (f"{indent}{'# ' * self.is_off}{line}" for line in text.rstrip("\n").split("\n"))


class Sketch:
    def __init__(self, paths: Mapping[Path, str], members: Iterable[str]) -> None:
        """`paths` gives each file as the rulebook names it. No declared name may be one of the `members`."""
        self.entries: list[Entry] = []
        self.left_out: list[str] = []
        self._paths = paths
        self._taken = {*members, *GRAMMAR, *_TAKEN}
        self._variables: dict[str, str] = {}

    def source(self, part: Part, several: bool) -> dict[str, object]:
        sheet = part.grids[0].sheet.name if part.grids and several else ""
        return {"file": self._paths[part.path], **({"sheet": sheet} if sheet else {})}

    def fresh(self, *wishes: str, capital: bool = False) -> str:
        """The first of these that is free, as a name; or else the first with a number."""
        names = [identifier(wish, capital) for wish in wishes]
        numbered = (f"{names[0]}{'_' * names[0][-1].isdigit()}{n}" for n in range(2, len(self._taken) + 3))
        name = next((each for each in names if each not in self._taken), None) or next(
            n for n in numbered if n not in self._taken
        )
        self._taken.add(name)
        return name

    def variable(self, letter: str) -> str:
        if letter not in self._variables:
            self._variables[letter] = self.fresh(letter, letter * 2)
        return self._variables[letter]

    def add(
        self, section: str, name: str, value: object, *needs: Entry | None, comment: str = "", keys: str = ""
    ) -> Entry:
        self.entries.append(Entry(section, name, value, [each for each in needs if each], comment, keys))
        return self.entries[-1]

    def claim(self, id: str, fields: Mapping[str, object], *needs: Entry | None, comment: str = "") -> Entry:
        id = first = re.sub(r"[\W_]+", "-", id.lower()).strip("-")
        ids = {each.name for each in self.entries if each.section == "claims"}
        while id in ids:
            id = f"{first}-{len(ids)}" if id == first else f"{id}a"
        return self.add("claims", id, dict(fields), *needs, comment=comment)

    def text(self, title: str, entries: Iterable[Entry] | None = None) -> str:
        wanted = set(self.entries if entries is None else entries)
        lines = ["# Written from the sheets' contents. All of it is a guess: correct it, and add your own claims."]
        lines += (f"# {line}" for each in self.left_out for line in _comment(each))
        lines += as_yaml({"format": "1", "title": title}).splitlines()
        for section in _SECTIONS:
            if own := [each for each in self.entries if each.section == section and each in wanted]:
                head = f"{'# ' * all(each.is_off for each in own)}{section}:"
                lines += ["", *[head] * (section != "board"), *(line for each in own for line in each.lines())]
        return "\n".join(lines) + "\n"

    def keep_what_loads(self, folder: Path) -> None:
        if not self._refusal(None, folder):
            return
        for entry in self.entries:
            if any(each.is_off for each in entry.closure()):
                entry.is_off = True
            elif reason := self._refusal(entry.closure(), folder):
                entry.is_off, entry.comment = True, f"This cannot be read as the sheet stands: {reason}"
        for entry in reversed(self.entries):  # entries that load apart may pass a limit together
            if not entry.is_off and (reason := self._refusal(None, folder)):
                entry.is_off, entry.comment = True, reason
            elif not entry.is_off:
                break

    def _refusal(self, entries: Iterable[Entry] | None, folder: Path) -> str:
        try:
            load_text(self.text("A sketch", entries), folder=folder)
        except RulebookError as error:
            return error.mistakes[0].message
        return ""


def identifier(words: str, capital: bool = False) -> str:
    parts = [part for part in plain(words).replace("#", "number").split() if f"_{part}".isidentifier()] or ["column"]
    name = "".join(map(str.capitalize, parts)) if capital else "_".join(parts)
    is_usable = name.isidentifier() and not keyword.iskeyword(name) and not re.fullmatch(r"d\d+", name)
    return name if is_usable and name not in GRAMMAR else f"{'The' if capital else 'the_'}{name}"


def _as_text(value: object) -> object:
    if isinstance(value, dict):
        return type(value)((key, _as_text(each)) for key, each in value.items())
    return str(value) if isinstance(value, int) else value


def _comment(text: str) -> list[str]:
    return wrap("".join(filter(str.isprintable, on_one_line(text))), 110)

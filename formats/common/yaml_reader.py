"""The YAML of a rulebook, a position or a record as a tree, with a hint for each usual slip."""

import re
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from ...model.source import Place, RulebookError, mistake
from .encodings import decode_source
from .fields import Mistakes
from .files import label, read_bytes
from .tree import Document, Items, Pairs, Text, Tree, is_blank, weight
from .yaml_events import CHECK_LAYOUT, FASTEST_LOADER, TOO_DEEP, Composer

MOST_BYTES = 16 * 2**20
MOST_NODES = 1_000_000  # with every alias written out

QUOTES = 'Inside {} or [], put quotes around an expression that has a comma or a bracket, as in {max: "min(a, b)"}.'
_HINTS = [
    (r"^\s*```", "Take out the lines of backticks around the rulebook."),
    (r":\xa0|^ *\xa0", "A no-break space has been pasted in here: retype the spaces."),
    (r"^\s*\t", "Indent with spaces: YAML does not allow tabs."),
    (r":\s*\[.*\]\s*=", "With a list of members, write {type: [A, B], start: A}."),
    (r"told:\s*\{\w|\{.*told:[^\"']*\{|^\s*\{[^:]*\}.*:", "Put quotes around a phrase with braces here."),
    (r"\{.*\w\[|:\s*\[.*\w\[", QUOTES),
    (r":\s*([\"']).*?\1\s*[^\s#,}\]]|:\s*\[.*\]\s*[^\s#,}]", "Put single quotes around the whole value."),
    (r":\s+[^\s{\[\"'].*:(\s|$)", "Put quotes around text with a colon, or start it with `|` on a line of its own."),
]


def read_yaml(path: Path, mistakes: Mistakes) -> Tree:
    name = label(path)
    return parse_yaml(decode_source(read_bytes(path, MOST_BYTES), name), name, path.parent, mistakes)


def parse_yaml(text: str, name: str, folder: Path, mistakes: Mistakes) -> Tree:
    """Mistakes that leave the rest readable are added to `mistakes`; any other is raised."""
    if text.count("\n") > MOST_NODES:
        raise mistake(f"The file is longer than the limit of {MOST_NODES:,} lines.", Place(name))
    # The parser ends a line at more than "\n", and positions have to agree with it.
    document = Document(name, re.split("[\n\x85\u2028\u2029]", text), folder)
    try:
        return _Trees(text, document, mistakes).whole()
    except yaml.MarkedYAMLError as error:
        raise _explain(error, document) from None
    except (yaml.YAMLError, UnicodeError):
        odd = next((at for at, each in enumerate(text) if not each.isprintable() and each not in "\n\t"), 0)
        place = document.place(text.count("\n", 0, odd) + 1, odd - text.rfind("\n", 0, odd))
        raise mistake("The file holds a character that is not text.", place, "Is this a rulebook?") from None


def _explain(error: yaml.MarkedYAMLError, document: Document) -> RulebookError:
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark is not None]
    places = [document.place(mark.line + 1, mark.column + 1) for mark in marks] or [Place(document.name)]
    if "nesting depth" in str(error.problem):  # the parser may meet its own limit first
        return mistake(TOO_DEEP, places[0])
    sources = [*(place.source for place in places), *(line for line in document.lines if ":\xa0" in line)]
    hints = (hint for source in sources for pattern, hint in _HINTS if re.search(pattern, source[:500]))
    opened = f" It is part of what starts on line {places[-1].line}." if places[-1].line != places[0].line else ""
    mend = next(hints, CHECK_LAYOUT)
    return mistake(f"This is not valid YAML: {error.problem}.{opened}", places[0], mend)


class _Trees(Composer[Tree]):
    def __init__(self, text: str, document: Document, mistakes: Mistakes) -> None:
        super().__init__(text, FASTEST_LOADER, MOST_NODES)
        self.document = document
        self.mistakes = mistakes

    def whole(self) -> Tree:
        trees = [tree for tree in self.documents() if not is_blank(tree)]
        if len(trees) > 1:
            raise mistake("The file holds more than one YAML document.", trees[1].place, "Take out the `---` line.")
        if not trees:
            raise mistake("The file is empty.", Place(self.document.name))
        return trees[0]

    def place(self, event: Any) -> Place:
        quote = event.value.partition("\n")[0] if isinstance(event, yaml.ScalarEvent) else ""
        return self.document.place(event.start_mark.line + 1, event.start_mark.column + 1, quote)

    def _untagged_place(self, event: Any) -> Place:
        if event.tag is not None:
            message = f"YAML takes {event.tag} for a tag, and rulebooks have none."
            raise mistake(message, self.place(event), "For `!x`, write `not x`.")
        return self.place(event)

    def weight(self, value: str) -> int:
        return weight(value)

    def scalar(self, event: Any) -> Tree:
        return Text(event.value, self._untagged_place(event), self.document, event.style or "")

    def collection(self, start: Any, inner: list[Tree]) -> Tree:
        place = self._untagged_place(start)
        items = self._rejoin(deque(inner), isinstance(start, yaml.MappingStartEvent)) if start.flow_style else inner
        if isinstance(start, yaml.SequenceStartEvent):
            return Items(tuple(items), place)
        entries: dict[str, tuple[Text, Tree]] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key, Text):
                self.mistakes.add("A key should be plain text.", key.place, "Put quotes around it.")
            elif key.value in entries:
                message = f"`{key.value}` is given twice; it is also on line {entries[key.value][0].place.line}."
                self.mistakes.add(message, key.place, "Rename one, or take one out.")
            else:
                entries[key.value] = (key, value)
        return Pairs(tuple(self._merged(entries).values()), place, bool(start.flow_style))

    def _merged(self, entries: dict[str, tuple[Text, Tree]]) -> dict[str, tuple[Text, Tree]]:
        """YAML's `<<: *anchor`. A mapping's own keys win, and then those of the first anchor."""
        if "<<" not in entries or entries["<<"][0].style:
            return entries
        key, value = entries.pop("<<")
        inherited: dict[str, tuple[Text, Tree]] = {}
        for source in reversed(value.items) if isinstance(value, Items) else (value,):
            if isinstance(source, Pairs):
                inherited |= {entry[0].value: entry for entry in source}
            else:
                self.mistakes.add(
                    "`<<` takes keys from elsewhere, and this has none.", key.place, "Write `<<: *anchor`."
                )
        return inherited | entries

    def _rejoin(self, items: deque[Tree], in_pairs: bool) -> list[Tree]:
        """Reports an expression that YAML has cut at a comma, and mends it so that no other mistake follows."""
        joined: list[Tree] = []
        while items:
            item = items.popleft()
            if isinstance(item, Text) and not item.style:
                whole = item
                while whole.value.count("(") > whole.value.count(")") and items and isinstance(items[0], Text):
                    if in_pairs and not (len(joined) % 2 and is_blank(items[1])):
                        break
                    whole = replace(whole, value=f"{whole.value}, {items[0].value}")
                    for _ in range(1 + in_pairs):
                        items.popleft()
                if whole is not item:
                    self.mistakes.add("YAML has cut this expression at a comma.", item.place, QUOTES)
                item = whole
            joined.append(item)
        return joined

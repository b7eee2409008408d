"""Cells and values as an option names them: `cost[Spy]=1..4`, `terrain[*, North]=Hill,Wood`."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...model.rulebook import Rulebook
from ...model.source import Place, RulebookError, did_you_mean, mistake
from ...model.tables import Table
from ...model.values import BOOL, Domain, HexNumber, Key, Kind, Value, all_keys, key_count, show, show_heading

MOST_VALUES = 100_000
_SHAPE = re.compile(r"\s*([^\s\[\]=]+)\s*(?:\[(.*?)\])?\s*(?:=(.*))?", re.DOTALL)
_WHOLE = re.compile(r"[-+]?[0-9]{1,100}")
_RANGE = re.compile(rf"({_WHOLE.pattern})\s*\.\.\s*({_WHOLE.pattern})")


@dataclass(frozen=True)
class Naming:
    name: str
    key: tuple[str, ...] | None
    values: tuple[str, ...] | None
    option: str  # the option with its text, which stands for the file in a mistake

    @classmethod
    def of(cls, text: str, option: str) -> "Naming":
        found, option = _SHAPE.fullmatch(text), f"{option} {text}"
        key, values = (None if part is None else split_list(part) for part in (found.groups()[1:] if found else "  "))
        if not found or not all(key or "-") or not all(values or "-") or () in (key, values):
            raise mistake("This cannot be read.", Place(option), "Write it as in cost, cost[Spy] or cost[Spy]=1..4.")
        return cls(found[1], key, values, option)

    def refuse(self, message: str, mend: str = "") -> RulebookError:
        return mistake(message, Place(self.option), mend)

    def keys(self, domains: Sequence[Domain]) -> list[Key]:
        """A `*` stands for every value of its key, and so does a missing `[...]`."""
        words = ("*",) * len(domains) if self.key is None else self.key
        if len(words) != len(domains):
            raise self.refuse(f"{self.name} does not have these keys.", f"It is {show_heading(self.name, domains)}.")
        parts = [
            each if word == "*" else self._among([word], each.kind, each)
            for word, each in zip(words, domains, strict=True)
        ]
        if key_count(parts) > MOST_VALUES:
            raise self.refuse(f"This names more than the limit of {MOST_VALUES:,} cells.")
        return list(all_keys(parts))

    def chosen(self, kind: Kind, allowed: Domain | None) -> Domain | None:
        """The values after the `=`, if there is one."""
        return None if self.values is None else self._among(self.values, kind, allowed)

    def _among(self, words: Sequence[str], kind: Kind, allowed: Domain | None) -> Domain:
        runs = [self._run(word, kind) for word in words]
        for word, run in zip(words, runs, strict=True):
            if allowed is not None and not all(value in allowed for value in run):
                known = map(show, allowed) if kind is Kind.MEMBER else ()
                raise self.refuse(f"{word} is not in {allowed}.", did_you_mean(word, known))
        if allowed is not None and isinstance(allowed.values[0], HexNumber):
            runs = [[*map(allowed.alike, run)] for run in runs]
        if len(runs) == 1 and isinstance(runs[0], range):
            return Domain(runs[0])
        return Domain(tuple(dict.fromkeys(value for run in runs for value in run)))

    def _run(self, word: str, kind: Kind) -> Sequence[Value]:
        if kind is Kind.MEMBER:
            return [word]
        if kind is Kind.TRUTH and word.lower() in ("true", "false"):
            return [word.lower() == "true"]
        if kind is Kind.NUMBER and _WHOLE.fullmatch(word):
            return [int(word)]
        if kind is Kind.NUMBER and (ends := _RANGE.fullmatch(word)):
            if not 0 <= int(ends[2]) - int(ends[1]) < MOST_VALUES:
                raise self.refuse(f"{word} runs backwards, or over more than the limit of {MOST_VALUES:,} numbers.")
            return range(int(ends[1]), int(ends[2]) + 1)
        wanted = "a whole number, or a range such as 1..4" if kind is Kind.NUMBER else kind.value
        raise self.refuse(f"{word} should be {wanted}.")


def split_list(text: str) -> tuple[str, ...]:
    """Words between commas. One that holds a comma goes in double quotes."""
    return tuple(word.strip() for word in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), []))


def typed_values(text: str) -> str | list[str]:
    """The `expect` of `values`, as a rulebook would have it. A range, and a list of tuples, are read from text."""
    return text if re.search(r"\.\.|^\[? *\(|^\[ *\[", text) else list(split_list(text.strip("[]")))


def cell_domain(table: Table, scene: Rulebook) -> Domain | None:
    """What a cell can hold without a change to the table's type; None for any whole number."""
    if table.type is not None or table.kind is not Kind.MEMBER:
        return table.type or (BOOL if table.kind is Kind.TRUTH else None)
    index = ", ".join(repr(each.values[0]) for each in table.keys)
    return scene.source.expression(f"{table.name}[{index}]", table.name).type.among

"""What a position file says, before it has a meaning: the two layouts, trees and sheets, brought to one form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from ...model.rulebook import Rulebook
from ...model.source import Place, did_you_mean, mistake
from ...model.values import Domain, Kind, Number, Value
from ...model.variables import Variable
from ..common.fields import as_number
from ..common.tree import Text
from ..sheets.cells import Cell
from ..sheets.in_one_cell import items_in
from ..sheets.names import Spellings, fold
from ..sheets.numbers import is_dash, mangled, number_in
from ..sheets.truths import truth_in

QUESTION = ("score", "target", "given", "player")
SETTINGS = ("format", "scene", "readings", "open", *QUESTION)
_INDEXED = re.compile(r"([^\[\]]+?)\s*\[([^\[\]]+)\]")


@dataclass(frozen=True)
class Word:
    text: str
    place: Place
    cell: Cell | None = None

    @classmethod
    def of(cls, written: Text | Cell) -> "Word":
        if isinstance(written, Text):
            return cls(written.value.strip(), written.place)
        return cls(written.text, written.place, written)

    @property
    def blank(self) -> bool:
        return not self.text or is_dash(self.text)

    def split(self) -> list["Word"]:
        """`held[Mill]` as `held` and `Mill`."""
        found = _INDEXED.fullmatch(self.text)
        parts = [found[1], *found[2].split(",")] if found else []
        return [Word(part.strip(" \"'"), self.place) for part in parts] or [self]

    def number(self) -> Number | None:
        return as_number(self.text) if self.cell is None else number_in(self.cell)

    def among(self, domain: Domain) -> Value | None:
        if domain.kind is Kind.MEMBER:
            return None if (member := _members(domain).find(self.text)) is None else domain.spelling(member)
        truth = truth_in(self.text) if domain.kind is Kind.TRUTH else None
        value = self.number() if truth is None else truth
        return None if value is None else domain.spelling(value)

    def is_plain(self, variable: Variable) -> bool:
        return self.blank or self.among(variable.domain) == plain_value(variable) is not None

    def value(self, domain: Domain, what: str) -> Value:
        """`what` completes "X is not ...", as in "a key of held"."""
        value = self.among(domain)
        if value is not None:
            return value
        if self.cell and (spoilt := mangled(self.cell)):
            raise spoilt
        options = "true or false" if domain.kind is Kind.TRUTH else f"one of {domain}"
        mend = did_you_mean(self.text, map(str, domain)) if domain.kind is Kind.MEMBER else ""
        raise mistake(f"{self.text or 'An empty cell'} is not {what}.", self.place, mend or f"It has to be {options}.")

    def items(self, domain: Domain, what: str) -> list[Value]:
        """A list in one cell."""
        return [
            Word(part, self.place).value(domain, what)
            for part in items_in(self.text, lambda text: Word(text, self.place).among(domain) is not None)
        ]


@cache
def _members(domain: Domain) -> Spellings:
    return Spellings(map(str, domain), "")


@dataclass(frozen=True)
class Statement:
    """`name[keys]: values`. With a key too few, the values are the last keys of the cells that are true."""

    name: Word
    keys: tuple[Word, ...]
    values: tuple[Word, ...]
    listed: bool = False  # the values were written as a list, even if it has one item or none

    @classmethod
    def of(cls, name: Word, keys: Sequence[Word], values: Sequence[Word], listed: bool = False) -> "Statement":
        head, *own = name.split()
        return cls(head, (*own, *keys), tuple(values), listed)


class Vocabulary:
    """The names that a position can use. A rulebook's own name comes before a setting of the same spelling."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.variables = {name: _as_declared(each) for name, each in rulebook.variables.items()}
        self._own = Spellings([*self.variables, *rulebook.readings], "")
        self.known = [*self.variables, *rulebook.readings, *SETTINGS]
        self._sets = Spellings(rulebook.sets, "")

    def find(self, word: Word) -> str | None:
        return self._own.find(word.text) or next((name for name in SETTINGS if name == fold(word.text)), None)

    def variable(self, word: Word) -> Variable | None:
        return self.variables.get(self.find(word) or "")

    def is_set(self, word: Word) -> bool:
        return self._sets.find(word.text) is not None

    def is_parameter(self, word: Word) -> bool:
        return fold(word.text) in map(fold, self.rulebook.parameters)

    def name(self, word: Word) -> str:
        if name := self.find(word):
            return name
        scenes = [name for name, scene in self.rulebook.scenes.items() if Vocabulary(scene).find(word)]
        if self.is_parameter(word):
            mend = f"It is a parameter: give it with --set {word.text}=VALUE."
        elif scenes and self.rulebook.scene is None:
            mend = f"It is in the scene {' and in '.join(scenes)}: name one with `scene` in the file, or with --in."
        else:
            mend = did_you_mean(word.text, self.known)
        raise mistake(f"{word.text} is not a choice, a die or a part of the state.", word.place, mend)


def _as_declared(variable: Variable) -> Variable:
    return replace(variable, keys=variable.keys[:-1], domain=variable.pile.cards) if variable.pile else variable


def is_flag(variable: Variable) -> bool:
    return variable.domain.kind is Kind.TRUTH


def plain_value(variable: Variable) -> Value | None:
    """What a blank stands for: false, 0 or the first member."""
    domain = variable.domain
    return domain.values[0] if domain.kind is Kind.MEMBER else domain.spelling(0)

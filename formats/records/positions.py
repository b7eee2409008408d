"""A position file, as a tree or as a spreadsheet, read against its rulebook."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path

from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import Place, mistake, no_such
from ...model.values import Bundle, Cell, Domain, Key, Value, show, show_cell, show_heading
from ...model.variables import Role, Variable
from ..common.fields import Mistakes, pairs, text
from ..common.files import VARIANTS, label, read_bytes
from ..sheets.names import Spellings, fold
from ..sheets.read import is_data_file, read_sheets
from .pile_cells import pile_cells
from .position_sheets import rows_of, sheet_statements
from .position_trees import read_tree, tree_statements
from .position_words import QUESTION, Statement, Vocabulary, Word, is_flag, plain_value
from .values import as_bundle

VERSION = 1
MOST_COPIES = 10_000
Statements = Callable[[Vocabulary], Iterable[Statement]]


def load_position(
    file: str | PathLike[str],
    rulebook: Rulebook,
    *,
    scene: str | None = None,
    readings: Mapping[str, Value] | None = None,
) -> Position:
    """Reads a position file, or one in the rulebook's `positions` folder by its name. Raises RulebookError."""
    return read_position(find_position(str(file), rulebook), rulebook, scene=scene, readings=readings)


def find_position(name: str, rulebook: Rulebook) -> Path:
    """A file, or one in the `positions` folder beside the rulebook, with or without its ending."""
    if Path(name).exists():
        return Path(name)
    home = Path(rulebook.file) if Path(rulebook.file).exists() else VARIANTS.parent / rulebook.file
    beside = sorted((home.parent / "positions").glob("*.*"))
    for path in beside:
        if name in (path.name, path.stem):
            return path
    raise no_such("position", name, (path.stem for path in beside))


def read_position(
    path: Path, rulebook: Rulebook, *, scene: str | None = None, readings: Mapping[str, Value] | None = None
) -> Position:
    """`scene` and `readings` beat what the file says. Raises RulebookError. No rule is looked at here."""
    mistakes = Mistakes()
    named, statements = (_open_tree if is_data_file(path.name) else _open_sheets)(path, mistakes)
    if scene is None and named and not Vocabulary(rulebook).variable(Word("scene", named.place)):
        scene = Spellings(rulebook.scenes, "").find(named.text)
        if scene is None:
            raise no_such("scene", named.text, rulebook.scenes, named.place)
    reader = _PositionReader(Vocabulary(rulebook.in_scene(scene)), Place(label(path)))
    for statement in statements(reader.names):
        with mistakes.noted():
            reader.take(statement)
    mistakes.raise_any()
    return reader.position(readings or {}, mistakes)


def _open_sheets(path: Path, mistakes: Mistakes) -> tuple[Word | None, Statements]:
    sheets = [rows_of(sheet) for sheet in read_sheets(read_bytes(path), label(path))]
    scenes = (row[1] for rows in sheets for row in rows if len(row) > 1 and fold(row[0].text) == "scene")
    return next(scenes, None), lambda names: (s for rows in sheets for s in sheet_statements(rows, names, mistakes))


def _open_tree(path: Path, mistakes: Mistakes) -> tuple[Word | None, Statements]:
    top = pairs(read_tree(path, mistakes), "A position")
    scenes = (Word.of(text(tree, "`scene`")) for key, tree in top if fold(key.value) == "scene")
    return next(scenes, None), lambda names: tree_statements(top, names, mistakes)


class _PositionReader:
    def __init__(self, names: Vocabulary, place: Place) -> None:
        self.names = names
        self.place = place
        self.values: dict[Cell, Value] = {}
        self.places: dict[Cell, Place] = {}
        self.mentioned: dict[Variable, Place] = {}
        self.listings: list[tuple[Variable, Key]] = []  # lists of the true cells under a key: the others are false
        self.open: set[Variable] = set()
        self.asked: dict[str, tuple[str, Place]] = {}
        self.piles: dict[Cell, tuple[list[Value], Place]] = {}
        self.settings = 0

    def take(self, statement: Statement) -> None:
        name = self.names.name(statement.name)
        self.settings += name != "format"
        if (variable := self.names.variables.get(name)) and variable.pile:
            self._pile(variable, statement)
        elif variable:
            self._variable(variable, statement)
        elif name == "open":
            self.open.update(self.names.variables[self._own(word)] for word in statement.values)
        elif name in QUESTION:
            if word := _only(statement).text:
                self.asked[name] = (word, _only(statement).place)
        elif reading := self.names.rulebook.readings.get(name):
            self._set(reading.variable, (), _only(statement))
        elif name == "format":
            if (version := _only(statement)).number() != VERSION:
                message = f"This ruleproof reads only positions of format {VERSION}."
                raise mistake(message, version.place, "A newer one may read this.")
        elif name == "readings":
            raise mistake("Name each reading and its option.", statement.name.place, "For example: edition,2")

    def _own(self, word: Word) -> str:
        name = self.names.name(word)
        if name not in self.names.variables:
            raise mistake(f"{name} cannot be left open: it is not a choice.", word.place)
        return name

    def _variable(self, variable: Variable, statement: Statement) -> None:
        self.mentioned.setdefault(variable, statement.name.place)
        missing = len(variable.keys) - len(statement.keys)
        if missing < 0 or (missing and statement.values and not (missing == 1 and is_flag(variable))):
            heading = show_heading(variable.name, variable.keys)
            shape = f"a value for each key: {heading}" if variable.keys else "one value, with no key"
            raise mistake(f"{variable.name} takes {shape}.", statement.name.place)
        what = f"a key of {variable.name}"
        key = tuple(word.value(domain, what) for word, domain in zip(statement.keys, variable.keys, strict=False))
        if not missing:
            self._set(variable, key, _collected(statement, variable) or _only(statement))
        elif (true := [word for word in statement.values if not word.blank]) or (
            statement.listed and is_flag(variable)
        ):
            self.listings.append((variable, key))
            for word in true:
                self._set(variable, (*key, word.value(variable.keys[-1], what)), Word("true", word.place))

    def _pile(self, variable: Variable, statement: Statement) -> None:
        """Its cards; or with a card as one more key, the number of its copies."""
        name, extra = variable.name, len(statement.keys) - len(variable.keys)
        if not (statement.listed or any(word.text for word in statement.values)):
            return
        if extra not in (0, 1):
            heading = show_heading(name, variable.keys)
            raise mistake(f"{name} takes a list of cards for each {heading}.", statement.name.place)
        keys = zip(statement.keys, variable.keys, strict=False)
        cell = name, tuple(word.value(domain, f"a key of {name}") for word, domain in keys)
        if cell in self.piles and not extra:
            message = f"{show_cell(cell)} is given at {self.piles[cell][1]} already."
            raise mistake(message, statement.name.place, "List all of its cards in one place.")
        cards, _ = self.piles.setdefault(cell, ([], (*statement.values, statement.name)[0].place))
        if extra:
            copies = _only(statement).value(Domain(range(MOST_COPIES + 1)), "a number of copies")
            cards += [statement.keys[-1].value(variable.domain, f"a card of {name}")] * int(copies)
        else:
            cards += (card for word in statement.values for card in word.items(variable.domain, f"a card of {name}"))

    def _set(self, variable: Variable, key: Key, word: Word) -> None:
        cell = (variable.name, key)
        if word.blank and word.among(variable.domain) is None:
            return
        value = word.value(variable.domain, f"a value of {show_cell(cell)}")
        if self.values.setdefault(cell, value) != value:
            message = f"{show_cell(cell)} is {show(value)} here, but {show(self.values[cell])} at {self.places[cell]}."
            raise mistake(message, word.place, "Take one of them out.")
        self.places[cell] = word.place

    def position(self, readings: Mapping[str, Value], mistakes: Mistakes) -> Position:
        if not self.settings:
            raise mistake("This file gives no value to anything.", self.place, "Write one `name,value` on each row.")
        for variable, key in self.listings:
            for cell in (cell for cell in variable.cells() if cell[1][: len(key)] == key and variable not in self.open):
                self.values.setdefault(cell, False)
        defaulted = {each: self.place for each in self.names.rulebook.choices.values() if each.default is not None}
        for variable, place in (defaulted | self.mentioned).items():
            with mistakes.noted():
                self._fill(variable, place)
        with mistakes.noted():
            cells = pile_cells(self.names.rulebook, self.piles)
            self.values |= cells
            self.places |= {(name, key): self.piles.get((name, key[:-1]), ([], self.place))[1] for name, key in cells}
        mistakes.raise_any()
        rulebook = self.names.rulebook
        written = {name: self.values.pop((name, ())) for name in rulebook.readings if (name, ()) in self.values}
        return Position(rulebook.under({**written, **readings}), self.values, self.places, self.asked, self.place)

    def _fill(self, variable: Variable, place: Place) -> None:
        """Gives the blank cells of a choice or a draw their plain value. Other dice are still to be rolled."""
        if variable in self.open or (variable.role is not Role.CHOICE and variable.draw is None):
            return
        plain = plain_value(variable) if variable.keys and variable.default is None else variable.default
        for cell in (cell for cell in variable.cells() if cell not in self.values):
            if plain is None:
                mend = f"Give it a value from {variable.domain}, or list {variable.name} under `open`."
                raise mistake(f"{show_cell(cell)} is blank.", place, mend)
            self.values[cell] = plain
        drawn = sum(bool(self.values[cell]) for cell in variable.cells())
        if variable.draw not in (None, drawn):
            raise mistake(f"{variable.name} is a draw of exactly {variable.draw}, but {drawn} are given.", place)


def _collected(statement: Statement, variable: Variable) -> Word | None:
    """Some cards as the one value that they are, where that is what a cell holds: a sealed order for a handful."""
    first = variable.domain.values[0]
    if not isinstance(first, Bundle) or not (statement.listed or any(word.text for word in statement.values)):
        return None
    place = (*statement.values, statement.name)[0].place
    items = [item for word in statement.values for item in word.items(first.of, f"a part of {variable.name}")]
    return Word(show(as_bundle(items, variable.domain, first.of, variable.name, place)), place)


def _only(statement: Statement) -> Word:
    if len(statement.values) > 1:
        mend = "If it holds a comma, put quotes around it."
        raise mistake(f"{statement.name.text} takes one value.", statement.values[1].place, mend)
    return statement.values[0] if statement.values else Word("", statement.name.place)

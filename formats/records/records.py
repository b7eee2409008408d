"""Records: a line of play as a short YAML file, with the rulebook, scene and readings that it was played under."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...model.piles import Cards, as_written, pile_of, whole_cell
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import Place, RulebookError, did_you_mean, mistake, no_such
from ...model.values import Bundle, Cell, Value, key_count, listing, show, show_cell, squeezed
from ...model.variables import Variable
from ...model.witness import Line, Move, Rolled
from ..common.encodings import decode_source
from ..common.fields import Mistakes, fields, one_or_more, pairs_under, text, whole
from ..common.files import Leave, find_rulebook
from ..common.outputs import FileKind, seen_from
from ..common.tree import Items, Pairs, Text, Tree, is_blank
from ..common.yaml_reader import parse_yaml, read_yaml
from ..common.yaml_writer import OneLine, OneLineList, as_yaml
from ..load import load
from .pile_cells import pile_cells
from .values import read_roll, read_value

VERSION = "1"
_KEYS = ("record", "target", "parameters", "scene", "readings", "setup", "state", "moves")


def write_record(
    path: Path, rulebook: Rulebook, line: Line, target: str, state: Mapping[Cell, Value] | None = None
) -> None:
    """`target` is as the user gave it. The scene and the readings are the rulebook's.

    `state` holds the cells that start otherwise than the rulebook says, as when play starts from a position.
    """
    if os.path.exists(target):
        target = seen_from(path.parent, Path(target))
    RECORD.write(path, _text(rulebook, line, target, state or {}))


def _is_record(content: bytes) -> bool:
    try:
        return bool(_record(parse_yaml(decode_source(content, ""), "", Path(), Mistakes())))
    except RulebookError:
        return False


RECORD = FileKind("a record of play", _is_record)


def _text(rulebook: Rulebook, line: Line, target: str, state: Mapping[Cell, Value]) -> str:
    readings = {name: show(option) for name, option in rulebook.changed_readings.items()}
    record = {
        "record": VERSION,
        "target": target,
        "parameters": {name: show(value) for name, value in rulebook.changed_parameters.items()},
        "scene": rulebook.scene,
        "readings": readings,
        "setup": dict(_in_brief(rulebook.setup_variables, line.setup)),
        "state": dict(_state(rulebook, state)),
        "moves": [_written(move) for move in line.moves],
    }
    return as_yaml({key: value for key, value in record.items() if value})


def _state(rulebook: Rulebook, state: Mapping[Cell, Value]) -> Iterator[tuple[str, object]]:
    yield from _in_brief({name: each for name, each in rulebook.state_variables.items() if not each.pile}, state)
    for cell, cards in as_written(rulebook, state, state).items():
        if isinstance(cards, Cards):
            yield show_cell(cell), _shown(cards)


def _shown(value: Rolled) -> object:
    items = value.items if isinstance(value, Bundle) else value
    return OneLineList(map(show, items)) if isinstance(items, tuple) else show(items)


def _in_brief(variables: Mapping[str, Variable], values: Mapping[Cell, Value]) -> Iterator[tuple[str, object]]:
    """Where all of a name's cells have values: the commonest under the bare name, and then the cells that differ."""
    for name, variable in variables.items():
        given = {cell: values[cell] for cell in variable.cells() if cell in values}
        counts = Counter(given.values())
        usual = max(counts, key=lambda value: (counts[value], show(value) == "false"), default="")
        if counts[usual] > 1 and len(given) == key_count(variable.keys):
            yield name, _shown(usual)
            given = {cell: value for cell, value in given.items() if value != usual}
        yield from ((show_cell(cell), _shown(value)) for cell, value in given.items())


def _written(move: Move) -> OneLine:
    written = OneLine(action=move.action)
    for key, bindings in (("pick", move.pick), ("roll", move.roll)):
        if bindings:
            written[key] = {name: _shown(value) for name, value in bindings.items()}
    return written


@dataclass(frozen=True)
class Record:
    """A record as it is written. Its names mean nothing until they are held against a rulebook."""

    entries: Mapping[str, Tree]
    place: Place

    def target(self, allow: Iterable[Path] = ()) -> str:
        """Records are passed around, so one may name a rulebook only in its own folder or the current one."""
        named = text(self.entries["target"], "`target`")
        folder = named.document.folder
        leave = Leave.of([folder, Path(), *allow])
        # The name is tried first, or the search would tell what lies out there.
        if not (leave.covers(folder / named.value) and leave.covers(find_rulebook(named.value, folder, named.place))):
            mend = "Name the rulebook yourself: ruleproof play TARGET --replay RECORD."
            raise mistake(f"{named.value} lies outside the record's folder and this one.", named.place, mend)
        if not os.path.exists(path := folder / named.value):
            return named.value
        short = os.path.normpath(path)  # which leads elsewhere if `..` follows a link
        return short if os.path.realpath(short) == os.path.realpath(path) else os.path.realpath(path)

    def start(self, rulebook: Rulebook, readings: Mapping[str, Value] | None = None) -> Position:
        """The record's scene, with its readings and its state. `readings` and set parameters beat the record's own."""
        parameters = {}
        for name, value in pairs_under(self.entries, "parameters"):
            if not rulebook.has_parameter(name.value):
                raise no_such("parameter", name.value, rulebook.parameters, name.place)
            if name.value not in rulebook.changed_parameters:
                parameters[name.value] = whole(value, f"The parameter {name.value}")
        if parameters:
            rulebook = rulebook.source.with_parameters(parameters).under(rulebook.changed_readings)
        if "scene" in self.entries:
            scene = text(self.entries["scene"], "`scene`")
            if scene.value not in rulebook.scenes:
                raise no_such("scene", scene.value, rulebook.scenes, scene.place)
            rulebook = rulebook.in_scene(scene.value)
        chosen = {}
        for name, option in pairs_under(self.entries, "readings"):
            if name.value not in rulebook.readings:
                raise no_such("reading", name.value, rulebook.readings, name.place)
            chosen[name.value] = read_value(option, rulebook.readings[name.value].variable.domain, name.value)
        rulebook = rulebook.under({**chosen, **(readings or {})})
        return Position(rulebook, _read_state(pairs_under(self.entries, "state"), rulebook))

    def line(self, rulebook: Rulebook) -> Line:
        mistakes, moves = Mistakes(), []
        with mistakes.noted():
            setup = _read_cells(pairs_under(self.entries, "setup"), rulebook.setup_variables, "the choices and dice")
            if lacking := [show_cell(cell) for cell, _ in rulebook.setup_cells() if cell not in setup]:
                place = self.place_of_move(0)
                raise mistake(f"The set-up gives no value for {listing(lacking)}.", place, "Add it under `setup:`.")
        for tree in self._moves():
            with mistakes.noted():
                moves.append(_read_move(tree, rulebook))
        mistakes.raise_any()
        return Line(setup, tuple(moves))

    def place_of_move(self, number: int) -> Place:
        """Moves count from 1, and the set-up is move 0."""
        if number:
            return self._moves()[number - 1].place
        return self.entries["setup"].place if "setup" in self.entries else self.place

    def _moves(self) -> Sequence[Tree]:
        moves = self.entries.get("moves")
        if moves is None or is_blank(moves):
            return ()
        if not isinstance(moves, Items):
            raise mistake("`moves` should be a list.", moves.place, "Start each move with `- `.")
        return moves.items


def load_record(
    file: str | os.PathLike[str], rulebook: Rulebook | None = None, *, allow: Iterable[str | os.PathLike[str]] = ()
) -> tuple[Position, Line]:
    """Where a record starts, and its line of play. With no rulebook, the one that it names is loaded."""
    record, folders = read_record(Path(file)), list(map(Path, allow))
    start = record.start(rulebook or load(record.target(folders), allow=folders))
    return start, record.line(start.rulebook)


def read_record(path: Path) -> Record:
    mistakes = Mistakes()
    tree = read_yaml(path, mistakes)
    mistakes.raise_any()
    return _record(tree)


def _record(tree: Tree) -> Record:
    version = tree.get("record") if isinstance(tree, Pairs) else None
    if version is None:
        raise mistake("This is not a record of play.", tree.place, f"A record starts with `record: {VERSION}`.")
    if text(version, "`record`").value != VERSION:
        raise mistake(f"This ruleproof reads only `record: {VERSION}`.", version.place, "A newer one may read this.")
    return Record(fields(tree, "The record", _KEYS, required=("record", "target")), tree.place)


def _read_state(entries: Sequence[tuple[Text, Tree]], rulebook: Rulebook) -> dict[Cell, Value]:
    every = (whole_cell(rulebook, cell) for each in rulebook.piles.values() for cell in each.cells())
    piles, placed, others = {squeezed(show_cell(cell)): cell for cell in every}, {}, []
    for name, tree in entries:
        if cell := piles.get(squeezed(name.value)):
            cards = pile_of(rulebook.piles[cell[0]]).cards
            placed[cell] = [read_value(each, cards, name.value) for each in one_or_more(tree, name.value)], name.place
        else:
            others.append((name, tree))
    plain = {name: each for name, each in rulebook.state_variables.items() if not each.pile}
    return _read_cells(others, plain, "the state") | pile_cells(rulebook, placed)


def _read_cells(
    entries: Iterable[tuple[Text, Tree]], variables: Mapping[str, Variable], what: str
) -> dict[Cell, Value]:
    """A bare name gives a value to each of its cells that has no entry of its own. Cells may be left out."""
    exact = {show_cell(cell): cell for variable in variables.values() for cell in variable.cells()}
    cells = {squeezed(name): cell for name, cell in exact.items()}
    usual: dict[Cell, Value] = {}
    own: dict[Cell, Value] = {}
    mistakes = Mistakes()
    for name, tree in entries:
        with mistakes.noted():
            if cell := exact.get(name.value) or cells.get(squeezed(name.value)):
                if cell in own:
                    raise mistake(f"{show_cell(cell)} is given twice.", name.place, "Take one out.")
                own[cell] = read_value(tree, variables[cell[0]].domain, name.value)
            elif variable := variables.get(name.value):
                usual |= dict.fromkeys(variable.cells(), read_value(tree, variable.domain, name.value))
            else:
                mend = did_you_mean(name.value, [*variables, *exact])
                raise mistake(f"{name.value} is not part of {what}.", name.place, mend)
    mistakes.raise_any()
    return usual | own


def _read_move(tree: Tree, rulebook: Rulebook) -> Move:
    entries = fields(tree, "A move", ("action", "pick", "roll"), required=("action",))
    id = text(entries["action"], "`action`")
    action = rulebook.actions.get(id.value)
    if action is None:
        raise no_such("action", id.value, rulebook.actions, id.place)
    rolls = action.written_rolls
    picked, rolled = _bindings(entries, "pick", action.pick, id.value), _bindings(entries, "roll", rolls, id.value)
    if lacking := [name for name in action.pick if name not in picked]:
        raise mistake(f"{id.value} needs a pick for {listing(lacking)}.", tree.place)
    pick = {name: read_value(picked[name], domain, name) for name, domain in action.pick.items()}
    # Rolls may stop short, as they do in a move that is a fault.
    return Move(id.value, pick, {name: read_roll(rolled[name], roll) for name, roll in rolls.items() if name in rolled})


def _bindings(entries: Mapping[str, Tree], key: str, known: Mapping[str, object], id: str) -> dict[str, Tree]:
    written = pairs_under(entries, key)
    for name, _ in written:
        if name.value not in known:
            raise mistake(f"{id} has no {key} called {name.value}.", name.place, did_you_mean(name.value, known))
    return {name.value: value for name, value in written}

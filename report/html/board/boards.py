"""All that a page can show on its board: maps, what each game puts on them, lines of play and marked spaces."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from ....model.piles import Cards, as_written, cells_holding
from ....model.referee import Illegal, Referee
from ....model.rulebook import Rulebook
from ....model.undefined import Halted, Undefined
from ....model.values import Cell, Value, key_count, show, show_cell
from ....model.witness import Line, Step, Witness
from ...text.moves import step_words, unplayed
from ...text.witness import then_fired
from ...text.words import show_change
from .features import features, has_pieces
from .maps import map_of
from .quantities import MOST_CELLS
from .tracks import with_track

Json = dict[str, object]


class Boards:
    """A method that adds a show gives the number by which a button calls it up, or None with nothing to see."""

    def __init__(self) -> None:
        self._maps: dict[object, Json | None] = {}
        self._games: dict[object, tuple[Rulebook, Json]] = {}
        self.shows: list[Json] = []
        self.lines: dict[int, tuple[Rulebook, Line]] = {}  # of the shows that are lines of play

    @property
    def has_map(self) -> bool:
        return any(self._maps.values())

    @property
    def too_large(self) -> bool:
        """Whether some board has too many spaces to lay out."""
        return any(borders and not drawn for borders, drawn in self._maps.items())

    def data(self) -> Json:
        games = [game for _, game in self._games.values()]
        return {"maps": list(self._maps.values()), "games": games, "shows": self.shows}

    def game(self, rulebook: Rulebook) -> int:
        """Its number in `games`. Other readings of a rulebook look the same."""
        key = id(rulebook.tables), id(rulebook.state), id(rulebook.board)
        if key not in self._games:
            drawn_as = with_track(rulebook)
            board, roomy = drawn_as.board, has_pieces(drawn_as)
            borders = (roomy, *board.neighbours.items()) if board else None
            if borders not in self._maps:
                self._maps[borders] = map_of(rulebook, board, roomy) if board else None
            shape = str(drawn["shape"]) if (drawn := self._maps[borders]) else None
            self._games[key] = rulebook, features(drawn_as, shape) | {"map": list(self._maps).index(borders)}
        return list(self._games).index(key)

    def opening(self, rulebook: Rulebook, title: str = "") -> int | None:
        """The start of play where there is only one, and otherwise the bare board."""
        if rulebook.state and not rulebook.setup_variables:
            return self.line(rulebook, title or "The start", Line({}), ())
        return self._added(rulebook, title or "The board", {}, [{"text": ""}]) if rulebook.board else None

    def marking(self, rulebook: Rulebook, title: str, names: Iterable[str], text: str) -> int | None:
        spaces = set(map(show, rulebook.board.spaces)) if rulebook.board else set()
        marked = [name for name in names if name in spaces]
        return self._added(rulebook, title, {}, [{"text": text, "marked": marked}]) if marked else None

    def example(self, rulebook: Rulebook, title: str, witness: Witness | None) -> int | None:
        if witness is None:
            return None
        rulebook = rulebook.under(witness.readings).in_scene(witness.scene)
        return self.line(rulebook, title, witness.line, witness.steps, halting=witness.halting)

    def line(
        self,
        rulebook: Rulebook,
        title: str,
        line: Line,
        steps: Sequence[Step],
        captions: Sequence[str] = (),
        halting: Step | None = None,
    ) -> int | None:
        """`captions` has one for the start, and then one for each step."""
        referee, values = Referee(rulebook), {**rulebook.reading_values, **line.setup}
        with suppress(Halted, Illegal):  # the example may be of a fault at the start
            values = dict(referee.laid_out(line.setup))
            values = dict(referee.settle(values)[0])
        if not (steps or (rulebook.board and rulebook.variables) or rulebook.piles):
            return None
        small = {name for name, each in rulebook.variables.items() if key_count(each.keys) <= MOST_CELLS}
        start = as_written(rulebook, {cell: value for cell, value in values.items() if cell[0] in small}, values)
        frames: list[Json] = [{"text": captions[0] if captions else ""}]
        for number, step in enumerate(steps, 1):
            text = captions[number] if captions else step_words(step) + then_fired(step)
            frames.append({"text": text, **_frame(referee, values, step)})
            for cell, (_, after) in step.changes.items():
                if isinstance(after, Cards):
                    values |= cells_holding(rulebook.piles[cell[0]], cell[1], after.items)
                else:
                    values[cell] = after
        for step in unplayed(line, steps, halting)[:1]:
            frames.append({"text": f"{step_words(step)}: play halts here", **_frame(referee, values, step)})
        if (shown := self._added(rulebook, title, start, frames)) is not None:
            self.lines[shown] = rulebook, line
        return shown

    def _added(self, rulebook: Rulebook, title: str, start: Mapping[Cell, Value], frames: Sequence[Json]) -> int | None:
        game = self.game(rulebook)
        if not (start or self.has_map):
            return None
        self.shows.append({"title": title, "game": game, "start": situation(start), "frames": frames})
        return len(self.shows) - 1


def situation(cells: Mapping[Cell, Value]) -> list[tuple[str, object]]:
    """As the script takes it: each cell and value as it is written, and a pile as its cards from the bottom up."""
    return [
        (show_cell(cell), list(map(show, value.items)) if isinstance(value, Cards) else show(value))
        for cell, value in cells.items()
    ]


def _frame(referee: Referee, before: Mapping[Cell, Value], step: Step) -> Json:
    move, by = step.move, None
    if (side := referee.rulebook.actions[move.action].by) is not None:
        with suppress(Undefined):
            by = show(referee.interpreter(before).value(side, move.pick))
    pick, roll = ([(name, show(value)) for name, value in each.items()] for each in (move.pick, move.roll))
    return {
        "move": {"action": move.action, "pick": pick, "roll": roll, "by": by},
        "changes": situation({cell: after for cell, (_, after) in step.changes.items()}),
        "told": [show_change(cell, *both, ":").replace(" -> ", " → ") for cell, both in step.changes.items()],
    }

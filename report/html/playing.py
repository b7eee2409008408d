"""The games that can be played in a page, and where play can start: an opening, a position, an example or a plan."""

from pathlib import Path

from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.values import Number, show
from ...queries.plans.policy import Decision, Policy
from ...queries.play.portable import Portable
from ..plans.lines import result_words, worth_words
from ..text.words import percent
from .board.boards import Boards, Json, situation

MOST_GAMES = 12  # each scene, under each choice of readings, is a module of its own


class Playing:
    def __init__(self, boards: Boards, timeout: float = DEFAULT_TIMEOUT) -> None:
        self._boards, self._budget = boards, Budget.after(timeout)
        self._games: dict[object, Portable | None] = {}
        self.starts: list[Json] = []
        self.refusals: list[str] = []

    def data(self) -> Json:
        """With the maps, unless the stepper has them."""
        games = [self._described(each) for each in self._games.values() if each]
        return {"tables": games, "starts": self.starts, "boards": None if self._boards.shows else self._boards.data()}

    def has_plan(self, show: int | None) -> bool:
        return any("plan" in each and each["show"] == show for each in self.starts)

    def opening(self, position: Position) -> None:
        scene = position.rulebook.scene
        self._start(position, "The position" if position.values else f"The start of {scene}" if scene else "The start")

    def examples(self) -> None:
        for number, (rulebook, _) in self._boards.lines.items():
            self.example(number, Position.of(rulebook))

    def example(self, number: int | None, position: Position, plan: Policy | None = None, aim: str = "") -> None:
        """`number` is that of a show. With a plan, the show is its main line."""
        if number is None or not (game := self._start(position, str(self._boards.shows[number]["title"]))):
            return
        line = self._boards.lines[number][1]
        self.starts[-1] |= {"show": number, "setup": game.coded(line.setup), "moves": list(map(game.move, line.moves))}
        if plan:
            decisions = [_decision(game, each, aim == "target") for each in plan.decisions]
            self.starts[-1]["plan"] = {"decisions": decisions, "starts": [first for first, _ in plan.starts]}

    def _start(self, position: Position, title: str) -> Portable | None:
        if game := self._game(position.rulebook):
            self.starts.append(
                {
                    "title": title,
                    "table": [each for each in self._games.values() if each].index(game),
                    "board": self._boards.game(position.rulebook),
                    "given": game.coded(position.values),
                    "asked": [(name, text) for name, (text, _) in position.asked.items()],
                }
            )
        return game

    def _game(self, rulebook: Rulebook) -> Portable | None:
        key = id(rulebook.actions), *rulebook.changed_readings.items()
        if rulebook.actions and key not in self._games:
            self._games[key], why = None, f"a page holds only {MOST_GAMES} scenes and choices of readings"
            try:
                self._games[key] = Portable(rulebook, self._budget) if len(self._games) <= MOST_GAMES else None
            except Unfinished as unfinished:
                why = str(unfinished)
            what = f"The scene {rulebook.scene}" if rulebook.scene else "This game"
            what += ", under other readings," * bool(rulebook.changed_readings)
            refusal = f"{what} cannot be played in a page: {why}. `ruleproof play` can play it in a terminal."
            self.refusals += [refusal] * (not self._games[key] and refusal not in self.refusals)
        return self._games.get(key)

    def _described(self, game: Portable) -> Json:
        rulebook = game.rulebook
        return game.data() | {
            "target": _target(rulebook),
            "scene": rulebook.scene,
            "readings": [(name, show(option)) for name, option in rulebook.changed_readings.items()],
            "parameters": [(name, show(value)) for name, value in rulebook.changed_parameters.items()],
        }


def _target(rulebook: Rulebook) -> str:
    """A shipped variant's name; or a file's, which a record finds in its own folder."""
    file = Path(rulebook.file)
    is_shipped = file.parts[:1] == ("variants",) and len(file.parts) == 3
    if not is_shipped or (file.exists() and file.resolve() != Path(__file__).resolve().parents[2] / file):
        return file.name
    return file.parent.name + f"/{file.stem}" * (file.stem != "rulebook")


def _decision(game: Portable, decision: Decision, is_chance: bool) -> Json:
    def worth(number: Number | None) -> str | None:
        return None if number is None else f"{'chance' if is_chance else 'worth'} {worth_words(number, is_chance)}"

    return game.move(decision.move) | {
        "told": decision.told,
        "isReply": decision.by_another,
        "facts": situation(decision.facts),
        "worth": worth(decision.worth),
        "score": None if decision.score is None else show(decision.score),
        "branches": [
            {
                "told": result_words(decision, each),
                "chance": percent(each.chance),
                "changes": situation(each.changes),
                "faces": game.faces(decision.move.action, each.roll),
                "score": None if each.score is None else show(each.score),
                "then": each.then,
            }
            for each in decision.branches
        ],
    }

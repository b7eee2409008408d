"""The games that can be played in a page, and where play can start: an opening, a position, an example or a plan."""

from functools import cached_property
from pathlib import Path

from ...model.limits import Budget, Unfinished
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.values import Number, show
from ...queries.plans.policy import Decision, Policy
from ...queries.play.portable import Portable
from ..plans.lines import result_words, worth_words
from ..text.words import percent
from .board.boards import Boards, Json, situation

MOST_GAMES = 12  # each scene, under each choice of readings, is a module of its own
GRACE = 1.0  # seconds past the limit, for the modules that only the search's examples turn out to need


class Playing:
    """`early` are made ready at once, within half of the time that is left."""

    def __init__(self, budget: Budget, *early: Rulebook) -> None:
        self.boards, self._budget = Boards(), budget
        self._early: dict[object, Portable] = {}
        self._games: dict[object, Portable | None] = {}  # those that the page has, or has refused
        self.starts: list[Json] = []
        self.refusals: list[str] = []
        share = Budget.after(budget.seconds_left / 2)
        for rulebook in early[:MOST_GAMES]:
            if rulebook.board:
                self.boards.game(rulebook)
            if rulebook.actions and isinstance(module := _compiled(rulebook, share), Portable):
                self._early[_key(rulebook)] = module

    @cached_property
    def _rest(self) -> Budget:
        return self._budget.with_grace(GRACE)

    def data(self) -> Json:
        """With the maps, unless the stepper has them."""
        games = [_described(each) for each in self._games.values() if each]
        return {"tables": games, "starts": self.starts, "boards": None if self.boards.shows else self.boards.data()}

    def has_plan(self, show: int | None) -> bool:
        return any("plan" in each and each["show"] == show for each in self.starts)

    def opening(self, position: Position) -> None:
        scene = position.rulebook.scene
        self._start(position, "The position" if position.values else f"The start of {scene}" if scene else "The start")

    def examples(self) -> None:
        """All lines of play on the board that are not yet here."""
        known = {each.get("show") for each in self.starts}
        for number, (rulebook, _) in self.boards.lines.items():
            if number not in known:
                self.example(number, Position.of(rulebook))

    def example(
        self, number: int | None, position: Position, plan: Policy | None = None, is_chance: bool = False
    ) -> None:
        """`number` is that of a show. With a plan, the show is its main line."""
        if number is None or not (game := self._start(position, str(self.boards.shows[number]["title"]))):
            return
        line = self.boards.lines[number][1]
        self.starts[-1] |= {"show": number, "setup": game.coded(line.setup), "moves": list(map(game.move, line.moves))}
        facts = (name for each in (plan.decisions if plan else ()) for name, _ in each.facts)
        if plan and position.rulebook.variables.keys() >= set(facts):  # the page does not keep what `ever` remembers
            decisions = [_decision(game, each, is_chance) for each in plan.decisions]
            self.starts[-1]["plan"] = {"decisions": decisions, "starts": [first for first, _ in plan.starts]}

    def _start(self, position: Position, title: str) -> Portable | None:
        if game := self._game(position.rulebook):
            self.starts.append(
                {
                    "title": title,
                    "table": [each for each in self._games.values() if each].index(game),
                    "board": self.boards.game(position.rulebook),
                    "given": game.coded(position.values),
                    "asked": [(name, text) for name, (text, _) in position.asked.items()],
                }
            )
        return game

    def _game(self, rulebook: Rulebook) -> Portable | None:
        key = _key(rulebook)
        if not rulebook.actions or key in self._games:
            return self._games.get(key)
        made: Portable | str = f"a page holds only {MOST_GAMES} scenes and choices of readings"
        if len(self._games) < MOST_GAMES:
            made = self._early.get(key) or _compiled(rulebook, self._rest)
        self._games[key] = made if isinstance(made, Portable) else None
        if isinstance(made, str):
            what = f"The scene {rulebook.scene}" if rulebook.scene else "This game"
            what += ", under other readings," * bool(rulebook.changed_readings)
            refusal = f"{what} cannot be played in a page: {made}. `ruleproof play` can play it in a terminal."
            self.refusals += [refusal] * (refusal not in self.refusals)
        return self._games[key]


def _key(rulebook: Rulebook) -> object:
    return id(rulebook.actions), *rulebook.changed_readings.items()


def _compiled(rulebook: Rulebook, budget: Budget) -> Portable | str:
    """Or why it cannot be."""
    try:
        return Portable(rulebook, budget)
    except Unfinished as unfinished:
        return str(unfinished)


def _described(game: Portable) -> Json:
    rulebook = game.rulebook
    return game.data() | {
        "target": _target(rulebook),
        "scene": rulebook.scene,
        "readings": [(name, show(option)) for name, option in rulebook.changed_readings.items()],
        "parameters": [(name, show(value)) for name, value in rulebook.changed_parameters.items()],
        "names": [name.lower() for name in (*rulebook.variables, *rulebook.readings)],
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

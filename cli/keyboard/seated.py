"""`ruleproof play --player`: one side at the keyboard, and the computer for the rest."""

import sys
from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from ...executor.game import Option
from ...model.claims import Answer
from ...model.expressions import Expr
from ...model.memory import Size
from ...model.position import Position
from ...model.source import mistake
from ...model.witness import Line, Move, Picture, Step
from ...queries.balance.opponent import bot_move
from ...queries.play.match import Playthrough, Refused, replay
from ...queries.play.seated import Seated, side_named
from ...queries.play.sitting import Sitting
from ...report.play import seated as words
from ...report.play.playthrough import title_line
from ..output import say, say_json
from .prompt import Keep, count_of
from .stepping import MOST_UNASKED, Stepper

_MOST_IN_A_ROW = 1000  # moves of the computer's


class SeatedStepper(Stepper):
    def __init__(self, seated: Seated, keep: Keep, stream: TextIO) -> None:
        super().__init__(seated.sitting, keep, stream)
        self.seated = seated
        self.commands |= {"state": lambda _: self.say(words.view_lines(seated.known)), "wait": self.wait}
        self.help += ["wait              let the computer move, where it can as well as you"]

    @property
    def options(self) -> list[Option]:
        return self.seated.options

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return self.seated.known.pictures

    def told(self) -> list[str]:
        told = dict(zip(self.match.options, self.match.menu, strict=True))
        return [self.seated.known.words(self.match.move(each), told[each]) for each in self.options]

    def opened(self) -> None:
        self.say(words.opening_lines(self.seated.known))
        state = list(words.view_lines(self.seated.known))
        self.say(state if len(state) <= MOST_UNASKED else ["`state` shows what you can see."])
        self.look()

    def resumed(self) -> None:
        self.look()

    def answer(self) -> None:
        """Until it is the side's turn."""
        others = self.seated.others()
        for _ in range(_MOST_IN_A_ROW):
            self.sitting.restart_clock()
            if self.options or not self.respond(others):
                break

    def respond(self, others: Iterable[Option]) -> bool:
        was_aimless = self.seated.aimless
        for option in islice(others, 1):
            if self.seated.aimless != was_aimless:
                self.say([f"The computer plays at random. {self.seated.aimless}"])
            self.play(self.sitting.completed(self.match.move(option), option))
            return True
        return False

    def wait(self, _: str) -> None:
        self.respond(self.seated.others())
        self.look()

    def look(self, everything: bool = False) -> None:
        self.answer()
        if self.options:
            self.say(self.menu(everything))
        elif self.match.options:
            self.say(["It is still not your turn. `wait` plays on."])
        else:
            self.say(words.view_lines(self.seated.known, has_stopped=True))

    def meant(self, text: str) -> tuple[Move, Option | None]:
        move, option = super().meant(text)
        if move.roll and self.rulebook.has_secrets:
            raise mistake("In a game with secrets, the computer rolls and deals.", mend="Give only your picks.")
        if option is None:
            raise Refused(self.seated.known.refusal(move))
        return move, option

    def make(self, text: str) -> None:
        super().make(text)
        self.answer()

    def play(self, move: Move) -> None:
        if self.match.play(move):
            self.say(words.heard_lines(number := len(self.match.steps), self.seated.known.heard(number)))

    def wander(self, text: str) -> None:
        for _ in range(count_of(text)):
            if not self.options:
                break
            self.play(self.sitting.at_random(self.options))
            self.answer()
        self.look()

    def odds(self, text: str) -> None:
        action = self.rulebook.actions[self.meant(text)[0].action] if text else None
        parts = (action, *self.rulebook.triggers.values(), self.rulebook.end)
        if action and not self.seated.known.is_open(*parts, *(action.wording.expressions if action.wording else ())):
            raise mistake("What comes of that move may hang on a secret, so its chances are not shown.")
        super().odds(text)

    def undo(self, text: str) -> None:
        if self.rulebook.has_secrets:
            raise mistake("In a game with secrets no move is taken back, since you would keep what you have learnt.")
        undone: list[Step] = []
        for _ in range(min(count_of(text), len(self.match.steps) + 1)):
            undone += self.sitting.undo(1)
            while not self.options and (more := self.sitting.undo(1)):
                undone += more
        self.took_back(undone)
        self.look()

    def value(self, expression: Expr) -> Answer:
        return self.seated.known.value(expression)


def play_as(
    name: str,
    start: Position,
    record: Line | None,
    keep: Keep,
    *,
    seed: int,
    timeout: float,
    memory: Size,
    steps: bool,
    as_json: bool,
) -> Playthrough:
    """Shows the record, if there is one, as the side knew it; and then if it `steps`, plays on."""
    side, stream = side_named(start.rulebook, name), sys.stderr if as_json else sys.stdout
    played = replay(start, record, timeout=timeout, memory=memory) if record else None
    if played and played.illegal and not played.line.moves:
        raise mistake("The record's set-up is not legal.", mend="Replay it without --player to see why.")
    legal = Line(played.line.setup, played.line.moves[: -1 if played.illegal else None]) if played else None
    seated = Seated(Sitting(start, legal, seed, timeout, memory), side, seed, bot_move)
    if played and (steps or not as_json):
        say([title_line(start.rulebook), *words.record_lines(seated.known)], stream)
        if played.illegal:
            say([f"Move {len(played.line.moves)} is not legal. Replay it without --player to see why."], stream)
        elif not steps:
            say(words.view_lines(seated.known, has_stopped=True), stream)
    if played is None or (steps and not played.illegal):
        played = SeatedStepper(seated, keep, stream).run(resumed=played is not None)
    if as_json:
        say_json(words.known_json(seated.known, played.ending))
    return played

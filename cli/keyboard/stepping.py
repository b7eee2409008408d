"""`ruleproof play` at the keyboard: one move or command on each line."""

from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from ...executor.game import Option
from ...formats.records.typed import typed_move
from ...model.claims import Answer, show_item
from ...model.expressions import Expr
from ...model.source import mistake
from ...model.undefined import Undefined
from ...model.values import listing
from ...model.witness import Move, Picture
from ...queries.play.match import Match, Playthrough
from ...queries.play.sitting import Sitting
from ...report.play import playthrough as words
from ...report.text.grids import drawn
from ...report.text.terminal import paragraph
from ...report.text.words import show_answer
from .prompt import Keep, Prompt, count_of, setup_of

MOST_UNASKED = 12  # lines
HELP = """\
3                 make move 3, and roll its dice
3 a=6 b=2         make move 3 with these rolls; any others are rolled
ACTION PICK...    make a move by name or in its words, or learn why it is not legal
random [N]        make one move, or N, at random
odds MOVE         what can come of a move, with exact chances
undo [N]          take back one move, or N
moves             list every legal move
state             show the state and the outcomes
show EXPRESSION   work something out here
set NAME=VALUE    start again with this choice or die
save FILE         write the game so far as a record
quit"""


class Stepper(Prompt):
    def __init__(self, sitting: Sitting, keep: Keep, stream: TextIO) -> None:
        super().__init__(keep, stream, HELP)
        self.sitting = sitting
        self.rulebook = sitting.rulebook
        self.commands |= {
            "moves": lambda _: self.look(everything=True),
            "odds": self.odds,
            "random": self.wander,
            "undo": self.undo,
            "show": self.show,
            "set": self.set,
        }

    @property
    def match(self) -> Match:
        return self.sitting.match

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return self.match.pictures

    def told(self) -> list[str]:
        return self.match.menu

    def value(self, expression: Expr) -> Answer:
        return self.match.value(expression)

    def resumed(self) -> None:
        self.say(self.menu())

    def run(self, resumed: bool) -> Playthrough:
        self.say([] if resumed else [words.title_line(self.rulebook)])
        self.attempt(self.resumed if resumed else self.opened)
        self.say(["Type a move's number, or `help`."])
        self.listen()
        self.sitting.restart_clock()
        return self.match.playthrough()

    def obey(self, text: str) -> None:
        self.sitting.restart_clock()
        super().obey(text)

    def take_move(self, text: str) -> None:
        if text:
            self.make(text)
            self.say(drawn(self.pictures, 3)[0])
        self.look()

    def opened(self) -> None:
        played = self.match.playthrough()
        self.say(words.start_lines(played))
        if self.match.options:
            state = list(words.situation_lines(played))
            self.say(state if len(state) <= MOST_UNASKED else ["`state` shows the state."])
        self.look()

    def look(self, everything: bool = False) -> None:
        self.say(self.menu(everything) if self.match.options else words.ending_lines(self.match.playthrough()))

    def menu(self, everything: bool = False, among: list[Option] | None = None) -> Iterable[str]:
        numbered = enumerate(zip(self.options, self.told(), strict=True), 1)
        moves = [
            (n, self.match.move(each), each.by, told) for n, (each, told) in numbered if among is None or each in among
        ]
        return words.menu_lines(moves, everything)

    def meant(self, text: str) -> tuple[Move, Option | None]:
        """The move as far as it is typed, and the one legal option that fits it, if there is any."""
        if not self.options and text.isdecimal():
            raise mistake("No move is legal here.", mend="`undo` takes the last one back.")
        numbered = {str(number): self.match.move(each) for number, each in enumerate(self.options, 1)}
        told = dict(zip(self.told(), numbered.values(), strict=True))
        move = typed_move(text, self.rulebook, numbered, told)
        fitting = self.sitting.fitting(move, self.options)
        lacking = listing(name for name in self.rulebook.actions[move.action].pick if name not in move.pick)
        if len(fitting) > 1:
            self.say(self.menu(among=fitting))
            raise mistake(f"{move.action} needs a pick for {lacking}.")
        if lacking and not fitting:
            raise mistake(f"{move} is not legal here.", mend=f"Give {lacking} as well, to see why.")
        return move, fitting[0] if fitting else None

    def make(self, text: str) -> None:
        move, option = self.meant(text)
        self.play(self.sitting.completed(move, option) if option else move)

    def play(self, move: Move) -> None:
        number = len(self.match.steps) + 1
        step = self.match.play(move)
        self.say(words.step_lines(number, step) if step else words.halting_lines(number, self.match.halting))

    def wander(self, text: str) -> None:
        for move in islice(self.sitting.random_moves(), count_of(text)):
            self.play(move)
        self.look()

    def odds(self, text: str) -> None:
        if not text:
            raise mistake("Say of which move.", mend="For example: odds 1")
        move, option = self.meant(text)
        if option is None:
            self.match.play(move)  # which says why it is not legal
        else:
            self.say(words.prospect_lines(self.match.prospects(option)))

    def undo(self, text: str) -> None:
        self.took_back(self.sitting.undo(count_of(text)))
        self.look()

    def show(self, text: str) -> None:
        if not text:
            raise mistake("Say what to work out.", mend="`state` shows all of the state.")
        try:
            value = self.value(self.rulebook.source.expression(text, "show", many=True))
            self.say(
                paragraph(f"[{', '.join(map(show_item, value))}]" if isinstance(value, tuple) else show_answer(value))
            )
        except Undefined as undefined:
            self.say([f"That is undefined: it {undefined.reason}."])

    def set(self, text: str) -> None:
        self.sitting.start_again(setup_of(text, self.rulebook))
        self.opened()

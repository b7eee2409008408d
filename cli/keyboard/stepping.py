"""`ruleproof play` at the keyboard: one move or command on each line."""

import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from ...executor.game import Option
from ...formats.records.typed import typed_move, typed_setup
from ...model.expressions import Expr
from ...model.limits import Unfinished
from ...model.source import RulebookError, mistake
from ...model.undefined import Undefined
from ...model.values import Value, listing
from ...model.witness import Line, Move, Picture
from ...queries.play.match import Match, Playthrough, Refused
from ...queries.play.sitting import Sitting
from ...report.play import playthrough as words
from ...report.text.grids import drawn
from ...report.text.terminal import TextLine, mistake_lines
from ...report.text.words import show_answer
from ..output import is_heard, say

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


class Stepper:
    def __init__(self, sitting: Sitting, keep: Callable[[Path, Line], None], stream: TextIO) -> None:
        self.sitting = sitting
        self.rulebook = sitting.rulebook
        self.keep = keep
        self.stream = stream
        self.help = HELP.splitlines()
        self.commands: dict[str, Callable[[str], None]] = {
            "help": lambda _: self.say(self.help),
            "moves": lambda _: self.look(everything=True),
            "state": lambda _: self.say(words.situation_lines(self.match.playthrough())),
            "odds": self.odds,
            "random": self.wander,
            "undo": self.undo,
            "show": self.show,
            "set": self.set,
            "save": self.save,
        }

    @property
    def match(self) -> Match:
        return self.sitting.match

    @property
    def options(self) -> list[Option]:
        """Those that can be typed."""
        return self.match.options

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return self.match.pictures

    def told(self) -> list[str]:
        return self.match.menu

    def value(self, expression: Expr) -> Value:
        return self.match.value(expression)

    def resumed(self) -> None:
        self.say(self.menu())

    def say(self, lines: Iterable[TextLine]) -> None:
        say(lines, self.stream)

    def run(self, resumed: bool) -> Playthrough:
        self.say([] if resumed else [words.title_line(self.rulebook)])
        self.attempt(self.resumed if resumed else self.opened)
        self.say(["Type a move's number, or `help`."])
        while is_heard() and (text := read_line(self.stream)) not in ("quit", "exit"):
            self.sitting.restart_clock()
            self.attempt(partial(self.obey, text))
        self.sitting.restart_clock()
        return self.match.playthrough()

    def attempt(self, work: Callable[[], None]) -> None:
        try:
            work()
        except RulebookError as error:
            self.say(mistake_lines(error.mistakes))
        except Refused as refused:
            self.say(words.refusal_lines(refused.refusal))
        except Unfinished as unfinished:
            self.say([f"That was given up, since {unfinished.reason}."])

    def obey(self, text: str) -> None:
        word, _, rest = text.partition(" ")
        is_legal = any(option.action == word for option in self.options)
        if word in self.commands and not is_legal:
            self.commands[word](rest.strip())
        elif word.startswith("/") and word[1:] in self.commands:  # for where an action has a command's name
            self.commands[word[1:]](rest.strip())
        else:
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
        self.say(words.step_lines(number, step) if step else [f"{number}. {move}"])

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
        undone = self.sitting.undo(count_of(text))
        self.say([f"Took back {move}." for move in undone] or ["There is no move to take back."])
        self.look()

    def show(self, text: str) -> None:
        if not text:
            raise mistake("Say what to work out.", mend="`state` shows all of the state.")
        try:
            self.say([show_answer(self.value(self.rulebook.source.expression(text, "show")))])
        except Undefined as undefined:
            self.say([f"That is undefined: it {undefined.reason}."])

    def set(self, text: str) -> None:
        self.sitting.start_again(typed_setup(re.split(r",(?![^\[]*\])", text), self.rulebook))
        self.opened()

    def save(self, text: str) -> None:
        if not text:
            raise mistake("Say where.", mend="For example: save game.record.yaml")
        self.keep(Path(text), self.match.playthrough().line)


def read_line(stream: TextIO) -> str:
    at_keyboard = sys.stdin.isatty()
    if at_keyboard:
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` its editing keys)
    prompt = "> " * at_keyboard
    try:
        if stream is not sys.stdout:
            print(prompt, end="", file=stream, flush=True)
        text = input(prompt if stream is sys.stdout else "").strip()
    except EOFError:
        say([""] * at_keyboard, stream)
        return "quit"
    say([] if at_keyboard else [f"> {text}"], stream)
    return text


def count_of(text: str) -> int:
    if text and not text.isdecimal():
        raise mistake(f"{text} is not a number of moves.")
    return min(int(text or 1), sys.maxsize)

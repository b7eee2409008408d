"""What every game at the keyboard shares: a line is read, and obeyed as a command or else as a move."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TextIO

from ...executor.game import Option
from ...formats.records.typed import typed_setup
from ...model.limits import Unfinished
from ...model.rulebook import Rulebook
from ...model.source import RulebookError, mistake
from ...model.values import Cell, Value
from ...model.witness import Line, Step, rolling
from ...queries.play.match import Match, Refused
from ...report.play.playthrough import refusal_lines, situation_lines
from ...report.text.terminal import TextLine, mistake_lines
from ..output import is_heard, say

Keep = Callable[[Path, Line], None]  # writes a game as a record


class Prompt(ABC):
    GIVEN_UP = "That was given up, since {}."

    def __init__(self, keep: Keep, stream: TextIO, help: str) -> None:
        self.keep, self.stream, self.help = keep, stream, help.splitlines()
        self.commands: dict[str, Callable[[str], None]] = {
            "help": lambda _: self.say(self.help),
            "state": lambda _: self.say(situation_lines(self.match.playthrough())),
            "save": self.save,
        }

    @property
    @abstractmethod
    def match(self) -> Match: ...

    @abstractmethod
    def take_move(self, text: str) -> None:
        """A line that is no command, which may be empty."""

    @property
    def options(self) -> list[Option]:
        """Those that can be typed."""
        return self.match.options

    def say(self, lines: Iterable[TextLine]) -> None:
        say(lines, self.stream)

    def listen(self) -> None:
        while (text := read_line(self.stream)) is not None:
            self.attempt(partial(self.obey, text))

    def attempt(self, work: Callable[[], None]) -> None:
        try:
            work()
        except RulebookError as error:
            self.say(mistake_lines(error.mistakes))
        except Refused as refused:
            self.say(refusal_lines(refused.refusal))
        except Unfinished as unfinished:
            self.say([self.GIVEN_UP.format(unfinished.reason)])

    def obey(self, text: str) -> None:
        word, _, rest = text.partition(" ")
        if word in self.commands and not any(option.action == word for option in self.options):
            self.commands[word](rest.strip())
        elif word.startswith("/") and word[1:] in self.commands:  # for where an action has a command's name
            self.commands[word[1:]](rest.strip())
        else:
            self.take_move(text)

    def took_back(self, steps: Sequence[Step], rolls: bool = True) -> None:
        told = (step.told + rolling(step.move) * rolls for step in steps)
        self.say([f"Took back {each}." for each in told] or ["There is no move to take back."])

    def save(self, text: str) -> None:
        if not text:
            raise mistake("Say where.", mend="For example: save game.record.yaml")
        self.keep(Path(text), self.match.playthrough().line)


def read_line(stream: TextIO) -> str | None:
    """None once the player has left, or no longer hears what is said."""
    if not is_heard():
        return None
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
        return None
    say([] if at_keyboard else [f"> {text}"], stream)
    return None if text in ("quit", "exit") else text


def count_of(text: str) -> int:
    if text and not text.isdecimal():
        raise mistake(f"{text} is not a number of moves.")
    return min(int(text or 1), sys.maxsize)


def setup_of(text: str, rulebook: Rulebook) -> dict[Cell, Value]:
    """NAME=VALUE, with commas between."""
    return typed_setup(re.split(r",(?![^\[]*\])", text), rulebook)

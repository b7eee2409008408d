"""Places in a designer's files, and the mistakes that make a file unusable."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Place:
    """Where something is written. Lines and columns count from 1; line 0 means the file as a whole."""

    file: str
    line: int = 0
    column: int = 0
    quote: str = ""  # the words that stand there
    cell: str = ""  # a spreadsheet's own name for the place, such as "B7"
    source: str = field(default="", compare=False)  # the whole line

    def __str__(self) -> str:
        if self.cell:
            return f"{self.file}, cell {self.cell}"
        return f"{self.file}:{self.line}" if self.line else self.file


NOWHERE = Place("")


@dataclass(frozen=True, slots=True)
class Passage:
    """A part of a data file that no set, table or board holds, so that only `diff` looks at it."""

    kind: str
    name: str
    fields: Mapping[str, str]
    place: Place
    ordered: bool = False  # whether it may matter which passage comes first


Passages = Callable[[], Iterable[Passage]]  # read only when they are asked for


@dataclass(frozen=True, slots=True)
class Mistake:
    """One reason why the input cannot be used."""

    message: str
    place: Place = NOWHERE
    mend: str = ""

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place.file else ""
        return f"{where}{self.message} {self.mend}".rstrip()


class RulebookError(Exception):
    """The input cannot be used. `mistakes` holds every independent reason that was found."""

    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = tuple(dict.fromkeys(mistakes))
        super().__init__(self.mistakes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class InternalError(Exception):
    """Two parts of ruleproof disagree, so no answer may be given."""


def mistake(message: str, place: Place = NOWHERE, mend: str = "") -> RulebookError:
    return RulebookError([Mistake(message, place, mend)])


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` most likely stands for, if any is close."""
    from rapidfuzz.distance import OSA

    distance = {name: OSA.distance(word.casefold(), name.casefold()) for name in known}
    best = min(distance, key=lambda name: (distance[name], OSA.distance(word, name), name), default=None)
    return best if best is not None and distance[best] <= max(1, (len(word) + 1) // 3) else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The nearest known name, or else the known names themselves where they are few."""
    names = list(dict.fromkeys(known))
    if best := nearest(word, names):
        return f"Did you mean {best}?"
    return f"Known here: {', '.join(names)}." if 0 < len(names) <= 20 else ""


def no_such(kind: str, name: str, known: Iterable[str], place: Place = NOWHERE) -> RulebookError:
    return mistake(f"There is no {kind} called {name}.", place, did_you_mean(name, known))

"""What `balance` gives. Every figure is an estimate, and every interval is at 95%."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...model.source import Place
from ...model.values import Value
from ...model.witness import Line, Step
from ..play.random_games import Rate


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Of a difference: whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Bots:
    """`strength` is the simulations for a decision. Bots that have studied search only where the study is silent."""

    kind: Literal["random", "habit", "search", "studied", "solved"]
    strength: int = 0
    rounds: int = 0  # of the study


@dataclass(frozen=True)
class Level:
    """Games in which all sides are as strong."""

    bots: Bots
    games: int
    sides: Mapping[str, Estimate]


@dataclass(frozen=True)
class Duel:
    """The strongest bot takes each seat in turn, and weaker ones take the others."""

    against: Bots
    games: int
    result: Estimate  # of the strong bot
    gain: Estimate  # over its result among equals


@dataclass(frozen=True)
class Worth:
    """What a side loses if it may not use something while it has any other move; or gains by a starting choice."""

    kind: Literal["action", "pick", "choice"]
    name: str  # as in `bet`, `play (card = King)` or `kit[Red] = Axe`
    action: str = ""
    pick: str = ""
    value: Value | None = None
    chosen: Rate | None = None  # of the decisions in which it could be taken or left, and that mattered
    worth: Estimate | None = None  # the mean over the sides that use it
    sides: Mapping[str, Estimate] = field(default_factory=dict)
    games: int = 0  # for each side


@dataclass(frozen=True)
class HalfTime:
    """Of the games with one leader after half their moves: those that it won, alone, by its payoff."""

    score: str
    low_leads: bool
    games: int
    won: Rate


@dataclass(frozen=True)
class Mishap:
    """The referee has replayed the line. Where it halts, the last move is the one at fault, and has no step."""

    ending: Literal["halted", "stuck", "undefined"]
    reason: str
    rule: str
    place: Place
    line: Line
    steps: tuple[Step, ...]
    halting: Step | None = None  # the move at fault, for its words


@dataclass(frozen=True, kw_only=True)
class BalanceResult:
    games: int
    asked: int
    seed: int
    payoff: str  # what the sides play for, in words
    is_chance: bool = False  # every payoff was 0 or 1
    bots: Bots | None = None
    sides: Mapping[str, Estimate] = field(default_factory=dict)  # of the payoff
    wins: Mapping[str, Rate] = field(default_factory=dict)  # the games in which a side alone had the highest
    scores: Mapping[str, Estimate] = field(default_factory=dict)
    score: str = ""
    moves: Estimate | None = None  # in the games that ended
    lengths: Mapping[int, int] = field(default_factory=dict)
    endings: Mapping[str, Rate] = field(default_factory=dict)
    levels: tuple[Level, ...] = ()  # from random play up to `bots`
    still_moving: bool | None = None  # whether the last two levels clearly differ
    duels: tuple[Duel, ...] = ()
    worths: tuple[Worth, ...] = ()
    worth_bots: Bots | None = None
    never_chosen: tuple[str, ...] = ()
    half_time: HalfTime | None = None
    faults: tuple[Mishap, ...] = ()
    assumptions: tuple[str, ...] = ()
    cut_short: tuple[str, ...] = ()  # sentences
    stop: str = ""  # why some of the games that were planned were not played

    def status(self) -> int:
        """The exit status: 1 if a fault was met; else 3 if time ran out before the seats' games were played; else 0."""
        return 1 if self.faults else 3 if self.games < self.asked or not self.games else 0

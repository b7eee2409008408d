"""What a designer asks of a rulebook."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, get_args

from .expressions import TRUE, Expr
from .rules import Entry
from .values import Value

Question = Literal["always", "never", "possible", "max", "min", "values", "count", "odds", "mean"]
QUESTIONS: tuple[Question, ...] = get_args(Question)
YES_OR_NO = QUESTIONS[:3]
Answer = Value | tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Claim(Entry):
    kind: Question
    subject: Expr
    given: Expr = TRUE
    over: tuple[Expr, ...] | None = None  # a whole keyed name has become one expression for each cell
    at_end: bool = False
    player: Value | None = None
    expect: Answer | None = None
    tolerance: Fraction | None = None  # of odds or a mean: proved bounds this close are an answer
    scene: str | None = None
    order: tuple[Value, ...] = ()  # where the subject is a member: the members from least to greatest

"""What a designer asks of a rulebook."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, get_args

from .expressions import TRUE, Clause, Expr
from .rules import Entry
from .values import Value, show

Question = Literal["always", "never", "possible", "max", "min", "values", "count", "odds", "mean"]
QUESTIONS: tuple[Question, ...] = get_args(Question)
YES_OR_NO = QUESTIONS[:3]
Item = Value | tuple[Value, ...]  # one of `values`
Answer = Value | tuple[Item, ...]


@dataclass(frozen=True)
class Cases:
    """The `for` of a claim. The condition and `given` read the names of the clauses."""

    clauses: tuple[Clause, ...]
    condition: Expr
    given: Expr = TRUE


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
    cases: Cases | None = None  # the subject then speaks of all cases at once
    orders: tuple[tuple[Value, ...], ...] = ()  # for `values` of a tuple, whose parts are `over`: the order of each

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.given, self.subject, *(self.over or ())


def show_item(item: Item) -> str:
    return f"({', '.join(map(show, item))})" if isinstance(item, tuple) else show(item)

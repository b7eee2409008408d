"""A move and what came of it, as people read them."""

from collections.abc import Iterable, Iterator, Sequence

from ...model.values import Value, show, show_side
from ...model.witness import Line, Step, rolling
from .terminal import paragraph

_WIDEST = 84  # of the moves in a table


def step_words(step: Step, rolls: bool = True) -> str:
    """The move in the game's words, with its rolls and the name of its result."""
    return step.told + rolling(step.move) * rolls + (f": {step.result}" if step.result else "")


def unplayed(line: Line, steps: Sequence[Step], halting: Step | None) -> list[Step]:
    """The last move of a line, if it is a fault or not legal."""
    return [halting or Step(move, {}) for move in line.moves[len(steps) :]]


def by_words(by: Value | None, told: str) -> str:
    return told if by is None else f"{show_side(by)}: {told}"


def only_side(sides: Iterable[Value | None]) -> Value | None:
    """The side that makes every move, which then need be named only once."""
    first, *others = set(sides) or {None}
    return None if others else first


def of_side(side: Value | None) -> str:
    return "" if side is None else f" of {show_side(side)}"


def runs(values: Sequence[Value]) -> list[str]:
    """Whole numbers that follow one another are given by their ends."""
    spans: list[list[Value]] = []
    for value in values:
        if spans and type(value) is int and type(last := spans[-1][-1]) is int and value == last + 1:
            spans[-1].append(value)
        else:
            spans.append([value])
    return [each for span in spans for each in ([f"{span[0]} to {span[-1]}"] if span[2:] else map(show, span))]


def table(title: str, heads: Sequence[str], rows: Sequence[tuple[int, str, Sequence[str]]]) -> Iterator[list[str]]:
    """The lines of its heading, and then of each numbered move with its figures. An empty column is left out."""
    digits = max(len(str(number)) for number, _, _ in rows)
    texts = [
        paragraph(f"{number}. {text}", digits - len(str(number)), len(str(number)) + 2) for number, text, _ in rows
    ]
    width = min(max(len(title), *(len(each[-1]) for each in texts)), _WIDEST)
    used = [at for at in range(len(heads)) if any(figures[at] for _, _, figures in rows)]
    sizes = [max(len(heads[at]), *(len(figures[at]) for _, _, figures in rows)) for at in used]
    for lines, figures in zip([paragraph(title) or [""], *texts], [heads, *(row[2] for row in rows)], strict=True):
        cells = "".join(f"  {figures[at]:>{size}}" for at, size in zip(used, sizes, strict=True))
        lines += [""] * (len(lines[-1]) > width and bool(cells.strip()))
        yield [*lines[:-1], f"{lines[-1]:<{width}}{cells}".rstrip()]

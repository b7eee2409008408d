"""Lists of results that each have a range of rolls, as Foundry and Datasworn keep them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .nodes import Node, fields, get, items, words
from .objects import Row, flattened

_ENDS = (("min", "max"), ("floor", "ceiling"), ("from", "to"), ("low", "high"))
_ROLLS = ("range", "roll", "rolls", *(end for ends in _ENDS for end in ends))
_RESULTS = ("text", "result", "name", "description", "documentUuid", "documentId", "resultId")
_ORACLE_EXTRAS = ("id", "icon", "color", "embed_table", "summary", "quest_starter", "detail")
_DICE = re.compile(r"(?!1d66$)\d*d\d+(( ?\+ ?\d*d\d+)*| ?[-+] ?\d+)", re.IGNORECASE)
_MOST_JOINED = 1000


def roll_rows(results: Sequence[Node], owner: Node | None, key: str, in_oracles: bool) -> list[Row] | None:
    """`owner` is the object that has the results under `key`. The first column is headed by the die."""
    spans = [span and (_whole(span[0]), _whole(span[1])) for span in map(_span, results)]
    known = [span for span in spans if span]
    formula = words(owner, "formula", "dice", "die", "roll")
    is_foundry = key == "results" and any(get(each, "range") for each in results[:5])
    is_oracle = in_oracles and key.lower() in ("rows", "table")
    if len(known) * 2 < len(results) or not (formula or is_foundry or is_oracle or _follow_on(known)):
        return None
    heading = _heading(formula or ("1d100" if is_oracle else ""))
    kept = [
        (span, each) for span, each in zip(spans, results, strict=True) if span and (span[0].value or span[1].value)
    ]
    if is_foundry:
        rows = [{heading: _roll(*span), "text": _result(each)} for span, each in kept]
        return _joined(rows, [_numbers(span) for span, _ in kept], heading)
    cells = [{name: node for name, node in flattened(each).items() if not _is_roll(name)} for _, each in kept]
    if in_oracles:  # where all but the texts are for the program that shows them
        shared = {name for name in cells[0] if all(name in each for each in cells)} if cells else set()
        plain = {name for name in shared if name.isidentifier() and name[0] != "_" and name not in _ORACLE_EXTRAS}
        texts = [name for name in _RESULTS[:2] if any(name in each for each in cells)]
        cells = [{name: node for name, node in each.items() if name in (texts or plain)} for each in cells]
    return [{heading: _roll(*span), **each} for (span, _), each in zip(kept, cells, strict=True)]


def _is_roll(name: str) -> bool:
    return name.lower().partition(".")[0] in _ROLLS


def _span(result: Node) -> tuple[Node, Node] | None:
    """Both ends are empty for a row that is only there to be shown."""
    roll = get(result, *_ROLLS[:3])
    if len(ends := items(roll)) == 2 and all(isinstance(end.value, str) for end in ends):
        return ends[0], ends[1]
    if roll and isinstance(roll.value, str) and not get(result, "range"):
        return roll, roll
    for low, high in _ENDS:
        first, last = (get(roll if fields(roll) else result, end) for end in (low, high))
        if first and isinstance(first.value, str) and isinstance((last := last or first).value, str):
            return first, last
    return None


def _whole(end: Node) -> Node:
    """Some programs write every number with a point."""
    return end._replace(value=str(end.value)[:-2]) if re.fullmatch(r"-?\d+\.0", str(end.value)) else end


def _numbers(span: tuple[Node, Node]) -> range | None:
    low, high = (str(end.value) for end in span)
    return range(int(low), int(high) + 1) if re.fullmatch(r"-?\d{1,9} -?\d{1,9}", f"{low} {high}") else None


def _follow_on(spans: Sequence[tuple[Node, Node]]) -> bool:
    """Unlike the ranges of weapons or the numbers of players, most rolls start where the last one ends."""
    runs = [run for span in spans if span[0] is not span[1] and (run := _numbers(span)) is not None]
    return len(runs) > 1 and sum(run.stop == later.start for run, later in pairwise(runs)) * 2 >= len(runs) - 1


def _heading(formula: str) -> str:
    """A formula with more in it than dice and a number, or with a true 66-sided die, names no die of ours."""
    return formula.strip() if _DICE.fullmatch(formula.strip()) else "Roll"


def _roll(low: Node, high: Node) -> Node:
    return low if low.value == high.value or not high.value else low._replace(value=f"{low.value}..{high.value}")


def _result(result: Node) -> Node:
    said = (node for name in _RESULTS if words(result, name) and (node := get(result, name)))
    picture = get(result, "img") if not words(result, "img").startswith("icons/svg/") else None
    return next(said, None) or picture or get(result, *_RESULTS) or result._replace(value="")


def _joined(rows: list[Row], runs: Sequence[range | None], heading: str) -> list[Row]:
    """Foundry draws every result whose range holds the roll. Where ranges overlap throughout, that is the design."""
    whole = [run for run in runs if run]
    if len(whole) < len(rows) or not 1 < len(rows) <= _MOST_JOINED:
        return rows
    cuts = sorted({end for run in whole for end in (run.start, run.stop)})
    parts = [(range(low, high), [n for n, run in enumerate(whole) if low in run]) for low, high in pairwise(cuts)]
    shared = sum(len(part) for part, drawn in parts if len(drawn) > 1)
    if shared * 2 <= sum(len(part) for part, drawn in parts if drawn):
        return rows
    return [
        {
            heading: rows[drawn[0]][heading]._replace(value=f"{part.start}..{part.stop - 1}"),
            "text": rows[drawn[0]]["text"]._replace(value=" + ".join(str(rows[n]["text"].value) for n in drawn[:20])),
        }
        for part, drawn in parts
        if drawn
    ]

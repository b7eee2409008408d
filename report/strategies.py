"""A way to play a game with secrets, as advice and as JSON."""

from collections.abc import Iterator, Mapping, Sequence

from ..model.piles import Cards
from ..model.values import Cell, Number, Value, listing, show, show_cell
from ..model.witness import show_bindings
from ..queries.common.policy import Policy
from ..queries.common.strategies import Event, MixedDecision, Sighting
from .as_json import Json, fields_json, value_json
from .terminal import paragraph
from .words import counted, percent, show_cells

_FEW_DECISIONS = 24
_FEW_MOVES = 12
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def strategy_lines(policy: Policy) -> list[str]:
    """The likeliest decisions, each side's together, and earlier ones first."""
    shown, lines = policy.strategies[:_FEW_DECISIONS], list[str]()
    for side, own in by_side(shown):
        lines += [] if side is None else [f"{show(side)}:"]
        for each in own:
            lines += paragraph(advice_words(each), 2 * (side is not None), 2)
    if rest := len(policy.strategies) - len(shown):
        unlisted = ", and more that are not listed" * (not policy.complete)
        lines.append(f"({counted(rest, 'less likely decision')} in --json{unlisted})")
    elif shown and not policy.complete:
        lines.append("Later and less likely decisions are not listed.")
    return lines


def by_side(decisions: Sequence[MixedDecision]) -> Iterator[tuple[Value | None, list[MixedDecision]]]:
    for side in dict.fromkeys(each.by for each in decisions):
        own = (each for each in decisions if each.by == side)
        yield side, sorted(own, key=lambda each: (bool(each.start.cells), len(each.history)))


def advice_words(decision: MixedDecision) -> str:
    return f"{where_words(decision)}: {_moves(decision)}"


def where_words(decision: MixedDecision) -> str:
    where = ", ".join(_circumstances(decision))
    return f"{where[:1].upper()}{where[1:] or 'At first'}"


def _circumstances(decision: MixedDecision) -> Iterator[str]:
    facts, hands = decision.facts, decision.hands[:1] if len(decision.hands) == 1 else ()
    for hand in hands:
        cards = facts.cells[hand]
        assert isinstance(cards, Cards)
        yield f"holding {listing(f'the {show(card)}' for card in cards.items) or 'nothing'}"
    if rest := _sighting({cell: value for cell, value in facts.cells.items() if cell not in hands}, facts.sizes):
        yield f"with {rest}"
    events = [said for each in decision.history if (said := _event(each, decision))]
    if earlier := _gone(decision.start, decision):
        yield f"from {earlier}"
    if events:
        yield f"after {'; '.join(events)}"


def _sighting(cells: Mapping[Cell, Value], sizes: Mapping[Cell, int]) -> str:
    counts = (f"{size} in {show_cell(cell)}" for cell, size in sizes.items())
    return ", ".join(filter(None, (show_cells(cells), *counts)))


def _gone(seen: Sighting, decision: MixedDecision) -> str:
    """What was seen, and no longer stands among the facts."""
    facts = decision.facts
    cells = {cell: value for cell, value in seen.cells.items() if facts.cells.get(cell) != value}
    return _sighting(cells, {cell: size for cell, size in seen.sizes.items() if facts.sizes.get(cell) != size})


def _event(event: Event, decision: MixedDecision) -> str:
    news = _gone(event.news, decision)
    if event.is_routine and not news:
        return ""
    whose = "" if event.by is None else f"{show(event.by)}'s "
    rolled = f", rolling {show_bindings(event.move.roll)}" if event.move and event.move.roll else ""
    return f"{whose}{event.told}{rolled}" + f", seeing {news}" * bool(news)


def _moves(decision: MixedDecision) -> str:
    moves, chances = [each.move for each in decision.moves], [each.chance for each in decision.moves]
    said, lead = [each.told for each in decision.moves], ""
    if len(moves) == 1:
        return said[0]
    if len({each.action for each in moves}) == 1 and said == list(map(str, moves)):
        said, lead = [f"({show_bindings(each.pick)})" for each in moves], f"{moves[0].action} "
    if len(set(chances)) == 1:
        return f"{lead}{_some(said, ' or ')}, equally often"
    if len(moves) == 2:
        return f"{lead}{said[1]} {_how_often(chances[1])}; otherwise {said[0]}"
    return lead + _some([f"{each} {_how_often(chance)}" for each, chance in zip(said, chances, strict=True)], "; ")


def _some(moves: Sequence[str], joint: str) -> str:
    return joint.join([*moves[:_FEW_MOVES], *[f"{len(moves) - _FEW_MOVES:,} more"] * (len(moves) > _FEW_MOVES)])


def _how_often(chance: Number) -> str:
    top, bottom = chance.numerator, chance.denominator
    if bottom >= 100:
        return f"{percent(chance)} of the time"
    times, among = (_NUMBERS[each] if bottom < len(_NUMBERS) else str(each) for each in (top, bottom))
    return f"{times} time{'s' * (top > 1)} in {among}"


def strategy_json(decision: MixedDecision) -> Json:
    return {
        **fields_json(decision, "by"),
        "advice": advice_words(decision),
        "facts": _sighting_json(decision.facts),
        "start": _sighting_json(decision.start),
        "history": [
            fields_json(each, "move by told") | {"news": _sighting_json(each.news)} for each in decision.history
        ],
        "moves": [fields_json(each.move, "action pick") | fields_json(each, "told chance") for each in decision.moves],
    }


def _sighting_json(seen: Sighting) -> Json:
    sizes = {f"len({show_cell(cell)})": size for cell, size in seen.sizes.items()}
    return {show_cell(cell): value_json(value) for cell, value in seen.cells.items()} | sizes

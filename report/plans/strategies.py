"""A way to play a game with secrets, as advice and as JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import lcm

from ...model.piles import Cards
from ...model.values import Cell, Number, Value, capitalised, counted, listing, show, show_cell, show_side
from ...model.witness import show_bindings
from ...queries.plans.mixed import Event, MixedDecision, Sighting
from ...queries.plans.policy import Policy
from ..as_json import Json, fields_json, value_json
from ..text.terminal import paragraph
from ..text.words import percent, show_cells

_FEW_DECISIONS = 24
_FEW_MOVES = 12
_FEW_FALSE = 2
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def strategy_lines(policy: Policy) -> list[str]:
    """The likeliest decisions, each side's together, and earlier ones first."""
    shown, lines = policy.strategies[:_FEW_DECISIONS], list[str]()
    for side, own in by_side(shown):
        lines += [] if side is None else [f"{show_side(side)}:"]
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
    return capitalised(", ".join(_circumstances(decision))) or "At first"


def _circumstances(decision: MixedDecision) -> Iterator[str]:
    """A cell that was seen once, and is still so, is told as a fact. Any other is told where it was seen."""
    facts, hands = decision.facts, decision.hands if len(decision.hands) == 1 else ()
    start, *news = (_named(each) for each in (decision.start, *(each.news for each in decision.history)))
    now = _named(facts)
    plain = {cell for cell in now if [each[cell] for each in (start, *news) if cell in each] == [now[cell]]}
    for cards in (facts.cells[each] for each in hands):
        assert isinstance(cards, Cards)
        yield f"holding {listing(f'the {show(card)}' for card in cards.items) or 'nothing'}"
    if told := {cell: now[cell] for cell in now if cell in plain and cell not in hands}:
        yield f"with {_cells(told)}"
    if earlier := {cell: value for cell, value in start.items() if cell not in plain}:
        yield f"from {_cells(earlier)}"
    seen = ({cell: value for cell, value in each.items() if cell not in plain} for each in news)
    if events := [said for said in map(_event, decision.history, seen) if said]:
        yield f"after {'; '.join(events)}"


def _named(seen: Sighting) -> dict[Cell, Value]:
    return {**seen.cells, **{(f"len({show_cell(cell)})", ()): size for cell, size in seen.sizes.items()}}


def _cells(cells: Mapping[Cell, Value]) -> str:
    """Of a keyed name that is false for many, only the others are named."""
    false = Counter(name for (name, key), value in cells.items() if value is False and key)
    many = [name for name, count in false.items() if count > _FEW_FALSE]
    kept = {cell: value for cell, value in cells.items() if value is not False or cell[0] not in many}
    rest = (f"no {'other ' * any(cell[0] == name for cell in kept)}{name}" for name in many)
    return ", ".join(filter(None, (show_cells(kept), *rest)))


def _event(event: Event, news: Mapping[Cell, Value]) -> str:
    if event.is_forced and not (news or event.rolls):
        return ""
    said = event.told if event.by is None else f"{show_side(event.by)}'s {event.told}"
    if event.rolls:
        others = f" (or {counted(len(event.rolls) - 1, 'roll')} to the same effect)" * (len(event.rolls) > 1)
        said += f", rolling {show_bindings(event.rolls[0])}{others}"
    return said + f", seeing {_cells(news)}" * bool(news)


def _moves(decision: MixedDecision) -> str:
    said, chances = [each.told for each in decision.moves], [each.chance for each in decision.moves]
    if len(said) == 1:
        return said[0]
    is_plain = all(each.told.split(" (")[0] == each.move.action for each in decision.moves)
    action = decision.moves[0].move.action
    lead = f"{action} " * all(each.startswith(f"{action} (") for each in said)
    said = [each.removeprefix(lead) for each in said]
    if len(set(chances)) == 1:
        return f"{lead}{_some(said, ' or ' if is_plain else '; or ')}{',' if is_plain else ';'} equally often"
    among = lcm(*(each.denominator for each in chances))
    often = [
        f"{move}{',' * (not is_plain)} {_how_often(each, among)}" for move, each in zip(said, chances, strict=True)
    ]
    return lead + (f"{often[1]}; otherwise {said[0]}" if len(said) == 2 else _some(often, "; "))


def _some(moves: Sequence[str], joint: str) -> str:
    return joint.join([*moves[:_FEW_MOVES], *[f"{len(moves) - _FEW_MOVES:,} more"] * (len(moves) > _FEW_MOVES)])


def _how_often(chance: Number, among: int) -> str:
    if among >= 100:
        return f"{percent(chance)} of the time"
    times, of = (_NUMBERS[each] if chance.denominator < len(_NUMBERS) else each for each in chance.as_integer_ratio())
    return f"{times} time{'s' * (chance.numerator > 1)} in {of}"


def strategy_json(decision: MixedDecision) -> Json:
    return {
        **fields_json(decision, "by"),
        "advice": advice_words(decision),
        "facts": value_json(_named(decision.facts)),
        "start": value_json(_named(decision.start)),
        "history": [
            fields_json(each, "move by told rolls") | {"news": value_json(_named(each.news))}
            for each in decision.history
        ],
        "moves": [fields_json(each.move, "action pick") | fields_json(each, "told chance") for each in decision.moves],
    }

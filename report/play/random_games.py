"""The results of random games, as lines of text and as JSON."""

from collections.abc import Iterator, Mapping

from ...model.values import Number, capitalised, counted, show
from ...model.witness import show_bindings
from ...queries.play.random_games import CONFIDENCE, Mean, RandomGames, Rate, Tally
from ..as_json import Json, fields_json, value_json
from ..text.terminal import paragraph
from ..text.words import decimal
from .playthrough import halt_json, halt_text

_INDENT = "  "
_MOST_VALUES = 20
_FEW_TALLIES = 4


def random_lines(games: RandomGames) -> Iterator[str]:
    """Plain text with no markup."""
    if games.played < games.asked:
        yield f"{capitalised(games.stop)} after {games.played:,} of {games.asked:,} games."
    if not games.played:
        return
    yield f"{counted(games.played, 'random game')} with seed {games.seed}."
    yield f"Every legal move is as likely as any other. These are estimates, with {CONFIDENCE:.0%} intervals."
    names = {"halted": "halted at a fault", "unfinished": f"cut off after {games.max_moves:,} moves"}
    yield from ("", "How play stopped")
    yield from _rows({names.get(ending, ending): rate for ending, rate in games.endings.items() if rate.count})
    for halt, count in games.faults:
        yield from paragraph(f"In {counted(count, 'game')}: {halt_text(halt)}", 2, 2)
    if games.moves and games.moves.value:
        yield f"{_INDENT}Moves in a game that ended: {_mean(games.moves)}"
    same = {}
    for tally in games.tallies:
        seen = [value for value, rate in tally.rates.items() if rate.count]
        if len(games.tallies) > _FEW_TALLIES and len(seen) == 1 and tally.rates[seen[0]].count == games.played:
            same[tally.name] = seen[0]
        elif seen or tally.undefined.count:
            yield from ("", *_tally(tally))
    if same:
        yield from ("", *paragraph(f"The same in every game: {show_bindings(same)}", hanging=2))


def _tally(tally: Tally) -> Iterator[str]:
    yield tally.name + (f": {_mean(tally.mean)}" if tally.mean else "")
    commonest = set(sorted(tally.rates, key=lambda value: -tally.rates[value].count)[:_MOST_VALUES])
    rows = {show(value): rate for value, rate in tally.rates.items() if value in commonest}
    yield from _rows(rows | ({"(undefined)": tally.undefined} if tally.undefined.count else {}))
    if rarer := len(tally.rates) - len(commonest):
        yield f"{_INDENT}and {counted(rarer, 'rarer value')}, which --json lists"


def _rows(rates: Mapping[str, Rate]) -> Iterator[str]:
    names = max(map(len, rates), default=0)
    counts = max((len(f"{rate.count:,}") for rate in rates.values()), default=0)
    for name, rate in rates.items():
        interval = f"({rate.low:.2%} to {rate.high:.2%})"
        yield f"{_INDENT}{name:<{names}}  {rate.count:>{counts},}  {rate.share:>7.2%}  {interval}"


def _mean(mean: Mean) -> str:
    interval = f" ({' to '.join(decimal(end, 3) for end in mean.interval)})" if mean.interval else ""
    return f"mean {decimal(mean.value, 3)}{interval}"


def random_json(games: RandomGames) -> Json:
    return {
        **fields_json(games, "asked played seed"),
        "confidence": CONFIDENCE,
        "endings": {ending: _rate_json(rate) for ending, rate in games.endings.items()},
        "moves": _mean_json(games.moves),
        "tallies": [
            {
                "name": tally.name,
                "values": [{"value": value_json(value), **_rate_json(rate)} for value, rate in tally.rates.items()],
                "undefined": _rate_json(tally.undefined),
                "mean": _mean_json(tally.mean),
            }
            for tally in games.tallies
        ],
        "faults": [{**halt_json(halt), "count": count} for halt, count in games.faults],
    }


def _rate_json(rate: Rate) -> Json:
    return fields_json(rate, "count share low high")


def _mean_json(mean: Mean | None) -> Json | None:
    """As decimals, so that an estimate is not taken for an exact fraction."""
    if mean is None:
        return None
    low, high = mean.interval or (None, None)
    return {"value": _rounded(mean.value), "low": _rounded(low), "high": _rounded(high)}


def _rounded(number: Number | None) -> float | None:
    """A score may be too large for a float."""
    return None if number is None else float(number) if -1e15 < number < 1e15 else round(number)

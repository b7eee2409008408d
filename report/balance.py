"""The result of `balance`, as lines of text and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from math import floor, log10

from ..model.rulebook import Rulebook
from ..model.values import counted, listing
from ..queries.balance.results import BalanceResult, Bots, Estimate, Mishap, Worth
from ..queries.play.random_games import CONFIDENCE, Rate
from .as_json import Json, fields_json, line_json, value_json
from .play.playthrough import title_line
from .text.moves import step_words, unplayed
from .text.terminal import TextLine, heading, paragraph, paragraphs
from .text.witness import show_step
from .text.words import assuming

CAVEAT = (
    f"These are estimates, not proofs. The {CONFIDENCE:.0%} intervals allow for luck, but not for the bots' mistakes."
)
_MOST_WORTHS, _LAST_MOVES = 24, 4


class Words:
    """Of one result. Payoffs are shown as percentages where they are chances."""

    def __init__(self, result: BalanceResult) -> None:
        self._result = result
        widest = max((each.high - each.low for each in result.sides.values()), default=1.0)
        largest = max((abs(each.mean) for each in result.sides.values()), default=1.0)
        self._places = max(0, min(6, 1 - floor(log10(max(widest, largest / 1000) or 1))))

    def amount(self, number: float, sign: str = "") -> str:
        if self._result.is_chance:
            return f"{number:{sign}z.1%}"
        return f"{number:{sign}z,.{self._places}f}" if abs(number) < 1e15 else f"{number:{sign}.3g}"

    def payoff(self, estimate: Estimate, sign: str = "") -> str:
        mean, low, high = (self.amount(each, sign) for each in (estimate.mean, estimate.low, estimate.high))
        return f"{mean} ({low} to {high})"

    @staticmethod
    def rate(rate: Rate) -> str:
        return f"{rate.share:.1%} ({rate.low:.1%} to {rate.high:.1%})"

    @staticmethod
    def plain(estimate: Estimate) -> str:
        same = round(estimate.low, 1) == round(estimate.high, 1)
        return f"{estimate.mean:,.1f}" + f" ({estimate.low:,.1f} to {estimate.high:,.1f})" * (not same)

    @staticmethod
    def bots(bots: Bots) -> str:
        return {
            "random": "random play",
            "habit": "play by habit",
            "search": f"search, {bots.strength:,} simulations a move",
            "studied": f"a study of {bots.rounds:,} rounds",
            "solved": "a study of every situation",
        }[bots.kind]

    @property
    def method(self) -> str:
        result = self._result
        bots = f" The bots rely on {self.bots(result.bots)}." if result.bots and result.bots.strength > 1 else ""
        bots = bots or (f" The bots: {self.bots(result.bots)}." if result.bots else "")
        return f"{counted(result.games, 'game')} with seed {result.seed}. Each side plays for {result.payoff}.{bots}"

    @property
    def verdict(self) -> str:
        named = ((f"Side {name}" if name.isdigit() else name, each) for name, each in self._result.sides.items())
        ranked = sorted(named, key=lambda pair: -pair[1].mean)
        if len(ranked) < 2:
            return "".join(f"The player can expect about {self.amount(each.mean)}." for _, each in ranked)
        ahead = [name for name, each in ranked if each.high >= ranked[0][1].low]
        if len(ahead) == len(ranked):
            return "No seat is clearly favoured."
        behind = [name for name, each in ranked if each.low <= ranked[-1][1].high and name not in ahead]
        worst = f", and {listing(behind)} {'fares' if len(behind) == 1 else 'fare'} worst" * (
            len(ranked) > 2 and 0 < 2 * len(behind) <= len(ranked)
        )
        return f"{listing(ahead)} {'seems' if len(ahead) == 1 else 'seem'} favoured{worst}."

    @property
    def length(self) -> str:
        moves, lengths = self._result.moves, self._result.lengths
        if moves is None:
            return "No game ended."
        if len(lengths) == 1:
            return f"Every game lasts {counted(min(lengths), 'move')}."
        return (
            f"A game lasts {self.plain(moves)} moves: the shortest {min(lengths):,}, and the longest {max(lengths):,}."
        )

    @property
    def endings(self) -> str:
        names = {"halted": "halted at a fault", "stuck": "got stuck"}
        said = [f"{rate.count:,} {names[n]}" for n, rate in self._result.endings.items() if rate.count and n in names]
        return f"Of the games, {listing(said)}. Those count 0." if said else ""

    @property
    def half_time(self) -> str:
        if not (half := self._result.half_time):
            return ""
        leader = f"The leader at half-time, by {'the lowest ' * half.low_leads}`{half.score}`,"
        return f"{leader} wins {self.rate(half.won)} of the {counted(half.games, 'game')} that had one."

    @property
    def trend(self) -> str:
        result = self._result
        if result.still_moving is None:
            return ""
        if result.bots and result.bots.kind == "solved":
            return "The strongest bots have worked through the whole game, so more effort would not move the figures."
        if result.still_moving:
            return "The figures still move as the bots get stronger, so better players may find another balance."
        return "The last step up in strength did not clearly move the figures."

    @property
    def duels(self) -> list[str]:
        return [
            f"Against {self.bots(duel.against)}, the strongest bot gets {self.payoff(duel.result)}: "
            f"{self.payoff(duel.gain, '+')} on its result among equals, over {counted(duel.games, 'game')}."
            for duel in self._result.duels
        ]

    @property
    def moves(self) -> list[Worth]:
        """Those that were measured, the dearest first."""
        measured = [(each.worth.mean, each) for each in self._result.worths if each.worth and each.kind != "choice"]
        return [each for _, each in sorted(measured, key=lambda pair: -pair[0])]

    @property
    def choices(self) -> list[tuple[str, str, Estimate]]:
        """Each with a side, the largest effect first."""
        rows = [(w.name, side, e) for w in self._result.worths if w.kind == "choice" for side, e in w.sides.items()]
        return sorted(rows, key=lambda row: (not row[2].is_clear, -abs(row[2].mean)))

    @property
    def banning(self) -> str:
        bots, games = self._result.worth_bots, max((each.games for each in self.moves), default=0)
        how = f"{counted(games, 'game')} for each side, by {self.bots(bots)}" if bots else ""
        return f"What a side loses if it may not use this while it has another move ({how})."

    @property
    def never(self) -> str:
        names = self._result.never_chosen
        return f"Never chosen where the choice mattered: {listing(names, most=30)}." if names else ""

    @staticmethod
    def fault(mishap: Mishap) -> str:
        return f"{mishap.reason} ({mishap.place})." if str(mishap.place) else f"{mishap.reason}."

    @staticmethod
    def fault_moves(mishap: Mishap) -> list[str]:
        steps = [*map(show_step, mishap.steps), *map(step_words, unplayed(mishap.line, mishap.steps, mishap.halting))]
        return [f"{number}. {each}" for number, each in enumerate(steps, 1)]


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        yield "  ".join(["", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])


def balance_lines(result: BalanceResult, rulebook: Rulebook, *, is_saved: bool = False) -> Iterator[TextLine]:
    words = Words(result)
    yield title_line(rulebook)
    if not result.games:
        yield from paragraphs(result.cut_short)
        return
    yield from paragraphs([words.method, CAVEAT, *assuming(result.assumptions)])
    yield from heading(f"Seats. {words.verdict}")
    columns: dict[str, Mapping[str, str]] = {
        "Payoff": {name: words.payoff(each) for name, each in result.sides.items()},
        "Ends alone on top": {name: words.rate(each) for name, each in result.wins.items() if not result.is_chance},
        f"Final {result.score}": {name: words.plain(each) for name, each in result.scores.items()},
    }
    shown = {title: cells for title, cells in columns.items() if cells}
    yield from _table([["", *shown], *([n, *(c.get(n, "") for c in shown.values())] for n in result.sides)])
    yield from paragraphs([words.length, words.endings, words.half_time], 2, 2)
    if len(result.levels) > 1 or result.duels:
        yield from heading("Skill")
        rows = [
            [words.bots(level.bots), f"{level.games:,}", *(_brief(words, each) for each in level.sides.values())]
            for level in result.levels
        ]
        yield from _table([["All sides by", "Games", *result.sides], *rows])
        yield from paragraphs([words.trend, *words.duels], 2, 2)
    yield from _worth_lines(words)
    if result.faults:
        yield from heading("Faults that the bots met")
        for mishap in result.faults:
            yield from paragraph(words.fault(mishap), 2, 2)
            moves = words.fault_moves(mishap)
            yield from paragraphs(["..."] * (len(moves) > _LAST_MOVES) + moves[-_LAST_MOVES:], 4, 3)
        yield from ["  --save FOLDER writes each as a record for `play --replay`."] * (not is_saved)
    if result.cut_short:
        yield from (*heading("Cut short"), *paragraphs(result.cut_short, 2, 2))


def _brief(words: Words, estimate: Estimate) -> str:
    reach = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    return f"{words.amount(estimate.mean)} ±{words.amount(reach).removesuffix('%')}"


def _worth_lines(words: Words) -> Iterator[TextLine]:
    if words.moves or words.never:
        yield from heading("Worth of moves")
    if moves := words.moves:
        yield from paragraph(words.banning, 2, 2)
        shown = moves if len(moves) <= _MOST_WORTHS else moves[: _MOST_WORTHS - 4] + moves[-4:]
        rows = [[w.name, f"{w.chosen.share:.1%}", words.payoff(w.worth, "+")] for w in shown if w.chosen and w.worth]
        yield from _table([["", "Chosen", "Worth"], *rows])
        yield from [f"  --json and --html have {len(moves) - len(shown):,} more."] * (len(moves) > len(shown))
    yield from paragraph(words.never, 2, 2)
    if choices := words.choices:
        yield from heading("Worth of starting choices")
        yield "  A side's payoff in the games that began so, less its payoff in the others."
        yield from _table(
            [[f"{name}, to {side}", words.payoff(each, "+")] for name, side, each in choices[:_MOST_WORTHS]]
        )
        yield from [f"  --json and --html have {len(choices) - _MOST_WORTHS:,} more."] * (len(choices) > _MOST_WORTHS)


def _plain(part: object) -> object:
    if isinstance(part, Mapping):
        return {str(name): _plain(each) for name, each in part.items()}
    return asdict(part) if isinstance(part, Estimate | Rate | Bots) else part


def _fields(result: object, names: str) -> Json:
    return {name: _plain(getattr(result, name)) for name in names.split()}


def balance_json(result: BalanceResult) -> Json:
    half = result.half_time
    return {
        "estimate": True,
        "confidence": CONFIDENCE,
        **_fields(result, "games asked seed payoff bots sides wins score scores moves lengths endings"),
        "levels": [_fields(each, "bots games sides") for each in result.levels],
        "still_moving": result.still_moving,
        "duels": [_fields(each, "against games result gain") for each in result.duels],
        "worths": [
            {**_fields(each, "kind name action pick chosen worth sides games"), "value": value_json(each.value)}
            for each in result.worths
        ],
        **_fields(result, "worth_bots never_chosen"),
        "half_time": half and _fields(half, "score low_leads games won"),
        "faults": [
            {
                **fields_json(each, "ending reason rule"),
                "file": each.place.file,
                "line": each.place.line,
                "record": line_json(each.line, each.steps, each.halting),
            }
            for each in result.faults
        ],
        **_fields(result, "assumptions cut_short stop"),
    }

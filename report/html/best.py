"""The answers of `best` as the page gives them, with the lines that can be stepped through on the board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.values import Number
from ...model.witness import Line
from ...queries.best.main_line import main_line
from ...queries.best.results import Answer, BestResult
from .board.boards import Boards
from .plans import Listing, line_listing, plan_listings

PLANS = {"target": "The plan for the target", "mean": "The plan for the best mean", "certain": "The safe plan"}


@dataclass(frozen=True)
class Told:
    """A plan, or one line with the kindest dice. `show` is the board's number for the first listing."""

    title: str
    listings: Sequence[Listing]
    show: int | None = None
    same_as: str | None = None  # an earlier answer with this very plan


def told(best: BestResult, position: Position, boards: Boards) -> dict[str, list[Told]]:
    """For each answer, the one that a player most likely came for first."""
    rulebook, found = position.starting_here(), dict[str, list[Told]]()
    for name in dict.fromkeys((best.lead, *PLANS, "highest")):
        if name == "highest":
            found[name] = list(_lines(best, rulebook, boards))
        elif answer := best.answers.get(name):
            same = next((other for other in found if _is_alike(best.answers[other], answer)), None)
            listings = [] if same else plan_listings(answer.policy, name == "target")
            show = None
            if listings and (replayed := main_line(best, answer, position)):
                show = boards.line(rulebook, PLANS[name], *replayed, _captions(listings[0]))
            found[name] = [Told(PLANS[name], listings, show, same)]
    if not boards.shows and best.highest.verdict != "undefined":
        boards.line(rulebook, "The position", Line(position.setup), ())
    return found


def starting_score(best: BestResult) -> Number | None:
    scores = [line.start for line in best.highest.lines[:1]]
    scores += [each.policy.decisions[n - 1].score for each in best.answers.values() for n, _ in each.policy.starts]
    return scores[0] if len(set(scores)) == 1 else None


def _lines(best: BestResult, rulebook: Rulebook, boards: Boards) -> Iterator[Told]:
    for rank, line in enumerate(best.highest.lines):
        title, listing = f"{'Next best' if rank else 'The best line'}: {line.score}", line_listing(line)
        steps = [each.step for each in line.steps]
        yield Told(title, [listing], boards.line(rulebook, title, line.line, steps, _captions(listing)))


def _is_alike(first: Answer, second: Answer) -> bool:
    ways = [{(frozenset(d.facts.items()), str(d.move)) for d in each.policy.decisions} for each in (first, second)]
    return bool(ways[0]) and ways[0] == ways[1] and first.choices == second.choices


def _captions(listing: Listing) -> list[str]:
    start = listing.rows[0].before if listing.rows else None
    scores = [
        f". Score {row.total}{f' ({row.points})' * bool(row.points)}" * (row.total is not None) for row in listing.rows
    ]
    moves = [row.move + score for row, score in zip(listing.rows, scores, strict=True)]
    return ["" if start is None else f"Score {start}", *moves]

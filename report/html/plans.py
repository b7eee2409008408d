"""A plan as tables, with every decision that it holds: the main line first, and then the lines that leave it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...model.values import Number, Value
from ...queries.best.results import BestLine
from ...queries.plans.contest import Contest
from ...queries.plans.policy import Branch, Decision, Policy
from ..best import move_words
from ..plans.lines import result_words, worth_words
from ..plans.policy import contest_words, first_move_worth
from ..text.witness import some_cells
from ..text.words import percent, signed


@dataclass(frozen=True)
class Otherwise:
    """Another result of a move, and the number of the row with which play goes on."""

    text: str
    then: int | None = None


@dataclass(frozen=True)
class Row:
    number: int
    by: Value | None
    move: str
    before: Number | None  # the score
    total: Number | None
    chance: Number
    others: Sequence[Otherwise] = ()

    @property
    def points(self) -> str:
        if self.before is None or self.total is None or self.total == self.before:
            return ""
        return signed(self.total - self.before)


@dataclass
class Listing:
    title: str
    rows: list[Row] = field(default_factory=list)
    ending: Otherwise | None = None


def line_listing(line: BestLine) -> Listing:
    scores = [line.start, *(each.total for each in line.steps)]
    rows = [Row(n, s.by, move_words(s), scores[n - 1], s.total, s.chance) for n, s in enumerate(line.steps, 1)]
    return Listing("", rows)


def plan_listings(policy: Policy, is_chance: bool) -> list[Listing]:
    """`is_chance` says that the worths are chances."""
    rows: dict[int, int] = {}  # the row of each decision
    lines: list[tuple[str, list[int]]] = []

    def take(title: str, start: int) -> None:
        line, number = [], start
        while number not in rows:
            rows[number] = len(rows) + 1
            line.append(number)
            decision = policy.decisions[number - 1]
            number = decision.branches[decision.main].then or number
        lines.extend([(title, line)] if line else [])

    for number, chance in policy.starts if policy.decisions else ():
        take(
            "" if chance == 1 else f"With {some_cells(policy.decisions[number - 1].facts)} ({percent(chance)})", number
        )
    for _, line in lines:  # which grows
        for number in line:
            for branch in policy.decisions[number - 1].branches:
                if branch.then:
                    take(f"After {rows[number]} ({result_words(policy.decisions[number - 1], branch)})", branch.then)
    listings = []
    for title, line in lines:
        last = policy.decisions[line[-1] - 1]
        ending = _otherwise("After that", last.branches[last.main], rows, is_chance)
        listings.append(Listing(title, [_row(policy.decisions[n - 1], rows[n], rows, is_chance) for n in line], ending))
    return listings


def _row(decision: Decision, number: int, rows: Mapping[int, int], is_chance: bool) -> Row:
    main = decision.branches[decision.main]
    others = [
        _otherwise(f"If {result_words(decision, each)} ({percent(each.chance)})", each, rows, is_chance)
        for each in decision.branches
        if each is not main
    ]
    if rest := 1 - sum(each.chance for each in decision.branches):
        others.append(Otherwise(f"Other results ({percent(rest)}) are not listed."))
    move = ": ".join(filter(None, (decision.told, result_words(decision, main))))
    return Row(number, decision.by, move, decision.score, main.score, main.chance, others)


def _otherwise(lead: str, branch: Branch, rows: Mapping[int, int], is_chance: bool) -> Otherwise:
    if branch.halts:
        return Otherwise(f"{lead}, there is no way on.")
    if branch.ends:
        return Otherwise(f"{lead}, play ends" + ("." if branch.score is None else f" with {branch.score}."))
    if is_chance and branch.worth == 0 and not branch.then:
        return Otherwise(f"{lead}, no chance is left.")
    noun = "the chance is" if is_chance else "it is worth"
    worth = "" if branch.worth is None else f", {noun} {worth_words(branch.worth, is_chance)}"
    if branch.then:
        return Otherwise(f"{lead}{worth}:", rows[branch.then])
    return Otherwise(f"{lead}{worth}: not listed further.")


def captions(listing: Listing) -> list[str]:
    """For the board: one for the start, and one for each row."""
    start = listing.rows[0].before if listing.rows else None
    scores = [
        f". Score {row.total}{f' ({row.points})' * bool(row.points)}" * (row.total is not None) for row in listing.rows
    ]
    moves = [row.move + score for row, score in zip(listing.rows, scores, strict=True)]
    return ["" if start is None else f"Score {start}", *moves]


def first_moves(policy: Policy, contest: Contest | None, is_chance: bool) -> list[tuple[str, list[str]]]:
    """Each worth with the moves that have it, the best for whoever makes them first. Empty if there is no choice."""
    known = [each for each in policy.first_moves if (each.worth, each.bound) != (None, None)]
    if len(known) < 2 or not policy.decisions:
        return []
    first, groups = policy.decisions[0], dict[str, list[str]]()
    known.sort(
        key=lambda each: (each.worth is not None, each.worth or 0, each.bound or 0), reverse=not first.by_another
    )
    for each in known:
        worth = first_move_worth(each, first, is_chance)
        if contest and each.worth is not None and each.worth == each.bound:
            worth = contest_words(contest, each.worth, is_chance)
        groups.setdefault(worth, []).append(each.told)
    return list(groups.items())

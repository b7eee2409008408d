"""The page of `best`: its answers, with the lines that can be stepped through on the board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.shortening import whole_lists
from ...model.source import NOWHERE
from ...model.values import Number, show
from ...model.witness import Line
from ...queries.best.main_line import main_line
from ...queries.best.results import Answer, BestResult
from .board.boards import Boards
from .board.quantities import says_whose_turn
from .files import files_of
from .plans import Listing, captions, line_listing, plan_listings
from .playing import Playing
from .rendering import render

PLANS = {"target": "The plan for the target", "mean": "The plan for the best mean", "certain": "The safe plan"}
_MOST_FACTS = 4  # of a position, in the page's first sentences
_HIGHEST = {  # by whether there are dice, and other sides
    (False, False): "The highest score",
    (True, False): "With the kindest dice",
    (False, True): "With the others' help",
    (True, True): "With luck, and the others' help",
}


@dataclass(frozen=True)
class Told:
    """A plan, or one line with the kindest dice. `show` is the board's number for the first listing."""

    title: str
    listings: Sequence[Listing]
    show: int | None = None
    same_as: str | None = None  # an earlier answer with this very plan


@whole_lists()
def best_page(best: BestResult, position: Position, playing: Playing, given: str | None = None) -> str:
    """`given` is that of the question, unless the position has it."""
    rulebook, answers = position.rulebook, _told(best, position, playing.boards)
    player = None if best.player is None else show(best.player)
    question = {"score": best.score, "target": best.target_text, "given": given, "player": player}
    asked = {**position.asked, **{name: (text, NOWHERE) for name, text in question.items() if text}}
    position = replace(position, asked=asked)  # so that a saved position asks the same
    for name, plans in answers.items():
        for each in plans:
            plan = None if name == "highest" else best.answers[name].policy
            playing.example(each.show, position, plan, name == "target")
    playing.opening(position)
    firsts = {each.by for answer in best.answers.values() for each in answer.policy.decisions[:1]}
    firsts |= {line.steps[0].by for line in best.highest.lines if line.steps}
    facts = {name: value for (name, key), value in position.values.items() if not key and isinstance(value, str)}
    turns = [facts.pop(name) for name in list(facts) if says_whose_turn(rulebook, rulebook.variables[name])]
    return render(
        "best.html",
        [position.place.file, *files_of(rulebook)],
        best=best,
        position=position,
        told=answers,
        headings=_headings(best, rulebook),
        playing=playing,
        start=_starting_score(best),
        mover=next(iter((firsts - {None} if len(firsts) == 1 else ()) or turns), None),
        facts=list(facts.items())[:_MOST_FACTS],
    )


def _headings(best: BestResult, rulebook: Rulebook) -> dict[str, str]:
    has_dice = bool(rulebook.dice) or any(action.rolls for action in rulebook.actions.values())
    sides = {side for action in rulebook.actions.values() if action.by for side in action.by.type.among or ()}
    return {
        "target": "For the target",
        "mean": "With best play" if best.contest or not has_dice else "For the best mean",
        "certain": "Whatever the dice" if has_dice else "For certain",
        "highest": _HIGHEST[has_dice, len(sides) > 1],
    }


def _told(best: BestResult, position: Position, boards: Boards) -> dict[str, list[Told]]:
    """For each answer, the one that a player most likely came for first."""
    rulebook, found = position.starting_here(), dict[str, list[Told]]()
    setup = {**(best.highest.lines[0].line.setup if best.highest.lines else {}), **position.setup}
    for name in dict.fromkeys((best.lead, *PLANS, "highest")):
        if name == "highest":
            found[name] = list(_lines(best, rulebook, boards))
        elif answer := best.answers.get(name):
            same = next((other for other in found if _is_alike(best.answers[other], answer)), None)
            listings = [] if same else plan_listings(answer.policy, name == "target")
            title, shown = "The best play" if best.contest and name == "mean" else PLANS[name], None
            if listings and (replayed := main_line(rulebook, answer.policy, {**setup, **answer.choices})):
                shown = boards.line(rulebook, title, *replayed, captions(listings[0]))
            found[name] = [Told(title, listings, shown, same)]
    if not boards.shows and best.highest.verdict != "undefined":
        boards.line(rulebook, "The position", Line(position.setup), ())
    return found


def _starting_score(best: BestResult) -> Number | None:
    scores = [line.start for line in best.highest.lines[:1]]
    scores += [each.policy.decisions[n - 1].score for each in best.answers.values() for n, _ in each.policy.starts]
    return scores[0] if len(set(scores)) == 1 else None


def _lines(best: BestResult, rulebook: Rulebook, boards: Boards) -> Iterator[Told]:
    for rank, line in enumerate(best.highest.lines):
        lead = "Next best" if rank else "The best line" + " so far" * (best.highest.verdict != "proved")
        title, listing = f"{lead}: {line.score}", line_listing(line)
        steps = [each.step for each in line.steps]
        yield Told(title, [listing], boards.line(rulebook, title, line.line, steps, captions(listing)))


def _is_alike(first: Answer, second: Answer) -> bool:
    ways = [{(frozenset(d.facts.items()), str(d.move)) for d in each.policy.decisions} for each in (first, second)]
    return bool(ways[0]) and ways[0] == ways[1] and first.choices == second.choices

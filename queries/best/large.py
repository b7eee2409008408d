"""The searches that join the portfolio of `best` once a game has proved too large to list in Python."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...executor.compiler.values import Unsupported
from ...model import expressions as e
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...solver.analysis.intervals import can_be_undefined, limits_of
from ...solver.engines.native.alpha_beta import doubts_about
from ...solver.engines.stochastic.unfolding import Opening
from ...solver.portfolio import Search, Steps, patiently, resumable
from .ahead import Add, Ahead, end_of
from .compiled import Compiled
from .faults import Faults
from .question import Question
from .results import Answer
from .searched import Searched
from .standing import Standing


def add_searches(
    searched: Searched, openings: Sequence[Opening], standing: Standing, faults: Faults, add: Add, budget: Budget
) -> bool:
    """Gives whether the rules could be compiled."""
    question, play, tuning = searched.question, searched.engine.play, budget.tuning
    assert play is not None
    if limits := limits_of(question.played, question.score):
        standing.offer("highest", Answer("unknown", bound=limits[1]))
    doubts = list(_doubts(question, play.rulebook))
    standing.is_doubtful = bool(doubts)
    ahead, is_compiled = Ahead(question, play, standing, faults, add), True
    try:
        ahead.start(openings, budget)
    except Unsupported:
        is_compiled = False
    lower = resumable(_ceiling(searched, standing, budget))

    def bound(budget: Budget) -> None:
        ceiling.weight = max(1, tuning.ceiling_weight * ahead.share())
        lower(budget)

    add(ceiling := Search("", bound, tuning.induction_turn), partial(standing.is_open, "highest"))
    if not is_compiled:
        standing.is_doubtful = False
        return False
    add(Search("", partial(_rule_out, doubts, searched, ahead), tuning.question_turn, 4), ahead.must_see_all)
    if not question.has_dice_half_rolled:
        compiled = Compiled(question, play, standing, faults, ahead.share)
        for name in filter(standing.is_open, ("mean", "target")):
            for search in compiled.searches(name, tuning):
                add(search, partial(_is_needed, standing, name))
        certain = Search("", compiled.certain(budget), tuning.native_turn, tuning.native_weight, tuning.native_room)
        add(certain, lambda: standing.is_wanted("certain") and compiled.has_mean)
    return True


def _is_needed(standing: Standing, name: str) -> bool:
    """The certain score is sought below the mean."""
    return standing.is_wanted(name) or (name == "mean" and standing.is_open(name) and standing.is_wanted("certain"))


def _ceiling(searched: Searched, standing: Standing, budget: Budget) -> Steps[None]:
    from ...solver.engines.symbolic.ceilings import first_ceilings, lower_ceilings  # it imports Z3

    def tell(sign: int, most: int) -> None:
        if sign > 0:
            standing.offer("highest", Answer("unknown", bound=most))
        else:
            standing.offer("mean", Answer("unknown", min(0, -most)))

    play, score = searched.engine.play, searched.question.score
    assert play is not None
    yield from patiently(partial(first_ceilings, play.rulebook, score, tell), budget)
    yield from lower_ceilings(play.symbolic, score, searched.scored, tell, budget)


def _doubts(question: Question, book: Rulebook) -> Iterator[e.Expr]:
    """That the score or the target is undefined at some end of play, or that two sides can move at once."""
    yield from doubts_about(book, question.score, question.player)
    if question.goal and can_be_undefined(book, question.goal):
        yield e.all_of(book.ended, e.Not(e.Defined(question.goal)))


def _rule_out(doubts: Sequence[e.Expr], searched: Searched, ahead: Ahead, budget: Budget) -> None:
    for doubt in doubts:
        if example := searched.engine.search(doubt, budget).value:
            ahead.examine(example.line, end_of(searched.engine.rulebook, example.line))
            raise Unfinished("the question may have no value")
    ahead.clear()

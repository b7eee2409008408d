"""The best play from one position: which engine answers which part."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...executor.game import Game
from ...model.expressions import TRUE, Expr
from ...model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import Place, mistake
from ...model.undefined import Fault
from ...model.values import Kind, Value, listing
from ...model.variables import Role
from ...model.witness import Line
from ...solver.engines.stochastic.beam import promising_line
from ...solver.engines.stochastic.best_play import NEVER, bounded
from ...solver.engines.stochastic.unfolding import NoValue, UndefinedSubject, Unfolding
from ..common.assumptions import of_best_play, of_data
from .admission import admit, doubts, refuse_if_impossible
from .faults import Faults
from .listed import listed_highest, listed_outlook, unknown
from .planned import planned_highest, planned_outlook
from .question import Question
from .results import Answer, BestResult, Outlook
from .searched import Search

_TRIAL = 0.5  # seconds of listing between looks at how it is going
_CLOSING_IN = 0.5  # a listing is thought to be nearing its end while less than this part of it is unexplored


def best(
    start: Position | Rulebook,
    *,
    score: str | None = None,
    target: str | None = None,
    given: str | None = None,
    player: str | None = None,
    top: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
) -> BestResult:
    """The best play from a position, or from the start of a game. Raises RulebookError if the position cannot be.

    What is not passed is taken from the position's file. `timeout` is in seconds, for all the answers together.
    """
    position, budget = Position.of(start), Budget.after(timeout)
    flags = {"score": score, "target": target, "given": given, "player": player}
    texts = {name: (text, Place(f"--{name}")) for name, text in flags.items() if text}
    question = _question(position, {**position.asked, **texts}, top)
    admit(question)
    highest, outlook = _answers(question, budget)
    if question.open_cells and highest.verdict == "proved" and not highest.lines:
        refuse_if_impossible(question, budget)
    book, notes = position.rulebook, list(doubts(question))
    if outlook.despite:
        notes.append(f"Answered on what play reaches, despite {listing(outlook.despite)}.")
    return BestResult(
        book.title,
        book.scene,
        question.score.place.quote,
        question.target.place.quote if question.target else None,
        question.needed(highest.lines[0].line.setup) if highest.lines else None,
        highest,
        outlook.certain,
        outlook.mean,
        outlook.target,
        tuple(notes),
        tuple(_assumptions(question)),
    )


def _assumptions(question: Question) -> Iterator[str]:
    book = question.played
    choices = list(dict.fromkeys(name for name, _ in question.open_cells if name in book.choices))
    yield from of_best_play(
        book, question.player, choices, True, f"make {question.score.place.quote} as high as it can be"
    )
    yield from of_data(question.rulebook)


def _question(position: Position, asked: dict[str, tuple[str, Place]], top: int) -> Question:
    book = position.rulebook
    sections = (book.source.written.get(name) for name in ("define", "state", "outcomes", "choices"))
    if "score" not in asked and not any(isinstance(section, dict) and "score" in section for section in sections):
        scenes = f", or name a scene with --in: {', '.join(book.scenes)}" if book.scenes and not book.scene else ""
        raise mistake("Nothing here is called score.", Place(book.file), f"Say what counts with --score{scenes}.")
    parts = {
        name: book.source.expression(text, str(place))
        for name, (text, place) in {"score": ("score", Place("--score")), **asked}.items()
        if name != "player"
    }
    for name, part in parts.items():
        if part.type.kind is Kind.MEMBER:
            raise mistake(
                f"The {name} has to be a number or a condition, and {part.place.quote} is neither.", part.place
            )
    given = parts.get("given", TRUE)
    if any(variable.role in (Role.DICE, Role.STATE) for variable in book.variables_in(given)):
        raise mistake("`given` can limit only the choices.", given.place, "Put dice and state in the position.")
    return Question(position, parts["score"], parts.get("target"), given, _player(book, asked.get("player")), top)


def _player(rulebook: Rulebook, asked: tuple[str, Place] | None) -> Value | None:
    if asked is None and any(action.by for action in rulebook.actions.values()):
        raise mistake("There are sides in this game.", Place(rulebook.file), "Say whose best play with --player.")
    return rulebook.source.claim("best", {"mean": "0", "player": asked[0]}).player if asked else None


def _answers(question: Question, budget: Budget) -> tuple[Answer, Outlook]:
    only_choices = not question.played.actions and question.open_rolls == 1 and bool(question.open_cells)
    faults = Faults(question)
    faults.seek_in_setups(budget.share(0.3), and_starts=only_choices)
    if faults.refusal:
        return faults.refusal, _throughout(question, faults.refusal)
    if only_choices:
        search = Search(question)
        highest = search.highest(budget.share(0.8) if question.target else budget)
        outlook = search.without_luck(highest, budget)
        outlook = replace(outlook, mean=faults.or_halting(outlook.mean))
    else:
        unfolding = Unfolding(question.played, list(filter(None, [question.score, question.goal])), question.player)
        highest, outlook = _in_play(question, unfolding, budget)
        unfolding.allow(NEVER)
        faults.note(unfolding.faults())  # however little was listed, and whichever method answered
        if highest.verdict == "proved" and outlook.mean.verdict == "undefined" and unfolding.frontier:
            faults.seek(question.played, budget)  # the listing stopped where both sides could move
    return faults.allowing(highest), Outlook(
        faults.allowing(outlook.certain),
        faults.allowing(outlook.mean),
        outlook.target and faults.allowing(outlook.target),
        tuple(dict.fromkeys((*outlook.despite, *faults.despite))),
    )


def _in_play(question: Question, unfolding: Unfolding, budget: Budget) -> tuple[Answer, Outlook]:
    limit, unsuited = budget.share(0.5), ""
    try:
        unfolding.lay_out(question.openings(limit), limit)
        if question.rulebook.expansions and not _lists_quickly(unfolding, limit):
            try:
                return _planned(question, unfolding, budget)
            except Unfinished as unfinished:
                unsuited = f", and {unfinished.reason}"
        unfolding.explore(limit)
    except NoValue as cause:
        return _objected(question, cause, budget)
    except Unfinished as unfinished:
        return _unlisted(question, unfolding, Unfinished(unfinished.reason + unsuited), budget)
    return _listed(question, unfolding, budget)


def _listed(question: Question, unfolding: Unfolding, budget: Budget) -> tuple[Answer, Outlook]:
    unfolding.allow(NEVER)
    if not unfolding.openings:
        return Answer("proved"), _throughout(question, Answer("proved"))
    try:
        highest = listed_highest(question, unfolding, budget.share(0.5))
    except Unfinished as unfinished:
        highest = unknown(unfinished)
    return highest, listed_outlook(question, unfolding, budget)


def _lists_quickly(unfolding: Unfolding, budget: Budget) -> bool:
    while True:
        try:
            unfolding.explore(budget.share(0.2, at_most=_TRIAL))
        except Unfinished:
            if budget.seconds_left < _TRIAL or unfolding.is_full or not _is_closing_in(unfolding):
                return False
        else:
            return True


def _is_closing_in(unfolding: Unfolding) -> bool:
    return len(unfolding.frontier) <= _CLOSING_IN * unfolding.size


def _planned(question: Question, unfolding: Unfolding, budget: Budget) -> tuple[Answer, Outlook]:
    """Raises Unfinished where the expansion cannot be seen as a set."""
    from ...solver.engines.expansion.planner import planner

    if len(unfolding.openings) != 1 or question.open_rolls > 1:
        names = listing(dict.fromkeys(name for name, _ in question.open_cells))
        raise Unfinished(f"the faster method for expansions needs the position to give {names}")
    [opening] = unfolding.openings
    setup = question.whole(Line({**opening.choices, **opening.rolls[0]})).setup
    engine = planner(question.rulebook, setup, question.score, budget)
    game = Game(question.rulebook, setup, budget)
    assert not isinstance(game.start, Fault)
    # The planner takes every decision for the player's, and has seen that one side makes them all.
    if any(option.by not in (None, question.player) for option in game.legal_actions(game.start)):
        raise Unfinished("the faster method for expansions needs the player to be the one who expands")
    highest = planned_highest(question, engine, budget.share(0.5))
    return highest, planned_outlook(question, engine, setup, budget)


def _objected(question: Question, cause: NoValue, budget: Budget) -> tuple[Answer, Outlook]:
    refusal = question.undefined(cause)
    if not isinstance(cause, UndefinedSubject):
        return Search(question).highest(budget), _throughout(question, refusal)
    if cause.subject is not question.goal or question.goal is question.score:
        return refusal, _throughout(question, refusal)
    highest, outlook = _answers(replace(question, target=None), budget)
    return highest, replace(outlook, target=refusal)


def _unlisted(question: Question, unfolding: Unfolding, cause: Unfinished, budget: Budget) -> tuple[Answer, Outlook]:
    def between(subject: Expr) -> Answer:
        return unknown(bounded(unfolding, subject, cause, budget.share(0.1)) if unfolding.laid_out else cause)

    if unfolding.laid_out and not unfolding.is_full and _is_closing_in(unfolding):
        try:
            unfolding.explore(budget.share(0.4))
        except NoValue as objection:
            return _objected(question, objection, budget)
        except Unfinished:
            pass
        else:
            return _listed(question, unfolding, budget)
    outlook = Outlook(unknown(cause), between(question.score), between(question.goal) if question.goal else None)
    found = promising_line(unfolding, question.score, budget.share(0.15))
    highest = Search(question).highest(budget.share(0.9))  # its line has still to be replayed
    if found and highest.verdict == "unknown":
        line = question.replayed(found, Fraction(1, question.open_rolls))
        if highest.value is None or line.score > highest.value:
            highest = replace(highest, value=line.score, lines=(line,))
    return highest, outlook


def _throughout(question: Question, answer: Answer) -> Outlook:
    return Outlook(answer, answer, answer if question.goal else None)

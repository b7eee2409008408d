"""The best play from one position: the question as it is asked, and the result."""

from collections.abc import Iterator
from contextlib import suppress

from ...model.expressions import TRUE, Expr
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.memory import Size
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.shortening import keeping_whole
from ...model.source import Place, RulebookError, mistake
from ...model.values import Kind, Value, listing
from ...model.variables import Role
from ..common.assumptions import of_best_play, of_data
from ..common.stops import explained
from ..plans.contest import contest
from ..plans.policy import Guide
from .admission import admit, doubts, refuse_if_impossible
from .answering import Answering
from .plans import with_plans
from .question import Question
from .results import BestResult


def best(
    start: Position | Rulebook,
    *,
    score: str | None = None,
    target: str | None = None,
    given: str | None = None,
    player: str | None = None,
    top: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    memory: Size = None,
) -> BestResult:
    """The best play from a position, or from the start of a game. Raises RulebookError if the position cannot be.

    What is not passed is taken from the position's file. `timeout` is in seconds, for all the answers together.
    """
    asked = {"score": score, "target": target, "given": given, "player": player}
    return best_by(Budget.after(timeout, memory=memory), Position.of(start), top, **asked)


def best_by(budget: Budget, position: Position, top: int = 1, **flags: str | None) -> BestResult:
    return guided(budget, question_of(position, top, **flags))[0]


def question_of(position: Position, top: int = 1, **flags: str | None) -> Question:
    texts = {name: (text, Place(f"--{name}")) for name, text in flags.items() if text}
    question = _question(position, {**position.asked, **texts}, top)
    admit(question)
    return question


def guided(budget: Budget, question: Question) -> tuple[BestResult, dict[str, Guide]]:
    """The result, and what can advise on each answer in situations that its plan does not list."""
    assumptions = list(map(keeping_whole, _assumptions(question)))
    if question.rulebook.has_secrets and question.rulebook.actions:
        from .secret import SecretAnswering  # it imports NumPy

        answers, despite = explained(SecretAnswering(question, budget).run(), budget)
    else:
        answering = Answering(question, budget)
        answers, despite = explained(answering.run(), budget)
        if answering.may_hide_faults:
            assumptions.append("no fault lies in the play that was not searched, which `check` can tell")
    guides = {name: answer.guide for name, answer in answers.items() if answer.guide}
    answers = with_plans(question, answers, budget)
    highest = answers["highest"]
    if question.open_cells and highest.verdict == "proved" and not highest.lines:
        refuse_if_impossible(question, budget)
    book, notes = question.position.rulebook, list(doubts(question))
    if despite:
        notes.append(f"Answered on what play reaches, despite {listing(despite)}.")
    result = BestResult(
        book.title,
        book.scene,
        question.score.place.quote,
        question.target.place.quote if question.target else None,
        question.needed(highest.lines[0].line.setup) if highest.lines else None,
        highest,
        answers["certain"],
        answers["mean"],
        answers.get("target"),
        tuple(notes),
        tuple(assumptions),
        contest(question.played, question.player, question.score),
        question.player,
    )
    return result, guides


def _assumptions(question: Question) -> Iterator[str]:
    book = question.played
    choices = list(dict.fromkeys(name for name, _ in question.open_cells if name in book.choices))
    yield from of_best_play(
        book, question.player, choices, True, f"make {question.score.place.quote} as high as it can be"
    )
    yield from of_data(question.rulebook)


def _question(position: Position, asked: dict[str, tuple[str, Place]], top: int) -> Question:
    book = position.rulebook
    parts = {name: book.source.expression(text, str(at)) for name, (text, at) in asked.items() if name != "player"}
    parts["score"] = parts.get("score") or _own_score(book, asked.get("player"), parts.get("target"))
    for name, part in parts.items():
        if part.type.kind is Kind.MEMBER:
            raise mistake(
                f"The {name} has to be a number or a condition, and {part.place.quote} is neither.", part.place
            )
    given = parts.get("given", TRUE)
    if any(variable.role in (Role.DICE, Role.STATE) for variable in book.variables_in(given)):
        raise mistake("`given` can limit only the choices.", given.place, "Put dice and state in the position.")
    return Question(position, parts["score"], parts.get("target"), given, _player(book, asked.get("player")), top)


def _own_score(book: Rulebook, player: tuple[str, Place] | None, target: Expr | None) -> Expr:
    """The rulebook's `score`; or else the player's own `score` or `payoff`; or else 1 for meeting the target."""
    sections = (book.source.written.get(name) for name in ("define", "state", "outcomes", "choices"))
    if any(isinstance(section, dict) and "score" in section for section in sections):
        return book.source.expression("score", "--score")
    if player:
        from ..balance.stakes import aims_of  # few runs need it, and it loads the code for playing

        side = _player(book, player)
        for name in ("score", "payoff"):
            with suppress(RulebookError, KeyError):
                return aims_of(book, name).payoffs[side]
    if target and target.type.kind is Kind.TRUTH:
        return target
    scenes = f", or name a scene with --in: {', '.join(book.scenes)}" if book.scenes and not book.scene else ""
    raise mistake("Nothing here is called score.", Place(book.file), f"Say what counts with --score{scenes}.")


def _player(rulebook: Rulebook, asked: tuple[str, Place] | None) -> Value | None:
    if asked is None and any(action.by for action in rulebook.actions.values()):
        raise mistake("There are sides in this game.", Place(rulebook.file), "Say whose best play with --player.")
    return rulebook.source.claim("best", {"mean": "0", "player": asked[0]}).player if asked else None

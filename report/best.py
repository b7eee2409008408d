"""The answers about a position, as lines of text and as JSON."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import ceil, floor

from ..model.values import Cell, Number, Value
from ..model.witness import Move
from ..queries.best.results import Answer, BestLine, BestResult, ScoredStep
from ..queries.common.contest import Contest
from .as_json import Json, fields_json, step_json
from .cells import cell_lines
from .policy import contest_words, first_move_lines, policy_json, policy_lines
from .terminal import paragraph, paragraphs
from .witness import then_fired
from .words import assuming, audit_words, decimal, exact, percent, signed, unended_words

_INDENT = "  "


def best_lines(best: BestResult) -> list[str]:
    """Plain text with no markup."""
    lines = [
        best.title + (f" ({best.scene})" if best.scene else ""),
        *paragraphs(notes(best), hanging=2),
    ]
    for name, headline in headlines(best).items():
        answer = best.answers[name]
        details = (
            _objection(answer)
            if answer.objection
            else _lines(answer)
            if name == "highest"
            else _play(answer, name, best.contest)
        )
        lines += ["", *paragraph(headline, hanging=4), *(_INDENT + line for line in details)]
    return lines


def notes(best: BestResult) -> list[str]:
    audited = max(answer.audited for answer in best.answers.values())
    return [*best.notes, *assuming(best.assumptions), *[audit_words(audited)] * bool(audited)]


def headlines(best: BestResult) -> dict[str, str]:
    """A sentence for each of `best.answers`."""
    names = {"highest": "Highest score", "certain": "Certain score", "mean": "Best mean score"}
    names["target"] = f"Best chance of {_goal(best)}"
    found = {name: _headline(names[name], answer, name == "target") for name, answer in best.answers.items()}
    for name, answer in best.answers.items():
        if best.contest and name in ("mean", "target") and answer.verdict == "proved" and answer.value is not None:
            lead = "With best play" if name == "mean" else f"As for {_goal(best)}"
            found[name] = (
                f"{lead}: {contest_words(best.contest, answer.value, name == 'target')}, proved by {answer.method}"
            )
    if best.certain.verdict == "proved" and best.certain.value is None:
        found["certain"] = "Certain score: none, since play cannot be sure to end"
    return found


def _goal(best: BestResult) -> str:
    if best.needed is None:
        return f"the target, {best.target_text}"
    return f"scoring {best.needed} or more" + (f" ({best.target_text})" if best.target_text != str(best.needed) else "")


def _limit(number: Number, outwards: Callable[[Number], int], chance: bool) -> str:
    """A bound, rounded so that it still holds."""
    rounded = Fraction(outwards(number * (10_000 if chance else 100)), 100)
    text = str(rounded) if rounded.denominator == 1 else decimal(rounded, 2)
    return text + "%" * chance


def _headline(name: str, answer: Answer, chance: bool = False) -> str:
    value, bound, gap = answer.value, answer.bound, answer.gap
    if answer.verdict == "undefined":
        return f"{name}: undefined. {answer.reason}"
    if answer.verdict == "proved":
        found = "none, since play cannot end" if value is None else exact(value, chance)
        return f"{name}: {found}, proved by {answer.method}"
    if answer.verdict == "bounded":
        assert value is not None and bound is not None and gap is not None
        limits = f"No policy beats {_limit(bound, ceil, chance)}, a gap of {_limit(gap, ceil, chance)}"
        return f"{name}: {exact(value, chance)} with the policy below. {limits}"
    ends = (("least", value, floor), ("most", bound, ceil))
    known = [f"at {end} {_limit(number, outwards, chance)}" for end, number, outwards in ends if number is not None]
    return f"{name}: unknown, since {answer.reason}" + (f". It is {' and '.join(known)}" if known else "")


def _lines(answer: Answer) -> Iterator[str]:
    for rank, line in enumerate(answer.lines):
        if rank:
            yield from ("", f"Next best: {line.score}")
        yield from _line(line)


def _line(line: BestLine) -> Iterator[str]:
    yield from _chosen(line.choices)
    if line.steps and line.start is not None:
        yield f"The score starts at {line.start}."
    digits = len(str(len(line.steps)))
    moves = [f"{number:>{digits}}. {move_words(each)}" for number, each in enumerate(line.steps, 1)]
    width = max(map(len, moves), default=0)
    if moves:
        yield f"{'':<{width}}  points" + "  chance" * any(each.chance != 1 for each in line.steps)
    for text, each in zip(moves, line.steps, strict=True):
        points = "?" if each.points is None else signed(each.points)
        yield f"{text:<{width}}  {points:>6}" + (f"  {percent(each.chance):>6}" if each.chance != 1 else "")
    if line.steps or line.chance != 1:
        yield chance_words(line)


def chance_words(line: BestLine) -> str:
    helped = ", if the other side plays along" * any(each.by_another for each in line.steps)
    return f"Chance that all of this comes off{helped}: {exact(line.chance, chance=True)}"


def move_words(scored: ScoredStep) -> str:
    """One roll stands for all that have the same result, so it is shown only where luck has a part."""
    move = scored.step.move
    text = str(move if scored.chance != 1 else Move(move.action, move.pick))
    return text + then_fired(scored.step)


def _chosen(chosen: Mapping[Cell, Value]) -> Iterable[str]:
    return cell_lines("Set-up:", chosen) if chosen else ()


def _play(answer: Answer, name: str, contest: Contest | None) -> Iterator[str]:
    yield from _chosen(answer.choices)
    yield from unended_words(answer.unended)
    yield from first_move_lines(answer.policy, contest, name == "target")
    yield from policy_lines(answer.policy, chance=name == "target")


def _objection(answer: Answer) -> Iterator[str]:
    assert answer.objection is not None
    yield from _chosen(answer.choices)
    if moves := answer.objection.example.line.moves:
        yield from paragraph(f"That is after {'; '.join(map(str, moves))}.", hanging=2)
    elif not answer.choices:
        yield "That is at the start."


def best_json(best: BestResult) -> Json:
    answers = {name: _answer_json(answer) for name, answer in best.answers.items()}
    outcome = best.contest.outcome(best.mean.value) if best.contest and best.mean.verdict == "proved" else None
    return (
        fields_json(best, "scene score needed")
        | answers
        | {"outcome": outcome}
        | fields_json(best, "notes assumptions")
    )


def _answer_json(answer: Answer) -> Json:
    said = fields_json(answer, "verdict value bound gap method reason audited choices unended")
    return {**said, "lines": list(map(_line_json, answer.lines)), "policy": policy_json(answer.policy)}


def _line_json(line: BestLine) -> Json:
    moves = [step_json(each.step) | fields_json(each, "points chance") for each in line.steps]
    return {**fields_json(line, "score chance start choices"), "moves": moves}

"""The answers about a position, as lines of text and as JSON."""

from collections.abc import Iterable, Iterator, Mapping

from ..model.values import Cell, Value
from ..queries.best.results import Answer, BestLine, BestResult, ScoredStep
from ..queries.plans.policy import Policy
from .as_json import Json, fields_json, step_json
from .plans.lines import in_short, line_words, policy_lines
from .plans.policy import contest_words, first_move_lines, other_move_lines, policy_json
from .text.cells import cell_lines
from .text.moves import by_words, only_side, step_words, table, unplayed
from .text.terminal import paragraph, paragraphs
from .text.witness import then_fired
from .text.words import assuming, audit_words, exact, limit, percent, signed, unended_words

_INDENT = "  "
_SHORT_PLAN = 10  # lines, of one that is given in full although another leads
_NAMES = {"target": "the best chance", "mean": "the best mean", "certain": "the certain score"}


def best_lines(best: BestResult, plan: str | None = None, alone: bool = False, full: bool = False) -> list[str]:
    """Plain text with no markup. `plan` names the answer to lead with, and `alone` leaves the others out.

    `full` gives every plan and line whole.
    """
    lines = [best.title + (f" ({best.scene})" if best.scene else ""), *paragraphs(best.notes, hanging=2)]
    lead, said, titles = plan or best.lead, dict[str, Policy](), headlines(best)
    for name in [lead] if alone else dict.fromkeys((lead, "target", "mean", "certain", "highest")):
        if answer := best.answers.get(name):
            details = (
                _objection(answer)
                if answer.objection
                else _lines(best, said, full or name == lead)
                if name == "highest"
                else _play(best, name, full or name == lead, said, full)
            )
            lines += ["", *paragraph(titles[name], hanging=4), *((_INDENT + line).rstrip() for line in details)]
    grounds = list(paragraphs(notes(best)[len(best.notes) :], hanging=2))
    return lines + [""] * bool(grounds) + grounds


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


def _headline(name: str, answer: Answer, chance: bool = False) -> str:
    value, bound, gap = answer.value, answer.bound, answer.gap
    if answer.verdict == "undefined":
        return f"{name}: undefined. {answer.reason}"
    if answer.verdict == "proved":
        found = "none, since play cannot end" if value is None else exact(value, chance)
        return f"{name}: {found}, proved by {answer.method}"
    if answer.verdict == "bounded":
        assert value is not None and bound is not None and gap is not None
        limits = f"No policy beats {limit(bound, True, chance)}, a gap of {limit(gap, True, chance)}"
        return f"{name}: {exact(value, chance)} with the policy below. {limits}"
    ends = (("least", value, False), ("most", bound, True))
    known = [f"at {end} {limit(number, upper, chance)}" for end, number, upper in ends if number is not None]
    return f"{name}: unknown, since {answer.reason}" + (f". It is {' and '.join(known)}" if known else "")


def _lines(best: BestResult, said: Mapping[str, Policy], full: bool) -> Iterator[str]:
    for rank, line in enumerate(best.highest.lines):
        if rank:
            yield from ("", f"Next best: {line.score}")
        same = (name for name, policy in said.items() if best.answers[name].choices == line.choices)
        if line.steps and (name := next((name for name in same if _is_main(line, said[name])), None)):
            yield f"By the main line for {_NAMES[name]}, above."
        else:
            yield from _chosen(line.choices)
            if full or len(line.steps) <= _SHORT_PLAN or not any(each.by_another for each in line.steps):
                yield from _moves(line)
            else:
                yield from paragraph(f"{in_short([by_words(s.by, s.step.told) for s in line.steps])}.", hanging=2)
        if line.chance != 1 or any(each.by_another for each in line.steps):
            yield chance_words(line)


def _is_main(line: BestLine, policy: Policy) -> bool:
    return _main(policy) == [(each.step.move.action, each.step.move.pick, each.total) for each in line.steps]


def _main(policy: Policy) -> list[object]:
    main = (policy.decisions[number - 1] for number in policy.line())
    return [(each.move.action, each.move.pick, each.branches[each.main].score) for each in main]


def _moves(line: BestLine) -> Iterator[str]:
    rows, is_alone = [], only_side(each.by for each in line.steps) is not None and not line.steps[0].by_another
    for number, each in enumerate(line.steps, 1):
        points, total = (
            "?" if each.points is None else signed(each.points),
            "" if each.total is None else str(each.total),
        )
        chance = "" if each.chance == 1 else percent(each.chance)
        rows.append((number, by_words(None if is_alone else each.by, move_words(each)), (points, total, chance)))
    title = "" if line.start is None else f"The score starts at {line.start}."
    for lines in table(title, ("points", "score", "chance"), rows) if rows else ():
        yield from lines


def chance_words(line: BestLine) -> str:
    helped = ", if the other side plays along" * any(each.by_another for each in line.steps)
    return f"Chance that all of this comes off{helped}: {exact(line.chance, chance=True)}"


def move_words(scored: ScoredStep) -> str:
    """One roll stands for all that have the same result, so it is shown only where luck has a part."""
    return step_words(scored.step, scored.chance != 1 and not scored.step.result) + then_fired(scored.step)


def _chosen(chosen: Mapping[Cell, Value]) -> Iterable[str]:
    return cell_lines("Set-up:", chosen) if chosen else ()


def _play(best: BestResult, name: str, leads: bool, said: dict[str, Policy], full: bool) -> Iterator[str]:
    """`said` has the plans that have been given, and gains this one unless it is one of them."""
    answer, chance = best.answers[name], name == "target"
    policy = answer.policy
    if not any(best.answers[other].choices == answer.choices for other in said):
        yield from _chosen(answer.choices)
    elif answer.choices:
        yield "With the same set-up."
    yield from unended_words(answer.unended)
    if policy.strategies:
        yield from policy_lines(policy) if leads else [f"--plan {name} says how to play for it."]
    if not policy.decisions or (chance and answer.bound == 0):
        said[name] = Policy()
        return
    alike = [other for other in said if best.answers[other].choices == answer.choices]
    if same := next((other for other in alike if policy.complete and _ways(said[other]) == _ways(policy)), None):
        yield f"By the same plan as for {_NAMES[same]}, above."
        yield from other_move_lines(policy, best.contest, chance)
        return
    yield from first_move_lines(policy, best.contest, chance)
    is_told = (
        len(policy.decisions) == 1 and policy.decisions[0].is_sure and policy.complete and policy.starts[0][1] == 1
    )
    lines = (
        []
        if is_told
        else policy_lines(
            policy, chance, "--follow gives the next move after any roll.", full, answer.verdict == "proved"
        )
    )
    if same := next((other for other in alike if not leads and _main(said[other]) == _main(policy)), None):
        yield from paragraph(f"The main line is that for {_NAMES[same]}. --plan {name} gives the rest.")
    elif leads or len(lines) <= _SHORT_PLAN:
        yield from lines
    else:
        yield from paragraph(f"Main line: {line_words(policy)}.", hanging=2)
        if not all(each.is_sure for each in policy.decisions):
            yield f"--plan {name} says what to do when a roll fails."
    said[name] = policy


def _ways(policy: Policy) -> set[object]:
    return {(frozenset(each.facts.items()), str(each.move)) for each in policy.decisions}


def _objection(answer: Answer) -> Iterator[str]:
    assert answer.objection is not None
    yield from _chosen(answer.choices)
    if (witness := answer.objection.witness) and witness.line.moves:
        steps = (*witness.steps, *unplayed(witness.line, witness.steps, witness.halting))
        yield from paragraph(f"That is after {'; '.join(map(step_words, steps))}.", hanging=2)
    elif not answer.choices:
        yield "That is at the start."


def best_json(best: BestResult) -> Json:
    answers = {name: _answer_json(answer) for name, answer in best.answers.items()}
    outcome = best.contest.outcome(best.mean.value) if best.contest and best.mean.verdict == "proved" else None
    return (
        fields_json(best, "scene score needed player")
        | {"target_text": best.target_text}
        | answers
        | {"outcome": outcome}
        | fields_json(best, "notes assumptions")
    )


def _answer_json(answer: Answer) -> Json:
    said = fields_json(answer, "verdict value bound gap method reason audited choices unended")
    return {**said, "lines": list(map(_line_json, answer.lines)), "policy": policy_json(answer.policy)}


def _line_json(line: BestLine) -> Json:
    moves = [step_json(each.step) | fields_json(each, "points chance total by") for each in line.steps]
    return {**fields_json(line, "score chance start choices"), "moves": moves}

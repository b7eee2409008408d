"""What `best --follow` says at the table."""

from collections.abc import Iterator
from string import ascii_lowercase

from ...model.values import Number, listing
from ...model.witness import Step
from ...queries.best.following import Advised
from ...queries.plans.policy import Branch, Decision
from ..plans.lines import result_words, worth_words
from ..text.moves import by_words
from ..text.terminal import paragraph
from ..text.witness import some_cells
from ..text.words import percent

HELP = """\
taken, or a       what came of the move, by its name or its letter
5 3, or die=5     or else the dice, as they fell
(nothing)         the move that is shown was made, and it rolls no dice
attack Mill       another move was made: enough of its words, or its id and picks; its dice may follow
moves             list the legal moves; #3 makes the third
undo [N]          take back one move, or N
think             solve again from here, which may better a plan that is not proved
state             show the state
save FILE         write the game so far as a record
quit"""


def standing_words(score: Number | None, advised: Advised | None, aim: str) -> str:
    said = [] if score is None else [f"The score is {score}."]
    if advised is None:
        return " ".join([*said, "No plan was found from here."])
    if advised.aim == "highest":
        return " ".join([*said, "No plan was found from here, so this move is from the highest line found."])
    if advised.aim != aim and aim == "target":
        said.append("No way to the target is known from here, so this plays for the best mean.")
    if advised.worth is not None:
        chance, floor = advised.aim == "target", "" if advised.is_proved else "at least "
        said.append(f"The {'chance' if chance else 'mean from here'} is {floor}{worth_words(advised.worth, chance)}.")
    return " ".join(said)


def prompt_lines(number: int, decision: Decision, dice: list[str], is_advised: bool) -> Iterator[str]:
    lead = "Made" if not is_advised else "Expected" if decision.by_another else "Next"
    yield from paragraph(f"{lead}: {number}. {by_words(decision.by, decision.told)}", hanging=4)
    if needs_a_roll(decision):
        for letter, branch in lettered(decision).items():
            said = result_words(decision, branch) or "it comes off"
            yield from paragraph(f"{letter}) {said} ({percent(branch.chance)})", 2, 3)
        yield f"Type what came of it, or the dice: {listing(dice)}."
    else:
        yield "Press Enter if that is the move, or type the one that was made."


def lettered(decision: Decision) -> dict[str, Branch]:
    """The result that is hoped for comes first."""
    others = [branch for at, branch in enumerate(decision.branches) if at != decision.main]
    return dict(zip(ascii_lowercase, [decision.branches[decision.main], *others], strict=False))


def outcome_words(decision: Decision, step: Step) -> str:
    """Of a result that has no name."""
    changes = {
        cell: new for cell, (_, new) in step.changes.items() if any(cell in b.changes for b in decision.branches)
    }
    own = {cell: new for cell, new in changes.items() if any(b.changes.get(cell) != new for b in decision.branches)}
    return some_cells(own or changes) or "nothing changes"


def needs_a_roll(decision: Decision) -> bool:
    return len(decision.branches) > 1


def ending_words(ending: str, score: Number | None, is_met: bool | None) -> str:
    if ending != "ended":
        return "Play is stuck: no move is legal." if ending == "stuck" else "Play halts at a fault."
    met = {True: " The target is met.", False: " The target is missed.", None: ""}[is_met]
    return "Play has ended" + ("." if score is None else f", with a score of {score}.") + met

"""`ruleproof best --follow` at the keyboard: what happened at the table goes in, and the next move comes out."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice

from ...formats.records.typed import typed_move
from ...model.source import RulebookError, mistake
from ...model.values import Cell, Value, listing
from ...model.witness import Move, Step
from ...queries.best.following import Follower
from ...queries.best.question import Question
from ...queries.plans.policy import Branch, Decision
from ...queries.play.match import Match, Refused
from ...report.play import following as words
from ...report.play.playthrough import halt_text, menu_lines, refusal_lines
from ...report.text.moves import by_words, step_words
from ...report.text.terminal import mistake_lines, paragraph
from ..output import progress, say
from .prompt import Keep, Prompt, count_of, read_line, setup_of

_LONGEST_RUN = 40  # of moves that are taken as made without asking


def with_dice_asked(question: Question, seat: Callable[[Mapping[Cell, Value]], Follower]) -> Follower | None:
    """Asks for the dice of the set-up that the position leaves open. None if the player quits."""
    dice = question.told.dice
    cells = [cell for name in dice for cell in dice[name].cells() if cell not in question.position.values]
    while cells:
        say([f"Give the dice of the set-up, as NAME=VALUE with commas between: {listing({n: 0 for n, _ in cells})}."])
        if (text := read_line(sys.stdout)) is None:
            return None
        try:
            undrawn: dict[Cell, Value] = {cell: False for cell in cells if dice[cell[0]].draw is not None}
            given = undrawn | setup_of(text, question.rulebook)
            if given.keys() == set(cells):
                return seat(given)
        except RulebookError as error:
            say(mistake_lines(error.mistakes))
        except Refused as refused:
            say(refusal_lines(refused.refusal))
    return seat({})


class Following(Prompt):
    GIVEN_UP = "There is no advice, since {}. Type the move that is made."

    def __init__(self, follower: Follower, keep: Keep) -> None:
        super().__init__(keep, sys.stdout, words.HELP)
        self.follower = follower
        self.pending: Decision | None = None  # the move whose result is awaited
        self.commands |= {
            "moves": lambda _: self.menu(range(len(self.match.options))),
            "undo": self.undo,
            "think": self.think,
        }

    @property
    def match(self) -> Match:
        return self.follower.match

    def run(self) -> None:
        say(["", "Moves that roll no dice are taken as made; `undo` takes one back, and `help` says more."])
        self.attempt(self.advise)
        self.listen()

    def take_move(self, text: str) -> None:
        if not self.match.options:
            if text:
                raise mistake("No move is legal here.", mend="`undo` takes the last one back, and `quit` leaves.")
        elif self.pending and (branch := self.named(self.pending, text)):
            self.play(replace(self.pending.move, roll=branch.roll))
        else:
            self.make(self.meant(text))

    def named(self, pending: Decision, text: str) -> Branch | None:
        """The result with this letter or name, unless that is a face of a die or a legal move too."""
        typed, action = text.casefold(), self.match.rulebook.actions[pending.move.action]
        if not words.needs_a_roll(pending):
            return None if text else pending.branches[0]
        faces = {
            str(face).casefold()
            for roll in action.written_rolls.values()
            if roll.domain.size < 99
            for face in roll.domain
        }
        if not text or typed in faces or typed in map(str.casefold, self.match.menu):
            return None
        if lettered := words.lettered(pending).get(typed):
            return lettered
        names = [(branch, branch.told.casefold()) for branch in pending.branches]
        found = [branch for branch, name in names if typed in (name, *name.split(" or "))]
        found = found or [branch for branch, name in names if name.startswith(typed) and not typed[0].isdigit()]
        if found[1:]:
            raise mistake(f"More than one result is called {text}.", mend="Type its letter, or the dice.")
        return found[0] if found else None

    def meant(self, text: str) -> Move:
        """The move that is shown with these dice, or else another. One that is not legal is the last resort."""
        if not text:
            raise mistake(
                "Say what came of the move." if self.pending else "Say which move was made.", mend="Try `help`."
            )
        moves = [self.match.move(option) for option in self.match.options]
        told = dict(zip(self.match.menu, moves, strict=True))
        whole, failure = None, mistake(f"{text} is no result, roll or move here.", mend="`moves` lists the moves.")
        try:
            whole = typed_move(text, self.match.rulebook, {f"#{n}": move for n, move in enumerate(moves, 1)}, told)
        except RulebookError as error:
            failure = failure if error.mistakes[0].message.startswith("There is no action") else error
            if rolled := self.rolled(text):
                return rolled
        fitting = [
            at
            for at, each in enumerate(moves)
            if whole and whole.action == each.action and whole.pick.items() <= each.pick.items()
        ]
        if len(fitting) == 1 and whole:
            return replace(whole, pick=moves[fitting[0]].pick)
        worded, dice = _with_words(told, text), ""
        if not worded and (split := re.fullmatch(r"(.+?)((?:[\s,]+(?:\w+=)?\d+)+)", text)):
            worded, dice = _with_words(told, split[1]), split[2]
        if len(worded) == 1:
            return typed_move(f"#{dice}", self.match.rulebook, {"#": moves[worded[0]]})
        if several := worded or fitting:
            self.menu(several)
            raise mistake(
                "That fits more than one move.", mend=f"Type more of it, or its number as in #{several[0] + 1}."
            )
        if whole and whole.pick.keys() == self.match.rulebook.actions[whole.action].pick.keys():
            return whole
        raise failure

    def rolled(self, text: str) -> Move | None:
        """The move that is shown, if these are its dice."""
        book, move = self.match.rulebook, self.pending.move if self.pending else None
        rolls = book.actions[move.action].written_rolls if move else {}
        if move is None or not rolls:
            if text.isdecimal():
                raise mistake("No dice are to be rolled.", mend=f"For a move from the list of `moves`, type #{text}.")
            return None
        try:
            return typed_move(f"# {text}", book, {"#": move})
        except RulebookError:
            if text[0].isdigit() or text.partition("=")[0].strip() in rolls:
                raise
        return None

    def make(self, move: Move) -> None:
        decision, lacking = self.follower.prospects(move), self.follower.lacking(move)
        if decision is None or not lacking:
            self.play(move)  # which says why, if it is not legal
        elif move.roll:
            raise mistake(f"Give {listing(lacking)} as well.", mend="Or type what came of the move.")
        elif words.needs_a_roll(decision):
            self.ask(decision, is_advised=False)
        else:
            self.play(replace(move, roll=decision.branches[0].roll))

    def play(self, move: Move, go_on: bool = True) -> None:
        number, decision = len(self.match.steps) + 1, self.follower.prospects(move)
        step = self.follower.play(move)
        self.pending = None
        told = step_words(step, rolls=False) if step else step_words(self.match.halting or Step(move, {}))
        if step and decision and words.needs_a_roll(decision) and not step.result:
            told += f": {words.outcome_words(decision, step)}"
        say(paragraph(f"{number}. {by_words(decision.by if decision else None, told)}", hanging=4))
        if go_on:
            self.advise()

    def advise(self, run: int = _LONGEST_RUN) -> None:
        """Goes on through the player's own moves for as long as they roll no dice."""
        self.pending, follower, aim = None, self.follower, self.follower.aim
        while self.match.options:
            with progress("solving again from here"):
                advised = follower.advice()
            decision = advised and follower.prospects(advised.move)
            if not (decision and run) or decision.by_another or not decision.is_sure:
                say(paragraph(words.standing_words(follower.score, advised, follower.aim)))
                return self.ask(decision) if decision else say(["Type the move that is made."])
            if advised and advised.aim != aim:
                aim = advised.aim
                say(paragraph(words.standing_words(follower.score, advised, follower.aim)))
            self.play(replace(decision.move, roll=decision.branches[0].roll), go_on=False)
            run -= 1
        say([words.ending_words(self.match.ending, follower.score, follower.is_met)])
        return say(paragraph(halt_text(self.match.halt)) if self.match.halt else [])

    def ask(self, decision: Decision, is_advised: bool = True) -> None:
        self.pending = decision
        dice = list(self.match.rulebook.actions[decision.move.action].written_rolls)
        say(words.prompt_lines(len(self.match.steps) + 1, decision, dice, is_advised))

    def menu(self, among: range | list[int]) -> None:
        options, told = self.match.options, self.match.menu
        moves = [(at + 1, self.match.move(options[at]), options[at].by, told[at]) for at in among]
        say(menu_lines(moves, everything=isinstance(among, range)))

    def undo(self, text: str) -> None:
        self.took_back(list(islice(iter(self.follower.undo, None), count_of(text))), rolls=False)
        self.advise(run=0)

    def think(self, _: str) -> None:
        if self.match.options:
            with progress("solving again from here"):
                self.follower.think(self.follower.aim)
        self.advise(run=0)


def _with_words(moves: Iterable[str], text: str) -> list[int]:
    """The positions of the moves that have the typed words in their order: whole, or failing that as beginnings."""
    typed, told = re.findall(r"\w+", text.casefold()), [re.findall(r"\w+", each.casefold()) for each in moves]

    def fits(words: list[str], whole: bool) -> bool:
        rest = iter(words)
        return all(any(w == each if whole or each.isdigit() else w.startswith(each) for w in rest) for each in typed)

    found = ([at for at, each in enumerate(told) if typed and fits(each, whole)] for whole in (True, False))
    return next(filter(None, found), [])

"""A plan as text: its main line, and under each roll what to do if that goes another way."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...model.piles import Cards
from ...model.values import Number, listing
from ...queries.plans.policy import Branch, Decision, Policy
from ..text.moves import by_words, only_side, runs, table
from ..text.terminal import paragraph, paragraphs
from ..text.witness import some_cells
from ..text.words import percent, rounded, some
from .strategies import strategy_lines

_SMALL = 12  # decisions, of a plan whose side lines are all listed
_MOST_ROWS = 24  # after which no further start is listed
_MOST_TOLD = 10  # moves of a line that is told in one sentence
_FEW_TURNS = 8  # rows, where sides take turns and roll, so that play soon leaves any line
_AS_BELOW = "the same again, and on as below"
_ASIDE = 5


def result_words(decision: Decision, branch: Branch) -> str:
    """What tells it from the move's other results: its name, or else what it changes, and the faces of one die."""
    if branch.halts:
        return "play halts at a fault"
    others = [each for each in decision.branches if each is not branch and not each.halts]
    alike = [each for each in others if each.told == branch.told]
    own = {cell: v for cell, v in branch.changes.items() if any(each.changes.get(cell) != v for each in alike)}
    if branch.faces:  # the card that was drawn says it better than whole piles
        own = {cell: value for cell, value in own.items() if not isinstance(value, Cards)}
    said = f"{branch.told}, with {some_cells(own)}" if branch.told and own else branch.told or some_cells(own)
    is_said = all(isinstance(face, str) and face in branch.told for face in branch.faces)
    if others and not is_said and (branch.told or tuple(own.values()) != branch.faces):
        return f"{said}, on {_faces([branch], '')}" if said else _faces([branch], " is")
    return said or ("it goes otherwise" if others else "")


def _faces(branches: Sequence[Branch], verb: str) -> str:
    faces = [face for each in branches for face in each.faces]
    ordered = sorted(faces, key=lambda face: 0 if isinstance(face, str) else face)
    return f"{next(iter(branches[0].roll))}{verb} {listing(runs(ordered), 'or')}"


def _results_words(decision: Decision, branches: Sequence[Branch]) -> str:
    if branches[1:] and all(each.faces and not each.told for each in branches):
        return _faces(branches, " is")
    return "; or ".join(result_words(decision, each) for each in branches)


def worth_words(worth: Number, chance: bool) -> str:
    return percent(worth) if chance else rounded(worth)


def line_words(policy: Policy) -> str:
    """The main line in one sentence."""
    return in_short([_told(policy, policy.decisions[number - 1]) for number in policy.line()])


def in_short(moves: Sequence[str]) -> str:
    return some(moves, _MOST_TOLD if len(moves) > _MOST_TOLD + 2 else len(moves))


def _told(policy: Policy, decision: Decision) -> str:
    is_alone = only_side(each.by for each in policy.decisions) is not None
    return decision.told if is_alone else by_words(decision.by, decision.told)


def policy_lines(
    policy: Policy, chance: bool = False, more: str = "", full: bool = False, is_best: bool = True
) -> list[str]:
    """Plain text; empty if there is nothing to decide. `chance` says that the worths are chances.

    `more` says where to find what is left out. `full` cuts no line short. `is_best` says that this is proved.
    """
    if not policy.decisions:
        return strategy_lines(policy)
    plan = _Text(policy, chance, full, is_best)
    lines = list(plan.lines())
    if plan.is_cut or not policy.complete:
        lines += paragraph(f"Later and less likely situations are not listed. {more}")
    return lines


class _Text:
    def __init__(self, policy: Policy, chance: bool, full: bool, is_best: bool) -> None:
        self.policy, self.chance, self.is_best = policy, chance, is_best
        in_turns = any(each.by_another for each in policy.decisions) and not all(
            each.is_sure for each in policy.decisions
        )
        self.most = _FEW_TURNS if in_turns and not full else None
        self.shown: dict[int, int] = {}  # the number in the text of each decision that has a row
        self.titles: list[tuple[str, list[int]]] = []
        self.is_cut = False
        for number, odds in policy.starts:
            first = self._at(number)
            title = "Main line" + (f", from a score of {first.score}" if first.score is not None else "")
            if odds != 1:
                title = f"With {some_cells(first.facts)} ({percent(odds)})"
            if len(self.shown) < _MOST_ROWS:
                self._list(title, number)
            else:
                self.is_cut = True
        for _, numbers in self.titles if len(policy.decisions) <= _SMALL else ():
            for number in numbers:
                for branch in self._setbacks(number):
                    if branch.then and not self._is_over(branch) and self._needs_rows(number, branch.then):
                        said = result_words(self._at(number), branch)
                        self._list(f"After {self.shown[number]} ({said})", branch.then)

    def _at(self, number: int) -> Decision:
        return self.policy.decisions[number - 1]

    def _setbacks(self, number: int) -> list[Branch]:
        decision = self._at(number)
        return [branch for index, branch in enumerate(decision.branches) if index != decision.main]

    def _failure(self, number: int) -> Branch | None:
        """Of a roll that either comes off or does not."""
        decision, setbacks = self._at(number), self._setbacks(number)
        if len(setbacks) != 1 or setbacks[0].halts:
            return None
        other, main = ((each.worth or 0, each.score or 0) for each in (setbacks[0], decision.branches[decision.main]))
        return setbacks[0] if other <= main else None

    def _is_over(self, branch: Branch) -> bool:
        return branch.ends or branch.halts or (self.chance and branch.worth == 0)

    def _goes_on(self, number: int) -> bool:
        return not all(map(self._is_over, self._setbacks(number)))

    def _needs_rows(self, number: int, start: int) -> bool:
        """Whether a sentence, and others for failures in a row, would leave out what follows some roll."""
        own = self._until_shown(start)[0]
        return any(map(self._goes_on, own[1:] if self._failure(number) and self._failure(start) else own))

    def _until_shown(self, start: int) -> tuple[list[int], int | None]:
        """A line as far as it has no rows, and the decision with which it goes on."""
        line = self.policy.line(start)
        own = line[: next((at for at, number in enumerate(line) if number in self.shown), len(line))]
        last = self._at(own[-1]) if own else None
        return own, last.branches[last.main].then if last else start

    def _list(self, title: str, start: int) -> None:
        if numbers := self._until_shown(start)[0][: self.most]:
            self.shown |= {number: row for row, number in enumerate(numbers, len(self.shown) + 1)}
            self.titles.append((title, numbers))

    def lines(self) -> Iterator[str]:
        for title, numbers in self.titles:
            rows = [self._row(number, number == numbers[-1]) for number in numbers]
            heading, *moves = table(f"{title}:", ("score", "chance"), rows)
            yield from heading
            for at, move in enumerate(moves):
                yield from move
                yield from paragraphs(self._asides(numbers[at:]), _ASIDE, 2)

    def _row(self, number: int, is_last: bool) -> tuple[int, str, Sequence[str]]:
        decision = self._at(number)
        branch = decision.branches[decision.main]
        text = ": ".join(filter(None, (_told(self.policy, decision), result_words(decision, branch))))
        if is_last and not branch.ends and not branch.halts:
            text += f"; go to {self.shown[branch.then]}" if branch.then in self.shown else "; and so on"
        score = "" if branch.score is None else str(branch.score)
        return self.shown[number], text, (score, "" if branch.chance == 1 else percent(branch.chance))

    def _asides(self, rows: list[int]) -> Iterator[str]:
        """For the first of these rows. Results after which the same is to be done go together."""
        decision, count = self._at(rows[0]), 0
        failures = list(self._failures(rows[0]))
        for then, alike in groupby(failures, lambda branch: self._then(branch, rows)):
            group = list(alike)
            first, count = count + 1, count + len(group)
            lead = f"After {f'{first} to ' * (count > first)}{count} failures in a row"
            if first == 1:
                lead = f"If {result_words(decision, group[0])} ({percent(group[0].chance)})"
                lead += f", up to {count} times in a row" * (count > 1)
            is_shorter = then.endswith(_AS_BELOW) and any(len(self.policy.line(b.then)) < len(rows) for b in group)
            yield f"{lead}{self._worth(group)}{then}{', as far as it goes' * is_shorter}."
        groups: dict[str, list[Branch]] = {}
        for branch in () if failures else self._setbacks(rows[0]):
            groups.setdefault(self._then(branch, rows), []).append(branch)
        for then, group in groups.items():
            lead = "Otherwise" if len(groups) == 1 and group[1:] else f"If {_results_words(decision, group)}"
            lead = "Play halts at a fault" if group[0].halts else lead
            ordered = sorted(group, key=lambda each: each.worth or 0)
            odds = percent(sum(each.chance for each in group))
            yield f"{lead} ({odds}){self._worth(ordered)}{then * (not group[0].halts)}."
        if rest := 1 - sum(branch.chance for branch in decision.branches):
            yield f"Other results ({percent(rest)}) are not listed."

    def _failures(self, number: int) -> Iterator[Branch]:
        """That of this roll, that of the roll that is made at once after it, and so on."""
        met, by = {number, *self.shown}, self._at(number).by
        while failure := self._failure(number):
            yield failure
            if not failure.then or failure.then in met or self._is_over(failure) or self._at(failure.then).by != by:
                return
            met.add(number := failure.then)

    def _worth(self, group: list[Branch]) -> str:
        worths = [each.worth for each in (group[0], group[-1]) if each.worth is not None and not self._is_over(each)]
        ends = dict.fromkeys(worth_words(worth, self.chance) for worth in worths)
        return f", {'the chance is' if self.chance else 'worth'} {' to '.join(ends)}" if ends else ""

    def _then(self, branch: Branch, rows: list[int]) -> str:
        """What to do after a result, as far as the next roll, and further only if the line is one that is shown."""
        if branch.halts:
            return ": play halts"
        if self.chance and branch.worth == 0:
            return ": no chance is left" if self.is_best else ": this plan has no chance left"
        if branch.ends:
            return ": play ends" + ("" if branch.score is None else f" with {branch.score}")
        if not branch.then:
            self.is_cut = True
            return ""
        own, joins = self._until_shown(branch.then)
        self.is_cut |= any(map(self._goes_on, own[1:]))
        if own and rows[1:] and self._repeats(self.policy.line(branch.then), rows):
            return f": {_AS_BELOW}"
        run = own[: next((at for at, number in enumerate(own, 1) if not self._at(number).is_sure), len(own))]
        words = [_told(self.policy, self._at(number)) for number in run[:_MOST_TOLD]]
        if run and self._is_same(run[0], rows[0]):
            words[0] = "the same again"
        last = self._at(run[-1]) if run else None
        if len(run) > _MOST_TOLD or (last and last.is_sure and not (last.branches[0].ends or joins)):
            words.append("and so on")
        elif joins in self.shown and all(self._at(number).is_sure for number in own):
            words.append(f"go to {self.shown[joins]}")
        return f": {'; '.join(words)}"

    def _is_same(self, number: int, other: int) -> bool:
        one, two = self._at(number), self._at(other)
        return (one.move, one.by, one.told) == (two.move, two.by, two.told)

    def _repeats(self, line: list[int], rows: list[int]) -> bool:
        """Whether a whole line of one side makes the moves of these rows, or ends before they do."""
        last = self._at(line[-1])
        if not (line[1:] and last.branches[last.main].ends) or len({self._at(number).by for number in rows}) > 1:
            return False
        if last.is_sure and self._is_same(line[-1], rows[-1]):  # the move that ends the turn
            line = line[:-1]
        return len(line) <= len(rows) and all(map(self._is_same, line, rows))

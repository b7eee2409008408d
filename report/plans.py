"""A plan as text: its main line, and under each roll what to do if that goes another way."""

from collections.abc import Iterator, Sequence

from ..model.values import Number, listing
from ..queries.common.policy import Branch, Decision, Policy
from .moves import by_words, only_side, runs, table
from .strategies import strategy_lines
from .terminal import paragraph
from .witness import some_cells
from .words import percent, rounded

_SMALL = 12  # decisions, of a plan whose side lines are all listed
_MOST_ROWS = 24  # after which no further start is listed
_MOST_TOLD = 12  # moves of a line that is told in one sentence
_SHORT = 8  # letters of a move that is quicker to say than to look up
_ASIDE = 5


def result_words(decision: Decision, branch: Branch) -> str:
    """What tells it from the move's other results: its name, or else what it changes, and the faces of one die."""
    if branch.halts:
        return "play halts at a fault"
    others = [each for each in decision.branches if each is not branch and not each.halts]
    alike = [each for each in others if each.told == branch.told]
    own = {cell: v for cell, v in branch.changes.items() if any(each.changes.get(cell) != v for each in alike)}
    said = f"{branch.told}, with {some_cells(own)}" if branch.told and own else branch.told or some_cells(own)
    if branch.faces and others and (branch.told or tuple(own.values()) != branch.faces):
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
    return "; ".join(_told(policy, policy.decisions[number - 1]) for number in policy.line())


def _told(policy: Policy, decision: Decision) -> str:
    is_alone = only_side(each.by for each in policy.decisions) is not None
    return decision.told if is_alone else by_words(decision.by, decision.told)


def policy_lines(policy: Policy, chance: bool = False, more: str = "") -> list[str]:
    """Plain text; empty if there is nothing to decide. `chance` says that the worths are chances.

    `more` says where to find what is left out.
    """
    if not policy.decisions:
        return strategy_lines(policy)
    plan = _Text(policy, chance)
    lines = list(plan.lines())
    if plan.is_cut or not policy.complete:
        lines += paragraph(f"Later and less likely situations are not listed. {more}")
    return lines


class _Text:
    def __init__(self, policy: Policy, chance: bool) -> None:
        self.policy, self.chance = policy, chance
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
        if numbers := self._until_shown(start)[0]:
            self.shown |= {number: row for row, number in enumerate(numbers, len(self.shown) + 1)}
            self.titles.append((title, numbers))

    def lines(self) -> Iterator[str]:
        for title, numbers in self.titles:
            rows = [self._row(number, number == numbers[-1]) for number in numbers]
            heading, *moves = table(f"{title}:", ("score", "chance"), rows)
            yield from heading
            for number, move in zip(numbers, moves, strict=True):
                yield from move
                for text in self._asides(number, numbers):
                    yield from paragraph(text, _ASIDE, 2)

    def _row(self, number: int, is_last: bool) -> tuple[int, str, Sequence[str]]:
        decision = self._at(number)
        branch = decision.branches[decision.main]
        text = ": ".join(filter(None, (_told(self.policy, decision), result_words(decision, branch))))
        if is_last and branch.then:
            text += f"; go to {self.shown[branch.then]}"
        score = "" if branch.score is None else str(branch.score)
        return self.shown[number], text, (score, "" if branch.chance == 1 else percent(branch.chance))

    def _asides(self, number: int, rows: list[int]) -> Iterator[str]:
        decision, setbacks = self._at(number), self._setbacks(number)
        if failure := self._failure(number):
            count = 0
            for group in self._failures(failure):
                first, count = count + 1, count + len(group)
                lead = f"After {f'{first} to ' * (count > first)}{count} failures in a row"
                if first == 1:
                    lead = f"If {result_words(decision, failure)} ({percent(failure.chance)})"
                    lead += f", up to {count} times in a row" * (count > 1)
                yield lead + self._then(group, number, rows)
            return
        alike: dict[str, list[Branch]] = {}
        for branch in setbacks:
            alike.setdefault(self._then([branch], number, rows), []).append(branch)
        for then, branches in alike.items():
            odds = percent(sum(each.chance for each in branches))
            if branches[0].halts:
                yield f"Play halts at a fault ({odds})."
            else:
                yield f"If {_results_words(decision, branches)} ({odds}){then}"
        if rest := 1 - sum(branch.chance for branch in decision.branches):
            yield f"Other results ({percent(rest)}) are not listed."

    def _failures(self, first: Branch) -> list[list[Branch]]:
        """A failure, that of the next roll, and so on. Those that only cut the line short go together."""
        groups, met = [[first]], set(self.shown)
        while (at := (last := groups[-1][-1]).then) and at not in met and not self._is_over(last):
            met.add(at)
            if not (failure := self._failure(at)):
                break
            if self._is_shorter(failure, last):
                groups[-1].append(failure)
            else:
                groups.append([failure])
        return groups

    def _is_shorter(self, branch: Branch, than: Branch) -> bool:
        if any(self._is_over(each) or not each.then or each.then in self.shown for each in (branch, than)):
            return False
        moves, longer = ([self._at(number) for number in self.policy.line(each.then)] for each in (branch, than))
        if moves[1:] and moves[-1].move == longer[-1].move and moves[-1].is_sure:  # the move that ends the turn
            moves.pop()
        return [each.move for each in moves] == [each.move for each in longer[: len(moves)]]

    def _then(self, group: list[Branch], number: int, rows: list[int]) -> str:
        branch = group[0]
        if branch.halts:
            return ""
        if self.chance and branch.worth == 0:
            return ": no chance is left."
        if branch.ends:
            return ": play ends" + ("." if branch.score is None else f" with {branch.score}.")
        ends = dict.fromkeys(worth_words(w, self.chance) for w in (branch.worth, group[-1].worth) if w is not None)
        worth = f", {'the chance is' if self.chance else 'worth'} {' to '.join(ends)}" if ends else ""
        if not branch.then:
            self.is_cut = True
            return f"{worth}."
        is_shorter = len(self.policy.line(group[-1].then)) < len(self.policy.line(branch.then))
        return f"{worth}: {self._sentence(branch.then, number, rows)}{', as far as it goes' * is_shorter}."

    def _sentence(self, start: int, number: int, rows: list[int]) -> str:
        """A side line. Moves that the rows from `number` on have too are given by their numbers."""
        own, joins = self._until_shown(start)
        self.is_cut |= any(map(self._goes_on, own[1:])) or len(own) > _MOST_TOLD
        later, words, alike = rows[rows.index(number) :], list[str](), list[int]()
        if (
            own
            and later[1:]
            and [self._at(n).move for n in self.policy.line(start)] == [self._at(n).move for n in later]
        ):
            return "the same again, and on as below"
        for decision in map(self._at, own[:_MOST_TOLD]):
            same = next((each for each in later if self._at(each).move == decision.move), None)
            if same == number and not words and not alike:
                words.append("the same again")
            elif same and (len(decision.told) > _SHORT or alike[-1:] == [self.shown[same] - 1]):
                alike.append(self.shown[same])
            else:
                words += [*_as_rows(alike), _told(self.policy, decision)]
                alike = []
            later = [each for each in later if each != same]
        words += _as_rows(alike)
        if own and (len(own) > _MOST_TOLD or not (joins in self.shown or self._finishes(own[-1]))):
            return "; ".join([*words, "and so on"])
        return "; ".join(words + ([f"go to {self.shown[joins]}"] if joins in self.shown else []))

    def _finishes(self, number: int) -> bool:
        decision = self._at(number)
        return self._is_over(decision.branches[decision.main])


def _as_rows(numbers: list[int]) -> list[str]:
    return [f"move{'s' * bool(numbers[1:])} {', '.join(runs(numbers))}"] if numbers else []

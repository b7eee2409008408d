"""Answers a claim under the other combinations of readings, and says which of them it depends on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice, product

from ...model.claims import YES_OR_NO, Claim
from ...model.expressions import TRUE, Compare, Node, all_of, const
from ...model.limits import Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.tuning import Tuning
from ...model.values import Value
from ...solver.analysis.slicing import sliced
from ...solver.engines.static.search import has_play
from ...solver.portfolio import Portfolio, Search
from ..common.replay import holds_on
from ..common.results import PROVED, ClaimResult, OtherReading
from .answer import ClaimSearch
from .inquiry import Inquiry
from .readings_in_play import under_each
from .session import Session

MOST_COMBINATIONS = 4096
FEW_COMBINATIONS = 4
Change = frozenset[tuple[str, Value]]  # the readings that are not as chosen


def bearing_on(rulebook: Rulebook, claim: Claim) -> list[str]:
    """The readings that the claim's answer could depend on."""
    parts = claim.parts
    if not rulebook.readings:
        return []
    cut = with_monitors(rulebook, *parts)
    if rulebook.has_secrets and claim.kind in ("odds", "mean"):  # any cell may show a side something
        parts += tuple(each.seen(None) for each in rulebook.hidden.values())
    elif claim.kind != "count" or claim.over is not None:
        cut = sliced(cut, *parts)
    names = {variable.name for variable in cut.variables_in(*parts, *cut.machinery)}
    return [name for name, reading in rulebook.readings.items() if name in names and reading.variable.domain.size > 1]


def as_it_applies(rulebook: Rulebook, claim: Claim) -> Claim:
    """`expect` speaks of the default readings, so it is dropped where one that matters is not at its default."""
    changed = set(rulebook.changed_readings)
    return replace(claim, expect=None) if changed and changed.intersection(bearing_on(rulebook, claim)) else claim


def with_open_readings(rulebook: Rulebook, names: Sequence[str]) -> Rulebook:
    """A rulebook whose situations are those of every combination of these readings."""
    fixed = {name: reading for name, reading in rulebook.readings.items() if name not in names}
    opened = {name: rulebook.readings[name].variable for name in names}
    return replace(rulebook, readings=fixed, choices={**opened, **rulebook.choices})


def other_combinations(others: Mapping[str, Sequence[Value]]) -> Iterator[dict[str, Value]]:
    """`others` has each reading's options but for the chosen one. Those that change the fewest readings come first."""
    names = [name for name in others if others[name]]
    for size in range(1, len(names) + 1):
        for some in combinations(names, size):
            yield from (dict(zip(some, each, strict=True)) for each in product(*map(others.__getitem__, some)))


class ClaimUnderReadings:
    """One claim of a check: under the chosen readings, and then, given a session for that, under the others."""

    def __init__(self, scene: Rulebook, claim: Claim, session: Session, for_others: Session | None) -> None:
        self.scene = scene
        self.claim = claim
        self.is_begun = self.is_answered = False
        self._main = ClaimSearch(scene, as_it_applies(scene, claim), session)
        self._for_others = for_others
        self._others: OtherReadings | None = None

    def search(self, tuning: Tuning) -> Search[None]:
        return Search(f"answering {self.claim.id}", self._advance, tuning.question_turn, 3)

    def _advance(self, budget: Budget) -> None:
        self.is_begun = True
        if not self.is_answered:
            self._main.advance(budget)
            self.is_answered = True
        if self._for_others and self.scene.readings and self._main.result.verdict != "unknown":
            self._others = self._others or OtherReadings(self.scene, self.claim, self._main.result, self._for_others)
            self._others.run(budget)

    @property
    def result(self) -> ClaimResult:
        if self._others:
            return self._others.result()
        return self._as_chosen(self._main.result)

    @property
    def if_faultless(self) -> ClaimResult | None:
        return (result := self._main.if_faultless) and self._as_chosen(result)

    def _as_chosen(self, result: ClaimResult) -> ClaimResult:
        return replace(result, readings_finished=not bearing_on(self.scene, self.claim))


class OtherReadings:
    """Can be run again, and then goes on where it stopped."""

    def __init__(self, rulebook: Rulebook, claim: Claim, main: ClaimResult, session: Session) -> None:
        self.rulebook = rulebook
        self.claim = replace(claim, expect=None)
        self.main = main
        self.session = session
        self.names = bearing_on(rulebook, claim)
        self._in_play = has_play(with_monitors(rulebook, *claim.parts))
        self.changes = list(islice(self._changes(), MOST_COMBINATIONS + 1))
        self.answers: dict[Change, ClaimResult] = {frozenset(): main}
        self._portfolio: Portfolio[None] | None = None
        self._stopped: dict[object, ClaimSearch] = {}
        self._alike = False  # proved for all combinations at once
        self._ceiling: ClaimResult | None = None  # for an optimum: that of all combinations together
        self._has_one_example = claim.kind in YES_OR_NO and not claim.cases  # which one search finds or rules out
        self._lines = [main.witness.line] if main.witness and main.verdict in PROVED else []

    def _changes(self) -> Iterator[Change]:
        readings = self.rulebook.readings
        others = {
            name: [o for o in readings[name].variable.domain if o != readings[name].chosen] for name in self.names
        }
        return (frozenset(each.items()) for each in other_combinations(others))

    @property
    def finished(self) -> bool:
        return self._alike or (len(self.answers) > len(self.changes) and len(self.changes) <= MOST_COMBINATIONS)

    def run(self, budget: Budget) -> None:
        if self._portfolio is None:
            if len(self.changes) > 1 and not self._in_play and not self.claim.cases:
                with budget.allowance(budget.tuning.after_example):
                    self._look_at_all(budget)
            turn, ahead, count = budget.tuning.question_turn, budget.tuning.all_readings_head_start, len(self.changes)
            searches = [Search("one by one", self._one_by_one, turn)]
            if self._has_one_example and count > FEW_COMBINATIONS:
                searches.insert(0, Search("one proof", self._prove_alike, turn, 1, ahead))
            if self._has_one_example and self._in_play and FEW_COMBINATIONS <= count < MOST_COMBINATIONS:
                searches.insert(0, Search("all at once", self._answer_all_in_play, turn, 4, ahead))
            self._portfolio = Portfolio(searches)
        for _ in () if self.finished else self._portfolio.turns(budget):
            if self.finished:
                break

    def _one_by_one(self, budget: Budget) -> None:
        for change in self.changes[:MOST_COMBINATIONS]:
            if change not in self.answers:
                budget.spend(2000)
                result = self._answer(self.rulebook.under(dict(change)), budget)
                if result.verdict != "unknown":
                    self.answers[change] = result

    def _prove_alike(self, budget: Budget) -> None:
        self._alike = self._alike_throughout(budget)

    def _final(self, rulebook: Rulebook, claim: Claim, budget: Budget) -> ClaimResult:
        """Raises Unfinished if the turn ends first. The search is then kept for the next."""
        key = claim.kind, claim.subject, tuple(rulebook.reading_values.items())
        search = self._stopped.pop(key, None) or ClaimSearch(rulebook, claim, self.session)
        try:
            return search.advance(budget)
        except Unfinished:
            if budget.left:
                return search.result
            self._stopped[key] = search
            raise

    def _answer_all_in_play(self, budget: Budget) -> None:
        book = self.rulebook
        # All claims then share one engine.
        opened = with_open_readings(
            book, [name for name, each in book.readings.items() if each.variable.domain.size > 1]
        )
        play = self.session.situations(opened).play
        if not book.actions or play is None or play.is_small(budget):
            return
        found = under_each(book, opened, self.names, self.main, self.claim, self.session, budget)
        if found is not None:
            self.names, table = found
            self.changes = list(self._changes())
            chosen = tuple(book.readings[name].chosen for name in self.names)
            if table[chosen].differs_from(self.main):
                raise InternalError(f"With its readings left open, {self.claim.id} has another answer.")
            self.answers = {frozenset(): self.main} | {
                change: table[tuple((dict(zip(self.names, chosen, strict=True)) | dict(change)).values())]
                for change in self.changes
            }

    def _look_at_all(self, budget: Budget) -> None:
        """Drops the readings that only idle code names, and finds what no combination of the rest can beat."""
        opened = with_open_readings(self.rulebook, self.names)
        inquiry = Inquiry(opened, self.claim, self.session)
        with suppress(Unfinished, RecursionError):
            read = inquiry.situations.static(budget).read_by((inquiry.kept, *inquiry.claim.parts), budget)
            self.names = [name for name in self.names if name in read]
            self.changes = list(islice(self._changes(), MOST_COMBINATIONS + 1))
        if self.claim.kind in ("max", "min") and len(self.changes) > 2 and self._lines:
            ceiling = self._final(opened, self.claim, budget)
            self._ceiling = ceiling if ceiling.verdict in PROVED and not ceiling.despite else None

    def _answer(self, rulebook: Rulebook, budget: Budget) -> ClaimResult:
        """An example from another combination often settles this one too."""
        inquiry = Inquiry(rulebook, self.claim, self.session)
        settled, sought = self.main, None
        if self._ceiling is not None:
            assert not isinstance(self._ceiling.value, tuple | None)
            settled = self._ceiling
            sought = all_of(inquiry.kept, Compare("==", self.claim.subject, const(self._ceiling.value)))
        elif self._lines and self._has_one_example and inquiry.lacks_a_value is None:
            sought = inquiry.sought
        if sought and any(holds_on(rulebook, line, sought) for line in self._lines[:FEW_COMBINATIONS]):
            return settled
        result = self._final(rulebook, self.claim, budget)
        if sought and result.witness and not result.differs_from(settled):
            self._lines.insert(0, result.witness.line)
        return result

    def _alike_throughout(self, budget: Budget) -> bool:
        """One proof can show that no reading has an example. That none is vacuous is then shown by examples."""
        if self.claim.kind not in YES_OR_NO or self.main.verdict not in PROVED or self.main.witness:
            return False
        opened = self._final(with_open_readings(self.rulebook, self.names), self.claim, budget)
        if opened.verdict not in PROVED or opened.value != self.main.value:
            return False
        return self.claim.kind == "possible" or self._never_vacuous(bool(opened.despite), budget)

    def _never_vacuous(self, can_halt: bool, budget: Budget) -> bool:
        inquiry = Inquiry(self.rulebook, self.claim, self.session)
        some = replace(self.claim, kind="possible", subject=TRUE)
        if inquiry.kept is TRUE and not can_halt and not self._read_by(self.rulebook.requirements):
            return True
        first = self._final(self.rulebook, some, budget)
        lines = [first.witness.line] if first.witness else []
        for change in self.changes:
            rulebook = self.rulebook.under(dict(change))
            if len(self.changes) > MOST_COMBINATIONS:
                return False
            budget.spend(500)
            if not any(holds_on(rulebook, line, inquiry.kept) for line in lines):
                found = self._final(rulebook, some, budget)
                if found.value is not True or found.witness is None:
                    return False
                lines.append(found.witness.line)
        return True

    def _read_by(self, rules: Sequence[Node]) -> bool:
        return any(variable.name in self.names for variable in self.rulebook.variables_in(*rules))

    def result(self) -> ClaimResult:
        answers = self.answers
        depends = {
            name
            for change, answer in answers.items()
            for name, option in change
            if answers.get(change - {(name, option)}, answer).differs_from(answer)
        }
        for change, answer in answers.items():  # steps that each hide within bounds can add up to one that shows
            if self.claim.tolerance and depends.isdisjoint(dict(change)) and answer.differs_from(self.main):
                depends.update(dict(change))
        differing = [
            OtherReading(
                readings={name: dict(change)[name] for name in self.names if name in dict(change)},
                verdict=answers[change].verdict,
                value=answers[change].value,
                low=answers[change].low,
                high=answers[change].high,
            )
            for change in self.changes
            if answers.get(change, self.main).differs_from(self.main) and all(name in depends for name, _ in change)
        ]
        return replace(
            self.main,
            depends_on=tuple(name for name in self.names if name in depends),
            other_readings=tuple(differing),
            readings_finished=self.finished,
        )

"""The search for findings in a rulebook and its scenes, as searches that can each be stopped and taken up again."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from ...model.findings import CODES, Finding
from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.rules import Rule
from ...model.source import Place
from ...model.tuning import Tuning
from ...model.values import key_count
from ...solver.engines.static.search import has_play
from ...solver.portfolio import Portfolio, Search
from ..claims.session import Session
from ..common.faults import Flaw, as_findings
from ..common.known import marked, stale
from ..common.results import Unchecked
from .boards import board_findings
from .dead_rules import DeadSearch
from .outcomes import OutcomeSearch
from .play import DeadEnds, order
from .runaways import Runaways, explaining_overflows
from .setups import contradiction
from .tables import table_findings
from .text import duplicates, missing

Finder = Callable[[Budget], Iterable[Finding | Flaw]]
Key = tuple[str | None, str]  # a scene, and what is sought in it
Surveyed = Mapping[Key, tuple[list[Finding | Flaw], Unchecked | None]]
DEAD = ("dead-rule", "overridden")
FAULTS = ("undefined", "out-of-range")
ONLY_BRIEFLY = "play here is vast, so it had only a brief look (--timeout searches longer)"


class Survey:
    """If `brief`, the searches over play in a vast scene share an allowance, provided that there are other scenes."""

    def __init__(self, rulebook: Rulebook, session: Session, tuning: Tuning, *, brief: bool = False) -> None:
        self.rulebook = rulebook
        self.session = session
        self.tuning = tuning
        self.surveyed: dict[Key, tuple[list[Finding | Flaw], Unchecked | None]] = {}  # of the searches that have begun
        self.independent: set[str] = set()  # the names of the searches that another process could make
        self.standalone: set[str] = set()  # and of those that share no engine with any claim
        self._brief = brief and bool(rulebook.scenes)
        self._dead = DeadSearch(rulebook, session)
        self._planned: dict[Key, Unchecked] = {}
        self._gaps: dict[Place, str | None] = {}  # the scene in which each was found

    def _is_brief(self, scene: Rulebook) -> bool:
        cells = sum(key_count(each.variable.keys) for each in scene.state.values())
        return self._brief and bool(scene.actions) and cells > self.tuning.vast_state

    def searches(self, scene: Rulebook) -> list[Search[None]]:
        plan, situations = partial(self._plan, scene), partial(self.session.situations, scene)
        first = plan("rules that contradict", ("contradiction",), lambda budget: contradiction(situations(), budget))
        loops = ("endless",) if scene.triggers else ()
        rest = [plan("steps that are undefined or out of range", (*FAULTS, *loops), partial(self._faults, scene))]
        for name in scene.outcomes:
            rest.append(
                plan(f"conflicts and gaps in {name}", ("conflict", "gap", *FAULTS), *self._outcome(scene, name))
            )
        if scene.actions:
            rest.append(plan("lock-ups", ("stuck",), DeadEnds(scene, self.session).lock_ups))
            rest.append(plan("play that cannot end", ("endless",), DeadEnds(scene, self.session).traps))
        if scene.hidden:
            from ..peeks.search import Peeks
            from .sights import undefined_sights

            rest.append(plan("moves that peek at secrets", ("peek",), Peeks(scene).find))
            rest.append(plan("undefined secrets", FAULTS, lambda budget: undefined_sights(situations(), budget)))
        if scene.triggers:
            rest.append(plan("triggers whose order matters", ("order",), lambda budget: order(situations(), budget)))
        runaways = list(self._runaways(scene))
        self.standalone.update(each.name for each in runaways)
        if scene.position:  # a rule that cannot apply from there on is no fault
            return [first, *rest, *runaways]
        dead = plan("rules that never apply", DEAD, partial(self._search_dead, scene, False))
        if not self._is_brief(scene):
            return [first, *rest, *runaways, dead]
        dead.weight = 4  # a few examples settle this one, so it goes first and gets most
        return [first, self._briefly(f"looking at {scene.scene or 'the whole game'}", [dead, *rest], 1), *runaways]

    def _runaways(self, scene: Rulebook) -> Iterator[Search[None]]:
        if scene.actions or scene.triggers:
            is_brief = self._is_brief(scene) or (self._brief and scene.scene is not None)
            most = self.tuning.brief_runaway_search if is_brief else self.tuning.runaway_search
            yield self._plan(scene, "runaways", ("runaway",), Runaways(scene, most).find)

    def last_searches(self) -> Iterator[Search[None]]:
        for scene in (scene for scene in self._dead.scenes if scene.readings and not scene.position):
            search = self._plan(
                scene, "rules that apply under no reading", DEAD, partial(self._search_dead, scene, True)
            )
            yield self._briefly(search.name, [search], 0.1) if self._is_brief(scene) else search

    def _briefly(self, name: str, searches: Sequence[Search[None]], part: float) -> Search[None]:
        work = self.tuning.brief_look * part
        self.independent -= {each.name for each in searches}
        for each in searches:
            each.first_turn = each.weight * work / 4 / len(searches)

        def look(budget: Budget) -> None:
            with budget.allowance(work):
                Portfolio(searches).finish(budget)

        return Search(name, look, self.tuning.question_turn)

    def _plan(self, scene: Rulebook, what: str, codes: tuple[str, ...], *finders: Finder) -> Search[None]:
        """The finders take turns, so that one which cannot finish holds up no other."""
        key, name = (scene.scene, what), f"looking for {what}" + (f" in {scene.scene}" if scene.scene else "")
        is_brief = self._is_brief(scene) and {"contradiction", "runaway"}.isdisjoint(codes)
        unchecked = Unchecked(what=what, codes=codes, reason=ONLY_BRIEFLY if is_brief else OUT_OF_TIME, scene=key[0])
        self._planned[key] = unchecked
        self.independent |= set() if codes == DEAD else {name}
        found: list[list[Finding | Flaw]] = [[] for _ in finders]

        def find(number: int, budget: Budget) -> None:
            again: list[Finding | Flaw] = []
            try:
                again.extend(finders[number](budget))
            finally:
                found[number] = max(again, found[number], key=len)

        parts = Portfolio(Search("", partial(find, n), self.tuning.engine_turn) for n in range(len(finders)))

        def run(budget: Budget) -> None:
            stop: Unchecked | None = None
            try:
                for each in parts.open:
                    each.first_turn = min(budget.left, self.tuning.question_turn)
                parts.finish(budget)
            except Unfinished as error:
                reason = unchecked.reason if error.reason == OUT_OF_TIME else error.reason
                stop = replace(unchecked, reason=reason, depth=error.depth, games=error.games)
                raise
            finally:
                self.surveyed[key] = [item for items in found for item in items], stop

        return Search(name, run, self.tuning.question_turn)

    def take(self, surveyed: Surveyed) -> None:
        """What another process has made of some of the searches."""
        for key, (found, stop) in surveyed.items():
            self.surveyed[key] = max(found, self.surveyed.get(key, ([], None))[0], key=len), stop

    def _faults(self, scene: Rulebook, budget: Budget) -> Iterator[Flaw]:
        faults = self.session.faults(scene, budget, every=True)
        yield from faults.flaws.values()
        if faults.unfinished is not None:
            raise faults.unfinished

    def _outcome(self, scene: Rulebook, name: str) -> Iterator[Finder]:
        @cache
        def search(budget: Budget) -> OutcomeSearch:
            return OutcomeSearch(scene, name, self.session.situations(scene), budget)

        def gaps(budget: Budget) -> Iterator[Finding]:
            # A gap is one finding however many scenes have it, and over play it can lie a whole game away.
            if self._gaps.get(scene.outcomes[name].place, scene.scene) == scene.scene:
                for gap in search(budget).gaps():
                    if not any(each.code == "gap" and (each.keys or each.rules) for each in scene.known):
                        self._gaps[gap.place] = scene.scene
                    yield gap

        def flaws(rules: Sequence[Rule], budget: Budget) -> Iterator[Flaw]:
            return (flaw for rule in rules for flaw in search(budget).flaws_of(rule))

        rules = scene.setters[name]
        yield from (lambda budget: search(budget).conflicts(), gaps)
        yield from (partial(flaws, each) for each in ([[rule] for rule in rules] if has_play(scene) else [rules]))
        yield lambda budget: search(budget).own_flaws()

    def _search_dead(self, scene: Rulebook, other_readings: bool, budget: Budget) -> list[Finding]:
        self._dead.search(scene, budget, other_readings=other_readings)
        return []

    def results(self, budget: Budget) -> tuple[list[Finding], list[Unchecked]]:
        rulebook = self.rulebook
        findings = [each for scene in self._dead.scenes for each in self._in_scene(scene)]
        stops = (self.surveyed.get(key, ([], planned))[1] for key, planned in self._planned.items())
        unchecked = [stop for stop in stops if stop]
        if not self._dead.suspects and not self._dead.beaten:  # everything was seen at work somewhere
            unchecked = [each for each in unchecked if each.codes != DEAD]
        open_codes = {code for each in unchecked for code in each.codes}
        if rulebook.position or any(each.code == "contradiction" for each in findings):  # much else cannot show
            open_codes.update(CODES)
        elif "dead-rule" not in open_codes:
            findings += (marked(each, rulebook.known) for each in self._dead.findings(budget))
        distinct: dict[object, Finding] = {}
        for finding in findings:
            # An accepted finding must not stand in for one like it that is not accepted.
            distinct.setdefault((_identity(finding), finding.reason), finding)
        flaws = (
            item.finding
            for items in (found for found, _ in self.surveyed.values())
            for item in items
            if isinstance(item, Flaw)
        )
        every, findings = [*findings, *flaws], list(explaining_overflows([*distinct.values()]))
        if all(each.chosen == each.default for scene in self._dead.scenes for each in scene.readings.values()):
            findings += [marked(each, rulebook.known) for each in stale(rulebook.known, every, open_codes)]
        findings.sort(key=lambda each: (each.known, each.severity != "error", each.place.file, each.place.line))
        return findings, unchecked

    def _in_scene(self, scene: Rulebook) -> Iterator[Finding]:
        found = [item for key in self._planned if key[0] == scene.scene for item in self.surveyed.get(key, ([],))[0]]
        for finding in (
            *scene.remarks,
            *missing(scene),
            *duplicates(scene),
            *table_findings(scene),
            *board_findings(scene),
            *(item for item in found if isinstance(item, Finding)),
        ):
            yield replace(marked(finding, scene.known), scene=scene.scene)
        for finding in as_findings(item for item in found if isinstance(item, Flaw)):
            yield replace(finding, scene=scene.scene)


def _identity(finding: Finding) -> object:
    """Equal for one fault seen in two scenes, whose examples may differ."""
    if finding.witness is None:
        return finding.code, finding.place, finding.message
    if finding.code == "runaway":
        return finding.code, frozenset(finding.rules)
    if finding.code == "gap":
        return finding.code, finding.place
    return finding.code, finding.place, finding.rules, finding.subjects[:1]

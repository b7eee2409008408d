"""The search for findings in a rulebook and its scenes, as tasks that can each be cut short."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from ...model.findings import CODES, Finding
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.source import Place
from ...model.values import key_count
from ...solver.answers import Play
from ...solver.auto import Auto
from ..claims.session import Session
from ..common.faults import Flaw, as_findings
from ..common.known import marked, stale
from ..common.results import Unchecked
from ..common.schedule import Allowance, Task
from . import play as play_findings
from .boards import board_findings
from .dead_rules import DeadSearch
from .outcomes import OutcomeSearch
from .setups import contradiction
from .tables import table_findings
from .text import duplicates, missing

Search = Callable[[Budget], Iterable[Finding | Flaw]]
DEAD = ("dead-rule", "overridden")
FAULTS = ("undefined", "out-of-range")
VAST = 200  # cells of state, beyond which a search over play seldom ends
BRIEF_LOOK = 2.0  # seconds
ONLY_BRIEFLY = "play here is vast, so it had only a brief look (--timeout searches longer)"


def _is_vast(scene: Rulebook) -> bool:
    return bool(scene.actions) and sum(key_count(each.variable.keys) for each in scene.state.values()) > VAST


class Survey:
    """If `brief`, the searches over play in a vast scene share a short allowance, and are not tried again."""

    def __init__(self, rulebook: Rulebook, session: Session, *, brief: bool = False) -> None:
        self.rulebook = rulebook
        self.session = session
        self._dead = DeadSearch(rulebook, session)
        self._allowances = {each.scene: Allowance(BRIEF_LOOK) for each in self._dead.scenes if brief and _is_vast(each)}
        self._found: dict[tuple[str | None, str], list[Finding | Flaw]] = {}
        self._gaps: dict[Place, str | None] = {}  # the scene in which each was found
        self._unchecked: dict[tuple[str | None, str], Unchecked] = {}

    def tasks(self, scene: Rulebook) -> Iterator[Task]:
        task = partial(self._task, scene)

        def situations() -> Auto:
            return self.session.situations(scene)

        yield task("rules that contradict", ("contradiction",), lambda until: contradiction(situations(), until))
        dead = ("rules that never apply", DEAD, partial(self._search_dead, scene, False))
        if scene.scene in self._allowances:  # a few examples settle this one, so it goes first and gets most
            yield task(*dead, weight=4)
        loops = ("endless",) if scene.triggers else ()
        yield task("steps that are undefined or out of range", (*FAULTS, *loops), partial(self._faults, scene))
        for name in scene.outcomes:
            yield task(
                f"conflicts and gaps in {name}", ("conflict", "gap", *FAULTS), partial(self._outcome, scene, name)
            )
        searches = [
            ("lock-ups", "stuck", play_findings.stuck),
            ("play that cannot end", "endless", play_findings.endless),
        ]
        searches = searches if scene.actions else []
        searches += [("triggers whose order matters", "order", play_findings.order)] if scene.triggers else []
        for what, code, search in searches:
            yield task(what, (code,), partial(self._in_play, scene, search))
        if scene.scene not in self._allowances:
            yield task(*dead)

    def last_tasks(self) -> Iterator[Task]:
        for scene in (scene for scene in self._dead.scenes if scene.readings):
            yield self._task(scene, "rules that apply under no reading", DEAD, partial(self._search_dead, scene, True))

    def _task(self, scene: Rulebook, what: str, codes: tuple[str, ...], search: Search, weight: int = 1) -> Task:
        key = (scene.scene, what)
        allowance = None if "contradiction" in codes else self._allowances.get(scene.scene)
        if allowance:
            allowance.admit(weight)

        def run(budget: Budget) -> bool:
            found: list[Finding | Flaw] = []
            try:
                with allowance.turn(budget, weight) if allowance else nullcontext(budget) as turn:
                    found.extend(search(turn))
                self._unchecked.pop(key, None)
            except (Unfinished, RecursionError) as error:
                stop = error if isinstance(error, Unfinished) else Unfinished("the rules are nested too deeply")
                reason = ONLY_BRIEFLY if allowance else stop.reason
                self._unchecked[key] = Unchecked(what=what, codes=codes, reason=reason, scene=key[0], depth=stop.depth)
            self._found[key] = max(found, self._found.get(key, []), key=len)
            return allowance is not None or key not in self._unchecked

        return Task(f"looking for {what}" + (f" in {scene.scene}" if scene.scene else ""), run)

    def _faults(self, scene: Rulebook, budget: Budget) -> Iterator[Flaw]:
        faults = self.session.faults(scene, budget)
        yield from faults.flaws.values()
        if faults.unfinished is not None:
            raise faults.unfinished

    def _outcome(self, scene: Rulebook, name: str, budget: Budget) -> Iterator[Finding | Flaw]:
        search = OutcomeSearch(scene, name, self.session.situations(scene), budget)
        yield from search.conflicts()
        # A gap is one finding however many scenes have it, and over play it can lie a whole game away.
        gaps = self._gaps.get(search.outcome.place, scene.scene)
        for gap in search.gaps() if gaps == scene.scene else ():
            if not any(each.code == "gap" and (each.keys or each.rules) for each in scene.known):
                self._gaps[gap.place] = scene.scene
            yield gap
        yield from search.flaws()

    def _in_play(
        self, scene: Rulebook, search: Callable[[Rulebook, Play, Budget], Iterator[Finding]], budget: Budget
    ) -> Iterator[Finding]:
        play = self.session.situations(scene).play
        assert play is not None
        return search(scene, play, budget)

    def _search_dead(self, scene: Rulebook, other_readings: bool, budget: Budget) -> list[Finding]:
        self._dead.search(scene, budget, other_readings=other_readings)
        return []

    def results(self, budget: Budget) -> tuple[list[Finding], list[Unchecked]]:
        rulebook = self.rulebook
        findings = [each for scene in self._dead.scenes for each in self._in_scene(scene)]
        unchecked = list(self._unchecked.values())
        if not self._dead.suspects and not self._dead.beaten:  # everything was seen at work somewhere
            unchecked = [each for each in unchecked if each.codes != DEAD]
        open_codes = {code for each in unchecked for code in each.codes}
        if any(each.code == "contradiction" for each in findings):  # with no set-up, nothing else can show
            open_codes.update(CODES)
        elif "dead-rule" not in open_codes:
            findings += (marked(each, rulebook.known) for each in self._dead.findings(budget))
        distinct: dict[object, Finding] = {}
        for finding in findings:
            # An accepted finding must not stand in for one like it that is not accepted.
            distinct.setdefault((_identity(finding), finding.reason), finding)
        flaws = (item.finding for items in self._found.values() for item in items if isinstance(item, Flaw))
        every, findings = [*findings, *flaws], list(distinct.values())
        if all(each.chosen == each.default for scene in self._dead.scenes for each in scene.readings.values()):
            findings += [marked(each, rulebook.known) for each in stale(rulebook.known, every, open_codes)]
        findings.sort(key=lambda each: (each.known, each.severity != "error", each.place.file, each.place.line))
        return findings, unchecked

    def _in_scene(self, scene: Rulebook) -> Iterator[Finding]:
        found = [item for (name, _), items in self._found.items() if name == scene.scene for item in items]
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
    if finding.code == "gap":
        return finding.code, finding.place
    return finding.code, finding.place, finding.rules, finding.subjects[:1]

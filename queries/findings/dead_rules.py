"""Rules, actions, triggers and paths that never apply, in any scene and under any reading."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

from ...model.expressions import TRUE, Defined, Expr, Not, all_of, any_of
from ...model.findings import Finding
from ...model.instrumentation import instrument_steps
from ...model.limits import Budget, Unfinished
from ...model.outcomes import Formulas, for_some, key_bindings
from ...model.rulebook import Rulebook
from ...model.rules import Action, Entry, Rule, Trigger
from ...model.traversal import Shapes, names_in
from ...model.values import listing, plural
from ...solver.auto import Auto
from ...solver.engines.static.search import has_play
from ...solver.in_play import InPlay
from ..claims.readings import with_open_readings
from ..claims.session import Session
from .paths import OpenPath, paths_of
from .setups import rules_against

Name = tuple[type, str]  # rules, actions and triggers each have ids of their own


def _named(actions: Iterable[str], triggers: Iterable[str]) -> set[Name]:
    return {*((Action, id) for id in actions), *((Trigger, id) for id in triggers)}


def _applies(rule: Rule) -> Expr:
    """A `when` that is undefined is another finding."""
    return for_some(rule.bindings, any_of(Not(Defined(rule.when)), rule.when))


def _takes_effect(formulas_of: Callable[[str], Formulas], rule: Rule) -> Expr:
    ways = []
    for name in dict.fromkeys(setting.outcome for setting in rule.settings):
        formulas = formulas_of(name)
        wins = all_of(formulas.applies(rule), formulas.unbeaten(rule))
        ways.append(for_some(key_bindings(formulas.outcome), any_of(Not(Defined(wins)), wins)))
    return any_of(*ways)


class DeadSearch:
    """Can be run again, and then goes on where it stopped."""

    def __init__(self, rulebook: Rulebook, session: Session) -> None:
        self.session = session
        self.scenes = rulebook.with_scenes
        self._paths = paths_of(self.scenes)
        self.suspects: dict[Name, tuple[Entry, Rulebook]] = {}
        for scene in self.scenes:
            for entry in self._entries(scene):
                if not (isinstance(entry, Rule) and entry.require is not None and entry.when is TRUE):
                    self.suspects.setdefault((type(entry), entry.id), (entry, scene))
        self.beaten = {id for scene in self.scenes for rule in scene.rules.values() for id in rule.overrides}
        self._same = Shapes()
        self._midway: dict[object, tuple[InPlay, Expr] | None] = {}
        self._done: set[tuple[str | None, bool]] = set()

    def search(self, scene: Rulebook, budget: Budget, *, other_readings: bool = False) -> None:
        """Clears the suspects that apply in one scene."""
        if (scene.scene, other_readings) in self._done:
            return
        own = [entry for entry in self._entries(scene) if self._suspect(entry)]
        beaten = [rule for rule in scene.rules.values() if rule.id in self.beaten and rule.settings]
        rulebook = scene
        if other_readings and (own or beaten):
            if (scene.scene, False) not in self._done:  # which most likely leaves no suspect
                self.search(scene, budget)
                self.search(scene, budget, other_readings=True)
                return
            read = [variable.name for variable in scene.variables_in(*own, *beaten, *scene.machinery)]
            rulebook = with_open_readings(scene, [name for name in scene.readings if name in read])
        if (own or beaten) and (not other_readings or rulebook.readings != scene.readings):
            self._clear(rulebook, own, beaten, budget)
        self._done.add((scene.scene, other_readings))

    def _entries(self, scene: Rulebook) -> tuple[Entry, ...]:
        return *scene.rules.values(), *scene.actions.values(), *scene.triggers.values(), *self._paths[scene.scene]

    def _suspect(self, entry: Entry) -> bool:
        return (type(entry), entry.id) in self.suspects

    def _clear(self, rulebook: Rulebook, own: Sequence[Entry], beaten: Sequence[Rule], budget: Budget) -> None:
        situations = self.session.situations(rulebook)
        rules = [entry for entry in own if isinstance(entry, Rule)]
        self._clear_requirements(situations, [rule for rule in rules if rule.require is not None], budget)
        applying = {_applies(rule): rule for rule in rules if rule.require is None}
        for condition in self._possible(situations, applying, budget):
            del self.suspects[type(applying[condition]), applying[condition].id]
        formulas_of = cache(partial(Formulas, rulebook))
        winning = {_takes_effect(formulas_of, rule): rule for rule in beaten}
        for condition in self._possible(situations, winning, budget):
            self.beaten.discard(winning[condition].id)
        if situations.play is not None:
            self._clear_moves(situations.play, [entry for entry in own if not isinstance(entry, Rule)], budget)

    def _possible(self, situations: Auto, conditions: Mapping[Expr, Rule], budget: Budget) -> Iterator[Expr]:
        if (play := situations.play) is None:
            impossible = set(situations.static(budget).impossible(list(conditions), budget)) if conditions else set()
        for condition, rule in conditions.items():
            met = play.reaches(self._same(condition), budget) if play else condition not in impossible
            if met or self._met_midway(situations, rule, condition, budget):
                yield condition

    def _met_midway(self, situations: Auto, rule: Rule, condition: Expr, budget: Budget) -> bool:
        """A rule is at work, too, if a trigger sees it apply and at once makes it stop."""
        key = situations, self._same(condition)
        if key not in self._midway:
            noting = instrument_steps(situations.rulebook, {each.outcome for each in rule.settings}, condition)
            self._midway[key] = noting and (InPlay(noting[0], situations.solver, tidy=False), noting[1])
        midway = self._midway[key]
        return midway is not None and midway[0].find(midway[1], budget).value is not None

    def _clear_moves(self, play: InPlay, moves: Sequence[Entry], budget: Budget) -> None:
        actions, triggers = ([each.id for each in moves if isinstance(each, kind)] for kind in (Action, Trigger))
        simulator = play.simulation.simulator
        try:
            used = _named(actions, triggers) - _named(*play.unused(actions, triggers, budget)) if moves else set()
        except Unfinished:
            self._acquit(_named(simulator.used_actions, simulator.used_triggers))
            raise
        self._acquit(used)

    def _acquit(self, names: set[Name]) -> None:
        self.suspects = {name: each for name, each in self.suspects.items() if name not in names}

    def _clear_requirements(self, situations: Auto, rules: Sequence[Rule], budget: Budget) -> None:
        """A rule that forbids its own `when` is at work, so it is tried against the other rules only."""
        if not rules:
            return
        static = situations.static(budget)
        conditions = {_applies(rule): rule for rule in rules}
        doubtful = {conditions[each]: each for each in static.impossible(list(conditions), budget)}
        for rule in rules:
            if (
                rule not in doubtful
                or rules_against(static, static.truth(doubtful[rule], budget), budget, rule.id) is None
            ):
                del self.suspects[Rule, rule.id]

    def findings(self, budget: Budget) -> Iterator[Finding]:
        """Valid once every scene has been searched."""
        for entry, scene in self.suspects.values():
            yield self._dead(entry, scene, budget)
        for scene in self.scenes:
            for rule in scene.rules.values():
                if rule.id in self.beaten and rule.settings and (Rule, rule.id) not in self.suspects:
                    self.beaten.discard(rule.id)
                    betters = [other.id for other in scene.rules.values() if rule.id in other.overrides]
                    message = (
                        f"Rule {rule.id} never has its way: wherever it applies, {listing(betters, 'or')} overrides it."
                    )
                    yield Finding("overridden", message, rule.place, (rule.id,), (), "Check both `when` conditions.")

    def _dead(self, entry: Entry, scene: Rulebook, budget: Budget) -> Finding:
        assert isinstance(entry, Rule | Action | Trigger)
        what = {
            Rule: "Rule {} never applies",
            OpenPath: "The path {} allows no border",
            Action: "The action {} is never legal",
            Trigger: "The trigger {} never fires",
        }
        message = what[type(entry)].format(entry.id)
        blockers = None
        if isinstance(entry, Rule) and not has_play(scene):
            with budget.allowance(budget.tuning.tidying):
                static = self.session.situations(scene).static(budget)
                blockers = rules_against(static, static.truth(_applies(entry), budget), budget, entry.id)
        if blockers:
            message += f": its `when` is ruled out by {plural('rule', len(blockers))} {listing(blockers)}"
        elif isinstance(entry, Trigger):
            message += ": its `when` never holds, or an earlier trigger always undoes it"
        elif entry.when is not TRUE:
            message += ": its `when` holds in no situation" + " before the end" * isinstance(entry, Action)
        advice = "Check its `when`, or take it out if it is left over."
        return Finding("dead-rule", f"{message}.", entry.place, (entry.id,), names_in(entry.when), advice)

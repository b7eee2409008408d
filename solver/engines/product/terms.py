"""One version's rules laid over the other's variables: the conditions under which the two part ways."""

from collections.abc import Iterator, Sequence

from ....model.expressions import Expr
from ....model.limits import Unfinished
from ....model.values import Cell, Domain, Kind
from ...terms.context import Context
from ...terms.lowering import Lowering
from ...terms.ratios import Ratio
from ...terms.setups import Setups
from ...terms.steps import Frame, Transition, TransitionWriter
from ...terms.term import Term
from ..symbolic.transition_system import TransitionSystem
from .pair import Measure, Pair, state_cells


class Guest:
    """The other side of a pair, in the set-ups of the `host` side."""

    def __init__(self, pair: Pair, host: int, setups: Setups) -> None:
        self.pair, self.host, self.setups = pair, host, setups
        self.terms = terms = setups.terms
        self.book = pair.books[1 - host]
        self.context = Context(self.book, setups.context.budget, terms)
        self.context.coding = coding = setups.context.coding  # a member has to have one code on both sides
        own = Setups(self.context)
        taken: dict[Term, Term] = {}
        fits = [terms.equals(term, term.plain) for c, (term, _) in setups.variables.items() if c not in own.variables]
        for cell, variable in self.book.setup_cells():
            term, domain = own.variables[cell]
            stored = terms.const(coding.number(variable.domain.plainest, domain))
            if cell in setups.variables and setups.variables[cell][1] == domain:
                stored = setups.variables[cell][0]
            elif cell in setups.variables:
                stored, inside = coding.stored(setups.lowering.cells[cell], domain)
                fits.append(inside if _comparable(domain.kind, setups.variables[cell][1].kind) else terms.false)
            taken |= {} if term.is_const else {term: stored}
        self.fits = terms.all(fits)
        allowed, *tops = terms.substitute([own.started, *(each.top for each in own.lowering.cells.values())], taken)
        self.started = terms.all((self.fits, allowed))
        self.cells = {c: old._replace(top=top) for (c, old), top in zip(own.lowering.cells.items(), tops, strict=True)}

    def starts_otherwise(self) -> Term:
        """That some state that both have is laid out differently."""
        first, second = map(state_cells, self.pair.books)
        return self.terms.any(
            self._unequal(self.setups.lowering.cells[cell], self.cells[cell])
            if _comparable(first[cell].domain.kind, second[cell].domain.kind)
            else self.terms.true
            for cell in self.pair.shared_state
        )

    def _unequal(self, left: Ratio, right: Ratio) -> Term:
        return self.context.coding.ratios.compare("!=", left, right)

    def measures_otherwise(self, measure: Measure, hosts: Lowering, guests: Lowering) -> Term:
        terms, ours, theirs = self.terms, measure.exprs[self.host], measure.exprs[1 - self.host]
        (left, left_trouble), (right, right_trouble) = hosts.lower(ours, {}), guests.lower(theirs, {})
        unequal = self._unequal(left, right) if _comparable(ours.type.kind, theirs.type.kind) else terms.true
        defined = terms.not_(left_trouble.happens), terms.not_(right_trouble.happens)
        only_one = terms.false if measure.where_defined else terms.not_(terms.same(*defined))
        return terms.any((only_one, terms.all((*defined, unequal))))


def _comparable(left: Kind, right: Kind) -> bool:
    """A member's code must not be taken for a number."""
    return (left is Kind.MEMBER) == (right is Kind.MEMBER)


def host_for_play(pair: Pair) -> int:
    """The side that has all the state of the other, held in the same way."""
    cells = [{cell: variable.domain for cell, variable in state_cells(book).items()} for book in pair.books]
    for host in (0, 1):
        if all(cell in cells[host] and _held_alike(each, cells[host][cell]) for cell, each in cells[1 - host].items()):
            return host
    raise Unfinished("there are too many situations to list, and each version has state that the other lacks")


def _held_alike(left: Domain, right: Domain) -> bool:
    return left == right or (isinstance(left.values, range) and isinstance(right.values, range))


class Partings:
    """Conditions on a point of the host's play. If play reaches none, the two go in step for ever.

    Both sides have to allow the same set-ups and lay them out alike. A condition may hold where nothing differs.
    """

    def __init__(self, guest: Guest, system: TransitionSystem) -> None:
        self.guest, self.system, self.terms = guest, system, system.terms
        self.variables: dict[Cell, Term] = {cell: system.cells[cell] for cell in guest.pair.shared_state}
        self.hosts = system.writer.lowering
        self.guests = Lowering(guest.context, guest.cells | {cell: self.hosts.cells[cell] for cell in self.variables})
        self.writer = TransitionWriter(self.guests, self.variables)
        declared = state_cells(guest.book)
        if any(term.is_const and declared[cell].domain.size > 1 for cell, term in self.variables.items()):
            raise Unfinished("there are too many situations to list")  # effects are kept by variable, and it has none

    def each(self, measures: Sequence[Measure]) -> Iterator[Term]:
        pair, system, terms = self.guest.pair, self.system, self.terms
        if not pair.triggers_alike:
            yield self._triggers()
        ends: tuple[Expr, Expr] = (pair.books[0].ended, pair.books[1].ended)
        yield terms.all((system.quiet, self.guest.measures_otherwise(Measure("", ends), self.hosts, self.guests)))
        for id in pair.changed_actions:
            yield terms.all((system.playing, self._action(id)))
        differing = (self.guest.measures_otherwise(measure, self.hosts, self.guests) for measure in measures)
        yield terms.all((system.situation, terms.any(differing)))

    def _unlike(self, left: Term, right: Term) -> Term:
        return self.terms.not_(self.terms.same(left, right))

    def _effects_unlike(self, left: Frame, right: Frame) -> Term:
        shared = self.variables.values()
        return self.terms.any(self._unlike(left.get(each, each), right.get(each, each)) for each in shared)

    def _triggers(self) -> Term:
        terms, system = self.terms, self.system
        triggers = [step for each in self.guest.book.triggers.values() for step in self.writer.triggers(each)]
        turn, quiet = system.turns(triggers)
        (fires, own_effects), (host_fires, host_effects) = system.first_firing(triggers, turn), system.firing
        effects = terms.all((fires, self._effects_unlike(host_effects, own_effects)))
        return terms.any((self._unlike(quiet, self.system.quiet), self._unlike(fires, host_fires), effects))

    def _action(self, id: str) -> Term:
        terms, pair = self.terms, self.guest.pair
        ours = {frozenset(step.bound.items()): step for step in self.system.actions if step.entry.id == id}
        action = self.guest.book.actions.get(id)
        theirs = {frozenset(step.bound.items()): step for step in (self.writer.actions(action) if action else ())}
        both = [book.actions.get(id) for book in pair.books]
        headings = (each and (each.pick, each.by, each.rolls) for each in both)
        if not pair.alike(*headings):  # then only a proof that it is never offered will do
            return terms.any(map(self._offered, (*ours.values(), *theirs.values())))
        return terms.any(self._steps(ours.get(bound), theirs.get(bound)) for bound in {**ours, **theirs})

    def _steps(self, ours: Transition | None, theirs: Transition | None) -> Term:
        terms = self.terms
        if theirs is None or ours is None:
            return self._offered(ours or theirs)
        inputs = {theirs.picks[name]: term for name, term in ours.picks.items()}
        inputs |= {
            old: new for name, roll in ours.rolls.items() for old, new in zip(theirs.rolls[name], roll, strict=True)
        }
        roots = [theirs.offered, theirs.legal, theirs.enabled, *theirs.effects.values()]
        offered, legal, enabled, *values = terms.substitute(roots, {k: v for k, v in inputs.items() if not k.is_const})
        effects = self._effects_unlike(ours.effects, dict(zip(theirs.effects, values, strict=True)))
        unlike = map(self._unlike, (offered, legal, enabled), (ours.offered, ours.legal, ours.enabled))
        return terms.any((*unlike, terms.all((enabled, effects))))

    def _offered(self, step: Transition | None) -> Term:
        """The host's engine knows nothing of a pick that the guest leaves open."""
        assert step is not None
        return step.offered if step in self.system.turn or not step.picks else self.terms.true

"""Recognition: which of a rulebook's actions spread over the board, whether or not they are written as an expansion."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .....model import expressions as e
from .....model.built_ins import Neighbours
from .....model.rulebook import Rulebook
from .....model.rules import Action
from .....model.statements import Assign
from .....model.traversal import free_locals
from .....model.values import Kind
from .....model.variables import Variable
from ....analysis.accesses import assigned


class Mark(NamedTuple):
    """A space is taken where its cell of `variable` has this value."""

    variable: Variable
    value: e.Expr

    def tested(self, test: e.Expr) -> tuple[str, bool] | None:
        """The local that a test asks this of, and whether it wants it taken."""
        found = _mark_in(test)
        return found[1:] if found and _key(found[0]) == _key(self) else None


@dataclass(frozen=True)
class Spread:
    step: Action
    stop: Action
    mark: Mark
    pieces: Variable
    stopped: Variable
    target: str  # the names of its picks
    origin: str | None  # None where any taken neighbour of the target will do
    border: Literal["from origin", "from target"] | None  # which has to have the other among its neighbours
    asks_for_pieces: bool
    tests: tuple[e.Expr, ...]  # all else that the step's `when` reads


def spreads(rulebook: Rulebook) -> list[Spread]:
    """Each action that steps from a taken space to one that is not and spends pieces, with a way to stop."""
    actions = rulebook.actions.values()
    if not (stops := [(action, flag) for action in actions if (flag := _stopped_by(action))]):
        return []
    changing = assigned(*actions)
    found = (
        _spread(action, *_stop_for(action, stops), mark)
        for action in actions
        for mark in _marks(action)
        if not free_locals(mark.value) and changing.isdisjoint(rulebook.variables_in(mark.value))
    )
    return [each for each in found if each]


def _stopped_by(action: Action) -> Variable | None:
    match action.do:
        case [Assign(target=e.Read(index=(), variable=flag), value=e.Const(value=True))] if not action.pick:
            is_free = all(test is e.TRUE or _is_unset(test, flag) for test in e.conjuncts(action.when))
            return flag if is_free and not action.rolls else None
    return None


def _stop_for(step: Action, stops: list[tuple[Action, Variable]]) -> tuple[Action, Variable]:
    tests = e.conjuncts(step.when)
    return max(stops, key=lambda stop: any(_is_unset(test, stop[1]) for test in tests))


def _is_unset(test: e.Expr, flag: Variable) -> bool:
    return isinstance(test, e.Not) and isinstance(test.operand, e.Read) and test.operand.variable is flag


def _marks(action: Action) -> Iterator[Mark]:
    """The first that the action wants a pick to lack, and can change."""
    for test in e.conjuncts(action.when):
        if (found := _mark_in(test)) and not found[2] and found[0].variable in assigned(action):
            yield found[0]
            return


def _mark_in(test: e.Expr) -> tuple[Mark, str, bool] | None:
    match test:
        case e.Not(operand=operand) if found := _mark_in(operand):
            return found[0], found[1], not found[2]
        case e.Read(index=[e.Local(name=name)], variable=variable) if variable.domain.kind is Kind.TRUTH:
            return Mark(variable, e.TRUE), name, True
        case e.Compare(op="==" | "!=" as op, left=e.Read(index=[e.Local(name=name)], variable=variable), right=value):
            return Mark(variable, value), name, op == "=="
    return None


def _key(mark: Mark) -> tuple[object, ...]:
    value = mark.value
    return mark.variable, value.value if isinstance(value, e.Const) else (value.place.quote or value,)


def _spread(step: Action, stop: Action, stopped: Variable, mark: Mark) -> Spread | None:
    """The tests of the two spaces have to come first, so that no other is ever made where the probe does not look."""
    counts = [each for each in assigned(step) if not each.keys and each.domain.kind is Kind.NUMBER]
    counts = [each for each in counts if any(_pieces_needed(test, each) for test in e.conjuncts(step.when))] or counts
    if len(counts) != 1 or any(set(domain) != set(mark.variable.keys[0]) for domain in step.pick.values()):
        return None
    roles: dict[bool, str] = {}  # the origin is taken, and the target is not
    border, touched, asks, others = None, None, False, list[e.Expr]()
    for test in e.conjuncts(step.when):
        if needed := _pieces_needed(test, counts[0]):
            asks, others = True, others + [needed] * (not isinstance(needed, e.Const))
        elif not others and (found := mark.tested(test)) and roles.setdefault(found[1], found[0]) == found[0]:
            pass
        elif not (others or border) and isinstance(test, e.Within) and (near := _neighbours_of(test.collection)):
            if not isinstance(test.item, e.Local) or test.item.name == near:
                return None
            border = near
        elif not (others or touched) and len(step.pick) == 1 and (near := _touching(test, mark)):
            touched = near
        elif test is not e.TRUE and not _is_unset(test, stopped):
            others.append(test)
    origin, target = roles.get(True), roles.get(False)
    if target is None or origin == target or (origin is None) != bool(touched) or len(step.pick) != len(roles):
        return None
    side: Literal["from origin", "from target"] = "from origin" if border and border == origin else "from target"
    return Spread(
        step, stop, mark, counts[0], stopped, target, origin, side if border or touched else None, asks, tuple(others)
    )


def _pieces_needed(test: e.Expr, pieces: Variable) -> e.Expr | None:
    match test:
        case e.Compare(op=">=" | ">", left=e.Read(variable=variable), right=needed) if variable is pieces:
            return needed
        case e.Compare(op="<=" | "<", left=needed, right=e.Read(variable=variable)) if variable is pieces:
            return needed
    return None


def _neighbours_of(collection: e.Expr) -> str | None:
    match collection:
        case e.Apply(function=Neighbours(), arguments=[e.Local(name=name)]):
            return name
    return None


def _touching(test: e.Expr, mark: Mark) -> str | None:
    """The local of which the test asks that a neighbour be taken."""
    match test:
        case e.Fold(op="any", collection=e.Generator(clauses=[clause], element=element)) if not clause.tests:
            return _neighbours_of(clause.collection) if mark.tested(element) == (clause.name, True) else None
    return None

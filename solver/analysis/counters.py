"""Counter abstraction: a game without the cap on a count of moves, as in "at most 60 pushes".

Such a counter multiplies the situations by its range. Play that ignores the cap has every line of the whole among its
own, so what it cannot reach is out of reach, and its cheapest line is a bound.
"""

from dataclasses import dataclass, replace

from ...model import expressions as e, statements as s
from ...model.expressions import Expr
from ...model.rulebook import Rulebook
from ...model.values import Kind
from ...model.variables import Variable
from .one_way import never_moves

_FEWEST_VALUES, _MOST_VALUES = 8, 2**24


@dataclass(frozen=True)
class Uncapped:
    """In `rulebook` every action first puts the counter back to its start, so it holds only the last move's step."""

    whole: Rulebook
    rulebook: Rulebook
    counter: Variable
    start: int
    way: int  # 1 if it counts up, and -1 if down

    @property
    def step(self) -> Expr:
        return e.Add((e.read(self.counter), e.const(self.start)), (self.way, -self.way), type=e.NUMBER)

    def after(self, steps: int) -> int:
        """The counter's value, as far as its domain goes."""
        values = self.counter.domain.values
        return max(int(values[0]), min(int(values[-1]), self.start + self.way * steps))

    def loosened(self, condition: Expr) -> Expr:
        """A condition that is never undefined, and holds wherever this one does, whatever the counter."""
        return _surely(e.all_of(*_without(self.whole, self.counter, e.conjuncts(condition))))


def counter_in(subject: Expr) -> Variable | None:
    while isinstance(subject, e.Call) and not subject.arguments:
        subject = subject.definition.body
    return subject.variable if isinstance(subject, e.Read) else None


def uncapped(rulebook: Rulebook, counter: Variable) -> Uncapped | None:
    """If the counter goes one way, and only parts of a `when` or of `end` look at it."""
    state, values = rulebook.state.get(counter.name), counter.domain.values
    if state is None or counter.keys or counter.domain.kind is not Kind.NUMBER or not isinstance(values, range):
        return None
    if not (isinstance(state.start, e.Const) and state.start.value in values):
        return None
    if not _FEWEST_VALUES <= counter.domain.size <= _MOST_VALUES:
        return None
    actions = {
        id: replace(action, when=e.all_of(*_without(rulebook, counter, e.conjuncts(action.when))))
        for id, action in rulebook.actions.items()
    }
    # The cap may have been what kept a later part of `end` from being undefined.
    end = e.any_of(*map(_surely, _without(rulebook, counter, _disjuncts(rulebook.ended))))
    loose = replace(rulebook, actions=actions, end=end)
    way = next((way for way in (1, -1) if _is_only_stepped(loose, counter, way)), None)
    if way is None:
        return None
    reset = s.Assign(e.read(counter), state.start)
    loose = replace(loose, actions={id: replace(action, do=(reset, *action.do)) for id, action in actions.items()})
    return Uncapped(rulebook, loose, counter, int(state.start.value), way)


def _without(rulebook: Rulebook, counter: Variable, parts: list[Expr]) -> list[Expr]:
    return [part for part in parts if counter not in rulebook.variables_in(part)]


def _surely(condition: Expr) -> Expr:
    return e.all_of(e.Defined(condition), condition)


def _disjuncts(condition: Expr) -> list[Expr]:
    if isinstance(condition, e.Logic) and condition.op == "or":
        return [each for part in condition.parts for each in _disjuncts(part)]
    if isinstance(condition, e.Call) and not condition.arguments:
        return _disjuncts(condition.definition.body)
    return [condition]


def _is_only_stepped(rulebook: Rulebook, counter: Variable, way: int) -> bool:
    """Whether nothing reads it but `n += step`, or `n = min(top, n + step)`, with a step that never goes back."""
    nodes = list(rulebook.reach(*rulebook.machinery, *rulebook.afterwards, *rulebook.expansions.values()))
    edge, own = counter.domain.values[-1 if way > 0 else 0], set[Expr]()
    for assign in (each for each in nodes if isinstance(each, s.Assign) and each.target.variable is counter):
        value = assign.value
        if isinstance(value, e.Fold) and value.op == ("min" if way > 0 else "max"):
            items = value.collection.items if isinstance(value.collection, e.Listed) else ()
            rest = [each for each in items if not (isinstance(each, e.Const) and each.value == edge)]
            value = rest[0] if len(rest) == 1 else value
        if not (isinstance(value, e.Add) and value.signs[0] > 0 and isinstance(old := value.parts[0], e.Read)):
            return False
        if old.variable is not counter or counter in rulebook.variables_in(*value.parts[1:]):
            return False
        own |= {assign.target, old}
    reads = {each for each in nodes if isinstance(each, e.Read) and each.variable is counter}
    return bool(own) and reads <= own and never_moves(rulebook, counter, -way)

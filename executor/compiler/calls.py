"""Defines, outcomes and procedures: written in place if short, and else as a few versions of a function."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ...model import expressions as e, statements as st
from ...model.expressions import Expr
from ...model.limits import Budget
from ...model.outcomes import Formulas
from ...model.traversal import free_locals, parts_of
from ...model.values import Domain
from ...model.variables import Variable
from .layout import BELOW, Layout
from .loops import Loops, Run
from .numbers import over
from .values import ROOMY, Val, compared, const, negated, truth

_MOST_VERSIONS = 8  # of one define, each for its own arguments
Held = Val | Run
Names = Mapping[str, Held]


class Version(NamedTuple):
    """A function for a define or a procedure."""

    name: str
    result: Val
    can_fail: bool
    cost: int


class Calls(Loops, ABC):
    def __init__(self, layout: Layout, budget: Budget) -> None:
        super().__init__(layout, budget)
        self._defined: dict[Hashable, Version] = {}
        self._versions = Counter[e.Node]()
        self._formulas: dict[Expr, Formulas] = {}

    @abstractmethod
    def value(self, node: Expr, names: Names, as_test: bool = False) -> Val:
        """With `as_test`, only whether it is 0 has to be right."""

    def test(self, node: Expr, names: Names) -> Val:
        return self.is_true(self.value(node, names, as_test=True))

    def _invariant(self, node: Expr, names: Names) -> tuple[int, Hashable] | None:
        """The level in which a node may be asked for again and again, and what tells it from others there."""
        is_bare = isinstance(node, e.Call) and not node.arguments
        if len(self.levels) == 1 and not (is_bare and (self.copies > 1 or self.layout.has_words)):
            return None
        used = self.layout.once((node, "locals"), lambda: sorted(free_locals(node)))
        inputs = [text for name in used for text in texts_of(names[name])]
        level = self.level_of(inputs)
        kind = node.definition if isinstance(node, e.Call) and is_bare else node
        return None if level is None else (level, (kind, self.is_past, *inputs))

    def size_of(self, node: e.Node) -> int:
        """How many nodes there would be if every define and outcome below were written out."""
        sizes: dict[e.Node, int] = self.layout.once("sizes", dict)
        if node not in sizes:
            below = [self._formula(node.outcome)] if isinstance(node, e.Settled) else []
            sizes[node] = 1 + sum([self.size_of(part) for part in (*parts_of(node), *below)])
        return sizes[node]

    def variables_of(self, node: e.Node) -> frozenset[Variable]:
        """The choices, dice and state that a node reads or assigns."""
        rulebook = self.rulebook
        return self.layout.once(
            (node, "variables"),
            lambda: frozenset(each for each in rulebook.variables_in(node) if each.name not in rulebook.readings),
        )

    def _formula(self, name: str) -> e.Definition:
        formulas = self.layout.once((name, "formulas"), lambda: Formulas(self.rulebook, name))
        self._formulas[formulas.value.body] = formulas
        return formulas.value

    def _call(
        self,
        definition: e.Definition,
        arguments: Sequence[Held],
        amongs: Sequence[Domain | None],
        as_test: bool = False,
    ) -> Val:
        values = [each for each in arguments if isinstance(each, Val)]
        if self.size_of(definition) <= self.may.most_inlined or len(values) < len(arguments):
            return self.value(definition.body, dict(zip(definition.parameters, arguments, strict=True)), as_test)

        def body(names: Names) -> Val:
            lines, result = self.capture(lambda: self.value(definition.body, names))
            self.line(*self.returning(definition, names, lines, result))
            return result

        text, result = self.invoke(definition, values, amongs, body)
        if result.bottom:
            self.line(f"{(top := self.name())} = {text}")
            below = result.bottom._replace(text=f"i64({BELOW})")
            return over(result.top if result.low == result.high else Val(top, *result[1:3]), self.hold(below))
        return result if result.known is not None else result._replace(text=text)

    def returning(self, definition: e.Definition, names: Names, lines: list[str], result: Val) -> list[str]:
        """The whole body of a define's function."""
        if not result.bottom:
            return [*lines, f"return {result.text}"]
        return [
            *lines,
            f"{(top := self.name())} = {result.text}",
            f"set64({BELOW}, {result.bottom.text})",
            f"return {top}",
        ]

    def invoke(
        self,
        callee: e.Definition | st.Procedure,
        arguments: Sequence[Val],
        amongs: Sequence[Domain | None],
        body: Callable[[Names], Val],
    ) -> tuple[str, Val]:
        """Source for a call of the version that suits these arguments, and what is known of its result."""
        used = self.variables_of(callee) if self.loose else frozenset()
        for effort in range(3):
            shapes = [self._shape(each, among, effort) for each, among in zip(arguments, amongs, strict=True)]
            key = (callee, self.loose & used, self.fractional & used, self.is_past, *shapes)
            if key in self._defined or effort == 2 or self._versions[callee] < _MOST_VERSIONS * (effort + 1):
                break
        if key not in self._defined:
            self._versions[callee] += 1
            inner = [each if each.known is not None else self._renamed(each) for each in shapes]
            parameters = [text for each in inner if each.known is None for text in texts_of(each)]
            with self.afresh():
                name, given = self.name("f"), dict(zip(callee.parameters, inner, strict=True))
                self._defined[key] = Version(name, *self.function(name, parameters, lambda: body(given)), self.cost)
        version = self._defined[key]
        self.cost += version.cost
        passed = (
            text
            for each, shape in zip(arguments, shapes, strict=True)
            if shape.known is None
            for text in texts_of(each)
        )
        return self.call(f"{version.name}({', '.join(passed)})", version.can_fail), version.result

    def _shape(self, value: Val, among: Domain | None, effort: int) -> Val:
        """What a function may assume of an argument: the more effort, the less, so that its versions stay few."""
        if not effort and value.known is not None and self.layout.has_words:
            return const(value.known)
        if (
            among
            and among.size > 1
            and not value.bottom
            and (isinstance(among.values, range) or Fraction not in map(type, among))
            and self.capture(lambda: self.locate(value, among))[1][0].known
        ):
            return self.layout.any_of("", among)
        widest = self.layout.any_number("", 4 * ROOMY - 1)
        top = Val("", value.low, value.high) if effort < 2 else widest
        return over(
            top._replace(text=value.text) if top.low == top.high else top, value.bottom and widest._replace(low=1)
        )

    def _renamed(self, shape: Val) -> Val:
        return shape._replace(text=self.name(), bottom=shape.bottom and shape.bottom._replace(text=self.name()))

    def _lacking(self, node: e.Fold, names: Names) -> None:
        """Fails, at the site that says why a fold or an outcome's cell has no single value."""
        formulas = self._formulas.get(node)
        if formulas is None or not self.rulebook.known:
            self.fail(const(self.site(node.hazard)))
            return
        outcome = formulas.outcome
        key = [self.value(e.Local(name), names) for name in outcome.key_names]
        case, keys = self.cases(key, outcome.keys, {"undefined", "conflict", "gap"})
        reasons = [tuple(formulas.lacks(each)) for each in keys]
        kinds = {(*each[:-1], each[-1][0]): each for each in reasons}
        kind = self.hold(self.one_of([list(kinds).index((*each[:-1], each[-1][0])) for each in reasons], case))

        def explain(reasons: Sequence[tuple[e.Hazard, e.Definition]]) -> None:
            for hazard, test in reasons:
                self.fail_unless(negated(truth(self._call(test, key, outcome.keys))), hazard)

        for at, each in enumerate(kinds.values()):
            self.only_if(compared("==", kind, const(at)), partial(explain, each))


def texts_of(value: Held) -> Iterator[str]:
    if isinstance(value, Run):
        yield from (value.address.text, value.length.text)
    else:
        yield value.text
        yield from texts_of(value.bottom) if value.bottom else ()

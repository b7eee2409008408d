"""Checks an expression's syntax tree against a whitelist, and gives it types and places."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr, Type
from ....model.source import Place, did_you_mean, mistake
from ....model.values import BOOL, Domain, Kind, plural
from ...common.fields import TRUTHS, already_reported, as_number, text
from ...common.tree import Items, Text, Tree
from .. import scope as t
from ..constants import whole_value
from ..names import Names, built_in_domain, check_size
from ..scope import TypeScope
from ..sugar.bundles import bundles_in, closed, opened
from ..sugar.collections import POOL, Alias, by_reference, engines_see, pile_in
from ..sugar.tuples import compare_tuples
from ..sugar.unpacking import Rounds, unpacked
from ..syntax import parse
from .built_ins import BUILT_INS, BuiltIns
from .callables import Callables
from .operators import arithmetic, compare, conditional, listed, not_allowed
from .paths import read_path
from .references import References, path_has_no_value

AFTER_A_MOVE = "the move"  # a local that marks where `before(...)` can stand
_WRITTEN_AS = {
    **dict.fromkeys(("round", "floor", "ceil", "int"), "`a // b` rounds down, and `(a + b - 1) // b` rounds up."),
    "count": "Write sum(condition for x in Set), or len(collection).",
    "sorted": "For the least or the greatest, write min or max.",
}


class Checker:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.defines = Callables[e.Definition](names, "define", self._definition)
        self.paths = Callables[e.Definition](names, "paths", partial(read_path, names, self.read))
        self._built_ins = BuiltIns(names, self.check, self._path)
        self.references = References(names)
        names.work_out = self._work_out

    def _work_out(self, written: Text, what: str) -> int:
        """It may be asked before most names have been read, so it refuses those by their section."""
        names, parsed = self.names, parse(written) if written.value.strip() else None
        for node in ast.walk(parsed.body[0]) if parsed else ():
            if parsed and isinstance(node, ast.Name):
                name, place = parsed.words(node), parsed.place(node)
                section = names.section_of(name)
                if section in ("parameters", "sets") and name not in names.parameters and name not in names.sets:
                    message = f"{name} has no value yet."
                    raise mistake(message, place, "A parameter or a set can use only those that are read before it.")
                if section not in (None, "parameters", "sets"):
                    message = f"{what} has to be fixed before play, and {name} is {names.describe(name)}."
                    raise mistake(message, place, "Write a whole number, or use a parameter.")
        return whole_value(t.single(self.read(written, {})), what)

    def read(self, tree: Tree, locals: Mapping[str, Type], *, member: bool = False, depth: int = 0) -> Expr:
        """`member` says that a member is expected, so that one which is spelt like a number is taken as one."""
        written = text(tree, "An expression")
        word = written.value.strip()
        if not word:
            raise mistake("An expression is missing here.", written.place)
        # YAML has already taken off the quotes around a member that stands alone.
        if word in self.names.members and (member or not (word in TRUTHS or re.fullmatch(r"[-+*/%\d\s]+", word))):
            return e.const(word, written.place)
        parsed = parse(written)
        assert isinstance(parsed.body[0], ast.Expr)
        return self.check(parsed.body[0].value, TypeScope(parsed, locals, depth))

    def read_tuple(self, tree: Tree) -> list[Expr]:
        """The parts of `(a, b)`, and none for any other expression."""
        written = text(tree, "An expression")
        if "," not in written.value or written.value.strip() in self.names.members:
            return []
        parsed = parse(written)
        assert isinstance(parsed.body[0], ast.Expr)
        node = parsed.body[0].value
        parts = node.elts if isinstance(node, ast.Tuple | ast.List) else []
        return [self.check(part, TypeScope(parsed, {})) for part in parts]

    def condition(self, tree: Tree | None, locals: Mapping[str, Type]) -> Expr:
        return e.TRUE if tree is None else t.condition(self.read(tree, locals))

    def value(self, tree: Tree, locals: Mapping[str, Type], domain: Domain, what: str) -> Expr:
        return t.fitting(self.read(tree, locals, member=domain.kind is Kind.MEMBER), domain, what)

    def _definition(self, name: str, parameters: Mapping[str, Type], body: Tree, depth: int) -> e.Definition:
        read = partial(self.read, locals=parameters, depth=depth)

        def value(tree: Tree) -> Expr:
            return listed([*map(value, tree.items)], tree.place) if isinstance(tree, Items) else read(tree)

        return e.Definition(name, engines_see(parameters), value(body), place=body.place)

    def check(self, node: ast.expr, scope: TypeScope) -> Expr:
        return opened(self._check(node, scope))

    def _check(self, node: ast.expr, scope: TypeScope) -> Expr:
        scope, place = scope.deeper(node), scope.place(node)
        match node:
            case ast.Constant():
                return self._constant(node, scope, place)
            case ast.Name():
                return self._name(scope.parsed.words(node), scope, place)
            case ast.Subscript():
                return self._subscript(node, scope, place)
            case ast.Attribute() if self.names.draft.sections["lists"]:
                title = scope.parsed.words(node).rpartition(".")[2].strip()
                return self.references.column(self.check(node.value, scope), title, place)
            case ast.Call(func=ast.Name()):
                return self._call(node, scope, place)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return self._sum(node, scope, place)
            case ast.BinOp():
                left, right = self.check(node.left, scope), self.check(node.right, scope)
                return arithmetic(node.op, left, right, place)
            case ast.UnaryOp(op=ast.Not()):
                return e.Not(t.condition(self.check(node.operand, scope)), place=place)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                operand, sign = t.number(self.check(node.operand, scope)), -1 if isinstance(node.op, ast.USub) else 1
                if isinstance(operand, e.Const) and not isinstance(operand.value, str):
                    return e.const(sign * operand.value, place)
                return e.Add((operand,), (sign,), type=NUMBER, place=place)
            case ast.BoolOp():
                parts = tuple(t.condition(self.check(part, scope)) for part in node.values)
                result = Type(t.joined([part.type for part in parts]).kind)
                return e.Logic("and" if isinstance(node.op, ast.And) else "or", parts, type=result, place=place)
            case ast.Compare():
                links = self._links(node, scope, place)
                return links[0] if len(links) == 1 else e.Logic("and", tuple(links), place=place)
            case ast.IfExp():
                return self._conditional(node, scope, place)
            case ast.List() | ast.Tuple():
                return listed([self.check(item, scope) for item in node.elts], place)
            case ast.Set() if all(isinstance(item, ast.Constant | ast.Name) for item in node.elts):
                items = [self.check(item, scope) for item in node.elts]
                if len({item.value for item in items if isinstance(item, e.Const)}) == len(items):
                    return listed(items, place)
            case ast.GeneratorExp() | ast.ListComp():
                return self._generator(node, scope, place)
        raise not_allowed(getattr(node, "op", node), place)

    def _constant(self, node: ast.Constant, scope: TypeScope, place: Place) -> Expr:
        if isinstance(node.value, str):
            if node.value not in self.names.members:
                described = self.names.describe(node.value)
                wrong = mistake(f"{node.value} is {described}, and quotes are for members.", place)
                raise wrong if described else self.names.unknown(node.value, place)
            return e.const(node.value, place)
        written = as_number(scope.parsed.words(node))
        value = node.value if written is None and isinstance(node.value, int) else written
        if value is None:
            raise not_allowed(node, place)
        return e.const(value, place)

    def _name(self, name: str, scope: TypeScope, place: Place) -> Expr:
        names = self.names
        if name in scope.locals:
            scope.used.add(name)
            if isinstance(alias := scope.locals[name], Alias):
                return replace(alias.meaning, place=place)
            return e.Local(name, type=scope.locals[name], place=place)
        if name in scope.unset:
            mend = "Give it a value on every path before this, or declare it in `state`."
            raise mistake(f"{name} may be read before it is set.", place, mend)
        if name in TRUTHS:
            return e.const(TRUTHS[name], place)
        if name in names.members:
            return e.const(name, place)
        if name in names.parameters:
            return e.const(names.parameters[name], place)
        if name in names.sets or (not names.section_of(name) and built_in_domain(name, place)):
            domain = names.sets.get(name) or built_in_domain(name, place) or BOOL
            return e.members(domain, place)
        if names.section_of(name) == "define":
            return self._use_define(name, [], scope, place)
        if (hand := names.variables.get(name)) and hand.draw is not None:
            card = e.Local("each card", type=e.type_of(hand.keys[0]), place=place)
            drawn = e.Clause(card.name, e.members(hand.keys[0], place), (e.read(hand, card, place=place),))
            return e.Generator((drawn,), card, type=replace(card.type, many=True), place=place)
        return self.references.indexed(name, (), place, [*scope.locals, *scope.unset])

    def _subscript(self, node: ast.Subscript, scope: TypeScope, place: Place) -> Expr:
        if not isinstance(node.value, ast.Name):
            raise mistake("Only a name can have a key.", place, "For two keys, write name[a, b].")
        name = scope.parsed.words(node.value)
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        index = tuple(t.single(self.check(part, scope)) for part in parts)
        hand = scope.locals.get(name)
        if hand and (pile := pile_in(self._name(name, scope, place), self.names)) and len(index) == 1:
            return pile.copies(t.fitting(index[0], pile.words.pile.cards, f"A card of {name}"))
        # In a draw, `hand[1]` asks whether 1 was drawn. Of a list of numbers it would be taken for the second item.
        is_numbers = hand and hand.many and hand.kind is not Kind.MEMBER and name in scope.own
        if hand and (is_numbers or bundles_in(hand) or (isinstance(hand, Alias) and hand.same_as == POOL)):
            mend = f"Go through it with `for`, or write `{place.quote.partition('[')[2][:-1]} in {name}`."
            raise mistake(f"{name} is a collection, and has no keys.", place, mend)
        if hand is None or not hand.many or hand.among is None:
            return self.references.indexed(name, index, place, list(scope.locals))
        (card,) = self.references.keyed(name, index, [hand.among], place)
        fitted = e.Fit(card, hand.among, name, e.Cause.CELL, type=card.type, place=place)
        return e.Within(fitted, self._name(name, scope, place), place=place)

    def _call(self, node: ast.Call, scope: TypeScope, place: Place) -> Expr:
        name = scope.parsed.words(node.func)
        described = self.names.describe(name)
        if name in BUILT_INS and self.names.section_of(name) is None:
            return self._built_ins.call(name, node, scope, place)
        if name == "before" and AFTER_A_MOVE in scope.locals and not described:
            if len(node.args) != 1 or node.keywords:
                raise mistake("before takes one expression.", place, "Write before(expression).")
            value = t.single(self.check(node.args[0], scope))
            return e.AtStart(value, type=value.type, place=place)
        if self.names.section_of(name) == "define":
            return self._use_define(name, self.arguments(node, scope), scope, place)
        if self.names.section_of(name) == "paths":
            raise path_has_no_value(name, place)
        if self.names.section_of(name) == "outcomes" and name not in self.names.outcomes:
            raise already_reported()
        if name in self.names.outcomes and (heading := self.names.outcomes[name][0]).is_called:
            arguments = tuple(map(t.single, self.arguments(node, scope)))
            if len(arguments) != len(heading.keys):
                message = (
                    f"{name} takes {len(heading.keys)} {plural('argument', len(heading.keys))}, not {len(arguments)}."
                )
                raise mistake(
                    message, place, f"It is declared as {self.names.draft.sections['outcomes'][name][0].value}."
                )
            return self.references.indexed(name, arguments, place)
        if described:
            mend = "Call it as a statement in a `do`." if "procedure" in described else f"For a key, write {name}[...]."
            raise mistake(f"{name} is {described}, so it cannot be called for a value.", place, mend)
        if name in _WRITTEN_AS:
            raise mistake(f"There is no built-in called {name}.", replace(place, quote=name), _WRITTEN_AS[name])
        raise self.names.unknown(name, replace(place, quote=name), BUILT_INS)

    def arguments(self, node: ast.Call, scope: TypeScope) -> list[Expr]:
        if node.keywords:
            raise mistake("Arguments go by position, not by name.", scope.place(node), "To compare, write `==`.")
        return [t.item(closed(self.check(each, scope))) for each in node.args]

    def _path(self, node: ast.expr, scope: TypeScope) -> Expr:
        """`march`, or `march(u)`."""
        head, place = node.func if isinstance(node, ast.Call) else node, scope.place(node)
        name = scope.parsed.words(head) if isinstance(head, ast.Name) else place.quote
        if self.names.section_of(name) != "paths":
            described = self.names.describe(name)
            mend = did_you_mean(name, self.names.draft.sections["paths"])
            mend = mend or "Say under `paths:` which borders can be crossed, and give that name here."
            raise mistake(f"{name} is {described + ', ' if described else ''}not a path.", place, mend)
        arguments = self.arguments(node, scope) if isinstance(node, ast.Call) else []
        definition = self.paths.instance(name, arguments, scope.depth, place)
        return e.Call(definition, by_reference(arguments, self.names), type=definition.body.type, place=place)

    def _use_define(self, name: str, arguments: list[Expr], scope: TypeScope, place: Place) -> Expr:
        definition = self.defines.instance(name, arguments, scope.depth, place)
        if not arguments and t.is_empty(definition.body):
            return replace(definition.body, place=place)
        return e.Call(definition, by_reference(arguments, self.names), type=definition.body.type, place=place)

    def _sum(self, node: ast.expr, scope: TypeScope, place: Place) -> Expr:
        terms = []  # flattened, since a long sum would be a deep tree
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            terms.append((node.right, 1 if isinstance(node.op, ast.Add) else -1))
            node = node.left
        terms = [(node, 1), *reversed(terms)]
        parts = tuple(t.number(self.check(term, scope)) for term, _ in terms)
        return e.Add(parts, tuple(sign for _, sign in terms), type=NUMBER, place=place)

    def _links(self, node: ast.Compare, scope: TypeScope, place: Place) -> list[Expr]:
        check, compared = cache(partial(self.check, scope=scope)), partial(compare, self.names)
        links = []
        for op, (left, right) in zip(node.ops, pairwise((node.left, *node.comparators)), strict=True):
            if isinstance(left, ast.Tuple) and left.elts:
                links.append(compare_tuples(op, left, right, place, check, compared))
            elif isinstance(right, ast.Set) and isinstance(op, ast.In | ast.NotIn):  # where a repeat does no harm
                links.append(compared(op, check(left), listed([*map(check, right.elts)], place), place))
            else:
                links.append(compared(op, check(left), check(right), place))
        return links

    def _conditional(self, node: ast.IfExp, scope: TypeScope, place: Place) -> Expr:
        then = self.check(node.body, scope)
        test = t.condition(self.check(node.test, scope))
        otherwise = (t.collection if then.type.many else t.single)(self.check(node.orelse, scope))
        return conditional(test, then, otherwise, place)

    def _generator(self, node: ast.GeneratorExp | ast.ListComp, scope: TypeScope, place: Place) -> Expr:
        clauses = []
        for each in node.generators:
            for name, collection in self.loop(each.target, each.iter, scope):
                scope = scope.with_local(name, collection.type.item)
                clauses.append(e.Clause(name, collection))
            clauses[-1] = replace(clauses[-1], tests=tuple(t.condition(self.check(test, scope)) for test in each.ifs))
        element = t.item(closed(self.check(node.elt, scope)))
        return e.Generator(tuple(clauses), element, type=element.type.collected, place=place)

    def loop(
        self, target: ast.expr, over: ast.expr, scope: TypeScope, hold: Callable[[Expr], Expr] = lambda each: each
    ) -> Rounds:
        parts = target.elts if isinstance(target, ast.Tuple) else [target]
        names = [scope.parsed.words(part) for part in parts]
        if not parts or len(set(names)) < len(names) or not all(isinstance(part, ast.Name) for part in parts):
            raise mistake(
                "A loop takes one name, or several different ones.", scope.place(target), "Write `for a, b in ...`."
            )
        for name, part in zip(names, parts, strict=True):
            self.names.check_local(name, scope.place(part))
        if isinstance(target, ast.Tuple):
            return unpacked(names, over, partial(self.check, scope=scope), hold, scope.place(over))
        collection = t.collection(self.check(over, scope))
        if isinstance(collection, e.Members):
            check_size([collection.domain], "This loop would run over", collection.place)
        return [(names[0], collection)]

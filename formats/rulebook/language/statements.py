"""Checks the statements of a `do`, and that every local is set before it is read and read after it is set."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from ....model import expressions as e, statements as s
from ....model.expressions import Expr, Type
from ....model.source import Place, RulebookError, mistake, nearest
from ....model.values import Kind
from ....model.variables import Role
from ...common.fields import Mistakes, already_reported, one_or_more
from ...common.tree import Tree
from .. import scope as t
from ..scope import TypeScope
from ..sugar import moves
from ..sugar.bundles import opened
from ..sugar.collections import by_reference, engines_see
from ..syntax import Parsed, parse
from .callables import Callables
from .expressions import Checker
from .operators import arithmetic


class Blocks:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.procedures = Callables[s.Procedure](checker.names, "procedures", self._procedure)

    def _procedure(self, name: str, parameters: Mapping[str, Type], body: Tree, depth: int) -> s.Procedure:
        return s.Procedure(name, engines_see(parameters), self.read(body, parameters, depth), place=body.place)

    def read(self, tree: Tree, given: Mapping[str, Type], depth: int = 0) -> s.Block:
        """`given` holds the picks, rolls and parameters."""
        return self.with_locals(tree, given, depth)[0]

    def with_locals(self, tree: Tree, given: Mapping[str, Type], depth: int = 0) -> tuple[s.Block, dict[str, Type]]:
        """Also gives the locals that are surely set at the end."""
        do = _Do(self, [parse(each, True) for each in one_or_more(tree, "`do`")])
        return do.read(given, depth), {name: kind for name, kind in do.at_end.items() if name not in given}


class _Do:
    def __init__(self, blocks: Blocks, texts: Sequence[Parsed]) -> None:
        self.blocks = blocks
        self.checker = blocks.checker
        self.names = blocks.checker.names
        self.texts = texts
        self.mistakes = Mistakes()
        self.sound = True
        self.locals: dict[str, tuple[Type, Place]] = {}
        self.named: dict[str, Place] = {}  # the locals that hold collections
        self.at_end: dict[str, Type] = {}
        self._outermost = {node for parsed in texts for node in parsed.body}

    def read(self, given: Mapping[str, Type], depth: int) -> s.Block:
        assigned = frozenset(
            parsed.words(target)
            for parsed in self.texts
            for statement in parsed.body
            for node in ast.walk(statement)
            if isinstance(node, ast.Assign)
            for whole in node.targets
            for target in (whole.elts if isinstance(whole, ast.Tuple) else [whole])
            if isinstance(target, ast.Name) and not self.names.describe(parsed.words(target))
        )
        block: s.Block = ()
        used: set[str] = set()
        for parsed in self.texts:
            more, scope = self._block(parsed.body, TypeScope(parsed, given, depth, assigned, used))
            block, given = (*block, *more), scope.locals
        for name, place in ({name: place for name, (_, place) in self.locals.items()} | self.named).items():
            if name not in used and self.sound:
                meant = nearest(name, self.names.draft.sections["state"])
                mend = (
                    f"Did you mean {meant}?"
                    if meant
                    else "A local lasts for one `do`. To keep it, declare it in `state`."
                )
                self.mistakes.add(f"{name} is not state, and nothing reads it after it is set.", place, mend)
        self.mistakes.raise_any()
        if not self.sound:
            raise already_reported()
        return block

    def _block(self, nodes: Sequence[ast.stmt], scope: TypeScope) -> tuple[s.Block, TypeScope]:
        """Also gives the scope afterwards, which holds the locals that are then surely set."""
        block: list[s.Statement] = []
        for at, node in enumerate(nodes):
            try:
                if (named := self._naming(node, nodes[at + 1 :], scope.deeper(node))) is not None:
                    return (*block, named), scope
                statements, after = self._statement(node, scope.deeper(node))
            except RulebookError as error:
                # A local whose own line has a mistake is not worth a second one.
                self.mistakes.found += [
                    each for each in error.mistakes if self.sound or "before it" not in each.message
                ]
                self.sound = False
            else:
                block += statements
                scope = replace(scope, locals=after.locals)
                self.at_end |= scope.locals if node in self._outermost else {}
        return tuple(block), scope

    def _naming(self, node: ast.stmt, rest: Sequence[ast.stmt], scope: TypeScope) -> s.For | None:
        """A local that holds a collection is a loop of one round, over the rest of its block."""
        if not (isinstance(node, ast.Assign) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Name)):
            return None
        name, place = scope.parsed.words(node.targets[0]), scope.place(node.targets[0])
        if self.names.describe(name) or not (value := self.checker.check(node.value, scope)).type.many:
            return None
        if name in scope.locals or name in self.locals:
            message = f"{name} is already in use in this `do`, and a local that holds a collection is set only once."
            raise mistake(message, place, "Choose another name.")
        self.names.check_name(name, place)
        self.named[name] = place
        body, _ = self._block(rest, scope.with_local(name, t.item(value).type))
        one = e.Listed((value,), type=value.type.collected, place=value.place)
        return s.For(name, one, body, place=scope.place(node))

    def _statement(self, node: ast.stmt, scope: TypeScope) -> tuple[s.Block, TypeScope]:
        place = scope.place(node)
        match node:
            case ast.Pass():
                return (), scope
            case ast.Assign(targets=[ast.Name() | ast.Subscript() as target]):
                return self._assign(target, self.checker.check(node.value, scope), scope, place)
            case ast.Assign(targets=[ast.Tuple() as targets]):
                return self._swap(targets, node.value, scope, place)
            case ast.AugAssign(target=ast.Name() | ast.Subscript() as target):
                old = self.checker.check(target, replace(scope, used=set()))  # adding to a local is no use of it
                return self._assign(
                    target, arithmetic(node.op, old, self.checker.check(node.value, scope), place), scope, place
                )
            case ast.If():
                test = t.condition(self.checker.check(node.test, scope))
                (then, first), (otherwise, second) = self._block(node.body, scope), self._block(node.orelse, scope)
                surely = self._surely_set(scope, [name for name in first.locals if name in second.locals])
                return (s.If(test, then, otherwise, place=place),), surely
            case ast.For(orelse=[]):
                return self._loop(node, scope, place)
            case ast.Expr(value=ast.Call(func=ast.Name()) | ast.Name()):
                return self._perform(node.value, scope, place), scope
        mend = "A `do` holds assignments, if/elif/else, for loops and calls of procedures."
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare):
            mend = "To assign, write a single `=`."
        raise mistake(f"A `do` cannot say `{place.quote[:60]}`.", place, mend)

    def _surely_set(self, scope: TypeScope, names: Sequence[str]) -> TypeScope:
        return replace(scope, locals={**scope.locals, **{n: self.locals[n][0] for n in names if n in self.locals}})

    def _loop(self, node: ast.For, scope: TypeScope, place: Place) -> tuple[s.Block, TypeScope]:
        block: list[s.Statement] = []
        rounds = self.checker.loop(node.target, node.iter, scope, partial(_held, block))
        for name in (name for name, _ in rounds if name in scope.locals or name in scope.unset):
            raise mistake(f"{name} is already in use in this `do`.", scope.place(node.target), "Choose another name.")
        while True:  # a later round can see members that an earlier one put in a local
            before, inside = dict(self.locals), self._surely_set(scope, list(scope.locals))
            for name, collection in (each for each in rounds if each[0].isidentifier()):
                inside = inside.with_local(name, collection.type.item)
            body, after = self._block(node.body, inside)
            if all(self.locals[each] == before[each] for each in before if before[each][0].kind is Kind.MEMBER):
                break
        for name, collection in reversed(rounds):
            body = (s.For(name, moves.as_it_was(collection, body, self.names), body, place=place),)
        surely = after.locals if isinstance(rounds[0][1], e.Members) else scope.locals
        return (*block, *body), self._surely_set(scope, list(surely))

    def _swap(self, targets: ast.Tuple, written: ast.expr, scope: TypeScope, place: Place) -> tuple[s.Block, TypeScope]:
        """As in Python, all values are worked out first, and then the targets are assigned from left to right."""
        if not isinstance(written, ast.Tuple) or len(written.elts) != len(targets.elts):
            message = f"This assigns to {len(targets.elts)} names, so it needs as many values."
            raise mistake(message, scope.place(written), "Write `a, b = b, a`.")
        block: list[s.Statement] = []
        values = [_held(block, t.single(self.checker.check(each, scope))) for each in written.elts]
        for target, value in zip(targets.elts, values, strict=True):
            if not isinstance(target, ast.Name | ast.Subscript):
                raise mistake("Only state and locals can be assigned.", scope.place(target))
            more, scope = self._assign(target, value, scope, place)
            block += more
        return tuple(block), scope

    def _assign(self, target: ast.expr, value: Expr, scope: TypeScope, place: Place) -> tuple[s.Block, TypeScope]:
        name = scope.parsed.words(target.value if isinstance(target, ast.Subscript) else target)
        variable, described = self.names.variables.get(name), self.names.describe(name)
        if isinstance(target, ast.Name) and not described:
            return self._let(name, t.single(value), scope, scope.place(target))
        if variable is None and (self.names.section_of(name) == "state" or not (described or name in scope.locals)):
            raise self.names.unknown(name, scope.place(target))
        if variable is None or variable.role is not Role.STATE:
            message = f"{name} is {described or 'a pick or a roll'}, and only state and locals can be assigned."
            raise mistake(message, scope.place(target), "Declare it in `state` if it changes in play.")
        if variable.pile:
            raise mistake(
                f"{name} is a pile, which only move can change.", scope.place(target), f"Write {moves.USAGE}."
            )
        cell = self.checker.check(target, scope)
        assert isinstance(cell, e.Read)
        return (s.Assign(cell, t.fitting(value, variable.domain, name), place=place),), scope

    def _let(self, name: str, value: Expr, scope: TypeScope, place: Place) -> tuple[s.Block, TypeScope]:
        self.names.check_name(name, place)
        if name in self.named:
            raise mistake(f"{name} holds a collection, so it is set only once.", place, "Choose another name.")
        if name in scope.locals and name not in self.locals:
            message = f"{name} is a pick, a roll, a parameter or a loop's name, so it cannot be assigned."
            raise mistake(message, place, "Copy it to a local with another name.")
        earlier, first_place = self.locals.get(name, (value.type, place))
        t.alike([e.Local(name, type=earlier, place=place), value], place)
        both = t.joined([earlier, value.type])
        self.locals[name] = (both if both.kind is Kind.MEMBER else Type(both.kind), first_place)
        return (s.Let(name, value, place=place),), self._surely_set(scope, [name])

    def _perform(self, node: ast.expr, scope: TypeScope, place: Place) -> s.Block:
        name = scope.parsed.words(node.func if isinstance(node, ast.Call) else node)
        if name == "move" and isinstance(node, ast.Call) and self.names.section_of(name) != "procedures":
            return moves.move([opened(each) for each in self.checker.arguments(node, scope)], self.names, place)
        if self.names.section_of(name) != "procedures":
            if described := self.names.describe(name):
                raise mistake(f"{name} is {described}, so this line would do nothing.", place)
            raise self.names.unknown(name, replace(place, quote=name))
        arguments = self.checker.arguments(node, scope) if isinstance(node, ast.Call) else []
        procedure = self.blocks.procedures.instance(name, arguments, scope.depth, place)
        return (s.Perform(procedure, by_reference(arguments, self.names), place=place),)


def _held(block: list[s.Statement], value: Expr) -> Expr:
    """Adds a local of the loader's own, under a name that no other value has."""
    if isinstance(value, e.Const):
        return value
    name = f"value {len(block)} at {value.place.line}:{value.place.column}"
    block.append(s.Let(name, value, place=value.place))
    return e.Local(name, type=value.type, place=value.place)

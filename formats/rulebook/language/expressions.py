"""Checks an expression's syntax tree against a whitelist, and gives it types and places."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr, Type
from ....model.findings import Finding
from ....model.source import Place, did_you_mean, mistake
from ....model.tables import Table
from ....model.values import BOOL, Domain, Kind, Rows, plural, show_heading, tidy
from ...common.fields import TRUTHS, already_reported, as_number, text
from ...common.tree import Items, Text, Tree
from .. import scope as t
from ..constants import folded, whole_value
from ..names import Names, built_in_domain, check_size
from ..pile_words import PileWords
from ..scope import TypeScope
from ..sugar.bundles import bundles_in, closed, opened
from ..sugar.collections import POOL, Alias, by_reference, engines_see, holds, pile_in
from ..sugar.tuples import compare_tuples
from ..sugar.unpacking import Rounds, unpacked
from ..syntax import parse
from .built_ins import BUILT_INS, BuiltIns
from .callables import Callables
from .paths import read_path

MOST_BITS = 100_000
AFTER_A_MOVE = "the move"  # a local that marks where `before(...)` can stand
_COMPARISONS: dict[type, e.Comparison] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_INSTEAD = {
    ast.BitAnd: "Write `and`.",
    ast.BitOr: "Write `or`.",
    ast.BitXor: "Write `!=` for either-or, or `**` for a power.",
    ast.Invert: "Write `not`.",
    ast.Attribute: "Write `name[key]`, and quotes around a member with a dot in it.",
    ast.Slice: "Put quotes around a member with a colon in it.",
}


class Checker:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.defines = Callables[e.Definition](names, "define", self._definition)
        self.paths = Callables[e.Definition](names, "paths", partial(read_path, names, self.read))
        self._built_ins = BuiltIns(names, self.check, self._path)
        self._cell_types: dict[Table, Type] = {}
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
            return (
                listed([*map(value, tree.items)], tree.place) if isinstance(tree, Items) and tree.items else read(tree)
            )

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
                return self._column(node, scope, place)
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
        raise _not_allowed(getattr(node, "op", node), place)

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
            raise _not_allowed(node, place)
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
        return self.indexed(name, (), place, [*scope.locals, *scope.unset])

    def _subscript(self, node: ast.Subscript, scope: TypeScope, place: Place) -> Expr:
        if not isinstance(node.value, ast.Name):
            raise mistake("Only a name can have a key.", place, "For two keys, write name[a, b].")
        name = scope.parsed.words(node.value)
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        index = tuple(t.single(self.check(part, scope)) for part in parts)
        hand = scope.locals.get(name)
        if hand and (pile := pile_in(self._name(name, scope, place), self.names)) and len(index) == 1:
            return pile.copies(t.fitting(index[0], pile.words.pile.cards, f"A card of {name}"))
        if hand and (bundles_in(hand) or (isinstance(hand, Alias) and hand.same_as == POOL)):
            mend = f"Go through it with `for`, or write `{place.quote.partition('[')[2][:-1]} in {name}`."
            raise mistake(f"{name} is a collection, and has no keys.", place, mend)
        if hand is None or not hand.many or hand.among is None:
            return self.indexed(name, index, place, list(scope.locals))
        (card,) = self._keyed(name, index, [hand.among], place)
        fitted = e.Fit(card, hand.among, name, e.Cause.CELL, type=card.type, place=place)
        return e.Within(fitted, self._name(name, scope, place), place=place)

    def _column(self, node: ast.Attribute, scope: TypeScope, place: Place) -> Expr:
        """`r.hex`. A number that is not known for a row of any one list will do, if only one has such a column."""
        lists, row = self.names.columns, self.check(node.value, scope)
        title = scope.parsed.words(node).rpartition(".")[2].strip()
        if row.type.many:
            mend = f"For all of a column, write (r.{title} for r in {row.place.quote})."
            raise mistake(f"`{row.place.quote}` is a collection, and only one row has a cell.", place, mend)
        if isinstance(row.type.among, Rows):
            owner = row.type.among.list_name
        elif lists.keys() != self.names.draft.sections["lists"].keys():
            raise already_reported()
        else:
            owners = [name for name in lists if title in lists[name]]
            if row.type.kind is not Kind.NUMBER or len(owners) != 1 or (row.type.among and row.type.among.name):
                mend = f"Take the row from a list, as in `for r in {next(iter(lists))}`. For a key, write name[key]."
                raise mistake(f"`{row.place.quote}` is not known to be a row of a list.", row.place, mend)
            (owner,) = owners
        if (table := lists[owner].get(title)) is None:
            mend = f"{did_you_mean(title, lists[owner])} Only those under `columns` are read."
            raise mistake(f"The list {owner} has no column {title}.", place, mend.strip())
        return e.Lookup((row,), table, type=self._cells(table), place=place)

    def indexed(self, name: str, index: tuple[Expr, ...], place: Place, locals: Sequence[str] = ()) -> Expr:
        names = self.names
        if words := names.piles.get(name):
            return self._pile(words, index, place)
        if name in names.pools and len(index) == len((pool := names.variables[name]).keys) - 1:
            die = e.Local("each die", type=e.type_of(pool.keys[-1]))
            face = e.read(pool, *self._keyed(name, index, pool.keys[:-1], place), die, place=place)
            return e.Generator(
                (e.Clause(die.name, e.members(pool.keys[-1])),), face, type=face.type.collected, place=place
            )
        if variable := names.variables.get(name):
            return e.read(variable, *self._keyed(name, index, variable.keys, place), place=place)
        if table := names.tables.get(name):
            return e.Lookup(self._keyed(name, index, table.keys, place), table, type=self._cells(table), place=place)
        if name in names.outcomes:
            heading, domain = names.outcomes[name]
            return e.Settled(self._keyed(name, index, heading.keys, place), name, type=e.type_of(domain), place=place)
        if name in locals or name in names.members or name in names.sets or name in names.parameters:
            raise mistake(f"{name} has no keys.", place)
        if names.section_of(name) == "define":
            raise mistake(f"{name} is a define, so it takes round brackets.", place, f"Write {name}(...).")
        if names.section_of(name) == "paths":
            raise _path_has_no_value(name, place)
        if names.section_of(name) == "procedures":
            raise mistake(f"{name} is a procedure, so it has no value.", place, "Call it as a statement in a `do`.")
        raise names.unknown(name, replace(place, quote=name), [*locals, "true", "false"])

    def _pile(self, words: PileWords, index: tuple[Expr, ...], place: Place) -> Expr:
        """With one key more, the copies of that card."""
        name = words.variable.name
        if len(index) != len(words.domains) + 1:
            return words.view(self._keyed(name, index, words.domains, place), place).items
        *keys, card = self._keyed(name, index, [*words.domains, words.pile.cards], place)
        return words.view(tuple(keys), place).copies(card)

    def _keyed(self, name: str, index: tuple[Expr, ...], keys: Sequence[Domain], place: Place) -> tuple[Expr, ...]:
        if len(index) != len(keys):
            wanted = f"{len(keys)} {plural('key', len(keys))}" if keys else "no key"
            mend = f"It is declared as {show_heading(name, keys)}."
            if len(keys) == 1 and not index:
                mend += f" For all of them, write a generator such as ({name}[x] for x in ...)."
            raise mistake(f"{name} takes {wanted}, not {len(index)}.", place, mend)
        return tuple(t.fitting(part, key, f"A key of {name}") for part, key in zip(index, keys, strict=True))

    def _cells(self, table: Table) -> Type:
        if table not in self._cell_types:
            among = table.type
            if among is None and table.kind is Kind.MEMBER:
                values = [*table.cells.values(), *(row.value for row in table.rows), table.default]
                among = self.names.home(Domain(tuple(dict.fromkeys(each for each in values if each is not None))))
            self._cell_types[table] = Type(table.kind, among)
        return self._cell_types[table]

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
            raise _path_has_no_value(name, place)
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
            return self.indexed(name, arguments, place)
        if described:
            mend = "Call it as a statement in a `do`." if "procedure" in described else f"For a key, write {name}[...]."
            raise mistake(f"{name} is {described}, so it cannot be called for a value.", place, mend)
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
        check = cache(partial(self.check, scope=scope))
        links = []
        for op, (left, right) in zip(node.ops, pairwise((node.left, *node.comparators)), strict=True):
            if isinstance(left, ast.Tuple) and left.elts:
                links.append(compare_tuples(op, left, right, place, check, self._compare))
            elif isinstance(right, ast.Set) and isinstance(op, ast.In | ast.NotIn):  # where a repeat does no harm
                links.append(self._compare(op, check(left), listed([*map(check, right.elts)], place), place))
            else:
                links.append(self._compare(op, check(left), check(right), place))
        return links

    def _compare(self, op: ast.cmpop, left: Expr, right: Expr, place: Place) -> Expr:
        if isinstance(op, ast.In | ast.NotIn):
            if not (isinstance(right, e.Listed) and not right.items):
                t.alike([t.single(left), t.many(right)], place)
            within = replace(holds(right, left, self.names), place=place)
            return within if isinstance(op, ast.In) else e.Not(within, place=place)
        if type(op) not in _COMPARISONS:
            raise _not_allowed(op, place)
        t.alike([t.single(left), t.single(right)], place)
        t.of_one_list(left, right.type.among)
        if t.is_member(left) and isinstance(op, ast.Eq | ast.NotEq):
            self._note_if_never_equal(left, right, place)
            self._note_if_never_equal(right, left, place)
        elif t.is_member(left):
            assert left.type.among and right.type.among
            order = self.names.order(left.type.among, right.type.among, place)
            left, right = e.rank(left, order), e.rank(right, order)
        return e.Compare(_COMPARISONS[type(op)], left, right, place=place)

    def _note_if_never_equal(self, named: Expr, member: Expr, place: Place) -> None:
        domain = named.type.among
        declared = isinstance(named, e.Read | e.Settled)
        if declared and domain and isinstance(member, e.Const) and member.value not in domain:
            message = f"{named.place.quote} can never be {member.value}, which is not in {domain}."
            subjects = (named.place.quote.partition("[")[0], str(member.value))
            self.names.remarks.append(Finding("never-equal", message, place, (), subjects, "Check the member's name."))

    def _conditional(self, node: ast.IfExp, scope: TypeScope, place: Place) -> Expr:
        then = self.check(node.body, scope)
        test = t.condition(self.check(node.test, scope))
        otherwise = (t.collection if then.type.many else t.single)(self.check(node.orelse, scope))
        full = [each for each in (then, otherwise) if not (isinstance(each, e.Listed) and not each.items)] or [then]
        t.alike(full, place)
        if len({each.type.nested for each in full}) > 1:
            full = [t.many(each) for each in full]
        result = replace(t.joined([each.type for each in full]), many=then.type.many, nested=full[0].type.nested)
        return e.Conditional(test, then, otherwise, type=result, place=place)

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


def listed(items: Sequence[Expr], place: Place) -> Expr:
    nested = bool(items) and items[0].type.many
    checked = [t.many(item) if nested else t.single(item) for item in items]
    full = [each for each in checked if not (isinstance(each, e.Listed) and not each.items)]
    t.alike(full, place)
    kind = replace(t.joined([item.type for item in full]), many=True, nested=nested)
    return e.Listed(tuple(items), type=kind, place=place)


def _path_has_no_value(name: str, place: Place) -> Exception:
    mend = f"Give it last to reaches, distance, within, groups or longest_trail, as in reaches(a, b, {place.quote})."
    return mistake(f"{name} is a path, so it has no value of its own.", place, mend)


def arithmetic(op: ast.operator, left: Expr, right: Expr, place: Place) -> Expr:
    operands = (t.number(left), t.number(right))
    match op:
        case ast.Add() | ast.Sub():
            return e.Add(operands, (1, 1 if isinstance(op, ast.Add) else -1), type=NUMBER, place=place)
        case ast.Mult() | ast.Div():
            return e.Arithmetic("*" if isinstance(op, ast.Mult) else "/", *operands, type=NUMBER, place=place)
        case ast.FloorDiv() | ast.Mod():
            return e.Arithmetic("%" if isinstance(op, ast.Mod) else "//", *operands, type=NUMBER, place=place)
        case ast.Pow():
            return _power(folded(left), folded(right), place)
    raise _not_allowed(op, place)


def _power(base: Expr, exponent: Expr, place: Place) -> Expr:
    times = exponent.value if isinstance(exponent, e.Const) else None
    if not isinstance(times, int) or times < 0:
        raise mistake("An exponent has to be written as a whole number, 0 or more.", exponent.place, "Use a table.")
    if isinstance(base, e.Const) and not isinstance(base.value, str):
        if times * max(base.value.numerator.bit_length(), base.value.denominator.bit_length()) <= MOST_BITS:
            return e.const(tidy(base.value**times), place)
    elif 1 <= times <= 8:
        result = base
        for _ in range(times - 1):
            result = e.Arithmetic("*", result, base, type=NUMBER, place=place)
        return result
    raise mistake("This power is beyond the limit: 100,000 bits for a number, and 1 to 8 for anything else.", place)


def _not_allowed(node: ast.AST, place: Place) -> Exception:
    return mistake(f"A rulebook cannot say `{place.quote}`.", place, _INSTEAD.get(type(node), ""))

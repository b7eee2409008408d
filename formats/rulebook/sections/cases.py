"""The `for` of a claim: the cases for which its question is asked."""

from dataclasses import replace

from ....model import expressions as e
from ....model.claims import Cases, Question
from ....model.expressions import Expr, Type
from ....model.rulebook import Rulebook
from ....model.source import mistake
from ....model.variables import Role
from ...common.fields import pairs
from ...common.tree import Text, Tree
from .. import scope as t
from ..language.bindings import is_domain, read_collection
from ..language.expressions import Checker
from ..names import check_size


def read_clauses(tree: Tree, checker: Checker, rulebook: Rulebook) -> tuple[tuple[e.Clause, ...], dict[str, Type]]:
    """A later collection may use the names before it."""
    clauses: list[e.Clause] = []
    locals: dict[str, Type] = {}
    for name, written in pairs(tree, "`for`"):
        checker.names.check_local(name.value, name.place)
        collection = _collection(written, locals, checker)
        _check_fixed(collection, rulebook)
        clauses.append(e.Clause(name.value, collection, place=name.place))
        locals[name.value] = collection.type.item
    if not clauses:
        raise mistake("`for` needs a name and what it runs over.", tree.place, "Write `for: {c: Card}`.")
    sets = [each.collection.domain for each in clauses if isinstance(each.collection, e.Members)]
    check_size(sets, "This `for` would have", tree.place)
    return tuple(clauses), locals


def _collection(tree: Tree, locals: dict[str, Type], checker: Checker) -> Expr:
    """Unlike a `pick`, it declares no member, so a slip in one is caught."""
    if isinstance(tree, Text) and ".." in tree.value and is_domain(tree, locals, checker.names):
        return e.members(checker.names.domain(tree), tree.place)
    if isinstance(tree, Text) and ".." not in tree.value:
        return t.collection(checker.read(tree, locals))
    return read_collection(tree, locals, checker)


def _check_fixed(collection: Expr, rulebook: Rulebook) -> None:
    changing = [each.name for each in rulebook.variables_in(collection) if each.role is not Role.READING]
    changing += ["ever" for node in rulebook.reach(collection) if isinstance(node, e.Ever)]
    if changing:
        message = f"The cases of `for` have to be the same in every situation, but these depend on {changing[0]}."
        raise mistake(message, collection.place, "Run over the whole set, and put the condition under `given`.")


def as_one_condition(kind: Question, cases: Cases) -> Expr:
    """What one situation says of all cases at once: that all of them hold, or for the other questions that one does."""
    *outer, last = cases.clauses
    clauses = (*outer, last if cases.given is e.TRUE else replace(last, tests=(cases.given,)))
    place = cases.condition.place
    each = e.Generator(clauses, cases.condition, type=replace(cases.condition.type, many=True), place=place)
    return e.Fold("all" if kind == "always" else "any", each, place=place)

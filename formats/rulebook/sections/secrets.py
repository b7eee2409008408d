"""The section `hidden`, and an action's `secret`."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ....model import expressions as e
from ....model.expressions import Expr
from ....model.rulebook import Rulebook, entry_name
from ....model.rules import NOBODY, Action, Hidden
from ....model.source import did_you_mean, mistake
from ....model.values import Domain, Kind, listing, plural, show, show_heading
from ....model.variables import Role, Variable
from ...common.fields import Mistakes, already_reported, fields, texts_under
from ...common.tree import Items, Text, Tree
from .. import scope as t
from ..language.bindings import domain_of, read_collection
from ..language.expressions import Checker
from ..language.operators import listed
from ..names import Names

MOST_SIDES = 1000


def read_secret(found: Mapping[str, Tree], action: Action) -> frozenset[str]:
    own = [*action.pick, *action.written_rolls]
    for name in texts_under(found, "secret"):
        if name.value not in own:
            mend = did_you_mean(name.value, own) or "To hide state or dice, name them under `hidden`."
            raise mistake(f"The action {action.id} has no pick or roll called {name.value}.", name.place, mend)
    return frozenset(name.value for name in texts_under(found, "secret"))


def read_hidden(key: Text, tree: Tree, checker: Checker) -> Hidden:
    variable = _variable(key, checker.names)
    keys = _keys(key, variable, checker.names)
    found = fields(tree, f"The hidden {variable.name}", ("seen_by", "unless", "text", "cite"))
    locals = t.types_of(keys)
    seen_by = _sides(found["seen_by"], locals, checker) if "seen_by" in found else NOBODY
    unless = checker.condition(found["unless"], locals) if "unless" in found else e.FALSE
    return Hidden(variable, keys, seen_by, unless, place=key.place)


def _variable(key: Text, names: Names) -> Variable:
    name = entry_name("hidden", key.value)
    variable, section = names.variables.get(name), names.section_of(name)
    if variable and variable.role in (Role.STATE, Role.DICE):
        return variable
    if section in ("state", "dice"):
        raise already_reported()
    if section is None:
        mend = did_you_mean(name, [*names.draft.sections["state"], *names.draft.sections["dice"]])
        raise mistake(f"There is no state or die called {name} to hide.", key.place, mend)
    mend = "Hide the state that it is worked out from."
    if section == "choices":
        mend = "Make it state, which a first action sets from a `secret` pick."
    raise mistake(f"Only state and dice can be hidden, and {name} is {names.describe(name)}.", key.place, mend)


def _keys(key: Text, variable: Variable, names: Names) -> dict[str, Domain]:
    """A pile, or a pool of dice, is hidden as a whole."""
    domains = variable.keys[: -1 if variable.pile or variable.name in names.pools else None]
    written = re.fullmatch(r"[^\[(]*(?:\[(.*)\])?", key.value.strip(), re.DOTALL)
    parts = list(re.finditer(r"[^,]+", written[1] or "")) if written else []
    example = f"{variable.name}[{', '.join('pqrstuvw'[: len(domains)])}]" if domains else variable.name
    if written is None or len(parts) not in (0, len(domains)):
        count = f"{len(domains) or 'no'} {plural('key', len(domains))}"
        raise mistake(f"{show_heading(variable.name, domains)} has {count}.", key.place, f"Write `{example}`.")
    keys = {}
    for at, domain in enumerate(domains):
        name = f"key {at}"
        if parts and (part := key.part(*(written.start(1) + end for end in parts[at].span()))).value != str(domain):
            name = part.value.removesuffix(f" in {domain}").strip()
            if names.describe(name) or not name.isidentifier():
                mend = f"Write `{example}`, and say under `seen_by` or `unless` which cells are seen."
                raise mistake(f"A key here is a new name for any of {domain}, and `{name}` is not.", part.place, mend)
            names.check_local(name, part.place)
            if name in keys:
                raise mistake("Two keys have the same name.", part.place)
        keys[name] = domain
    return keys


def _sides(tree: Tree, locals: Mapping[str, e.Type], checker: Checker) -> Expr:
    if isinstance(tree, Items) or (isinstance(tree, Text) and ".." in tree.value):
        is_empty = isinstance(tree, Items) and not tree.items
        return NOBODY if is_empty else read_collection(tree, locals, checker)
    if (
        isinstance(tree, Text)
        and tree.value.lower() in ("", "nobody", "none")
        and not checker.names.describe(tree.value)
    ):
        raise mistake("`seen_by` needs a side, or a collection of sides.", tree.place, "For nobody, write [].")
    sides = checker.read(tree, locals)
    if t.is_empty(sides):
        return NOBODY
    return t.many(sides) if sides.type.many else listed([sides], sides.place)


def with_sides(rulebook: Rulebook, names: Names, mistakes: Mistakes) -> Rulebook:
    """Lists the sides, and makes sure that `seen_by` speaks of them."""
    if not rulebook.has_secrets or mistakes.found:
        return rulebook
    movers = [action.by for action in rulebook.actions.values() if action.by is not None]
    seers = [hidden.seen_by for hidden in rulebook.hidden.values() if hidden.seen_by is not NOBODY]
    named = [listed([by], by.place) for by in movers] or seers
    sides = tuple(dict.fromkeys(side for each in named for side in _values(each, names)))
    if sides:
        order = names.home(Domain(sides)) if isinstance(sides[0], str) else sorted(sides)
        sides = tuple(side for side in order if side in sides)
    for each in seers if movers else ():
        if not _may_name(_values(each, names), Domain(sides), names):
            mend = f"The actions are by {listing(map(show, sides), 'or')}."
            mistakes.add(f"`{each.place.quote}` is never a side.", each.place, mend)
    return replace(rulebook, sides=sides)


def _values(sides: Expr, names: Names) -> Domain:
    domain = domain_of(sides, names)
    if domain.size > MOST_SIDES:
        message = f"`{sides.place.quote}` may be more sides than the limit of {MOST_SIDES} in a game with secrets."
        raise mistake(message, sides.place, "Keep the side in state whose domain is the sides.")
    return domain


def _may_name(seers: Domain, sides: Domain, names: Names) -> bool:
    """A side need not have a move, so any member of the movers' set will do."""
    if Kind.MEMBER not in (seers.kind, sides.kind):
        return (seers.kind is Kind.TRUTH) == (sides.kind is Kind.TRUTH)
    return any(each in names.home(sides) for each in seers)

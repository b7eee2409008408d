"""The sections that declare values: readings, choices, dice, state and outcomes."""

import re
from dataclasses import replace

from ....model import expressions as e
from ....model.expressions import Expr
from ....model.rulebook import Reading
from ....model.rules import Outcome, State
from ....model.source import Place, mistake
from ....model.values import BOOL, Domain, Value
from ....model.variables import Role, Variable
from ...common.fields import fields, flag, text, words
from ...common.tree import Pairs, Text, Tree
from .. import scope as t
from ..language.expressions import Checker
from ..names import Heading, Names, check_size

MOST_DICE = 100  # in a pool


def read_parameter(key: Text, tree: Tree, names: Names) -> int:
    names.check_name(key.value, key.place)
    return names.whole(tree, f"The parameter {key.value}")


def read_reading(key: Text, tree: Tree, names: Names) -> Reading:
    names.check_name(key.value, key.place)
    found = fields(tree, f"The reading {key.value}", ("options", "text", "missing"))
    if "options" not in found:
        mend = "Even where the text gives no value, list the values that it might have meant."
        raise mistake(f"The reading {key.value} needs `options:`.", key.place, mend)
    options = names.domain(found["options"])
    check_size([options], "The reading would have", key.place)
    variable = Variable(key.value, Role.READING, (), options, key.place)
    return Reading(variable, options.values[0], words(found, "text"), flag(found, "missing"))


def read_setup(key: Text, tree: Tree, role: Role, names: Names) -> Variable:
    """A choice, a die or a draw."""
    heading = names.heading(key)
    if role is Role.DICE and (pool := read_pool(tree, names)):
        names.pools.add(heading.name)
        count = check_dice(names.whole(pool[0], "`dice`"), pool[0].place)
        check_size(keys := (*heading.keys, Domain(range(1, count + 1))), f"{heading.name} would have", key.place)
        return Variable(heading.name, role, keys, pool[1], key.place)
    if not isinstance(tree, Pairs) or (role is Role.CHOICE and tree.get("type") is None):
        return Variable(heading.name, role, heading.keys, names.domain(tree), key.place)
    if role is Role.CHOICE:
        found = fields(tree, f"The choice {heading.name}", ("type", "default"))
        domain = names.domain(found["type"])
        default = _default(text(found["default"], "`default`"), domain, names) if "default" in found else None
        return Variable(heading.name, role, heading.keys, domain, key.place, default=default)
    if heading.keys:
        raise mistake("A draw takes no key: it is keyed by what it is drawn from.", key.place)
    size, deck = read_draw(tree, f"The draw {heading.name}", names)
    return Variable(heading.name, role, (deck,), BOOL, key.place, size)


def _default(written: Text, domain: Domain, names: Names) -> Value:
    value = names.value(written, domain, "A default")
    if value not in domain:
        raise mistake(f"The default {written.value} is not in {domain}.", written.place)
    return value


def read_draw(tree: Tree, what: str, names: Names) -> tuple[int, Domain]:
    found = fields(tree, what, ("draw", "from"), ("draw", "from"))
    size, deck = names.whole(found["draw"], "`draw`"), names.domain(found["from"])
    check_size([deck], "The deck would have", tree.place)
    if not 0 <= size <= deck.size:
        raise mistake(f"{size} cannot be drawn from the {deck.size} of {deck}.", found["draw"].place)
    return size, deck


def read_pool(tree: Tree, names: Names) -> tuple[Tree, Domain] | None:
    """`5d6`, or `{dice: 5, from: Face}`: what says how many dice there are, and their faces."""
    if isinstance(tree, Pairs) and tree.get("dice") is not None:
        found = fields(tree, "A pool of dice", ("dice", "from"), ("dice", "from"))
        count, faces = found["dice"], names.domain(found["from"])
    elif isinstance(tree, Text) and re.fullmatch(r"[0-9]+d[0-9]+", tree.value.strip()):
        split = tree.value.index("d")
        count, faces = tree.part(0, split), names.domain_in(tree, split, len(tree.value))
    else:
        return None
    check_size([faces], "A die of this pool would have", tree.place)
    return count, faces


def check_dice(count: int, place: Place) -> int:
    if not 1 <= count <= MOST_DICE:
        raise mistake(f"A pool has from 1 die to the limit of {MOST_DICE}, not {count}.", place)
    return count


def declare_state(key: Text, tree: Tree, names: Names) -> tuple[Heading, Variable, Tree]:
    """Also gives the text of its start, which can be checked only when all names are known."""
    heading = names.heading(key)
    if isinstance(tree, Pairs):
        found = fields(tree, f"The state {heading.name}", ("type", "start"), ("type", "start"))
        domain, start = names.domain(found["type"]), found["start"]
    elif not isinstance(tree, Text) or "=" not in tree.value:
        mend = f"Write `{key.value}: domain = start` or `{key.value}: {{type: domain, start: ...}}`."
        raise mistake(f"The state {heading.name} needs a starting value.", tree.place, mend)
    else:
        split = tree.value.index("=")
        domain = names.domain_in(tree, 0, split)
        start = tree.part(split + 1, len(tree.value))
    return heading, Variable(heading.name, Role.STATE, heading.keys, domain, key.place), start


def read_state(heading: Heading, variable: Variable, start: Tree, checker: Checker) -> State:
    return State(variable, heading.key_names, _by_key(start, heading, variable.domain, checker), place=heading.place)


def declare_outcome(key: Text, tree: Tree, names: Names) -> tuple[Heading, Domain]:
    heading = names.signature(key)
    if not isinstance(tree, Pairs):
        return heading, names.domain(tree)
    found = fields(tree, f"The outcome {heading.name}", ("type", "default", "when", "text", "cite"), ("type",))
    return heading, names.domain(found["type"])


def read_outcome(heading: Heading, domain: Domain, tree: Tree, checker: Checker) -> Outcome:
    default, when = (tree.get("default"), tree.get("when")) if isinstance(tree, Pairs) else (None, None)
    return Outcome(
        heading.name,
        heading.keys,
        heading.key_names,
        domain,
        None if default is None else _by_key(default, heading, domain, checker),
        e.TRUE if when is None else t.condition(_by_key(when, heading, BOOL, checker)),
        is_called=heading.is_called,
        place=heading.place,
    )


def _by_key(tree: Tree, heading: Heading, domain: Domain, checker: Checker) -> Expr:
    """An expression that may use the key's names, or the bare name of something with the same keys."""
    keys = t.types_of(dict(zip(heading.key_names, heading.keys, strict=True)))
    written = text(tree, "An expression")
    name = written.value.strip()
    source = checker.names.tables.get(name) or checker.names.variables.get(name)
    if not (source and source.keys and heading.keys) or name in checker.names.piles:
        return checker.value(written, keys, domain, heading.name)
    if len(source.keys) != len(heading.keys) or any(
        each not in theirs for own, theirs in zip(heading.keys, source.keys, strict=False) for each in own
    ):
        raise mistake(f"{name} does not have the same keys as {heading.name}.", written.place)
    place = replace(written.place, quote=name)
    index = tuple(e.Local(key, type=type, place=place) for key, type in keys.items())
    return t.fitting(checker.references.indexed(name, index, place), domain, heading.name)

"""The sections of numbered entries: rules, actions and triggers."""

import re
from dataclasses import replace
from typing import Any

from ....model import expressions as e
from ....model.expressions import Expr
from ....model.rules import Action, Rule, Setting, Trigger
from ....model.source import did_you_mean, mistake
from ....model.values import Domain
from ...common.fields import Mistakes, already_reported, fields, pairs_under, texts_under, words
from ...common.tree import Text, Tree
from .. import scope as t
from ..language.bindings import Bound, read_bindings
from ..language.expressions import Checker
from ..language.statements import Blocks
from ..names import Names, check_size
from .rolls import RollReader, tells_order
from .secrets import read_secret
from .wording import read_wording


def heading_of(key: Text, found: dict[str, Tree]) -> dict[str, Any]:
    """What every numbered entry has."""
    return {"id": key.value, "text": words(found, "text"), "cite": words(found, "cite"), "place": key.place}


def read_rule(key: Text, tree: Tree, checker: Checker, mistakes: Mistakes) -> Rule:
    found = fields(tree, f"Rule {key.value}", ("require", "set", "text", "cite", "for", "when", "overrides"))
    if ("require" in found) == ("set" in found):
        raise mistake(f"Rule {key.value} needs either `require:` or `set:`, and not both.", key.place)
    bound = read_bindings(found, "for", checker)
    targets = [
        (_with_parameters(target, bound.domains, checker.names), value) for target, value in pairs_under(found, "set")
    ]
    check_size(list(bound.domains.values()), f"Rule {key.value} would have", key.place)
    bindings, locals = bound.domains, bound.types
    rule = Rule(bindings, **heading_of(key, found))
    with mistakes.noted():
        rule = replace(rule, when=bound.guarding(checker.condition(found.get("when"), locals)))
    if "require" in found:
        if "overrides" in found:
            message = "Only a rule with `set:` can override another."
            mistakes.add(message, found["overrides"].place, "Give the other rule a `when:` that leaves this case out.")
        return replace(rule, require=bound.seen(checker.condition(found["require"], locals)))
    settings = []
    if not targets:
        raise mistake("`set` needs an outcome and its value.", key.place)
    for target, value in targets:
        with mistakes.noted():
            settings.append(_setting(target, value, bound, checker))
    return replace(rule, settings=tuple(settings), overrides=_overrides(found, checker.names, mistakes))


def _with_parameters(target: Text, bindings: dict[str, Domain], names: Names) -> Text:
    """A rule that sets an outcome holds for each value of the parameters that it names as the outcome does."""
    name, bracket, rest = target.value.partition("(")
    heading, _ = names.outcomes.get(name.strip(), (None, None))
    if heading is None and names.section_of(name.strip()) == "outcomes":
        raise already_reported()
    if heading is None or not heading.is_called:
        return target
    written = re.findall(r"\w+", rest) if bracket else heading.key_names
    for parameter, domain in zip(heading.key_names, heading.keys, strict=True):
        if parameter in written and parameter.isidentifier():
            bindings.setdefault(parameter, domain)
    is_whole = not bracket and all(each in bindings for each in written)
    return replace(target, value=f"{name}({', '.join(written)})") if is_whole else target


def _overrides(found: dict[str, Tree], names: Names, mistakes: Mistakes) -> tuple[str, ...]:
    written = texts_under(found, "overrides")
    rules = names.draft.sections["rules"]
    for id in written:
        if id.value not in rules and f"rules.{id.value}" not in names.draft.removed:
            mistakes.add(f"There is no rule {id.value} to override.", id.place, did_you_mean(id.value, rules))
    return tuple(id.value for id in written if id.value in rules)


def _setting(target: Text, value: Tree, bound: Bound, checker: Checker) -> Setting:
    locals = bound.types
    cell = checker.read(target, locals)
    if not isinstance(cell, e.Settled):
        mend = "Declare it under `outcomes`. State is changed by actions and triggers."
        raise mistake(f"A rule can set only an outcome, and `{target.value}` is not one.", target.place, mend)
    heading, domain = checker.names.outcomes[cell.outcome]
    index = tuple(_key(bound.seen(part), key, cell.outcome) for part, key in zip(cell.index, heading.keys, strict=True))
    return Setting(
        cell.outcome, index, bound.seen(checker.value(value, locals, domain, cell.outcome)), place=target.place
    )


def _key(part: Expr, domain: Domain, outcome: str) -> Expr:
    if isinstance(part, e.Const | e.Local) and all(each in domain for each in part.type.among or ()):
        return part
    return e.Fit(part, domain, outcome, e.Cause.CELL, type=part.type, place=part.place)


def read_action(key: Text, tree: Tree, blocks: Blocks, mistakes: Mistakes) -> Action:
    checker = blocks.checker
    keys = ("do", "text", "cite", "by", "pick", "when", "roll", "secret", "told", "results")
    found = fields(tree, f"The action {key.value}", keys, ("do",))
    pick = read_bindings(found, "pick", checker)
    locals = pick.types
    action = Action(pick.domains, **heading_of(key, found))
    with mistakes.noted():
        action = replace(action, when=pick.guarding(checker.condition(found.get("when"), locals)))
    if "by" in found:
        with mistakes.noted():
            action = replace(action, by=pick.seen(t.single(checker.read(found["by"], locals))))
    for whole_hands in (True, False):
        rolls = RollReader(locals, checker, whole_hands)
        for name, written in pairs_under(found, "roll"):
            rolls.read(name, written)
        do, own = blocks.with_locals(found["do"], rolls.locals)
        if not tells_order(do, rolls.rolls):
            break
    action = replace(action, wording=read_wording(key.value, found, pick, rolls.locals, (do, own), checker, mistakes))
    thrown = tuple(
        replace(roll, weight=roll.weight and pick.seen(roll.weight), support=roll.support and pick.seen(roll.support))
        for roll in rolls.rolls
    )
    action = replace(action, rolls=thrown, do=pick.doing(do, (roll.name for roll in thrown)))
    return replace(action, secret=read_secret(found, action))


def read_trigger(key: Text, tree: Tree, blocks: Blocks, mistakes: Mistakes) -> Trigger:
    found = fields(tree, f"The trigger {key.value}", ("when", "do", "for", "text", "cite"), ("when", "do"))
    bound = read_bindings(found, "for", blocks.checker)
    trigger = Trigger(bound.domains, **heading_of(key, found))
    with mistakes.noted():
        trigger = replace(trigger, when=bound.guarding(blocks.checker.condition(found["when"], bound.types)))
    return replace(trigger, do=bound.doing(blocks.read(found["do"], bound.types)))

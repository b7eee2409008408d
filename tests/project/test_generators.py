"""The generated games hold every form that the model and the loader know, in every place where it can stand."""

import ast
import inspect
import re
from collections import defaultdict
from typing import get_args, get_type_hints

import yaml
from expression_generator import EVERY_FORM
from game_generator import GameWriter
from words_generator import WORDS, WordsWriter

from ruleproof.formats.load import load_text
from ruleproof.formats.rulebook.language import built_ins, expressions as reader, operators, statements as do_reader
from ruleproof.model import expressions as e, statements as s
from ruleproof.model.traversal import parts_of, walk
from ruleproof.model.variables import Role

DOS = {"do", "trigger do", "procedure"}
ONLY_IN = {  # the forms that cannot stand everywhere
    **dict.fromkeys(["AtStart", "Ever", "at_start()", "ever()"], frozenset(["claim"])),
    **dict.fromkeys(["Fit"], frozenset(["weight", "do"])),  # a card of a rolled hand
    **dict.fromkeys(["UndefinedAt", "Chain", "Fold only"], frozenset()),  # no rulebook can write these
    **dict.fromkeys([kind.__name__ for kind in get_args(s.Statement)], DOS),
    **{f"ast.{kind.__name__}": DOS for kind in ast.stmt.__subclasses__()},
}
CANNOT_READ = {"require": {f"read {Role.DICE}", f"read {Role.STATE}", "top()"}}


def known_forms():
    """The kinds of node with each operator, the built-ins, and the syntax that the loader has a case for."""
    forms = {f"{name}()" for name in built_ins.BUILT_INS} | {"Local many", "Call many", "Conditional many"}
    for kind in (*get_args(e.Expr), *get_args(s.Statement)):
        ops = get_args(get_type_hints(kind).get("op"))
        forms |= {f"{kind.__name__} {op}" for op in ops} or {kind.__name__}
    source = "".join(map(inspect.getsource, (reader, operators, do_reader)))
    syntax = {getattr(ast, name) for name in re.findall(r"\bast\.([A-Z]\w+)", source)} - {ast.AST, *operators._INSTEAD}
    return forms | {f"ast.{kind.__name__}" for kind in syntax} | {f"read {role}" for role in Role}


def forms_in(node):
    """Without going into the defines and procedures that it calls."""
    name = type(node).__name__
    yield f"{name} {node.op}" if hasattr(node, "op") else name
    if isinstance(node, e.Local | e.Call | e.Conditional) and node.type.many:
        yield f"{name} many"
    if isinstance(node, e.Read):
        yield f"read {node.variable.role}"
    for part in parts_of(node):
        if not isinstance(part, e.Definition | s.Procedure):
            yield from forms_in(part)


def syntax_in(text):
    for node in ast.walk(ast.parse(re.sub(r"\b0(?=\d)", "", text))):
        yield f"ast.{type(node).__name__}"
        if isinstance(node, ast.Call):
            yield f"{node.func.id}()"


def places(writer):
    """Each place, with what is written there and what the loader made of it."""
    text = writer.rulebook()
    written, book, claim = yaml.load(text, yaml.CSafeLoader), load_text(text), writer.claim_condition()
    called = {node.name: node for node in walk(*book.machinery) if isinstance(node, e.Definition | s.Procedure)}
    probe, rules, (*_, outcome) = written["actions"]["probe"], written["rules"], written["outcomes"].values()
    action, trigger, rank = book.actions["probe"], book.triggers["t"], book.outcomes["rank"]
    bodies = {name.partition("(")[0]: body for name, body in (written["define"] | written["procedures"]).items()}
    yield "require", rules["r"]["require"], [book.rules["r"].require]
    yield "start", written["state"]["at"]["start"], [book.state["at"].start]
    yield "define", bodies["rated"], [called["rated"].body]
    yield "procedure", bodies["shift"], called["shift"].body
    yield "outcome when", outcome["when"], [rank.when]
    yield "default", outcome["default"], [rank.default]
    yield "rule when", rules["o0"]["when"], [book.rules["o0"].when]
    yield "set", *rules["o0"]["set"].values(), [book.rules["o0"].settings[0].value]
    yield "when", probe["when"], [action.when]
    yield "by", probe["by"], [action.by]
    yield "weight", [*probe["roll"].values()][-1]["weight"], [action.rolls[-1].weight]
    yield "do", probe["do"], action.do
    yield "trigger when", written["triggers"]["t"]["when"], [trigger.when]
    yield "trigger do", written["triggers"]["t"]["do"], trigger.do
    yield "end", written["end"], [book.end]
    yield "claim", claim, [book.source.expression(claim, "claim")]


def generated():
    found = defaultdict(set)
    # `test_shortcuts.py` plays all of the first kind, and shares the second with the other property tests.
    for writer in (*map(GameWriter, range(len(EVERY_FORM))), *map(WordsWriter, range(len(WORDS)))):
        for place, text, nodes in places(writer):
            found[place].update(syntax_in(text), *map(forms_in, nodes))
    return found


def test_every_form_is_generated_in_every_place_where_it_can_stand():
    forms, missing = known_forms(), []
    for place, found in generated().items():
        barred = CANNOT_READ.get(place, set())
        missing += [(form, place) for form in forms - found - barred if place in ONLY_IN.get(form, [place])]
    assert sorted(missing) == []

"""The `expansions` section. Each entry becomes two ordinary actions: a step into a space, and stopping."""

from dataclasses import replace

from ....model import expressions as e, statements as s
from ....model.built_ins import Neighbours
from ....model.expressions import Expr
from ....model.rulebook import Rulebook
from ....model.rules import Action, Expansion
from ....model.source import did_you_mean, mistake
from ....model.traversal import free_locals
from ....model.values import Domain, Kind
from ....model.variables import Variable
from ....model.wording import Phrase, Wording
from ...common.fields import Mistakes, already_reported, fields, text
from ...common.tree import Items, Pairs, Text, Tree
from .. import scope as t
from ..dependencies import check_dependencies
from ..draft import Draft
from ..language.statements import Blocks

_REQUIRED = ("taken", "pieces", "stop")
_AS_IN_AN_ACTION = ("text", "cite", "by", "when", "roll", "do", "told", "results")
_PAID = "the cost"  # no designer's name has a space, so this local hides none


def spell_out(draft: Draft, mistakes: Mistakes) -> Draft:
    """Adds what each step has in common with an action, so that it is checked as one."""
    actions = dict(draft.sections["actions"])
    for id, key, tree in draft.entries("expansions"):
        with mistakes.noted():
            for name in (id, _stop_id(id)):
                if name in actions:
                    message = f"The expansion {id} needs the id {name}, which an action already has."
                    raise mistake(message, key.place, "Rename one of them.")
            actions[id] = key, _as_action(key, _fields(key, tree), draft)
    return replace(draft, sections={**draft.sections, "actions": actions})


def read_expansions(rulebook: Rulebook, blocks: Blocks, mistakes: Mistakes) -> Rulebook:
    """Completes the steps, once all else is checked."""
    actions, expansions = dict(rulebook.actions), {}
    for id, key, tree in blocks.checker.names.draft.entries("expansions"):
        if id in actions:
            with mistakes.noted():
                expansion = expansions[id] = _read(_fields(key, tree), actions[id], rulebook, blocks)
                actions |= {id: expansion.step, expansion.stop.id: expansion.stop}
    if not expansions:
        return rulebook
    rulebook = replace(rulebook, actions=actions, expansions=expansions)
    check_dependencies(rulebook, mistakes)
    return rulebook


def _stop_id(id: str) -> str:
    return f"stop-{id}"


def _fields(key: Text, tree: Tree) -> dict[str, Tree]:
    return fields(tree, f"The expansion {key.value}", (*_REQUIRED, "cost", *_AS_IN_AN_ACTION), _REQUIRED)


def _as_action(key: Text, found: dict[str, Tree], draft: Draft) -> Pairs:
    def word(value: str) -> Text:
        return Text(value, key.place, key.document)

    board = draft.singles.get("board")
    if not isinstance(board, Pairs):
        raise mistake(f"The expansion {key.value} needs a `board` to spread over.", key.place)
    spaces = board.get("spaces") or word("Space")
    parts = {"do": Items((), key.place)} | {name: found[name] for name in _AS_IN_AN_ACTION if name in found}
    parts["pick"] = Pairs(((word("origin"), spaces), (word("target"), spaces)), key.place)
    return Pairs(tuple((word(name), tree) for name, tree in parts.items()), key.place)


def _read(found: dict[str, Tree], written: Action, rulebook: Rulebook, blocks: Blocks) -> Expansion:
    spaces = written.pick["target"]
    taken = _state(found, "taken", rulebook, blocks, Kind.TRUTH, (spaces,))
    pieces = _state(found, "pieces", rulebook, blocks, Kind.NUMBER)
    stopped = _state(found, "stop", rulebook, blocks, Kind.TRUTH)
    cost: Expr = e.const(1, written.place)
    if "cost" in found:
        cost = t.number(blocks.checker.read(found["cost"], t.types_of(written.pick)))
    going_on = e.Not(e.read(stopped), place=replace(written.place, quote=f"not {stopped.name}"))
    step = replace(
        written,
        when=_legal(written, going_on, taken, pieces, cost),
        do=_paid_for(written, "do" in found, taken, pieces, cost),
    )
    stop = Action(
        when=going_on,
        by=written.by,
        do=(s.Assign(e.read(stopped), e.TRUE, place=written.place),),
        wording=Wording((Phrase(("stop",)),)) if "told" in found else None,
        id=_stop_id(written.id),
        text="The expansion may stop at any time.",
        cite=written.cite,
        place=written.place,
    )
    if written.by and free_locals(written.by):
        raise mistake("An expansion's `by` cannot depend on the origin or the target.", found["by"].place)
    return Expansion(
        step=step,
        stop=stop,
        stopped=stopped,
        id=written.id,
        text=written.text,
        cite=written.cite,
        place=written.place,
    )


def _state(
    found: dict[str, Tree], key: str, rulebook: Rulebook, blocks: Blocks, kind: Kind, keys: tuple[Domain, ...] = ()
) -> Variable:
    name = text(found[key], f"`{key}`")
    example = (
        f"{name.value}{''.join(f'[{each}]' for each in keys)}: {'bool = false' if kind is Kind.TRUTH else '0..5 = 5'}"
    )
    if name.value not in rulebook.state:
        if blocks.checker.names.section_of(name.value) == "state":
            raise already_reported()
        mend = did_you_mean(name.value, rulebook.state) if rulebook.state else ""
        raise mistake(f"`{key}` should name state, such as `{example}`, and {name.value} is none.", name.place, mend)
    variable = rulebook.state[name.value].variable
    if variable.domain.kind is not kind or [set(each) for each in variable.keys] != [set(each) for each in keys]:
        raise mistake(f"`{key}` should name state of the form `{example}`.", name.place)
    return variable


def _picks(step: Action) -> list[Expr]:
    return [e.Local(name, type=e.type_of(domain), place=step.place) for name, domain in step.pick.items()]


def _legal(written: Action, going_on: Expr, taken: Variable, pieces: Variable, cost: Expr) -> Expr:
    place = written.place
    origin, target = _picks(written)
    exits = e.Apply(Neighbours(), (origin,), type=replace(origin.type, many=True), place=place)
    tests = (
        going_on,
        e.read(taken, origin, place=place),
        e.Within(target, exits, place=place),
        e.Not(e.read(taken, target, place=place), place=place),
        written.when,
        e.Compare(">=", e.read(pieces), cost, place=place),
    )
    words = [going_on.place.quote, f"{taken.name}[origin]", "target in neighbours(origin)", f"not {taken.name}[target]"]
    words += [f"({written.when.place.quote})"] if written.when is not e.TRUE else []
    words += [
        f"{pieces.name} >= ({cost.place.quote})" if not isinstance(cost, e.Const) else f"{pieces.name} >= {cost.value}"
    ]
    return replace(e.all_of(*tests), place=replace(place, quote=" and ".join(words)))


def _paid_for(written: Action, contested: bool, taken: Variable, pieces: Variable, cost: Expr) -> s.Block:
    """The cost is settled before the `do` changes anything, and paid if the `do` takes the target."""
    place = written.place
    won = e.read(taken, _picks(written)[1], place=place)
    left = e.Add((e.read(pieces), e.Local(_PAID, type=e.NUMBER)), (1, -1), type=e.NUMBER, place=place)
    attempt = written.do if contested else (s.Assign(won, e.TRUE, place=place),)
    pay = s.Assign(e.read(pieces), left, place=place)
    return s.Let(_PAID, cost, place=place), *attempt, s.If(won, (pay,), place=place)

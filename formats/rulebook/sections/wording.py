"""An action's `told` and `results`: phrases with expressions in braces, each under a condition."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from ....model import expressions as e
from ....model.expressions import Expr, Type
from ....model.findings import Finding
from ....model.source import mistake
from ....model.statements import Block
from ....model.traversal import free_locals, walk
from ....model.wording import Phrase, Wording
from ...common.fields import Mistakes, text
from ...common.files import VARIANTS
from ...common.tree import Pairs, Text, Tree, is_blank
from .. import scope as t
from ..language.bindings import Bound
from ..language.expressions import AFTER_A_MOVE, Checker

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_EXAMPLES = {"told": "told: attack {target} from {origin}", "results": "results: {taken: held, beaten off: otherwise}"}


def read_wording(
    id: str,
    found: Mapping[str, Tree],
    pick: Bound,
    locals: Mapping[str, Type],
    do: tuple[Block, Mapping[str, Type]],
    checker: Checker,
    mistakes: Mistakes,
) -> Wording | None:
    """`locals` are the picks and the rolls. `do` is the block, and the locals that it leaves."""
    if not found.keys() & _EXAMPLES.keys():
        return None
    told = _inherited(id, "told", found, locals, checker, mistakes)
    for expr in Wording(told).expressions:
        if rolled := sorted({name.split()[0] for name in free_locals(expr)} & (locals.keys() - pick.types.keys())):
            message = f"A move is told before {rolled[0]} is rolled."
            mistakes.add(message, expr.place, "Say what comes of the roll under `results:`.")
    results = _inherited(id, "results", found, {**locals, **do[1], AFTER_A_MOVE: e.TRUTH}, checker, mistakes)
    wording = Wording(told, results, {group.name: group.members for group in pick.groups})
    if any(free_locals(expr) & do[1].keys() for expr in wording.expressions):
        wording = replace(wording, do=do[0])
    for node in walk(*wording.expressions):
        if isinstance(node, e.Ever | e.AtStart) and not node.place.quote.startswith("before"):
            mend = "In `results`, before(...) looks at the situation before the move."
            mistakes.add("at_start and ever can be used only in claims.", node.place, mend)
    return wording


def _inherited(
    id: str, key: str, found: Mapping[str, Tree], locals: Mapping[str, Type], checker: Checker, mistakes: Mistakes
) -> tuple[Phrase, ...]:
    """An overlay need not look after its base's words: those that it breaks are dropped, with a warning."""
    if (tree := found.get(key)) is None:
        return ()
    own = Mistakes()
    phrases = tuple(_phrases(key, tree, locals, checker, own))
    if not own.found:
        return phrases
    texts = [each for each in (chain(*tree) if isinstance(tree, Pairs) else [tree]) if isinstance(each, Text)]
    lines = {(each.place.file, each.place_of(at, at + 1).line) for each in texts for at in range(len(each.value))}
    removed = {path.partition(".")[2] for path in checker.names.draft.removed}
    is_shipped = any(each.document.folder.is_relative_to(VARIANTS) for each in texts)
    for each in own.found:
        if (each.place.file, each.place.line) not in lines or not (is_shipped or each.place.quote in removed):
            mistakes.found.append(each)
    first = own.found[0]
    message = f"The action {id} loses its `{key}` words, which an overlay has left without sense. {first.message}"
    advice = "Play is the same without them. To tell the move in words, replace the action."
    checker.names.remark([Finding("lost-words", message, first.place, (id,), advice=advice)])
    return ()


def _phrases(
    key: str, tree: Tree, locals: Mapping[str, Type], checker: Checker, mistakes: Mistakes
) -> Iterator[Phrase]:
    if isinstance(tree, Text):
        with mistakes.noted():
            yield Phrase(_parts(tree, key, locals, checker))
        return
    if not isinstance(tree, Pairs) or not tree.pairs:
        message = f"`{key}` should be one phrase, or `phrase: condition` for each of several."
        mistakes.add(message, tree.place, f"For example: {_EXAMPLES[key]}")
        return
    last: Text | None = None
    for words, condition in tree:
        with mistakes.noted():
            if last:
                message = f"This is never said, since `{last.value}` comes first and always holds."
                raise mistake(message, words.place, "Put that one last.")
            if is_blank(condition):
                mend = "Put quotes around a phrase that has a comma or a brace." if tree.flow else ""
                mend = mend or "Say when it is said, or write `otherwise`."
                raise mistake(f"`{words.value}` has no condition.", words.place, mend)
            is_rest = text(condition, "A condition").value.strip() == "otherwise"
            when = (
                e.TRUE if is_rest and not checker.names.describe("otherwise") else checker.condition(condition, locals)
            )
            last = words if isinstance(when, e.Const) and when.value is True else None
            yield Phrase(_parts(words, key, locals, checker), when)


def _parts(words: Text, key: str, locals: Mapping[str, Type], checker: Checker) -> tuple[str | Expr, ...]:
    if not (written := words.value.rstrip()):
        raise mistake(f"A phrase in `{key}` is empty.", words.place, f"For example: {_EXAMPLES[key]}")
    parts: list[str | Expr] = []
    done = len(written) - len(written.lstrip())
    for found in _BRACES.finditer(written):
        parts.append(written[done : found.start()])
        done, place = found.end(), words.place_of(*found.span())
        if found[0] in ("{{", "}}"):
            parts.append(found[0][0])
        elif found[1] is None:
            message = "This `{` is never closed." if found[0] == "{" else "This `}` closes no brace."
            raise mistake(message, place, f"For the brace itself, write {found[0] * 2}.")
        elif not found[1].strip():
            raise mistake("These braces are empty.", place, "Put a pick or an expression in them.")
        else:
            parts.append(t.item(checker.read(words.part(*found.span(1)), locals)))
    parts.append(written[done:])
    return tuple(re.sub(r"\s+", " ", part) if isinstance(part, str) else part for part in parts)

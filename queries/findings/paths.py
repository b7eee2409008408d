"""Each path as a rule that applies where some border can be crossed, for the search for dead rules."""

from collections.abc import Iterator, Sequence

from ...model import expressions as e
from ...model.outcomes import for_some
from ...model.rulebook import Rulebook
from ...model.rules import Rule
from ...model.traversal import walk
from ...model.values import key_count

_MOST_CASES = 1000  # of a path's parameters


class OpenPath(Rule):
    pass


def _uses(scene: Rulebook) -> Iterator[e.Call]:
    claims = (claim for claim in scene.claims.values() if claim.scene == scene.scene)
    return _calls(*scene.machinery, *scene.rules.values(), *scene.outcomes.values(), *scene.hidden.values(), *claims)


def _calls(*roots: e.Node) -> Iterator[e.Call]:
    return (n for n in walk(*roots) if isinstance(n, e.Call) and isinstance(n.definition.body, e.Crossings))


def _is_open(scene: Rulebook, call: e.Call) -> e.Expr | None:
    """None if it surely is, or if that cannot be asked of a situation."""
    crossings, domains = e.crossings_of(call)[1], [a.type.among for a in call.arguments if not a.type.many]
    bindings = {name: domain for name, domain in zip(call.definition.parameters, domains, strict=False) if domain}
    if crossings.when is e.TRUE or len(bindings) < len(call.arguments) or key_count(bindings.values()) > _MOST_CASES:
        return None
    if any(isinstance(node, e.Ever | e.AtStart) for node in scene.reach(crossings)):
        return None
    return for_some(bindings, e.Fold("any", e.Generator(crossings.clauses, e.TRUE, type=e.TRUTH.collected)))


def paths_of(scenes: Sequence[Rulebook]) -> dict[str | None, list[OpenPath]]:
    """Without those that a `do` or a trigger asks about, since they may be open only in the middle of a move."""
    asked: dict[str | None, dict[str, list[tuple[e.Call, e.Expr | None]]]] = {scene.scene: {} for scene in scenes}
    spared = set()
    for scene in (scene for scene in scenes if scene.board):
        midway = [*scene.triggers.values(), *(step for action in scene.actions.values() for step in action.do)]
        spared |= {node.name for node in scene.reach(*midway) if isinstance(node, e.Definition)}
        for call in _uses(scene):
            asked[scene.scene].setdefault(call.definition.name, []).append((call, test := _is_open(scene, call)))
            spared |= set() if test else {call.definition.name}
    return {
        scene: [
            OpenPath(when=e.any_of(*(test for _, test in uses if test)), id=name, place=uses[0][0].definition.place)
            for name, uses in paths.items()
            if name not in spared
        ]
        for scene, paths in asked.items()
    }

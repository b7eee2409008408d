"""A pick of one of some groups. The move is known by the group's first space, and the rules see the whole group."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

from ....model import expressions as e, statements as s
from ....model.board import Board
from ....model.built_ins import Groups
from ....model.expressions import Expr
from ....model.source import mistake
from ....model.traversal import locals_read
from .collections import unfiltered


def _are_groups(collection: Expr) -> bool:
    """And so have no space in common."""
    whole = unfiltered(collection)
    return isinstance(whole, e.Apply) and isinstance(whole.function, Groups)


@dataclass(frozen=True)
class PickedGroup:
    name: str
    is_offered: Expr  # both see the first space under the name
    members: Expr

    @classmethod
    def of(cls, name: str, collection: Expr, board: Board | None) -> "PickedGroup":
        if board is None or not _are_groups(collection):
            message = f"`{collection.place.quote}` holds collections that may overlap, so one of them cannot be picked."
            raise mistake(
                message, collection.place, "Pick from one call of groups(...), or pick what tells them apart."
            )
        kind = collection.type.item
        group, first, space = (
            e.Local("each group", type=kind),
            e.Local(name, type=kind.item),
            e.Local("each", type=kind.item),
        )
        ranks = e.Generator((e.Clause(space.name, group),), e.rank(space, board.spaces), type=e.NUMBER.collected)
        leads = e.Compare("==", e.Fold("min", ranks, e.const(-1), type=e.NUMBER), e.rank(first, board.spaces))
        picked = e.Clause(group.name, collection, (leads,))
        place = replace(collection.place, quote=f"{name} in {collection.place.quote}")
        is_offered = e.Fold("any", e.Generator((picked,), e.TRUE, type=e.TRUTH.collected), place=place)
        return cls(name, is_offered, e.Generator((picked, e.Clause(space.name, group)), space, type=kind))

    def _passed(self, locals: Mapping[str, e.Local]) -> tuple[Expr, ...]:
        return tuple(self.members if name == self.name else local for name, local in locals.items())

    def seen_by(self, expr: Expr) -> Expr:
        """The expression, which takes the name for the group, where the name is the first space."""
        if self.name not in (locals := locals_read(expr)):
            return expr
        if isinstance(expr, e.Logic):
            return replace(expr, parts=tuple(map(self.seen_by, expr.parts)))
        return e.Call(e.Definition("", tuple(locals), expr), self._passed(locals), type=expr.type, place=expr.place)

    def before(self, block: s.Block, given: Container[str]) -> s.Block:
        """The group is worked out before anything changes."""
        locals = {name: local for name, local in locals_read(*block).items() if name in given}
        if self.name not in locals:
            return block
        return (s.Perform(s.Procedure("", tuple(locals), block), self._passed(locals), place=block[0].place),)

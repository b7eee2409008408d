"""`--position`, for the commands that start from one."""

from typing import TYPE_CHECKING, Annotated

import typer

from . import options as o

if TYPE_CHECKING:
    from ..model.position import Position
    from ..model.rulebook import Rulebook

PositionFile = Annotated[
    str | None,
    typer.Option(
        "--position", metavar="FILE", help="Start from this CSV or YAML file, or one in the rulebook's `positions`."
    ),
]


def open_position(rulebook: "Rulebook", file: str | None, scene: str | None, readings: list[str] | None) -> "Position":
    """With no file, the start of the game."""
    from ..formats.records.positions import load_position
    from ..model.position import Position

    chosen = o.chosen_readings(readings)
    if file is None:
        return Position.of(rulebook.under(chosen).in_scene(scene))
    return load_position(file, rulebook, scene=scene, readings=chosen)

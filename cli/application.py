"""The subcommands, put together."""

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from .output import say


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say([f"ruleproof {version('ruleproof')}"])
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Proves things about board-game rules. Start with `ruleproof init`, or `ruleproof list` for examples."""


def application(commands: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_top,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in commands:
        module = import_module(f"{__package__}.commands.{name}")
        app.command(name)(getattr(module, f"{name}_", None) or getattr(module, name))
    return app

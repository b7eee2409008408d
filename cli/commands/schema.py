"""`ruleproof schema`."""

from ..output import say_json


def schema() -> None:
    """Print the format's JSON Schema, for completion in editors."""
    from ...formats.rulebook.schema import schema as of_the_format

    say_json(of_the_format())

"""`ruleproof list`."""

from ...report.text.terminal import Styled
from .. import options as o
from ..output import say, say_json


def list_(as_json: o.AsJson = False) -> None:
    """Show the shipped variants."""
    from ...formats.starting import list_variants, starter_names

    found = list_variants()
    if as_json:
        say_json(
            {"variants": [{"name": each.name, "title": each.title} for each in found], "starters": starter_names()}
        )
        return
    width = max(len(each.name) for each in found)
    say([Styled(each.name.ljust(width + 2), "strong"), each.title] for each in found)
    say(["", "`ruleproof check NAME` checks one as written, and `ruleproof check NAME/errata` with its mends."])
    say([f"`ruleproof init FOLDER --from NAME` copies one, or a game to start from: {', '.join(starter_names())}."])

"""A list in one cell: `Wood, Wood, Brick`, or `2 x Wood; Brick`."""

import re
from collections.abc import Callable

from .numbers import is_dash

_TIMES = re.compile(r"([0-9]{1,3}) ?[x\N{MULTIPLICATION SIGN}] ?(.+)|(.+?) [x\N{MULTIPLICATION SIGN}] ?([0-9]{1,3})")


def items_in(text: str, is_item: Callable[[str], bool]) -> list[str]:
    """An item's own name may hold a comma or a space, so the text is split only where it has to be."""
    text = text.strip()
    if is_item(text):
        return [text]
    if text.startswith("[") and text.endswith("]"):
        return items_in(text[1:-1], is_item)
    if not text or is_dash(text):
        return []
    for mark in "\n;|,":
        if mark in text:
            return [item for part in text.split(mark) for item in items_in(part, is_item)]
    if (times := _TIMES.fullmatch(text)) and is_item(item := times[2] or times[3]):
        return [item] * int(times[1] or times[4])
    words = text.split()
    return words if all(map(is_item, words)) else [text]

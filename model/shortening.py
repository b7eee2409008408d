"""A sentence cuts a long list short with "and 5 more". A page can open it, and so asks for the same words whole."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_IS_WHOLE = ContextVar("whole", default=False)
_RECENT = deque[tuple[str, str]](maxlen=8)  # more lists than one sentence has


class Shortened(str):
    """A sentence of a result, which was worded before anyone asked for it whole."""

    whole: str


@contextmanager
def whole_lists(is_whole: bool = True) -> Iterator[None]:
    token = _IS_WHOLE.set(is_whole)
    try:
        yield
    finally:
        _IS_WHOLE.reset(token)


def at_most(usual: int) -> int:
    """The items that a list may show."""
    return sys.maxsize if _IS_WHOLE.get() else usual


def shortened(short: str, whole: str) -> str:
    """Gives `short`, and remembers the whole for the sentence that it is about to be part of."""
    _RECENT.append((short, whole))
    return short


def keeping_whole(sentence: str) -> str:
    """A sentence that has just been worded, of which `as_asked` can give the whole, in any process."""
    if isinstance(sentence, Shortened) or " more" not in sentence:
        return sentence
    kept = Shortened(sentence)
    kept.whole = sentence
    for short, whole in reversed(list(_RECENT)):
        kept.whole = kept.whole.replace(short, whole)
    return kept


def as_asked(text: str) -> str:
    return text.whole if isinstance(text, Shortened) and _IS_WHOLE.get() else text

"""Reading the expected shapes out of a tree, and gathering mistakes so that one run shows them all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction

from ...model.source import NOWHERE, Mistake, Place, RulebookError, did_you_mean, mistake
from ...model.values import Number, on_one_line, tidy
from .tree import Items, Pairs, Text, Tree, is_blank

MOST_DIGITS = 4000
MOST_MISTAKES = 200
TRUTHS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_WHOLE = re.compile(rf"[-+]?[0-9]{{1,{MOST_DIGITS}}}")
_FRACTION = re.compile(rf"{_WHOLE.pattern}(\.[0-9]{{1,{MOST_DIGITS}}}|/[1-9][0-9]{{0,{MOST_DIGITS - 1}}})?")


def already_reported() -> RulebookError:
    """Stops the reading of something that depends on an earlier mistake, without adding another."""
    return RulebookError([])


class Mistakes:
    def __init__(self) -> None:
        self.found: list[Mistake] = []

    def add(self, message: str, place: Place, mend: str = "") -> None:
        self.found.append(Mistake(message, place, mend))

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except RulebookError as error:
            self.found.extend(error.mistakes)
            if len(self.found) > MOST_MISTAKES:  # each looks for the nearest name, which adds up
                self.found = list(dict.fromkeys(self.found))
            if len(self.found) > MOST_MISTAKES:
                self.add(f"Reading stopped at the limit of {MOST_MISTAKES} mistakes.", NOWHERE, "There may be more.")
                self.raise_any()

    def raise_any(self) -> None:
        if self.found:
            raise RulebookError(sorted(self.found, key=lambda each: (each.place.file, each.place.line)))


def pairs(tree: Tree, what: str) -> Pairs:
    if is_blank(tree) or (isinstance(tree, Items) and not tree.items):
        return Pairs((), tree.place)
    if not isinstance(tree, Pairs):
        mend = "Put a space after each colon." if isinstance(tree, Text) and ":" in tree.value else ""
        raise mistake(f"{what} should be a list of `name: value` entries.", tree.place, mend)
    return tree


def pairs_under(found: Mapping[str, Tree], key: str) -> tuple[tuple[Text, Tree], ...]:
    """Those of an optional key."""
    return pairs(found[key], f"`{key}`").pairs if key in found else ()


def texts_under(found: Mapping[str, Tree], key: str) -> list[Text]:
    return one_or_more(found[key], f"`{key}`") if key in found else []


def words_under(found: Mapping[str, Tree], key: str) -> dict[str, Text]:
    """`aliases` or `means`: what each word of a file stands for."""
    return {word.value: text(meaning, f"An entry of `{key}`") for word, meaning in pairs_under(found, key)}


def fields(tree: Tree, what: str, allowed: Sequence[str], required: Sequence[str] = ()) -> dict[str, Tree]:
    """The keys of one entry. `what` starts a sentence, as in "Rule 3.1"."""
    if not isinstance(tree, Pairs):
        raise mistake(f"{what} should hold keys such as `{(required or allowed)[0]}: ...`.", tree.place)
    mistakes = Mistakes()
    for key, _ in tree:
        if key.value not in allowed:
            cut = tree.flow and is_blank(_)
            mend = "Inside {}, put quotes around text with commas." if cut else did_you_mean(key.value, allowed)
            mistakes.add(f"{what} has an unknown key, `{key.value}`.", key.place, mend)
    mistakes.raise_any()
    found = {key.value: value for key, value in tree}
    for name in required:
        if name not in found:
            raise mistake(f"{what} needs `{name}:`.", tree.place)
    return found


def text(tree: Tree, what: str) -> Text:
    if not isinstance(tree, Text):
        mend = "If it starts with a bracket or holds a colon, put quotes around it."
        raise mistake(f"{what} should be a single piece of text.", tree.place, mend)
    check_digits(tree.value, tree.place)
    return tree


def words(found: dict[str, Tree], key: str) -> str:
    """An optional piece of prose, on one line."""
    return on_one_line(text(found[key], f"`{key}`").value) if key in found else ""


def one_or_more(tree: Tree, what: str) -> list[Text]:
    items = tree.items if isinstance(tree, Items) else () if is_blank(tree) else (tree,)
    return [text(item, f"Each item of {what}") for item in items]


def flag(found: Mapping[str, Tree], key: str) -> bool:
    if key not in found:
        return False
    written = text(found[key], f"`{key}`")
    if written.value not in TRUTHS:
        raise mistake(f"`{key}` should be true or false, not {written.value or 'empty'}.", written.place)
    return TRUTHS[written.value]


def check_digits(written: str, place: Place) -> None:
    if len(written) > MOST_DIGITS and re.search(rf"(?<![0-9])[0-9]{{{MOST_DIGITS + 1}}}", written.replace("_", "")):
        raise mistake(f"A number here has more than the limit of {MOST_DIGITS:,} digits.", place)


def as_whole(written: str) -> int | None:
    return int(written) if _WHOLE.fullmatch(written) else None


def as_number(written: str) -> Number | None:
    """A whole number, a fraction such as 2/3, or a decimal, which is taken exactly."""
    joined = re.sub(r"\s*/\s*", "/", written)
    return tidy(Fraction(joined)) if _FRACTION.fullmatch(joined) else None


def whole(tree: Tree, what: str) -> int:
    number = as_whole(text(tree, what).value)
    if number is None:
        raise mistake(f"{what} should be a whole number.", tree.place)
    return number

"""Whatever a result holds is kept for good, unless the manual says otherwise. So nothing may get in unnoticed."""

import re
import sys
from inspect import isclass
from pathlib import Path
from typing import get_args, get_type_hints

import ruleproof

ROOT = Path(__file__).resolve().parents[2]
NOT_OPENED = {"pictures", "contest", "guide", "hazard"}
OWN_PAGES = {"Rulebook", "Position", "Game", "Domain"}  # the manual lists what is stable of these


def classes_in(hint):
    if isclass(hint) and hint.__module__.startswith("ruleproof."):
        yield hint
    for each in get_args(hint):
        yield from classes_in(each)


def test_every_field_of_a_result_was_released_or_is_in_the_manual():
    pages = (path for path in (ROOT / "docs").glob("*.md") if path.name != "architecture.md")
    named = {name for path in pages for name in re.findall(r"`(\w+)[`(]", path.read_text())}
    named |= set(re.findall(r"\w+", (ROOT / "tests" / "frozen" / "fields.yaml").read_text()))
    waiting = [each for name in ruleproof.__all__ if isclass(each := getattr(ruleproof, name))]
    lazily = {"BalanceResult": ruleproof.BalanceResult, "Guide": object}
    seen, unnamed = set(), set()
    while waiting:
        if (kind := waiting.pop()) in seen or kind.__name__ in OWN_PAGES or issubclass(kind, Exception):
            continue
        seen.add(kind)
        hints = get_type_hints(kind, {**lazily, **vars(sys.modules[kind.__module__])})
        own = {*hints, *(name for name, each in vars(kind).items() if isinstance(each, property))}
        unnamed |= {f"{kind.__name__}.{name}" for name in own - named}
        waiting += [each for name in hints.keys() - NOT_OPENED for each in classes_in(hints[name])]
    assert len(seen) > 50 and unnamed == set()

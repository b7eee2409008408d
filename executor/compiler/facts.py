"""Range analysis under guards: what the tests that have been passed say of operands, which are known by their text."""

import re
from collections.abc import Callable, Sequence

from ...model.expressions import Comparison
from .values import ENDLESS, Val, bounded

Spans = dict[str, tuple[int, int]]
_CAN_CHANGE = re.compile(r"[a-su-zA-Z]")  # anything but numbers and names in `t`
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_LONGEST = 80  # characters of a test that is worth looking for again


class Facts:
    def __init__(self, is_on: bool) -> None:
        self.spans: Spans = {}  # never changed in place
        self._is_on = is_on
        self._changes = 0
        self._meanings: dict[int, tuple[Val, Callable[[bool], object]]] = {}

    def _note(self, test: Val, learn: Callable[[bool], object]) -> Val:
        """By identity: the same text may have been written elsewhere, under other guards."""
        if test.low != test.high:
            self._meanings.setdefault(id(test), (test, learn))
        return test

    def note_comparison(self, test: Val, op: Comparison, left: Val, right: Val) -> Val:
        def learn(holds: bool) -> None:
            self._bound(left, way := op if holds else _OPPOSITE[op], right)
            self._bound(right, _MIRRORED[way], left)

        return self._note(test, learn)

    def note_parts(self, test: Val, way: bool, parts: Sequence[Val]) -> Val:
        """Where the test comes out that way, so does each of the parts."""
        if any(part is test for part in parts):
            return test
        return self._note(test, lambda holds: [*map(self._learn, parts, [holds] * len(parts))] if holds == way else ())

    def note_negation(self, test: Val, operand: Val) -> Val:
        return self._note(test, lambda holds: self._learn(operand, not holds))

    def refined(self, value: Val) -> Val:
        span = self.spans.get(value.text)
        if span is None or value.bottom or (span[0] <= value.low and value.high <= span[1]):
            return value
        low, high = max(value.low, span[0]), min(value.high, span[1])
        return Val(*bounded(value.text, low, high)[:3], value.among) if low <= high else value

    def assume(self, test: Val, holds: bool) -> None:
        if test.low != test.high and self._is_on:
            self.spans = dict(self.spans)
            self._learn(test, holds)

    def _learn(self, test: Val, holds: bool) -> None:
        if len(test.text) < _LONGEST and test.is_truth and test.low != test.high:
            self.spans[test.text] = int(holds), int(holds)
        if meaning := self._meanings.get(id(test)):
            meaning[1](holds)

    def _bound(self, value: Val, op: str, other: Val) -> None:
        low, high = self.spans.get(value.text, (value.low, value.high))
        if op == "!=" and other.known is not None:
            low, high = low + (low == other.low), high - (high == other.low)
        if op in ("==", ">=", ">") and other.low > -ENDLESS:
            low = max(low, other.low + (op == ">"))
        if op in ("==", "<=", "<") and other.high < ENDLESS:
            high = min(high, other.high - (op == "<"))
        if value.low != value.high:
            self.spans[value.text] = low, high

    def forget(self) -> None:
        """A cell or a local has been assigned, or may have been."""
        self._changes += 1
        self._meanings = {}
        self.spans = {text: span for text, span in self.spans.items() if not _CAN_CHANGE.search(text)}

    def enter(self, test: Val, holds: bool) -> tuple[Spans, int]:
        before = self.spans, self._changes
        self.assume(test, holds)
        return before

    def leave(self, before: tuple[Spans, int]) -> None:
        self.spans = before[0]
        if before[1] != self._changes:
            self.forget()

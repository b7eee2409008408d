"""Expressions and statements into Python's own syntax trees, which are then checked and never run."""

import ast
import re
import warnings
from functools import lru_cache
from itertools import accumulate

from ...model.source import Place, RulebookError, mistake
from ..common.fields import check_digits
from ..common.tree import Text

MOST_CHARACTERS = 500_000

# Python keeps these words for itself, but a designer may well call something `from` or `pass`.
_RESERVED = (
    "as|assert|async|await|break|class|continue|def|del|except|finally|from|global|import|is|"
    "lambda|None|nonlocal|pass|raise|return|try|while|with|yield"
)
_STRING = r"\"[^\"\n]*\"|'[^'\n]*'"
_WORD = re.compile(rf"{_STRING}|#.*|\b({_RESERVED})\b|(?<![\w.])(0[0-9]+)(?![\w.])")
_BRACKET = re.compile(rf"{_STRING}|(#.*)|([()\[\]{{}}])")
_USED_AS_NAME = re.compile(r"\s*([\[(]|[-+*/%]*=)")
_HINTS = [
    (r"&&", "Write `and`."),
    (r"\|\|", "Write `or`."),
    (r"!(?!=)", "Write `not`."),
    (r"=>|->", "Write `>=`, or implies(a, b)."),
    (r"=<|<>|[≤≥≠]", "Write `<=`, `>=` or `!=`."),
    (r"[“”‘’–−×\xa0]", "Retype it with plain quotes, spaces and signs."),
    (r"\d\s*\.\.\s*\w", "In an expression, write range(1, 7) for 1..6, or declare a set."),
    (r"\b(AND|OR|NOT)\b", "Write `and`, `or` and `not` in small letters."),
    (r"\bis\b", "Write `==`, or `!=` for `is not`."),
    (
        r"\b\d+[^\W\d]|\d:\d",
        'Put quotes around a member that starts with a digit, as in "3:1". To multiply, write `*`.',
    ),
    (r"\b[A-Z]\w* +[A-Z]\w*", 'Put quotes around a member with a space in it, as in "Western March".'),
]


class Parsed:
    """A text's syntax tree, and the way back from each node to its place."""

    def __init__(self, text: Text, statements: bool) -> None:
        self.text = text
        self._lead = "" if statements else "("  # inside brackets, an expression may run over several lines
        if len(text.value) > MOST_CHARACTERS:
            message = f"This is longer than the limit of {MOST_CHARACTERS:,} characters."
            raise mistake(message, text.place, "Split it up, or use a table.")
        check_digits(text.value, text.place)
        value = text.value.replace("\r", "\n")  # Python ends a line at either
        self._check_brackets(value)
        source = self._lead + _WORD.sub(self._disguise, value) + ("" if statements else "\n)")
        self._lines = source.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        try:
            with warnings.catch_warnings(action="ignore"):
                self.body = ast.parse(source).body
        except SyntaxError as error:
            raise self._explain(error, statements) from None
        except (RecursionError, MemoryError, ValueError):
            raise mistake("This is too long or too deeply nested to read.", text.place, "Split it up.") from None

    def _disguise(self, word: re.Match[str]) -> str:
        if word[2]:  # Python refuses the leading zero of a hex such as 0302
            return "1" * len(word[2])
        before = self.text.value[max(0, word.start() - 200) : word.start()].rpartition("\n")[2].strip()
        starts_statement = not self._lead and (not before or before.endswith((":", ";")))
        if not word[1] or (starts_statement and not _USED_AS_NAME.match(self.text.value, word.end())):
            return word[0]
        return "_" * len(word[0])  # names are read back from the text itself

    def _check_brackets(self, value: str) -> None:
        opened: list[int] = []
        for mark in _BRACKET.finditer(value):
            if mark[1] and self.text.style not in ("", "|") and mark[1].split() != [*self._comment(mark.start())]:
                mend = "Start the text with `|`, which keeps its lines apart."
                raise mistake(
                    "YAML joins these lines, so this comment would swallow them.", self._at(mark.start()), mend
                )
            if mark[2] and mark[2] in "([{":
                opened.append(mark.start())
            elif mark[2] and (not opened or value[opened.pop()] + mark[2] not in ("()", "[]", "{}")):
                raise mistake(f"This `{mark[2]}` closes no bracket.", self._at(mark.start()))
        if opened:
            raise mistake(f"This `{value[opened[-1]]}` is never closed.", self._at(opened[-1]))

    def _comment(self, start: int) -> list[str]:
        """The words of a comment as far as its line in the file goes."""
        place = self._at(start)
        written = place.source[place.column - 1 :]
        return (written.rstrip().removesuffix(self.text.style) if self.text.style != ">" else written).split()

    def _at(self, offset: int) -> Place:
        return self.text.place_of(offset, offset + 1)

    def _explain(self, error: SyntaxError, statements: bool) -> RulebookError:
        line = min(error.lineno or 1, len(self._lines)) - 1
        offset = self._starts[line] + max(error.offset or 1, 1) - 1 - len(self._lead)
        bare = re.sub(_STRING, "''", self._lines[line] if statements else self.text.value)
        hints = [*_HINTS, (r"^\s*(el)?if .*[^=!<>]=[^=]" if statements else r"[^=!<>]=[^=]", "To compare, write `==`.")]
        if statements:
            hints.append((r": .* (else|elif|if|for)\b|=.* \w+ [-+]?=", "Write `do: |` and one statement on each line."))
        mend = next((hint for pattern, hint in hints if re.search(pattern, bare)), "")
        detail = "" if error.msg.startswith("invalid syntax") else f": {error.msg.partition('. ')[0].rstrip('.')}"
        what = "a statement" if statements else "an expression"
        return mistake(f"This cannot be read as {what}{detail}.", self._at(max(0, offset)), mend)

    def _offset(self, line: int, column: int) -> int:
        written = self._lines[line - 1]
        characters = column if written.isascii() else len(written.encode()[:column].decode())
        return min(max(0, self._starts[line - 1] + characters - len(self._lead)), len(self.text.value))

    def _span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def place(self, node: ast.expr | ast.stmt) -> Place:
        return self.text.place_of(*self._span(node))

    def words(self, node: ast.expr) -> str:
        """A name or a number exactly as it is written."""
        start, end = self._span(node)
        return self.text.value[start:end]


@lru_cache(maxsize=8192)  # every scene checks the same texts again
def parse(text: Text, statements: bool = False) -> Parsed:
    return Parsed(text, statements)

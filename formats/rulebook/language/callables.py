"""Defines, paths and procedures. Their parameters have no declared types, so each is checked for each kind of call."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeVar

from ....model.expressions import ORIGIN, TARGET, Const, Expr, Type
from ....model.source import Place, mistake
from ....model.values import Domain, Kind, plural
from ...common.fields import TRUTHS, Mistakes
from ...common.tree import Text, Tree, to_plain
from ..names import Names, built_in_domain
from ..sugar.collections import pile_parameter
from ..sugar.set_words import is_guessed, written_order
from ..syntax import parse
from .built_ins import BUILT_INS
from .paths import expressions_in

T = TypeVar("T")
MOST_INSTANCES = 5000


class Callables(Generic[T]):
    def __init__(self, names: Names, section: str, check: Callable[[str, Mapping[str, Type], Tree, int], T]) -> None:
        self._names = names
        self._section = section
        self._entries = names.draft.sections[section]
        self._check = check
        self._checked: dict[tuple[str, tuple[Type, ...]], T] = {}
        self._open: list[str] = []
        self._tried: set[str] = set()

    def parameters(self, name: str) -> list[str]:
        key = self._entries[name][0]
        match = re.fullmatch(r"[^(\[]*(?:\(([^()]*)\))?", key.value)
        if match is None:
            raise mistake(f"`{key.value}` is not a name.", key.place, "Write `name` or `name(a, b)`.")
        self._names.check_name(name, key.place)
        parameters = [each.strip() for each in match[1].split(",")] if (match[1] or "").strip() else []
        for each in parameters:
            self._names.check_local(each, key.place)
        if len(set(parameters)) < len(parameters):
            raise mistake(f"{name} has two parameters of the same name.", key.place)
        return parameters

    def instance(self, name: str, arguments: Sequence[Expr], depth: int, place: Place) -> T:
        key, body = self._entries[name]
        parameters = self.parameters(name)
        if len(arguments) != len(parameters):
            message = f"{name} takes {len(parameters)} {plural('argument', len(parameters))}, not {len(arguments)}."
            raise mistake(message, place, f"It is declared as {key.value}.")
        types = tuple(
            pile_parameter(*each, self._names) or self._widened(each[1])
            for each in zip(parameters, arguments, strict=True)
        )
        if (name, types) not in self._checked:
            if name in self._open:
                circle = self._open[self._open.index(name) :]
                raise self._recursion(circle)
            if len(self._checked) - len(self._tried) > MOST_INSTANCES:
                message = f"The calls of `{self._section}` mix sets in more ways than the limit of {MOST_INSTANCES:,}."
                raise mistake(message, key.place, "Pass members of one set to each parameter.")
            self._open.append(name)
            self._tried.add(name)
            try:
                self._checked[name, types] = self._check(name, dict(zip(parameters, types, strict=True)), body, depth)
            finally:
                self._open.pop()
        return self._checked[name, types]

    def _recursion(self, circle: list[str]) -> Exception:
        # Told from the same end whichever name was entered first, so that it is one mistake.
        first = circle.index(next(name for name in self._entries if name in circle))
        circle = [*circle[first:], *circle[: first + 1]]
        message = f"{circle[0]} refers to itself: {' -> '.join(circle)}."
        return mistake(message, self._entries[circle[0]][0].place, "Recursion is not allowed; use a loop.")

    def _widened(self, argument: Expr) -> Type:
        """So that calls are of few kinds. Where `next` may go round an argument's set, that set is never guessed."""
        kind, among = argument.type.kind, argument.type.among
        if among and self._may_go_round:
            if order := written_order(argument):
                return replace(argument.type, among=replace(order, name=str(order)))
            if among.name and not is_guessed(argument):
                return argument.type
            if among in self._names.inline or len(self._names.sets_holding(among)) > 1:
                return replace(argument.type, among=Domain(among.values))
        if kind is Kind.MEMBER and among:
            return replace(argument.type, among=self._names.home(among))
        return Type(kind) if isinstance(argument, Const) else argument.type

    @cached_property
    def _may_go_round(self) -> bool:
        sections = self._names.draft.sections
        bodies = (to_plain(body) for name in ("define", "paths", "procedures") for _, body in sections[name].values())
        words = "|".join(word for word in ("next", "previous") if not self._names.section_of(word))
        return bool(words) and any(re.search(rf"({words})\s*\(", str(body)) for body in bodies)

    def check_the_rest(self, checked: set[Tree], mistakes: Mistakes) -> None:
        """Those that nothing calls: in full if they take no arguments, and else for their names alone."""
        entries = {name: entry for name, entry in self._entries.items() if entry[1] not in checked}
        checked.update(body for _, body in entries.values())
        for name, (key, _) in entries.items():
            with mistakes.noted():
                if not self.parameters(name):
                    self.instance(name, [], 0, key.place)
        for name, (_, body) in entries.items():
            if name not in self._tried:
                with mistakes.noted():
                    for text in expressions_in(name, body) if self._section == "paths" else [body]:
                        if isinstance(text, Text):
                            self._check_names(name, text)

    def _check_names(self, name: str, body: Text) -> None:
        if body.value.strip() in self._names.members:
            return
        parsed = parse(body, self._section == "procedures")
        used = [node for each in parsed.body for node in ast.walk(each) if isinstance(node, ast.Name)]
        own = [*self.parameters(name), *(parsed.words(node) for node in used if isinstance(node.ctx, ast.Store))]
        own += [ORIGIN, TARGET] if self._section == "paths" else []
        for node in used:
            word, place = parsed.words(node), parsed.place(node)
            if word == name:
                raise self._recursion([name])
            if not (
                word in (*own, "move", *BUILT_INS, *TRUTHS)
                or self._names.describe(word)
                or word in self._names.supplied
                or built_in_domain(word, place)
            ):
                raise self._names.unknown(word, place, own)

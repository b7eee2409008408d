"""Cone-of-influence reduction: a rulebook without what some expressions cannot depend on."""

from collections.abc import Hashable
from dataclasses import replace
from typing import assert_never

from ...model import expressions as e, statements as s
from ...model.rulebook import Rulebook
from ...model.rules import Action, Rule, State, Trigger
from ...model.traversal import parts_of
from ...model.values import Key
from .risks import risks_of


def sliced(rulebook: Rulebook, *expressions: e.Node | None) -> Rulebook:
    """The same play, as far as the expressions, legal moves, faults and the end can tell, and with the same chances.

    Situations that differ only in what was cut become one, so a slice is not for counting situations, nor for the
    order or the use of triggers. `restored` turns its lines into lines of the whole. Slice after `with_monitors`.
    """
    return named_slice(rulebook, *expressions)[1]


def told_slice(rulebook: Rulebook, *expressions: e.Node | None) -> Rulebook:
    """A slice that keeps the actions' words too, and all that they read."""
    return _cut(rulebook, expressions, with_words=True).rest()


def named_slice(rulebook: Rulebook, *expressions: e.Node | None) -> tuple[Hashable, Rulebook]:
    """A slice, after a name that two slices of one rulebook share only if they keep the same cells and outcomes."""
    cutter = _cut(rulebook, expressions)
    cells = frozenset((name, key) for name, keys in cutter.cells.items() for key in keys)
    return (cells, frozenset(cutter.outcomes)), cutter.rest()


def _cut(rulebook: Rulebook, expressions: tuple[e.Node | None, ...], with_words: bool = False) -> "_Cutter":
    cutter = _Cutter(rulebook, with_words)
    cutter.need(*expressions, rulebook.end, *rulebook.requirements, *rulebook.expansions.values())
    cutter.saturate()
    return cutter


_Step = Action | Trigger | None  # None stands for `afterwards`


class _Cutter:
    """A worklist: a step is cut again only when a cell that it assigns turns out to be needed."""

    def __init__(self, rulebook: Rulebook, with_words: bool) -> None:
        risks = risks_of(rulebook)
        self._with_words = with_words
        self.rulebook = rulebook
        self.risky = risks.nodes
        self.cells: dict[str, set[Key | None]] = {}  # None: any cell
        self.outcomes: set[str] = set()
        self._seen: set[e.Node] = set()
        self._procedures: dict[s.Procedure, s.Procedure] = {}
        self._step: _Step = None
        self._pending: dict[_Step, None] = dict.fromkeys(
            (*rulebook.actions.values(), *rulebook.triggers.values(), None)
        )
        self._dropped: dict[str, dict[Key | None, list[_Step]]] = {}  # the steps that lost an assignment to each cell
        for variable in risks.variables:
            self.need(self._keep(variable.name, None))

    def _keep(self, name: str, key: Key | None) -> State | None:
        """Gives the cell's start, which is then needed too."""
        self.cells.setdefault(name, set()).add(key)
        dropped = self._dropped.get(name, {})
        for each in list(dropped) if key is None else (key, None):
            self._pending.update(dict.fromkeys(dropped.pop(each, ())))
        return self.rulebook.state.get(name)

    def need(self, *roots: e.Node | None) -> None:
        stack = list(roots)
        while stack:
            if (node := stack.pop()) is None or node in self._seen:
                continue
            self._seen.add(node)
            stack += parts_of(node)
            if isinstance(node, e.Read):
                stack.append(self._keep(node.variable.name, _fixed_key(node)))
            elif isinstance(node, e.Ever):
                stack.append(self._keep(node.memory.name, None))
            elif isinstance(node, e.Settled) and node.outcome not in self.outcomes:
                self.outcomes.add(node.outcome)
                stack += self.rulebook.outcome_parts(node.outcome)

    def saturate(self) -> None:
        while self._pending:
            self._step = step = self._pending.popitem()[0]
            self._procedures.clear()
            if step is None:
                self._block(self.rulebook.afterwards, set())
            else:
                self._action(step) if isinstance(step, Action) else self._trigger(step)

    def rest(self) -> Rulebook:
        book = self.rulebook
        self._procedures.clear()
        return replace(
            book,
            state={name: each for name, each in book.state.items() if name in self.cells},
            actions={id: self._action(action) for id, action in book.actions.items()},
            triggers={id: cut for id, trigger in book.triggers.items() if (cut := self._trigger(trigger))},
            afterwards=self._block(book.afterwards, set()),
            keeps_cards=book.keeps_cards and all(None in self.cells.get(name, ()) for name in book.piles),
            choices={name: each for name, each in book.choices.items() if name in self.cells},
            dice={name: each for name, each in book.dice.items() if name in self.cells},
            outcomes={name: each for name, each in book.outcomes.items() if name in self.outcomes},
            rules={id: kept for id, rule in book.rules.items() if (kept := self._rule(rule))},
        )

    def _rule(self, rule: Rule) -> Rule | None:
        settings = tuple(setting for setting in rule.settings if setting.outcome in self.outcomes)
        if rule.require is None and not settings:
            return None
        return rule if settings == rule.settings else replace(rule, settings=settings)

    def _action(self, action: Action) -> Action:
        self.need(action.when, action.by)
        live: set[str] = set()
        do = self._block(action.do, live)
        if wording := action.wording if self._with_words else None:
            self._use(live, *wording.expressions, *wording.do)
        rolls = []
        for roll in reversed(action.rolls):
            if roll.name in live or roll in self.risky:
                rolls.append(roll)
                self._use(live, roll.weight)
        return replace(action, do=do, rolls=tuple(reversed(rolls)), wording=wording)

    def _trigger(self, trigger: Trigger) -> Trigger | None:
        if not (do := self._block(trigger.do, set())) and trigger not in self.risky:
            return None
        self.need(trigger.when)
        return replace(trigger, do=do)

    def _use(self, live: set[str], *expressions: e.Node | None) -> None:
        self.need(*expressions)
        for expression in filter(None, expressions):
            live |= _locals_in(expression)

    def _block(self, block: s.Block, live: set[str]) -> s.Block:
        """Works backwards. `live` holds the locals that are read later, and gains those that the block reads."""
        kept = [cut for statement in reversed(block) if (cut := self._statement(statement, live))]
        return tuple(reversed(kept))

    def _statement(self, statement: s.Statement, live: set[str]) -> s.Statement | None:
        risky = statement in self.risky
        match statement:
            case s.Assign() if risky or self._is_read(statement.target):
                self._use(live, statement.value, statement.target)
                return statement
            case s.Let() if risky or statement.name in live:
                self._use(live, statement.value)
                return statement
            case s.If():
                then, otherwise = self._block(statement.then, live), self._block(statement.otherwise, live)
                if risky or then or otherwise:
                    self._use(live, statement.test)
                    return replace(statement, then=then, otherwise=otherwise)
            case s.For():
                return self._loop(statement, live)
            case s.Perform():
                procedure = self._procedure(statement.procedure)
                if risky or procedure.body:
                    self._use(live, *statement.arguments)
                    return replace(statement, procedure=procedure)
            case s.Assign() | s.Let():
                pass
            case _:
                assert_never(statement)
        return None

    def _loop(self, loop: s.For, live: set[str]) -> s.For | None:
        read_later = loop.name in live
        while True:
            before = len(live)
            body = self._block(loop.body, live)
            if not (body or read_later or loop in self.risky):
                return None
            self._use(live, loop.collection)
            if len(live) == before:
                break
        if not read_later and loop.name not in _locals_in(loop.collection):
            live.discard(loop.name)
        return replace(loop, body=body)

    def _procedure(self, procedure: s.Procedure) -> s.Procedure:
        if procedure not in self._procedures:
            self._procedures[procedure] = replace(procedure, body=self._block(procedure.body, set()))
        return self._procedures[procedure]

    def _is_read(self, target: e.Read) -> bool:
        keys, key = self.cells.get(target.variable.name, set()), _fixed_key(target)
        if keys and (key is None or None in keys or key in keys):
            return True
        self._dropped.setdefault(target.variable.name, {}).setdefault(key, []).append(self._step)
        return False


def _fixed_key(read: e.Read) -> Key | None:
    key = tuple(part.value for part in read.index if isinstance(part, e.Const))
    return key if len(key) == len(read.index) else None


def _locals_in(node: e.Node) -> set[str]:
    if isinstance(node, e.Local):
        return {node.name}
    parts = node.arguments if isinstance(node, e.Call) else parts_of(node)
    return set().union(*map(_locals_in, parts))

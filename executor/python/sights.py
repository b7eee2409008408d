"""What a side sees of a state, as a cheap hashable value. `model/secrets.py` says what it has to be."""

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, NamedTuple

from ...model.secrets import Side
from ...model.undefined import Halted, Undefined
from ...model.values import Cell, Value, all_keys
from ...model.variables import Role, Variable
from .printer import BUDGET
from .program import Context, Program, State

Seen = tuple[Value | None, ...]  # the state and the set-up, with None for what is hidden; then the hidden piles' sizes
_MOST_REMEMBERED = 2_000_000  # slots, over all masks


class _Part(NamedTuple):
    """A cell as `hidden` names it, which may be a whole pile. Its slots are in the state followed by the context."""

    cell: Cell
    variable: Variable
    slots: range


class _Mask(NamedTuple):
    unseen: frozenset[Cell]
    shown: Callable[[tuple[Any, ...]], Seen]


class Sights:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._parts: list[_Part] = []
        rulebook, code = program.rulebook, program.code
        for name, hidden in rulebook.hidden.items():
            first, width = self._slots(hidden.variable).start, hidden.width
            for at, key in enumerate(all_keys(list(hidden.keys.values()))):
                slots = range(first + at * width, first + (at + 1) * width)
                self._parts.append(_Part((name, key), hidden.variable, slots))
        read = {each for hidden in rulebook.hidden.values() for each in code.variables_of(hidden.seen(None))}
        cells = "".join(f"{each}, " for each in code.snapshot(read))
        self._deciding = code.entry([], lambda: code.line(f"return ({cells})"))
        sizes = "".join(f"{self._size(part)}, " for part in self._parts if part.variable.pile)
        self._sizes = code.entry([], lambda: code.line(f"return ({sizes})"))
        self._tests: dict[tuple[str, Side], Callable[..., Value]] = {}
        self._masks: dict[Hashable, _Mask] = {}

    def _slots(self, variable: Variable) -> range:
        own, shift = self._program.layout.slots(variable), len(self._program.state_cells)
        return own if variable.role is Role.STATE else range(own.start + shift, own.stop + shift)

    def _size(self, part: _Part) -> str:
        cells, variable = f"s[{part.slots.start}:{part.slots.stop}]", part.variable
        if variable.pile and variable.pile.ordered:
            return f"{len(part.slots)} - {cells}.count({self._program.layout.named(variable.domain.values[0])})"
        return f"{self._program.layout.named(sum)}({cells})"

    def seen(self, state: State, context: Context, side: Side) -> Seen:
        sizes: Seen = self._sizes(state, context)
        return self.mask(state, context, side).shown((*state, *context, None)) + sizes

    def mask(self, state: State, context: Context, side: Side) -> _Mask:
        key = side, self._deciding(state, context)
        if (mask := self._masks.get(key)) is None:
            context[BUDGET].spend(2 + len(self._parts) / 2 + len(state) / 10)
            if len(self._masks) * (len(state) + len(context)) > _MOST_REMEMBERED:
                self._masks.clear()
            parts = [part for part in self._parts if not self._sees(part, state, context, side)]
            mask = self._masks[key] = self._made(parts)
        return mask

    def _sees(self, part: _Part, state: State, context: Context, side: Side) -> Value:
        name, key = part.cell
        if (name, side) not in self._tests:
            hidden = self._program.rulebook.hidden[name]
            self._tests[name, side] = self._program.function(hidden.seen(side), hidden.keys)
        try:
            return self._tests[name, side](state, context, *[key] * bool(key))
        except Undefined as undefined:
            raise Halted("hidden", name, undefined) from None

    def _made(self, unseen: list[_Part]) -> _Mask:
        rulebook, gone = self._program.rulebook, {slot for part in unseen for slot in part.slots}
        variables = (*rulebook.state_variables.values(), *rulebook.setup_variables.values())
        slots = [-1 if slot in gone else slot for each in variables for slot in self._slots(each)]
        shown = itemgetter(*slots) if len(slots) > 1 else lambda cells: tuple(cells[slot] for slot in slots)
        return _Mask(frozenset(part.cell for part in unseen), shown)

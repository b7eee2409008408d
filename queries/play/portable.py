"""A game that can be played elsewhere: the executor's module, and what its numbers mean, as plain data.

A value is its code in the module. A face is its position among those of its roll, and a cell its position in memory.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from ...executor.compiler.layout import BACK, CELLS
from ...model.expressions import Cause, Ever, Expr, Hazard, Node, Type, conjuncts
from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.rules import Action, Roll
from ...model.source import RulebookError
from ...model.traversal import free_locals
from ...model.values import Bundle, Cell, Domain, Kind, Value, key_count, show
from ...model.variables import Variable
from ...model.witness import Move, Rolled, Rolls
from ...solver.engines.native.hosted import hosted_game

Json = dict[str, object]
_MOST_FIGURES = 8  # of one kind
_CAUSES = {
    Cause.DIVISION: "it divides by zero",
    Cause.CELL: "it looks up something that has no value",
    Cause.EMPTY: "it asks for the least or the most of nothing",
    Cause.OUTCOME: "the rules give an outcome no value, or two",
    Cause.RANGE: "a value leaves its range",
    Cause.WEIGHTS: "there is nothing that can be rolled or drawn",
    Cause.WAY: "it asks about a way that is not there",
    Cause.COST: "a step of a path costs less than nothing",
    Cause.LOOP: "the triggers fire for ever",
}


class Portable:
    """Raises Unfinished if native code cannot hold the game."""

    def __init__(self, rulebook: Rulebook, budget: Budget) -> None:
        self.rulebook, self._figures = rulebook, dict(_figures(rulebook))
        self._module, self._play, self._at = hosted_game(rulebook, list(self._figures.values()), budget)
        self._layout = layout = self._play.layout
        self._domains: dict[tuple[object, ...], int] = {}
        self._described: list[Json] = []
        self.cells = {cell: at for at, cell in enumerate(cell for each in layout.variables for cell in each.cells())}

    def coded(self, values: Mapping[Cell, Value]) -> list[tuple[int, int]]:
        return [(self.cells[cell], self._layout.code(value)) for cell, value in values.items() if cell in self.cells]

    def move(self, move: Move) -> Json:
        """Its `faces` have None for a roll that it does not give."""
        action = self.rulebook.actions[move.action]
        return {
            "action": list(self.rulebook.actions).index(move.action),
            "picks": [self._layout.code(move.pick[name]) for name in action.pick],
            "faces": self.faces(move.action, move.roll),
        }

    def faces(self, action: str, rolled: Mapping[str, Rolled]) -> list[object]:
        def placed(roll: Roll, face: Rolled | None) -> object:
            if isinstance(face, tuple):
                return [roll.domain.position(each) for each in face]
            return None if face is None else roll.domain.position(face)

        return [placed(roll, Rolls(rolled).get(roll.name)) for roll in self.rulebook.actions[action].rolls]

    def data(self) -> Json:
        rulebook, layout, play = self.rulebook, self._layout, self._play
        by = next((each.by.type for each in rulebook.actions.values() if each.by), None)
        kind = by.kind if by else Domain(rulebook.sides).kind if rulebook.sides else Kind.NUMBER
        entries = [*rulebook.actions.values(), *rulebook.triggers.values()]
        return {
            "module": b64encode(self._module).decode(),
            "at": self._at | {"BACK": BACK, "BEFORE": layout.reserve(layout.size), "SEEN": self._room_for_sight()},
            "variables": list(map(self._variable, layout.variables)),
            "actions": list(map(self._action, rulebook.actions.values())),
            "entries": [(each.id, each.text) for each in entries],
            "rules": [(each.id, each.text) for each in rulebook.requirements],
            "figures": [(name, not self._reads_hidden([each])) for name, each in self._figures.items()],
            "sites": list(map(_fault, play.sites)),
            "sayings": [each if isinstance(each, str) else self._type(each) for each in play.sayings],
            "sides": self._type(by or Type(kind)) | {"first": play.sides.start, "count": len(play.sides)},
            "seats": [layout.code(side) - play.sides.start + 1 for side in rulebook.sides],
            "hidden": [(layout.variables.index(each.variable), each.width) for each in rulebook.hidden.values()],
            "secrets": rulebook.has_secrets,
            "domains": self._described,
            "members": layout.members,
            "tables": [(address, b64encode(data).decode()) for address, data in layout.tables],
        }

    def _room_for_sight(self) -> int:
        return self._layout.reserve(8 * self._at.get("SIGHT", 0))

    def _domain(self, domain: Domain) -> int:
        values = domain.values
        key = (values,) if isinstance(values, range) else (domain.kind, *map(show, values))
        if key not in self._domains:
            self._domains[key] = len(self._described)
            if isinstance(values, range):
                self._described.append({"low": values.start, "size": domain.size})
            else:
                items = [list(map(show, each.items)) for each in values if isinstance(each, Bundle)] or None
                codes = list(self._layout.codes(domain))
                self._described.append({"codes": codes, "names": key[1:], "items": items})
        return self._domains[key]

    def _type(self, type: Type) -> Json:
        is_spelt = type.kind is Kind.NUMBER and type.among is not None and not isinstance(type.among.values, range)
        return {"kind": type.kind.name.lower(), "domain": self._domain(type.among) if is_spelt and type.among else None}

    def _variable(self, variable: Variable) -> Json:
        pile, default = variable.pile, variable.default
        start = (
            getattr(self.rulebook.state[variable.name].start, "variable", None) if self._is_state(variable) else None
        )
        return {
            "name": variable.name,
            "role": variable.role.value,
            "first": (self._layout.addresses[variable] - CELLS) // 4,
            "size": key_count(variable.keys),
            "keys": list(map(self._domain, variable.keys)),
            "domain": self._domain(variable.domain),
            "draw": variable.draw,
            "usual": None if default is None else self._layout.code(default),
            "pile": pile and {"ordered": pile.ordered, "cards": self._domain(pile.cards)},
            "copies": start.name if start and start.keys == variable.keys else None,
        }

    def _is_state(self, variable: Variable) -> bool:
        return variable.name in self.rulebook.state

    def _action(self, action: Action) -> Json:
        wording = action.wording
        told, results = (wording.told, wording.results) if wording else ((), ())
        asked = [part for phrase in told for part in (*phrase.parts, phrase.when) if not isinstance(part, str)]
        asked += wording.groups.values() if wording else ()
        is_open = not self._reads_hidden([*wording.expressions, *wording.do] if wording and results else [])
        return {
            "id": action.id,
            "text": action.text,
            "picks": [
                {"name": name, "domain": self._domain(domain), "secret": name in action.secret}
                | {"piles": sorted(self._piles(action.when, name))}
                for name, domain in action.pick.items()
            ],
            "rolls": [self._roll(roll, at in action.open_rolls) for at, roll in enumerate(action.rolls)],
            "toldIsOpen": not self._reads_hidden(asked),
            "resultIsOpen": is_open and not action.secret,
        }

    def _piles(self, when: Expr, pick: str) -> set[str]:
        """Those that the pick is held against. A card that is only named, as in a guess, is not picked from any."""
        tests = [each for each in conjuncts(when) if pick in free_locals(each)]
        return {each.name for each in self.rulebook.variables_in(*tests) if each.pile}

    def _reads_hidden(self, nodes: Iterable[Node]) -> bool:
        return any(each.name in self.rulebook.hidden for each in self.rulebook.variables_in(*nodes))

    def _roll(self, roll: Roll, is_open: bool) -> Json:
        """`adds` has, for each face of a part of a draw or a pool, what it adds to the list that is written."""
        name, adds = roll.name, None
        if roll.draw is None and roll.name not in dict(Rolls({roll.name: roll.domain.values[0]})):
            written = [next(iter(Rolls({roll.name: face}).items())) for face in roll.domain]
            name, adds = written[0][0], [list(map(show, each)) for _, each in written if isinstance(each, tuple)]
        return {
            "name": name,
            "domain": self._domain(roll.domain),
            "draw": roll.draw,
            "secret": not is_open,
            "adds": adds,
        }


def _figures(rulebook: Rulebook) -> Iterator[tuple[str, Expr]]:
    """What says how a game stands, or how it came out, if the rulebook has it."""
    sides = dict.fromkeys(side for each in rulebook.actions.values() if each.by for side in each.by.type.among or ())
    each_side = [f"{name}({show(side)})" for name in ("score", "payoff") for side in list(sides)[:_MOST_FIGURES]]
    outcomes = [name for name, each in rulebook.outcomes.items() if not each.keys][:_MOST_FIGURES]
    for text in dict.fromkeys(("score", "winner", *each_side, *outcomes)):
        if text not in rulebook.variables:
            with suppress(RulebookError):
                figure = rulebook.source.expression(text, text)
                if not figure.type.many and not any(isinstance(each, Ever) for each in rulebook.reach(figure)):
                    yield text, figure


def _fault(hazard: Hazard) -> str:
    return _CAUSES[hazard.cause] + (f", at line {hazard.place.line}: {hazard.place.quote}" if hazard.place.line else "")

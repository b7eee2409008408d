"""Play with secrets, in the small language: what a side sees and is told, as exact words.

A side is numbered as the mover of a move is, and any number below 1 is an onlooker. Beside `library.py`, there are:

`sight(to, side)` writes SIGHT words, which are equal just where the side's views of the situation at hand are. It
gives 0 where it is undefined who sees a cell. It leaves WORDS at UNSEEN, with the packed bits that are hidden set.

`told(to, move, faces, side, player)` writes TOLD words: the move and its faces, with 0 for what is secret. `faces` is
FACES after `sample`; and `follow` puts each roll, none of which it merges, after the situation that it leads to.
"""

from dataclasses import replace
from functools import partial

from ...model import expressions as e
from ...model.rules import Action, Hidden
from ...model.values import key_count
from ..compiler.layout import CELLS
from ..compiler.values import NARROW, Unsupported, Val, const
from .game import MOST_SIDES, Play, words_of
from .packing import fields_of

EXPORTS = ("sight", "told")
_SIDE = "the side"
_ROUTINES = """
def sight(to, side):
 clear(UNSEEN, 8 * WORDS)
 clear(to + 8 * WORDS, 8 * (SIGHT - WORDS))
 hide_all(to + 8 * WORDS, side - 1 + FIRST_SIDE if side > 0 else NO_SIDE)
 if hazard:
  hazard = 0
  return 0
 pack(to)
 for at in range(WORDS):
  set64(to + 8 * at, i64(to + 8 * at) & (i64(UNSEEN + 8 * at) ^ -1))
 return 1
def hide(flags, part):
 set8(flags + part // 8, u8(flags + part // 8) | 1 << part % 8)
 first = i32(PARTS + 4 * part)
 for at in range(i32(PARTS + 4 * part + 4) - first):
  word = UNSEEN + i64(MASKS + 16 * (first + at))
  set64(word, i64(word) | i64(MASKS + 16 * (first + at) + 8))
def count_cards(to, address, cells, none):
 size = 0
 for at in range(cells):
  size += i32(address + 4 * at) if none == NO_SIDE else i32(address + 4 * at) != none
 set32(to, size)
def told(to, move, faces, side, player):
 kept = KEPT + 8 * TOLD * (2 * i32(move) + (max_0(side) == max_0(i32(move + 4) if i32(move + 4) else player)))
 for at in range(TOLD):
  set64(to + 8 * at, i64(kept + 8 * at) & i64(move + 8 * at if 8 * at < MOVE else faces + 8 * at - MOVE))
def max_0(number):
 return number if number > 0 else 0
"""


class SecretPlay(Play):
    keeps_faces = True

    def write(self) -> dict[str, int]:
        at, layout, rulebook = super().write(), self.layout, self.rulebook
        if len(self.sides) > MOST_SIDES:
            raise Unsupported("there are too many sides")
        parts = sum(key_count(each.keys.values()) for each in rulebook.hidden.values())
        piles = sum(key_count(each.keys.values()) for each in rulebook.hidden.values() if each.variable.pile)
        flags = 8 * -(-parts // 64)
        self.function("hide_all", ["flags", "side"], partial(self._hiding, flags))
        self.functions.append(_ROUTINES)
        faces = (at["OUTCOME"] - 16) // 8 - at["WORDS"]
        kept = (
            number
            for action in rulebook.actions.values()
            for is_own in (False, True)
            for number in _kept(action, is_own, at["MOVE"] // 4, faces)
        )
        starts, masks = self._masks()
        return at | {
            "SIGHT": at["WORDS"] + flags // 8 + (piles + 1) // 2,
            "TOLD": at["MOVE"] // 8 + faces,
            "UNSEEN": layout.reserve(8 * at["WORDS"]),
            "PARTS": layout.placed("i", starts),
            "MASKS": layout.placed("Q", masks),
            "KEPT": layout.placed("i", kept),
            "FIRST_SIDE": self.sides.start,
            "NO_SIDE": NARROW + 1,
        }

    def _masks(self) -> tuple[list[int], list[int]]:
        """Where the masks of each cell that `hidden` names start; and for each mask, its word's offset and its bits."""
        fields, starts, masks = fields_of(self.layout), [0], list[int]()
        for hidden in self.rulebook.hidden.values():
            first = (self.layout.addresses[hidden.variable] - CELLS) // 4
            for start in range(first, first + key_count(hidden.variable.keys), hidden.width):
                words: dict[int, int] = {}
                for each in fields[start : start + hidden.width]:
                    words[each.word] = words.get(each.word, 0) | (2**each.bits - 1) << each.shift
                masks += [number for word, bits in words.items() for number in (8 * word, bits)]
                starts.append(len(masks) // 2)
        return starts, masks

    def _hiding(self, sizes: int) -> None:
        first = 0
        for hidden in self.rulebook.hidden.values():
            self.line(self._apart_with(partial(self._hide, hidden, first, sizes)), "if hazard: return 0")
            first += key_count(hidden.keys.values())
            sizes += 4 * key_count(hidden.keys.values()) * bool(hidden.variable.pile)

    def _apart_with(self, body: "partial[None]") -> str:
        self.function(name := self.name("f"), ["flags", "side"], body)
        return f"{name}(flags, side)"

    def _hide(self, hidden: Hidden, first: int, sizes: int) -> None:
        variable, side = hidden.variable, e.Local(_SIDE, type=replace(hidden.seen_by.type.item, among=None))
        self.line(f"{(code := self.name())} = side")
        with self.picking(hidden.keys, e.TRUE) as (names, _):
            key = [self.locate(each, hidden.keys[name])[1:] for name, each in names.items() if isinstance(each, Val)]
            at = self.hold(self.offset(key, list(hidden.keys.values()))).text
            seen = self.test(hidden.seen(side), {**names, _SIDE: Val(code, -NARROW, NARROW + 1)})
            with self.block(f"if not {seen.text}"):
                self.line(f"hide(flags, {first} + {at})")
                if variable.pile:
                    none = (
                        const(self.layout.code(variable.domain.values[0])).text if variable.pile.ordered else "NO_SIDE"
                    )
                    cells = f"{self.layout.addresses[variable]} + {4 * hidden.width} * {at}, {hidden.width}"
                    self.line(f"count_cards(flags + {sizes} + 4 * {at}, {cells}, {none})")


def _kept(action: Action, is_own: bool, move: int, faces: int) -> list[int]:
    """A mask for each four bytes of a move and of its faces."""
    picks = [-1, -1, *(-(is_own or name not in action.secret) for name in action.pick)]
    rolls = [
        half for at, roll in enumerate(action.rolls) for half in (-(at in action.open_rolls), 0) * words_of([roll])
    ]
    return picks + [0] * (move - len(picks)) + rolls + [0] * (2 * faces - len(rolls))

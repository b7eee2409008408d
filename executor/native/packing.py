"""Bit-packed situations: each cell takes the bits that its domain needs, within one word."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ...model.values import key_count
from ..compiler.layout import Layout
from ..compiler.values import Unsupported

_MOST_CELLS = 20_000
_MOST_SPELT_OUT = 400  # cells


class Field(NamedTuple):
    """Where one cell lies in a packed situation."""

    address: int
    word: int
    shift: int
    bits: int
    low: int


def fields_of(layout: Layout) -> list[Field]:
    if layout.size > 4 * _MOST_CELLS:
        raise Unsupported("a situation is too large")
    fields, word, shift = [], 0, 0
    for variable, address in layout.addresses.items():
        low, high = layout.ends(variable.domain)
        for at in range(key_count(variable.keys)):
            bits = (high - low).bit_length()
            word, shift = (word + 1, 0) if shift + bits > 64 else (word, shift)
            fields.append(Field(address + 4 * at, word, shift, bits, low))
            shift += bits
    return fields


def packing(fields: Sequence[Field]) -> str:
    """`pack(to)` and `unpack(source)`. In a large situation, a loop sees to each run of cells that are alike."""
    words: dict[int, list[str]] = {0: ["0"]}
    unpack = []
    for (word, bits, low), group in groupby(fields, lambda each: (each.word, each.bits, each.low)):
        run, parts = list(group), words.setdefault(word, ["0"])
        if len(fields) > _MOST_SPELT_OUT and len(run) > 4 and bits:
            shape = f"{run[0].address}, {len(run)}, {bits}, {low}"
            parts.append(f"packed_run({shape}) << {run[0].shift}")
            unpack.append(f" unpack_run({shape}, i64(source + {8 * word}) >> {run[0].shift})")
            continue
        for each in run:
            parts += [f"(i32({each.address}){f' - {low}' * bool(low)}) << {each.shift}"] * bool(bits)
            value = f"i64(source + {8 * word}) >> {each.shift} & {2**bits - 1}"
            unpack.append(f" set32({each.address}, ({value}){f' + {low}' * bool(low)})")
    pack = [f" set64(to + {8 * word}, {' | '.join(parts)})" for word, parts in words.items()]
    return "\n".join(["def pack(to):", *pack, "def unpack(source):", *unpack, " pass"])

"""Dominance pruning and sleep sets, which leave out the layouts and the orders of manoeuvres that cannot matter."""

from collections.abc import Collection, Iterable
from functools import reduce
from itertools import accumulate, product
from math import prod
from operator import mul, or_

from ....executor.native.packing import fields_of
from ....model.limits import Budget
from ....model.values import Cell, Value
from ...analysis.footprints import Footprint, Footprints
from ...portfolio import Steps
from .searcher import FOOTPRINT_BYTES, Searcher

_ALL = 2**64 - 1
_MOST_MOVES, _MOST_SLOTS = 5_000, 200_000


def use_resources(searcher: Searcher, *, is_on: bool) -> None:
    """Dominance pruning: of two layouts that differ only in resources, the poorer is left out."""
    layout = searcher.problem.executable.layout
    signs = searcher.problem.manoeuvres.resources if is_on else {}
    owners = (variable for variable in layout.variables for _ in variable.cells())
    kept, numbers = [_ALL] * searcher.machine.at["WORDS"], list[int]()
    for variable, field in zip(owners, fields_of(layout), strict=True):
        if variable in signs and (mask := 2**field.bits - 1):
            kept[field.word] ^= mask << field.shift
            numbers += [8 * field.word, field.shift, mask, mask * (signs[variable] < 0)]
    searcher.write("KEPT", "Q", kept)
    searcher.write("RESOURCES", "I", numbers)
    searcher.set(resources=len(numbers) // 4)


def use_footprints(searcher: Searcher, units: Collection[Value], budget: Budget) -> Steps[None]:
    """Sleep sets, for the manoeuvres of these units. A set is a word of bits: two that share one only seem to clash."""
    manoeuvres, layout, at = searcher.problem.manoeuvres, searcher.problem.executable.layout, searcher.machine.at
    analysis, found, slots = Footprints(manoeuvres), dict[int, Footprint](), 0
    for action in manoeuvres.actions:
        ends = [layout.ends(domain) for domain in action.pick.values()]
        *strides, size = accumulate((high - low + 1 for low, high in ends), mul, initial=1)
        picks = [[*each] if each.size <= _MOST_MOVES else [] for each in action.pick.values()]
        place = manoeuvres.units[action.id]
        picks[place] = [each for each in picks[place] if each in units]
        if len(found) + prod(map(len, picks)) > _MOST_MOVES or slots + size > _MOST_SLOTS:
            continue
        for pick in product(*picks):
            slot = sum(
                (layout.code(each) - low) * step for each, (low, _), step in zip(pick, ends, strides, strict=True)
            )
            found[slots + slot] = analysis.of(action, dict(zip(action.pick, pick, strict=True)))
            budget.spent, analysis.work = budget.spent + analysis.work + 30, 0
            if not budget.left:
                yield
        numbering = [each for (low, _), step in zip(ends, strides, strict=True) for each in (low % 2**32, 4 * step)]
        offset = 2 * at["MOVE"] * list(manoeuvres.rulebook.actions).index(action.id)
        searcher.write("NUMBERING", "I", [at["FOOTPRINTS"] + 4 * slots, len(ends), *numbering], offset)
        slots += size
    cells = (cell for variable in layout.variables for cell in variable.cells())
    addresses = {cell: field.address for cell, field in zip(cells, fields_of(layout), strict=True)}
    written = {cell: 1 << n % 64 for n, cell in enumerate({c: 0 for each in found.values() for c in each.written})}
    tested = {name for each in found.values() for name, _ in each.tested}

    def of_cells(cells: Iterable[Cell]) -> int:
        return reduce(or_, (written.get(cell, 0) for cell in cells), 0)

    def of_values(values: Iterable[Value | None]) -> int:
        whole = (each for each in values if each is None or isinstance(each, str) or each.denominator == 1)
        return reduce(or_, (_ALL if each is None else 1 << layout.code(each) % 64 for each in whole), 0)

    for number, (slot, each) in enumerate(found.items()):
        changed = {cell: new for cell, new in each.written.items() if cell[0] in tested}
        old = [addresses.get(cell, 0) for cell in changed]
        words = [of_cells((*each.read, *each.written)), of_values(value for _, value in each.tested)]
        words += [of_cells(each.written), _ALL if len(old) > 1 else of_values(changed.values()), sum(old[:1])]
        offset = FOOTPRINT_BYTES // 2 + 48 * number
        searcher.write("FOOTPRINTS", "Q", [*words, words[2].bit_length()], offset)
        searcher.write("FOOTPRINTS", "I", [at["FOOTPRINTS"] + offset], 4 * slot)
    searcher.set(is_reducing=True)

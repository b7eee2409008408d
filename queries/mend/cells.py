"""The cells that `mend` may change, the values that each may take, and the scenes that see them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from ...model.claims import Claim
from ...model.rulebook import Rulebook
from ...model.source import did_you_mean, mistake
from ...model.tables import Table
from ...model.values import Bundle, Cell, Domain, Key, Kind, show_cell
from ...solver.engines.repair.unknowns import Edits, OpenCell, Unknowns
from ...solver.terms.term import Term, evaluate
from ..common.cell_words import Naming, cell_domain
from ..common.overlays import Overlay, amended, declaring

MOST_CELLS = 5000
LEAST_REACH = 20


def open_cells(rulebook: Rulebook, vary: Iterable[str]) -> list[OpenCell]:
    """Where two namings cover one cell, the later says what it may become."""
    cells: dict[Cell, OpenCell] = {}
    for text in vary:
        cells |= {each.cell: each for each in _named(rulebook, Naming.of(text, "--vary"))}
    if not cells:
        raise mistake("Nothing is named that may change.", mend="Name a table or its cells with --vary.")
    if len(cells) > MOST_CELLS:
        raise mistake(f"--vary names more than the limit of {MOST_CELLS:,} cells.", mend="Name a row or a column.")
    return list(cells.values())


def _named(rulebook: Rulebook, naming: Naming) -> list[OpenCell]:
    scene = declaring(rulebook, "tables", naming.name)
    if scene is None:
        known = [name for each in rulebook.with_scenes for name in each.tables]
        raise naming.refuse(f"There is no table called {naming.name}.", did_you_mean(naming.name, known))
    table = scene.tables[naming.name]
    if any(isinstance(value, Fraction | Bundle) for value in (*table.cells.values(), table.default)):
        raise naming.refuse(f"{table.name} holds fractions or lists, which cannot be varied.", "Try each with `diff`.")
    allowed = cell_domain(table, scene)
    domain = naming.chosen(table.kind, allowed) or allowed or _reach(table)
    cells, keys = [], naming.keys(table.keys)
    for key in keys:
        if (old := table.get(key)) is not None:
            twins = sorted({key, key[::-1]} if table.symmetric else {key}, key=lambda each: _position(table, each))
            cells.append(OpenCell(table.name, tuple(twins), old, domain if old in domain else Domain((old, *domain))))
    if not cells:
        raise naming.refuse(f"{show_cell((table.name, keys[0]))} has no value to change.", "Give it one first.")
    return cells


def _position(table: Table, key: Key) -> list[int]:
    return [domain.position(part) or 0 for part, domain in zip(key, table.keys, strict=True)]


def _reach(table: Table) -> Domain:
    """For numbers with no type. A table with no negative cell is taken to want none."""
    numbers = [int(each) for each in (*table.cells.values(), table.default or 0)]
    reach = max(LEAST_REACH, 10 * max(map(abs, numbers)))
    return Domain(range(-reach if min(numbers) < 0 else 0, reach + 1))


def seen_by_scenes(rulebook: Rulebook, cells: Sequence[OpenCell]) -> dict[str | None, list[OpenCell]]:
    """A scene may replace a table or some of its cells, which is found out by changing them all."""
    others = {cell: new for cell in cells if (new := next((v for v in cell.domain if v != cell.old), None)) is not None}
    probe = with_edits(rulebook, others)

    def sees(scene: Rulebook, cell: OpenCell) -> bool:
        before, after = scene.tables.get(cell.table), probe.in_scene(scene.scene).tables.get(cell.table)
        return bool(before and after and any(before.get(key) != after.get(key) for key in cell.keys))

    return {scene.scene: [cell for cell in others if sees(scene, cell)] for scene in rulebook.with_scenes}


def bearing(rulebook: Rulebook, claim: Claim, seen: Mapping[str | None, Sequence[OpenCell]]) -> list[OpenCell]:
    """Those of the cells that its scene sees which the claim's answer could depend on."""
    scene = rulebook.in_scene(claim.scene)
    tables = {table.name for table in scene.tables_in(*claim.parts, *scene.machinery)}
    return [cell for cell in seen[claim.scene] if cell.table in tables | sizing_piles(scene)]


def sizing_piles(scene: Rulebook) -> set[str]:
    """The tables that say how much room the piles have."""
    return {name for each in scene.piles.values() if each.pile for name in each.pile.tables}


def with_edits(rulebook: Rulebook, edits: Edits) -> Rulebook:
    return amended(rulebook, Overlay(rulebook).change_cells({cell.cell: new for cell, new in edits.items()}).plain)


def kept_promises(rulebook: Rulebook, unknowns: Unknowns) -> Iterator[tuple[str, Term]]:
    """The declared sums and trends of the open tables, on each line where they hold now."""
    terms, now = unknowns.terms, unknowns.at({})
    for name in dict.fromkeys(cell.table for cell in unknowns.values):
        scene = declaring(rulebook, "tables", name)
        assert scene is not None
        table = scene.tables[name]
        if table.kind is Kind.MEMBER:
            continue
        opened = {key: value.top for cell, value in unknowns.values.items() if cell.table == name for key in cell.keys}
        promises = []
        for word, total, along in (("row_sum", table.row_sum, -1), ("column_sum", table.column_sum, 0)):
            for line in _lines(table, opened, along, unknowns) if total is not None else ():
                promises.append((word, terms.equals(terms.sum(line), total or 0)))
        for trend in table.trends:
            for line in _lines(table, opened, trend.along, unknowns):
                promises += [
                    (trend.word, terms.at_most(terms.minus(*pair), 0)) for pair in pairwise(line[:: trend.sign])
                ]
        yield from ((f"{word} of {name}", holds) for word, holds in promises if evaluate(holds, now))


def _lines(table: Table, opened: Mapping[Key, Term], along: int, unknowns: Unknowns) -> Iterator[list[Term]]:
    along %= len(table.keys)
    for before, after in dict.fromkeys((key[:along], key[along + 1 :]) for key in opened):
        cells = {key: table.get(key) for key in ((*before, part, *after) for part in table.keys[along])}
        yield [opened.get(key) or unknowns.coding.const(old).top for key, old in cells.items() if old is not None]

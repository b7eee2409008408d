"""Cards that another card beats: no dearer in any cost, no poorer in any gain, and better in one."""

from collections.abc import Iterator, Sequence

from ...model.findings import Finding
from ...model.values import Number, listing as in_words
from .columns import Column, keys_of
from .listing import Listing

Vector = tuple[Number, ...]  # more is better
_BLOCK = 4096  # rivals that are compared at once, as the bits of a number


def dominated(
    listing: Listing, costs: Sequence[Column], gains: Sequence[Column], within: Sequence[Column]
) -> Iterator[Finding]:
    signed = [*((column, -1) for column in costs), *((column, 1) for column in gains)]
    kinds = keys_of(within) if within else [()] * listing.size
    groups: dict[object, dict[Vector, list[int]]] = {}
    left_out = []
    for row in range(listing.size):
        texts = [(column, sign, column.texts[row]) for column, sign in signed]
        is_empty = not any(text in column.counts for column, _, text in texts)
        if is_empty or any(text in column.counts and text not in column.numbers for column, _, text in texts):
            left_out.append(listing.called(row))
        elif listing.counts[row]:
            vector = tuple(sign * column.numbers.get(text, 0) for column, sign, text in texts)
            groups.setdefault(kinds[row], {}).setdefault(vector, []).append(row)
    if left_out:
        listing.notes.append(f"Not compared, for want of numbers: {in_words(left_out, most=6)}.")
    pairs = ((rows[worse], rows[better][0]) for rows in groups.values() for worse, better in beaten(list(rows)))
    for row, winner in sorted((row, winner) for losers, winner in pairs for row in losers):
        yield _finding(listing, row, winner, [column for column, _ in signed])


def beaten(vectors: Sequence[Vector]) -> Iterator[tuple[Vector, Vector]]:
    """Each of some different vectors that is beaten, with one that beats it and is itself unbeaten."""
    open_ = sorted(vectors, key=sum, reverse=True)  # so the first that beats one is beaten by none
    while open_:
        block = open_[:_BLOCK]
        floors = [_at_least(block, {vector[axis] for vector in open_}, axis) for axis in range(len(block[0]))]
        later = []
        for position, vector in enumerate(open_):
            rivals = (1 << min(position, _BLOCK)) - 1
            for floor, value in zip(floors, vector, strict=True):
                rivals &= floor[value]
            if rivals:
                yield vector, block[(rivals & -rivals).bit_length() - 1]
            elif position >= _BLOCK:
                later.append(vector)
        open_ = later


def _at_least(block: Sequence[Vector], values: set[Number], axis: int) -> dict[Number, int]:
    """For each value, the set of the block's vectors that reach it."""
    exactly: dict[Number, int] = {}
    for position, vector in enumerate(block):
        exactly[vector[axis]] = exactly.get(vector[axis], 0) | 1 << position
    masks, reached = {}, 0
    for value in sorted(values, reverse=True):
        masks[value] = reached = reached | exactly[value] if value in exactly else reached
    return masks


def _finding(listing: Listing, row: int, winner: int, columns: Sequence[Column]) -> Finding:
    names = listing.called(row), listing.called(winner)
    figures = (f"{each.heading} {each.texts[winner] or 0} against {each.texts[row] or 0}" for each in columns)
    message = f"{names[0]} is beaten by {names[1]}: {in_words(figures)}."
    advice = "Check that its text or its rarity makes up for that."
    return Finding("dominated", message, (listing.title or columns[0]).cells[row].place, (), names, advice)

"""Numbering, grouping and spreading, mostly of NumPy arrays."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]


class Numbering(dict[Any, int]):
    """Gives each key the next number when it is first asked for."""

    def __init__(self, *keys: Hashable) -> None:
        super().__init__((key, at) for at, key in enumerate(keys))
        self.keys_in_order: list[Any] = list(keys)

    def __missing__(self, key: Hashable) -> int:
        self[key] = number = len(self)
        self.keys_in_order.append(key)
        return number


def starts_of(counts: Ints) -> Ints:
    """Where each of some runs begins, and last where they end."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def spread(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The numbers of some runs, one run after another, each with the position of its run."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(runs)) + (starts - starts_of(counts)[:-1])[runs], runs


def numbered(*columns: Ints) -> tuple[Ints, Ints]:
    """For rows of numbers: the rank of each among the distinct ones, and the position of the first of each."""
    key, span = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        if column.min(initial=0) < 0 or column.max(initial=0) >= 2**31:
            column = np.unique(column, return_inverse=True)[1]
        if span * (width := int(column.max(initial=0)) + 1) >= 2**62:
            key, span = np.unique(key, return_inverse=True)[1], len(key)
        key, span = key * width + column, span * width
    if span <= 4 * len(key):  # which spares a sort
        firsts = np.full(span, len(key))
        np.minimum.at(firsts, key, np.arange(len(key)))
        return (np.cumsum(firsts < len(key)) - 1)[key], firsts[firsts < len(key)]
    _, firsts, ranks = np.unique(key, return_index=True, return_inverse=True)
    return ranks, firsts


def opens_run(values: Ints) -> Ints:
    """Whether each differs from the one before it."""
    return np.concatenate([np.ones(min(1, len(values)), bool), values[1:] != values[:-1]])


def joined(one: Ints, other: Ints) -> Ints:
    """For pairs of numbers from 0: the least `one` among those that are joined to each by sharing either number."""
    least = np.arange(int(one.max()) + 1)
    while True:
        across, lower = np.full(int(other.max()) + 1, len(least)), least.copy()
        np.minimum.at(across, other, least[one])
        np.minimum.at(lower, one, across[other])
        if (lower == least).all():
            found: Ints = least[one]
            return found
        least = lower[lower]


def alike_runs(starts: Ints, numbers: Ints) -> Ints:
    """For each run of the numbers, the first that equals it. Hashes find them, and are then checked."""
    lengths, own = np.diff(starts), np.arange(len(starts) - 1)
    run = np.repeat(own, lengths)
    place = np.arange(len(run)) - starts[run]
    hashes = _mixed(numbers.astype(np.uint64) * np.uint64(0x2545F4914F6CDD1D) + place.astype(np.uint64))
    sums = np.cumsum(np.append(np.uint64(0), hashes))
    _, firsts, ranks = np.unique(np.diff(sums[starts]), return_index=True, return_inverse=True)
    like = np.where(lengths[firsts[ranks]] == lengths, firsts[ranks], own)
    unlike = run[numbers != numbers[starts[like[run]] + place]]
    like[unlike] = unlike
    return like


def _mixed(numbers: Ints) -> Ints:
    """SplitMix."""
    numbers = numbers + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = (numbers ^ numbers >> np.uint64(shift)) * np.uint64(factor)
    mixed: Ints = numbers ^ numbers >> np.uint64(31)
    return mixed

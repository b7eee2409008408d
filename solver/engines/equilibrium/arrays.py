"""Grouping and spreading of NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]


def starts_of(counts: Ints) -> Ints:
    """Where each of some runs begins, and last where they end."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def spread(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The numbers of some runs, one run after another, each with the position of its run."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(runs)) + (starts - starts_of(counts)[:-1])[runs], runs


def numbered(*columns: Ints) -> tuple[Ints, Ints]:
    """For rows of numbers from 0: the rank of each among the distinct ones, and the position of the first of each."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if (int(key.max(initial=0)) + 1) * width >= 2**62:
            key = np.unique(key, return_inverse=True)[1]
        key = key * width + column
    _, firsts, ranks = np.unique(key, return_index=True, return_inverse=True)
    return ranks, firsts


def opens_run(values: Ints) -> Ints:
    """Whether each differs from the one before it."""
    return np.concatenate([np.ones(min(1, len(values)), bool), values[1:] != values[:-1]])

"""Open rolls that need not be told apart, such as all throws of two dice that miss.

Two are alike if they lead to the same situations, with chances in one ratio, from every situation that either side
might take for this one. Which of them came up then says nothing, and one stands for both.
"""

from collections.abc import Sequence

import numpy as np
from gmpy2 import mpq

from ..secrets.arrays import Ints, Numbering, alike_runs, joined, numbered, starts_of
from ..secrets.listing import Edges, Sight


def merged_rolls(edges: Edges, public: Ints, sights: Sequence[Sight], chances: Numbering) -> tuple[Ints, Ints]:
    """For each edge, the one that stands for it; and the new chance of each edge that stands for itself.

    `public` numbers what everybody is told of an edge with an open roll, and is 0 for any other. `chances` has
    fractions for keys, and gains the new ones.
    """
    stands, chance = np.arange(len(public)), edges.chance.copy()
    if not len(rolled := np.flatnonzero(public)):
        return stands, chance
    doubt = joined(sights[0].view, sights[-1].view)
    event = numbered(doubt[edges.source[rolled]], public[rolled])[0]
    order = np.argsort(event, kind="stable")
    rolled, event, starts = rolled[order], event[order], starts_of(np.bincount(event))
    own, fractions = edges.chance[rolled], chances.keys_in_order
    scale, ratios = own[starts[:-1]], Numbering()
    pair, firsts = numbered(own, scale[event])
    pairs = zip(own[firsts].tolist(), scale[event[firsts]].tolist(), strict=True)
    ratio = np.array([ratios[fractions[a] / fractions[b]] for a, b in pairs])[pair]
    like = alike_runs(starts, numbered(edges.source[rolled], edges.move[rolled], edges.target[rolled], ratio)[0])
    stands[rolled] = rolled[starts[like[event]] + np.arange(len(rolled)) - starts[event]]
    if len(merged := np.flatnonzero(np.bincount(stands)[stands] > 1)):
        totals = np.full(len(stands), mpq(0), object)
        np.add.at(totals, stands[merged], np.array(fractions, object)[edges.chance[merged]])
        kept = merged[stands[merged] == merged]
        chance[kept] = list(map(chances.__getitem__, totals[kept]))
    return stands, chance

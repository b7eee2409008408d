"""The most that any region scores for each size and risk: the region search of `region/`, with two budgets at once.

Each sweep carries the partial regions that may still beat the best that is known for some tally. Those for which there
is no room go on with no need to be connected, so every sweep ends with true ceilings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ....model.limits import Budget
from ..region.links import Links, decisions, first_links
from ..region.order import deciding_order
from ..region.problem import RegionProblem
from ..region.score_graph import MOST_POINTS, Numbers, score_graph

STAT=[0,0]
class _Partials(NamedTuple):
    links: Numbers
    node: Numbers
    size: Numbers
    risk: Numbers
    loss: Numbers
    history: Numbers

    def only(self, which: Numbers) -> "_Partials":
        return _Partials(*[column.take(which) for column in self])


class Case:
    def __init__(self, problem, risks, hubs, shape):
        self.problem, self.risks, self.hubs, self.shape = problem, risks, hubs, shape
        self.graph = score_graph(problem, deciding_order(problem))
        self.floors = None
        self.upper = np.full(shape, MOST_POINTS)

    def sweep(self, known, width, levels):
        graph, problem = self.graph, self.problem
        S, R = self.shape
        # corners
        want = np.where(levels, known + 1, MOST_POINTS) if levels.dtype==bool else np.maximum(known + 1, levels)
        pad = np.pad(want, ((0, 1), (0, 1)), constant_values=2*MOST_POINTS)
        cs, cr = np.nonzero((want < pad[1:, :-1]) & (want < pad[:-1, 1:]) & (want <= self.upper))
        if not len(cs): return None
        cl = graph.ceiling - want[cs, cr]
        order = [layer.space for layer in graph.layers]
        linked = [*self.hubs, *(s for s in order if s not in self.hubs)]
        updates = dict(zip(linked, decisions(problem, linked)))
        first = first_links(problem, linked)
        for hub in self.hubs:
            first = first and updates[hub].take(first)
        if not first:
            self.upper[:] = -MOST_POINTS
            return None
        links = [(), first]
        p = _Partials(*(np.array([x]) for x in (1, 0, 0, 0, 0, 0)))
        floors, histories = [], []
        for depth, layer in enumerate(graph.layers):
            floor = np.full((layer.sources, S+1, R+1), 1<<20, np.int32)
            np.minimum.at(floor, (p.node, p.size+1, p.risk+1), p.loss.astype(np.int32))
            floors.append(np.minimum.accumulate(np.minimum.accumulate(floor, 1), 2))
            origin, edge = layer.edges_from(p.node)
            takes = layer.takes[edge]
            p = _Partials(p.links[origin], layer.target[edge], p.size[origin] + takes * problem.costs[layer.space], p.risk[origin] + takes * self.risks[layer.space], p.loss[origin] + layer.loss[edge], 2 * origin + takes)
            p = p.only(np.flatnonzero((p.size < S) & (p.risk < R)))
            cell = (p.node * S + p.size) * R + p.risk
            cells = np.flatnonzero(np.bincount(cell))
            allow = np.zeros(layer.targets * S * R, np.int64)
            if self.floors is None:
                allow[:] = MOST_POINTS
            else:
                n, rest = np.divmod(cells, S * R)
                s, r = np.divmod(rest, R)
                allow[cells] = (cl - self.floors[depth][n[:, None], np.maximum(cs - s[:, None] + 1, 0), np.maximum(cr - r[:, None] + 1, 0)]).max(1)
                STAT[1]+=len(cells)*len(cs)
            p = p.only(np.flatnonzero(p.loss <= allow[cell]))
            if layer.space not in self.hubs:
                d = updates[layer.space]
                steps = 2 * p.links + (p.history & 1)
                needed = np.flatnonzero(np.bincount(steps)[2:]) + 2
                numbers = {(): 0}
                res = [-1 if (a := (d.leave, d.take)[x & 1](links[x >> 1])) is None else numbers.setdefault(a, len(numbers)) for x in needed.tolist()]
                ren = np.zeros(2 * len(links), np.int64); ren[needed] = res
                links = list(numbers)
                p = p._replace(links=ren[steps]); p = p.only(np.flatnonzero(p.links >= 0))
            if not len(p.node):
                self.upper = np.minimum(self.upper, want-1)
                return None
            fut = (p.links * layer.targets + p.node) * S + p.size
            w = np.argsort((fut * R + p.risk) * (p.loss.max() + 1) + p.loss)
            run = np.minimum.accumulate(p.loss[w] - (1<<20) * fut[w])
            p = p.only(w[np.diff(run, prepend=MOST_POINTS) != 0])
            STAT[0]+=len(p.node)
            tied = np.flatnonzero(p.links)
            if len(tied) > width:
                isl = np.fromiter(map(len, links), np.int64)[p.links[tied]]
                slack = allow[(p.node * S + p.size) * R + p.risk][tied] - p.loss[tied]
                p.links[tied[np.argsort(isl - slack,kind="stable")[width:]]] = 0
            histories.append(p.history.astype(np.int32))
        def table(which):
            t = np.full(self.shape, -MOST_POINTS)
            np.maximum.at(t, (p.size[which], p.risk[which]), graph.ceiling - p.loss[which])
            return np.maximum.accumulate(np.maximum.accumulate(t, 0), 1)
        self.upper = np.minimum(self.upper, np.maximum(want-1, table(p.links >= 0)))
        found = []
        for i in np.flatnonzero(p.links).tolist():
            key = (int(p.size[i]), int(p.risk[i]), graph.ceiling - int(p.loss[i])); nodes = set()
            if key[2] < want[key[:2]]: continue
            for space, h in zip(order[::-1], histories[::-1]):
                i, t = divmod(int(h[i]), 2)
                if t: nodes.add(space)
            found.append((key, frozenset(nodes)))
        np.maximum(known, table(p.links > 0), out=known)
        self.graph, self.floors = graph.backwards(), floors[::-1]
        return found

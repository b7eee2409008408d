"""Thresholds that force every shortcut on or off, and the native listing beside the one in Python."""

from fractions import Fraction
from math import inf

from play_helpers import plain_graph
from text_helpers import soon

from ruleproof.executor.shortcuts import Shortcuts
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.explicit.state_graph import FAULT
from ruleproof.solver.engines.native.search import Native

SWITCHES = {  # off, and on for even the smallest game
    "trust_ranges": (False, True),
    "trust_guards": (False, True),
    "most_unrolled": (0, 400),
    "most_inlined": (0, 60),
    "keep_from": (inf, 0),
    "remember_from": (inf, 0),
    "remember_gain": (10**9, 0),
    "hoist_tests": (False, True),
    "sift_from": (inf, 1),
    "supply_from": (inf, 1),
    "bitboards": (False, True),
    "log_from": (inf, 0),
    "most_in_range": (0, 50_000),
    "most_kept": (0, 300_000),
    "merge_from": (inf, 0),
    "merge_trial": (0, inf),
    "skip_unread_dice": (False, True),
    "share_from": (inf, 0),
    "prune_setups": (False, True),
}

PLAIN, EAGER = (Shortcuts(**{name: pair[on] for name, pair in SWITCHES.items()}) for on in (0, 1))


def edges(graph):
    """Each situation, with the chances of each of its moves."""

    def named(node):
        return None if node == FAULT else (*graph.games[node].setup.values(), *graph.states[node])

    def chances(node):
        results, weights = graph.distribution(node)
        merged = {}
        for result, weight in zip(results, weights, strict=True):
            merged[named(result)] = merged.get(named(result), 0) + Fraction(weight, sum(weights))
        return merged

    return {named(at): list(map(chances, graph.successors(at))) for at in range(len(graph.states))}


def assert_listed_alike(rulebook):
    """Also as the referee lists it, faults included."""
    plain, native, budget = Explicit(rulebook), Native(Listing(rulebook)), soon()
    plain.explore(budget)
    graph, faults = plain_graph(rulebook)
    assert edges(native.explored(budget)) == edges(plain.graph)
    assert (len(plain.graph.states), {fault for fault, _ in native.faults(budget)}) == (len(graph), set(faults))

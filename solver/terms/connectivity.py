"""`connected` in terms that a solver has: a fresh truth, with a proof for whichever way it comes out."""

from .factory import Terms
from .term import Term


def spelt_out(terms: Terms, connected: Term) -> tuple[Term, Term]:
    """A variable, and the constraint that makes it equal to the term. The constraint can always be met."""
    chosen, links = connected.parts, connected.data
    holds = terms.variable("connected")

    # If so: every chosen space but one root has a chosen neighbour that is nearer to that root.
    depth = [terms.variable("depth", 0, len(chosen) - 1) for _ in chosen]
    root = [terms.variable("root") for _ in chosen]
    tree = [terms.at_most(terms.sum(root), 1)]
    for space, others in enumerate(links):
        nearer = (terms.all((chosen[o], terms.at_least(terms.minus(depth[space], depth[o]), 1))) for o in others)
        tree.append(terms.any((terms.not_(chosen[space]), root[space], *nearer)))

    # If not: the chosen spaces fall on two sides, with no border between them.
    side = [terms.variable("side") for _ in chosen]
    cut = [
        terms.any(terms.all((each, on)) for each, on in zip(chosen, side, strict=True)),
        terms.any(terms.all((each, terms.not_(on))) for each, on in zip(chosen, side, strict=True)),
    ]
    for space, others in enumerate(links):
        cut += [terms.implies(terms.all((chosen[space], chosen[o], side[space])), side[o]) for o in others]
    both = [*(terms.implies(holds, part) for part in tree), *(terms.any((holds, part)) for part in cut)]
    return holds, terms.all(both)

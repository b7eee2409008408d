"""The way to each solver, which is imported only when it is needed."""

from ..terms.factory import Terms
from .backend import Backend


def backend(name: str, terms: Terms) -> Backend:
    if name == "cpsat":
        from .cpsat import CpSat

        return CpSat(terms)
    from .z3_backend import Z3

    return Z3(terms)

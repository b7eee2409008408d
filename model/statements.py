"""Checked statements: what a `do` holds. `Statement` is a closed union."""

from __future__ import annotations

from .expressions import Expr, Node, Read


class Assign(Node):
    """The value is worked out, then the target's key. `x += n` is `x = x + n`."""

    target: Read
    value: Expr


class Let(Node):
    """Sets a local, which is never a collection."""

    name: str
    value: Expr


class If(Node):
    test: Expr
    then: Block
    otherwise: Block = ()


class For(Node):
    """As in Python, a generator's filter sees what the body has changed so far."""

    name: str
    collection: Expr
    body: Block


class Procedure(Node):
    """Checked for one combination of argument types. Its body sees no locals but its parameters and its own."""

    name: str
    parameters: tuple[str, ...]
    body: Block


class Perform(Node):
    procedure: Procedure
    arguments: tuple[Expr, ...]


Statement = Assign | Let | If | For | Perform
Block = tuple[Statement, ...]

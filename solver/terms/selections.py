"""Index selection: a loop such as `for s in Land if area[s] == a` visits only the members that can pass."""

from collections.abc import Callable
from typing import NamedTuple

from ...model import expressions as e
from ...model.values import Number, Value


class Selection(NamedTuple):
    wanted: e.Local | e.Const
    members: dict[Number, list[Value]]  # for the code of each value of the table, in the order of the loop


def selection(clause: e.Clause, code: Callable[[Value], Number]) -> Selection | None:
    """Where the first test starts by comparing a table that has a value for every member, so nothing is undefined."""
    if not (clause.tests and isinstance(clause.collection, e.Members)):
        return None
    test = clause.tests[0]
    while isinstance(test, e.Logic) and test.op == "and":
        test = test.parts[0]
    if not (isinstance(test, e.Compare) and test.op == "=="):
        return None
    for cell, wanted in ((test.left, test.right), (test.right, test.left)):
        is_outer = isinstance(wanted, e.Const) or (isinstance(wanted, e.Local) and wanted.name != clause.name)
        if is_outer and isinstance(wanted, e.Local | e.Const) and isinstance(cell, e.Lookup) and not cell.table.plain:
            if [isinstance(each, e.Local) and each.name for each in cell.index] != [clause.name]:
                continue
            members: dict[Number, list[Value]] = {}
            for member in clause.collection.domain:
                if member not in cell.table.keys[0] or (value := cell.table.get((member,))) is None:
                    return None
                members.setdefault(code(value), []).append(member)
            return Selection(wanted, members)
    return None

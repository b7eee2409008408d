"""The meaning of statements, on top of the plain interpreter."""

from collections.abc import Sequence
from typing import Any, assert_never

from . import statements as s
from .interpreter import Interpreter
from .values import Cell, Value


class Runner:
    def __init__(self, interpreter: Interpreter, values: dict[Cell, Value], assigned: set[Cell]) -> None:
        self.interpreter = interpreter
        self.values = values
        self.assigned = assigned

    def run(self, block: Sequence[s.Statement], names: dict[str, Any]) -> None:
        value = self.interpreter.value
        for statement in block:
            match statement:
                case s.Assign():
                    new = value(statement.value, names)
                    cell = self.interpreter.cell(statement.target, names)
                    self.values[cell] = new
                    self.assigned.add(cell)
                    self.interpreter.forget()
                case s.Let():
                    names[statement.name] = value(statement.value, names)
                case s.If():
                    self.run(statement.then if value(statement.test, names) else statement.otherwise, names)
                case s.For():
                    for item in self.interpreter.items(statement.collection, names):
                        names[statement.name] = item
                        self.run(statement.body, names)
                case s.Perform():
                    arguments = [self.interpreter.in_full(argument, names) for argument in statement.arguments]
                    procedure = statement.procedure
                    self.run(procedure.body, dict(zip(procedure.parameters, arguments, strict=True)))
                case _:
                    assert_never(statement)

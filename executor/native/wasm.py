"""Prints the small language of `compiler/language.py` as WebAssembly text."""

import ast
from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from itertools import count
from math import inf
from pathlib import Path

from ..compiler.values import WIDE, Unsupported

_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "div_u",
    ast.Mod: "rem_u",
    ast.LShift: "shl",
    ast.RShift: "shr_u",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt_s", ast.LtE: "le_s", ast.Gt: "gt_s", ast.GtE: "ge_s"}
_LOADS = {"u8": "i64.load8_u", "u32": "i64.load32_u", "i32": "i64.load32_s", "i64": "i64.load"}
_STORES = {"set8": "i64.store8", "set32": "i64.store32", "set64": "i64.store"}
_OVERDRAFT = 3_000_000_000  # of fuel, past which a rulebook's own loop is not waited for
_WATCHED = ".watched"
_ZERO = "(i64.const 0)"
_LEFT = "(i64.sub (global.get $fuel) (local.get $spent.))"
_WATCH = f"(if (i64.lt_s {_LEFT} (i64.const {-_OVERDRAFT})) (then unreachable))"
_OWN_PRICE = 12  # nodes of a branch that is paid for only when it is taken
_MOST_FLAT = 5  # parts of an `and` or an `or` that is worked out without a jump


@cache
def parsed(file: Path) -> ast.Module:
    return ast.parse(file.read_text(encoding="utf-8"))


def values_in(files: Iterable[Path]) -> dict[str, int]:
    """The constants, and what the globals start at."""
    return {
        each.targets[0].id: ast.literal_eval(each.value)
        for file in files
        for each in parsed(file).body
        if isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name)
    }


def module_text(files: Iterable[Path], generated: str, constants: Mapping[str, int], exports: Iterable[str]) -> str:
    """Holds the exported functions and what they call, and exports every global of the files."""
    files = list(files)
    own, written = ast.parse(generated).body, [each for file in files for each in parsed(file).body]
    functions = {each.name: each for each in (*written, *own) if isinstance(each, ast.FunctionDef)}
    values = values_in(files)
    constants = {name: value for name, value in values.items() if name.isupper()} | dict(constants)
    variables = [name for name in values if name not in constants]
    head = ['(module (import "" "memory" (memory 0)) (import "" "fuel" (global $fuel (mut i64)))']
    parts = [f'(global ${name} (export "{name}") (mut i64) (i64.const {values[name]}))' for name in variables]
    wanted, foreign = list(dict.fromkeys(exports)), set(own)
    parts += [f'(export "{name}" (func ${name}))' for name in wanted]
    arities = dict.fromkeys(wanted, 0)
    for name in wanted:  # which grows as it is read
        if (node := functions.get(name.removesuffix(_WATCHED))) is None:
            source, parameters = name.removesuffix(_WATCHED), " i64" * arities[name]
            head.append(f'(import "" "{source}" (func ${name} (param{parameters}) (result i64)))')
            continue
        printer = _Function(name, node, constants, {"fuel", *variables}, node in foreign)
        parts.append(printer.text())
        wanted += [each for each in printer.called if each not in arities]
        arities |= printer.called
    return "\n".join([*head, *parts, ")"])


@cache
def _names_in(node: ast.FunctionDef) -> tuple[set[str], set[str]]:
    """All of them, and the locals."""
    parts = list(ast.walk(node))
    names = [each for each in parts if isinstance(each, ast.Name)]
    assigned = {each.id for each in names if isinstance(each.ctx, ast.Store)} | {each.arg for each in node.args.args}
    declared = {name for each in parts if isinstance(each, ast.Global) for name in each.names}
    return {each.id for each in names}, assigned - declared


class _Function:
    """Fuel is counted in a local and handed in at the end, except where the function itself looks at it."""

    def __init__(
        self, name: str, node: ast.FunctionDef, constants: Mapping[str, int], variables: set[str], is_foreign: bool
    ) -> None:
        self.called: dict[str, int] = {}  # with the number of arguments
        self._name, self._node, self._constants, self._globals = name, node, constants, variables
        self._is_foreign = is_foreign
        self._sees_fuel = not is_foreign and "fuel" in _names_in(node)[0]
        if not is_foreign:  # as in Python; generated code assigns globals without saying so
            self._globals = variables - _names_in(node)[1]
        self._suffix = _WATCHED if name.endswith(_WATCHED) else ""
        self._locals: dict[str, None] = {"spent.": None}
        self._labels = count()
        self._exits: list[str] = []
        self._size = 0  # of the code that has not been paid for
        self._calls = 0

    def text(self) -> str:
        parameters = [each.arg for each in self._node.args.args]
        body = self._metered(self._node.body, 0)
        head = [f"(param ${name} i64)" for name in parameters]
        head += ["(result i64)", *(f"(local ${name} i64)" for name in self._locals if name not in parameters)]
        body = f"{_WATCH * (self._is_foreign and self._calls > 1)} (block $end (result i64)\n{body} {_ZERO})"
        return f"(func ${self._name} {' '.join(head)} {body} (global.set $fuel {_LEFT}))"

    def _metered(self, statements: list[ast.stmt], least: float) -> str:
        """A block that is smaller than `least` is paid for with the code around it."""
        outer, self._size = self._size, 4 * (not least)
        body, size = "\n".join(map(self._statement, statements)), self._size
        self._size = outer + size * (size < least)
        if size < least:
            return body
        price = f"(i64.const {min(size, 200 + size // 4)})"
        if self._sees_fuel:
            return f"(global.set $fuel (i64.sub (global.get $fuel) {price}))\n{body}"
        return f"(local.set $spent. (i64.add (local.get $spent.) {price}))\n{body}"

    def _statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]):
                return self._set(name, self._value(node.value))
            case ast.If():
                label, least = f"${next(self._labels)}.", _OWN_PRICE if self._is_foreign else inf
                then = f"{self._jump(node.test, False, label)} {self._metered(node.body, least)}"
                if not node.orelse:
                    return f"(block {label} {then})"
                return f"(block {label}end (block {label} {then} (br {label}end)) {self._metered(node.orelse, least)})"
            case ast.Expr(value=ast.Call() as call):
                return self._effect(call)
            case ast.Return():
                return f"(br $end {self._value(node.value) if node.value else _ZERO})"
            case ast.AugAssign(target=ast.Name(name), op=op, value=value):
                return self._set(name, self._value(ast.BinOp(ast.Name(name), op, value)))
            case ast.While(test, body, []):
                return self._loop(lambda out: self._jump(test, False, out), body)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*first, stop]), body, []):
                (start,), number = first or [ast.Constant(0)], next(self._labels)
                at, end = f"(local.get $at.{number})", f"(local.get $end.{number})"
                before = self._set(f"at.{number}", self._value(start)) + self._set(f"end.{number}", self._value(stop))
                step = self._set(name, at) + self._set(f"at.{number}", f"(i64.add {at} (i64.const 1))")
                return before + self._loop(lambda out: f"(br_if {out} (i64.ge_s {at} {end})) {step}", body)
            case ast.Break():
                return f"(br {self._exits[-1]})"
            case ast.Pass() | ast.Global() | ast.Expr(ast.Constant()):
                return ""
        raise SyntaxError(f"line {node.lineno} is not in the small language")

    def _loop(self, head: Callable[[str], str], body: list[ast.stmt]) -> str:
        label = f"${next(self._labels)}."
        self._exits.append(f"{label}out")
        inside = f"{head(self._exits[-1])} {self._metered(body, 0)} {_WATCH * self._is_foreign}"
        return f"(block {self._exits.pop()} (loop {label} {inside} (br {label})))"

    def _set(self, name: str, value: str) -> str:
        if name in self._globals:
            return f"(global.set ${name} {value})"
        self._locals[name] = None
        return f"(local.set ${name} {value})"

    def _effect(self, node: ast.Call) -> str:
        name, arguments = _callee(node), node.args
        if name == "set32" and self._suffix:
            return f"(drop {self._call('poke', arguments)})"
        if name in _STORES:
            return f"({_STORES[name]} {self._address(arguments[0])} {self._value(arguments[1])})"
        if name == "copy":
            return f"(memory.copy {' '.join(map(self._address, arguments))})"
        if name == "clear":
            return f"(memory.fill {self._address(arguments[0])} (i32.const 0) {self._address(arguments[1])})"
        return "unreachable" if name == "give_up" else f"(drop {self._value(node)})"

    def _call(self, name: str, arguments: list[ast.expr]) -> str:
        self.called[name] = len(arguments)
        self._calls += 1
        return f"(call ${name} {' '.join(map(self._value, arguments))})"

    def _address(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value < 2**31:
            self._size += 1
            return f"(i32.const {node.value})"
        return f"(i32.wrap_i64 {self._value(node)})"

    def _value(self, node: ast.expr) -> str:
        """A chain of `isinstance` is several times quicker than `match`, and this is where the time goes."""
        self._size += 1
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            if self._is_foreign and node.value >= WIDE:
                raise Unsupported("a number is too large")
            return f"(i64.const {node.value:d})"
        if isinstance(node, ast.Name):
            if node.id.isupper():
                return f"(i64.const {self._constants[node.id]})"
            if node.id in self._globals:
                return f"(global.get ${node.id})"
            self._locals[node.id] = None
            return f"(local.get ${node.id})"
        if isinstance(node, ast.BinOp):
            return f"(i64.{_ARITHMETIC[type(node.op)]} {self._value(node.left)} {self._value(node.right)})"
        if isinstance(node, ast.Call):
            return self._applied(_callee(node), node.args)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return f"(i64.sub {_ZERO} {self._value(node.operand)})"
        if isinstance(node, ast.IfExp):
            test, then, otherwise = self._test(node.test), self._value(node.body), self._value(node.orelse)
            if self._is_idle(node.body) and self._is_idle(node.orelse):
                return f"(select {then} {otherwise} {test})"
            return f"(if (result i64) {test} (then {then}) (else {otherwise}))"
        if isinstance(node, ast.Compare | ast.BoolOp) or (isinstance(node, ast.UnaryOp) and _is_not(node)):
            return f"(i64.extend_i32_u {self._test(node)})"
        raise SyntaxError(f"line {node.lineno} is not in the small language")

    def _applied(self, name: str, arguments: list[ast.expr]) -> str:
        if name == "watched" and isinstance(call := arguments[0], ast.Call):
            return self._call(_callee(call) + _WATCHED, call.args)
        if name == "i32" and self._suffix:
            return self._call("peek", arguments)
        if name in _LOADS:
            return f"({_LOADS[name]} {self._address(arguments[0])})"
        return self._call(name + self._suffix, arguments)

    def _is_idle(self, node: ast.expr) -> bool:
        """Whether it is quicker to work it out than to risk a jump, and harmless where its value is not wanted."""
        if isinstance(node, ast.Compare):
            return self._is_idle(node.left) and self._is_idle(node.comparators[0])
        if isinstance(node, ast.UnaryOp):
            return self._is_idle(node.operand)
        if isinstance(node, ast.Call):
            return _callee(node) in _LOADS and isinstance(node.args[0], ast.Constant) and not self._suffix
        return isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id not in self._globals)

    def _is_flat(self, node: ast.BoolOp) -> bool:
        return self._is_foreign and len(node.values) <= _MOST_FLAT and all(map(self._is_idle, node.values))

    def _test(self, node: ast.expr) -> str:
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            return (
                f"(i64.{_COMPARISONS[type(node.ops[0])]} {self._value(node.left)} {self._value(node.comparators[0])})"
            )
        if isinstance(node, ast.UnaryOp) and _is_not(node):
            return f"(i32.eqz {self._test(node.operand)})"
        if isinstance(node, ast.BoolOp) and self._is_flat(node):
            op = "i32.and" if isinstance(node.op, ast.And) else "i32.or"
            return reduce(lambda left, right: f"({op} {left} {right})", map(self._test, node.values))
        if isinstance(node, ast.BoolOp):
            label = f"${next(self._labels)}."
            then = f"{self._jump(node, False, label)} (br {label}end (i32.const 1))"
            return f"(block {label}end (result i32) (block {label} {then}) (i32.const 0))"
        if isinstance(node, ast.Compare):
            raise SyntaxError(f"line {node.lineno} is not in the small language")
        return f"(i64.ne {self._value(node)} {_ZERO})"

    def _jump(self, node: ast.expr, where: bool, label: str) -> str:
        """Goes to the label if the test comes out that way."""
        if isinstance(node, ast.UnaryOp) and _is_not(node):
            return self._jump(node.operand, not where, label)
        if not isinstance(node, ast.BoolOp) or self._is_flat(node):
            return f"(br_if {label} {self._test(node)})" if where else f"(br_if {label} (i32.eqz {self._test(node)}))"
        if isinstance(node.op, ast.Or) == where:
            return " ".join([self._jump(part, where, label) for part in node.values])
        onward = f"${next(self._labels)}."
        early = " ".join([self._jump(part, not where, onward) for part in node.values[:-1]])
        return f"(block {onward} {early} {self._jump(node.values[-1], where, label)})"


def _callee(node: ast.Call) -> str:
    assert isinstance(node.func, ast.Name)
    return node.func.id


def _is_not(node: ast.UnaryOp) -> bool:
    return isinstance(node.op, ast.Not)

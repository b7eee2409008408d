"""Prints the small language of `compiler/language.py` as WebAssembly text."""

import ast
from collections.abc import Iterable, Mapping
from functools import cache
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


@cache
def parsed(file: Path) -> ast.Module:
    return ast.parse(file.read_text(encoding="utf-8"))


def module_text(files: Iterable[Path], generated: str, constants: Mapping[str, int], exports: Iterable[str]) -> str:
    """Holds the exported functions and what they call, and exports every global of the files."""
    own, written = ast.parse(generated).body, [each for file in files for each in parsed(file).body]
    functions = {each.name: each for each in (*written, *own) if isinstance(each, ast.FunctionDef)}
    values = {
        each.targets[0].id: ast.literal_eval(each.value)
        for each in written
        if isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name)
    }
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
def _locals_of(node: ast.FunctionDef) -> set[str]:
    parts = list(ast.walk(node))
    assigned = {each.id for each in parts if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    declared = {name for each in parts if isinstance(each, ast.Global) for name in each.names}
    return (assigned | {each.arg for each in node.args.args}) - declared


class _Function:
    def __init__(
        self, name: str, node: ast.FunctionDef, constants: Mapping[str, int], variables: set[str], is_foreign: bool
    ) -> None:
        self.called: dict[str, int] = {}  # with the number of arguments
        self._name, self._node, self._constants, self._globals = name, node, constants, variables
        self._is_foreign = is_foreign
        if not is_foreign:  # as in Python; generated code assigns globals without saying so
            self._globals = variables - _locals_of(node)
        self._suffix = _WATCHED if name.endswith(_WATCHED) else ""
        self._locals: dict[str, None] = {}
        self._loops = 0
        self._exits: list[str] = []
        self._size = 0  # of the code since the last loop began

    def text(self) -> str:
        parameters = [each.arg for each in self._node.args.args]
        body = self._metered(self._node.body)
        head = [f"(param ${name} i64)" for name in parameters]
        head += ["(result i64)", *(f"(local ${name} i64)" for name in self._locals if name not in parameters)]
        return f"(func ${self._name} {' '.join(head)}\n{body} {_ZERO})"

    def _metered(self, statements: list[ast.stmt]) -> str:
        outer, self._size = self._size, 4
        body, size, self._size = self._block(statements), self._size, outer
        return f"(global.set $fuel (i64.sub (global.get $fuel) (i64.const {min(size, 200 + size // 4)})))\n{body}"

    def _block(self, statements: list[ast.stmt]) -> str:
        return "\n".join(map(self._statement, statements))

    def _statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign(targets=[ast.Name(name)], value=value):
                return self._set(name, self._value(value))
            case ast.AugAssign(target=ast.Name(name), op=op, value=value):
                return self._set(name, self._value(ast.BinOp(ast.Name(name), op, value)))
            case ast.If(test, body, otherwise):
                return f"(if {self._test(test)} (then {self._block(body)}) (else {self._block(otherwise)}))"
            case ast.While(test, body, []):
                return self._loop(self._test(test), "", body)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*first, stop]), body, []):
                (start,) = first or [ast.Constant(0)]
                at, end = f"at.{self._loops}", f"end.{self._loops}"
                before = self._set(at, self._value(start)) + self._set(end, self._value(stop))
                step = self._set(name, f"(local.get ${at})") + self._set(
                    at, f"(i64.add (local.get ${at}) (i64.const 1))"
                )
                return before + self._loop(f"(i64.lt_s (local.get ${at}) (local.get ${end}))", step, body)
            case ast.Break():
                return f"(br {self._exits[-1]})"
            case ast.Return(value):
                return f"(return {self._value(value) if value else _ZERO})"
            case ast.Expr(ast.Call() as call):
                return self._effect(call)
            case ast.Pass() | ast.Global() | ast.Expr(ast.Constant()):
                return ""
        raise SyntaxError(f"line {node.lineno} is not in the small language")

    def _loop(self, test: str, step: str, body: list[ast.stmt]) -> str:
        self._loops += 1
        label = f"$loop.{self._loops}"
        self._exits.append(f"{label}.out")
        inside, leave = self._metered(body), self._exits.pop()
        if self._is_foreign:
            inside += f"(if (i64.lt_s (global.get $fuel) (i64.const {-_OVERDRAFT})) (then unreachable))"
        return f"(block {leave} (loop {label} (br_if {leave} (i32.eqz {test})) {step} {inside} (br {label})))"

    def _set(self, name: str, value: str) -> str:
        if name in self._globals:
            return f"(global.set ${name} {value})"
        self._locals[name] = None
        return f"(local.set ${name} {value})"

    def _effect(self, node: ast.Call) -> str:
        match node:
            case ast.Call(ast.Name("set32"), arguments) if self._suffix:
                return f"(drop {self._call('poke', arguments)})"
            case ast.Call(ast.Name(name), [address, value]) if name in _STORES:
                return f"({_STORES[name]} {self._address(address)} {self._value(value)})"
            case ast.Call(ast.Name("copy"), arguments):
                return f"(memory.copy {' '.join(map(self._address, arguments))})"
            case ast.Call(ast.Name("clear"), [address, size]):
                return f"(memory.fill {self._address(address)} (i32.const 0) {self._address(size)})"
            case ast.Call(ast.Name("give_up")):
                return "unreachable"
        return f"(drop {self._value(node)})"

    def _call(self, name: str, arguments: list[ast.expr]) -> str:
        self.called[name] = len(arguments)
        return f"(call ${name} {' '.join(map(self._value, arguments))})"

    def _address(self, node: ast.expr) -> str:
        return f"(i32.wrap_i64 {self._value(node)})"

    def _value(self, node: ast.expr) -> str:
        self._size += 1
        match node:
            case ast.Constant(int(value)):
                if self._is_foreign and value >= WIDE:
                    raise Unsupported("a number is too large")
                return f"(i64.const {int(value)})"
            case ast.Name(name):
                if name.isupper():
                    return f"(i64.const {self._constants[name]})"
                if name in self._globals:
                    return f"(global.get ${name})"
                self._locals[name] = None
                return f"(local.get ${name})"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(i64.sub {_ZERO} {self._value(operand)})"
            case ast.BinOp(left, op, right):
                return f"(i64.{_ARITHMETIC[type(op)]} {self._value(left)} {self._value(right)})"
            case ast.IfExp(test, then, otherwise):
                return (
                    f"(if (result i64) {self._test(test)} (then {self._value(then)}) (else {self._value(otherwise)}))"
                )
            case ast.Call(ast.Name("watched"), [ast.Call(ast.Name(name), arguments)]):
                return self._call(name + _WATCHED, arguments)
            case ast.Call(ast.Name("i32"), arguments) if self._suffix:
                return self._call("peek", arguments)
            case ast.Call(ast.Name(name), [address]) if name in _LOADS:
                return f"({_LOADS[name]} {self._address(address)})"
            case ast.Call(ast.Name(name), arguments):
                return self._call(name + self._suffix, arguments)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return f"(i64.extend_i32_u {self._test(node)})"
        raise SyntaxError(f"line {node.lineno} is not in the small language")

    def _test(self, node: ast.expr) -> str:
        match node:
            case ast.Compare(left, [op], [right]):
                return f"(i64.{_COMPARISONS[type(op)]} {self._value(left)} {self._value(right)})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"(i32.eqz {self._test(operand)})"
            case ast.BoolOp(op, parts):
                decided, flip = ("(i32.const 0)", "i32.eqz") if isinstance(op, ast.And) else ("(i32.const 1)", "")
                early = " ".join(f"{decided} {self._test(part)} {flip} br_if 0 drop" for part in parts[:-1])
                return f"(block (result i32) {early} {self._test(parts[-1])})"
        return f"(i64.ne {self._value(node)} {_ZERO})"

"""Writes kernels out as C, word for word. The compiler does the optimising.

The result is one function that MicroPython can call as it calls any viper function. Its first
argument is the number of a kernel, and the rest are that kernel's.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from mcuchess.toolchain.flatten import flatten
from mcuchess.toolchain.inline import size
from mcuchess.toolchain.kernels import (
    Kernel,
    callee,
    hint_of,
    range_of,
    reachable,
    unrolled_values,
    walk,
)

_PRELUDE = Path(__file__).with_name("prelude.h")
# Folders of other bodies, each in a file with its kernel's name, and the macros that choose them.
_OTHER_BODIES = {"sse2": "__SSE2__", "dsp": "__ARM_FEATURE_DSP"}
_FUNCTIONS = {ast.FloorDiv: "quotient", ast.Mod: "modulo", ast.LShift: "left", ast.RShift: "right"}
_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: "&&", ast.Or: "||",
}  # fmt: skip
_ALWAYS_INLINED = 16  # operations; when it optimises for size, LLVM would call even these
_RESULTS = {"": "NOTHING", "bool": "BOOL", "int": "INT"}


def translate(entries: list[str], kernels: dict[str, Kernel]) -> str:
    lines = [_PRELUDE.read_text()]
    for name in reachable(entries, kernels):
        lines += _function(kernels[name])
    most = max(len(kernels[name].parameters) for name in entries)
    lines.append(f"ENTRY({most + 1}) {{")
    for number, name in enumerate(entries):
        kinds = enumerate(kernels[name].parameters.values(), 1)
        arguments = ", ".join("!!" * (kind == "bool") + f"given[{at}]" for at, kind in kinds)
        result = _RESULTS[kernels[name].result]
        lines.append(f"CASE({number}, {result}, {_kernel_name(name)}({arguments}))")
    return "\n".join([*lines, "NO_SUCH_KERNEL }", ""])


def _kernel_name(name: str) -> str:
    return "k_" + name.replace(".", "$")


def _function(kernel: Kernel) -> Iterator[str]:
    body = flatten(kernel.body)
    targets = [node.targets[0] for node in walk(body) if isinstance(node, ast.Assign)]
    targets += [node.target for node in walk(body) if isinstance(node, ast.For)]
    assigned = dict.fromkeys(target.id for target in targets if isinstance(target, ast.Name))

    # Numbered by first use, so that the same kernel always gives the same text.
    writer = _Writer({name: f"v{n}" for n, name in enumerate(kernel.parameters | assigned)})
    parameters = ", ".join(f"word {writer.names[name]}" for name in kernel.parameters)
    kind = "INLINE" if size(kernel.body) <= _ALWAYS_INLINED else "static"
    kind = kernel.hint.upper() or kind
    yield f"{kind} word {_kernel_name(kernel.name)}({parameters or 'void'}) {{"
    yield from _other_bodies(kernel, writer.names)
    yield from (
        f"word {writer.names[one]} = 0;" for one in assigned if one not in kernel.parameters
    )
    yield from writer.block(body)
    yield "return 0; }"


def _other_bodies(kernel: Kernel, names: dict[str, str]) -> Iterator[str]:
    """They can use the kernel's parameters and its module's constants by name."""
    for folder, macro in _OTHER_BODIES.items():
        if (path := Path(__file__).with_name(folder) / f"{kernel.name}.c").exists():
            known = {name: f"((word){value})" for name, value in kernel.constants.items()}
            known |= {name: names[name] for name in kernel.parameters}
            body = "".join(known.get(part, part) for part in re.split(r"(\w+)", path.read_text()))
            yield from [f"#ifdef {macro}", "{", body, "}", "#endif"]


class _Writer:
    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    def block(self, statements: list[ast.stmt]) -> Iterator[str]:
        for statement in statements:
            yield from self._statement(statement)

    def _statement(self, node: ast.stmt) -> Iterator[str]:
        say = self._expression
        match node:
            case ast.Assign([ast.Subscript() as item], value):
                yield f"{self._item(item)} = {say(value)};"
            case ast.Assign([target], value):
                yield f"{say(target)} = {say(value)};"
            case ast.Expr(value):
                yield f"{say(value)};"
            case ast.Return(result):
                yield f"return {say(result) if result else 0};"
            case ast.Break() | ast.Continue():
                yield f"{ast.unparse(node)};"
            case ast.If(test, body, orelse):
                condition = f"{hint_of(node).upper()}({say(test)})"
                yield from [f"if ({condition}) {{", *self.block(body), "} else {"]
                yield from [*self.block(orelse), "}"]
            case ast.While(test, body):
                yield from [f"while ({say(test)}) {{", *self.block(body), "}"]
            case ast.For(counter, _, body):
                start, end, step = map(say, range_of(node))
                if unrolled_values(node) or hint_of(node):
                    yield "UNROLLED"
                going = f"{step} > 0 ? at < end : at > end"
                yield f"for (word at = {start}, end = {end}; {going}; at += {step}) {{"
                yield from [f"{say(counter)} = at;", *self.block(body), "}"]

    def _item(self, node: ast.Subscript) -> str:
        assert isinstance(node.value, ast.Call)
        address, index = self._expression(node.value.args[0]), self._expression(node.slice)
        return f"(({ast.unparse(node.value.func)}){address})[{index}]"

    def _expression(self, node: ast.expr) -> str:
        say = self._expression
        match node:
            case ast.Name(name):
                return self.names[name]
            case ast.Constant(int(value)):
                return f"((word){value})"
            case ast.Subscript():
                return f"((word){self._item(node)})"
            case ast.BinOp(left, operator, right) if type(operator) in _FUNCTIONS:
                return f"{_FUNCTIONS[type(operator)]}({say(left)}, {say(right)})"
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return f"({say(left)} {_SIGNS[type(sign)]} {say(right)})"
            case ast.BoolOp(joint, operands):
                return "(" + f" {_SIGNS[type(joint)]} ".join(map(say, operands)) + ")"
            case ast.UnaryOp(_, operand):
                return f"(!{say(operand)})"
            case ast.IfExp(test, body, orelse):
                return f"({say(test)} ? {say(body)} : {say(orelse)})"
        assert isinstance(node, ast.Call)
        return f"{_kernel_name(callee(node))}({', '.join(map(say, node.args))})"

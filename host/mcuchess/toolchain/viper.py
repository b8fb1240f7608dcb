"""Writes an inlined kernel back as viper, bent to suit its code generator."""

import ast
from collections import Counter

from mcuchess.toolchain import registers
from mcuchess.toolchain.flatten import Block, fresh, negated
from mcuchess.toolchain.inline import Once, assigned, substitute
from mcuchess.toolchain.kernels import Kernel, assign, binary, call, callee, name, range_of, walk

_HELD_INDEXES = range(256)


def function_name(kernel: str) -> str:
    """What a module calls another module's kernel."""
    return "_" + kernel.replace(".", "_")


def write(kernel: Kernel) -> str:
    kernel = Kernel(kernel.name, kernel.source, kernel.parameters, kernel.result, _hoist(kernel))
    return _Writer(kernel).function()


def _hoist(kernel: Kernel) -> Block:
    """Work out each `parameter + constant` once: inlined kernels all find the same regions."""
    body, counts = kernel.body, assigned(kernel.body)

    def is_fixed(value: ast.expr) -> bool:
        match value:
            case ast.BinOp(ast.Name(base), ast.Add(), ast.Constant()) | ast.Name(base):
                return base in kernel.parameters and not counts[base]
        return False

    while fixed := {
        node.targets[0].id: node.value
        for node in walk(body)
        if isinstance(node, ast.Assign)
        and isinstance(node.targets[0], ast.Name)
        and node.targets[0].id not in kernel.parameters
        and counts[node.targets[0].id] == 1
        and is_fixed(node.value)
    }:
        body = substitute(_without(body, set(fixed)), fixed)

    sums = [node for node in walk(body) if isinstance(node, ast.BinOp) and is_fixed(node)]
    uses = Counter(map(ast.dump, sums))
    looped = {ast.dump(node) for node in _in_loops(body) if isinstance(node, ast.BinOp)}
    shared = {key: node for node in sums if uses[key := ast.dump(node)] > 2 or key in looped}
    names = {key: fresh("region") for key in shared}

    class Sharer(ast.NodeTransformer):
        def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
            held = is_fixed(node) and names.get(ast.dump(node))
            return name(held) if held else self.generic_visit(node)

    return [assign(names[key], shared[key]) for key in shared] + list(map(Sharer().visit, body))


def _without(block: Block, variables: set[str]) -> Block:
    """The block, less its assignments to these."""
    for node in block:
        if isinstance(node, ast.If | ast.While | ast.For):
            node.body, node.orelse = (
                _without(node.body, variables),
                _without(node.orelse, variables),
            )
    return [
        node
        for node in block
        if not (isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in variables)
    ]


def _in_loops(block: Block) -> list[ast.AST]:
    loops = [node for node in walk(block) if isinstance(node, ast.While | ast.For)]
    return list(walk(loop for loop in loops if not isinstance(loop, Once)))


def _without_offset(index: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    match index:
        case ast.BinOp(rest, ast.Add(), ast.Constant(int(offset))) if 0 <= offset < 32:
            return rest, ast.Constant(offset)
    return None


class _Writer:
    """A local keeps the type that its parameter has, and casts, which cost nothing, hide that."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._places = registers.places(kernel)
        self._types = dict(enumerate(kernel.parameters.values()))
        # A kernel that is called in a loop is looked up once.
        self._held = {one: None for node in _in_loops(kernel.body) if (one := callee(node))}

    def function(self) -> str:
        kernel = self._kernel
        signature = ", ".join(f"v{place}: {kind}" for place, kind in self._types.items())
        lines = [f"v{place} = 0" for place in range(len(self._types), 2)]  # claims the registers
        for place, parameter in enumerate(kernel.parameters):
            if self._places[parameter] != place:
                lines.append(f"v{self._places[parameter]} = int(v{place})")
        lines += [f"f{function_name(one)} = {self._global(one)}" for one in self._held]
        lines += ast.unparse(ast.Module(self._block(kernel.body), [])).splitlines()
        result = f" -> {kernel.result}" if kernel.result else ""
        head = f"@micropython.viper\ndef {kernel.source.name}({signature}){result}:\n"
        return head + "".join(f"    {line}\n" for line in lines)

    def _global(self, called: str) -> str:
        home, _, function = called.rpartition(".")
        return function if home == self._kernel.module else function_name(called)

    def _block(self, block: Block) -> Block:
        return [new for node in block for new in self._statement(node)] or [ast.Pass()]

    def _statement(self, node: ast.stmt) -> Block:
        match node:
            case ast.Assign([ast.Name(variable)], ast.Name(other)):
                if self._places[variable] == self._places[other]:
                    return []
        match node:
            case ast.Assign([ast.Name(variable)], value):
                return [self._set(variable, self._value(value))]
            case ast.Assign([item], value):
                return [assign(self._value(item), self._value(value))]
            case ast.Expr(ast.Call() as made):
                return [ast.Expr(self._call(made))]
            case ast.Return(ast.expr() as value):
                return [ast.Return(call(self._kernel.result, self._value(value)))]
            case ast.If(test, body, orelse):
                return [ast.If(self._test(test), self._block(body), orelse and self._block(orelse))]
            case ast.While(test, body, orelse):
                ending = orelse and self._block(orelse)
                return [ast.While(self._test(test), self._block(body), ending)]
            case ast.For(ast.Name(counter), _, body, orelse):
                place = self._places[counter]
                limits = call("range", *map(self._value, range_of(node)))
                inner, local = self._block(body), f"v{place}"
                if self._types.get(place, "int") != "int":  # the loop itself cannot cast
                    inner, local = [self._set(counter, name("counter")), *inner], "counter"
                return [
                    ast.For(name(local), limits, inner, orelse and self._block(orelse), lineno=0)
                ]
        return [node]

    def _set(self, variable: str, value: ast.expr) -> ast.stmt:
        place = self._places[variable]
        kind = self._types.get(place, "int")
        return assign(f"v{place}", value if kind == "int" else call(kind, value))

    def _call(self, node: ast.Call) -> ast.expr:
        called = callee(node)
        function = f"f{function_name(called)}" if called in self._held else self._global(called)
        return call(function, *map(self._value, node.args))

    def _value(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(variable):
                place = self._places[variable]
                local = name(f"v{place}")
                return local if self._types.get(place, "int") == "int" else call("int", local)
            case ast.BinOp(left, operator, right):
                return ast.BinOp(self._value(left), operator, self._value(right))
            case ast.IfExp(test, body, orelse):
                return ast.IfExp(self._test(test), self._value(body), self._value(orelse))
            case ast.Subscript(ast.Call(ast.Name(width), [address]), index):
                if width == "ptr8" and (split := _without_offset(index)):
                    # An instruction holds a small offset for nothing.
                    address, index = ast.BinOp(address, ast.Add(), split[0]), split[1]
                elif isinstance(index, ast.Constant) and index.value not in _HELD_INDEXES:
                    # For the Xtensa, mpy-cross loads a larger one over the address itself.
                    offset = binary(index, ast.Mult(), ast.Constant(int(width[3:]) // 8))
                    address, index = binary(address, ast.Add(), offset), ast.Constant(0)
                return ast.Subscript(call(width, self._value(address)), self._value(index))
            case ast.Call():
                return call("int", self._call(node))
        return node

    def _test(self, node: ast.expr) -> ast.expr:
        """Viper makes a comparison into a value before it branches, so `a ^ b` beats `a != b`."""
        match node:
            case ast.Compare(left, [ast.NotEq()], [right]):
                return self._value(binary(left, ast.BitXor(), right))
            case ast.Compare(left, [ast.Eq()], [right]):
                return negated(self._value(binary(left, ast.BitXor(), right)))
            case ast.Compare(left, operators, [right]):
                return ast.Compare(self._value(left), operators, [self._value(right)])
            case ast.UnaryOp(_, operand):
                return negated(self._test(operand))
            case ast.BoolOp(operator, operands):
                return ast.BoolOp(operator, [self._test(operand) for operand in operands])
            case ast.IfExp(test, ast.Constant(one), ast.Constant(other)) if bool(one) != bool(
                other
            ):
                return self._test(test if one else negated(test))
            case ast.IfExp(test, ast.Constant(settled), rest):
                joint, test = (ast.Or(), test) if settled else (ast.And(), negated(test))
                return self._test(ast.BoolOp(joint, [test, rest]))
            case ast.IfExp(test, rest, ast.Constant() as constant):
                return self._test(ast.IfExp(negated(test), constant, rest))
        return self._value(node)

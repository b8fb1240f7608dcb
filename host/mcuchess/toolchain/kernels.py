"""Reads the viper kernels into one small language, which both builds start from.

A kernel is a module's viper function whose parameters are all `int`, `bool` or pointers. One with
a parameter that is not annotated takes objects, and is left to mpy-cross as it is.

The language is Python's own syntax tree, cut down. Every value is a machine word, and a memory
access names its width: `ptr8(address)[index]`. Comparisons, `and`, `or` and `not` stand only in
conditions. A call names a kernel as `module.function`. Anything else is refused, by file and line.
"""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from mcuchess.toolchain import sources
from mcuchess.toolchain.fold import Constants
from mcuchess.toolchain.sources import Module, Modules

POINTERS = ("ptr8", "ptr16", "ptr32")
_TYPES = ("int", "bool", *POINTERS)
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.LShift, ast.RShift)
_BITWISE = (ast.BitAnd, ast.BitOr, ast.BitXor)
_COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_SMALL = range(-(1 << 30), 1 << 30)  # mpy-cross makes an object of any other constant
_MOST_UNROLLED = 16


@dataclass
class Kernel:
    name: str  # module.function
    source: ast.FunctionDef
    parameters: dict[str, str]  # and their types
    result: str  # its type; empty if there is none
    body: list[ast.stmt]
    hint: str = ""  # to the compiler
    constants: dict[str, int] = field(default_factory=dict)  # its module's

    @property
    def module(self) -> str:
        return self.name.rpartition(".")[0]


def read(modules: Modules) -> dict[str, Kernel]:
    kernels = {
        f"{name}.{node.name}": _declare(module, node)
        for name, module in modules.items()
        for node in module.tree.body
        if sources.is_viper(node) and all(parameter.annotation for parameter in node.args.args)
    }
    constants = Constants(modules)
    bound = {name: sources.bindings(modules[name], modules) for name in _homes(kernels.values())}
    for kernel in kernels.values():
        reader = _Reader(kernel, modules[kernel.module], bound[kernel.module], constants, kernels)
        kernel.body = reader.block(kernel.source.body)
        kernel.constants = constants.of(kernel.module)
    for kernel in kernels.values():
        if kernel.name in reachable(calls(kernel.body), kernels):
            raise modules[kernel.module].refuse(kernel.source, "a kernel may not call itself")
    return kernels


def _homes(kernels: Iterable[Kernel]) -> set[str]:
    return {kernel.module for kernel in kernels}


def _declare(module: Module, node: ast.FunctionDef) -> Kernel:
    given = node.args
    if given.defaults or given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        raise module.refuse(node, "a kernel takes plain parameters only")
    parameters = {one.arg: ast.unparse(one.annotation or one) for one in given.args}
    result = ast.unparse(node.returns) if node.returns else ""
    if result not in ("", "int", "bool") or not set(parameters.values()) <= set(_TYPES):
        raise module.refuse(node, "a kernel takes int, bool and pointers, and gives int or bool")
    hint = _hint_at(module, node.decorator_list[0], "inline", "noinline")
    return Kernel(f"{module.name}.{node.name}", node, parameters, result, [], hint)


def _hint_at(module: Module, node: ast.stmt | ast.expr, *known: str) -> str:
    """The comment on a decorator or a statement's head, if it is one of these hints."""
    end = node.body[0].lineno - 1 if isinstance(node, ast.If | ast.For) else node.lineno
    lines = module.text.split("\n")[node.lineno - 1 : end]
    comments = (line.partition("  # ")[2] for line in lines)
    return next((comment for comment in comments if comment in known), "")


def hint_of(node: ast.stmt) -> str:
    return getattr(node, "hint", "")


def hinted(node: ast.stmt, hint: str) -> ast.stmt:
    vars(node)["hint"] = hint
    return node


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield from ast.walk(node)


def callee(node: ast.AST | None) -> str:
    """The kernel that this node calls, if it is such a call."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and "." in node.func.id:
        return node.func.id
    return ""


def calls(nodes: Iterable[ast.AST]) -> list[str]:
    return [name for node in walk(nodes) if (name := callee(node))]


def reachable(names: Iterable[str], kernels: dict[str, Kernel]) -> list[str]:
    """These kernels and all that they call, each after those that it calls."""
    order: list[str] = []
    seen: set[str] = set()

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for inner in calls(kernels[name].body):
                visit(inner)
            order.append(name)

    for name in names:
        visit(name)
    return order


def entries(modules: Modules, kernels: dict[str, Kernel]) -> list[str]:
    """The kernels that other code uses."""
    own = {kernel.source for kernel in kernels.values()}
    used = set()
    for module in modules.values():
        bound = sources.bindings(module, modules)
        for statement in module.tree.body:
            if statement not in own:
                nodes = sources.running(statement)
                used |= {".".join(sources.resolve(node, module, bound)) for node in nodes}
    return [name for name in kernels if name in used]


def unrolled_values(loop: ast.For) -> range | None:
    """Both builds write out a loop of one assignment that runs a few times, known in advance."""
    limits = [one.value for one in range_of(loop) if isinstance(one, ast.Constant)]
    if len(limits) < 3 or len(loop.body) > 1 or not isinstance(loop.body[0], ast.Assign):
        return None
    values = range(*limits)  # type: ignore[arg-type]
    plain = not calls(loop.body) and isinstance(loop.body[0].targets[0], ast.Subscript)
    return values if plain and 0 < len(values) <= _MOST_UNROLLED else None


def range_of(loop: ast.For) -> list[ast.expr]:
    """Start, end and step."""
    assert isinstance(loop.iter, ast.Call)
    return loop.iter.args


def name(text: str) -> ast.Name:
    return ast.Name(text, ast.Load())


def call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(name(function), list(arguments), [])


def assign(target: str | ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([name(target) if isinstance(target, str) else target], value, lineno=0)


def binary(left: ast.expr, operator: ast.operator, right: ast.expr) -> ast.expr:
    """The operation, or something simpler that gives the same on every word size."""
    whole = ast.BinOp(left, operator, right)
    match left, operator, right:
        case ast.Constant(), ast.FloorDiv() | ast.Mod(), ast.Constant(0):
            return whole
        case ast.Constant(), ast.LShift() | ast.RShift(), ast.Constant(n) if n not in range(32):
            return whole
        case ast.Constant(), _, ast.Constant():
            value = eval(ast.unparse(whole))
            return ast.Constant(value) if value in _SMALL else whole
        case _, ast.Add() | ast.Sub() | ast.BitOr() | ast.BitXor() | ast.LShift(), ast.Constant(0):
            return left
        case ast.Constant(0), ast.Add() | ast.BitOr(), _:
            return right
        case _, ast.Mult(), ast.Constant(int(n)) if n > 0 and n.bit_count() == 1:
            return binary(left, ast.LShift(), ast.Constant(n.bit_length() - 1))
        case _, ast.FloorDiv(), ast.Constant(int(n)) if n > 0 and n.bit_count() == 1:
            return ast.BinOp(left, ast.RShift(), ast.Constant(n.bit_length() - 1))
        case ast.BinOp(base, ast.Add(), ast.Constant() as k), ast.Add() | ast.Sub(), ast.Constant():
            if isinstance(offset := binary(k, operator, right), ast.Constant):
                return binary(base, ast.Add(), offset)
    return whole


class _Reader:
    """Checks one kernel's types as viper does, and drops them."""

    def __init__(
        self,
        kernel: Kernel,
        module: Module,
        bound: dict[str, tuple[str, str]],
        constants: Constants,
        kernels: dict[str, Kernel],
    ) -> None:
        self._kernel, self._constants, self._kernels = kernel, constants, kernels
        self._module, self._refuse = module, module.refuse
        self._resolve: Callable[[ast.AST], tuple[str, str]]
        self._resolve = lambda node: sources.resolve(node, module, bound)
        self._types = dict(kernel.parameters)

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for old in statements for new in self._statement(old)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Expr(ast.Constant(str())) | ast.Pass():
                return []
            case ast.Break() | ast.Continue():
                return [type(node)()]
            case ast.Expr(ast.Call() as inner):
                return [ast.Expr(self._call(inner)[0])]
            case ast.Return(None) if not self._kernel.result:
                return [ast.Return(None)]
            case ast.Return(ast.expr() as value) if self._kernel.result:
                return [ast.Return(self._typed(value, self._kernel.result))]
            case ast.Assign(targets, value):
                return self._assign(targets, value)
            case ast.AugAssign(target, operator, value):
                return self._assign(
                    [target], ast.copy_location(ast.BinOp(target, operator, value), node)
                )
            case ast.If(test, body, orelse):
                branch = ast.If(self._condition(test), self.block(body), self.block(orelse))
                return [hinted(branch, _hint_at(self._module, node, "likely", "unlikely"))]
            case ast.While(test, body, []):
                return [ast.While(self._condition(test), self.block(body), [])]
            case ast.For(ast.Name() as target, ast.Call(ast.Name("range"), limits, []), body, []):
                loop = self._loop(target, limits, body)
                return [hinted(loop, _hint_at(self._module, node, "unroll"))]
        raise self._refuse(node, f"a kernel cannot have `{ast.unparse(node).splitlines()[0]}`")

    def _loop(self, target: ast.Name, limits: list[ast.expr], body: list[ast.stmt]) -> ast.For:
        given = [self._typed(limit, "int") for limit in limits]
        given = [ast.Constant(0), *given] if len(given) == 1 else given
        start, end, step = [*given, ast.Constant(1)][:3]
        if not isinstance(step, ast.Constant) or not step.value:
            raise self._refuse(target, "a range's step must be a constant, and not 0")
        counter = self._target(target, "int")
        return ast.For(counter, call("range", start, end, step), self.block(body), [], lineno=0)

    def _assign(self, targets: list[ast.expr], source: ast.expr) -> list[ast.stmt]:
        value, kind = self._value(source)
        steps: list[ast.stmt] = []
        if len(targets) > 1 and not isinstance(value, ast.Constant):
            held = f"held_{source.lineno}"
            steps, value = [assign(held, value)], name(held)
        return steps + [assign(self._target(target, kind), value) for target in targets]

    def _target(self, node: ast.expr, kind: str) -> ast.expr:
        if isinstance(node, ast.Name):
            if self._types.setdefault(node.id, kind) != kind:
                raise self._refuse(node, f"{node.id} is {self._types[node.id]}, not {kind}")
            return name(node.id)
        if not isinstance(node, ast.Subscript) or kind not in ("int", "bool"):
            raise self._refuse(node, "only a name can be assigned, or a number to an item")
        item = self._value(node)[0]
        if not all(map(self._is_pure, calls([item]))):
            raise self._refuse(node, "a kernel that stores cannot be called to choose an item")
        return item

    def _is_pure(self, called: str) -> bool:
        """Whether the kernel plainly stores nothing and calls nothing."""
        return not any(
            (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
            or (isinstance(node, ast.Call) and ast.unparse(node.func) not in _TYPES)
            for node in ast.walk(self._kernels[called].source)
        )

    def _typed(self, node: ast.expr, wanted: str) -> ast.expr:
        value, kind = self._value(node)
        if kind != wanted:
            raise self._refuse(node, f"`{ast.unparse(node)}` is {kind}, not {wanted}")
        return value

    def _value(self, node: ast.expr) -> tuple[ast.expr, str]:
        """The expression as a word, and its viper type."""
        match node:
            case ast.Name(local) if local in self._types:
                return name(local), self._types[local]
            case ast.Constant(bool(value)):
                return ast.Constant(int(value)), "bool"
            case ast.Constant(int(value)) if value in _SMALL:
                return ast.Constant(value), "int"
            case ast.Name(known) if known in self._constants.of(self._kernel.module):
                number = self._constants.of(self._kernel.module)[known]
                return self._value(ast.copy_location(ast.Constant(number), node))
            case ast.UnaryOp(ast.USub(), operand):
                return binary(ast.Constant(0), ast.Sub(), self._typed(operand, "int")), "int"
            case ast.UnaryOp(ast.Invert(), operand):
                return binary(self._typed(operand, "int"), ast.BitXor(), ast.Constant(-1)), "int"
            case ast.BinOp(left, operator, right) if isinstance(operator, _OPERATORS + _BITWISE):
                count = self._typed(right, "int")
                shifts = isinstance(operator, ast.LShift | ast.RShift)
                if shifts and isinstance(count, ast.Constant) and count.value not in range(32):
                    raise self._refuse(node, "chips agree only on shifts by 0 to 31")
                return binary(self._typed(left, "int"), operator, count), "int"
            case ast.Compare():
                return _as_word(self._condition(node)), "bool"
            case ast.BoolOp(_, operands):
                for operand in operands:  # `2 and 3` is 3, which C does not say
                    self._typed(operand, "bool")
                return _as_word(self._condition(node)), "bool"
            case ast.IfExp(test, body, orelse):
                value_if, kind = self._value(body)
                return ast.IfExp(self._condition(test), value_if, self._typed(orelse, kind)), kind
            case ast.Subscript(pointer, index):
                address, kind = self._value(pointer)
                if kind in POINTERS:
                    return ast.Subscript(call(kind, address), self._typed(index, "int")), "int"
            case ast.Call(ast.Name(cast), [inner], []) if cast in _TYPES:
                word, kind = self._operand(inner)
                if cast != "bool" or kind == "bool":
                    return word, cast
            case ast.Call():
                self._call(node)
                raise self._refuse(node, "a call gives an object: put int() or bool() round it")
        raise self._refuse(node, f"a kernel cannot have `{ast.unparse(node)}`")

    def _operand(self, node: ast.expr) -> tuple[ast.expr, str]:
        """As `_value`, where the object that a call gives will do too."""
        if not isinstance(node, ast.Call) or ast.unparse(node.func) in _TYPES:
            return self._value(node)
        made, result = self._call(node)
        if not result:
            raise self._refuse(node, f"{ast.unparse(node.func)} gives nothing")
        return made, result

    def _call(self, node: ast.Call) -> tuple[ast.expr, str]:
        called = self._kernels.get(".".join(self._resolve(node.func)))
        if not called:
            raise self._refuse(node, f"{ast.unparse(node.func)} is not a kernel")
        if node.keywords or len(node.args) != len(called.parameters):
            raise self._refuse(node, f"{called.name} takes {len(called.parameters)} arguments")
        arguments = map(self._typed, node.args, called.parameters.values())
        return call(called.name, *arguments), called.result

    def _condition(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.BoolOp(operator, operands):
                return ast.BoolOp(operator, [self._condition(operand) for operand in operands])
            case ast.UnaryOp(ast.Not(), operand):
                return ast.UnaryOp(ast.Not(), self._condition(operand))
            case ast.Compare(first, operators, others):
                terms = [self._typed(term, "int") for term in [first, *others]]
                if calls(terms[1:-1]) or not all(isinstance(op, _COMPARISONS) for op in operators):
                    raise self._refuse(node, f"a kernel cannot have `{ast.unparse(node)}`")
                pairs = zip(terms, operators, terms[1:], strict=False)
                tests: list[ast.expr] = [ast.Compare(a, [op], [b]) for a, op, b in pairs]
                return tests[0] if len(tests) == 1 else ast.BoolOp(ast.And(), tests)
        return self._operand(node)[0]


def _as_word(condition: ast.expr) -> ast.expr:
    return ast.IfExp(condition, ast.Constant(1), ast.Constant(0))

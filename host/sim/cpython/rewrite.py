"""Turns viper functions into Python that gives the same results.

Viper is statically typed: a local is a pointer if it is annotated or assigned as one. That is
enough to find every store, which must be cut to the pointer's width. The checking mode also
sends every load, and every result that can leave 32 bits, through `checking`. The rewritten code
reaches its helpers through the built-in `__viper__`.
"""

import ast

_STORE_MASKS = {"ptr8": 0xFF, "ptr16": 0xFFFF, "ptr32": 0xFFFFFFFF}
_GROWING = (ast.Add, ast.Sub, ast.Mult)
_SHIFTS = (ast.LShift, ast.RShift)


def _helper(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name("__viper__", ast.Load()), name, ast.Load()), [*args], [])


def _name_of(node: ast.expr | None) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _is_viper(function: ast.FunctionDef) -> bool:
    return any(ast.unparse(mark) == "micropython.viper" for mark in function.decorator_list)


class _Plain(ast.NodeTransformer):
    """Rewrites the body of one viper function."""

    def __init__(self) -> None:
        self._pointers: dict[str, str] = {}

    def rewrite(self, function: ast.FunctionDef) -> None:
        casts: list[ast.stmt] = []
        for argument in function.args.args:
            kind = _name_of(argument.annotation)
            if kind in _STORE_MASKS:
                self._pointers[argument.arg] = kind
            if self._needs_cast(kind):
                cast = _helper(kind.replace("int", "integer"), ast.Name(argument.arg, ast.Load()))
                casts.append(ast.Assign([ast.Name(argument.arg, ast.Store())], cast))
        function.body = casts + [self.visit(statement) for statement in function.body]

    def _needs_cast(self, kind: str) -> bool:
        return kind in _STORE_MASKS or kind == "uint"

    def _pointer_kind(self, node: ast.expr) -> str | None:
        if isinstance(node, ast.Call) and _name_of(node.func) in _STORE_MASKS:
            return _name_of(node.func)
        if isinstance(node, ast.IfExp):
            return self._pointer_kind(node.body)
        return self._pointers.get(_name_of(node))

    def _store(self, target: ast.Subscript, mask: int, value: ast.expr) -> ast.stmt:
        return ast.Assign([target], ast.BinOp(value, ast.BitAnd(), ast.Constant(mask)))

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        kind = self._pointer_kind(node.value)
        if len(node.targets) > 1:  # a[i] = b = value: one target at a time
            steps = [ast.Assign([ast.Name("__value", ast.Store())], node.value)]
            steps += [ast.Assign([one], ast.Name("__value", ast.Load())) for one in node.targets]
            body = [self.visit(ast.copy_location(step, node)) for step in steps]
            return ast.copy_location(ast.If(ast.Constant(True), body, []), node)
        target = node.targets[0]
        if isinstance(target, ast.Name):
            if kind:
                self._pointers[target.id] = kind
            else:
                self._pointers.pop(target.id, None)
        stored = self._pointer_kind(target.value) if isinstance(target, ast.Subscript) else None
        self.generic_visit(node)
        if isinstance(target, ast.Subscript) and stored:
            return ast.copy_location(self._store(target, _STORE_MASKS[stored], node.value), node)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        if node.value is None:
            return node
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        if isinstance(node.target, ast.Attribute):
            self.generic_visit(node)
            return node
        current = ast.parse(ast.unparse(node.target), mode="eval").body
        for part in ast.walk(current):
            ast.copy_location(part, node)
        result = ast.copy_location(ast.BinOp(current, node.op, node.value), node)
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], result), node))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        is_address = _name_of(node.func) in ("int", "uint") and self._pointer_kind(node.args[0])
        self.generic_visit(node)
        return ast.copy_location(_helper("Address", node.args[0]), node) if is_address else node


class _Checking(_Plain):
    """Also rewrites whatever could differ between a PC's 64-bit word and a board's 32 bits."""

    def _needs_cast(self, kind: str) -> bool:
        return super()._needs_cast(kind) or kind == "int"

    def _store(self, target: ast.Subscript, mask: int, value: ast.expr) -> ast.stmt:
        return ast.Expr(_helper("store", target.value, target.slice, value, ast.Constant(mask)))

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        is_load = isinstance(node.ctx, ast.Load) and self._pointer_kind(node.value)
        self.generic_visit(node)
        return ast.copy_location(_helper("load", node.value, node.slice), node) if is_load else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, _SHIFTS) and not (
            isinstance(node.right, ast.Constant) and node.right.value in range(32)
        ):
            node.right = _helper("shift_count", node.right)
        if isinstance(node.op, (*_GROWING, ast.LShift)):
            return ast.copy_location(_helper("word", node), node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        call = super().visit_Call(node)
        name = _name_of(node.func)
        if call is not node or name in _STORE_MASKS or name == "uint":
            return call
        if name == "int":
            return ast.copy_location(_helper("integer", *node.args), node)
        node.args = [_helper("boxed", argument) for argument in node.args]
        return node

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        self.generic_visit(node)
        if node.value is not None:
            node.value = ast.copy_location(_helper("boxed", node.value), node)
        return node


def rewrite_viper(tree: ast.Module, checking: bool) -> ast.Module:
    """Rewrite, in place, each function of a module that is marked `@micropython.viper`."""
    kernels = [
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and _is_viper(node)
    ]
    for kernel in kernels:
        (_Checking() if checking else _Plain()).rewrite(kernel)
    return ast.fix_missing_locations(tree) if kernels else tree

"""Turns viper functions into Python that gives the same results.

Viper is statically typed: a local is a pointer if it is annotated or assigned as one. Each such
local `p` gains two companions, so that `p[i]` can become `p__view[p__at + i]`, and a store is cut
to the pointer's width. The checking mode also sends every access, and every result that can leave
32 bits, through `checking`. The new code reaches its helpers through the built-in `__viper__`.
"""

import ast
from typing import Any

_STORE_MASKS = {"ptr8": 0xFF, "ptr16": 0xFFFF, "ptr32": 0xFFFFFFFF}
_GROWING = (ast.Add, ast.Sub, ast.Mult, ast.LShift)
_SHIFTS = (ast.LShift, ast.RShift)


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _helper(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(_load("__viper__"), name, ast.Load()), [*args], [])


def _name_of(node: ast.expr | None) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _is_viper(function: ast.FunctionDef) -> bool:
    return any(ast.unparse(mark) == "micropython.viper" for mark in function.decorator_list)


class _Plain(ast.NodeTransformer):
    """Rewrites the body of one viper function."""

    integer_casts = {"uint": "uinteger"}

    def __init__(self) -> None:
        self._pointers: dict[str, str] = {}

    def rewrite(self, function: ast.FunctionDef) -> None:
        casts: list[ast.stmt] = []
        for argument in function.args.args:
            name, kind = argument.arg, _name_of(argument.annotation)
            if kind in _STORE_MASKS:
                casts.append(self._bind(name, kind, _load(name)))
            elif kind in self.integer_casts:
                casts.append(_assign(name, _helper(self.integer_casts[kind], _load(name))))
        function.body = casts + [self.visit(statement) for statement in function.body]

    def visit(self, node: ast.AST) -> Any:
        return ast.copy_location(super().visit(node), node)

    def _pointer_kind(self, node: ast.expr) -> str | None:
        if isinstance(node, ast.Call) and _name_of(node.func) in _STORE_MASKS:
            return _name_of(node.func)
        if isinstance(node, ast.IfExp):
            return self._pointer_kind(node.body)
        return self._pointers.get(_name_of(node))

    def _cast(self, kind: str, source: ast.expr) -> ast.expr:
        if isinstance(source, ast.Call) and _name_of(source.func) in _STORE_MASKS:
            source = source.args[0]
        return _helper(kind, self.visit(source))

    def _bind(self, name: str, kind: str, source: ast.expr) -> ast.stmt:
        cast = self._cast(kind, source)
        self._pointers[name] = kind
        names: list[ast.expr] = [
            ast.Name(name + end, ast.Store()) for end in ("", "__view", "__at")
        ]
        return ast.Assign([ast.Tuple(names, ast.Store())], cast)

    def _item(self, access: ast.Subscript, kind: str) -> tuple[ast.expr, ast.expr]:
        """The view, and the index in it, that `pointer[index]` means."""
        view: ast.expr
        at: ast.expr
        if name := _name_of(access.value):
            view, at = _load(name + "__view"), _load(name + "__at")
        else:
            cast = ast.NamedExpr(ast.Name("__cast", ast.Store()), self._cast(kind, access.value))
            view = ast.Subscript(cast, ast.Constant(1), ast.Load())
            at = ast.Subscript(_load("__cast"), ast.Constant(2), ast.Load())
        return view, ast.BinOp(at, ast.Add(), self.visit(access.slice))

    def _load_item(self, view: ast.expr, index: ast.expr) -> ast.expr:
        return ast.Subscript(view, index, ast.Load())

    def _store_item(self, view: ast.expr, index: ast.expr, value: ast.expr, mask: int) -> ast.stmt:
        cut = ast.BinOp(value, ast.BitAnd(), ast.Constant(mask))
        return ast.Assign([ast.Subscript(view, index, ast.Store())], cut)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        kind = self._pointer_kind(node.value)
        if not kind:
            return self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            raise SyntaxError(
                f"line {node.lineno}: store through a pointer in a statement of its own"
            )
        return self._load_item(*self._item(node, kind))

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        target = node.targets[0]
        if len(node.targets) > 1:  # a[i] = b = value
            return self._in_steps(node, [node.value], [(one, 0) for one in node.targets])
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):  # a, b = b, a
            targets = [(one, number) for number, one in enumerate(target.elts)]
            return self._in_steps(node, node.value.elts, targets)
        if isinstance(target, ast.Subscript) and (kind := self._pointer_kind(target.value)):
            value = self.visit(node.value)
            return self._store_item(*self._item(target, kind), value, _STORE_MASKS[kind])
        if isinstance(target, ast.Name) and (kind := self._pointer_kind(node.value)):
            return self._bind(target.id, kind, node.value)
        self.generic_visit(node)
        self._pointers.pop(_name_of(target), None)
        return node

    def _in_steps(
        self, node: ast.Assign, values: list[ast.expr], targets: list[tuple[ast.expr, int]]
    ) -> ast.stmt:
        """Work out all the values, then give each target the one with its number."""
        steps = [_assign(f"__value{number}", value) for number, value in enumerate(values)]
        steps += [ast.Assign([target], _load(f"__value{number}")) for target, number in targets]
        body = [self.visit(ast.copy_location(step, node)) for step in steps]
        return ast.If(ast.Constant(True), body, [])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return node
        return self.visit_Assign(ast.Assign([node.target], node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if isinstance(node.target, ast.Attribute):
            return self.generic_visit(node)
        current = ast.parse(ast.unparse(node.target), mode="eval").body
        for part in ast.walk(current):
            ast.copy_location(part, node)
        return self.visit_Assign(ast.Assign([node.target], ast.BinOp(current, node.op, node.value)))


class _Checking(_Plain):
    """Also rewrites whatever could differ between a PC's 64-bit word and a board's 32 bits."""

    integer_casts = {"uint": "uinteger", "int": "integer"}

    def _load_item(self, view: ast.expr, index: ast.expr) -> ast.expr:
        return _helper("load", view, index)

    def _store_item(self, view: ast.expr, index: ast.expr, value: ast.expr, mask: int) -> ast.stmt:
        return ast.Expr(_helper("store", view, index, value, ast.Constant(mask)))

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        plainly_small = isinstance(node.right, ast.Constant) and node.right.value in range(32)
        if isinstance(node.op, _SHIFTS) and not plainly_small:
            node.right = _helper("shift_count", node.right)
        return _helper("word", node) if isinstance(node.op, _GROWING) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = _name_of(node.func)
        self.generic_visit(node)
        if name in self.integer_casts:
            return _helper(self.integer_casts[name], *node.args)
        node.args = [_helper("boxed", argument) for argument in node.args]
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        value = node.value and _helper("boxed", self.visit(node.value))
        return ast.Return(value)


def rewrite_viper(tree: ast.Module, checking: bool) -> ast.Module:
    """Rewrite, in place, each function of a module that is marked `@micropython.viper`."""
    kernels = [
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and _is_viper(node)
    ]
    for kernel in kernels:
        (_Checking() if checking else _Plain()).rewrite(kernel)
    return ast.fix_missing_locations(tree) if kernels else tree

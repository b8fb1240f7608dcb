"""Leaves out what a board has no use for: types, the names of constants, and unused imports."""

import ast

from mcuchess.toolchain import sources
from mcuchess.toolchain.fold import Constants
from mcuchess.toolchain.sources import Module, Modules


def strip(modules: Modules) -> Modules:
    """Modules that are left with nothing, such as those of constants alone, go altogether."""
    constants = Constants(modules)
    trees = {
        name: _Stripper(module, modules, constants).visit(ast.parse(module.text))
        for name, module in modules.items()
    }
    # An import may be there just to have a module loaded, so it goes only with an empty module.
    empty: set[str] = set()
    while True:
        for name, tree in trees.items():
            bound = sources.bindings(modules[name], modules)
            _drop_unused_imports(tree, {one for one in bound if bound[one][0] not in empty})
        if empty == (empty := {name for name, tree in trees.items() if not tree.body}):
            break
    stripped = {name: Module(modules[name].path, ast.unparse(trees[name])) for name in trees}
    imported = {
        home for one in stripped.values() for home, _ in sources.bindings(one, modules).values()
    }
    return {name: one for name, one in stripped.items() if name not in empty - imported}


class _Stripper(ast.NodeTransformer):
    def __init__(self, module: Module, modules: Modules, constants: Constants) -> None:
        self._module, self._constants = module, constants
        self._bound = sources.bindings(module, modules)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if getattr(node, "body", None) == [] and not isinstance(node, ast.Module):
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
        if isinstance(node, ast.Try) and not node.handlers and not node.finalbody:
            node.finalbody = [ast.Pass()]
        return node

    def _constant(self, node: ast.AST) -> int | None:
        home, name = sources.resolve(node, self._module, self._bound)
        return self._constants.of(home).get(name)

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        value = self._constant(node)
        if value is None:
            return self.generic_visit(node)
        number = ast.Constant(abs(value))
        return ast.UnaryOp(ast.USub(), number) if value < 0 else number

    visit_Attribute = visit_Name

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        target = node.targets[0]
        if self._constant(target) is not None or ast.unparse(target) == "TYPE_CHECKING":
            return None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if not node.value:
            return None
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        if ast.unparse(node.test) != "TYPE_CHECKING":
            return self.generic_visit(node)
        rest = self.generic_visit(ast.Module(node.orelse, []))
        assert isinstance(rest, ast.Module)
        return rest.body

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if not sources.is_viper(node):
            node.returns = None
            for part in ast.walk(node.args):
                if isinstance(part, ast.arg):
                    part.annotation = None
        return self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        if node.module == "micropython":  # the compiler knows `const` without it
            node.names = [one for one in node.names if one.name != "const"]
        values = self._constants.imported(node)
        node.names = [one for one in node.names if (one.asname or one.name) not in values]
        return node if node.names else None


def _drop_unused_imports(tree: ast.Module, wanted: set[str]) -> None:
    marks = {id(part) for node in ast.walk(tree) for part in _emitter_marks(node)}
    used = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and id(n) not in marks}
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [one for one in node.names if (one.asname or one.name) in used | wanted]
    tree.body = [node for node in tree.body if getattr(node, "names", True)]


def _emitter_marks(node: ast.AST) -> list[ast.expr]:
    """The `micropython` of `@micropython.viper`, which the compiler reads and nothing runs."""
    decorators = getattr(node, "decorator_list", [])
    return [one.value for one in decorators if ast.unparse(one) == "micropython.viper"]

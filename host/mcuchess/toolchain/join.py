"""Joins modules that are always loaded together, since each takes about 200 bytes of heap.

A member's global `name` becomes `name_of_member` in the joined module and for all who import it.
The member that gives the joined module its name keeps its own spellings.
"""

import ast
from collections.abc import Mapping
from typing import Any

from mcuchess.toolchain import bundle, residents, sources
from mcuchess.toolchain.sources import Module, Modules


def join(modules: Modules, groups: Mapping[str, set[str]]) -> Modules:
    homes = {member: name for name, members in groups.items() for member in members}
    bodies = {name: _Rewriter(name, modules, homes).body() for name in modules}
    joined = {
        name: Module(modules[name].path, ast.unparse(ast.Module(bodies[name], [])))
        for name in modules
        if name not in homes
    }
    for name, members in groups.items():
        body = [node for member in _in_order(members, modules) for node in bodies[member]]
        imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
        lines = [*dict.fromkeys(map(ast.unparse, imports))]
        lines += [ast.unparse(node) for node in body if node not in imports]
        joined[name] = Module(name.replace(".", "/") + ".py", "\n".join(lines))
    return joined


def _in_order(members: set[str], modules: Modules) -> list[str]:
    """Each after those that it imports."""
    order: list[str] = []

    def visit(name: str) -> None:
        if name in members and name not in order:
            for other in residents.imported(modules[name].tree.body, modules):
                visit(other)
            order.append(name)

    for name in sorted(members):
        visit(name)
    return order


class _Rewriter(ast.NodeTransformer):
    def __init__(self, name: str, modules: Modules, homes: Mapping[str, str]) -> None:
        self._module, self._modules, self._homes = modules[name], modules, homes
        self._home = homes.get(name)
        self._bound = sources.bindings(self._module, modules)
        self._hidden: set[str] = set()  # by the functions around the node
        self._imported_here: frozenset[str] = frozenset()  # of those, the ones that they import
        self._in_class: set[str] = set()
        self._done: set[ast.AST | None] = set()
        self._depth = 0  # of the functions and classes around the node
        declared = (node for node in ast.walk(self._module.tree) if isinstance(node, ast.Global))
        own = [*sources.bound_in(self._module.tree), *(n for one in declared for n in one.names)]
        self._globals = {one: self._spelling(name, one) for one in own if self._home}
        self._globals |= {
            one.asname or one.name: self._local_name(node, one)
            for node in self._module.tree.body
            if isinstance(node, ast.Import | ast.ImportFrom) and self._home
            for one in node.names
        }

    def body(self) -> list[ast.stmt]:
        tree = ast.parse(self._module.text)
        self._top = set(tree.body)
        self.generic_visit(tree)
        return tree.body

    def _spelling(self, module: str, name: str) -> str:
        if self._homes.get(module, module) == module:
            return name
        home, member = sources.bindings(self._modules[module], self._modules).get(name, ("", ""))
        if member:  # it only passes the name on
            return self._imported_name(home, member)
        return f"{name.lstrip('_')}_{'in' if name[0] == '_' else 'of'}_{module.replace('.', '_')}"

    def _imported_name(self, module: str, member: str) -> str:
        """What all the members of a joined module call something that one of them imports."""
        if module in self._homes and member:
            return self._spelling(module, member)
        return f"{member or 'module'}_of_{self._homes.get(module, module).replace('.', '_')}"

    def _local_name(self, node: ast.Import | ast.ImportFrom, one: ast.alias) -> str:
        return self._imported_name(*self._origin(node, one))

    def _origin(self, node: ast.Import | ast.ImportFrom, one: ast.alias) -> tuple[str, str]:
        if isinstance(node, ast.Import):
            return one.name, ""
        return sources.origin(node, one, self._modules)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        statements: list[ast.stmt] = []
        for one in node.names:
            module, member = self._origin(node, one)
            home, local = self._homes.get(module, module), one.asname or one.name
            if node in self._top and self._home:
                local = self._globals[local]
                if home == self._home:
                    continue
            elif not self._depth:  # under an `if` or a `try`
                local = self._globals.get(local, local)
            if member:
                alias = ast.alias(self._spelling(module, member), local)
                statements.append(ast.ImportFrom(home, [alias], 0))
            else:
                package, _, leaf = home.rpartition(".")
                names = [ast.alias(leaf, local)]
                statements.append(
                    ast.ImportFrom(package, names, 0) if package else ast.Import(names)
                )
        return statements

    visit_ImportFrom = visit_Import

    def _is_global(self, name: str) -> bool:
        return name not in self._hidden and name not in self._in_class

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id == "__file__":
            return bundle.file_of(self._module)
        if self._is_global(node.id):
            node.id = self._globals.get(node.id, node.id)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        module, member = sources.resolve(node, self._module, self._bound)
        if module in self._homes and self._names_a_module(ast.unparse(node.value)):
            node.attr = self._spelling(module, member)
            if self._homes[module] == self._home and isinstance(node.ctx, ast.Load):
                return ast.Name(node.attr, ast.Load())
        return self.generic_visit(node)

    def _names_a_module(self, name: str) -> bool:
        """A function may have a variable of the same name as a module that others import."""
        return name in self._imported_here if name in self._hidden else True

    def visit_Global(self, node: ast.Global) -> ast.AST:
        return ast.Global([self._globals.get(name, name) for name in node.names])

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        if node.name and self._is_global(node.name):
            node.name = self._globals.get(node.name, node.name)
        return self.generic_visit(node)

    def _visit_inside(self, scope: ast.AST) -> None:
        self._depth += 1
        self.generic_visit(scope)
        self._depth -= 1

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        if self._is_global(node.name):
            node.name = self._globals.get(node.name, node.name)
        outer, self._in_class = self._in_class, set(sources.bound_in(node))
        self._visit_inside(node)
        self._in_class = outer
        return node

    def visit(self, node: ast.AST) -> Any:
        if node in self._done:
            return node
        if not isinstance(node, sources.SCOPES):
            return super().visit(node)
        if isinstance(node, ast.FunctionDef) and self._is_global(node.name):
            node.name = self._globals.get(node.name, node.name)
        # What is worked out before the scope begins.
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            decorators = getattr(node, "decorator_list", [])
            lists: list[list[Any]] = [node.args.defaults, node.args.kw_defaults, decorators]
            for early in lists:
                early[:] = [part and self.visit(part) for part in early]
                self._done.update(early)
        else:
            node.generators[0].iter = first = self.visit(node.generators[0].iter)
            self._done.add(first)
        inside = list(ast.walk(node))
        declared = {name for part in inside if isinstance(part, ast.Global) for name in part.names}
        outer = self._hidden, self._in_class, self._imported_here
        self._hidden, self._in_class = self._hidden | set(sources.bound_in(node)) - declared, set()
        self._imported_here |= {p.asname or p.name for p in inside if isinstance(p, ast.alias)}
        self._visit_inside(node)
        self._hidden, self._in_class, self._imported_here = outer
        return node

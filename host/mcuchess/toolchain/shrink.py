"""Rewrites a firmware module so that it takes less of a board's heap, for `make build`.

MicroPython keeps every name that it has ever loaded, even after the module is gone, in a table
that doubles as it fills. Names that no other module can use are therefore replaced by a few that
all modules share: private names, and parameters that are never passed by keyword. rename.py sees
to the others. What only a type checker reads is left out.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator

# Where each kind of node holds a name that might be replaced.
NAME_FIELDS: dict[type[ast.AST], str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.Attribute: "attr",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
}


class _WithoutTyping(ast.NodeTransformer):
    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        if ast.unparse(node.test) == "TYPE_CHECKING":
            return node.orelse or ast.Pass()
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        return ast.Pass() if ast.unparse(node.targets[0]) == "TYPE_CHECKING" else node


def shared_names(sources: Iterable[str]) -> set[str]:
    """The names that pass between these modules, and so must stay in all of them."""
    return {name for source in sources for name in _borrowed_names(ast.parse(source))}


def shrink(source: str, shared: set[str]) -> str:
    """The same module, with fewer names of its own."""
    tree = _WithoutTyping().visit(ast.parse(source))
    fixed = shared | _fixed_names(tree)
    private = {name for _, name in _names(tree) if _is_private(name)} - fixed
    if any(name.startswith("_") for name in _strings(tree)):
        private = set()  # it may be putting a name together for getattr
    renamed = sorted(private | _parameters(tree) - fixed)
    aliases = {name: f"_{number}" for number, name in enumerate(renamed)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [aliases.get(name, name) for name in node.names]
        elif field := NAME_FIELDS.get(type(node)):
            name = getattr(node, field)
            if name in private or (name in aliases and not isinstance(node, ast.Attribute)):
                setattr(node, field, aliases[name])
    return ast.unparse(tree) + "\n"


def _is_private(name: str) -> bool:
    return len(name) > 1 and name[0] == "_" and name[1] != "_"


def _names(tree: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    for node in ast.walk(tree):
        if field := NAME_FIELDS.get(type(node)):
            yield node, getattr(node, field)


def _strings(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _fixed_names(tree: ast.AST) -> set[str]:
    """Names bound in ways that `shrink` leaves alone, and constants, which cost nothing."""
    fixed = set()
    for node in ast.walk(tree):
        match node:
            case ast.alias():
                fixed.add((node.asname or node.name).partition(".")[0])
            case ast.ExceptHandler(name=str(name)):
                fixed.add(name)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"))):
                fixed.add(name)
    return fixed


def _borrowed_names(tree: ast.AST) -> set[str]:
    """The names of a module that may stand for something in another."""
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    own_bases = {node.name for node in classes} | set(dir(builtins))
    inherits = any(ast.unparse(base) not in own_bases for node in classes for base in node.bases)
    borrowed = set()
    for node in ast.walk(tree):
        match node:
            case ast.keyword(arg=str(name)) | ast.alias(name=name):
                borrowed.add(name)
            case ast.Attribute(owner, name) if _is_private(name) and ast.unparse(owner) != "self":
                borrowed.add(name)
    if inherits:  # it may use or override what is private to a base
        borrowed |= {name for _, name in _names(tree) if _is_private(name)}
    return borrowed


def _parameters(tree: ast.Module) -> set[str]:
    """The parameters' names, but for those that also mean something outside a function."""
    outside = {"self", *dir(builtins)}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            outside.add(node.name)
        if isinstance(node, ast.Global):
            outside.update(node.names)
        if isinstance(node, ast.Module | ast.ClassDef):
            for statement in node.body:
                if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    outside.update(n.id for n in ast.walk(statement) if isinstance(n, ast.Name))
    names = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    return {name for name in names - outside if not _is_private(name)}

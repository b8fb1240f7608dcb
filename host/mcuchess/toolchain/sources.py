"""The firmware as the build's steps pass it on: modules by their dotted names."""

import ast
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard

from mcuchess.problems import Problem

SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class BuildError(Problem):
    """The firmware does not compile, or does not fit."""


@dataclass(frozen=True)
class Module:
    path: str  # from the firmware's folder
    text: str

    @property
    def name(self) -> str:
        return self.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    @functools.cached_property
    def tree(self) -> ast.Module:
        """Shared by all readers: parse `text` again for a tree to change."""
        try:
            return ast.parse(self.text)
        except SyntaxError as error:
            raise BuildError(f"{self.path} does not compile: line {error.lineno}") from error

    @functools.cached_property
    def imports(self) -> list[ast.Import | ast.ImportFrom]:
        """Those that can run, at the top or inside functions."""
        found = running(self.tree, within=(ast.stmt, ast.ExceptHandler))
        return [node for node in found if isinstance(node, ast.Import | ast.ImportFrom)]

    def refuse(self, node: ast.AST, why: str) -> BuildError:
        return BuildError(f"{self.path} line {getattr(node, 'lineno', 1)}: {why}")

    def edited(self, changes: Mapping[ast.stmt, str], tail: str = "") -> "Module":
        """With each statement replaced by a line of code, and all the others on their old lines."""
        lines = self.text.split("\n")
        for node, code in changes.items():
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            last = node.end_lineno or first
            lines[first - 1 : last] = [" " * node.col_offset + code] + [""] * (last - first)
        return Module(self.path, "\n".join(lines) + tail)


Modules = dict[str, Module]


def contents(folder: Path) -> dict[str, bytes]:
    """Every file under the folder, less caches and what editors and other builds leave there."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in found.items()
        if path.is_file()
        and not any(p.startswith(".") or p.endswith("~") or p == "__pycache__" for p in name.parts)
    }


def modules_of(files: Mapping[str, bytes]) -> Modules:
    found = (Module(path, data.decode()) for path, data in files.items() if path.endswith(".py"))
    return {module.name: module for module in found}


def running(node: ast.AST, within: tuple[type[ast.AST], ...] = (ast.AST,)) -> Iterator[ast.AST]:
    """As `ast.walk`, without what only a type checker reads."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            waiting += node.orelse
        else:
            waiting += (child for child in ast.iter_child_nodes(node) if isinstance(child, within))


def is_viper(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    return "micropython.viper" in map(ast.unparse, getattr(node, "decorator_list", []))


def bound_in(scope: ast.AST) -> Iterator[str]:
    """The names that a module, class or function binds itself."""
    for node in ast.iter_child_nodes(scope):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                yield name
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.ExceptHandler(name=str(name)):
                yield name
            case ast.alias(name, other):
                yield other or name
        if not isinstance(node, (*SCOPES, ast.ClassDef)):
            yield from bound_in(node)


def bindings(module: Module, modules: Modules) -> dict[str, tuple[str, str]]:
    """For each name that the module imports: the module that has it, and its name there.

    The second is empty where the name stands for the module itself.
    """
    found: dict[str, tuple[str, str]] = {}
    for node in module.imports:
        if isinstance(node, ast.Import):
            found |= {one.asname or one.name: (one.name, "") for one in node.names}
        else:
            found |= {one.asname or one.name: origin(node, one, modules) for one in node.names}
    return {name: home for name, home in found.items() if home[0] in modules}


def origin(statement: ast.ImportFrom, one: ast.alias, modules: Modules) -> tuple[str, str]:
    inner = f"{statement.module}.{one.name}"
    return (inner, "") if inner in modules else (statement.module or "", one.name)


def resolve(node: ast.AST, module: Module, bound: Mapping[str, tuple[str, str]]) -> tuple[str, str]:
    """The module and the name there that `name` or `imported_module.name` stands for."""
    match node:
        case ast.Name(name):
            return bound.get(name, (module.name, name))
        case ast.Attribute(ast.Name(owner), name) if owner in bound and not bound[owner][1]:
            return bound[owner][0], name
    return "", ""


def import_line(statement: ast.ImportFrom, names: list[ast.alias]) -> str:
    """The statement with only these names; empty if there are none."""
    return ast.unparse(ast.ImportFrom(statement.module, names, 0)) if names else ""

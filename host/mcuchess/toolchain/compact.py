"""Compact: adds statements that run once, as a module loads, and make what stays smaller."""

import ast
import keyword
from collections import Counter
from collections.abc import Iterator

from mcuchess.toolchain import sources
from mcuchess.toolchain.rename import LONGEST_INTERNED
from mcuchess.toolchain.sources import Module

_ONE_BYTE_NAMES = 127  # bytecode takes two bytes for any later name in a module's table


def compact(module: Module) -> Module:
    tree = ast.parse(module.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):  # the compiler gives it two entries that nothing reads
            node.body[:0] = ast.parse("del __module__, __qualname__").body
    uses = Counter(name for node in tree.body for name in _names_that_stay(node))
    if len(uses) > _ONE_BYTE_NAMES // 2:  # the module's own code has names too
        tree.body[:0] = _mention([name for name, _ in uses.most_common(_ONE_BYTE_NAMES)])
    return Module(module.path, ast.unparse(tree))


def _mention(names: list[str]) -> list[ast.stmt]:
    """Code that never runs. mpy-cross numbers names as it meets them, so these come first."""
    chain = "".join(f".{name}" if _is_identifier(name) else f"[{name!r}]" for name in names)
    return ast.parse(f"if not __name__: __name__{chain}").body


def _names_that_stay(node: ast.AST, local: frozenset[str] | None = None) -> Iterator[str]:
    """Each use of the module's table of qstrs within a function, whose variables are `local`."""
    if isinstance(node, ast.FunctionDef) and sources.is_viper(node):
        return
    if isinstance(node, sources.SCOPES):
        local = (local or frozenset()) | set(sources.bound_in(node))
    if local is not None:
        match node:
            case ast.Attribute(_, name) | ast.arg(name) | ast.FunctionDef(name):
                yield name
            case ast.Name(name) if name not in local and name != "__debug__":  # a keyword there
                yield name
            case ast.Constant(str(text)) if len(text.encode()) <= LONGEST_INTERNED:
                yield text
            case ast.JoinedStr() | ast.Tuple(elts=[ast.Constant(), *_]):
                return  # its strings may not be names
    for child in ast.iter_child_nodes(node):
        yield from _names_that_stay(child, local)


def _is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name)

"""Fold: gives a module the values of the constants that it imports.

MicroPython inlines a `const` only in the module that defines it, and viper cannot use any other.
"""

import ast
import functools

from mcuchess.toolchain import sources
from mcuchess.toolchain.sources import Module, Modules


class Constants:
    """The integer constants of a program, worked out as they are asked for."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self.of = functools.cache(self._evaluate)

    def _evaluate(self, name: str) -> dict[str, int]:
        """All that the module defines or imports at its top."""
        module = self._modules.get(name)
        found: dict[str, int] = {}
        for node in module.tree.body if module else []:
            match node:
                case ast.ImportFrom():
                    found |= self.imported(node)
                case ast.Assign(
                    [ast.Name(key)], ast.Call(ast.Name("const"), [value])
                ) | ast.AnnAssign(ast.Name(key), _, ast.Call(ast.Name("const"), [value])) if module:
                    try:
                        result = eval(ast.unparse(value), {"__builtins__": {}}, found)
                    except NameError as error:
                        raise module.refuse(node, f"{error.name} is no integer constant") from None
                    if type(result) is int:
                        found[key] = result
        return found

    def imported(self, statement: ast.ImportFrom) -> dict[str, int]:
        names = [one for one in statement.names if one.name.isupper()]
        theirs = self.of(statement.module) if names else {}
        return {one.asname or one.name: theirs[one.name] for one in names if one.name in theirs}


def fold(modules: Modules) -> Modules:
    """Turn each imported constant into a `const` of the module's own, on the import's line."""
    constants = Constants(modules)
    return {name: _fold(module, constants) for name, module in modules.items()}


def _fold(module: Module, constants: Constants) -> Module:
    changes: dict[ast.stmt, str] = {}
    for node in module.tree.body:
        if isinstance(node, ast.ImportFrom) and (values := constants.imported(node)):
            others = [one for one in node.names if (one.asname or one.name) not in values]
            parts = [f"{name} = const({value})" for name, value in values.items()]
            changes[node] = "; ".join(filter(None, [sources.import_line(node, others), *parts]))
    return module.edited(changes) if changes else module

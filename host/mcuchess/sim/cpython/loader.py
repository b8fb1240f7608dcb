"""Imports MicroPython source: annotations are never evaluated, and viper is rewritten."""

import __future__

import ast
import builtins
import os
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType
from typing import Any

from mcuchess.sim.cpython.rewrite import rewrite_viper


class Compiler:
    """Compiles each file once, since the firmware drops and imports some modules per command."""

    def __init__(self, checking: bool) -> None:
        self._checking = checking
        self._compiled: dict[str, CodeType] = {}

    def code(self, path: str) -> CodeType:
        if path not in self._compiled:
            with open(path, "rb") as source:
                tree = rewrite_viper(ast.parse(source.read(), path), self._checking)
            flags = __future__.annotations.compiler_flag
            self._compiled[path] = compile(tree, path, "exec", flags, dont_inherit=True)
        return self._compiled[path]


def install(folders: list[str], checking: bool) -> Compiler:
    """Put `folders` first on the module path, and treat all below them as MicroPython source."""
    compiler = Compiler(checking)

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            return compiler.code(self.path)

    # A script may lie above the virtual environment; its libraries are not MicroPython source.
    libraries = tuple(os.path.join(folder, "") for folder in sys.path if folder not in folders)
    ours = tuple(os.path.join(folder, "") for folder in folders)

    def finder(folder: str) -> FileFinder:
        inside = os.path.join(folder, "")
        nearest = max(
            (top for top in ours + libraries if inside.startswith(top)), key=len, default=""
        )
        if nearest not in ours:
            raise ImportError
        return FileFinder(folder, (Loader, [".py"]))

    def execfile(path: str, namespace: dict[str, Any]) -> None:
        exec(compiler.code(path), namespace)

    vars(builtins)["execfile"] = execfile
    sys.path_hooks.insert(0, finder)
    sys.path_importer_cache.clear()
    sys.path[:0] = folders
    return compiler

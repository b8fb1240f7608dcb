"""Moves the texts of refusals and notes out of the code and into flash.

A string takes heap for as long as its module is loaded, and most of these are never said. So in a
function, each long literal inside a call of `Refused`, `ValueError` or a subclass, and each that
starts with "note ", becomes a call that reads the same string from the end of the bundle. A text
that is needed when there is no time or no heap for that is a constant at the top of its module.

A setting's help goes the same way. Its row then holds the place, which the command that
shows it reads.
"""

import ast
from collections.abc import Iterator

from mcuchess.toolchain import bundle
from mcuchess.toolchain.sources import Module, Modules

_HOME = "base.storage"  # it is always loaded, and knows where the bundle is
_READER = f"""
def stored_text(back):
    with open(asset({bundle.FILE!r}), "rb") as file:
        file.seek(-back, 2)
        return file.readline()[:-1].decode()
"""
_SCHEMAS = "config.schema."
_SHOWS_HELP, _HELP = "console.commands.lookup", "row[3]"
_SHORTEST = 17  # bytes; a shorter text takes only two blocks of the heap


def moved(modules: Modules) -> tuple[Modules, bytes]:
    """The modules without their texts, and the texts, for the end of the bundle."""
    if _HOME not in modules:
        return modules, b""
    mover, changed = _Mover(_refusals(modules)), {}
    for name, module in modules.items():
        is_schema, words = name.startswith(_SCHEMAS), [*mover.refusals, "note ", _HELP]
        if is_schema or (name != _HOME and any(word in module.text for word in words)):
            calls, mover.shows_help = mover.calls, name == _SHOWS_HELP
            tree = mover.visit(ast.parse(module.text))
            for row in _rows(tree) if is_schema else []:
                row.elts[3] = ast.Constant(mover.place_of(ast.literal_eval(row.elts[3])))
            reader = f"from {_HOME} import stored_text\n" * (mover.calls > calls)
            changed[name] = Module(module.path, reader + ast.unparse(tree))
    changed[_HOME] = Module(modules[_HOME].path, modules[_HOME].text + _READER)
    return modules | changed, mover.stored


def _rows(schema: ast.Module) -> Iterator[ast.Tuple]:
    for node in schema.body:
        match node:
            case ast.Assign([ast.Name("SETTINGS")], ast.Tuple(rows)):
                yield from (row for row in rows if isinstance(row, ast.Tuple))


def _refusals(modules: Modules) -> set[str]:
    """The classes whose text closes a command. A setting's checks raise ValueError."""
    classes = [n for one in modules.values() for n in one.tree.body if isinstance(n, ast.ClassDef)]
    names = {"Refused", "ValueError"}
    while more := {n.name for n in classes if names & set(map(ast.unparse, n.bases))} - names:
        names |= more
    return names


class _Mover(ast.NodeTransformer):
    def __init__(self, refusals: set[str]) -> None:
        self.refusals = refusals
        self.stored = b""  # it grows at the front, as places count from the end
        self.calls = 0
        self.shows_help = False
        self._places: dict[str, int] = {}
        self._in_function = self._in_refusal = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._in_function = self._in_function, True
        node.body = [self.visit(statement) for statement in node.body]
        self._in_function = outer
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        outer = self._in_refusal
        self._in_refusal |= ast.unparse(node.func) in self.refusals
        self.generic_visit(node)
        self._in_refusal = outer
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        text = node.value
        if not (self._in_function and isinstance(text, str)):
            return node
        if len(text) < _SHORTEST or "\n" in text or not (self._in_refusal or text[:5] == "note "):
            return node
        return self._read(ast.Constant(self.place_of(text)))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_help = self.shows_help and ast.unparse(node) == _HELP
        return self._read(node) if is_help else self.generic_visit(node)

    def place_of(self, text: str) -> int:
        if text not in self._places:
            self.stored = text.encode() + b"\n" + self.stored
            self._places[text] = len(self.stored)
        return self._places[text]

    def _read(self, place: ast.expr) -> ast.expr:
        self.calls += 1
        return ast.Call(ast.Name("stored_text"), [place], [])

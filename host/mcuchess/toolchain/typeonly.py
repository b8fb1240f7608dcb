"""Finds running code that needs what only a type checker has. traps.py refuses it.

mypy takes `if TYPE_CHECKING:` to be true and a bare annotation to be a variable, so it passes all
of this, and the board would raise only when it got there.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping

from mcuchess.toolchain import sources
from mcuchess.toolchain.rename import builtin_qstrs
from mcuchess.toolchain.sources import Module, Modules

_FLAG = "TYPE_CHECKING"
_LIBRARIES = ("typing", "typing_extensions", "collections.abc", "__future__", "_typeshed")
_SCOPES = (*sources.SCOPES, ast.ClassDef)


class _Names:
    """By scope, those that a module's running code binds, and those that only mypy sees."""

    def __init__(self, module: Module) -> None:
        self.live: dict[ast.AST, set[str]] = defaultdict(set)
        self.hidden: dict[ast.AST, set[str]] = defaultdict(set)
        self.stores: list[ast.Attribute] = []
        self.uses: list[tuple[ast.AST, tuple[ast.AST, ...]]] = []  # each with the scopes round it
        self._top = module.tree
        self._read(module.tree, (module.tree,))

    def lacks(self, name: str, scopes: tuple[ast.AST, ...]) -> bool:
        for scope in reversed(scopes):
            if isinstance(scope, ast.ClassDef) and scope is not scopes[-1]:
                continue
            if name in self.live[scope] or name in self.hidden[scope]:
                return name not in self.live[scope]
        return False

    def _read(self, node: ast.AST, scopes: tuple[ast.AST, ...]) -> None:
        children = [
            child
            for field, value in ast.iter_fields(node)
            if field not in ("annotation", "returns")
            for child in (value if isinstance(value, list) else [value])
            if isinstance(child, ast.AST)
        ]
        live, hidden = self.live[scopes[-1]], self.hidden[scopes[-1]]
        match node:
            case ast.If(ast.Name("TYPE_CHECKING"), body, rest):
                hidden.update(sources.bound_in(ast.Module(body, [])))
                children = [*rest]
            case ast.Assign([ast.Name("TYPE_CHECKING")], ast.Constant(False)):
                hidden.add(_FLAG)  # the build drops it
                return
            case ast.AnnAssign(ast.Name(name), _, None):
                hidden.add(name)
                return
            case ast.Global(names):
                self.live[self._top].update(names)
            case ast.Attribute(ctx=ast.Store()):
                self.stores.append(node)
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                live.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                live.add(name)
            case ast.alias(name, other):
                live.add(other or name)
        if isinstance(node, ast.Name | ast.Attribute | ast.Import | ast.ImportFrom):
            self.uses.append((node, scopes))
        for child in children:
            self._read(child, (*scopes, node) if isinstance(node, _SCOPES) else scopes)


class TypeOnly:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._names = {name: _Names(module) for name, module in modules.items()}
        every = self._names.values()
        for name, module in modules.items():  # `module.name = value` makes a global as well
            bound = sources.bindings(module, modules)
            for store in self._names[name].stores:
                home, attribute = sources.resolve(store, module, bound)
                if home:
                    self._names[home].live[modules[home].tree].add(attribute)
        # Members that a class declares, and that no class, object or module ever gets.
        self._members = {
            name
            for names in every
            for scope, hidden in names.hidden.items()
            if isinstance(scope, ast.ClassDef)
            for name in hidden
        }
        self._members -= {one.attr for names in every for one in names.stores} | builtin_qstrs()[1]
        self._members.difference_update(*(live for names in every for live in names.live.values()))

    def traps(self, module: Module) -> Iterator[tuple[ast.AST, str]]:
        bound = sources.bindings(module, self._modules)
        for node, scopes in self._names[module.name].uses:
            if name := self._missing(node, scopes, module, bound):
                yield node, f"{name} exists only for type checking, and this code would run"

    def _missing(
        self,
        node: ast.AST,
        scopes: tuple[ast.AST, ...],
        module: Module,
        bound: Mapping[str, tuple[str, str]],
    ) -> str:
        match node:
            case ast.Name(name, ast.Store()) if name == _FLAG:
                return name
            case ast.Name(name, ast.Load() | ast.Del()):
                return name if self._names[module.name].lacks(name, scopes) else ""
            case ast.Attribute(_, name, ast.Load()):
                lacking = self._lacks(*sources.resolve(node, module, bound))
                return name if lacking or name in self._members else ""
            case ast.Import(names):
                return next((one.name for one in names if one.name in _LIBRARIES), "")
            case ast.ImportFrom(home, names):
                for one in names:
                    if {home, f"{home}.{one.name}"}.intersection(_LIBRARIES):
                        return one.name
                    if self._lacks(*sources.origin(node, one, self._modules)):
                        return one.name
        return ""

    def _lacks(self, home: str, name: str) -> bool:
        module = self._modules.get(home)
        return module is not None and self._names[home].lacks(name, (module.tree,))

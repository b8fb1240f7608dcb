"""Check: refuses, with file and line, legal Python that the later steps would break in silence.

They rename, join and strip, so a program must not look its own names up by computed strings.
"""

import ast
import builtins
import itertools
import re
from collections.abc import Iterator, Mapping

from mcuchess.toolchain import sources
from mcuchess.toolchain.fold import Constants
from mcuchess.toolchain.rename import ACCESSORS, builtin_qstrs
from mcuchess.toolchain.sources import Module, Modules
from mcuchess.toolchain.typeonly import TypeOnly

_IMPORTERS = ("base.heap", "base.placement")  # only they may handle the table of modules
_RENAMED = "the build renames what this would look up"
_NAMESPACES = {"globals", "locals", "vars", "dir", "eval", "exec", "execfile", "compile"}
_REFLECTION = {
    *("__dict__", "__globals__", "__code__", "__annotations__", "__doc__", "__debug__"),
    *("__name__", "__qualname__", "__module__", "__package__", "__path__", "__all__"),
    *("__getattr__", "__getattribute__", "__setattr__", "__delattr__", "__set_name__"),
}
_PURE = {"len", "isinstance", "abs", "min", "max", "sum", "all", "any", "range", "type"}
_ATTRIBUTE_FIELD = re.compile(r"\{\w*\.[^{}]*\}")

Trap = tuple[ast.AST, str]


def check(modules: Modules, groups: Mapping[str, set[str]]) -> None:
    """`modules` are as they were written, and `groups` those that will be joined."""
    program, type_only = _Program(modules, groups), TypeOnly(modules)
    for module in modules.values():
        for node, why in itertools.chain(program.traps(module), type_only.traps(module)):
            raise module.refuse(node, why)


class _Program:
    def __init__(self, modules: Modules, groups: Mapping[str, set[str]]) -> None:
        self._modules, self._groups = modules, groups
        self._heads = {member: head for head, members in groups.items() for member in members}
        self._constants = Constants(modules)
        self._nodes = {name: list(sources.running(one.tree)) for name, one in modules.items()}
        # The names that no attribute has once the constants are stripped.
        self._stripped = {one for name in modules for one in self._constants.of(name)}
        self._stripped -= builtin_qstrs()[1]
        for name, nodes in self._nodes.items():
            stored = (n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store))
            self._stripped -= set(map(_name_of, stored)) - self._constants.of(name).keys()

    def traps(self, module: Module) -> Iterator[Trap]:
        nodes = self._nodes[module.name]
        parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        bound = sources.bindings(module, self._modules)
        for node in nodes:
            parent = parents.get(node, node)
            why = (
                _reflection(node, parent, module)
                or _statement(node)
                or _call(node, parents)
                or self._constant(node, module, bound)
                or self._joined(node, parent, module, bound)
            )
            if why:
                yield node, why

    def _constant(self, node: ast.AST, module: Module, bound: Mapping[str, tuple[str, str]]) -> str:
        """The build puts a constant's value where its name stands, and drops the name."""
        match node:
            case ast.arg(name) if name in self._constants.of(module.name):
                return f"{name} is a constant here; call the parameter something else"
            case ast.Attribute(_, name) | ast.Call(
                ast.Name("getattr" | "hasattr"), [_, ast.Constant(str(name)), *_]
            ) if name in self._stripped:
                if not sources.resolve(node, module, bound)[0]:
                    return f"the build drops the constant {name}; import it by name"
        return ""

    def _joined(
        self, node: ast.AST, parent: ast.AST, module: Module, bound: Mapping[str, tuple[str, str]]
    ) -> str:
        """A joined module is no object of its own, and only the head keeps its name."""
        match node:
            case ast.Name(name, ast.Load()) if name in bound and not bound[name][1]:
                other = bound[name][0]
                if other not in self._heads or _is_shadowed(name, node, module):
                    return ""
                if not isinstance(parent, ast.Attribute):
                    return f"the build joins {other} with others; use it only as `{name}.NAME`"
                together = self._heads[other] == self._heads.get(module.name)
                if together and not isinstance(parent.ctx, ast.Load):
                    return f"it is joined with {other}, so it can only read that module's names"
            case ast.Constant(str(text)) if "." in text:
                for other, head in self._heads.items():
                    spelt = other == text or (text[-1] == "." and other.startswith(text))
                    if spelt and other != head:
                        return f"{other} cannot be imported by a string: it is joined with {head}"
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                is_global = module.name in self._groups and name in sources.bound_in(module.tree)
                if hasattr(builtins, name) and is_global:
                    return f"this would hide the built-in {name} from the modules joined with it"
        return ""


def _name_of(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.FunctionDef(name) | ast.alias(name):
            return name
    return ""


def _is_shadowed(name: str, node: ast.AST, module: Module) -> bool:
    """Whether a function round the node has a variable of that name."""
    for scope in ast.walk(module.tree):
        if isinstance(scope, sources.SCOPES) and node in (inside := list(ast.walk(scope))):
            imports = {one.asname or one.name for one in inside if isinstance(one, ast.alias)}
            if name in set(sources.bound_in(scope)) - imports:
                return True
    return False


def _reflection(node: ast.AST, parent: ast.AST, module: Module) -> str:
    name = _name_of(node)
    call = parent if isinstance(parent, ast.Call) and parent.func is node else None
    if name == "__debug__" and module.name in _IMPORTERS:
        return ""  # it tells the source's packages from the bundle's numbers
    if name == "__import__" or (name == "modules" and _is_from_sys(node, parent)):
        if module.name not in _IMPORTERS:
            return "the build renames modules; import one by a string with `heap.module`"
    elif name in _REFLECTION:
        if ast.unparse(parent) != "heap.keep(__name__)":
            return f"the build renames or drops what {name} stands for"
    elif name in _NAMESPACES | ACCESSORS and _is_builtin(node, module):
        if name in _NAMESPACES or not call or len(call.args) < 2:
            return _RENAMED
        of_a_package = module.name in _IMPORTERS and "sys.modules" in ast.unparse(call.args[0])
        if not isinstance(call.args[1], ast.Constant) and not of_a_package:
            return f"{_RENAMED}; give {name} a literal, or use a dict"
    return ""


def _is_from_sys(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return ast.unparse(node.value) == "sys"
    return isinstance(parent, ast.ImportFrom) and parent.module == "sys"


def _is_builtin(node: ast.AST, module: Module) -> bool:
    if not isinstance(node, ast.Name) or node.id in sources.bound_in(module.tree):
        return False
    return not _is_shadowed(node.id, node, module)


def _statement(node: ast.AST) -> str:
    match node:
        case ast.ImportFrom(level=level) if level:
            return "the bundle has no packages; write the module's full name"
        case ast.ImportFrom(_, [ast.alias("*")]):
            return f"{_RENAMED}; import each name"
        case ast.alias("builtins") | ast.ImportFrom("builtins"):
            return _RENAMED
        case ast.Import(names) if any("." in one.name and not one.asname for one in names):
            return "write this as `from PACKAGE import MODULE`"
        case ast.AsyncFunctionDef():
            return "the build does not follow `async`; a task is a generator"
        case ast.ClassDef(bases=[_, _, *_]):
            return "two bases' private attributes may be given one name; inherit from one class"
        case ast.Assert(test) if any(map(_has_effect, ast.walk(test))):
            return "the build drops `assert`, and with it what this one does"
        case ast.ExceptHandler(ast.expr() as kind) if "AssertionError" in ast.unparse(kind):
            return "the build drops `assert`, so there is nothing to catch"
    return ""


def _has_effect(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) not in _PURE
    return isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom)


def _call(node: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> str:
    match node:
        case ast.keyword(None, mapping) if not _is_passed_on(mapping, parents):
            return "the build renames parameters, so `**` can only pass a function's own on, whole"
        case ast.Name("const", ast.Load()) if not _declares_constant(node, parents):
            return "only the compiler knows `const`, and only as `NAME = const(VALUE)`"
        case ast.Call(ast.Name("type"), [_, _, _]):
            return f"{_RENAMED}; write a `class`"
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format")):
            if _ATTRIBUTE_FIELD.search(text):
                return f"{_RENAMED}; pass the attribute itself"
        case ast.alias("namedtuple", str()):
            return f"{_RENAMED}; import namedtuple under its own name"
        case ast.Call(function, arguments) if _name_of(function) == "namedtuple":
            fields = [part for one in arguments[1:] for part in getattr(one, "elts", [one])]
            if not fields or not all(isinstance(one, ast.Constant) for one in fields):
                return f"{_RENAMED}; give the fields as literals"
    return ""


def _declares_constant(name: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> bool:
    match parents.get(parents[name]):
        case ast.Assign([ast.Name()], ast.Call(function)) | ast.AnnAssign(
            ast.Name(), _, ast.Call(function)
        ):
            return function is name
    return False


def _is_passed_on(mapping: ast.expr, parents: Mapping[ast.AST, ast.AST]) -> bool:
    """Whether it is the `**kwargs` of the function round it, which does nothing else with it."""
    scope: ast.AST = mapping
    while not isinstance(scope, ast.FunctionDef | ast.Lambda):
        if scope not in parents:
            return False
        scope = parents[scope]
    if not (scope.args.kwarg and ast.unparse(mapping) == scope.args.kwarg.arg):
        return False
    uses = [n for n in ast.walk(scope) if isinstance(n, ast.Name) and n.id == scope.args.kwarg.arg]
    return all(getattr(parents.get(use), "arg", "") is None for use in uses)

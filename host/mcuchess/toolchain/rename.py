"""Renames the firmware's functions, classes and attributes to names that cost no heap.

A name in MicroPython's ROM is free, and any other stays in the heap once it has been loaded. So
the names that the firmware defines trade places with names in the ROM that it never mentions.
An attribute, or a name that is imported, is replaced by its spelling, the same way everywhere.
A module's other names borrow those of the attributes that it uses, which it must list anyway.
"""

import ast
import builtins
import functools
import itertools
import keyword
import string
from collections.abc import Iterator
from pathlib import Path
from typing import TypeGuard

from mcuchess.toolchain import shrink
from mcuchess.toolchain.sources import Module, Modules

_LONGEST_NAME = 10
_SPECIAL = {"ptr", "ptr8", "ptr16", "ptr32", "uint", "const", "args", "errno", "value", "self"}


@functools.cache
def _read_names() -> tuple[list[str], set[str]]:
    """Those in a Pico's ROM, and all that MicroPython uses on any chip."""
    lines = Path(__file__).with_name("builtin_names.txt").read_text().splitlines()
    text = "\n".join(line for line in lines if not line.startswith("#"))
    in_rom, _, elsewhere = text.strip().partition("\n\n")
    return in_rom.split(), {*in_rom.split(), *elsewhere.split()}


def rename(modules: Modules) -> Modules:
    in_rom, builtin = _read_names()
    shared = shrink.shared_names(module.text for module in modules.values())
    trees = {name: ast.parse(shrink.shrink(one.text, shared)) for name, one in modules.items()}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    unfit = _SPECIAL | {*dir(builtins), *keyword.kwlist}
    unfit |= {name for node in nodes for name in _mentions(node)}
    spare = [name for name in in_rom if name not in unfit and name[0] != "_"]
    spare += [name for name in _short_names() if name not in builtin and name not in unfit]

    defined = {name: dict.fromkeys(_definitions(tree)) for name, tree in trees.items()}
    kept = builtin | _SPECIAL | _spelt_out(nodes, set().union(*defined.values()))
    members = {name: set(_members(tree)) for name, tree in trees.items()}
    anywhere = {one for names in members.values() for one in names if not one[1:].isdigit()}
    own, common = dict[str, list[str]](), dict[str, None]()
    for name in trees:
        wanted = [one for one in defined[name] if one not in kept and not one.startswith("__")]
        own[name] = [one for one in wanted if one not in members[name] and one not in anywhere]
        common |= dict.fromkeys(one for one in wanted if one not in own[name])
    aliases = dict(zip(common, spare[: len(common)], strict=True))

    for name, tree in trees.items():
        # A class's body would find one of its methods in place of a global of the same name.
        taken = {aliases.get(one, one) for one in _variables(tree) if one not in own[name]}
        borrowed = [aliases[one] for one in sorted(members[name]) if one in aliases]
        exposed = set(_read_in_classes(tree))
        choices = iter(dict.fromkeys(one for one in borrowed + spare if one not in taken))
        listed = taken.union(borrowed)
        unused = (one for one in spare if one not in listed)
        local = {one: next(unused) for one in own[name] if one in exposed}
        choices = (one for one in choices if one not in local.values())
        local |= {one: next(choices) for one in own[name] if one not in local}
        _replace(tree, aliases | local, modules)
    return {name: Module(modules[name].path, ast.unparse(trees[name])) for name in modules}


def _replace(tree: ast.Module, aliases: dict[str, str], modules: Modules) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [aliases.get(name, name) for name in node.names]
        elif isinstance(node, ast.ExceptHandler) and node.name:
            node.name = aliases.get(node.name, node.name)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            _rename_import(node, aliases, modules)
        elif field := shrink.NAME_FIELDS.get(type(node)):
            setattr(node, field, aliases.get(getattr(node, field), getattr(node, field)))


def _members(tree: ast.Module) -> Iterator[str]:
    """The names by which a module reaches into an object or another module, or is reached."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(_, name):
                yield name
            case ast.ImportFrom(_, names):
                yield from (one.name for one in names)
            case ast.ClassDef(body=body):
                yield from _definitions_at_top(body)


def _variables(tree: ast.Module) -> Iterator[str]:
    yield from _definitions_at_top(tree.body)
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                yield name
            case ast.alias(name, other):
                yield other or name
            case ast.FunctionDef():
                yield from (one.name for one in ast.walk(node) if _is_inner(one, node))


def _is_inner(node: ast.AST, function: ast.AST) -> TypeGuard[ast.FunctionDef]:
    return isinstance(node, ast.FunctionDef) and node is not function


def _read_in_classes(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        for statement in node.body if isinstance(node, ast.ClassDef) else []:
            parts: list[ast.AST] = [statement]
            if isinstance(statement, ast.FunctionDef):
                parts = [*statement.decorator_list, *statement.args.defaults]
            yield from (n.id for part in parts for n in ast.walk(part) if isinstance(n, ast.Name))


def lengthen_strings(module: Module) -> tuple[Module, dict[str, str]]:
    """The module with a long stand-in for each short string, and what each stands for.

    mpy-cross makes a name of any string of up to ten bytes. Swapped back in the .mpy file, the
    strings are objects, which leave the heap with their module.
    """
    tree, stand_ins = ast.parse(module.text), dict[str, str]()
    in_rom = set(_read_names()[0])
    formatted = {p for n in ast.walk(tree) if isinstance(n, ast.JoinedStr) for p in ast.walk(n)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            short = 0 < len(text.encode()) <= _LONGEST_NAME
            if short and text not in in_rom and node not in formatted:
                node.value = stand_ins.setdefault(text, f"<stand-in {len(stand_ins)}>")
    return Module(module.path, ast.unparse(tree)), {long: text for text, long in stand_ins.items()}


def _rename_import(
    node: ast.Import | ast.ImportFrom, aliases: dict[str, str], modules: Modules
) -> None:
    """Modules keep their names; what they are called after the import does not."""
    package = getattr(node, "module", None)
    for one in node.names:
        bound = one.asname or one.name
        if package in modules and f"{package}.{one.name}" not in modules:
            one.name = aliases.get(one.name, one.name)
        one.asname = aliases.get(bound, bound)
        if one.asname == one.name:
            one.asname = None


def _short_names() -> Iterator[str]:
    return map("".join, itertools.product(string.ascii_letters, repeat=2))


def _mentions(node: ast.AST) -> list[str]:
    if isinstance(node, ast.alias):
        return [*node.name.split("."), node.asname or ""]
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value.split()
    field = shrink.NAME_FIELDS.get(type(node)) or (
        "arg" if isinstance(node, ast.keyword) else "name"
    )
    return [getattr(node, field, None) or ""]


def _definitions(tree: ast.Module) -> Iterator[str]:
    """The names that a board would have to hold. A function's local variables have none."""
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name) | ast.arg(name) | ast.Attribute(_, name, ast.Store()):
                yield name
            case ast.Import(names) | ast.ImportFrom(_, names):
                yield from (one.asname or one.name for one in names)
            case ast.Module(body) | ast.ClassDef(body=body):
                yield from _definitions_at_top(body)


def _definitions_at_top(body: list[ast.stmt]) -> Iterator[str]:
    for statement in body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement.name
        else:
            parts = [part for part in ast.walk(statement) if isinstance(part, ast.Name)]
            yield from (part.id for part in parts if isinstance(part.ctx, ast.Store))


def _spelt_out(nodes: list[ast.AST], defined: set[str]) -> set[str]:
    """Names that may be reached by their spelling: keywords, and strings made only of names."""
    found = set()
    for node in nodes:
        match node:
            case ast.keyword(str(name)):
                found.add(name)
            case ast.Constant(str(text)):
                words = [{word, word + "_"} & defined for word in text.split()]
                if all(words):
                    found.update(*words)
    return found

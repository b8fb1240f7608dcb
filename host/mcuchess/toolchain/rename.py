"""Rename: gives the firmware's functions, classes and attributes names that cost no heap.

MicroPython interns every name as a qstr. One that is in its ROM is free, and any other stays in
the heap for ever once it has been loaded. So the firmware's names are replaced by ROM qstrs that it
never mentions, and by as few as will do. Each module spells its own out in flash, so the most used
get the shortest.

    attributes and imported names   one alias for all that never meet in a namespace: colouring.py
    parameters and other globals    those of the module's attributes: it lists them anyway

traps.py refuses the code that could tell the difference.
"""

import ast
import builtins
import functools
import itertools
import keyword
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeGuard

from mcuchess.toolchain import colouring
from mcuchess.toolchain.sources import Module, Modules

LONGEST_INTERNED = 10  # bytes of a string that mpy-cross makes a qstr
_SPECIAL = {"ptr", "ptr8", "ptr16", "ptr32", "uint", "const", "args", "errno", "value", "self"}
ACCESSORS = {"getattr", "setattr", "hasattr", "delattr"}
_NAME_FIELDS: dict[type[ast.AST], str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.Attribute: "attr",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
    ast.ExceptHandler: "name",
}

_Key = tuple[str, str]  # the module that a name is private to, or "", and the name


@functools.cache
def builtin_qstrs() -> tuple[list[str], set[str]]:
    """Those in a Pico's ROM, and all that MicroPython uses on any chip."""
    lines = Path(__file__).with_name("builtin_names.txt").read_text().splitlines()
    text = "\n".join(line for line in lines if not line.startswith("#"))
    in_rom, _, elsewhere = text.strip().partition("\n\n")
    return in_rom.split(), {*in_rom.split(), *elsewhere.split()}


def rename(modules: Modules) -> Modules:
    trees = {name: ast.parse(module.text) for name, module in modules.items()}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    keywords = {node.arg for node in nodes if isinstance(node, ast.keyword)}
    kept = builtin_qstrs()[1] | _SPECIAL | keywords | set(_spelt_out(nodes))
    parameters = {name: _parameters(tree) - keywords for name, tree in trees.items()}
    members = {name: set(_members(tree)) for name, tree in trees.items()}
    shared = kept.union(*map(_shared_private_names, trees.values()))
    private = {name: sorted(filter(_is_private, members[name] - shared)) for name in trees}
    public = set[str]().union(*(members[name].difference(private[name]) for name in trees))

    own, common = dict[str, list[str]](), dict[str, None]()
    for name, tree in trees.items():
        defined = [one for one in _definitions(tree) if one not in kept and one[:2] != "__"]
        wanted = [one for one in defined if one not in parameters[name] or one in members[name]]
        common |= dict.fromkeys(one for one in wanted if one in public and one not in private[name])
        others = {one for one in defined if one not in public and one not in private[name]}
        own[name] = sorted(others | parameters[name])

    spare = _spare_names(one for name in trees for one in _mentions(trees[name], parameters[name]))
    everywhere = {one: ("", one) for one in common}
    keys = {name: everywhere | {one: (name, one) for one in private[name]} for name in trees}
    groups = _sharing(trees, keys, members, parameters)
    aliases = {key: spare[number] for number, group in enumerate(groups) for key in group}
    for name, tree in trees.items():
        attributes = {one: aliases[key] for one, key in keys[name].items()}
        listed = [attributes[one] for one in sorted(members[name]) if one in attributes]
        variables = attributes | _own_aliases(tree, own[name], attributes, listed, spare)
        _replace(tree, attributes, variables, modules)
    return {name: Module(modules[name].path, ast.unparse(trees[name])) for name in modules}


def _sharing(
    trees: Mapping[str, ast.Module],
    keys: Mapping[str, Mapping[str, _Key]],
    members: Mapping[str, set[str]],
    parameters: Mapping[str, set[str]],
) -> list[list[_Key]]:
    """The names of `keys`, in groups that can each have one alias."""
    families, users = colouring.families(trees), defaultdict[_Key, set[str]](set)
    variables, attributes = [], defaultdict[str | None, set[_Key]](set)
    for name, tree in trees.items():
        key = keys[name]
        declared = (n.names for n in ast.walk(tree) if isinstance(n, ast.Global | ast.Nonlocal))
        seen = set(_variables(tree)).union(*declared) - parameters[name]
        variables.append([key[one] for one in seen if one in key])
        for one in sorted((seen | members[name]) & key.keys()):
            users[key[one]].add(name)
        held = list(colouring.attributes(tree))
        for node in (one for one in ast.walk(tree) if isinstance(one, ast.ClassDef)):
            # A class's body sees its own names and the globals at once.
            in_body = *_definitions_at_top(node.body), *_read_in_classes(node)
            held += [(node, one) for one in in_body]
        for owner, one in held:
            if one in key:
                attributes[families[owner] if owner else None].add(key[one])
    return colouring.colour(users, [*variables, *attributes.values()], attributes[None])


def _spare_names(mentioned: Iterable[str]) -> list[str]:
    """The ROM's and then others, each with the shortest first."""
    in_rom, builtin = builtin_qstrs()
    unfit = {*_SPECIAL, *dir(builtins), *keyword.kwlist, *mentioned}
    short = map("".join, itertools.product(string.ascii_letters, repeat=2))
    spare = [name for name in sorted(in_rom, key=len) if name not in unfit and name[0] != "_"]
    return spare + [name for name in short if name not in builtin and name not in unfit]


def _own_aliases(
    tree: ast.Module,
    own: list[str],
    attributes: dict[str, str],
    listed: list[str],
    spare: list[str],
) -> dict[str, str]:
    """For the names that only this module sees; `listed` are in its qstr table already."""
    taken = {attributes.get(one, one) for one in set(_variables(tree)).difference(own)}
    # A class's body would find one of its methods in place of a global of the same name.
    exposed = set(_read_in_classes(tree))
    unused = (one for one in spare if one not in taken and one not in listed)
    found = {one: next(unused) for one in own if one in exposed}
    taken.update(found.values())
    choices = iter(dict.fromkeys(one for one in listed + spare if one not in taken))
    return found | {one: next(choices) for one in own if one not in found}


def _replace(
    tree: ast.Module, attributes: dict[str, str], variables: dict[str, str], modules: Modules
) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [variables.get(name, name) for name in node.names]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            # Modules keep their names; what they are called after the import does not.
            package = getattr(node, "module", None)
            for one in node.names:
                bound = one.asname or one.name
                if package in modules and f"{package}.{one.name}" not in modules:
                    one.name = attributes.get(one.name, one.name)
                bound = variables.get(bound, bound)
                one.asname = None if bound == one.name else bound
        elif field := _NAME_FIELDS.get(type(node)):
            aliases = attributes if isinstance(node, ast.Attribute) else variables
            setattr(node, field, aliases.get(getattr(node, field), getattr(node, field)))


def _is_private(name: str) -> bool:
    return len(name) > 1 and name[0] == "_" and name[1] != "_"


def _shared_private_names(tree: ast.Module) -> set[str]:
    """The private names of a module that may stand for something in another."""
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    own_bases = {node.name for node in classes} | set(dir(builtins))
    if any(ast.unparse(base) not in own_bases for node in classes for base in node.bases):
        return set(_members(tree))  # it may use or override what is private to a base
    in_classes = {part for node in classes for part in ast.walk(node)}
    found = set()
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name("self")) if node in in_classes:
                pass
            case ast.Attribute(_, name) | ast.alias(name):
                found.add(name)
    return found


def _parameters(tree: ast.Module) -> set[str]:
    """The parameters' names, but for those that also mean something outside a function."""
    outside = {"self", *dir(builtins)}
    for node in ast.walk(tree):
        match node:
            case ast.Global(names):
                outside.update(names)
            case ast.alias(name, other):
                outside.add(other or name)
            case ast.FunctionDef(name):
                outside.add(name)
            case ast.Module(body) | ast.ClassDef(body=body):
                outside.update(_definitions_at_top(body))
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)} - outside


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


def _is_inner(node: ast.AST, function: ast.AST) -> TypeGuard[ast.FunctionDef | ast.ClassDef]:
    return isinstance(node, ast.FunctionDef | ast.ClassDef) and node is not function


def _read_in_classes(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        for statement in node.body if isinstance(node, ast.ClassDef) else []:
            parts: list[ast.AST] = [statement]
            if isinstance(statement, ast.FunctionDef):
                parts = [*statement.decorator_list, statement.args]
            yield from (n.id for part in parts for n in ast.walk(part) if isinstance(n, ast.Name))


def _mentions(tree: ast.Module, parameters: set[str]) -> Iterator[str]:
    """Every word that may be left in the module after it is renamed."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) | ast.arg(name) if name in parameters:
                pass
            case ast.alias(name, other):
                yield from (*name.split("."), other or "")
            case ast.Constant(str(text)) | ast.keyword(str(text)):
                yield from text.split()
            case _ if field := _NAME_FIELDS.get(type(node)):
                yield getattr(node, field) or ""


def _definitions(tree: ast.Module) -> Iterator[str]:
    """The names that a board would have to hold. A function's local variables have none."""
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name) | ast.arg(name) | ast.Attribute(_, name, ast.Store()):
                yield name
            case ast.Global(declared):
                yield from declared
            case ast.Import(names) | ast.ImportFrom(_, names):
                yield from (one.asname or one.name for one in names)
            case ast.Module(body) | ast.ClassDef(body=body):
                yield from _definitions_at_top(body)


def _definitions_at_top(body: Iterable[ast.AST]) -> Iterator[str]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        else:
            yield from _definitions_at_top(ast.iter_child_nodes(node))


def _spelt_out(nodes: list[ast.AST]) -> Iterator[str]:
    """Names that may be reached by a string: as in `getattr(x, "name")`, or a namedtuple's."""
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [_, spelling, *_]) if (
                name in ACCESSORS or name.startswith("namedtuple")  # Join adds the module's name
            ):
                for part in ast.walk(spelling):
                    if isinstance(part, ast.Constant) and isinstance(part.value, str):
                        yield from part.value.split()


def lengthen_strings(module: Module) -> tuple[Module, dict[str, str]]:
    """The module with a long stand-in for each short string, and what each stands for.

    mpy-cross interns any string of up to ten bytes. Swapped back in the .mpy file, the
    strings are objects, which leave the heap with their module.
    """
    tree, stand_ins = ast.parse(module.text), dict[str, str]()
    in_rom = set(builtin_qstrs()[0])
    formatted = {p for n in ast.walk(tree) if isinstance(n, ast.JoinedStr) for p in ast.walk(n)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            short = 0 < len(text.encode()) <= LONGEST_INTERNED
            if short and text not in in_rom and node not in formatted:
                node.value = stand_ins.setdefault(text, f"<stand-in {len(stand_ins)}>")
    return Module(module.path, ast.unparse(tree)), {long: text for text, long in stand_ins.items()}

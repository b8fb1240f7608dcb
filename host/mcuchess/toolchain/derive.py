"""Derives the firmware's tables from the code that they describe.

A command is declared by `@command` on its function, and a setting by a row of `SETTINGS` in any
module. A board cannot load every module to find them, so they are gathered here: the command
table, data/help.txt and the settings group `collected`. Every other line keeps its number.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from mcuchess.formats import book
from mcuchess.toolchain import sources
from mcuchess.toolchain.sources import Module, Modules

HELP_FILE = "data/help.txt"
_BOOK = "data/book.bin"
_PACKAGE = "console.commands"
_SCHEMAS = "config.schema."
_COLLECTED = "config/schema/collected.py"
# What console/loop.py offers a command, in its order, and each one's type. A mode's may be any.
_OFFERED = {
    "controller": "GameController",
    "links": "Links",
    "settings": "Settings",
    "mode": None,
    "args": "str",
}
_USAGE_WIDTH = 27


@dataclass(frozen=True)
class Command:
    module: Module
    function: ast.FunctionDef
    help: list[tuple[str, ...]]  # each line's usage and meaning

    @property
    def word(self) -> str:
        return self.function.name.removesuffix("_")


def derived(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The firmware's files, with its tables filled in and a user's older book upgraded."""
    modules = sources.modules_of(files)
    if _PACKAGE not in modules or HELP_FILE in files:  # a build has its tables already
        return dict(files)
    package, found = modules[_PACKAGE], commands(modules)
    rows, changed = _collect_settings(modules, _literal(package, "MODES").split("|"))
    modules |= changed

    table = ""
    for name in dict.fromkeys(one.module.name for one in found.values()):
        own = [one for one in found.values() if one.module.name == name]
        table += f"\n{name.rpartition('.')[2]}: {' '.join(one.word for one in own)} "
        changed[name] = _with_commands(modules[name], own)
    changed[_PACKAGE] = package.edited(
        {
            _assignment(package, "TABLE"): f"TABLE = {table!r}",
            _assignment(package, "HELP_ORDER"): "",
        }
    )
    made = {module.path: module.text for module in changed.values()}
    made[HELP_FILE] = "".join(line + "\n" for line in _help(package, found))
    made[_COLLECTED] = f"SETTINGS = {tuple(rows)!r}\n"
    books = {_BOOK: book.upgraded(files[_BOOK])} if _BOOK in files else {}
    return dict(files) | books | {path: text.encode() for path, text in made.items()}


def commands(modules: Modules) -> dict[str, Command]:
    """By their words."""
    found: dict[str, Command] = {}
    for module in modules.values():
        for node in module.tree.body:
            if not isinstance(node, ast.FunctionDef) or not any(map(_is_mark, node.decorator_list)):
                continue
            if module.name.rpartition(".")[0] != _PACKAGE:
                raise module.refuse(node, "a command belongs in a module of console/commands/")
            lines = [_help_line(module, mark) for mark in node.decorator_list]
            command = Command(module, node, [line for line in lines if line])
            if not re.fullmatch("[a-z][a-z0-9_]*", command.word):
                raise module.refuse(node, "a command's name must be in lower case")
            if other := found.get(command.word):
                raise module.refuse(node, f"{other.module.path} has the command {other.word} too")
            found[command.word] = command
    return found


def _is_mark(node: ast.expr) -> bool:
    return ast.unparse(getattr(node, "func", node)) == "command"


def _help_line(module: Module, mark: ast.expr) -> tuple[str, ...]:
    match mark:
        case ast.Call(ast.Name("command"), [], []):
            return ()
        case ast.Call(ast.Name("command"), [ast.Constant(str(use)), ast.Constant(str(text))], []):
            return use, text
    raise module.refuse(mark, 'a command takes only @command("USAGE", "MEANING") and @command()')


def _wanted(command: Command) -> Iterator[int]:
    """For each of its parameters, the place of that among what is offered."""
    parameters = command.function.args
    if parameters.vararg or parameters.kwarg or parameters.kwonlyargs or parameters.posonlyargs:
        raise command.module.refuse(command.function, "a command has plain parameters only")
    for one in parameters.args:
        if one.arg not in _OFFERED:
            raise command.module.refuse(one, f"a command can ask for {', '.join(_OFFERED)}")
        kind = _OFFERED[one.arg]
        if kind and not (one.annotation and ast.unparse(one.annotation) == kind):
            raise command.module.refuse(one, f"write `{one.arg}: {kind}`")
        yield list(_OFFERED).index(one.arg)


def _with_commands(module: Module, own: list[Command]) -> Module:
    """Without the decorators, and with `COMMANDS`: by word, the function and what it wants."""
    changes: dict[ast.stmt, str] = {}
    for node in module.tree.body:
        if isinstance(node, ast.ImportFrom) and node.module == _PACKAGE:
            others = [one for one in node.names if one.name != "command"]
            changes[node] = sources.import_line(node, others)
    for one in own:
        for mark in one.function.decorator_list:
            changes[ast.Pass(lineno=mark.lineno, end_lineno=mark.end_lineno or 0, col_offset=0)] = (
                ""
            )
    entries = [f"{one.word!r}: ({one.function.name}, {tuple(_wanted(one))})" for one in own]
    return module.edited(changes, f"\nCOMMANDS = {{{', '.join(entries)}}}\n")


def _help(package: Module, found: Mapping[str, Command]) -> Iterator[str]:
    usages = " ".join(usage for one in found.values() for usage, _ in one.help)
    for word, one in found.items():
        if word not in usages.replace(",", " ").split():
            raise one.module.refuse(one.function, f"no line of help has {word} in its usage")
    left = dict(found)
    for heading, words in _literal(package, "HELP_ORDER"):
        yield heading
        for word in words.split():
            if word not in left:
                raise package.refuse(
                    _assignment(package, "HELP_ORDER"), f"no command {word} is left"
                )
            yield from _help_of(left.pop(word))
    for one in left.values():
        yield from _help_of(one)


def _help_of(command: Command) -> list[str]:
    return [f"  {usage:{_USAGE_WIDTH}} {meaning}" for usage, meaning in command.help]


def _collect_settings(modules: Modules, modes: list[str]) -> tuple[list[Any], Modules]:
    """The rows from outside config/schema/, the modes' first; and their modules without them."""

    def rank(module: Module) -> int:
        return min([at for at, mode in enumerate(modes) if mode in module.name] or [len(modes)])

    declaring = [module for module in modules.values() if _assignments(module, "SETTINGS")]
    schemas = [module for module in declaring if module.name.startswith(_SCHEMAS)]
    homes = {
        ast.literal_eval(row.elts[0]): module
        for module in schemas
        for row in getattr(_assignment(module, "SETTINGS").value, "elts", [])
    }
    rows, changed = [], {}
    for module in sorted((module for module in declaring if module not in schemas), key=rank):
        node = _assignment(module, "SETTINGS")
        for row in _literal(module, "SETTINGS"):
            match row:
                case (str(key), str(), str() | tuple(), str()) if key not in homes:
                    homes[key] = module
                    rows.append(row)
                case (str(key), _, _, _) if key in homes:
                    raise module.refuse(node, f"{homes[key].path} has the setting {key} too")
                case _:
                    raise module.refuse(node, "a row is (key, default as text, rule, help)")
        changed[module.name] = module.edited({node: ""})
    return rows, changed


def _assignments(module: Module, name: str) -> list[ast.Assign]:
    found = (node for node in module.tree.body if isinstance(node, ast.Assign))
    return [node for node in found if ast.unparse(node.targets[0]) == name]


def _assignment(module: Module, name: str) -> ast.Assign:
    found = _assignments(module, name)
    if len(found) != 1:
        raise module.refuse(found[-1] if found else module.tree, f"{name} must be assigned once")
    return found[0]


def _literal(module: Module, name: str) -> Any:
    node = _assignment(module, name)
    try:
        return ast.literal_eval(node.value)
    except ValueError:
        raise module.refuse(node, f"the build reads {name}, so it takes only literals") from None

"""Which of the firmware's modules stay loaded, and which of those are always loaded together.

All of it is read from the imports. A module stays if main.py or a mode imports it at the top, or if
it is imported within `with ...(keep=True):`; and so does all that such a module imports at the top.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeGuard

from mcuchess.toolchain import sources
from mcuchess.toolchain.sources import Module, Modules

DEFAULT_MODE = "modes.chess"

# What a kept import is to the heap's budgets.
MACHINE = "machine"  # counted in all of them
PANEL = "panel"  # counted in the panel's: the room of that name imports it
UNBUDGETED = "unbudgeted"  # a driver or layout that the budgets' machine lacks; its line says so
_KEEP = "(keep=True)"

Graph = Mapping[str, Iterable[str]]


def imported(nodes: Iterable[ast.AST], modules: Modules) -> list[str]:
    """The firmware's modules that these statements import, in order."""
    found: list[str] = []
    for node in nodes:
        if isinstance(node, ast.Import):
            found += [one.name for one in node.names]
        elif isinstance(node, ast.ImportFrom):
            found += [sources.origin(node, one, modules)[0] for one in node.names]
    return [name for name in dict.fromkeys(found) if name in modules]


def reachable(start: Iterable[str], graph: Graph) -> set[str]:
    found: set[str] = set()
    waiting = {name for name in start if name in graph}
    while waiting:
        found.add(name := waiting.pop())
        waiting |= set(graph[name]) - found
    return found


def needs(modules: Modules) -> dict[str, list[str]]:
    return {name: imported(module.tree.body, modules) for name, module in modules.items()}


def is_mode(module: Module) -> bool:
    functions = [node.name for node in module.tree.body if isinstance(node, ast.FunctionDef)]
    return _room(module.name) == _room(DEFAULT_MODE) and "create" in functions


def _room(name: str) -> str:
    return name.partition(".")[0]


def kept_imports(modules: Modules) -> dict[str, str]:
    """The modules that are imported to stay: MACHINE, PANEL or UNBUDGETED for each.

    It reads comments, so it needs the source as it was written.
    """
    found: dict[str, str] = {}
    for module in (one for one in modules.values() if _KEEP in one.text):
        lines = module.text.split("\n")
        for block in filter(_keeps, ast.walk(module.tree)):
            for node in _run_by(block, module):
                for name in imported([node], modules):
                    if lines[getattr(node, "lineno", 1) - 1].endswith("# " + UNBUDGETED):
                        found.setdefault(name, UNBUDGETED)
                    elif found.get(name) != MACHINE:
                        found[name] = PANEL if _room(module.name) == PANEL else MACHINE
    return found


def _keeps(node: ast.AST) -> TypeGuard[ast.With]:
    return isinstance(node, ast.With) and ast.unparse(node.items[0]).endswith(_KEEP)


def _run_by(block: ast.With, module: Module) -> Iterator[ast.AST]:
    """All in the block and in the module's functions that it calls, but for temporary imports."""
    functions = {one.name: one for one in module.tree.body if isinstance(one, ast.FunctionDef)}
    temporary = ast.unparse(block.items[0]).replace(_KEEP, "()")
    waiting: list[ast.AST] = [block]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.Call) and (called := functions.pop(ast.unparse(node.func), None)):
            waiting.append(called)
        if not (isinstance(node, ast.With) and ast.unparse(node.items[0]) == temporary):
            waiting += ast.iter_child_nodes(node)


def during(mode: str, graph: Graph, kept: Mapping[str, str], panel: bool = False) -> set[str]:
    """The modules that stay loaded in a game of the mode that this module makes."""
    counted = (MACHINE, PANEL) if panel else (MACHINE,)
    return reachable(["main", mode, *(name for name in kept if kept[name] in counted)], graph)


def groups(modules: Modules, kept: Mapping[str, str], apart: Iterable[str]) -> dict[str, set[str]]:
    """Modules to join, by the member whose name they take. None of `apart` is joined."""
    graph = needs(modules)
    closure = {name: reachable([name], graph) for name in graph}
    always = closure.get("main", {"main"}) - {"main"}

    # boot.py is in a hurry, so the room that it needs loads apart from the rest.
    early = {_room(name) for name in graph.get("boot", [])}
    first = {name for name in during(DEFAULT_MODE, graph, kept) if _room(name) in early}

    # The rooms that main.py uses run in any mode and with no machine. What they import must not
    # bring a whole mode or the robot with it, so it is left out of those.
    main = imported(modules["main"].imports, modules) if "main" in modules else []
    general = reachable([name for name in graph if _room(name) in map(_room, main)], graph)

    # The default mode's modules, by the modes that they serve.
    modes = [name for name, module in modules.items() if is_mode(module)]
    serving: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for name in sorted(closure.get(DEFAULT_MODE, set()) - general):
        serving[tuple(mode for mode in modes if name in closure[mode])].add(name)

    # Each part of the machine, the largest first, less what its alternatives need as well.
    unbudgeted = {name for name in graph if kept.get(name) == UNBUDGETED}
    parts = sorted(kept.keys() & graph.keys() - unbudgeted)
    machine = []
    for part in sorted(parts, key=lambda name: -len(closure[name])):
        others = [name for name in unbudgeted if _room(name) == _room(part)]
        members = closure[part] - reachable((n for n in others if part not in closure[n]), graph)
        machine += [members - general, members]

    found, taken = {}, set(apart)
    for members in [first, always, *serving.values(), *machine]:
        members = members - taken
        taken |= members
        if len(members) > 1:
            found[max(sorted(members), key=lambda name: len(closure[name]))] = members
    return found

"""Which of the firmware's modules stay loaded, and which of those are always loaded together."""

import ast
from collections.abc import Iterable, Mapping

from mcuchess.toolchain import sources
from mcuchess.toolchain.sources import Modules

# On every board. boot.py needs the first part, and is in a hurry.
BASE = ("base.storage", "base.heap", "base.stopwatch")
# With a machine, and in the modes that have chess pieces. Each is loaded after those before it.
OPTIONAL = ("robot.robot", "modes.chessrules", "engine.searcher", "modes.chess")
# What else stays on the fullest machine that we ship, `corexy`, in a game with clocks.
_SENSING = ("robot.hand", "hardware.sensors")
EXTRAS = (*_SENSING, "table.paths", "play.clock")
# And with the largest display, keys and lights.
_PANEL = ("panel.panel", "panel.view", "hardware.keys")
PANEL = (
    *_PANEL,
    "panel.screen",
    "panel.lights",
    "hardware.encoder",
    "hardware.oled",
    "hardware.ws2812",
)
# These rooms' modules may be loaded with no machine, and in any mode.
_ANYWHERE = ("assembly", "console", "protocol", "config", "play")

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


def during(mode: str, graph: Graph, more: Iterable[str] = ()) -> set[str]:
    """The modules that stay loaded in a game of the mode that this module makes."""
    return reachable(["main", OPTIONAL[0], *EXTRAS, mode, *more], graph)


def groups(modules: Modules, apart: Iterable[str]) -> dict[str, set[str]]:
    """Modules to join, by the name of the module that they become. None of `apart` is joined."""
    graph = needs(modules)
    found = {"base": reachable(BASE, graph), "console": reachable(graph.get("main", []), graph)}
    found |= {root: reachable([root], graph) for root in OPTIONAL}
    loose = reachable([name for name in graph if name.split(".")[0] in _ANYWHERE], graph)
    # What the robot's group has to leave loose, and the places, of which it holds one object.
    found["motion"] = reachable([OPTIONAL[0], "table.places"], graph)
    found["robot.hand"] = reachable(_SENSING, graph)
    found["panel.panel"] = reachable(_PANEL, graph)
    taken = set(apart)
    for name, members in found.items():
        members -= taken | (loose if name in OPTIONAL else set())
        taken |= members
    return {name: members for name, members in found.items() if len(members) > 1}

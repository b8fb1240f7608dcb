"""A `const` is inlined only in its own module, so modules repeat them. The copies must agree."""

import ast
from collections import defaultdict

from mcuchess.paths import FIRMWARE

MODULES = (
    "chess0x88",
    "boardtables",
    "search",
    "exchange",
    "evaluate",
    "endings",
    "attacks",
    "neural",
    "engine",
    "modes/octavius",
)


def constants(module):
    found = {}
    for node in ast.parse((FIRMWARE / f"{module}.py").read_text()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.value).startswith("const("):
            found[node.targets[0].id] = eval(ast.unparse(node.value.args[0]), {}, found)
    return found


def test_copies_agree():
    copies = defaultdict(dict)
    for module in MODULES:
        for name, value in constants(module).items():
            copies[name.lstrip("_")][module] = value
    assert len(copies["FRAMES"]) > 4
    assert {name: found for name, found in copies.items() if len(set(found.values())) > 1} == {}


def test_the_working_state_fits_its_budget():
    assert constants("chess0x88")["_SIZE"] <= 20_000


def test_the_network_fits_its_budget():
    assert (FIRMWARE / "data" / "engine.net").stat().st_size <= 50 * 1024

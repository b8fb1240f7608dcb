"""The board's buffer, and the size of the kernels that use it."""

import ast

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.toolchain import sources
from mcuchess.toolchain.fold import Constants


@pytest.fixture(scope="module")
def modules():
    return sources.modules_of(sources.contents(FIRMWARE))


def test_the_search_fits_the_room_that_the_board_leaves_it(modules):
    constants = Constants(modules)
    board, node = constants.of("chess0x88"), constants.of("kernels.node")
    assert board["STATE_SIZE"] <= 20_000
    assert node["ROOT_SCORE"] < board["_SLOTS"]
    assert node["LOGS"] + node["LOGS_SIZE"] <= board["FRAMES"]
    assert 2 * node["SAVED_DEPTH"] < board["FRAME_SIZE"]


def test_no_function_of_the_search_is_long(modules):
    lengths = {
        f"{name}.{node.name}": node.end_lineno - node.lineno + 1
        for name, module in modules.items()
        if name.split(".")[0] in ("chess0x88", "rules", "search", "kernels", "engine")
        for node in ast.walk(module.tree)
        if isinstance(node, ast.FunctionDef)
    }
    assert "search.run" in lengths
    assert {name: lines for name, lines in lengths.items() if lines > 100} == {}


def test_the_network_fits_its_budget(modules):
    assert Constants(modules).of("kernels.nnue")["NNUE_BYTES"] <= 50 * 1024

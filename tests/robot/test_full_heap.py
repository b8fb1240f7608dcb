"""The hash table gives way when a path cannot be planned beside it."""

import pytest

from tests.support.talk import assert_table_shows_game

SHORT = """
from base import heap as _heap
def _short(work):
    def wrapped(*arguments):
        if {when}:
            raise MemoryError
        return work(*arguments)
    return wrapped
{name} = _short({name})
"""
PLANNERS = [("motion/trajectory.py", "plan"), ("table/paths.py", "Paths.find")]


def board_short_of_heap(simulate, use_firmware_copy, file, name, when):
    module = use_firmware_copy() / file
    module.write_text(module.read_text() + SHORT.format(name=name, when=when))
    board = simulate("corexy", settings={"nodes": 50, "sensors": "none"})
    board.ok("sides manual")
    return board


@pytest.mark.parametrize(("file", "name"), PLANNERS)
def test_the_pieces_arrive_and_the_table_comes_back(simulate, use_firmware_copy, file, name):
    when = "_heap._cache_owner and _heap._cache_owner.engine.hash_kb"
    board = board_short_of_heap(simulate, use_firmware_copy, file, name, when)
    spare = board.value("memory").split("spare ")[1].split()[0]
    for line in "Nf3", "d5", "new manual":
        board.ok(line)
        assert_table_shows_game(board)
    assert board.value("memory").split("spare ")[1].split()[0] == spare


def test_a_heap_that_is_full_even_so_is_an_error(simulate, use_firmware_copy):
    board = board_short_of_heap(simulate, use_firmware_copy, *PLANNERS[1], "True")
    assert board.send("Nf3")[-1].startswith("error memory")

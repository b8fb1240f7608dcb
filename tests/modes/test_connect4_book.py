"""Connect Four's opening table: who uses it, how it is read, and that it is a whole proof."""

import itertools
import json

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.sim import runtimes
from mcuchess.training.connect4 import book
from mcuchess.training.connect4.bitboards import Position

TABLE = (FIRMWARE / "data" / "connect4.bin").read_bytes()

LOOK_UP = """
import json, sys
from base import storage
from modes.connect4.book import winning_column
from modes.connect4.grid import Grid

grid, answers = Grid(), []
for name, moves in json.loads(sys.stdin.read()):
    storage.asset = lambda _: name
    grid.take_back_to(0)
    for digit in moves:
        grid.play(int(digit) - 1)
    answers.append(winning_column(grid.cells()))
print(json.dumps(answers))
"""

WALK = """
import gc, sys
from modes.connect4.book import winning_column
from modes.connect4.grid import safe_columns
from modes.connect4.search import Search
from modes.connect4.solver import FEWEST_DISCS, winner_of
from play.mode import Limits

gc.threshold(500_000)  # or what stays is scattered over the whole heap
search = Search(lambda: False)
search.claim()
grid, seen = search.grid, set()

def walk():
    count, key = grid.count(), bytes(grid.state[4:12])
    if key in seen or any(map(grid.wins, grid.open_columns())):
        return
    seen.add(key)
    column = winning_column(grid.cells())
    if column is None:
        assert count >= FEWEST_DISCS, grid.cells()
        search.begin(Limits(0, int(sys.argv[1])))
        def prove():
            assert (yield from winner_of(search, [count & 1], 100)) >= 0, grid.cells()
        list(prove())
        return
    assert safe_columns(grid.state) >> column & 1, grid.cells()
    grid.play(column)
    assert grid.open_columns()
    for reply in grid.open_columns():
        grid.play(reply)
        walk()
        grid.take_back_to(count + 1)
    grid.take_back_to(count)

for start in sys.argv[2:]:
    grid.take_back_to(0)
    for digit in start.strip("-"):
        grid.play(int(digit) - 1)
    walk()
print(len(seen))
"""


@pytest.fixture
def look_up(tmp_path):
    def run(tables, positions):
        for number, table in enumerate(tables):
            if table is not None:
                (tmp_path / str(number)).write_bytes(table)
        (tmp_path / "look.py").write_text(LOOK_UP)
        asked = [(str(number), moves) for number in range(len(tables)) for moves in positions]
        reply = runtimes.run_script(tmp_path / "look.py", stdin=json.dumps(asked), cwd=tmp_path)
        return json.loads(reply)

    return run


def verdict(lines):
    return [line for line in lines if line.startswith("info")][-1].split()[4]


def test_only_a_searching_player_at_full_strength_plays_from_the_table(simulate):
    board = simulate("none")
    for line in ("mode connect4", "set nodes 100", "set book on", "new manual"):
        board.ok(line)
    lines = board.ok("go")
    assert (verdict(lines), lines[-1]) == ("mate", "move 4 4")
    board.ok("undo")
    for setting, value, usual in (
        ("book", "off", "on"),
        ("level", 9, 10),
        ("player", "dqn", "best"),
    ):
        board.ok(f"set {setting} {value}")
        assert verdict(board.ok("analyse" if setting != "level" else "go")) == "cp"
        board.ok("new manual")
        board.ok(f"set {setting} {usual}")
    board.ok("set level 1")
    assert verdict(board.ok("hint")) == "mate"
    for outside in ("4", "33", "4411"):
        board.ok(f"setup {outside}")
        assert verdict(board.ok("hint")) == "cp"


def test_every_entry_is_found_in_either_image_and_nothing_else(look_up):
    games = ("111" + "".join(rest) for rest in itertools.product("23456", repeat=4))
    distinct = {Position.after(moves).key(): moves for moves in games}
    columns = {moves: key % 7 for key, moves in distinct.items()}
    mirror = str.maketrans("1234567", "7654321")
    table = book.encode(columns)
    assert len(table) > 2 * 256
    mirrored = [moves.translate(mirror) for moves in columns]
    others = ["", "1", *(moves + "4" for moves in columns), *(moves[:-1] for moves in columns)]
    assert look_up([table], [*columns, *mirrored, *others]) == [
        *columns.values(),
        *(6 - column for column in columns.values()),
        *[None] * len(others),
    ]


def test_another_order_of_moves_finds_the_same_entry(look_up):
    assert look_up([book.encode({"1234": 5})], ["3412", "1432", "2143"]) == [5, 5, None]


def test_a_missing_or_damaged_table_has_no_moves(look_up):
    table = book.encode({"": 3})
    changed = [table[:at] + bytes([table[at] ^ 1]) + table[at + 1 :] for at in range(12)]
    damaged = [None, b"", table[:7], table[:8], table[:-1], *changed]
    assert look_up([table, *damaged], [""]) == [3] + [None] * len(damaged)


def test_the_shipped_table_is_small():
    assert TABLE.startswith(book.MAGIC) and len(TABLE) <= 24 * 1024


@pytest.mark.slow
def test_every_defence_leads_to_a_win_that_the_firmware_proves(tmp_path):
    """This fails when a change to the solver calls for a new table."""
    runtime, firmware, compiled = runtimes.fastest()
    if not compiled:
        pytest.skip("needs the compiled kernels")
    (script := tmp_path / "walk.py").write_text(WALK)
    arguments = str(book.NODES), *(start or "-" for start in book.STARTS)
    assert int(runtimes.run_script(script, *arguments, runtime=runtime, firmware=firmware)) > 1000

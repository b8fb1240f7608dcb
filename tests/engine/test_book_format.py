"""The firmware reads the same moves from a book of either version, and survives a damaged one."""

import json
import random
import struct

import pytest

from mcuchess.formats import book
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.sim.runtimes import run_script
from mcuchess.toolchain import derive, sources
from tests.release.transcript import STORED

LOOK_UP = """
import json, sys
from base import storage
from engine import book

class Position:
    def key(self):
        return key
    def legal_moves(self):
        return range(65536)

names, keys = json.loads(sys.stdin.read())
for name in names:
    storage.asset, found = lambda _: name, []
    for key in keys:
        found.append(book.moves(Position()))
    print(json.dumps(found))
"""


def answers(folder, books, keys):
    for number, data in enumerate(books):
        (folder / f"{number}.bin").write_bytes(data)
    (folder / "read.py").write_text(LOOK_UP)
    asked = json.dumps([[f"{number}.bin" for number in range(len(books))], keys])
    lines = run_script(folder / "read.py", stdin=asked, cwd=folder).splitlines()
    return [json.loads(line) for line in lines]


def random_book(positions):
    dice = random.Random(positions)
    keys = [0, 2**30 - 1, *dice.sample(range(2**30), positions)][:positions]
    moves = dice.sample(range(65536), 600)
    return {
        key: [[move, dice.randint(1, 1000)] for move in sorted(dice.sample(moves, count))]
        for key, count in zip(keys, dice.choices((1, 1, 1, 2, 7), k=positions), strict=True)
    }


def first_version(positions):
    entries = sorted((key, *move) for key, moves in positions.items() for move in moves)
    head = struct.pack("<4sHI", b"MCUB", 1, len(entries))
    return head + b"".join(struct.pack("<IHH", *entry) for entry in entries)


@pytest.mark.parametrize("size", [1, 2, 128, 600])
def test_a_book_of_version_1_has_the_same_moves_once_it_is_upgraded(tmp_path, size):
    positions = random_book(size)
    keys = [*positions, *(key ^ 1 << key % 30 for key in positions)]
    old = first_version(positions)
    new = book.upgraded(old)
    assert new.startswith(b"MCUB\x02") and book.upgraded(new) == new
    stored = [positions.get(key, []) for key in keys]
    # An only move is always drawn, so its weight is not kept.
    expected = [[[moves[0][0], 1000]] if len(moves) == 1 else moves for moves in stored]
    assert answers(tmp_path, [old, new], keys) == [stored, expected]


def test_a_build_upgrades_a_users_book():
    old = (STORED / "book.bin").read_bytes()
    files = derive.derived(sources.contents(FIRMWARE) | {"data/book.bin": old})
    assert files["data/book.bin"] == book.upgraded(old) != old


def test_a_book_that_is_too_long_for_its_offsets_is_refused():
    with pytest.raises(Problem, match="more than 2 MB"):
        book.encode((key, move, 65535) for key in range(64) for move in range(1000))


def test_a_damaged_book_raises_nothing_and_a_later_one_has_no_moves(tmp_path):
    positions, dice = random_book(20), random.Random(1)
    good = book.upgraded(first_version(positions))
    damaged = [good[:length] for length in range(0, len(good), 7)]
    for at in [*range(4, 9)] * 8 + [*range(9, len(good), 5)]:
        damaged.append(good[:at] + dice.randbytes(1) + good[at + 1 :])
    *read, later = answers(tmp_path, [*damaged, b"MCUB\x03" + good[5:]], [*positions])
    assert (len(read), later) == (len(damaged), [[]] * 20)

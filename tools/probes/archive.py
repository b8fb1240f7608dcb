"""The archive on littlefs: how many games a Pico W keeps, and power cuts at every write.

The arguments name the trials. Each prints its figure, or fails.
"""

import sys

from base import archive as files
from base import storage
from base.archive import Archive
from flash import BLOCK, Flash
from made_games import CHESS960, USUAL, MadeGame, stored, whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PICO_W, FIRMWARE = 212, 179  # blocks; the largest build that its budget allows
KEPT_FREE, PAGE = 5, 256
RECORDS = 8  # of its blocks are for the game and the settings, which a trial saves itself

notes: list[str] = []


def start(blocks: int, taken: int) -> Flash:
    storage._written.clear()
    storage.on_full = lambda error: files.give_way(error, lambda line, *_: notes.append(line))
    return Flash(blocks, taken)


def capacity(first: str) -> int:
    """The fewest games that a full archive holds, beside the longest game in progress."""
    flash, held, warned = start(PICO_W, FIRMWARE - RECORDS), 0, 0
    storage.save("game", 1, "x" * 500, bytes(4000))
    storage.save("settings", 1, "x" * 600)
    for count in range(1, 10_000):
        oldest = Archive().segments[:1]
        warned += bool(MadeGame(count, start=first).keep())
        flash.log = []
        if oldest and Archive().segments[:1] != oldest:
            assert warned > 25, f"only {warned} games' warning"
            games = stored()
            for seed, game in enumerate(games, count + 1 - len(games)):
                assert whole(game) == MadeGame(seed, start=first).whole()
            held = len(games)
            break
    storage.save("game", 1, "y" * 500, bytes(4000))
    assert not notes and len(stored()) == held
    return held


def cut(flash: Flash, change: Callable[[], object], may_go: int = 0) -> int:
    """Cut the power at each erase and page of a change, and half-way through it. Gives the cuts.

    No game may be lost but those up to number `may_go`, and making the change again must mend all.
    """

    def games() -> list[tuple[str, str, str, list[str]]]:
        return [whole(game) for game in stored() if game.number > may_go]

    image, before, flash.log = bytes(flash.data), games(), []
    change()
    after, done, steps = games(), bytes(flash.data), []
    for address, data in flash.log:
        step = BLOCK // 2 if data == b"\xff" * BLOCK else PAGE // 2
        steps += [(address + at, data[at : at + step]) for at in range(0, len(data), step)]
    so_far = bytearray(image)
    for address, data in steps:
        so_far[address : address + len(data)] = data
        flash.data[:] = so_far
        storage._written.clear()
        flash.mount()
        assert games() in (before, after), f"a cut at {address} lost a game"
        change()
        assert games() == after, f"after a cut at {address}, a game is missing or is there twice"
    flash.data[:] = done
    storage._written.clear()
    flash.mount()
    return len(steps)


def cuts(more: int) -> int:
    """On a small flash, where a few long games fill the archive. `more` short games are cut too."""
    flash = start(32, 16)
    total = cut(flash, MadeGame(1, 8, over=False).keep)  # the first, which makes the folder
    total += cut(flash, MadeGame(1, 12).keep)  # in place of its beginning
    for seed in range(100, 100 + more):
        total += cut(flash, MadeGame(seed).keep)
    Archive().mark(0)  # which makes the records' folder
    while flash.free() > KEPT_FREE:
        MadeGame(1000 + flash.free(), 2000).keep()
    segments = Archive().segments
    total += cut(flash, lambda: Archive().mark(segments[1] - 1))  # a PC has the oldest
    total += cut(flash, MadeGame(50, 800).keep, segments[1] - 1)  # a new segment, for the oldest
    assert Archive().segments[:-1] == segments[1:]
    return total


def giving_way() -> int:
    """Another file takes all the flash, and the game and the settings are saved regardless.

    A PC has the first two games. Each later one that goes is warned of.
    """
    flash = start(32, 8)
    storage.save("settings", 1, "small")
    for seed in range(1, 11):
        MadeGame(seed, 2000).keep()
    Archive().mark(2)
    flash.fill_up()
    storage.save("settings", 1, "x" * 600)
    storage.save("game", 1, "x" * 500, bytes(4000))
    assert storage.load("game") and storage.load("settings") == (1, "x" * 600, b"")
    assert len(notes) == stored()[0].number - 3 > 0 and stored()[-1].number == 10
    return len(notes)


TRIALS: dict[str, Callable[[], int]] = {
    "pico_w": lambda: capacity(USUAL),
    "pico_w_chess960": lambda: capacity(CHESS960),
    "cuts": lambda: cuts(4),
    "few_cuts": lambda: cuts(0),
    "giving_way": giving_way,
}
for name in sys.argv[1:]:
    notes.clear()
    print(name, TRIALS[name]())

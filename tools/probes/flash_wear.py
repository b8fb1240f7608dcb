"""Saves the records on stdin to littlefs, archives each game, and prints each block's erases.

The arguments are the flash's blocks, those that the firmware takes, and those of earlier games.
"""

import json
import sys

from base import storage
from base.archive import Archive
from flash import Flash
from made_games import MadeGame

PLIES = 80
BLOCKS, FIRMWARE_BLOCKS, ARCHIVED = [int(word) for word in sys.argv[1:]]

flash = Flash(BLOCKS, FIRMWARE_BLOCKS)
for seed in range(1, ARCHIVED + 1):
    MadeGame(seed, 2000).keep()
flash.erases = [0] * BLOCKS
for ply, line in enumerate(sys.stdin):
    version, record = json.loads(line)
    for moving in (True, False):  # with its plan, and when the pieces have arrived
        storage.save("game", version, [record, moving], bytes(2 * (ply % PLIES) + 2))
    if ply % PLIES == PLIES - 1:  # it is archived, and a PC fetches it
        MadeGame(1000 + ply, PLIES).keep()
        archive = Archive()
        archive.mark(archive.last())
        flash.log = []
print(json.dumps(flash.erases))

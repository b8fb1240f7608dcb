"""The table alone, fed on standard input. Its one argument is the blueprint, as JSON."""

import json
import sys

from rig.playback import Playback

playback = Playback(json.loads(sys.argv[1]))
while line := sys.stdin.readline():
    playback.execute(line.strip())

"""The engine's own games, played by the firmware with the network that it has now."""

from collections.abc import Iterator
from pathlib import Path

from mcuchess import sim
from mcuchess.sim.runtimes import Runnable, run_script
from mcuchess.training.mailbox import Mailbox

NODES = 2000  # for a move

_SCRIPT = Path(sim.__file__).parent / "scripts" / "run_self_play.py"


def play(engine: Runnable, openings: list[Mailbox]) -> Iterator[tuple[list[Mailbox], int]]:
    """For each game, where the engine's line led at each move, and White's half points.

    A search steers for what its network overrates, so those positions have the most to teach.
    """
    games = run_script(
        _SCRIPT,
        str(NODES),
        runtime=engine.runtime,
        firmware=engine.firmware,
        stdin="".join(f"{opening.epd()} 0 1\n" for opening in openings),
        timeout=None,
    )
    lines = map(str.split, games.splitlines())
    for board in openings:
        expected = []
        while (line := next(lines))[0] != "result":
            expected.append(board.after(line))
            board = board.after(line[:1])
        yield expected, int(line[1])

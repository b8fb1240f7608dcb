"""The games that the machine plays.

A mode supplies rules, notation, a player and the transfers of a move. Turn order, undo, self-play,
clocks, saving and the robot are the same for all. `modes/NAME` has `create(settings, listener)`,
and is imported only when chosen. A change of mode restarts the firmware, so none is ever unloaded.

A move is an int from 1 to 65535. Games are stored as these ints, so their meaning must not change.
"""

from random import getrandbits

from base.errors import Refused
from base.events import INFO
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable
    from typing import Protocol

    from base.types import Json, Reply, Task

    from play.robot import Transfer

    class SettingValues(Protocol):
        """The settings in force, by key."""

        def __getitem__(self, __key: str) -> Json: ...

    class Listener(Protocol):
        """Whoever follows the game."""

        def report(self, line: str, event: int = 0, *details: object) -> None: ...
        def stopping(self) -> bool:
            """Whether thinking should end now."""

        def watching(self) -> bool:
            """Whether the working is wanted too, and not just the move."""


OFF = const(255)  # a transfer's source or target beside the board


class Unreadable(Refused):
    """The text is no move at all, so it does not count as an illegal one."""


class Limits:
    """When a search ends; 0 is no limit. With none at all it ends at `stop`."""

    def __init__(self, ms: int = 0, nodes: int = 0, depth: int = 0, hard_ms: int = 0) -> None:
        self.ms = ms
        self.hard_ms = hard_ms  # if set, a mode may take less than `ms`, or up to this long
        self.nodes = nodes
        self.depth = depth
        self.strongest = False  # whatever the level: for a hint
        self.think: Callable[..., Generator[int, None, int]] | None = None  # for `Chess.think`
        self.infinite = not (ms or nodes or depth)


class Mode:
    """What a game must supply, then the hooks that it may."""

    name: str
    kit = "chess"  # the pieces on the table: "chess" or "discs"
    sides = "white"  # what the person plays unless `new` says otherwise
    elo = 0  # the rating that takes the place of `level`
    adapts = False  # that rating follows the person's results

    def __init__(self, settings: SettingValues, listener: Listener) -> None:
        self.settings = settings
        self.listener = listener
        self.guess = ""  # the answer that the last search expected to its move

    if TYPE_CHECKING:

        def load(self, start: str) -> str:
            """Set up `start` ("" is the usual one) and give the text to store, or refuse."""

        def position(self) -> str:
            """The reply to `fen`."""

        def side(self) -> int:
            """0 when White, or the first player, is to move; else 1."""

        def legal_moves(self) -> list[int]: ...

        def parse(self, text: str) -> int:
            """The legal move that a person means, or a refusal with the reason."""

        def coordinate(self, move: int) -> str:
            """A move's name for programs, asked before the move is played."""

        def san(self, move: int) -> str:
            """The name that people use, asked before the move is played."""

        def transfers(self, move: int) -> list[Transfer]:
            """(source, target, piece) for the robot, asked before the move is played."""

        def play(self, move: int) -> None:
            """Make a legal move. Undo and boot replay the game through this, so it says nothing."""

        def layout(self) -> bytes:
            """64 letters, a1, b1 to h8, with "." for an empty square."""

        def outcome(self) -> tuple[str, str] | None:
            """The score and the reason, once the game is over."""

        def choose(self, limits: Limits) -> Generator[int, None, int]:
            """A task that finds the machine's move, and calls `info` at least once."""

        def rank(self, limits: Limits) -> Generator[int, None, Iterable[tuple[int, int]]]:
            """A task that gives (score, move) for every legal move, best first."""

    def info(self, depth: int, score: int, mate: int, nodes: int, ms: int, pv: list[int]) -> None:
        """Report on a search; `mate` is the moves to one, or 0 if `score` is the verdict."""
        names = self.variation(pv)
        self.guess = names[1] if len(names) > 1 else ""
        fields = depth, "mate" if mate else "cp", mate or score, nodes, ms, " ".join(names)
        self.listener.report("info depth %d score %s %d nodes %d ms %d pv %s" % fields, INFO)

    def seed(self, varies: bool = True) -> int:
        """The setting's, or else a fresh one if the choice may vary."""
        seed = self.settings["seed"]
        return int(seed) if seed != "auto" else getrandbits(24) if varies else 0

    def variation(self, pv: list[int]) -> list[str]:
        return [self.coordinate(move) for move in pv]

    def recorded(self, move: int) -> int:
        """A move, not yet played, as the game keeps it; `play` must take that form too."""
        return move

    def recalled(self, recorded: int) -> str:
        """The `coordinate` of a recorded move, in whatever position the game now is."""
        return self.coordinate(recorded)

    def diagram(self) -> None:
        """Report the reply to `board`."""
        letters = self.layout().decode()
        for rank in range(8, 0, -1):
            self.listener.report("%d  %s" % (rank, " ".join(letters[8 * rank - 8 : 8 * rank])))
        self.listener.report("   a b c d e f g h")

    def evaluation(self, move: int, score: int) -> None:
        """Report one move of the last `rank`."""
        self.listener.report("eval %s %d" % (self.coordinate(move), score))

    def time_for_move(
        self, remaining_ms: int, increment_ms: int, moves_to_go: int
    ) -> tuple[int, int]:
        """`ms` and `hard_ms` for the limits of a move on the clock."""
        ms = max(1, min(remaining_ms // 2, remaining_ms // (moves_to_go or 20) + increment_ms))
        return ms, ms

    def can_win(self, side: int) -> bool:
        """Whether this side wins, rather than draws, when the other's flag falls."""
        return True

    def begin(self) -> None:
        """A new game starts, by `new`, `setup` or `mode`."""

    def configure(self) -> None:
        """A setting has changed. Raising Refused takes the change back."""

    def release(self, network_too: bool) -> None:
        """Give back the heap that can be spared, until the next `claim`; see base/heap.py."""

    def claim(self) -> None:
        """Take what the heap can spare; asked after each command, once its code is dropped."""

    def spare(self) -> int:
        """The bytes that hash table and network hold, which the heap's budget leaves out."""
        return 0

    def check_turn(self) -> None:
        """Raise Refused to turn down moves and `go`."""

    def on_illegal_move(self) -> bool:
        """A move was not legal; says whether lamp and buzzer should show that."""
        return False

    def signal(self) -> str:
        """What lamp and buzzer show after a move: check, mate or clear."""
        return "clear"

    def ponder(self) -> Task | None:
        """A task for the person's time. It is closed before anything else uses the mode."""
        return None

    def report_state(self, reply: Reply) -> None:
        """Report the mode's part of `state`."""

    def state(self) -> Json:
        """What to save with the game, beyond its start and moves."""
        return None

    def restore(self, state: Json) -> None:
        """Take back what `state` gave, after the saved game has been replayed."""

"""The two kinds of player in a match: this engine in some configuration, and a UCI program."""

import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import chess

from mcuchess.paths import FIRMWARE
from mcuchess.sim.runtimes import RunningScript, ScriptFailed, fastest, runnable
from mcuchess.sim.simulator import PICO_HASH_KB
from mcuchess.toolchain import variants
from mcuchess.toolchain.sources import contents
from mcuchess.training.labelling import find_stockfish
from tools.engine.uci import Answer, Uci

_DRIVER = Path(__file__).parents[1] / "probes" / "player.py"
PICO_NODES_PER_SECOND = 29_000
MOVE_OVERHEAD_MS = 50  # what a move costs a Pico's clock besides its search
_HASH_KB = {"pico": PICO_HASH_KB, "pico2": 256}  # what `hash auto` leaves each board


class FlagFell(Exception):
    """The player that was asked for a move has run out of time."""


def parse_clock(text: str) -> tuple[int, int]:
    """The ms at the start and for each move, from seconds such as `300+3` or `60`."""
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?)(?:\+(\d+(?:\.\d+)?))?", text)):
        raise ValueError(f"a clock is SECONDS or SECONDS+INCREMENT, not {text!r}")
    return round(float(found[1]) * 1000), round(float(found[2] or 0) * 1000)


def fixed_share(remaining_ms: int, increment_ms: int, shares: int) -> int:
    """The baseline for time management: the same part of the clock, whatever the position."""
    share = remaining_ms // shares + increment_ms * 3 // 4
    return max(1, min(share, remaining_ms // 2) - min(2 * MOVE_OVERHEAD_MS, share // 2))


@dataclass
class Options:
    nodes: int = 0
    depth: int = 0
    clock: str = ""  # in the board's seconds, counted in nodes
    rate: int = PICO_NODES_PER_SECOND  # of all its threads together
    shares: int = 0  # with a clock: `fixed_share` takes the place of the engine's time management
    level: int = 10
    threads: int = 1
    board: str = "pico"  # whose network it has, and by default whose hash size
    hash: int = PICO_HASH_KB
    eval: str = "network"
    firmware: Path = FIRMWARE
    build: str = ""  # in its place, the folder of another commit's `pc --debug` build
    constants: dict[str, int] = field(default_factory=dict)  # `const`s to try another value for

    @classmethod
    def parse(cls, text: str) -> "Options":
        """From `nodes=40000,eval=tables,_DELTA_MARGIN=120`."""
        options = cls()
        given = dict(item.partition("=")[::2] for item in text.split(","))
        for key, value in given.items():
            if key.isupper():
                options.constants[key] = int(value)
            elif key in vars(options) and key != "constants":
                setattr(options, key, type(getattr(options, key))(value))
            else:
                raise ValueError(f"a player has no option {key!r}")
        if bool(options.nodes or options.depth) == bool(options.clock):
            raise ValueError("a player needs nodes=N or depth=N, or else clock=SECONDS+INCREMENT")
        if options.clock:
            parse_clock(options.clock)
        elif options.shares:
            raise ValueError("shares=N needs a clock")
        if options.threads not in (1, 2) or options.rate < 1:
            raise ValueError("a player has threads=1 or threads=2, and a rate above 0")
        if options.board not in _HASH_KB:
            raise ValueError(f"a player's board is {' or '.join(_HASH_KB)}")
        if options.build and (options.constants or given.keys() & {"firmware", "board"}):
            raise ValueError("a player with build= has that build's source, network and constants")
        if "hash" not in given:
            options.hash = _HASH_KB[options.board]
        return options


def copy_firmware(options: Options, folder: Path) -> None:
    """A private copy with the constants changed, so that edits during a long run do no harm."""
    shutil.copytree(options.firmware, folder, dirs_exist_ok=True)
    if options.board in variants.WIDE_BOARDS:
        variants.fit(folder, options.board)
        if variants.units(contents(folder)) != variants.WIDE_UNITS:
            raise ValueError(f"this firmware gives a {options.board} no wide network")
    for name, value in options.constants.items():
        changed = 0
        for path in folder.rglob("*.py"):
            pattern = rf"(?m)^{re.escape(name)} = const\(.*?\)"
            text, count = re.subn(pattern, f"{name} = const({value})", path.read_text())
            path.write_text(text)
            changed += count
        if not changed:
            raise ValueError(f"the firmware has no constant {name}")


def _prepare(options: Options, runtime: str | None, folder: Path) -> tuple[str, Path]:
    """The runtime and its firmware: the source for one that is named, else the fastest."""
    if options.build:
        if not Path(options.build, "engine", "deepening.mpy").is_file():
            raise ValueError(f"{options.build} holds no debug build for the `pc`")
        return "micropython", Path(shutil.copytree(options.build, folder / "built"))
    copy_firmware(options, folder / "source")
    if runtime:
        return runtime, runnable(folder / "source", runtime)
    if options.constants or options.firmware != FIRMWARE or options.board in variants.WIDE_BOARDS:
        return fastest(folder / "source", folder / "built")[:2]
    runtime, shared, _ = fastest()
    return runtime, Path(shutil.copytree(shared, folder / "built"))


class Firmware(RunningScript):
    """The engine in a process of its own. See tools/probes/player.py."""

    def __init__(self, options: Options, runtime: str | None = None) -> None:
        self._options = options
        self._folder = tempfile.TemporaryDirectory()
        runtime, firmware = _prepare(options, runtime, Path(self._folder.name))
        # Two threads meet after each slice, so theirs must be as few nodes as a board's.
        rate = options.rate if options.clock or options.threads > 1 else 0
        arguments = str(rate), str(options.threads)
        super().__init__(_DRIVER, *arguments, runtime=runtime, firmware=firmware)
        self._unsent = ""  # Lines that get no answer go with the next that does.
        self._known = self._seed = self._remaining_ms = self._increment_ms = 0

    def start(self, board: chess.Board, seed: int = 0) -> None:
        self._unsent = f"new {self._options.hash} {self._options.eval} {board.root().fen()}\n"
        self._known, self._seed = 0, seed
        self._remaining_ms, self._increment_ms = parse_clock(self._options.clock or "0")

    def _ask(self, board: chess.Board, line: str) -> list[str]:
        lines = self._unsent + "".join(f"play {move}\n" for move in board.move_stack[self._known :])
        self._unsent, self._known = "", len(board.move_stack)
        try:
            return self.answer(lines + line).split()
        except ScriptFailed as error:
            raise RuntimeError(f"the engine crashed at {board.fen()}\n{error}") from None

    def _choose_on_clock(self, board: chess.Board) -> Answer:
        options, clock = self._options, (self._remaining_ms, self._increment_ms)
        time = fixed_share(*clock, options.shares) if options.shares else f"{clock[0]} {clock[1]}"
        move, score, nodes = self._ask(board, f"timed {options.level} {self._seed} {time}")
        self._remaining_ms -= int(nodes) * 1000 // options.rate + MOVE_OVERHEAD_MS
        if self._remaining_ms <= 0:
            raise FlagFell
        self._remaining_ms += self._increment_ms
        return Answer(board.parse_uci(move), int(score), int(nodes), self._remaining_ms)

    def choose(self, board: chess.Board) -> Answer:
        if self._options.clock:
            return self._choose_on_clock(board)
        limits = f"{self._options.nodes} {self._options.depth} {self._options.level}"
        move, score, nodes = self._ask(board, f"go {limits} {self._seed}")
        return Answer(board.parse_uci(move), int(score), int(nodes))

    def evaluate(self, board: chess.Board) -> int:
        return int(self._ask(board, "evaluate")[0])

    def close(self) -> None:
        self.__exit__()
        self._folder.cleanup()


Player = Firmware | Uci


def open_player(text: str) -> Player:
    """`stockfish=LEVEL`, `uci=PATH` with its limits and options, or this engine's options."""
    if text.startswith("stockfish="):
        level = int(text.removeprefix("stockfish="))
        if not 0 <= level <= 20:
            raise ValueError("Stockfish's levels are 0 to 20")
        # A level chooses its move at one ply more than its number.
        return Uci(find_stockfish(), {"depth": level + 1}, {"Skill Level": str(level)})
    if text.startswith("uci="):
        return Uci.parse(text)
    return Firmware(Options.parse(text))

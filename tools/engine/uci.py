"""Any UCI program as a player, on bare pipes: python-chess's client is slow beside a search."""

import contextlib
import re
import subprocess
import threading
from collections.abc import Mapping
from typing import NamedTuple

import chess

LIMITS = ("nodes", "depth", "movetime")
_MATE = 30_000
_GREETING_SECONDS = 60
_OPTION = re.compile(r"option name (.+?) type ")
_SCORE = re.compile(r" score (cp|mate) ([-+]?\d+)")
_NODES = re.compile(r" nodes (\d+)")
_NOT_THE_BEST_LINE = re.compile(r"^info string| multipv (?!1\b)")


class Answer(NamedTuple):
    move: chess.Move
    score: int | None = None  # centipawns, for the side that moves
    nodes: int = 0
    remaining_ms: int | None = None  # on its clock, after the move


def _last(pattern: re.Pattern[str], reports: list[str]) -> re.Match[str] | None:
    found = (pattern.search(r) for r in reversed(reports) if not _NOT_THE_BEST_LINE.search(r))
    return next(filter(None, found), None)


def _score(reports: list[str]) -> int | None:
    if not (found := _last(_SCORE, reports)):
        return None
    value = int(found[2])
    return value if found[1] == "cp" else (_MATE if value > 0 else -_MATE) - value


class Uci:
    def __init__(self, program: str, limits: Mapping[str, int], options: Mapping[str, str]) -> None:
        self._program = program
        self._go = "go" + "".join(f" {name} {value}" for name, value in limits.items())
        self._position, self._known = "", 0
        self._process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, errors="replace"
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        timeout = threading.Timer(_GREETING_SECONDS, self._process.kill)
        timeout.start()
        try:
            self._configure(options)
        except BaseException:
            self._process.kill()
            self._process.communicate()
            raise
        finally:
            timeout.cancel()

    @classmethod
    def parse(cls, text: str) -> "Uci":
        """From `uci=PATH,nodes=150000,Hash=1`: whatever is not a limit is one of its options."""
        items = dict(item.partition("=")[::2] for item in text.split(","))
        program = items.pop("uci")
        limits = {name: items.pop(name) for name in LIMITS if name in items}
        if not limits or not all(value.isdecimal() and int(value) for value in limits.values()):
            raise ValueError("a UCI player needs nodes=N, depth=N or movetime=MS, above 0")
        return cls(program, {name: int(value) for name, value in limits.items()}, items)

    def _configure(self, options: Mapping[str, str]) -> None:
        greeting = self._ask("uci", "uciok")
        offered = {found[1].lower(): found[1] for found in map(_OPTION.match, greeting) if found}
        for name, value in options.items():
            if name.lower() not in offered:
                known = ", ".join(offered.values()) or "none"
                raise ValueError(f"{self._program} has no option {name!r}; it has {known}")
            self._input.write(f"setoption name {offered[name.lower()]} value {value}\n")
        self._ask("isready", "readyok")

    def _ask(self, commands: str, last_word: str) -> list[str]:
        """Every line up to and with the one that starts with `last_word`."""
        lines = []
        with contextlib.suppress(BrokenPipeError):
            print(commands, file=self._input, flush=True)
            for line in self._output:
                lines.append(line)
                if line.startswith(last_word):
                    return lines
        raise RuntimeError(f"{self._program} gave no {last_word} after {commands!r}")

    def start(self, board: chess.Board, seed: int = 0) -> None:
        self._ask("ucinewgame\nisready", "readyok")
        self._position, self._known = f"position fen {board.root().fen()}", 0

    def choose(self, board: chess.Board) -> Answer:
        for move in board.move_stack[self._known :]:
            self._position += f" {move}" if self._known else f" moves {move}"
            self._known += 1
        *reports, last = self._ask(f"{self._position}\n{self._go}", "bestmove")
        try:
            move = board.parse_uci(last.split()[1])
        except (ValueError, IndexError):
            move = chess.Move.null()
        if not move:
            raise RuntimeError(f"{self._program} said {last.strip()!r}, illegal at {board.fen()}")
        nodes = _last(_NODES, reports)
        return Answer(move, _score(reports), int(nodes[1]) if nodes else 0)

    def close(self) -> None:
        try:
            self._process.communicate("quit\n", timeout=5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.communicate()

"""What a GUI asks for with `position` and `go`, how to put it to the board, and back."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import chess
import chess.engine

from mcuchess.formats.fen import fen_of
from mcuchess.formats.pgn import position_fault
from mcuchess.game import Game
from mcuchess.link import MAX_LINE_BYTES, fields

NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime")
MOST = {"depth": 30, "mate": 14, "movestogo": 100, "movetime": 3_600_000}
LARGEST = 86_400_000
USUAL_MOVES_TO_GO = 30
NOTICEABLE_WAIT_MS = 200
# Without a clock, GUIs ask for a depth that takes a PC seconds and would take the board days.
PC_DEPTH, PC_DEPTH_MS = 20, 10_000


def parse_position(words: list[str], known: Game, chess960: bool = False) -> Game:
    """Read the words after `position`; ValueError names the fault. `known` only saves work."""
    split = words.index("moves") if "moves" in words else len(words)
    if words[:split] == ["startpos"]:
        board = chess.Board(chess960=chess960)
    elif words[:1] == ["fen"]:
        board = chess.Board(" ".join(words[1:split]), chess960=chess960)
    else:
        raise ValueError("expected startpos or fen")
    if fault := position_fault(board):
        raise ValueError(fault)
    return known.with_moves("chess", fen_of(board), words[split + 1 :])


@dataclass
class Search:
    game: Game
    limits: dict[str, int]
    infinite: bool
    pondering: bool
    analysis: bool  # Its answer is not going to be played.
    asked_at: float = field(default_factory=time.monotonic)
    stopped: bool = False
    multipv: int = 1
    show_wdl: bool = False
    moves: tuple[str, ...] = ()  # The only ones to search; none is all.

    @classmethod
    def parse(cls, words: list[str], game: Game, analysis: bool) -> "Search":
        """Read the words after `go`. UCI has unknown words ignored."""
        limits = {}
        for name, text in itertools.pairwise(words):
            if name in NUMBERS and text.removeprefix("-").isdecimal():
                limits[name] = max(0, int(text[:18]))
        if limits.keys() == {"depth"} and limits["depth"] >= PC_DEPTH:
            limits["movetime"] = PC_DEPTH_MS
        if not limits.get("mate"):
            limits.pop("mate", None)
        limits = {name: min(value, MOST.get(name, LARGEST)) for name, value in limits.items()}
        infinite = "infinite" in words
        named = words[words.index("searchmoves") :] if "searchmoves" in words else []
        legal = [*map(str, game.legal_moves())] if named else []
        moves = tuple(word for word in dict.fromkeys(named) if word in legal)
        return cls(game, limits, infinite, "ponder" in words, analysis or infinite, moves=moves)

    @property
    def open_ended(self) -> bool:
        return self.infinite or self.pondering

    @property
    def timed(self) -> bool:
        """Whether someone is counting the time, so that the search may not wait for the table."""
        return not self.open_ended and (self.clock is not None or "movetime" in self.limits)

    @property
    def clock(self) -> int | None:
        return self.limits.get(self.game.turn[0] + "time")

    @property
    def opponents_clock(self) -> int:
        return self.limits.get("btime" if self.game.turn == "white" else "wtime", 0)

    @property
    def allowance(self) -> int:
        """About how many milliseconds this move is worth."""
        clock = self.clock or 0
        share = clock // (self.limits.get("movestogo") or USUAL_MOVES_TO_GO)
        return min(share + self.limits.get(self.game.turn[0] + "inc", 0), clock // 2)

    def command(
        self, on_board: Game, overhead: int, warn: Callable[[str], None] = lambda text: None
    ) -> str:
        """The `analyse` line, with as much history as fits if the board holds another game."""
        words = ["analyse", *self._limit_words(overhead)]
        words.append(f"multipv {self.multipv}")  # even one brings `seldepth` and `hashfull`
        words += [f"mate {self.limits['mate']}"] if "mate" in self.limits else []
        if self.moves:
            place = 0 if self.game == on_board else len(f" fen {self.game.positions[-1]}")
            words += self._move_words(MAX_LINE_BYTES - len(" ".join(words)) - place, warn)
        return self.game.command_for(" ".join(words), on_board, MAX_LINE_BYTES)

    def info_line(self, line: str) -> str | None:
        """The board's `info` as UCI's, which has `time` for `ms`, and `nps` and `wdl`."""
        head, pv, moves = line.partition(" pv ")
        info = fields(head.removeprefix("info ").replace("score ", ""))
        if not line.startswith("info ") or not {"ms", "nodes"} <= info.keys():
            return None
        nps = 1000 * int(info["nodes"]) // max(1, int(info["ms"]))
        head = head.replace(" ms ", f" nps {nps} time ")
        if self.show_wdl:
            mate = "mate" in info
            score = (
                chess.engine.Mate(int(info["mate"])) if mate else chess.engine.Cp(int(info["cp"]))
            )
            wdl = score.wdl(model="sf12", ply=self.game.half_move(len(self.game.moves)))
            head += f" wdl {wdl.wins} {wdl.draws} {wdl.losses}"
        return head + pv + moves

    def _move_words(self, room: int, warn: Callable[[str], None]) -> list[str]:
        """The shorter way to name the moves; if neither fits the line, the first moves that do."""
        wanted = ["searchmoves", *self.moves]
        legal = map(str, self.game.legal_moves())
        others = ["skipmoves", *(move for move in legal if move not in self.moves)]
        if len(" ".join(shorter := min(wanted, others, key=len))) < room:
            return shorter
        while len(" ".join(wanted)) >= room:
            wanted.pop()
        warn(f"searchmoves is too long for the board: the first {len(wanted) - 1} are searched")
        return wanted

    def _limit_words(self, overhead: int) -> list[str]:
        if self.open_ended:
            return ["infinite"]
        side = self.game.turn[0]
        limits = {
            n: max(1, v) for n, v in self.limits.items() if n in ("depth", "nodes", "movetime")
        }
        waited = int(1000 * (time.monotonic() - self.asked_at))
        if self.clock is not None and waited > NOTICEABLE_WAIT_MS:
            # The gantry was still moving. That wait comes out of this move's thinking time.
            left = max(
                1, self.allowance - waited, min(self.allowance // 8, self.clock - waited) // 2
            )
            limits["movetime"] = min(left, limits.get("movetime", left), MOST["movetime"])
        elif self.clock is not None:
            limits[side + "time"] = max(1, self.clock - overhead)
            limits |= {
                n: v for n, v in self.limits.items() if v and n in (side + "inc", "movestogo")
            }
        return [f"{name} {value}" for name, value in limits.items()]

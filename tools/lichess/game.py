"""A game of the stand-in, and the forms in which the site tells it."""

import queue
from dataclasses import dataclass, field
from typing import Any

import chess

Json = Any
Feed = queue.SimpleQueue[Json]  # None closes the stream.

USER = "ada"
SPEEDS = {"ultraBullet": 30, "bullet": 180, "blitz": 480, "rapid": 1500, "classical": 10**9}


def speed(limit: float, increment: int) -> str:
    return next(name for name, below in SPEEDS.items() if limit + 40 * increment < below)


@dataclass
class Game:
    id: str
    side: chess.Color | None  # The user's, if it is a game of the user's.
    board: chess.Board
    opponent: str = "Bob"
    clock: tuple[int, int] = (900, 10)
    takes_rook: bool = True  # How castling is spelled. Older clients were sent the king's move.
    variant: str = ""  # If the board does not tell. `fromPosition` castles as Chess960 does.
    status: str = "started"
    winner: chess.Color | None = None
    offers: set[str] = field(default_factory=set)  # Such as `wdraw`.
    chat: list[str] = field(default_factory=list)
    feeds: list[Feed] = field(default_factory=list)
    spectators: list[Feed] = field(default_factory=list)

    @property
    def abortable(self) -> bool:
        return self.status == "started" and len(self.board.move_stack) < 2

    def spelled(self) -> list[str]:
        board, names = self.board.root(), []
        for move in self.board.move_stack:
            names.append(board.uci(move, chess960=self.takes_rook or board.chess960))
            board.push(move)
        return names

    def state(self) -> Json:
        limit, increment = (1000 * seconds for seconds in self.clock)
        times = {"wtime": limit - 1000, "btime": limit - 2000, "winc": increment, "binc": increment}
        told = {"type": "gameState", "moves": " ".join(self.spelled()), "status": self.status}
        return told | times | dict.fromkeys(self.offers, True) | self._winner()

    def full(self) -> Json:
        start = self.board.root().fen()
        limit, increment = self.clock
        return self._terms() | {
            "type": "gameFull",
            "id": self.id,
            "clock": {"initial": 1000 * limit, "increment": 1000 * increment},
            "perf": {"name": "Rapid"},
            "createdAt": 1_700_000_000_000,
            "white": self._player(chess.WHITE),
            "black": self._player(chess.BLACK),
            "initialFen": "startpos" if start == chess.STARTING_FEN else start,
            "state": self.state(),
        }

    def event(self, kind: str) -> Json:
        game = self._terms() | {
            "gameId": self.id,
            "fullId": self.id + "abcd",
            "color": chess.COLOR_NAMES[bool(self.side)],
            "opponent": {"id": "bob", "username": self.opponent, "rating": 1600},
            "compat": {"bot": False, "board": True},
        }
        return {"type": kind, "game": game}

    def description(self) -> Json:
        players = {
            chess.COLOR_NAMES[side]: {"user": self._player(side), "rating": 2000}
            for side in chess.COLORS
        }
        told = {"id": self.id, "initialFen": self.board.root().fen(), "fen": self.board.fen()}
        more = {"status": {"id": 20, "name": self.status}, "players": players}
        return self._terms() | told | more | self._winner()

    def positions(self) -> list[Json]:
        board = self.board.root()
        entries: list[Json] = [{"fen": board.fen(), "wc": 180, "bc": 180}]
        for move, name in zip(self.board.move_stack, self.spelled(), strict=True):
            board.push(move)
            entries.append({"fen": board.fen(), "lm": name, "wc": 170, "bc": 160})
        return entries

    def _terms(self) -> dict[str, Json]:
        key = self.variant or ("chess960" if self.board.chess960 else "standard")
        variant = {"key": key, "name": "Chess"}
        return {"variant": variant, "speed": speed(*self.clock), "rated": False}

    def _player(self, side: chess.Color) -> Json:
        if side == self.side:
            return {"id": USER, "name": USER.title(), "rating": 1500}
        if not self.opponent:
            return {"aiLevel": 3}
        return {"id": "bob", "name": self.opponent, "rating": 1600, "title": None}

    def _winner(self) -> dict[str, str]:
        return {} if self.winner is None else {"winner": chess.COLOR_NAMES[self.winner]}

"""Follows a game that others play. The site sends a position for each move, a few moves late."""

import time
from collections.abc import Callable
from dataclasses import replace

import chess

from mcuchess.formats.fen import board_of, fen_of
from mcuchess.lichess.client import Client, Json, Stream
from mcuchess.lichess.match import LIVE, Match, described
from mcuchess.problems import Problem


class SpectatorStream:
    """It has what the table needs of a `PlayerStream`, but sends nothing."""

    def __init__(self, client: Client, game_id: str, changed: Callable[[], None]) -> None:
        self.id = game_id
        self.match: Match | None = None
        self.fault: Problem | None = None
        self._changed = changed
        self._told: Match | None = None  # By this connection, which starts from the beginning.
        self._ending: Json = None
        self._stream = Stream(client, self._read, self._take, self._fail)
        self._stream.start()

    @property
    def pending(self) -> bool:
        return not self.match

    def sync(self, table: tuple[str, ...] | None) -> None:
        pass

    def awaits(self, table: tuple[str, ...]) -> bool:
        return False

    def close(self) -> None:
        self._stream.close()

    def _read(self, api: Json) -> Json:
        self._told = self._ending = None
        yield from api.games.stream_game_moves(self.id)
        if self._ending:  # It had ended before it was asked for.
            yield self._ending

    def _fail(self, fault: Problem | None) -> None:
        self.fault = fault
        self._changed()

    def _take(self, entry: Json, since: float) -> None:
        over = "id" in entry and entry.get("status", {}).get("name", "started") not in LIVE
        if not self._told:
            self._told = described(self.id, entry, entry.get("players", {}))
            self._ending = entry if over else None
            return
        told = _moved(self._told, entry.get("fen", ""), entry.get("lm") or entry.get("lastMove"))
        if "wc" in entry:
            ms = 1000 * int(entry["wc"]), 1000 * int(entry["bc"])
            told = replace(told, ms=ms, read_at=time.monotonic())
        if over:
            told = replace(told, status=entry["status"]["name"], winner=entry.get("winner", ""))
            self.close()
        self._told, known = told, self.match
        if over or not known or _ply(told) >= _ply(known):
            self.match = told
            self._changed()


def _ply(match: Match) -> int:
    return board_of(match.position or match.start).ply()


def _moved(match: Match, fen: str, move: str | None) -> Match:
    """One move on. If no move leads to that position, the game is taken up from there."""
    if not fen or fen.split()[0] == (match.position or match.start).split()[0]:
        return match
    try:
        further = match.with_moves([*match.moves, move or ""])
        if further.position.split()[0] == fen.split()[0]:
            return further
    except ValueError:
        pass
    before = board_of(match.position or match.start)
    board = chess.Board(fen, chess960=before.chess960)
    if len(fen.split()) < 6:  # The site may leave out the rights and the counters.
        board.castling_rights = before.castling_rights
        board.fullmove_number = before.fullmove_number + 1
    return replace(match, start=fen_of(board), moves=(), position="")

"""Follows a game that others play. The site sends a position for each move, a few moves late."""

import contextlib
import time
from collections.abc import Iterable
from dataclasses import replace

import chess

from mcuchess.formats.fen import fen_of
from mcuchess.game import Game
from mcuchess.lichess.client import Api, Json
from mcuchess.lichess.remote import LIVE, RemoteGame, parse_game
from mcuchess.lichess.stream import GameStream


class SpectatorStream(GameStream):
    _heard: RemoteGame | None = None  # By this connection, which starts from the beginning.
    _ending: Json = None

    def _read(self, api: Api) -> Iterable[Json]:
        self._heard = self._ending = None
        yield from api.games.stream_game_moves(self.id)
        if self._ending:  # It had ended before it was asked for.
            yield self._ending

    def _on_event(self, entry: Json, since: float) -> None:
        over = "id" in entry and entry.get("status", {}).get("name", "started") not in LIVE
        if not self._heard:
            self._heard = parse_game(self.id, entry, entry.get("players", {}))
            self._ending = entry if over else None
            return
        move = entry.get("lm") or entry.get("lastMove")
        heard = replace(
            self._heard, game=_moved(self._heard.game, entry.get("fen", ""), move or "")
        )
        if "wc" in entry:
            ms = 1000 * int(entry["wc"]), 1000 * int(entry["bc"])
            heard = replace(heard, ms=ms, read_at=time.monotonic())
        if over:
            heard = replace(heard, status=entry["status"]["name"], winner=entry.get("winner", ""))
            self.close()
        self._heard, known = heard, self.remote
        if over or not known or heard.game.board().ply() >= known.game.board().ply():
            self.remote = heard
            self._changed()


def _moved(game: Game, fen: str, move: str) -> Game:
    """One move on. If no move leads to that position, the game is taken up from there."""
    before = game.board()
    if not fen or fen.split()[0] == before.board_fen():
        return game
    with contextlib.suppress(ValueError):
        if (further := game.played(move)).board().board_fen() == fen.split()[0]:
            return further
    board = chess.Board(fen, chess960=before.chess960)
    if len(fen.split()) < 6:  # The site may leave out the rights and the counters.
        board.castling_rights = before.castling_rights
        board.fullmove_number = before.fullmove_number + 1
    return Game(positions=(fen_of(board),))

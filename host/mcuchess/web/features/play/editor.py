"""The position editor. Each screen holds its own FEN, and nothing moves until it is set up."""

import random
from typing import Literal

import chess

from mcuchess.formats.fen import board_in_file
from mcuchess.problems import Problem
from mcuchess.session import intents
from mcuchess.session.editor import CASTLING, NO_PIECE, Draft
from mcuchess.session.words import sentence
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, Screen, intent

CHESS960_STARTS = 960
BRUSHES = (*"KQRBNPkqrbnp", NO_PIECE)


class Editor(Feature):
    screens = (Screen("editor", "Editor", "play", "play/editor.js", ("play/play.css",), order=20),)

    @intent("editor.read")
    def read(self, client: Client, fen: str) -> Json:
        """Or the number of a start of Chess960."""
        if fen.strip() in map(str, range(CHESS960_STARTS)):
            return _view(Draft(chess.Board.from_chess960_pos(int(fen))))
        return _view(_draft(fen))

    @intent("editor.begin")
    def begin(self, client: Client, start: Literal["game", "usual", "empty", "chess960"]) -> Json:
        game = self.session.state.game
        boards = {
            "game": game.board() if game.is_chess else chess.Board(),
            "usual": chess.Board(),
            "empty": chess.Board(None),
            "chess960": chess.Board.from_chess960_pos(random.randrange(CHESS960_STARTS)),
        }
        return _view(Draft(boards[start]))

    @intent("editor.paint")
    def paint(self, client: Client, fen: str, piece: str, square: str) -> Json:
        if piece not in BRUSHES:
            raise Problem("there is no such piece")
        (draft := _draft(fen)).toggle(piece, _square(square))
        return _view(draft)

    @intent("editor.drag")
    def drag(self, client: Client, fen: str, source: str, target: str | None) -> Json:
        """Without a target, the piece leaves the board."""
        piece = (draft := _draft(fen)).board.piece_at(_square(source))
        draft.put(NO_PIECE, _square(source))
        if piece and target:
            draft.put(piece.symbol(), _square(target))
        return _view(draft)

    @intent("editor.turn")
    def turn(self, client: Client, fen: str, side: Literal["white", "black"]) -> Json:
        (draft := _draft(fen)).board.turn = side == "white"
        return _view(draft)

    @intent("editor.castling")
    def castling(self, client: Client, fen: str, right: Literal["K", "Q", "k", "q"]) -> Json:
        (draft := _draft(fen)).set_right(right, wanted := not draft.has_right(right))
        if wanted and not draft.has_right(right):
            raise Problem("that needs the king and the rook on their first squares")
        return _view(draft)

    @intent("editor.set_up")
    async def set_up(self, client: Client, fen: str) -> None:
        if fault := (draft := _draft(fen)).fault:
            raise Problem(fault)
        state = self.session.state
        mode = () if state.game.is_chess else ("mode chess",)
        await self.hub.run(*mode, *intents.set_up(state, draft.finished_fen()))


def _draft(fen: str) -> Draft:
    try:
        return Draft(board_in_file(fen.strip()))
    except ValueError:
        raise Problem("that is not a FEN", "Paste one such as 4k3/8/8/8/8/8/4P3/4K3 w") from None


def _square(name: str) -> int:
    if name not in chess.SQUARE_NAMES:
        raise Problem("there is no such square")
    return chess.parse_square(name)


def _view(draft: Draft) -> Json:
    pieces = draft.board.piece_map().items()
    return {
        "fen": draft.fen,
        "turn": chess.COLOR_NAMES[draft.board.turn],
        "pieces": {chess.square_name(square): piece.symbol() for square, piece in pieces},
        "castling": [
            {"right": right, "label": label, "on": draft.has_right(right)}
            for right, label in CASTLING.items()
        ],
        "fault": sentence(draft.fault or ""),
    }

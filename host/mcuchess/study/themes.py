"""A puzzle's themes, by the names that Lichess uses, so that one filter serves both collections."""

import re

import chess

from mcuchess.study.material import Moves, balance, positions
from mcuchess.study.tactics import motifs

LENGTHS = ("oneMove", "short", "long", "veryLong")
PHASES = ("opening", "middlegame", "endgame")
ENDGAME_PIECES, OPENING_PLIES = 6, 24
ENDGAMES = {
    frozenset(): "pawnEndgame",
    frozenset({chess.KNIGHT}): "knightEndgame",
    frozenset({chess.BISHOP}): "bishopEndgame",
    frozenset({chess.ROOK}): "rookEndgame",
    frozenset({chess.QUEEN}): "queenEndgame",
}
# These say nothing of what the solver had to see. The last five come only from Lichess.
GENERAL = {*LENGTHS, *PHASES[:2], "mate", "crushing", "advantage", "equality", "master", "superGM"}
GENERAL |= {"masterVsMaster"}


def in_words(theme: str) -> str:
    """`mateIn2` is "mate in 2"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", theme).lower()


def of_motif(name: str) -> str:
    return "pin" if name == "pinnedDefender" else name


def themes(start: chess.Board, line: Moves, continued: Moves = ()) -> list[str]:
    """`line` goes from the solver's first move to the last; `continued`, on to show its point."""
    side, boards, moves = start.turn, positions(start, line), (len(line) + 1) // 2
    own = list(zip(boards[::2], line[::2], boards[1::2], strict=True))
    mate = boards[-1].is_checkmate()
    shown = [of_motif(motif.theme) for motif in motifs(start, continued or line)]
    found = {
        "mate": mate,
        f"mateIn{moves}": mate,
        "backRankMate": mate and _is_back_rank_mate(boards[-1]),
        "smotheredMate": mate and _is_smothered_mate(boards[-1]),
        **{theme: not (mate and theme == "hangingPiece") for theme in shown},
        "discoveredCheck": any(
            set(after.checkers()) - {move.to_square} and not before.is_castling(move)
            for before, move, after in own
        ),
        "doubleCheck": any(len(after.checkers()) > 1 for _, _, after in own),
        "sacrifice": any(balance(now, side) <= balance(start, side) - 2 for now in boards[3::2]),
        "promotion": any(move.promotion for move in line[::2]),
        "quietMove": not (start.is_capture(line[0]) or line[0].promotion or boards[1].is_check()),
        LENGTHS[min(moves, len(LENGTHS)) - 1]: True,
    }
    return [*(name for name, holds in found.items() if holds), *_phase(start)]


def _phase(board: chess.Board) -> list[str]:
    pieces = chess.SquareSet(board.occupied & ~board.pawns & ~board.kings)
    if len(pieces) > ENDGAME_PIECES:
        return ["opening" if board.ply() < OPENING_PLIES else "middlegame"]
    kind = ENDGAMES.get(frozenset(board.piece_type_at(square) or 0 for square in pieces))
    return ["endgame", kind] if kind else ["endgame"]


def _own_neighbours(mated: chess.Board) -> tuple[chess.SquareSet, chess.SquareSet]:
    """The squares around the king, and those of them that its own pieces stand on."""
    around = mated.attacks(mated.king(mated.turn) or 0)
    return around, around & mated.occupied_co[mated.turn]


def _is_back_rank_mate(mated: chess.Board) -> bool:
    """Along the first rank, with the king shut in by its own pieces."""
    rank = chess.BB_RANK_1 if mated.turn else chess.BB_RANK_8
    around, own = _own_neighbours(mated)
    along = mated.checkers() & rank and mated.pieces(chess.KING, mated.turn) & rank
    return bool(along) and own & ~rank == around & ~rank


def _is_smothered_mate(mated: chess.Board) -> bool:
    around, own = _own_neighbours(mated)
    return around == own

"""Games to train on: seeded, and with a habit that a small network can learn."""

import random

import chess.pgn


def greedy_games(count, plies=30):
    """Ada and Charles take what they can, and otherwise head for the middle."""
    rng, games = random.Random(1), []
    for _ in range(count):
        board = chess.Board()
        while board.ply() < plies and (moves := list(board.legal_moves)):
            worth = [
                (board.piece_type_at(move.to_square) or 0) * 3
                - chess.square_distance(move.to_square, chess.E4)
                + 2 * rng.random()
                for move in moves
            ]
            board.push(moves[worth.index(max(worth))])
        game = chess.pgn.Game.from_board(board)
        game.headers.update(White="Lovelace, Ada", Black="Babbage, Charles")
        games.append(str(game))
    return "\n\n".join(games).encode()

"""Chess960 against python-chess: move counts, and whole games on the simulated tables."""

import argparse
import random
import sys
from collections.abc import Iterable, Iterator

import chess

from mcuchess.board.selftest import perft
from mcuchess.progress import track
from mcuchess.toolchain import build
from tools.measure.perft import Case, mismatches
from tools.measure.soak import WORST_MM, Soak, open_board

STARTS = 960
GAME_PLIES = 30


def castling_game(seed: int, plies: int = GAME_PLIES) -> chess.Board:
    """A random game from a random start. Both sides clear their first rank, and like to castle."""
    chance = random.Random(seed)
    board = chess.Board.from_chess960_pos(chance.randrange(STARTS))
    while board.ply() < plies and (moves := list(board.legal_moves)):
        board.push(chance.choices(moves, [_liking(board, move) for move in moves])[0])
    return board


def _liking(board: chess.Board, move: chess.Move) -> float:
    if not board.has_castling_rights(board.turn):
        return 1
    if board.is_castling(move):
        return 40
    if board.piece_type_at(move.from_square) in (chess.KING, chess.ROOK):
        return 0.05
    return 6 if chess.BB_SQUARES[move.from_square] & chess.BB_BACKRANKS else 1


def start_cases(numbers: Iterable[int]) -> Iterator[Case]:
    for number in numbers:
        yield f"chess960 {number}", 3, perft(chess.Board.from_chess960_pos(number), 3)


def game_cases(seeds: Iterable[int]) -> Iterator[Case]:
    """From each game the last position with a castling right, or an earlier one; in either FEN."""
    for seed in seeds:
        board = castling_game(seed)
        while not board.clean_castling_rights():
            board.pop()
        for _ in range(min(seed % 4, board.ply())):
            board.pop()
        yield board.shredder_fen() if seed % 2 else f"chess960 {board.fen()}", 2, perft(board, 2)


def castlings(game: chess.Board) -> list[str]:
    """For each castling, what is special about it: swap, stay or plain."""
    board, kinds = game.root(), []
    for move in game.move_stack:
        if board.is_castling(move):
            files = chess.square_file(move.from_square), chess.square_file(move.to_square)
            king, rook = (6, 5) if board.is_kingside_castling(move) else (2, 3)
            stays = files[0] == king or files[1] == rook
            kinds.append("swap" if files == (rook, king) else "stay" if stays else "plain")
        board.push(move)
    return kinds


def play_on_table(profile: str, games: Iterable[chess.Board]) -> bool:
    """Whether the machine did no harm. A table that does not show the game raises Mismatch."""
    with open_board(profile) as table:
        soak = Soak(table)
        for game in games:
            soak.set_up(game.root())
            soak.play_on(game.move_stack)
        report = table.report()
    print(
        f"{profile}: {soak.moves} moves, {soak.take_backs} take-backs, {report.collisions}"
        f" collisions, {report.lost_steps} lost steps, worst {report.worst_mm} mm"
    )
    return not (report.collisions or report.lost_steps or report.worst_mm > WORST_MM)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=STARTS)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--games", type=int, default=100, help="half of them on each table")
    args = parser.parse_args()
    right = True
    for name, total, make in (
        ("starts", args.starts, start_cases),
        ("positions", args.positions, game_cases),
    ):
        cases = list(track(make(range(total)), name, total, "counts"))
        wrong = mismatches(cases, firmware=build.build("pc", debug=True))
        for (position, depth, expected), answer in wrong:
            print(f"{position}: depth {depth} should be {expected}; {answer}")
        print(f"{name}: {total - len(wrong)} of {total} counts match", flush=True)
        right &= not wrong
    games = [castling_game(seed) for seed in range(args.games)]
    kinds = [kind for game in games for kind in castlings(game)]
    print(
        f"{len(games)} games castle {len(kinds)} times: king and rook swap in"
        f" {kinds.count('swap')}, and one stays in {kinds.count('stay')}"
    )
    for profile, share in (("cornell", games[::2]), ("corexy", games[1::2])):
        right &= play_on_table(profile, track(share, profile, len(share), "games"))
    return int(not right)


if __name__ == "__main__":
    sys.exit(main())

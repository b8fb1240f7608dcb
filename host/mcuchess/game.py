"""A game's moves, and the position after each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess

from mcuchess.formats.fen import board_of, fen_of

CONNECT_FOUR = "connect4"
MODE_NAMES = {
    "chess": "Chess",
    "torres": "El Ajedrecista",
    "octavius": "Octavius",
    CONNECT_FOUR: "Connect Four",
}
COLUMNS, ROWS = 7, 6
DISCS = "XO"


@dataclass(frozen=True)
class Game:
    """A position is a FEN, or in Connect Four the columns played. Ply 0 is the start."""

    mode: str = "chess"
    positions: tuple[str, ...] = (chess.STARTING_FEN,)
    moves: tuple[str, ...] = ()
    sans: tuple[str, ...] = ()

    @property
    def is_chess(self) -> bool:
        return self.mode != CONNECT_FOUR

    @property
    def start(self) -> str:
        return self.positions[0]

    def played(self, move: str) -> "Game":
        """The game one move on; ValueError if the move does not fit."""
        position = self.positions[-1]
        if self.is_chess:
            board = board_of(position)
            if not (parsed := board.parse_uci(move)):
                raise ValueError("a null move cannot be played")
            move, san = parsed.uci(), board.san_and_push(parsed)
            position = fen_of(board)
        elif 1 <= int(move) <= COLUMNS:
            san, position = move, position + move
        else:
            raise ValueError(f"no column {move}")
        return Game(self.mode, (*self.positions, position), (*self.moves, move), (*self.sans, san))

    def with_moves(self, mode: str, start: str, moves: Sequence[str]) -> "Game":
        """That game, reusing what is already worked out."""
        start = start.strip("-") if mode == CONNECT_FOUR else fen_of(board_of(start))
        game = Game(mode, (start,))
        if (mode, start) == (self.mode, self.start):
            game = self.until(shared_plies(self.moves, tuple(moves)))
        for move in moves[len(game.moves) :]:
            game = game.played(move)
        return game

    def until(self, ply: int) -> "Game":
        return replace(
            self, positions=self.positions[: ply + 1], moves=self.moves[:ply], sans=self.sans[:ply]
        )

    def starts_at(self, fen: str) -> bool:
        return epd(self.start) == epd(fen)

    def has_moves_of(self, other: "Game") -> bool:
        return self.moves[: len(other.moves)] == other.moves

    def is_over(self) -> bool:
        """Whether a GUI would end the game here."""
        board, seen = self.board(), [*map(epd, self.positions)]
        return board.is_game_over() or board.is_fifty_moves() or seen.count(seen[-1]) >= 3

    def extends(self, earlier: "Game") -> bool:
        return self.until(len(earlier.moves)) == earlier

    def command_for(self, command: str, on_board: "Game", most: int) -> str:
        """`command`, for this game's last position, with the history that fits `most` bytes."""
        places = [(ply, f" fen {fen or '-'}") for ply, fen in enumerate(self.positions)]
        if self.extends(on_board):
            places.insert(0, (len(on_board.moves), ""))
        lines = (
            command + where + (" moves " + " ".join(self.moves[ply:]) if self.moves[ply:] else "")
            for ply, where in places
        )
        return next(line for line in lines if len(line) <= most)

    def board(self) -> chess.Board:
        """The last position of a chess game."""
        return board_of(self.positions[-1])

    def legal_moves(self) -> list[chess.Move]:
        return list(self.board().legal_moves)

    def targets(self) -> dict[int, dict[int, list[str]]]:
        """The moves, by the squares that a person touches: one move, or four promotions.

        A king castles onto its rook, or to its new square if no plain move leads there.
        """
        board = self.board()
        found: dict[int, dict[int, list[str]]] = {}
        for move in sorted(board.legal_moves, key=board.is_castling):
            source = move.from_square
            ends = found.setdefault(source, {})
            if not board.is_castling(move):
                ends.setdefault(move.to_square, []).append(move.uci())
                continue
            ends[chess.parse_square(board.uci(move, chess960=True)[2:4])] = [move.uci()]
            file = "g" if board.is_kingside_castling(move) else "c"
            if (end := chess.parse_square(file + chess.square_name(source)[1])) != source:
                ends.setdefault(end, [move.uci()])
        return found

    def with_history(self) -> chess.Board:
        """The same, with the moves that led to it."""
        board = board_of(self.start)
        for move in self.moves:
            board.push_uci(move)
        return board

    def half_move(self, ply: int) -> int:
        """How many plies lie between move one and the position at `ply`."""
        if not self.is_chess:
            return len(self.start) + ply
        _, turn, *_, number = self.start.split()
        return 2 * (int(number) - 1) + (turn == "b") + ply

    def label(self, ply: int) -> str:
        """The number of the move that is played at `ply`: `12.` or `12...`."""
        number, second = divmod(self.half_move(ply), 2)
        return f"{number + 1}{'...' if second else '.'}"

    def side_at(self, ply: int) -> str:
        """`white` or `black`, as the protocol calls the first and second player of any game."""
        return "black" if self.half_move(ply) % 2 else "white"

    @property
    def turn(self) -> str:
        return self.side_at(len(self.moves))

    def side_name(self, side: str) -> str:
        if self.is_chess:
            return side.title()
        return "Red" if side == "white" else "Yellow"

    def pieces(self) -> dict[int, str]:
        """The letter on each occupied square: FEN letters, or X and O for discs."""
        if self.is_chess:
            return {square: piece.symbol() for square, piece in self.board().piece_map().items()}
        return drop_discs(self.positions[-1])

    def last_squares(self) -> set[int]:
        if not self.moves:
            return set()
        if self.is_chess:
            move = chess.Move.from_uci(self.moves[-1])
            return {move.from_square, move.to_square}
        return {list(self.pieces())[-1]}

    def decisive_squares(self) -> set[int]:
        """The king that is in check, or the discs of a winning line."""
        if not self.is_chess:
            return winning_line(self.pieces())
        board = self.board()
        return set(board.pieces(chess.KING, board.turn)) if board.is_check() else set()

    def variation(self, moves: list[str]) -> str:
        """Coordinate moves from the last position in SAN, as far as they are legal."""
        game = Game(self.mode, self.positions[-1:])
        for move in moves:
            try:
                game = game.played(move)
            except ValueError:
                break
        return " ".join(game.sans)


def epd(fen: str) -> list[str]:
    """The position without its counters, which the board may have written differently."""
    return fen.split()[:4]


def shared_plies(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    """How many moves two games have in common before they part."""
    common = min(len(first), len(second))
    if first[:common] == second[:common]:
        return common
    return next(ply for ply in range(common) if first[ply] != second[ply])


def drop_discs(columns: str) -> dict[int, str]:
    """The discs by square, in the order played. Column 1 is the a-file; rows are ranks."""
    return {
        chess.square(int(column) - 1, columns.count(column, 0, ply)): DISCS[ply % 2]
        for ply, column in enumerate(columns)
    }


def winning_line(discs: dict[int, str]) -> set[int]:
    # The h-file stays empty, so no line can wrap round the edge.
    lines = ([first + step * n for n in range(4)] for first in discs for step in (1, 7, 8, 9))
    won = (line for line in lines if all(discs.get(square) == discs[line[0]] for square in line))
    return {square for line in won for square in line}

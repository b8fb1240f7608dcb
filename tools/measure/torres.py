"""Plays El Ajedrecista from every position against every defence, with python-chess as referee.

The perfect style is held against the Gaviota tables; the historic style must reach its rules'
domain from everywhere, stay in it, and mate.
"""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import chess
import chess.gaviota

from mcuchess.sim.runtimes import RunningScript

GAVIOTA = Path("/usr/share/gaviotatb/gtb4")  # from Debian's package gaviotatb
_PROBE = Path(__file__).parents[1] / "probes" / "torres.py"


class Position(NamedTuple):
    king: chess.Square
    rook: chess.Square
    lone: chess.Square

    def board(self, turn: chess.Color = chess.WHITE) -> chess.Board:
        board = chess.Board.empty()
        for square, letter in zip(self, "KRk", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = turn
        return board

    def is_legal(self) -> bool:
        return len(set(self)) == 3 and not self.board().was_into_check()

    def in_domain(self) -> bool:
        king, rook, lone = map(chess.square_rank, self)
        return king > rook > lone and chess.FILE_NAMES[chess.square_file(self.rook)] in "abgh"


class Answer(NamedTuple):
    move: chess.Move
    mate: int  # as announced
    rule: str


class Outcome(NamedTuple):
    """The worst that any defence can do."""

    moves: int
    steering: int


class Automaton(RunningScript):
    """The firmware's mode in a process of its own."""

    def __init__(self, style: str, runtime: str | None = None) -> None:
        super().__init__(_PROBE, style, runtime=runtime)
        self._outcomes: dict[Position, Outcome | None] = {}
        self.answers: dict[Position, Answer] = {}

    def ask(self, board: chess.Board) -> Answer:
        words = self.answer(board.fen()).split()
        after = dict(reversed(list(itertools.pairwise(words))))  # each word's first successor
        mate, rule = int(after.get("mate", 0)), after.get("rule", "")
        return Answer(chess.Move.from_uci(after["pv"]), mate, rule)

    def play_out(self, position: Position) -> Outcome:
        """Raises ValueError on an illegal move, a lost rook, a stalemate or a repetition."""
        if position not in self._outcomes:
            self._outcomes[position] = None
            self._outcomes[position] = self._play_out(position)
        if (outcome := self._outcomes[position]) is None:
            raise ValueError(f"Black can repeat {position.board().fen()}")
        return outcome

    def _play_out(self, position: Position) -> Outcome:
        board = position.board()
        answer = self.answers[position] = self.ask(board)
        origin, target = answer.move.from_square, answer.move.to_square
        moved = Position(*(target if square == origin else square for square in position))
        board.push_uci(answer.move.uci())
        replies = [reply.to_square for reply in board.legal_moves]
        if moved.rook in replies or not (replies or board.is_check()):
            raise ValueError(f"{answer.move} draws in {position.board().fen()}")
        rest = [Outcome(0, 0), *(self.play_out(moved._replace(lone=lone)) for lone in replies)]
        moves, steering = map(max, zip(*rest, strict=True))
        if steering and answer.rule != "steer":
            raise ValueError(f"rule {answer.rule} leaves the domain in {position.board().fen()}")
        return Outcome(moves + 1, steering + (answer.rule == "steer"))


def all_positions() -> Iterator[Position]:
    placements = itertools.starmap(Position, itertools.product(chess.SQUARES, repeat=3))
    return filter(Position.is_legal, placements)


def historic_starts() -> list[Position]:
    placements = (Position(chess.A8, chess.B7, lone) for lone in range(chess.A7))
    return list(filter(Position.is_legal, placements))


def gaviota_mate(tables: chess.gaviota.PythonTablebase, board: chess.Board) -> int:
    """Moves to mate for the side to move: negative if it is mated, 0 if drawn."""
    plies = tables.probe_dtm(board)
    return (plies + 1) // 2 if plies > 0 else plies // 2


def open_gaviota(folder: Path = GAVIOTA) -> chess.gaviota.PythonTablebase:
    tables = chess.gaviota.PythonTablebase()
    tables.add_directory(str(folder))
    return tables


def measure_historic(positions: list[Position]) -> bool:
    with Automaton("historic") as automaton:
        starts = {start: automaton.play_out(start).moves for start in historic_starts()}
        longest = max(starts.values())
        hardest = [chess.square_name(start.lone) for start in starts if starts[start] == longest]
        print(f"historic: {len(starts)} starts mated, in {longest} moves at worst, from", *hardest)
        outcomes = [automaton.play_out(position) for position in positions]
        answers = automaton.answers
    domain = sum(position.in_domain() for position in positions)
    wrong = sum((answers[each].rule == "steer") == each.in_domain() for each in positions)
    moves, steering = map(max, zip(*outcomes, strict=True))
    print(
        f"historic: {len(positions):,} positions mated, in {moves} moves at worst; {domain:,} are "
        f"in the domain, the others within {steering} moves of it; {wrong} named wrongly"
    )
    return (len(starts), longest, wrong) == (42, 66, 0)


def measure_perfect(positions: list[Position], gaviota: Path) -> bool:
    with Automaton("perfect") as automaton, open_gaviota(gaviota) as tables:
        played = {position: automaton.play_out(position).moves for position in positions}
        agreed = sum(
            moves == automaton.answers[position].mate == gaviota_mate(tables, position.board())
            for position, moves in played.items()
        )
    print(
        f"perfect: the mate announced and the mate played agree with Gaviota in {agreed:,} of "
        f"{len(positions):,} positions; {max(played.values())} moves at worst"
    )
    return agreed == len(positions)


def main() -> int:
    parser = argparse.ArgumentParser(prog="make measure-torres", description=__doc__)
    parser.add_argument("--gaviota", type=Path, default=GAVIOTA, help="the folder with krk.gtb.cp4")
    args = parser.parse_args()
    if not (args.gaviota / "krk.gtb.cp4").exists():
        parser.error(f"no krk.gtb.cp4 in {args.gaviota}; try: apt-get install gaviotatb")
    positions = list(all_positions())
    return 0 if measure_historic(positions) & measure_perfect(positions, args.gaviota) else 1


if __name__ == "__main__":
    sys.exit(main())

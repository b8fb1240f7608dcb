"""Random games on `sensor-board`, every move made by a clumsy hand, against python-chess.

In half of them the hand plays both sides. In the others it plays the machine, whose moves it also
makes, and goes straight on to its own. The lights must show each of those, and nothing else.
"""

import argparse
import random
import sys
from collections import Counter

import chess

from mcuchess.progress import track
from mcuchess.sim.client import BoardError, SimBoard
from tools.measure.shipped import shipped
from tools.person import EXAMPLES, ClumsyHand, Person

SETTINGS = {"nodes": 20, "level": 1, "book": "off", "draws": "off", "seed": 1}
SIDES = ("manual", "white", "manual", "black")
# Every third game starts here, where castling, en passant and promotion are all near.
RICH = "r3k2r/1P1p1p1p/8/2P1P1P1/1p1p1p2/8/P1P1P1pP/R3K2R w KQkq - 0 1"


def kind_of(board: chess.Board, move: chess.Move) -> str:
    if board.is_castling(move):
        return "castlings"
    if board.is_en_passant(move):
        return "en passant"
    return "promotions" if move.promotion else "captures" if board.is_capture(move) else "plain"


def random_move(board: chess.Board, chance: random.Random) -> chess.Move:
    """The rare kinds are chosen more often than their share."""
    moves = list(board.legal_moves)
    liking = {"plain": 1, "captures": 2, "promotions": 1, "castlings": 10, "en passant": 30}
    return chance.choices(moves, [liking[kind_of(board, move)] for move in moves])[0]


def play(person: Person, number: int, plies: int, counts: Counter[str]) -> bool:
    """Whether the board's record and the table end as the game that was played."""
    table, chance = person.board, random.Random(number)
    board = chess.Board() if number % 3 else chess.Board(RICH)
    side, hand = SIDES[number % len(SIDES)], ClumsyHand(person, chance)
    for line in ("sides manual", "setup " + board.fen(), "sim arrange " + board.board_fen()):
        table.ok(line)
    table.ok("placed")
    table.ok("sides " + side)
    person.heard = table.ok("go") if side == "black" else []
    while True:
        said = person.moves_heard()
        if len(said) > len(board.move_stack):  # the machine's
            move = chess.Move.from_uci(said[len(board.move_stack)])
            _check_lights(person, board, move)
            hand.make(board, move)
            if move.promotion:
                _swap(person, board, move)
            person.do(f"wait {chance.choice((0, 0, 700))}")
        elif len(board.move_stack) >= plies or not any(board.legal_moves):
            break
        else:
            move = random_move(board, chance)
            hand.make(board, move)
            _await_move(person, board, move)
        counts[kind_of(board, move)] += 1
        board.push(move)
    person.do("wait 100")
    right = table.value("history").split() == [move.uci() for move in board.move_stack]
    return right and table.value("sim board") == board.board_fen()


def _await_move(person: Person, board: chess.Board, move: chess.Move) -> None:
    person.do("wait 700")
    if move.promotion:
        _swap(person, board, move)
        if person.board.value("get display") == "none":
            person.heard += person.board.ok(move.uci())
        else:
            person.choose(chess.piece_name(move.promotion).capitalize())
    if len(person.moves_heard()) == len(board.move_stack):  # a rook's move may begin castling
        person.do("wait 2500")
    if person.moves_heard()[len(board.move_stack) :][:1] != [move.uci()]:
        raise BoardError(f"{move} in {board.fen()} was heard as {person.heard[-4:]}")


def _swap(person: Person, board: chess.Board, move: chess.Move) -> None:
    assert move.promotion
    square = chess.square_name(move.to_square)
    person.move(f"{square} box", f"box {square} {chess.Piece(move.promotion, board.turn)}")


def _check_lights(person: Person, board: chess.Board, move: chess.Move) -> None:
    after = board.copy(stack=False)
    after.push(move)
    changed = [at for at in chess.SQUARES if board.piece_at(at) != after.piece_at(at)]
    if (lit := sorted(person.lights())) != sorted(map(chess.square_name, changed)):
        raise BoardError(f"{move} in {board.fen()} lit {lit}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first game's number, and seed")
    parser.add_argument("--plies", type=int, default=30, help="at which a game is broken off")
    args = parser.parse_args()
    counts, wrong = Counter[str](), 0
    with SimBoard(EXAMPLES / "sensor-board.conf", settings=SETTINGS, firmware=shipped()) as table:
        for number in track(
            range(args.first, args.first + args.games), "games", args.games, "games"
        ):
            try:
                if not play(Person(table), number, args.plies, counts):
                    raise BoardError("the record or the table is wrong")
            except BoardError as error:
                wrong += 1
                print(f"game {number}: {error}", flush=True)
    print(
        f"{args.games - wrong} of {args.games} games right; {counts.total()} moves: {dict(counts)}"
    )
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())

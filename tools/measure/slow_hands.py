"""Random games in which every move by hand is made slowly, against python-chess.

The hand slides pieces and rests them on the way, hesitates between the halves of a capture or a
castling, and takes its time over a promotion. It keeps to its own timing whatever the board does,
and the machine replies as fast as it can. After each move the board's record must be the game that
was played. The board may say that a piece is wrong only if it rests where no legal move would end:
in check, or as a king crosses the rank in Chess960.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import chess

from mcuchess.progress import track
from mcuchess.sim.client import BoardError, SimBoard
from tools.measure.sensor_board import RICH, SETTINGS, kind_of, random_move
from tools.measure.shipped import shipped
from tools.person import EXAMPLES

RICH_960 = "1r3kr1/pPpp1p1p/8/4P3/3p4/8/P1P1PPpP/R4K1R w HAgb - 0 1"
_REACH_MS = 150  # the least time from one touch to the next
_ALL_DONE_MS = 3300  # after the last touch, by when the longest wait is over


class Scenario(NamedTuple):
    profile: str | Path
    sides: str
    longest_rest_ms: int  # a gantry that has its reply ready does not wait for ever


SCENARIOS = {
    "against a gantry": Scenario("corexy", "white", 2000),
    "two people": Scenario("corexy", "manual", 8000),
    "no gantry": Scenario(EXAMPLES / "sensor-board.conf", "white", 8000),
}


class SlowHand:
    """Plans the touches of a move, each a `sim` line at its time in ms."""

    def __init__(self, chance: random.Random, longest_rest_ms: int) -> None:
        self._chance = chance
        self._longest_rest_ms = longest_rest_ms
        self.touches: list[tuple[int, str]] = []
        self.rests = 0  # on the way, for longer than `settle_ms`

    def plan(self, board: chess.Board, move: chess.Move) -> None:
        self.touches = []
        source, target = move.from_square, move.to_square
        if board.is_castling(move):
            self._castle(board, move)
        elif board.is_capture(move):
            self._capture(board, move)
        else:
            self._carry(board.occupied, source, target)
        if move.promotion:
            self._touch(f"lift {chess.square_name(target)}", self._pause(20_000) + 1000)
            self._touch("put box")
            piece = chess.Piece(move.promotion, board.turn)
            self._touch(f"put {chess.square_name(target)} {piece}", self._pause(20_000))

    def _capture(self, board: chess.Board, move: chess.Move) -> None:
        source, target = move.from_square, move.to_square
        victim = target ^ 8 if board.is_en_passant(move) else target
        first = self._chance.random() < 0.5
        if first:
            self._remove(victim, 0)
        self._lift(source, self._pause(8000) * first)
        self._slide(board.occupied, source, target, stays=not first and victim == target)
        if not first and victim == target:
            if self.touches[-1][1].startswith("put"):  # it waits beside its victim
                beside = self.touches[-1][1].split()[1]
                self._remove(victim, self._rest())
                self._touch("lift " + beside, self._pause(8000))
            else:
                self._remove(victim, self._pause(8000))
        self._put(target)
        if not first and victim != target:
            self._remove(victim, self._pause(8000))

    def _castle(self, board: chess.Board, move: chess.Move) -> None:
        king, rank = move.from_square, move.from_square & 56
        short = board.is_kingside_castling(move)
        rook = move.to_square if board.chess960 else rank + 7 * short
        ways = [(king, rank + (6 if short else 2)), (rook, rank + (5 if short else 3))]
        self._chance.shuffle(ways)
        if ways[0][1] == ways[1][0]:
            ways.reverse()
        if ways[0][1] == ways[1][0]:  # a swap
            self._lift(ways[0][0])
            self._lift(ways[1][0], self._pause(8000))
            self._put(ways[1][1], self._pause(8000))
            self._put(ways[0][1], self._pause(8000))
            return
        occupied, pause = board.occupied, 0
        for source, target in ways:
            if source != target:
                self._carry(occupied, source, target, pause)
                occupied ^= chess.BB_SQUARES[source] | chess.BB_SQUARES[target]
                is_a_move = board.is_legal(chess.Move(source, target))
                is_a_move = is_a_move and (source == rook or abs(source - target) == 1)
                pause = self._rest() if is_a_move else self._pause(20_000)

    def _carry(self, occupied: int, source: int, target: int, pause: int = 0) -> None:
        self._lift(source, pause)
        self._slide(occupied, source, target)
        self._put(target)

    def _slide(self, occupied: int, source: int, target: int, stays: bool = False) -> None:
        """Most pieces touch each square on their way. One that `stays` is left on the last."""
        way = sorted(chess.SquareSet(chess.between(source, target)), reverse=target < source)
        if occupied & chess.between(source, target) or self._chance.random() < 0.25:
            return
        for square in way:
            self._put(square)
            if not (stays and square == way[-1]):
                self._lift(square, self._rest() if self._chance.random() < 0.7 else 0)

    def _rest(self) -> int:
        ms = self._pause(self._longest_rest_ms - _REACH_MS)
        self.rests += ms > 600
        return ms

    def _pause(self, longest_ms: int) -> int:
        return round(self._chance.triangular(0, longest_ms, 0))

    def _remove(self, square: int, pause: int) -> None:
        self._lift(square, pause)
        self._touch("put box")

    def _lift(self, square: int, pause: int = 0) -> None:
        self._touch("lift " + chess.square_name(square), pause)

    def _put(self, square: int, pause: int = 0) -> None:
        self._touch("put " + chess.square_name(square), pause)

    def _touch(self, line: str, pause: int = 0) -> None:
        self.touches.append(
            (_REACH_MS + pause + (self.touches[-1][0] if self.touches else 0), line)
        )


def touch(table: SimBoard, touches: list[tuple[int, str]], then_ms: int) -> list[str]:
    """Each `sim` line at its time, whatever the board is doing; gives all that it said."""
    for ms, line in touches:
        table.ok(f"sim after {ms} sim {line}")
    return table.ok(f"sim wait {touches[-1][0] + then_ms}")


def play(
    table: SimBoard, scenario: Scenario, number: int, plies: int, counts: Counter[str]
) -> None:
    """One game on a new table. Raises BoardError if the board gets anything wrong."""
    chance = random.Random(number)
    board = chess.Board((RICH, RICH_960, chess.STARTING_FEN)[number % 3], chess960=number % 3 == 1)
    hand = SlowHand(chance, scenario.longest_rest_ms)
    for line in ("sides manual", "setup " + board.fen(shredder=board.chess960)):
        table.ok(line)
    for line in ("sim arrange " + board.board_fen(), "placed", "sides " + scenario.sides):
        table.ok(line)
    while len(board.move_stack) < plies and any(board.legal_moves):
        move = _choose(board, chance)
        strays = board.is_check() or (board.chess960 and board.is_castling(move))
        counts[kind_of(board, move)] += 1
        heard = _make(table, hand, board, move)
        if move.promotion:
            heard += table.ok(move.uci())
        counts["corrected"] += any(line.startswith("event game") for line in heard)
        history = table.value("history").split()
        board.push(move)
        if scenario.sides != "manual" and len(history) > len(board.move_stack):
            reply = board.parse_uci(history[-1])
            if any(line.startswith("ask hand") for line in heard):
                heard += _make(table, hand, board, reply)
            elif table.ok("state")[-1].startswith("ask"):
                table.ok("sim obey")
                table.ok("placed")
            board.push(reply)
        _check(table, board, [line for line in heard if not (strays and "ask fix" in line)], hand)
    counts["rests"] += hand.rests


def _choose(board: chess.Board, chance: random.Random) -> chess.Move:
    """Moves that pass over a square get more than their share."""
    move = random_move(board, chance)
    slides = [one for one in board.legal_moves if chess.between(one.from_square, one.to_square)]
    return chance.choice(slides) if slides and kind_of(board, move) == "plain" else move


def _make(table: SimBoard, hand: SlowHand, board: chess.Board, move: chess.Move) -> list[str]:
    hand.plan(board, move)
    return touch(table, hand.touches, _ALL_DONE_MS)


def _check(table: SimBoard, board: chess.Board, heard: list[str], hand: SlowHand) -> None:
    state = table.ok("state")
    faults = [line for line in heard if line.startswith(("ask fix", "alarm", "note sim"))]
    faults += [line for line in state if line.startswith("ask")]
    history = table.value("history").split()
    if history != [move.uci() for move in board.move_stack]:
        faults.append("the record is " + " ".join(history))
    if not (board.is_game_over() or board.turn or "person manual" in state[0]):
        faults.append("the machine has not replied")
    if faults:
        played = " ".join(move.uci() for move in board.move_stack)
        raise BoardError(f"after {played}, by {hand.touches}: {faults}\n{heard}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="in each scenario")
    parser.add_argument("--first", type=int, default=0, help="the first game's number, and seed")
    parser.add_argument("--plies", type=int, default=200, help="at which a game is broken off")
    args = parser.parse_args()
    failures = 0
    for name, scenario in SCENARIOS.items():
        counts, wrong = Counter[str](), 0
        for number in track(range(args.first, args.first + args.games), name, args.games, "games"):
            with SimBoard(scenario.profile, settings=SETTINGS, firmware=shipped()) as table:
                try:
                    play(table, scenario, number, args.plies, counts)
                except BoardError as error:
                    wrong += 1
                    print(f"{name}, game {number}: {error}", flush=True)
        print(
            f"{name}: {args.games - wrong} of {args.games} games right; {dict(counts)}", flush=True
        )
        failures += wrong
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())

"""What every face draws on the board and says beside it, for the overlays and for an exchange."""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

import chess

from mcuchess.formats.fen import board_of
from mcuchess.study import insight
from mcuchess.study.insight import Control, Exchange, Ray
from mcuchess.study.material import exchange, immediate, positions, taken, worth

LAYERS = {"control": "Control", "hanging": "Hanging", "pins": "Pins", "xrays": "X-rays"}
RAY_LAYERS = {"pin": "pins", "xray": "xrays"}


class Note(NamedTuple):
    """`kind` is a ray's, or `hanging` or `control`. The exchange on `square` says more."""

    kind: str
    text: str
    square: chess.Square | None = None


@dataclass(frozen=True)
class Overlay:
    control: dict[chess.Square, Control] = field(default_factory=dict)
    hanging: dict[chess.Square, int] = field(default_factory=dict)
    rays: tuple[Ray, ...] = ()
    notes: tuple[Note, ...] = ()


class Step(NamedTuple):
    """One picture of an exchange. `order` numbers the pieces that have yet to take."""

    pieces: dict[chess.Square, str]
    square: chess.Square
    text: str
    next: chess.Move | None
    order: dict[chess.Square, int]


@functools.lru_cache(maxsize=8)
def overlay(fen: str, layers: tuple[str, ...]) -> Overlay:
    board = board_of(fen)
    control = insight.control(board) if "control" in layers else {}
    hanging = insight.hanging(board) if "hanging" in layers else {}
    rays = [ray for ray in insight.rays(board) if RAY_LAYERS[ray.kind] in layers]
    rays.sort(key=lambda ray: ray.kind)
    notes = [
        Note("hanging", f"{_owner(board, square)}'s {_named(board, square)} hangs: −{n}", square)
        for square, n in hanging.items()
    ]
    if "hanging" in layers and not hanging:
        notes.append(Note("hanging", "Nothing hangs"))
    notes += [Note(ray.kind, _ray_text(board, ray), ray.front) for ray in rays]
    if "control" in layers:
        white, black = (sum(sign * one.lead > 0 for one in control.values()) for sign in (1, -1))
        notes.append(Note("control", f"Squares: White {white}, Black {black}"))
    return Overlay(control, hanging, tuple(rays), tuple(notes))


def exchange_steps(fen: str, square: chess.Square) -> list[Step]:
    """The position with the verdict, and then one step for each capture."""
    board = board_of(fen)
    if not (found := insight.exchange_on(board, square)):
        return [Step(_pieces(board), square, _no_exchange(board, square), None, {})]
    captures, taker = found.captures, found.board.turn
    boards, target = positions(found.board, captures), captures[0].to_square
    texts, count = [_verdict(board, square, found)], 0
    for number, (before, move) in enumerate(zip(boards, captures, strict=False), 1):
        count += immediate(before, move) * (1 if before.turn == taker else -1)
        victim = chess.piece_name(taken(before, move) or chess.PAWN)
        score = f"{_side(taker == (count > 0))} is {abs(count)} up" if count else "level"
        texts.append(f"{number}. {_capture(before, move)} takes the {victim}: {score}")
    if declined := found.declined:
        last = boards[-1]
        cost = -exchange(last, declined)
        texts[-1] += f". {_side(last.turn)} stops, as {_capture(last, declined)} loses {cost}"
    return [
        Step(
            _pieces(boards[done]),
            target if done else square,
            text,
            next(iter(captures[done:]), None),
            {move.from_square: n for n, move in enumerate(captures, 1) if n > done},
        )
        for done, text in enumerate(texts)
    ]


def _verdict(board: chess.Board, square: chess.Square, found: Exchange) -> str:
    taker, pawns = _side(found.board.turn), found.pawns
    outcome = f"wins {pawns}" if pawns > 0 else f"loses {-pawns}" if pawns else "comes out level"
    waits = f", if it is {taker}'s move" * (found.board.turn != board.turn)
    return f"{taker} {outcome} by taking {_named(board, square)}{waits}"


def _no_exchange(board: chess.Board, square: chess.Square) -> str:
    def attackers(side: chess.Color) -> str:
        squares = sorted(board.attackers(side, square), key=lambda at: worth(board, at))
        return f"{_side(side)}: {' '.join(_label(board, at) for at in squares) or 'none'}"

    name = chess.square_name(square)
    what = f"Nothing can take {_named(board, square)}" if board.piece_at(square) else ""
    sides = "; ".join(map(attackers, chess.COLORS))
    return f"{what or f'Nothing stands on {name}'}. Bearing on it, {sides}"


def _ray_text(board: chess.Board, ray: Ray) -> str:
    slider, front, behind = (_label(board, square) for square in ray[1:])
    if ray.kind == "pin":
        return f"{slider} pins {front} to {behind}"
    return f"{slider} X-rays {behind} through {front}"


def _pieces(board: chess.Board) -> dict[chess.Square, str]:
    return {square: piece.symbol() for square, piece in board.piece_map().items()}


def _capture(board: chess.Board, move: chess.Move) -> str:
    """With its origin, as `explain` writes it."""
    promotion = f"={chess.piece_symbol(move.promotion).upper()}" if move.promotion else ""
    return f"{_label(board, move.from_square)}x{chess.square_name(move.to_square)}{promotion}"


def _label(board: chess.Board, square: chess.Square) -> str:
    return str(board.piece_at(square)).upper().strip("P") + chess.square_name(square)


def _named(board: chess.Board, square: chess.Square) -> str:
    """A pawn's bare square would read as the square."""
    is_pawn = board.piece_type_at(square) == chess.PAWN
    return "pawn " * is_pawn + _label(board, square)


def _owner(board: chess.Board, square: chess.Square) -> str:
    return _side(bool(board.color_at(square)))


def _side(side: chess.Color) -> str:
    return chess.COLOR_NAMES[side].title()

"""Reads a reason as a person would, and checks what it says on the board.

It is the explainer's witness, so it imports nothing of `mcuchess`. A sentence that it cannot read
counts as false.
"""

import re
from collections import Counter
from collections.abc import Callable

import chess

PRICES = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 0}
COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
MAN = r"the (?:king|\w+ on [a-h][1-8])"
CAPTURE_PLIES = 8

# Whether that move forces mate in so many.
Mates = Callable[[chess.Board, chess.Move, int], bool]


class Untrue(Exception):
    pass


def need(holds: object, what: str) -> None:
    if not holds:
        raise Untrue(what)


def check_bad_move(board: chess.Board, move: chess.Move, reason: str, mates: Mates) -> None:
    text, _, shown = reason.partition(": ")
    after = after_moves(board, move)
    if text == "This is stalemate, a draw":
        need(after.is_stalemate(), "it is no stalemate")
    elif found := re.fullmatch(r"This allows mate in (\w+)", text):
        _check_mate(after, line_of(after, shown), COUNTS[found[1]], mates)
    elif found := re.fullmatch(r"(White|Black) had mate in (\w+)", text):
        line = line_of(board, shown)
        need((found[1] == "White") == board.turn and line[0] != move, "it was not missed")
        _check_mate(board, line, COUNTS[found[2]], mates)
    elif found := re.fullmatch(r"This (allows|misses) (\S+), which (.+)", text):
        start = after if found[1] == "allows" else board
        need(start is after or line_of(board, shown)[0] != move, "it was played")
        check_good_move(start, f"{found[2]} {found[3]}: {shown}", mates)
    elif found := re.fullmatch(r"This gives up (.+) for (.+)", text):
        line = [move, *line_of(after, shown)]
        _check_trade(board, line, not board.turn, found[1], found[2])
    elif found := re.fullmatch(rf"This leaves ({MAN}) (.+)", text):
        _check_left(after, line_of(after, shown), _find(after, found[1], board.turn), found[2])
    else:
        raise Untrue("it cannot be read")


def check_good_move(board: chess.Board, reason: str, mates: Mates) -> None:
    text, _, shown = reason.partition(": ")
    first, _, does = text.partition(" ")
    line, side = line_of(board, shown or first), board.turn
    need(board.san(line[0]) == first, "the line starts with another move")
    if found := re.fullmatch(r"is checkmate|mates in (\w+)", does):
        return _check_mate(board, line, COUNTS[found[1] or "one"], mates)
    _check_profit(board, line, side)
    result, _, because = does.partition(", because ")
    if result == "gets a pawn promoted":
        need(any(move.promotion for move in line[::2]), "nothing promotes")
    elif found := re.fullmatch(r"wins (?!material)(.+?)(?: for (.+))?", result):
        _check_trade(board, line, side, found[1], found[2] or "")
    elif result != "wins material":
        _check_motif(board, line, result)
    if because:
        san, _, motif = because.partition(" then ")
        starts = [
            ply
            for ply in range(2, len(line), 2)
            if after_moves(board, *line[:ply]).san(line[ply]) == san
        ]
        need(starts, f"{san} is not in the line")
        _check_motif(after_moves(board, *line[: starts[0]]), line[starts[0] :], motif)
    return None


def _check_motif(before: chess.Board, line: list[chess.Move], does: str) -> None:
    move, side, board = line[0], before.turn, after_moves(before, line[0])
    hits, men = board.attacks(move.to_square), re.findall(MAN, does)
    shape = re.sub(r"[a-h][1-8]$", "S", re.sub(MAN, "M", does))
    if found := re.fullmatch(r"takes the undefended (.+)", does):
        need(_find(before, f"the {found[1]}", not side) == move.to_square, "it takes another")
        return need(not before.attackers(not side, move.to_square), "it is defended")
    if shape == "removes M, the guard of S":
        need(_find(before, men[0], not side) == move.to_square, "it takes another")
        return need(chess.parse_square(does[-2:]) in before.attacks(move.to_square), "no guard")
    if shape == "uncovers an attack by M against M":
        slider, target = _find(board, men[0], side), _find(board, men[1], not side)
        new = target in board.attacks(slider) and target not in before.attacks(slider)
        return need(new and slider != move.to_square, "nothing is uncovered")
    at = [_find(board, man, not side) for man in men]
    if re.fullmatch(r"forks M(, M)* and M", shape):
        need(len(set(at)) > 1 and all(square in hits for square in at), "they are not attacked")
    elif shape in ("skewers M, with M behind it", "pins M to M"):
        need(_screens(board, move.to_square, *at), "they are not in line")
        front, back = (_price(board, square) or 100 for square in at)
        need(front > back if shape.startswith("skewers") else front < back, "wrong way round")
    elif shape in ("attacks M, pinned to M", "exploits the pin of M to M"):
        sliders = chess.SquareSet(board.occupied_co[side])
        need(any(_screens(board, slider, *at) for slider in sliders), "it is not pinned")
        touch = (
            at[0] in hits if shape.startswith("attacks") else move.to_square in board.attacks(at[0])
        )
        need(touch, "the pin has no part in it")
    elif shape == "traps M":
        _check_trapped(board, at[0])
    elif shape == "draws M away from guarding S":
        post = chess.parse_square(does[-2:])
        need(len(line) > 1 and line[1].from_square == at[0], "it does not move")
        gone = post not in after_moves(board, line[1]).attacks(line[1].to_square)
        need(post in board.attacks(at[0]) and gone, "it was no guard, or still is")
    else:
        raise Untrue("it cannot be read")
    return None


def _check_trapped(board: chess.Board, square: chess.Square) -> None:
    """It is attacked, and wherever it goes it is taken for less than it is worth."""
    side = board.turn
    need(board.attackers(not side, square), "it is not attacked")
    for way in board.legal_moves:
        if way.from_square == square:
            end = after_moves(board, way)
            need(-_captures(end, way.to_square) < _count(board, side), f"it has {board.san(way)}")


def _check_left(board: chess.Board, line: list[chess.Move], square: int, how: str) -> None:
    side = board.turn
    need(line[0].to_square == square, "it is not taken")
    _check_profit(board, line, side)
    guards, takers = board.attackers(not side, square), board.attackers(side, square)
    if how == "undefended":
        need(not guards, "it is defended")
    elif how == "with too few defenders":
        need(len(guards) < len(takers), "it has as many")
    else:
        need(re.fullmatch(f"to {MAN}", how), "it cannot be read")
        need(_find(board, how[3:], side) == line[0].from_square, "another takes it")


def _check_mate(board: chess.Board, line: list[chess.Move], moves: int, mates: Mates) -> None:
    need(
        len(line) == 2 * moves - 1 and after_moves(board, *line).is_checkmate(),
        "the line is no mate",
    )
    need(moves == 1 or mates(board, line[0], moves), "the mate is not forced")


def _check_profit(board: chess.Board, line: list[chess.Move], side: chess.Color) -> None:
    """The side is further ahead when the line and all captures after it are over."""
    end = after_moves(board, *line)
    kept = _captures(end) * (1 if end.turn == side else -1)
    need(kept > _count(board, side), "the material is not kept")


def _check_trade(
    board: chess.Board, line: list[chess.Move], side: chess.Color, won: str, lost: str
) -> None:
    """A knight for a bishop is an even trade, and need not be told."""
    _check_profit(board, line, side)
    end, change = after_moves(board, *line), Counter[int]()
    for name, price in PRICES.items():
        kind = chess.PIECE_NAMES.index(name)
        gone = {c: len(board.pieces(kind, c)) - len(end.pieces(kind, c)) for c in chess.COLORS}
        change[price] += gone[not side] - gone[side]
        for text, sign, owner in ((won, -1, not side), (lost, 1, side)):
            for word in re.findall(rf"(\w+) {name}", text):
                need(gone[owner] >= COUNTS[word], f"no {name} is taken")
                change[price] += sign * COUNTS[word]
    need(not any(change.values()), "other pieces are taken")


def _captures(board: chess.Board, square: int | None = None) -> int:
    """The count for the side to move after the best run of captures, anywhere or on one square."""

    def search(alpha: int, beta: int, plies: int) -> int:
        best = _count(board, board.turn)
        takes = [m for m in board.generate_legal_captures() if square in (None, m.to_square)]
        for move in sorted(takes if plies else (), key=lambda m: -_price(board, m.to_square)):
            if best >= beta:
                break
            board.push(move)
            best = max(best, -search(-beta, -max(alpha, best), plies - 1))
            board.pop()
        return best

    return search(-999, 999, CAPTURE_PLIES)


def _screens(board: chess.Board, slider: int, front: int, back: int) -> bool:
    cleared = board.copy(stack=False)
    cleared.remove_piece_at(front)
    seen = board.attacks(slider)
    return front in seen and back not in seen and back in cleared.attacks(slider)


def _find(board: chess.Board, words: str, colour: chess.Color) -> int:
    _, name, *place = words.split()
    squares = board.pieces(chess.PIECE_NAMES.index(name), colour)
    found = [square for square in squares if place[1:] in ([], [chess.square_name(square)])]
    need(found, f"{words} is not there")
    return found[0]


def _price(board: chess.Board, square: int) -> int:
    return PRICES[chess.piece_name(board.piece_type_at(square) or chess.PAWN)]


def _count(board: chess.Board, side: chess.Color) -> int:
    men = chess.SquareSet(board.occupied)
    return sum(_price(board, at) * (1 if board.color_at(at) == side else -1) for at in men)


def line_of(board: chess.Board, text: str) -> list[chess.Move]:
    board = board.copy(stack=False)
    try:
        line = [board.push_san(san) for san in re.sub(r"\d+\.+", " ", text).split()]
    except ValueError as error:
        raise Untrue(str(error)) from error
    need(line, "there is no line")
    return line


def after_moves(board: chess.Board, *moves: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    for move in moves:
        board.push(move)
    return board

"""What `explain` finds: attackers, X-rays, pins, exchanges, mobility and square control."""

from chess0x88 import BISHOP, BLACK, KING, PAWN, QUEEN, WHITE

from rules.attacks import attackers, line
from rules.board import Board
from rules.notation import square_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Report, Task


_POINTS = (0, 1, 3, 3, 5, 9, 100)  # as players count them
_KINDS = ("", "pawn", "knight", "bishop", "rook", "queen", "king")
_SIDES = ("white", "black")


def _label(board: Board, square: int) -> str:
    return ("", "", "N", "B", "R", "Q", "K")[board.piece_at(square) & 7] + square_name(square)


def _cheapest_first(board: Board, squares: list[int]) -> str:
    ordered = sorted((board.piece_at(at), at) for at in squares)
    return " ".join([_label(board, at) for _, at in ordered]) or "none"


def _pin_line(board: Board, pin: tuple[int, int, int]) -> str:
    return "explain pin %s is pinned by %s to %s" % tuple([_label(board, at) for at in pin])


def _pins(board: Board, colour: int) -> list[tuple[int, int, int]]:
    """(pinned, by, to): that colour's pieces that shield their king or a dearer piece."""
    found = []
    own = board.pieces(colour)
    for by in board.pieces(colour ^ 1):
        kind = board.piece_at(by) & 7
        for to in own if BISHOP <= kind <= QUEEN else ():
            worth = _POINTS[board.piece_at(to) & 7]
            between = line(board, by, to) if worth > _POINTS[kind] else None
            if between and len(between) == 1 and between[0] in own:
                if _POINTS[board.piece_at(between[0]) & 7] < worth:
                    found.append((between[0], by, to))
    return found


def _exchange(board: Board, target: int) -> tuple[int, list[str]]:
    """The points that the side to move wins by taking on `target`, and the captures.

    Each side takes with its cheapest piece that legally can, and after the first may stop.
    """
    gains, captures = [], []
    while True:
        moves = [move for move in board.legal_moves() if move >> 7 == target]
        if not moves:
            break
        move = min(moves, key=lambda move: (board.piece_at(move & 0x77), move))
        promotion = _POINTS[QUEEN] - _POINTS[PAWN] if board.promotion(move) else 0
        gains.append(_POINTS[board.piece_at(target) & 7] + promotion)
        captures.append(_label(board, move & 0x77) + "x" + square_name(target))
        board.make(move)
    total, length = 0, len(captures)
    for index in range(len(captures) - 1, -1, -1):
        board.unmake()
        total = gains[index] - total
        if total < 0 and index:
            total, length = 0, index
    return total, captures[:length]


def _report_exchange(board: Board, target: int, only_gains: bool, report: Report) -> bool:
    """What the piece's enemy wins by taking it, as if it were their move. True if it hangs."""
    taker = board.piece_at(target) >> 3 ^ 1
    passing = taker != board.side()
    if board.piece_at(target) & 7 == KING or (passing and board.in_check()):
        return False
    if passing:
        board.make(0)
    points, captures = _exchange(board, target)
    if passing:
        board.unmake()
    if captures and (points > 0 or not only_gains):
        verdict = (
            "wins %d" % points if points > 0 else "loses %d" % -points if points else "is even"
        )
        report("explain exchange %s %s: %s" % (_SIDES[taker], verdict, " ".join(captures)))
    return points > 0


def hanging(board: Board, report: Report, found: list[int]) -> Task:
    """Report each capture that wins, and add its square to `found`: 0 is a1, 63 is h8."""
    for colour in (WHITE, BLACK):
        yield from _hanging(board, colour, report, found)


def _hanging(board: Board, colour: int, report: Report, found: list[int]) -> Task:
    for target in board.pieces(colour):
        yield 0
        if attackers(board, target, colour ^ 1) and _report_exchange(board, target, True, report):
            found.append((target + (target & 7)) >> 1)


def square(board: Board, target: int, report: Report) -> Task:
    piece = board.piece_at(target)
    occupant = _SIDES[piece >> 3] + " " + _KINDS[piece & 7] if piece else "empty"
    report("explain square %s %s" % (square_name(target), occupant))
    for colour in (WHITE, BLACK):
        yield 0
        role = "defenders" if piece and piece >> 3 == colour else "attackers"
        labels = _cheapest_first(board, attackers(board, target, colour))
        report("explain %s %s %s" % (role, _SIDES[colour], labels))
        for origin in board.pieces(colour):
            between = line(board, origin, target)
            if between and all(line(board, front, target) is not None for front in between):
                fields = _SIDES[colour], _label(board, origin), _cheapest_first(board, between)
                report("explain xray %s %s behind %s" % fields)
    for colour in (WHITE, BLACK):
        yield 0
        for pin in _pins(board, colour):
            if target in pin or line(board, pin[0], target) == []:
                report(_pin_line(board, pin))
    if piece:
        yield 0
        _report_exchange(board, target, False, report)


def position(board: Board, report: Report) -> Task:
    mover = board.side()
    material = [sum(_POINTS[board.piece_at(s) & 7] for s in board.pieces(c)[1:]) for c in (0, 1)]
    report("explain material white %d black %d" % tuple(material))
    own = board.count_moves()
    if board.in_check():
        checkers = attackers(board, board.king(mover), mover ^ 1)
        labels = _cheapest_first(board, checkers)
        report("explain check %s is in check from %s" % (_SIDES[mover], labels))
        report("explain mobility %s %d" % (_SIDES[mover], own))
    else:
        board.make(0)
        other = board.count_moves()
        board.unmake()
        report("explain mobility white %d black %d" % ((other, own) if mover else (own, other)))

    # A square belongs to the side with more attackers on it.
    control = [0, 0]
    for target in range(128):
        if not target & 0x88:
            yield 0
            lead = len(attackers(board, target, WHITE)) - len(attackers(board, target, BLACK))
            control[WHITE if lead > 0 else BLACK] += lead != 0
    report("explain control white %d black %d" % tuple(control))

    for colour in (WHITE, BLACK):
        for pin in _pins(board, colour):
            report(_pin_line(board, pin))
        yield from _hanging(board, colour, report, [])

"""A review in words, as a graph, and as PGN."""

import chess
import chess.pgn

from mcuchess.formats.fen import board_of
from mcuchess.formats.pgn import move_label
from mcuchess.study.reasons import of_review
from mcuchess.study.review import JUDGEMENTS, Review

BLOCKS = " ▁▂▃▄▅▆▇█"
SHOWN_PLIES = 6  # Of a better line.
PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}


def column_plies(review: Review, width: int) -> list[range]:
    """The positions that each column of the graph stands for."""
    count = len(review.lines)
    width = min(width, 4 * count)
    edges = [count * column // width for column in range(width + 1)]
    return [range(edges[at], max(edges[at] + 1, edges[at + 1])) for at in range(width)]


def graph(review: Review, width: int, rows: int) -> list[str]:
    """White's chances, filled from below."""
    columns = column_plies(review, width)
    heights = [round(8 * rows * review.lines[plies[-1]].chances() / 100) for plies in columns]
    return [
        "".join(BLOCKS[min(8, max(0, height - 8 * row))] for height in heights)
        for row in reversed(range(rows))
    ]


def boards(review: Review) -> list[chess.Board]:
    """The position before each move."""
    return [board_of(fen) for fen in review.positions[:-1]]


def better_line(review: Review, ply: int) -> list[chess.Move]:
    return [chess.Move.from_uci(move) for move in review.lines[ply].moves[:SHOWN_PLIES]]


def verdict(review: Review, ply: int, board: chess.Board) -> tuple[str, str]:
    """The move with what it did, and the better line, if it was a mistake."""
    judgement = review.judgement(ply)
    move = f"{move_label(board)} {board.san(board.parse_uci(review.moves[ply]))}"
    if not judgement:
        return f"{move}  {review.lines[ply + 1]}", ""
    change = f"{review.lines[ply]} to {review.lines[ply + 1]}"
    if mate := review.mate_mistake(ply):
        change = f"{mate}, {change}"
    return f"{move}{judgement.sign} {judgement.name}, {change}", board.variation_san(
        better_line(review, ply)
    )


def told_apart(names: tuple[str, str]) -> tuple[str, str]:
    """One name on both sides says nothing."""
    return ("White", "Black") if names[0] == names[1] else names


def why(review: Review, ply: int) -> str:
    """The reason for a move's mark; where none can be shown, the line that answers the move."""
    if reason := of_review(review, ply):
        return str(reason)
    line = [chess.Move.from_uci(move) for move in review.lines[ply + 1].moves[:SHOWN_PLIES]]
    answered = review.judgement(ply) and line
    after = board_of(review.positions[ply + 1])
    return f"It is answered by {after.variation_san(line)}" if answered else ""


def totals(review: Review, names: tuple[str, str]) -> list[str]:
    """The opening, and each side's accuracy and mistakes."""
    lines = [f"{review.opening.code} {review.opening.name}"] if review.opening else []
    for side, name in zip(chess.COLORS, told_apart(names), strict=True):
        if (accuracy := review.accuracy(side)) is not None:
            judgements = [review.judgement(ply) for ply in review.plies(side)]
            counts = ((judgements.count(kind), kind.name) for kind in reversed(JUDGEMENTS))
            listed = ", ".join(f"{n} {what if n == 1 else PLURALS[what]}" for n, what in counts)
            lines.append(f"{name}: accuracy {accuracy:.0f}%, {listed}")
    return lines


def mistakes(review: Review) -> list[tuple[int, str, str]]:
    """Each marked move's ply and verdict."""
    return [
        (ply, *verdict(review, ply, board))
        for ply, board in enumerate(boards(review))
        if review.judgement(ply)
    ]


def summary(review: Review, names: tuple[str, str], width: int = 72) -> list[str]:
    chart = graph(review, width, 4)
    listed = []
    for ply, what, better in mistakes(review):
        listed.append(f"{what}; better was {better}")
        listed += [f"    {reason}"] if (reason := why(review, ply)) else []
    return [*(f"|{row}|" for row in chart), *totals(review, names), *listed]


def annotated(review: Review, headers: chess.pgn.Headers) -> str:
    game = chess.pgn.Game()
    game.headers.update(headers)
    game.setup(board_of(review.start))
    game.headers["Annotator"] = review.engine
    if opening := review.opening:
        game.headers.setdefault("ECO", opening.code)
        game.headers.setdefault("Opening", opening.name)
    for side in chess.COLORS:
        if (accuracy := review.accuracy(side)) is not None:
            game.headers[f"{chess.COLOR_NAMES[side].title()}Accuracy"] = f"{accuracy:.0f}"
    node: chess.pgn.GameNode = game
    for ply, board in enumerate(boards(review)):
        before, after = node, review.lines[ply + 1]
        node = before.add_variation(board.parse_uci(review.moves[ply]))
        remarks = [] if after.mate == 0 else [f"[%eval {str(after).removeprefix('+')}]"]
        if judgement := review.judgement(ply):
            node.nags.add(judgement.nag)
            mate = review.mate_mistake(ply)
            remarks.append(judgement.name.title() + (f": it {mate}." if mate else "."))
            if line := better_line(review, ply):
                remarks.append(f"{board.san(line[0])} was best.")
                before.add_line(line)
            if reason := of_review(review, ply):
                remarks.append(f"{reason}.")
        node.comments = [" ".join(remarks)] if remarks else []
    return game.accept(chess.pgn.StringExporter()) + "\n\n"

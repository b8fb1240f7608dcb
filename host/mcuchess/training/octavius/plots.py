"""Pictures of what Octavius sees in a position, and of what its output nodes make of each move."""

from pathlib import Path

import chess
import numpy as np
from matplotlib.figure import Figure

from mcuchess.training.octavius import views
from mcuchess.training.octavius.encoding import KINDS
from mcuchess.training.octavius.model import THRESHOLD, Model

# An Italian Game, in which every kind of piece has somewhere to go.
EXAMPLE = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/3P1N2/PPP2PPP/RNBQK2R w KQkq - 1 5"
FILES = ("board-image.png", "output-nodes.png")


def is_plot(data: bytes) -> bool:
    return data.startswith(b"\x89PNG") and b"Software\0Matplotlib" in data


def draw(model: Model, folder: Path, board: chess.Board | None = None) -> list[Path]:
    board = board or chess.Board(EXAMPLE)
    paths = [folder / name for name in FILES]
    _board_image(model, board).savefig(paths[0])
    _output_nodes(model, board).savefig(paths[1])
    return paths


def _board_image(model: Model, board: chess.Board) -> Figure:
    seen = board.copy(stack=False)
    seen.turn = chess.BLACK  # so that White has just moved
    every = views.planes(seen, model.encoding, views.inputs_of(seen, model.encoding))
    figure = Figure(figsize=(14, 9), layout="constrained")
    figure.suptitle(f"Board image for White: {board.fen()}")
    grid = figure.subplots(4, KINDS)
    planes = (plane for plane in every if plane.layer in ("pieces", "moves"))
    for plane, axes in zip(planes, grid.flat, strict=True):
        piece = chess.Piece.from_symbol(plane.piece)
        name = f"{chess.COLOR_NAMES[piece.color]} {chess.piece_name(piece.piece_type)}"
        picture = axes.imshow(plane.values, origin="lower", cmap="RdBu", vmin=-1, vmax=1)
        axes.set_title(f"{name}: {plane.layer}")
        axes.set_xticks(range(8), chess.FILE_NAMES)
        axes.set_yticks(range(8), chess.RANK_NAMES)
    figure.colorbar(picture, ax=grid, label="activation", shrink=0.5)
    return figure


def _output_nodes(model: Model, board: chess.Board) -> Figure:
    ranked = model.rank(board)
    nodes = np.stack([values for _, values in ranked])
    figure = Figure(figsize=(12, max(4, len(ranked) / 5)), layout="constrained")
    figure.suptitle(f"Output nodes: {board.fen()}")
    every, best = figure.subplots(1, 2)
    figure.colorbar(every.imshow(nodes, aspect="auto", vmin=0, vmax=1), ax=every)
    labels = [f"{board.san(move)}  {values.sum():.3f}" for move, values in ranked]
    every.set_yticks(range(len(ranked)), labels)
    every.set(title="Every move, by raw sum", xlabel="output node")
    best.bar(range(nodes.shape[1]), nodes[0])
    best.plot(nodes[0].argmax(), nodes[0].max(), "ro", label="highest node")
    best.axhline(THRESHOLD, color="grey", linestyle="--", label="threshold")
    best.set(title=f"After {board.san(ranked[0][0])}", xlabel="output node", ylim=(0, 1.02))
    best.legend()
    return figure

"""Look at a network file, or put it on the board."""

import argparse
from pathlib import Path

import chess

from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.formats import netfile, nnue
from mcuchess.formats.fen import board_in_file
from mcuchess.formats.output import add_force_argument, check_output
from mcuchess.formats.pgn import position_fault
from mcuchess.problems import Problem
from mcuchess.progress import track
from mcuchess.training import layers, needing_extra
from mcuchess.training.octavius.encoding import Encoding

UPLOADABLE = ("octavius", "connect4")
NETWORK_HELP = "a .net file, or octavius, connect4, engine or engine-wide for a shipped one"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    show = actions.add_parser("show", help="a network's size")
    show.add_argument("network", help=NETWORK_HELP)
    show.set_defaults(action=_show)

    plot = actions.add_parser("plot", help="draw Octavius's board image and output nodes as PNG")
    plot.add_argument("network", help="a .net file, or octavius for the shipped one")
    plot.add_argument("--fen", help="the position (default: an Italian Game)")
    plot.add_argument("--folder", type=Path, default=Path(), help="where the pictures go")
    add_force_argument(plot)
    plot.set_defaults(action=_plot)

    upload = actions.add_parser("upload", help="put a network on the board")
    upload.add_argument("network", help="the .net file that `mcuchess train` wrote")
    add_link_arguments(upload)
    upload.set_defaults(action=_upload)

    reset = actions.add_parser("reset", help="go back to the board's shipped network")
    reset.add_argument("kind", choices=UPLOADABLE)
    add_link_arguments(reset)
    reset.set_defaults(action=_reset)


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0


def _show(args: argparse.Namespace) -> None:
    network = netfile.read(netfile.find(args.network))
    rows = {"kind": network.kind}
    if network.kind in UPLOADABLE:
        rows |= layers.size_rows(network.kind, layers.sizes_of(network))
    if network.kind == "engine" and network.shape[1]:  # the tables have no hidden units
        rows |= nnue.size_rows(network)
    if network.kind == "octavius":
        rows |= Encoding.of_file(network).rows()
    rows["weights"] = f"{len(network.weights):,} of {netfile.MAX_BYTES[network.kind]:,} bytes"
    for name, value in rows.items():
        print(f"{name:<12} {value}")


def _plot(args: argparse.Namespace) -> None:
    board = _position(args.fen) if args.fen else None
    with needing_extra():
        from mcuchess.training.octavius import plots
        from mcuchess.training.octavius.model import Model

    model = Model.read(netfile.find(args.network))
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in plots.FILES:
        check_output(args.folder / name, "a picture", plots.is_plot, args.force)
    for path in plots.draw(model, args.folder, board):
        print(path)


def _position(fen: str) -> chess.Board:
    try:
        board = board_in_file(fen)
    except ValueError as error:
        raise Problem(f"bad FEN: {error}") from error
    if fault := position_fault(board):
        raise Problem(f"the FEN is an {fault}")
    if not any(board.legal_moves):
        raise Problem("there is no move in this position")
    return board


def _upload(args: argparse.Namespace) -> None:
    network = netfile.read(netfile.find(args.network))
    if network.kind not in UPLOADABLE:
        raise Problem(
            "the engine's network is part of the firmware",
            "Copy it to firmware/data/engine.net in a checkout, or to engine-wide.net there if it "
            "has 64 hidden units, and flash.",
        )
    data = network.to_bytes()
    lines = netfile.upload_lines(network.kind, data)
    with connect(args) as link:
        for line in track(lines, f"Sending {len(data):,} bytes", len(lines), "lines"):
            link.command(line)
    print(f"The board now plays {network.kind} with this network.")


def _reset(args: argparse.Namespace) -> None:
    with connect(args) as link:
        link.command(f"network reset {args.kind}")
    print(f"The board now plays {args.kind} with the shipped network.")

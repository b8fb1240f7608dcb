"""`mcuchess train engine`."""

import argparse
import os
from pathlib import Path
from typing import Any

from mcuchess.training.options import add_run_options, whole_number

EPOCHS = 30
VERSION = 2  # of the labels and the models; a run of another cannot be resumed


def add_parser(trainers: Any) -> None:
    about = "the engine's networks and tables, from these games and its own"
    parser = trainers.add_parser("engine", help=about, description=f"Train {about}.")
    parser.add_argument("games", type=Path, help="a PGN file, gzipped or not")
    parser.add_argument(
        "--epochs", type=whole_number(1, 10_000), default=EPOCHS, help="(default: %(default)s)"
    )
    add_run_options(parser, "engine")
    parser.set_defaults(train=train)


def train(arguments: argparse.Namespace) -> None:
    from mcuchess.training.engine_fit import fit
    from mcuchess.training.labelling import label_games
    from mcuchess.training.run import Run

    settings = {"games": arguments.games.name, "epochs": arguments.epochs}
    run = Run(
        arguments, settings | {"the trainer's version": VERSION}, {"the trainer's version": 1}
    )
    run.log(f"labelling positions from {arguments.games}")
    labels = run.folder / f"labels-{VERSION}-{arguments.games.name}"
    fit(run, label_games(arguments.games, labels, os.cpu_count() or 1), arguments.epochs)

"""Train a network. Needs the `train` extra."""

import argparse
import sys

from mcuchess.training import book, engine_cli, needing_extra
from mcuchess.training.connect4 import book as connect4_book
from mcuchess.training.connect4 import cli as connect4
from mcuchess.training.octavius import cli as octavius

# Each gives `add_parser(trainers)`, and imports PyTorch only when it starts to train.
TRAINERS = (octavius, connect4, engine_cli, book, connect4_book)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    trainers = parser.add_subparsers(required=True, metavar="WHAT")
    for trainer in TRAINERS:
        trainer.add_parser(trainers)


def run(args: argparse.Namespace) -> int:
    try:
        with needing_extra():
            args.train(args)
    except KeyboardInterrupt:
        if "resume" in args:
            print("\nInterrupted. Add --resume to the same command to go on.", file=sys.stderr)
        raise
    return 0

"""List your saved games, newest first. In `mcuchess play`, `open N` and `review N` take these."""

import argparse

from mcuchess.session import library
from mcuchess.session.archive import games_folder
from mcuchess.training.options import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--last",
        metavar="N",
        type=whole_number(1, 10**6),
        default=library.USUAL_COUNT,
        help="how many (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    print(*library.listing(args.last), f"They are kept in {games_folder()}", sep="\n")
    return 0

"""List your saved games, newest first. In `mcuchess play`, `open N` and `review N` take these."""

import argparse

from mcuchess.session import library
from mcuchess.session.archive import games_folder
from mcuchess.study import players
from mcuchess.training.options import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", metavar="WORD", nargs="*", help="a name, opening or date, or won, drew or lost"
    )
    parser.add_argument(
        "--last",
        metavar="N",
        type=whole_number(1, 10**6),
        default=library.USUAL_COUNT,
        help="how many (default: %(default)s)",
    )
    add_player_argument(parser)


def add_player_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--player", metavar="NAME", help="who you are (default: the last chosen)")


def take_player(args: argparse.Namespace) -> None:
    """For this run only. `--name` does as well, if it is a player's."""
    name = vars(args).get("name", players.FIRST_NAME)
    named = None if name == players.FIRST_NAME else players.named(name)
    if player := players.find(args.player) if args.player else named:
        players.choose(player, lasting=False)


def run(args: argparse.Namespace) -> int:
    take_player(args)
    rows = library.listing(args.last, " ".join(args.words))
    print(*rows, f"They are kept in {games_folder()}", sep="\n")
    return 0

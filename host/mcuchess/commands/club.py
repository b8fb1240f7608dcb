"""The options of review and Lichess, for every command that opens the terminal to play."""

import argparse
from typing import TYPE_CHECKING

from mcuchess.lichess.token import SERVER, checked_server
from mcuchess.play.coach import Coach
from mcuchess.play.director import Director
from mcuchess.play.online import Online

if TYPE_CHECKING:
    from mcuchess.play.opponent import Opponent


def add_club_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--eval", action="store_true", help="show the machine's scores in a game")
    parser.add_argument(
        "--analyst", metavar="PROGRAM", help="a UCI engine for review and analysis (default: ours)"
    )
    parser.add_argument(
        "--server", metavar="URL", default=SERVER, help="where Lichess is (default: %(default)s)"
    )


def make_director(args: argparse.Namespace, opponent: "Opponent | None" = None) -> Director:
    online, coach = Online(checked_server(args.server)), Coach(args.analyst, args.name)
    director = Director(opponent, online=online, coach=coach)
    director.evaluating = args.eval
    return director

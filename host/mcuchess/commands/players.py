"""List the players, or choose, add, rename, export or remove one, or show one's progress."""

import argparse
import sys
from pathlib import Path

from mcuchess.formats.output import add_force_argument
from mcuchess.problems import Problem
from mcuchess.session import progress, roster
from mcuchess.study import players

ACTIONS = {
    "choose": "make this the player that programs start with",
    "add": "add a player",
    "rename": "give a player another name",
    "export": "write all that is a player's into a zip file",
    "remove": "delete a player, with the games, after a question",
    "progress": "show ratings, accuracy, results and missed themes",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    each = {name: actions.add_parser(name, help=does) for name, does in ACTIONS.items()}
    for name, action in each.items():
        action.add_argument("name", metavar="NAME", nargs="?" if name == "progress" else None)
    each["rename"].add_argument("new", metavar="NEW")
    each["export"].add_argument("file", metavar="FILE", type=Path, nargs="?", help="NAME.zip")
    add_force_argument(each["export"])
    each["remove"].add_argument("--yes", action="store_true", help="the answer to the question")


def run(args: argparse.Namespace) -> int:
    match args.action:
        case "choose":
            players.choose(players.find(args.name))
        case "add":
            players.add(args.name)
        case "rename":
            players.rename(players.find(args.name), args.new)
        case "remove":
            _remove(players.find(args.name), args.yes)
        case "export":
            print(f"Written to {roster.export(players.find(args.name), args.file, args.force)}")
            return 0
        case "progress":
            player = players.find(args.name) if args.name else players.current()
            print(*progress.in_words(progress.of(player)), sep="\n")
            return 0
    print(*roster.listing(), sep="\n")
    return 0


def _remove(player: players.Player, agreed: bool) -> None:
    question = roster.removal_question(player)
    if not agreed:
        print(question, "Type yes or no: ", end="", flush=True)
        agreed = sys.stdin.readline().strip().lower() == "yes"
    if not agreed:
        raise Problem(f"{player.name} stays")
    roster.remove(player)

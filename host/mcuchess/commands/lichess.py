"""Play on Lichess: the gantry makes your opponent's moves. A game that is going on is taken up.

Without a command it lists what can be done.
"""

import argparse
import getpass
import sys

from mcuchess.commands.club import add_club_arguments, make_director
from mcuchess.commands.launch import add_terminal_arguments, attended, make_session, show
from mcuchess.lichess import token
from mcuchess.play.online import Online
from mcuchess.problems import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "command",
        metavar="WORD",
        nargs="*",
        help="what to do first: seek 15+10, challenge NAME 15+10, ai LEVEL, accept, follow [GAME]",
    )
    account = parser.add_mutually_exclusive_group()
    account.add_argument("--login", action="store_true", help="put a token into the keyring")
    account.add_argument("--logout", action="store_true", help="take it out again")
    add_club_arguments(parser)
    add_terminal_arguments(parser)


def run(args: argparse.Namespace) -> int:
    director = make_director(args)
    online = director.online
    if args.logout:
        token.forget(online.server)
        print(f"The token is forgotten. Revoke it at {token.page(online.server)}")
        return 0
    if args.login:
        _ask_for_token(online)
        print(f"You are {online.user} on Lichess, and the keyring has the token.")
        return 0
    if args.command[:1] != ["follow"]:
        _log_in(online)
    session = make_session(args, director)
    session.opening = " ".join(["lichess", *args.command])
    show(args, session)
    if session.state.activity == "online":
        print("Your game and its clock go on at Lichess: `mcuchess lichess` returns to it.")
    return 0


def _log_in(online: Online) -> None:
    try:
        online.log_in()
    except token.NoToken as missing:
        if not attended():
            raise
        print(f"mcuchess: {missing.fault}", file=sys.stderr)
        try:
            _ask_for_token(online)
        except Problem as problem:
            if not online.user:
                raise
            print(f"mcuchess: {problem.fault}, so it is used for this once", file=sys.stderr)


def _ask_for_token(online: Online) -> None:
    print(f"Make a token with only `board:play` at {token.page(online.server)}", file=sys.stderr)
    try:
        typed = getpass.getpass("Paste it here: ") if sys.stdin.isatty() else input()
    except EOFError:
        typed = ""
    if not typed.strip():
        raise Problem("no token was given")
    online.offer_token(typed)
    online.log_in()

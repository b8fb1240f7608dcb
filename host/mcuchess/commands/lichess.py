"""Play on Lichess: the gantry makes your opponent's moves. A game that is going on is taken up.

Without a command it lists what can be done.
"""

import argparse
import getpass
import sys

from mcuchess.commands.launch import add_play_arguments, interactive, make_session, show
from mcuchess.lichess import token
from mcuchess.problems import Problem
from mcuchess.session.lichess import Account


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "command",
        metavar="WORD",
        nargs="*",
        help="what to do first: seek 15+10, challenge NAME 15+10, ai LEVEL, accept, follow [GAME]",
    )
    login = parser.add_mutually_exclusive_group()
    login.add_argument("--login", action="store_true", help="put a token into the keyring")
    login.add_argument("--logout", action="store_true", help="take it out again")
    add_play_arguments(parser)


def run(args: argparse.Namespace) -> int:
    session = make_session(args)
    account = session.lichess
    if args.logout:
        token.forget(account.server)
        print(f"The token is forgotten. Revoke it at {token.page(account.server)}")
        return 0
    if args.login:
        _ask_for_token(account)
        print(f"You are {account.user} on Lichess, and the keyring has the token.")
        return 0
    if args.command[:1] != ["follow"]:
        _log_in(account)
    show(args, session, " ".join(["lichess", *args.command]))
    if session.state.online and session.state.online[0] != "watch":
        print("Your game and its clock go on at Lichess: `mcuchess lichess` returns to it.")
    return 0


def _log_in(account: Account) -> None:
    try:
        account.log_in()
    except token.NoToken as missing:
        if not interactive():
            raise
        print(f"mcuchess: {missing.fault}", file=sys.stderr)
        try:
            _ask_for_token(account)
        except Problem as problem:
            if not account.user:
                raise
            print(f"mcuchess: {problem.fault}, so it is used for this once", file=sys.stderr)


def _ask_for_token(account: Account) -> None:
    print(f"Make a token with only `board:play` at {token.page(account.server)}", file=sys.stderr)
    try:
        typed = getpass.getpass("Paste it here: ") if sys.stdin.isatty() else input()
    except EOFError:
        typed = ""
    if not typed.strip():
        raise Problem("no token was given")
    account.new_token = typed
    account.log_in()

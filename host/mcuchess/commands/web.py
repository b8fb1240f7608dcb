"""Serve a page on which to play, study and set the machine up, from a browser or a phone."""

import argparse
import contextlib
import webbrowser

from mcuchess.commands.connect import add_miswire_argument
from mcuchess.commands.launch import add_play_arguments, close, make_session
from mcuchess.web.access import load_token
from mcuchess.web.server import Server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--listen", metavar="HOST:PORT", default="127.0.0.1:8064")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page here")
    add_miswire_argument(parser)
    add_play_arguments(parser)


def run(args: argparse.Namespace) -> int:
    host, _, port = args.listen.rpartition(":")
    session = make_session(args)
    try:
        with Server(session, load_token(), host, int(port)) as server:
            session.start()
            print(server.address())
            if not args.no_browser:
                webbrowser.open(server.address(token=server.access.ticket()))
            with contextlib.suppress(KeyboardInterrupt):
                session.wait(lambda state: False)
    finally:
        close(session)
    if session.failure:
        raise session.failure
    return 0

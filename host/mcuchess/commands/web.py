"""Serve a page on which to play, study and set the machine up, from a browser or a phone."""

import argparse
import contextlib
import os
import re
import signal
import socket
import sys
import threading
import webbrowser
import zlib
from pathlib import Path

import psutil
import segno

from mcuchess.commands.connect import DEFAULT_PROFILE, add_miswire_argument
from mcuchess.commands.launch import add_play_arguments, make_session, running
from mcuchess.paths import data_dir
from mcuchess.problems import Problem, describe
from mcuchess.session.session import Session
from mcuchess.web.access import LOOPBACK, load_token
from mcuchess.web.server import Server

USUAL_HOST, USUAL_PORT = "127.0.0.1", 8064
EVERY_ADDRESS = {"0.0.0.0": socket.AF_INET, "::": socket.AF_INET6}
ADDRESS = re.compile(r"(?:(?:\[([\da-fA-F:.]+)\]|([\w.-]*)):)?([0-9]{1,5})", re.ASCII)
EXPOSED = (
    "This is plain HTTP. On a network, whoever can read the traffic gets the token, and with it\n"
    "can move the machine, read your games and play as you on Lichess. Use only a network that\n"
    "you trust, never forward the port, and run with --new-token to lock every screen out."
)


def address(text: str) -> tuple[str, int]:
    """An argparse type."""
    if not (parts := ADDRESS.fullmatch(text)) or int(parts[3]) > 65_535:
        raise argparse.ArgumentTypeError(f"must be HOST:PORT, as in 0.0.0.0:{USUAL_PORT}")
    return parts[1] or parts[2] or USUAL_HOST, int(parts[3])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--listen",
        metavar="HOST:PORT",
        type=address,
        help=f"0.0.0.0:{USUAL_PORT} lets phones in; port 0 takes any free one "
        f"(default: {USUAL_HOST}:{USUAL_PORT}, this computer only)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open the page here")
    parser.add_argument(
        "--new-token", action="store_true", help="lock out every screen that has the old address"
    )
    add_miswire_argument(parser)
    add_play_arguments(parser, in_terminal=False)


def run(args: argparse.Namespace) -> int:
    if args.sim and not args.state and args.miswire is None:
        args.state = _own_table(args)
    session = make_session(args, waits_for_ever=True)
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a service is stopped.
    with running(args, session), _listen(args, session) as server:
        session.start()
        with contextlib.suppress(KeyboardInterrupt):
            session.wait(lambda state: state.link)
            if not session.ended:
                _announce(args, server)
            session.wait(lambda state: False)
    return 0


def _listen(args: argparse.Namespace, session: Session) -> Server:
    host, port = args.listen or (USUAL_HOST, USUAL_PORT)
    token = load_token(args.new_token)
    try:
        return Server(session, token, host, port)
    except OSError as error:
        raise Problem(
            f"cannot listen on {host}:{port}: {describe(error).partition(' (')[0]}",
            "Is the page being served already? Else give --listen another address or port.",
        ) from error


def _announce(args: argparse.Namespace, server: Server) -> None:
    first, *others = reachable_at(server.host)
    print(server.address(first))
    if args.listen:
        segno.make(server.address(first), error="l").terminal(compact=True, border=2)
        for host in others:
            print(f"Also at {server.address(host)}")
        print(EXPOSED)
    if server.host in LOOPBACK:
        print(f"Only this computer can open it: --listen 0.0.0.0:{USUAL_PORT} lets a phone in.")
    print("Ctrl-C stops the server.")
    # With no desktop, Python would start a text browser in this terminal.
    has_desktop = not psutil.LINUX or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)
    if has_desktop and not args.no_browser:
        ticketed = server.address(first, server.access.ticket())
        threading.Thread(target=webbrowser.open, args=(ticketed,), daemon=True).start()


def reachable_at(host: str) -> list[str]:
    """The addresses by which others reach this computer, those of a home network first."""
    if not (family := EVERY_ADDRESS.get(host)):
        return [host]
    found = (one for addresses in psutil.net_if_addrs().values() for one in addresses)
    own = [one.address for one in found if one.family == family and "%" not in one.address]
    outer = [name for name in own if name not in LOOPBACK]
    return sorted(outer, key=lambda name: not name.startswith(("192.168.", "10."))) or ["localhost"]


def _own_table(args: argparse.Namespace) -> Path | None:
    """A folder for this kind of simulated table, so that its game outlives a restart."""
    from mcuchess.sim.state import StateFolder

    profile = Path(args.profile or DEFAULT_PROFILE)
    args.profile = str(args.profile or DEFAULT_PROFILE)
    design = (profile.read_bytes() if profile.is_file() else b"") + (args.chip or "").encode()
    folder = data_dir() / "tables" / f"{profile.stem}-{zlib.crc32(design):08x}"
    try:
        with StateFolder(folder):
            return folder
    except Problem as problem:
        print(f"{problem.fault}, so this table lasts only as long as the server.", file=sys.stderr)
        return None

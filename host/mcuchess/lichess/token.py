"""Where the site is, and the token for it. No message here or elsewhere quotes a token."""

import contextlib
import os
import re
from urllib.parse import urlsplit

from mcuchess import environment
from mcuchess.problems import Problem

SERVER = "https://lichess.org"
VARIABLE = environment.LICHESS_TOKEN
SERVER_VARIABLE = "LICHESS_TOKEN_SERVER"  # Whose token that is, if not the site's own.
SERVICE = "mcuchess"  # In the keyring. Each server has its own token there.
LOOPBACK = ("localhost", "127.0.0.1", "::1")
PASTED = re.compile(r"\bli[po]_\w{10}")  # How the site's tokens begin today.


class NoToken(Problem):
    """There is none, or the site does not take it."""

    def __init__(self, fault: str, server: str) -> None:
        super().__init__(
            fault,
            f"Make a token with only `board:play` at {page(server)}, then run "
            f"`mcuchess lichess --login`, or set {_variables(server)}.",
        )


def page(server: str) -> str:
    return f"{server}/account/oauth/token"


def _variables(server: str) -> str:
    return VARIABLE if server == _owner() else f"{VARIABLE} with {SERVER_VARIABLE}={server}"


def _owner() -> str:
    """The only server that gets the environment's token."""
    return checked_server(os.environ.get(SERVER_VARIABLE) or SERVER, SERVER_VARIABLE)


def checked_server(text: str, source: str = "--server") -> str:
    """A token travels in the clear only within this computer."""
    try:
        parts = urlsplit(text.strip())
        sound = parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        sound = False
    if not sound or parts.scheme not in ("https", "http") or parts.path.strip("/"):
        raise Problem(f"{source} is not a server's address", f"Give one such as {SERVER}.")
    if parts.scheme == "http" and parts.hostname not in LOOPBACK:
        raise Problem("http would show your token to the network", "Use https.")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def checked(text: str, server: str) -> str:
    token = text.strip().strip("\"'")
    if not re.fullmatch(r"\w+", token, re.ASCII):
        raise NoToken("a token has only letters, digits and underscores", server)
    return token


def find(server: str) -> str:
    """From the environment or the keyring; empty if neither has one."""
    if (given := environment.secret(VARIABLE).strip()) and server == _owner():
        return checked(given, server)
    import keyring

    with contextlib.suppress(keyring.errors.KeyringError):
        return keyring.get_password(SERVICE, server) or ""
    return ""


def keep(server: str, token: str) -> None:
    import keyring

    try:
        keyring.set_password(SERVICE, server, token)
    except keyring.errors.KeyringError as error:
        raise Problem(
            "this computer has no keyring that will keep the token",
            f"Set {_variables(server)} instead.",
        ) from error


def forget(server: str) -> None:
    import keyring

    try:
        keyring.delete_password(SERVICE, server)
    except keyring.errors.KeyringError as error:
        raise Problem(f"the keyring holds no token for {server}") from error

"""Who may connect. Every request passes here, and none is trusted for where it comes from."""

import contextlib
import json
import os
import secrets
import socket
import tempfile

from aiohttp import web
from aiohttp.typedefs import Handler

from mcuchess.paths import data_dir

COOKIE = "mcuchess"
COOKIE_SECONDS = 365 * 86_400
TOKEN_FILE, TOKEN_FORMAT = "web-token.json", 1
TOKEN_BYTES = 16  # In hexadecimal: a terminal would leave a final `-` out of the link.
LOOPBACK = ("localhost", "127.0.0.1", "::1")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
DRAWING_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
NO_TOKEN = "Open the whole address that `mcuchess web` printed, or scan its QR code."


def load_token(renew: bool = False) -> str:
    """The same in every run, so that open screens outlive a restart. Only its owner can read it."""
    path = data_dir() / TOKEN_FILE
    with contextlib.suppress(FileNotFoundError, ValueError):
        match json.loads(path.read_bytes()):
            case {"token": str(token)} if len(token) >= TOKEN_BYTES and not renew:
                return token
    token = secrets.token_hex(TOKEN_BYTES)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        json.dump({"version": TOKEN_FORMAT, "token": token}, file)
    os.replace(file.name, path)
    return token


class Access:
    def __init__(self, token: str, host: str) -> None:
        """`host` is what the server listens on."""
        self.token = token
        self._ticket = ""
        self._names = {*LOOPBACK, host.lower()}
        if host not in LOOPBACK:
            name = socket.gethostname().lower()
            self._names |= {name, f"{name.partition('.')[0]}.local"}

    def ticket(self) -> str:
        """Stands for the token once: a browser's command line is there for all users to read."""
        self._ticket = secrets.token_hex(TOKEN_BYTES)
        return self._ticket

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._is_own_host(request):
            raise web.HTTPForbidden(text=f"This server does not answer to that name. {NO_TOKEN}")
        if not _is_from_own_page(request):
            raise web.HTTPForbidden(text="Another site may not use this server.")
        given = request.query.get("token", "")
        if self._ticket and _same(given, self._ticket):
            self._ticket = ""
        elif not (_same(given, self.token) or _same(request.cookies.get(COOKIE, ""), self.token)):
            raise web.HTTPForbidden(text=f"This page needs its token. {NO_TOKEN}")
        response = await handler(request)
        if request.path == "/":
            response.set_cookie(
                COOKIE, self.token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax"
            )
        return response

    def _is_own_host(self, request: web.Request) -> bool:
        """A name that an attacker's DNS points here is none of these."""
        reached = request.get_extra_info("sockname", ("",))[0]
        try:
            return "Host" in request.headers and request.url.host in {*self._names, reached}
        except ValueError:
            return False


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    is_drawing = response.content_type == "image/svg+xml"  # python-chess styles its pieces inline.
    response.headers["Content-Security-Policy"] = DRAWING_POLICY if is_drawing else POLICY
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")


def _is_from_own_page(request: web.Request) -> bool:
    """A link from elsewhere may open the page itself, and nothing more."""
    if request.headers.get("Origin") not in (None, f"http://{request.host}"):
        return False
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site in ("same-origin", "none") or (request.method, request.path) == ("GET", "/")


def _same(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)

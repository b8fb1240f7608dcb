"""The HTTP server, on a thread of its own: the page's files, its WebSocket and its uploads."""

import asyncio
import contextlib
import socket
import threading
from concurrent.futures import Future
from pathlib import Path

import chess
import chess.svg
from aiohttp import web
from aiohttp.typedefs import Handler

from mcuchess.problems import Problem
from mcuchess.session.session import Session
from mcuchess.web.access import Access, add_headers
from mcuchess.web.feature import feature_classes
from mcuchess.web.hub import Hub, worded

STATIC = Path(__file__).with_name("static")
MOST_UPLOAD_BYTES = 8_000_000
SHUTDOWN_SECONDS = 1.0
# Not left to `mimetypes`: Windows takes its answer from the registry, where it is often wrong.
TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


class Server(contextlib.AbstractContextManager["Server"]):
    """It listens once it is made, and answers inside `with`. The caller starts the session."""

    hub: Hub

    def __init__(self, session: Session, token: str, host: str = "127.0.0.1", port: int = 0):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._socket = socket.create_server((host, port), family=family)
        self.host, self.port = host, self._socket.getsockname()[1]
        self.access = Access(token, host)
        self._session = session
        self._ready: Future[None] = Future()
        self._ending: Future[None] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def address(self, host: str = "", token: str = "") -> str:
        host = host or self.host
        name = f"[{host}]" if ":" in host else host
        return f"http://{name}:{self.port}/?token={token or self.access.token}"

    def __enter__(self) -> "Server":
        self._thread.start()
        self._ready.result()
        return self

    def __exit__(self, *details: object) -> None:
        if not self._ending.done():
            self._ending.set_result(None)
        self._thread.join()

    async def _serve(self) -> None:
        try:
            self.hub = Hub(self._session, feature_classes())
            runner = web.AppRunner(self._app(), access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
            await runner.setup()
            await web.SockSite(runner, self._socket).start()
        except Exception as error:
            self._ready.set_exception(error)
            return
        self._ready.set_result(None)
        await asyncio.wrap_future(self._ending)
        self.hub.close()
        await runner.cleanup()

    def _app(self) -> web.Application:
        app = web.Application(
            middlewares=[self.access.guard, _wording_problems], client_max_size=MOST_UPLOAD_BYTES
        )
        app.on_response_prepare.append(add_headers)
        files = {
            f"/static/{path.relative_to(STATIC).as_posix()}": path
            for path in STATIC.rglob("*")
            if path.suffix in TYPES
        }
        files["/"] = STATIC / "index.html"

        async def send_file(request: web.Request) -> web.FileResponse:
            if not (path := files.get(request.path)):
                raise web.HTTPNotFound
            return web.FileResponse(path, headers={"Content-Type": TYPES[path.suffix]})

        app.router.add_get("/", send_file)
        app.router.add_get("/static/{name:.+}", send_file)
        app.router.add_get("/pieces/{colour:[wb]}{kind:[kqrbnp]}.svg", _send_piece)
        app.router.add_get("/socket", self.hub.serve)
        for feature in self.hub.features:
            app.add_routes(feature.routes())
        return app


@web.middleware
async def _wording_problems(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        if (request.content_length or 0) > MOST_UPLOAD_BYTES:  # Before any of it is read.
            raise web.HTTPRequestEntityTooLarge(MOST_UPLOAD_BYTES, request.content_length or 0)
        return await handler(request)
    except (Problem, OSError) as error:
        return web.Response(status=400, text=worded(error))
    except web.HTTPRequestEntityTooLarge:
        limit = f"An upload may have at most {MOST_UPLOAD_BYTES // 1_000_000} MB. Split the file."
        return web.Response(status=413, text=limit)


async def _send_piece(request: web.Request) -> web.Response:
    colour, kind = request.match_info["colour"], request.match_info["kind"]
    piece = chess.Piece.from_symbol(kind.upper() if colour == "w" else kind)
    kept = {"Cache-Control": "private, max-age=86400"}
    return web.Response(text=chess.svg.piece(piece), content_type="image/svg+xml", headers=kept)

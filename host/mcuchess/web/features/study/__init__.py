"""Saved games, the analysis board, puzzles, players and progress. None works in an online game."""

import asyncio
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote

from aiohttp import web

from mcuchess.web.feature import Feature

STYLES = ("study/study.css",)
PGN = "application/x-chess-pgn"

Result = TypeVar("Result")


class Study(Feature):
    async def offline(self, work: Callable[[], Result]) -> Result:
        """Do work beside the event loop, unless an online game is on, or begins meanwhile."""
        self.session.check_offline()
        result = await asyncio.to_thread(work)
        self.session.check_offline()
        return result


def download(name: str, data: bytes, kind: str = PGN) -> web.Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return web.Response(body=data, content_type=kind, headers={"Content-Disposition": disposition})

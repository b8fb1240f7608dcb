"""The saved games and the uploads. A request names one by an id that a list has given."""

import contextlib
import functools
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from mcuchess.formats.textfile import read_lines
from mcuchess.game import MODE_NAMES
from mcuchess.problems import Problem
from mcuchess.session import catalogue, library, reviews, roster, uploads
from mcuchess.session.catalogue import Row
from mcuchess.session.items import Item, check_not_live, load_item
from mcuchess.study import players
from mcuchess.study.players import Player
from mcuchess.web.client import Client
from mcuchess.web.feature import Json, Screen, intent
from mcuchess.web.features.study import STYLES, Study, download

PAGE, LONGEST_QUERY = 24, 200
OUTCOMES = {1.0: "won", 0.5: "drew", 0.0: "lost", None: ""}


class Games(Study):
    screens = (Screen("games", "Games", "study", "study/games.js", STYLES, order=10),)

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/study/uploads", self._upload), web.get("/study/games", self._download)]

    @intent("games.list")
    async def list_games(
        self, client: Client, upload: str = "", query: str = "", skip: int = 0
    ) -> Json:
        return await self.offline(lambda: _listing(upload, query, max(0, skip)))

    @intent("games.pictures")
    async def pictures(self, client: Client, games: list[str]) -> Json:
        """The last position of saved games, which takes longer than their list."""

        def find() -> Json:
            rows = (row for row in _rows("") if _id(row) in games[:PAGE])
            return {_id(row): _last_position(row.path, row.path.stat().st_mtime_ns) for row in rows}

        return await self.offline(find)

    @intent("games.explore")
    async def explore(self, client: Client, game: str, upload: str = "") -> None:
        await self.offline(lambda: self.session.explorer.open_item(item_of(upload, game)))

    @intent("games.to_table")
    async def to_table(self, client: Client, game: str, upload: str = "") -> None:
        item = await self.offline(lambda: item_of(upload, game))

        def put() -> None:
            self.session.check_offline()
            self.session.open(item, to_play=True)

        await self.hub.call(put)

    @intent("games.give")
    async def give(self, client: Client, game: str, name: str) -> None:
        row = await self.offline(lambda: _row("", game))
        await self.offline(lambda: self.session.roster.give(row.path, players.find(name)))

    @intent("games.remove_upload")
    async def remove_upload(self, client: Client, upload: str) -> None:
        await self.offline(lambda: uploads.remove(uploads.find(players.current(), upload)))

    async def _upload(self, request: web.Request) -> web.Response:
        self.session.check_offline()
        name = request.query.get("name", "")
        if (request.content_length or 0) > uploads.MOST_BYTES:
            raise uploads.too_large("the file")
        data = await request.read()
        added = await self.offline(lambda: uploads.add(players.current(), name, data))
        return web.json_response({"id": added.id, "count": len(added.rows)})

    async def _download(self, request: web.Request) -> web.Response:
        """An upload, or one saved game, its review, or all that a search finds."""
        upload, game, query = (request.query.get(key, "") for key in ("upload", "game", "query"))

        def gather() -> tuple[str, bytes]:
            if upload:
                found = uploads.find(players.current(), upload)
                return found.name, found.path.read_bytes()
            if not game:
                paths = [row.path for row in _found("", query)[::-1] if not row.fault]
                return roster.file_name(players.current(), ".pgn"), _joined(paths)
            path, name = _row("", game).path, f"{game}.pgn"
            if "review" in request.query:
                path, name = reviews.files_of(path)[0], f"{game}-review.pgn"
            if not path.is_file():
                raise Problem("that game has not been reviewed")
            return name, _joined([path])

        return download(*await self.offline(gather))


def _joined(paths: list[Path]) -> bytes:
    return "".join("\n".join(read_lines(path)).strip() + "\n\n" for path in paths).encode()


def _rows(upload: str) -> Sequence[Row]:
    player = players.current()
    return uploads.find(player, upload).rows if upload else catalogue.games_of(player)[::-1]


def _found(upload: str, query: str) -> list[Row]:
    return catalogue.search(
        _rows(upload), query[:LONGEST_QUERY], None if upload else players.current()
    )


def _id(row: Row) -> str:
    return row.path.name[:-4] if catalogue.FILE_NAME.fullmatch(row.path.name) else str(row.number)


def _row(upload: str, game: str) -> Row:
    if row := next((row for row in _rows(upload) if _id(row) == game), None):
        return row
    raise Problem("that game is not in your list", "Reload the page.")


def item_of(upload: str, game: str) -> Item:
    row = _row(upload, game)
    if row.fault:
        raise Problem(row.fault)
    item = uploads.find(players.current(), upload).item(row) if upload else load_item(row.path, 1)
    check_not_live(item.path, dict(item.tags))
    return item


@functools.lru_cache(maxsize=1000)
def _last_position(path: Path, written: int) -> str:
    with contextlib.suppress(Problem, OSError):
        game = load_item(path, 1).game()
        return game.positions[-1] if game.is_chess else ""
    return ""


def _listing(upload: str, query: str, skip: int) -> Json:
    player, everyone, found = players.current(), players.everyone(), _found(upload, query)
    shown = found[skip : skip + PAGE]
    return {
        "total": len(found),
        "rows": [_listed(row) if upload else _saved(row, player, everyone) for row in shown],
        "uploads": [
            {"id": one.id, "name": one.name, "count": len(one.rows)}
            for one in uploads.of_player(player)
        ],
        "limits": uploads.LIMITS,
    }


def _listed(row: Row) -> dict[str, Json]:
    names = [name for name in row.names() if name.strip("?")]
    event, moves = row.tags["Event"].strip("?"), (row.plies + 1) // 2
    count = f"{moves} move{'s' * (moves != 1)}" * bool(moves)
    return {
        "id": _id(row),
        "title": " – ".join(names) or event or f"Game {row.number}",
        "result": row.result.replace("1/2", "½"),
        "opening": " ".join(row.opening or ()) or row.tags.get("Variant", ""),
        "details": [*filter(None, (row.date, count, event * bool(names)))],
        "fault": row.fault,
        "fen": row.tags.get(uploads.PICTURE, ""),
        "chess": True,
    }


def _saved(row: Row, player: Player, everyone: list[Player]) -> dict[str, Json]:
    listed, side, marks = _listed(row), row.side_of(player), reviews.marks_of_game(row)
    usual = f"{MODE_NAMES['chess']} game"
    return listed | {
        "title": " – ".join(row.names(everyone)),
        "details": [detail for detail in listed["details"] if detail != usual],
        "outcome": OUTCOMES[row.points_of(player)],
        "flipped": side == "black",
        "unfinished": not (row.result or row.fault),
        "reviewed": bool(marks),
        "accuracy": marks and marks.accuracy.get(side),
        "chess": row.saved.mode != "connect4",
        "givable": library.may_give(row),
    }

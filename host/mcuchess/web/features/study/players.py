"""The players, and the progress of the one who is playing."""

from collections.abc import Mapping

from aiohttp import web

from mcuchess.problems import Problem
from mcuchess.session import adapting, catalogue, progress, roster
from mcuchess.session.items import load_item
from mcuchess.session.state import State
from mcuchess.study import players
from mcuchess.web.client import Client
from mcuchess.web.feature import Json, Screen, intent
from mcuchess.web.features.study import STYLES, Study, download


class Players(Study):
    screens = (
        Screen(
            "progress",
            "Progress",
            "study",
            "study/progress.js",
            (*STYLES, "study/progress.css"),
            order=40,
        ),
        Screen("players", "Players", "play", "study/players.js", STYLES, order=90),
    )
    _fetches = 0

    def view(self, state: State) -> Mapping[str, Json]:
        """`records` changes whenever a list of games may have."""
        everyone = [{"id": one.id, "name": one.name} for one in state.players.everyone]
        current = state.players.current
        return {
            "roster": {"current": {"id": current.id, "name": current.name}, "everyone": everyone},
            "records": [state.game_id, bool(state.game.moves), state.result, self._fetches],
        }

    def hear(self, line: str, state: State) -> None:
        self._fetches += line.startswith("note fetched")

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/study/player", self._export)]

    @intent("players.list")
    async def list_players(self, client: Client) -> Json:
        await self.offline(self.session.players.reload)
        return await self.offline(lambda: [*map(_card, players.everyone())])

    @intent("players.choose")
    async def choose(self, client: Client, player: str) -> None:
        await self.offline(lambda: self.session.roster.choose(_player(player)))

    @intent("players.add")
    async def add(self, client: Client, name: str) -> None:
        await self.offline(lambda: self.session.roster.add(name))

    @intent("players.rename")
    async def rename(self, client: Client, player: str, name: str) -> None:
        await self.offline(lambda: self.session.roster.rename(_player(player), name))

    @intent("players.ask_to_remove")
    async def ask_to_remove(self, client: Client, player: str) -> str:
        return await self.offline(lambda: roster.removal_question(_player(player)))

    @intent("players.remove")
    async def remove(self, client: Client, player: str, question: str) -> None:
        """`question` is the one that the person has agreed to."""
        if question != await self.ask_to_remove(client, player):
            raise Problem("that player's games have changed since the question: try again")
        await self.offline(lambda: self.session.roster.remove(_player(player)))

    @intent("progress")
    async def show_progress(self, client: Client) -> Json:
        found = await self.offline(lambda: progress.of(players.current()))
        return {
            "games": found.games,
            "series": [series._asdict() for series in found.series],
            "colours": [*map(_results, found.by_colour)],
            "openings": [*map(_results, found.by_opening)],
            "themes": [theme._asdict() for theme in found.themes],
            "unreviewed": len(found.unreviewed),
        }

    @intent("progress.review", engine=True)
    async def review_latest(self, client: Client) -> None:
        """The latest game that lacks a review gets one, on the analysis board."""

        def start() -> None:
            for path in progress.of(players.current()).unreviewed[:1]:
                self.session.explorer.open_item(load_item(path, 1))
                self.session.explorer.start_review()

        await self.offline(start)

    async def _export(self, request: web.Request) -> web.Response:
        player = _player(request.query.get("player", ""))
        data = await self.offline(lambda: roster.exported(player))
        return download(roster.file_name(player, ".zip"), data, "application/zip")


def _player(id_: str) -> players.Player:
    if player := players.by_id(id_):
        return player
    raise Problem("there is no such player", "Reload the page.")


def _card(player: players.Player) -> Json:
    games = catalogue.games_of(player)
    rating = adapting.rating_of(player, games)
    return {"id": player.id, "name": player.name, "games": len(games), "rating": rating}


def _results(results: progress.Results) -> Json:
    return results._asdict() | {"games": results.games, "percent": results.percent}

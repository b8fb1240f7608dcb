"""Networks, training sets and training. A request names each by an id that a list has given."""

import asyncio
import dataclasses
import functools
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import TypeVar

from aiohttp import web

from mcuchess.formats import netfile
from mcuchess.problems import Problem
from mcuchess.session import uploads
from mcuchess.session.state import State
from mcuchess.training import check_extra
from mcuchess.training.octavius import summary
from mcuchess.training.octavius.recipe import Recipe
from mcuchess.web.client import Client
from mcuchess.web.feature import Json, Screen, intent
from mcuchess.web.features.study import STYLES, Study, download
from mcuchess.web.hub import Hub, worded
from mcuchess.workbench import networks, sets, sources
from mcuchess.workbench.progress import Progress
from mcuchess.workbench.sets import TrainingSet
from mcuchess.workbench.training import Training

LINES_AT_ONCE = 16  # An upload takes a Pico a minute, and the game has its turns between them.

Result = TypeVar("Result")
Settings = dict[str, str | bool | float | list[int] | None]


class Workbench(Study):
    screens = (
        Screen(
            "workbench",
            "Workbench",
            "study",
            "workbench/workbench.js",
            (*STYLES, "play/play.css", "workbench/workbench.css"),
            order=80,
        ),
    )

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.training = Training(hub.changed)
        self._changes = 0
        self._sent: float | None = None  # Of the network that is on its way to the board.
        self._changing = asyncio.Lock()

    def view(self, state: State) -> Mapping[str, Json]:
        """`workbench` differs whenever the lists may, and `trained` when a log or weights may."""
        topics: dict[str, Json] = {"workbench": self._changes, "sent": self._sent}
        if self.hub.engine_is_off or not (running := self.training.running):
            return topics | {"trained": None, "training": None}
        network, progress = running
        epoch = progress.history[-1]["epoch"] if progress.history else 0
        about = {"network": network.id, "name": network.name, "stopping": self.training.stopping}
        return topics | {
            "trained": [progress.phase, epoch],
            "training": asdict(progress) | about,
        }

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/workbench/network", self._download_network),
            web.post("/workbench/network", self._upload_network),
            web.get("/workbench/set", self._download_set),
            web.post("/workbench/set", self._read_set),
        ]

    def close(self) -> None:
        self.training.close()

    @intent("workbench.list")
    async def lists(self, client: Client) -> Json:
        return await self.offline(_lists)

    @intent("workbench.network")
    async def network(self, client: Client, network: str) -> Json:
        return await self.offline(lambda: _details(networks.find(network)))

    @intent("workbench.size")
    def size(self, client: Client, settings: Settings) -> Json:
        """Of a network that is being designed."""
        try:
            networks.check(settings)
        except Problem as problem:
            return {"fault": worded(problem)}
        return {"rows": networks.rows(settings)}

    @intent("workbench.make")
    async def make(self, client: Client, name: str, settings: Settings) -> str:
        return (await self._change(lambda: networks.make(name, settings))).id

    @intent("workbench.copy")
    async def copy(self, client: Client, name: str, network: str) -> str:
        return (await self._change(lambda: networks.adopt(name, networks.find(network).file()))).id

    @intent("workbench.delete")
    async def delete(self, client: Client, network: str) -> None:
        await self._change(lambda: self.training.remove(networks.find(network)))

    @intent("workbench.start")
    async def start(
        self, client: Client, network: str, games: list[str], settings: Settings
    ) -> None:
        wanted = TrainingSet(games, settings)
        await self._change(lambda: self.training.start(networks.find(network), wanted))

    @intent("workbench.go_on")
    async def go_on(self, client: Client, network: str, epochs: int) -> None:
        await self._change(lambda: self.training.go_on(networks.find(network), epochs))

    @intent("workbench.stop")
    def stop(self, client: Client) -> None:
        self.training.stop()

    @intent("workbench.keep_set")
    async def keep_set(
        self,
        client: Client,
        name: str,
        network: str,
        games: list[str],
        settings: Settings,
        replace: bool = False,
    ) -> None:
        wanted = TrainingSet(games, settings)
        await self._change(
            lambda: sets.keep(name, wanted, networks.find(network).settings, replace)
        )

    @intent("workbench.delete_set")
    async def delete_set(self, client: Client, kept: str) -> None:
        await self._change(lambda: sets.RECORDS.find(kept).remove())

    @intent("workbench.to_board")
    async def to_board(self, client: Client, network: str) -> None:
        file = await self.offline(lambda: networks.find(network).file())
        lines = netfile.upload_lines(file.kind, file.to_bytes())
        lines = ["network reset octavius"] if network == networks.SHIPPED else lines
        if self._sent is not None:
            raise Problem("a network is on its way to the board already")
        try:
            for at in range(0, len(lines), LINES_AT_ONCE):
                self._sent = at / len(lines)
                self.hub.changed()
                await self.hub.call(functools.partial(self._send, lines[at : at + LINES_AT_ONCE]))
        finally:
            self._sent = None
            self.hub.changed()

    def _send(self, lines: list[str]) -> None:
        self.session.check_offline()
        for line in lines:
            self.session.command(line)

    async def _change(self, work: Callable[[], Result]) -> Result:
        async with self._changing:
            try:
                return await self.offline(work)
            finally:
                self._changes += 1
                self.hub.changed()

    async def _download_network(self, request: web.Request) -> web.Response:
        network = await self.offline(lambda: networks.find(request.query.get("network", "")))
        data = (await self.offline(network.file)).to_bytes()
        return download(f"{network.name}.net", data, "application/octet-stream")

    async def _upload_network(self, request: web.Request) -> web.Response:
        name, data = request.query.get("name", ""), await request.read()
        added = await self._change(lambda: networks.adopt(name, netfile.parse(data)))
        return web.json_response(added.id)

    async def _download_set(self, request: web.Request) -> web.Response:
        def gather() -> tuple[str, bytes]:
            kept = sets.RECORDS.find(request.query.get("kept", ""))
            network = networks.find(request.query.get("network", networks.SHIPPED))
            wanted = TrainingSet(kept.values["games"], kept.values["settings"])
            return f"{kept.name}.toml", sets.as_toml(wanted, network.settings).encode()

        return download(*await self.offline(gather), "application/toml")

    async def _read_set(self, request: web.Request) -> web.Response:
        data = await request.read()
        found, missing = await self.offline(lambda: sets.from_toml(data))
        return web.json_response(asdict(found) | {"missing": missing})


def _lists() -> Json:
    return {
        "networks": [{"id": one.id, "name": one.name} for one in networks.every()],
        "sources": [
            {"id": one.id, "title": one.title, "count": len(one.rows), "players": one.players()}
            for one in sources.every()
        ],
        "sets": [one.values | {"id": one.id} for one in sets.RECORDS.all()],
        "settings": [
            {
                "name": field.name,
                "usual": field.default,
                "ofNetwork": field.name in summary.NETWORK_SETTINGS,
                **field.metadata,
            }
            for field in dataclasses.fields(Recipe)
        ],
        "uploadLimits": uploads.LIMITS,
        "lacks": _lacks(),
    }


def _lacks() -> str:
    try:
        check_extra()
    except Problem as problem:
        return worded(problem)
    return ""


def _details(network: networks.Network) -> Json:
    record = network.record
    if (progress := record and Progress.read(record.folder)) and progress.error:
        progress.error = worded(Problem(progress.error))
    return {
        "id": network.id,
        "name": network.name,
        "own": bool(record),
        "hasWeights": network.path.exists(),
        "rows": networks.rows(network.settings),
        "log": network.log(),
        "progress": progress and asdict(progress),
        "training": record and record.values.get("training"),
    }

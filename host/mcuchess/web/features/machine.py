"""The machine's screens: its table and inputs, the wizard, settings, wiring and the doctor."""

import asyncio
import itertools
from collections.abc import Mapping
from dataclasses import asdict

from mcuchess.board.wiring import BOARDS
from mcuchess.formats.settings import Setting
from mcuchess.link import MAX_LINE_BYTES
from mcuchess.problems import Problem
from mcuchess.session import alarms
from mcuchess.session.activities.calibration import WizardView
from mcuchess.session.machine import MachineService
from mcuchess.session.state import State
from mcuchess.session.table import Layout
from mcuchess.session.words import sentence
from mcuchess.sim.schema import Schema
from mcuchess.web import lines
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, Screen, intent
from mcuchess.web.hub import Hub

_STYLES = ("machine/machine.css", "machine/table.css")
_PINS, _OTHER = "Pins", "Other"
_GROUPS = {  # The schema's, in the order shown.
    "play": "Play",
    "collected": "Other games",
    "hardware": "Gantry",
    "drivers": "Motor drivers",
    "table": "Table",
    "wiring": "Sensor chips",
    "panel": "Display and lights",
}
_ORDER = (*_GROUPS.values(), _PINS, _OTHER)


def screen(name: str, order: int, *styles: str) -> Screen:
    sheets = (*_STYLES, *(f"machine/{style}.css" for style in styles))
    return Screen(name, name.title(), "machine", f"machine/{name}.js", sheets, order)


class Machine(Feature):
    screens = (
        screen("control", 10),
        screen("calibrate", 20, "wizard"),
        screen("settings", 30, "settings"),
        screen("wiring", 40, "wiring"),
        screen("doctor", 50),
    )

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.service = MachineService(self.session)
        self._drawn: tuple[Layout | None, Json] = None, None

    def view(self, state: State) -> Mapping[str, Json]:
        service, table = self.service, self.service.table
        wizard, carriage, alarm = service.wizard, state.carriage, alarms.standing(state)
        if table.layout is not self._drawn[0]:
            self._drawn = table.layout, table.layout and asdict(table.layout)
        return {
            "layout": self._drawn[1],
            "table": {
                "carriage": carriage and vars(carriage),
                "pieces": {} if wizard.running else table.pieces,  # It has had them taken off.
                "carried": "" if wizard.running else table.carried,
            },
            "inputs": vars(service.inputs),
            "wizard": _wizard(wizard),
            "machine": {
                "profile": state.profile,
                "revision": service.revision,
                "working": state.working,
                "located": bool(carriage),
                "alarm": alarm and alarm.code,
            },
        }

    @intent("machine.watch")
    def watch(self, client: Client) -> None:
        self.service.watch()

    @intent("machine.doctor")
    async def doctor(self, client: Client) -> Json:
        findings = await self.hub.call(self.service.examine)
        return {
            "findings": [finding._asdict() for finding in findings],
            "alarms": [*map(_alarm, alarms.ALARMS)],
        }

    @intent("machine.wiring")
    async def wiring(self, client: Client) -> Json:
        service = self.service
        cautions = await self.hub.call(service.cautions)
        modules: dict[str, Json] = {}
        for wire in await asyncio.to_thread(service.wires):
            name, *parts = wire.module.splitlines()
            notes = filter(None, (" ".join(parts), wire.load.replace("\n", " ")))
            module = modules.setdefault(name, {"name": name, "notes": [*notes], "wires": []})
            module["wires"].append(wire._asdict() | {"resistor": wire.resistor})
        board = BOARDS.get(service.chip, "Simulator" if service.chip == "pc" else service.chip)
        return {"board": board, "modules": [*modules.values()], "cautions": cautions}

    @intent("wizard.start")
    async def start(self, client: Client, steps: list[str]) -> None:
        await self.hub.call(lambda: self.service.calibrate(steps))

    @intent("wizard.answer")
    def answer(self, client: Client, ticket: str, text: str) -> None:
        if not text.isprintable() or len(text) > MAX_LINE_BYTES:
            raise Problem(f"an answer is one line, of at most {MAX_LINE_BYTES} characters")
        if (question := self.service.wizard.question) and question.topic == "profile":
            lines.check(f"set profile {text}", positioned=False)
        self.service.answer(ticket, text)

    @intent("wizard.leave")
    def leave(self, client: Client) -> None:
        self.service.leave_wizard()

    @intent("settings.read")
    async def read_settings(self, client: Client) -> None:
        """A game's screen, the board's menu or another link may have changed some."""
        await self.hub.call(self.service.read)

    @intent("settings.list")
    async def list_settings(self, client: Client) -> Json:
        schema = await asyncio.to_thread(self.service.schema)
        rows = [_setting(setting, schema) for setting in self.service.settings.values()]
        rows.sort(key=lambda row: _ORDER.index(row["group"]))
        groups = itertools.groupby(rows, lambda row: row["group"])
        return [{"name": name, "settings": [*members]} for name, members in groups]

    @intent("settings.change")
    async def change(self, client: Client, texts: dict[str, str]) -> dict[str, str]:
        """Gives what is wrong, by key; then nothing has changed."""
        faults = {}
        for key, text in texts.items():
            try:
                lines.check(f"stage {key} {text}", positioned=False)
            except Problem as problem:
                faults[key] = problem.fault
        return faults or await self.hub.call(lambda: self.service.change(texts))

    @intent("settings.reset")
    async def reset(self, client: Client, key: str) -> None:
        await self.hub.call(lambda: self.service.reset(key))


def _alarm(alarm: alarms.Alarm) -> Json:
    return alarm._asdict() | {"cause": sentence(alarm.cause)}


def _wizard(view: WizardView) -> Json:
    question, ending = view.question, view.ending
    return {
        "running": view.running,
        "steps": [
            {"name": name, "passed": passed, "wanted": name in view.wanted}
            for name, passed in view.steps.items()
        ],
        "step": view.step,
        "said": view.said,
        "question": question and asdict(question),
        "ticket": view.ticket,
        "seen": view.seen and view.seen.text,
        "ending": ending and f"{sentence(ending.fault)}. {ending.remedy}".strip(),
    }


def _setting(setting: Setting, schema: Schema) -> Json:
    declared = schema.declared.get(setting.key)
    group = _GROUPS.get(declared.group, _OTHER) if declared else _OTHER
    is_pin = setting.key.endswith(("_pin", "_pins")) and group != _GROUPS["play"]
    return {
        **asdict(setting),
        **(declared._asdict() if declared else {"choices": []}),
        "group": _PINS if is_pin else group,
        "suggestions": ["none", *schema.profiles] if setting.key == "profile" else [],
    }

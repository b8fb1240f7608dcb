"""The machine beside the game, as every face has it: table, wizard, settings, wiring, alarms."""

import re
from pathlib import Path

import pytest

from mcuchess.board.discovery import open_link
from mcuchess.link import fields
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.session import alarms, words
from mcuchess.session.activities import calibration
from mcuchess.session.machine import MachineService
from mcuchess.session.readers import after
from mcuchess.session.state import State
from mcuchess.sim import profile_check, schema
from tools import wiring
from tools.cable import Cable

ROOT = Path(__file__).parents[3]


@pytest.fixture
def start(make_session, monkeypatch):
    monkeypatch.setattr(calibration, "UNWATCHED_SECONDS", 1e6)

    def start(profile="corexy"):
        session = make_session(profile)
        machine = MachineService(session)

        def do(*jobs):
            """Lines or calls, in turn. Gives the last one's result."""
            results = []
            for job in jobs:
                if isinstance(job, str):
                    session.submit(job)
                else:
                    session.enqueue(lambda job=job: results.append(job()))
                session.wait()
                session.link.drain()
            return results[-1] if results else None

        session.do = do
        session.start()
        session.wait()
        return session, machine

    return start


def sim(session, line):
    return session.link.command(f"sim {line}")[-1].split(maxsplit=2)[2]


def question(session, machine):
    session.wait(
        lambda state: not state.busy and (machine.wizard.ticket or not machine.wizard.running)
    )
    return machine.wizard


def answer(session, machine, *texts):
    for text in texts:
        machine.answer(question(session, machine).ticket, text)
    return question(session, machine)


@pytest.mark.parametrize("profile", ["corexy", pytest.param("cornell", marks=pytest.mark.slow)])
def test_the_table_follows_each_piece_that_the_magnet_takes(start, profile):
    session, machine = start(profile)
    session.do("new manual", "e4", "d5")
    table, frames = machine.table, []
    session.listeners.append(lambda *_: frames.append((table.pieces, table.carried)))
    session.heard.clear()
    session.do("exd5")
    assert "".join(dict.fromkeys(carried for _, carried in frames)) == "pP"
    assert {len(pieces) + len(carried) for pieces, carried in frames} == {34}
    assert all(pieces["e4"] == "P" for pieces, carried in frames if carried == "p")
    parked = dict(pair.split("=") for pair in sim(session, "parked").split())
    assert {place: piece for place, piece in table.pieces.items() if place[0] in "LR"} == parked
    assert (table.pieces["d5"], "e4" in table.pieces) == ("P", False)
    assert not [line for line in session.heard if line.startswith(("parking", "setting"))]


def test_a_halt_takes_the_piece_off_the_magnet(start):
    session, machine = start()
    frames = []
    session.listeners.append(lambda *_: frames.append(machine.table.carried))
    session.do("new manual")
    session.link.command("sim after 2700 halt")
    session.link.send("e2e4")
    session.link.send_bytes(b"")  # For the closing line of that `halt`.
    session.wait(lambda state: state.alarm)
    assert "P" in frames
    assert machine.table.carried == ""


@pytest.mark.slow
def test_a_turned_board_and_connect_four_are_laid_out_as_they_stand(start):
    session, machine = start()
    session.do("sides manual", "turn")
    assert machine.table.layout.places["a1"] == (7, 7)
    session.do("mode connect4")
    assert machine.table.layout.places["L1"] == (-1.5, 0)


@pytest.mark.slow
def test_a_board_with_no_gantry_has_no_table(start):
    session, machine = start("none")
    session.do("e4")
    assert (machine.table.layout, machine.wires(), machine.wizard.steps) == (None, [], {})


def test_an_answer_counts_once_and_the_game_waits_for_the_wizard(start):
    session, machine = start()
    session.do("new manual", "e4", lambda: machine.calibrate(["safety"]))
    first = question(session, machine)
    machine.answer(first.ticket, "y")
    second = question(session, machine)
    for stale in (first.ticket, ""):
        with pytest.raises(Problem, match="answered already"):
            machine.answer(stale, "")
    session.do("e5", lambda: machine.change({"speed": "50"}))
    assert session.heard.count(f"error host {calibration.IN_USE}") == 2
    assert machine.wizard == second
    ended = answer(session, machine, "", "", "")
    assert (ended.running, ended.ending, ended.steps["safety"]) == (False, None, True)
    session.do("e5")
    assert session.state.game.sans == ("e4", "e5")
    assert "1. e4 e5" in session.archive.path.read_text()


def test_halt_ends_the_wizard_in_mid_move_and_what_was_on_trial(start):
    session, machine = start()
    session.do(lambda: machine.calibrate(["motors"]))
    usual = {"driver": "y", "effect": "y", "rating": "70"}
    while (view := question(session, machine)).question.topic != "start":
        machine.answer(view.ticket, usual.get(view.question.topic, ""))
    send, sent = session.link._submit, []

    def record(reply):
        sent.append(reply.sent)
        return send(reply)

    session.link._submit = record
    assert answer(session, machine, "").question.topic == "distance"
    assert session.link.query("get steps_per_mm_a") == "5"
    machine.answer(machine.wizard.ticket, "1")  # On which the motor turns back.
    session.submit("halt")
    session.wait(lambda state: not (state.busy or machine.wizard.running))
    session.do(lambda: None)  # Before which the session reads the settings again.
    since_halt = sent[len(sent) - sent[::-1].index(b"halt") :]
    assert not [line for line in since_halt if re.match(rb"calibrate (motor|unlock)|home", line)]
    assert machine.wizard.ending.fault == "the wizard was stopped"
    assert (machine.wizard.steps["coils"], machine.wizard.steps["motors"]) == (True, False)
    assert machine.settings["steps_per_mm_a"].text == "10"
    assert session.state.alarm.startswith("halted")
    assert fields(sim(session, "report"))["coils"] == "off"


def test_the_wizard_starts_nothing_while_no_screen_watches(start, monkeypatch):
    session, machine = start()
    session.do(lambda: machine.calibrate(["coils"]))
    assert answer(session, machine, "").question.topic == "watch"
    monkeypatch.setattr(calibration, "UNWATCHED_SECONDS", -1)
    assert answer(session, machine, "").question.topic == "unwatched"
    assert fields(sim(session, "coils"))["magnet"] == "off"
    monkeypatch.setattr(calibration, "UNWATCHED_SECONDS", 1e6)
    assert answer(session, machine, "").seen.facts == {"seen": "off,on,off"}
    machine.leave_wizard()
    session.wait(lambda state: state.activity.kind == "game")
    assert not machine.wizard.running


@pytest.mark.slow
def test_a_pulled_cable_ends_the_wizard_and_the_rest_goes_on(make_session, simulator, tmp_path):
    board, plug = simulator("corexy"), tmp_path / "plug"
    session = make_session(connect=lambda: open_link(str(plug), 120))
    machine = MachineService(session)
    with Cable(board.port, plug):
        session.start()
        session.call(lambda: machine.calibrate(["safety"])).result()
        ticket = question(session, machine).ticket
    session.wait(lambda state: state.link_error)
    with Cable(board.port, plug):
        session.wait(lambda state: not machine.wizard.running)
        assert "link was lost" in machine.wizard.ending.fault
        with pytest.raises(Problem, match="has ended"):
            machine.answer(ticket, "y")
        assert session.call(lambda: machine.change({"level": "2"})).result() == {}
        session.close()


@pytest.mark.slow
def test_the_wizard_ends_when_the_board_restarts(start):
    session, machine = start()
    session.do(lambda: machine.calibrate(["safety"]))
    session.link.command("sim cut 0")
    session.link.send("sim wait 1")
    session.wait(lambda state: not machine.wizard.running)
    assert "restarted" in machine.wizard.ending.fault


def test_settings_change_together_or_not_at_all(start):
    session, machine = start()
    faults = session.do(lambda: machine.change({"level": "3", "speed": "fast"}))
    assert list(faults) == ["speed"]
    assert list(session.do(lambda: machine.change({"motor_a_pins": "4 5"}))) == ["motor_a_pins"]
    assert machine.settings["level"].text == "10"
    assert not session.do(lambda: machine.change({"motor_a_pins": "4 5", "motor_b_pins": "2 3"}))
    assert [wire.gpio for wire in machine.wires()[:4]] == [4, 5, 2, 3]
    declared = machine.schema().declared
    assert declared.keys() == machine.settings.keys()
    assert declared["speed"] == ("hardware", "80", "150", [])
    session.do(lambda: machine.change({"level": "3"}), lambda: machine.reset("level"))
    assert machine.settings["level"].origin == "default"


def test_the_page_has_the_manuals_wiring_and_a_place_for_every_pin(start):
    _, machine = start()
    drawn = next(each for each in wiring.machines() if each[:2] == ("corexy", "rp2040"))
    assert machine.wires() == drawn.wires
    keys = schema.read({"profile": "none"}, "rp2040").declared
    pins = {key: [(0, False)] for key in keys if re.search("(?<!extra)(?<!uart_.x)_pins?$", key)}
    assert len(wiring.wires_of(pins, "stepdir", "74hc165")) == len(pins)


@pytest.mark.slow
def test_every_example_has_a_terminal_for_each_of_its_lines():
    for path in sorted((ROOT / "examples" / "profiles").glob("*.conf")):
        checked = profile_check.check(path)
        values = checked.values
        pins = {key: values[key] for key in checked.wired}
        wires = wiring.wires_of(pins, values["driver"], values["sensors"])
        assert len({(wire.module, wire.terminal) for wire in wires}) == len(wires), path


def test_every_alarm_has_a_cause_and_a_remedy_though_only_its_code_was_heard():
    panel = (FIRMWARE / "panel" / "words.py").read_text().split("_ALARMS = {")[1].split("}")[0]
    manual = (ROOT / "docs" / "build" / "gantry.md").read_text()
    codes = re.findall(r'^ +"(\w+)":', panel, re.MULTILINE)
    assert sorted(codes) == sorted(alarm.code for alarm in alarms.ALARMS)
    assert all(f"`{code}`" in manual for code in codes if code != "halted")
    state = after(State(), "alarm switch_stuck motion is locked; send resume when it is safe")
    assert words.request(state) == (
        "An endstop stayed closed when the carriage backed off. "
        "Check the switch and its polarity, then resume."
    )

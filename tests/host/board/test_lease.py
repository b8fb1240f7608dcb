"""The board gets its own settings back, however the program that changed them ends."""

import queue

from mcuchess import link as link_module
from mcuchess.board.discovery import open_link
from mcuchess.link import fields
from mcuchess.sim.client import SimBoard
from mcuchess.uci.engine import Engine
from tests.host.devices import firmware
from tools.cable import Cable

LEND = ("lease 10", "sides manual", "use draws off", "use level 2")


def own(board):
    keys = [board.value(f"get {key}") for key in ("draws", "level", "echo")]
    return [fields(board.value("state"))["person"], *keys]


def test_silence_ends_a_lease_and_commands_renew_it(simulate):
    board = simulate("none")
    for line in ("sides black", "use level 7", *LEND):
        board.ok(line)
    for _ in range(2):
        assert board.ok("sim wait 6000") + board.ok("lease") == []
    assert own(board) == ["manual", "off", "2", "off"]
    assert board.ok("sim wait 11000") == ["event lease off"]
    assert own(board) == ["black", "on", "7", "on"]


def test_a_power_cut_ends_it_too(tmp_path):
    with SimBoard("none", state=tmp_path) as board:
        for line in (*LEND, "e4"):
            board.ok(line)
    with SimBoard(state=tmp_path) as board:
        assert (own(board), board.value("history")) == (["white", "on", "10", "off"], "e2e4")


def test_a_link_keeps_its_lease_alive(device, whole_farewell, monkeypatch):
    monkeypatch.setattr(link_module, "LEASE_SECONDS", 0.1)
    lines = queue.SimpleQueue()
    board = device(lambda line: lines.put(line) or firmware(line))
    with open_link(board.port) as link:
        link.lease()
        while lines.get(timeout=120) != "lease":
            pass
    assert board.received[-2:] == ["lease off", "set echo on"]


def test_an_engine_takes_the_board_again_after_it_has_lapsed(simulator):
    board, lines = simulator(), queue.SimpleQueue()
    with Engine(lambda: open_link(board.port, 120), lines.put) as engine:
        link = engine.worker.link
        engine.worker.submit("").result()
        link.command("sim wait 11000")
        engine.execute("position startpos moves e2e4")
        engine.execute("go nodes 200")
        engine.worker.finish_search()
        assert (link.query("get draws"), link.query("get echo")) == ("off", "off")


def test_a_replay_whose_cable_is_pulled_leaves_no_setting_behind(play, simulator, tmp_path):
    board, plug = simulator(), tmp_path / "tty"
    (tmp_path / "a.pgn").write_text("1. e4 *")
    with Cable(board.port, plug):
        session = play(connect=lambda: open_link(str(plug), 120))
        session.do(f"open {tmp_path}/a.pgn", "get draws")
    assert "draws off" in session.heard
    with open_link(board.port, 120) as link:
        assert link.query("get draws") == "on"

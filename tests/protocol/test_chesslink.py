"""A chess app on the UART, with the person's hand and a terminal on USB."""

import contextlib

import chess
import pytest

from mcuchess.paths import FIRMWARE
from tests.support.chesslink import App, changes, lights, message, status

SENSOR_BOARD = FIRMWARE.parent / "examples" / "profiles" / "sensor-board.conf"
PROMOTING = "4k3/8/8/8/8/8/1p6/R3K3 b - - 0 1"


class Table:
    """The board, the app, and the game as the app has it."""

    def __init__(self, board, app):
        self.board, self.app, self.game = board, app, chess.Board()

    def connect(self):
        self.app.take()
        assert self.app.ask("W0203") == "w0203"
        self.board.ok("sim wait 100")
        return self

    def set_up(self, fen):
        self.board.ok("setup " + fen)
        self.game = chess.Board(fen)
        self.board.ok("sim wait 1000")

    def light(self, codes, ms=3500, **options):
        assert self.app.ask(lights(codes, **options)) == "l"
        return self.board.ok(f"sim wait {ms}")

    def go_to(self, wanted):
        self.light(changes(self.game, wanted))
        self.game = wanted
        assert self.app.ask("X") == "x"
        self.agree()

    def plays(self, *moves):
        for move in moves:
            wanted = self.game.copy()
            wanted.push_san(move)
            self.go_to(wanted)

    def takes_back(self, plies):
        wanted = self.game.copy()
        for _ in range(plies):
            wanted.pop()
        self.go_to(wanted)

    def agree(self):
        assert self.board.value("fen").split()[0] == self.game.board_fen()
        assert self.app.ask("S") == status(self.game)


@pytest.fixture
def table(simulate):
    with contextlib.ExitStack() as apps:

        def make(profile="none", **settings):
            board = simulate(profile, settings={"uart": 0, "nodes": 100} | settings)
            app = apps.enter_context(contextlib.closing(App(board.simulator.uart_port)))
            return Table(board, app)

        yield make


def test_every_command_is_answered_as_described(table):
    at = table()
    app = at.app
    app.write(b"\xffOK+CONN")  # as a radio module may say
    assert app.ask("V") == "v0103"
    assert all(byte.bit_count() % 2 for byte in app.raw[-7:])
    assert [app.ask(f"R0{n}") for n in range(3)] == ["r0000", "r0114", "r0200"]
    app.heard()
    at.board.ok("sim wait 1000")
    assert 15 <= app.heard().count(status(at.game)) <= 30  # on every scan of 41 ms
    assert [app.ask(text) for text in ("W0201", "W010E", "WF0AB")] == ["w0201", "w0114", "wF0AB"]
    app.write(message("T") + b"V57" + message("V")[:2] + b"6" + message("I00"))
    assert app.ask("RF0") == "rF0AB"
    at.board.ok("e4")
    at.board.ok("sim wait 500")
    assert app.heard() == []
    app.parity = False
    assert app.ask("S").count("....P...") == 1
    assert max(app.raw[-67:]) < 128
    assert app.ask("W0001") == "w0001"
    app.write(b"V")
    assert app.until("v") == "v0103"


def test_the_lights_play_both_sides_and_go_back(table):
    at = table().connect()
    at.plays("e4", "Nf6", "e5", "d5", "exd6", "Nc6", "Nf3", "Bg4", "Be2", "Qxd6", "O-O", "O-O-O")
    for plies in (1, 2, 5):
        at.takes_back(plies)
    played = at.board.value("state").split()[-1]
    at.go_to(chess.Board())
    assert at.board.value("state").split()[-1] != played  # a new game, not a take-back
    at.plays(*["Nf3", "Nf6", "Ng1", "Ng8"] * 2, "e4")  # a repetition is the app's to claim


def test_lights_that_fit_no_move_or_several_move_nothing(table):
    at = table().connect()
    at.plays("e4")
    for codes in (
        {"e7": 255},
        {"e7": 255, "e4": 255},
        {"d2": 255, "d4": 255},  # not that side's turn
        {"e7": 255, "e5": 255, "g8": 255, "f6": 255},
        {"e7": 0x80, "e5": 0x40, "g1": 0x20, "f3": 0x10},  # a variation
        {"e2": 0xCC, "e4": 0x33},  # the last move, shown again
        dict.fromkeys(chess.SQUARE_NAMES, 0xCC),
    ):
        at.light(codes)
        at.agree()
    at.light({"e7": 255, "e5": 255}, 200)  # put out before it counts
    at.app.ask("X")
    at.board.ok("sim wait 3000")
    at.agree()
    at.light({"e7": 255, "e5": 255})
    at.light({"e7": 255, "e5": 255})  # an app may repeat itself
    at.game.push_san("e5")
    at.agree()


def test_a_promotion_is_a_queen_until_the_app_objects(table):
    at = table().connect()
    at.set_up(PROMOTING)
    at.plays("bxa1=Q+")
    for piece in "nrb":
        at.light({"a1": 0x0F})
        assert at.board.value("history") == "b2a1" + piece


def test_the_engine_is_silent_until_the_board_is_taken_back(table):
    at = table(clock=60).connect()
    board = at.board
    for line in ("go", "hint", "new black", "sides demo", "lease 5", "mode torres", "puzzle"):
        assert board.send(line)[-1].startswith("error online a chess app"), line
    for line in ("lease off", "use", "new"):
        board.ok(line)
    assert board.value("get draws") == "off"
    assert board.ok("e4") == ["move e2e4 e4"]
    board.ok("sim wait 70000")
    assert board.value("chesslink") == "uart"
    assert "result *" in board.value("state")
    at.app.take()
    at.app.write(message(lights({}))[:40] + b"fen\r\n")
    assert b"\r\nfen rnbqkbnr/pppppppp/8/8/4P3" in at.app.lines()
    assert [board.value(line) for line in ("chesslink", "get draws")] == ["off", "on"]
    assert "person white" in board.value("state")
    assert board.value("clock").startswith("white 60000")
    at.connect()
    board.ok("sim cut 0")
    board.send("sim wait 10")
    assert "person white" in board.value("state")


def test_settings_change_on_the_other_link_and_the_app_plays_on(table):
    at = table("cornell").connect()
    for line in ("set level 3", "set speed 40", "set piece_mm 17"):
        at.board.ok(line)
    assert [at.board.value(line) for line in ("chesslink", "get draws")] == ["uart", "off"]
    at.plays("e4")
    at.board.ok("chesslink off")
    assert [at.board.value("get " + key) for key in ("level", "draws")] == ["3", "on"]


def test_a_board_that_is_in_use_or_plays_another_game_says_so(table):
    at = table()
    for start, end, note in (
        ("lease 1000", "lease off", "note online a chess app cannot"),
        ("online white", "online off", "note online a chess app cannot"),
        ("mode torres", "mode chess", "note mode a chess app needs"),
    ):
        at.board.ok(start)
        at.app.write(message("V"))
        at.board.read_until(note)
        assert at.board.value("chesslink") == "off"
        at.board.ok(end)
    at.connect()
    at.board.ok("set uart off")
    assert at.board.value("chesslink") == "off"


def test_a_hand_is_reported_and_its_corrections_move_nothing(table):
    at = table("corexy").connect()
    board, app = at.board, at.app
    at.plays("e4", "d5")
    at.takes_back(1)
    at.plays("d5")
    for line in ("sim lift d5", "sim lift e4", "sim wait 200"):
        board.ok(line)
    in_the_air = at.game.copy()
    for square in (chess.D5, chess.E4):
        in_the_air.remove_piece_at(square)
    assert app.until("s") == status(in_the_air)
    at.light({"e4": 0x0F, "d5": 0x0F})  # as for exd5, and for taking it back
    board.ok("sim put d5")
    board.ok("sim wait 5000")
    at.game.push_san("exd5")
    at.agree()
    app.ask("X")

    for line in ("sim move d5 e4", "sim put d5", "sim wait 5000"):  # a take-back by hand
        board.ok(line)
    at.game.pop()
    at.agree()
    assert board.value("sim board") == at.game.board_fen()
    assert board.report()[:2] == (0, 0)


def test_halt_stops_the_apps_move_and_the_next_waits_for_resume(table):
    at = table("cornell").connect()
    board = at.board
    board.ok("halt")
    at.light({"g1": 255, "f3": 255})
    at.agree()
    for line in ("resume", "sim mark", "home", "sim wait 1000", "sim wait 50"):
        board.ok(line)
    at.game.push_san("Nf3")
    at.agree()
    at.app.ask(lights({"g8": 255, "f6": 255}))
    board.ok("sim after 2500 halt")
    board.send("sim wait 3000")
    board.reply()
    assert board.report().coils == "off"
    assert at.app.ask("S") == status(at.game) != board.value("sim board")


def test_a_board_with_no_gantry_shows_the_move_also_when_turned(table):
    at = table(SENSOR_BOARD, uart=0, uart_tx_pin=16, uart_rx_pin=17).connect()
    board = at.board
    board.ok("turn")
    board.ok("sim arrange RNBKQBNR/PPPPPPPP/8/8/8/8/pppppppp/rnbkqbnr")
    board.ok("placed")
    turned = "s" + status(at.game)[:0:-1]
    assert at.app.ask("S") == turned
    assert "move e2e4 e4" in at.light({"e2": 255, "e4": 255}, turned=True)
    assert board.value("sim leds") == "d5=00ff00 d7=0000ff"
    assert at.app.ask("S") == turned
    board.ok("sim move d7 d5")
    at.game.push_san("e4")
    assert at.app.ask("S") == "s" + status(at.game)[:0:-1]

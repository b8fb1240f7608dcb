"""A chess app on the emulated Pico, on either link: heap, stack and the time that `halt` takes."""

import json
import re
import zlib

import chess
import pytest

from mcuchess.toolchain import account, build
from tests.support.chesslink import changes, lights, message, replies, status
from tools.measure.memory import BYTES_PER_PLY, FAST, MOST_PLIES, SAMPLE_PIN, SAMPLER, UNWIRED, ok
from tools.pico import Pico

pytestmark = pytest.mark.pico

HALT_SECONDS = 0.05
HANDSHAKE_SECONDS = 1  # the shortest wait among the apps that were read
MAGNET_PIN = 7
SETTINGS = {"common": {"profile": "fast", "uart": "0", "uart_baud": "38400"}, "profiles": {}}


@pytest.fixture(scope="module")
def pico():
    folder = build.build("pico")
    changed = UNWIRED | FAST
    lines = (folder / "profiles" / "corexy.conf").read_text().splitlines()
    lines = [line for line in lines if line.partition(" ")[0] not in changed]
    lines += [f"{key} = {value}" for key, value in changed.items()]
    record = json.dumps([1, SETTINGS]) + "\n"  # the budget is for a board booted with its machine
    files = {
        "main.py": SAMPLER + (folder / "main.py").read_text(),
        "profiles/fast.conf": "\n".join(lines),
        "saved/settings.a": f"MCUC {zlib.crc32(record.encode()):08x}\n{record}",
    }
    with Pico(folder, files=files) as board:
        board.expect("^ready")
        for line in ("home", "placed"):
            ok(board, line)
        yield board


@pytest.mark.parametrize(("link", "other"), [("usb", "uart0"), ("uart0", "usb")])
def test_an_app_plays_within_the_budgets(pico, link, other):
    def run(line):
        lines = pico.command(line, 5, other)
        assert lines[-1] == "ok", lines
        return lines

    def held():
        """Sampled between commands, as the budget is: `memory` would count its own code."""
        spare = int(run("memory")[-2].split()[-1])
        pico.drive(SAMPLE_PIN, 1)
        deadline, data = pico.seconds + 1, b""
        while not (sample := re.search(rb"used (\d+)\r", data)):
            assert pico.seconds < deadline
            pico.advance(0.05)
            data += pico.read()
        pico.drive(SAMPLE_PIN, 0)
        pico.run(0.01)
        return int(sample[1]) - spare

    def await_reply(wanted, seconds):
        deadline, data = pico.seconds + seconds, b""
        while wanted not in replies(data)[0]:
            assert pico.seconds < deadline, (data, pico.lines(other))
            pico.advance(0.05)
            data += pico.read(link)

    def go_to(wanted):
        pico.send(message(lights(changes(game, wanted))), link)
        await_reply(status(wanted), 8)
        pico.send(message("X"), link)
        await_reply("x", 1)

    before = held()
    began = pico.seconds
    pico.read(link)
    pico.send(message("W0203"), link)
    await_reply("w0203", HANDSHAKE_SECONDS)
    answered = pico.seconds - began
    game, after = chess.Board(), chess.Board()
    after.push_san("e4")
    go_to(after)
    game = after
    go_to(chess.Board())
    run(f"set speed {600 if link == 'usb' else 650}")
    pico.send(message("V"), link)
    await_reply("v0103", HANDSHAKE_SECONDS)
    attached = held()

    pattern = message(lights({"g1": 255, "f3": 255}))
    pico.send(pattern, link)
    while not pico.level(MAGNET_PIN):
        assert pico.seconds < began + 25
        pico.run(0.5, until_edges=[MAGNET_PIN])
    pico.send(pattern * 3, link)  # the app talks on meanwhile
    pico.run(0.005)
    sent = pico.seconds
    pico.send("halt\n", other)
    while pico.level(MAGNET_PIN) and pico.seconds < sent + 1:
        pico.run(0.001)
    halted = pico.seconds - sent
    pico.expect("^ok", 3, other)

    pico.run(0.3)
    pico.read(link)
    assert pico.command("chesslink", 5, link)[-2:] == ["chesslink off", "ok"]
    for line in ("resume", "home", "placed", "placed start"):
        pico.command(line, 5, other)
    print(f"{link}: answer {answered:.2f} s, halt {halted * 1000:.0f} ms, heap", before, attached)
    assert halted <= HALT_SECONDS
    assert attached + MOST_PLIES * BYTES_PER_PLY <= account.HEAP_BUDGET

"""Lines that reach the UART while the RP2040 erases flash with its interrupts off."""

import base64

import pytest

from mcuchess.link import is_closing
from tools.measure.memory import ok
from tools.pico import Pico

pytestmark = pytest.mark.pico

LONG = " " * 85 + "clock"
FULL = [" " * 59 + "mode"] * 4  # 256 bytes with their ends


@pytest.fixture(scope="module")
def pico():
    with Pico() as board:
        board.expect("^ready")
        for line in "set uart 0", "new manual":
            ok(board, line)
        board.command("set echo off", link="uart0")
        yield board


def send(pico, lines):
    pico.send("".join(line + "\n" for line in lines), "uart0")


def replies(pico, count):
    """That many, each with its closing line; fewer if the board falls silent."""
    found, lines, quiet = [], [], 0
    while len(found) < count and quiet < 10:
        pico.run(0.1)
        heard = pico.lines("uart0")
        quiet = 0 if heard else quiet + 1
        for line in heard:
            lines.append(line)
            if is_closing(line):
                found.append(lines)
                lines = []
    return found


def test_lines_that_follow_a_move_are_all_answered(pico):
    moves = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6"]
    for number, move in enumerate(moves):
        send(pico, [move])
        pico.run(0.02 + 0.02 * number)
        send(pico, [LONG, "mode"])
        assert replies(pico, 3)[1:] == [["clock off", "ok"], ["mode chess", "ok"]], move


@pytest.mark.parametrize(
    "commands",
    [
        ["set movetime 1234"],
        ["network begin connect4 4000", "network data " + base64.b64encode(bytes(120)).decode()],
        ["network begin connect4 4000"],
    ],
    ids=["setting", "upload", "abandoned upload"],
)
def test_256_bytes_may_be_typed_ahead_at_any_moment_of_a_write(pico, commands):
    for line in commands[:-1]:
        pico.command(line, link="uart0")
    send(pico, commands[-1:])
    for line in FULL:  # spread over the whole command, in pieces that overfill the FIFO
        pico.run(0.04)
        send(pico, [line])
    assert replies(pico, 1 + len(FULL))[1:] == [["mode chess", "ok"]] * len(FULL)


def test_a_flood_is_refused_and_no_spliced_line_is_carried_out(pico):
    send(pico, ["new manual"])
    pico.run(0.02)
    send(pico, ["mode" + " " * 45] * 40)  # pieces of two lines would be `mode mode`, or `de`
    answers = replies(pico, 41)[1:]
    assert {" ".join(answer[-1].split()[:2]) for answer in answers} == {"ok", "error busy"}
    assert [answer[-1] for answer in answers[:12]] == ["ok"] * 12

import random

from base.errors import Refused
from checks import equal, raises
from protocol.link import Link


class Wire:
    """Takes three bytes at a time, as a UART with a full buffer may."""

    def __init__(self):
        self.sent = b""

    def write(self, data):
        self.sent += data[:3]
        return len(data[:3])


def typed(data):
    wire = Wire()
    link = Link(None, None, wire, True)
    for byte in data:
        line = link.receive(byte)
        if line:
            link.push(line)
    return link, wire


def taken(link):
    lines = []
    while link.waiting or link.dropped:
        try:
            lines.append(link.pop())
        except Refused as error:
            lines.append("error " + error.args[0])
    return lines


def test_usb_that_nobody_reads_does_not_hold_the_firmware_up():
    wire = Wire()
    Link(None, None, wire).say("move e2e4 e4")
    equal(wire.sent, b"mov")


def test_any_line_end_ends_one_line_and_blank_lines_are_ignored():
    link, wire = typed(b"a\rb\nc\r\n \t\n")
    equal(taken(link), ["a", "b", "c"])
    equal(wire.sent, b"a\r\nb\r\nc\r\n  \r\n")


def test_backspace_takes_back_a_whole_character():
    link, wire = typed("\be2–\x7fe5\b4\r".encode())
    equal(taken(link), ["e2e4"])
    equal(wire.sent, "e2–\b \be5\b \b4\r\n".encode())


def test_a_reply_starts_at_the_margin_while_someone_types():
    link, wire = typed(b"e2")
    link.say("ok")
    equal(wire.sent, b"e2\r\nok\r\ne2")


def test_200_bytes_are_taken_and_201_are_not():
    link, _ = typed(b"a" * 200 + b"\n" + b"b" * 5000 + b"\nfen\n")
    equal(taken(link), ["a" * 200, "error limit", "fen"])
    equal(taken(typed(b"a" * 201 + b"\n")[0]), ["error limit"])
    equal(taken(typed(b"a" * 201 + b"\b\n")[0]), ["a" * 200])


def test_typography_becomes_ascii_and_junk_is_refused():
    link, _ = typed("\ufeff0–0\n♘f3\n".encode() + b"\xff\xfe\n\0fen\ne4\xe2\x80\n\x1b[A\n")
    equal(taken(link), ["0-0", "Nf3"] + ["error syntax"] * 4)


def test_256_bytes_wait_and_later_lines_are_busy_in_their_turn():
    link, _ = typed(b"fen\n" * 66 + b"stop\nfen\nstop\n")
    equal(link.stops, 1)
    equal(taken(link), ["fen"] * 64 + ["error busy"] * 2 + ["stop"] + ["error busy"] * 2)
    equal(link.stops, 0)


def test_ctrl_c_interrupts_unless_it_is_part_of_noise():
    with raises(KeyboardInterrupt):
        typed(b"e2\x03")
    equal(taken(typed(b"\x90\x03\n")[0]), ["error syntax"])


def test_every_line_of_any_input_is_closed_once_in_bounded_memory():
    random.seed(4)
    pieces = (b"\n", b"\r\n", b"\n", b"stop", b"fen", b"\xc3", b"\0", b"x" * 90, b"1")
    for _ in range(20):
        data = b"".join([random.choice(pieces) for _ in range(150)]) + b"\n"
        link, _ = typed(data)
        assert len(link.waiting) < 256 + 200 + 20
        equal(len(taken(link)), len([line for line in data.split(b"\n") if line.strip()]))

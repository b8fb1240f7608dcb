"""Seeded properties of the ChessLink's parser and light patterns."""

import random

from checks import equal
from console.app_requests import first_command
from modes.chessrules import ChessRules
from protocol.chesslink import frames, patterns
from protocol.chesslink.port import Port
from protocol.link import Link

RUNTIMES = ("micropython",)
DATA_BYTES = {"S": 0, "X": 0, "T": 0, "V": 0, "R": 1, "W": 2, "L": 82}


def with_parity(data):
    return bytes([byte | 128 * (bin(byte).count("1") % 2 == 0) for byte in data])


def random_command(parity):
    letter = random.choice(sorted(DATA_BYTES))
    data = bytes([random.getrandbits(8) for _ in range(DATA_BYTES[letter])])
    text, check = (letter + data.hex().upper()).encode(), 0
    for char in text:
        check ^= char
    text += ("%02X" % check).encode()
    return ord(letter), data, with_parity(text) if parity else text


def decoded(sent):
    decoder, found = frames.Decoder(), []
    for byte in sent:
        if letter := decoder.feed(byte):
            found.append((letter, bytes(decoder.data[: DATA_BYTES[chr(letter)]])))
    return found


def test_every_command_is_found_after_noise_and_half_commands():
    random.seed(1)
    for _ in range(150):
        letter, data, sent = random_command(random.getrandbits(1))
        noise = bytes([random.getrandbits(8) for _ in range(8)]) + random_command(True)[2][:-1]
        equal(decoded(noise + sent)[-1], (letter, data))
        equal(first_command(sent + noise), 0)


def test_no_command_with_one_wrong_bit_is_taken():
    random.seed(2)
    for _ in range(200):
        sent = bytearray(random_command(True)[2])
        at, bit = random.randrange(len(sent)), random.randrange(8)
        sent[at] ^= 1 << bit
        if max(sent) > 127:  # else it has lost its only parity bit, and is right without
            equal(decoded(sent), [])


def test_no_line_of_ours_is_taken_for_a_command():
    squares = [file + rank for file in "ABCDEFGH" for rank in "12345678"]
    lines = ["R" + start + end for start in squares + list("ADH15") for end in squares[::3]]
    lines += ["STATUS", "SET LEVEL 3", "LEASE 10", "VERSION", "WATCH ON", "RESUME", "TURN"]
    lines += ["network data V56S53X58", "online white V56", "♖e1", "0–0"]
    for line in lines:
        equal(first_command(line.encode()), -1)


class Wire:
    port = None

    def __init__(self):
        self.sent = b""

    def write(self, data):
        self.sent += data
        return len(data)


def new_port(baud=0):
    wire = Wire()
    link = Link(None, None, wire, wire)
    Port(link, baud).show(b"." * 64, False)
    return link, wire


def test_only_a_line_of_ours_ends_it_even_after_half_a_command():
    random.seed(3)
    for line in (b"halt", b"HALT", b"RA1E1", b"stop", b"set level 3") * 8:
        link, _ = new_port()
        sent = b"".join([random_command(True)[2] + b"\r\n\xf0\n" for _ in range(3)])
        half = random_command(True)[2][:-1]
        if line.islower() and max(half) > 127:
            sent += half
        lines = [link.receive(byte) for byte in sent + line + b"\n"]
        equal([each for each in lines if each], [line])
        equal(link.diverted, None)


def test_a_flood_of_requests_never_fills_a_slow_uart():
    link, wire = new_port(9600)
    for byte in b"S53" * 40:
        link.receive(byte)
    assert 5 * 67 <= len(wire.sent) <= 2 * 512


def finished(task):
    try:
        while True:
            next(task)
    except StopIteration as end:
        return end.value


def codes_of(squares, turned):
    codes = bytearray(81)
    for square in squares:
        square = 63 - square if turned else square
        code = random.choice((0xFF, 0x0F, 0xF0, 0xCC, 0x33, 0x80, 0x40))
        for file in (square % 8, square % 8 + 1):
            for row in (7 - square // 8, 8 - square // 8):
                codes[9 * file + row] = code
    return codes


def shown(squares, layout, choices):
    turned = random.getrandbits(1)
    pattern = patterns.Pattern(codes_of(squares, turned), turned)
    return finished(patterns.moves_shown(pattern, layout, choices))


def choices_of(mode):
    return [(mode.coordinate(move), mode.transfers(move)) for move in mode.legal_moves()]


def test_each_move_is_read_from_its_lights_and_no_other_is():
    random.seed(4)
    mode = ChessRules({"draws": False}, None)
    for fen in (
        "r3k2r/pP3ppp/8/3pP3/8/8/P4PPP/R3K2R w KQkq d6 0 1",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1",
    ):
        mode.load(fen)
        layout, choices = mode.layout(), choices_of(mode)
        for name, _ in choices:
            mode.load(fen)
            mode.play(mode.parse(name))
            changed = patterns.differences(layout, mode.layout())
            wanted = [name[:4] + "q" * (len(name) > 4)]
            equal(shown(changed, layout, choices), wanted)
            equal(shown(patterns.ends(name), layout, choices), wanted)
            equal(shown([random.choice(changed)], layout, choices), [])
            stray = random.randrange(64)
            if all(abs(stray % 8 - at % 8) > 1 for at in changed):
                equal(shown(changed + [stray], layout, choices), [])


def test_a_line_of_lights_is_a_move_but_a_variation_along_it_is_not():
    mode = ChessRules({"draws": False}, None)
    mode.load("4k3/8/8/8/3q4/8/8/3RK3 w - - 0 1")
    for slots, wanted in (
        ((0xCC, 0x33, 0x33, 0x33), ["d1d4"]),
        ((0x80, 0x40, 0x20, 0x10), ["d1d4"]),
        ((0x80, 0, 0x60, 0x20), []),  # Rd3 Qxd3
    ):
        codes = bytearray(81)
        for rank, code in enumerate(slots):
            for corner in (34 - rank, 35 - rank, 43 - rank, 44 - rank):
                codes[corner] |= code
        task = patterns.moves_shown(patterns.Pattern(codes, False), mode.layout(), choices_of(mode))
        equal(finished(task), wanted)


def test_lights_that_fit_two_moves_name_both():
    choices = [("g1f1", [(6, 5, 75)]), ("f1g1", [(5, 6, 82)])]
    equal(shown([5, 6], b"." * 5 + b"rk" + b"." * 57, choices), ["g1f1", "f1g1"])

from base import chip
from checks import equal

# From the Pico SDK's vreg_and_chip_reset.h: VSEL is bits 7..4, EN bit 0 and ROK bit 12.
VREG, ROK = 0x40064000, 0x1000
V1_10, V1_15, V1_25 = 0xB1, 0xC1, 0xE1


class Rp2040:
    """Stands in for `machine`, and notes each pair of clock and voltage that the core meets."""

    def __init__(self, mhz, vreg):
        self.mem32 = self
        self.states = [(mhz, vreg)]

    def _become(self, *state):
        if state != self.states[-1]:
            self.states.append(state)

    def __getitem__(self, address):
        equal(address, VREG)
        return self.states[-1][1] | ROK

    def __setitem__(self, address, value):
        equal(address, VREG)
        self._become(self.states[-1][0], value)

    def freq(self, hz=None):
        if hz:
            self._become(hz // 1_000_000, self.states[-1][1])
        return self.states[-1][0] * 1_000_000


def steps(start, mhz, name="rp2040"):
    real = chip.machine, chip.name
    board = chip.machine = Rp2040(*start)
    chip.name = lambda: name
    try:
        chip.set_clock(mhz)
    finally:
        chip.machine, chip.name = real
    return board.states[1:]


def test_the_voltage_rises_before_the_clock_and_falls_after_it():
    equal(steps((125, V1_10), 200), [(125, V1_15), (200, V1_15)])
    equal(steps((200, V1_15), 125), [(125, V1_15), (125, V1_10)])
    equal(steps((125, V1_10), 125), [])
    equal(steps((200, V1_15), 200), [])


def test_what_another_program_left_is_put_right():
    equal(steps((200, V1_10), 200), [(200, V1_15)])
    equal(steps((125, V1_15), 125), [(125, V1_10)])
    equal(steps((270, V1_25), 200), [(200, V1_25), (200, V1_15)])
    equal(steps((270, V1_25), 125), [(125, V1_25), (125, V1_10)])


class Esp32:
    """From esptool: in word 3 of the eFuses, bits 13 and 12 together rate it at 160 MHz."""

    def __init__(self, word):
        self.mem32 = {0x3FF5A00C: word}
        self.hz = 160_000_000

    def freq(self, hz):
        self.hz = hz


def test_an_esp32_runs_as_fast_as_it_is_rated():
    real = chip.machine, chip.name
    try:
        for name, word, mhz in (
            ("esp32", 0x0000, 240),
            ("esp32", 0xA000, 240),
            ("esp32", 0xB000, 160),
            ("esp32s3", None, 240),
            ("esp32c3", None, 160),
        ):
            chip.machine, chip.name = Esp32(word), name.lower
            chip.set_clock(125)
            equal((name, word, chip.machine.hz), (name, word, mhz * 1_000_000))
    finally:
        chip.machine, chip.name = real


def test_other_chips_are_left_alone():
    equal(steps((150, V1_10), 200, "rp2350"), [])

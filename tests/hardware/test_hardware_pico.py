"""The parts that only some machines have, on a Pico's heap, UART and stack."""

import pytest

from tools.measure.memory import FAST, UNWIRED
from tools.person import edited
from tools.pico import Pico

pytestmark = pytest.mark.pico

IFCNT, CHOPCONF = 0x02, 0x6C


def crc(data):
    remainder = int("".join(f"{byte:08b}"[::-1] for byte in data), 2) << 8
    while remainder > 0xFF:
        remainder ^= 0x107 << remainder.bit_length() - 9
    return bytes([remainder])


class WithDrivers(Pico):
    """UART 1 echoes, and a driver answers at each address in `registers`."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.registers = {0: {}, 2: {}}
        self._heard = b""

    def _listen(self, deadline):
        super()._listen(min(deadline, self.seconds + 0.0002) if self._heard else deadline)
        self._heard += self.read("uart1")
        while len(self._heard) >= 4 and len(self._heard) >= (size := 4 << (self._heard[2] >> 7)):
            data, self._heard = self._heard[:size], self._heard[size:]
            assert data[-1:] == crc(data[:-1])
            registers = self.registers.get(data[1])
            if registers is not None and size == 8:
                registers[data[2] & 0x7F] = 0 if data[2] == 0x81 else int.from_bytes(data[3:7])
                registers[IFCNT] = registers.get(IFCNT, 0) + 1
            elif registers is not None:
                reply = bytes([5, 0xFF, data[2]]) + registers.get(data[2], 0).to_bytes(4)
                data += reply + crc(reply)
            self.send(data, "uart1")


def test_tmc2209s_drops_and_sensor_chips(tmp_path):
    bare = {"parking_left": "none", "parking_right": "none", "drop_edge": "left"}
    chips = {"sensor_clock_pin": 16, "sensor_load_pin": 17, "sensor_data_pins": "!18"}
    chips |= {"i2c_sda_pin": 0, "i2c_scl_pin": 1}
    profile = edited("skr-pico", FAST | UNWIRED | bare | chips, tmp_path)
    files = {"profiles/skr.conf": profile.read_text()}
    with WithDrivers(files=files) as pico:
        pico.expect("^ready")

        def run(*lines):
            said = []
            for line in lines:
                said += pico.command(line, seconds=60)
                assert said[-1] == "ok", (line, said)
            return said

        assert "driver b address 2 microsteps 16 ma 581" in run(
            "set profile skr", "calibrate drivers"
        )
        assert pico.registers[0][CHOPCONF] == 0x04020053
        run("home", "new manual", "e4", "d5")
        assert not [line for line in run("exd5") if line.startswith("ask")]

        pico.drive(18, 0)
        assert "sensors " + "/".join(["x" * 8] * 8) in run("set sensors 74hc165", "sensors")
        pico.drive(0, 1), pico.drive(1, 1)
        run("set sensors mcp23017")
        pico.expect("^note sensors the MCP23017 at 0x23 is not answering", seconds=5)
        del pico.registers[2]
        pico.expect("^alarm supply motor B's TMC2209 is not answering", seconds=5)

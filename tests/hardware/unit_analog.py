"""Analog sensors: each wiring against its model, the judging of levels, and their record."""

import random
from array import array
from time import sleep_ms, ticks_add, ticks_ms

from base import storage
from checks import equal
from hardware import analog_wiring, levels
from hardware.analog import BLACK, WHITE, AnalogSensors
from machines import on_chip, parsed, schema
from rig.bus import bus
from rig.hall import AnalogSwitches
from rig.machine import Chip

RUNTIMES = ("micropython", "cpython")

SHIFTED = {"sensors": "74hc595", "select_pins": "2", "clock_pin": "3", "latch_pin": "4"}
ROWS = {"sensors": "matrix", "select_pins": "!0 !1 !2 !3 !4 !5 !9 !10"}
WIRINGS = (
    ("pc", {"sensors": "mux", "address_pins": "6 7 8 9", "select_pins": "!0 !1 2 !3"}),
    ("pc", {"sensors": "addressed", "address_pins": "6 7 8 9 10 11"}),
    ("pc", dict(ROWS, address_pins="6 7 8")),
    ("pc", dict(SHIFTED, address_pins="6 7 8")),
    ("pc", dict(SHIFTED, select_pins="!2", data_pins="26 27")),
    ("esp32s3", dict(ROWS, data_pins="11 12 13 14 15 16 17 18")),
)
EMPTY, THRESHOLD = 30000, 2000


def machine(wiring, **more):
    texts = {("" if key == "sensors" else "sensor_") + key: text for key, text in wiring.items()}
    usual = {"gantry": "off", "sensor_analog": "on", "sensor_data_pins": "26"}
    return parsed(**(usual | texts | more))


def faults(wiring, **more):
    return " | ".join([fault.args[1] for fault in schema("wiring").faults(machine(wiring, **more))])


def wire(values, volts):
    spec = {"sensors": values["sensors"], "inverted_pins": []}
    for key in ["address_pins", "select_pins", "data_pins"]:
        spec["sensor_" + key] = [number for number, _ in values["sensor_" + key]]
    spec["inverted_pins"] = [number for number, low in values["sensor_select_pins"] if not low]
    spec["sensor_clock_pin"], spec["sensor_latch_pin"] = 3, 4
    bus.unwire()
    AnalogSwitches(spec, lambda channel: volts[channel])


def test_every_wiring_reads_each_channel_in_its_place():
    volts = [0.3 + 0.04 * channel for channel in range(64)]
    for chip, wiring in WIRINGS:
        Chip.name, (low, high) = chip, (0, 3.3) if chip == "pc" else (0.14, 3.15)
        with on_chip(chip):
            equal(faults(wiring), "")
            wire(machine(wiring), volts)
            inputs = analog_wiring.inputs(machine(wiring))
        for _ in range(2):
            read = [low + level / 65535 * (high - low) for level in inputs.read()]
            equal([at for at in range(64) if abs(read[at] - volts[at]) > 0.025], [])
    Chip.name = "pc"


def test_a_row_that_has_no_time_to_power_up_is_dead():
    values = machine(WIRINGS[3][1], sensor_settle_us=50)
    wire(values, [1.65] * 64)
    assert min(analog_wiring.inputs(values).read()) < 500


def test_what_would_not_work_or_would_do_harm_is_refused():
    wiring = WIRINGS[1][1]
    assert "GPIO 22 cannot read an analog sensor" in faults(wiring, sensor_data_pins="22")
    assert "takes no !" in faults(wiring, sensor_data_pins="!26")
    assert "divide each data line to 0.66 or less" in faults(wiring, sensor_volts=5)
    equal(faults(wiring, sensor_volts=5, sensor_divider=0.66), "")
    assert "reads only switches" in faults(dict(SHIFTED, load_pin="5"))
    assert "would repel" in faults(wiring, gantry="on", sensor_colours="on")
    with on_chip("esp32"):  # which reads that pin while it boots
        assert "GPIO 12 cannot read" in faults(wiring, sensor_data_pins="12")


class Bench:
    """Both the inputs and the machine's magnet."""

    holding, seconds = False, 0.2

    def __init__(self, threshold=THRESHOLD):
        self.levels, self.let_go_at = [EMPTY] * 64, ticks_add(ticks_ms(), -1000)
        learnt = array("i", self.levels), array("i", [threshold] * 64)
        self.sensors = AnalogSensors(self, learnt, bytes(range(63, -1, -1)), self, True)

    def read(self):
        return self.levels

    def shows(self, signal):
        self.levels[0] = EMPTY + signal
        return self.sensors.scan()[63]


def test_hysteresis():
    bench = Bench()
    signals = (1900, 2100, 1900, 1600, 1400, 1900, -2100, -1600, 0)
    equal([bench.shows(signal) for signal in signals], [0, 1, 1, 1, 0, 0, 1, 1, 0])


def test_the_thresholds_sign_is_whites():
    for threshold, poles in (THRESHOLD, [WHITE, BLACK]), (-THRESHOLD, [BLACK, WHITE]):
        bench = Bench(threshold)
        equal([bench.shows(each) and bench.sensors.poles[0] for each in (5000, -5000)], poles)


def test_drift_is_followed_even_under_pieces():
    random.seed(1)
    bench = Bench()
    for drift in range(0, 3 * THRESHOLD, 40):
        sleep_ms(1000)
        bench.levels = [
            EMPTY - drift + 5000 * (at < 32) + random.randint(-200, 200) for at in range(64)
        ]
        equal(bench.sensors.scan(), bytearray(32) + b"\x01" * 32)
    bench.levels = [EMPTY - drift] * 64
    equal(sum(bench.sensors.scan()), 0)


def test_a_piece_is_never_taken_for_drift():
    bench = Bench()
    for _ in range(50):
        sleep_ms(60_000)
        equal(bench.shows(2100), 1)
    equal(bench.shows(0), 0)


def test_the_machines_magnet_is_not_read_until_its_field_has_gone():
    bench = Bench()
    bench.holding = True
    equal(bench.shows(20000), 0)
    bench.holding, bench.let_go_at = False, ticks_ms()
    sleep_ms(60)
    equal(bench.shows(20000), 0)
    sleep_ms(50)
    equal(bench.shows(5000), 1)


def test_levels_belong_to_one_profile_and_its_wiring():
    values = machine(WIRINGS[1][1])
    levels.save("mine", values, [2000] * 64, [-100] * 64)
    levels.save("other", values, [1000] * 64, [100] * 64)
    equal([each[63] for each in levels.load("mine", values)], [32000, -1600])
    equal(levels.load("third", values), None)
    for change in {"sensor_data_pins": "27"}, {"sensor_divider": 0.6}:
        equal(levels.load("mine", machine(WIRINGS[1][1], **change)), None)


def test_a_record_that_is_not_understood_is_not_used():
    values = machine(WIRINGS[1][1])
    levels.save("mine", values, [2000] * 64, [100] * 64)
    good = storage.load("levels")[1]
    wiring, empty, thresholds = good["mine"]
    records = [(2, good), (1, []), (1, {"mine": 7}), (1, {"mine": [wiring, empty[1:], thresholds]})]
    for version, data in records + [(1, {"mine": [wiring, empty, [0] * 64]})]:
        storage.save("levels", version, data)
        equal(levels.load("mine", values), None)

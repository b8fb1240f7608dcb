"""Parts that behave as their data sheets say, and as MicroPython's ports drive them."""

import time

import machine
from checks import equal
from hardware import wiring
from hardware.encoder import Encoder
from hardware.lcd import Lcd
from hardware.oled import Oled
from hardware.pins import Line
from machines import on_chip, parsed, values
from motion import assembly, jogging, speeds
from rig.bus import bus
from rig.clock import clock
from rig.tmc2209 import SingleWire, Tmc2209

RUNTIMES = ("micropython",)

ON_UART = {"tmc_uart": "1", "tmc_tx_pin": "20", "tmc_rx_pin": "21", "motor_ma": 800}
PLAIN = {"button_pin": "none", "buzzer_pin": "none", "switch_x_pin": "none", "switch_y_pin": "none"}


def with_tmc2209s():
    chips = [Tmc2209(0, 0.11), Tmc2209(1, 0.11)]
    for chip in chips:
        chip.supply(True)
    bus.serial[20, 21] = SingleWire(chips, lambda: None)
    settings = values("corexy", home_x=0, home_y=0, **dict(ON_UART, **PLAIN))
    return chips, assembly.build(settings, lambda *fact: None)


def at_rest(chip):
    """IHOLD. 800 mA is 26 of the 32 levels, and half of that is level 12 from 0."""
    return chip._registers[0x10] & 31


def test_a_tmc2209_does_not_interpolate():
    chips, _ = with_tmc2209s()
    equal([chip._registers[0x6C] >> 28 & 1 for chip in chips], [0, 0])


def test_stealthchop_gets_130_ms_at_rest_and_at_the_run_current_before_the_first_step():
    chips, gantry = with_tmc2209s()
    tuned_ms = 0
    for ms in jogging.jog(gantry, 5, 0):
        full = all(at_rest(chip) == chip._registers[0x10] >> 8 & 31 for chip in chips)
        if full and not machine.level(6) and not gantry.carriage.motors.running():
            tuned_ms += ms
        time.sleep_ms(ms)
    assert tuned_ms > 130, tuned_ms
    assert all(at_rest(chip) == 12 for chip in chips)


def test_a_halt_during_that_wait_brings_the_hold_current_back():
    chips, gantry = with_tmc2209s()
    task = jogging.jog(gantry, 5, 0)
    while at_rest(chips[1]) == 12:
        time.sleep_ms(next(task))
    task.close()
    assert all(at_rest(chip) == 12 for chip in chips)


def test_an_esp32_is_not_taken_for_faster_than_a_pico():
    """At 160 MHz a tick takes it 34 µs, and a step 26.6 and the 16 of its waits."""
    fine = parsed("corexy", steps_per_mm_a=160, steps_per_mm_b=160)
    for chip in ("esp32", "esp32s3", "esp32c3"):
        assert 5000 * 33.9 + speeds.top_rate(fine, chip) * 42.6 <= 850_000


def test_an_i2c_bus_with_nothing_on_it_idles_high():
    wiring.i2c(parsed(i2c_sda_pin="0", i2c_scl_pin="1"))
    equal([machine.Pin(number)() for number in (0, 1)], [1, 1])


class Contact:
    """A pin as the ports have it: only rp2's `irq` takes `hard`."""

    def __init__(self, port):
        self.port, self.level, self.handler, self.hard = port, 1, None, False

    def __call__(self):
        return self.level

    def irq(self, handler, **options):
        assert self.port == "rp2040" or not options
        self.handler, self.hard = handler, options.get("hard")


class TurningKnob:
    """A bus that takes its time, beside a knob that turns a quarter of a click every 1.5 ms.

    A soft callback runs only when the transfer has ended.
    """

    def __init__(self, port, hz, clockwise):
        self.pins = [Contact(port), Contact(port)]
        self._byte_us, self._us, self._clockwise = 9_000_000 // hz, 0, clockwise
        self.quarters = 0

    def writeto(self, address, data):
        self.turn((len(data) + 1) * self._byte_us)
        return len(data)

    def turn(self, us):
        self._us += us
        scheduled = []
        while self.quarters < self._us // 1500:
            pin = self.pins[self.quarters % 2 == self._clockwise]
            self.quarters += 1
            pin.level ^= 1
            if pin.hard:
                pin.handler(pin)
            else:
                scheduled.append(pin)
        for pin in scheduled:
            pin.handler(pin)


def clicks(port, hz, clockwise, meanwhile):
    """Those that were counted, and those that were made."""
    knob = TurningKnob(port, hz, clockwise)
    with on_chip(port):
        encoder = Encoder([Line(0, True, pin) for pin in knob.pins])
    encoder.listen(True)
    meanwhile(knob)
    while knob.quarters % 4:
        knob.turn(1500)
    return sum([encoder.take() for _ in range(99)]), knob.quarters // 4 * (2 * clockwise - 1)


def test_a_knob_misses_no_click_while_a_display_is_written():
    text = ["x" * 20] * 8
    for port in ("rp2040", "esp32"):
        for clockwise in (True, False):
            for hz, draw in (
                (250_000, lambda bus: Oled(bus, b"", 8, False).show(text)),
                (100_000, lambda bus: Lcd(bus, b"", 20, 4).show(text)),
            ):
                counted, made = clicks(port, hz, clockwise, draw)
                assert counted == made and abs(made) > 4, (port, hz, counted, made)


def test_a_knob_misses_no_click_while_viper_code_runs():
    for port, slice_us in (("rp2040", 30_000), ("esp32", 3000)):
        equal(*clicks(port, 1, True, lambda knob: [knob.turn(slice_us) for _ in range(10)]))  # noqa: B023


def test_one_glitch_on_the_stop_or_the_supply_raises_no_alarm():
    for pin in (19, 26):
        machine.feed(19, 1)
        machine.feed(26, 1)
        settings = values("corexy", home_x=0, home_y=0, supply_pin="26", **PLAIN)
        gantry = assembly.build(settings, lambda *fact: None)
        for ms in jogging.jog(gantry, 5, 0):
            time.sleep_ms(ms)
            machine.feed(pin, 0)
            clock.after(1000, lambda pin=pin: machine.feed(pin, 1))
            gantry.service()
            time.sleep_ms(2)
        equal(gantry.alarm, None)

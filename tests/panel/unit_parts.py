"""Each driver against the simulator's model of its chip, and the settings that describe them."""

import machine
from checks import equal
from hardware.lcd import Lcd
from hardware.max7219 import Max7219
from hardware.oled import Oled
from hardware.wiring import outputs
from hardware.ws2812 import Ws2812
from machines import parsed, schema
from rig import i2c, lcd, leds, oled

TEXT = ["Row %d: {Nf6+} 1/2 ok." % row for row in range(8)]


def bus_with(address, chip):
    i2c.wire(1, 0)
    i2c.devices[address] = chip
    return machine.SoftI2C(machine.Pin(1), machine.Pin(0), freq=100_000)


def test_every_display_shows_its_text_at_either_address_and_after_a_soft_reset():
    for address, make, model in (
        (0x3C, lambda bus: Oled(bus, b"", 8, False), lambda: oled.Oled(False, 64)),
        (0x3C, lambda bus: Oled(bus, b"", 4, False), lambda: oled.Oled(False, 32)),
        (0x3D, lambda bus: Oled(bus, b"", 8, True), lambda: oled.Oled(True, 64)),
        (0x27, lambda bus: Lcd(bus, b"", 16, 2), lambda: lcd.Lcd(16, 2)),
        (0x3F, lambda bus: Lcd(bus, b"", 20, 4), lambda: lcd.Lcd(20, 4)),
    ):
        chip = model()
        bus = bus_with(address, chip)
        for lines in (TEXT, TEXT[::-1]):
            display = make(bus)
            assert display.show(lines)
            equal(chip.rows(), [line[: display.columns] for line in lines[: display.rows]])
            if isinstance(chip, lcd.Lcd):
                chip.write(b"\x4d\x49")  # the reset comes between two nibbles


def test_the_wrong_controller_shows_nonsense():
    chip = oled.Oled(True, 64)
    Oled(bus_with(0x3C, chip), b"", 8, False).show(TEXT)
    assert "?" in chip.rows()[0]


def test_the_chain_stays_within_its_current_however_many_are_lit():
    chain = leds.Ws2812(81)
    machine.Chip.streams[5] = chain.stream
    driver = Ws2812(outputs([(5, False)])[0], 100, 300)
    for count in (1, 5, 6, 27, 81):
        driver.show([0xFFFF00] * count + [0] * (81 - count))
        colours = chain.colours()
        ma = 81 + sum([sum(colour) for colour in colours]) * 20 / 255
        assert min(290, 81 + 40 * count) <= ma <= 300, (count, ma)
        assert colours[0][0] == colours[0][1] > colours[0][2] == 0


def test_the_matrix_stays_within_its_current():
    matrix = leds.Max7219([2, 3, 4])
    driver = Max7219(outputs([(2, False), (3, False), (4, False)]), 100, 100)
    for count in (1, 20, 64):
        driver.show([1] * count + [0] * (64 - count))
        reds = [colour[0] for colour in matrix.colours()]
        equal([red > 0 for red in reds], [at < count for at in range(64)])
        assert min(80, 12 * count) <= 8 + sum(reds) / 255 * 5 <= 100, count


def faults(**changes):
    return [fault.args[0] for fault in schema("panel").faults(parsed(**changes))]


def test_settings_that_cannot_work_are_named():
    equal(faults(display="ssd1306", button_up_pin="!2"), ["button_down_pin"])
    equal(faults(display="ssd1306", encoder_pins="!2 !3"), ["button_select_pin"])
    equal(faults(lights="ws2812", lights_map="A1, b1 -- i1"), ["lights_map"])
    equal(faults(lights="ws2812_corners", lights_map="A1, b1 -- i9"), [])
    equal(faults(lights="ws2812_corners", lights_limit_ma=100), ["lights_limit_ma"])
    equal(faults(lights="max7219", lights_count=65), ["lights"])
    equal(
        faults(display="lcd16x2", sensors="mcp23017", sensor_expanders="0x27"), ["display_address"]
    )

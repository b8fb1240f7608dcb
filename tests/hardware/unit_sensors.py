"""Each way of wiring the sensors, from the profile's text to the chips' models and back."""

import random

from base.errors import Refused
from checks import equal, raises
from hardware import wiring
from machines import values
from rig import i2c, scanners
from rig.bus import bus
from rig.clock import clock
from rig.contacts import Contacts
from robot.assembly import sensors_of

EIGHT = "0 1 8 9 10 11 12 13"
I2C = {"sensors": "mcp23017", "i2c_sda_pin": "0", "i2c_scl_pin": "1"}
CLOCKED = {"sensors": "74hc595", "clock_pin": "14", "latch_pin": "15"}
WIRINGS = (
    {
        "sensors": "mux",
        "address_pins": "8 9 10 11",
        "select_pins": "!0 !1 12 !13",
        "data_pins": "!14",
    },
    {"sensors": "mux", "address_pins": "8 9 10 11", "data_pins": "12 13 14 15"},
    {"sensors": "matrix", "select_pins": EIGHT, "data_pins": "14 15 16 17 18 26 27 28"},
    {
        "sensors": "addressed",
        "address_pins": "8 9 10 11 12 13",
        "select_pins": "!0",
        "data_pins": "!1",
    },
    {"sensors": "addressed", "address_pins": "14 15 16", "data_pins": EIGHT},
    {"sensors": "74hc165", "clock_pin": "8", "load_pin": "9", "data_pins": "!10"},
    dict(CLOCKED, select_pins="16", data_pins=EIGHT),
    dict(CLOCKED, select_pins="!16", data_pins="!8"),
    dict(CLOCKED, select_pins="!16", load_pin="9", data_pins="!8"),
    I2C,
    dict(I2C, expanders="0x27"),
)


def wired(texts, closed, report=None):
    """The firmware's sensors on a table whose switches are as in `closed`."""
    named = {
        key if key.startswith(("sensors", "i2c")) else "sensor_" + key: text
        for key, text in texts.items()
    }
    found = values("cornell", **named)
    plan = dict(found, inverted_pins=[], pulled_up_pins=[])
    for key in ("address", "select", "data"):
        pins = found["sensor_%s_pins" % key]
        plan["sensor_%s_pins" % key] = [number for number, _ in pins]
        plan["inverted_pins"] += [number for number, low in pins if key != "address" and not low]
    for key in ("clock", "load", "latch"):
        plan["sensor_%s_pin" % key] = int(texts[key + "_pin"]) if key + "_pin" in texts else None
    bus.unwire()
    i2c.wire(1, 0)
    scanners.connect(plan, lambda channel: closed[channel])
    return sensors_of(found, report)


def test_every_wiring_reads_every_channel():
    random.seed(16)
    for texts in WIRINGS:
        closed = bytearray(64)
        sensors = wired(texts, closed)
        for _ in range(3):
            closed[:] = bytes(random.getrandbits(1) for _ in range(64))
            equal((texts, sensors.scan()), (texts, closed))


def test_an_expander_that_is_unplugged_is_named_once_and_set_up_again():
    closed, said = bytearray([1, 0] * 32), []
    sensors = wired(I2C, closed, said.append)
    seen = sensors.scan()
    chip = i2c.devices.pop(0x21)
    closed[16] = 0
    equal((sensors.scan(), said), (seen, []))
    equal([sensors.scan() for _ in range(9)], [seen] * 9)
    equal(
        [line.split(";")[0] for line in said],
        ["note sensors the MCP23017 at 0x21 is not answering"],
    )
    chip.power_up()
    i2c.devices[0x21] = chip
    equal(sensors.scan(), closed)


def test_a_wiring_that_lacks_a_line_names_it():
    for texts, reason in (
        ({"sensors": "74hc165", "clock_pin": "8", "data_pins": "9"}, "sensor_load_pin must name"),
        ({"sensors": "74hc165", "load_pin": "!9"}, "sensor_load_pin: takes no !"),
        ({"sensors": "addressed", "address_pins": "8 9 10"}, "sensor_address_pins must name 6"),
        ({"sensors": "mcp23017"}, "i2c_sda_pin must name 1 GPIO for sensors mcp23017"),
        (dict(I2C, expanders="0x20 0x20 0x21 0x22"), "four different ones"),
    ):
        with raises(Refused, reason):
            wired(texts, b"")


def test_a_button_on_an_endstops_input_ignores_the_carriage():
    with raises(Refused, "both or neither must have a !"):
        values("corexy", button_pin="8")
    state = {"running": False, "on switch": True}
    bus.unwire()
    contacts = Contacts({"inverted_pins": [], "pulled_up_pins": []})
    contacts.attach(8, lambda: state["on switch"])
    found = values("corexy", button_pin="!8")
    (button,) = wiring.buttons(found, "button_pin", lambda: state["running"])
    for running, on_switch, finger, ms, on in (
        (False, True, False, 500, False),  # the carriage stands there at power-up
        (True, False, False, 500, False),
        (False, False, False, 5, False),  # a bounce in homing
        (False, True, False, 5, False),
        (False, False, False, 500, False),
        (False, False, True, 5, True),
        (True, False, True, 5, False),
    ):
        state.update({"running": running, "on switch": on_switch})
        contacts.hold(8, finger)
        clock.sleep(1000 * ms)
        equal(button.on(), on)

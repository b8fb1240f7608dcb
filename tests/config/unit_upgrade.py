"""An upgrade never makes a machine faster or hotter, or its grip weaker.

A machine takes every figure that its owner has not set from its profile or from the defaults, and
an upgrade replaces both. These are the figures that machines have run at. Never widen one.
"""

from checks import equal
from config import profiles
from machines import on_chip, parsed
from motion import speeds

RUNTIMES = ("micropython",)
CHIPS = ("rp2040", "rp2350", "esp32", "esp32s3", "esp32c3")

AT_MOST = {"speed": 80, "acceleration": 400, "jump_speed": 20, "home_speed": 50}
AT_MOST |= {"coil_seconds": 30, "magnet_rating": 50, "lift_rating": 50, "heat_seconds": 120}
AT_LEAST = {"magnet_seconds": 0.15, "lift_seconds": 0.2}
# More of these is faster or hotter, and less is weaker; `auto` keeps to speed and acceleration.
EXACTLY = {"magnet_hold": 100, "lift_hold": 40, "motor_ma": 600, "motor_hold": 50}
EXACTLY |= {"travel_speed": "auto", "travel_acceleration": "auto", "sense_ohms": 0.11}
EXACTLY |= {"servo_grip_deg": 90, "idle_seconds": 300}

# Where a profile differs. None is an owner's own file, which leaves these keys out.
MACHINES = {
    None: {},
    "cornell": {"idle_seconds": 0},
    "corexy": {"speed": 150, "acceleration": 800, "jump_speed": 30, "magnet_rating": 70},
}


def test_no_figure_is_bolder_than_machines_have_run_at():
    for profile, own in MACHINES.items():
        for chip in CHIPS:
            with on_chip(chip):
                values = parsed(profile)
            bolder = [key for key in AT_MOST if values[key] > own.get(key, AT_MOST[key])]
            bolder += [key for key in AT_LEAST if values[key] < own.get(key, AT_LEAST[key])]
            bolder += [key for key in EXACTLY if values[key] != own.get(key, EXACTLY[key])]
            equal((profile, chip, bolder), (profile, chip, []))


def test_no_step_rate_lets_a_speed_through_that_it_held_back():
    """An owner's `speed` may be out of reach, so that the machine runs at this limit."""
    fine = {"steps_per_mm_a": 80, "steps_per_mm_b": 80}
    for profile, changes, rates in (
        (None, {}, (10000, 10000, 2222, 2222, 2222)),
        (None, fine, (25909, 20357, 15000, 15000, 15000)),
        ("cornell", {}, (1000,) * 5),
        ("corexy", {}, (5000, 5000, 2222, 2222, 2222)),
        ("corexy", fine, (32272, 25357, 17777, 17777, 17777)),
    ):
        for chip, most in zip(CHIPS, rates):
            rate = speeds.top_rate(parsed(profile, **changes), chip)
            assert rate <= most, (profile, chip, rate)


def test_every_profile_and_every_such_key_is_listed_here():
    equal(profiles.names(), sorted(name for name in MACHINES if name))
    endings = ("speed", "acceleration", "_hold", "_rating", "_seconds", "motor_ma")
    listed = AT_MOST | AT_LEAST | EXACTLY
    equal([key for key in parsed() if key.endswith(endings) and key not in listed], [])

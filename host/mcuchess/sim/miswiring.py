"""A table as a builder might really make it: unlike its profile, in ways that a seed chooses."""

import random
from collections.abc import Mapping
from typing import Any

Spec = dict[str, Any]

_SHARE = 0.4  # of tables that have any one fault
_FULL_STEPS_PER_MM = 5  # of a 200-step motor with a 20-tooth GT2 pulley
_MOST_STEPS_PER_MM = 170  # 32 microsteps of those
# How a coil's driver may be built other than as the profile says, and how often.
_COIL_WIRINGS = {"": 5, "sunk_pins": 5, "pulled_up_pins": 1, "inverted_pins": 1}


def miswired(spec: Mapping[str, Any], seed: int) -> Spec:
    """A blueprint like `spec`, with any mix of faults."""
    chance = random.Random(seed)
    spec = dict(spec)
    faults = [_shuffle_sensors] * (spec["sensors"] != "none")
    if spec["wired"]:
        faults += [_reverse_motors, _swap_motors, _change_steps, _weaken_motors, _invert_coils]
        faults += [_label_coils, _invert_contacts, _resize, _change_pieces, _lose_queens]
        faults += [_swap_switches] * spec["switches"] + [_change_lag] * (spec["grip"] != "lift")
    faults += [_flip_sensors] * spec["sensor_analog"]
    faults += [_turn_magnets] * (spec["sensor_analog"] and not spec["wired"])
    for fault in faults:
        if chance.random() < _SHARE:
            fault(spec, chance)
    return spec


def _shuffle_sensors(spec: Spec, chance: random.Random) -> None:
    squares = [file + rank for rank in "12345678" for file in "abcdefgh"]
    spec["sensor_map"] = "".join(chance.sample(squares, len(squares)))


def _flip_sensors(spec: Spec, chance: random.Random) -> None:
    spec["sensor_flipped"] = not spec["sensor_flipped"]


def _turn_magnets(spec: Spec, chance: random.Random) -> None:
    spec["sensor_colours"] = not spec["sensor_colours"]


def _reverse_motors(spec: Spec, chance: random.Random) -> None:
    for motor in chance.choice(("a", "b", "ab")):
        spec[f"reverse_{motor}"] = not spec[f"reverse_{motor}"]


def _swap_motors(spec: Spec, chance: random.Random) -> None:
    spec["motor_a_pins"], spec["motor_b_pins"] = spec["motor_b_pins"], spec["motor_a_pins"]


def _change_steps(spec: Spec, chance: random.Random) -> None:
    """Other straps on one driver or both. A driver that has none gets another motor or wheel."""
    own = {"steps_per_mm": spec["steps_per_mm"]}
    own["steps_per_mm_b"] = spec["steps_per_mm_b"] or spec["steps_per_mm"]
    ratios = [0.8, 1.25, 2.0]
    if spec["driver"] == "stepdir":
        every = [2.0**power for power in range(-5, 6) if power] + [1.25]
        a = own["steps_per_mm"]
        ratios = [each for each in every if _FULL_STEPS_PER_MM <= a * each <= _MOST_STEPS_PER_MM]
    ratio, keys = chance.choice(ratios), list(own)
    if chance.random() < 0.3:
        keys = [chance.choice(keys)]
    elif chance.random() < 0.2:
        ratio *= chance.uniform(1.04, 1.2)  # wheels of no usual size
    spec |= own | {key: own[key] * ratio for key in keys}


def _weaken_motors(spec: Spec, chance: random.Random) -> None:
    spec["max_speed"] = round(spec["max_speed"] * chance.uniform(0.6, 1))


def _invert_coils(spec: Spec, chance: random.Random) -> None:
    keys = {"magnet": ["magnet_pin"], "lift": ["magnet_pin", "lift_pin"], "servo": []}
    for pin in [spec[key] for key in keys[spec["grip"]]]:
        (built,) = chance.choices(list(_COIL_WIRINGS), list(_COIL_WIRINGS.values()))
        for wiring in filter(None, _COIL_WIRINGS):
            spec[wiring] = [each for each in spec[wiring] if each != pin] + [pin] * (
                wiring == built
            )


def _label_coils(spec: Spec, chance: random.Random) -> None:
    spec["coil_rating"] = chance.choice((25, 40, 100))


def _invert_contacts(spec: Spec, chance: random.Random) -> None:
    """Normally closed for normally open, or the other way round."""
    pins = [spec["estop_pin"], *spec["limit_pins"]]
    pins += [spec["switch_x_pin"], spec["switch_y_pin"]] * spec["switches"]
    if pins := [pin for pin in pins if pin is not None]:
        inverted = chance.sample(pins, chance.randint(1, len(pins)))
        spec["inverted_pins"] = sorted(set(spec["inverted_pins"]) ^ set(inverted))


def _swap_switches(spec: Spec, chance: random.Random) -> None:
    spec["switch_x_pin"], spec["switch_y_pin"] = spec["switch_y_pin"], spec["switch_x_pin"]


def _resize(spec: Spec, chance: random.Random) -> None:
    """Another board, with pieces and a frame to suit it."""
    square_mm = round(2 * spec["square_mm"] * chance.uniform(0.8, 1.4)) / 2
    ratio = square_mm / spec["square_mm"]
    if spec["short"]:  # a larger board would be beyond its magnet, and a smaller one too crowded
        return
    spec |= {"square_mm": square_mm, "piece_mm": round(spec["piece_mm"] * ratio)}
    spec |= {key: [mm * ratio for mm in spec[key]] for key in ("travel", "home")}


def _change_pieces(spec: Spec, chance: random.Random) -> None:
    widest = spec["piece_mm"] / spec["square_mm"] if spec["short"] else 0.55
    spec["piece_mm"] = round(spec["square_mm"] * chance.uniform(0.35, widest))


def _change_lag(spec: Spec, chance: random.Random) -> None:
    least = spec["lag_mm"] - 1.5 if spec["lag_mm"] > 6 else 0
    spec["lag_mm"] = round(chance.uniform(least, least + (3 if least else 5)), 1)


def _lose_queens(spec: Spec, chance: random.Random) -> None:
    spec["spare_queens"] = False

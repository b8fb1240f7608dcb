"""What a gantry passes on to the one that replaces it with the power still on."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json

    from motion.gantry import Gantry


def state(gantry: Gantry) -> Json:
    carriage = gantry.carriage
    return {
        "wiring": carriage.wiring,
        "motion": {
            "counts": carriage.motors.counts(),
            "sides": carriage.sides,
            "touches": carriage.touches,
            "odometer_mm": carriage.odometer_mm,
            "known": gantry.position is not None,
        },
        "alarm": gantry.alarm,
        "heat": {coil.name: coil.heat_now() for coil in gantry.grip.coils},
    }


def counts(saved: Json, wiring: int) -> list[int]:
    """The steps with which the new motors start, so that the rotors keep their phase."""
    return list(saved["motion"]["counts"]) if saved and saved["wiring"] == wiring else [0, 0]


def take_over(gantry: Gantry, saved: Json) -> None:
    """Carry on from `state`. The position is dropped if other wiring counted its steps."""
    gantry.alarm = saved["alarm"]
    for coil in gantry.grip.coils:
        coil.heat = saved["heat"].get(coil.name, coil.heat)
    carriage, motion = gantry.carriage, saved["motion"]
    if saved["wiring"] != carriage.wiring:
        return
    carriage.sides, carriage.odometer_mm = motion["sides"], motion["odometer_mm"]
    carriage.aim = carriage.belts()
    if motion["touches"]:
        from motion.geometry import set_home

        set_home(carriage, motion["touches"])
    if motion["known"]:
        carriage.motors.energise()
        gantry.set_homed()

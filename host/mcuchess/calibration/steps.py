"""The steps in their order, what each builds on, and the run through them."""

from collections.abc import Callable, Iterable

from mcuchess.calibration import coils, endstops, maps, motors, pieces, sizes, speeds, squares
from mcuchess.calibration.dialogue import Dialogue, Face
from mcuchess.calibration.machine import Machine, passed_steps
from mcuchess.link import Link, Refusal

# Each says whether it has passed.
_STEPS: dict[str, Callable[[Machine], bool]] = {
    "safety": endstops.safety,
    "coils": coils.coils,
    "motors": motors.motors,
    "switches": endstops.switches,
    "sensors": maps.sensors,
    "lights": maps.lights,
    "sizes": sizes.sizes,
    "squares": squares.squares,
    "speeds": speeds.speeds,
    "queens": pieces.queens,
    "piece": pieces.piece,
}
STEPS = tuple(_STEPS)
_BEFORE_HOMING = ("coils", "motors", "switches", "sizes")
_NEEDS = {
    "motors": ("coils",),  # which may share the motors' supply, or lift the head
    "squares": _BEFORE_HOMING,
    "speeds": (*_BEFORE_HOMING, "squares"),
    "piece": (*_BEFORE_HOMING, "squares"),
}


def heading(step: str) -> str:
    """What a face is told as the step begins."""
    return f"\n== {step.capitalize()} =="


def untried(link: Link) -> list[str]:
    """The steps that this machine has yet to pass, or whose settings have changed since."""
    return [step for step, passed in passed_steps(link).items() if not passed]


def calibrate(link: Link, face: Face, wanted: Iterable[str] = STEPS) -> None:
    """Take those steps, each after any untried one without which it would not be safe."""
    wanted = set(wanted)
    machine = Machine(link, Dialogue(face))
    with machine.transaction():
        _choose_profile(machine)
        passed = passed_steps(link)
        needed = wanted & set(passed)
        needed |= {need for step in needed for need in _NEEDS.get(step, ())}
        if "coils" in needed and not passed["coils"]:
            machine.command("calibrate forget coils")
        if len(wanted) < len(STEPS):
            for step in sorted(wanted - set(passed)):
                face.say(f"This machine has no parts for the step {step}.")
        changed = False  # a step that has passed may have undone a later one
        for step in passed:
            if step not in wanted and not (
                step in needed and (changed or not passed[step]) and step in untried(link)
            ):
                continue
            face.say(heading(step))
            if step not in wanted:
                face.say("What you asked for builds on this step, which has not been tried.")
            if _STEPS[step](machine):
                machine.command(f"calibrate keep {step}")
                changed = True
        if "safety" in passed:
            machine.unlock()


def _choose_profile(machine: Machine) -> None:
    builder = machine.builder
    while machine.get("profile") == "none":
        builder.say("Switch the motor and coil supplies OFF: a profile starts to drive its pins.")
        text = "Which machine is this: cornell, corexy, or your own profile's name?"
        if name := builder.text("profile", text):
            try:
                machine.set_temporary({"profile": name})
            except Refusal as refusal:
                builder.say(f"Refused: {refusal.text}")
    for line in machine.attempt("calibrate wiring") or ():
        if line.startswith("wiring "):
            builder.say("Take care: " + line.removeprefix("wiring "))

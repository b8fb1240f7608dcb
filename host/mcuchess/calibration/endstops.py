"""The emergency stop and the endstops: which input each is on, and its polarity."""

from mcuchess.calibration.machine import Machine, inverted

_ENDS = {"x": ("beyond the a-file", "beyond the h-file"), "y": ("below rank 1", "above rank 8")}
_BUTTONS = ("button", "button_up", "button_down", "button_select", "button_back")


def safety(machine: Machine) -> bool:
    builder = machine.builder
    if "estop" not in machine.inputs():
        builder.say("There is no emergency stop: keep the supply's switch within reach.")
    elif builder.confirm("estop", "Is an emergency stop wired?"):
        _check(machine, "estop", "the emergency stop")
    else:
        machine.set_temporary({"estop_pin": "none"})
    return True


def switches(machine: Machine) -> bool:
    machine.forget_position()  # the carriage may have to be pushed off a switch
    if machine.has_switches:
        for axis, twin in ("x", "switch_y"), ("y", ""):
            end = _ENDS[axis][machine.homes_to_max(axis)]
            _check(machine, f"switch_{axis}", f"the {axis} switch ({end})", twin)
    for name in machine.inputs():
        if name.startswith("limit_"):
            _check(machine, name, f"the far switch on GPIO {_pin(machine, name).lstrip('!')}")
    return True


def _check(machine: Machine, name: str, label: str, twin: str = "") -> None:
    """Compare the input released and pressed; mend its polarity, or a swap with `twin`."""
    builder = machine.builder
    while True:
        builder.wait("release", f"Make sure that {label} is NOT pressed.", name)
        released = machine.inputs()
        builder.wait("hold", f"Hold {label} down.", name)
        pressed = machine.inputs()
        if (released[name], pressed[name]) == ("off", "on"):
            builder.wait("release", "That works. Release it.", name)
            return
        if released[name] != pressed[name]:
            _invert(machine, name)
        elif twin and released[twin] != pressed[twin]:
            machine.swap(f"{name}_pin", f"{twin}_pin")
        else:
            gpio = _pin(machine, name).lstrip("!")
            builder.say(f"Nothing changed: it must be wired from GPIO {gpio} to ground.")


def _pins(machine: Machine, name: str) -> tuple[str, list[str], int]:
    """The setting that has this input's pin, all its pins, and which of them it is."""
    key, at = ("limit_pins", int(name[-1]) - 1) if name.startswith("limit") else (f"{name}_pin", 0)
    return key, machine.get(key).replace(",", " ").split(), at


def _pin(machine: Machine, name: str) -> str:
    _, pins, at = _pins(machine, name)
    return pins[at]


def _invert(machine: Machine, name: str) -> None:
    key, pins, at = _pins(machine, name)
    sharing = [f"{each}_pin" for each in _BUTTONS if machine.get(f"{each}_pin") == pins[at]]
    pins[at] = inverted(pins[at])
    machine.set_temporary({key: " ".join(pins)} | dict.fromkeys(sharing, pins[at]))
    machine.builder.say(f"{key} is now {' '.join(pins)}. Once more, to be sure.")

"""Changes settings: all are checked, put into effect and stored, or none is.

A machine's values are not kept, so a change that bears on them reads them again. A change of its
figures reads only the groups that it needs, and the robot is tuned. Any other builds it anew.
"""

from base import chip, heap, placement, storage
from base.errors import Refused
from base.heap import FOR_ROBOT, FOR_SCHEMAS, make_room

from config.settings import COMMON_GROUPS, MACHINE_GROUPS, Sources, not_saved, parse, refuse_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from base.types import Values

    from config.current import Settings
    from config.settings import Row

_GANTRY = ("hardware",)
_GANTRY_AND_TABLE = ("hardware", "table")
_LIKELIEST_FIRST = _GANTRY_AND_TABLE + ("wiring", "drivers", "panel")
_MOVE_THE_TABLE = ("x", "y", "origin", "scale", "skew")  # the first words of those of the gantry


def change(
    settings: Settings, texts: Mapping[str, str | None], store: bool = True, restarts: bool = False
) -> None:
    """Give each key its text, or with None its usual value; without `store`, until next boot.

    If the caller `restarts` a fragmented heap, a machine that does not fit now is only stored.
    """
    before = settings.values
    same_machine = before["profile"] != "none" and "profile" not in texts
    if not (same_machine and _bears_on_machine(before, texts) and placement.reserve_low()):
        heap.collect_often(True)
        if "profile" in texts:
            make_room()
        _change(settings, texts, store, restarts)
        return
    try:
        _change(settings, texts, store, restarts)
        return
    except Refused as error:
        placement.release_low({})
        refusal = placement.reallocate(error)  # it outlasts the command
    except MemoryError:
        if not placement.low_reserved():
            raise
        refusal = None  # nothing has changed yet
    if refusal:
        raise refusal
    placement.release_low({})
    _change(settings, texts, store, restarts)


def _change(
    settings: Settings, texts: Mapping[str, str | None], store: bool, restarts: bool
) -> None:
    sources, before = Sources(settings.overrides), settings.values
    sources.holds_schemas = roomy = placement.low_reserved()
    try:
        with heap.TemporaryImports():
            old, values, keys, scope = _prepare(settings, sources, texts, store)
    except MemoryError:
        if roomy:
            raise
        make_room()  # a command's reserve was not enough, and nothing has changed yet
        sources = Sources(settings.overrides)
        with heap.TemporaryImports():
            old, values, keys, scope = _prepare(settings, sources, texts, store)
    machine, rebuild = bool(scope), scope == MACHINE_GROUPS
    notes = []
    if machine and values["profile"] != "none":
        with heap.TemporaryImports():  # in the room that the schemas have left
            notes = _review(values, {} if "profile" in keys else old, store)
    if "table" in scope and not roomy:  # it is laid anew
        make_room(FOR_ROBOT if before["profile"] == "none" else FOR_SCHEMAS)
    try:
        settings.apply(values, keys, rebuild)
        heap.collect_often(True)
        if store:
            _save(sources)
    except Exception as error:
        # An ESP32 may have no RAM left for machine code, which a boot loads before all else.
        left_to_boot = restarts and machine and isinstance(error, MemoryError)
        if settings.values is not before or (machine and not rebuild):
            lost = {"profile": "none"} if machine and not old else {}
            try:
                settings.apply(before | (old or lost), keys, rebuild)
            except MemoryError:  # nor does the old machine fit now; its pins have been let go
                if not left_to_boot:
                    raise
        if not left_to_boot:
            raise error
        _save(sources)
        heap.fragmented = True
    finally:
        in_force, settings.values = settings.values, before  # which stays where it is in the heap
        for key in before:
            before[key] = in_force[key]
    for note in notes:
        settings.report(note)
    if settings.overrides != sources.overrides:
        settings.overrides = sources.overrides
    if "eval" in keys and values["eval"] == "network" and heap.free_correction:
        heap.fragmented = True  # an ESP32 has room for it in one piece only at boot
    if "profile" in keys and values["profile"] == "none":
        storage.remove("pins")  # so that boot.py drives no pin either


def _prepare(
    settings: Settings, sources: Sources, texts: Mapping[str, str | None], store: bool
) -> tuple[Values, Values, list[str], tuple[str, ...]]:
    """The machine's old values; all the new ones, checked; the keys that change; and, if the
    machine does, the groups that were read."""
    before = settings.values
    scope = _scope(sources, before, texts)
    old = _in_force(sources, scope) if before["profile"] != "none" else {}
    if scope != MACHINE_GROUPS and old and not old["gantry"]:
        scope, old = MACHINE_GROUPS, _in_force(sources, MACHINE_GROUPS)
    values = before | old
    keys, groups = _enter_all(sources, before, values, texts, store)

    if "profile" in keys:
        values = {key: values[key] for key in before}
    # A new CPU clock would change the frequency of the robot's PWM.
    machine = "profile" in keys or "cpu_mhz" in keys or any(g in MACHINE_GROUPS for g in groups)
    if values["profile"] != "none" and (machine or any(key.startswith("uart") for key in keys)):
        moves_home = old and scope != MACHINE_GROUPS and _moves_home(old, values)
        if moves_home:
            old = _in_force(Sources(settings.overrides), MACHINE_GROUPS)
        if "profile" in keys or moves_home or not old:
            scope = MACHINE_GROUPS
            values.update(sources.machine_values())
        elif "speed" in texts or "acceleration" in texts:  # the profile's travel depends on them
            for key in ("travel_speed", "travel_acceleration"):
                group, row = sources.find(key, False, _GANTRY)
                values[key] = parse(row, sources.text(group, row)[0])
        groups = [group for group in groups if group in COMMON_GROUPS] + list(scope)
    _check(sources, groups, values, texts)
    return old, values, keys, scope if machine else ()


def _bears_on_machine(common: Values, texts: Mapping[str, object]) -> bool:
    return any(
        [key not in common or key in ("profile", "cpu_mhz") or "uart" in key for key in texts]
    )


def _scope(sources: Sources, common: Values, texts: Mapping[str, object]) -> tuple[str, ...]:
    """The machine's groups that have to be read."""
    if not _bears_on_machine(common, texts):
        return ()
    if common["profile"] == "none" or any([key in common for key in texts]):
        return MACHINE_GROUPS
    scope: tuple[str, ...] = _GANTRY
    for key in texts:
        group, row = sources.find(key, True, _LIKELIEST_FIRST)
        if (group == "table" and key != "sensors") or key.split("_")[0] in _MOVE_THE_TABLE:
            scope = _GANTRY_AND_TABLE
        elif group != "hardware" or not isinstance(row[2][0], (int, float)):
            return MACHINE_GROUPS
    return scope


def _in_force(sources: Sources, scope: tuple[str, ...]) -> Values:
    try:
        return sources.machine_values(scope) if scope else {}
    except Refused:  # its file has been spoilt since the boot; another profile may still be chosen
        return {}


def _moves_home(old: Values, values: Values) -> bool:
    """Whether home is now at another corner, which gives the motors' steps another meaning."""
    from motion.geometry import span

    return any([(span(old, axis) > 0) != (span(values, axis) > 0) for axis in "xy"])


def _enter_all(
    sources: Sources, common: Values, values: Values, texts: Mapping[str, str | None], store: bool
) -> tuple[list[str], list[str]]:
    """Put the texts among the sources, and their values in `values`; gives what has changed."""
    keys, groups = [], []
    # The profile goes first, as it decides where the machine's keys belong.
    for key in sorted(texts, key=lambda key: key != "profile"):
        group, row = sources.find(key, False, COMMON_GROUPS if key in common else _LIKELIEST_FIRST)
        _enter(sources, group, row, texts[key], store)
        value = parse(row, sources.text(group, row)[0])
        if key not in values or value != values[key]:
            values[key] = value
            keys.append(key)
            if group not in groups:
                groups.append(group)
    return keys, groups


def _check(
    sources: Sources, groups: list[str], values: Values, texts: Mapping[str, str | None]
) -> None:
    sources.check(groups, values)
    for key, text in texts.items():
        if text is not None and key.endswith(("_pin", "_pins")) and key in values:
            from config import pincheck

            refuse_first(pincheck.named_faults(key, values))


def _review(values: Values, old: Values, stored: bool) -> list[str]:
    """Refuse what the carriage could not reach; give notes on new wiring, and on speeds."""
    notes: list[str] = []
    if "square_mm" in values:
        with heap.TemporaryImports():
            from config import reach

            # What is not stored yet has been measured, and is judged as a profile's file is.
            refuse_first(reach.faults(values, old if stored else {}))
    if "sensor_data_pins" in values:
        with heap.TemporaryImports():
            from config import cautions

            known = cautions.find(old) if old else []
            for caution in cautions.find(values):
                if caution not in known:
                    notes.append("note wiring " + caution[1])
    from motion.speeds import shortfalls

    said = shortfalls(old, chip.wired_as()) if old else []
    notes += [each for each in shortfalls(values, chip.wired_as()) if each not in said]
    if old and old["travel_speed"] != values["travel_speed"] == "auto":
        notes.append(
            "note speed every move now keeps to speed and acceleration; "
            "travel_speed was %g, and can be set again" % old["travel_speed"]
        )
    return notes


def _enter(sources: Sources, group: str, row: Row, text: str | None, store: bool) -> None:
    key = row[0]
    sources.overrides.pop(key, None)
    target = sources.user(group) if store else sources.overrides
    if text is None:
        target.pop(key, None)
    else:
        value = parse(row, text)
        same_word = isinstance(value, str) and value.lower() == text.lower()
        target[key] = str(value) if same_word else text.lower() if isinstance(value, bool) else text


def _save(sources: Sources) -> None:
    try:
        sources.save()
    except OSError as error:
        raise not_saved(error)

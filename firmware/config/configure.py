"""Changes settings: all are checked, put into effect and stored, or none is."""

from base import chip, heap, storage
from base.errors import Refused
from base.heap import FOR_ROBOT, FOR_SCHEMAS, Borrowed, make_room
from motion.facts import TRAVEL_FOLLOWS_SPEED

from config.facts import SETTINGS_NOT_SAVED, WIRING_NOTE
from config.settings import COMMON_GROUPS, MACHINE_GROUPS, Sources, parse, refuse_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from base.types import Values

    from config.current import Settings
    from config.settings import Row


def change(
    settings: Settings, texts: Mapping[str, str | None], store: bool = True, restarts: bool = False
) -> None:
    """Give each key its text, or with None its usual value; without `store`, until next boot.

    If the caller `restarts` a crowded heap, a machine that does not fit now is only stored.
    """
    sources, before = Sources(settings.overrides), settings.values
    old = _machine_in_force(sources, before, texts)
    values = before | old
    keys, groups = [], []  # that change
    # The profile goes first, as it decides where the machine's keys belong.
    for key in sorted(texts, key=lambda key: key != "profile"):
        group, row = sources.find(key)
        _enter(sources, group, row, texts[key], store)
        value = parse(row, sources.text(group, row)[0])
        if key not in values or value != values[key]:
            values[key] = value
            keys.append(key)
            if group not in groups:
                groups.append(group)

    if "profile" in keys:
        values = {key: values[key] for key in before}
    # A new CPU clock would change the frequency of the robot's PWM.
    machine = "profile" in keys or "cpu_mhz" in keys or any(g in MACHINE_GROUPS for g in groups)
    if values["profile"] != "none" and (machine or any(key.startswith("uart") for key in keys)):
        # These two decide whether the profile's travel applies.
        if "profile" in keys or not old or "speed" in texts or "acceleration" in texts:
            values.update(sources.machine_values())
        groups = [group for group in groups if group in COMMON_GROUPS] + list(MACHINE_GROUPS)
    sources.check(groups, values)
    for key, text in texts.items():
        if text is not None and key.endswith(("_pin", "_pins")) and key in values:
            from config import pincheck

            refuse_first(pincheck.named_faults(key, values))

    if machine:
        make_room(FOR_ROBOT if before["profile"] == "none" else FOR_SCHEMAS)
        if values["profile"] != "none":
            _review(settings, values, {} if "profile" in keys else old)
    try:
        settings.apply(values, keys, machine)
        if store:
            _save(sources)
    except Exception as error:
        # An ESP32 may have no RAM left for machine code, which a boot loads before all else.
        left_to_boot = restarts and machine and isinstance(error, MemoryError)
        if settings.values is not before:
            lost = {"profile": "none"} if machine and not old else {}
            try:
                settings.apply(before | (old or lost), keys, machine)
            except MemoryError:  # nor does the old machine fit now; its pins have been let go
                if not left_to_boot:
                    raise
        if not left_to_boot:
            raise error
        _save(sources)
        heap.crowded = True
    finally:
        settings.values = {key: settings.values[key] for key in before}
    settings.overrides = sources.overrides
    if "eval" in keys and values["eval"] == "network" and heap.correction:
        heap.crowded = True  # an ESP32 has room for it in one piece only at boot
    if values["profile"] == "none" and before["profile"] != "none":
        storage.remove("pins")  # so that boot.py drives no pin either


def _machine_in_force(sources: Sources, common: Values, texts: Mapping[str, object]) -> Values:
    """The machine's values are not kept, so a change that bears on them reads them again."""
    plain = [key in common and key not in ("profile", "cpu_mhz") for key in texts]
    if common["profile"] == "none" or (all(plain) and not any("uart" in key for key in texts)):
        return {}
    try:
        return Sources(sources.overrides).machine_values()
    except Refused:  # its file has been spoilt since the boot; another profile may still be chosen
        return {}


def _review(settings: Settings, values: Values, old: Values) -> None:
    """Refuse what the carriage could not reach; say what new wiring needs, and what is too fast."""
    with Borrowed():
        from config import cautions, reach

        refuse_first(reach.faults(values, old))
        known = cautions.find(old) if old else []
        for caution in cautions.find(values):
            if caution not in known:
                settings.report(WIRING_NOTE, Refused(*caution))
    with Borrowed():
        from motion.speeds import shortfalls

        said = shortfalls(old, chip.wired_as()) if old else []
        for shortfall in shortfalls(values, chip.wired_as()):
            if shortfall not in said:
                settings.report(*shortfall)
    if old and old["travel_speed"] != values["travel_speed"] == "auto":
        settings.report(TRAVEL_FOLLOWS_SPEED, old["travel_speed"])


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
        raise Refused(SETTINGS_NOT_SAVED, error)

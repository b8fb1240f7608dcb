"""A change of settings that bears on the machine.

A machine's values are not kept, so they are read again. A change of its figures reads only the
groups that it needs, and the robot is tuned. Any other builds it anew.
"""

from base import chip, heap, placement, storage
from base.errors import Refused
from base.heap import FOR_ROBOT, FOR_SCHEMAS

from config.change import Change
from config.settings import COMMON_GROUPS, MACHINE_GROUPS, Sources, parse, refuse_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from base.types import Values

    from config.current import Settings

_GANTRY = ("hardware",)
_GANTRY_AND_TABLE = ("hardware", "table")
_LIKELIEST_FIRST = _GANTRY_AND_TABLE + tuple(
    g for g in MACHINE_GROUPS if g not in _GANTRY_AND_TABLE
)
_MOVE_THE_TABLE = ("x", "y", "origin", "scale", "skew")  # the first words of those of the gantry
_FOR_TUNING = 46 * 1024  # with the schemas of the gantry and the table loaded throughout
_PLENTY = 2 * FOR_ROBOT


def make(
    settings: Settings, texts: Mapping[str, str | None], store: bool, restarts: bool, placed: int
) -> None:
    """`placed` is the size of the block that base/placement.py has made room in, if it has."""
    if not placed:
        heap.collect_often(True)
    change, refusal = MachineChange(settings, texts, store), None
    change.restarts = restarts
    sources, plenty = change.sources, not placed and heap.free() > _PLENTY
    sources.roomy, sources.holds_schemas = plenty or placed > 0, plenty or placed >= _FOR_TUNING
    sources.checked = settings.values["profile"]
    try:
        if placed:  # for the checks, and again for the parts
            from motion import geometry, speeds  # noqa: F401
            from table import drops  # noqa: F401
        with heap.TemporaryImports():
            scope = change.groups_to_read()
            if scope != MACHINE_GROUPS:
                change.prepare(scope)
        if scope == MACHINE_GROUPS:
            sources.holds_schemas = plenty  # they would not all fit in the table's block
            placement.keep_compact(placed)
            with heap.TemporaryImports():
                change.prepare(scope)
        with heap.TemporaryImports():  # in the room that the schemas have left
            change.review()
        change.make_room()
        change.commit()
        change.finish()
    except Refused as error:
        placement.release_low({})
        refusal = placement.reallocate(error)  # it outlasts the command
    if refusal:
        raise refusal


class MachineChange(Change):
    restarts: bool  # a boot may finish it
    old: Values  # the machine's, if there is one
    scope: tuple[str, ...]  # the machine's groups that were read, if it changes
    notes: list[str]

    def prepare(self, scope: tuple[str, ...]) -> None:
        """Find the old values and the new ones, and check those."""
        sources, before, keys = self.sources, self.before, self.keys
        heap.collect()  # or the values would lie all over the block, and leave their dict no room
        old = _in_force(sources, scope) if before["profile"] != "none" else {}
        if scope != MACHINE_GROUPS and old and not old["gantry"]:
            scope, old = MACHINE_GROUPS, _in_force(sources, MACHINE_GROUPS)
        self.values.update(old)
        self.enter(_LIKELIEST_FIRST)
        if "profile" in keys:
            self.values = {key: self.values[key] for key in before}

        values, groups = self.values, self.groups
        # A new CPU clock would change the frequency of the robot's PWM.
        changes = "profile" in keys or "cpu_mhz" in keys or any(g in MACHINE_GROUPS for g in groups)
        if values["profile"] != "none" and (changes or any(k.startswith("uart") for k in keys)):
            moves_home = old and scope != MACHINE_GROUPS and _moves_home(old, values)
            if moves_home:
                old = _in_force(Sources(self.settings.overrides), MACHINE_GROUPS)
            if "profile" in keys or moves_home or not old:
                scope = MACHINE_GROUPS
                values.update(sources.machine_values())
            elif "speed" in self.texts or "acceleration" in self.texts:
                for key in ("travel_speed", "travel_acceleration"):  # the profile's give way
                    group, row = sources.find(key, False, _GANTRY)
                    values[key] = parse(row, sources.text(group, row)[0])
            groups = [group for group in groups if group in COMMON_GROUPS] + list(scope)
        self.old, self.scope = old, scope if changes else ()
        self.rebuild = self.scope == MACHINE_GROUPS

        sources.check(groups, values)
        for key, text in self.texts.items():
            if text is not None and key.endswith(("_pin", "_pins")) and key in values:
                from config import pincheck

                refuse_first(pincheck.named_faults(key, values))

    def groups_to_read(self) -> tuple[str, ...]:
        if self.before["profile"] == "none" or any([key in self.before for key in self.texts]):
            return MACHINE_GROUPS
        self.sources.profile_file()  # which takes much room, so before any schema is loaded
        heap.collect()  # so that the schemas lie close together
        scope: tuple[str, ...] = _GANTRY
        for key in self.texts:
            group, row = self.sources.find(key, True, _LIKELIEST_FIRST)
            if (group == "table" and key != "sensors") or key.split("_")[0] in _MOVE_THE_TABLE:
                scope = _GANTRY_AND_TABLE
            elif group != "hardware" or not isinstance(row[2][0], (int, float)):
                return MACHINE_GROUPS
        return scope

    def review(self) -> None:
        """Refuse what the carriage could not reach; make notes on new wiring, and on speeds."""
        values, old = self.values, {} if "profile" in self.keys else self.old
        self.notes = notes = []
        if not self.scope or values["profile"] == "none":
            return
        if "square_mm" in values:
            with heap.TemporaryImports():
                from config import reach

                # What is not stored yet has been measured, and is judged as a profile's file is.
                refuse_first(reach.faults(values, old if self.store else {}))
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

    def make_room(self) -> None:
        """For laying the table anew."""
        self.sources.profile_texts = None
        if "table" in self.scope and not placement.low_reserved():
            heap.make_room(FOR_ROBOT if self.before["profile"] == "none" else FOR_SCHEMAS)

    def roll_back(self, error: Exception) -> bool:
        placement.end()
        heap.collect_often(True)
        machine = bool(self.scope)
        # An ESP32 may have no RAM left for machine code, which a boot loads before all else.
        left_to_boot = self.restarts and machine and isinstance(error, MemoryError)
        if self.settings.values is not self.before or (machine and not self.rebuild):
            lost = {"profile": "none"} if machine and not self.old else {}
            try:
                self.settings.apply(self.before | (self.old or lost), self.keys, self.rebuild)
            except MemoryError:  # nor does the old machine fit now; its pins have been let go
                if not left_to_boot:
                    raise
        if left_to_boot:
            self.save()
            heap.fragmented = True
        return not left_to_boot

    def finish(self) -> None:
        settings, low = self.settings, placement.reallocate
        if settings.overrides is self.sources.overrides:
            settings.overrides = {key: low(text) for key, text in settings.overrides.items()}
        for note in self.notes:
            settings.report(note)
        if "profile" in self.keys and self.values["profile"] == "none":
            storage.remove("pins")  # so that boot.py drives no pin either


def _in_force(sources: Sources, scope: tuple[str, ...]) -> Values:
    try:
        return sources.machine_values(scope)
    except Refused:  # its file has been spoilt since the boot; another profile may still be chosen
        return {}


def _moves_home(old: Values, values: Values) -> bool:
    """Whether home is now at another corner, which gives the motors' steps another meaning."""
    from motion.geometry import span

    return any([(span(old, axis) > 0) != (span(values, axis) > 0) for axis in "xy"])

"""Where each setting's value comes from: `use`, the user's stored text, the profile, the default.

This module and the schemas are loaded only to read or change them.
"""

from base import storage
from base.arguments import choice, decimal, integer
from base.errors import Refused
from base.heap import FOR_SCHEMA, TemporaryImports, collect_often, make_room, module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator
    from typing import Protocol

    from base.types import Json, Values

    Row = tuple[str, str, Json, str]  # key, default, rule, help: schema/ explains them

    class Schema(Protocol):
        SETTINGS: tuple[Row, ...]

        def faults(self, values: Values) -> Iterable["Fault"]: ...


VERSION = 1
COMMON_GROUPS = ("play", "collected")
# Of these, the user's values are kept apart for each profile.
MACHINE_GROUPS = ("wiring", "hardware", "drivers", "table", "panel")
_CHECKED_GROUPS = ("play",) + MACHINE_GROUPS
_ALL_GROUPS = COMMON_GROUPS + MACHINE_GROUPS
_REQUIRED = "kinematics steps_per_mm_a steps_per_mm_b square_mm x_min x_max y_min y_max"


class Fault(ValueError):
    """`Fault(key, text)`: values contradict each other or the chip; that key is most to blame."""


class Sources:
    """The texts that the settings are read from."""

    def __init__(self, overrides: dict[str, str]) -> None:
        self.overrides = dict(overrides)
        record = storage.load("settings")
        self.readable = record is not None and record[0] == VERSION and _is_valid(record[1])
        self._stored = record[1] if record and self.readable else {"common": {}, "profiles": {}}
        # A record without this list is from before any key was required, so all its machines ran.
        self._stored.setdefault("assumed", list(self._stored["profiles"]))
        self.profile_texts: dict[str, str] | None = None
        self._profile_read = ""
        self.roomy = False  # room has been made for any one schema
        self.holds_schemas = False  # there is room for them all
        self.checked = ""  # the profile in force, whose file has been read before

    def profile(self) -> str:
        return self.overrides.get("profile") or self.user("play").get("profile", "none")

    def groups(self) -> tuple[str, ...]:
        return COMMON_GROUPS + (() if self.profile() == "none" else MACHINE_GROUPS)

    def user(self, group: str) -> dict[str, str]:
        """The stored texts among which this group's are; changes to it are kept by `save`."""
        if group in MACHINE_GROUPS:
            return self._stored["profiles"].setdefault(self.profile(), {})  # type: ignore[no-any-return]
        return self._stored["common"]  # type: ignore[no-any-return]

    def forget(self, key: str) -> bool:
        """Drop a key from every profile's stored texts; says whether any had it."""
        return any([texts.pop(key, None) for texts in self._stored["profiles"].values()])

    def text(self, group: str, row: Row) -> tuple[str, str]:
        """A setting's text and where it is from."""
        key = row[0]
        if key in self.overrides:
            return self.overrides[key], "temporary"
        if key in self.user(group):
            return self.user(group)[key], "user"
        if group in MACHINE_GROUPS and key in self.profile_file():
            if not (key.startswith("travel_") and self._has_own_speed()):
                return self.profile_file()[key], "profile"
        return row[1], "default"

    def _has_own_speed(self) -> bool:
        """An owner who has tuned the machine is not overruled by its profile's faster travel."""
        own, usual = self.user("hardware"), self.profile_file()
        return any([key in own and own[key] != usual.get(key) for key in ("speed", "acceleration")])

    def profile_file(self) -> dict[str, str]:
        if self.profile_texts is None or self._profile_read != self.profile():
            self._make_room()
            with TemporaryImports():
                from config import profiles

                self.profile_texts = profiles.read(self.profile(), self.profile() == self.checked)
                self._profile_read = self.profile()
        return self.profile_texts

    def machine_values(self, groups: tuple[str, ...] = MACHINE_GROUPS) -> Values:
        """The settings of the profile's machine, parsed."""
        values, texts = {}, self._machine_texts()
        for group in groups:
            for row in self.schema(group).SETTINGS:
                values[row[0]] = parse(row, texts.get(row[0], row[1]))
        for key in self.profile_file() if groups == MACHINE_GROUPS else ():
            if key not in values:
                raise Refused(
                    "setting", "profile %s has an unknown key, %s" % (self.profile(), key)
                )
        return values

    def _machine_texts(self) -> dict[str, str]:
        """All that `text` would give, but for the defaults."""
        texts = self.profile_file().copy()
        if self._has_own_speed():
            texts.pop("travel_speed", None)
            texts.pop("travel_acceleration", None)
        texts.update(self.user("hardware"))
        texts.update(self.overrides)
        return texts

    def rows(self, groups: tuple[str, ...]) -> Iterator[tuple[str, Row]]:
        """Each (group, row), with one schema loaded at a time."""
        for group in groups:
            for row in self.schema(group).SETTINGS:
                yield group, row

    def schema(self, group: str) -> Schema:
        name = "config.schema." + group
        if self.holds_schemas:
            return module(name)  # type: ignore[no-any-return]
        if group in MACHINE_GROUPS:
            self._make_room()
        with TemporaryImports():
            return module(name)  # type: ignore[no-any-return]

    def _make_room(self) -> None:
        """For a profile's file or a machine's schema; a command's reserve may not hold either."""
        if not self.roomy:
            collect_often(True)
            make_room(FOR_SCHEMA)

    def find(
        self, key: str, any_profile: bool = False, among: tuple[str, ...] = _ALL_GROUPS
    ) -> tuple[str, Row]:
        for group in among:
            for row in self.schema(group).SETTINGS:
                if row[0] == key:
                    if not (any_profile or group in self.groups()):
                        raise Refused(
                            "setting", "%s belongs to a machine: `set profile` first" % key
                        )
                    return group, row
        raise Refused("setting", "there is no setting %s; `settings` lists them" % key)

    def check(self, groups: Iterable[str], values: Values) -> None:
        """Refuse values that contradict each other, or that stand in for what must be given."""
        if "gantry" in values and self.profile() not in self._stored["assumed"]:
            if missing := missing_required(values, self._machine_texts()):
                raise Refused(
                    "setting",
                    "profile %s must give %s: no default can know them"
                    % (self.profile(), ", ".join(missing)),
                )
        for group in groups:
            if group in _CHECKED_GROUPS:
                with TemporaryImports():
                    refuse_first(self.schema(group).faults(values))

    def save(self) -> None:
        storage.save("settings", VERSION, self._stored)


def missing_required(values: Values, given: Container[str]) -> list[str]:
    """The keys that this machine lacks, and for which no default can be right."""
    return [key for key in _REQUIRED.split() if values["gantry"] and key not in given]


def not_saved(error: OSError) -> Refused:
    return Refused("storage", "the settings could not be saved (%r); is the flash full?" % error)


def refuse_first(faults: Iterable[Fault]) -> None:
    for fault in faults:
        raise Refused("setting", fault.args[1])


def one_key(args: str) -> str:
    if len(args.split()) != 1:
        raise Refused("argument", "give one key; `settings` lists them")
    return args.lower()


def parse(row: Row, text: str) -> Json:
    key, rule = row[0], row[2]
    if isinstance(rule, str):
        chosen = choice(text, rule, key, "setting")
        return chosen == "on" if rule == "on|off" else chosen
    if callable(rule[0]):
        try:
            return rule[0](text)
        except ValueError as error:
            raise Refused("setting", "%s: %s" % (key, error))
    word = rule[2:]
    if word and text.lower() in word:
        return text.lower()
    name = "%s, if not %s," % (key, word[0]) if word else key
    if isinstance(rule[0], int) and isinstance(rule[1], int):
        return integer(text, rule[0], rule[1], name, "setting")
    if "," in text:
        whole, _, rest = text.partition(",")
        if len(rest) == 3 and whole.strip("+-0"):  # decimals, or thousands?
            raise Refused(
                "setting",
                "%s: that comma could mean %s or %s; write one of those"
                % (key, whole + "." + rest, whole + rest),
            )
        text = whole + "." + rest
    return decimal(text, rule[0], rule[1], name, "setting")


def _is_valid(stored: Json) -> bool:
    """Whether a record holds texts by key, for all profiles and for each, as `save` leaves it."""
    try:
        tables = [stored["common"]] + list(stored["profiles"].values())
        tables.append({name: name for name in stored.get("assumed", ())})
        return all(isinstance(text, str) for texts in tables for text in texts.values())
    except (AttributeError, KeyError, TypeError):
        return False

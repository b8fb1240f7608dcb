"""One change of settings. machine_change.py adds what it takes if they bear on the machine."""

from base import heap

from config.settings import COMMON_GROUPS, Sources, not_saved, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from base.types import Values

    from config.current import Settings


class Change:
    def __init__(self, settings: Settings, texts: Mapping[str, str | None], store: bool) -> None:
        self.settings, self.texts, self.store = settings, texts, store
        self.sources = Sources(settings.overrides)
        self.before = settings.values
        self.values: Values = self.before.copy()  # the new ones
        self.keys: list[str] = []  # whose values change
        self.groups: list[str] = []  # and theirs
        self.rebuild = False  # the robot is built anew

    def make(self) -> None:
        self.enter(COMMON_GROUPS)
        self.commit()

    def enter(self, others: tuple[str, ...]) -> None:
        """Put the texts among the sources, and parse them. Keys not in force are in `others`."""
        sources, values = self.sources, self.values
        # The profile goes first, as it decides where the machine's keys belong.
        for key in sorted(self.texts, key=lambda key: key != "profile"):
            group, row = sources.find(key, False, COMMON_GROUPS if key in self.before else others)
            sources.overrides.pop(key, None)
            target, text = sources.user(group) if self.store else sources.overrides, self.texts[key]
            if text is None:
                target.pop(key, None)
            else:
                value = parse(row, text)
                same_word = isinstance(value, str) and value.lower() == text.lower()
                target[key] = value if same_word else text.lower() if type(value) is bool else text
            value = parse(row, sources.text(group, row)[0])
            if key not in values or value != values[key]:
                values[key] = value
                self.keys.append(key)
                if group not in self.groups:
                    self.groups.append(group)

    def commit(self) -> None:
        settings, before = self.settings, self.before
        try:
            settings.apply(self.values, self.keys, self.rebuild)
            self.save()
        except Exception as error:
            if self.roll_back(error):
                raise error
        finally:
            in_force, settings.values = (
                settings.values,
                before,
            )  # which stays where it is in the heap
            for key in before:
                before[key] = in_force[key]
        if settings.overrides != self.sources.overrides:
            settings.overrides = self.sources.overrides
        if "eval" in self.keys and before["eval"] == "network" and heap.free_correction:
            heap.fragmented = True  # an ESP32 has room for it in one piece only at boot

    def save(self) -> None:
        try:
            if self.store:
                self.sources.save()
        except OSError as error:
            raise not_saved(error)

    def roll_back(self, error: Exception) -> bool:
        """Put the old values in force again. False if the change stands after all."""
        if self.settings.values is not self.before:
            self.settings.apply(self.before, self.keys, False)
        return True

"""Changes settings: all are checked, put into effect and stored, or none is."""

from base import heap

from config.change import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from config.current import Settings


def change(
    settings: Settings, texts: Mapping[str, str | None], store: bool = True, restarts: bool = False
) -> None:
    """Give each key its text, or with None its usual value; without `store`, until next boot.

    If the caller `restarts` a fragmented heap, a machine that does not fit now is only stored.
    """
    common = settings.values
    machine = any([k not in common or k in ("profile", "cpu_mhz") or "uart" in k for k in texts])
    for first_try in (True, False):
        try:
            if machine:
                from base import placement

                try:
                    placed = placement.reserve_low(common["profile"], texts) if first_try else 0
                    from config import machine_change

                    machine_change.make(settings, texts, store, restarts, placed)
                finally:
                    placement.end()
            else:
                Change(settings, texts, store).make()
            return
        except MemoryError:  # nothing has changed
            if not first_try:
                raise
        heap.make_room()

"""A change of mode is a soft reset that the client does not see.

Only a reset gives back an ESP32's native code, and only a reset leaves a heap in one piece for
the next mode's network. What must not be lost on the way (the lines that wait, echo, a lease,
the carriage's position) goes through a record in flash. The saved game is not touched until the new
one starts, so a power cut in between boots into the old game.
"""

from binascii import hexlify

from base import chip, storage
from base.errors import Refused
from micropython import const

from assembly.handover import VERSION
from assembly.parts import uart_wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json, Task
    from config.current import Settings
    from play.controller import GameController
    from protocol.link import Link
    from protocol.links import Links

_QUIET_MS = const(100)  # the console reads 640 bytes in this time, which empties the UART's buffer
_TRIES = const(8)


def into(mode_name: str, links: Links, settings: Settings, controller: GameController) -> Task:
    """Reset, and start a game of that mode, or with none go on. Ends only by raising.

    The reset empties a UART's buffer, though not USB's. So what the UART has is read into the
    record, and if more comes while that is written, it is written again.
    """
    uart = links.all[-1].uart
    for _ in range(_TRIES):
        if uart:
            storage.remove("restart")  # a `halt` may end this task
            yield _QUIET_MS
        record = {
            "mode": mode_name,
            "overrides": settings.overrides,
            "uart": uart_wiring(settings.values) if uart else None,
            "links": [_state(link) for link in links.all],
            "sender": links.all.index(links.sender) if links.sender else -1,  # else the menu
            "robot": controller.table_record(True),
            "layout": controller.mode.layout().decode(),
            "kit": controller.mode.kit,
            "lease": _lease(links, controller),
        }
        try:
            storage.save("restart", VERSION, record)
        except OSError as error:
            raise Refused("storage", "the mode cannot change (%r); is the flash full?" % error)
        if uart:
            uart.flush()
        if not (uart and uart.any()):
            break
    controller.robot.close()
    chip.soft_reset()


def _lease(links: Links, controller: GameController) -> Json:
    """All that ends with it. A chess app's, which has no time limit, ends with the app's link."""
    lease, holders = controller.lease, [link.leases for link in links.all]
    return lease and lease[0] and [lease, holders, controller.trial, controller.game.borrowed]


def _state(link: Link) -> Json:
    texts = [hexlify(link.typed).decode(), hexlify(link.waiting).decode()]
    return texts + [link.echo, link.watching, link.excess, link.dropped, link.stops]

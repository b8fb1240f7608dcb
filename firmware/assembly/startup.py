"""From reset to the banner. No stored file, however wrong, keeps the console from starting."""

from binascii import unhexlify

from base import heap, storage, version
from base.errors import Refused
from base.events import GAME_DAMAGED, UNASKED_FAULT
from base.heap import FOR_FIRST_COMMAND, RESERVE, TemporaryImports, module
from play.controller import GAME_VERSION

from assembly.parts import Parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Json
    from config.current import Settings
    from panel.panel import Panel
    from play.controller import GameController
    from play.mode import Mode
    from protocol.links import Links

    Notes = list[tuple[str, int]]  # lines and their events, for after the banner

_DAMAGED = " damaged, or from a later version; "
_TOO_SMALL = "this board's heap is too small for that"  # and then for reading this from flash
_NO_UART = "there is no second link"
_NO_ROBOT = "using profile none"


def run(links: Links, settings: Settings, controller: GameController) -> None:
    notes: Notes = []
    parts = Parts(links, settings, controller)
    handed, storage.handed_over = storage.handed_over, None
    storage.on_full = controller.make_room_in_flash
    links.booting = not handed
    if handed:
        settings.overrides = handed["overrides"]
    with TemporaryImports():
        common = _read_settings(settings, notes)
    parts.set_cpu()
    _try(notes, lambda: parts.open_uart(handed and handed["uart"]), _NO_UART)

    saved = storage.load("game")
    if storage.exists("game") and not (saved and saved[0] == GAME_VERSION and _is_valid(saved[1])):
        notes.append(
            ("note storage the saved game is" + _DAMAGED + "this is a new one", GAME_DAMAGED)
        )
        saved = None
    controller.saved_table = handed["robot"] if handed else saved and saved[1]["robot"]
    was_known = settings.values["profile"] != "none" or (storage.exists("game") and not saved)
    if was_known and not controller.saved_table:
        controller.saved_table = ["", {}]  # a table whose record is gone
    if settings.values["profile"] != "none" and heap.reserved_buffers:
        _try([], lambda: _fit_parts(settings), _NO_ROBOT)  # the boot goes on without it
    heap.collect()
    if not _try(notes, parts.build_robot, _NO_ROBOT):
        settings.values["profile"] = settings.overrides["profile"] = "none"
    settings.values = {key: settings.values[key] for key in common}
    if heap.small:
        _try([], _make_way_for_commands, _NO_ROBOT)

    def begin(name: str) -> None:
        controller.begin(_create_mode(name, links, settings))
        parts.reset_clock()

    def go_on(record: Json, moves: bytes) -> None:
        begin(record["mode"])
        from assembly import resume

        resume.replay(controller.game, controller.mode, record, moves)

    switching = handed and handed["mode"]
    switched = switching and _try(notes, lambda: begin(handed["mode"]), "the game stays")
    refusal = None
    if switching and not switched:  # its note is the command's closing line instead
        refusal = Refused(*notes.pop()[0].split(" ", 2)[1:])
    if not (switched or (saved and _try(notes, lambda: go_on(*saved[1:]), "this is a new game"))):
        begin("chess")

    if handed:
        _take_up_links(links, handed)
        if handed["lease"]:
            lease, holders, controller.trial, controller.game.borrowed = handed["lease"]
            controller.lease = lease[0], controller.mode.sides if switched else lease[1], lease[2]
            for link, holds in zip(links.all, holders):
                link.leases = holds
        layout, kit = handed["layout"].encode(), handed["kit"]
    else:
        links.report("ready " + version.describe(controller.profile, controller.mode.name))
        layout, kit = controller.mode.layout(), controller.mode.kit
    links.booting = False  # `state` repeats what the robot says, for as long as it holds
    if not _try(notes, lambda: parts.restore_robot(layout, kit), "the table's record is dropped"):
        controller.saved_table = None
        controller.robot.restore(None, layout, kit, False)
    links.booting = not handed
    if handed and handed["sender"] < 0:  # the menu asked, so no link waits for a closing line
        if refusal:
            links.report("note %s" % refusal, UNASKED_FAULT, refusal)
        elif links.panel:
            panel: Panel = links.panel  # type: ignore[assignment]
            panel.view.orders = ["new " + controller.mode.sides]
    elif handed:
        sender = links.all[min(handed["sender"], len(links.all) - 1)]
        if refusal:
            links.sender = sender
            links.close(refusal)
        else:
            # Its `ok` closes the line that caused the restart. Nothing is staged after one.
            sender.waiting = (b"new\n" if switching else b"stage drop\n") + sender.waiting
    for line, event in notes:
        links.report(line, event)


def _is_valid(record: Json) -> bool:
    with TemporaryImports():  # building the machine needs all the room that an ESP32 has
        from assembly import resume

        return resume.is_valid(record)


def _try(notes: Notes, step: Callable[[], None], otherwise: str) -> bool:
    """If the step fails, note why, and what happens otherwise."""
    try:
        step()
        return True
    except Refused as error:
        reason = error
    except MemoryError:
        if (
            sum(heap.reserved_buffers) > RESERVE
        ):  # the network's is among them, and the machine matters more
            _give_way()
            return _try(notes, step, otherwise)
        reason = Refused("memory", _TOO_SMALL)
    except Exception as error:
        reason = Refused("internal", "%r" % error)
    notes.append(("note %s; %s" % (reason, otherwise), 0))
    return False


def _fit_parts(settings: Settings) -> None:
    with TemporaryImports():
        from assembly import layout

        layout.fit_parts(settings.values)


def _make_way_for_commands() -> None:
    with TemporaryImports():
        from assembly import layout

        layout.make_way_for_commands()


def _give_way() -> None:
    """Take back a network's buffer, and set a smaller one aside if the mode can use that."""
    size = max(heap.reserved_buffers)
    del heap.reserved_buffers[size]
    try:
        with TemporaryImports():
            from assembly import layout

            layout.set_aside_less(size)
    except MemoryError:
        pass


def _read_settings(settings: Settings, notes: Notes) -> list[str]:
    """Gives the keys that are not the machine's."""
    from config.settings import COMMON_GROUPS, MACHINE_GROUPS, Sources, parse

    sources, values = Sources(settings.overrides), settings.values
    if storage.exists("settings") and not sources.readable:
        notes.append(("note storage the settings are" + _DAMAGED + "using defaults", 0))

    def read_common() -> None:
        values[row[0]] = parse(row, row[1])
        values[row[0]] = parse(row, sources.text(group, row)[0])

    def read_machine() -> None:
        values.update(sources.machine_values())
        sources.check(MACHINE_GROUPS, values)

    for group, row in sources.rows(COMMON_GROUPS):  # noqa: B007 (read_common uses it)
        if not _try(notes, read_common, "using " + row[1]):
            settings.overrides[row[0]] = row[1]
    if not _try(notes, lambda: sources.check(("play",), values), _NO_UART):
        values["uart"] = settings.overrides["uart"] = "off"
    common = list(values)
    # A machine is never driven by a guess: one bad value, and no pin is driven at all.
    if values["profile"] != "none" and not _try(notes, read_machine, _NO_ROBOT):
        values["profile"] = settings.overrides["profile"] = "none"
    return common


def _create_mode(name: str, links: Links, settings: Settings) -> Mode:
    heap.collect()
    with TemporaryImports(keep=True):
        create = module("modes." + name + ("" if name == "chess" else ".mode")).create
        mode: Mode = create(settings, links)
        if heap.free() < FOR_FIRST_COMMAND and name != "chess":
            raise MemoryError
    return mode


def _take_up_links(links: Links, handed: Json) -> None:
    for link, state in zip(links.all, handed["links"]):
        link.typed, link.waiting = unhexlify(state[0]), unhexlify(state[1])
        link.echo, link.watching, link.excess, link.dropped, link.stops = state[2:]
        if link.uart and handed["mid_line"]:
            link.typed = b"\xff"  # so the rest of that line is refused, and never misread

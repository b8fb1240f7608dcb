"""Builds the parts that depend on the settings, at boot and again when a setting changes."""

import select

from base.errors import Refused
from base.events import NEW_GAME
from base.heap import TemporaryImports
from play.norobot import NoRobot
from protocol.link import Link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.rx_buffer import Uart
    from base.types import Json, Values
    from config.current import Settings
    from play.controller import GameController
    from protocol.links import Links


def uart_wiring(values: Values) -> tuple[int, int, int, int]:
    return int(values["uart"]), values["uart_baud"], values["uart_tx_pin"], values["uart_rx_pin"]


class Parts:
    def __init__(self, links: Links, settings: Settings, controller: GameController) -> None:
        self._links = links
        self._settings = settings
        self._controller = controller

    def apply(self, values: Values, keys: list[str], machine: bool) -> None:
        """Put checked values into force. `keys` have changed; `machine` asks for a new robot."""
        links, controller = self._links, self._controller
        reopen = any(key == "cpu_mhz" or key.startswith("uart") for key in keys)
        if reopen and links.sender and links.sender.uart:
            raise Refused("setting", "that would cut this link off; change it over USB")
        if machine:
            from base.placement import low_reserved, release_low

            if low_reserved() and controller.profile != "none":
                try:  # so that their code lies in the large hole, as far as it fits
                    from motion import assembly  # noqa: F401
                    from robot import assembly as _  # noqa: F401
                    from robot import recovery  # noqa: F401
                except MemoryError:
                    pass
            release_low(values, True)
            self.remove_robot()
        self._settings.values = values
        if "cpu_mhz" in keys:
            self.set_cpu()
        if reopen:
            self.open_uart()
        if machine:
            self.build_robot()
            try:
                self.restore_robot(controller.mode.layout(), controller.mode.kit)
            except Exception:
                self._close_robot()  # it knows nothing yet, and must not replace what is saved
                raise
        if "clock" in keys or "increment" in keys or "odds" in keys:
            self.reset_clock()
        controller.mode.configure()

    def set_cpu(self) -> None:
        from base import chip

        chip.set_clock(int(self._settings.values["cpu_mhz"]))

    def open_uart(self, uart: Uart | None = None) -> None:
        """Open, move or close the second link, or take one that is open. Its lines are void."""
        links, values = self._links, self._settings.values
        if old := links.all[-1].uart:
            links.all.pop()
            links.poller.unregister(old.port)
            old.deinit()
        if values["uart"] == "off":
            return
        from base import rx_buffer

        try:
            uart = uart or rx_buffer.Uart(*uart_wiring(values))
        except (ValueError, OSError) as error:
            raise Refused("setting", "uart %s cannot be opened: %s" % (values["uart"], error))
        links.all.append(Link(uart.port, uart, uart, uart))
        links.poller.register(uart.port, select.POLLIN)

    def remove_robot(self) -> None:
        """Let go of the pins, and save all that the robot knows for the next one."""
        self._controller.saved_table = self._controller.table_record(True)
        self._close_robot()

    def _close_robot(self) -> None:
        controller = self._controller
        controller.robot.close()
        panel, self._links.panel = self._links.panel, None
        if panel:
            panel.close()
        controller.robot, controller.profile = NoRobot(controller.save), "none"

    def build_robot(self) -> None:
        links, values, controller = self._links, self._settings.values, self._controller
        if values["profile"] != "none":
            with TemporaryImports(keep=True):
                from robot import robot

                if values["gantry"]:
                    state = self._saved_state()
                    built = robot.build(
                        values, state, links.report, controller.save, links.stopping, links.watching
                    )
                else:
                    from robot import guide  # unbudgeted

                    built = guide.build(values, links.report, controller.save)
            if values["display"] != "none" or values["lights"] != "none":
                with TemporaryImports():
                    from panel import assembly

                    links.panel = assembly.build(links, self._settings, controller, built.scene)
            controller.robot, controller.profile = built, values["profile"]
        elif controller.saved_table:
            controller.saved_table[1].pop(
                "gantry", None
            )  # with no pin driven, the carriage may be pushed

    def restore_robot(self, layout: bytes, kit: str) -> None:
        """Tell a new robot what the last one of its profile knew; it asks if that is not enough."""
        controller = self._controller
        if controller.profile != "none":
            # The pieces are taken to be set only if this board has never known them otherwise.
            fresh = (
                not controller.game.moves and controller.game.start == controller.game.usual_start
            )
            fresh = fresh and (
                not controller.saved_table or bool(controller.saved_table[1].get("untouched"))
            )
            if self._links.panel:
                self._links.panel.on_event(NEW_GAME, ())
            controller.robot.restore(self._saved_state(), layout, kit, fresh)
            controller.saved_table = None

    def reset_clock(self) -> None:
        game, values = self._controller.game, self._settings.values
        game.clock = None
        if values["clock"]:
            with TemporaryImports(keep=True):
                from play.clock import Clock

            game.clock = Clock(values["clock"], values["increment"], values["odds"])
            game.clock.reset(game.person)

    def _saved_state(self) -> Json:
        profile, state = self._controller.saved_table or (None, None)
        return state if profile == self._settings.values["profile"] else None

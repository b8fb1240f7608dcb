"""The robot of a board with no gantry: it asks a person for every step, and watches it being done.

With no sensors either it cannot watch, and takes each step as done.
"""

from array import array

from base.heap import TemporaryImports
from table.places import EMPTY, HAND, SQUARES
from table.planner import apply

from robot import answers
from robot.requests import BY_HAND, NO_CARRIAGE
from robot.robot import Robot
from robot.scene import Scene
from robot.signs import USUAL_START
from robot.transitions import transition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Json, Report, Task, Values
    from hardware.signals import Signals
    from motion.gantry import Gantry
    from table.places import Step

    from robot.hand import Choices, Earlier, Hand


class NoGantry:
    """What is left of a gantry and its carrier: the button, the buzzer and the lamp."""

    alarm = carriage = None
    moving = False
    survey: object = None

    def __init__(self, signals: Signals, report: Report) -> None:
        self.signals = signals
        self.report = report
        self.service, self.close = signals.service, signals.close

    def _ignore(self) -> None:
        pass

    check = clear = halt = lingers = _ignore


class Guide(Robot):
    def __init__(self, scene: Scene, save: Callable[[], None]) -> None:
        self.scene, self._save = scene, save
        self.gantry = self.carrier = scene.gantry  # type: ignore[assignment]

    def restore(self, state: Json, layout: bytes, kit: str, fresh: bool) -> None:
        scene = self.scene
        with TemporaryImports():
            from robot import recovery

            recovery.restore(scene, state, layout, kit, fresh)
        if not scene.hand:
            answers.seen(scene, len(scene.table.steps))
        elif not self._done_already(scene.hand) and scene.request:
            transition(scene, NO_CARRIAGE, len(scene.table.steps))
            self._announce()

    def state(self, live: bool = False) -> Json:
        state = super().state()
        if live:
            state["gantry"] = {}  # the power has stayed on
        return state

    def perform(self, transfers: list[Step]) -> Task:
        scene = self.scene
        table, hand = scene.table, scene.hand
        made = not hand or hand.take(transfers)
        for source, target, piece in transfers:
            if max(source, target) < SQUARES and table.layout[source] != piece:  # a promotion
                table.steps += [(source, HAND, table.layout[source]), (HAND, target, piece)]
            else:
                table.steps.append((source, target, piece))
            apply(table.layout, (source, target, piece))
        scene.paused = False
        if made:
            answers.seen(scene, len(table.steps))
        else:
            transition(scene, NO_CARRIAGE, len(table.steps))  # before the save, for a power cut
        self._save()
        if not made:
            self._announce()
        yield 0

    def arrange(self, layout: bytes, kit: str = "chess", stand_ins: bool = False) -> Task:
        yield from super().arrange(layout, kit, False)  # a person can always find the real piece
        scene = self.scene
        if scene.hand and not scene.request and scene.hand.mismatches(scene.table.pieces):
            scene.hand.wait_longer()  # as when a move that was half made is taken back

    def work(self, stoppable: bool = False) -> Task:
        scene = self.scene
        table, hand = scene.table, scene.hand
        if not hand:
            answers.seen(scene, len(table.steps))
        elif table.steps and not self._done_already(hand):
            self._ask(NO_CARRIAGE, len(table.steps))
        yield 0

    def poll(self, choices: Choices, start: bytes, earlier: Earlier) -> str | None:
        """A person goes on to their own move at once, so a step counts as soon as it is steady."""
        scene = self.scene
        hand = scene.hand
        before = hand and hand.steady
        command = super().poll(choices, start, earlier)
        if command or not hand or hand.steady is before or scene.request != BY_HAND:
            return command
        table = scene.table
        wanted = table.after(table.handed)
        squares = [at for at in range(SQUARES) if wanted[at] != table.pieces[at]]
        lifted = hand.lifted + hand.returned
        known = wanted == USUAL_START  # by heart, so nobody need be seen to swap two pieces
        miscoloured = hand.miscoloured(wanted)
        for at in squares:
            if hand.steady[at] == (wanted[at] == EMPTY) or at in miscoloured:
                return None
            if table.pieces[at] != EMPTY and at not in lifted and not known:
                return None
        others = [at for at in hand.lifted if at not in squares]
        answers.seen(scene, table.handed)
        hand.lifted = others
        return "resume"

    def step_aside(self) -> Task:
        yield 0

    def service(self) -> None:
        self.gantry.service()

    def _carriage(self) -> str:
        return ""

    def _announce(self) -> None:
        with TemporaryImports():
            from robot import asks

            asks.announce(self.scene)

    def _done_already(self, hand: Hand) -> bool:
        """Take the steps as done if the sensors show so, and would not have before them."""
        table = self.scene.table
        count = len(table.steps)
        if not hand.mismatches(table.pieces) or hand.mismatches(table.after(count)):
            return False
        answers.seen(self.scene, count)
        return True


def build(values: Values, report: Report, save: Callable[[], None]) -> Robot:
    """Its table has nothing beside its squares."""
    with TemporaryImports():
        from base import storage
        from hardware.signals import Signals
        from hardware.wiring import contacts, optional, outputs
        from table.laying import lay

        from robot import assembly

        button, buzzer = contacts(values["button_pin"]), outputs(values["buzzer_pin"])
        signals = Signals(optional(button), optional(buzzer), optional(outputs(values["lamp_pin"])))
        storage.remove("pins")  # an earlier gantry's, which boot.py must no longer drive
        nothing = array("h")
        bare: Values = {"grip": "lift", "parking_left": nothing, "parking_right": nothing}
        bare |= {"feed_first": None, "feed_second": None}
        dimensions = assembly.dimensions_of(values | bare, (0, 0, 0, 0))
        sensors = assembly.sensors_of(values, report)
        hand = assembly.hand_of(values, sensors) if sensors else None
        gantry: Gantry = NoGantry(signals, report)  # type: ignore[assignment]
        scene = Scene(gantry, hand, dimensions, lay(dimensions, "chess"))
        return Guide(scene, save)

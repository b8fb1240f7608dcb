"""Keeps the table in step with the game: plans, saves, moves, and asks when a hand is needed.

The game always changes first; the robot then holds the steps that the table still lacks, and at
most one open request (requests.py). Only what a plain move needs stays loaded. The rest is imported
when it is wanted.
"""

from time import ticks_diff, ticks_ms

# The parts' modules are named here so that they stay loaded, and side by side because each import
# within another takes much of a Pico's stack.
import magnet  # noqa: F401
import steppers  # noqa: F401
from base.errors import Refused
from base.events import WAITING
from base.heap import TemporaryImports, make_room
from hardware import pins, signals  # noqa: F401
from micropython import const
from motion import carriage, gantry, kinematics  # noqa: F401
from table import record  # noqa: F401
from table.places import HAND, SQUARES
from table.planner import Plan, apply

from robot.carrier import Carrier
from robot.requests import CONTRADICTED, CUT_SHORT, NO_PATH, NONE, PROMOTION, STOPPED, UNFINISHED
from robot.scene import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from base.types import Json, Reply, Report, Task, Values
    from table.places import Step

    from robot.hand import Choices, Earlier

_WATCH_MS = const(100)  # between reports of the carriage to a terminal


class Robot:
    """play/robot.py says what each public method is for."""

    def __init__(
        self,
        parts: tuple[Scene, Carrier],
        save: Callable[[], None],
        stopping: Callable[[], bool],
        watching: Callable[[], bool],
    ) -> None:
        self.scene, self.carrier = parts
        self.gantry = self.scene.gantry
        self._save = save
        self._stopping = stopping
        self._watching = watching
        self._watched_at = ticks_ms()
        self._watched = ""

    def restore(self, state: Json, layout: bytes, kit: str, fresh: bool) -> None:
        with TemporaryImports():
            from robot import recovery

            recovery.restore(self.scene, state, layout, kit, fresh)
        if self.scene.request:
            with TemporaryImports():
                from robot import asks

                asks.announce(self.scene)

    def state(self, live: bool = False) -> Json:
        state = self.scene.table.state(self.scene.code())
        if live:
            with TemporaryImports():
                from motion import handover

                state["gantry"] = handover.state(self.gantry)
        return state

    @property
    def moving(self) -> bool:
        return self.gantry.moving

    @property
    def waiting(self) -> bool:
        return bool(self.scene.request or self.scene.table.steps)

    # Moves

    def check_ready(self) -> None:
        scene = self.scene
        if scene.hand and scene.hand.made is not None:
            return
        self.gantry.check()
        if scene.request:
            raise Refused("table", scene.asked, WAITING)

    def perform(self, transfers: list[Step]) -> Task:
        scene = self.scene
        table = scene.table
        by_hand = scene.hand and scene.hand.take(transfers)
        plan = Plan(table.places, table.after(len(table.steps)), table.unsure)
        for transfer in transfers:
            if by_hand and transfer[0] >= SQUARES:
                plan.add(HAND, transfer[1], transfer[2])
            else:
                plan.transfer(transfer, table.layout)
            apply(table.layout, transfer)
        table.steps += plan.steps
        scene.paused = False
        with TemporaryImports():
            if by_hand:
                from robot import answers

                answers.seen(scene, len(table.steps), True)
            self._save()
            if plan.pieces[:SQUARES] != table.layout:
                from robot import asks

                asks.name_stand_ins(scene, plan.steps)
        yield from self.work()

    def arrange(self, layout: bytes, kit: str = "chess", stand_ins: bool = False) -> Task:
        with TemporaryImports():
            from robot import recovery

            recovery.arrange(self.scene, layout, kit, stand_ins, self._save)
        yield from self.work(True)

    def work(self, stoppable: bool = False) -> Task:
        """Do the saved steps until none is left or a hand is needed, then rest."""
        table = self.scene.table
        if self.scene.request or not table.steps:
            return
        try:
            self.gantry.check()
        except Refused:
            self._ask(STOPPED, len(table.steps))
            return
        try:
            if stoppable:  # only a move follows straight on from another
                yield from self.step_aside()
            if (yield from self._steps(stoppable)):
                yield from self.carrier.rest(self.waiting)
            if stoppable or self.waiting:
                yield from self.step_aside()
        finally:
            if self.carrier.under_way:
                self.carrier.under_way = False
                self._ask(CUT_SHORT, 1)
            elif table.steps and not self.scene.request:
                self._ask(STOPPED, len(table.steps))
            if not self.moving:
                self._save()
        yield from self.gantry.grip.settle()  # most of which the saving has taken

    def step_aside(self) -> Task:
        return self.carrier.step_aside(self.scene.table)

    def _steps(self, stoppable: bool) -> Generator[int, None, bool]:
        """Gives whether the carriage has moved."""
        scene, done, made_room = self.scene, 0, False
        table, hand = scene.table, scene.hand
        yield 0  # for a display, which is drawn only at rest
        while table.steps and not (stoppable and self._stopping()):
            step = table.steps[0]
            if table.needs_hand():
                with TemporaryImports():
                    from robot import asks

                    asks.for_next_steps(scene)
                break
            if hand and not (yield from hand.agrees(table.pieces)):
                self._ask(CONTRADICTED)
                break
            try:
                route = yield from self.carrier.route(table, step)
                if not route:
                    from table import blockers

                    if (yield from blockers.clear_the_way(table)):
                        self._save()
                        continue
            except MemoryError:  # the search for a path takes its memory in large pieces
                if made_room:
                    raise
                made_room = True
                make_room()
                continue
            if not route:
                self._ask(NO_PATH, 1)
                break
            if not done:
                yield from self.gantry.prepare()
            if hand and self.gantry.grip.hot():
                # It cools on the way to the piece. No pause may follow the look, so look again.
                yield from self.gantry.rest(table.places.point(step[0]))
                yield from self.gantry.cool()
                continue
            seen = yield from self.carrier.carry(table.places, step, route)
            if hand and not seen and step[1] < SQUARES:
                hand.lifted.append(step[1])  # what stands there now may have captured it
            table.finish(1)
            done += 1
            if stoppable and self._watching():
                scene.report("event progress %d %d pieces" % (done, done + len(table.steps)))
        return done > 0

    # The person

    def _ask(self, event: int, handed: int = 0) -> None:
        with TemporaryImports():
            from robot import asks

            asks.ask(self.scene, event, handed)

    def poll(self, choices: Choices, start: bytes, earlier: Earlier) -> str | None:
        scene = self.scene
        hand, pressed = scene.hand, self.gantry.signals.pressed() > 0
        if hand and scene.request == PROMOTION:
            if pressed:
                self.gantry.signals.beep(hand.press())
            if chosen := hand.promotion():
                return chosen
        elif pressed:
            if hand and hand.confirms:
                with TemporaryImports():
                    from robot import gestures

                    if gestures.confirm(scene, hand):
                        return None
            if scene.request in (NONE, UNFINISHED) or self.gantry.alarm:
                return "resume"
            scene.paused = False
            return "placed"
        if not (hand and hand.settled(scene.table.pieces, scene.request != NONE)):
            return "aside" if self.carrier.lingers() else None
        with TemporaryImports():
            from robot import gestures

            return gestures.interpret(scene, hand, choices, start, earlier)

    def holds_reply(self) -> bool:
        hand = self.scene.hand
        return hand is not None and hand.holds_reply()

    def disturbed(self) -> bool:
        scene = self.scene
        if scene.hand and scene.hand.disturbed(scene.table.pieces):
            scene.paused = True  # so that putting the piece back says `resume`
            return True
        return False

    def signal(self, kind: str) -> None:
        self.gantry.signals.lamp(kind != "clear")
        if kind != "clear":
            count = 3 if kind == "mate" else 2 if kind == "check" else 1
            self.gantry.signals.beep(count, 80 if kind == "check" else 400)

    # The console's loop

    def service(self) -> None:
        self.gantry.service()
        if self._watching() and not 0 <= ticks_diff(ticks_ms(), self._watched_at) < _WATCH_MS:
            self._watched_at = ticks_ms()
            if self.gantry.carriage.may_report():  # a report allocates
                line = self._carriage()
                if line and line != self._watched:
                    self.scene.report("event " + line)
                self._watched = line

    def halt(self) -> None:
        self.gantry.halt()

    def close(self) -> None:
        self.gantry.close()

    def _carriage(self) -> str:
        """Its line, in hundredths of a square; empty while the position is unknown."""
        position, grip = self.gantry.position, self.gantry.grip
        if not position:
            return ""
        square_mm = self.scene.square_mm
        x, y = round(100 * position[0] / square_mm), round(100 * position[1] / square_mm)
        lift = "on" if not grip.drags and grip.coils[1].duty else "off"
        return "carriage %d %d magnet %s lift %s" % (x, y, "on" if grip.holding else "off", lift)

    def report_state(self, reply: Reply) -> None:
        from robot import status

        status.report_state(self.scene, self._carriage(), reply)

    def describe(self, reply: Reply) -> None:
        from robot import status

        status.describe(self.scene, reply)


def build(
    values: Values,
    state: Json,
    report: Report,
    save: Callable[[], None],
    stopping: Callable[[], bool],
    watching: Callable[[], bool],
) -> Robot:
    """`state` is the last robot's, so that the motors come up as it left them."""
    with TemporaryImports():
        from robot import assembly

        return Robot(assembly.parts(values, state, report), save, stopping, watching)

"""The robot's part of `status`, `state` and `parking`."""

from base.errors import Refused
from table.places import SQUARES

from robot import chores
from robot.facts import (
    ASK,
    CARRIAGE,
    STATE_CARRIAGE,
    STATE_CHORE,
    STATE_LOCKED,
    STATE_PARKED,
    STATUS_CARRIAGE,
    STATUS_CHORE,
    STATUS_COILS,
    STATUS_LOCKED,
    STATUS_NO_GANTRY,
    STATUS_PARKED,
    STATUS_PRESUMED,
    STATUS_UNREACHED,
    STATUS_WAITING,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Report
    from table.record import Table

    from robot.scene import Scene


def parked(table: Table) -> list[tuple[str, int]]:
    return [(table.places.name(at), table.pieces[at]) for at in table.parked()]


def name_presumed(table: Table, report: Report) -> None:
    if places := chores.presumed(table):
        report(STATUS_PRESUMED, [table.places.name(at) for at in places])


def describe(scene: Scene, report: Report) -> None:
    table, gantry = scene.table, scene.gantry
    if gantry.carriage:
        report(STATUS_CARRIAGE, gantry.position)
        report(STATUS_COILS, [coil.name for coil in gantry.grip.coils if coil.duty])
        report(STATUS_PARKED, parked(table))
        name_presumed(table, report)
    else:
        report(STATUS_NO_GANTRY)
    if unreachable := table.places.count - SQUARES - len(table.places.stores):
        report(STATUS_UNREACHED, unreachable)
    if gantry.alarm:
        report(STATUS_LOCKED, gantry.alarm)
    if scene.request:
        for chore in chores.for_request(scene):
            report(STATUS_CHORE, chore)
        report(STATUS_WAITING, scene.asked)


def recount(scene: Scene, carriage: tuple[int, ...], report: Report) -> None:
    report(STATE_PARKED, parked(scene.table))
    if carriage:
        report(STATE_CARRIAGE, Refused(CARRIAGE, *carriage))
    if scene.gantry.alarm:
        report(STATE_LOCKED, scene.gantry.alarm)
    if scene.asked:
        for chore in chores.for_request(scene):
            report(STATE_CHORE, chore)
        report(ASK, scene.code(), *scene.asked.args)

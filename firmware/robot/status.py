"""The robot's part of `status`, `state` and `parking`."""

from table.places import SQUARES

from robot import chores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Reply
    from table.record import Table

    from robot.scene import Scene


def parked(table: Table) -> str:
    return " ".join(["%s=%c" % (table.places.name(at), table.pieces[at]) for at in table.parked()])


def name_presumed(table: Table, reply: Reply) -> None:
    if places := chores.presumed(table):
        names = " ".join([table.places.name(at) for at in places])
        reply("not confirmed, so left alone: %s; set spare_queens on or off" % names)


def describe(scene: Scene, reply: Reply) -> None:
    table, gantry = scene.table, scene.gantry
    if gantry.carriage:
        point, coils = gantry.position, [coil.name for coil in gantry.grip.coils if coil.duty]
        reply("carriage: " + ("at %.1f, %.1f mm" % point if point else "position unknown"))
        reply("coils: " + (", ".join(coils) or "off"))
        reply("beside the board: " + (parked(table) or "nothing"))
        name_presumed(table, reply)
    else:
        reply("gantry: none; every piece is moved by hand")
    if table.places.sensed and not scene.hand:
        reply("sensors: not read until `mcuchess calibrate sensors` has learnt their levels")
    if unreachable := table.places.count - SQUARES - len(table.places.stores):
        reply("places unused, as the carriage cannot reach them: %d" % unreachable)
    if gantry.alarm:
        reply("locked: %s; send resume when it is safe" % gantry.alarm)
    if scene.request:
        for chore in chores.for_request(scene):
            reply("to do: " + chores.describe(chore))
        reply("waiting: %s" % scene.asked)


def report_state(scene: Scene, carriage: str, reply: Reply) -> None:
    table = scene.table
    reply("parked " + ("".join([chr(table.pieces[at]) for at in table.parked()]) or "-"))
    if carriage:
        reply(carriage)
    if scene.gantry.alarm:
        reply("alarm %s motion is locked; send resume when it is safe" % scene.gantry.alarm)
    if scene.asked:
        for chore in chores.for_request(scene):
            reply("chore " + chores.describe(chore))
        reply("ask %s %s" % (scene.code(), scene.asked))

"""MCU Chess: puts the parts together, then serves the protocol on the serial links.

Whatever ends it, the coils go off first. Ctrl-C is not caught, so the REPL and mpremote get in.
"""

from base import heap

heap.collect_often(True)

from config.current import Settings  # noqa: E402
from console.loop import Console  # noqa: E402
from play.controller import GameController  # noqa: E402
from protocol.links import Links  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task, Values


def apply(values: Values, keys: list[str], machine: bool) -> None:
    if keys and keys[0] not in settings.values and not machine:  # only figures of the machine's
        from assembly import tuning

        tuning.apply(values, keys, links, controller)
    else:
        from assembly.parts import Parts

        Parts(links, settings, controller).apply(values, keys, machine)


def change_mode(name: str) -> Task:
    from assembly import restart

    return restart.into(name, links, settings, controller)


def follow_script() -> Task:
    from play import script

    return script.proceed(controller)


def start() -> Console:
    if heap.free_correction:
        with heap.TemporaryImports():
            from assembly import layout

            layout.prepare()
            del layout
    with heap.TemporaryImports():
        from assembly import startup

        startup.run(links, settings, controller)
    heap.set_cache_owner(controller.mode)
    heap.refill_caches()
    heap.collect_often(False)
    return Console(links, controller, settings)


links = Links()
settings = Settings(apply, links.report)
settings.restart = change_mode
controller = GameController(links.report)
controller.follow_script = follow_script
try:
    start().run()
finally:
    controller.robot.close()
    if links.panel:
        links.panel.close()

"""MCU Chess: builds the machine from its settings, then serves the protocol on the serial links.

Whatever ends it, the coils go off first. Ctrl-C is not caught, so the REPL and mpremote get in.
"""

from app import App
from console import Console
from loader import Borrowed


def start(app: App) -> None:
    with Borrowed():
        import startup

        startup.run(app)
    app.mode.configure()
    app.mode.claim()


def main() -> None:
    app = App()
    try:
        console = Console(app)
        start(app)
        console.run()
    finally:
        app.robot.close()


main()

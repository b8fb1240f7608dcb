"""Put the firmware on a board, and MicroPython first if need be. Settings and games stay."""

import argparse
import contextlib
from pathlib import Path

from mcuchess.board import backup, bootsel, discovery, esprom, images, ports, remote, selftest
from mcuchess.board.hotplug import PortTracker, wait_for_usb
from mcuchess.board.install import REMEDY, board_of, choose_build, install
from mcuchess.board.interpreter import DryRun, Installer
from mcuchess.commands.build import add_build_arguments, which_build
from mcuchess.problems import Problem, describe
from mcuchess.toolchain import build, sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="the board's serial port (default: found by its USB id)")
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and stop")
    add_build_arguments(parser)
    group = parser.add_argument_group("installing MicroPython")
    group.add_argument(
        "--image",
        metavar="FILE",
        type=Path,
        help="install this .uf2 or .bin image first, without asking (default: download one, "
        "if the board needs it)",
    )
    group.add_argument(
        "--board", choices=images.BOARDS, help="which it is; a blank Pico cannot tell if it is a W"
    )
    group.add_argument(
        "--drive", metavar="DIR", type=Path, help="a Pico's BOOTSEL drive (default: find it)"
    )
    group.add_argument("--yes", action="store_true", help="do not ask before erasing")


def run(args: argparse.Namespace) -> int:
    image = args.image and images.read(args.image)
    agreed = args.yes or bool(image)
    installer = Installer(args.port, args.drive, args.board, image, agreed, args.dry_run)
    try:
        target = _find(args.port, args.drive)
        if isinstance(target, bootsel.Drive):
            port = _flash(PortTracker(installer.on_drive(target)), args)
        else:
            try:
                port = _flash(target, args, installer)
            except remote.NoRepl as silence:
                port = _flash(PortTracker(_install_through_rom(target, installer, silence)), args)
    except DryRun:
        return 0
    except OSError as error:
        raise Problem(
            f"flashing stopped: {describe(error)}",
            "Settings and games are safe. Check the cable and flash again; it goes on from here.",
        ) from error
    if not args.dry_run:
        with discovery.open_link(port) as link:
            print(f"Self-test passed: {', '.join(selftest.run(link))}.\nPlay with: mcuchess play")
    return 0


def _find(port: str | None, folder: Path | None) -> PortTracker | bootsel.Drive:
    if folder and (drive := bootsel.drive_at(folder)):
        return drive
    if port:
        return PortTracker(port)
    if folder:
        raise Problem(f"{folder} is not a Pico's BOOTSEL drive", bootsel.ENTER_LOADER)
    boards: list[bootsel.Drive | str] = wait_for_usb(
        lambda: [*bootsel.drives(), *ports.candidates()]
    )
    choices = [
        f"--drive {one.folder}" if isinstance(one, bootsel.Drive) else f"--port {one}"
        for one in boards
    ]
    if len(choices) > 1:
        raise Problem(f"{len(choices)} boards found", f"Choose one: {', '.join(choices)}")
    if not choices:
        raise Problem(
            "no board found",
            "Plug it in with a USB cable that carries data, or name its port with --port.\n"
            f"{REMEDY}\nIf a Pico's drive appears but is not mounted, mount it.",
        )
    return boards[0] if isinstance(boards[0], bootsel.Drive) else PortTracker(boards[0])


def _install_through_rom(tracker: PortTracker, installer: Installer, silence: remote.NoRepl) -> str:
    """No MicroPython answers. Only an ESP32 can then be reached through its port."""
    remedy = f"If the board has MicroPython, reset it and flash again.\n{REMEDY}"
    if tracker.vendor == ports.RASPBERRY_PI:
        raise Problem(silence.fault, remedy) from silence
    print(f"No MicroPython answers on {tracker.port}; looking for an ESP32's boot loader...")
    try:
        return installer.on_esp32(tracker)
    except esprom.NoLoader as error:
        raise Problem(f"{silence.fault}, and no ESP32's boot loader", remedy) from error


def _flash(
    tracker: PortTracker, args: argparse.Namespace, installer: Installer | None = None
) -> str:
    """With an `installer`, replace MicroPython first if that is due. Gives the board's port."""
    with contextlib.ExitStack() as stack:
        board = tracker.retry(
            lambda port: stack.enter_context(remote.attach(port)), remote.PortUnavailable
        )
        identity = board.identity
        print(f"{tracker.port}: {identity.machine}, MicroPython {identity.release}")
        other_board = args.board not in (None, board_of(identity))
        too_old = identity.version < images.OLDEST_MICROPYTHON
        if not (installer and (args.image or other_board or too_old)):
            name = choose_build(identity)
            folder = build.build(name, debug=args.debug, plain=args.plain)
            print(f"Made {which_build(args.plain)} for {name}.")
            if not args.dry_run:
                backup.restore(board)
            install(board, sources.contents(folder), args.dry_run)
            return tracker.port
        upgrade = installer.prepare_upgrade(board, tracker)
    return _flash(PortTracker(upgrade()), args)

"""Write a board's whole filesystem, and hold it against the board's budgets."""

import argparse
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from mcuchess import paths
from mcuchess.toolchain import account, build, sources, variants


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "boards", nargs="*", default=["pico"], metavar="BOARD", help=", ".join(build.ARCHITECTURES)
    )
    add_build_arguments(parser)


def add_debug_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--debug", action="store_true", help="keep names and line numbers, at a cost in heap"
    )


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    add_debug_argument(parser)
    parser.add_argument(
        "--plain", action="store_true", help="for a changed kernel and no compiler; it is slower"
    )


def which_build(plain: bool) -> str:
    return "the plain build" if plain else "the compiled build"


def _print_account(folder: Path, architecture: str) -> None:
    rooms = account.by_room(folder)
    table = Table("heap + machine code", box=None, pad_edge=False)
    for mode in rooms:
        table.add_column(mode, justify="right")
    for room in sorted({room for held in rooms.values() for room in held}):
        cells = (held.get(room, (0, 0)) for held in rooms.values())
        table.add_row(room, *(" + ".join(f"{size:,}" for size in cell if size) for cell in cells))
    for title, sizes in (
        ("heap in a game", account.heap_by_mode(folder, architecture)),
        ("with display and lights", account.heap_by_mode(folder, architecture, panel=True)),
        ("most machine code", account.native_bytes_by_mode(folder)),
    ):
        table.add_row(title, *(f"{size:,}" for size in sizes.values()), style="bold")
    Console(width=100).print(Padding(table, (0, 0, 0, 2), expand=False))
    print(f"  flash, with a user's networks and game: {account.flash_bytes(folder):,}")


def run(args: argparse.Namespace) -> int:
    for board in args.boards:
        folder = build.build(board, debug=args.debug, plain=args.plain)
        architecture, files = build.ARCHITECTURES[board], sources.contents(folder)
        size = sum(map(len, files.values()))
        print(f"{folder}: {len(files)} files, {size:,} bytes, {architecture}")
        print(f"  {which_build(args.plain)}")
        if board == "pc":
            continue
        if args.debug:  # it keeps every name and file, so only this budget can hold
            if not args.plain:
                account.check_native_budget(account.native_bytes_by_mode(folder))
            continue
        _print_account(folder, architecture)
        if not args.plain:
            account.check(folder, architecture, wide=board in variants.WIDE_BOARDS)
        package = build.write_mip_package(folder, paths.build_dir() / "mip" / build.mip_name(board))
        print(f"  mip package: {package}")
    return 0

"""Installs the last commit in each of the three ways, and uses it with no checkout or compiler."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from mcuchess.board.images import BOARDS
from mcuchess.toolchain import build, bundle, mpyfile, precompiled, sources, variants
from tools.browser import chromium, new_context
from tools.browser import run as run_lines
from tools.page import served
from tools.pico import Pico, serve

_WAYS = ("wheel", "folder", "git")
_BROWSER_GAMES = ((["set nodes 500"], "e2e4", 2), (["new manual"], "f2f3 e7e5 g2g4 d8h4", 4))
_CHECKOUT = Path(__file__).resolve().parents[2]
_PACKAGED = {
    "host/mcuchess": "",
    "firmware": "firmware",
}  # a folder, and where it goes in the package


def environment_for(program: str | Path, cwd: Path) -> dict[str, str]:
    """Ours finds no other program: neither a compiler nor Node.js."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["MCUCHESS_DATA"] = str(cwd / "data")
    if Path(program).name == "mcuchess":
        environment["PATH"] = str(Path(program).parent)
    return environment


def run(*command: str | Path, cwd: Path, stdin: str = "", **variables: str) -> str:
    environment = environment_for(command[0], cwd)
    done = subprocess.run(
        command, cwd=cwd, env=environment | variables, input=stdin, text=True, capture_output=True
    )
    require(not done.returncode, f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"failed: {complaint}")


def install(way: str, scratch: Path) -> int:
    """Install from a clone, which is then deleted; returns the number of files checked."""
    clone, pip = scratch / "clone", scratch / "venv" / "bin" / "pip"
    run("git", "clone", "--quiet", _CHECKOUT, clone, cwd=scratch)
    tracked = {
        Path(inside, name): data
        for folder, inside in _PACKAGED.items()
        for name, data in sources.contents(clone / folder).items()
    }
    target: str | Path = f"git+{clone.as_uri()}" if way == "git" else clone
    if way == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", clone / "dist", clone, cwd=scratch)
        (target,) = (clone / "dist").glob("*.whl")
    run(pip, "uninstall", "--yes", "mcuchess", cwd=scratch)
    run(pip, "install", "--no-compile", target, cwd=scratch)
    shutil.rmtree(clone)
    (package,) = (scratch / "venv").glob("lib/*/site-packages/mcuchess")
    installed = {Path(name): data for name, data in sources.contents(package).items()}
    require(installed == tracked, f"the package differs: {installed.keys() ^ tracked.keys()}")
    return len(tracked)


def play(mcuchess: Path, scratch: Path) -> None:
    lines = "set nodes 500\ne2e4\nfen\nsim board\n"
    replies = run(mcuchess, "console", "--sim", "--fast", cwd=scratch, stdin=lines).splitlines()
    moves = [reply for reply in replies if reply.startswith("move ")]
    game = [reply.split()[1] for reply in replies if reply.startswith("fen ")]
    table = [reply.split()[2] for reply in replies if reply.startswith("sim board ")]
    require(len(moves) == 2 and len(game) == 1 and game == table, "\n".join(replies))
    run(mcuchess, "play", "--sim", "--fast", "--plain", cwd=scratch, stdin="quit\n")


def play_in_browser(mcuchess: Path, scratch: Path) -> None:
    """A move against the machine, then a game to mate. The page may ask only its own server."""
    variables = environment_for(mcuchess, scratch)
    with (
        served(
            Path(tempfile.mkdtemp(dir=scratch)), program=[mcuchess], environment=variables
        ) as server,
        chromium() as browser,
    ):
        page = new_context(browser, "desktop").new_page()
        asked: list[str] = []
        faults: list[str] = []
        page.on("request", lambda sent: asked.append(sent.url))
        page.on("console", lambda line: faults.extend([line.text] * (line.type == "error")))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto(server.address)
        for lines, moves, plies in _BROWSER_GAMES:
            page.wait_for_selector(".play-status[data-kind=turn]")
            run_lines(page, *lines)
            for move in moves.split():
                page.click(f".movable[data-square={move[:2]}]")
                page.click(f".target[data-square={move[2:]}]")
            page.wait_for_selector(f".play-move:nth-of-type({plies})")
        page.get_by_text("Black wins by checkmate").wait_for()
    faults += [url for url in asked if not url.startswith(server.address.partition("?")[0])]
    require(not faults, "\n".join(faults))


def build_all(mcuchess: Path, scratch: Path) -> None:
    """With a cache of its own, in which no compiler can have left anything."""
    require(not [*scratch.glob("venv/lib/*/site-packages/ziglang*")], "LLVM has been installed")
    with tempfile.TemporaryDirectory() as cache:
        run(mcuchess, "build", *BOARDS, cwd=scratch, MCUCHESS_CACHE=cache)
        for board in BOARDS:
            whole = has_compiled_kernels(board, Path(cache, "build", board))
            require(whole, f"{board} has not got the compiled kernels")


def has_compiled_kernels(board: str, built: Path) -> bool:
    """Every piece, and for the width of that board's network."""
    modules = bundle.unpack((built / bundle.FILE).read_bytes())
    held = {code for mpy in modules.values() for code in mpyfile.native_functions(mpy)}
    wide = board in variants.WIDE_BOARDS
    pieces = precompiled.wide_c_sources() if wide else precompiled.c_sources()
    architecture = build.ARCHITECTURES[board]
    return all(precompiled.machine_code(piece, architecture) in held for piece in pieces.values())


def flash(mcuchess: Path, scratch: Path) -> None:
    with tempfile.TemporaryDirectory() as blank, Pico(Path(blank)) as pico:
        with serve(pico) as port:
            run(mcuchess, "flash", "--port", port, cwd=scratch)
        require("perft 400" in pico.command("perft 2"), "the flashed board cannot count moves")


def main() -> None:
    parser = argparse.ArgumentParser(prog="make measure-install", description=__doc__)
    parser.add_argument("--way", choices=_WAYS, help="only this one")
    parser.add_argument("--no-flash", action="store_true", help="do without the emulated Pico")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        venv.create(scratch / "venv", with_pip=True)
        mcuchess = scratch / "venv" / "bin" / "mcuchess"
        for way in [args.way] if args.way else _WAYS:
            print(f"{way}: all {install(way, scratch)} files installed", flush=True)
            play(mcuchess, scratch)
            print(f"{way}: plays on the simulator", flush=True)
            play_in_browser(mcuchess, scratch)
            print(f"{way}: plays in the browser", flush=True)
            build_all(mcuchess, scratch)
            print(f"{way}: all {len(BOARDS)} boards get the compiled build", flush=True)
            if not args.no_flash:
                flash(mcuchess, scratch)
                print(f"{way}: flashes the emulated Pico", flush=True)


if __name__ == "__main__":
    main()

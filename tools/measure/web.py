"""Times the page in Chromium, and weighs the server while twenty screens follow a long game.

The server is `mcuchess web --sim --fast`, a process of its own. The times are wall time, so run
this on a quiet machine.
"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import aiohttp
import chess
import psutil

from mcuchess.board.discovery import open_link
from mcuchess.link import fields
from mcuchess.sim.simulator import Simulator
from tools.browser import chromium, new_context, run
from tools.measure.terminal import report
from tools.page import Served, served

READY_MS, MOVE_MS = 2000, 100
SCREENS, PLIES, SAMPLE_PLIES = 20, 300, 50
MOST_GROWTH_MB = 3  # From the first sample to the last.
SELF_PLAY = ("set draws off", "set nodes 2000")
MOST_SEEDS = 40
START_SECONDS = 120
# Sets `window.seen` to a promise of the time of the first frame that has `selector`.
WATCH = """selector => { window.seen = new Promise(resolve => {
  const now = () => resolve(performance.timeOrigin + performance.now());
  const observer = new MutationObserver(() => {
    if (!document.querySelector(selector)) return;
    observer.disconnect();
    Promise.allSettled([...document.images].map(image => image.complete || image.decode()))
      .then(() => requestAnimationFrame(now));
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true });
}); }"""
NOTE_PRESSES = """addEventListener("pointerdown", event => {
  window.pressed = performance.timeOrigin + event.timeStamp;
}, true)"""


def open_page(context: Any, server: Served) -> Any:
    page = context.new_page()
    page.goto(server.address)
    page.wait_for_selector(".piece")
    return page


def ready_time(browser: Any, server: Served) -> float:
    """From the start of navigation, with an empty cache, to a drawn board that takes a move."""
    with new_context(browser, "desktop") as context:
        context.add_init_script(f"({WATCH})('.square.movable')")
        page = open_page(context, server)
        return float(page.evaluate("async () => await window.seen - performance.timeOrigin"))


def move_times(browser: Any, server: Served, count: int) -> list[float]:
    """From the press on the target square to the frame in which another screen has the move."""
    board, chance = chess.Board(), random.Random(1)
    times: list[float] = []
    with new_context(browser, "desktop") as desktop, new_context(browser, "phone") as phone:
        desktop.add_init_script(NOTE_PRESSES)
        first, second = open_page(desktop, server), open_page(phone, server)
        run(first, "new manual")
        while len(times) < count and not board.is_game_over():
            move = chance.choice([move for move in board.legal_moves if not move.promotion]).uci()
            board.push_uci(move)
            second.evaluate(WATCH, f".play-move:nth-of-type({board.ply()})")
            first.wait_for_selector(".play-status[data-kind=turn]")
            first.click(f".movable[data-square={move[:2]}]")
            first.click(f".target[data-square={move[2:]}]")
            times.append(second.evaluate("window.seen") - first.evaluate("window.pressed"))
    return times


def self_play(seed: int) -> tuple[str, ...]:
    return *SELF_PLAY, f"set seed {seed}", f"new demo {PLIES // 2}"


def long_game() -> int:
    """The first seed whose game is not mated early."""
    for seed in range(1, MOST_SEEDS + 1):
        with Simulator("none", fast=True) as board, open_link(board.port, START_SECONDS) as link:
            for line in self_play(seed):
                link.command(line)
            while (now := fields(link.query("state")))["demo"] == "on":
                time.sleep(0.1)
        if int(now["plies"]) == PLIES:
            return seed
    raise SystemExit(f"no game of {MOST_SEEDS} lasted {PLIES} plies")


async def listen(server: Served, count: int, seed: int) -> tuple[list[list[str]], list[float]]:
    """Start the game, and follow it on sockets. Gives their moves, and the server's sizes."""
    process = psutil.Process(server.process.pid)
    megabytes: list[float] = []

    async def read(socket: aiohttp.ClientWebSocketResponse) -> list[str]:
        moves: Any = {"sans": [], "result": ""}
        while len(moves["sans"]) < PLIES and not moves["result"]:
            moves = (await socket.receive_json()).get("state", {}).get("moves", moves)
            if len(moves["sans"]) >= SAMPLE_PLIES * (len(megabytes) + 1):
                megabytes.append(process.memory_info().rss / 1e6)
        return list(moves["sans"])

    address = server.address.replace("/?", "/socket?")
    async with aiohttp.ClientSession() as http:
        sockets = [await http.ws_connect(address) for _ in range(count)]
        await sockets[0].send_json(
            {"id": 1, "intent": "run", "arguments": {"lines": self_play(seed)}}
        )
        return await asyncio.gather(*map(read, sockets)), megabytes


def follow(browser: Any, folder: Path, seed: int, count: int) -> bool:
    """`count` screens are pages. The others are sockets, which the server cannot tell apart."""
    with served(folder / "follow") as server, new_context(browser, "phone") as context:
        pages = [open_page(context, server) for _ in range(count)]
        with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop.
            listening = listen(server, max(1, SCREENS - count), seed)
            games, megabytes = thread.submit(asyncio.run, listening).result()
        for page in pages:
            page.wait_for_selector(f".play-move:nth-of-type({len(games[0])})")
            games.append(page.locator(".play-move").all_text_contents())
    whole = sum(game == games[0] and len(game) == PLIES for game in games)
    growth = max(megabytes) - megabytes[0]
    print(f"seed {seed}: {whole} of {len(games)} screens, {count} in Chromium, have {PLIES} plies")
    print(f"the server, every {SAMPLE_PLIES} plies:", *(f"{mb:.1f}" for mb in megabytes), "MB")
    print(f"growth {growth:.1f} MB (target {MOST_GROWTH_MB} MB)")
    return whole == len(games) and growth <= MOST_GROWTH_MB


def main() -> int:
    parser = argparse.ArgumentParser(prog="make measure-web", description=__doc__)
    parser.add_argument("--loads", type=int, default=5)
    parser.add_argument("--moves", type=int, default=30)
    parser.add_argument("--seed", type=int, help="of the long game (default: the first that lasts)")
    parser.add_argument("--pages", type=int, default=2, help="how many screens are in Chromium")
    parser.add_argument("--only", choices=("times", "memory"))
    args, met = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        started = time.perf_counter()
        if args.only != "memory":
            with served(Path(folder)) as server:
                print(f"the address is printed after {time.perf_counter() - started:.1f} s")
                loads = [ready_time(browser, server) for _ in range(args.loads)]
                met.append(report("the page is ready", loads, READY_MS))
                moves = move_times(browser, server, args.moves)
                met.append(report("a move on a second screen", moves, MOVE_MS))
        if args.only != "times":
            met.append(follow(browser, Path(folder), args.seed or long_game(), args.pages))
    print(f"load average {os.getloadavg()[0]:.1f}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Games against the stand-in for Lichess, with faults on the network and on the cable.

After each, the simulated table, the board and the server must agree. The firmware is a copy that
says when any search begins, and none may.
"""

import argparse
import contextlib
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import chess

from mcuchess.board.discovery import open_link
from mcuchess.lichess import client, lobby, token
from mcuchess.link import Refusal, value_of
from mcuchess.paths import FIRMWARE
from mcuchess.session import board as session_board
from mcuchess.session.archive import Archive
from mcuchess.session.session import Session
from mcuchess.session.state import State
from mcuchess.sim.simulator import Simulator
from tools.cable import Cable
from tools.lichess.game import Game
from tools.lichess.server import Server
from tools.lichess.site import TOKEN

SEARCHED = "note a search has begun"
FIRST_LINE = "        self._stopping = stopping\n"  # Of Searcher.begin, which starts every search.
OPENINGS = ("e4 e5 Nf3 Nf6 Bc4 Bc5 O-O O-O", "f3 e5 g4 Qh4#", "e4 a6 e5 d5 exd6", "d4", "c4")
TIMEOUT_SECONDS = 120
WAIT_SECONDS = 0.2  # For the minute after a 429.
PULL_CHANCE, TAKEBACK_CHANCE, SENSED_CHANCE = 0.03, 0.04, 0.5


def instrumented_firmware(folder: Path) -> Path:
    searcher = shutil.copytree(FIRMWARE, folder) / "engine" / "searcher.py"
    text = searcher.read_text()
    assert text.count(FIRST_LINE) == 1
    searcher.write_text(text.replace(FIRST_LINE, f"{FIRST_LINE}        print({SEARCHED!r})\n"))
    return folder


class OnlinePlayer:
    """One person at one board, and whoever the server finds."""

    def __init__(self, server: Server, simulator: Simulator, folder: Path, seed: int) -> None:
        self.server, self.counts = server, Counter[str]()
        self._chance, self._port, self._plug = random.Random(seed), simulator.port, folder / "tty"
        self.cable = contextlib.ExitStack()
        self.cable.enter_context(Cable(self._port, self._plug))
        archive = Archive(folder / "games", "Ada")
        self.session = Session(lambda: open_link(str(self._plug), 120), archive, server=server.url)
        self.heard: list[str] = []
        self.session.listeners.append(lambda line, state: self.heard.append(line))
        self.session.start()

    def until(self, condition: Callable[[State], object]) -> None:
        """The person does what the board asks meanwhile."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition(state := self.session.state) or state.busy or state.ask:
            if state.ask and not state.busy:
                self.session.submit("sim obey", "placed")
            if time.monotonic() > deadline or self.session.ended:
                said = [line for line in self.heard if line and line[:14] != "event carriage"]
                raise TimeoutError("\n".join([*said[-40:], str(state), str(self.session.failure)]))
            time.sleep(0.02)

    def do(self, *lines: str) -> None:
        self.session.submit(*lines)
        self.until(lambda state: True)

    def begin(self) -> Game:
        stand_in, way = self.server.site, self._chance.choice(("seek", "challenge", "ai", "accept"))
        known = len(stand_in.games)
        self.until(lambda state: state.link)
        if way == "accept":
            self.do("lichess")
            with self.server.lock:
                stand_in.challenge()
            self.until(lambda state: state.lichess.offer)
        self.do({"challenge": "challenge Bob 5+3", "ai": "ai 3 black"}.get(way, way))
        self.until(lambda state: stand_in.offers or len(stand_in.games) > known)
        with self.server.lock:
            if stand_in.offers:
                stand_in.pair(self._chance.choice(chess.COLORS))
            game = [*stand_in.games.values()][-1]
            game.takes_rook = self._chance.random() < 0.5
        return game

    def play(self, game: Game) -> None:
        chance, stand_in = self._chance, self.server.site
        script = chance.choice(OPENINGS).split()
        for _ in range(chance.randint(8, 24)):
            if game.status != "started":
                return
            board, ply = game.board, len(game.board.move_stack)
            move = chance.choice(list(board.legal_moves))
            with contextlib.suppress(ValueError, IndexError):
                move = board.parse_san(script[ply])
            self.counts.update(["moves", *["castlings"] * board.is_castling(move)])
            if board.turn != game.side:
                with self.server.lock:
                    stand_in.move(game, move)
                continue
            self.until(
                lambda state: state.online and not state.lichess.awaiting and self._shows(game)
            )
            if ply > 2 and chance.random() < TAKEBACK_CHANCE:
                self._agree_on(game, "takeback")
            else:
                self._move(game, move)
        self._end(game)

    def check(self, game: Game) -> str:
        """What disagrees, if anything."""
        self.until(lambda state: not (state.online or state.lichess.awaiting))
        self.do("sim board", "fen")
        table, fen = value_of("sim", self.heard), value_of("fen", self.heard)
        score = {True: "1-0", False: "0-1", None: "1/2-1/2"}[game.winner]
        pieces, shown = game.board.copy(), chess.BaseBoard((table or "").removeprefix("board "))
        if any("stands in" in line for line in self.heard):  # The table lacked the new piece.
            for square in chess.SquareSet(pieces.promoted & shown.pawns):
                pieces.set_piece_at(square, chess.Piece(chess.PAWN, bool(pieces.color_at(square))))
        wanted = f"board {pieces.board_fen()}", game.board.fen(), score, game.board.ply()
        state = self.session.state
        found = table, chess.Board(fen).fen(), state.result, state.game.board().ply()
        return "" if found == wanted else f"{found} is not {wanted}"

    def _shows(self, game: Game) -> bool:
        return self.session.state.game.positions[-1] == game.board.fen()

    def _move(self, game: Game, move: chess.Move) -> None:
        board, ply = game.board, len(game.board.move_stack)
        plain = not (board.is_capture(move) or board.is_castling(move) or move.promotion)
        sensed = plain and self._chance.random() < SENSED_CHANCE
        line = f"sim move {move.uci()[:2]} {move.uci()[2:]}" if sensed else move.uci()
        self.counts["sensed moves"] += sensed
        if self._chance.random() < PULL_CHANCE:
            self._move_unplugged(line)
        else:
            self.session.submit(line)
        self.until(lambda state: len(game.board.move_stack) > ply)
        assert game.board.move_stack[ply:] == [move]

    def _move_unplugged(self, line: str) -> None:
        self.counts["pulled cables"] += 1
        self.cable.close()
        self.session.wait(lambda state: bool(state.link_error))
        with open_link(self._port, 120) as other:
            other.listeners.append(self.heard.append)
            with contextlib.suppress(Refusal):
                other.command("hint")
            other.command(line)
        self.cable.enter_context(Cable(self._port, self._plug))

    def _agree_on(self, game: Game, what: str) -> None:
        self.counts[what + "s"] += 1
        with self.server.lock:
            self.server.site.offer(game, not game.side, what)
        self.until(lambda state: state.lichess.offer == what)
        self.do("accept")
        self.until(lambda state: not game.offers and not state.lichess.pending)

    def _end(self, game: Game) -> None:
        way = self._chance.choice(("resign", "outoftime", "timeout", "own", "draw"))
        if game.status != "started":
            return
        if way in ("own", "draw"):
            self.until(lambda state: state.supervised and self._shows(game))
        if way == "own":
            self.do("resign")
        elif way == "draw":
            self._agree_on(game, "draw")
        else:
            with self.server.lock:
                self.server.site.end(game, way, self._chance.choice(chess.COLORS))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--trouble", type=float, default=0.05, help="the chance of each fault")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    os.environ[token.VARIABLE] = TOKEN
    client.LIMITED_SECONDS, client.RETRY_SECONDS = WAIT_SECONDS, 0.02
    lobby.GRACE_SECONDS, session_board.RETRY_SECONDS = 0.05, 0.05
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(Server(args.trouble, WAIT_SECONDS, args.seed))
        os.environ[token.SERVER_VARIABLE] = server.url
        firmware = instrumented_firmware(folder / "firmware")
        board = Simulator("corexy", fast=True, firmware=firmware, inline=False)
        player = OnlinePlayer(server, stack.enter_context(board), folder, args.seed)
        stack.enter_context(player.cable)
        stack.callback(player.session.close)
        wrong = searches = 0
        for number in range(1, args.games + 1):
            player.play(game := player.begin())
            fault = player.check(game)
            wrong, searches = wrong + bool(fault), searches + player.heard.count(SEARCHED)
            player.heard.clear()
            print(f"game {number}: {game.status}, {game.board.ply()} plies {fault}", flush=True)
        player.do("new white", "analyse depth 1", "sim report")
        seen = SEARCHED in player.heard
        print(value_of("sim", player.heard))
    print(f"{args.games} games: {wrong} disagree, {searches} searches, {server.site.breaches=}")
    print(f"{dict(player.counts)}, {dict(server.faults)}; a search afterwards is seen: {seen}")
    return int(bool(wrong or searches or server.site.breaches or not seen))


if __name__ == "__main__":
    sys.exit(main())

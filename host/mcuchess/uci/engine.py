"""The UCI commands and options."""

import json
import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager

from mcuchess.formats.pgn import parse_move
from mcuchess.game import Game
from mcuchess.link import Connect, fields
from mcuchess.problems import Problem
from mcuchess.session.board import REMEDIES
from mcuchess.uci.requests import Search, parse_position
from mcuchess.uci.worker import Worker

SPINS = {  # Default, least, most.
    "Level": (10, 1, 10),
    "UCI_Elo": (1500, 600, 2600),
    "Move Overhead": (100, 0, 10_000),
    "MultiPV": (1, 1, 16),
    # Upper limits: no board has more than two cores, or a table of a megabyte.
    "Threads": (2, 1, 1024),
    "Hash": (1, 1, 33_554_432),
}
CHECKS = (
    "OwnBook",
    "Ponder",
    "UCI_AnalyseMode",
    "UCI_ShowWDL",
    "UCI_Chess960",
    "UCI_LimitStrength",
)
BUTTONS = ("Follow", "Placed", "Resume", "Home", "Halt")
LAST_MOVE = "Last Move"
STRINGS = (LAST_MOVE, "SyzygyPath")  # lichess-bot will not start without the second.
OPTIONS = {name.lower(): name for name in (*SPINS, *CHECKS, *BUTTONS, *STRINGS)}
SETOPTION = re.compile(r"name (.+?)(?: value ?(.*))?")


class Engine(AbstractContextManager["Engine"]):
    def __init__(self, connect: Connect, say: Callable[[str], None]) -> None:
        self._say = say
        self.worker = Worker(connect, say)
        self._table = self.worker.table
        self._position: Game | None = Game()
        self._searched = True  # Whether a `go` has followed the last `position`.
        self._playing = False  # Until then a `Last Move` is only one that the GUI has remembered.
        self._spins = {name: default for name, (default, _, _) in SPINS.items()}
        self._checks = dict.fromkeys(CHECKS, False)
        self._apply_options()
        self._commands: dict[str, Callable[[list[str]], None]] = {
            "uci": self._introduce,
            "isready": self._be_ready,
            "setoption": self._setoption,
            "ucinewgame": lambda words: self.worker.new_game(),
            "position": self._set_position,
            "go": self._go,
            "stop": lambda words: self.worker.stop(),
            "ponderhit": lambda words: self.worker.ponderhit(),
        }

    def __exit__(self, *details: object) -> None:
        self.worker.close()
        if self.worker.failure:
            raise self.worker.failure

    def execute(self, line: str) -> bool:
        """Carry out one line; False ends the engine. UCI has leading unknown words skipped."""
        words = line.split()
        for at, word in enumerate(words):
            if word == "quit":
                return False
            if word in self._commands:
                try:
                    self._commands[word](words[at + 1 :])
                except ValueError as error:
                    self.worker.info(f"{word}: {error}")
                break
        return not self.worker.failure

    def answer_tell(self, request: str) -> str:
        """Answer `mcuchess tell`, on any thread; with nothing if it means another board."""
        try:
            port, word = json.loads(request)
            if port and os.path.realpath(port) != os.path.realpath(self.worker.link.name):
                return ""
            if word.lower() in REMEDIES:
                self.worker.submit(word.lower()).result()
            elif word.lower() == "halt":
                self.worker.halt().wait()
            elif word.lower() == "follow":
                self._table.follow(self._game_in_gui())
            elif word:
                self._play_last_move(word)
        except (ValueError, Problem) as error:
            return json.dumps([False, str(error)])
        return json.dumps([True, self._table.waiting_for()])

    def _introduce(self, words: list[str]) -> None:
        self._say(f"id name MCU Chess {fields(self.worker.link.banner)['mcuchess']}")
        self._say("id author the MCU Chess contributors")
        for name, (default, least, most) in SPINS.items():
            self._say(f"option name {name} type spin default {default} min {least} max {most}")
        for name in CHECKS:
            self._say(f"option name {name} type check default false")
        for name in BUTTONS:
            self._say(f"option name {name} type button")
        for name in STRINGS:
            self._say(f"option name {name} type string default <empty>")
        self._say("uciok")
        self.worker.greet()

    def _be_ready(self, words: list[str]) -> None:
        self.worker.get_ready()
        self._say("readyok")

    def _setoption(self, words: list[str]) -> None:
        match = SETOPTION.fullmatch(" ".join(words))
        if not match or match[1].lower() not in OPTIONS:
            raise ValueError(f"the options are {', '.join(OPTIONS.values())}")
        name, value = OPTIONS[match[1].lower()], match[2] or ""
        if name in SPINS:
            _, least, most = SPINS[name]
            if not value.isdecimal() or not least <= int(value) <= most:
                raise ValueError(f"{name} is a number from {least} to {most}")
            self._spins[name] = int(value)
        elif name in CHECKS:
            if value.lower() not in ("true", "false"):
                raise ValueError(f"{name} is true or false")
            self._checks[name] = value.lower() == "true"
        elif name == "Follow":
            self._table.follow(self._game_in_gui())
        elif name == "Halt":
            self.worker.halt()
        elif name in BUTTONS:
            self.worker.submit(name.lower())
        elif name == LAST_MOVE and self._playing and value not in ("", "<empty>"):
            self._play_last_move(value)
        self._apply_options()

    def _apply_options(self) -> None:
        self.worker.overhead = self._spins["Move Overhead"]
        self._table.settings |= {
            "book": "on" if self._checks["OwnBook"] else "off",
            "threads": "1" if self._spins["Threads"] == 1 else "",  # the board's own
            "level": str(self._spins["Level"]),
            "elo": str(self._spins["UCI_Elo"]) if self._checks["UCI_LimitStrength"] else "off",
        }

    def _play_last_move(self, text: str) -> None:
        game = self._game_in_gui()
        self._table.follow(game.played(parse_move(game.board(), text).uci()))
        self._searched = True

    def _game_in_gui(self) -> Game:
        return self._table.latest if self._searched or not self._position else self._position

    def _set_position(self, words: list[str]) -> None:
        known, self._position = self._position or Game(), None
        self._position = parse_position(words, known, self._checks["UCI_Chess960"])
        self._searched, self._playing = False, True
        self.worker.expect_go(None if self._checks["UCI_AnalyseMode"] else self._position)

    def _go(self, words: list[str]) -> None:
        if not self._position:
            self._say("bestmove 0000")
            return
        search = Search.parse(words, self._position, self._checks["UCI_AnalyseMode"])
        search.multipv, search.show_wdl = self._spins["MultiPV"], self._checks["UCI_ShowWDL"]
        if "searchmoves" in words and not search.moves:
            self.worker.info("searchmoves names no legal move: every move is searched")
        self._searched = not search.analysis
        self.worker.start(search)

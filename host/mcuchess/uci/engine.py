"""The UCI commands and options."""

import json
import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Self

from mcuchess.formats.pgn import parse_move
from mcuchess.link import Link, fields
from mcuchess.play.game import Game
from mcuchess.problems import Problem
from mcuchess.uci.requests import Search, parse_position
from mcuchess.uci.worker import ERRANDS, Worker

SPINS = {  # Default, least, most.
    "Level": (10, 1, 10),
    "UCI_Elo": (1500, 600, 2600),
    "Move Overhead": (100, 0, 10_000),
    "MultiPV": (1, 1, 16),
    # Upper limits, which one core and a table of less than a megabyte always keep.
    "Threads": (1, 1, 1024),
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


class Engine:
    def __init__(
        self, connect: Callable[[], AbstractContextManager[Link]], say: Callable[[str], None]
    ) -> None:
        self._say = say
        self._worker = Worker(connect, say)
        self._position: Game | None = Game()
        self._searched = True  # Whether a `go` has followed the last `position`.
        self._analysing = False
        self._chess960 = False
        self._lines = 1
        self._elo, self._limited = "", False
        self._playing = False  # Until then a `Last Move` is only one that the GUI has remembered.
        self._set("OwnBook", "false")
        for name, (default, _, _) in SPINS.items():
            self._set(name, str(default))
        self._commands: dict[str, Callable[[list[str]], None]] = {
            "uci": self._introduce,
            "isready": self._be_ready,
            "setoption": self._setoption,
            "ucinewgame": lambda words: self._worker.new_game(),
            "position": self._set_position,
            "go": self._go,
            "stop": lambda words: self._worker.stop(),
            "ponderhit": lambda words: self._worker.ponderhit(),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._worker.close()
        if self._worker.failure:
            raise self._worker.failure

    def obey(self, line: str) -> bool:
        """Carry out one line; False ends the engine. UCI has leading unknown words skipped."""
        words = line.split()
        for at, word in enumerate(words):
            if word == "quit":
                return False
            if word in self._commands:
                try:
                    self._commands[word](words[at + 1 :])
                except ValueError as error:
                    self._worker.tell(f"{word}: {error}")
                break
        return not self._worker.failure

    def finish_search(self) -> None:
        """A script that ends after `go` still wants its answer."""
        self._worker.finish_search()

    @property
    def has_table(self) -> bool:
        return fields(self._worker.link.banner).get("profile") != "none"

    def attend(self, request: str) -> str:
        """Answer `mcuchess tell`, on any thread; with nothing if it means another board."""
        try:
            port, word = json.loads(request)
            if port and os.path.realpath(port) != os.path.realpath(self._worker.link.name):
                return ""
            if word.lower() in ERRANDS:
                self._worker.errand(word.lower()).result()
            elif word.lower() == "halt":
                self._worker.halt().wait()
            elif word.title() in BUTTONS:
                self._set(word.title(), "")
            elif word:
                self._play_last_move(word)
        except (ValueError, Problem) as error:
            return json.dumps([False, str(error)])
        return json.dumps([True, self._worker.waiting_for()])

    def _introduce(self, words: list[str]) -> None:
        self._say(f"id name MCU Chess {fields(self._worker.link.banner)['mcuchess']}")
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
        self._worker.greet()

    def _be_ready(self, words: list[str]) -> None:
        self._worker.get_ready()
        self._say("readyok")

    def _setoption(self, words: list[str]) -> None:
        match = SETOPTION.fullmatch(" ".join(words))
        if not match or match[1].lower() not in OPTIONS:
            raise ValueError(f"the options are {', '.join(OPTIONS.values())}")
        self._set(OPTIONS[match[1].lower()], match[2] or "")

    def _set(self, name: str, value: str) -> None:
        worker = self._worker
        if name in SPINS:
            _, least, most = SPINS[name]
            if not value.isdecimal() or not least <= int(value) <= most:
                raise ValueError(f"{name} is a number from {least} to {most}")
        elif name in CHECKS and value.lower() not in ("true", "false"):
            raise ValueError(f"{name} is true or false")
        on = value.lower() == "true"
        match name:
            case "Level":
                worker.use("level", str(int(value)))
            case "UCI_Elo" | "UCI_LimitStrength":
                self._elo = str(int(value)) if name in SPINS else self._elo
                self._limited = self._limited if name in SPINS else on
                worker.use("elo", self._elo if self._limited else "off")
            case "Move Overhead":
                worker.overhead = int(value)
            case "OwnBook":
                worker.use("book", "on" if on else "off")
            case "UCI_AnalyseMode":
                self._analysing = on
            case "UCI_Chess960":
                self._chess960 = on
            case "MultiPV":
                self._lines = int(value)
            case "UCI_ShowWDL":
                worker.show_wdl = on
            case "Follow":
                worker.follow(self._game_in_gui())
            case "Halt":
                worker.halt()
            case "Placed" | "Resume" | "Home":
                worker.errand(name.lower())
            case "Last Move" if self._playing and value not in ("", "<empty>"):
                self._play_last_move(value)

    def _play_last_move(self, text: str) -> None:
        game = self._game_in_gui()
        self._worker.follow(game.played(parse_move(game.board(), text).uci()))
        self._searched = True

    def _game_in_gui(self) -> Game:
        return self._worker.latest if self._searched or not self._position else self._position

    def _set_position(self, words: list[str]) -> None:
        known, self._position = self._position or Game(), None
        self._position = parse_position(words, known, self._chess960)
        self._searched, self._playing = False, True
        self._worker.expect_go(None if self._analysing else self._position)

    def _go(self, words: list[str]) -> None:
        if not self._position:
            self._say("bestmove 0000")
            return
        search = Search.parse(words, self._position, self._analysing)
        search.lines = self._lines
        if "searchmoves" in words and not search.moves:
            self._worker.tell("searchmoves names no legal move: every move is searched")
        self._searched = not search.analysis
        self._worker.start(search)

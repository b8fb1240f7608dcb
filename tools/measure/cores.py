"""Searches on two emulated cores, each cut short at a random instant: no hang, no illegal move."""

import argparse
import random
import re
import sys
from collections import Counter

import chess

from mcuchess.problems import Problem
from tools.chips import boards
from tools.pico import BoardError, Pico, parts

# With their weights. The last two cost as much as 6 and 12 searches. Each `go` ends in a save too.
EVENTS = {"stop": 61, "halt": 28, "save": 6, "Ctrl-C": 4, "mode": 1}
SEARCHES = {"go infinite": 45, "analyse infinite": 25, "ponder": 27, "go movetime 301": 3}
_OTHER_MODES = ("torres", "connect4", "octavius")
_LONGEST_GAME = 60  # plies
_LONGEST_WAIT = 0.06  # seconds from the helper's launch: five slices
_STEP = 0.005
_HANG = 20  # seconds


class Failure(Exception):
    pass


class Trial:
    """Plays on from search to search, and holds all that the board says to python-chess."""

    def __init__(self, pico: Pico, seed: int) -> None:
        self.pico, self.random = pico, random.Random(seed)
        self.counts: Counter[str] = Counter()  # of the searches that had both cores, by their end
        self.moves_checked = 0
        self.board = chess.Board()
        pico.expect("^ready")
        self._ask("set book off", "new white")

    def search(self, search: str | None = None, event: str | None = None) -> None:
        pico = self.pico
        if self.board.is_game_over(claim_draw=True) or self.board.ply() > _LONGEST_GAME:
            self._new_game()
        search, event = search or self._choose(SEARCHES), event or self._choose(EVENTS)
        launches = pico.second_core().launches
        if search == "ponder":
            self._ask(*["go depth 2"] * (2 if self.board.turn == chess.WHITE else 1), lax=True)
            running = 0
        else:
            pico.send(search + "\n")
            running = 1
        said = self._wait(launches, "movetime" in search)
        self._interrupt(event, said, running)
        if pico.second_core().launches > launches:
            self.counts[event] += 1

    def _choose(self, weights: dict[str, int]) -> str:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _wait(self, launches: int, to_the_end: bool) -> list[str]:
        """Until a random instant: most after the launch, and some around it or the search's end."""
        pico, chance, said = self.pico, self.random, []
        if to_the_end:
            return pico.run(chance.uniform(0.33, 0.48))
        deadline = pico.seconds + chance.uniform(0.05, 0.8)
        while pico.second_core().launches == launches and pico.seconds < deadline:
            said += pico.run(_STEP)
        return said + pico.run(_LONGEST_WAIT * chance.random() ** 2)

    def _interrupt(self, event: str, said: list[str], running: int) -> None:
        pico, chance = self.pico, self.random
        if event == "Ctrl-C":
            if chance.random() < 0.5:  # so that it meets the thread's end
                pico.send("stop\n")
                said += pico.run(chance.uniform(0, 0.04))
            self._leave_and_return(said)
            return
        lines = {
            "save": [f"set seed {chance.randrange(1000)}", "stop"],
            "mode": [f"mode {chance.choice(_OTHER_MODES)}", "stop"],
        }.get(event, [event])
        pico.send("".join(line + "\n" for line in lines))
        self._close(said, running + len(lines), "error halted" if event == "halt" else None)
        if event == "mode":
            self._ask("mode chess")
            self.board.reset()

    def _leave_and_return(self, said: list[str]) -> None:
        pico = self.pico
        pico.send("\x03")
        said += pico.expect("^KeyboardInterrupt", _HANG)
        self._check(said)
        self._check_rest()
        pico.run(0.05)
        pico.send("\x04")
        pico.expect("^ready", _HANG)
        # A move may have been saved, and not yet said.
        found = next(line for line in pico.command("fen", _HANG) if line.startswith("fen "))[4:]
        for move in (None, *self.board.legal_moves):
            after = self.board.copy()
            if move:
                after.push(move)
            if after.epd() == chess.Board(found).epd():
                self.board = after
                return
        raise Failure(f"{self.board.fen()} came back as {found}")

    def _new_game(self) -> None:
        self._ask("new white")
        self.board.reset()

    def _ask(self, *lines: str, lax: bool = False) -> None:
        for line in lines:
            self.pico.send(line + "\n")
            self._close([], 1, "error over" if lax else None)

    def _close(self, said: list[str], commands: int, allowed: str | None) -> None:
        while sum(bool(re.match(r"(ok|error)\b", line)) for line in said) < commands:
            said += self.pico.expect(r"^(ok|error)\b", _HANG)
        for line in said:
            if line.startswith(("error", "Unhandled")) and not (allowed and allowed in line):
                raise Failure("\n".join(said))
        self._check(said)
        self._check_rest()

    def _check(self, said: list[str]) -> None:
        for line in said:
            if line.startswith("MPY: soft reboot"):  # what follows is another mode's game
                return
            if found := re.match(r"info .* pv (.*)|(?:move|best) (\w+) ", line):
                board = self.board if line.startswith("move") else self.board.copy()
                for text in (found[1] or found[2]).split():
                    if chess.Move.from_uci(text) not in board.legal_moves:
                        raise Failure(f"illegal in {self.board.fen()}: {line}")
                    board.push_uci(text)
                    self.moves_checked += 1

    def _check_rest(self) -> None:
        core = self.pico.second_core()
        if core.running or core.flash_writes:
            raise Failure(f"the helper has outlived its search: {core}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=int, default=1000, help="that reach the second core")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--board", choices=parts.BOARDS, default="pico", help="the others need $MCUCHESS_IMAGES"
    )
    args = parser.parse_args()
    try:
        with boards.start(args.board) as pico:
            assert isinstance(pico, Pico)
            trial = Trial(pico, args.seed)
            for attempts in range(1, 2 * args.searches + 10):
                trial.search()
                done = trial.counts.total() >= args.searches
                if done or attempts % 100 == 0:
                    ends = ", ".join(f"{count} {end}" for end, count in trial.counts.most_common())
                    print(f"{trial.counts.total()} searches in {pico.seconds:.0f} s: {ends}")
                    print(f"  {attempts - trial.counts.total()} more had ended before its launch")
                    sys.stdout.flush()
                if done:
                    print(
                        f"No hang, and {trial.moves_checked} moves and moves of lines were legal."
                    )
                    print(f"Core 1 used {pico.second_core().stack_bytes} bytes of its stack.")
                    return 0
            raise Failure("most searches did not reach the second core")
    except (BoardError, Failure, Problem) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    sys.exit(main())

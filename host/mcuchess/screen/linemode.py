"""The terminal as plain lines, for pipes, screen readers and simple terminals."""

import itertools

import chess

from mcuchess.game import COLUMNS, MODE_NAMES, ROWS
from mcuchess.screen.stdin import StdinReader
from mcuchess.session import words
from mcuchess.session.session import Session
from mcuchess.session.state import State
from mcuchess.study import report

NOTHING = "."
RANKED_SHOWN = 5  # Of a ranking that came unasked.


class LineMode:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._flipped = False
        self._interactive = False
        self._prompting = False
        self._stdin = StdinReader()
        self._last = State()
        self._drawn: tuple[object, ...] | None = None
        self._request = ""
        self._noted: set[str] = set()
        self._ranked = False
        session.listeners.append(self._show)

    def run(self, interactive: bool, opening: str = "") -> None:
        """A person may type ahead, and so can say `stop`. A pipe's lines wait their turn."""
        self._interactive = interactive
        session = self._session
        session.adviser.stepwise = interactive
        self._stdin.listen()
        session.start()
        session.wait(lambda state: bool(state.link) and (interactive or not state.busy))
        if opening:
            session.submit(opening)
        for typed in self._stdin:
            if session.ended:
                return
            line = typed.decode("utf-8-sig", "replace")
            self._prompting, self._request = False, ""
            word = line.strip().lower()
            if not interactive:
                self._wait(to_move=words.is_move(word))
            if word in ("quit", "exit"):
                return
            if word in ("help", "?"):
                self._print("\n".join(f"  {a:20}{b}" for a, b in words.TYPED_HELP.items()))
            elif word in ("flip", "board"):
                self._flipped ^= word == "flip"
                self._drawn = None
            session.submit("" if word in ("help", "?", "flip", "board") else line)
            if not interactive:
                session.wait()
        if not interactive:
            self._wait(to_move=True)
            session.wait(lambda state: not state.busy and (state.needs_hand or not state.demo))

    def _wait(self, to_move: bool) -> None:
        """For Lichess to answer, and perhaps for the opponent; unless the board has refused."""
        session = self._session

        def ready(state: State) -> bool:
            early = state.lichess.pending or (to_move and state.lichess.awaiting)
            return not state.busy and (session.stalled or not early)

        session.wait(ready)

    def _print(self, text: str) -> None:
        try:
            print(f"\n{text}" if self._prompting else text)
        except BrokenPipeError:
            self._stdin.close()
        self._prompting = False

    def _show(self, line: str, state: State) -> None:
        if self._session.ended:
            self._stdin.close()
            return
        last, self._last = self._last, state
        if state.link and not last.link and self._drawn is None:
            advice = " Type a move, `help` or `quit`." if self._interactive else ""
            self._print(f"MCU Chess, on {state.link}.{advice}")
        if state.link_error and not last.link_error:
            self._print(state.link_error)
        if text := self._describe(line, state, last):
            self._print(text)
        if not state.working and not line and state.heading[1]:
            self._settle(state)

    def _describe(self, line: str, state: State, last: State) -> str | None:
        word, _, rest = line.partition(" ")
        if word == "move" and len(state.game.moves) > len(last.game.moves):
            return self._move(state)
        if word == "result":
            return words.outcome(state)
        if word == "review" and state.study.review:
            advice = "`learn` goes through your mistakes; `retry 12.` or `retry 12...` plays on."
            return "\n".join([*report.summary(state.study.review, state.study.names), advice])
        if word == "rule":
            number, _, sentence = rest.partition(" ")
            return f"Rule {number}: {sentence}" if number.isdecimal() else words.sentence(sentence)
        if word == "note":
            self._noted.add(rest)
        if word == "eval":
            self._ranked = True
        if word == "alarm" and not last.alarm:
            return f"ALARM: {rest.partition(' ')[2]}"
        if line.startswith("event lamp") and state.lamp:
            return f"The lamp lights: {state.lamp} of {words.TORRES_LAMPS}."
        if line.startswith("event progress") and state.progress and self._interactive:
            done, total, what = state.progress
            if what == "review" and last.progress and done // 20 == last.progress[0] // 20:
                return None
            return f"  {words.progress(state)}: {done} of {total}"
        return words.narrate(line, state)

    def _move(self, state: State) -> str:
        game, ply = state.game, len(state.game.moves) - 1
        side = game.side_at(ply)
        text = f"{game.label(ply)} {game.sans[ply]}"
        if state.person in (side, "manual") and not state.self_played:
            return text
        text = f"{text:16}{words.player(state, side, self._session.archive.name)}"
        if state.search and game.mode == "chess" and not state.hides_score:
            text += f" ({words.evaluation(state.search)}, depth {state.search.depth})"
        return text

    def _settle(self, state: State) -> None:
        """The board has come to rest: draw it if it has changed, and ask for more."""
        notes = self._session.overlays.of(state.game).notes
        showing = (state.game, state.result, state.examining(None).q_values, notes)
        moved = self._drawn != showing
        if self._ranked and state.ranking:
            self._print(
                ranking(
                    state, RANKED_SHOWN if state.ranked_ply < len(state.studied.moves) else None
                )
            )
        self._ranked = False
        if moved:
            self._drawn = showing
            self._print(diagram(state, self._flipped != state.behind_black))
            for note in notes:
                self._print(note.text)
        request = words.request(state)
        request = request or words.waiting_online(state)
        if not (request or state.result or state.persons_turn or state.supervised):
            request = "It is the machine's turn: `go` lets it move."
        if request and request != self._request:
            unheard = (words.sentence(chore) for chore in state.chores if chore not in self._noted)
            self._print("\n".join([*unheard, request]))
        self._request, self._noted = request, set()
        if self._interactive and not self._prompting:
            print("> ", end="", flush=True)
            self._prompting = True


def ranking(state: State, most: int | None) -> str:
    rows = [
        f"  {entry.san:8}{words.ranked_score(entry, state):>8}" for entry in state.ranking[:most]
    ]
    if state.outputs:
        rows.append("  Output nodes: " + " ".join(f"{node / 1000:.2f}" for node in state.outputs))
    return "\n".join(rows)


def diagram(state: State, flipped: bool) -> str:
    """The board, with brackets round the last move, and what else matters beside it."""
    game = state.game
    pieces, last, decisive = game.pieces(), game.last_squares(), game.decisive_squares()

    def cell(square: int) -> str:
        marks = "**" if square in decisive else "[]" if square in last else "  "
        return marks[0] + pieces.get(square, NOTHING) + marks[1]

    order = -1 if flipped and game.is_chess else 1
    files = range(8 if game.is_chess else COLUMNS)[::order]
    ranks = range(8 if game.is_chess else ROWS)[::-order]
    rows = [
        f"{rank + 1 if game.is_chess else ' '} |"
        + "".join(cell(chess.square(file, rank)) for file in files)
        + "|"
        for rank in ranks
    ]
    edge = "  +" + "---" * len(files) + "+"
    names = chess.FILE_NAMES if game.is_chess else "1234567"
    rows = [edge, *rows, edge, "   " + "".join(f" {names[file]} " for file in files)]
    if game.mode == "torres":
        zones = ["left zone", "right zone"][::order]
        rows.append(f"   {zones[0]:12}{zones[1]:>12}")
    margin = _margin(state)
    return (
        "\n"
        + "\n".join(
            f"{a:31}{b}".rstrip() for a, b in itertools.zip_longest(rows, margin, fillvalue="")
        )
        + "\n"
    )


def _margin(state: State) -> list[str]:
    game = state.game
    lines = [state.title or MODE_NAMES.get(game.mode, game.mode)]
    if state.result:
        lines.append(words.outcome(state))
    else:
        disc = "" if game.is_chess else " (X)" if game.turn == "white" else " (O)"
        check = ", in check" if game.is_chess and game.decisive_squares() else ""
        lines.append(f"{game.side_name(game.turn)}{disc} to move{check}")
    if state.clock:
        faces = (
            f"{game.side_name(s)} {words.clock_face(state.clock.left(s))}" for s in state.clock.ms
        )
        lines.append("   ".join(faces) + "   paused" * state.clock_paused)
    if game.mode == "torres":
        lines += [
            f"{'>' if number == state.rule else ' '} {number} {text}"
            for number, text in words.TORRES_RULES.items()
        ]
        lines.append(f"Lamp: {state.lamp} of {words.TORRES_LAMPS}")
    elif state.q_values and state.examined is None:
        lines.append(f"Q-values, for {game.side_name(state.q_side)}:")
        lines += [f"  {n}: {words.q_value(q) or 'full'}" for n, q in enumerate(state.q_values, 1)]
    elif state.parked and game.is_chess:
        lines.append(f"Parked: {state.parked}")
    return [*lines, *filter(None, [words.proof(state)])]

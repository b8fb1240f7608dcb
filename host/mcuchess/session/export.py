"""A game as PGN."""

from collections.abc import Mapping
from dataclasses import replace

import chess.pgn

from mcuchess.formats.fen import board_of
from mcuchess.formats.textfile import printable
from mcuchess.game import MODE_NAMES, Game
from mcuchess.session import seats
from mcuchess.session.items import ELO_TAG, LEVEL_TAG, SIDES, SIDES_TAG
from mcuchess.session.state import State
from mcuchess.session.words import outcome, player

FORMAT = "1"  # The MCUChess tag: how this program uses the others.
LONGEST_TAG = 255
COLUMNS = 79


def tags_of(state: State, name: str, date: str) -> dict[str, str]:
    game, seated = state.game, state.seats or seats.stored(state.game_id)
    state = replace(state, seats=seated, elo=seated.elo if seated.rated_side else state.elo)
    tags = {
        "Event": MODE_NAMES.get(game.mode, game.mode) + " game",
        "Site": "MCU Chess " + ("simulator" if state.simulated else "board"),
        "Date": date,
        "Round": "-",
        "White": player(state, "white", name),
        "Black": player(state, "black", name),
        "Result": state.result or "*",
        "PlyCount": str(len(game.moves)),
        "TimeControl": state.time_control or "-",
        "Termination": _termination(state),
        "MCUChess": FORMAT,
        SIDES_TAG: state.person if state.person in SIDES else "manual",
    }
    if state.level:
        tags[LEVEL_TAG] = state.level
    if state.elo:
        tags[ELO_TAG] = state.elo
    tags.update(seated.tags(state.person) | state.activity.tags)
    if clock := state.clock:
        for side in clock.ms:
            minutes, ms = divmod(round(1000 * clock.left(side)), 60_000)
            tags[f"{side.title()}Clock"] = f"{minutes // 60}:{minutes % 60:02}:{ms / 1000:06.3f}"
    return tags


def _termination(state: State) -> str:
    if not state.result:
        return "unterminated"
    return "time forfeit" if state.reason == "time" else "normal"


def closing_remark(state: State) -> str:
    return outcome(state) if state.result else ""


def to_pgn(state: State, name: str, date: str) -> str:
    return Exporter().pgn(state.game, tags_of(state, name, date), closing_remark(state))


def tag_section(tags: Mapping[str, str]) -> str:
    head = chess.pgn.StringExporter()
    for tag, value in tags.items():
        head.visit_header(tag, value)
    return head.result()


class Exporter:
    """It remembers the last game's movetext, so that one more move costs one move's work."""

    def __init__(self) -> None:
        self._game, self._movetext = Game(), ""

    def pgn(self, game: Game, tags: dict[str, str], remark: str = "") -> str:
        record = chess.pgn.Game()
        record.headers.update({tag: printable(text)[:LONGEST_TAG] for tag, text in tags.items()})
        if game.is_chess:
            record.setup(board_of(game.start))
            text = self._moves(game)
        else:  # PGN has no notation for discs: the comment is the command that sets them up again.
            record.headers["Variant"] = MODE_NAMES[game.mode]
            text, remark = "", f"setup {game.positions[-1]}"
        if remark:
            text = _wrapped(text, f"{{ {remark} }}")
        return f"{tag_section(record.headers)}\n\n{_wrapped(text, record.headers['Result'])}\n\n"

    def _moves(self, game: Game) -> str:
        done, text = len(self._game.moves), self._movetext
        if not game.extends(self._game):
            done, text = 0, ""
        for ply in range(done, len(game.moves)):
            number = f"{game.label(ply)} " if not ply or game.side_at(ply) == "white" else ""
            text = _wrapped(text, number + game.sans[ply])
        self._game, self._movetext = game, text
        return text


def _wrapped(text: str, token: str) -> str:
    fits = len(text) - text.rfind("\n") + len(token) <= COLUMNS
    return f"{text}{' ' if fits else chr(10)}{token}" if text else token

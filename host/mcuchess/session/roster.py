"""Choosing, adding, renaming, exporting and removing players, for every face."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path

from mcuchess.formats.output import check_output
from mcuchess.formats.textfile import write_bytes
from mcuchess.problems import Problem
from mcuchess.session import adapting, catalogue, library, progress, reviews
from mcuchess.session.activity import Handler
from mcuchess.session.analysis import Analyser
from mcuchess.session.catalogue import Row
from mcuchess.session.core import Core
from mcuchess.session.items import load_item
from mcuchess.session.seating import Seating
from mcuchess.study import players
from mcuchess.study.players import Player

EXPORT_MARK = b"MCU Chess player, version 1"
USAGE = "after `player` comes a name, or add, rename, export or remove"


def listing() -> list[str]:
    playing, rows = players.current(), []
    for player in players.everyone():
        games = catalogue.games_of(player)
        mark = "*" if player.id == playing.id else " "
        rating = adapting.rating_of(player, games)
        rows.append(f"{mark} {player.name:{players.LONGEST_NAME}} {rating:4}  {_count(games)}")
    return rows


def exported(player: Player) -> bytes:
    """A zip of all that is the player's, each file as it is stored."""
    files = {f"{path.relative_to(player.folder)}": path for path in player.folder.rglob("*")}
    files["solved.json"] = player.solved
    for row in catalogue.games_of(player):
        for path in (row.path, *reviews.files_of(row.path)):
            files[f"games/{path.relative_to(row.path.parent)}"] = path
    with zipfile.ZipFile(
        data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as zip_:
        zip_.comment = EXPORT_MARK
        for name, path in files.items():
            if path.is_file():
                zip_.write(path, name)
        zip_.writestr("progress.txt", "\n".join(progress.in_words(progress.of(player))) + "\n")
    return data.getvalue()


def file_name(player: Player, suffix: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in player.name) + suffix


def export(player: Player, path: Path | None, force: bool = False) -> Path:
    """An earlier export is not replaced: it may be all that is left of a player."""
    path = path or Path(file_name(player, ".zip"))
    if path.is_file() and path.stat().st_size and not force:
        raise Problem(f"{path} exists", "Choose another name.")
    check_output(path, "an export", bool, force)
    write_bytes(path, exported(player))
    return path


def removal_question(player: Player) -> str:
    if len(players.everyone()) == 1:
        raise Problem("the only player cannot be removed: add another first")
    return (
        f"Remove {player.name} for good, with {_count(_games_of_only(player))}, their reviews, "
        "the ratings, puzzles and uploads? Games against another player stay with that player."
    )


def remove(player: Player) -> None:
    """The games go first: without their player they would pass to another."""
    removal_question(player)
    for row in _games_of_only(player):
        for path in (*reviews.files_of(row.path), row.path):
            path.unlink(missing_ok=True)
    players.delete(player)


def _games_of_only(player: Player) -> list[Row]:
    everyone = players.everyone()
    return [row for row in catalogue.games_of(player) if len(row.owners(everyone)) == 1]


def _count(games: list[Row]) -> str:
    return f"{len(games):,} game{'s' * (len(games) != 1)}"


class Roster(Handler):
    """The same in a session, which must hear of each change. Any thread may use it."""

    def __init__(
        self, session: Core, seating: Seating, analyser: Analyser, guard: Callable[[], None]
    ) -> None:
        """`guard` raises a Problem during an online game."""
        self._session, self._seating, self._analyser = session, seating, analyser
        self._guard = guard
        self._doomed: Player | None = None  # Whose removal the next line may confirm.

    def choose(self, player: Player) -> None:
        self._guard()
        players.choose(player)
        self._seating.reload()

    def add(self, name: str) -> None:
        self._guard()
        self.choose(players.add(name))

    def rename(self, player: Player, name: str) -> None:
        self._guard()
        players.rename(player, name)
        self._seating.reload()

    def remove(self, player: Player) -> None:
        self._guard()
        archive = self._session.archive
        on_table = archive.path
        remove(player)
        if on_table and not on_table.exists():
            archive.ignore(self._session.state)
            archive.detach()
        self._seating.reload()

    def give(self, path: Path, player: Player) -> None:
        self._guard()
        archive = self._session.archive
        on_table = path == archive.path
        library.give(path, player)
        if on_table:
            self._seating.give(player)
            archive.detach()

    def handle(self, word: str, rest: str) -> bool:
        doomed, self._doomed, self._seating.question = self._doomed, None, ""
        first, _, more = rest.partition(" ")
        match word, first.lower(), more.strip():
            case "yes", "", _ if doomed:
                self.remove(doomed)
                self._session.note(f"{doomed.name} is removed")
            case "no", "", _ if doomed:
                self._session.note(f"{doomed.name} stays")
            case "player" | "players", "", _:
                self._list([*listing(), USAGE.capitalize()])
            case "player" | "players", verb, name:
                self._guard()
                self._change(verb, name, rest)
            case "games", "give", given:
                number, _, name = given.partition(" ")
                if not (number.isdecimal() and name):
                    raise Problem("give a game to another player as in `games give 3 Ada`")
                self.give(library.saved_game(int(number[:9])), player := players.find(name))
                self._session.note(f"the game is now {player.name}'s")
            case "games", _, _:
                self._session.fetch_games()
                self._list(library.listing(query=rest))
            case "progress", "" | "review", "":
                self._guard()
                if first:
                    self._review_latest()
                self._list(progress.in_words(progress.of(players.current())))
            case _:
                return False
        return True

    def _list(self, rows: list[str]) -> None:
        for row in rows:
            self._session.emit(f"list {row}")

    def _change(self, verb: str, name: str, whole: str) -> None:
        note, player = self._session.note, players.current()
        if verb == "export":
            path = export(player, library.typed_path(name) if name else None)
            note(f"all that is {player.name}'s is in {path}")
        elif verb in ("add", "rename", "remove", "choose") and not name:
            raise Problem(f"give a name, as in `player {verb} Ada`")
        elif verb == "remove":
            doomed = players.find(name)
            self._seating.question, self._doomed = removal_question(doomed), doomed
            note(f"{self._seating.question} Type yes or no")
        else:
            if verb == "add":
                self.add(name)
            elif verb == "rename":
                self.rename(player, name)
            else:
                self.choose(players.find(name if verb == "choose" else whole))
            note(f"now playing: {players.current().name}")

    def _review_latest(self) -> None:
        for path in progress.of(players.current()).unreviewed[: progress.REVIEWED_AT_ONCE]:
            review = self._analyser.review_of(load_item(path, 1).game(), path)
            reviews.keep(path, review, self._analyser.program)

"""The analysis board: any position, its side lines, an engine's lines and a game's review.

It changes neither the table's game nor a saved one. What a player adds to a game is kept apart, in
that player's `analyses/`, and is there again when the game is next explored.
"""

import contextlib
import hashlib
import textwrap
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import chess.pgn

from mcuchess.formats.fen import board_of
from mcuchess.formats.pgn import movetext_of
from mcuchess.game import Game
from mcuchess.problems import Problem, describe
from mcuchess.session import reviews, words
from mcuchess.session.activity import Handler
from mcuchess.session.analysis import check_reviewable, names_in, run_review
from mcuchess.session.core import Core
from mcuchess.session.export import COLUMNS, tag_section
from mcuchess.session.items import Item, check_not_live
from mcuchess.session.live import LiveAnalysis
from mcuchess.session.state import Analysis, State
from mcuchess.study import players, report
from mcuchess.study.review import Review
from mcuchess.study.tree import Node, Token, Tree, start_of, tidy

STEPS = ("back", "forward", "start", "end", "up", "down")


@dataclass(frozen=True)
class Source:
    """What is being explored."""

    game: Game = field(default_factory=Game)
    names: tuple[str, str] = ("White", "Black")
    tags: dict[str, str] = field(default_factory=dict)
    path: Path | None = None
    number: int = 1
    side: str = "white"  # From which to look at it.


@dataclass(frozen=True)
class Explored:
    """All that a face shows of it."""

    source: Source
    tokens: tuple[Token, ...]
    node: int
    game: Game  # As far as that node.
    comment: str
    in_side_line: bool
    plies: tuple[int, ...]  # The node of each position of the source's game, while it has one.
    edited: bool
    remark: str  # What could not be read, or why a review has failed.
    review: Review | None
    reviewing: int | None = None  # In percent.
    lines: int = 0  # How many the engine is to show.
    analysis: Analysis | None = None  # Of this very position.

    @property
    def ply(self) -> int | None:
        """In the source's game; None in a side line."""
        return self.plies.index(self.node) if self.node in self.plies else None


class Explorer(Handler):
    """Any thread may use it, so it never waits for the gantry."""

    _plies: list[Node]  # The positions of the source's game.
    _tokens: tuple[Token, ...]  # Empty after a change.
    _review: Review | None
    _edited: bool

    def __init__(self, session: Core, program: str | None, guard: Callable[[], None]) -> None:
        """`guard` raises a Problem during an online game."""
        self._session, self._program, self._guard = session, program, guard
        self._lock = threading.RLock()
        self._live = LiveAnalysis(program, session.update, self._fail)
        self._player = players.current()
        self._view: Explored | None = None
        self._reviewer: threading.Thread | None = None
        self._kept: Node | None = None  # The one that a restart would come back to.
        self._set(Source())

    @property
    def view(self) -> Explored | None:
        """None until it is first used, and during an online game."""
        view, found = self._view, self._live.found
        state = self._session.state
        if not view or state.online or state.players.current.id != self._player.id:
            return None
        current = found if found and found.game == view.game else None
        percent = self._percent if self._reviewer else None
        return replace(view, reviewing=percent, lines=self._live.count, analysis=current)

    def overlay(self, state: State) -> State:
        if state.online or state.players.current.id != self._player.id:
            self._reviewer = None
            if self._live.count:
                self._live.switch(0)
        return state

    def close(self) -> None:
        self._reviewer = None
        self._live.close()

    def wake(self) -> None:
        """Show what the player last explored, unless something of theirs is shown."""
        with self._changing():
            pass

    def open_position(self, fen: str = "") -> None:
        start = start_of(fen)
        game = Game(positions=(start,))
        with self._changing():
            self._open(Source(game, side=game.turn))

    def open_table(self, ply: int | None = None) -> None:
        state, archive = self._session.state, self._session.archive
        if not state.game.is_chess:
            raise Problem("the analysis board is for chess")
        if state.activity.kind == "puzzle":
            raise Problem("solve the puzzle first, or ask for its solution")
        path = archive.path if archive.is_current(state.game) else None
        side = "black" if state.behind_black else "white"
        game, tags = replace(state.game, mode="chess"), {"Result": state.result or "*"}
        source = Source(game, words.players(state, archive.name), tags, path, 1, side)
        with self._changing():
            self._open(source, state.reviewed)
            self._node = self._plies[-1 if ply is None else min(ply, len(self._plies) - 1)]

    def open_item(self, item: Item) -> None:
        check_not_live(item.path, dict(item.tags))
        game = item.game()
        if not game.is_chess:
            raise Problem("the analysis board is for chess")
        side = "black" if item.saved and item.saved.person == "black" else "white"
        source = Source(
            replace(game, mode="chess"),
            names_in(item) or ("White", "Black"),
            dict(item.tags),
            item.path if item.players else None,
            item.number,
            side if item.players else game.turn,
        )
        with self._changing():
            self._open(source)

    def play(self, moves: Sequence[str], node: int | None = None) -> None:
        """From that node, or from the one in view."""
        with self._changing():
            before = len(self._tree)
            self._node = self._tree.play_line(self._at(node), moves)[-1]
            if len(self._tree) > before:
                self._edit()

    def go_to(self, node: int) -> None:
        with self._changing():
            self._node = self._tree[node]

    def go(self, way: str) -> None:
        """One of STEPS. `up` and `down` go through the alternatives to the last move."""
        with self._changing():
            node = self._node
            others = node.parent.children if node.parent else [node]
            self._node = {
                "back": node.parent or node,
                "forward": node.children[0] if node.children else node,
                "start": self._tree.root,
                "end": node.line()[-1],
                "up": others[others.index(node) - 1],
                "down": others[(others.index(node) + 1) % len(others)],
            }[way]

    def delete(self, node: int | None = None) -> None:
        with self._changing():
            self._node = self._tree.delete(self._at(node))
            self._edit()

    def promote(self, node: int | None = None) -> None:
        with self._changing():
            self._tree.promote(self._at(node))
            self._edit()

    def comment(self, text: str, node: int | None = None) -> None:
        with self._changing():
            self._at(node).comment = tidy(text)
            self._edit()

    def reset(self) -> None:
        """Forget all that the player has added."""
        with self._changing():
            self._notes_file().unlink(missing_ok=True)
            self._open(self._source, self._review)

    def analyse(self, count: int) -> None:
        """With so many lines; 0 switches the engine off."""
        if not count:
            self._live.switch(0)
            self._session.update()
            return
        with self._changing():
            self._live.switch(count)

    def start_review(self) -> None:
        with self._changing():
            check_reviewable(self._source.game)
            if not (self._reviewer or self._review):
                self._live.switch(0)
                self._reviewer = threading.Thread(target=self._run_review, daemon=True)
                self._percent, self._remark = 0, ""
                self._reviewer.start()

    def stop_review(self) -> None:
        with self._changing():
            self._reviewer = None

    def position(self, node: int | None = None) -> Game:
        with self._changing():
            return self._at(node).game()

    def pgn(self) -> str:
        with self._changing():
            source, record = self._source, chess.pgn.Game()
            tags = source.tags.items()
            record.headers.update({t: v for t, v in tags if not t.startswith(("MCUChess", "Ply"))})
            record.headers["White"], record.headers["Black"] = source.names
            if self._tree.root.line()[-1].game().moves != source.game.moves:
                record.headers["Result"] = "*"
            record.setup(board_of(source.game.start))
            text = " ".join([*self._tree.movetext(), record.headers["Result"]])
        lines = textwrap.wrap(text, COLUMNS, break_long_words=False, break_on_hyphens=False)
        return f"{tag_section(record.headers)}\n\n" + "\n".join(lines) + "\n\n"

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        self._guard()
        try:
            with self._lock:
                player = players.current()
                if not self._view or player.id != self._player.id:
                    self._player = player
                    self._restore()
                try:
                    yield
                finally:
                    self._show()
        finally:
            self._session.update()  # Not under our lock, which the session's holder may want.

    def _show(self) -> None:
        node = self._node
        self._keep_place()
        self._tokens = self._tokens or tuple(self._tree.tokens())
        self._view = Explored(
            self._source,
            self._tokens,
            node.id,
            node.game(),
            node.comment,
            bool(node.branches()),
            tuple(one.id for one in self._plies if one.id in self._tree),
            self._edited,
            self._remark,
            self._review,
        )
        self._live.view(self._view.game)

    def _at(self, node: int | None) -> Node:
        return self._node if node is None else self._tree[node]

    def _set(self, source: Source) -> None:
        self._source, self._tree = source, Tree(source.game.start)
        self._node, self._plies = self._tree.root, [self._tree.root]
        self._tokens, self._review = (), None
        self._reviewer, self._percent, self._remark, self._edited = None, 0, "", False

    def _open(self, source: Source, review: Review | None = None) -> None:
        self._set(source)
        tree, game, path = self._tree, source.game, source.path
        with self._remarking():
            notes = players.read_record(self._notes_file())
            self._edited = bool(notes)
            tree.read(str(notes.get("movetext", "")))
        self._plies = tree.play_line(tree.root, game.moves)
        with self._remarking():
            if path and not self._edited:
                self._read_side_lines(movetext_of(path, source.number))
        if review := review or (reviews.kept(path, game, self._program) if path else None):
            self._add_review(review)

    def _keep_place(self) -> None:
        if self._node is self._kept:
            return
        self._kept, game, path = self._node, self._source.game, self._source.path
        last = vars(self._source) | {"game": [game.start, *game.moves], "path": path and str(path)}
        with self._remarking():
            at = {"at": self._node.game().moves}
            players.write_record(self._player.folder / "explored.json", last | at)

    def _read_side_lines(self, movetext: str) -> None:
        trial = Tree(self._source.game.start)
        faults = trial.read(movetext)
        if trial.root.line()[-1].game().moves == self._source.game.moves:
            self._tree.read(movetext)
            self._remark = f"a side line of the file ends early, at {faults[0]}" if faults else ""
        elif set(movetext) & set("({"):
            self._remark = "the file's side lines and comments could not be read"

    def _restore(self) -> None:
        with contextlib.suppress(Problem, OSError, KeyError, TypeError, ValueError):
            last = players.read_record(self._player.folder / "explored.json")
            start, *moves = last["game"]
            path = Path(last["path"]) if last["path"] and Path(last["path"]).exists() else None
            white, black = last["names"]
            game = Game().with_moves("chess", start, moves)
            self._open(
                Source(game, (white, black), last["tags"], path, last["number"], last["side"])
            )
            for move in last.get("at", ()):
                if not (child := next((c for c in self._node.children if c.move == move), None)):
                    break
                self._node = child
            return
        self._open(Source())

    def _notes_file(self) -> Path:
        game = self._source.game
        key = hashlib.sha256(" ".join((game.start, *game.moves)).encode()).hexdigest()[:16]
        return self._player.folder / "analyses" / f"{key}.json"

    def _edit(self) -> None:
        self._tokens, self._edited, self._remark = (), True, ""
        with self._remarking("these lines are not being saved: "):
            players.read_record(self._notes_file())
            record = {"start": self._source.game.start, "movetext": " ".join(self._tree.movetext())}
            players.write_record(self._notes_file(), record)

    @contextlib.contextmanager
    def _remarking(self, lead: str = "") -> Iterator[None]:
        try:
            yield
        except (Problem, OSError) as error:
            self._remark = lead + describe(error)

    def _fail(self, fault: str) -> None:
        with contextlib.suppress(Problem), self._changing():
            self._remark = fault

    def _run_review(self) -> None:
        from mcuchess.study.analyst import Analyst

        me, source = threading.current_thread(), self._source

        def show(percent: int) -> None:
            with self._changing():
                if self._reviewer is not me:
                    raise Problem("the review was stopped")
                self._percent = percent

        review, fault = None, ""
        try:
            with contextlib.closing(Analyst(self._program)) as analyst:
                review = run_review(source.game, analyst, show)
            if source.path:
                reviews.keep(source.path, review, self._program)
        except (Problem, OSError) as error:
            fault = describe(error)
        with contextlib.suppress(Problem), self._changing():
            if self._reviewer is me:
                self._reviewer, self._remark = None, fault
                if review:
                    self._add_review(review)

    def _add_review(self, review: Review) -> None:
        """Each fault gets its sign, and the better line beside it."""
        self._review, self._tokens = review, ()
        self._plies = self._tree.play_line(self._tree.root, review.moves)
        for ply, node in enumerate(self._plies[1:]):
            if judgement := review.judgement(ply):
                node.sign = judgement.sign
                better = [move.uci() for move in report.better_line(review, ply)]
                with contextlib.suppress(Problem):  # The tree is full.
                    self._tree.play_line(self._plies[ply], better)

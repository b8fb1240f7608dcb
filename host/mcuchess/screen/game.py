"""The main screen: it draws the session's State, and turns keys and clicks into typed lines."""

from collections import deque
from collections.abc import Callable
from typing import ClassVar

import chess
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from mcuchess.game import COLUMNS, Game
from mcuchess.lichess import token
from mcuchess.problems import Problem, describe
from mcuchess.screen import front_panel, menus, overlays, panels, players, study
from mcuchess.screen.board import RESERVED, BoardView, choose_move
from mcuchess.screen.dialogs import Answer, Choice, NewGame, Page, Question, TokenPrompt
from mcuchess.screen.editor import Editor
from mcuchess.screen.explore import ExploreScreen
from mcuchess.screen.picture import PIECE_COLOURS
from mcuchess.screen.scene import make_scene
from mcuchess.screen.widgets import Entry, Panel
from mcuchess.session import exploring, intents, library, progress, words
from mcuchess.session.chores import PROMOTIONS
from mcuchess.session.session import Session
from mcuchess.session.state import State

CLOCK_SECONDS = 0.1
MESSAGE_ROWS = 2
SIDE_FRAME_ROWS = 5  # The two players, and the rule above the moves.
LOG_LINES = 500
LISTED_GAMES = 50


class GameScreen(Screen[None]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [*menus.BINDINGS.items(), *front_panel.BINDINGS]

    class Changed(Message):
        """The session has news."""

    def __init__(self, session: Session, opening: str) -> None:
        super().__init__()
        self.session = session
        self.state = session.state
        self.board = BoardView()
        self.history: deque[Text] = deque(maxlen=LOG_LINES)
        self._opening = opening
        self._entry = Entry()
        self._overlays = overlays.OverlayView(session)
        self._front_panel = front_panel.FrontPanel()
        self._events: deque[tuple[str, State]] = deque()
        self._messages: deque[Text] = deque(maxlen=LOG_LINES)  # Since the player's last command.
        self._answer_rows = 0  # How many of those are its answer, rather than notes.
        self._refused = ""  # Its refusal.
        self._listed: tuple[str, ...] = ()  # The chores that were last shown on a page.
        self._greeted: tuple[str, ...] = ()
        self._asked = ""  # That command, until its answer has been shown.
        self._reviewed = False  # A review has come, and is yet to be shown.
        self._viewed: int | None = None  # A ply to look back at; None follows the game.
        self._selected: int | None = None
        self._flipped = False
        self._moved_in: Game | None = None  # Where the mouse last dropped a disc.
        self._side_rows = 0

    def compose(self) -> ComposeResult:
        yield Panel(id="title")
        with Horizontal(id="main"):
            yield Panel(id="bar")
            yield self.board
            with Vertical(id="side"):
                yield Panel(id="top", classes="player")
                yield Panel(id="moves")
                yield Panel(id="overlay")
                yield Panel(id="thinking")
                yield self._front_panel
                yield Panel(id="bottom", classes="player")
        yield Panel(id="activity")
        yield Panel(id="messages")
        with Horizontal(id="prompt"):
            yield Static("❯")
            yield self._entry
        yield Panel(id="keys")

    def on_mount(self) -> None:
        self.session.listeners.append(self._receive)
        self.session.analyser.live = True
        self.session.start()
        if self._opening:
            self.submit(self._opening)
        self.set_interval(CLOCK_SECONDS, self._tick)

    def on_resize(self, event: events.Resize) -> None:
        self.board.fit(event.size)
        scale = self.board.scale
        self._side_rows = scale.height if scale.rows > 1 else event.size.height - RESERVED.height
        self._panel("bar").styles.height = scale.height
        self.get_widget_by_id("side").styles.height = max(1, self._side_rows)
        self.call_after_refresh(self._draw)

    # News from the session.

    def _receive(self, line: str, state: State) -> None:
        """On the session's threads."""
        self._events.append((line, state))
        self.post_message(self.Changed())

    def on_game_screen_changed(self) -> None:
        if not self._events:
            return
        if self.session.ended:
            self.app.exit()
            return
        before = self.state
        while self._events:
            line, self.state = self._events.popleft()
            self._front_panel.hear(line)
            if text := words.narrate(line, self.state):
                self._say(text, line.partition(" ")[0])
            self._reviewed = self._reviewed or line == "review"
        if self.state.game != before.game:
            self._selected = None
            if not self.state.game.extends(before.game):
                self._viewed = None
        if not (self.state.busy or self.state.lichess.pending) and self.is_current:
            self._show_answer()
        self._draw()

    def _say(self, text: str, kind: str) -> None:
        said = Text(text, f"bold {PIECE_COLOURS['X']}" if kind == "error" else "")
        self.history.append(said)
        if kind == "advice":  # The side panel has it.
            self._messages.clear()
            return
        self._messages.append(said)
        self._answer_rows += kind != "note"
        if kind == "error":
            self._refused = text

    def _show_answer(self) -> None:
        """Open a page for an answer that the message lines cannot hold."""
        state = self.state
        asked, self._asked = self._asked, ""
        reviewed, self._reviewed = self._reviewed, False
        listed, self._listed = self._listed, state.chores if state.ask else self._listed
        greeted, self._greeted = self._greeted, state.greeting
        if state.greeting and state.greeting != greeted:  # A request would cover these notes.
            notes = "\n".join(words.sentence(note) for note in state.greeting)
            self.app.push_screen(Page("The board has started with a note", Text(notes)))
        elif reviewed and state.study.review:
            self.app.push_screen(study.ReviewPage(state), self._look_at)
        elif asked and state.players.question:
            question = Question("Are you sure?", state.players.question)
            self.app.push_screen(question, lambda answer: self.submit(answer or "no"))
        elif asked == "progress review" and not self._refused:
            self.action_do("progress")
        elif asked and state.lichess.wants_token:
            self._ask_for_token(asked)
        elif asked == "lichess" and state.lichess.user:
            self._messages.clear()
            if not (state.online or state.lichess.pending):
                self._offer(f"Lichess: {state.lichess.user}", menus.lobby(state))
        elif asked == "evals" and state.ranking and state.game.is_chess:
            self.app.push_screen(Page("Ranked moves", menus.ranking(state)))
        elif asked and self._answer_rows > MESSAGE_ROWS:
            self.app.push_screen(Page(asked, Text("\n").join(self._messages)))
        elif state.ask and len(state.chores) > menus.CHORES_IN_REQUEST and state.chores != listed:
            self.action_chores()

    def _look_at(self, ply: int | None) -> None:
        """A faulty move was chosen in the review. Another game's is tried again at once."""
        if ply == study.LEARN:
            self.submit("learn")
        elif ply is not None and self.state.reviewed:
            self.action_view(ply + 1)
        elif ply is not None:
            self.submit(f"learn ply {ply}")

    def _ask_for_token(self, line: str) -> None:
        def retry(text: str) -> None:
            account.new_token = text
            self.submit(line)

        account = self.session.lichess
        self._ask(TokenPrompt(token.page(account.server)), retry)

    def _ask(self, dialog: Screen[Answer | None], then: Callable[[Answer], None]) -> None:
        """`then` gets the answer, unless there is none."""
        self.app.push_screen(dialog, lambda answer: then(answer) if answer else None)

    # Drawing.

    @property
    def _ply(self) -> int:
        return len(self.state.game.moves) if self._viewed is None else self._viewed

    @property
    def flipped(self) -> bool:
        return self.state.game.is_chess and self._flipped != self.state.behind_black

    def _panel(self, name: str) -> Panel:
        return self.get_widget_by_id(name, Panel)

    def _tick(self) -> None:
        if self.state.clock:
            self._draw_players()

    def _draw(self) -> None:
        state, width = self.state, self.size.width - 2
        if state.examined not in (None, self._ply):
            state = state.examining(None)
        scene = make_scene(state, self._ply, self._selected, self.flipped)
        game, side_width = state.game.until(self._ply), self._panel("moves").size.width
        scene, notes = self._overlays.draw(scene, game, side_width)
        noted = self._panel("overlay").show_rows(notes)
        self.board.show(scene)
        self.board.preferred = scene.marks.get("target") or set(scene.pieces)
        self._draw_players()
        self.session.analyser.view(game)
        evaluated = study.score(state, self._ply)
        bar = Text()
        if evaluated or (state.game.mode == "chess" and not state.hides_score):
            height = self.board.scale.height - 1
            bar = panels.evaluation_bar(
                evaluated or state, height, self.flipped, not self.app.no_color
            )
        self._panel("bar").show(bar)
        self._panel("title").show(panels.title(state, width))
        thinking, moves = self._panel("thinking"), self._panel("moves")
        rows = 7 if state.game.mode != "chess" or self.board.scale.rows > 2 else 4
        pc_view = study.thinking(state, self._ply, moves.size.width, rows)
        rows = max(rows, len(pc_view.split("\n")) if pc_view else 0)
        thinking.styles.height = rows + 1
        thought = pc_view or panels.thinking(state, moves.size.width, rows)
        crowded = state.replayed or self._front_panel.rows or (noted and not thought)
        thinking.display = bool(pc_view or not crowded) and not self._overlays.in_exchange
        spare = self._side_rows - SIDE_FRAME_ROWS - (rows + 1) * thinking.display
        spare -= self._front_panel.rows
        if noted >= spare:  # The moves keep one row.
            noted = self._panel("overlay").show_rows(
                Text("\n").join(notes.split("\n")[: max(1, spare - 2)])
            )
        spare -= noted
        thinking.show(thought)
        moves.show(panels.move_list(state, self._ply, spare))
        self._panel("activity").show(panels.status_line(state, self._ply, width))
        self._draw_messages()
        self._panel("keys").show(panels.key_bar(menus.keys(state, self._ply)))
        self._entry.placeholder = menus.placeholder(state)

    def _draw_players(self) -> None:
        sides = ("white", "black") if self.flipped else ("black", "white")
        for name, side in zip(("top", "bottom"), sides, strict=True):
            panel = self._panel(name)
            colour = not self.app.no_color
            panel.show(
                panels.player(self.state, side, self.session.archive.name, panel.size.width, colour)
            )

    def _draw_messages(self) -> None:
        state, panel = self.state, self._panel("messages")
        panel.set_class(bool(state.alarm or state.link_error), "alarm")
        panel.set_class(bool(state.ask), "ask")
        if state.link_error or state.needs_hand:
            panel.show(menus.remedy(state, self._refused))
        else:
            width = max(1, panel.size.width)
            rows = [
                row
                for text in list(self._messages)[-2:] or [Text(state.advice.how)]
                for row in text.wrap(self.app.console, width)
            ]
            panel.show(Text("\n").join(rows[-MESSAGE_ROWS:]))

    # What the player does.

    def submit(self, *lines: str) -> None:
        self._messages.clear()
        self._asked, self._answer_rows, self._refused = lines[0], 0, ""
        self._viewed = self._selected = None
        self.session.submit(*lines)

    def on_entry_typed(self, event: Entry.Typed) -> None:
        if line := event.line or intents.default(self.state):
            self.action_do(line)

    def action_do(self, line: str) -> None:
        """Carry out a line, typed or chosen. A few words are the screen's own."""
        state, word, rest = self.state, line.partition(" ")[0].lower(), line.partition(" ")[2]
        match line.lower():
            case "quit" | "exit":
                self.app.exit()
            case "help" | "?":
                self.app.push_screen(Page("Help", menus.help_page()))
            case "log":
                self.app.push_screen(Page("Messages", Text("\n").join(self.history), True))
            case "flip":
                self._flipped = not self._flipped
                self._draw()
            case "edit" if state.game.is_chess:
                editor = Editor(state.game.positions[self._ply], self.flipped)
                self._ask(editor, lambda fen: self.submit(*intents.set_up(self.state, fen)))
            case "edit":
                self._entry.fill("setup ")
            case "players" | "player":
                self.session.players.reload()
                state = self.session.state
                self._offer(f"Playing: {state.players.current.name}", players.menu(state))
            case "progress":
                self._unless_refused(self._show_progress)
            case _ if word == "games" and not rest.lower().startswith("give"):
                self._choose_game(rest)
            case _ if word == "explore" and rest.lower() not in ("table", "help"):
                self._unless_refused(lambda: self._explore(rest))
            case _ if word in overlays.WORDS:
                self._unless_refused(lambda: self._overlay(line))
            case "analysis":
                self.session.submit(line)  # The position in view stays.
            case "hint" | "evals" if (viewed := self._viewed) is not None:
                self.action_do(f"{line} ply {viewed}")
            case typed if earlier := words.EARLIER.fullmatch(typed):
                self.submit(line)
                self._asked = earlier[1]
                self.action_view(int(earlier[2]))
            case _ if self._viewed is not None and words.needs_position(line):
                self._refuse_while_looking_back(line)
            case _:
                self.submit(line)

    def _refuse_while_looking_back(self, line: str) -> None:
        """It would act on the game's last position, which is not the one on the screen."""
        self._messages.clear()
        text = f"`{line}` is not done: you are looking back. ↓ returns to the game"
        retry = f"; `explore` tries side lines, and `retry ply {self._viewed}` plays on from here"
        self._say(text + retry * (self.state.game.is_chess and not self.state.supervised), "error")
        self._draw()

    def _unless_refused(self, work: Callable[[], None]) -> None:
        self._messages.clear()
        try:
            self.session.check_offline()
            work()
        except (Problem, OSError) as error:
            self._say(words.sentence(describe(error)), "error")
        self._draw()

    def _overlay(self, line: str) -> None:
        self._selected = None
        if said := self._overlays.do(line, self.state.game.until(self._ply)):
            self._say(words.sentence(said), "note")

    def _show_progress(self) -> None:
        self._ask(players.ProgressPage(progress.of(self.state.players.current)), self.submit)

    def _explore(self, line: str) -> None:
        explorer = self.session.explorer
        if line.lower().partition(" ")[0] not in exploring.OPENING_WORDS:
            explorer.open_table(self._ply)
        if line:
            exploring.steer(explorer, line)
        self._ask(ExploreScreen(self.session), self.submit)

    def action_new(self) -> None:
        self._ask(NewGame(self.state), lambda lines: self.submit(*lines))

    def _choose_game(self, query: str) -> None:
        def choose(number: str) -> None:
            if number.isdecimal():
                what = {
                    f"open {number}": "Go on with it, or replay it",
                    f"review {number}": "Review it",
                    f"explore open {number}": "Explore it",
                }
                self._offer(f"Game {number}", what)

        rows = {row.split()[0]: row for row in library.listing(LISTED_GAMES, query)}
        self._ask(Choice("Saved games", rows, wide=True), choose)

    def action_menu(self) -> None:
        self._offer("Menu", menus.menu(self.state))

    def _offer(self, title: str, lines: dict[str, str]) -> None:
        def choose(line: str) -> None:
            (self._entry.fill if line.endswith(" ") else self.action_do)(line)

        self._ask(Choice(title, lines), choose)

    def action_remedy(self) -> None:
        state = self.state
        if line := intents.remedy(state) or intents.next_step(state, self._ply)[1]:
            self.submit(line)

    def action_press(self, key: str) -> None:
        if self._front_panel.display_rows:
            self.session.submit(f"sim press {key} 60")

    def action_chores(self) -> None:
        self.app.push_screen(Page("By hand, please", Text("\n".join(self.state.chores))))

    def action_escape(self) -> None:
        """Stop the board if it is at work; else let go of what was begun."""
        self._overlays.close()
        if self.state.working:
            self.session.submit("stop")
        else:
            self._entry.clear()
        self._selected = None
        self._draw()

    def action_view(self, ply: int) -> None:
        self._viewed = None if ply >= len(self.state.game.moves) else max(0, ply)
        self._selected = None
        self._draw()

    def on_entry_stepped(self, event: Entry.Stepped) -> None:
        self.action_step(event.key)

    def action_step(self, key: str) -> None:
        state = self.state
        if self._overlays.in_exchange:
            self._overlays.step(key)
            self._draw()
        elif state.replayed and self._viewed is None and key in ("left", "right", "space"):
            toggle = "continue" if state.activity.paused else "pause"
            self.submit({"left": "back", "right": "step", "space": toggle}[key])
        elif key != "space":
            last = len(state.game.moves)
            self.action_view(
                {"left": self._ply - 1, "right": self._ply + 1, "up": 0}.get(key, last)
            )

    def on_mouse_scroll_up(self) -> None:
        self.action_view(self._ply - 1)

    def on_mouse_scroll_down(self) -> None:
        self.action_view(self._ply + 1)

    def on_board_view_touched(self, event: BoardView.Touched) -> None:
        state, square = self.state, event.square
        if event.erase or self._overlays.in_exchange:
            if not event.dropped and state.game.is_chess:
                self.action_do(f"exchange {chess.square_name(square)}")
        elif self._viewed is not None:
            self.action_view(len(state.game.moves))
        elif not state.takes_moves:
            return
        elif self.session.state.busy and self._moved_in == state.game:
            return  # The second half of a double click.
        elif not state.game.is_chess:
            if not event.dropped and chess.square_file(square) < COLUMNS:
                self._moved_in = state.game
                self.submit(str(chess.square_file(square) + 1))
        else:
            self._touch(event)

    def _touch(self, event: BoardView.Touched) -> None:
        self._selected, move, promotes = choose_move(self.state.game, self._selected, event)
        if promotes:
            self._ask(Choice("Promote to", PROMOTIONS), lambda kind: self.submit(move + kind))
        elif move:
            self.submit(move)  # Even if illegal: the board says why, and Torres lights its lamp.
        else:
            self._draw()

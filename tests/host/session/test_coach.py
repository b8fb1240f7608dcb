"""Hints in steps, the coach, learning from mistakes, and puzzles that suit the solver."""

import chess
import pytest

from mcuchess.session import actions, intents
from mcuchess.study import analyst, players
from mcuchess.study.practice import FIRST_RATING, Practice
from mcuchess.study.syllabus import shipped

FORK = "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1"
SCHOLAR = ("new manual", "e4", "e5", "Qh5", "Nc6", "Bc4", "Nf6", "Qxf7#")
QUEEN_OUT = "setup rnbqkb1r/pppp1ppp/5n2/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3"


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 3000))


def said(session):
    """The notes and errors since the last call."""
    heard, session.heard[:] = session.heard[:], []
    return " | ".join(line for line in heard if line.startswith(("note", "advice", "error")))


def test_a_hint_gives_the_idea_then_the_piece_then_the_move(play):
    session = play()
    idea = session.do(f"setup {FORK}", "hint")
    assert (idea.advice.text, idea.advice.square) == (
        "Look for a fork: one piece that attacks two",
        "",
    )
    piece = session.do("hint")
    assert (piece.advice.square, piece.hint, piece.hides_score) == ("d5", "", True)
    assert "c7" not in " ".join(session.heard)
    move = session.do("hint")
    assert move.advice.text.startswith("Nc7+ forks the king and the rook on a8: 1. Nc7+ K")
    assert (move.hint, move.hides_score, move.search.line[:4]) == ("d5c7", False, "Nc7+")
    assert session.do("h3").advice.text == ""
    assert session.do("hint move ply 0").hint == "d5c7"
    session.adviser.stepwise = False
    assert session.do("hint").hint


def test_the_coach_asks_before_the_reply_to_a_blunder_and_only_then(play):
    session = play()
    state = session.do("set elo auto", "set clock 600", "coach on", "new white", "e4")
    assert (len(state.game.moves), state.coach.question, state.seats.rated_side) == (2, "", "")
    state = session.do(QUEEN_OUT, "Qh5", "hint", "d3")
    assert (state.game.sans, state.coach.question) == (("Qh5",), "Are you sure about Qh5?")
    assert (state.person, state.clock.running) == ("white", "none")
    assert state.advice.text == "This leaves the queen on h5 undefended: 3... Nxh5"
    assert "first answer the coach" in said(session)
    state = session.do("undo")
    assert (state.game.sans, state.coach.question) == ((), "")
    state = session.do("Qh5", "yes")
    assert (state.game.sans, state.clock.running) == (("Qh5", "Nxh5"), "white")
    assert session.do("draw").result == ""
    assert session.do("undo").game.sans == ()
    assert session.do("Qh5", "resign").result == "0-1"
    assert len(session.do("new black").game.moves) == 1
    state = session.do("coach off", "new white", QUEEN_OUT, "Qh5")
    assert (len(state.game.moves), state.coach.on) == (2, False)


def test_the_coach_is_each_players_own_choice_and_sees_a_move_made_at_the_board(play):
    session = play()
    session.do("coach on", QUEEN_OUT)
    session.link.command("Qh5")
    session.wait(lambda state: state.coach.question and not state.busy)
    assert not session.do("undo", "player add Bo", "player Bo").coach.on
    assert session.do("player Player").coach.on


def test_mistakes_are_gone_through_with_a_verdict_on_each_try(play):
    session = play()
    state = session.do(*SCHOLAR, "learn black")
    assert (state.title, state.game.sans) == ("Mistake 1 of 1, move 3", ("Bc4",))
    assert state.advice.text == "Black played Nf6 here: find a better move"
    state = session.do("a6")
    assert state.advice.text == "a6 is a blunder. This allows mate in one: 4. Qxf7#"
    assert state.game.sans == ("Bc4",)
    assert session.do("Nf6").advice.text.startswith("Nf6 is what was played. This allows mate")
    assert session.do("hint").advice.text == "You are threatened with mate in one"
    for good in ("g6", "Qe7"):  # One of them, at least, is not the engine's own.
        assert session.do("learn black", good).activity.kind == "solved"
    assert "is good enough! The best was" in said(session)
    state = session.do("learn ply 5", "go", "g6")
    assert (state.activity.kind, state.person, len(state.game.moves)) == ("game", "black", 3)
    session.do("new manual", "e4", "learn")
    assert "no mistake or blunder by White or Black" in said(session)


def test_a_move_that_is_tried_again_gets_its_verdict_before_the_reply(play):
    session = play()
    session.do(*SCHOLAR, "review", "retry 3...")
    session.heard.clear()
    session.do("a6")
    assert session.heard[0] == "note a6 is a blunder. This allows mate in one: 4. Qxf7#"
    assert said(session).count("blunder") == 1


def test_a_players_own_mistake_becomes_a_puzzle_until_it_is_put_right(play):
    session = play()
    session.do("puzzles mine")
    assert "no mistake of yours is waiting" in said(session)
    session.do("new white", QUEEN_OUT, "Qh5", "review", "review")
    assert Practice.of(players.current()).missed_themes == [("hangingPiece", 1, 1)]
    state = session.do("puzzles mine", "Nc3")
    assert (state.title, state.activity.kind) == ("From a game of yours, move 3", "solved")
    practice = Practice.of(players.current())
    assert (practice.waiting, practice.rated, practice.solved) == (0, 0, 0)


def test_a_puzzle_moves_the_rating_once_and_says_why_its_moves_are_right(play):
    def posed():
        name = session.state.title.split()[1].strip(",")
        return next(puzzle for puzzle in shipped() if puzzle.name == name)

    session = play()
    session.do("puzzles fork short")
    first = posed()
    state = session.do(*first.lines[0][::2])
    risen = Practice.of(players.current()).rating
    assert (risen > FIRST_RATING, f"rating is {risen} (+" in said(session)) == (True, True)
    assert state.advice.text.count(". ") == 2
    board = session.do("next").game.board()
    second = posed()
    wrong = next(m for m in board.legal_moves if m.uci() != second.lines[0][0]).uci()
    state = session.do(wrong, wrong, "hint", "hint")
    assert (
        chess.parse_square(state.advice.square) == board.parse_uci(second.lines[0][0]).from_square
    )
    session.do(*second.lines[0][::2])
    practice = Practice.of(players.current())
    assert (practice.rated, practice.rating < risen, practice.waiting) == (2, True, 1)


def test_none_of_it_works_during_an_online_game(play):
    session = play()
    session.do(*SCHOLAR, "review", "coach on", "new white", "hint")
    session.link.command("online white")
    state = session.do("e4")
    said(session)
    session.do("hint", "hint move", "learn", "coach on")
    assert said(session).count("the engine is off") == 4
    assert (state.game.sans, state.advice.text, state.coach.question) == (("e4",), "", "")


def test_the_last_mistake_offers_to_play_on_and_no_next(play):
    session = play()
    assert "next" not in actions.chief(session.do(*SCHOLAR, "learn black"))
    state = session.do("solution")
    assert (intents.next_step(state, 0), intents.default(state)) == (("Play on", "go"), "go")
    assert intents.default(session.do("puzzles", "solution")) == "next"

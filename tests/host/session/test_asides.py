"""A question about another position is answered in words, and leaves the game's own alone."""

import pytest

from mcuchess.link import Reply
from mcuchess.screen.linemode import diagram
from mcuchess.session import words
from mcuchess.session.board import Board
from tests.host.session.test_coach import QUEEN_OUT

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
ROOK_ENDING = "8/8/8/4k3/8/8/R7/4K3 w - - 0 1"
THOUGHTS = ("search", "hint", "ranking", "outputs", "q_values", "q_side", "proof", "rule", "advice")


def thoughts(state):
    return {name: getattr(state, name) for name in THOUGHTS}


def ask(session, line):
    """What is said, once it is clear that no state on the way had other thoughts."""
    before, heard = thoughts(session.state), []
    session.listeners.append(lambda line, state: heard.append((line, state)))
    session.do(line)
    session.listeners.pop()
    assert not session.refusal
    assert all(thoughts(state) == before for _, state in heard), line
    return "\n".join(filter(None, (words.narrate(*each) for each in heard)))


def test_connect_four_takes_no_proof_from_another_position(play):
    session = play(nodes=20000)
    session.do("mode connect4", "new manual", "4")
    assert "Hint for that position: " in ask(session, "hint fen 4455")
    assert "mate 2" in ask(session, "ANALYSE  moves 4 5 5")
    assert len(ask(session, "evals depth 2 fen 4455").splitlines()) == 7
    assert not session.do("3").proven
    assert session.do("hint").q_values


def test_chess_keeps_its_score_hint_and_ranking(play):
    session = play(nodes=500)
    state = session.do("new manual", "e4", "evals", "hint move")
    assert state.search and state.hint and state.ranking
    assert "Hint for that position: Ra8#" in ask(session, f"hint fen {MATE_IN_ONE}")
    assert "mate 1, a1a8" in ask(session, f"analyse depth 3 fen {MATE_IN_ONE}")
    assert "Line 2: " in ask(session, "analyse depth 2 multipv 2 moves e5")
    assert "g1f3 " in ask(session, "evals moves e5")
    assert "f7f6" in ask(session, "analyse depth 2 searchmoves f6")
    assert "best " in ask(session, "analyse depth 2 skipmoves e5")


def test_the_games_score_stays_hidden(play):
    session = play(nodes=500)
    assert session.do("e4").search
    assert session.do(f"analyse fen {MATE_IN_ONE}").hides_score


def test_the_other_machines_keep_their_rule_and_outputs(play):
    session = play(nodes=500)
    session.do("mode torres", "new manual")
    assert "rule " in ask(session, f"hint fen {ROOK_ENDING}")
    assert session.do("mode octavius", "new manual", "evals").outputs
    assert "e7e5 " in ask(session, "evals moves e4")


def test_a_refusal_ends_the_aside(play):
    session = play(nodes=500)
    session.do("hint fen nonsense")
    assert session.refusal.code == "fen"
    assert session.do("analyse").search


def test_a_move_that_comes_first_keeps_its_own_search():
    """As a demo's does, or the reply to a move by hand."""

    class Link:
        def send(self, text):
            return Scripted(text.encode())

    class Scripted(Reply):
        def wait(self):
            for line in (own, "move e2e4 e4", other, "best a1a8 Ra8#", "ok"):
                board._receive(line)
            self.close(None)

    own, other = "info depth 2 score cp 30 pv e2e4", "info depth 1 score mate 1 pv a1a8"
    board = Board(None)
    board.link = Link()
    assert board.command_aside(f"analyse fen {MATE_IN_ONE}") == [other]
    assert (board.state.search.score, board.state.search.line) == (30, "e4")


def test_the_coach_leaves_it_to_the_board_and_keeps_asking(play):
    session = play(nodes=500)
    assert session.do("coach on", "new white", QUEEN_OUT, "Qh5").coach.question
    assert "Ra8#" in ask(session, f"hint fen {MATE_IN_ONE}")
    assert session.state.coach.question


def test_a_puzzle_gives_no_hint_of_its_own_for_another_position(play):
    session = play(nodes=500)
    state = session.do("puzzles", f"hint fen {MATE_IN_ONE}")
    assert "in a puzzle" in session.refusal.fault
    assert not state.advice.step


@pytest.mark.parametrize("word", ["hint", "evals"])
def test_an_earlier_ply_leaves_the_proof_and_lends_the_diagram_no_q_values(play, word):
    session = play(nodes=20000)
    assert session.do("mode connect4", "new manual", *"44553", "solve").proven == "white"
    state = session.do(f"{word} ply 4")
    assert state.q_values and "Q-values" not in diagram(state, False)
    assert state.proven == "white"
    assert "Q-values" in diagram(session.do(f"{word} ply 5"), False)


def test_an_earlier_ply_leaves_the_rule_of_the_last_move(play):
    session = play(nodes=500)
    session.do("mode torres", "new manual", "setup 4K3/R7/8/8/1k6/8/8/8 w - - 0 1", "go", "go")
    rule = session.do("go").rule
    state = session.do("hint ply 0")
    said = [line.split()[1] for line in session.heard if line.startswith("rule ")]
    assert state.rule == rule != said[-1]

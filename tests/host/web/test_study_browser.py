"""The study screens in a browser."""

import datetime

import chess
import pytest
from playwright.sync_api import expect

from mcuchess.session.archive import games_folder
from mcuchess.study import analyst, players, syllabus
from mcuchess.study.practice import FAILED, Practice

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>"
LEGAL = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5#"
GAMES = [
    ("white", "0-1", "1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Nbd7 5. cxd5 exd5 6. Nxd5 Nxd5"),
    ("black", "0-1", "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6"),
    ("black", "1/2-1/2", "1. e4 e6 2. d4 d5 3. exd5 exd5"),
    ("white", "1-0", LEGAL),
]
UPLOAD = f"""[White "{MARKUP}"]\n[Black "Müller"]\n\n1. e4 {{{MARKUP}}} e5 (1... c5) 2. Nf3 *

[White "Faulty"]\n\n1. e4 e5 2. Sf3 *"""


@pytest.fixture
def server(serve, monkeypatch):
    """Ada has played the adapting opponent on four days."""
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 2000))
    monkeypatch.setattr(analyst, "LONGEST_SECONDS", 0.3)
    players.rename(players.current(), "Ada")
    games_folder().mkdir()
    for day, (side, result, moves) in enumerate(GAMES, 1):
        tags = {"Event": "Chess game", "Site": "MCU Chess board", "Date": f"2027.01.0{day}"}
        tags |= dict.fromkeys(("White", "Black"), "MCU Chess rated 1200") | {side.title(): "Ada"}
        tags |= {"Result": result, "PlyCount": len(moves.split()) - moves.count(".")}
        tags |= {"MCUChess": 1, "MCUChessSides": side, "MCUChessRated": "yes", "MCUChessGame": day}
        head = "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items())
        (games_folder() / f"2027-01-0{day}-120000.pgn").write_text(f"{head}\n{moves} {result}\n")
    return serve()


def press(page, name, role="button", **options):
    page.press_on(page.get_by_role(role, name=name, **options).last)


def test_search_review_side_lines_engine_and_the_table(server, visit, size):
    page = visit(server, "games", size)
    rows = page.locator(".study-game")
    expect(rows.last.locator("img")).to_have_count(28)
    page.shot("games")
    page.get_by_role("searchbox").fill("won white")
    expect(rows).to_have_count(1)
    saved = {path: path.read_bytes() for path in games_folder().glob("*.pgn")}
    page.press_on(rows)
    expect(page.get_by_role("button", name="Review the game")).to_be_in_viewport()
    page.shot("unreviewed")
    press(page, "Review the game")
    page.press_on(page.locator(".study-side").last.get_by_role("button", name="blunder"))
    expect(page.locator(".study-verdict")).to_contain_text("Bxd1?? is a blunder")
    expect(page.locator(".arrow.hint")).to_have_attribute("data-move", "d6e5")
    page.shot("review")
    press(page, "Better: 5...")
    expect(page.locator(".study-line [aria-current]")).to_contain_text("dxe5")
    page.move("a2a3")
    expect(page.locator(".study-line .study-line [aria-current]")).to_contain_text("a3")
    page.keyboard.press("l")
    expect(page.locator(".arrow.best")).to_have_attribute("data-move", "g4d1")
    page.shot("analysis")
    page.get_by_role("switch").click()
    page.keyboard.press("Home")
    page.reload()
    page.press_on(page.locator(".study-line").get_by_text("a3").last)
    expect(page.locator(".study-tree [aria-current]")).to_contain_text("a3")
    press(page, "More", exact=True)
    page.shot("analysis-menu")
    with page.expect_download() as download:
        press(page, "Download as PGN", "link")
    assert "( 6. a3 )" in download.value.path().read_text().replace("\n", " ")
    assert server.session.state.game.positions == (chess.STARTING_FEN,)
    assert {path: path.read_bytes() for path in saved} == saved
    press(page, "To the table")
    press(page, "Put it there")
    expect(page.locator("[data-screen=play]")).to_be_visible()
    assert server.session.state.game.start == server.session.explorer.position().positions[-1]


def test_an_upload_stays_text_and_an_online_game_closes_it_all(server, visit, size):
    page = visit(server, "games", size)
    expect(page.locator(".study-game")).to_have_count(4)
    press(page, "Upload")
    page.shot("upload")
    file = {"name": "club.pgn", "mimeType": "text/plain", "buffer": UPLOAD.encode("latin-1")}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".study-fault")).to_contain_text("2. Sf3: not a move in English")
    page.shot("uploaded")
    page.press_on(page.get_by_text(f"{MARKUP} – Müller"))
    expect(page.locator(".study-comment")).to_have_text(MARKUP)
    expect(page.locator(".study-line")).to_contain_text("c5")
    server.session.call(lambda: server.session.command("online white abcdefgh")).result()
    expect(page.get_by_text("Closed during an online game")).to_be_visible()
    expect(page.locator(".board")).to_be_hidden()


def test_players_progress_and_a_missed_themes_puzzle(server, visit, size):
    forks = [one for one in syllabus.shipped() if "fork" in one.themes]
    for day, puzzle in enumerate(forks[:3], 1):
        Practice.of(players.current()).tried(puzzle, FAILED, datetime.date(2027, 1, day))
    server.session.request("progress review").result()
    page = visit(server, "players", size)
    press(page, "Add a player")
    page.get_by_label("Name").fill("<b>Ben</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".playing")).to_contain_text("<b>Ben</b>0 games · rated 1200")
    page.shot("players")
    press(page, "More for <b>Ben</b>")
    press(page, "Remove")
    expect(page.get_by_role("dialog", name="Remove <b>Ben</b>?")).to_contain_text("with 0 games")
    press(page, "Remove for good")
    expect(page.locator(".study-players li")).to_have_text(["AAda4 games · rated 1260playing"])
    page.evaluate("location.hash = '#/progress'")
    expect(page.locator(".study-plot")).to_have_count(4)
    expect(page.get_by_role("img", name="Rating: from 1200 to 1260")).to_be_visible()
    expect(page.get_by_role("img", name="1 won, 1 drawn, 0 lost")).to_be_visible()
    page.shot("progress")
    page.get_by_text("Results by opening").scroll_into_view_if_needed()
    page.shot("results")
    fork = page.locator(".study-theme", has_text="Fork")
    if size == "phone":
        fork.tap()
    else:
        page.keyboard.press(fork.get_attribute("aria-keyshortcuts"))
    expect(page.locator(".study-task")).to_contain_text("Find the best move")
    server.session.wait()
    start = server.session.state.game
    [line] = next(one.lines for one in forks if start.starts_at(one.start))
    for at in range(0, len(line), 2):
        server.session.wait(lambda state, at=at: len(state.game.moves) == at + 1 and not state.busy)
        expect(page.square(server.session.state.game.moves[-1][2:4])).to_contain_class("mark-last")
        page.move(line[at])
        if line[at][4:]:
            press(page, chess.piece_name(chess.Piece.from_symbol(line[at][4]).piece_type))
    expect(page.locator(".study-puzzles .notice.good")).to_contain_text("Solved")
    page.shot("puzzle")

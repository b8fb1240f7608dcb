"""A gantry with a display, buttons and lights. The person sends the board nothing."""

import chess

from tools.person import ADVICE, FROM, TO, WRONG


def last_move(person):
    """As the display gives it."""
    (row,) = [row for row in person.screen() if row.startswith("Last ")]
    return row.split()[-1].replace("-", "")


def test_an_evening_without_a_pc(visit):
    person = visit("standalone")
    table = person.board
    assert person.screen() == ["White: your move", "Level 10", "OK: menu"]
    person.menu("New game", "Black", "Level 3")
    first = last_move(person)
    assert person.screen()[::2] == ["Black: your move", "Level 3"]
    assert person.lights() == {first[:2]: FROM, first[2:]: TO}

    person.do("lift g8")
    assert person.lights() == {"g8": FROM, "f6": TO, "h6": TO}
    person.move("box f6")
    reply = last_move(person)
    person.menu("Hint")
    hint = person.screen()[1].split()
    assert hint[0] == "Hint"
    assert {at for at, colour in person.lights().items() if colour == ADVICE} == {
        *hint[-1].split("-")
    }

    person.move(f"{reply[2:]} {reply[:2]}")
    assert person.screen()[0] == "OK: I play White"
    person.move("f6 g8")
    assert person.screen()[:2] == ["Black: your move", f"Last {first[:2]}-{first[2:]}"]

    person.do("cut 0")
    assert table.send("sim wait 100")[-1].startswith("error power")
    assert (last_move(person), person.screen()[2]) == (first, "Level 3")
    person.move("g8 f6")
    assert person.moves_heard()[-2] == "g8f6"

    # So that a pawn need not walk the whole way: g7 goes to a2, whose pawn and rook leave.
    person.menu("Set up")
    person.move("a2 box", "a1 box", "g7 a2")
    person.press("select")
    person.choose("Black pawn", "Black")
    person.move("a2 a1")
    assert person.screen()[:2] == ["Promote to", ">Queen"]
    person.choose("Knight")
    assert "a2a1n" in person.moves_heard()
    assert "The pawn on a1" in person.screen()

    person.do("arrange " + chess.STARTING_BOARD_FEN, "wait 1000")
    assert table.value("history") == last_move(person)
    assert table.value("sim board") == table.value("fen").split()[0]
    report = table.report()
    assert (report.collisions, report.lost_steps, report.coils) == (0, 0, "off")


def test_trouble_is_told_and_an_unplugged_display_stops_nothing(visit):
    person = visit("standalone")
    table = person.board
    person.move("g1 g3")
    assert person.screen() == ["Put this right:", "White knight on", "g1", "Take off g3"]
    assert person.lights() == {"g1": TO, "g3": WRONG}
    person.move("g3 g1")

    person.do("estop on")
    assert " ".join(person.screen()) == "Emergency stop. Release it, then press OK"
    person.do("estop off", "press select")
    assert person.screen()[0] == "White: your move"

    table.ok("sim after 900 sim fault display")
    lines = table.ok("e4") + table.ok("d4") + table.ok("sim wait 1000")
    assert len([line for line in lines if line.startswith("note display")]) == 1
    assert person.screen() == []
    assert table.value("sim board") == table.value("fen").split()[0]
    assert table.report().coils == "off"
    person.do("fault clear", "wait 400")
    assert last_move(person) == table.value("history").split()[-1]


def test_the_move_is_shown_before_it_is_made_and_nothing_is_drawn_meanwhile(visit):
    table = visit("standalone").board
    for line in ("set clock 300", "new manual", "e4", "watch on", "sim wait 0"):
        table.ok(line)
    lines = table.ok("Nf6")
    held = [at for at, line in enumerate(lines) if "magnet on" in line]
    drawn = [at for at, line in enumerate(lines) if line.startswith(("event disp", "event leds"))]
    assert held and not [at for at in drawn if held[0] < at < held[-1]]
    assert "event leds f6=00ff00 g8=0000ff" in lines[: held[0]]


def test_the_gantry_plays_on_a_board_that_is_turned(visit):
    person = visit("standalone")
    table = person.board
    table.ok("sides manual")
    person.menu("Set up")
    person.do("arrange 4k3/8/8/8/8/8/8/4K3", "press select")
    person.choose("White")
    person.move("e1 d8", "e8 d1")
    person.do("arrange RNBKQBNR/PPPPPPPP/8/8/8/8/pppppppp/rnbkqbnr")
    assert "event turned on" in person.heard
    table.ok("Nf3")
    assert person.lights() == {"b8": FROM, "c6": TO}
    assert table.value("sim board").startswith("R1BKQBNR/PPPPPPPP/2N5/")
    assert table.report().collisions == 0


def test_the_keys_calibrate_the_gantry(visit):
    person = visit("standalone", display="ssd1306_32", lights="ws2812_corners")
    person.board.ok("sim table origin_x 1")
    person.menu("Machine", "Calibrate", "Start")
    for square in ("a1", "a1", "h1", "e8"):
        assert person.screen() == ["Centre on " + square, "Up: toward h"]
        x = 40 * "abcdefgh".index(square[0])
        while abs(off := float(person.board.value("sim carriage").split()[1]) - x) > 0.3:
            person.press("down" if off > 0 else "up")
        person.press("select select")
    assert 0.7 < abs(float(person.board.value("get origin_x"))) < 1.3
    person.do("lift a2")
    assert {at for at, colour in person.lights().items() if colour == FROM} == {"a2", "b2"}

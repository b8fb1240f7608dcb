"""`explain hanging` on a board with lights."""

from tools.person import WRONG

BOTH = "4k3/8/2n5/1P6/7r/8/7N/4K3 w - - 0 1"


def set_up(person, fen):
    for line in ("new manual", f"setup {fen}", f"sim arrange {fen.split()[0]}", "placed"):
        person.board.ok(line)


def test_the_menu_lights_what_hangs_until_the_position_changes(visit):
    person = visit("sensor-board")
    set_up(person, BOTH)
    assert person.lights() == {}
    person.menu("What hangs")
    assert person.lights() == {"c6": WRONG, "h2": WRONG}
    person.move("h2 f3")
    assert person.lights() == {}


def test_an_online_game_puts_them_out(visit):
    person = visit("sensor-board")
    set_up(person, BOTH)
    assert person.board.ok("explain hanging") == [
        "explain exchange black wins 3: Rh4xh2",
        "explain exchange white wins 3: b5xc6",
    ]
    person.do("wait 300")
    assert person.lights() == {"c6": WRONG, "h2": WRONG}
    person.board.ok("online white abc")
    person.do("wait 300")
    assert person.lights() == {}
    assert person.board.send("explain hanging")[-1].startswith("error online")

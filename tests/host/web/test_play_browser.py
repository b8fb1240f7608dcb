import pytest

pytestmark = pytest.mark.browser


def test_a_move_by_two_taps_is_answered(serve, visit, wire, size):
    server = serve()
    page = visit(server, "play", size)
    page.move("e2e4")
    wire(server).until(lambda state: state["game"]["board"]["fen"].endswith(" 2"))
    page.wait_for_selector("[data-square=e4].movable")
    page.press_on(page.square("g1"))
    page.shot("play")
    assert server.session.state.game.moves[0] == "e2e4"

import pytest


@pytest.fixture
def manual(simulate):
    """Makes a simulated board on which the person plays both sides, and has spare queens."""

    def make(profile="cornell", fen=None, settings=None, **options):
        board = simulate(profile, settings={"spare_queens": "on"} | (settings or {}), **options)
        board.ok("set nodes 50")
        board.ok("new manual")
        if fen:
            board.ok("setup " + fen)
        return board

    return make


@pytest.fixture(params=["cornell", "corexy"])
def profile(request):
    return request.param

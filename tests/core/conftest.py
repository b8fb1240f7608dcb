import pytest

QUICK = {"nodes": 200, "book": "off"}


@pytest.fixture
def bare(simulate):
    """A board with no machine attached, which answers at once."""
    return simulate("none", settings=QUICK)


@pytest.fixture
def machine(simulate):
    return simulate("cornell", settings=QUICK)

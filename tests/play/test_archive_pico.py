import pytest

from tools.measure import archive_pico

pytestmark = pytest.mark.pico


def test_the_archive_a_replay_and_a_puzzle_keep_to_a_picos_budgets():
    figures = dict(archive_pico.measure())
    assert archive_pico.is_within_budgets(figures), figures

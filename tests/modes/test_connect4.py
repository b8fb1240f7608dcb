"""Connect Four through the protocol."""

import random

import pytest

from tools.learners import Learner

FULL_GRID = "547125662261271266215743771576315353334444"
PLAYERS = ("dqn", "search", "best")


@pytest.fixture
def game(simulate):
    board = simulate("none")
    for line in ("mode connect4", "set nodes 300", "set book off"):
        board.ok(line)
    return board


def said(lines, word):
    return [line.removeprefix(word + " ") for line in lines if line.startswith(word + " ")]


def test_a_game_by_hand_with_undo(game):
    game.ok("new manual")
    assert game.value("fen") == "-"
    for move in "112233":
        assert game.ok(move) == [f"move {move} {move}"]
    assert game.ok("4")[-1] == "result 1-0 four"
    assert game.ok("board")[-3:] == ["O O O . . . .", "X X X X . . .", "1 2 3 4 5 6 7"]
    assert game.value("moves") == ""
    assert game.value("solve") == "loss"
    for line in ("5", "go"):
        assert game.send(line)[-1].startswith("error over")
    game.ok("undo")
    assert game.value("history") == "1 1 2 2 3 3"
    assert game.value("solve") == "win"
    game.ok("7")
    assert said(game.ok("4") + game.ok("7") + game.ok("4"), "result") == ["0-1 four"]


def test_either_side_goes_first(game):
    assert len(said(game.ok("4"), "move")) == 2
    assert len(said(game.ok("new black"), "move")) == 1


def test_a_full_grid_is_a_draw(game):
    game.ok("setup " + FULL_GRID[:-1])
    assert game.value("moves") == FULL_GRID[-1]
    assert game.ok("go")[-1] == "result 1/2-1/2 full"
    assert game.value("solve") == "draw"


def test_bad_moves_and_positions_get_the_reason_and_change_nothing(game):
    game.ok("setup 44 44,44")
    for line, reason in {
        "4": "illegal column 4 is full",
        "8": "illegal there is no column 8",
        "0": "illegal there is no column 0",
        "45": "illegal there is no column 45",
        "e2e4": "syntax a Connect Four move is a column",
        "setup 1111111": "fen move 7: column 1 is full",
        "setup 129": "fen move 3: there is no column 9",
        "setup 12121212": "fen move 8: the game has already ended",
        "setup 8/8/8 w": "fen move 1",
        "set player alphago": "setting",
    }.items():
        assert game.send(line)[-1].startswith("error " + reason)
        assert game.value("fen") == "444444"


@pytest.mark.parametrize("player", PLAYERS)
def test_every_player_wins_blocks_and_lists_the_open_columns(game, player):
    game.ok(f"set player {player}")
    for position, move in (("414243", "4"), ("41424", "4")):
        game.ok(f"setup {position}")
        assert said(game.ok("go nodes 1"), "move") == [f"{move} {move}"]
    game.ok("setup 444444")
    lines = game.ok("evals")
    rows = [line.split() for line in said(lines, "eval")]
    scores = [int(row[1]) for row in rows]
    assert scores == sorted(scores, reverse=True)
    q = {row[0]: row[3] for row in rows}
    assert sorted(q) == list("123567")
    assert said(lines, "event q") == [" ".join(q.get(column, "-") for column in "1234567")]


def test_a_forced_win_is_announced_and_found(game):
    game.ok("setup 4433")
    lines = game.ok("go")
    assert "score mate 2 " in said(lines, "info")[-1]
    assert said(lines, "move")[0] in ("2 2", "5 5")


def test_best_grows_its_tree_unless_the_depth_is_limited_and_keeps_to_its_nodes(game):
    def scores(player, limit):
        game.ok(f"set player {player}")
        return dict(line.split()[:2] for line in said(game.ok(f"evals {limit}"), "eval"))

    game.ok("setup 4453")
    assert scores("best", "depth 6") == scores("search", "depth 6")
    assert scores("best", "nodes 20000") != scores("search", "nodes 20000")
    game.ok("set player best")
    for nodes in (1500, 5000, 12000):
        assert f" nodes {nodes} " in said(game.ok(f"analyse nodes {nodes}"), "info")[-1]
    assert game.value("fen") == "4453"


def test_stop_ends_an_endless_solve(game):
    game.write(b"solve infinite\nstop\n")
    assert game.reply() + game.reply() == ["solve unknown", "ok", "ok"]
    assert game.value("fen") == "-"


def test_the_game_survives_a_power_cut(game):
    for line in ("setup 4453", "sides manual", "2", "sim cut 1"):
        game.ok(line)
    assert game.send("board")[-1].startswith("error power")
    assert (game.value("mode"), game.value("fen")) == ("connect4", "44532")
    game.ok("undo")
    assert game.value("fen") == "4453"


def outcome_by_brute_force(columns):
    """1, 0 or -1 for the side to move; a column is a list of 0s and 1s, from the bottom."""
    side = sum(map(len, columns)) % 2
    results = []
    for x, column in enumerate(columns):
        if len(column) < 6:
            column.append(side)
            results.append(1 if makes_four(columns, x) else -outcome_by_brute_force(columns))
            column.pop()
    return max(results, default=0)


def makes_four(columns, x):
    y, side = len(columns[x]) - 1, columns[x][-1]
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        cells = [(x + n * dx, y + n * dy) for n in range(-3, 4)]
        own = [0 <= a < 7 and 0 <= b < len(columns[a]) and columns[a][b] == side for a, b in cells]
        if any(all(own[start : start + 4]) for start in range(4)):
            return True
    return False


def late_position(chance):
    """35 random discs with no four among them."""
    while True:
        columns, played = [[] for _ in range(7)], ""
        for ply in range(35):
            x = chance.choice([x for x in range(7) if len(columns[x]) < 6])
            columns[x].append(ply % 2)
            played += str(x + 1)
            if makes_four(columns, x):
                break
        else:
            return columns, played


def test_the_solver_agrees_with_brute_force_near_the_end():
    chance, seen = random.Random(4), set()
    with Learner("connect4") as learner:
        for _ in range(30):
            columns, played = late_position(chance)
            learner.ask("load", played)
            expected = ("draw", "win", "loss")[outcome_by_brute_force(columns)]
            assert learner.ask("solve", 75_000)[0] == expected, played
            seen.add(expected)
    assert {"win", "loss"} <= seen


def test_the_solver_contradicts_no_published_score(shared_data, micropython):
    with Learner("connect4", runtime="micropython") as learner:
        for name in ("Test_L3_R1", "Test_L2_R1"):
            for line in (shared_data / "connect4" / name).read_text().splitlines():
                position, score = line.split()
                learner.ask("load", position)
                expected = "draw" if score == "0" else "loss" if score[0] == "-" else "win"
                assert learner.ask("solve", 75_000)[0] == expected, line


def points_of_first(learner, levels, seed):
    learner.ask("load", "-")
    for ply in range(42):
        learner.ask("configure", {"level": levels[ply % 2], "seed": seed})
        if outcome := learner.ask("play", learner.ask("choose", 1500)):
            return {"1-0": 1, "0-1": 0}.get(outcome[0], 0.5)
    raise AssertionError("the game did not end")


@pytest.mark.parametrize(("weaker", "stronger"), [(1, 5), (5, 10)])
def test_a_higher_level_wins_from_either_side(weaker, stronger):
    with Learner("connect4") as learner:
        first = sum(points_of_first(learner, (stronger, weaker), seed) for seed in range(6))
        second = sum(1 - points_of_first(learner, (weaker, stronger), seed) for seed in range(6))
    assert first >= 4 and second >= 4


def test_the_lowest_level_takes_its_own_four_and_a_hint_is_at_full_strength(game):
    game.ok("set level 1")
    game.ok("sides manual")
    for seed in range(6):
        game.ok(f"use seed {seed}")
        game.ok("setup 4")
        assert said(game.ok("hint"), "info")[-1].split()[1] != "1"
        assert said(game.ok("go"), "info")[-1].split()[1] == "1"
        game.ok("setup 112233")
        assert "result 1-0 four" in game.ok("go")

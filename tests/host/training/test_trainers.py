"""Both trainers, on tiny runs. They need the `train` extra."""

import gzip
import os
import shutil

import numpy as np
import pytest

from mcuchess import cli
from mcuchess.formats import netfile
from tools.learners import Learner

torch = pytest.importorskip("torch")

from mcuchess.training.connect4 import dqn, games  # noqa: E402
from mcuchess.training.connect4.recipe import Recipe  # noqa: E402
from mcuchess.training.dense import Dense  # noqa: E402
from mcuchess.training.octavius import plots, trainer  # noqa: E402
from mcuchess.training.octavius.watcher import Stopped, Watcher  # noqa: E402
from mcuchess.training.run import Run  # noqa: E402

GAMES = """[White "Tal, Mihail"]
[Black "Talla, Vladimir"]

1. a4 h5 2. Ra3 Rh6 3. Rb3 Rg6 *

[White "Talla, Vladimir"]
[Black "Réti, Richard"]

1. h4 a5 2. Rh3 Ra6 *

[White "Tal, Mihail"]

1. e4 e5 2. Ke3 *
"""
TINY_DQN = "--layers 8 --steps 40 --measure-every 20 --batch 32 --target-every 15 --replay 6000"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, request):
    """A folder to work in, with games.pgn. Plots are slow, so just one test draws them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(dqn, "MEASURED_GAMES", 20)
    if "plots" not in request.node.name:
        monkeypatch.setattr(plots, "draw", lambda *_: [])
        monkeypatch.setattr(Run, "plot", lambda *_: None)
    (tmp_path / "games.pgn").write_text(GAMES, encoding="utf-8")
    return tmp_path


def train(words):
    return cli.main(["train", *words.split()])


def position(digits):
    game = games.Games.new(1)
    for digit in digits:
        game = game.play(np.array([int(digit) - 1]))
    return game


@pytest.mark.slow
def test_octavius_skips_bad_games_filters_by_player_and_draws_the_plots(folder):
    (folder / "games.gz").write_bytes(gzip.compress(GAMES.encode()))
    assert train("octavius games.gz --player tal --epochs 1 --validation 0") == 0
    log = (folder / "octavius-training/train.log").read_text()
    assert "game 3: move 2. Ke3: illegal move" in log
    assert "1 to train on, 1 skipped as bad, 1 not played by tal" in log
    assert "Positions: 3 to train on" in log
    for name in ("curve", "board-image", "output-nodes"):
        assert (folder / f"octavius-training/{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_firmware_plays_what_octavius_was_taught(folder):
    assert train("octavius games.pgn --player reti --epochs 40 --validation 0 --layers 8") == 0
    with Learner("octavius", folder / "octavius-training/octavius.net") as learner:
        learner.ask("configure", {"material": 0, "output": "raw"})
        learner.ask("load", "")
        learner.ask("play", "h2h4")
        assert learner.ask("choose", 0) == "a7a5"


def test_validation_is_split_by_game(folder, capsys):
    long_game = "1. Nf3 Nf6 2. Ng1 Ng8 " + "Nc3 Nc6 Nb1 Nb8 " * 3 + "{0}3 {0}6 *\n\n"
    (folder / "many.pgn").write_text("".join(long_game.format(file) for file in "abcdefgh" * 2))
    assert train("octavius many.pgn --epochs 1 --validation 0.5") == 0
    lines = capsys.readouterr().out.splitlines()
    kept = int(lines[0].split(", ")[1].split()[0])
    assert kept % 2 == 0  # a game and its copy stay together
    assert lines[1] == f"Positions: {(16 - kept) * 18} to train on, {kept * 2} for validation"
    assert "match_raw" in lines[2]
    assert (folder / "octavius-training/positions/held-out.pgn").read_text().count("Nf3") == kept


@pytest.mark.parametrize(
    ("command", "owner", "calls"),
    [
        ("octavius games.pgn --epochs 3 --batch 4 --noise 0.1 --validation 0", trainer.Trainer, 5),
        (f"connect4 {TINY_DQN}", dqn.Learner, 27),
    ],
)
def test_a_run_resumed_after_ctrl_c_ends_with_the_same_network(
    folder, monkeypatch, command, owner, calls
):
    assert train(f"{command} --folder whole") == 0
    assert train(f"{command} --folder other --seed 2") == 0
    step, countdown = owner.step, iter(range(calls, -1000, -1))

    def interrupted(*arguments):
        if next(countdown) == 0:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(owner, "step", interrupted)
    assert train(f"{command} --folder cut") == cli.INTERRUPTED
    assert train(f"{command} --folder cut") == 1
    assert train(f"{command} --folder cut --resume --learning-rate 0.01") == 1
    assert train(f"{command} --folder cut --resume") == 0
    whole, other, cut = (next(folder.glob(f"{name}/*.net")) for name in ("whole", "other", "cut"))
    assert cut.read_bytes() == whole.read_bytes() != other.read_bytes()


def test_a_run_stopped_within_an_epoch_goes_on_to_the_same_network(folder, monkeypatch):
    command = "octavius games.pgn --epochs 2 --batch 3 --noise 0.1 --validation 0 --layers 4"
    assert train(f"{command} --folder whole") == 0

    def stop_once(self, epochs, loss, nodes):
        if 1 < epochs < 2:
            monkeypatch.setattr(Watcher, "learnt", lambda *_: None)
            raise Stopped

    monkeypatch.setattr(Watcher, "learnt", stop_once)
    with pytest.raises(Stopped):
        train(f"{command} --folder cut")
    whole, cut = (folder / name / "octavius.net" for name in ("whole", "cut"))
    assert cut.read_bytes() != whole.read_bytes()
    # As a checkpoint from before there were switches, which must still go on.
    saved = torch.load(folder / "cut/checkpoint.pt")
    for name in ("triple_activation", "negate_opponent", "alternate", "played_test"):
        del saved["settings"][name]
    torch.save(saved, folder / "cut/checkpoint.pt")
    assert train(f"{command} --folder cut --resume --alternate") == 1
    assert train(f"{command} --folder cut --resume") == 0
    assert cut.read_bytes() == whole.read_bytes()


def test_a_saved_training_set_gives_the_same_network_and_flags_override_it(folder):
    flags = "--epochs 1 --layers 5,6 --outputs 3 --move-activation 0.25 --momentum 0.5"
    assert train(f"octavius games.pgn {flags} --folder first") == 0
    assert train("octavius --set first/training-set.toml --folder second") == 0
    assert train("octavius --set first/training-set.toml --folder third --outputs 2") == 0
    first, second, third = (
        netfile.read(folder / name / "octavius.net") for name in ("first", "second", "third")
    )
    assert first == second
    assert first.shape[:8] == (1788, 5, 6, 3, 0, 0, 1024, 256)
    assert third.shape[:4] == (1788, 5, 6, 2)


def test_games_are_read_again_only_if_they_or_their_choice_have_changed(folder, capsys):
    def was_read(flags=""):
        assert train(f"octavius games.pgn --epochs 1 --layers 2 --force {flags}") == 0
        return "to train on" in capsys.readouterr().out.split("Positions:")[0]

    assert [was_read(), was_read("--batch 2"), was_read("--from-move 2")] == [True, False, True]
    (folder / "games.pgn").write_text(GAMES.replace("Rg6", "Rf6"), encoding="utf-8")
    assert was_read("--from-move 2")


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="a pipe needs a name")
def test_games_from_a_pipe_are_read_every_time(capsys):
    for moves, positions in (("1. e4 e5 *", 2), ("1. d4 *", 1)):
        source, sink = os.pipe()
        os.write(sink, moves.encode())
        os.close(sink)
        assert train(f"octavius /dev/fd/{source} --epochs 1 --validation 0 --force") == 0
        os.close(source)
        assert f"Positions: {positions} to train on" in capsys.readouterr().out


def test_a_run_does_not_write_over_its_own_games(folder):
    assert train("octavius games.pgn --epochs 1 --layers 2") == 0
    (held_out := folder / "octavius-training/positions/held-out.pgn").write_text("1. e4 *")
    assert train("octavius octavius-training/positions/held-out.pgn --force") == 1
    assert held_out.read_text() == "1. e4 *"


def test_a_run_goes_on_although_the_network_that_it_began_with_has_changed(folder):
    assert train("octavius games.pgn --epochs 1 --layers 2 --folder first") == 0
    command = "octavius games.pgn --start-from first/octavius.net"
    assert train(f"{command} --epochs 1") == 0
    shutil.copy(netfile.find("octavius"), folder / "first")
    assert train(f"{command} --epochs 2 --resume") == 0
    assert train("octavius games.pgn --epochs 3 --resume") == 0
    assert train(f"{command} --epochs 4 --resume --tactics") == 1
    assert netfile.read(folder / "octavius-training/octavius.net").shape[:3] == (1788, 2, 12)


def test_a_refused_start_leaves_the_run_that_it_would_replace(folder):
    assert train("octavius games.pgn --epochs 1 --layers 2") == 0
    assert train("octavius games.pgn --start-from octavius --no-tactics --force") == 1
    assert train("octavius --set octavius-training/training-set.toml --resume") == 0


def test_training_can_start_from_the_shipped_network(folder):
    assert train("octavius games.pgn --start-from octavius --epochs 1 --learning-rate 1e-6") == 0
    assert (
        netfile.read(folder / "octavius-training/octavius.net").weights[52:1000]
        == (netfile.read(netfile.find("octavius")).weights[52:1000])
    )


@pytest.mark.parametrize(
    ("words", "stored", "message"),
    [
        ("", "", "no games given"),
        ("missing.pgn", "", "missing.pgn: No such file"),
        ("games.pgn --player Morphy", "", "no position to learn from"),
        ("games.pgn --layers 64", "", "too big"),
        ("games.pgn --layers 8,8,8,8,8", "", "from 1 to 4 sizes"),
        ("games.pgn --learning-rate nan", "", "learning_rate must be a number"),
        ("games.pgn --layers 8 --start-from octavius", "", "other layers"),
        ("games.pgn --resume", "", "no run to resume"),
        ("games.pgn", "epoch = 3", "did you mean epochs?"),
        ("games.pgn", "epochs = 2.5", "epochs must be a whole number"),
        ("games.pgn", "epochs = true", "epochs must be a whole number"),
        ("games.pgn", "alternate = 1", "alternate must be true or false"),
        ("games.pgn --test-output sum", "", "must be one of raw, threshold, highest"),
        ("games.pgn", "player = 7", "player must be text"),
        ("games.pgn", "version = 2", "version 1"),
        ("games.pgn", "epochs 3", "not valid TOML"),
    ],
)
def test_mistakes_get_a_message(folder, capsys, words, stored, message):
    (folder / "set.toml").write_text(stored)
    assert train(f"octavius {words} --set set.toml") == 1
    assert message in capsys.readouterr().err


def test_the_dqn_stops_at_its_goal(capsys):
    assert train(f"connect4 {TINY_DQN} --goal-random 0.1 --goal-two-ply 0") == 0
    first, last = capsys.readouterr().out.splitlines()
    assert first.startswith("step 20 ")
    assert last.startswith("The goal is met")


def test_targets_come_from_the_rules_or_the_best_reply_after_any_forced_moves():
    network = Dense([dqn.INPUTS, dqn.OUTPUTS]).requires_grad_(False)
    network.weights[0].zero_()
    network.biases[0].copy_(torch.tensor([0.25] * 7 + [0, 0, 0, 1, 0.5, 0, 0]) * dqn.Q_SCALE)
    for digits, column, expected in (
        ("", 1, -0.5),
        ("1", 1, -0.125),  # the first player's outputs
        ("444444", 1, -0.25),  # the best reply's column is full
        ("444444", 4, -np.inf),
        ("121212", 1, 1),
        ("12121", 3, -1),
        ("1212", 1, 0.0625),  # the block is forced
        ("4455", 3, 0.5),  # two threats
    ):
        assert dqn.q_targets(network, position(digits), 0.5)[0, column - 1] == expected, digits


@pytest.mark.parametrize(("best", "first"), [(0, 0.0625), (0.5, -0.125)])
def test_a_win_is_handed_back_but_not_past_a_move_that_was_not_the_best(best, first):
    rows = np.zeros((3, 1, 7), np.float32)
    rows[1, 0, 6], rows[2, 0, 0] = best, 1
    moves = (("1212", 0), ("12121", 2), ("121213", 0))
    plies = [(position(at), rows[n], np.array([move])) for n, (at, move) in enumerate(moves)]
    dqn.add_returns(plies, Recipe(discount=0.5, trace_decay=0.5))
    assert (rows[0, 0, 0], rows[1, 0, 2], rows[2, 0, 0]) == (first, -0.25, 1)


def test_replay_mirrors_position_and_targets_together():
    replay = dqn.ReplayBuffer(4)
    replay.add(position("12"), np.eye(7)[2:3])
    before, targets = replay.sample(20, np.random.default_rng(1))
    expected = {tuple(bits[0] for bits in position(digits)) for digits in ("123", "765")}
    assert set(zip(*before.play(targets.argmax(axis=1)), strict=True)) == expected


def test_the_two_ply_opponent_wins_blocks_and_otherwise_varies():
    rng = np.random.default_rng(1)
    for digits, columns in (("121212", {0}), ("12121", {0}), ("444444", {0, 1, 2, 4, 5, 6})):
        many = position(digits).select(np.zeros(200, int))
        assert set(games.two_ply_player(many, rng)) == columns


def test_the_firmware_computes_the_trainers_q_values(runtime):
    network = Dense.from_file(netfile.read(netfile.find("connect4")))
    with Learner("connect4", runtime=runtime) as learner:
        learner.ask("configure", {"player": "dqn"})
        for digits in ("", "445", "12344444437", "121212", "5554224333234511764415115"):
            learner.ask("load", digits)
            expected = np.floor(dqn.q_values(network, position(digits))[0].astype(float) * 1000)
            for column, q, _ in learner.ask("rank", 0):
                assert q == expected[int(column) - 1].clip(-1000, 1000)

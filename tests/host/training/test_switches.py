"""Octavius's switches: in the file, in the firmware, and in training."""

import random
import struct
from dataclasses import replace

import chess
import pytest

from mcuchess import cli
from mcuchess.formats import netfile
from mcuchess.formats.netfile import NetworkFile, upload_lines
from mcuchess.link import fields
from mcuchess.problems import Problem
from mcuchess.training.octavius.conditions import bounds
from mcuchess.training.octavius.encoding import INPUTS, Encoding
from mcuchess.training.octavius.recipe import MODES, Recipe
from tools.learners import Learner

np = pytest.importorskip("numpy")

from mcuchess.training.octavius import views  # noqa: E402
from mcuchess.training.octavius.model import Model  # noqa: E402

SWITCHES = {
    "empty_activation": 0.125,
    "triple_activation": 1.0,
    "negate_opponent": False,
    "average_influences": True,
    "move_overrides_piece": True,
    "invert_first_node": True,
}
QUEENS = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
KNIGHTS = "r3k2r/1P2n1p1/1n3n2/3pP3/3Pp3/2N5/1p2N1P1/R3K2R b KQkq d3 0 1"
STEP = 1 / 32768


def network(**settings):
    """Small random weights, with the first output node often the highest."""
    rng, sizes = random.Random(1), (INPUTS, 3, 4)
    first = struct.pack("<3h", 4000, 4000, 4000) + bytes(
        rng.randint(125, 131) for _ in range(INPUTS * 3)
    )
    last = struct.pack("<4h", 300, 0, 0, 0) + bytes(
        (190, 66, 128, 130, 66, 128, 190, 129, 128, 190, 66, 127)
    )
    version, encoding = Encoding.of(Recipe(**settings)).stored()
    return NetworkFile("octavius", (*sizes, 0, 0, 0, *encoding), first + last, version)


def readings(model, fen, mode):
    ranked = model.rank(chess.Board(fen))
    return {move.uci(): int(model.score(nodes, mode) * 1000) for move, nodes in ranked}


def plane(fen, piece, layer, **settings):
    board = chess.Board(fen)
    inputs = views.inputs_of(board, encoding := Encoding.of(Recipe(**settings)))
    return views.chosen(views.planes(board, encoding, inputs), piece, [layer], "none")[0].values


@pytest.mark.parametrize("name", SWITCHES)
def test_a_switch_is_stored_and_the_firmware_agrees(tmp_path, name):
    (file := network(**{name: SWITCHES[name]})).write(tmp_path / "mine.net")
    model, plain = Model.read(tmp_path / "mine.net"), Model(network())
    assert (file.version, plain.file.version) == (2, 1)
    assert model.encoding.settings()[name] == SWITCHES[name]
    assert readings(model, KNIGHTS, "highest") != readings(plain, KNIGHTS, "highest")
    assert_firmware_agrees(tmp_path / "mine.net")


@pytest.mark.parametrize(
    "settings", [SWITCHES, SWITCHES | {"tactics": True}, {"reach_activation": 1}]
)
def test_the_firmware_agrees_on_all_at_once_and_on_a_count_past_16_bits(tmp_path, settings):
    network(**settings).write(tmp_path / "mine.net")
    assert_firmware_agrees(tmp_path / "mine.net")


def assert_firmware_agrees(path):
    with Learner("octavius", path) as learner:
        for fen, mode in ((KNIGHTS, "highest"), (KNIGHTS, "raw"), (QUEENS, "raw")):
            learner.ask("configure", {"material": 0, "output": mode})
            learner.ask("load", fen)
            ranked = {move: int(text.split()[1]) for move, _, text in learner.ask("rank", 0)}
            assert ranked == readings(Model.read(path), fen, mode)


@pytest.mark.pico
@pytest.mark.parametrize("tactics", [False, True])
def test_the_pico_agrees_on_all_at_once(tactics):
    from tools.pico import Pico

    file = network(tactics=tactics, **SWITCHES)
    with Pico(files={"user-octavius.net": file.to_bytes()}) as pico:
        pico.expect("^ready")
        for line in ("mode octavius", "use material 0", "use output highest", f"setup {KNIGHTS}"):
            pico.command(line)
        rows = [line.split(" ", 3) for line in pico.command("evals") if line.startswith("eval ")]
    found = {move: int(fields(rest)["network"]) for _, move, _, rest in rows}
    assert found == readings(Model(file), KNIGHTS, "highest")


def test_what_each_switch_does_to_the_image():
    knights = plane(KNIGHTS, "n", "moves", empty_activation=0.125, triple_activation=1)
    by_movers = [knights.flat[chess.parse_square(name)] for name in ("a1", "a4", "d7", "d5")]
    assert by_movers == [-0.125, -0.5, -0.75, -1]
    assert plane(KNIGHTS, "n", "moves", shared_activation=0.25).flat[chess.D5] == -0.25
    assert plane(KNIGHTS, "n", "pieces", negate_opponent=False).flat[chess.B6] == 1
    assert plane(KNIGHTS, "N", "pieces").flat[chess.C3] == 1
    assert plane(KNIGHTS, "N", "pieces", move_overrides_piece=True).flat[chess.C3] == 0.5
    assert plane(KNIGHTS, "R", "pieces", move_overrides_piece=True).flat[chess.A1] == 1
    mean = plane(KNIGHTS, "N", "counts", average_influences=True)
    assert (2 * mean == plane(KNIGHTS, "N", "counts")).all() and mean.any()
    inverted = Model(network(invert_first_node=True))
    assert list(inverted.score(np.array([[0.75, 0.5], [0.5, 0.75]]), "highest")) == [0.25, 1.75]


def test_a_version_that_is_too_new_is_refused_on_both_sides(simulate):
    board = simulate("none")
    four = NetworkFile("connect4", (126, 7), bytes(14 + 126 * 7), 3)
    for file in (replace(network(), version=4), replace(network(), version=0), four):
        with pytest.raises(Problem, match="newer"):
            netfile.parse(file.to_bytes())
        replies = [board.send(line) for line in upload_lines(file.kind, file.to_bytes())]
        assert "version is unknown" in replies[-1][-1]


def test_show_lists_the_switches(tmp_path, capsys):
    network(**SWITCHES).write(tmp_path / "mine.net")
    assert cli.main(["network", "show", str(tmp_path / "mine.net")]) == 0
    shown = capsys.readouterr().out
    assert "empty 0.125, move 0.5, shared 0.75, triple 1," in shown
    assert " average-influences, move-overrides-piece, invert-first-node\n" in shown


@pytest.mark.parametrize(
    ("text", "mode", "expected"),
    [
        (">= 9", "raw", (9, 12)),
        ("=>9", "raw", (9, 12)),
        ("> 9", "highest", (9 + STEP, 12)),
        ("<3", "raw", (0, 3 - STEP)),
        ("≤ 3", "raw", (0, 3)),
        ("= 1.5", "highest", (1.5, 2 - STEP)),
        ("= 3", "threshold", (3, 3)),
        ("> 3", "threshold", (4, 12)),
        ("< 2.5", "threshold", (0, 2)),
    ],
)
def test_a_test_passes_these_scores(text, mode, expected):
    assert bounds(text, mode, 12) == expected


@pytest.mark.parametrize(
    ("text", "mode"),
    [("9", "raw"), (">= 1,5", "raw"), (">= 12", "raw"), ("< 0", "raw"), ("= 1.5", "threshold")],
)
def test_a_test_that_cannot_be_read_or_passed_is_refused(text, mode):
    with pytest.raises(Problem, match="other_test"):
        Recipe(other_test=text, test_output=mode)


class TestTraining:
    @pytest.fixture(autouse=True)
    def positions(self):
        torch = pytest.importorskip("torch")
        from mcuchess.training.octavius.positions import Positions

        torch.set_num_threads(1)
        torch.manual_seed(1)
        self.boards = [chess.Board(fen) for fen in (KNIGHTS, "8/8/8/8/8/1k6/7P/K7 w - - 0 1")]
        firsts = [Positions.of_game(one, [next(iter(one.legal_moves))]) for one in self.boards]
        self.positions = Positions.join(firsts)

    def trained(self, steps, **settings):
        from mcuchess.training.octavius import trainer

        recipe = Recipe(**{"layers": (8,), "outputs": 4, "learning_rate": 0.02} | settings)
        self.trainer = trainer.Trainer(recipe, np.random.default_rng(1))
        for step in range(steps):
            self.trainer.learn(self.batch(), step / steps)
        return trainer.Exported(self.trainer.export())

    def batch(self):
        return next(self.trainer.batches(self.positions))

    def test_the_trainer_and_the_page_compute_the_same_nodes(self):
        exported = self.trained(2, tactics=True, **SWITCHES)
        model = Model(exported.file)
        expected = [list(nodes) for board in self.boards for _, nodes in model.rank(board)]
        assert sorted(exported.nodes_after(self.positions).tolist()) == sorted(expected)

    def test_every_move_takes_each_legal_move_once(self):
        self.trained(0, every_move=True)
        batch = self.batch()
        assert sorted(batch.moves[batch.stands_for > 0]) == list(range(len(self.positions.moves)))
        assert set(batch.moves[:, 0]) == set(self.positions.starts())

    def test_alternating_takes_a_step_for_each_other_move_with_the_move_played(self):
        self.trained(0, every_move=True, alternate=True)
        steps = []
        self.trainer.step = lambda batch, done: steps.append(batch.moves.tolist()) or 0
        self.trainer.learn(self.batch(), 0)
        many = int(self.positions.counts[0])
        expected = [[0, other] for other in range(1, many)] + [[many, many + n] for n in (1, 2)]
        assert sorted(pair for step in steps for pair in step) == expected
        assert len(steps) == many - 1

    @pytest.mark.slow
    @pytest.mark.parametrize("mode", MODES)
    def test_tests_alone_teach_what_they_ask_even_the_wrong_way_round(self, mode):
        from mcuchess.training.octavius.trainer import validate

        tests = {"played_test": "< 2", "other_test": ">= 3", "test_output": mode}
        model = self.trained(
            400, layers=(16,), learning_rate=0.003, ranking=0, every_move=True, **tests
        )
        figures = validate(model, self.positions, self.trainer.recipe)
        assert (figures["pass_played"], figures[f"match_{mode}"]) == (1, 0)
        assert figures["pass_other"] > 0.9

    def test_salience_lifts_the_highest_node_clear_of_the_next(self):
        def lead(salience):
            nodes = np.sort(self.trained(80, salience=salience).nodes_after(self.positions))
            return (nodes[:, -1] - nodes[:, -2]).mean()

        assert lead(10) > lead(0) + 0.2

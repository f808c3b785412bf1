import json

import numpy as np
import pytest
import torch

import oneaway
from oneaway.errors import InputError
from oneaway.puzzle.samples import sample_puzzles
from oneaway.solvers.learned import fitting
from oneaway.solvers.learned.features import subsets
from oneaway.solvers.learned.network import forward
from oneaway.solvers.learned.weights import Weights, shipped_weights
from oneaway.solvers.registry import make_solver, solver_options
from oneaway.solvers.training import TrainingSet, cross_validate

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BOARD = sample_puzzles()[0].board()


@pytest.fixture(scope="module")
def examples():
    return TrainingSet(sample_puzzles(), "instant", None, 0).examples


def test_numpy_and_torch_give_the_same_scores(examples):
    network, features = Weights.load(shipped_weights("instant")).networks[0], examples[0].features
    tensors = {name: torch.from_numpy(array) for name, array in network.items()}
    batched = [torch.from_numpy(part)[:, None] for part in features]
    from_torch = forward(tensors, *batched, subsets(16), torch)[:, 0]
    np.testing.assert_allclose(from_torch, forward(network, *features, subsets(16)), atol=1e-3)


def test_a_puzzles_own_answer_cannot_reach_its_cross_validated_scores(examples):
    recipe = fitting.Recipe(networks=1, epochs=1)
    altered = [examples[0]._replace(answer=examples[1].answer), *examples[1:]]
    before, after = (cross_validate(each, 2, recipe) for each in (examples, altered))
    np.testing.assert_array_equal(before[0], after[0])
    assert not np.array_equal(before[1], after[1])


def test_one_seed_gives_the_same_weights_to_the_last_bit(examples):
    first, second = (fitting.fit(examples, epochs=10, seed=0) for _ in range(2))
    np.testing.assert_equal(first, second)


def test_training_learns_and_resumes(cli, tmp_path, monkeypatch):
    first, second = tmp_path / "first.npz", tmp_path / "second.npz"
    assert cli("train", "samples", "--out", first, "--networks", 1, "--epochs", 15).code == 0
    assert json.loads(cli("eval", "samples", "--weights", first, "--json").out)["groups"]["mean"] > 0.8
    monkeypatch.delattr(fitting, "fit")
    assert cli("train", "samples", "--out", second, "--networks", 1, "--epochs", 15).code == 0
    assert Weights.load(first).digest == Weights.load(second).digest


@pytest.mark.slow
def test_deep_trains_for_another_model_and_reads_each_card_once(cli, tmp_path):
    path = tmp_path / "deep.npz"
    recipe = ["--anchors", 300, "--networks", 1, "--epochs", 15]
    assert cli("train", "samples", "--solver", "deep", "--model", MODEL, "--out", path, *recipe).code == 0
    solver = make_solver(solver_options(solver="deep", weights=str(path)))
    answer = {frozenset(category.cards) for category in sample_puzzles()[0].categories}

    assert {frozenset(group.words) for group in solver.solve(BOARD).groups} == answer
    again = make_solver(solver_options(solver="deep", weights=str(path)))
    assert again.solve(BOARD) == solver.solve(BOARD)
    assert "reader" not in vars(again.states)
    assert solver.identity().settings["model"] == MODEL
    assert solver.weights.blend != [1, 0]
    unknown = oneaway.solve(["A RATHER SOGGY SANDWICH", *BOARD.cards[1:]], "deep", weights=str(path))
    assert any("A RATHER SOGGY SANDWICH" in group.words for group in unknown.groups)


def test_shipped_deep_weights_pin_their_model_and_need_it_only_to_solve():
    solver = make_solver(solver_options(solver="deep"))
    assert len(solver.identity().settings["revision"]) == 40
    assert "reader" not in vars(solver.states)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": "missing.npz"}, "Cannot read the weights"),
        ({"weights": __file__}, "not a weights file"),
        ({"weights": str(shipped_weights("deep"))}, "holds weights for deep"),
        ({"solver": "deep", "model": MODEL}, "oneaway train --solver deep"),
        ({"solver": "deep", "base_url": "http://127.0.0.1:9/v1"}, "no option base_url"),
    ],
)
def test_weights_that_do_not_fit_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        make_solver(solver_options(**options))


def test_pickled_weights_are_never_loaded(tmp_path):
    np.savez(tmp_path / "pickled.npz", about=np.array([{}], dtype=object))
    with pytest.raises(InputError, match="not a weights file"):
        Weights.load(tmp_path / "pickled.npz")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--out", "x.txt"],
        ["--out", "x.npz", "--solver", "pairwise"],
        ["--out", "x.npz", "--model", MODEL],
    ],
)
def test_train_refuses_bad_options_in_one_sentence(cli, arguments):
    finished = cli("train", "samples", *arguments)
    assert (finished.code, finished.err.count("\n")) == (2, 1)

import shutil

import numpy as np
import pytest
import torch

import oneaway
from oneaway.cache import cache_folder
from oneaway.errors import InputError
from oneaway.lexicon.store import SHIPPED
from oneaway.puzzle.board import Board
from oneaway.puzzle.samples import sample_puzzles
from oneaway.search.exact import ExactSearch
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.learned import candidates, fingerprint, fitting
from oneaway.solvers.learned.network import forward
from oneaway.solvers.learned.subsets import subsets
from oneaway.solvers.learned.weights import Weights, shipped_weights
from oneaway.solvers.registry import make_solver, solver_options
from oneaway.solvers.training import TrainingSet

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BOARD = sample_puzzles()[0].board()


@pytest.fixture(scope="module")
def examples():
    return TrainingSet(sample_puzzles(), "instant", None, 0).examples


def test_numpy_and_torch_give_the_same_scores(examples):
    network, features = Weights.load(shipped_weights("instant")).networks[0], examples[0].features
    tensors = {name: torch.from_numpy(array) for name, array in network.items()}
    batched = features._make(torch.from_numpy(part)[None] for part in features)
    from_torch, _ = forward(tensors, batched, subsets(16), torch)
    np.testing.assert_allclose(from_torch[0], forward(network, features, subsets(16))[0], atol=1e-3)


def test_a_puzzles_own_answer_cannot_reach_its_cross_validated_scores():
    training, recipe = TrainingSet(sample_puzzles(), "instant", None, 0), fitting.Recipe(networks=1, epochs=1)
    before = training.cross_validated_scores(2, recipe)
    training.examples[2] = training.examples[2]._replace(answer=training.examples[1].answer)
    after = training.cross_validated_scores(2, recipe)
    np.testing.assert_array_equal(before[2], after[2])
    assert not np.array_equal(before[1], after[1])


def test_one_seed_gives_the_same_weights_to_the_last_bit(examples):
    first, second = (fitting.fit(examples, epochs=10, seed=0) for _ in range(2))
    np.testing.assert_equal(first, second)


def test_training_learns_to_solve_puzzles_that_it_never_saw(cli, tmp_path):
    path = tmp_path / "scores.npz"
    assert (
        cli("train", "samples", "--scores-out", path, "--folds", 3, "--networks", 1, "--epochs", 25).code == 0
    )
    with np.load(path) as file:
        pairs = zip(file["scores"], file["answers"], strict=True)
        assert np.mean([np.isin(ExactSearch(scores).best(), answer) for scores, answer in pairs]) > 0.6


def test_training_resumes_and_replaces_a_damaged_cache(cli, tmp_path, monkeypatch):
    first, second = tmp_path / "first.npz", tmp_path / "second.npz"
    assert cli("train", "samples", "--out", first, "--networks", 1, "--epochs", 15).code == 0
    (cached,) = cache_folder("networks").iterdir()
    cached.write_bytes(cached.read_bytes()[:100])
    assert cli("train", "samples", "--out", first, "--networks", 1, "--epochs", 15).code == 0
    assert Weights.load(first).trained_on == {puzzle.digest for puzzle in sample_puzzles()}
    monkeypatch.delattr(fitting, "fit")
    assert cli("train", "samples", "--out", second, "--networks", 1, "--epochs", 15).code == 0
    assert Weights.load(first).digest == Weights.load(second).digest


@pytest.mark.slow
def test_deep_trains_for_another_model_and_reads_each_card_once(cli, tmp_path):
    path = tmp_path / "deep.npz"
    recipe = ["--anchors", 300, "--networks", 1, "--epochs", 15]
    assert cli("train", "samples", "--solver", "deep", "--model", MODEL, "--out", path, *recipe).code == 0
    solver = make_solver(solver_options(solver="deep", weights=str(path)))
    answer = {frozenset(true_group.cards) for true_group in sample_puzzles()[0].groups}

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


@pytest.mark.slow
def test_deep_solves_a_board_with_its_shipped_weights():
    groups = [
        {"OAK", "BIRCH", "MAPLE", "A GNARLED OLD SYCAMORE"},
        {"SPRINT", "DASH", "RACE", "HURRY"},
        {"MEAT", "SNOW", "ODD", "EYE"},
        {"JACK", "QUEEN", "KING", "TEN"},
    ]
    solution = make_solver(solver_options(solver="deep")).solve(Board(set().union(*groups)))
    assert {frozenset(group.words) for group in solution.groups} == set(map(frozenset, groups))


def test_an_edit_to_the_feature_code_refuses_the_weights_only_if_it_changes_them(monkeypatch):
    before = InstantSolver().identity()
    monkeypatch.setattr(fingerprint.pkgutil, "get_data", lambda package, path: b"edited")
    fingerprint.code_digest.cache_clear()
    try:
        assert InstantSolver().identity() != before
        monkeypatch.setattr(candidates, "_SHORTLIST", 70)
        with pytest.raises(InputError, match=r"another version's features.*oneaway train"):
            InstantSolver()
    finally:
        fingerprint.code_digest.cache_clear()


def test_another_lexicon_needs_weights_of_its_own(cli, tmp_path):
    folder, path = shutil.copytree(SHIPPED, tmp_path / "lexicon"), tmp_path / "mine.npz"
    np.save(folder / "digest.npy", np.array(["another"]))
    solve = ["solve", "--example", 1, "--lexicon", folder]
    assert "another lexicon" in cli(*solve).err
    assert (
        cli("train", "samples", "--lexicon", folder, "--out", path, "--networks", 1, "--epochs", 1).code == 0
    )
    assert cli(*solve, "--weights", path).code == 0
    (folder / "tags.npy").write_bytes(b"cut short")
    assert "tags.npy is missing or damaged" in cli(*solve, "--weights", path).err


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

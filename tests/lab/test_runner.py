import json
import signal
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest

from oneaway.errors import UnavailableError
from oneaway.lab.store import Store

TWO_MODELS = """
[[runs]]
solver = "pairwise"
aggregate = ["max", "min"]
shots = [0, 3]
model = ["a", "b"]
"""
ONE_CELL = '[[runs]]\nsolver = "pairwise"\nmodel = "a"'


def stretches(values):
    return [value for value, _ in groupby(values)]


def test_each_model_loads_once_and_shared_judgements_are_adjacent(cli, write_grid, scripted):
    assert cli("grid", write_grid(TWO_MODELS)).code == 0
    assert len(scripted.log) == 8 * 4
    assert stretches(options.model for options, _ in scripted.log) == ["a", "b"]
    assert len(stretches((o.model, o.shots, board) for o, board in scripted.log)) == 4 * 4


def test_a_rerun_does_only_what_is_missing(cli, write_grid, scripted):
    cli("grid", write_grid(ONE_CELL, puzzles=3))
    grid = write_grid(ONE_CELL + "\nshots = [3, 0]", puzzles=3)
    listing = cli("grid", grid, "--dry-run").out
    assert [line.split()[:3] for line in listing.splitlines()[:2]] == [
        ["done", "3/3", "pairwise"],
        ["to", "do", "0/3"],
    ]
    assert "2 cells (2 pairwise) on 3 puzzles; 1 done." in listing
    assert (
        "7 new results and 3 earlier" in cli("grid", write_grid(ONE_CELL + "\nshots = [3, 0]", puzzles=5)).out
    )
    assert "0 new results and 10 earlier" in cli("grid", grid).out
    assert len(scripted.log) == 10


def test_a_dry_run_writes_nothing(cli, write_grid, scripted, tmp_path):
    assert cli("grid", write_grid(TWO_MODELS), "--dry-run").code == 0
    assert not scripted.log
    assert not (tmp_path / "oneaway.sqlite").exists()


def test_a_changed_solver_or_answer_is_not_served_old_results(cli, write_grid, scripted, tmp_path):
    grid, puzzles = write_grid(ONE_CELL), tmp_path / "puzzles.json"
    cli("grid", grid)
    scripted.revision = "2"
    assert "4 new results and 0 earlier" in cli("grid", grid).out
    puzzles.write_text(puzzles.read_text().replace('"level": 3', '"level": -1', 1))
    assert "1 new results and 3 earlier" in cli("grid", grid).out


def test_a_solver_that_changes_mid_run_is_not_stored_under_its_old_name(cli, write_grid, scripted):
    scripted.before_reading = lambda options, board: setattr(scripted, "revision", "2")
    code, _, err = cli("grid", write_grid(ONE_CELL + "\nshots = [0, 3]"))
    assert code == 1
    assert "revision changed since the start" in err


def test_a_failed_cell_is_recorded_passed_over_and_retried(cli, write_grid, scripted, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    tries = []

    def fail(options, board):
        if options.model == "a" and options.shots == 0:
            tries.append(board)
            raise MemoryError("no room for [bold]sk-very-secret")

    grid, scripted.before_reading = write_grid(TWO_MODELS, puzzles=5), fail
    code, out, err = cli("grid", grid)
    assert (code, len(tries)) == (1, 2 * 3)
    assert "30 new results" in out
    assert "MemoryError: no room for [bold][key]" in err
    assert "2 of 8 cells failed, leaving 10 results missing" in err
    assert b"no room for" in (tmp_path / "oneaway.sqlite").read_bytes()
    assert b"sk-very-secret" not in (tmp_path / "oneaway.sqlite").read_bytes()
    assert cli("grid", grid, "--dry-run").out.count("retry") == 2

    scripted.before_reading = lambda options, board: None
    code, out, _ = cli("grid", grid)
    assert (code, out.split(" are in")[0]) == (0, "10 new results and 30 earlier ones")


def test_puzzles_that_always_fail_do_not_block_the_others(cli, write_grid, scripted, make_puzzles):
    bad = [puzzle.board().sorted() for puzzle in make_puzzles(3)]

    def fail(options, board):
        if board in bad:
            raise UnavailableError("Too long.")

    grid, scripted.before_reading = write_grid(ONE_CELL, puzzles=6), fail
    assert "0 new results" in cli("grid", grid).out
    assert "3 new results" in cli("grid", grid).out


def test_a_model_that_killed_the_last_run_goes_last(cli, write_grid, scripted):
    class Killed(BaseException):
        pass

    def die(options, board):
        if options.model == "a":
            raise Killed

    grid, scripted.before_reading = write_grid(TWO_MODELS), die
    for finished in (0, 16):
        with pytest.raises(Killed):
            cli("grid", grid)
        assert len(scripted.log) == finished


def test_ctrl_c_keeps_what_was_finished_and_blames_nothing(cli, write_grid, scripted):
    def interrupt(options, board):
        if len(scripted.log) == 2:
            raise KeyboardInterrupt

    grid, scripted.before_reading = write_grid(ONE_CELL), interrupt
    assert cli("grid", grid).code == 130
    assert cli("grid", grid, "--dry-run").out.split()[:3] == ["to", "do", "2/4"]


@pytest.mark.parametrize("becomes", [ImportError("initialization failed"), None])
def test_a_ctrl_c_that_a_library_swallows_or_disguises_still_stops_the_run(
    cli, write_grid, scripted, becomes
):
    def interrupt(options, board):
        try:
            if len(scripted.log) == 2:
                signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            if becomes:
                raise becomes from None

    grid, scripted.before_reading = write_grid(ONE_CELL), interrupt
    assert cli("grid", grid).code == 130
    assert cli("grid", grid, "--dry-run").out.split()[:3] == ["to", "do", "2/4"]
    scripted.log[2:] = []
    assert cli("solve", *"abcdefghijklmnop", "--solver", "pairwise").code == (130 if becomes else 0)


def test_results_are_kept_when_their_puzzles_gain_levels(cli, write_grid, stored, tmp_path):
    grid, file = write_grid("[[runs]]", puzzles=8), tmp_path / "puzzles.json"
    cli("grid", grid, "--store", "levelled.sqlite")
    levelled = file.read_text()
    bare = [{**p, "answers": [g | {"level": None} for g in p["answers"]]} for p in json.loads(levelled)]
    file.write_text(json.dumps(bare))
    cli("grid", grid)
    file.write_text(levelled)
    assert "0 new results and 8 earlier" in cli("grid", grid).out
    assert all(row in stored("oneaway.sqlite") for row in stored("levelled.sqlite"))


def test_eval_shares_the_store_and_stops_at_a_failure(cli, write_grid, scripted):
    cli("grid", write_grid(ONE_CELL))
    command = ["eval", "puzzles.json", "--solver", "pairwise", "--model", "a"]
    assert cli(*command, "--store", "oneaway.sqlite").code == 0
    assert len(scripted.log) == 4

    def fail(options, board):
        raise UnavailableError("The server is down.")

    scripted.before_reading = fail
    assert cli(*command) == (1, "", "oneaway: The server is down.\n")


@pytest.mark.slow
def test_a_finished_grid_of_a_real_model_reruns_without_loading_it(cli, write_grid, tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    grid = write_grid(
        f'[[runs]]\nsolver = "pairwise"\nmodel = "{model}"\nshots = 0\naggregate = ["max", "min"]', puzzles=1
    )
    assert cli("grid", grid).code == 0
    with Store(Path("oneaway.sqlite")) as store:
        computed, cached = (
            result.metrics for run in store.runs() for result in store.results(run.key).values()
        )
        assert store.runs()[0].settings["revision"]
    assert cached["tokens"] == computed["tokens"] > 0
    assert cached["seconds"] > computed["seconds"] / 2  # cached judgements keep their first cost
    assert {"pair_auc", "order_gap", "yes_no_mass"} < cached.keys()

    monkeypatch.setenv("ONEAWAY_CACHE", str(tmp_path / "empty"))
    command = [sys.executable, "-X", "importtime", "-m", "oneaway", "grid", grid]
    rerun = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "0 new results and 2 earlier" in rerun.stdout
    assert "torch" not in rerun.stderr.split()

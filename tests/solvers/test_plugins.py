"""A solver in another installed package, used as a researcher would."""

import json
import os
import subprocess
import sys

import pytest

PLUGIN = """
from __future__ import annotations

import numpy as np

from oneaway.search.groups import group_table
from oneaway.solvers.base import ScoredReading, ScoringSolver
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.options import option


class SameLength(ScoringSolver):
    class Options(ScoringSolver.Options):
        sharpness: float = option(1.0, "How much length counts.", within=(0, 10))
        longest_first: bool = False

    def _read(self, board):
        lengths = np.array([len(card) for card in board.cards])
        return ScoredReading(board, -self.options.sharpness * lengths[group_table(len(board)).members].var(1))


class Tweaked(InstantSolver):
    class Options(InstantSolver.Options):
        tweak: int = 0
"""
ENTRY_POINTS = """[oneaway.solvers]
same-length = my_method:SameLength
tweaked = my_method:Tweaked
broken = my_method:Missing
instant = my_method:SameLength
"""


@pytest.fixture
def oneaway(tmp_path):
    (tmp_path / "my_method.py").write_text(PLUGIN)
    (about := tmp_path / "my_method-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my-method\nVersion: 1\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)

    def run(*arguments):
        command = [sys.executable, "-B", "-m", "oneaway", *arguments]  # -m puts the folder on the path
        wide = os.environ | {"COLUMNS": "200"}
        return subprocess.run(command, cwd=tmp_path, env=wide, capture_output=True, text=True)

    return run


def test_its_options_are_flags(oneaway):
    cards = ["ox", "horse", "ax", "sheep", "it", "zebra", "up", "camel"]
    flags = ["--solver", "same-length", "--sharpness", "2", "--no-longest-first", "--search", "local"]
    groups = json.loads(oneaway("solve", *cards, *flags, "--json").stdout)["groups"]
    assert ["ax", "it", "ox", "up"] in [group["words"] for group in groups]
    assert "How much length counts. Default: 1.0." in oneaway("eval", "--help").stdout


def test_a_broken_one_says_why_and_none_replaces_a_built_in_one(oneaway):
    broken = oneaway("solve", *"abcd", "--solver", "broken")
    assert (broken.returncode, broken.stderr.count("\n")) == (1, 1)
    assert "Cannot load the solver broken from my_method:Missing" in broken.stderr
    assert "instant solver has no" in oneaway("solve", *"abcd", "--solver=instant", "--sharpness=2").stderr


def test_it_runs_in_a_grid_and_an_edit_starts_new_runs(oneaway, tmp_path):
    (tmp_path / "grid.toml").write_text(
        'puzzles = "samples"\nsample = 3\n[[runs]]\nsolver = ["same-length", "tweaked"]\n'
        "sharpness = [1, 2.5]\ntweak = [1, 2]"
    )
    assert oneaway("grid", "grid.toml").stdout.startswith("12 new results and 0 earlier")
    assert oneaway("grid", "grid.toml").stdout.startswith("0 new results and 12 earlier")
    assert "same-length sharpness=2.5" in oneaway("report").stdout
    (tmp_path / "my_method.py").write_text(PLUGIN.replace(".var(", ".std("))
    assert oneaway("grid", "grid.toml").stdout.startswith("12 new results and 0 earlier")

import datetime
import json
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from oneaway.lab.cells import Run
from oneaway.lab.keys import canonical, puzzle_key
from oneaway.lab.metrics import one_shot_metrics
from oneaway.lab.store import Store
from oneaway.lab.trial import PuzzleResult
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.samples import sample_puzzles
from oneaway.search.groups import group_table
from oneaway.solvers import registry
from oneaway.solvers.base import Identity, ScoredReading, Solver
from oneaway.solvers.judge import JudgeOptions


@pytest.fixture(scope="session")
def make_puzzles():
    """Any number of different puzzles, a day apart, dealt from the samples' groups."""

    def make(count, first=datetime.date(2030, 1, 1)):
        draw, samples, dealt = random.Random(0), sample_puzzles(), {}
        while len(dealt) < count:
            groups = tuple(draw.choice(samples).groups[level] for level in range(4))
            if len({card for group in groups for card in group.cards}) == 16:
                dealt[groups] = None
        return [
            canonical(Puzzle(groups, first + datetime.timedelta(day))) for day, groups in enumerate(dealt)
        ]

    return make


@pytest.fixture
def write_grid(tmp_path, make_puzzles, monkeypatch):
    """Write grid.toml and its puzzles into the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(text, puzzles=4):
        records = [
            {
                "date": str(puzzle.date),
                "answers": [{"level": c.level, "group": c.title, "members": c.cards} for c in puzzle.groups],
            }
            for puzzle in make_puzzles(puzzles)
        ]
        (tmp_path / "puzzles.json").write_text(json.dumps(records))
        (tmp_path / "grid.toml").write_text(f'puzzles = "puzzles.json"\n{text}')
        return tmp_path / "grid.toml"

    return write


@pytest.fixture(scope="session")
def stored():
    """A store's results, read without oneaway, less what depends on the clock."""

    def read(path):
        with closing(sqlite3.connect(path, timeout=30)) as db:
            try:
                rows = db.execute(
                    "SELECT run, puzzle, metrics, hits, grouping, probabilities, themes, seed FROM results"
                    " ORDER BY run, puzzle"
                ).fetchall()
            except sqlite3.OperationalError:  # not laid out yet
                return []
        return [
            (run, puzzle, json.loads(metrics) | {"seconds": 0}, *rest) for run, puzzle, metrics, *rest in rows
        ]

    return read


@pytest.fixture
def scripted(monkeypatch):
    """Makes `pairwise` a solver that knows the samples' groups, logs its work, and fails on request."""
    script = SimpleNamespace(log=[], revision="1", before_reading=lambda options, board: None)
    groups = [frozenset(group.cards) for puzzle in sample_puzzles() for group in puzzle.groups]

    class ScriptedSolver(Solver):
        Options = JudgeOptions

        def identity(self):
            names = ("solver", "model", "bits", "shots", "aggregate")
            return Identity(
                {name: getattr(self.options, name) for name in names} | {"revision": script.revision}
            )

        def _read(self, board):
            script.before_reading(self.options, board)
            script.log.append((self.options, board))
            scores = np.zeros(len(group_table(16)))
            for group in groups:
                if group <= set(board.cards):
                    scores[group_table(16).number(map(board.position, group))] = 10
            return ScoredReading(board, scores)

    monkeypatch.setitem(sys.modules, "scripted_solver", SimpleNamespace(Solver=ScriptedSolver))
    monkeypatch.setitem(registry.BUILT_IN, "pairwise", "scripted_solver:Solver")
    return script


# By how many groups are right, from yellow on.
GROUPINGS = {
    0: "0124 3568 79ac bdef",
    1: "0123 4568 79ac bdef",
    2: "0123 4567 89ac bdef",
    4: "0123 4567 89ab cdef",
}


@pytest.fixture(scope="session")
def make_run():
    def make(solver="pairwise", size=1, period=None, **settings):
        model = {"model": f"m-{size}B", "bits": 16, "shots": 0, "prompt": "default"}
        settings = {"solver": solver} | ({} if solver == "instant" else model) | settings
        return Run(settings, settings, period, {"parameters": size * 10**9, "family": "m"})

    return make


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Store(Path("oneaway.sqlite")) as store:
        yield store


@pytest.fixture
def save(store):
    """Give a run `found[n]` groups on puzzle n. Any further puzzles stay missing."""

    def save(run, puzzles, found, seconds=1.0, theme=None):
        store.plan([run], puzzles)
        results = {}
        for puzzle, count in zip(puzzles, found, strict=False):
            hits = [level < count for level in range(4)]
            own = {"invalid": 0} if run.settings["solver"] == "generative" else {"pair_auc": 0.5 + count / 10}
            metrics = one_shot_metrics(puzzle, hits) | {"seconds": seconds} | own
            marks = "".join(str(int(hit)) for hit in hits)
            results[puzzle_key(puzzle)] = PuzzleResult(
                metrics, marks, GROUPINGS[count], [0.9, 0.5, 0.3, 0.1], [theme] * 4
            )
        store.add(run.key, results)

    return save

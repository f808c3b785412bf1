import datetime
import json
import random
import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from oneaway.lab.keys import canonical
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
            groups = tuple(draw.choice(samples).categories[level] for level in range(4))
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
                "answers": [
                    {"level": c.level, "group": c.title, "members": c.cards} for c in puzzle.categories
                ],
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
    groups = [frozenset(group.cards) for puzzle in sample_puzzles() for group in puzzle.categories]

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

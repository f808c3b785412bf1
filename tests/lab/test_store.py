import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from oneaway.lab.cells import Run
from oneaway.lab.keys import puzzle_key
from oneaway.lab.store import FORMAT_VERSION, Store
from oneaway.lab.trial import PuzzleResult

GRID = "[[runs]]\nplay = [true, false]"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def start_grid(store, **options):
    command = [sys.executable, "-m", "oneaway", "grid", "grid.toml", "--store", store]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


@pytest.fixture
def unbroken(cli, write_grid, stored):
    assert cli("grid", write_grid(GRID, puzzles=25), "--store", "unbroken.sqlite").code == 0
    return stored("unbroken.sqlite")


def test_a_result_comes_back_whole_and_counts_once(tmp_path, make_puzzles):
    (puzzle,), run = make_puzzles(1), Run({"solver": "x'; DROP TABLE runs; --"})
    first = PuzzleResult({"groups": 0.25}, "1000", "0123 4568", [0.5, None], ["é", None], seed=7)
    with Store(tmp_path / "s") as store:
        store.plan([run], [puzzle])
        assert store.missing(run.key) == {puzzle_key(puzzle): None}
        for result in (first, PuzzleResult({"groups": 1}, "1111")):
            store.add(run.key, {puzzle_key(puzzle): result})
    with Store(tmp_path / "s") as store:
        assert (store.runs(), store.puzzles()) == ([run], {puzzle_key(puzzle): puzzle})
        assert (store.results(run.key), store.missing(run.key)) == ({puzzle_key(puzzle): first}, {})
    assert [path.name for path in tmp_path.iterdir()] == ["s"]


@pytest.mark.parametrize("command", [["grid", "grid.toml"], ["grid", "grid.toml", "--dry-run"], ["report"]])
@pytest.mark.parametrize(
    ("kind", "message"), [("text", "not a oneaway"), ("other", "not a oneaway"), ("newer", "upgrade")]
)
def test_a_foreign_or_newer_file_is_refused_untouched(cli, write_grid, tmp_path, command, kind, message):
    write_grid(GRID)
    path = Path("oneaway.sqlite")
    if kind == "text":
        path.write_text("my notes")
    else:
        if kind == "newer":
            with Store(path):
                pass
        with closing(sqlite3.connect(path)) as db:
            db.executescript(f"CREATE TABLE notes (text); PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    code, _, err = cli(*command)
    assert (code, err.count("\n")) == (2, 1)
    assert message in err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("results", "metrics = '{'"),
        ("results", "metrics = '[]'"),
        ("results", """metrics = '{"groups": 1, "wins": "x"}'"""),
        ("results", """metrics = '{"groups": NaN}'"""),
        ("results", "probabilities = '[1],[2]'"),
        ("results", "hits = 'é'"),
        ("results", "grouping = '0123'"),
        ("results", "themes = '[1]'"),
        ("puzzles", "answer = '[]'"),
        ("puzzles", "date = 'soon'"),
        ("runs", "settings = '{}'"),
        ("runs", "options = '3'"),
    ],
)
def test_a_damaged_row_is_named_with_a_cure_that_works(cli, write_grid, table, change):
    cli("grid", write_grid(GRID, puzzles=2))
    with closing(sqlite3.connect("oneaway.sqlite", isolation_level=None)) as db:
        db.execute(f"UPDATE {table} SET {change} WHERE rowid = 2")
        code, _, err = cli("report")
        assert (code, f"damaged at row 2 of its {table}" in err) == (2, True)
        db.execute(err.split('"')[1])
    assert cli("grid", "grid.toml").code == 0
    with Store(Path("oneaway.sqlite")) as store:
        assert [len(store.results(run.key)) for run in store.runs()] + [len(store.puzzles())] == [2, 2, 2]


def test_a_read_only_store_is_reported_on_with_its_log_and_never_written(cli, write_grid, tmp_path):
    grid, folder = write_grid(GRID, puzzles=2), tmp_path / "archive"
    folder.mkdir()
    with Store(Path("oneaway.sqlite")) as reader:
        reader.runs()  # while it has the store open, the results stay in the log
        cli("grid", grid)
        for ending in ("", "-wal"):
            Path(shutil.copy(f"oneaway.sqlite{ending}", folder)).chmod(0o444)
    folder.chmod(0o555)
    before, store = {file: file.read_bytes() for file in folder.iterdir()}, folder / "oneaway.sqlite"
    assert "On the 2 puzzles" in cli("report", "--store", store, "--out", "page.html").out
    assert "On the 2 puzzles" in cli("report", "--store", store).out
    assert Path("oneaway.html").exists()
    assert "2 done" in cli("grid", grid, "--store", store, "--dry-run").out
    assert "read-only" in cli("grid", grid, "--store", store).err
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_truncated_store_is_called_damaged(cli, write_grid):
    cli("grid", write_grid(GRID, puzzles=1))
    Path("oneaway.sqlite").write_bytes(Path("oneaway.sqlite").read_bytes()[:5000])
    assert "is damaged" in cli("report").err


@pytest.mark.slow
@posix_only
def test_a_run_killed_at_random_moments_ends_equal_to_an_unbroken_one(unbroken, stored):
    draw, kills, kept = random.Random(0), 0, []
    while len(kept) < len(unbroken):
        process = start_grid("killed.sqlite")
        # The first kill lands as the store is being made, and the others a few results further on.
        target = len(kept) + draw.randint(1, 8) if kills else 0
        while process.poll() is None and not (
            Path("killed.sqlite").exists() and (not target or len(stored("killed.sqlite")) >= target)
        ):
            time.sleep(0.005)
        time.sleep(draw.uniform(0, 0.03) if kills else 0)
        process.send_signal(signal.SIGINT if kills % 4 == 3 else signal.SIGKILL)
        process.communicate()
        kills, before, kept = kills + 1, kept, stored("killed.sqlite")
        assert len(kept) >= min(target, len(unbroken))
        assert all(row in kept for row in before)
    assert kills > 3
    assert kept == unbroken


@pytest.mark.slow
def test_runs_at_once_count_nothing_twice(unbroken, stored):
    for process in [start_grid("shared.sqlite") for _ in range(3)]:
        _, err = process.communicate()
        assert process.returncode == 0, err
    assert stored("shared.sqlite") == unbroken


@pytest.mark.slow
@posix_only
def test_a_full_disk_stops_the_run_and_loses_nothing(unbroken, stored, cli):
    import resource

    process = start_grid(
        "full.sqlite", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2)
    )
    _, err = process.communicate()
    assert (process.returncode, err.count("\n")) == (1, 1)
    assert "every result saved so far is kept" in err
    assert 0 < len(stored("full.sqlite")) < len(unbroken)
    assert cli("grid", "grid.toml", "--store", "full.sqlite").code == 0
    assert stored("full.sqlite") == unbroken

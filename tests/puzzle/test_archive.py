import datetime
import json
import os
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from oneaway.cache import cache_folder
from oneaway.errors import InputError, UnavailableError
from oneaway.puzzle.archive import fetch_archive, fetch_puzzle
from oneaway.puzzle.samples import SAMPLES_FILE, sample_puzzles
from oneaway.solvers.base import Identity
from oneaway.solvers.instant import InstantSolver

DATE = datetime.date(2024, 3, 15)


def point_at(port, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("ONEAWAY_NYT_URL", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("ONEAWAY_ARCHIVE_URL", f"http://127.0.0.1:{port}/archive.json")


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder that a loopback server serves in place of both hosts."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        point_at(server.server_port, monkeypatch)
        yield tmp_path
        server.shutdown()


@pytest.fixture
def go_offline(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield partial(point_at, closed.getsockname()[1], monkeypatch)


def publish_archive(site, *dates):
    puzzles = json.loads(SAMPLES_FILE.read_text(encoding="utf-8"))["puzzles"]
    (site / "archive.json").write_text(
        json.dumps([p | {"date": d} for p, d in zip(puzzles, dates, strict=False)])
    )


def test_a_day_is_downloaded_once(site, go_offline):
    groups = sample_puzzles()[0].groups
    true_groups = [{"title": g.title, "cards": [{"content": card} for card in g.cards]} for g in groups]
    (site / f"{DATE}.json").write_text(json.dumps({"print_date": str(DATE), "categories": true_groups}))
    puzzle = fetch_puzzle(DATE)
    assert (puzzle.groups, puzzle.date) == (groups, DATE)
    go_offline()
    assert fetch_puzzle(DATE) == puzzle


def test_days_with_no_puzzle(site):
    with pytest.raises(InputError, match="no puzzle for 2024-03-15"):
        fetch_puzzle(DATE)
    with pytest.raises(InputError, match="the first was on 2023-06-12"):
        fetch_puzzle(datetime.date(2020, 1, 1))


def test_a_page_that_is_no_puzzle_is_not_cached(site):
    (site / f"{DATE}.json").write_text("<html>Log in to use this network</html>")
    with pytest.raises(UnavailableError, match="Cannot read puzzles"):
        fetch_puzzle(DATE)
    assert not list(cache_folder("puzzles").iterdir())


def test_offline_gets_one_sentence(go_offline, cli):
    go_offline()
    with pytest.raises(UnavailableError, match="are you offline"):
        fetch_puzzle(DATE)
    code, out, err = cli("eval")
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert "are you offline" in err


def test_the_archive_is_refreshed_daily_and_outlives_the_network(site, go_offline, capsys):
    def age_the_copy():
        os.utime(cache_folder("puzzles") / "archive.json", (0, 0))

    publish_archive(site, "2024-01-01")
    assert len(fetch_archive().puzzles) == 1
    publish_archive(site, "2024-01-01", "2024-01-02")
    assert len(fetch_archive().puzzles) == 1
    age_the_copy()
    assert len(fetch_archive().puzzles) == 2
    age_the_copy()
    go_offline()
    assert len(fetch_archive().puzzles) == 2
    assert "Using the copy downloaded earlier" in capsys.readouterr().err


def test_eval_with_no_file_scores_only_what_the_solver_was_not_trained_on(site, cli, monkeypatch):
    publish_archive(site, "2024-01-01", "2024-01-02", "2040-01-02")
    seen = Identity({"solver": "instant"}, trained_on=frozenset([fetch_archive().puzzles[0].digest]))
    monkeypatch.setattr(InstantSolver, "identity", lambda solver: seen)
    unseen = json.loads(cli("eval", "--json").out)
    assert (unseen["n"], unseen["in_training_period"]) == (2, 0)
    everything = json.loads(cli("eval", "--from", "2023-06-12", "--json").out)
    assert (everything["n"], everything["in_training_period"]) == (3, 1)
    assert "trained on all these" in cli("eval", "--to", "2024-01-01").err

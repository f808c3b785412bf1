import csv
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pandas as pd
import pytest

from oneaway.lab.keys import answer_order
from oneaway.lab.published import PLAYERS, infer_hits
from oneaway.lab.report.scores import load_scores
from oneaway.lab.store import Store
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.base import Identity
from oneaway.solvers.instant import InstantSolver

HEADER = ["", "Allwords", "Unweighted Clustering Score", "Weighted Clustering Score"]


def write_rows(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture
def folder(tmp_path, make_puzzles, monkeypatch):
    """Invented scores in their layout: everyone finds yellow and purple, and GPT-4o explains purple."""
    monkeypatch.chdir(tmp_path)
    folder, puzzles = tmp_path / "scoring", make_puzzles(4)
    folder.mkdir()
    games = [{"categories": {c.title: c.cards for c in puzzle.groups}} for puzzle in puzzles]
    (folder / "gold_data.json").write_text(json.dumps(games))
    labels = [
        [0, c.title, "wordplay" if c.level == 3 else "meaning", int(c.level == 3)]
        for p in puzzles
        for c in p.groups
    ]
    write_rows(folder / "model_reasoning.csv", [["", "Category", "Reasoning Type", "gpt4o"], *labels])
    for stem in PLAYERS:
        rows = [[0, ", ".join(answer_order(puzzle)[::-1]), 2, 5] for puzzle in puzzles]
        rows[0][3] = 10 if stem == "novice" else 5
        write_rows(folder / f"{stem}_scores.csv", [HEADER, *rows])
    return folder


def entries(path="oneaway.sqlite"):

    with Store(Path(path)) as store:
        return {entry.name: entry for entry in load_scores(store).entries}


@pytest.mark.parametrize(
    ("count", "weight", "explained", "hits"),
    [
        (0, 0, "0000", "0000"),
        (1, 3, "0000", "0010"),
        (2, 6, "0000", "0101"),
        (4, 10, "1000", "1111"),
        (2, 5, "0100", "0110"),
        (2, 5, "0000", "????"),
        (1, 10, "0000", None),
    ],
)
def test_colours_follow_from_the_two_scores(count, weight, explained, hits):
    assert infer_hits(count, weight, [flag == "1" for flag in explained]) == hits


def test_importing_twice_gives_each_player_once(cli, folder):
    assert cli("import-published", folder).code == 0
    assert "in 1 rows the weighted score contradicts" in cli("import-published", folder.parent).err
    found = entries()
    assert list(found) == list(PLAYERS.values())
    assert {c: s.mean for c, s in found["GPT-4o"].by_colour.items()} == {
        "yellow": 1,
        "green": 0,
        "blue": 0,
        "purple": 1,
    }
    assert found["GPT-4o"].by_knowledge["wordplay"].mean == 1
    assert found["Expert humans"].by_colour["purple"].mean == 0.5
    assert (list(found["Novice humans"].scores["groups"]), found["Novice humans"].by_colour) == (
        [0.5] * 4,
        {},
    )
    assert "weighted" not in found["Novice humans"].scores


def test_a_missing_or_wrong_file_is_named_and_nothing_is_stored(cli, folder):
    write_rows(folder / "expert_scores.csv", [["a", "b"], [1, 2]])
    assert "expert_scores.csv does not have the columns" in cli("import-published", folder).err
    (folder / "gpt4o_scores.csv").unlink()
    code, _, err = cli("import-published", folder)
    assert (code, "gpt4o_scores.csv" in err) == (2, True)
    assert not (folder.parent / "oneaway.sqlite").exists()


def test_from_their_repository(cli, folder, monkeypatch):
    class AnyCommit(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            return super().translate_path(path.split("/", 2)[2])

    with HTTPServer(("127.0.0.1", 0), partial(AnyCommit, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("ONEAWAY_PUBLISHED_URL", f"http://127.0.0.1:{server.server_port}")
        assert cli("import-published").code == 0
        server.shutdown()
    assert list(entries()) == list(PLAYERS.values())


def test_a_solver_trained_on_their_undated_puzzles_is_marked_and_untested(cli, folder, monkeypatch):
    seen = frozenset(puzzle.digest for puzzle in read_puzzles(folder / "gold_data.json").puzzles)
    monkeypatch.setattr(InstantSolver, "identity", lambda solver: Identity(trained_on=seen))
    cli("import-published", folder)
    cli("eval", folder / "gold_data.json", "--store", "oneaway.sqlite")
    out = cli("report").out
    assert "instant †" in out
    assert "differ: 0 of 21 " in out  # the pairs of seven players


def test_the_real_files_give_the_papers_means(cli, shared_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("import-published", shared_data / "published")
    cli("report", "--csv", "rows.csv")
    by_player = pd.read_csv("rows.csv").groupby("model", sort=False)
    assert list(by_player.size()) == [438] * 5 + [100, 50]
    assert list(by_player["groups"].mean()) == pytest.approx(
        [0.422, 0.372, 0.303, 0.262, 0.229, 0.362, 0.765], abs=6e-4
    )
    assert list(by_player["solved"].mean()) == pytest.approx(
        [0.18, 0.148, 0.107, 0.055, 0.048, 0.2, 0.64], abs=6e-4
    )
    by_colour = entries()["Claude 3.5 Sonnet"].by_colour.values()
    assert sum(share.mean for share in by_colour) / 4 == pytest.approx(0.422, abs=6e-4)

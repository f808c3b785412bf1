import csv
import json
from dataclasses import replace

import pytest

from oneaway.puzzle.samples import SAMPLES_FILE, sample_puzzles
from oneaway.solvers.instant import InstantSolver


@pytest.fixture
def puzzles(tmp_path, monkeypatch):
    """Two puzzles that the solver was trained on, two with no levels, and a broken one."""
    seen = replace(InstantSolver().identity(), trained_on=frozenset(p.digest for p in sample_puzzles()[:2]))
    monkeypatch.setattr(InstantSolver, "identity", lambda solver: seen)
    records = json.loads(SAMPLES_FILE.read_text(encoding="utf-8"))["puzzles"][:4]
    for record, date in zip(records, ["2024-01-01", "2039-01-02", "2040-01-01", "2040-01-02"], strict=True):
        record["date"] = date
        for group in record["answers"] if date > "2040" else []:
            del group["level"]
    (tmp_path / "puzzles.json").write_text(json.dumps([*records, {"answers": []}]))
    return tmp_path / "puzzles.json"


def test_json_agrees_with_the_rows(cli, puzzles, tmp_path):
    code, out, err = cli("eval", puzzles, "--json", "--out", tmp_path / "rows.csv")
    summary, rows = json.loads(out), list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert (code, summary["n"], summary["skipped"], summary["in_training_period"]) == (0, 4, 1, 2)
    assert "Skipped 1 of 5" in err
    assert list(rows[0])[:6] == ["puzzle", "date", "groups", "solved", "wins", "weighted"]
    assert [bool(row["weighted"]) for row in rows] == [True, True, False, False]
    for metric in ("groups", "solved", "wins", "weighted"):
        values, stated = [float(row[metric]) for row in rows if row[metric]], summary[metric]
        assert stated["low"] <= stated["mean"] == pytest.approx(sum(values) / len(values))
        assert stated["mean"] <= stated["high"] > stated["low"]
    assert 0 <= summary["calibration_error"] <= 1
    assert sum(part["n"] for part in summary["calibration_bins"]) == 16


def test_what_cannot_be_measured_is_null(cli, puzzles):
    summary = json.loads(cli("eval", puzzles, "--from", "2040-01-02", "--no-play", "--json").out)
    assert summary["n"] == 1
    assert summary["weighted"]["mean"] is summary["wins"]["mean"] is summary["calibration_error"] is None


def test_the_table_owns_up_to_training_puzzles(cli, puzzles):
    out = cli("eval", puzzles, "--to", "1 January 2040").out
    assert "instant on 3 puzzles, 2024-01-01 to 2040-01-01" in out
    assert "trained on 2 of these 3" in out
    assert "trained on 2 of these 20" in cli("eval", "samples", "--no-play").out  # they have no dates
    assert "trained on none" in cli("eval", puzzles, "--from", "2040-01-01").out


@pytest.mark.parametrize("option", ["--examples", "--prompt"])
def test_no_file_that_an_option_names_is_overwritten(cli, tmp_path, option):
    (file := tmp_path / "mine.csv").write_text("mine")
    code, _, err = cli("eval", "samples", "--solver", "pairwise", option, file, "--out", file)
    assert (code, "would overwrite" in err, file.read_text()) == (2, True, "mine")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--sample", "0"], "at least one"),
        (["--from", "2050-01-01"], "No puzzle is dated"),
        (["--from", "2040-01-01", "--to", "2024-01-01"], "backwards"),
        (["--to", "03/04/2024"], "could be"),
        (["--out", "nowhere/rows.csv"], "folder does not exist"),
        (["--out", "rows.xlsx"], "ends in .csv"),
        (["--out", "puzzles.json"], "would overwrite"),
        (["--store", "puzzles.json", "--sample", "1"], "not a oneaway run store"),
    ],
)
def test_bad_input_gets_its_cause_and_harms_nothing(cli, puzzles, monkeypatch, arguments, cause):
    monkeypatch.chdir(puzzles.parent)
    before = puzzles.read_bytes()
    code, out, err = cli("eval", puzzles, *arguments)
    assert (code, out, puzzles.read_bytes()) == (2, "", before)
    assert cause in err

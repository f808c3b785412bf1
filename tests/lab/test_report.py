import datetime
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

from oneaway import stats
from oneaway.lab.cells import make_cell
from oneaway.lab.keys import canonical, puzzle_key
from oneaway.lab.report.findings import Findings
from oneaway.lab.report.scores import Gap, Share, load_scores
from oneaway.lab.store import Store
from oneaway.puzzle.puzzle import cards_digest
from oneaway.solvers.registry import solver_options

VERSION_1 = Path(__file__).with_name("fixtures") / "store-v1.sqlite"


def findings(store, metric="groups"):
    return Findings(load_scores(store), metric)


def places(ranking):
    return [(row.shown_place, row.entry.name.removeprefix("pairwise ")) for row in ranking.rows]


def test_each_pair_uses_the_puzzles_that_those_two_share(store, make_puzzles, save, make_run):
    puzzles = make_puzzles(30)
    save(make_run(size=1), puzzles, [1] * 10 + [0] * 20)
    save(make_run(size=2), puzzles, [2] * 30)
    save(make_run(size=3), puzzles, [4] * 10)
    store.explain_missing(make_run(size=3).key, puzzle_key(puzzles[10]), "Out of memory.")
    found = findings(store)
    wide, narrow = (found.comparison.pair(f"pairwise m-{size}B", "pairwise m-1B") for size in (2, 3))
    assert (wide.n, wide.difference, narrow.n, narrow.difference) == (30, pytest.approx(5 / 12), 10, 0.75)
    assert found.scores.gaps == [Gap("pairwise m-3B", 20, 10, "Out of memory.")]


def test_an_unfinished_run_is_marked_and_takes_no_place(cli, store, make_puzzles, save, make_run):
    puzzles = make_puzzles(60)
    for size, found in ((1, [1] * 60), (2, [2] * 60), (3, [4])):
        save(make_run(size=size), puzzles, found)
    (ranking,) = findings(store).rankings
    assert (ranking.puzzles, places(ranking)) == (60, [("1", "m-2B"), ("2", "m-1B")])
    out = " ".join(cli("report").out.split())
    assert "pairwise m-3B (unfinished: 1 of 60)" in out
    assert (
        "m-2B leads with 0.500 for groups. It is significantly better than the runner-up, pairwise m-1B"
        in out
    )
    assert "n = 60)" in out


def test_runs_on_other_puzzles_get_another_ranking_or_none(store, make_puzzles, save, make_run):
    puzzles = make_puzzles(40)
    for size, part in ((1, puzzles[:20]), (2, puzzles[:20]), (3, puzzles[:5]), (4, puzzles[20:])):
        save(make_run(size=size), part, [{3: 4, 4: 4}.get(size, size)] * 20)
    found = findings(store)
    narrow, wide = found.rankings
    assert (wide.puzzles, places(wide)) == (20, [("1", "m-2B"), ("2", "m-1B")])
    assert (narrow.puzzles, places(narrow)) == (5, [("1", "m-3B"), ("2", "m-2B"), ("3", "m-1B")])
    assert [row.entry.name for row in found.unranked] == ["pairwise m-4B"]
    assert "is not shown to beat the runner-up" in found.headlines[0]
    assert list(narrow.diagram.mean_ranks.values()) == [1, 2, 3]
    assert narrow.diagram.pair("pairwise m-2B", "pairwise m-1B").n == 20


def test_no_run_is_placed_above_one_that_is_significantly_better(store, make_puzzles, save, make_run):
    puzzles = make_puzzles(40)
    save(make_run(size=1), puzzles, [4] * 4 + [0] * 36)
    save(make_run(size=2), puzzles, [2] * 40)
    save(make_run(size=3), puzzles[:4], [0] * 4)
    narrow = findings(store).rankings[0]
    assert places(narrow) == [("1", "m-2B"), ("2", "m-1B"), ("3", "m-3B")]
    assert [row.held_back for row in narrow.rows] == [False, True, False]


def test_the_headline_owns_up_to_a_better_run_that_is_not_ranked(store, make_puzzles, save, make_run):
    puzzles = make_puzzles(40)
    for size, found in ((1, [1] * 40), (2, [2] * 40), (3, [4] * 20)):
        save(make_run(size=size), puzzles, found)
    assert "But pairwise m-3B is significantly better than pairwise m-2B" in findings(store).headlines[0]


def test_ties_share_a_place(store, make_puzzles, save, make_run):
    for size, found in ((1, [0] * 3), (2, [1, 2, 4]), (3, [4, 1, 2])):
        save(make_run(size=size), make_puzzles(3), found)
    assert places(findings(store).rankings[0]) == [("=1", "m-2B"), ("=1", "m-3B"), ("3", "m-1B")]
    assert "pairwise m-2B and pairwise m-3B tie for first place" in findings(store).headlines[0]


@pytest.mark.parametrize(
    ("second", "seen", "reason"),
    [
        (slice(0), 0, "only one run"),
        (slice(3, 6), 0, "no two runs have a puzzle in common"),
        (slice(2, 6), 0, "more than one puzzle"),
        (slice(0, 6), 3, "only puzzles that one of them was trained on"),
    ],
)
def test_nothing_was_tested_gives_the_true_reason(
    cli, store, make_puzzles, second, seen, reason, save, make_run
):
    puzzles = make_puzzles(6)
    save(make_run(), puzzles[:3], [1] * 3)
    trained = replace(make_run("instant"), trained_on=frozenset(p.digest for p in puzzles[:seen]))
    save(trained, puzzles[second], [1] * 6)
    (line,) = [line for line in cli("report").out.splitlines() if line.startswith("Nothing was tested")]
    assert reason in line


def test_only_never_cuts_a_number(store, make_puzzles, save, make_run):
    for size, shots in product((7, 1.7, 70), (0, 10)):
        save(make_run(size=size, shots=shots), make_puzzles(1), [1])
    for text, count in {"0-shot": 3, "7b": 2, "M-7": 2, "shot": 6}.items():
        assert len(load_scores(store, [text]).entries) == count


def test_any_prompt_file_name_works(cli, store, make_puzzles, save, make_run):
    names = [
        "two  spaces.txt",
        "two spaces.txt",
        "cafe\u0301.txt",
        "a\u00a0b†",
        "x ↓",
        "Mean",
        "x_std",
        "\x1b[2J",
    ]
    for name in names:
        save(make_run(prompt=name), make_puzzles(3), [1, 2, 4])
    code, out, _ = cli("report")
    assert (code, "0 of 28" in out, "\x1b" in out) == (0, True, False)
    assert len(load_scores(store, ["cafe\u0301"]).entries) == 1


@pytest.mark.parametrize("known_by", ["digests", "dates"])
def test_training_puzzles_are_set_apart_and_never_tested(store, make_puzzles, known_by, save, make_run):
    puzzles = make_puzzles(20)
    run = make_run("instant", period=(datetime.date(2020, 1, 1), puzzles[11].date))
    if known_by == "digests":  # then a date neither earns the mark nor escapes it
        run = replace(run, trained_on=frozenset(puzzle.digest for puzzle in puzzles[:12]))
        puzzles = [replace(p, date=None if n < 12 else puzzles[0].date) for n, p in enumerate(puzzles)]
    save(run, puzzles, [4] * 12 + [1] * 8)
    save(make_run(), puzzles, [1] * 20)
    found = findings(store)
    assert places(found.rankings[0]) == [("=1", "instant"), ("=1", "m-1B")]
    assert [(row.entry.name, row.score.mean) for row in found.unranked] == [("instant †", 1)]
    assert [(pair.n, pair.significant) for pair in found.comparison.pairs] == [(8, False)]


def test_a_run_counts_once_however_many_pairs_it_could_join(store, make_puzzles, save, make_run):
    puzzles, structured = make_puzzles(8), [1, 2, 0, 2, 4, 1, 1, 0]
    save(make_run(), puzzles, structured, seconds=2)
    save(make_run("generative"), puzzles, [0] * 8, seconds=8)
    save(make_run("generative", shots=5), puzzles, [4] * 8)  # matches nothing
    (alone,) = findings(store).contests
    assert (alone.gain.difference, alone.gain.n, alone.time_ratio) == (11 / 32, 8, pytest.approx(0.25))
    assert alone.gain.p_value == pytest.approx(2 / 2**6)

    for seed in range(5):
        save(make_run("generative", solver_seed=seed), puzzles, [0] * 8, seconds=8)
    (repeated,) = findings(store).contests
    assert (repeated.gain, repeated.matches[0].runs) == (alone.gain, (1, 6))


def test_the_setting_that_matters_is_found(store, make_puzzles, save, make_run):
    puzzles = make_puzzles(12)
    for number, (size, shots, prompt) in enumerate(product((1, 3, 8), (0, 3), ("default", "themed"))):
        wins = size + (number % 4 in (1, 2))  # noise that goes with neither shots nor prompt
        save(make_run(size=size, shots=shots, prompt=prompt), puzzles, [4] * wins + [0] * (12 - wins))
    (effects,) = findings(store).setting_effects
    assert (effects.runs, effects.puzzles, set(effects.factors.constant)) == (12, 12, {"family", "bits"})
    assert [term.name for term in effects.factors.terms if term.significant] == ["size (B)"]


def test_an_option_counts_as_a_setting_even_where_its_value_is_left_unstated(
    store, make_puzzles, save, make_run
):
    for shots, local in product(range(4), ({}, {"search": "local"})):
        wins = 6 * bool(local) + (shots + bool(local)) % 2
        save(make_run(shots=shots, **local), make_puzzles(8), [4] * wins + [0] * (8 - wins))
    (effects,) = findings(store).setting_effects
    assert [(s.name, s.best) for s in effects.factors.settings if s.significant] == [("search", "local")]


def test_colours_knowledge_types_and_calibration(store, make_puzzles, save, make_run):
    puzzles = make_puzzles(2)
    store.add_knowledge_types({cards_digest(puzzles[1].groups[1].cards): "encyclopedic"})
    save(make_run(), puzzles, [1, 2])
    (entry,) = load_scores(store).entries
    assert entry.by_colour == {
        "yellow": Share(1, 2),
        "green": Share(0.5, 2),
        "blue": Share(0, 2),
        "purple": Share(0, 2),
    }
    assert entry.by_knowledge == {"encyclopedic": Share(1, 1)}
    assert (entry.calibration.bins[-1].stated, entry.calibration.bins[-1].observed) == (0.9, 1)


def test_two_versions_of_a_puzzle_are_one_puzzle(store, make_puzzles, save, make_run):
    (puzzle,) = make_puzzles(1)
    bare = canonical(replace(puzzle, date=None, groups=tuple(replace(c, level=None) for c in puzzle.groups)))
    save(make_run(), [puzzle], [4])
    save(make_run(), [bare], [1])
    study = load_scores(store)
    assert (study.puzzles, list(study.entries[0].scores["groups"])) == ([puzzle], [0.25])
    place = [true_group.cards for true_group in puzzle.groups].index(bare.groups[0].cards)
    assert study.entries[0].predictions[0][:4] == ["0123", "4567", "89ab", "cdef"][place]


def test_runs_that_differ_only_in_content_get_different_names(store, make_puzzles, save, make_run):
    for revision in "ab":
        run = make_run()
        save(replace(run, settings=run.settings | {"revision": revision}), make_puzzles(1), [1])
    first, second = (entry.name for entry in load_scores(store).entries)
    assert first != second
    assert first.startswith("pairwise m-1B #")


def test_compare_reads_the_csv_and_agrees(cli, store, make_puzzles, save, make_run):
    save(make_run(size=1), make_puzzles(12), [0, 1] * 6)
    save(make_run(size=2), make_puzzles(12), [1, 2, 4] * 3)
    code, out, _ = cli("report", "--csv", "rows.csv")
    assert code == 0
    assert "pairwise m-2B lacks 3 of 12" in out
    rows = pd.read_csv("rows.csv")
    assert (list(rows)[:4], len(rows)) == (["model", "puzzle", "groups", "solved"], 21)
    names = ("pairwise m-2B", "pairwise m-1B")
    assert stats.compare("rows.csv", metric="groups").pair(*names) == findings(store).comparison.pair(*names)


def test_free_and_constrained_writing_are_compared_apart(store, make_puzzles, save, make_run):
    save(make_run(), make_puzzles(4), [2] * 4)
    save(make_run("generative"), make_puzzles(4), [0] * 4)
    save(make_run("generative", decoding="constrained"), make_puzzles(4), [1] * 4)
    gains = {contest.baseline: contest.gain.difference for contest in findings(store).contests}
    assert gains == {"generative (free)": 0.5, "generative (constrained)": 0.25}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--store", "other.sqlite"], "no run store"),
        (["--out", "oneaway.sqlite"], "would overwrite"),
        (["--csv", "nowhere/rows.csv"], "does not exist"),
        (["--metric", "speed"], "no metric speed"),
        (["--metric", "wins"], "No run in the store has"),
        (["--only", "gpt"], "No run has gpt"),
    ],
)
def test_bad_input(cli, store, make_puzzles, arguments, cause, save, make_run):
    assert "no results yet" in cli("report").err
    save(make_run(), make_puzzles(1), [1])
    code, _, err = cli("report", *arguments)
    assert (code, cause in err) == (2, True)


@pytest.mark.parametrize("migrated", [False, True])
def test_a_version_1_store_opens(cli, tmp_path, monkeypatch, migrated):
    monkeypatch.chdir(tmp_path)
    store = Path(shutil.copy(VERSION_1, "oneaway.sqlite"))
    if migrated:
        with Store(store):
            pass
    assert "Out of memory." in cli("report", "--csv", "rows.csv").out
    rows = pd.read_csv("rows.csv")
    means = rows.groupby("model")["groups"].mean()
    assert list(means[["instant", "instant †", "Invented players"]]) == [0.5, 1, 0.375]
    assert (len(means), len(rows), rows["tokens"].sum()) == (6, 13, 99_746)
    assert (store.read_bytes() == VERSION_1.read_bytes()) != migrated
    assert cli("eval", "samples", "--sample", 1, "--store", "oneaway.sqlite").code == 0


@pytest.mark.parametrize(
    ("solver", "options", "key"),
    [
        ("pairwise", {}, "93322043cf92b5888476"),
        ("pairwise", {"search": "local", "group_size": 4, "bits": 4}, "94bdf91c9e4509344669"),
        ("hybrid", {"decoding": "free"}, "e36501beb75ed29ec2e5"),
        ("generative", {"decoding": "free"}, "cbf34e645da195561751"),
    ],
)
def test_unchanged_solvers_keep_the_keys_that_version_1_gave_them(monkeypatch, solver, options, key):
    monkeypatch.setattr("oneaway.lm.model.model_revision", lambda name: "1")
    assert make_cell(solver_options(solver, model="org/m", **options)).run.key == key

import datetime
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

from oneaway import stats
from oneaway.lab.cells import Run
from oneaway.lab.keys import canonical, cards_id, puzzle_key
from oneaway.lab.metrics import one_shot_metrics
from oneaway.lab.report.findings import Findings
from oneaway.lab.report.study import Gap, Share, load_study
from oneaway.lab.store import Store
from oneaway.lab.trial import Result

# By how many groups are right, from yellow on.
GROUPINGS = {
    0: "0124 3568 79ac bdef",
    1: "0123 4568 79ac bdef",
    2: "0123 4567 89ac bdef",
    4: "0123 4567 89ab cdef",
}
HOSTILE = "</script><img src=x onerror=alert(1)>[bold]$x^$"


def make_run(solver="pairwise", size=1, period=None, **settings):
    settings = (
        {"solver": solver}
        | (
            {}
            if solver == "instant"
            else {"model": f"m-{size}B", "bits": 16, "shots": 0, "prompt": "default"}
        )
        | settings
    )
    return Run(settings, settings, period, {"parameters": size * 10**9, "family": "m"})


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Store(Path("oneaway.sqlite")) as store:
        yield store


def save(store, run, puzzles, found, seconds=1.0, theme=None):
    """Give the run `found[n]` groups on puzzle n. Any further puzzles stay missing."""
    store.plan([run], puzzles)
    results = {}
    for puzzle, count in zip(puzzles, found, strict=False):
        hits = [level < count for level in range(4)]
        metrics = one_shot_metrics(puzzle, hits) | {"seconds": seconds, "pair_auc": 0.5 + count / 10}
        marks = "".join(str(int(hit)) for hit in hits)
        results[puzzle_key(puzzle)] = Result(
            metrics, marks, GROUPINGS[count], [0.9, 0.5, 0.3, 0.1], [theme] * 4
        )
    store.add(run.key, results)


def findings(store):
    return Findings(load_study(store))


def test_each_pair_uses_the_puzzles_that_those_two_share(store, make_puzzles):
    puzzles = make_puzzles(30)
    save(store, make_run(size=1), puzzles, [1] * 10 + [0] * 20)
    save(store, make_run(size=2), puzzles, [2] * 30)
    save(store, make_run(size=3), puzzles, [4] * 10)
    store.explain_missing(make_run(size=3).key, puzzle_key(puzzles[10]), "Out of memory.")
    found = findings(store)
    assert [(row.place, row.score.mean, row.score.n) for row in found.leaderboard] == [
        (1, 1, 10),
        (2, 0.5, 30),
        (3, pytest.approx(1 / 12), 30),
    ]
    wide, narrow = (found.comparison.pair(f"pairwise m-{size}B", "pairwise m-1B") for size in (2, 3))
    assert (wide.n, wide.difference, narrow.n, narrow.difference) == (30, pytest.approx(5 / 12), 10, 0.75)
    assert found.study.gaps == [Gap("pairwise m-3B", 20, 10, "Out of memory.")]
    (diagram,) = found.diagrams
    assert (diagram.puzzles, list(diagram.comparison.mean_ranks.values())) == (10, [1, 2, 3])
    assert diagram.comparison.pair(wide.a, wide.b) == wide


def test_training_puzzles_are_set_apart_and_never_tested(store, make_puzzles):
    puzzles = make_puzzles(20)
    save(
        store,
        make_run("instant", period=(datetime.date(2020, 1, 1), puzzles[11].date)),
        puzzles,
        [4] * 12 + [1] * 8,
    )
    save(store, make_run(), puzzles, [1] * 20)
    found = findings(store)
    assert [(row.place, row.entry.name, row.score.mean) for row in found.leaderboard] == [
        (1, "instant", 0.25),
        (2, "pairwise m-1B", 0.25),
        (None, "instant †", 1),
    ]
    assert [(pair.n, pair.significant) for pair in found.comparison.pairs] == [(8, False)]


def test_a_run_counts_once_however_many_pairs_it_could_join(store, make_puzzles):
    puzzles, structured = make_puzzles(8), [1, 2, 0, 2, 4, 1, 1, 0]
    save(store, make_run(), puzzles, structured, seconds=2)
    save(store, make_run("generative"), puzzles, [0] * 8, seconds=8)
    save(store, make_run("generative", shots=5), puzzles, [4] * 8)  # matches nothing
    (alone,) = findings(store).contests
    assert (alone.gain.difference, alone.gain.n, alone.time_ratio) == (11 / 32, 8, pytest.approx(0.25))
    assert alone.gain.p_value == pytest.approx(2 / 2**6)

    for seed in range(5):
        save(store, make_run("generative", solver_seed=seed), puzzles, [0] * 8, seconds=8)
    (repeated,) = findings(store).contests
    assert (repeated.gain, repeated.matches[0].runs) == (alone.gain, (1, 6))


def test_the_setting_that_matters_is_found(store, make_puzzles):
    puzzles = make_puzzles(12)
    for number, (size, shots, prompt) in enumerate(product((1, 3, 8), (0, 3), ("default", "themed"))):
        wins = size + (number % 4 in (1, 2))  # noise that goes with neither shots nor prompt
        save(store, make_run(size=size, shots=shots, prompt=prompt), puzzles, [4] * wins + [0] * (12 - wins))
    (effects,) = findings(store).setting_effects
    assert (effects.runs, effects.puzzles, set(effects.factors.constant)) == (12, 12, {"family", "bits"})
    assert [term.name for term in effects.factors.terms if term.significant] == ["size"]


def test_colours_knowledge_types_and_calibration(store, make_puzzles):
    puzzles = make_puzzles(2)
    store.add_knowledge_types({cards_id(puzzles[1].categories[1].cards): "encyclopedic"})
    save(store, make_run(), puzzles, [1, 2])
    (entry,) = load_study(store).entries
    assert entry.by_colour == {
        "yellow": Share(1, 2),
        "green": Share(0.5, 2),
        "blue": Share(0, 2),
        "purple": Share(0, 2),
    }
    assert entry.by_knowledge == {"encyclopedic": Share(1, 1)}
    assert (entry.calibration.bins[-1].stated, entry.calibration.bins[-1].observed) == (0.9, 1)


def test_two_versions_of_a_puzzle_are_one_puzzle(store, make_puzzles):
    (puzzle,) = make_puzzles(1)
    bare = canonical(
        replace(puzzle, date=None, categories=tuple(replace(c, level=None) for c in puzzle.categories))
    )
    save(store, make_run(), [puzzle], [4])
    save(store, make_run(), [bare], [1])
    study = load_study(store)
    assert (study.puzzles, list(study.entries[0].scores["groups"])) == ([puzzle], [0.25])
    place = [category.cards for category in puzzle.categories].index(bare.categories[0].cards)
    assert study.entries[0].predictions[0][:4] == GROUPINGS[4].split()[place]


def test_runs_that_differ_only_in_content_get_different_names(store, make_puzzles):
    for revision in "ab":
        run = make_run()
        save(store, replace(run, settings=run.settings | {"revision": revision}), make_puzzles(1), [1])
    first, second = (entry.name for entry in load_study(store).entries)
    assert first != second
    assert first.startswith("pairwise m-1B #")


def test_compare_reads_the_csv_and_agrees(cli, store, make_puzzles):
    save(store, make_run(size=1), make_puzzles(12), [0, 1] * 6)
    save(store, make_run(size=2), make_puzzles(12), [1, 2, 4] * 3)
    code, out, _ = cli("report", "--csv", "rows.csv")
    assert code == 0
    assert "pairwise m-2B lacks 3 of 12" in out
    rows = pd.read_csv("rows.csv")
    assert (list(rows)[:4], len(rows)) == (["model", "puzzle", "groups", "solved"], 21)
    names = ("pairwise m-2B", "pairwise m-1B")
    assert stats.compare("rows.csv", metric="groups").pair(*names) == findings(store).comparison.pair(*names)


def test_one_result_and_runs_with_nothing_in_common_still_make_a_report(cli, store, make_puzzles):
    puzzles = make_puzzles(5)
    save(store, make_run(), puzzles[:1], [1])
    assert "Nothing was tested" in cli("report").out
    save(store, make_run("generative"), puzzles[1:3], [1, 1])
    assert "Nothing was tested" in cli("report").out
    save(store, make_run(size=2), puzzles[1:], [1] * 4)
    assert "differ: 0 of 1 " in cli("report", "--metric", "weighted").out
    assert "generative" not in cli("report", "--only", "PAIRWISE").out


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
def test_bad_input(cli, store, make_puzzles, arguments, cause):
    assert "no results yet" in cli("report").err
    save(store, make_run(), make_puzzles(1), [1])
    code, _, err = cli("report", *arguments)
    assert (code, cause in err) == (2, True)


def test_a_version_1_store_opens(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fixtures = Path(__file__).with_name("fixtures")
    shutil.copy(fixtures / "store-v1.sqlite", "oneaway.sqlite")
    assert "Out of memory." in cli("report", "--csv", "rows.csv").out
    rows = pd.read_csv("rows.csv")
    means = rows.groupby("model")["groups"].mean()
    assert list(means[["instant", "instant †", "Invented players"]]) == [0.5, 1, 0.375]
    assert (len(means), len(rows), rows["tokens"].sum()) == (6, 13, 99_746)
    assert cli("eval", "samples", "--sample", 1, "--store", "oneaway.sqlite").code == 0


@pytest.mark.slow
def test_the_page_works_in_a_browser_offline_and_text_stays_text(cli, store, make_puzzles):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    puzzles = make_puzzles(12)
    first, *others = puzzles[0].categories
    puzzles[0] = replace(
        puzzles[0], categories=(replace(first, title=HOSTILE, cards=(HOSTILE, *first.cards[1:])), *others)
    )
    for size, found in ((1, [0] * 12), (2, [1, 2] * 6), (3, [4] * 12)):
        save(store, make_run(size=size), puzzles, found, theme=HOSTILE + "|")
    save(store, make_run(model="<b>$x^$[bold]", shots=1), puzzles, [0] * 12)
    assert "<b>$x^$[bold]" in cli("report").out

    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(offline=True)
        trouble = []
        for event in ("pageerror", "dialog", "console", "requestfailed"):
            page.on(event, lambda detail: trouble.append(detail))
        page.goto(Path("oneaway.html").resolve().as_uri())
        assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 6
        assert page.locator("#answer .card").first.inner_text() == HOSTILE
        assert page.locator("#attempts .caption").first.inner_text() == f"✓ 90% {HOSTILE}|"

        page.select_option("#pair-run", label="2. pairwise m-2B 0-shot")
        cells = page.locator("#pair-rows tr").first.locator("> *").all_inner_texts()
        assert [*cells[1:4], cells[-1]] == ["pairwise m-3B 0-shot", "12", "-0.625", "worse"]

        page.click("#next")
        page.fill("#run-filter", "M-2b")
        assert page.locator("#attempts h3").all_inner_texts() == ["pairwise m-2B 0-shot: 2 of 4"]
        assert [text[0] for text in page.locator("#attempts .caption").all_inner_texts()] == list("✓✓✗✗")
        assert page.locator("#attempts .card").all_inner_texts()[:4] == list(puzzles[1].categories[0].cards)
        assert not trouble

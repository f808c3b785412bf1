import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from oneaway.stats import StatsError, compare

SIZES = {"arc_easy": 900, "piqa": 600, "sciq": 150}
SKILLS = {
    "org/base": [0.62, 0.70, 0.85],
    "org/tuned": [0.71, 0.72, 0.86],
    "org/tuned-4bit": [0.69, 0.64, 0.84],
}


def items():
    random = np.random.default_rng(0)
    difficulty = {task: random.normal(size=size) for task, size in SIZES.items()}
    rows = [
        (model, task, item, float(own + random.normal(0, 0.5) < stats.norm.ppf(skill) * 1.118))
        for model, skills in SKILLS.items()
        for task, skill in zip(SIZES, skills, strict=True)
        for item, own in enumerate(difficulty[task])
    ]
    return pd.DataFrame(rows, columns=["model", "task", "item", "acc"])


def write_lm_eval_folder(folder):
    for (model, task), rows in items().groupby(["model", "task"]):
        path = folder / model.replace("/", "__") / f"samples_{task}_2026-01-02T03-04-05.6.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        records = (
            {"doc_id": row.item, "metrics": ["acc", "acc_norm"], "acc": row.acc, "acc_norm": row.acc}
            for row in rows.itertuples()
        )
        path.write_text("\n".join(map(json.dumps, records)))


def seeds(scales, gain, runs=5):
    random = np.random.default_rng(0)
    rows = [
        (model, f"game{task}", seed, scale * (5 + lead + random.normal()))
        for model, lead in (("a", gain), ("b", 0))
        for task, scale in enumerate(scales)
        for seed in range(runs)
    ]
    return pd.DataFrame(rows, columns=["model", "task", "seed", "return"])


@pytest.fixture(scope="module")
def table():
    return compare(items(), by="task")


def test_each_task_counts_equally_in_the_mean(table):
    wide = items().pivot(index=["task", "item"], columns="model", values="acc")
    gaps = (wide["org/tuned"] - wide["org/base"]).groupby("task")
    pair = table.overall.pair("org/tuned", "org/base")
    assert pair.difference == approx(gaps.mean().mean())
    assert pair.high - pair.difference == approx(1.96 * np.sqrt((gaps.sem() ** 2).sum()) / 3, rel=0.01)
    assert "these tasks only" in table.verdict


def test_one_correction_covers_the_whole_table(table):
    pairs = [pair for own in (*table.by.values(), table.overall) for pair in own.pairs]
    assert [pair.p_adjusted for pair in pairs] == approx(
        multipletests([pair.p_value for pair in pairs], method="holm")[1]
    )
    alone = compare(items(), where="task=piqa")
    assert [pair.p_value for pair in table.by["piqa"].pairs] == [pair.p_value for pair in alone.pairs]


def test_bold_marks_every_model_that_cannot_be_told_from_the_best(table):
    assert {task: set(own.best) for task, own in table.by.items()} == {
        "arc_easy": {"org/tuned", "org/tuned-4bit"},
        "piqa": {"org/tuned", "org/base"},
        "sciq": set(SKILLS),
    }
    bold = 7 + len(table.overall.best)
    assert (
        len(re.findall(r"\*0\.\d+\*", table.to_text()))
        == len(re.findall(r"\*\*0\.\d+\*\*", table.to_markdown()))
        == bold
    )
    assert table.to_latex().count(r"\textbf") == table._repr_html_().count("<b>") == bold
    assert "every model that cannot be told from it" in table.to_latex()


def test_the_json_has_a_comparison_for_each_task(table):
    found = json.loads(json.dumps(table.to_dict(), allow_nan=False))
    assert (list(found["by"]), len(found["overall"]["pairs"]), "pairs" in found) == (list(SIZES), 3, False)


def test_the_plot_has_a_row_for_each_task(table):
    axes = table.plot().axes[0]
    points = [line.get_xdata()[0] for line in axes.lines if line.get_marker() == "o"]
    assert points == [
        own.pair(axes.get_title(), "org/tuned").difference for own in (*table.by.values(), table.overall)
    ]


def test_a_seeds_luck_on_every_task_counts_once():
    runs = seeds([1] * 6, gain=0).assign(
        **{"return": lambda own: own["return"] / 100 + own["seed"] + (own["model"] == "a")}
    )
    means = runs.groupby(["model", "seed"])["return"].mean()
    assert compare(runs, by="task").overall.pairs[0].p_value == approx(
        stats.ttest_ind(means["a"], means["b"], equal_var=False).pvalue
    )


def test_tasks_on_different_scales_get_the_probability_of_improvement():
    runs = seeds([1, 10, 100, 1000], gain=2)
    runs.loc[(runs["task"] == "game3") & (runs["model"] == "b"), "return"] *= 1.6
    wins = [
        stats.mannwhitneyu(own["return"][:5], own["return"][5:]).statistic / 25
        for _, own in runs.groupby("task")
    ]
    table = compare(runs, by="task")
    assert (table.average, table.overall.models[0].mean, table.overall.pairs[0].winner) == (
        "improvement",
        approx(np.mean(wins)),
        "a",
    )
    assert compare(runs, by="task", average="mean").overall.models[0].name == "b"


def test_summaries_in_opposite_directions_are_ranked():
    cells = {"model": ["a", "b"], "ARC ↑": ["80 ± 1", "70 ± 1"], "Wiki PPL ↓": ["5.5 ± 0.1", "9.0 ± 0.1"]}
    table = compare(cells, by="task")
    assert ([own.best for own in table.by.values()], table.average, table.claim) == (
        [("a",)] * 2,
        "rank",
        "tasks like these",
    )
    with pytest.raises(StatsError, match="no mean"):
        compare(cells, by="task", average="mean")


def test_single_scores_are_never_bold_and_a_missing_task_is_not_averaged(random_scores):
    board = (random_scores(9, 3) + 50).rename_axis("dataset")
    board.iloc[0, 0] = np.nan
    table = compare(board, by="dataset")
    assert ({own.best for own in table.by.values()}, table.overall.items) == ({None}, 8)
    assert "leaves out 0," in table.notes[0]


def test_the_same_items_under_two_settings_count_once():
    one = items().query("task == 'sciq'").drop(columns="task")
    twice = compare(pd.concat([one.assign(shots=0), one.assign(shots=5)]), by="shots")
    assert twice.overall.pairs[0].p_value == compare(one).pairs[0].p_value


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(table, random_scores, tmp_path):
    long = compare(
        random_scores(120, 3).assign(task=[f"task_{at % 60} & β ↓" for at in range(120)]),
        by="task",
        baseline="m0",
    )
    body = "\n".join(own.to_latex() for own in (table, long))
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{body}\end{{document}}",
        encoding="utf-8",
    )
    log = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, check=True
    ).stdout
    assert b"Float too large" not in log


def test_the_commands_of_the_doc_page(cli, tmp_path, monkeypatch):
    write_lm_eval_folder(tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "stats-table.md").read_text(encoding="utf-8")
    plain, latex, with_baseline = (cli(*shlex.split(line)) for line in re.findall(r"(?m)^oneaway (.*)", page))
    assert "org/tuned is better than" in " ".join(plain.out.split())
    assert r"\textbf" in latex.out
    assert (tmp_path / "differences.pdf").read_bytes().startswith(b"%PDF")
    assert "acc_norm by task" in with_baseline.out
    assert re.search(r"0\.\d+ ↑", with_baseline.out)

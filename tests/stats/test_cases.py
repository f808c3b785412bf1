"""Inputs that once gave wrong answers, and real result files. These tests skip without them."""

import pytest
from pytest import approx

from oneaway.stats import StatsError, compare, factors

TABLES, LOGS, REAL = "cases/tables/", "cases/harness_logs/", "data/stats/real/"
LAST = {"where": ["step=last", "task=walker-run"], "models": "tdmpc2,sac"}


@pytest.fixture
def shared(shared_data):
    return shared_data.parent


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        (TABLES + "train_and_test.csv", {"where": "split=test"}, {"winner": "regularised"}),
        (TABLES + "training_epochs.csv", {"where": "epoch=last"}, {"winner": "best_final"}),
        (TABLES + "metric_rows.csv", {"metric": "accuracy"}, {"winner": "A", "difference": 0.2009}),
        (TABLES + "predictions.csv", {"label": "label"}, {"winner": "perfect", "difference": 0.5}),
        (TABLES + "rank_and_wins_rows.csv", {}, {"n": 7, "p_value": 0.0156}),
        (TABLES + "average_first.csv", {}, {"n": 5}),
        (TABLES + "parameter_column.csv", {}, {"winner": "small", "n": 7, "p_value": 0.0156}),
        (TABLES + "mixed_directions.csv", {}, {"winner": "FP16", "n": 6, "lower": 6}),
        (TABLES + "interval_columns.csv", {}, {"p_value": 0.0376}),
        (TABLES + "interval_heading.csv", {}, {"p_value": 0.00784}),
        (TABLES + "bare_spread.csv", {"n": 5, "spread": "sd"}, {"p_value": 0.00376}),
        (TABLES + "one_bare_percentage.csv", {}, {"difference": -0.225}),
        (TABLES + "dotted_thousands.csv", {"decimal": "comma"}, {"winner": "B"}),
        (TABLES + "five_seeds.csv", {}, {"p_value": 6.8e-14}),
        (TABLES + "repeated_folds.csv", {}, {"p_value": 0.258}),
        (TABLES + "one_huge_item.csv", {}, {"winner": "new", "n": 10}),
        (LOGS + "lower_is_better", {}, {"winner": "good"}),
        (LOGS + "perplexity", {}, {"winner": "good", "difference": 8.88 - 3.27}),
        (LOGS + "named_results", {}, {"a": "a", "b": "b"}),
        (LOGS + "list_metric", {"metric": "inst_level_strict_acc"}, {"difference": 0.5}),
        (LOGS + "inspect_reducer", {}, {"a": "mockllm/varied", "difference": 0.25}),
        (LOGS + "alpaca_minus_one", {}, {"n": 5, "difference": 0.6}),
        (REAL + "repeated_cv.csv", {"where": "dataset=anneal"}, {"p_value": 0.00065}),
        (REAL + "tdmpc2", LAST, {"p_value": 0.0177}),
        (REAL + "one_score_a_line", {"test": "t"}, {"winner": "resB", "p_value": 0.0097}),
        (REAL + "main_results.tex", {}, {"a": "qwen3_4b", "n": 4}),
    ],
    ids=lambda value: value.split("/")[-1] if isinstance(value, str) else "",
)
def test_two_models(shared, path, options, expected):
    (pair,) = compare(shared / path, **options).pairs
    for name, value in expected.items():
        assert getattr(pair, name) == (value if isinstance(value, str) else approx(value, rel=0.01, abs=0))


@pytest.mark.parametrize(
    ("path", "models"),
    [
        (TABLES + "models_called_mean.csv", 4),
        (TABLES + "daggers.csv", 3),
        (TABLES + "sd_columns.csv", 2),
        (TABLES + "far_corner_cell.xlsx", 3),
        (REAL + "cv_results.csv", 9),
        (REAL + "uea_mean_sd.csv", 9),
        (REAL + "arena_hard.csv", 60),
    ],
)
def test_no_model_vanishes_or_appears(shared, path, models):
    assert len(compare(shared / path).models) == models


@pytest.mark.parametrize(
    ("path", "options", "cause"),
    [
        (TABLES + "train_and_test.csv", {}, "'split'"),
        (TABLES + "two_shot_settings.csv", {"metric": "accuracy"}, "'shots'"),
        (TABLES + "training_epochs.csv", {}, "'epoch'"),
        (TABLES + "predictions.csv", {}, "'label'"),
        (TABLES + "blank_corner.csv", {}, "models_in"),
        (TABLES + "blank_corner_spreads.csv", {}, "models_in"),
        (TABLES + "bare_spread.csv", {"n": 5}, "spread"),
        (LOGS + "other_documents", {}, "different documents"),
        (REAL + "atari_mean_sd.csv", {}, "models_in"),
        (REAL + "trec_eval_q.txt", {}, "two models"),
    ],
)
def test_refusals(shared, path, options, cause):
    with pytest.raises(StatsError, match=cause):
        compare(shared / path, **options)


def test_what_else_differs_is_said(shared):
    assert "shots (5 for A and 0 for B)" in compare(shared / LOGS / "other_shots").verdict
    assert "B leads A by 0.15" in compare(shared / LOGS / "unequal_tasks").verdict
    assert "gsm8k" in compare(shared / LOGS / "metric_of_one_task", metric="acc").read_as


def test_results_tables(shared):
    table = compare(shared / REAL / "repeated_cv.csv", by="dataset")
    assert sum(own.pairs[0].p_value < 0.05 for own in table.by.values()) == 19
    table = compare(shared / REAL / "tdmpc2", by="task", where="step=last")
    assert table.by["walker-run"].pair("tdmpc2", "sac").p_value == approx(0.0177, abs=5e-5)
    assert [
        len(compare(shared / REAL / name, by="task").by) for name in ("lm_eval_folder", "lm_eval_printed")
    ] == [40, 60]


@pytest.mark.parametrize(("metric", "scores"), [("bleu", [21.71, 23.05]), ("chrf", [48.34, 45.58])])
def test_translations(shared, metric, scores):
    result = compare(shared / REAL / "ted", reference=shared / REAL / "ted/ted.ref.detok.eng", metric=metric)
    assert [model.mean for model in sorted(result.models, key=lambda model: model.name)] == approx(
        scores, abs=5e-3
    )
    assert result.pairs[0].p_value == 0.0001


def test_sweeps(shared):
    assert factors(shared / TABLES / "sweep_dropout.csv", "accuracy").settings[0].share == approx(
        0.9998, abs=5e-5
    )
    assert "peaks at 0.001" in factors(shared / TABLES / "sweep_learning_rate.csv", "accuracy").verdict
    terms = factors(shared / TABLES / "sweep_other_results.csv", "test_acc").terms
    assert {term.factor: term.p_value for term in terms} == approx(
        {"layers": 1.7e-14, "optimizer": 1.2e-12}, rel=0.05, abs=0
    )
    settings = factors(shared / REAL / "wandb_export.csv", "best_test_acc").settings
    assert [own.name for own in settings if own.significant] == ["dataset", "bn"]

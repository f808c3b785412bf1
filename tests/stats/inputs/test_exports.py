"""Tables as common tools and papers write them."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from oneaway.stats import StatsError, compare

LONG = pd.DataFrame(
    [
        (model, f"set {letter}", base + step * at)
        for model, base, step in (("high", 0.8, 0.01), ("low", 0.6, 0.02))
        for at, letter in enumerate("abcdefg")
    ],
    columns=["model", "dataset", "acc"],
)
MEANS = approx([0.83, 0.66])


@pytest.fixture
def read(tmp_path):
    def compare_text(text, name="scores.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return compare(tmp_path / name, **options)

    return compare_text


def means(result):
    return [model.mean for model in result.models]


@pytest.mark.parametrize(
    "metric",
    ["MSLE", "classif.ce", "minADE", "HD95", "is_wrong", "false_positive_rate", "accuracy_drop", "1-AUC",
     "time_to_accuracy"],
)  # fmt: skip
def test_metrics_where_lower_is_better(metric):
    assert compare(LONG.rename(columns={"acc": metric})).models[0].name == "low"


def test_methods_may_be_named_like_those_metrics():
    table = pd.DataFrame({"CE": [0.7, 0.72, 0.71], "DER": [0.8, 0.82, 0.81], "Ours": [0.9, 0.92, 0.91]})
    assert compare(table).models[0].name == "Ours"


def test_perplexities_beside_accuracies(read):
    table = "Method,Wiki2,C4,ARC,PIQA,BoolQ,MMLU\n"
    table += "good,5.6,7.1,61.5,80.1,79.2,55.3\nbad,19.1,22.3,60.5,79.1,78.2,54.3\n"
    assert read(table).pair("good", "bad").p_value == approx(2 / 2**6)


def test_a_pandas_pivot_keeps_its_models_in_the_columns(read):
    result = read(LONG.pivot(index="dataset", columns="model").to_csv())
    assert means(result) == MEANS


def test_a_pandas_description_is_a_mean_with_its_deviation(read):
    result = read(LONG.groupby("model")["acc"].describe().to_csv())
    assert [(model.mean, model.n) for model in result.models] == [(approx(0.83), 7), (approx(0.66), 7)]


@pytest.mark.parametrize("cell", ["tensor({:.2f}, device='cuda:0')", "np.float64({:.2f})", "{:.2f} (41/50)"])
def test_cells_with_more_than_the_score(cell):
    assert means(compare(LONG.assign(acc=LONG["acc"].map(cell.format)))) == MEANS


def test_metrics_under_two_keys_in_json(read):
    nested = {
        model: rows.set_index("dataset")[["acc"]].to_dict("index") for model, rows in LONG.groupby("model")
    }
    with pytest.raises(StatsError, match="whether outer or inner"):
        read(json.dumps(nested), "scores.json")
    assert means(read(json.dumps(nested), "scores.json", model_column="outer")) == MEANS
    known = {"bert": nested["high"], "lstm": nested["low"]}
    assert means(read(json.dumps(known), "scores.json")) == MEANS


def test_an_error_rate_is_no_standard_error(read):
    result = read("model,top1,top1_err\nA,82.1,17.9\nB,76.1,23.9\n", metric="top1", n=1000)
    assert result.pairs[0].p_value == compare(summary=["A=82.1%", "B=76.1%"], n=1000).pairs[0].p_value


@pytest.mark.parametrize(
    "table",
    [
        "model,Dice median (IQR)\nA,0.91 (0.85-0.95)\nB,0.81 (0.70-0.88)\n",
        "model,acc (top-5)\nA,81.2 (95.1)\nB,76.1 (92.9)\n",
        "model,accuracy\nA,0.912(3)\nB,0.851(4)\n",
    ],
)
def test_brackets_that_hold_no_error_are_refused(read, table):
    with pytest.raises(StatsError, match="ranges or other scores"):
        read(table)


def test_folds_named_with_their_repeat():
    scores = pd.DataFrame(np.random.default_rng(0).uniform(0.7, 0.9, (10, 2)), columns=["A", "B"])
    named = scores.assign(Resample=[f"Fold{at % 5}.Rep{at // 5}" for at in range(10)])
    apart = scores.assign(fold=np.arange(10) % 5, repeat=np.arange(10) // 5)
    assert compare(named).pairs[0].p_value == approx(compare(apart).pairs[0].p_value)


def test_a_seed_for_each_fold_is_no_trained_copy():
    rows = pd.concat([LONG.assign(fold=fold) for fold in range(3)], ignore_index=True)
    rows = rows.assign(id=rows["dataset"].str[-1], seed=range(1000, 1000 + len(rows)))
    assert compare(rows).pairs[0].p_value == approx(2 / 2**7)


def test_counts_beside_two_models_are_refused(read):
    rows = "".join(f"set {at},{at + 30},{at + 2},8{at}.5,7{at}.5\n" for at in range(5))
    with pytest.raises(StatsError, match="'K' are unlike"):
        read("Dataset,d,K,A,B\n" + rows)

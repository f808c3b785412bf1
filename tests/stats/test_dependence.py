"""Epochs, runs and clusters, and the rate of false findings."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from oneaway.stats import StatsError, compare

simulation = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "stats_false_positives.py"))


def trained(luck, column="seed", items=300):
    """A long table in which each run of each model has its own luck."""
    random = np.random.default_rng(0)
    runs = [(model, run, shift) for model, shifts in luck.items() for run, shift in enumerate(shifts)]
    return pd.concat(
        pd.DataFrame(
            {"model": model, column: run, "item": range(items), "score": random.normal(shift, 0.1, items)}
        )
        for model, run, shift in runs
    )


LUCKY = {"a": [0.0, 0.1, 0.5], "b": [0.0, -0.1, 0.3]}


def test_epochs_are_averaged_and_add_no_items(random_scores):
    first, second = (random_scores(30, 2, 0.2, seed).rename_axis("item") for seed in (0, 1))
    result = compare(pd.concat([first.assign(epoch=1), second.assign(epoch=2)]))
    assert (result.items, result.pairs[0].p_value) == (30, compare((first + second) / 2).pairs[0].p_value)
    assert "averaged" in result.notes[0]


@pytest.mark.parametrize("test", [None, "permutation", "wilcoxon", "conover"])
def test_luck_in_training_is_not_a_difference_under_any_test(test):
    assert compare(trained(LUCKY, "epoch"), test=test).pairs[0].significant
    assert not compare(trained(LUCKY), test=test).pairs[0].significant


def test_where_runs_dominate_the_test_is_welchs_on_their_means():
    table = trained(LUCKY, "copy")
    result, means = compare(table, runs="copy"), table.groupby(["model", "copy"])["score"].mean()
    expected = stats.ttest_ind(means["a"], means["b"], equal_var=False)
    assert result.pairs[0].p_value == approx(expected.pvalue, rel=0.01)
    assert [model.runs for model in result.models] == [3, 3]
    assert "variance between runs" in result.methods


def test_a_real_gain_shows_through_the_runs():
    assert compare(trained({"a": [1.0, 1.1, 0.9], "b": [0.0, 0.1, -0.1]})).pairs[0].winner == "a"


def test_a_model_trained_once_borrows_its_rivals_variance():
    result = compare(trained({"many": [0.0, 0.2, -0.2, 0.1, -0.1], "once": [0.25]}))
    assert not result.pairs[0].significant
    assert "Only one run of once" in result.notes[0]


def test_separately_trained_runs_get_welchs_test():
    table = pd.DataFrame({"seed": range(4), "a": [91.2, 91.5, 91.0, 91.4], "b": [71.1, 71.6, 70.9, 71.3]})
    for layout in (table, table.melt("seed", var_name="model")):
        result = compare(layout)
        assert result.pairs[0].p_value == approx(
            stats.ttest_ind(table["a"], table["b"], equal_var=False).pvalue
        )
        assert "Welch" in result.methods
        assert compare(layout, test="permutation").pairs[0].p_value == 2 / 2**4


def test_folds_get_nadeau_and_bengios_correction(random_scores):
    table = random_scores(15, 2, step=1)
    differences = table["m0"] - table["m1"]
    expected = 2 * stats.t.sf(abs(differences.mean()) / np.sqrt((1 / 15 + 1 / 4) * differences.var()), 14)
    nested, numbered_on = (
        table.assign(repeat=np.arange(15) // 5, fold=np.arange(15) % 5),
        table.assign(fold=range(15)),
    )
    search = {"param_C": [1, 10]} | {f"split{at}_test_score": row.tolist() for at, row in table.iterrows()}
    in_columns = table.T.add_prefix("Fold ").rename_axis("Classifier")
    for layout in (nested, numbered_on, search, in_columns):
        assert compare(layout).pairs[0].p_value == approx(expected)
    assert compare(nested, test="wilcoxon").pairs[0].p_value >= expected * (1 - 1e-9)
    assert compare(numbered_on, folds=15).pairs[0].p_value < expected


@pytest.mark.parametrize("test", ["permutation", "t", "wilcoxon", "conover"])
def test_copies_within_a_cluster_add_no_evidence(random_scores, test):
    table = random_scores(12, 3, step=0.5)
    copies = pd.concat([table.assign(passage=range(12))] * 5, ignore_index=True)
    clustered, plain = compare(copies, cluster="passage", test=test), compare(table, test=test)
    assert (clustered.items, clustered.clusters) == (60, 12)
    for ours, theirs in zip(clustered.pairs, plain.pairs, strict=True):
        assert (ours.p_value, ours.low) == approx((theirs.p_value, theirs.low))


def test_uneven_clusters_keep_the_mean_over_items_and_flip_whole(random_scores):
    table = random_scores(30, 2, step=0.5).assign(topic=[0] * 14 + [1, 2, 3, 4, 5, 6, 7, 7] * 2)
    differences = table["m0"] - table["m1"]
    sums = differences.groupby(table["topic"]).sum()
    pair = compare(table, cluster="topic").pairs[0]
    assert pair.difference == approx(differences.mean())
    assert pair.p_value == approx(stats.permutation_test((sums,), np.sum, permutation_type="samples").pvalue)


def test_an_item_cannot_lie_in_two_clusters():
    table = pd.DataFrame({"item": [1, 1, 2], "passage": list("xyx"), "a": [0.1, 0.2, 0.3], "b": 0.5})
    with pytest.raises(StatsError, match="two clusters"):
        compare(table, cluster="passage")
    assert compare(table, cluster="passage", item="item,passage").items == 3


@pytest.mark.slow
@pytest.mark.parametrize(("scenario", "binary"), simulation["SCENARIOS"])
def test_the_default_seldom_splits_equal_models(scenario, binary):
    runs = 150
    (rate,) = simulation["false_positive_rates"](scenario, binary, runs, seed=0, rivals=False)
    assert rate <= stats.binom.ppf(0.99, runs, 0.05) / runs

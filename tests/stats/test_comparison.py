import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scipy import stats

from oneaway.stats import StatsError, compare

PAIRED_TESTS = ["permutation", "t", "wilcoxon", "mann-whitney", "conover", "nemenyi"]


@pytest.mark.parametrize("test", ["permutation", "t", "wilcoxon", "conover"])
def test_the_same_order_on_every_fold_separates_every_pair(same_order, test):
    result = compare(same_order, test=test)
    assert all(pair.significant and 0 < pair.p_value < 0.01 for pair in result.pairs)
    assert result.mean_ranks == {"E": 1, "D": 2, "C": 3, "B": 4, "A": 5}
    assert "nan" not in result.to_text().lower()
    assert result.friedman.statistic == approx(40)


@pytest.mark.parametrize("test", PAIRED_TESTS)
def test_identical_columns_give_p_of_one(test):
    scores = np.linspace(0, 1, 30)
    result = compare({"a": scores, "b": scores, "c": scores}, test=test)
    assert [(pair.p_value, pair.cohens_d, pair.significant) for pair in result.pairs] == [(1, 0, False)] * 3
    assert (result.friedman.statistic, result.friedman.p_value) == (0, 1)


@pytest.mark.parametrize("test", PAIRED_TESTS)
@pytest.mark.parametrize("order", [["m0", "m1", "m2"], ["m2", "m1", "m0"]])
def test_lower_is_better_flips_everything_together(random_scores, test, order):
    table = random_scores(60, 3, step=2)[order]
    for lower, best in ((False, "m2"), (True, "m0")):
        result = compare(table, test=test, lower_is_better=lower)
        assert result.models[0].name == min(result.mean_ranks, key=result.mean_ranks.get) == best
        assert result.verdict.startswith(best)
        assert result.pair("m0", "m2").winner == best
        assert result.pair("m0", "m2").difference < 0


def test_rows_are_paired_as_given_and_never_sorted():
    x = np.arange(0, 80, 2)
    assert compare({"x": x, "y": x[::-1] + 1}, test="wilcoxon").pairs[0].p_value == approx(0.8995, abs=5e-5)


def test_other_models_change_a_pair_only_by_resampling_error(random_scores):
    table = random_scores(80, 5, step=0.1)
    table.loc[::7, "m3"] = np.nan
    alone = compare(table[["m1", "m0"]].sample(frac=1, random_state=1)).pair("m0", "m1")
    among = compare(table).pair("m0", "m1")
    assert (alone.n, alone.method, alone.p_value) == (80, "resampled", approx(among.p_value, abs=0.02))


def test_each_pair_uses_the_items_that_both_have(random_scores):
    table = random_scores(40, 3, step=0.3)
    table.loc[:9, "m0"] = table.loc[35:, "m1"] = np.nan
    result = compare(table, test="t")
    both = table[["m0", "m2"]].dropna()
    expected, pair = stats.ttest_rel(both["m0"], both["m2"]), result.pair("m0", "m2")
    assert (pair.p_value, pair.low, pair.high) == approx((expected.pvalue, *expected.confidence_interval()))
    assert pair.cohens_d == approx(pair.difference / np.sqrt(both.var().mean()))
    assert [pair.n for pair in result.pairs] == [25, 30, 35]
    assert result.friedman.n == 25
    assert "15 gaps" in result.notes[0]


def test_a_model_that_skipped_the_hard_items_does_not_lead():
    strong = np.r_[np.full(20, 0.9), np.full(20, 0.2)] + np.linspace(0, 0.01, 40)
    result = compare({"strong": strong, "weak": np.r_[strong[:20] - 0.1, np.full(20, np.nan)]})
    assert result.models[0].name == result.pairs[0].winner == "strong"


def test_a_pair_without_shared_items_is_untested_and_not_counted():
    table = pd.DataFrame(np.random.default_rng(0).random((20, 3)), columns=list("abc"))
    table.loc[:9, "a"] = table.loc[10:, "b"] = np.nan
    result = compare(table)
    assert (result.pair("a", "b").p_value, result.friedman) == (None, None)
    assert "over 2 pairs" in result.methods


def test_a_baseline_shrinks_the_family_of_tests(random_scores):
    result = compare(random_scores(50, 4, step=0.3), baseline="M1")
    assert [(pair.a, pair.b) for pair in result.pairs] == [("m0", "m1"), ("m2", "m1"), ("m3", "m1")]
    least = min(result.pairs, key=lambda pair: pair.p_value)
    assert least.p_adjusted == approx(3 * least.p_value)


def test_unpaired_scores_default_to_mann_whitney():
    random = np.random.default_rng(0)
    x, y = random.normal(size=30), random.normal(0.8, 2, size=45)
    pair = compare({"x": x, "y": y}, unpaired=True).pairs[0]
    u = stats.mannwhitneyu(x, y)
    assert (pair.test, pair.p_value) == ("mann-whitney", approx(u.pvalue))
    assert pair.rank_biserial == approx(np.sign(x[:, None] - y).mean())
    welch = compare({"x": x, "y": y}, unpaired=True, test="t").pairs[0]
    expected = stats.ttest_ind(x, y, equal_var=False)
    assert (welch.p_value, welch.low, welch.high) == approx(
        (expected.pvalue, *expected.confidence_interval())
    )


def test_the_detectable_difference_has_the_stated_power(random_scores):
    from statsmodels.stats.power import TTestPower

    table = random_scores(100, 2, seed=1)
    spread = (table["m0"] - table["m1"]).std()
    assert TTestPower().power(compare(table).pairs[0].detectable / spread, 100, 0.05) == approx(
        0.8, abs=0.002
    )


def test_zero_one_models_that_never_disagree_still_get_an_interval():
    pair = compare({"a": [0, 1] * 10, "b": [0, 1] * 10}).pairs[0]
    assert pair.high == -pair.low == approx(1.959964 * np.sqrt(2) / 22)  # Bonett and Price


def test_a_constant_difference_is_judged_by_its_signs():
    assert compare({"a": [0.5, 0.7, 0.9], "b": [0.4, 0.6, 0.8]}, test="t").pairs[0].p_value == 0.25


def test_a_published_claim_from_summaries():
    pair = compare(summary=["DPO=78.72±1.26", "LRML=79.27±1.24"], n=805).pairs[0]
    assert (pair.test, pair.p_value, pair.significant) == ("z", approx(0.756, abs=5e-4), False)
    assert (pair.cohens_d, pair.effect) == (approx(-0.0155, abs=5e-5), "very small")
    assert pair.high - pair.difference == approx(1.959964 * np.hypot(1.26, 1.24))


def test_summaries_without_n_have_no_effect_size():
    result = compare(summary=["a=1±0.1", "b=2±0.1"])
    assert (result.pairs[0].cohens_d, result.mean_ranks, result.friedman) == (None, None, None)
    assert "per-item scores" in result.notes[0]


def test_summaries_of_three_seeds_get_a_t_test():
    table = pd.DataFrame({"model": ["a", "b"], "mean": [80, 82], "sd": [1.0, 1.2], "n": 3})
    expected = stats.ttest_ind_from_stats(80, 1.0, 3, 82, 1.2, 3, equal_var=False)
    assert compare(table).pairs[0].p_value == approx(expected.pvalue)
    assert compare(table, test="z").pairs[0].p_value == approx(2 * stats.norm.cdf(expected.statistic))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 5}, "between 0 and 1"),
        ({"alpha": float("nan")}, "between 0 and 1"),
        ({"seed": -1}, "`seed`"),
        ({"test": "anova"}, "no test called 'anova'"),
        ({"test": "wilcoxon", "unpaired": True}, "t or mann-whitney"),
        ({"baseline": "m9"}, "no model called 'm9'; choose from m0, m1 and m2"),
        ({"models": "m0"}, "needs two models"),
        ({"cluster": "topic"}, "no column called 'topic'"),
        ({"n": 10}, "`n` is for means"),
        ({"summary": ["a=1±1"]}, "either files"),
    ],
)
def test_bad_options_are_named(random_scores, options, message):
    with pytest.raises(StatsError, match=message):
        compare(random_scores(10, 3), **options)


def test_too_many_models_are_refused(random_scores):
    with pytest.raises(StatsError, match="limit of 500"):
        compare(random_scores(3, 501))


cells = st.sampled_from([0.0, 1.0, 1.0, 0.25, 0.1 + 0.2, 0.3, -7.0, 1e-12, 1e9, np.nan])
awkward_tables = arrays(float, st.tuples(st.integers(1, 40), st.integers(2, 4)), elements=cells)


@pytest.mark.parametrize("test", PAIRED_TESTS)
@given(values=awkward_tables, extra=st.sampled_from([None, "cluster", "seed"]), unpaired=st.booleans())
def test_any_table_gives_a_coherent_result_or_a_clear_error(test, values, extra, unpaired):
    table = (
        pd.DataFrame(values)
        .add_prefix("m")
        .assign(item=np.arange(len(values)) // (2 if extra == "seed" else 1))
    )
    if extra:
        table[extra] = np.arange(len(values)) % (2 if extra == "seed" else 5)
    unpaired = unpaired and test in ("t", "mann-whitney")
    try:
        result = compare(table, test=test, unpaired=unpaired, cluster=extra if extra == "cluster" else None)
    except StatsError as error:
        assert str(error).endswith(".")
        return
    json.dumps(result.to_dict(), allow_nan=False)
    assert "nan" not in result.to_text().lower().split()
    for pair in result.pairs:
        assert pair.significant == (pair.winner is not None)
        if pair.p_value is not None:
            assert 0 < pair.p_value <= pair.p_adjusted <= 1
            assert pair.low is not None or test not in ("permutation", "t")
        if pair.low is not None:
            assert pair.low <= pair.difference <= pair.high
            assert (pair.low > 0 or pair.high < 0) == (pair.p_value <= 0.05)


def test_a_comparison_loads_no_slow_library_and_nothing_else_of_oneaway():
    script = """
import sys, oneaway
before = set(sys.modules)
from oneaway.stats import mean_interval
mean_interval([0, 1])
assert not {"pandas", "scipy"} & set(sys.modules)
oneaway.stats.compare({"a": [0.1, 0.2], "b": [0.3, 0.5], "c": [0.2, 0.9]}).to_text()
assert not {"scipy.stats", "statsmodels", "matplotlib"} & set(sys.modules)
assert {name.split(".")[1] for name in set(sys.modules) - before if "oneaway" in name} == {"files", "stats"}
"""
    subprocess.run([sys.executable, "-c", script], check=True)

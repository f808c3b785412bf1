"""Published and independently computed results, on other people's data."""

import json

import pandas as pd
import pytest
from pytest import approx

from oneaway.stats import compare, factors


def test_discopop_summaries_show_no_gain_and_three_losses(reference):
    losses = pd.read_csv(reference / "discopop_table2.csv")["loss"][:-1].tolist()
    result = compare(
        reference / "discopop_table2.csv", metric="vs_sft_win_rate", baseline="DPO", models=losses
    )
    found = {pair.a: pair.p_adjusted for pair in result.pairs if pair.significant}
    assert found == {
        "DBAQL": approx(0.00324, abs=5e-6),
        "CELL": approx(0.00165, abs=5e-6),
        "PFL": approx(4.1e-7, abs=5e-9),
    }
    assert {pair.winner for pair in result.pairs} == {"DPO", None}


def test_each_discopop_metric_gets_its_own_error_column(reference):
    table = pd.read_csv(reference / "discopop_table2.csv", index_col="loss")
    for prefix in ("vs_gpt4", "vs_gpt4_lc", "vs_sft", "vs_sft_lc"):
        result = compare(reference / "discopop_table2.csv", metric=f"{prefix}_win_rate")
        model = next(model for model in result.models if model.name == "DBAQL")
        assert (model.high - model.mean) / 1.959964 == approx(table.loc["DBAQL", f"{prefix}_se"])
        assert model.n == table.loc["DBAQL", f"{prefix.removesuffix('_lc')}_n"]


@pytest.mark.parametrize(("test", "p_value"), [("t", 0.649), ("wilcoxon", 0.753), ("mann-whitney", 0.696)])
def test_discopop_per_instruction(reference, test, p_value):
    result = compare(reference / "discopop_per_instruction_vs_sft.csv", test=test)
    assert len(result.models) == 9
    assert result.pair("LRML", "DPO").difference == approx(0.00546, abs=5e-6)
    assert result.pair("LRML", "DPO").p_value == approx(p_value, abs=5e-4)
    assert (result.friedman.n, result.friedman.statistic) == (765, approx(252.512, abs=5e-4))


def test_demsar_printed_ranks(reference):
    result = compare(reference / "demsar_table6_printed_ranks.csv", lower_is_better=True)
    expected = {"C4.5": 3.143, "C4.5+m": 2.000, "C4.5+cf": 2.893, "C4.5+m+cf": 1.964}
    assert result.mean_ranks == approx(expected, abs=5e-4)
    assert (result.friedman.statistic, result.friedman.iman_davenport) == approx((10.23, 4.19), abs=5e-3)


def test_published_conover_outputs(reference):
    cases = json.loads((reference / "conover_reference.json").read_text())
    assert len(cases) == 3
    for case in cases:
        table = pd.DataFrame(case["rows_are_blocks"]).rename(columns="ABCDEFG".__getitem__)
        result = compare(table, test="conover")
        for later, row in zip(table.columns[1:], case["p_unadjusted_lower_triangle"], strict=True):
            for earlier, p_value in zip(table.columns, row, strict=False):
                if p_value is not None:
                    assert result.pair(earlier, later).p_value == approx(p_value, rel=case["rtol"])
        for names, p_value in case.get("p_holm", {}).items():
            assert result.pair(*names.split("-")).p_adjusted == approx(p_value, rel=case["rtol"])


def test_forty_classifiers(reference):
    result = compare(reference / "bakeoff2023_mean_accuracy.csv", test="conover")
    assert (result.friedman.n, result.friedman.statistic) == (112, approx(1842.07, abs=5e-3))
    assert (result.models[0].name, result.models[0].mean_rank) == ("HC2", approx(7.902, abs=5e-4))
    assert (len(result.pairs), sum(pair.significant for pair in result.pairs)) == (780, 540)


def test_the_resampling_floor_hides_nothing_among_forty_classifiers(reference):
    result = compare(reference / "bakeoff2023_mean_accuracy.csv")
    assert sum(pair.significant for pair in result.pairs) > 450
    assert result.models[0].name == "HC2"  # MR's own mean is higher, but it skipped 30 data sets
    assert "saddlepoint" in result.methods


def test_labelle_grid(reference):
    result = factors(reference / "labelle_grid.csv", "mean_accuracy")
    assert {term.factor: (round(term.spearman, 3), round(term.coefficient, 3)) for term in result.terms} == {
        "param_count": (0.672, 0.598),
        "prompt_k": (0.278, 0.333),
        "resolution": (0.003, 0.130),
        "prompt_version": (0.286, 0.215),
        "model_family": (0.332, 0.386),
    }
    assert result.confounded == {"model_id": ("param_count", "model_family")}


def test_labelle_pairs_count_a_reused_run_once(reference):
    result = compare(
        reference / "labelle_paired.csv",
        models="mean_accuracy_structured,mean_accuracy_generative",
        cluster="total_run_time_seconds_structured",
    )
    assert (result.items, result.clusters) == (48, 24)
    assert result.pairs[0].difference == approx(0.125, abs=5e-4)
    assert result.pairs[0].p_value == approx(2 / 2**24)

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from oneaway.stats import StatsError, factors


@pytest.fixture
def runs():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "size": random.choice([1, 3, 8], 60),
            "shots": random.choice([0, 1, 5], 60),
            "prompt": random.choice(["plain", "themed", "verbose"], 60),
        }
    )
    return table.assign(
        accuracy=0.03 * table["size"] - 0.1 * (table["prompt"] == "verbose") + random.normal(0, 0.03, 60)
    )


def by_name(result):
    return {term.name: term for term in result.terms}


def test_agrees_with_scipy_and_with_a_regression_on_raw_values(runs):
    from statsmodels.formula.api import ols

    terms, fit = by_name(factors(runs, "accuracy")), ols("accuracy ~ size + shots + prompt", runs).fit()
    assert (terms["size"].spearman, terms["size"].spearman_p_value) == approx(
        stats.spearmanr(runs["size"], runs["accuracy"])[:2]
    )
    scale = runs["size"].std() / runs["accuracy"].std()
    expected = np.array([fit.params["size"], *fit.conf_int().loc["size"]]) * scale
    assert (terms["size"].coefficient, terms["size"].low, terms["size"].high) == approx(expected)
    assert terms["prompt = verbose"].p_value == approx(fit.pvalues["prompt[T.verbose]"])
    assert [name for name, term in terms.items() if term.significant] == ["size", "prompt = verbose"]


def test_the_verdict_names_directions_constants_and_confounds(runs):
    result = factors(runs.assign(bits=16, memory=runs["size"] * 2, seed=range(60)), "Accuracy")
    assert (result.constant, result.confounded) == (("bits",), {"memory": ("size",)})
    assert "accuracy rises with it, and is best at 8. prompt explains" in result.verdict
    assert "memory is confounded with size" in result.verdict
    assert by_name(result)["memory"].coefficient is None
    assert "seed" not in by_name(result)


def test_a_near_copy_is_named(runs):
    noisy = runs["size"] + np.random.default_rng(1).normal(0, 0.1, 60)
    assert "size and memory" in factors(runs.assign(memory=noisy), "accuracy", columns="size,memory").notes[0]


def test_gaps_cost_only_the_regression_its_rows(runs):
    table = runs.assign(shots=runs["shots"].where(runs.index >= 5), remark=[None] * 56 + list("xxyy"))
    result = factors(table, "accuracy")
    assert result.n == 55
    assert by_name(result)["size"].spearman == by_name(factors(runs, "accuracy"))["size"].spearman


def test_none_is_a_level_and_not_a_gap(runs):
    result = factors(runs.assign(bits=["none", "4", "8"] * 20), "accuracy", columns="bits,size")
    assert (result.n, set(by_name(result))) == (60, {"size", "bits = 8", "bits = none"})


@pytest.mark.parametrize(("rows", "p_value"), [(3, 2 / 6), (9, 2 / 362_880)])
def test_a_perfect_order_never_gives_p_of_zero(rows, p_value):
    result = factors({"size": np.arange(rows) ** 2, "loss": -np.arange(rows) / 10}, "loss")
    assert (result.terms[0].spearman, result.terms[0].spearman_p_value) == approx((-1, p_value))


def test_a_perfect_fit_finds_no_effect_in_rounding_error(runs):
    result = factors(runs.assign(accuracy=runs["size"] / 10), "accuracy")
    assert [term.name for term in result.terms if term.significant] == ["size"]
    json.dumps(result.to_dict(), allow_nan=False)


def test_too_few_rows_leave_only_correlations(runs):
    result = factors({"size": [1, 2, 3], "shots": [0, 5, 1], "accuracy": [0.1, 0.3, 0.2]}, "accuracy")
    assert result.r_squared is None
    assert "only correlations" in result.verdict


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"accuracy": 0.5}, "must vary"),
        ({"accuracy": "high"}, "not a usable number"),
        ({"size": 1, "shots": 0, "prompt": "plain"}, "No setting varies"),
        ({"size": ["#DIV/0!"] + ["1", "2"] * 29 + ["1"]}, "'#DIV/0!'"),
        ({"prompt": ["Plain"] + ["plain"] * 59}, "both 'Plain' and 'plain'"),
    ],
)
def test_unusable_tables_are_refused(runs, change, message):
    with pytest.raises(StatsError, match=message):
        factors(runs.assign(**change), "accuracy")


@pytest.fixture
def search():
    """A random search in which the loss is lowest at a learning rate of 0.001, and dropout does nothing."""
    random = np.random.default_rng(0)
    rates, dropout = 10 ** random.uniform(-5, -1, 80), random.uniform(0, 0.5, 80)
    return rates, dropout, (np.log10(rates) + 3) ** 2 + random.normal(0, 0.1, 80)


def test_shares_are_those_of_an_analysis_of_variance(runs):
    from statsmodels.formula.api import ols
    from statsmodels.stats.anova import anova_lm

    tests, shares = (
        anova_lm(ols(f"accuracy ~ C(size) + C(prompt){more}", runs).fit(), typ=2)
        for more in (" + C(shots)", "")
    )
    found = {f"C({effect.name})": effect for effect in factors(runs, "accuracy").settings}
    assert {name: own.p_value for name, own in found.items()} == approx(tests["PR(>F)"].dropna().to_dict())
    assert found["C(size)"].share == approx(shares["sum_sq"]["C(size)"] / runs["accuracy"].var() / 59)


def test_idle_settings_take_nothing_from_the_one_that_matters(search):
    idle = pd.DataFrame(np.random.default_rng(1).random((80, 6))).add_prefix("param_")
    assert factors(idle.assign(param_lr=search[0], loss=search[2]), "loss").settings[0].share > 0.97


def exports(rates, dropout, loss):
    times = np.linspace(31.234, 99.876, 80)
    return {
        "Optuna": {
            "number": range(80),
            "value": loss,
            "datetime_start": "2025-01-01",
            "duration": times,
            "params_lr": rates,
            "params_dropout": dropout,
            "state": "COMPLETE",
        },
        "W&B": {
            "Name": [f"sweep-{at}" for at in range(80)],
            "State": "finished",
            "Runtime": times.round(),
            "lr": rates,
            "dropout": dropout,
            "_step": 99,
            "train/loss": loss / 2,
            "grad_norm": loss * 3.1,
            "val/acc": 1 / (1 + loss),
            "value": loss,
        },
        "scikit-learn": {
            "mean_fit_time": times,
            "param_lr": rates,
            "param_dropout": dropout,
            "split0_test_score": loss + 0.1,
            "value": loss,
            "rank_test_score": stats.rankdata(loss),
        },
    }


@pytest.mark.parametrize("tool", ["Optuna", "W&B", "scikit-learn"])
def test_a_dip_on_a_log_scale_is_found_in_each_export(search, tool):
    result = factors(
        pd.DataFrame(exports(*search)[tool]),
        "value",
        lower_is_better=True,
        ignore="grad_norm" if tool == "W&B" else None,
    )
    rate, dropout = result.settings
    assert (rate.name[-2:], rate.scale, rate.shape, rate.share > 0.9, dropout.significant) == (
        "lr",
        "log",
        "dips",
        True,
        False,
    )
    assert rate.best == approx(0.001, rel=0.3)
    assert result.plot().axes[0].get_xscale() == "log"


def test_a_column_that_may_be_a_result_is_asked_about(search):
    with pytest.raises(StatsError, match=r'grad_norm.*`ignore="grad_norm"`'):
        factors(pd.DataFrame(exports(*search)["W&B"]), "value")


def test_unfinished_runs_are_left_out_and_named(search):
    table = pd.DataFrame(exports(*search)["Optuna"]).assign(state=["PRUNED"] * 5 + ["COMPLETE"] * 75)
    result = factors(table, "value")
    assert (result.n, "5 runs that did not finish" in result.read_as) == (75, True)


def test_a_learning_curve_is_asked_about(runs):
    grid = runs.assign(seed=range(60))
    curves = pd.concat([grid.assign(epoch=1, accuracy=0.1), grid.assign(epoch=2)])
    with pytest.raises(StatsError, match="learning curve"):
        factors(curves, "accuracy")
    assert factors(curves, "accuracy", where="epoch=last").settings == factors(runs, "accuracy").settings


def test_settings_that_matter_only_together_are_named():
    a, b = np.tile([0, 0, 1, 1], 5), np.tile([0, 1, 0, 1], 5)
    result = factors({"warmup": a, "clip": b, "accuracy": (a ^ b) + np.linspace(0, 0.01, 20)}, "accuracy")
    assert result.interaction == ("warmup", "clip", approx(1, abs=0.01))

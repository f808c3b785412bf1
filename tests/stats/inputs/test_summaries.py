import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportions_ztest

from oneaway.stats import StatsError, compare

MEANS, ERRORS = [78.72, 79.27], [1.26, 1.24]
EXPECTED = approx((-0.55, 0.75571), abs=1e-5)


def figures(result):
    return result.pairs[0].difference, result.pairs[0].p_value


@pytest.mark.parametrize(
    "typed",
    ["{}={}±{}", "{} = {} +- {}", "{}={}+/-{}", "{}: {} ± {}", "{}={}%±{}%", "{}={}% ± {}", "{}={} \\pm {}"],
)
@pytest.mark.parametrize("point", ".,")
def test_typed_summaries(typed, point):
    summaries = [
        typed.format(*row).replace(".", point) for row in zip(["k=1", "k=2"], MEANS, ERRORS, strict=True)
    ]
    result = compare(summary=summaries)
    assert (result.pairs[0].a, figures(result)) == ("k=1", EXPECTED)


@pytest.mark.parametrize(
    "columns",
    [
        {"mean": MEANS, "se": ERRORS},
        {"Std. Error": ERRORS, "Mean": MEANS},
        {"params": [7, 8], "Win rate (%)": MEANS, "SEM": ERRORS},
        {"acc": MEANS, "acc_stderr": ERRORS, "params": [7, 8]},
        {"mean": MEANS, "SD": [12.6, 12.4], "N": 100},
        {"mean_score": MEANS, "std_score": [12.6, 12.4], "count": 100},
        {"mean": MEANS, "sd": [99, 99], "se": ERRORS},
        {"win rate": ["78.72 ± 1.26", "**79.27 ± 1.24**"]},
        {"dataset": "alpaca", "mean": MEANS, "se": ERRORS},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_tables_of_summaries(columns):
    assert figures(compare(pd.DataFrame({"name": ["DPO", "LRML"], **columns}))) == EXPECTED


def test_a_row_without_an_error_is_left_out_and_named():
    result = compare(pd.DataFrame({"mean": [*MEANS, 1], "se": [*ERRORS, None]}, index=["a", "b", "c"]))
    assert figures(result) == EXPECTED
    assert result.left_out == ("model 'c' (no error is given)",)


def test_a_standard_deviation_needs_n():
    table = pd.DataFrame({"model": ["a", "b"], "mean": MEANS, "sd": [12.6, 12.4]})
    with pytest.raises(StatsError, match="`n`"):
        compare(table)
    assert figures(compare(table, n=100)) == EXPECTED


@pytest.mark.parametrize(
    ("summaries", "options", "message"),
    [
        (["a=1±1"], {}, "needs two models"),
        (["a=one", "b=2±1"], {}, "Cannot read the summary 'a=one'"),
        (["a=1±-1", "b=2±1"], {}, "error of a is negative"),
        (["a=1±0", "b=2±0"], {}, "standard error is 0"),
        (["a=1±1", "a=2±1", "b=2±1"], {}, "two summaries of 'a'"),
        (["a=1,234±5", "b=2±1"], {}, "decimal or thousands"),
        (["a=1", "b=2±1"], {}, "no mean with a standard error for a"),
        (["a=79±1", "b=0.78±0.01"], {}, "look like fractions"),
        (["a=79%±0.01", "b=78%±0.01"], {}, "units are unclear"),
        (["a=1±1", "b=2±1"], {"n": 1}, "2 or more"),
        (["a=1±1", "b=2±1"], {"test": "t"}, "`n`"),
        (["a=1±1", "b=2±1"], {"test": "wilcoxon"}, "t or z"),
        (["a=1±1", "b=2±1"], {"cluster": "model"}, "per-item scores"),
    ],
)
def test_bad_summaries_are_named(summaries, options, message):
    with pytest.raises(StatsError, match=message):
        compare(summary=summaries, **options)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"acc ± 95% CI": ["82 ± 2", "79 ± 2"]}, {}),
        ({"acc": ["82 ± 2", "79 ± 2"]}, {"spread": "ci95"}),
        ({"acc": ["82 [80, 84]", "79 (77–81)"]}, {}),
        ({"acc": [82, 79], "95% CI": ["80-84", "+2/-2"]}, {}),
        ({"acc": [82, 79], "conf.low": [80, 77], "conf.high": [84, 81], "tokens": [500, 600]}, {}),
        ({"acc": [82, 79], "ci90_lo": [80.3215, 77.3215], "ci90_hi": [83.6785, 80.6785]}, {}),
    ],
    ids=str,
)
def test_intervals_give_the_standard_error(columns, options):
    assert compare({"model": ["a", "b"], **columns}, **options).pairs[0].p_value == approx(0.0376, abs=1e-4)


def test_a_bare_spread_of_few_runs_must_be_named():
    table = {"model": ["a", "b"], "accuracy": ["79.3 ± 1.2", "76.1(1.3)"]}
    with pytest.raises(StatsError, match='`spread="sd"`'):
        compare(table, n=5)
    expected = stats.ttest_ind_from_stats(79.3, 1.2, 5, 76.1, 1.3, 5, equal_var=False).pvalue
    assert compare(table, n=5, spread="sd").pairs[0].p_value == approx(expected)


def test_accuracy_and_n_alone():
    expected = proportions_ztest([820, 790], [1000, 1000])[1]
    for result in (
        compare(summary=["a=82%", "b=79%"], n=1000),
        compare(summary=["a=820/1000", "b=790/1000"]),
        compare({"model": ["a", "b"], "accuracy": [0.82, 0.79], "n": [1000, 1000]}),
        compare({"model": ["a", "b"], "correct": [820, 790], "total": ["1,000", "1,000"]}),
    ):
        assert result.pairs[0].p_value == approx(expected)


def test_few_answers_get_fishers_test_and_intervals_within_the_range():
    result = compare(summary=["a=30/30", "b=26/30"])
    assert result.pairs[0].p_value == approx(stats.fisher_exact([[30, 0], [26, 4]]).pvalue)
    assert (
        compare(summary=["a=99.5±1", "b=0.5±1"], models="a,b").pairs[0].high == result.models[0].high == 100
    )

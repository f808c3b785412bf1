import math

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.power import TTestIndPower, TTestPower
from statsmodels.stats.proportion import samplesize_proportions_2indep_onetail

from oneaway.stats import StatsError, compare, power


def test_sample_sizes_are_statsmodels():
    assert power(difference=0.4, sd=2).n == math.ceil(TTestPower().solve_power(0.2, alpha=0.05, power=0.8))
    assert power(difference=1, sd=2, unpaired=True).n == math.ceil(
        TTestIndPower().solve_power(0.5, alpha=0.05, power=0.8)
    )
    expected = samplesize_proportions_2indep_onetail(0.03, 0.8, 0.8)
    assert power(difference=3, accuracy=80, unpaired=True).n == approx(expected, rel=0.01)


def test_large_samples_follow_the_normal_formula():
    """n = (1.96 + 0.84)² · variance / difference²."""
    assert power(difference=0.03, sd=1 / 3).n == approx(969, abs=3)


@pytest.mark.parametrize(
    "options",
    [{"sd": 1}, {"sd": 1, "unpaired": True}, {"accuracy": 0.6}, {"accuracy": 60, "disagreement": 20}],
)
def test_n_and_the_difference_are_inverses(options):
    assert power(difference=power(n=300, **options).difference * 1.0001, **options).n == 300


def test_the_planned_n_gives_its_power_in_compare():
    random, n = np.random.default_rng(0), power(difference=0.3, accuracy=0.5).n
    found = [
        compare({"a": random.random(n) < 0.8, "b": random.random(n) < 0.5}).pairs[0].significant
        for _ in range(200)
    ]
    assert np.mean(found) == approx(0.8, abs=0.08)


def test_a_permutation_test_needs_six_items():
    assert power(difference=100, sd=1).n == 6
    with pytest.raises(StatsError, match="too few"):
        power(n=5, sd=1)


def test_a_pilot_gives_the_spread_of_its_design(random_scores):
    table = random_scores(50, 2)
    assert power(table, difference=0.3).n == power(difference=0.3, sd=(table["m0"] - table["m1"]).std()).n
    runs = power(table.assign(seed=range(50)), difference=1)
    assert (runs.unit, runs.n) == (
        "run",
        power(difference=1, sd=np.sqrt(table.var().mean()), unpaired=True).n,
    )
    differing = ((table["m0"] > 0) != (table["m1"] > 0)).mean()
    assert power(table > 0, difference=0.1).n == power(difference=0.1, accuracy=0.5, disagreement=differing).n


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sd": 1}, "either"),
        ({"n": 9}, "one of"),
        ({"difference": 0, "sd": 1}, "more than 0"),
        ({"difference": 1, "sd": float("nan")}, "more than 0"),
        ({"difference": 2, "accuracy": 0.8}, "one unit"),
        ({"difference": 1e-9, "sd": 1}, "more than 1,000,000,000"),
        ({"n": 9, "sd": 1, "power": 80}, "between"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(StatsError, match=cause):
        power(**options)

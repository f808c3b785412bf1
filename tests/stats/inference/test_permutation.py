import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from oneaway.stats import compare


def sign_flip(differences, **options):
    return compare({"a": differences, "b": np.zeros(len(differences))}, models="a,b", **options).pairs[0]


def exact_on_integers(differences):
    """The whole permutation distribution, by convolution."""
    chances = np.ones(1)
    for size in np.abs(differences):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    sums = 2 * np.arange(len(chances)) - np.abs(differences).sum()
    return chances[np.abs(sums) >= abs(differences.sum())].sum()


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=11))
def test_small_samples_match_scipys_exact_test(tenths):
    expected = stats.permutation_test((tenths,), np.sum, permutation_type="samples").pvalue
    pair = sign_flip(np.array(tenths) / 10)
    assert (pair.method, pair.p_value) == ("exact", approx(expected))


def test_twenty_four_differences_are_still_exact():
    differences = np.random.default_rng(0).integers(1, 99, 24) * np.tile([1, 1, -1], 8)
    assert sign_flip(differences / 100).p_value == approx(exact_on_integers(differences))


@given(st.integers(0, 400), st.integers(1, 400))
def test_zero_one_scores_get_mcnemars_exact_test(only_a, only_b):
    table = {"a": [1] * only_a + [0] * only_b + [1, 0], "b": [0] * only_a + [1] * only_b + [1, 0]}
    pair = compare(table).pairs[0]
    assert (pair.method, pair.p_value) == ("exact", approx(stats.binomtest(only_a, only_a + only_b).pvalue))


@pytest.mark.parametrize(("items", "largest"), [(40, 4), (300, 3), (3000, 2), (60, 3000), (900, 30)])
@pytest.mark.parametrize("z", [1, 2, 3.5, 6])
def test_larger_samples_match_the_exact_distribution(items, largest, z):
    random = np.random.default_rng(items)
    sizes = random.integers(1, largest + 1, items)
    minority = (sizes.sum() - z * np.linalg.norm(sizes)) / 2
    differences = np.where(np.cumsum(sizes) <= max(minority, 2 * largest), -sizes, sizes)
    pair, exact = sign_flip(differences / 3), exact_on_integers(differences)
    if z < 3:
        assert (pair.method, pair.p_value) == ("resampled", approx(exact, abs=3 * np.sqrt(exact / 9999)))
    else:
        assert (pair.method, pair.p_value) == ("saddlepoint", approx(exact, rel=0.05, abs=0))


def test_one_huge_difference_does_not_fool_the_tail():
    differences = np.r_[5000, np.arange(1, 41) * np.tile([1, 1, 1, 1, -1], 8)]
    assert sign_flip(differences).p_value == approx(exact_on_integers(differences), rel=0.1)


def test_p_is_never_zero_nor_below_what_permutation_allows():
    assert sign_flip(np.linspace(1, 2, 40)).p_value == approx(2.0**-39, abs=0)
    assert sign_flip(np.r_[-1e-9, np.linspace(1, 2, 39)]).p_value >= 2.0**-39
    assert sign_flip(np.r_[-1, np.linspace(1, 2, 5000)]).p_value == 1e-300


def test_resampling_follows_the_seed():
    differences = np.random.default_rng(0).normal(size=100)
    assert (
        sign_flip(differences).p_value
        == sign_flip(differences).p_value
        != sign_flip(differences, seed=1).p_value
    )


@pytest.mark.parametrize("items", [7, 12, 20, 200])
def test_the_interval_holds_the_differences_that_the_test_does_not_reject(items):
    differences = np.random.default_rng(items).exponential(size=items)
    pair = sign_flip(differences)
    step = 0.03 * (pair.high - pair.low)
    shifts = (pair.low - step, pair.low + step, pair.high - step, pair.high + step)
    assert [sign_flip(differences - shift).significant for shift in shifts] == [True, False, False, True]


def test_one_huge_item_leaves_the_test_and_the_interval_agreeing():
    result = compare(
        {"game": list("abcdefghij"), "new": [*range(11, 100, 11), 1e5], "old": [*range(10, 100, 10), 1e3]}
    )
    assert (result.pairs[0].significant, result.pairs[0].low > 0) == (True, True)
    assert "decided by 1 item on a much larger scale than the rest (j)" in result.verdict


@pytest.mark.parametrize("cluster", [None, "passage"])
def test_gaps_and_far_off_models_change_a_pair_only_by_resampling_error(random_scores, cluster):
    table = random_scores(300, 3, step=0.1).assign(passage=np.arange(300) // 2)
    table.loc[:59, "m0"] = table.loc[50:120, "m1"] = np.nan
    alone = compare(table.dropna(), models="m0,m1", cluster=cluster).pairs[0]
    for far in (1, 1e9):
        among = compare(table.assign(m2=table["m2"] * far), models="m0,m1,m2", cluster=cluster).pairs[0]
        assert (among.p_value, among.low, among.high) == approx(
            (alone.p_value, alone.low, alone.high), abs=0.02
        )


def test_long_rows_are_binned_without_moving_the_tail():
    differences = np.random.default_rng(0).integers(1, 20, 3000) * np.tile([1] * 11 + [-1] * 9, 150)
    assert sign_flip(differences).p_value == approx(exact_on_integers(differences), rel=0.02, abs=0)

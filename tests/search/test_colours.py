import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from oneaway.search.colours import colour_probabilities, likeliest_order


@given(st.integers(0, 1000))
def test_each_group_has_one_colour_and_each_colour_one_group(seed):
    table = colour_probabilities(np.random.default_rng(seed).normal(size=(4, 4)) * 3)
    np.testing.assert_allclose([table.sum(axis=0), table.sum(axis=1)], 1)


def test_two_groups_cannot_both_be_purple():
    scores = np.array([[0, 0, 0, 9], [0, 0, 3, 5], [4, 0, 0, 0], [0, 4, 0, 0.0]])
    assert likeliest_order(scores) == [3, 2, 0, 1]

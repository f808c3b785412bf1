import re

import numpy as np
import pytest
from matplotlib.text import Text

from oneaway.stats import compare


@pytest.mark.parametrize("order", [["m0", "m1"], ["m1", "m0"]])
def test_the_winner_is_named_in_either_column_order(random_scores, order):
    verdict = compare(random_scores(50, 2, step=2)[order]).verdict
    assert verdict.startswith("m1 is better than m0: the mean difference is +")
    assert verdict.endswith("a large effect.")


@pytest.mark.parametrize("options", [{"models": "m0,m1"}, {}, {"baseline": "m0"}, {"test": "conover"}])
def test_no_finding_is_never_called_equality(random_scores, options):
    result = compare(random_scores(50, 3), **options)
    assert "smallest that this sample could detect" in result.verdict
    assert not re.search(r"equal|equivalent|the same|\btie\b(?!-)", result.to_text())


def test_against_a_baseline(random_scores):
    table = random_scores(100, 4) + np.array([0, 2, -2, 0])
    assert compare(table, baseline="m0").verdict.startswith(
        "m1 is better than m0. m0 is better than m2. The data cannot tell m0 from m3."
    )


@pytest.mark.parametrize(
    ("rows", "options", "impossible"),
    [
        (8, {}, True),
        (9, {}, False),
        (5, {"models": "A,B"}, True),
        (6, {"models": "A,B"}, False),
        (3, {"models": "A,B", "unpaired": True}, True),
        (2, {"test": "conover"}, True),
    ],
)
def test_too_few_items_are_named(same_order, rows, options, impossible):
    result = compare(same_order.head(rows), **options)
    assert result.verdict.startswith("Too few items") == impossible
    assert any("Too few items" in text.get_text() for text in result.plot().findobj(Text)) == impossible
    assert all(pair.significant != impossible for pair in result.pairs)


def test_ranks_and_means_that_disagree_are_named():
    table = {"steady": np.linspace(1, 1.1, 100), "spiky": np.tile([0.9, 0.9, 0.9, 0.9, 9], 20)}
    by_means, by_ranks = compare(table), compare(table, test="conover")
    assert (by_means.pairs[0].winner, by_ranks.pairs[0].winner) == ("spiky", "steady")
    assert by_ranks.verdict.startswith("steady ranks better than spiky")
    for result in (by_means, by_ranks):
        assert "spiky has the best mean, but steady has the best mean rank" in result.verdict


def test_the_methods_sentence(same_order):
    assert (
        compare(same_order, alpha=0.01).methods
        == "We compared 5 models on 10 items using a two-sided paired permutation test of the mean"
        " difference "
        "(exact), with Holm's correction over 10 pairs, at α = 0.01."
    )

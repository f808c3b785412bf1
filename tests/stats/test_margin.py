import numpy as np
import pytest
from statsmodels.stats.weightstats import ttost_ind, ttost_paired

from oneaway.stats import compare


@pytest.mark.parametrize("margin", np.linspace(0.1, 0.7, 13))
def test_equivalence_is_statsmodels_tost(random_scores, margin):
    table = random_scores(60, 2)
    paired, runs = (compare(own, margin=margin).pairs[0] for own in (table, table.assign(seed=range(60))))
    assert paired.equivalent == (ttost_paired(table["m0"], table["m1"], -margin, margin)[0] < 0.05)
    assert runs.equivalent == (
        ttost_ind(table["m0"], table["m1"], -margin, margin, usevar="unequal")[0] < 0.05
    )


@pytest.mark.parametrize(
    ("summary", "lower", "no_worse", "words"),
    [
        ("80.1±0.1", False, ("new", "old"), "are the same to within 1"),
        ("80.5±0.1", False, ("new", "old"), "new is better, but by less than that"),
        ("80.9±0.6", False, ("new",), "new is no more than 1 worse than old"),
        ("80.9±0.6", True, ("old",), "old is no more than 1 worse than new"),
        ("75±0.5", False, ("old",), "old is better than new"),
        ("80.1±3", False, (), "No model is shown to be the same"),
    ],
)
def test_the_verdicts(summary, lower, no_worse, words):
    result = compare(summary=[f"new={summary}", "old=80±0.1"], margin=1, lower_is_better=lower)
    assert (result.pairs[0].no_worse, result.pairs[0].equivalent) == (no_worse, len(no_worse) == 2)
    assert words in result.verdict


@pytest.mark.parametrize("scores", [[0, 1], [0.25, 0.5]])
def test_never_disagreeing_proves_nothing_on_few_items(scores):
    found = [
        compare({"a": scores * half, "b": scores * half}, margin=0.03).pairs[0].equivalent
        for half in (45, 100)
    ]
    assert found == [False, True]  # 90 items miss a 3% disagreement 6% of the time


def test_there_is_no_claim_without_a_margin(random_scores):
    assert compare(random_scores(9, 2)).pairs[0].equivalent is None

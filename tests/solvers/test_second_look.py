import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oneaway.search.exact import ExactSearch
from oneaway.search.groups import group_table
from oneaway.solvers.learned.heads import fit_blend
from oneaway.solvers.learned.second_look import second_look


def torn_board(cards, seed):
    """Cards named for their groups, the answer, and scores that slightly prefer two cards swapped."""
    random, table = np.random.default_rng(seed), group_table(cards)
    order = random.permutation(cards)
    texts = [f"{place // 4} {place}" for place in order.argsort()]
    answer = [table.number(group) for group in order.reshape(-1, 4)]
    order[[3, 4]] = order[[4, 3]]
    scores = random.normal(size=len(table)) / 10
    scores[[table.number(group) for group in order.reshape(-1, 4)]] += 8.3
    scores[answer[:2]] += 8
    return texts, answer, scores


def knows_the_groups(starts, texts):
    return np.array(
        [[sum(card[0] == text[0] for card in start) for text in texts] for start in starts], float
    )


@settings(max_examples=10)
@given(st.sampled_from([8, 12, 16]), st.integers(0, 1000))
def test_a_model_that_knows_the_groups_settles_a_close_call(cards, seed):
    texts, answer, scores = torn_board(cards, seed)
    assert set(ExactSearch(scores).best()) != set(answer)
    look = second_look(scores, texts, knows_the_groups)
    assert set(ExactSearch(look.sum(axis=0)).best()) == set(answer)


def test_a_card_that_follows_anything_gains_nothing():
    texts, _, scores = torn_board(16, 0)
    look = second_look(scores, texts, lambda starts, texts: np.tile(np.arange(16.0), (len(starts), 1)))
    np.testing.assert_allclose(look[1], 0, atol=0.05)


@pytest.mark.parametrize("cards", [4, 16])
def test_the_model_is_not_asked_about_a_sure_board(cards):
    scores = 30.0 * (np.ptp(group_table(cards).members // 4, axis=1) == 0)
    assert second_look(scores, ["card"] * cards, next_cards=None) is None


def test_the_blend_trusts_only_a_model_that_helps():
    random, boards = np.random.default_rng(0), [torn_board(12, seed) for seed in range(40)]

    def guesses(starts, texts):
        return random.normal(size=(len(starts), len(texts)))

    helpful, useless = (
        fit_blend([(second_look(scores, texts, model), answer) for texts, answer, scores in boards])[1]
        for model in (knows_the_groups, guesses)
    )
    assert helpful > 0.5 > 0.3 > abs(useless)
    assert fit_blend([]) == [1, 0]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from oneaway.lab.metrics import calibration, pair_auc
from oneaway.lab.trial import attempt, statements
from oneaway.solvers.base import Identity, Reading, Solver
from oneaway.solvers.solution import Group, Solution


class Says(Solver):
    """Gives fixed groups, and guesses them in turn."""

    def __init__(self, groups):
        self.groups = [Group(list(words), 0.75, "a theme") for words in groups]

    def identity(self):
        return Identity()

    def _read(self, board):
        groups = self.groups

        class Fixed(Reading):
            def solve(self, clues=(), alternatives=0):
                self.measures["tokens"] = self.measures.get("tokens", 0) + 10
                return Solution(groups, groups[len(clues)].words if len(clues) < len(groups) else [])

        return Fixed(board)


def test_two_right_groups(make_puzzles):
    (puzzle,) = make_puzzles(1)
    yellow, green, blue, purple = (true_group.cards for true_group in puzzle.groups)
    result = attempt(Says([purple, green, yellow[:3] + blue[:1], yellow[3:] + blue[1:]]), puzzle, seed=1)
    assert result.metrics.pop("seconds") > 0
    assert result.metrics == {"groups": 0.5, "solved": 0, "wins": 0, "weighted": 6, "tokens": 10}
    assert (result.hits, result.grouping) == ("0101", "cdef 4567 0128 39ab")
    assert [right for _, right in statements(result.grouping, result.probabilities)] == [
        True,
        True,
        False,
        False,
    ]


def test_a_whole_answer_wins_and_a_partial_one_is_scored_as_it_stands(make_puzzles):
    (puzzle,) = make_puzzles(1)
    groups = [true_group.cards for true_group in puzzle.groups]
    whole, partial, empty = (attempt(Says(groups[:n]), puzzle, seed=1).metrics for n in (4, 1, 0))
    assert [whole[name] for name in ("groups", "solved", "wins", "weighted")] == [1, 1, 1, 10]
    assert (partial["groups"], partial["wins"], empty["groups"]) == (0.25, 0, 0)
    assert "wins" not in attempt(Says(groups), puzzle, seed=1, play=False).metrics


@given(st.integers(0, 1000))
def test_pair_auc_is_mann_whitney_u(make_puzzles, seed):
    (puzzle,) = make_puzzles(1)
    board = puzzle.board(seed)
    scores = np.triu(np.random.default_rng(seed).integers(5, size=(16, 16)), 1).astype(float)
    sides = {True: [], False: []}
    for a, b in zip(*np.triu_indices(16, 1), strict=True):
        sides[any(set(board.pick([a, b])) <= set(c.cards) for c in puzzle.groups)].append(scores[a, b])
    expected = mannwhitneyu(sides[True], sides[False]).statistic / (24 * 96)
    assert pair_auc(puzzle, board, scores + scores.T) == pytest.approx(expected)


def test_calibration_uses_five_equal_bins():
    found = calibration(np.repeat([0.1, 0.3, 0.5, 0.7, 0.9], 2), [0, 0, 0, 0, 0, 1, 1, 1, 1, 1])
    assert [(part.n, part.observed) for part in found.bins] == [(2, 0), (2, 0), (2, 0.5), (2, 1), (2, 1)]
    assert found.error == pytest.approx((0.1 + 0.3 + 0 + 0.3 + 0.1) / 5)
    assert calibration([0.5] * 10, [0] * 5 + [1] * 5).error == 0
    assert calibration([0.5] * 4, [1] * 4) is None

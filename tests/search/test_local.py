from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oneaway.puzzle.board import Board
from oneaway.puzzle.puzzle import Puzzle, TrueGroup
from oneaway.search.exact import ExactSearch
from oneaway.search.groups import group_table
from oneaway.search.local import LocalSearch
from oneaway.solvers.autoplay import autoplay
from oneaway.solvers.base import ScoredReading
from oneaway.solvers.judge import group_scores

STRATEGIES = ["greedy", "random", "annealing"]


def pair_like_scores(cards, seed):
    pairs = np.random.default_rng(seed).normal(size=(cards, cards))
    return group_scores(pairs + pairs.T)


@given(st.sampled_from([4, 8, 12, 16]), st.sampled_from(STRATEGIES), st.integers(1, 10), st.integers(0, 99))
def test_it_ends_on_a_partition_that_no_swap_improves(cards, strategy, beam, seed):
    table, scores = group_table(cards), pair_like_scores(cards, seed)
    found = LocalSearch(strategy, beam, seed=seed).best(scores)
    assert sorted(table.members[found].ravel()) == list(range(cards))
    assert list(found) == list(LocalSearch(strategy, beam, seed=seed).best(scores))
    for one, other in combinations(found, 2):
        first, second = set(table.members[one]), set(table.members[other])
        for swap in map(set, product(first, second)):
            swapped = scores[table.number(first ^ swap)] + scores[table.number(second ^ swap)]
            assert swapped <= scores[one] + scores[other] + 1e-9


def test_more_effort_finds_the_optimum_more_often():
    boards = [pair_like_scores(16, seed) for seed in range(30)]
    optima = [list(ExactSearch(scores).best()) for scores in boards]

    def hits(search):
        return sum(list(search.best(scores)) == best for scores, best in zip(boards, optima, strict=True))

    assert hits(LocalSearch(beam=1)) < hits(LocalSearch()) < hits(LocalSearch("annealing"))
    assert hits(LocalSearch("random", 3)) < hits(LocalSearch("random", 3, patience=30))


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("seed", range(3))
def test_its_guesses_obey_every_clue(strategy, seed):
    groups = ("AEIM", "BFJN", "CGKO", "DHLP")
    puzzle = Puzzle(tuple(TrueGroup(cards, tuple(cards)) for cards in groups))
    reading = ScoredReading(Board(list("ABCDEFGHIJKLMNOP")), pair_like_scores(16, seed))
    reading.local_search = LocalSearch(strategy, beam=1)
    clues = autoplay(reading, puzzle).clues
    for turn in range(len(clues)):
        solution = reading.solve(clues[:turn])
        assert solution.next_guess == solution.groups[0].words
        solved = [clue.cards for clue in clues[:turn] if clue.reply == "correct"]
        answer = Puzzle(tuple(TrueGroup("", tuple(g)) for g in solved + [g.words for g in solution.groups]))
        assert all(answer.reply(clue.cards) == clue.reply for clue in clues[:turn])

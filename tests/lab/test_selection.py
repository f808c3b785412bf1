import datetime
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oneaway.errors import InputError
from oneaway.lab.keys import canonical, puzzle_key
from oneaway.lab.selection import Selection
from oneaway.puzzle.puzzle import cards_digest
from oneaway.puzzle.samples import sample_puzzles


@given(st.integers(0, 10**6), st.integers(1, 29), st.randoms())
def test_a_sample_is_within_a_larger_one_whatever_the_order_of_the_file(make_puzzles, seed, size, random):
    puzzles = make_puzzles(30)
    smaller = Selection(sample=size, seed=seed).pick(puzzles)
    random.shuffle(puzzles)
    assert len(smaller) == size
    assert set(smaller) < set(Selection(sample=size + 1, seed=seed).pick(puzzles))


def test_the_seed_changes_the_sample(make_puzzles):
    puzzles = make_puzzles(30)
    assert Selection(sample=5, seed=1).pick(puzzles) != Selection(sample=5, seed=2).pick(puzzles)


def test_both_ends_of_a_span_count(make_puzzles):
    puzzles = make_puzzles(9)
    assert Selection(puzzles[2].date, puzzles[4].date).pick(puzzles) == puzzles[2:5]
    with pytest.raises(InputError, match="they run from 2030-01-01 to 2030-01-09"):
        Selection(last=datetime.date(2029, 1, 1)).pick(puzzles)
    with pytest.raises(InputError, match="no dates"):
        Selection(last=datetime.date(2029, 1, 1)).pick(sample_puzzles())


def test_a_puzzle_keeps_its_id_across_sources_but_its_key_follows_the_answer(make_puzzles):
    (puzzle,) = make_puzzles(1)
    reordered = replace(puzzle, groups=tuple(replace(c, cards=c.cards[::-1]) for c in puzzle.groups[::-1]))
    unlevelled = replace(puzzle, groups=tuple(replace(c, level=None) for c in puzzle.groups))
    assert puzzle.digest == reordered.digest == unlevelled.digest
    assert puzzle_key(puzzle) == puzzle_key(canonical(reordered)) != puzzle_key(canonical(unlevelled))
    assert cards_digest(["RACE CAR", "ROCK ’N ROLL"]) == cards_digest(["rock n roll", "Racecar"])
    assert len({cards_digest([card]) for card in "?!🍂🍁"}) == 4

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oneaway
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.learned.weights import shipped_weights

CARDS = ["ICE CREAM", "20,000", "NA", "NULL", "Crème Brûlée", "JACK-O’-LANTERN", "🌮", "oak"]
CARDS += ["ELM", "ASH", "FIR", "RED", "TEAL", "PINK", "SIX", "TEN"]


def test_every_card_comes_back_as_given_and_the_surest_group_is_first():
    solution = oneaway.solve(CARDS)
    assert sorted(card for group in solution.groups for card in group.words) == sorted(CARDS)
    probabilities = [group.probability for group in solution.groups]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < probabilities[-1] <= probabilities[0] <= 1


@settings(max_examples=5)
@given(st.permutations(CARDS))
def test_the_order_of_the_cards_never_changes_the_answer(cards):
    assert oneaway.solve(cards) == oneaway.solve(CARDS)


def test_clues_are_obeyed():
    solution = oneaway.solve(CARDS, correct=[CARDS[:4]], one_away=[CARDS[4:8]], wrong=[CARDS[8:12]])
    groups = [set(group.words) for group in solution.groups]
    assert set().union(*groups) == set(CARDS[4:])
    assert max(len(group & set(CARDS[4:8])) for group in groups) == 3
    assert max(len(group & set(CARDS[8:12])) for group in groups) <= 2


@pytest.mark.parametrize("option", [{"model": "org/mine"}, {"base_url": "http://localhost/v1"}, {"shots": 0}])
def test_an_option_that_the_solver_would_ignore_is_refused(option):
    with pytest.raises(ValueError, match="name a solver"):
        oneaway.solve(CARDS, **option)
    with pytest.raises(ValueError, match=r"instant solver has no option .*pairwise"):
        oneaway.solve(CARDS, solver="instant", **option)


def test_a_solver_can_be_given_as_an_object():
    assert oneaway.solve(CARDS, InstantSolver(search="local")) == oneaway.solve(CARDS, search="local")
    with pytest.raises(ValueError, match="Give beam to the solver's class"):
        oneaway.solve(CARDS, InstantSolver(), beam=3)


def test_a_kept_solver_is_dropped_when_its_file_changes(tmp_path):
    weights = Path(shutil.copy(shipped_weights("instant"), tmp_path))
    assert oneaway.solve(CARDS, weights=weights) == oneaway.solve(CARDS)
    weights.write_text("replaced")
    with pytest.raises(ValueError, match="weights"):
        oneaway.solve(CARDS, weights=weights)


def test_a_guess_is_never_suggested_twice():
    tried = []
    for _ in range(6):
        guess = oneaway.solve(CARDS, wrong=tried).next_guess
        assert set(guess) not in map(set, tried)
        tried.append(guess)


def test_a_finished_board_has_nothing_left():
    solution = oneaway.solve(CARDS[:4], correct=[CARDS[:4]])
    assert (solution.groups, solution.next_guess) == ([], [])


def test_bad_input_is_a_value_error():
    with pytest.raises(ValueError, match="contradict"):
        oneaway.solve(CARDS, correct=[CARDS[:4]], wrong=[[*CARDS[:3], "TEN"]])


@pytest.mark.parametrize("alternatives", [-1, 101])
def test_the_number_of_alternatives_is_bounded(alternatives):
    with pytest.raises(oneaway.InputError, match="from 0 to 100"):
        oneaway.solve(list("abcdefgh"), alternatives=alternatives)

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oneaway.errors import InputError
from oneaway.puzzle.board import Board, card_key
from oneaway.puzzle.samples import SAMPLES_FILE, sample_puzzles
from oneaway.solvers.answers import read_answer
from oneaway.solvers.shots import Shots

SAMPLES = sample_puzzles()
GROUPS = [true_group.keys for puzzle in SAMPLES for true_group in puzzle.groups]
BOARD = Board(list("ABCDEFGH"))


@given(st.sampled_from(SAMPLES), st.integers(0, 45), st.sampled_from([2, 4]), st.integers(0, 99))
def test_judgements_are_true_balanced_and_never_from_the_board(puzzle, count, size, seed):
    shots = Shots(count, None, seed).judgements(puzzle.board(), size)
    answers = [answer for _, answer in shots]
    assert (answers.count("yes"), answers.count("no")) == ((count + 1) // 2, count // 2)
    for cards, answer in shots:
        assert len(set(cards)) == size
        assert any(set(cards) <= group for group in GROUPS) == (answer == "yes")
        assert not set(cards) <= set(map(card_key, puzzle.board().cards))


def test_solutions_are_shuffled_and_leave_out_even_a_part_solved_board():
    board = Board(SAMPLES[0].groups[0].cards + SAMPLES[0].groups[1].cards)
    shots = Shots(len(SAMPLES) - 1, None, 42).solutions(board)
    for cards, answer in shots:
        groups = read_answer(answer, Board(cards))
        assert [group.valid for group in groups] == [True] * 4
        assert groups[0].positions != (0, 1, 2, 3)
        assert not set(board.cards) <= set(cards)
    with pytest.raises(InputError, match="give more with --examples"):
        Shots(len(SAMPLES), None, 42).solutions(board)


def test_the_seed_picks_the_shots_and_the_files_order_does_not(tmp_path):
    content = json.loads(SAMPLES_FILE.read_text(encoding="utf-8"))
    content["puzzles"].reverse()
    (tmp_path / "reversed.json").write_text(json.dumps(content))
    usual, from_file = Shots(5, None, 42), Shots(5, str(tmp_path / "reversed.json"), 42)
    assert from_file.settings() == usual.settings()
    assert from_file.judgements(BOARD, 2) == usual.judgements(BOARD, 2)
    assert Shots(5, None, 43).judgements(BOARD, 2) != usual.judgements(BOARD, 2)

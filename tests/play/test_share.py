import datetime
from dataclasses import replace

from oneaway.play.share import result
from oneaway.solvers.base import Identity


def test_the_grid_has_a_row_for_each_guess(session, puzzle):
    guesses = ["OAK ELM WON ASH", *(" ".join(group.cards) for group in reversed(puzzle.groups))]
    shared = result(session(*guesses).game, replace(puzzle, date=datetime.date(2024, 5, 1)))
    assert shared.summary == "You won with 1 mistake."
    assert shared.shared == "Connections 2024-05-01\n🟨🟨🟪🟨\n🟪🟪🟪🟪\n🟦🟦🟦🟦\n🟩🟩🟩🟩\n🟨🟨🟨🟨"


def test_a_puzzle_without_levels_still_has_four_colours(session, puzzle):
    plain = replace(puzzle, groups=tuple(replace(group, level=None) for group in puzzle.groups))
    assert result(session("OAK RED FOOT WON").game, plain).rows == ["🟨🟩🟦🟪"]


def test_the_solver_plays_its_own_game_and_owns_up_to_training(scoring, puzzle):
    adviser = scoring({" ".join(group.cards): 9 for group in puzzle.groups})
    assert adviser.own_result(puzzle).summary == "The solver won with no mistakes."
    adviser.solver.identity = lambda: Identity(trained_on=frozenset([puzzle.digest]))
    assert "trained on" in adviser.own_result(puzzle).summary


def test_a_solver_with_nothing_to_offer_forfeits(writing, puzzle):
    assert "ran out of guesses" in writing({}).own_result(puzzle).summary

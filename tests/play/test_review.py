import pytest

from oneaway.play.review import review
from oneaway.solvers.solution import Theme

TREES, HUES, BALLS, SOUNDS = "OAK ELM ASH FIR", "RED TEAL PINK NAVY", "FOOT SNOW MEAT ODD", "WON TOO FORE ATE"


def test_each_guess_is_rated_on_the_replies_before_it(scoring, session):
    adviser = scoring({TREES: 8, "OAK ELM ASH RED": 9})
    guesses = ["OAK ELM ASH RED", TREES, HUES, BALLS, SOUNDS]
    found = review(adviser, session(*guesses, known=True)).guesses
    for at, guess in enumerate(guesses):
        chance = adviser.belief(session(*guesses[:at])).chance(guess.split())
        assert found[at].probability == pytest.approx(chance)
    assert found[1].probability > adviser.belief(session()).chance(TREES.split())


def test_a_miss_is_explained_and_a_likelier_guess_named(scoring, session):
    found = review(scoring({HUES: 12}), session("OAK ELM ASH RED", "OAK ELM WON TOO", known=True))
    near, mixed = found.guesses
    assert (near.reaching_for, set(near.likelier)) == ("KINDS OF TREE", set(HUES.split()))
    assert "it has FIR, not RED" in near.lines[1] and near.lines[2].endswith("which was right.")
    assert "OAK and ELM are in KINDS OF TREE; WON and TOO are in NUMBER HOMOPHONES." in mixed.lines
    assert found.groups[2].reasons[0] == "FOOT + ball"


def test_a_miss_with_a_theme_of_its_own_is_a_red_herring(scoring, session):
    found = review(scoring({}, Theme("short words")), session("OAK RED ODD WON", known=True))
    assert found.guesses[0].reaching_for == "short words"


def test_a_guess_that_the_replies_ruled_out_is_pointed_out(scoring, session):
    found = review(scoring({}), session("OAK ELM RED TEAL", "OAK ELM RED PINK", known=True))
    assert found.guesses[1].probability == 0
    assert "ruled it out" in found.guesses[1].lines[0]


def test_without_the_answer_only_solved_groups_are_called_true(scoring, session):
    found = review(scoring({HUES: 12}), session(BALLS, "OAK ELM ASH RED"), earlier=1)
    assert [group.words for group in found.groups] == [BALLS.split()]
    assert len(found.guesses) == 1
    assert "right" not in found.guesses[0].lines[-1]


def test_a_solver_without_probabilities_states_none(writing, session):
    found = review(writing({"Trees": TREES}), session(HUES, known=True))
    assert (found.guesses[0].probability, found.difficulty) == (None, None)
    assert "%" not in str(found.report)

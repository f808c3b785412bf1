import pytest

from oneaway.play.difficulty import difficulty
from oneaway.play.red_herrings import red_herrings
from oneaway.solvers.solution import Theme

THEME = Theme("secret", reasons=("secret",) * 4, also_fit=("ASH",))
ANSWER = dict.fromkeys(
    ("OAK ELM ASH FIR", "RED TEAL PINK NAVY", "FOOT SNOW MEAT ODD", "WON TOO FORE ATE"), 10
)


@pytest.mark.parametrize("known", [False, True])
def test_traps_are_named_without_a_theme_or_most_of_a_group(scoring, session, known):
    scores = {**ANSWER, "OAK ELM ASH RED": 13, "OAK RED ODD WON": 12}
    found = red_herrings(scoring(scores, THEME), session(known=known))
    assert (found.cards, found.tempting_group) == (["ASH"], ["OAK", "ODD", "RED", "WON"])
    assert "secret" not in str(found)


def test_solved_cards_are_no_longer_traps(scoring, session):
    adviser = scoring({**ANSWER, "OAK RED ODD WON": 12}, THEME)
    found = red_herrings(adviser, session("OAK ELM ASH FIR"))
    assert (found.cards, found.tempting_group) == ([], None)


def test_a_board_that_fools_the_solver_is_hard(scoring, session):
    columns = [" ".join(cards) for cards in zip(*map(str.split, ANSWER), strict=True)]
    assert difficulty(scoring(ANSWER), session(known=True)).rating == "easy"
    assert difficulty(scoring(dict.fromkeys(columns, 10)), session(known=True)).rating == "hard"
    assert difficulty(scoring({}), session()).probability == pytest.approx(1 / 2_627_625)

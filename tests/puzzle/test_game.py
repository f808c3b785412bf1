import pytest

from oneaway.errors import InputError
from oneaway.puzzle.clues import Reply
from oneaway.puzzle.game import Game
from oneaway.puzzle.puzzle import Puzzle, TrueGroup

GROUPS = ["ABCD", "EFGH", "IJKL", "MNOP"]
PUZZLE = Puzzle(tuple(TrueGroup(group, tuple(group), level) for level, group in enumerate(GROUPS)))


def played(*guesses):
    game = Game(PUZZLE.board())
    for guess in guesses:
        game = game.after(list(guess), PUZZLE.reply(guess))
    return game


def test_replies():
    assert [PUZZLE.reply(guess) for guess in ("dcba", "ABCE", "ABEF")] == list(Reply)


def test_three_mistakes_can_still_win():
    game = played("ABCE", "ABEF", "AEIM", *GROUPS)
    assert (game.won, game.over, game.mistakes_left, game.remaining) == (True, True, 1, ())


def test_the_fourth_mistake_loses():
    game = played("abcd", "EFGI", "EFIJ", "EFGM", "EFMN")
    assert (game.won, game.over, game.solved) == (False, True, (tuple("ABCD"),))
    with pytest.raises(InputError, match="over"):
        game.after(list("EFGH"), Reply.CORRECT)


@pytest.mark.parametrize(
    ("guess", "cause"), [("igfe", "guessed already"), ("AEFG", "A is not among"), ("EFG", "four different")]
)
def test_illegal_guesses_cost_nothing(guess, cause):
    with pytest.raises(InputError, match=cause):
        played("ABCD", "EFGI").after(list(guess), Reply.WRONG)


def test_the_shuffle_does_not_depend_on_the_answer():
    other = Puzzle(tuple(TrueGroup("", tuple(group)) for group in ["AEIM", "BFJN", "CGKO", "DHLP"]))
    assert other.board() == PUZZLE.board() != PUZZLE.board(seed=1)

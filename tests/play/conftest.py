import numpy as np
import pytest

from oneaway.play.adviser import Adviser
from oneaway.play.session import Session
from oneaway.puzzle.game import Game
from oneaway.puzzle.puzzle import Puzzle, TrueGroup
from oneaway.search.groups import group_table
from oneaway.solvers.base import Identity, Reading, ScoredReading, Solver
from oneaway.solvers.solution import Group, Solution, Theme

GROUPS = {
    "KINDS OF TREE": "OAK ELM ASH FIR",
    "HUES": "RED TEAL PINK NAVY",
    "___BALL": "FOOT SNOW MEAT ODD",
    "NUMBER HOMOPHONES": "WON TOO FORE ATE",
}


class Scripted(Solver):
    """Reads a board with the given function, and counts how often."""

    def __init__(self, read):
        self._reader, self.reads = read, 0

    def identity(self):
        return Identity()

    def _read(self, board):
        self.reads += 1
        return self._reader(board)


class Written(Reading):
    """Like a generative solver's: one answer whatever the clues, and no scores."""

    def __init__(self, board, groups):
        super().__init__(board)
        self.groups = [Group(cards.split(), None, title) for title, cards in groups.items()]

    def solve(self, clues=(), alternatives=0):
        return Solution(self.groups, self.groups[0].words if self.groups else [])


@pytest.fixture(scope="session")
def puzzle():
    return Puzzle(tuple(TrueGroup(t, tuple(c.split()), n) for n, (t, c) in enumerate(GROUPS.items())))


@pytest.fixture(scope="session")
def session(puzzle):
    """Plays guesses such as "OAK ELM ASH RED" on the puzzle, which stays known only if `known`."""

    def after(*guesses, known=False):
        played = Session(Game(puzzle.board()), puzzle).after((guess.split(), None) for guess in guesses)
        return played if known else Session(played.game)

    return after


@pytest.fixture(scope="session")
def scoring():
    """An adviser whose solver gives these groups these scores, and seeded noise to all."""

    def make(scores, theme=None, noise=0.0, seed=0):
        def read(board):
            values = np.random.default_rng(seed).normal(0, noise, len(group_table(len(board))))
            reading = ScoredReading(board, values, lambda group: theme or Theme())
            for cards, score in scores.items():
                values[reading.number(cards.split())] += score
            return reading

        return Adviser(Scripted(read))

    return make


@pytest.fixture(scope="session")
def writing():
    """An adviser whose solver writes these titles and groups."""
    return lambda groups: Adviser(Scripted(lambda board: Written(board, groups)))

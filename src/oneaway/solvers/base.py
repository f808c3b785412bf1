"""The shape that every solver shares: read a board once, then answer for any clues."""

import datetime
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar

import numpy as np

from oneaway.errors import InputError
from oneaway.files import digest, digest_bytes
from oneaway.puzzle.board import Board
from oneaway.puzzle.clues import Clue, Reply, restore_solved
from oneaway.puzzle.puzzle import COLOURS
from oneaway.search.colours import colour_probabilities, likeliest_order
from oneaway.search.constraints import Constraints, search_with_clues
from oneaway.search.exact import ExactSearch
from oneaway.search.groups import Floats, Indices, group_table
from oneaway.search.guess import next_guess
from oneaway.search.local import LocalSearch
from oneaway.solvers.options import SearchOptions, SolverOptions
from oneaway.solvers.solution import Alternative, Group, Solution, Theme

MAX_ALTERNATIVES = 100


def check_alternatives(count: int) -> None:
    if not 0 <= count <= MAX_ALTERNATIVES:
        raise InputError(f"The number of alternatives must be from 0 to {MAX_ALTERNATIVES}, not {count}.")


class Reading(ABC):
    """What a solver makes of one board."""

    def __init__(self, board: Board) -> None:
        self.board = board
        # Numbers for `eval` to report, such as "tokens". A reading may add to them as it plays.
        self.measures: dict[str, float] = {}
        # How related each two of `board.cards` look, from solvers that judge pairs.
        self.pair_scores: Floats | None = None
        # The cards that the solver knows nothing about, and what some of them may be misspellings of.
        self.unknown: list[str] = []
        self.near_spellings: dict[str, str] = {}

    @abstractmethod
    def solve(self, clues: Sequence[Clue] = (), alternatives: int = 0) -> Solution:
        """The answer given these clues, with up to `alternatives` next-best partitions."""


class ScoredReading(Reading):
    """A log-score for each group of `group_table(len(board))`, from which search derives the rest.

    Scores that are not `calibrated` still rank the groups, but no probability is stated for them.
    """

    def __init__(
        self,
        board: Board,
        scores: Floats,
        theme: Callable[[int], Theme] = lambda group: Theme(),
        *,
        calibrated: bool = True,
    ) -> None:
        super().__init__(board)
        self.scores = scores
        self.theme: Callable[[int], Theme] = cache(theme)
        # A group's log-score for each colour, from solvers that predict colours.
        self.colour_scores: Callable[[int], Floats] | None = None
        self.calibrated = calibrated
        self.table = group_table(len(board))
        self.local_search: LocalSearch | None = None

    def number(self, cards: Iterable[str]) -> int:
        """The number of the group made of these four cards of the board."""
        return self.table.number(p for p in map(self.board.position, cards) if p is not None)

    def words(self, group: int) -> list[str]:
        return list(self.board.pick(self.table.members[group]))

    def search(self, clues: Sequence[Clue] = ()) -> ExactSearch:
        return search_with_clues(self.board, self.scores, clues)

    def partition(self, search: ExactSearch, clues: Sequence[Clue] = ()) -> Indices:
        """The partition to answer with. Exact search steps in if local search ends on a broken clue."""
        if self.local_search:
            found = self.local_search.best(search.scores)
            if Constraints(self.board, clues).allow(found):
                return found
        return search.best()

    def _colour_table(self, groups: Sequence[int]) -> Floats | None:
        if self.colour_scores is None or len(groups) != len(COLOURS):
            return None
        return np.array([self.colour_scores(int(group)) for group in groups])

    def colours(self, groups: Sequence[int]) -> Floats | None:
        """If these four groups are the answer, the probability that each (row) has each colour (column)."""
        table = self._colour_table(groups)
        return None if table is None else colour_probabilities(table)

    def likeliest_levels(self, groups: Sequence[int]) -> list[int] | None:
        """If these four groups are the answer, each one's likeliest place in `COLOURS`."""
        table = self._colour_table(groups)
        return None if table is None else likeliest_order(table)

    def _groups(self, search: ExactSearch, answer: list[int], unsolved: list[int]) -> list[Group]:
        levels = self.likeliest_levels(answer)
        in_play, groups = {card for group in unsolved for card in self.words(group)}, []
        for group in unsolved:
            theme, probability = self.theme(group), self._stated(search.probabilities[group])
            colour = COLOURS[levels[answer.index(group)]] if levels else None
            also_fit = [card for card in theme.also_fit if card in in_play]
            groups.append(
                Group(self.words(group), probability, theme.text, colour, [*theme.reasons], also_fit)
            )
        return groups

    def _stated(self, probability: float) -> float | None:
        return float(probability) if self.calibrated else None

    def solve(self, clues: Sequence[Clue] = (), alternatives: int = 0) -> Solution:
        search = self.search(clues)
        solved = [self.number(clue.cards) for clue in clues if clue.reply is Reply.CORRECT]
        answer = self.partition(search, clues)
        unsolved = sorted(set(answer.tolist()) - set(solved), key=lambda g: (-search.probabilities[g], g))
        if not unsolved:
            return Solution([], [])
        groups = self._groups(search, answer.tolist(), unsolved)
        others = [
            Alternative(
                [self.words(group) for group in partition if group not in solved], self._stated(probability)
            )
            for partition, probability in (
                zip(*search.top(alternatives + 1), strict=True) if alternatives else ()
            )
            if probability > 0 and set(partition) != set(answer)
        ]
        guess = unsolved[0] if self.local_search else next_guess(search, solved)
        unknown = [card for card in self.unknown if any(card in group.words for group in groups)]
        return Solution(groups, self.words(guess), others[:alternatives], unknown)


@dataclass(frozen=True)
class Identity:
    """What makes a solver's results its own, known without loading a model."""

    # Everything that can change a result: the options that apply, and digests of prompts and weights.
    settings: dict[str, str | int | float | None] = field(default_factory=dict)
    # The first and last dates of the puzzles that it was trained on.
    training_period: tuple[datetime.date, datetime.date] | None = None
    # The `Puzzle.digest` of each puzzle that it was trained on.
    trained_on: frozenset[str] = frozenset()


class Solver(ABC):
    """Takes the fields of its `Options` as keywords. Making one is quick; models load at the first board."""

    Options: ClassVar[type[SolverOptions]] = SolverOptions

    def __init__(self, solver: str | None = None, **options: Any) -> None:
        """`solver` is the name that its results go by."""
        name = solver or type(self).__name__.removesuffix("Solver").lower()
        self.options = self.Options(solver=name, **options)

    def identity(self) -> Identity:
        """By default: the options, the content of the files that they name, and the solver's source file."""
        settings = {name: value for name, value in vars(self.options).items() if value is not None}
        settings |= {
            name: digest_bytes([path.read_bytes()], 16) for name, path in self.options.files().items()
        }
        with suppress(OSError, TypeError):  # a class typed at a prompt has no file
            settings["code"] = digest(inspect.findsource(type(self))[0], 16)
        return Identity(settings)

    @abstractmethod
    def _read(self, board: Board) -> Reading: ...

    def read(self, board: Board) -> Reading:
        """Judge the board. Sorting it first means that the cards' order can never change the answer."""
        return self._read(board.sorted())

    def solve(self, board: Board, clues: Sequence[Clue] = (), alternatives: int = 0) -> Solution:
        check_alternatives(alternatives)
        return self.read(restore_solved(board, clues)).solve(clues, alternatives)


class ScoringSolver(Solver):
    """A solver whose `_read` gives a `ScoredReading`, and which so offers `--search local`."""

    Options: ClassVar[type[SearchOptions]] = SearchOptions
    options: SearchOptions

    def read(self, board: Board) -> Reading:
        reading, options = super().read(board), self.options
        if options.search == "local" and isinstance(reading, ScoredReading):
            local = LocalSearch(options.strategy, options.beam, options.patience, options.solver_seed)
            reading.local_search, scores = local, reading.scores
            shortfall = scores[reading.search().best()].sum() - scores[local.best(scores)].sum()
            reading.measures["found_optimum"] = float(shortfall < 1e-9)
        return reading

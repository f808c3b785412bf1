"""What hints and advice are drawn from: the answer, or a solver's view of the board."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from oneaway.lexicon.store import Lexicon
from oneaway.play.explanation import ExplainedGroup
from oneaway.play.session import Session
from oneaway.play.wording import percent
from oneaway.puzzle.board import Board
from oneaway.search.groups import Floats, group_table


class Basis(StrEnum):
    ANSWER = "answer"
    PROBABILITIES = "probabilities"  # a solver that scores every group
    OPINION = "opinion"  # a solver that gives one answer, and no probabilities


@dataclass(frozen=True)
class Belief:
    basis: Basis
    board: Board
    # Each group's probability, in `group_table` order; 1 or 0 unless the basis is probabilities.
    weights: Floats
    # The unsolved groups, surest or easiest first.
    groups: tuple[ExplainedGroup, ...]
    lexicon: Lexicon | None = None  # the solver's, if it has one

    @classmethod
    def certain(cls, basis: Basis, session: Session, groups: Sequence[ExplainedGroup]) -> "Belief":
        """The belief that the board holds these groups, and the solved ones."""
        board = session.board
        weights = np.zeros(len(table := group_table(len(board))))
        for cards in (*session.game.solved, *(group.cards for group in groups)):
            weights[table.number(_positions(board, cards))] = 1
        return cls(basis, board, weights, tuple(groups))

    @property
    def source(self) -> str:
        return "answer" if self.basis is Basis.ANSWER else "solver"

    def chance(self, cards: Sequence[str], sharing: int | None = None) -> float:
        """The chance that a group holds exactly `sharing` (by default all) of two to four cards."""
        overlap = group_table(len(self.board)).overlap(_positions(self.board, cards))
        return min(1.0, float(self.weights[overlap == (sharing or len(cards))].sum()))

    def stated(self, chance: float) -> float | None:
        """A chance as it may be reported: an opinion has none."""
        return None if self.basis is Basis.OPINION else chance

    def how_likely(self, chance: float) -> str:
        """The chance as the end of a sentence, where there is one worth stating."""
        return f" ({percent(chance)} likely)" if self.basis is Basis.PROBABILITIES else ""


def _positions(board: Board, cards: Sequence[str]) -> list[int]:
    return [position for position in map(board.position, cards) if position is not None]

"""What a player starts from: a board, and whatever else its source said."""

from dataclasses import dataclass

from oneaway.puzzle.board import Board, Cards
from oneaway.puzzle.puzzle import Puzzle


@dataclass(frozen=True)
class StartingBoard:
    board: Board
    answer: Puzzle | None = None
    # From a half-played board. Its solved cards are on `board` too.
    solved: tuple[Cards, ...] = ()
    mistakes: int | None = None
    # A sentence for each thing that was left out or split, to show to the player.
    notes: tuple[str, ...] = ()
    # Whether only spaces showed where the cards end, so that one of two words may have been cut in two.
    split_at_spaces: bool = False

    @classmethod
    def of(cls, puzzle: Puzzle, notes: tuple[str, ...] = ()) -> "StartingBoard":
        return cls(puzzle.board(), puzzle, notes=notes)

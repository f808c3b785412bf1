"""What a view needs from the place where it runs."""

import datetime
from typing import TYPE_CHECKING, Protocol

from oneaway.puzzle.puzzle import Puzzle

if TYPE_CHECKING:
    from oneaway.lexicon.store import Lexicon
    from oneaway.play.adviser import Adviser


class Context(Protocol):
    """In a browser, any of these may still have to be downloaded, so a view asks only for what it uses."""

    @property
    def adviser(self) -> "Adviser": ...

    @property
    def lexicon(self) -> "Lexicon": ...

    def puzzle_of(self, date: datetime.date) -> Puzzle:
        """That day's NYT puzzle."""

"""The one board, or answer, that a player means."""

import datetime

from oneaway.errors import InputError
from oneaway.puzzle.board_files import read_boards
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.starting_board import StartingBoard


def pick_board(
    text: str, source: str, day: datetime.date | None = None, number: int | None = None
) -> StartingBoard:
    found = read_boards(text, source)
    if isinstance(found, StartingBoard):
        if day is None and number is None:
            return found
        if not found.answer:
            raise InputError(f"There is no puzzle to pick: {source} holds only cards.")
        found = [found.answer]
    picked = [one for at, one in enumerate(found, 1) if day in (None, one.date) and number in (None, at)]
    if len(picked) == 1:
        return StartingBoard.of(picked[0])
    dates = [puzzle.date for puzzle in found if puzzle.date]
    ways = f"--date (from {min(dates)} to {max(dates)}) or " if dates else ""
    advice = f"pick one with {ways}--number (from 1 to {len(found)})"
    if picked:
        raise InputError(f"There are {len(picked)} puzzles in {source}; {advice}.")
    raise InputError(f"There is no puzzle {f'for {day}' if day else number} in {source}; {advice}.")


def answer_of(answer: Puzzle | None, task: str) -> Puzzle:
    """Refuses a board that came without its answer. `task` is such as "A review"."""
    if not answer:
        raise InputError(
            f"{task} needs the puzzle's answer, not only its cards: give four lines such as "
            '"Fish: bass, pike, sole, carp".'
        )
    return answer

"""The one board, or answer, that a player means."""

import datetime
from collections.abc import Mapping, Sequence
from contextlib import suppress

from oneaway.errors import InputError
from oneaway.files import delimited_rows, parse_json
from oneaway.puzzle.board import GROUP_SIZE
from oneaway.puzzle.board_files import read_boards
from oneaway.puzzle.puzzle import COLOURS, Puzzle, TrueGroup
from oneaway.puzzle.starting_board import StartingBoard
from oneaway.puzzle.typed_board import MAX_BOARD_TEXT, left_out_notes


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


def pick_answer(
    text: str, source: str, day: datetime.date | None = None, number: int | None = None
) -> StartingBoard:
    """Where the text must be an answer, plain rows can be groups; elsewhere they would be a board."""
    try:
        start = pick_board(text, source, day, number)
    except InputError:
        if day is None and number is None and (written := _rows_as_groups(text)):
            return written
        raise
    return start if start.answer else _rows_as_groups(text) or start


def puzzle_of(groups: Mapping[str, Sequence[str]]) -> Puzzle:
    """From each title and its cards."""
    if not all(isinstance(cards, list | tuple) for cards in groups.values()):
        raise InputError("Give each group as a title and a list of four cards.")
    return Puzzle(tuple(TrueGroup(str(title), tuple(cards)) for title, cards in groups.items()))


def _rows_as_groups(text: str) -> StartingBoard | None:
    """A JSON object of groups, or a row for each group, with its title in front, above or missing."""
    if len(text) > MAX_BOARD_TEXT:
        return None
    with suppress(InputError):
        if isinstance(groups := parse_json(text), dict):
            return StartingBoard.of(puzzle_of(groups))
    try:
        rows = [[cell for cell in row if cell] for row in delimited_rows(text)]
    except InputError:
        return None
    count, widths = len(COLOURS), [len(row) for row in rows]
    if widths[-2 * count :] == [1, GROUP_SIZE] * count:
        above, rows = rows[: -2 * count], rows[-2 * count :]
        rows = [[title.rstrip(":"), *cards] for (title,), cards in zip(rows[::2], rows[1::2], strict=True)]
    elif widths[-count:] == [GROUP_SIZE + 1] * count:
        above, rows = rows[:-count], rows[-count:]
    elif widths == [GROUP_SIZE] * count:
        above, rows = [], [["", *row] for row in rows]
    else:
        return None
    # A colon shows that the lines were meant as "Title: cards", and that one of them is wrong.
    if len(above) > 1 or any(": " in cell for row in rows for cell in row[:2]):
        return None
    puzzle = Puzzle(tuple(TrueGroup(title, tuple(cards)) for title, *cards in rows))
    notes = left_out_notes([", ".join(row) for row in above])
    return StartingBoard.of(puzzle, (*notes, "Each row was read as one group."))


def answer_of(answer: Puzzle | None, task: str) -> Puzzle:
    """Refuses a board that came without its answer. `task` is such as "A review"."""
    if not answer:
        raise InputError(
            f"{task} needs the puzzle's answer, not only its cards: give four lines such as "
            '"Fish: bass, pike, sole, carp".'
        )
    return answer

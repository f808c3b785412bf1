"""Boards from pasted text and from files."""

# ruff: noqa: RUF009  (`about` makes a dataclass field)

import base64
from dataclasses import dataclass

from oneaway.errors import InputError
from oneaway.files import decode_text
from oneaway.play.views.context import Context
from oneaway.play.views.game import day_name
from oneaway.play.views.messages import about
from oneaway.play.views.position import BoardSource, source_of
from oneaway.play.wording import listed
from oneaway.puzzle.board_files import read_boards
from oneaway.puzzle.readers import MAX_FILE_BYTES
from oneaway.puzzle.starting_board import StartingBoard


@dataclass(frozen=True)
class TextRequest:
    text: str = about("A typed board, or a file of one puzzle in any layout.")


@dataclass(frozen=True)
class ReadRequest:
    text: str = about("A typed board, or puzzles in any layout.", "")
    file: str | None = about("In place of text: a file's bytes, as base64.", None)
    number: int | None = about("Which of several puzzles, counted from 1.", None)


@dataclass(frozen=True)
class ReadResponse:
    """A board to start, or else what the player must settle first."""

    board: BoardSource | None = None
    notes: list[str] = about("What was left out or split.", [])
    doubtful: list[str] = about("Cards that may have been misread.", [])
    choices: list[str] = about("The names of several puzzles: ask again with a number.", [])
    to_check: str | None = about("The cards a line each, for the player to check and send again.", None)


def board(context: Context, request: TextRequest) -> BoardSource:
    """Read a pasted board or a file of one puzzle."""
    found = read_boards(request.text, "the text")
    if isinstance(found, list):
        raise InputError(f"There are {len(found)} puzzles in the text; /api/read can pick one.")
    return source_of(found)


def read(context: Context, request: ReadRequest) -> ReadResponse:
    """Read a pasted board or any puzzle file, and say what was left out or is in doubt."""
    if request.file is None:
        found = read_boards(request.text, "the text")
    else:
        found = read_boards(_file_text(request.file), "the file")
    if isinstance(found, list):
        if request.number is None:
            names = [day_name(one.date) if one.date else f"Puzzle {n}" for n, one in enumerate(found, 1)]
            return ReadResponse(choices=names)
        if not 1 <= request.number <= len(found):
            raise InputError(f"The puzzles are numbered 1 to {len(found)}.")
        found = StartingBoard.of(found[request.number - 1])
    if found.split_at_spaces:
        lexicon = context.lexicon  # first, as a browser may have no numpy yet

        from oneaway.play.spelling import maybe_one_card

        if pairs := maybe_one_card(lexicon, found.board.cards):
            note = f"{listed(pairs)} may be one card or two. Check that each line is one card, then start."
            return ReadResponse(notes=[note], to_check="\n".join(found.board.cards))
    return ReadResponse(source_of(found), list(found.notes))


def _file_text(encoded: str) -> str:
    try:
        content = base64.b64decode(encoded, validate=True)
    except ValueError:
        raise InputError("The field file is wrong: it should be base64.") from None
    return decode_text(content, "The file", MAX_FILE_BYTES)

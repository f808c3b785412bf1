"""Boards from any text that a player may hold: bare cards, or a puzzle file with its answers."""

import re

from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import parse_puzzles
from oneaway.puzzle.starting_board import StartingBoard
from oneaway.puzzle.typed_board import holds_typed_answer, left_out_notes, parse_board
from oneaway.puzzle.typed_groups import typed_group

_PUZZLE_LAYOUT = re.compile(r"\A\s*(\[\s*)?\{|^(?=.*\bword\b).*\bgroup[\W_]?name\b", re.I | re.M)
_HEADER_LENGTH = 5000
# How a spreadsheet saves `Fish: bass, pike, …`. On one line alone, it is a card with a colon.
_QUOTED_TITLE = re.compile(r'^"([^":\n]+): ([^"\n]+)",', re.M)


def read_boards(text: str, source: str) -> StartingBoard | list[Puzzle]:
    """The one board in `text`, or its puzzles where there are several to choose from."""
    text = text.removeprefix("\ufeff")
    if len(_QUOTED_TITLE.findall(text[:_HEADER_LENGTH])) > 1:
        text = _QUOTED_TITLE.sub(r'\1: "\2",', text)
    top = text[:_HEADER_LENGTH]
    is_file = _PUZZLE_LAYOUT.search(top)
    if not (is_file or holds_typed_answer(top)):
        return parse_board(text)
    found = parse_puzzles(text, source)
    if len(found.puzzles) > 1:
        return found.puzzles
    others = [] if is_file else [line for line in text.splitlines() if line.strip() and not typed_group(line)]
    notes = [*left_out_notes(others), *(f"Left out: {problem}" for problem in found.problems[:3])]
    return StartingBoard.of(found.puzzles[0], tuple(notes))

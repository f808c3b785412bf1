"""The board and clues, as the commands for players take them."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from oneaway.errors import InputError
from oneaway.files import decode_text, read_text
from oneaway.lexicon.store import Lexicon
from oneaway.play.sources import pick_answer, pick_board
from oneaway.play.spelling import Spelling, maybe_one_card
from oneaway.play.wording import listed
from oneaway.puzzle.clues import make_clues, removed_cards, restore_solved
from oneaway.puzzle.dates import parse_date
from oneaway.puzzle.game import Game
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import MAX_FILE_BYTES
from oneaway.puzzle.samples import example_puzzle
from oneaway.puzzle.starting_board import StartingBoard
from oneaway.puzzle.typed_board import arguments_as_text, board_from_arguments
from oneaway.puzzle.typed_guess import parse_guess

_STANDARD_INPUT = "-"
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".heic", ".bmp", ".avif")

CardsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="CARD", help="16, 12, 8 or 4 cards, or - to read standard input."),
]
PuzzleArgument = Annotated[
    Path | None,
    typer.Argument(
        metavar="FILE", help="Four lines such as `Fish: bass, pike, sole, carp`, or any puzzle file."
    ),
]
FileOption = Annotated[Path | None, typer.Option(help="A typed board, or a puzzle file in any layout.")]
DateOption = Annotated[
    str | None, typer.Option(help="YYYY-MM-DD or today: that day's NYT puzzle, or the one in --file.")
]
ExampleOption = Annotated[int | None, typer.Option(help="One of the sample puzzles, counted from 1.")]
NumberOption = Annotated[int | None, typer.Option(help="Which puzzle in --file, counted from 1.")]
CorrectOption = Annotated[list[str] | None, typer.Option(help='A solved group: "A, B, C, D".')]
OneAwayOption = Annotated[list[str] | None, typer.Option(help="A guess that was one away.")]
WrongOption = Annotated[list[str] | None, typer.Option(help="A guess that was wrong, and not one away.")]
BlindOption = Annotated[
    bool, typer.Option("--blind", help="Take hints from the solver, even if the answer is known.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def read_start(
    cards: Sequence[str] | None,
    file: Path | None,
    date: str | None,
    example: int | None,
    number: int | None,
    pick: Callable[..., StartingBoard] = pick_board,
) -> StartingBoard:
    """The board, with its answer where that comes with it. Standard error says how it was read."""
    cards = list(cards or ())
    piped = cards == [_STANDARD_INPUT] or (not cards and str(file) == _STANDARD_INPUT)
    sources = [bool(cards), file is not None, example is not None, bool(date) and not (file or piped)]
    if sum(sources) != 1:
        verb = "Give the board in one way only" if any(sources) else "Give a board"
        raise InputError(f"{verb}: its cards, --file, --date, --example, or - for standard input.")
    if number is not None and not (file or piped):
        raise InputError("--number picks a puzzle from a file; for a sample puzzle, use --example.")
    day = parse_date(date) if date else None
    if example is not None:
        return StartingBoard.of(example_puzzle(example))
    if piped:
        text = decode_text(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input", MAX_FILE_BYTES)
        return announced(pick(text, "standard input", day, number))
    if file is not None:
        _refuse_picture(file)
        return announced(pick(read_text(file, MAX_FILE_BYTES), str(file), day, number))
    if day:
        from oneaway.puzzle.archive import fetch_puzzle

        return StartingBoard.of(fetch_puzzle(day))
    if len(cards) == 1 and len(cards[0]) < 200 and Path(cards[0]).is_file():
        _refuse_picture(Path(cards[0]))
        raise InputError(f"{cards[0]} is a file; give it as --file {cards[0]}.")
    typed = arguments_as_text(cards)
    return announced(board_from_arguments(cards) if typed is None else pick(typed, "the text"))


def read_answer(
    argument: Path | None, file: Path | None, date: str | None, example: int | None, number: int | None
) -> Puzzle | None:
    """For commands whose argument is a file, and not cards."""
    if (argument and file) or not (argument or file or date or example is not None):
        raise InputError("Give one puzzle: a file, --date, --example, or - for standard input.")
    return read_start(None, argument or file, date, example, number, pick_answer).answer


def announced(start: StartingBoard) -> StartingBoard:
    """Tell the player what was left out or split."""
    notes = list(start.notes)
    if start.split_at_spaces and (pairs := maybe_one_card(Lexicon(), start.board.cards)):
        notes.append(
            f"Read as two cards: {listed(pairs)}. If that is one card, put commas between the cards."
        )
    for note in notes:
        print(note, file=sys.stderr)
    return start


def _refuse_picture(file: Path) -> None:
    if file.suffix.lower() in _PICTURES:
        raise InputError(f"{file} is a picture. To read a screenshot, run `oneaway serve` and open it there.")


def read_game(
    start: StartingBoard,
    correct: Sequence[str] | None,
    one_away: Sequence[str] | None,
    wrong: Sequence[str] | None,
    mistakes: int | None = None,
) -> Game:
    """The game so far, on a board with any solved groups that were left off put back."""
    board = start.board
    solved = [*start.solved, *(parse_guess(text, board) for text in correct or ())]
    whole = restore_solved(board, make_clues(solved))
    clues = make_clues(
        solved, *([parse_guess(text, whole) for text in texts or ()] for texts in (one_away, wrong))
    )
    restore_solved(whole, clues)
    if removed := removed_cards(board, clues):
        print(f"Not on the board, so taken as already solved: {listed(removed)}.", file=sys.stderr)
    return Game.joined(whole, clues, start.mistakes if mistakes is None else mistakes)


def warn_of_unknown_cards(spelling: Spelling | None) -> None:
    if spelling:
        print(spelling.text, file=sys.stderr, flush=True)

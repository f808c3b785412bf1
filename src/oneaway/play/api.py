"""`oneaway.hint`, `oneaway.red_herrings`, `oneaway.difficulty`, `oneaway.review` and `oneaway.check`.

Each takes a board as a list of cards, a dict of titles and their cards, a file's path or text, or a `Puzzle`;
or else `date=` or `example=`. Other keywords are the commands' options, such as `one_away` and `solver`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from oneaway.api import chosen_solver
from oneaway.errors import InputError
from oneaway.files import read_text
from oneaway.play import check as checking
from oneaway.play import difficulty as rating
from oneaway.play import red_herrings as herrings
from oneaway.play import review as reviewing
from oneaway.play.adviser import Adviser
from oneaway.play.hints import Hint, Wish, hint_for
from oneaway.play.session import Session
from oneaway.play.sources import answer_of, pick_answer, pick_board, puzzle_of
from oneaway.puzzle.archive import fetch_puzzle
from oneaway.puzzle.board import Board
from oneaway.puzzle.clues import make_clues, restore_solved
from oneaway.puzzle.dates import parse_date
from oneaway.puzzle.game import Game
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import MAX_FILE_BYTES
from oneaway.puzzle.samples import example_puzzle
from oneaway.puzzle.starting_board import StartingBoard
from oneaway.puzzle.typed_guess import parse_guess

Source = Puzzle | Mapping[str, Sequence[str]] | Path | str | Iterable[str] | None
Picker = Callable[..., StartingBoard]
Guesses = Iterable[Sequence[str]]


def hint(
    board: Source = None,
    *,
    level: int = 1,
    colour: str | None = None,
    color: str | None = None,
    card: str | None = None,
    group: int | None = None,
    **options: Any,
) -> Hint:
    """The hints up to `level` for one group: by default the surest, or the easiest of a known answer."""
    wish = Wish(colour or color, card, group)
    adviser, session = _open(board, **options)
    return hint_for(adviser.belief(session), session, level, wish)


def red_herrings(board: Source = None, **options: Any) -> herrings.RedHerrings:
    """Cards that fit two groups, and a tempting group that is in no likely answer."""
    return herrings.red_herrings(*_open(board, **options))


def difficulty(board: Source = None, **options: Any) -> rating.Difficulty | None:
    """How hard the board looks; None from a solver that states no probabilities."""
    return rating.difficulty(*_open(board, **options))


def review(
    puzzle: Source = None, guesses: Guesses = (), *, guess: Guesses = (), **options: Any
) -> reviewing.Review:
    """Go over a game's guesses, in the order made. Each is four cards, as a list or as one string."""
    adviser, session = _open(puzzle, pick_answer, **options)
    answer_of(session.answer, "A review")
    made = [parse_guess(one, session.board) if isinstance(one, str) else one for one in (*guesses, *guess)]
    return reviewing.review(adviser, session.after((one, None) for one in made), len(session.clues))


def check(puzzle: Source = None, **options: Any) -> checking.Check:
    """Look for other answers, cards that fit two groups and unknown cards in a puzzle that you wrote."""
    adviser, session = _open(puzzle, pick_answer, **options)
    return checking.check(adviser, answer_of(session.answer, "A check"))


def _open(
    board: Source,
    pick: Picker = pick_board,
    /,
    *,
    file: str | Path | None = None,
    date: object = None,
    example: int | None = None,
    number: int | None = None,
    correct: Guesses = (),
    one_away: Guesses = (),
    wrong: Guesses = (),
    blind: bool = False,
    **solver_options: Any,
) -> tuple[Adviser, Session]:
    if sum(source is not None for source in (board, file, example)) > 1:
        raise InputError("Give the board in one way only.")
    start = _start(Path(file) if file else board, pick, date, example, number)
    clues = make_clues([*start.solved, *correct], one_away, wrong)
    session = Session(Game(restore_solved(start.board, clues), clues), None if blind else start.answer)
    return Adviser(chosen_solver(**solver_options)), session


def _start(
    board: Source, pick: Picker, date: object, example: int | None, number: int | None
) -> StartingBoard:
    day = parse_date(str(date)) if date else None
    match board:
        case None if example is not None:
            return StartingBoard.of(example_puzzle(example))
        case None if day:
            return StartingBoard.of(fetch_puzzle(day))
        case None:
            raise InputError("Give a board: its cards, its groups, a file, a date or an example's number.")
        case Puzzle():
            return StartingBoard.of(board)
        case Mapping():
            return StartingBoard.of(puzzle_of(board))
        case str() if "\n" in board.strip() or board.count(",") >= 3:
            return pick(board, "the text", day, number)
        case str() | Path():
            return pick(read_text(Path(board), MAX_FILE_BYTES), str(board), day, number)
    return StartingBoard(Board(board))

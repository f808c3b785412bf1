"""`oneaway review`."""

from typing import Annotated

import typer

from oneaway.cli import board_input
from oneaway.cli.play_output import show_json, show_report
from oneaway.cli.solver_options import with_solver_options
from oneaway.play import review as reviewing
from oneaway.play.adviser import Adviser
from oneaway.play.session import Session
from oneaway.play.sources import answer_of
from oneaway.puzzle.game import Game
from oneaway.puzzle.typed_guess import parse_guess
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver


@with_solver_options
def review(
    puzzle: board_input.PuzzleArgument = None,
    file: board_input.FileOption = None,
    date: board_input.DateOption = None,
    example: board_input.ExampleOption = None,
    number: board_input.NumberOption = None,
    guess: Annotated[
        list[str] | None, typer.Option(help='One for each guess, in the order made: "A, B, C, D".')
    ] = None,
    as_json: board_input.JsonOption = False,
    *,
    options: SolverOptions,
) -> None:
    """Go over your guesses after a game, and see the answer explained."""
    answer = answer_of(board_input.read_answer(puzzle, file, date, example, number), "A review")
    board = answer.board()
    session = Session(Game(board), answer).after((parse_guess(text, board), None) for text in guess or ())
    found = reviewing.review(Adviser(make_solver(options)), session)
    if as_json:
        show_json(found)
    else:
        show_report(found.report)

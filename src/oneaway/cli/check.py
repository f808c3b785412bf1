"""`oneaway check`."""

from oneaway.cli import board_input
from oneaway.cli.play_output import show_json, show_report
from oneaway.cli.solver_options import with_solver_options
from oneaway.play import check as checking
from oneaway.play.adviser import Adviser
from oneaway.play.sources import answer_of
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver


@with_solver_options
def check(
    puzzle: board_input.PuzzleArgument = None,
    file: board_input.FileOption = None,
    date: board_input.DateOption = None,
    example: board_input.ExampleOption = None,
    number: board_input.NumberOption = None,
    as_json: board_input.JsonOption = False,
    *,
    options: SolverOptions,
) -> None:
    """Test a puzzle that you wrote: other answers, cards that fit two groups, and the order of difficulty."""
    answer = answer_of(board_input.read_answer(puzzle, file, date, example, number), "A check")
    found = checking.check(Adviser(make_solver(options)), answer)
    if as_json:
        show_json(found)
    else:
        show_report(found.report)

"""`oneaway play`."""

from typing import Annotated

import typer

from oneaway.cli import board_input
from oneaway.cli.solver_options import with_solver_options
from oneaway.errors import InputError
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver


@with_solver_options
def play(
    cards: board_input.CardsArgument = None,
    file: board_input.FileOption = None,
    date: board_input.DateOption = None,
    example: board_input.ExampleOption = None,
    number: board_input.NumberOption = None,
    correct: board_input.CorrectOption = None,
    one_away: board_input.OneAwayOption = None,
    wrong: board_input.WrongOption = None,
    mistakes: Annotated[
        int | None, typer.Option(help="How many you have made so far, if you join half-way.")
    ] = None,
    assist: Annotated[
        bool, typer.Option("--assist", help="Have the solver propose guesses, even if the answer is known.")
    ] = False,
    blind: board_input.BlindOption = False,
    *,
    options: SolverOptions,
) -> None:
    """Play a puzzle with hints on request or, given only cards, be guided through a game elsewhere."""
    from oneaway.cli.play_terminal import AssistedGame, OwnGame, ask_for_board
    from oneaway.play.adviser import Adviser
    from oneaway.play.session import Session

    if cards == ["-"] or str(file) == "-":
        raise InputError("play reads your moves from standard input, so give the board another way.")
    adviser = Adviser(make_solver(options))
    named = cards or file or date or example is not None
    start = board_input.read_start(cards, file, date, example, number) if named else ask_for_board()
    game = board_input.read_game(start, correct, one_away, wrong, mistakes)
    if start.answer and not assist:
        OwnGame(Session(game, start.answer), adviser, blind).run()
    else:
        board_input.warn_of_unknown_cards(adviser.spelling(game))
        AssistedGame(Session(game, None if blind else start.answer), adviser, blind).run()

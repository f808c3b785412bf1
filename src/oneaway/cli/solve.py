"""`oneaway solve`."""

import json
from typing import Annotated

import typer

from oneaway.cli import board_input
from oneaway.cli.play_output import show_groups
from oneaway.cli.solver_options import with_solver_options
from oneaway.play.adviser import Adviser
from oneaway.play.difficulty import difficulty
from oneaway.play.red_herrings import tempting_group
from oneaway.play.session import Session
from oneaway.play.wording import listed, percent
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver
from oneaway.solvers.solution import Solution


@with_solver_options
def solve(
    cards: board_input.CardsArgument = None,
    file: board_input.FileOption = None,
    date: board_input.DateOption = None,
    example: board_input.ExampleOption = None,
    number: board_input.NumberOption = None,
    correct: board_input.CorrectOption = None,
    one_away: board_input.OneAwayOption = None,
    wrong: board_input.WrongOption = None,
    alternatives: Annotated[int, typer.Option(help="Also show this many next-best answers.")] = 0,
    as_json: board_input.JsonOption = False,
    *,
    options: SolverOptions,
) -> None:
    """Group the cards, and say how likely each group is and what to guess next."""
    start = board_input.read_start(cards, file, date, example, number)
    game, adviser = board_input.read_game(start, correct, one_away, wrong), Adviser(make_solver(options))
    solution = adviser.solution(game.board, game.clues, alternatives)
    if as_json:
        print(json.dumps(solution.as_json()))
    elif solution.groups:
        board_input.warn_of_unknown_cards(adviser.spelling(game))
        show_groups(solution.groups)
        _show_remarks(adviser, Session(game))
        _show_options(solution)
    else:
        print("Every group is solved." if game.won else "The solver gave no answer that can be used.")
    if alternatives and not solution.alternatives:
        typer.echo("The solver has no other answer that fits the clues.", err=True)


def _show_options(solution: Solution) -> None:
    if solution.next_guess:
        typer.echo(f"\nNext guess: {typer.style(listed(solution.next_guess), bold=True)}")
    answer = [set(group.words) for group in solution.groups]
    for number, other in enumerate(solution.alternatives, 1):
        odds = "" if other.probability is None else f" ({percent(other.probability)} that all of it is right)"
        print(f"\nAlternative {number}{odds} has instead:")
        for words in other.groups:
            if set(words) not in answer:
                print(f"      {listed(words)}")


def _show_remarks(adviser: Adviser, session: Session) -> None:
    if not (rated := difficulty(adviser, session)):
        return
    print(f"\n{rated.text}")
    if tempting := tempting_group(adviser, session, adviser.belief(session)):
        print(f"Tempting, but in no likely answer: {listed(tempting)}")

"""`oneaway hint`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer

from oneaway.cli import board_input
from oneaway.cli.solver_options import with_solver_options
from oneaway.errors import InputError
from oneaway.play.advice import odd_cards, rate_guess
from oneaway.play.adviser import Adviser
from oneaway.play.difficulty import difficulty
from oneaway.play.explanation import evidence_lines
from oneaway.play.hints import ANY_GROUP, LAST_LEVEL, Wish, check_level, hint_for
from oneaway.play.red_herrings import red_herrings
from oneaway.play.session import Session
from oneaway.puzzle.typed_guess import parse_guess
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver


@with_solver_options
def hint(
    cards: board_input.CardsArgument = None,
    file: board_input.FileOption = None,
    date: board_input.DateOption = None,
    example: board_input.ExampleOption = None,
    number: board_input.NumberOption = None,
    correct: board_input.CorrectOption = None,
    one_away: board_input.OneAwayOption = None,
    wrong: board_input.WrongOption = None,
    level: Annotated[
        int | None,
        typer.Option(help="1 a nudge (default), 2 the theme, 3 two cards, 4 three, 5 the group."),
    ] = None,
    colour: Annotated[
        str | None,
        typer.Option("--colour", "--color", help="Hint at the yellow, green, blue or purple group."),
    ] = None,
    card: Annotated[str | None, typer.Option(help="Hint at the group that holds this card.")] = None,
    group: Annotated[
        int | None, typer.Option(help="Hint at another group: 2 is the second surest, or second easiest.")
    ] = None,
    herrings: Annotated[
        bool, typer.Option("--red-herrings", "--red-herring", help="Warn of traps, without solving anything.")
    ] = False,
    how_hard: Annotated[bool, typer.Option("--difficulty", help="Say how hard the board looks.")] = False,
    rate: Annotated[str | None, typer.Option(help='Rate a guess before you make it: "A, B, C, D".')] = None,
    odd: Annotated[bool, typer.Option("--odd", help="Name the odd card of each --one-away guess.")] = False,
    blind: board_input.BlindOption = False,
    as_json: board_input.JsonOption = False,
    *,
    options: SolverOptions,
) -> None:
    """Get a nudge without the answer, one step at a time."""
    wish = Wish(colour, card, group)
    if level is not None:
        check_level(level)
    elif wish != ANY_GROUP or not (rate is not None or odd or herrings or how_hard):
        level = 1
    start = board_input.read_start(cards, file, date, example, number)
    session = Session(board_input.read_game(start, correct, one_away, wrong), None if blind else start.answer)
    if session.game.won:
        raise InputError("Every group is solved, so there is nothing to hint at.")
    if odd and not session.game.open_one_aways:
        raise InputError("--odd needs a --one-away guess whose group is not solved yet.")
    guess = None if rate is None else session.game.in_play(parse_guess(rate, session.board))

    adviser = Adviser(make_solver(options))
    belief = adviser.belief(session)
    spelling = None if session.answer else adviser.spelling(session.game)
    fields: dict[str, Any] = {"unknown": spelling.unknown if spelling else []}
    if not as_json:
        board_input.warn_of_unknown_cards(spelling)
    lines = []
    if level:
        nudge = hint_for(belief, session, level, wish)
        level = nudge.level
        fields |= asdict(nudge)
        first = level - len(nudge.steps) + 1
        lines += [nudge.about, *(f"  {number}. {step}" for number, step in enumerate(nudge.steps, first))]
        lines += [f"     {line}" for line in evidence_lines(nudge.reasons)]
    if herrings:
        traps = red_herrings(adviser, session)
        fields["red_herrings"] = asdict(traps)
        lines += traps.lines
    if how_hard:
        rated = difficulty(adviser, session)
        fields["difficulty"] = rated and asdict(rated)
        lines.append(rated.text if rated else "This solver cannot say how hard the board is.")
    if guess:
        rating = rate_guess(belief, session.game, guess)
        fields["rating"] = asdict(rating)
        lines.append(rating.text)
    if odd:
        found = odd_cards(belief, session.game)
        fields["odd_cards"] = [asdict(card) for card in found]
        lines += [card.text for card in found]
    print(json.dumps(fields) if as_json else "\n".join(lines), flush=True)
    if level and level < LAST_LEVEL and not as_json:
        typer.echo(f"For more, add --level {level + 1}.", err=True)

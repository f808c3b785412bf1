"""The game under the rules."""

# ruff: noqa: RUF009  (`about` makes a dataclass field)

import datetime
from dataclasses import dataclass

from oneaway.play.session import Session
from oneaway.play.share import GameResult, result, shade, summary
from oneaway.play.views.context import Context
from oneaway.play.views.messages import about
from oneaway.play.views.position import Guess, Position, session_at
from oneaway.play.wording import listed
from oneaway.puzzle.board import printable
from oneaway.puzzle.clues import Reply
from oneaway.puzzle.puzzle import COLOURS, TrueGroup


@dataclass(frozen=True)
class ShownGroup:
    cards: list[str]
    text: str = about("The cards as one line.")
    title: str = about("Empty where it is not known.")
    colour: str | None = about("Its name, where the puzzle has levels.")
    shade: int = about("Which of the four colours to draw it in.")


@dataclass(frozen=True)
class ShownGuess:
    text: str
    reply: Reply
    earlier: bool = about("Whether it was made before the player joined.")


@dataclass(frozen=True, kw_only=True)
class GameResponse:
    name: str = about("The puzzle's date or example number; may be empty.")
    known: bool = about("Whether the answer is known.")
    remaining: list[str]
    found: list[ShownGroup]
    missed: list[ShownGroup] = about("Empty until a game with a known answer is lost.")
    guesses: list[Guess] = about("The request's guesses, each with its reply.")
    history: list[ShownGuess]
    mistakes_left: int
    mistakes_known: bool = about("False for a half-played board with no earlier_mistakes.")
    open_one_away: bool = about("Whether a guess at an unsolved group was one away.")
    won: bool
    over: bool
    result: GameResult | None = about("Once the game is over.")


def game(context: Context, request: Position) -> GameResponse:
    """Apply the rules to a list of guesses. Unsolved groups stay hidden until the game is over."""
    session = session_at(context, request)
    game, answer = session.game, session.answer
    earlier = len(game.clues) - len(request.guesses)
    example = request.board.example
    ending = result(game, answer) if answer else GameResult(summary(game), "", [])
    return GameResponse(
        name=day_name(answer.date) if answer and answer.date else f"Example {example}" if example else "",
        known=answer is not None,
        remaining=list(game.remaining),
        found=_shown(session, session.found),
        missed=_shown(session, session.missing if game.over else []),
        guesses=[Guess(list(clue.cards), clue.reply) for clue in game.clues[earlier:]],
        history=[ShownGuess(listed(c.cards), c.reply, at < earlier) for at, c in enumerate(game.clues)],
        mistakes_left=game.mistakes_left,
        mistakes_known=game.other_mistakes is not None,
        open_one_away=bool(game.open_one_aways),
        won=game.won,
        over=game.over,
        result=ending if game.over else None,
    )


def day_name(date: datetime.date) -> str:
    return f"{date:%a} {date.day} {date:%b %Y}"


def _shown(session: Session, groups: list[TrueGroup]) -> list[ShownGroup]:
    return [
        ShownGroup(
            cards=list(group.cards),
            text=listed(group.cards),
            title=printable(group.title),
            colour=None if group.level is None else COLOURS[group.level],
            shade=shade(session.answer, group) if session.answer else place,
        )
        for place, group in enumerate(groups)
    ]

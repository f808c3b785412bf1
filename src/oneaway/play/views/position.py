"""A board and its guesses, as requests and links hold them."""

# ruff: noqa: RUF009  (`about` makes a dataclass field)

from dataclasses import dataclass

from oneaway.errors import InputError
from oneaway.play.session import Session
from oneaway.play.views.context import Context
from oneaway.play.views.messages import about
from oneaway.puzzle.board import Board, printable
from oneaway.puzzle.clues import MAX_CLUES, Clue, Reply, restore_solved
from oneaway.puzzle.dates import parse_date
from oneaway.puzzle.game import MISTAKES_ALLOWED, Game
from oneaway.puzzle.puzzle import COLOURS, Puzzle, TrueGroup
from oneaway.puzzle.samples import example_puzzle
from oneaway.puzzle.starting_board import StartingBoard

_MAX_TITLE = 200


@dataclass(frozen=True, kw_only=True)
class AnswerGroup:
    title: str = about("Its theme.", "", max_length=_MAX_TITLE)
    cards: list[str]
    level: int | None = about("0 is yellow, and 3 purple.", None, ge=0, le=len(COLOURS) - 1)


@dataclass(frozen=True)
class Guess:
    cards: list[str]
    reply: Reply | None = about("May be left out where the answer is known.", None)


@dataclass(frozen=True)
class BoardSource:
    """One of cards, answer, date and example; and what happened before the player joined."""

    cards: list[str] | None = about("A board whose answer is not known.", None)
    answer: list[AnswerGroup] | None = about("A puzzle's four groups.", None)
    date: str | None = about("YYYY-MM-DD: that day's NYT puzzle, or the answer's date.", None, max_length=40)
    example: int | None = about("A sample puzzle, counted from 1.", None)
    earlier_guesses: list[Guess] | None = about(
        "In any order. They may name cards that are gone.", None, max_length=MAX_CLUES
    )
    earlier_mistakes: int | None = about(
        "How many, with any among earlier_guesses.", None, ge=0, le=MISTAKES_ALLOWED - 1
    )


@dataclass(frozen=True)
class Position:
    board: BoardSource
    guesses: list[Guess] = about("In the order made.", [], max_length=MAX_CLUES)


def source_of(start: StartingBoard) -> BoardSource:
    if puzzle := start.answer:
        groups = [
            AnswerGroup(title=printable(group.title)[:_MAX_TITLE], cards=list(group.cards), level=group.level)
            for group in puzzle.groups
        ]
        return BoardSource(answer=groups, date=puzzle.date.isoformat() if puzzle.date else None)
    return BoardSource(
        cards=list(start.board.cards),
        earlier_guesses=[Guess(list(cards), Reply.CORRECT) for cards in start.solved] or None,
        earlier_mistakes=start.mistakes,
    )


def _load(context: Context, source: BoardSource) -> StartingBoard:
    match source.cards, source.answer, source.date, source.example:
        case list(cards), None, None, None:
            return StartingBoard(Board(cards))
        case None, list(groups), date, None:
            true_groups = tuple(TrueGroup(group.title, tuple(group.cards), group.level) for group in groups)
            return StartingBoard.of(Puzzle(true_groups, parse_date(date) if date else None))
        case None, None, str(date), None:
            return StartingBoard.of(context.puzzle_of(parse_date(date)))
        case None, None, None, int(number):
            return StartingBoard.of(example_puzzle(number))
    raise InputError("A board is given by exactly one of cards, answer, date and example.")


def session_at(context: Context, position: Position) -> Session:
    """The game after the position's guesses, if the rules allow them."""
    source = position.board
    start = _load(context, source)
    earlier: dict[frozenset[str], Clue] = {}
    for guess in source.earlier_guesses or ():
        if not guess.reply:
            raise InputError("An earlier guess needs its reply.")
        clue = Clue(tuple(guess.cards), guess.reply)
        if earlier.setdefault(clue.keys, clue) is not clue:
            raise InputError(f"{', '.join(clue.cards)} was guessed already.")
    clues = list(earlier.values())
    board = restore_solved(start.board, clues)
    game = Game.joined(board, clues, source.earlier_mistakes)
    return Session(game, start.answer).after((guess.cards, guess.reply) for guess in position.guesses)

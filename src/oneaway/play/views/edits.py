"""Changes to a game in play that keep its guesses."""

from dataclasses import dataclass, replace
from typing import TypeVar

from oneaway.errors import InputError
from oneaway.play.views.context import Context
from oneaway.play.views.messages import about
from oneaway.play.views.position import AnswerGroup, Guess, Position, session_at
from oneaway.puzzle.board import card_key, check_card
from oneaway.puzzle.clues import Reply
from oneaway.puzzle.typed_guess import parse_guess

Holder = TypeVar("Holder", Guess, AnswerGroup)


@dataclass(frozen=True, kw_only=True)
class RespellRequest(Position):
    card: str
    spelling: str = about("What the card should say.")


@dataclass(frozen=True, kw_only=True)
class EarlierGuessRequest(Position):
    text: str = about("Four cards, as typed.")
    reply: Reply


def respell(context: Context, request: RespellRequest) -> Position:
    """Correct one card, on the board and in every guess."""
    source = request.board
    if not (source.cards or source.answer):
        raise InputError("Only the cards of a board that you gave can be changed.")
    if session_at(context, request).board.position(request.card) is None:
        raise InputError(f"{request.card} is not on the board.")
    check_card(request.spelling, "The card")

    def mended(cards: list[str]) -> list[str]:
        return [request.spelling if card_key(card) == card_key(request.card) else card for card in cards]

    def all_mended(holders: list[Holder]) -> list[Holder]:
        return [replace(holder, cards=mended(holder.cards)) for holder in holders]

    board = replace(
        source,
        cards=source.cards and mended(source.cards),
        answer=source.answer and all_mended(source.answer),
        earlier_guesses=source.earlier_guesses and all_mended(source.earlier_guesses),
    )
    return _checked(context, Position(board, all_mended(request.guesses)))


def earlier_guess(context: Context, request: EarlierGuessRequest) -> Position:
    """Add a guess that the player made before joining."""
    guess = Guess(list(parse_guess(request.text, session_at(context, request).board)), request.reply)
    board = replace(request.board, earlier_guesses=[*(request.board.earlier_guesses or ()), guess])
    return _checked(context, Position(board, request.guesses))


def _checked(context: Context, position: Position) -> Position:
    session_at(context, position)
    return position

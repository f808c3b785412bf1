"""The review of a game, and the check of a puzzle."""

# ruff: noqa: RUF009  (`about` makes a dataclass field)

from dataclasses import dataclass

from oneaway.play import check as checking
from oneaway.play import review as reviewing
from oneaway.play.sources import answer_of, pick_answer
from oneaway.play.views.boards import TextRequest
from oneaway.play.views.context import Context
from oneaway.play.views.messages import about
from oneaway.play.views.position import BoardSource, Position, session_at, source_of


@dataclass(frozen=True)
class CheckResponse:
    check: checking.Check
    board: BoardSource = about("The puzzle, for a link to play it.")
    notes: list[str] = about("What was left out of the text.")


def review(context: Context, request: Position) -> reviewing.Review:
    """Go over a game's guesses. This gives the answer away, where it is known."""
    session = session_at(context, request)
    return reviewing.review(context.adviser, session, len(session.clues) - len(request.guesses))


def check(context: Context, request: TextRequest) -> CheckResponse:
    """Test a puzzle that someone wrote."""
    start = pick_answer(request.text, "the text")
    answer = answer_of(start.answer, "A check")
    return CheckResponse(checking.check(context.adviser, answer), source_of(start), list(start.notes))

"""What the solver says."""

# ruff: noqa: RUF009  (`about` makes a dataclass field)

from dataclasses import dataclass, replace
from typing import Any, Literal

from oneaway.errors import InputError
from oneaway.play.advice import OddCard, Rating, odd_cards, outlook, rate_guess
from oneaway.play.difficulty import Difficulty, difficulty
from oneaway.play.explanation import ExplainedGroup, evidence_lines
from oneaway.play.hint_progress import HintProgress, SeenHint, continue_hints
from oneaway.play.hints import ANY_GROUP, LAST_LEVEL, Hint, Wish, hint_for
from oneaway.play.red_herrings import RedHerrings, red_herrings
from oneaway.play.session import Session
from oneaway.play.share import GameResult
from oneaway.play.spelling import Spelling
from oneaway.play.views.context import Context
from oneaway.play.views.messages import about
from oneaway.play.views.position import Position, session_at
from oneaway.play.wording import listed, percent
from oneaway.puzzle.board import MAX_CARD_LENGTH, Board
from oneaway.puzzle.clues import make_clues, restore_solved
from oneaway.solvers.base import MAX_ALTERNATIVES

_GUESSES = "Guesses that got this reply, four cards each."


@dataclass(frozen=True)
class SolveRequest:
    cards: list[str] = about("16, 12, 8 or 4 different cards.")
    correct: list[list[str]] = about(_GUESSES, [])
    one_away: list[list[str]] = about(_GUESSES, [])
    wrong: list[list[str]] = about(_GUESSES, [])
    alternatives: int = about("Next-best answers to add.", 0, ge=0, le=MAX_ALTERNATIVES)


@dataclass(frozen=True)
class AdviceRequest(Position):
    blind: bool = about("Use the solver even if the answer is known.", False)
    hint: int = about("The level of hint for one group, or 0 for none.", 0, ge=0, le=LAST_LEVEL)
    hints_seen: list[SeenHint] = about("As an earlier response's hints gave them.", [])
    next_hint: bool = about("Go one hint further than hints_seen.", False)
    colour: str | None = about("Hint at the group of this colour.", None, max_length=20)
    card: str | None = about("Hint at the group that holds this card.", None, max_length=MAX_CARD_LENGTH)
    another: bool = about("Turn from the group of hints_seen to the next.", False)
    herrings: bool = about("Warn of red herrings.", False)
    rate: list[str] | None = about("A guess to rate.", None)
    odd: bool = about("Name the odd card of each open one-away guess.", False)
    show: list[Literal["outlook", "next_guess", "groups", "colours", "spelling"]] = about(
        "What the solver thinks. `colours` is `groups` with guessed colours, and the difficulty.", []
    )


@dataclass(frozen=True)
class SolverGroup:
    words: list[str]
    text: str
    chance: str | None
    theme: str | None
    evidence: list[str] = about("Why its cards fit, and which others would.", [])
    colour: str | None = about("A guess.", None)


@dataclass
class AdviceResponse:
    """Only what was asked for; the rest is null, as all of it is once the game is won."""

    hint: Hint | None = None
    hints: HintProgress | None = None
    rating: Rating | None = None
    odd_cards: list[OddCard] | None = None
    spelling: Spelling | None = None
    red_herrings: RedHerrings | None = None
    difficulty: Difficulty | None = None
    outlook: str | None = None
    next_guess: SolverGroup | None = None
    groups: list[SolverGroup] | None = None


def solve(context: Context, request: SolveRequest) -> dict[str, Any]:
    """Group the cards. The response is what "oneaway solve --json" prints."""
    board, clues = Board(request.cards), make_clues(request.correct, request.one_away, request.wrong)
    return context.adviser.solution(restore_solved(board, clues), clues, request.alternatives).as_json()


def advice(context: Context, request: AdviceRequest) -> AdviceResponse:
    """Hints, ratings and the solver's view for a game in progress."""
    session, adviser, response = session_at(context, request), context.adviser, AdviceResponse()
    if session.game.won:
        return response
    wish = Wish(request.colour, request.card)
    if request.hint:
        response.hint = hint_for(adviser.belief(session, request.blind), session, request.hint, wish)
    if request.hints_seen or request.next_hint:
        belief, more = adviser.belief(session, request.blind), request.next_hint
        turn = (wish, request.another) if more else (ANY_GROUP, False)
        response.hints = continue_hints(belief, session, request.hints_seen, more, *turn)
    if request.herrings:
        response.red_herrings = red_herrings(adviser, session, request.blind)
    if request.rate is not None:
        response.rating = rate_guess(adviser.belief(session, request.blind), session.game, request.rate)
    if request.odd:
        response.odd_cards = odd_cards(adviser.belief(session, request.blind), session.game)
    if not request.show:
        return response
    solvers = adviser.belief(session, blind=True)

    def shown(words: list[str]) -> SolverGroup:
        chance = solvers.stated(solvers.chance(words)) if words else None
        return SolverGroup(words, listed(words), None if chance is None else percent(chance), None)

    def explained(group: ExplainedGroup) -> SolverGroup:
        theme, colour = group.theme, group.colour if "colours" in request.show else None
        evidence = evidence_lines(theme.reasons, theme.also_fit)
        return replace(shown(list(group.cards)), theme=theme.text, evidence=evidence, colour=colour)

    if "spelling" in request.show:
        response.spelling = adviser.spelling(session.game)
    if "outlook" in request.show:
        response.outlook = outlook(solvers)
    if "next_guess" in request.show:
        response.next_guess = shown(adviser.next_guess(session))
    if {"groups", "colours"} & set(request.show):
        response.groups = list(map(explained, solvers.groups))
    if "colours" in request.show:
        response.difficulty = difficulty(adviser, Session(session.game))
    return response


def solver_game(context: Context, request: Position) -> GameResult:
    """The solver's own game on a puzzle whose answer is known."""
    puzzle = session_at(context, request).answer
    if not puzzle:
        raise InputError("The solver can play by itself only where the answer is known.")
    return context.adviser.own_result(puzzle)

"""How hard a board is, going by how much trouble it gives the solver."""

import math
from dataclasses import dataclass

from oneaway.play.adviser import Adviser
from oneaway.play.session import Session
from oneaway.play.wording import percent
from oneaway.solvers.base import ScoredReading

# The least chance of the whole answer that earns each rating.
_RATINGS = {"easy": 0.9, "medium": 0.4, "hard": 0.0}


@dataclass(frozen=True)
class Difficulty:
    rating: str
    probability: float  # the solver's, of the whole answer, before any guess
    text: str


def difficulty(adviser: Adviser, session: Session) -> Difficulty | None:
    """Judged on the answer where known, or else on the solver's; None from a solver with no probabilities."""
    reading = adviser.reading(session.board)
    if not (isinstance(reading, ScoredReading) and reading.calibrated):
        return None
    if session.answer:
        groups = [reading.number(group.cards) for group in session.answer.groups]
    else:
        groups = reading.search(session.clues).best().tolist()
    chance = min(1.0, math.exp(reading.scores[groups].sum() - reading.search().log_total))
    rating = next(name for name, least in _RATINGS.items() if chance >= least)
    which = "the true answer" if session.answer or session.game.won else "its answer"
    text = f"This board looks {rating}: before any guess, the solver rates {which} {percent(chance)} likely."
    return Difficulty(rating, chance, text)

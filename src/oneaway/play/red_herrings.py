"""Warnings about cards and groups that are there to mislead. None names a theme or a true group."""

from dataclasses import dataclass

import numpy as np

from oneaway.play.adviser import Adviser
from oneaway.play.belief import Basis, Belief
from oneaway.play.session import Session
from oneaway.play.wording import listed
from oneaway.solvers.base import ScoredReading

_UNLIKELY = 0.05
_CANDIDATES = 3
_MOST_CARDS = 3  # more would start to sort the board


@dataclass(frozen=True)
class RedHerrings:
    source: str
    cards: list[str]  # each also fits the theme of a group that it is not in
    tempting_group: list[str] | None
    lines: list[str]


def red_herrings(adviser: Adviser, session: Session, blind: bool = False) -> RedHerrings:
    belief = adviser.belief(session, blind)
    fifths = {card for group in belief.groups for card in group.theme.also_fit}
    cards = sorted(fifths & set(session.game.remaining))[:_MOST_CARDS]
    tempting = tempting_group(adviser, session, belief)
    lines = [f"Careful with {card}: it seems to fit more than one group." for card in cards]
    if tempting:
        verdict = "they are not one" if belief.basis is Basis.ANSWER else "they are in no likely answer"
        lines.append(f"{listed(tempting)} look like a group, but {verdict}.")
    lines = lines or ["The solver sees no red herring here, though it can miss one."]
    return RedHerrings(belief.source, cards, tempting, lines)


def tempting_group(adviser: Adviser, session: Session, belief: Belief) -> list[str] | None:
    """Four cards in play that all fit a theme and score as well as a real group, yet are in no likely answer.

    Three cards of a real group with a fourth do not count: to name them would nearly solve it.
    """
    reading = adviser.reading(session.board)
    if not isinstance(reading, ScoredReading) or len(belief.groups) < 2:
        return None

    def overlap(cards: tuple[str, ...]) -> np.ndarray:
        return reading.table.overlap(map(reading.board.cards.index, cards))

    real = [reading.number(group.cards) for group in belief.groups]
    allowed = (overlap(session.game.remaining) == 4) & (reading.scores >= reading.scores[real].min())
    for group in belief.groups:
        allowed &= overlap(group.cards) < 3
    tried = [set(clue.cards) for clue in session.clues]
    for number in sorted(np.flatnonzero(allowed).tolist(), key=lambda n: -reading.scores[n])[:_CANDIDATES]:
        cards = reading.words(number)
        if (
            set(cards) not in tried
            and belief.chance(cards) < _UNLIKELY
            and all(reading.theme(number).reasons)
        ):
            return cards
    return None

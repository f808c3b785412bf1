"""How figures and cards are put to a player."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """A part of a report, which the terminal and the page both show as it is."""

    heading: str
    lines: list[str]


def percent(probability: float) -> str:
    """A whole percentage that never rounds a doubt into a certainty."""
    if 0.995 <= probability < 1 - 1e-12:
        return ">99%"
    return "<1%" if 0 < probability <= 0.005 else f"{probability:.0%}"


def listed(cards: Sequence[str]) -> str:
    """Cards in a form that can be pasted back as a clue."""
    return ("; " if any("," in card for card in cards) else ", ").join(cards)

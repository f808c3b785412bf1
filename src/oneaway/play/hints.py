"""Hints that give a group away one step at a time."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from oneaway.errors import InputError, UnavailableError
from oneaway.play.belief import Basis, Belief, Lead
from oneaway.play.titles import is_literal
from oneaway.play.wording import listed, percent
from oneaway.puzzle.board import card_key
from oneaway.puzzle.puzzle import COLOURS
from oneaway.solvers.solution import Link, Theme

LAST_LEVEL = 5

_LINKS = {
    Link.MEANING: "Its cards mean much the same thing.",
    Link.CATEGORY: "Its cards are things of one kind, or have something in common.",
    Link.BLANK: "Its cards all complete the same word or phrase.",
    Link.WORDPLAY: "It is wordplay: look at how the cards are spelt or sound.",
}


@dataclass(frozen=True)
class Hint:
    """Everything up to `level`, and nothing beyond it."""

    level: int
    source: str  # "answer" or "solver"
    probability: float | None  # that the whole group is right
    link: Link | None
    theme: str | None
    words: list[str]
    about: str  # a sentence on which group this is, and how sure
    steps: list[str]  # a sentence a level


def check_level(level: int) -> None:
    if not 1 <= level <= LAST_LEVEL:
        raise InputError(f"A hint's level is from 1 to {LAST_LEVEL}, not {level}.")


def first_lead(belief: Belief) -> Lead:
    if not belief.leads:
        raise UnavailableError("The solver named no group that fits the board and clues, so it has no hint.")
    return belief.leads[0]


def give_hint(belief: Belief, level: int, lead: Lead | None = None, shown: Sequence[str] = ()) -> Hint:
    """The kind of link (1), the theme (2), two cards (3), three (4) and all (5) of `lead`, or the first.

    Cards that were `shown` before come first, so that new clues cannot reveal more of them at one level.
    """
    check_level(level)
    lead, known = lead or first_lead(belief), belief.basis is Basis.ANSWER
    cards = list(dict.fromkeys([*shown, *_order_of_reveal(belief, lead)]))
    theme = lead.theme.text if level == LAST_LEVEL else _without_cards(lead)
    no_theme = "The puzzle gives it no title." if known else "The solver cannot put its theme into words."
    steps = [
        _kind_of_link(lead.theme, known),
        f"The theme {'is' if known else 'may be'}: {theme}" if theme else no_theme,
        f"Two cards belong together: {listed(cards[:2])}{belief.how_likely(belief.chance(cards[:2]))}",
        f"So do three: {listed(cards[:3])}{belief.how_likely(belief.chance(cards[:3]))}",
        f"The group: {listed(cards)}{belief.how_likely(belief.chance(cards))}",
    ]
    return Hint(
        level=level,
        source=belief.source,
        probability=belief.stated(belief.chance(cards)),
        link=lead.theme.link,
        theme=theme if level >= 2 else None,
        words=cards[: level - 1] if level >= 3 else [],
        about=_about(belief, lead),
        steps=steps[:level],
    )


def _kind_of_link(theme: Theme, known: bool) -> str:
    if theme.link:
        return _LINKS[theme.link]
    if not known:
        return "The solver cannot tell what kind of link joins it."
    if is_literal(theme.text or ""):
        return "Its title mentions no wordplay or missing word, so start from what the cards mean."
    return "The puzzle does not say what kind of link joins it."


def _about(belief: Belief, lead: Lead) -> str:
    if belief.basis is Basis.ANSWER:
        easiest = ", the easiest left" if lead == belief.leads[0] else ""
        group = "one group" if lead.level is None else f"the {COLOURS[lead.level]} group{easiest}"
        return f"From the puzzle's answer, so these hints are true. They are for {group}."
    if belief.basis is Basis.OPINION:
        return "From the solver's first group. This solver cannot say how sure it is."
    group = "the solver's surest group" if lead == belief.leads[0] else "one of the solver's groups"
    return f"From {group}, which is {percent(belief.chance(lead.cards))} likely to be right."


def _order_of_reveal(belief: Belief, lead: Lead) -> list[str]:
    """The surest pair, then the surest third. Ties are shuffled: alphabetical order would narrow the rest."""
    cards = sorted(lead.cards, key=card_key)
    random.Random(" ".join(map(card_key, cards))).shuffle(cards)
    trio = max(combinations(cards, 3), key=lambda some: round(belief.chance(some), 9))
    pair = max(combinations(trio, 2), key=lambda some: round(belief.chance(some), 9))
    return list(dict.fromkeys((*pair, *trio, *cards)))


def _without_cards(lead: Lead) -> str | None:
    """The theme with the group's own cards hidden, as later levels give those."""
    theme = lead.theme.text
    for card in sorted(lead.cards, key=len, reverse=True):
        # In a theme, "A" and "IN" are more likely to be grammar than cards.
        if theme and len(card) > 2:
            theme = re.sub(rf"(?<![^\W_]){re.escape(card)}(e?s)?(?![^\W_])", "[…]", theme, flags=re.I)
    return theme

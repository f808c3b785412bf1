"""Hints that give a group away one step at a time."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from oneaway.errors import InputError, UnavailableError
from oneaway.play.belief import Basis, Belief
from oneaway.play.explanation import TRICKS, ExplainedGroup
from oneaway.play.session import Session
from oneaway.play.subjects import subject_of
from oneaway.play.titles import gives_away, nudge_of_title
from oneaway.play.wording import listed, percent
from oneaway.puzzle.board import FULL_BOARD, MAX_CARD_LENGTH, card_key, printable
from oneaway.puzzle.puzzle import COLOURS
from oneaway.puzzle.typed_guess import find_card
from oneaway.solvers.solution import Link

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

    level: int  # above the one asked for, if that had nothing to say
    source: str  # "answer" or "solver"
    probability: float | None  # that the whole group is right
    link: Link | None
    theme: str | None
    words: list[str]
    reasons: list[str | None]  # at the last level, why each of `words` fits
    about: str  # a sentence on which group this is, and how sure
    steps: list[str]  # a sentence for each level that has something to say


@dataclass(frozen=True)
class Wish:
    """Which group the player wants a hint for. With nothing set, the surest or easiest."""

    colour: str | None = None
    card: str | None = None
    group: int | None = None  # counted from 1, surest or easiest first

    def __post_init__(self) -> None:
        if sum(part is not None for part in (self.colour, self.card, self.group)) > 1:
            raise InputError("Ask about a colour, a card or a group's number, but only one of them.")
        if self.colour is not None and card_key(self.colour) not in COLOURS:
            raise InputError(f"The colours are {listed(COLOURS)}; {printable(self.colour)[:40]} is not one.")

    @property
    def level(self) -> int | None:
        return None if self.colour is None else COLOURS.index(card_key(self.colour))


ANY_GROUP = Wish()


def check_level(level: int) -> None:
    if not 1 <= level <= LAST_LEVEL:
        raise InputError(f"A hint's level is from 1 to {LAST_LEVEL}, not {level}.")


def pick_group(belief: Belief, session: Session, wish: Wish) -> tuple[ExplainedGroup, list[str]]:
    """The group that the player asks about, and any card of it that they named."""
    if session.game.won:
        raise InputError("Every group is solved, so there is nothing to hint at.")
    if not belief.groups:
        raise UnavailableError("The solver named no group that fits the board and clues, so it has no hint.")
    if wish.level is not None:
        return _group_of_colour(belief, wish.level), []
    if wish.card is not None:
        card = find_card(wish.card, session.board)
        if card not in session.game.remaining:
            raise InputError(
                f"{printable(wish.card)[:MAX_CARD_LENGTH]} is not among the cards still in play."
            )
        for group in belief.groups:
            if card in group.cards:
                return group, [card]
        raise UnavailableError(f"The solver put {card} in no group, so it has no hint for it.")
    number = 1 if wish.group is None else wish.group
    if not 1 <= number <= len(belief.groups):
        raise InputError(f"Ask for a group from 1 to {len(belief.groups)}, not {number}.")
    return belief.groups[number - 1], []


def _group_of_colour(belief: Belief, level: int) -> ExplainedGroup:
    for group in belief.groups:
        if group.level == level:
            return group
    if belief.groups[0].level is None:
        cause = "needs all 16 cards to" if len(belief.board) < FULL_BOARD else "cannot"
        raise InputError(f"The solver {cause} guess colours. Ask about a card instead.")
    if belief.groups[0].colour_chances is None:
        raise InputError(f"The {COLOURS[level]} group is solved already.")
    # The solver took a solved group for this colour, but the player has seen that group's real one.
    return max(belief.groups, key=lambda group: (group.colour_chances or ())[level])


def hint_for(belief: Belief, session: Session, level: int, wish: Wish = ANY_GROUP) -> Hint:
    group, named = pick_group(belief, session, wish)
    return give_hint(belief, level, group, named, wish)


def give_hint(
    belief: Belief, level: int, group: ExplainedGroup, shown: Sequence[str] = (), wish: Wish = ANY_GROUP
) -> Hint:
    """A nudge (1), the theme (2), two cards (3), three (4) and all (5). An empty level is skipped.

    Cards that were `shown` before come first, so that new clues cannot reveal more of them at one level.
    """
    check_level(level)
    known = belief.basis is Basis.ANSWER
    cards = list(dict.fromkeys([*shown, *_order_of_reveal(belief, group)]))
    theme = group.theme.text if level == LAST_LEVEL else _without_cards(group.theme.text, cards)
    steps = [
        _nudge(belief, group),
        theme and f"The theme {'is' if known else 'may be'}: {theme}",
        f"Two cards belong together: {listed(cards[:2])}{belief.how_likely(belief.chance(cards[:2]))}",
        f"So do three: {listed(cards[:3])}{belief.how_likely(belief.chance(cards[:3]))}",
        f"The group: {listed(cards)}{belief.how_likely(belief.chance(cards))}",
    ]
    while not steps[level - 1]:
        level += 1
    return Hint(
        level=level,
        source=belief.source,
        probability=belief.stated(belief.chance(cards)),
        link=group.theme.link,
        theme=theme if level >= 2 else None,
        words=cards[: level - 1] if level >= 3 else [],
        reasons=[group.reason(card) for card in cards] if level == LAST_LEVEL else [],
        about=_about(belief, group, wish, shown),
        steps=[step for step in steps[:level] if step],
    )


def _nudge(belief: Belief, group: ExplainedGroup) -> str | None:
    """The trick if there is one, or else the subject, or else whatever is known of the link or the title."""
    theme, known = group.theme, belief.basis is Basis.ANSWER
    kind = _LINKS[theme.link] if theme.link else None

    def safe(sentence: str | None) -> str | None:
        spoils = sentence and (
            gives_away(sentence, theme.text or "") or _without_cards(sentence, group.cards) != sentence
        )
        return None if spoils else sentence

    if theme.link in TRICKS or nudge_of_title(theme.text or ""):
        return safe(theme.nudge) or kind
    subject = belief.lexicon and subject_of(belief.lexicon, group.cards, theme.text)
    if subject and safe(subject):
        return f"{kind if theme.link is Link.MEANING else ''} Think about {subject}.".strip()
    words = re.findall(r"[^\W_][\w'’-]*", theme.text or "") if known else []
    if not words:
        return safe(theme.nudge) or kind
    length = "is one word" if len(words) == 1 else f"has {len(words)} words"
    return f"{kind or ''} Its title {length}, and starts with {words[0][0].upper()}.".strip()


def _about(belief: Belief, group: ExplainedGroup, wish: Wish, shown: Sequence[str]) -> str:
    first, known = group == belief.groups[0], belief.basis is Basis.ANSWER
    if wish.card is not None:
        whose = "" if known else "solver's "
        which = f"the {whose}group that holds {listed(shown[-1:])}"
    elif not known:
        rank = "surest" if belief.basis is Basis.PROBABILITIES else "first"
        which = f"the solver's {rank} group" if first else "one of the solver's groups"
    elif group.colour and group.colour_chances is None:
        which = f"the {group.colour} group{', the easiest left' if first else ''}"
    else:
        which = "one group"
    if known:
        about = f"From the puzzle's answer, so the theme and cards are true. These hints are for {which}."
    elif belief.basis is Basis.OPINION:
        about = f"From {which}. This solver cannot say how sure it is."
    else:
        about = f"From {which}, which is {percent(belief.chance(group.cards))} likely to be right."
    if wish.level is None or group.colour_chances is None:
        return about
    chance = percent(group.colour_chances[wish.level])
    condition = "" if known else ", if the solver's groups are right"
    return f"{about} That it is {COLOURS[wish.level]} is a guess: {chance} likely{condition}."


def _order_of_reveal(belief: Belief, group: ExplainedGroup) -> list[str]:
    """The surest pair, then the surest third. Ties are shuffled: alphabetical order would narrow the rest."""
    cards = sorted(group.cards, key=card_key)
    random.Random(" ".join(map(card_key, cards))).shuffle(cards)
    trio = max(combinations(cards, 3), key=lambda some: round(belief.chance(some), 9))
    pair = max(combinations(trio, 2), key=lambda some: round(belief.chance(some), 9))
    return list(dict.fromkeys((*pair, *trio, *cards)))


def _without_cards(text: str | None, cards: Sequence[str]) -> str | None:
    """The text with the group's own cards hidden, as later levels give those."""
    for card in sorted(cards, key=len, reverse=True):
        # In a theme, "A" and "IN" are more likely to be grammar than cards.
        if text and len(card) > 2:
            text = re.sub(rf"(?<![^\W_]){re.escape(card)}(e?s)?(?![^\W_])", "[…]", text, flags=re.I)
    return text

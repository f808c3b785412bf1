"""Groups with all that can be said of them: the theme, why each card fits, and the colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from oneaway.play.titles import filled_blanks, has_plural, is_literal, link_of_title, nudge_of_title
from oneaway.play.wording import Section, listed
from oneaway.puzzle.board import Cards, printable
from oneaway.puzzle.puzzle import COLOURS, TrueGroup
from oneaway.solvers.base import Reading, ScoredReading
from oneaway.solvers.solution import Group, Link, Theme

TRICKS = (Link.WORDPLAY, Link.BLANK)


@dataclass(frozen=True)
class ExplainedGroup:
    cards: Cards
    theme: Theme  # its reasons are in the order of `cards`
    level: int | None = None
    # Yellow to purple, where `level` is the solver's guess and not the puzzle's own.
    colour_chances: tuple[float, ...] | None = None

    @property
    def colour(self) -> str | None:
        return None if self.level is None else COLOURS[self.level]

    @property
    def name(self) -> str:
        return self.theme.text or listed(self.cards)

    def reason(self, card: str) -> str | None:
        return self.theme.reasons[self.cards.index(card)]

    def as_group(self) -> Group:
        theme = self.theme
        return Group(
            list(self.cards), None, theme.text, self.colour, list(theme.reasons), list(theme.also_fit)
        )

    def section(self) -> Section:
        colour = "" if not self.colour else f" ({'probably ' if self.colour_chances else ''}{self.colour})"
        cards = f"{self.theme.text}{colour}: {listed(self.cards)}" if self.theme.text else self.name + colour
        return Section(cards, evidence_lines(self.theme.reasons, self.theme.also_fit))


def evidence_lines(reasons: Sequence[str | None], also_fit: Sequence[str] = ()) -> list[str]:
    """Why the cards fit, and which others would."""
    fifth = f"{listed(also_fit)} also {'fits' if len(also_fit) == 1 else 'fit'}." if also_fit else ""
    return [printable(line) for line in ("; ".join(filter(None, reasons)), fifth) if line]


def explain(reading: Reading, true_groups: Sequence[TrueGroup]) -> list[ExplainedGroup]:
    """Titles and levels come first, and the solver's evidence fills in what they do not say."""
    groups = [
        ExplainedGroup(group.cards, _under_title(group, solvers_theme(reading, group.cards)), group.level)
        for group in true_groups
    ]
    if not isinstance(reading, ScoredReading) or len(groups) < len(COLOURS) or groups[0].level is not None:
        return groups
    numbers = [reading.number(group.cards) for group in groups]
    chances, levels = reading.colours(numbers), reading.likeliest_levels(numbers)
    if chances is None or levels is None:
        return groups
    return [
        replace(group, level=level, colour_chances=tuple(row))
        for group, level, row in zip(groups, levels, chances.tolist(), strict=True)
    ]


def solvers_theme(reading: Reading, cards: Cards) -> Theme:
    """What the solver sees in any four cards, with the reasons in their order."""
    if not isinstance(reading, ScoredReading):
        return Theme()
    theme = reading.theme(number := reading.number(cards))
    reasons = dict(zip(reading.words(number), theme.reasons, strict=True))
    return replace(theme, reasons=tuple(map(reasons.get, cards)))


def _under_title(group: TrueGroup, found: Theme) -> Theme:
    """The title as the theme. What the solver found is kept unless it is another kind of link."""
    if not (title := printable(group.title)):
        return found
    link, nudge = link_of_title(title), nudge_of_title(title)
    if link in TRICKS:
        agrees = found.link is link
    else:
        agrees = found.link in TRICKS if nudge else not (found.link in TRICKS and is_literal(title))
    if not agrees:
        found = Theme()
    # A title heads synonyms in the singular, as BEWILDER does, and a class in the plural.
    if not link and found.link is not (Link.MEANING if has_plural(title) else Link.CATEGORY):
        link = found.link
    reasons = filled_blanks(title, group.cards) or found.reasons
    return replace(found, text=title, link=link, nudge=nudge or found.nudge, reasons=reasons)

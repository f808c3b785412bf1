"""Puts a group's best candidate theme into words, and says why each card fits.

A wrong theme is worse than none, so one is shown only when all four cards can be seen to fit it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from oneaway.lexicon.spelling import singulars, words_of
from oneaway.lexicon.store import THEME_KINDS, Kind
from oneaway.lexicon.vectors import MEANING, Float32s
from oneaway.lexicon.wordplay import WORDPLAY
from oneaway.search.groups import Floats, Indices
from oneaway.solvers.learned.candidates import NO_WORDPLAY, Candidates
from oneaway.solvers.learned.evidence import PATTERNS, Evidence, Links
from oneaway.solvers.learned.nudges import blank_nudge, meaning_nudge
from oneaway.solvers.solution import Link, Theme

# A name's merit is linear in `Themes._signs`, which end with one for each `Kind`. The weights come from
# benchmarks/solver_theme_merit.py, a fit to how close each name is to the real title on training puzzles.
# That measure flatters one-word topics and chance compounds, so those are set lower, and lists higher.
_MERIT = np.array(
    [0.03, 0.56, 0.02, 0.24, 0, 0.21, 0.03, -0.2, -0.05, -0.05, -0.06, -0.05, -0.1, -0.06, -0.22, -0.04, 0]
)
_ENOUGH = 0.33
_FAR_BEHIND = 8  # in the log of the network's support
_SURELY_TAGGED = 0.55  # a tag that comes from one word of a phrase is weaker than this
_ALIKE = 0.48  # the cosine of two themes' centres, above which one can stand for the other
_NEAR = 0.22  # a card's cosine with a theme's centre, above which it fits without the tag
_RELEVANT = 0.6  # the cosine above which a card's own descriptor is a better reason than the theme's name
_TRIED = 30
_VAGUE = 0.55  # a tag less sharp than this is met by chance, unless it is a list or a descriptor
_PATTERN_THEMES = {
    "the same letters": ("anagrams of each other", "Look at which letters the cards have."),
    "rhymes": ("they rhyme", "Say the cards aloud."),
    "palindromes": ("palindromes", "Look at the order of the letters."),
}


class Name(NamedTuple):
    row: int
    text: str
    reasons: list[str | None]  # for every card of the board
    signs: Floats


def _stems(keys: Iterable[str]) -> set[str]:
    return {form for key in keys for form in (key, *singulars(key))}


class Themes:
    """The themes of one board. `fits` is the network's view of how well each card fits each candidate."""

    def __init__(self, cards: Sequence[str], evidence: Evidence, found: Candidates, fits: Float32s) -> None:
        self.cards, self.evidence, self.lexicon = cards, evidence, evidence.lookup.lexicon
        self.candidates, self.log_fits = found, np.log(fits + 1e-9)
        # Any tag may name a group, whether or not the network had it as a candidate.
        others = [links.shared_by(4) for kind, links in evidence.tagged.items() if kind not in THEME_KINDS]
        direct = Links.joined([evidence.themes, *(links.where(links.sharpness > _VAGUE) for links in others)])
        played = [links.where(links.sharpness > _VAGUE).shared_by(4) for links in evidence.wordplay]
        self.links = Links.joined([direct, *played])
        self.wordplay = np.repeat(
            np.arange(NO_WORDPLAY, len(played)), [len(x.tags) for x in (direct, *played)]
        )
        self.kinds = self.lexicon.tag_kinds[self.links.tags]
        self.nearness = np.zeros_like(self.links.strengths)
        self.nearness[: len(evidence.centres)] = evidence.centres @ evidence.lookup.vectors[:, MEANING].T

    def theme(self, group: Indices) -> Theme:
        """The best name that all four cards fit, and that gives none of them away."""
        if pattern := self._pattern(group):
            return pattern
        best = next(self.names(group), None)
        if best is None or best.signs @ _MERIT < _ENOUGH:
            return Theme()
        strengths, nearness = self.links.strengths[best.row], self.nearness[best.row]
        # Without the tag, another card must lie as near to the theme as the group's own do.
        fitting = (strengths >= _SURELY_TAGGED) | (nearness > max(2 * _NEAR, np.median(nearness[group])))
        also_fit = [
            self.cards[c] for c in np.flatnonzero(fitting).tolist() if c not in group and best.reasons[c]
        ]
        link, nudge = self._link_and_nudge(best, group)
        return Theme(best.text, link, tuple(best.reasons[card] for card in group), tuple(also_fit), nudge)

    def names(self, group: Indices) -> Iterator[Name]:
        """The names that could be shown, best first."""
        holders = np.count_nonzero(self.links.strengths[:, group], axis=1)
        rows = np.flatnonzero((holders == 4) | ((holders >= 2) & self.nearness.any(axis=1)))
        signs, own = self._signs(rows, group), _stems(self.evidence.lookup.keys[card] for card in group)
        for place in np.argsort(-signs @ _MERIT, kind="stable")[:_TRIED]:
            text = self._wording(row := int(rows[place]))
            words = words_of(text.lower())
            if words and own.isdisjoint(_stems([*words, "".join(words)])):
                reasons = self._reasons(row, text)
                if all(reasons[card] or self.nearness[row, card] >= _NEAR for card in group):
                    yield Name(row, text, reasons, signs[place])

    def _signs(self, rows: Indices, group: Indices) -> Floats:
        found, strengths, nearness = (
            self.candidates,
            self.links.strengths[rows][:, group],
            self.nearness[rows][:, group],
        )
        supports = self.log_fits[:, group].sum(axis=1)
        # The network spreads its support over like themes, so a list or descriptor gets the best of them.
        is_theme = (found.tags < self.lexicon.theme_count) & (found.wordplay == NO_WORDPLAY)
        same = (found.tags == self.links.tags[rows, None]) & (found.wordplay == self.wordplay[rows, None])
        same |= is_theme & nearness.any(axis=1, keepdims=True)
        behind = np.where(same, supports - supports.max(), -_FAR_BEHIND).max(axis=1).clip(min=-_FAR_BEHIND)
        return np.column_stack(
            [
                behind,
                strengths.mean(axis=1),
                strengths.min(axis=1),
                self.links.sharpness[rows],
                nearness.mean(axis=1),
                nearness.min(axis=1),
                self.wordplay[rows] != NO_WORDPLAY,
                self.kinds[rows, None] == np.arange(len(Kind)),
            ]
        )

    def _pattern(self, group: Indices) -> Theme | None:
        patterns = self.evidence.patterns
        for row in np.flatnonzero(patterns.strengths[:, group].all(axis=1)):
            if named := _PATTERN_THEMES.get(PATTERNS[patterns.tags[row]]):
                reasons = tuple(f"{self.cards[card]}: {named[0]}" for card in group)
                others = [
                    self.cards[c] for c in np.flatnonzero(patterns.strengths[row]).tolist() if c not in group
                ]
                return Theme(named[0], Link.WORDPLAY, reasons, tuple(others), named[1])
        return None

    def _wording(self, row: int) -> str:
        """Empty for a tag that has no name."""
        name, kind = self.lexicon.tag_name(self.links.tags[row]), Kind(int(self.kinds[row]))
        wordplay = self.wordplay[row]
        if not name:
            return ""
        if kind is Kind.SENSE or (kind is Kind.SYNONYM and wordplay != NO_WORDPLAY):
            name = name if name.startswith(("ways to", "slang", "words")) else f'words for "{name}"'
        elif kind is Kind.CLASS:
            name = f"kinds of {name}"
        elif wordplay != NO_WORDPLAY and kind in (Kind.TOPIC, Kind.DESCRIPTOR):
            name = f'"{name}" words'
        elif kind in (Kind.TOPIC, Kind.ASSOCIATE):
            name = f'to do with "{name}"'
        return name if wordplay == NO_WORDPLAY else WORDPLAY[wordplay].wording.format(name)

    def _reasons(self, row: int, text: str) -> list[str | None]:
        """Why each card of the board fits a candidate, or None where it is not seen to."""
        tag, strengths, cards = int(self.links.tags[row]), self.links.strengths[row], self.cards
        if self.wordplay[row] != NO_WORDPLAY:
            made = self.lexicon.keys[self.links.entries[row]].tolist()
            reasons = [f"{card} → {key.decode()}" for card, key in zip(cards, made, strict=True)]
        elif self.kinds[row] == Kind.BLANK.value:
            before, _, after = (part.strip() for part in text.lower().partition("___"))
            reasons = [f"{before} + {card}" if before else f"{card} + {after}" for card in cards]
            whole = self.evidence.lookup.known  # a blank that fits one word of a phrase does not fit the card
            strengths = strengths * whole
        elif tag < self.lexicon.theme_count:
            return self._described(row, text)
        else:
            reasons = [f"{card}: {text}" for card in cards]
        return [reason if strength else None for reason, strength in zip(reasons, strengths, strict=True)]

    def _described(self, row: int, text: str) -> list[str | None]:
        """Each card's own descriptor that is nearest to the theme, which shows the sense that is meant."""
        themes, lookup = self.evidence.themes, self.evidence.lookup
        likeness = self.evidence.centres @ self.evidence.centres[row]
        near = np.flatnonzero(likeness >= _ALIKE)
        near = near[np.argsort(-likeness[near])]
        described = self.lexicon.tag_kinds[themes.tags[near]] == Kind.DESCRIPTOR.value
        reasons: list[str | None] = []
        for card, strength in enumerate(self.links.strengths[row].tolist()):
            own = themes.strengths[near, card] >= _SURELY_TAGGED
            if not (strength or own.any()):
                reasons.append(None)
                continue
            rows = near[own & described & (likeness[near] >= _RELEVANT)].tolist()
            # A card that lacks the tag is only ever said to be what its own tags say.
            names = [self.lexicon.tag_name(tag) for tag in themes.tags[rows[:2]]]
            names.append(text if strength else self.lexicon.tag_name(themes.tags[near[own][0]]))
            name = next((name for name in names if "".join(words_of(name)) != lookup.keys[card]), names[-1])
            reasons.append(f"{self.cards[card]}: {name}")
        return reasons

    def _link_and_nudge(self, best: Name, group: Indices) -> tuple[Link, str | None]:
        if (wordplay := self.wordplay[best.row]) != NO_WORDPLAY:
            return Link.WORDPLAY, WORDPLAY[wordplay].nudge
        if self.kinds[best.row] == Kind.BLANK.value:
            return Link.BLANK, blank_nudge(best.text)

        lookup, links = self.evidence.lookup, self.evidence.tagged

        def shared(*kinds: Kind) -> float:
            return max(float(links[kind].strengths[:, group].sum(axis=1).max(initial=0)) for kind in kinds)

        kind = Kind(int(self.kinds[best.row]))
        if (
            kind in (Kind.SYNONYM, Kind.SENSE)
            or best.text.startswith("ways to")
            or (
                kind in (Kind.DESCRIPTOR, Kind.TOPIC) and shared(Kind.SYNONYM) > shared(Kind.THING, Kind.NAME)
            )
        ):
            return Link.MEANING, meaning_nudge(lookup, group)
        return Link.CATEGORY, None

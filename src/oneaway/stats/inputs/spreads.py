"""Columns that say how sure a score is: its error, its deviation, its bounds and its n."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oneaway.stats.data import Floats
from oneaway.stats.inputs.headings import is_cost, words

_BOUND = r"(?:(?:\d\d )?ci ?\d* |conf )?(?:{})(?: bound| limit)?(?: \d\d)?(?: ci)?"
_KINDS = {
    "se": r"se|sem|s e m?|stderr|std err(?:or)?|standard errors?(?: of(?: the)? mean)?",
    "sd": r"sd|s d|std|stdev|stddev|std dev|standard deviations?",
    "var": r"var|variance",
    "low": _BOUND.format("low|lower|lo|lb|lcl|lwr|q025|[pq]?2 5"),
    "high": _BOUND.format("high|upper|hi|ub|ucl|upr|q975|[pq]?97 5"),
    "ci": r"(?:\d\d ?)?(?:ci|c i|confidence intervals?|moe|margin of error|half width)(?: ?\d\d)?",
    "": r"±|pm|err|uncertainty",
}
_PATTERNS = {kind: re.compile(rf"(?:(.*?) )??(?:{own})|(?:{own}) (.+)") for kind, own in _KINDS.items()}
_NEVER_A_MODEL = re.compile(r"(?i)std|ci|bound|dev|error|±|.lower|.upper")  # unlike SE-ResNet and o3-high


@dataclass
class Spread:
    """The columns that go with one column of scores."""

    kind: str = ""
    width: str | None = None
    low: str | None = None
    high: str | None = None
    n: str | None = None

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.width, self.low, self.high, self.n) if name]


class Companion(NamedTuple):
    kind: str
    stem: set[str]  # the heading's other words
    is_suffix: bool


def companion(heading: str) -> Companion | None:
    """What a heading such as `acc_stderr` says."""
    spelt = " ".join(words(heading))
    for kind, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(spelt):
            return Companion(kind, set((found[1] or found[2] or "").split()) - {"±", "of"}, not found[2])
    return None


def spread_kind(text: str) -> str:
    """What a heading or caption says that its spreads are: se, sd, ci95, ci90 and so on, range, or ""."""
    spelt, kinds = " ".join(words(text)), []
    for kind in ("se", "sd", "ci"):
        spelt, hits = re.subn(rf"\b(?:{_KINDS[kind]})\b", "", spelt)
        kinds += [kind] * bool(hits)
    if not kinds and re.search(r"\b(iqr|interquartile|min max)\b|\(range\)", f"{spelt} {text}"):
        return "range"
    return "" if len(kinds) != 1 else _interval_kind(text) if kinds == ["ci"] else kinds[0]


def _interval_kind(text: str) -> str:
    level = re.search(r"(?<![\d.])(68|80|90|99)(?= ?%? ?c)|(?<=ci)_?(68|80|90|99)", text.lower())
    return f"ci{level[1] or level[2] if level else 95}"


def find_spreads(
    roles: dict[str, str], numbers: dict[str, Floats], fixed: set[str], by_rows: bool
) -> dict[str, Spread]:
    """Each score column's companions, whose `roles` become spread or count unless they are `fixed`.

    Unless the models are `by_rows`, a heading such as SD or High may name a model.
    """
    free = [name for name, role in roles.items() if role in ("score", "", "about") and name not in fixed]
    found = {name: own for name in free if (own := companion(name))}
    counts = [
        name
        for name in free
        if roles[name] == "score"
        and words(name)[-1:] in (("n",), ("count",))
        and not (numbers[name] % 1).any()
    ]
    scores = {
        name: _words_of(name)
        for name, role in roles.items()
        if role == "score" and name not in (*counts, *found)
    }
    spreads = defaultdict(Spread, {name: Spread(spread_kind(name)) for name in (*scores, *found)})
    places = {name: place for place, name in enumerate(roles)}

    for name, own in found.items():
        owner = _owner(name, own, scores, places, by_rows)
        if not owner or not (
            own.kind == "ci" or (name in numbers and _fits(name, own, owner, numbers, by_rows))
        ):
            continue
        roles[name], spread = "spread", spreads[owner]
        if own.kind in ("low", "high"):
            setattr(spread, own.kind, name)
            spread.kind = spread.kind if spread.width else _interval_kind(name)
        elif not spread.width or own.kind == "se" or spread.kind == "var":
            spread.width, spread.kind = (
                name,
                (_interval_kind(name) if own.kind == "ci" else own.kind or spread.kind),
            )
    for name in [*(name for name, role in roles.items() if role == "count"), *counts]:
        stem = set(words(name)[:-1]) if name in counts else set()
        for owner in (own for own, role in list(roles.items()) if role == "score" and own not in counts):
            if stem <= _words_of(owner) and (stem or not spreads[owner].n or name.lower() == "n"):
                roles[name], spreads[owner].n = "count", name
    return spreads


def _words_of(heading: str) -> set[str]:
    return {*words(heading), *["lc"] * ("length_controlled" in heading)}  # AlpacaEval uses both


def _owner(
    name: str, own: Companion, scores: dict[str, set[str]], places: dict[str, int], by_rows: bool
) -> str | None:
    """The score whose heading is most like the companion's, or else the one before it."""
    is_bound = own.kind in ("low", "high")
    if not by_rows and (not _NEVER_A_MODEL.search(name) if is_bound else not own.stem and len(scores) > 1):
        return None

    def unlikeness(score: str) -> tuple[int, ...]:
        extra = len(scores[score] - own.stem - {"mean", "avg"})
        distance = places[name] - places[score]
        return (
            not own.stem <= scores[score],
            is_cost(score) and not own.stem,
            extra if own.stem else extra > 0,
            distance < 0,
            abs(distance),
        )

    return min(
        (score for score in scores if own.stem <= scores[score] or (is_bound and by_rows)),
        key=unlikeness,
        default=None,
    )


def _fits(name: str, own: Companion, owner: str, numbers: dict[str, Floats], by_rows: bool) -> bool:
    """Whether its numbers suit its heading."""
    value, score = (np.median(numbers[key]) if len(numbers[key]) else np.nan for key in (name, owner))
    if own.kind in ("low", "high"):
        return bool(value >= score if own.kind == "high" else value <= score)
    if "err" in words(name) and not own.kind and np.isclose(value + score, (1, 100), rtol=1e-4).any():
        return False  # an error rate beside its accuracy
    is_plain = _NEVER_A_MODEL.search(name) or (by_rows and own.is_suffix) or "mean" in words(owner)
    return bool(is_plain or abs(value) < abs(score) / 2)

"""What a heading or a label says, going by the words in vocabulary.toml."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from oneaway.files import parse_toml

_VOCABULARY = parse_toml(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
_ROLES: dict[str, str] = {word: role for role, text in _VOCABULARY["roles"].items() for word in text.split()}
WORDS = {
    kind: set(text.split())
    for part in ("words", "names", "sweeps")
    for kind, text in _VOCABULARY[part].items()
}
METRIC_WORDS = WORDS["higher"] | WORDS["lower"] | WORDS["cost"]
_ID_WORDS = ("id", "idx", "index", "name", "no", "nr", "number", "num", "#")


@lru_cache(maxsize=2**16)
def words(heading: str) -> tuple[str, ...]:
    """`meanAccuracy (%)` gives mean, accuracy."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", heading).replace("+/-", "±")
    return tuple(re.findall(r"[^\W_]+|[#±↑↓∆]", spaced.lower()))


def _made_of(heading: str, core: set[str], filler: set[str] = WORDS["filler"]) -> bool:
    """Whether it has a core word and else only filler, leaving aside numbers and what is in brackets."""
    own = {word for word in words(re.sub(r"(?<=.)[(\[±].*", "", heading)) if not word.isdigit()}
    return bool(own & core) and own <= core | filler


def is_metric(heading: str) -> bool:
    return _made_of(heading, METRIC_WORDS)


def is_cost(heading: str) -> bool:
    return _made_of(heading, WORDS["cost"])


def is_unnamed(heading: str) -> bool:
    """A blank corner, or a saved index as pandas, R and Parquet writers head it."""
    return bool(re.fullmatch(r"unnamed: ?[\d.]+|\.\.\.\d+|__index_level_\d+__|level_\d", heading.lower()))


def role(heading: str) -> str:
    """One of the vocabulary's roles, "about" for a description, or "" if the heading does not say."""
    parts = words(re.sub(r"(?<=.)\(.*", "", heading))
    stem = "".join(parts[:-1] if len(parts) > 1 and parts[-1] in _ID_WORDS else parts)
    singular = (
        None
        if stem in WORDS["about"]
        else _ROLES.get(stem.removesuffix("s")) or _ROLES.get(stem.removesuffix("es"))
    )
    if found := _ROLES.get(stem) or singular:
        return found
    if parts[-1:] == ("id",):
        return "item"
    if parts[:1] in (("#",), ("num",), ("no",), ("number",)) and _ROLES.get(parts[-1]) == "count":
        return "count"
    if {"pred", "preds", "prediction", "predictions", "predicted", "prob", "proba", "logit"} & set(
        parts
    ) and not METRIC_WORDS & set(parts):
        return "prediction"
    if re.fullmatch(r"(true|gold|actual|gt) (?!pos|neg).*|.* (label|truth)s?", " ".join(parts)):
        return "truth"
    if _made_of(heading, WORDS["about"]) or (
        re.match(r"#|num[_ ]|n_", heading.lower()) and (is_cost(heading) or not is_metric(heading))
    ):
        return "about"
    return "index" if is_unnamed(heading) else ""


def precedence(heading: str) -> int:
    """Among headings of one role, the likeliest comes first."""
    return next((i for i, word in enumerate(_ROLES) if word in words(heading)[:1]), len(_ROLES))


def role_of_values(values: Iterable[str]) -> str:
    """What labels are, where all of them say so: `fold 1`, `seed0`, `train`, `5-shot` or `accuracy`."""
    found = set()
    for value in values:
        stem = "".join(re.findall(r"[^\W\d_]+", value.lower()))
        numbered = {"split": "fold", "q": "item"}.get(stem) or _ROLES.get(stem, "")
        if stem in WORDS["splits"] or stem in ("zeroshot", "oneshot", "fewshot"):
            found.add("condition")
        else:
            found.add(
                numbered
                if numbered and re.search(r"\d", value)
                else "metric" * (is_metric(value) and not value[0].isdigit())
            )
        if len(found) > 1 or "" in found:
            return ""
    return "".join(found)


def is_summary(label: str, kind: str | None = None, strictly: bool = False) -> bool:
    """Whether a row or column is named like `Average` (a centre), or `Avg. rank` and `Wins` (derived).

    Unless `strictly`, one such word at an end is enough, as in `STEM avg`.
    """
    core, own = WORDS[kind] if kind else WORDS["centres"] | WORDS["derived"], words(label)
    if len(label) == 1 and label not in "Δ∆":  # items may be called p or t
        return False
    at_an_end = {*own[:1]} & WORDS["leading"] | {*own[-1:]} & WORDS["trailing"]
    return bool(at_an_end & core and len(own) < 5 and not strictly) or _made_of(
        label, core, WORDS["joining"] | WORDS["centres"]
    )


def summaries_among(labels: list[str]) -> list[str]:
    """If most labels end in `mean`, that word marks none of them as a summary of the rest."""
    found = [label for label in labels if len(label) < 40 and not label.isdigit() and is_summary(label)]
    return (
        found
        if 2 * len(found) < len(labels)
        else [label for label in found if is_summary(label, strictly=True)]
    )


def share_named(labels: Iterable[str], kind: str) -> float:
    """The share of the labels that name well-known "benchmarks" or "models"."""
    stems = (
        {*words(re.sub(r"\d+\.\d+", "", label)), *words(re.sub(r"\d+", " ", label.split("/")[-1]))[:1]}
        for label in labels
    )
    hits = [bool(WORDS[kind] & own) for own in stems]
    return sum(hits) / max(len(hits), 1)


def names_a_score(heading: str) -> bool:
    """Whether it has an arrow, a metric's name or a benchmark's."""
    return bool({"↑", "↓", *WORDS["higher"], *WORDS["lower"], *WORDS["benchmarks"]} & set(words(heading)))


def which_side(rows: list[str], columns: list[str]) -> int:
    """From well-known names: 2 if the rows are surely the models, down to -2 if the columns are."""
    rows = rows[:300]
    benchmarks = share_named(columns, "benchmarks") - share_named(rows, "benchmarks")
    models = share_named(rows, "models") - share_named(columns, "models")
    sign = 1 if benchmarks + models > 0 else -1
    is_firm = (sign * benchmarks >= 0.5 and sign * models >= 0.3) or (
        sign * benchmarks >= 0.8 and sign * models >= 0
    )
    return sign * (2 if is_firm else abs(benchmarks + models) >= 0.3)

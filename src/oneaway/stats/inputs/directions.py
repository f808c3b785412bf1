"""Whether lower is better, going by what a table says: arrows, the names of metrics, and its caption."""

import re

import numpy as np

from oneaway.stats.data import Mask
from oneaway.stats.errors import StatsError, option
from oneaway.stats.inputs.headings import WORDS, is_cost, is_metric, words
from oneaway.stats.table import Table, codes_of

_HIGHER = WORDS["higher"] - {"score", "value", "result", "weighted", "top1", "top5"}  # these go either way
_SAYS_LOWER = re.compile(r"↓|(lower|smaller)( is|,? the)? better|bits.per.(byte|char)|negative.log")
_SAYS_HIGHER = re.compile(r"↑|(higher|larger)( is|,? the)? better|/s\b|per.sec")
_NAMES_LOWER = re.compile(
    r"false.(pos|neg|alarm)|(acc\w*|performance).(drop|degradation)|^1 ?[-−] ?[a-z]{2}|time.to"
)
_LOWER_IN_PROSE = re.compile(
    r"error.rates?|(test|classification).errors?|run(ning)?.?times?|latency|\W(errors?|loss)\W*$"
)
_WIKITEXT = r"wiki-?text[- ]?\d*|wiki-?2|wt-?2"  # beside it, C4 and PTB are perplexities too
_STANDARD_ERROR = re.compile(r"(standard|std\.?) err\w*")
_EITHER = f"add {option('lower_is_better', True)} or {option('lower_is_better', False)}"


def lower_is_better(name: str, /) -> bool | None:
    """What a metric's name says, if anything. Its last telling word decides, as in `reward_loss`."""
    text = name.lower()
    if _SAYS_LOWER.search(text) or (_NAMES_LOWER.search(text) and "↑" not in text):
        return True
    if _SAYS_HIGHER.search(text) or {"neg", "reduction", "throughput"} & set(words(name)):
        return False
    for own in (words(re.sub(r"[(\[].*", "", name)), words(name)):
        if telling := [
            word
            for word in own
            if word in _HIGHER or (word in WORDS["lower"] and not _STANDARD_ERROR.search(text))
        ]:
            return telling[-1] not in _HIGHER
    return True if (WORDS["cost"] | WORDS["also_lower"]) & set(words(name)) else None


def _said_in_passing(text: str) -> set[bool]:
    """The same for a caption or a task's name, where `error` and `time` often mean something else."""
    plain, own = _STANDARD_ERROR.sub("", text.lower()), set(words(text))
    if is_metric(text):
        return {lower_is_better(text)} - {None}  # type: ignore[return-value]
    is_lower = _SAYS_LOWER.search(plain) or _LOWER_IN_PROSE.search(plain) or own & WORDS["surely_lower"]
    is_higher = _SAYS_HIGHER.search(plain) or own & WORDS["surely_higher"]
    return {said for said, found in ((True, is_lower), (False, is_higher)) if found}


def _of_task(name: str, /) -> bool | None:
    said = set() if is_cost(name) else _said_in_passing(name)  # a data set may be called Energy
    return lower_is_better(name) if len(said) > 1 else said.pop() if said else None


def _is_perplexity_set(name: str, /) -> bool | None:
    return True if re.fullmatch(rf"(?i){_WIKITEXT}|c4|ptb", name) else None


def directions(table: Table, scores: list[str], around: list[str], is_given: bool) -> Mask:
    """Each score's, from its metric's name, or else its task's, or else the text `around` the table."""
    said = np.full(len(table.rows), np.nan)
    usual = set().union(*map(_said_in_passing, around))
    sources = [
        (table.labels[name], _is_perplexity_set)
        for name in table.with_role("task")
        if len(usual) != 1
        and any(re.fullmatch(f"(?i){_WIKITEXT}", own) for own in table.labels[name].cat.categories)
    ]
    sources += [(table.labels[name], _of_task) for name in table.with_role("section", "task")]
    for labels, reading in (*sources, (table.rows["metric"], lower_is_better)):
        own = np.array([*map(reading, labels.cat.categories), None], dtype=float)[codes_of(labels)]
        said = np.where(np.isnan(own), said, own)
    if is_given or not np.isnan(said).any():
        return np.equal(said, 1)  # type: ignore[no-any-return]

    if "(row)" in table.labels and all(map(lower_is_better, scores)):
        if all(re.search(r"(?i:\w \w*loss)$|[a-z]Loss$", name) and "↓" not in name for name in scores):
            raise StatsError(f"The columns may be losses, or models trained with them; {_EITHER}.")
        return np.not_equal(said, 0)  # type: ignore[no-any-return]
    others = [*table.with_role("result"), *(own.name or "" for own in table.left_out if own.noun == "column")]
    if (said == 1).any() or (len(usual) > 1 and any(map(lower_is_better, others))):
        usual = set()  # the text was about those
    if len(usual) > 1:
        raise StatsError(
            "The caption names metrics that run in opposite directions; mark those where lower is better"
            f" with ↓, or {_EITHER}."
        )
    return np.where(np.isnan(said), True in usual, said == 1)

"""Reads a verdict from an endpoint's list of likeliest first tokens."""

import math
from typing import Any

import numpy as np

from oneaway.errors import UnavailableError
from oneaway.lm.base import Verdict, bare_word

# Servers write -9999, or the lowest float, for a token that they have no figure for.
_ABSENT = -9000.0
# Rounding in the listed figures hides any smaller remainder.
_SMALLEST_REMAINDER = 1e-7


class NeitherListed(UnavailableError):
    """Neither yes nor no is among the tokens that the endpoint listed."""


def first_token_list(logprobs: Any) -> list[tuple[str, float]]:
    """Each distinct token listed for the reply's first position, with its log-probability."""
    try:
        first = logprobs["content"][0]
        entries = [entry for entry in first.get("top_logprobs") or [] if _has_figure(entry)]
        if _has_figure(first) and all(entry["token"] != first["token"] for entry in entries):
            entries.append(first)
        # " yes" and "yes" may both come back as "yes": only a repeat of the figure too is a duplicate.
        distinct = {(str(e["token"]), float(e["logprob"]), e.get("id"), str(e.get("bytes"))) for e in entries}
    except (KeyError, IndexError, TypeError, AttributeError):
        distinct = set()
    if not distinct:
        raise UnavailableError(
            "The endpoint returned no logprobs, which judging cards needs; "
            "use a server and model that give them, or --solver generative."
        )
    return sorted(((token, logprob) for token, logprob, *_ in distinct), key=lambda e: (-e[1], e[0]))


def _has_figure(entry: dict[str, Any]) -> bool:
    logprob = entry.get("logprob")
    return isinstance(logprob, int | float) and _ABSENT < logprob < math.inf


def read_verdict(listed: list[tuple[str, float]], tokens: int) -> Verdict:
    """If only one of yes and no is listed, the other gets the middle of the range left open for it."""
    if sum(math.exp(min(logprob, 1)) for _, logprob in listed) > 1.05:
        raise UnavailableError("The endpoint's logprobs add up to more than 1, so they cannot be used.")
    yes, no = ([logprob for token, logprob in listed if bare_word(token) == word] for word in ("yes", "no"))
    if not yes and not no:
        raise NeitherListed(
            f"Neither yes nor no is among the {len(listed)} tokens that the endpoint listed "
            f"(the likeliest is {listed[0][0][:40]!r}); use more --shots or another model."
        )
    remainder = max(1 - sum(math.exp(logprob) for _, logprob in listed), _SMALLEST_REMAINDER)
    unlisted = min(listed[-1][1], math.log(remainder)) - math.log(2)
    log_yes, log_no = (float(np.logaddexp.reduce(found)) if found else unlisted for found in (yes, no))
    return Verdict(log_yes, log_no, tokens, estimated=not (yes and no))

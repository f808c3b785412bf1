"""The one error that `oneaway.stats` raises, and help with wording messages."""

import json
import re
import shlex
from collections.abc import Iterable

_KEYWORDS = (
    "accuracy|alpha|average|baseline|by|cluster|columns|decimal|difference|disagreement|folds|ignore|item|label"
    "|lower_is_better|margin|metric|model_column|models|models_in|n|power|reference|runs|sd|seed|spread"
    "|summary|target|test|unpaired|where"
)
_OPTION = re.compile(rf'`({_KEYWORDS})(?:=(True|False|[\d.]+|"(?:[^"\\]|\\.)*"))?`')


class StatsError(ValueError):
    """The data or an option is wrong; the message names the cause, and what resolves it."""


def option(keyword: str, value: object = None) -> str:
    """An option as a message names it: in Python's spelling, which `as_flags` can turn into a flag."""
    if value is None:
        return f"`{keyword}`"
    return f"`{keyword}={json.dumps(value, ensure_ascii=False) if isinstance(value, str) else value}`"


def as_flags(message: str) -> str:
    """The message for the command line: `where="split=test"` becomes --where split=test."""

    def flag(found: re.Match[str]) -> str:
        name, value = found[1].replace("_", "-"), found[2]
        if value == "False":
            return "--higher-is-better"
        if value in (None, "True"):
            return f"--{name}"
        return f"--{name} {shlex.quote(str(json.loads(value)))}"

    return _OPTION.sub(flag, message)


def listing(names: Iterable[object], most: int = 12, last: str = "and") -> str:
    """`a, b and c`, cut short after `most` names."""
    words = [str(name) for name in names]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    """`1 item`, `1,200 items`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise StatsError(f"{option('alpha')} must lie between 0 and 1, such as 0.05, not {alpha:g}.")

"""Solve NYT Connections on a laptop, and test whether an ML result is real."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oneaway.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from oneaway import stats
    from oneaway.api import solve
    from oneaway.play.api import check, difficulty, hint, red_herrings, review

__all__ = [
    "InputError",
    "UnavailableError",
    "check",
    "difficulty",
    "hint",
    "red_herrings",
    "review",
    "solve",
    "stats",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that players never wait for pandas.
    if name == "stats":
        return import_module("oneaway.stats")
    if name == "solve":
        return import_module("oneaway.api").solve
    if name in __all__:
        return getattr(import_module("oneaway.play.api"), name)
    raise AttributeError(f"module 'oneaway' has no attribute {name!r}")

"""Is a difference between models real? For any ML result; of oneaway it imports only `files`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oneaway.stats.comparison import compare
    from oneaway.stats.display.shown import Comparison, Factors, ResultsTable
    from oneaway.stats.errors import StatsError
    from oneaway.stats.intervals import Interval, mean_interval
    from oneaway.stats.planning import Power, power
    from oneaway.stats.results import Pair
    from oneaway.stats.sweeps.analysis import factors

__all__ = [
    "Comparison",
    "Factors",
    "Interval",
    "Pair",
    "Power",
    "ResultsTable",
    "StatsError",
    "compare",
    "factors",
    "mean_interval",
    "power",
]

# Loaded on first use, so that asking for one interval does not import pandas.
_MODULES = {
    **dict.fromkeys(("Comparison", "Factors", "ResultsTable"), "display.shown"),
    **dict.fromkeys(("Interval", "mean_interval"), "intervals"),
    **dict.fromkeys(("Power", "power"), "planning"),
    "Pair": "results",
    "StatsError": "errors",
    "compare": "comparison",
    "factors": "sweeps.analysis",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

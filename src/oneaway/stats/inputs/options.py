"""The options that say how to read the data, and finding what they name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from oneaway.stats.errors import StatsError, listing, option

Names = str | Sequence[str]
Where = Names | Mapping[str, object]


@dataclass(frozen=True)
class Condition:
    column: str
    values: Names
    excludes: bool = False


@dataclass(frozen=True)
class Options:
    metrics: Sequence[str] = ()  # in order of preference
    models: Names = ()
    baseline: str | None = None
    item: Names = ()
    model_column: Names = ()
    ignore: Names = ()
    cluster: str | None = None
    runs: str | None = None
    by: str | None = None
    label: str | None = None
    where: list[Condition] = field(default_factory=list)
    models_in: str | None = None
    decimal: str | None = None
    folds: int | None = None
    unpaired: bool = False
    lower_is_better: bool | None = None

    @property
    def sheet(self) -> str | None:
        return next(("".join(own.values) for own in self.where if own.column == "sheet"), None)


def conditions(where: Where | None) -> list[Condition]:
    """From `"split=test"`, several such, or `{"split": "test"}`. Values of one column add up."""
    if isinstance(where, Mapping):
        return [
            Condition(str(column), list(map(str, value)) if isinstance(value, list | tuple) else str(value))
            for column, value in where.items()
        ]
    found: dict[tuple[str, bool], list[str]] = {}
    for text in [where] if isinstance(where, str) else where or ():
        if not (parts := re.fullmatch(r"(.+?)(!?)==?(.*)", text)):
            raise StatsError(
                f"Cannot read {option('where', text)}; write it as {option('where', 'split=test')}."
            )
        found.setdefault((parts[1].strip(), bool(parts[2])), []).append(parts[3].strip())
    return [Condition(column, ",".join(values), excludes) for (column, excludes), values in found.items()]


def _folded(name: str) -> str:
    try:
        return repr(float(name))  # 0.10 is 0.1
    except ValueError:
        return name.strip().casefold()


def find_name(wanted: str, names: Sequence[str], kind: str) -> str:
    """The one of `names` that the user means; letter case matters only between two that it tells apart."""
    close = [wanted] if wanted in names else [name for name in names if _folded(name) == _folded(wanted)]
    if len(close) != 1:
        raise StatsError(f"There is no {kind} called {wanted!r}; choose from {listing(names, 30)}.")
    return close[0]


def find_names(wanted: Names, names: Sequence[str], kind: str | None) -> list[str]:
    """The same for several; with no `kind`, those that are not there are passed over.

    A string is split at commas, except those inside one of `names`.
    """
    known = set(map(_folded, names)) if len(wanted) else set()
    if isinstance(wanted, str):
        pieces, wanted = wanted.split(","), []
        while pieces:
            length = next((n for n in range(len(pieces), 1, -1) if _folded(",".join(pieces[:n])) in known), 1)
            wanted.append(",".join(pieces[:length]).strip())
            del pieces[:length]
    asked = [name for name in map(str, wanted) if name and (kind or _folded(name) in known)]
    return list(dict.fromkeys(find_name(name, names, kind or "name") for name in asked))


def matching(wanted: str, names: Sequence[str]) -> list[str]:
    """The names that fit best: whole, or by whole parts of `task/metric,filter`, or else by any piece."""
    asked = set(re.split("[/,]", wanted.casefold())) - {"none"}
    whole = [name for name in names if name.casefold() == wanted.casefold()]
    by_parts = [name for name in names if asked <= set(re.split("[/,]", name.casefold()))]
    return whole or by_parts or [name for name in names if all(part in name.casefold() for part in asked)]


def metric_error(wanted: str | None, metrics: Sequence[str], also: str = "") -> StatsError:
    """Asks for a metric. A numbered family, such as P_5, P_10 and P_20, is listed once."""
    families: dict[str, list[str]] = {}
    for metric in metrics:
        families.setdefault(re.sub(r"[\d.]+$", "", metric) if len(metrics) > 12 else metric, []).append(
            metric
        )
    shown = [
        (repr(first) if "," in first else first) + (f" (and {len(rest)} like it)" if rest else "")
        for first, *rest in families.values()
    ]
    cause = f"There is no metric called {wanted!r}" if wanted else "There are several metrics"
    return StatsError(f"{cause}, so choose one with {option('metric')}: {listing(shown, 40, 'or')}.{also}")

"""Join harnesses' logs into the canonical table. Nothing is guessed: a log declares its structure."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from oneaway.stats.errors import StatsError, counted, listing, option
from oneaway.stats.inputs.cells import label, to_labels
from oneaway.stats.inputs.directions import lower_is_better
from oneaway.stats.inputs.formats.file import Log
from oneaway.stats.inputs.options import Options
from oneaway.stats.table import Omitted, Table, combine

_FIGURES = ("score", "spread", "n", "weight")
_DETAILS: tuple[Callable[[Log], object], ...] = (
    lambda log: log.path.absolute().parent.name,
    lambda log: log.path.absolute().parent.parent.name,
    lambda log: (log.started or log.path.stem)[: 10 if log.started else None],
    lambda log: log.started or log.path.stem,
    lambda log: log.path.parent,
    lambda log: log.path,
)


def from_logs(logs: list[Log]) -> Table:
    logs = _by_dataset(logs)
    names = _model_names(logs)
    records = [
        {**own, "model": own.get("model") or name}
        for log, name in zip(logs, names, strict=True)
        for own in log.scores
    ]
    frame = pd.DataFrame(records, dtype=object)
    if frame.empty:
        raise StatsError("These samples have no score for each document; give the results files too.")
    labels = pd.DataFrame(
        {name: to_labels(frame[name], ids=False) for name in frame if name not in (*_FIGURES, "lower")}
    )
    if "against" in labels and len(references := labels.pop("against").cat.categories) > 1:
        raise StatsError(f"The win rates are against different models ({listing(sorted(references))}).")

    rows = labels.filter(["model", "metric", "task"]).join(frame.filter(_FIGURES).astype(float))
    stated = frame["lower"] if "lower" in frame else pd.Series(None, frame.index, dtype=object)
    by_name = {metric: bool(lower_is_better(metric)) for metric in labels["metric"].cat.categories}
    stated = (
        stated.astype(float)
        .groupby(combine(own for _, own in rows.filter(["task", "metric"]).items()))
        .transform("max")
    )
    rows["lower"] = stated.fillna(labels["metric"].astype(object).map(by_name).astype(float)).astype(bool)
    if "item" in labels:
        rows["item"] = pd.Series(combine(own for _, own in labels.filter(["task", "item"]).items())).where(
            labels["item"].notna(), -1
        )
    if "spread" in rows:
        rows["kind"] = "se"
    return Table(
        rows,
        labels,
        {name: name if name in ("model", "task", "metric", "item") else "" for name in map(str, labels)},
        f"from {listing(dict.fromkeys(log.harness for log in logs))} ({counted(len(logs), 'file')})",
        notes=[note for log in logs for note in log.notes],
        settings=[
            (name, *key, label(own))
            for log, name in zip(logs, names, strict=True)
            for key, own in log.settings.items()
            if own is not None
        ],
        groups=set().union(*(log.groups for log in logs)),
        links={metric: link for log in logs for metric, link in log.links.items()},
        declared=True,
    )


def _by_dataset(logs: list[Log]) -> list[Log]:
    """Two tasks on one data set, such as two prompts, are rivals if no task was run twice."""
    tasks = [log.scores[0]["task"] for log in logs if log.dataset]
    if len(set(tasks)) < len(logs):
        return logs
    return [
        replace(
            log,
            scores=[own | {"task": log.dataset} for own in log.scores],
            settings={(name, log.dataset or ""): own for (name, _), own in log.settings.items()},
        )
        for log in logs
    ]


def _model_names(logs: list[Log]) -> list[str]:
    """The name in each log, or else the file's; with a detail added where two cover the same ground."""
    ground = [{(own.get("model"), own.get("task"), "item" in own) for own in log.scores} for log in logs]
    plain = [label(log.model or log.path.stem) for log in logs]

    def clashing(names: list[str]) -> set[str]:
        uses = Counter((name, part) for name, own in zip(names, ground, strict=True) for part in own)
        return {name for (name, _), times in uses.items() if times > 1}

    names = plain
    for name in clashing(plain):
        for detail in _DETAILS:
            tried = [
                f"{own} ({label(detail(log))})" if own == name else now
                for own, now, log in zip(plain, names, logs, strict=True)
            ]
            if not any(own.startswith(f"{name} (") for own in clashing(tried)):
                break
        names = tried
    return names


def samples_or_means(table: Table, options: Options) -> Table:
    """Samples say more than means, so they are used if every model and task has them."""
    if "item" not in table.rows:
        return table
    is_sample = (table.rows["item"] >= 0).to_numpy()
    ground = combine(own for _, own in table.rows.filter(["model", "task"]).items())
    sampled, summed = set(np.unique(ground[is_sample])), set(np.unique(ground[~is_sample]))
    if sampled < summed:
        table.left_out += [Omitted("the samples", why="not every model and task has them")] * bool(sampled)
        table = table.keep(~is_sample)
        table.rows, table.links = table.rows.drop(columns=["item", "weight"], errors="ignore"), {}
        return table
    for _, row in table.rows[np.isin(ground, list(summed - sampled))].iterrows():
        table.left_out.append(Omitted("mean", f"{row['model']} on {row['task']}", "no samples"))
    table = table.keep(is_sample)
    table.rows = table.rows.drop(columns=["spread", "kind", "n"], errors="ignore")
    if "document" in table.labels and not options.unpaired:
        versions = table.labels["document"].groupby(table.rows["item"]).nunique()
        if (versions > 1).any():
            raise StatsError(
                f"The logs give the same ids to different documents ({(versions > 1).sum():,} of"
                f" {len(versions):,} differ), so they cannot be paired; if they are samples of one kind, add"
                f" {option('unpaired', True)}."
            )
    return table

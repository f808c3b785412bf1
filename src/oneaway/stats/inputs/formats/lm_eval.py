"""lm-evaluation-harness: its samples, its results, and the table that it prints."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from oneaway.files import digest
from oneaway.stats.data import Floats
from oneaway.stats.errors import StatsError
from oneaway.stats.inputs.formats.bare import markdown_rows
from oneaway.stats.inputs.formats.file import File, Log, Record

_TIME = r"\d{4}-\d\d-\d\dT[\d.-]+"
# Samples of these metrics are log-likelihoods, beside a count of words or bytes for all but the first.
_LINKS: dict[str, Callable[[Floats], Floats]] = {
    **dict.fromkeys(("perplexity", "word_perplexity", "byte_perplexity"), lambda mean: np.exp(-mean)),
    "bits_per_byte": lambda mean: -mean / np.log(2),
}


def is_samples(file: File) -> bool:
    return "doc_id" in file.first and bool(file.first.keys() & {"resps", "filtered_resps", "metrics"})


def is_results(file: File) -> bool:
    results = file.first.get("results")
    return (
        isinstance(results, dict) and bool(results) and all(isinstance(own, dict) for own in results.values())
    )


def _model(results: Record) -> str | None:
    config = results.get("config") or results.get("config_general") or {}
    named = re.search(r"(?:pretrained|model)['\"]?[=:] ?['\"]?([^,'\"]+)", str(config.get("model_args")))
    name: str | None = results.get("model_name") or config.get("model_name") or (named[1] if named else None)
    return name


def _declared(results: Record, task: str, metric: str, kept: str) -> Record:
    """The labels that a score has whether it is a sample's or a mean."""
    parents = {part: group for group, parts in results.get("group_subtasks", {}).items() for part in parts}
    group = task
    while group in parents:
        group = parents.pop(group)
    higher = results.get("higher_is_better", {}).get(task, {}).get(metric)
    name = metric if kept in ("", "none") else f"{metric},{kept}"
    return {"task": task, "group": group, "metric": name, "lower": None if higher is None else not higher}


def _log(results: Record, scores: list[Record], file: File) -> Log:
    started = re.search(rf"{_TIME}$", file.path.stem)
    log = Log("lm-eval", scores, _model(results), started=started[0] if started else None)
    config = results.get("config") or {}
    for task in {score["task"] for score in scores} if results else ():
        log.settings["numbers of shots", task] = results.get("n-shot", {}).get(task)
        log.settings["numbers of items", task] = results.get("n-samples", {}).get(task, {}).get("effective")
        log.settings["task versions", task] = results.get("versions", {}).get(task)
        log.settings["generation settings", task] = config.get("gen_kwargs") or "the task's own"
        log.settings["prompt formats", task] = "a chat template" if results.get("chat_template") else "plain"
    return log


def read_results(file: File) -> Log:
    results, scores = file.first, []
    for task, figures in results["results"].items():
        for key, mean in figures.items():
            metric, comma, kept = key.partition(",")
            if (
                isinstance(mean, int | float)
                and not metric.endswith("_stderr")
                and key not in ("sample_len", "samples")
            ):
                error = figures.get(f"{metric}_stderr{comma}{kept}")
                n = results.get("n-samples", {}).get(task, {}).get("effective")
                spread = error if isinstance(error, int | float) else None
                scores.append(
                    _declared(results, task, metric, kept) | {"score": mean, "spread": spread, "n": n}
                )
    if not scores:
        raise StatsError("it holds no results")
    log = _log(results, scores, file)
    log.groups = {group for group, parts in results.get("group_subtasks", {}).items() if parts}
    log.groups |= {
        task
        for task in results["results"]
        if task in results.get("groups", ()) or task == "all" or ":_average" in task
    }
    return log


def _as_ratio(metric: str, value: Any) -> Record | None:
    """A sample's share of its metric; None for one such as BLEU, which is no ratio of sums."""
    if isinstance(value, int | float):
        return {"score": float(value)}
    if metric in _LINKS:
        return {"score": value[0], "weight": value[1]}
    if isinstance(value, list) and all(isinstance(part, bool) for part in value):  # one for each instruction
        return {"score": sum(value), "weight": len(value)}
    return None


def read_samples(file: File) -> Log:
    named = re.fullmatch(rf"samples_(.+)_({_TIME})", file.path.stem)
    beside = sorted(file.path.parent.glob(f"*_{named[2]}.json")) if named else []
    results, task = File(beside[0]).first if beside else {}, named[1] if named else "samples"
    listed = results.get("configs", {}).get(task, {}).get("metric_list") or []
    not_means = {own["metric"] for own in listed if own.get("aggregation") == "median"}
    scores, labels = [], dict[tuple[str, str], Record]()
    for record in file.records or []:
        document = record.get("doc_hash") or (digest(record["doc"]) if "doc" in record else None)
        for metric in record.get("metrics") or record.keys() - {"doc_id", "target"}:
            if metric not in not_means and (score := _as_ratio(metric, record.get(metric))):
                if (key := (metric, record.get("filter", "none"))) not in labels:
                    labels[key] = _declared(results, task, *key)
                scores.append(labels[key] | score | {"item": record["doc_id"], "document": document})
    if not scores and not results:
        raise StatsError("none of its metrics has a score for each document; give the results file too")
    log = _log(results, scores, file)
    log.links = {own["metric"]: _LINKS[metric] for (metric, _), own in labels.items() if metric in _LINKS}
    log.model = log.model or (file.path.absolute().parent.name.replace("__", "/") if named else None)
    return log


def is_printed(file: File) -> bool:
    return bool(re.search(r"(?m)^\| *(Tasks?|Groups) *\|.*\| *Metric *\|.*Value *\|.*Stderr", file.text))


def read_printed(file: File) -> Log:
    """A row with no task belongs to the task above, and an indented task to the group above."""
    log, scores = Log("lm-eval", [], None), dict[tuple[tuple[str, ...], str, str], Record]()
    headings: list[str] = []
    path: list[str] = []
    for cells in markdown_rows(file.text):
        plain = [cell.strip() for cell in cells]
        if "Metric" in plain:
            if plain[0] != "Groups" and headings:
                raise StatsError("it holds the tables of several evaluations; save each as its own file")
            headings = plain
        elif len(plain) == len(headings) and (headings[0] != "Groups" or not scores):
            row = dict(zip(headings, plain, strict=True))
            if plain[0]:
                depth = max(cells[0].find("- "), 1) if plain[0].startswith("- ") else 0
                path[depth:] = [plain[0].removeprefix("- ")]
                log.groups.update(path[:-1])
                kept = ""
            if row["Metric"] and row["Value"] not in ("", "N/A"):
                kept = row.get("Filter") or kept
                task = (
                    path[-1]
                    if all(own[-1] != path[-1] or own == tuple(path) for own, _, _ in scores)
                    else " ".join(path[-2:])
                )
                lower = True if "↓" in plain else False if "↑" in plain else None
                spread = float(row["Stderr"]) if re.fullmatch(r"[\d.]+", row["Stderr"]) else None
                figures = {"score": float(row["Value"]), "spread": spread, "lower": lower, "group": path[0]}
                scores[tuple(path), row["Metric"], kept] = _declared({}, task, row["Metric"], kept) | figures
                log.settings["numbers of shots", task] = row.get("n-shot") or log.settings.get(
                    ("numbers of shots", task)
                )
    log.scores = list(scores.values())
    return log

"""Inspect's logs, as `.eval` archives or JSON."""

import re
import sys
from collections.abc import Iterable

from oneaway.files import digest, parse_json
from oneaway.stats.errors import StatsError
from oneaway.stats.inputs.formats.file import File, Log, Record
from oneaway.stats.inputs.sheets import NoTableError

_GRADES = {"C": 1, "P": 0.5, "I": 0, "N": 0, "yes": 1, "true": 1, "no": 0, "false": 0}


def handles(file: File) -> bool:
    return file.suffix == ".eval" or isinstance(file.first.get("eval"), dict)


def read(file: File) -> Log:
    if file.suffix != ".eval":
        return _log(file.first, file.first.get("samples") or [], file)
    if sys.version_info >= (3, 14):
        import zipfile
    else:
        from backports.zstd import zipfile  # newer logs are compressed with Zstandard
    try:
        with zipfile.ZipFile(file.path) as archive:
            names = dict.fromkeys(archive.namelist())  # of a retried sample, the later one is read
            header = parse_json(
                archive.read("header.json" if "header.json" in names else "_journal/start.json").decode()
            )
            if "reductions.json" in names:
                header["reductions"] = parse_json(archive.read("reductions.json").decode())
            samples = (
                parse_json(archive.read(name).decode())
                for name in names
                if re.match(r"samples/.*json$", name)
            )
            return _log(header, samples, file)
    except (zipfile.BadZipFile, KeyError):
        raise StatsError("it is not a whole Inspect log") from None


def _scores(scorer: str, value: object, labels: Record) -> list[Record]:
    if isinstance(value, dict):
        return [score for key, part in value.items() for score in _scores(f"{scorer}/{key}", part, labels)]
    text = str(value)
    number = _GRADES.get(
        text, _GRADES.get(text.lower(), text if re.fullmatch(r"-?[\d.]+(e-?\d+)?", text) else None)
    )
    return [{**labels, "metric": scorer, "score": None if number is None else float(number)}]


def _log(header: Record, samples: Iterable[Record], file: File) -> Log:
    run, scores, items = header["eval"], [], {}
    config, task = run.get("config") or {}, run["task"].split("/")[-1]
    for sample in samples:
        about = {
            key: own for key, own in (sample.get("metadata") or {}).items() if isinstance(own, str | int)
        }
        item = {
            "task": task,
            "item": sample["id"],
            "document": digest(sample["input"]) if isinstance(sample.get("input"), str) else None,
        }
        items[sample["id"]] = {f"metadata.{key}": own for key, own in about.items()} | item
        for scorer, score in (sample.get("scores") or {}).items():
            scores += _scores(scorer, score["value"], items[sample["id"]])
    reducers = config.get("epochs_reducer") or ["mean"]
    if reducers != ["mean"]:  # take the scores that Inspect made of each sample's epochs
        if not (
            reductions := header.get("reductions") or (header.get("results") or {}).get("sample_reductions")
        ):
            raise StatsError(f"its epochs are to be reduced by {reducers[0]}, but it holds no reduced scores")
        scores = []
        for reduction in reductions:
            name = reduction["scorer"] + f",{reduction['reducer']}" * (len(reducers) > 1)
            for sample in reduction["samples"]:
                item = items.get(sample["sample_id"]) or {"task": task, "item": sample["sample_id"]}
                scores += _scores(name, sample["value"], item)
    if not scores:
        raise NoTableError("this Inspect log holds no scored samples; run `inspect score` on it first")
    settings = {"epoch reducers": ", ".join(reducers), "task arguments": run.get("task_args") or "none"}
    settings["numbers of epochs"] = None if reducers == ["mean"] else config.get("epochs")
    log = Log("Inspect", scores, run["model"], settings={(name, task): own for name, own in settings.items()})
    log.dataset = (run.get("dataset") or {}).get("name")
    if (status := header.get("status", "started")) != "success":
        log.notes.append(
            f"{file.path.name} did not finish (its status is {status}); its scored samples are used."
        )
    return log

"""Short names that tell runs apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from oneaway.lab.cells import Run
from oneaway.puzzle.board import printable

_WORDING = {"prompt": "{}", "shots": "{}-shot", "bits": "{}-bit", "decoding": "{}", "play": "no play"}

# A run's settings leave these options out when they have this value, though they do apply.
UNSTATED = {"play": "True", "search": "exact", "decoding": "free"}


def plain_name(text: str) -> str:
    """Text that a server or a file system chose, safe to show and spelt in one way."""
    return printable(unicodedata.normalize("NFKC", text))


def name_contains(name: str, text: str) -> bool:
    """Whether the text is in the name, without cutting a number: 0-shot is not in 10-shot."""
    wanted = re.escape(plain_name(text))
    return bool(re.search(rf"(?:(?!\d)|(?<!\d)(?<!\d\.)){wanted}(?:(?<!\d)|(?!\d))", name, re.IGNORECASE))


def shown_value(run: Run, name: str) -> str | None:
    """A setting as the user wrote it: the settings may hold a digest where the options hold a file."""
    if run.settings.get(name) is None:
        return "free" if name == "decoding" and run.options.get(name) == "free" else None
    value = run.options.get(name)
    text = str(run.settings[name] if value is None else value)
    return plain_name(text if name == "base_url" else PurePath(text).name)


def option_names(runs: Sequence[Run]) -> list[str]:
    """The options that any of the runs has, other than its solver and its model."""
    names = dict.fromkeys(name for run in runs for name in run.options)
    return [name for name in names if name not in ("solver", "model")]


def varies(name: str, runs: Sequence[Run]) -> bool:
    """Whether the option differs among the runs that it applies to."""
    return len({shown_value(run, name) for run in runs} - (set() if name in UNSTATED else {None})) > 1


def _name(run: Run, varying: Sequence[str]) -> str:
    if run.published:
        return plain_name(run.settings["published"])
    shown = {name: shown_value(run, name) for name in varying}
    parts = [_WORDING.get(name, name + "={}").format(value) for name, value in shown.items() if value]
    model = (shown_value(run, "model") or "").removesuffix("-Instruct")  # every model here is a chat model
    return " ".join(filter(None, [plain_name(run.settings["solver"]), model, *parts]))


def name_runs(runs: Sequence[Run]) -> list[str]:
    """A distinct name each: the solver, the model, and the options that vary among that solver's runs."""
    varying = {}
    for solver in {run.settings.get("solver") for run in runs}:
        alike = [run for run in runs if run.settings.get("solver") == solver]
        varying[solver] = [
            name for name in dict.fromkeys([*_WORDING, *option_names(alike)]) if varies(name, alike)
        ]
    names = [_name(run, varying[run.settings.get("solver")]) for run in runs]
    # What is left differs in content alone, as after a prompt was edited or a solver retrained.
    uses = Counter(map(str.casefold, names))
    return [
        f"{name} #{run.key[:6]}" if uses[name.casefold()] > 1 else name
        for name, run in zip(names, runs, strict=True)
    ]

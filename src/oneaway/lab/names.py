"""Short names that tell runs apart."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from oneaway.lab.cells import Run

_WORDING = {"prompt": "{}", "shots": "{}-shot", "bits": "{}-bit", "play": "no play"}


def shown_value(run: Run, name: str) -> str | None:
    """A setting as the user wrote it: the settings may hold a digest where the options hold a file."""
    if run.settings.get(name) is None:
        return None
    value = run.options.get(name)
    text = str(run.settings[name] if value is None else value)
    return text if name == "base_url" else PurePath(text).name


def option_names(runs: Sequence[Run]) -> list[str]:
    """The options that any of the runs has, other than its solver and its model."""
    names = dict.fromkeys(name for run in runs for name in run.options)
    return [name for name in names if name not in ("solver", "model")]


def varies(name: str, runs: Sequence[Run]) -> bool:
    """Whether the option differs among the runs that it applies to."""
    return len({shown_value(run, name) for run in runs} - ({None} if name != "play" else set())) > 1


def _name(run: Run, varying: Sequence[str]) -> str:
    if run.published:
        return str(run.settings["published"])
    shown = {name: shown_value(run, name) for name in varying}
    parts = [_WORDING.get(name, name + "={}").format(value) for name, value in shown.items() if value]
    model = (shown_value(run, "model") or "").removesuffix("-Instruct")  # every model here is a chat model
    return " ".join(filter(None, [run.settings["solver"], model, *parts]))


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
    uses = Counter(names)
    return [
        f"{name} #{run.key[:6]}" if uses[name] > 1 else name for name, run in zip(names, runs, strict=True)
    ]

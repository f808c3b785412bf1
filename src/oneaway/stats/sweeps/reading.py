"""A table of runs as one outcome and the settings that might explain it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from oneaway.stats.data import Floats
from oneaway.stats.errors import StatsError, counted, listing, option
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.cells import check_spelling, read_figures, to_labels
from oneaway.stats.inputs.headings import METRIC_WORDS, WORDS, words
from oneaway.stats.inputs.options import Options, find_name, find_names
from oneaway.stats.inputs.reading import where_asked
from oneaway.stats.inputs.selection import asks_for_last, last_steps
from oneaway.stats.inputs.sources import Source, open_all
from oneaway.stats.inputs.spreads import companion
from oneaway.stats.table import Omitted

MOST_LEVELS = 50
MOST_TERMS = 500
_DECLARED = re.compile(r"(params?_|config[./]|hparams?[./])(?!count$)")  # scikit-learn, Optuna, W&B and Ray
_UNFINISHED = ("pruned", "fail", "failed", "crashed", "killed", "running", "waiting")
RESULT, RECORD = "other results", "names, ids and records"


@dataclass
class Setting:
    name: str
    numbers: Floats  # for a category, its level's position; NaN is a gap
    levels: Sequence[str] = ()  # of a category

    @property
    def terms(self) -> Floats:
        """The number, or a 0/1 row for each level but the first."""
        if not self.levels:
            return self.numbers[None]
        return np.where(
            np.isnan(self.numbers), np.nan, self.numbers == np.arange(1, len(self.levels))[:, None]
        )


@dataclass
class Sweep:
    target: str
    outcome: Floats
    settings: list[Setting] = field(default_factory=list)
    constant: list[str] = field(default_factory=list)
    left_out: list[Omitted] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_sweep(data: Source, target: str, chosen: str | Sequence[str] | None, options: Options) -> Sweep:
    logs, sheets, left_out = open_all(data, sheet=options.sheet)
    if logs:
        raise StatsError(
            f"{logs[0].path} is a log of {logs[0].harness}, not a table with a row for each run."
        )
    sheets[0].cells = pd.concat([sheet.cells for sheet in sheets], ignore_index=True)
    sheet, options = where_asked(sheets[0], options)
    cells, left_out = sheet.cells.drop(columns=list(sheet.roles)), left_out + sheet.left_out
    names = list(cells.columns)
    target = find_name(target, names, "column")
    cells = _finished(cells, target, left_out)
    steps = [
        find_name(own.column, names, "column")
        for own in options.where
        if asks_for_last(own) or find_name(own.column, names, "column")
    ]
    ignored = find_names(options.ignore, names, "column")
    kinds = {name: _kind(name, cells[name]) for name in names if name != target}
    for step in steps:
        runs = [
            name
            for name, kind in kinds.items()
            if name != step
            and (kind == "setting" or headings.role(name) == "run" or name.lower() in ("name", "trial"))
        ]
        cells = cells[
            last_steps(
                pd.Series(to_labels(cells[step])), [pd.Series(to_labels(cells[name])) for name in runs]
            )
        ]
        left_out.append(Omitted(f"rows before each run's last {step}"))
    kinds |= dict.fromkeys([*steps, *ignored], "not asked for")
    if declared := [name for name in kinds if _DECLARED.match(name) and name not in ignored]:
        kinds = {
            name: "setting" if name in declared else kind if kind == RECORD else RESULT
            for name, kind in kinds.items()
        }
    if chosen:
        asked = find_names(chosen, names, "column")
        kinds = {
            name: "setting" if name in asked else "not asked for"
            for name in (*asked, *names)
            if name != target
        }
    _ask_if_unclear(kinds)

    sweep = Sweep(target, _numbers(cells[target]), left_out=left_out)
    if len(cells) < 3 or not np.ptp(sweep.outcome):
        raise StatsError(f"{target!r} must vary over three or more rows for anything to explain it.")
    for name, kind in kinds.items():
        setting = _setting(cells[name], sweep.notes) if kind == "setting" else None
        if setting is None:
            left_out.append(
                Omitted("column", name, RECORD if kind == "setting" else kind)
                if not headings.is_unnamed(name)
                else Omitted("a column with no heading")
            )
        elif len(np.unique(setting.numbers[~np.isnan(setting.numbers)])) < 2:
            sweep.constant.append(name)
        else:
            sweep.settings.append(setting)
    if not sweep.settings:
        constant = f" ({listing(sweep.constant)} never changes)" if sweep.constant else ""
        raise StatsError(
            f"No setting varies between the rows{constant}, so nothing can explain {target}; name the"
            f" settings with {option('columns')}."
        )
    if sum(len(setting.terms) for setting in sweep.settings) > MOST_TERMS:
        raise StatsError(
            f"The settings make more than {MOST_TERMS} terms; pick some with {option('columns')}."
        )
    return sweep


def _finished(cells: pd.DataFrame, target: str, left_out: list[Omitted]) -> pd.DataFrame:
    """Without a closing row of averages, runs that were cut short, and those that have no result."""
    last, first_column = cells.iloc[-1], cells.iloc[:, 0].map(str)
    if (
        headings.is_summary(first_column.iloc[-1])
        and (first_column == first_column.iloc[-1]).sum() == 1
        and (last.isna().any() or len(set(first_column)) < len(cells) - 1)
    ):
        left_out.append(Omitted("row", first_column.iloc[-1], "not a run"))
        cells = cells.iloc[:-1]
    lacking = {f"with no {target}": np.isnan(_numbers(cells[target]))}
    for name in (name for name in cells.columns if name.lower() in ("state", "status")):
        lacking["that did not finish"] = (
            cells[name].astype(str).str.lower().str.removeprefix("trialstate.").isin(_UNFINISHED).to_numpy()
            & ~lacking[f"with no {target}"]
        )
    left_out += [
        Omitted(f"{counted(int(rows.sum()), 'run')} {why}") for why, rows in lacking.items() if rows.any()
    ]
    return cells.iloc[np.flatnonzero(~np.any(list(lacking.values()), axis=0))].reset_index(drop=True)


def _numbers(cells: pd.Series) -> Floats:
    figures = read_figures(cells, None)
    if figures.is_text.any():
        raise StatsError(
            f"Column {cells.name!r} holds {str(cells[figures.is_text].iloc[0])[:40]!r}, which is not a usable"
            " number; leave the cell empty if it is missing."
        )
    return figures.values


def _kind(name: str, cells: pd.Series) -> str:
    """A setting is chosen, so its values repeat or are round. A result is measured, so they do neither."""
    own, role, figures = set(words(name)), headings.role(name), read_figures(cells)
    numbers = figures.values[~np.isnan(figures.values)]
    values, times = np.unique(numbers, return_counts=True)
    is_record = (
        role in ("run", "repeat", "index", "fold")
        or own <= WORDS["records"]
        or bool(own & {"datetime", "timestamp", "wandb"})
    )
    if (
        is_record
        or name.startswith("_")
        or (
            (role == "item" or words(name)[-1:] in (("no",), ("number",)))
            and len(set(cells.astype(str))) == len(cells)
        )
    ):
        return RECORD
    if figures.is_text.sum() > len(numbers) / 2 or len(values) < 2:
        return "setting"
    is_round = all(float(f"{value:.2g}") == value or value % 8 == 0 for value in values.tolist())
    repeats, is_whole = len(values) <= len(numbers) / 2, not (values % 1).any()
    if role == "step" and name.lower()[-1] != "s":
        return "curve" if repeats and times.min() > 1 else RESULT
    if (
        own & {"best", "final"}
        or headings.is_summary(name)
        or ((found := companion(name)) and not own & WORDS["settings"] and found.kind and not is_round)
    ):
        return RESULT
    if own & (METRIC_WORDS | WORDS["splits"] - {"train", "training"}):
        is_chosen = (own & WORDS["settings"] and not headings.is_metric(name)) or (
            repeats and is_round and is_whole and values.max() > 1 and not own & {"rank", "time", "runtime"}
        )
        return "setting" if is_chosen and (repeats or is_round or not own & {"norm", "rate"}) else RESULT
    return (
        "setting"
        if repeats or is_round or role in ("condition", "about") or own & WORDS["settings"]
        else "unclear"
    )


def _ask_if_unclear(kinds: dict[str, str]) -> None:
    settings, curves, unclear = (
        [name for name, kind in kinds.items() if kind == wanted] for wanted in ("setting", "curve", "unclear")
    )
    if curves:
        raise StatsError(
            f"Column {curves[0]!r} looks like the points of a learning curve; add"
            f" {option('where', f'{curves[0]}=last')}, or if it is a setting,"
            f" {option('columns', ','.join([*settings, curves[0]]))}."
        )
    if unclear:
        raise StatsError(
            f"It is unclear whether {listing(unclear)}"
            f" {'are settings or results' if len(unclear) > 1 else 'is a setting or a result'}; leave results"
            f" out with {option('ignore', ','.join(unclear))}, or name every setting, as in"
            f" {option('columns', ','.join(settings + unclear))}."
        )


def _setting(cells: pd.Series, notes: list[str]) -> Setting | None:
    """None for text with too many different values to be a setting. Here `none` is a choice, and no gap."""
    name, figures, labels = str(cells.name), read_figures(cells), to_labels(cells)
    is_word = figures.is_text | cells.astype(str).str.fullmatch("(?i)none|true|false|yes|no").fillna(
        False
    ).to_numpy(bool) & (labels.codes >= 0)
    levels, numbers = (
        sorted(labels[is_word | ~np.isnan(figures.values)].unique()),
        int((~np.isnan(figures.values) & ~is_word).sum()),
    )
    if is_word.sum() <= 2 * numbers and (
        not is_word.any() or (figures.is_text.sum() == is_word.sum() == 1) or len(levels) > MOST_LEVELS
    ):
        return Setting(name, _numbers(cells))  # which refuses a stray word
    if len(levels) > MOST_LEVELS or len(levels) == len(cells):
        return None
    check_spelling(levels, name)
    if numbers:
        notes.append(f"{name} mixes numbers and words, so each value is taken as a category.")
    codes = labels.set_categories(levels).codes
    return Setting(name, np.where(codes < 0, np.nan, codes), levels)

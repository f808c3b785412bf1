"""scikit-learn's `cv_results_`, in whichever way it was saved: a row for each candidate."""

import re
from dataclasses import replace

import pandas as pd

from oneaway.stats.inputs.cells import label
from oneaway.stats.inputs.sheets import Sheet
from oneaway.stats.table import Omitted

_SPLIT = re.compile(r"split(\d+)_test_(.+)")


def handles(sheet: Sheet) -> bool:
    return any(map(_SPLIT.fullmatch, sheet.cells.columns))


def read(sheet: Sheet) -> Sheet:
    """A row for each candidate and fold, and a column for each scorer."""
    cells, folds = sheet.cells, dict[str, dict[str, pd.Series]]()
    for found in filter(None, map(_SPLIT.fullmatch, cells.columns)):
        folds.setdefault(found[1], {})[found[2]] = cells[found[0]]
    settings = [
        name for name in cells.columns if name.startswith("param_") and cells[name].astype(str).nunique() > 1
    ]
    names = [
        ", ".join(f"{str(key)[6:]}={label(own)}" for key, own in row.dropna().items())
        for _, row in cells[settings].iterrows()
    ]
    others = [
        name for name in cells.columns if name in ("iter", "model", "estimator", "dataset")
    ]  # iter: of a halving search
    about = cells[settings + others].assign(method=names if settings else cells.get("params", cells.index))
    long = pd.concat(
        [about.assign(fold=int(fold), **scores) for fold, scores in folds.items()], ignore_index=True
    )
    left_out = [
        Omitted("column", name)
        for name in cells.columns
        if name not in (*settings, *others, "params") and not _SPLIT.fullmatch(name)
    ]
    roles = dict.fromkeys(settings, "used") | dict.fromkeys(next(iter(folds.values())), "score")
    return replace(
        sheet, cells=long, roles=roles, left_out=left_out, origin="the candidates of scikit-learn's search"
    )

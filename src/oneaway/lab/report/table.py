"""`report --csv`: a row per run and puzzle, and a column per metric."""

import numpy as np
import pandas as pd

from oneaway.lab.report.scores import StoreScores


def as_csv(scores: StoreScores) -> str:
    """Every name starts with a solver's or a published player's, so no cell can be a spreadsheet formula."""
    ids = np.array(scores.ids, dtype=object)
    runs = [
        pd.DataFrame({"model": entry.name, "puzzle": ids, **entry.scores})[entry.has("groups")]
        for entry in scores.entries
    ]
    return pd.concat(runs)[["model", "puzzle", *scores.metrics]].to_csv(index=False, lineterminator="\n")

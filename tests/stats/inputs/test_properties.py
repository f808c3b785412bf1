"""What must hold for any table: nothing vanishes, and order and names change nothing."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from oneaway.stats import compare

NAMES = [
    "Mean",
    "Median",
    "Average",
    "Total",
    "Best",
    "Oracle",
    "Delta",
    "SD",
    "Wins",
    "baseline",
    "model",
    "system",
    "reference",
    "dropout",
    "seed",
    "NA",
    "7",
    "x",
]
EXTRAS = {
    "notes": lambda size: ["fine"] * size,
    "date": lambda size: [f"2025-01-{day % 28 + 1:02}" for day in range(size)],
    "n_tokens": lambda size: np.arange(size) * 7 + 900,
    "Unnamed: 0": range,
    "empty": lambda size: [np.nan] * size,
}
tables = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 10**6),
        "items": st.sampled_from([7, 12, 40]),
        "models": st.integers(2, 4),
        "layout": st.sampled_from(["wide", "long", "leaderboard"]),
        "extras": st.sets(st.sampled_from(sorted(EXTRAS))),
        "has_total": st.booleans(),
    }
)


def make(seed, items, models, layout, extras, has_total, first="m0"):
    random = np.random.default_rng(seed)
    scores = (60 + random.normal(0, 8, (items, 1)) + random.normal(0, 3, (items, models))).round(2)
    table = pd.DataFrame(
        scores,
        [f"set{chr(97 + at % 26)}{at}" for at in range(items)],
        [first, *(f"m{at}" for at in range(1, models))],
    )
    if has_total:
        table.loc["Avg."] = table.mean()
    table = table.rename_axis(index="dataset", columns="method")
    table = {"wide": table, "long": table.stack().to_frame("accuracy"), "leaderboard": table.T}[
        layout
    ].reset_index()
    return table.assign(**{name: EXTRAS[name](len(table)) for name in sorted(extras)})


def figures(result, first="m0"):
    names = sorted(model.name for model in result.models if model.name != first)
    pairs = [result.pair(a, b) for at, a in enumerate([first, *names]) for b in names[at:]]
    return [
        figure for pair in pairs for figure in (pair.n, pair.difference, pair.low, pair.high, pair.p_value)
    ]


@settings(max_examples=25)
@given(tables)
def test_every_row_and_column_is_used_or_named(shape):
    result = compare(make(**shape))
    assert [model.n for model in result.models] == [shape["items"]] * shape["models"]
    for name in (*shape["extras"], *["Avg."] * shape["has_total"]):
        assert ("no heading" if name == "Unnamed: 0" else repr(name)) in result.read_as


@settings(max_examples=25)
@given(tables)
def test_the_order_of_rows_and_columns_changes_nothing(shape):
    table = make(**shape)
    shuffled = table.sample(frac=1, random_state=shape["seed"]).sample(
        frac=1, axis=1, random_state=shape["seed"]
    )
    assert figures(compare(shuffled)) == approx(figures(compare(table)), rel=1e-4)


@settings(max_examples=25)
@given(tables, st.sampled_from(NAMES))
def test_renaming_a_model_changes_nothing(shape, name):
    assert figures(compare(make(**shape, first=name)), name) == approx(
        figures(compare(make(**shape))), rel=1e-4
    )


@settings(max_examples=25)
@given(tables)
def test_the_layout_changes_nothing(shape):
    assert figures(compare(make(**shape))) == approx(
        figures(compare(make(**shape | {"layout": "wide"}))), rel=1e-4
    )

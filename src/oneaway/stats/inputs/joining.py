"""Stack several bare files into one sheet, labelled by what their paths say."""

import re
from collections import Counter
from dataclasses import replace

import pandas as pd

from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.cells import label
from oneaway.stats.inputs.columns import KEYS, Columns
from oneaway.stats.inputs.options import Options
from oneaway.stats.inputs.sheets import Sheet

_NUMBERED = re.compile(
    r"(?i)(?:^|[_. -])(?:(seed|run|fold|trial|rep|epoch|step|checkpoint)[_="
    r" -]?(\d+)|(train|val|valid|validation|dev|test))(?=$|[_. -])"
)


def join(sheets: list[Sheet], options: Options) -> Sheet:
    if len(sheets) == 1:
        return sheets[0]
    spellings: dict[str, str] = {}
    frames = [
        sheet.cells.rename(columns=lambda name: spellings.setdefault(name.casefold(), name))
        for sheet in sheets
    ]
    from_paths = _path_labels(sheets, options)
    if (
        "line" in sheets[0].roles
        and not options.unpaired
        and from_paths.assign(n=list(map(len, frames)))
        .groupby(from_paths.get("task", [0] * len(frames)))["n"]
        .nunique()
        .max()
        > 1
    ):
        lengths = listing((f"{sheet.path.name} has {len(sheet.cells):,}" for sheet in sheets), 3)
        raise StatsError(
            f"The files cannot be paired by line, as their lengths differ ({lengths}); if they score"
            f" different items, add {option('unpaired', True)}."
        )
    columns = [
        Columns(replace(sheet, cells=frame), Options(metrics=options.metrics))
        for sheet, frame in zip(sheets, frames, strict=True)
    ]
    ids, scores = [own.with_role("item") for own in columns], [own.with_role("score") for own in columns]
    if all(ids) and not set.intersection(*map(set, ids)) and not options.item:
        frames = [frame.rename(columns={own[0]: ids[0][0]}) for frame, own in zip(frames, ids, strict=True)]
    if not set.intersection(*map(set, scores)) and not options.label:
        for sheet, own in zip(sheets, scores, strict=True):
            if len(own) != 1 or headings.is_metric(own[0]):
                raise StatsError(
                    f"The files have no score column in common: {sheet.path} has"
                    f" {listing(own, 5) or 'no scores'}."
                )
        frames = [frame.rename(columns={own[0]: "score"}) for frame, own in zip(frames, scores, strict=True)]
        from_paths["model"] = [own[0] for own in scores]  # each heading is then a model's name

    named = [own.with_role("model")[:1] for own in columns]
    origin = "named by their paths, as are the tasks" if "task" in from_paths else "named by their paths"
    if all(named) and all(len(own.values(name[0])) == 1 for own, name in zip(columns, named, strict=True)):
        # Two files on one model are rivals if they cover the same ground, and otherwise parts of one.
        names = [own.values(name[0])[0] for own, name in zip(columns, named, strict=True)]
        grounds = [
            (name, str([sorted(own.values(key)) for key in own.with_role(*KEYS, "condition")]), *row)
            for name, own, row in zip(
                names, columns, from_paths.drop(columns="model").to_numpy(), strict=True
            )
        ]
        rivals = {ground[0] for ground, times in Counter(grounds).items() if times > 1}
        from_paths["model"] = [
            f"{name} ({own})" if name in rivals else name
            for name, own in zip(names, from_paths["model"], strict=True)
        ]
        frames = [frame.drop(columns=name) for frame, name in zip(frames, named, strict=True)]
    elif any(named) or options.models_in == "columns" or options.model_column not in ((), "file", "folder"):
        from_paths, origin = from_paths.rename(columns={"model": "file"}), ""
    from_paths.columns = pd.Index(
        [
            f"{name} (path)" if name in spellings and any(name in frame for frame in frames) else name
            for name in from_paths
        ]
    )
    cells = pd.concat(
        [frame.assign(**row) for frame, (_, row) in zip(frames, from_paths.iterrows(), strict=True)],
        ignore_index=True,
    )
    return replace(
        sheets[0],
        cells=cells,
        origin=origin,
        left_out=[own for sheet in sheets for own in sheet.left_out],
        path=sheets[0].path.parent / "_",
    )


def _path_labels(sheets: list[Sheet], options: Options) -> pd.DataFrame:
    """MODEL.csv, MODEL/TASK.csv, and a seed, fold or split anywhere in the path."""
    records = []
    for sheet in sheets:
        parts = [*sheet.path.absolute().parent.parts, sheet.path.stem]
        marked = [
            f"run{part}" if part.isdigit() and at >= len(parts) - 2 else part for at, part in enumerate(parts)
        ]
        marks = {
            kind.lower() or "split": number or split
            for part in marked
            for kind, number, split in _NUMBERED.findall(part)
        }
        records.append(
            (
                marks,
                [label(_NUMBERED.sub("", part).strip("_. -")) for part in marked],
                list(map(label, parts)),
            )
        )
    numbers = pd.DataFrame([own for own, _, _ in records]).dropna(axis=1)
    numbers = numbers.loc[:, numbers.nunique() > 1]
    paths = [stripped for _, stripped, _ in records]
    if numbers.empty or len(set(map(tuple, paths))) == 1:  # run1.csv against run2.csv
        numbers, paths = pd.DataFrame(index=range(len(sheets))), [whole for _, _, whole in records]
    levels = pd.DataFrame(paths).fillna("")
    levels = levels.loc[:, levels.nunique() > 1]
    if levels.empty:
        return numbers.assign(model=[sheet.path.name for sheet in sheets])
    folders, files = (
        levels.iloc[:, :-1].apply(lambda row: "/".join(filter(None, row)), axis=1),
        levels.iloc[:, -1],
    )
    if levels.shape[1] == 1 or not files[~levels.duplicated()].duplicated().any() or (files == "").any():
        names = (
            files
            if files.all() and levels.drop_duplicates().iloc[:, -1].is_unique
            else levels.apply(lambda row: "/".join(filter(None, row)), axis=1)
        )
        return numbers.assign(model=names)
    is_swapped = (
        headings.which_side(list(files.unique()), list(folders.unique())) > 0
        if not options.model_column
        else options.model_column == "file"
    )
    return numbers.assign(model=files if is_swapped else folders, task=folders if is_swapped else files)

"""Models by tasks, in which bold marks every model that cannot be told from the best."""

from oneaway.stats.display.document import DASH, Bold, Document, Table, number
from oneaway.stats.display.methods import table_methods
from oneaway.stats.display.report import pairs_table
from oneaway.stats.display.verdict import decimals, verdict
from oneaway.stats.errors import counted, listing
from oneaway.stats.results import Findings, TableFindings

MOST_ACROSS = 8  # tasks; with more, they go down the side
OVERALL = {"mean": "Mean", "rank": "Mean rank", "improvement": "P(improvement)"}


def table_verdict(table: TableFindings) -> str:
    overall, tasks = table.overall, counted(len(table.by), "task")
    how = {
        "mean": f"Over the {tasks}, each counting equally",
        "rank": f"By rank over the {tasks}, whose scores have no common scale",
        "improvement": (
            f"By the chance that one model's run beats another's, over the {tasks}, whose scores have no"
            " common scale"
        ),
    }[table.average]
    claim = (
        "That is a claim about these tasks only, not about others like them."
        if table.claim == "these tasks"
        else "That takes the tasks as a sample, so it is a claim about tasks like these."
    )
    tested = [own for own in table.by.values() if any(pair.p_value for pair in own.pairs)]
    if not tested:
        return (
            f"{how}: {verdict(overall)} {claim} No single task can be tested, as none has per-item scores,"
            " runs or errors."
        )
    if overall.baseline is None:
        alone = [own.best[0] for own in tested if own.best and len(own.best) == 1]
        wins = listing(
            (f"{model.name} on {alone.count(model.name)}" for model in overall.models if model.name in alone),
            5,
        )
        each = (
            f"One model is clearly best on {len(alone)} of the {tasks} ({wins})."
            if alone
            else "No task has one clear best model."
        )
    else:
        differing = sum(any(pair.significant for pair in own.pairs) for own in tested)
        each = f"Some model differs from {overall.baseline} on {differing} of the {tasks}."
    if overall.margin is not None:
        same = sum(all(pair.equivalent for pair in own.pairs) for own in tested)
        each += f" All the models are the same to within {overall.margin:g} on {same} of them."
    return f"{how}: {verdict(overall)} {claim} {each}"


def _cells(result: Findings, names: list[str], digits: int) -> list[str]:
    cells, best = dict.fromkeys(names, DASH), result.best or ()
    for model in result.models:
        cells[model.name] = number(model.mean, digits)
        if result.baseline not in (None, model.name):
            pair = result.pair(model.name, str(result.baseline))
            mark = "↑" if pair.winner == model.name else "↓" if pair.significant else " "
            cells[model.name] += f" {'=' if pair.equivalent else mark}"
        elif result.baseline:
            cells[model.name] += "  "  # keeps the digits in line
    return [Bold(cell) if name in best else cell for name, cell in cells.items()]


def _caption(table: TableFindings, metrics: set[str | None]) -> str:
    overall, parts = table.overall, table.by.values()
    what = (
        f"{next(iter(metrics)) or 'Score'} by {table.column}"
        if len(metrics) == 1
        else f"Scores by {table.column}"
    )
    directions = {own.lower_is_better for own in parts}
    what += (
        " (↓: lower is better)."
        if len(directions) > 1
        else f" ({'lower' if True in directions else 'higher'} is better)."
    )
    marks = "Bold marks the best model and every model that cannot be told from it"
    if overall.baseline:
        marks = f"↑ and ↓ mark models significantly better and worse than {overall.baseline}"
        marks += f", and = those the same to within {overall.margin:g}" if overall.margin else ""
    untested = " Nothing is marked where there was nothing to test." * any(
        all(pair.p_value is None for pair in own.pairs) for own in parts
    )
    summing_up = {
        "mean": "In the mean, each task counts equally",
        "rank": "Rank 1 is best",
        "improvement": (
            "P(improvement) is the chance that the model's run beats another model's on one of the tasks"
        ),
    }[table.average]
    return (
        f"{what} {marks} (α = {overall.alpha:g}, with Holm's correction over the whole table).{untested}"
        f" {summing_up}; its test is about {table.claim}."
    )


def table_report(table: TableFindings, full: bool) -> Document:
    names, metrics = [model.name for model in table.overall.models], {own.metric for own in table.by.values()}
    directions = {own.lower_is_better for own in table.by.values()}
    each = {name: decimals(own) for name, own in table.by.items()}
    common = sorted(each.values())[len(each) // 2] if table.average == "mean" else None
    lines = [
        [
            name
            + f" ({own.metric})" * (len(metrics) > 1 and own.metric not in (None, name))
            + " ↓" * (own.lower_is_better and len(directions) > 1 and "↓" not in name),
            *_cells(own, names, each[name] if common is None else common),
        ]
        for name, own in table.by.items()
    ]
    lines.append([OVERALL[table.average], *_cells(table.overall, names, 2 if common is None else common)])
    if len(table.by) > max(MOST_ACROSS, len(names)):
        grid = Table(_caption(table, metrics), [table.column.capitalize(), *names], lines, has_total=True)
    else:
        headings, *rows = map(list, zip(["Model", *names], *lines, strict=True))
        grid = Table(_caption(table, metrics), headings, rows)
    details = [
        pairs_table(own, decimals(own), full, f"{name}: pairs")
        for name, own in [(OVERALL[table.average], table.overall), *(table.by.items() if full else ())]
        if any(pair.p_value for pair in own.pairs)
    ]
    return [
        f"Read as: {table.read_as}",
        table_verdict(table),
        grid,
        *details,
        *(f"Note: {note}" for note in table.notes),
        f"Methods: {table_methods(table)}",
    ]

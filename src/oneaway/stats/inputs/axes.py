"""Which columns of a bare table to take scores from, and what their headings stand for."""

import re

from oneaway.stats.errors import StatsError, option
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.columns import KEYS, MANY_COLUMNS, Columns
from oneaway.stats.inputs.headings import is_cost, is_metric, role_of_values
from oneaway.stats.inputs.options import find_names, matching, metric_error

Axes = dict[str, list[str]]  # for each role that the headings play, each score column's label
_UNNAMED = ("value", "score", "mean", "result", "avg", "average")
_NUMBERED = ("fold", "run", "repeat")


def with_models_across(columns: Columns) -> tuple[list[str], Axes]:
    """The headings name the models."""
    if scores := columns.models_asked:
        if wordy := [name for name in scores if name not in columns.numbers]:
            raise StatsError(f"Column {wordy[0]!r} holds words, not scores.")
        return scores, {"model": scores}
    scores = [name for name in columns.with_role("score") if not is_cost(name)]
    scores = scores if len(scores) > 1 else columns.with_role("score")
    return scores, _two_axes(scores, "model") or {"model": scores}


def with_models_down(columns: Columns, models: list[str]) -> tuple[list[str], Axes]:
    """A column names the models, so the headings name metrics, tasks, folds or the like."""
    options, kinds, scores = columns.options, columns.with_role("metric"), columns.with_role("score")
    scores = [name for name in scores if name in columns.asked or not columns.is_empty(name)] or scores
    asked = find_names(options.metrics, scores, None)
    if asked and not (kinds and asked[0].lower() in _UNNAMED):
        columns.roles |= dict.fromkeys(kinds, "ignored")
        return asked[:1], {}
    if kinds and (values := [name for name in scores if name.lower() in _UNNAMED]):
        return values[:1], {}

    tasks = [name for name in scores if name in columns.asked or not is_cost(name)]
    totals = set(headings.summaries_among(tasks))
    if len(parts := [name for name in tasks if name not in totals]) > 1:
        if (role := role_of_values(parts)) not in ("", "metric", "model"):
            return parts, {role: parts}
        if len(numbered := [name for name in parts if role_of_values([name]) in _NUMBERED]) > 1:
            return numbered, {role_of_values(numbered[:1]): numbered}
        if axes := _two_axes(parts, "task"):
            return parts, axes
        if _are_tasks(columns, models, parts):
            return tasks, {"task": tasks}
    if options.by == "metric":
        return scores, {"metric": scores}
    metrics = [name for name in scores if name not in totals or is_metric(name) or name.lower() in _UNNAMED]
    return [_one_metric(columns, models, metrics or scores)], {}


def _are_tasks(columns: Columns, models: list[str], scores: list[str]) -> bool:
    """Or else metrics, of which one has to be chosen."""
    options = columns.options
    if not columns.with_role("metric") and any(matching(own, scores) for own in options.metrics):
        return False
    is_asked = "task" in (options.by, options.item, *(own.column for own in options.where))
    if (is_asked and "task" not in columns.roles) or headings.share_named(scores, "benchmarks") >= 0.4:
        return True
    all_measure = all(headings.METRIC_WORDS & set(headings.words(name)) for name in scores)
    if 4 * sum(map(is_metric, scores)) > len(scores) or (all_measure and columns.with_role("spread")):
        return False
    return columns.count(*models, *columns.with_role(*KEYS)) == columns.count(*models)


def _one_metric(columns: Columns, models: list[str], scores: list[str]) -> str:
    def has_spread(name: str) -> bool:
        spread = columns.spreads[name]
        return bool(spread.width or spread.low or "±" in str(columns.cells[name].head(20).tolist()))

    if columns.count(*models) == len(columns.cells):  # then only a score with a spread can be tested
        scores = list(filter(has_spread, scores)) or scores
    wanted = next(iter(columns.options.metrics), None)
    takes_any_name = len(scores) == 1 and scores[0].lower() in _UNNAMED
    fitting = scores if wanted is None or takes_any_name else matching(wanted, scores)
    if len(fitting) != 1:
        also = (
            ""
            if len(scores) < 2 or any(map(is_metric, scores))
            else f" If they are tasks, add {option('by', 'task')}."
        )
        raise metric_error(None if fitting else wanted, fitting or scores, also)
    return fitting[0]


def _two_axes(scores: list[str], main: str) -> Axes:
    """Headings such as `A_train, A_test, B_train, B_test`, or `A acc, A loss, B acc, B loss`."""
    if len(scores) > MANY_COLUMNS or any(map(is_metric, scores)):
        return {}
    names, parts, roles = map(list, zip(*map(_split_heading, scores), strict=True))
    stands_alone = any(name in scores and names.count(name) == 1 for name in names)
    is_crossed = (
        len(set(parts)) > 1 and 1 < len(set(names)) < len(names) and not (stands_alone and main == "task")
    )
    return {main: names, roles[0]: parts} if is_crossed and len(set(roles)) == 1 else {}


def _split_heading(heading: str) -> tuple[str, str, str]:
    """A name, the metric, split, run or fold at either end of it, and which of those that is."""
    halves = [
        (heading[: cut.start()], heading[cut.end() :].rstrip(")"))
        for cut in re.finditer(r"[ _/.:~(-]+", heading)
    ]
    for name, part in (*halves, *(own[::-1] for own in halves[::-1])):
        role = role_of_values([part])
        if name and role in ("metric", "condition", *_NUMBERED) and "shot" not in part.lower():
            return name, part, role
    return heading, "score", "metric"

"""What a reader should know before trusting a verdict: caveats go in it, and notes after it."""

import math
from collections.abc import Iterator

import numpy as np

from oneaway.stats.analysis import Tested
from oneaway.stats.data import Scores
from oneaway.stats.design import Rows
from oneaway.stats.errors import counted, listing, option
from oneaway.stats.results import Findings
from oneaway.stats.scales import outsized_items
from oneaway.stats.significance import TESTS
from oneaway.stats.table import Table, combine


def unlike_settings(table: Table) -> Iterator[str]:
    """What else differs between the models' evaluations."""
    models, tasks = table.names("model"), {"", *(table.names("task") if table.declared else ())}
    values: dict[tuple[str, str], dict[str, str]] = {}
    for model, setting, task, value in table.settings:
        if model in models and task in tasks:
            values.setdefault((setting, task), {})[model] = value
    unlike = {setting: own for (setting, _), own in reversed(values.items()) if len(set(own.values())) > 1}
    if unlike:
        examples = {
            setting: {value: model for model, value in reversed(own.items())}
            for setting, own in unlike.items()
        }
        parts = (
            f"{setting} ({listing((f'{value} for {model}' for value, model in reversed(own.items())), 2)})"
            for setting, own in reversed(examples.items())
        )
        yield f"The comparison may be unfair: the evaluations had different {listing(parts)}."


def pooling_caveats(rows: Rows, found: Tested) -> Iterator[str]:
    """Where the mean is decided by a few items, or by how tasks are weighted."""
    scores, sample, plan = found.sample.data, found.sample, found.evidence.plan
    if not isinstance(scores, Scores) or sample.places is None or not found.test.of_means:
        return
    if plan.bounds[1] > 1 and sample.design == "paired" and len(large := outsized_items(scores.values)):
        called = rows.table.called.get("item") or rows.table.called.get("task", "item")
        labels = (
            rows.table.labels[called].iloc[sample.places[large[:4]]]
            if called in rows.table.labels and called != "(row)"
            else []
        )
        named = f" ({', '.join(map(str, labels[:3]))}{', …' * (len(large) > 3)})" * bool(len(labels))
        yield (
            f"The mean is decided by {counted(len(large), 'item')} on a much larger scale than the"
            f" rest{named}."
        )
        sample.notes.append(
            f"For a result that does not depend on the items' scales, add {option('test', 'conover')}."
        )
    if rows.varies("task") and rows.varies("item"):
        tasks = combine([rows.table.rows["task"].iloc[sample.places]])
        members = np.eye(tasks.max() + 1)[tasks] if tasks.max() < 300 else np.ones((len(tasks), 1))
        by_task = (np.nan_to_num(scores.values) @ members) / (~np.isnan(scores.values) @ members)
        if not np.isnan(by_task).any():
            pooled, equal = (
                own * (-1 if plan.lower_is_better else 1)
                for own in (found.evidence.means.means, by_task.mean(axis=1))
            )
            if (gap := equal.max() - equal[pooled.argmax()]) > 1e-9 * np.abs(equal).max():
                yield (
                    "Tasks are weighted by their size here; with each task counting equally,"
                    f" {plan.names[equal.argmax()]} leads {plan.names[pooled.argmax()]} by {gap:.3g}."
                )
        sample.notes.append(
            f"For a result on each task, and a mean in which each counts equally, add {option('by', 'task')}."
        )


def notes_on(result: Findings) -> Iterator[str]:
    test = TESTS[result.test]
    if result.too_few and result.design in ("paired", "unpaired"):
        needed = math.ceil(1 - math.log2(result.alpha / result.corrected_over))
        needs = f"This test needs at least {counted(needed, result.unit)}. " * (
            result.design == "paired" and test.of_means
        )
        runs = f" If the scores are of separately trained runs, add {option('unpaired', True)} too." * (
            result.unit == "item" and result.design == "paired"
        )
        yield (
            f"{needs}A t-test ({option('test', 't')}) works with fewer, but assumes normal differences.{runs}"
        )
    if result.design in ("summaries", "shares"):
        yield (
            "Summaries treat the models as independent. If they were scored on the same items, their per-item"
            " scores would allow a stronger, paired test."
        )
        if any(model.n is None for model in result.models):
            yield f"Cohen's d needs the number of scores behind each mean ({option('n')})."
    yield from _disagreements(result)
    if gaps := sum(model.gaps or 0 for model in result.models):
        ranks = ", and ranks use those that all have" if result.friedman else ""
        yield (
            f"The scores have {counted(gaps, 'gap')}. Each difference uses the items that both models"
            f" have{ranks}; each mean covers its model's own."
        )
    if untested := sum(pair.p_value is None for pair in result.pairs):
        yield f"{counted(untested, 'pair')} could not be tested: the scores are too few, or do not vary."
    if result.design == "paired" and len(result.models) > 2 and not result.friedman:
        yield "Fewer than two items were scored by every model, so there are no ranks and no Friedman test."
    if once := [
        model.name for model in result.models if (model.n if result.design == "runs" else model.runs) == 1
    ]:
        yield (
            f"Only one run of {listing(once, 5)} is given: a model trained once is taken to vary between runs"
            " as much as the one that it is compared with."
        )
    if (result.folds or any(model.runs for model in result.models)) and not test.allows_for_dependence:
        cause = "takes folds to be independent" if result.folds else "sees only the average run"
        yield (
            f"The {result.test} test {cause}, so each p-value is the larger of its own and that of a t-test"
            " that does not."
        )
    if any(pair.low is None and pair.p_value is not None for pair in result.pairs):
        yield "Where the ranks differ but the means are not shown to, no interval is given."


def _disagreements(result: Findings) -> Iterator[str]:
    """Significant pairs whose winner would change if judged the other way."""
    ranks, sign, test = result.mean_ranks, -1 if result.lower_is_better else 1, TESTS[result.test]
    by_mean_rank = ranks and (test.of_mean_ranks or test.of_means)
    split = [
        f"{pair.a} against {pair.b}"
        for pair in result.pairs
        if pair.significant
        and pair.difference
        and pair.difference
        * (sign * (ranks[pair.b] - ranks[pair.a]) if ranks and by_mean_rank else pair.rank_biserial or 0.0)
        < 0
    ]
    if split:
        yield (
            f"Ranks and means disagree about {listing(split, 3)}; this test compares"
            f" {'means' if test.of_means else 'ranks'}."
        )

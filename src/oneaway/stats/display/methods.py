"""The methods paragraph for a paper."""

from collections import Counter
from collections.abc import Iterable

from oneaway.stats.errors import counted, listing
from oneaway.stats.results import Findings, TableFindings
from oneaway.stats.significance import TESTS


def name_of_test(result: Findings) -> str:
    """With runs, the t-test's degrees of freedom are Welch's."""
    test = TESTS[result.test]
    has_runs = test.allows_for_dependence and any(model.runs for model in result.models)
    return test.titles["runs" if has_runs else result.design]


def is_holm_corrected(result: Findings) -> bool:
    return TESTS[result.test].needs_holm and max(len(result.pairs), result.corrected_over) > 1


def methods(result: Findings) -> str:
    subject = counted(len(result.models), "model")
    if result.baseline:
        subject = f"{counted(len(result.pairs), 'model')} against {result.baseline}"
    noun = "pair" if result.corrected_over <= len(result.pairs) else "test"
    correction = f", with Holm's correction over {counted(result.corrected_over, noun)}" * is_holm_corrected(
        result
    )
    sentence = (
        f"We compared {subject} {_evidence(result)} using {_test([result])}{correction}, at α ="
        f" {result.alpha:g}"
    )
    if result.clusters:
        sentence += (
            f", taking {counted(result.clusters, 'cluster')} of related items as the independent units"
        )
    return f"{sentence}{_dependence(result)}.{_margin(result)}"


def table_methods(table: TableFindings) -> str:
    overall, parts = (
        table.overall,
        [own for own in table.by.values() if any(pair.p_value for pair in own.pairs)],
    )
    kinds = {
        name_of_test(own): [other for other in parts if name_of_test(other) == name_of_test(own)]
        for own in parts
    }
    within = (
        f" on each of {counted(len(parts), 'task')} using"
        f" {listing(map(_test, kinds.values()), last='or')}{_dependence(parts[0])}, and"
        if parts
        else ""
    )
    over = {
        "mean": "by their mean over the tasks, each counting equally",
        "rank": "by their ranks within each task",
        "improvement": "by the probability of improvement",
    }
    return (
        f"We compared {counted(len(overall.models), 'model')}{within} {over[table.average]}, using"
        f" {_test([overall])}. Holm's correction covers all {counted(overall.corrected_over, 'test')}, at α ="
        f" {overall.alpha:g}.{_margin(overall)}"
    )


def _test(results: list[Findings]) -> str:
    test, title = TESTS[results[0].test], f"a two-sided {name_of_test(results[0])}"
    if test.of_mean_ranks:
        return f"a tie-corrected Friedman test, followed by {title} of mean ranks"
    ways = _ways(test.ways, (pair.method for own in results for pair in own.pairs if pair.p_value)).format(
        seed=results[0].seed
    )
    ways += "; intervals by the double-or-nothing bootstrap" * (results[0].design == "corpus")
    return f"{title} ({ways})" if ways else title


def _ways(wording: dict[str, str], methods: Iterable[str | None]) -> str:
    counts = Counter(methods)
    return listing(
        text + f" for {counted(counts[way], 'pair')}" * (len(counts) > 1)
        for way, text in wording.items()
        if counts[way]
    )


def _dependence(result: Findings) -> str:
    also = (
        ""
        if TESTS[result.test].allows_for_dependence
        else ", in a t-test that each difference also had to pass"
    )
    if runs := sorted({model.runs for model in result.models if model.runs}):
        each = f"{runs[0]} to {runs[-1]}" if len(runs) > 1 else runs[0]
        return (
            f"; the variance between runs ({each} for each model) was added to that between"
            f" {result.unit}s{also}"
        )
    return (
        f"; the overlap of the training sets was allowed for as by Nadeau and Bengio{also}"
        if result.folds and also
        else ""
    )


def _margin(result: Findings) -> str:
    if result.margin is None:
        return ""
    return (
        f" Equivalence within {result.margin:g} was tested by two one-sided"
        f" tests{', with the Bonferroni correction' * (result.corrected_over > 1)}."
    )


def _evidence(result: Findings) -> str:
    details = [result.metric] if result.metric else []
    unit = "item" if result.clusters else result.unit
    if result.items is None:
        sources = {
            "summaries": "from their means and standard errors",
            "shares": "from their shares of right answers",
            "runs": "on separately trained runs",
            "tasks": "on their mean over tasks",
        }
        evidence = sources.get(result.design, "on unpaired scores")
    elif TESTS[result.test].of_mean_ranks and result.friedman and not result.clusters:
        evidence = f"on the {counted(result.friedman.n, unit)} that all have"
    else:
        evidence = f"on {counted(result.items, unit)}" + f" of {result.folds}-fold cross-validation" * bool(
            result.folds
        )
        details += ["each pair on those that both have"] * any(model.gaps for model in result.models)
    return f"{evidence} ({'; '.join(details)})" if details else evidence

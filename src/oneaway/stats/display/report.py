"""A comparison's verdict, tables and notes, in reading order."""

from itertools import combinations

from oneaway.stats.display.document import DASH, Document, Table, level, number, p_clause, p_text, span
from oneaway.stats.display.methods import is_holm_corrected, methods, name_of_test
from oneaway.stats.display.verdict import decimals, verdict
from oneaway.stats.errors import counted
from oneaway.stats.results import Findings, Friedman, Pair

_MOST_PAIRS_SHOWN = 55  # all those of 11 models


def comparison_report(result: Findings, full: bool) -> Document:
    digits = decimals(result)
    document: Document = [f"Read as: {result.read_as}", verdict(result), _models_table(result, digits)]
    if result.friedman:
        document.append(_friedman_line(result, result.friedman))
    document.append(pairs_table(result, digits, full))
    return [*document, *(f"Note: {note}" for note in result.notes), f"Methods: {methods(result)}"]


def _count(value: int | None) -> str:
    return DASH if value is None else f"{value:,}"


def _models_table(result: Findings, digits: int) -> Table:
    any_gaps = any(model.gaps for model in result.models)
    direction = "lower" if result.lower_is_better else "higher"
    return Table(
        f"Models, best first ({direction} {result.metric or 'score'} is better)",
        [
            "Model",
            str(result.metric) if result.design == "corpus" else "Mean",
            f"{level(result.alpha)} interval",
            "n",
            "Gaps",
            "Runs",
            "Mean rank",
        ],
        [
            [
                model.name,
                number(model.mean, digits),
                span(model.low, model.high, digits),
                _count(model.n),
                _count(model.gaps if any_gaps else None),
                _count(model.runs),
                number(model.mean_rank, 3),
            ]
            for model in result.models
        ],
    )


def _friedman_line(result: Findings, friedman: Friedman) -> str:
    df, unit = len(result.models) - 1, f"complete {result.unit}"
    f = (
        "is unbounded, as all rank alike"
        if friedman.iman_davenport is None
        else f"= {friedman.iman_davenport:.2f}"
    )
    critical = friedman.critical_difference
    return (
        f"Friedman χ²({df}) = {friedman.statistic:.3f}, {p_clause(friedman.p_value)}; "
        f"Iman-Davenport F({df}, {df * (friedman.n - 1)}) {f}, {p_clause(friedman.iman_davenport_p_value)} "
        f"(tie-corrected, on {counted(friedman.n, unit)})."
        + (f" Nemenyi's critical difference is {critical:.4f}." if critical else "")
    )


def pairs_table(result: Findings, digits: int, full: bool, title: str = "Pairs") -> Table:
    names = [model.name for model in result.models]
    corrected = is_holm_corrected(result)
    unadjusted = "; each interval is for its pair alone" if len(result.pairs) > 1 else ""
    caption = f"{title} ({name_of_test(result)}{unadjusted})"
    if result.baseline:
        shown = [(name, result.baseline) for name in names if name != result.baseline]
    elif full or len(result.pairs) <= _MOST_PAIRS_SHOWN:
        shown = list(combinations(names, 2))
    else:
        shown = [(names[0], name) for name in names[1:]]
        caption += (
            f": the leader's only, of {len(result.pairs):,}; --all-pairs, or full=True in Python, lists"
            " them all"
        )
    any_gaps = any(model.gaps for model in result.models)

    def row(pair: Pair) -> list[str]:
        return [
            pair.a,
            pair.b,
            _count(pair.n if any_gaps else None),
            number(pair.difference, digits, "+"),
            span(pair.low, pair.high, digits),
            p_text(pair.p_value),
            p_text(pair.p_adjusted) if corrected else DASH,
            DASH if pair.cohens_d is None else f"{_effect_size(pair.cohens_d)} {pair.effect}",
            number(pair.rank_biserial, 2, "+"),
            _outcome(pair),
            number(pair.detectable, digits),
        ]

    interval = f"{level(result.alpha)} interval"
    headings = [
        "A",
        "B",
        "n",
        "A − B",
        interval,
        "p",
        "Holm p",
        "Cohen's d",
        "Rank r",
        "Result",
        "Detectable",
    ]
    return Table(caption, headings, [row(result.pair(a, b)) for a, b in shown], ("B", "Cohen's d", "Result"))


def _effect_size(d: float) -> str:
    return number(d, 4 if abs(d) < 0.1 else 3 if abs(d) < 10 else 2, "+")


def _outcome(pair: Pair) -> str:
    if pair.p_value is None:
        return "untested"
    if pair.equivalent:
        return "the same within the margin"
    if pair.significant:
        return f"{'A' if pair.winner == pair.a else 'B'} is better"
    return (
        f"{'A' if pair.a in pair.no_worse else 'B'} is at most the margin worse"
        if pair.no_worse
        else "unclear"
    )

"""The finding in plain words. "Not significant" is never worded as "equal"."""

from statistics import median

from oneaway.stats.display.document import decimals_for, level, number, p_clause, p_text, span
from oneaway.stats.errors import counted, listing
from oneaway.stats.inference.estimates import POWER
from oneaway.stats.results import Findings, Pair
from oneaway.stats.significance import TESTS

_NAMED = 5


def verdict(result: Findings) -> str:
    if all(pair.p_value is None for pair in result.pairs):
        return f"Too few scores to test. {result.models[0].name} leads, but that may be chance."
    if len(result.models) == 2:
        sentences, open_pairs = _two_models(result)
    else:
        sentences, open_pairs = _against_baseline(result) if result.baseline else _all_pairs(result)
    if result.too_few:
        sentences = _too_few(result)
    closing = [
        _within_margin(result),
        "" if result.too_few or result.margin else _sensitivity(open_pairs),
        _ranks_against_means(result),
    ]
    return " ".join(sentence for sentence in (*sentences, *closing, *result.caveats) if sentence)


def sample_size(result: Findings) -> str:
    return counted(
        result.clusters
        or max(pair.n or 0 for pair in result.pairs)
        or max(model.n or 0 for model in result.models),
        result.unit,
    )


def _too_few(result: Findings) -> list[str]:
    best, second = result.models[:2]
    gap = number(abs(best.mean - second.mean), decimals(result))
    p_value = f" ({p_clause(result.pairs[0].p_value)})" * (len(result.models) == 2)
    unit = "" if result.unit == "item" else f" ({result.unit}s)"
    lead = (
        f"{best.name} leads {second.name} by {gap}{p_value}, which may or may not be chance."
        if best.mean != second.mean
        else ""
    )
    return [
        (
            f"Too few items{unit}: with only {sample_size(result)}, significance is impossible whatever the"
            " scores."
        ),
        lead,
    ]


def decimals(result: Findings) -> int:
    """One precision for every mean and difference, set by the narrower intervals."""
    margins = [
        (pair.high - pair.low) / 2 for pair in result.pairs if pair.high is not None and pair.low is not None
    ]
    gaps = [abs(pair.difference) for pair in result.pairs if pair.difference]
    largest = max(gaps, default=0)
    real = [margin for margin in margins if margin > 1e-5 * largest]
    steps = sorted(real or gaps or [0.0])
    return max(decimals_for(steps[len(steps) // 4]), 2 if largest < 100 else 0)


def _beats(result: Findings, plural: bool = False) -> str:
    if TESTS[result.test].of_means:
        return "are better than" if plural else "is better than"
    return "rank better than" if plural else "ranks better than"


def _two_models(result: Findings) -> tuple[list[str], list[Pair]]:
    names = [model.name for model in result.models]
    pair = result.pair(*(names[::-1] if result.pairs[0].winner == names[1] else names))
    digits, what = (
        decimals(result),
        f"difference in {result.metric}"
        if result.design in ("corpus", "improvement")
        else "difference in mean rank"
        if result.metric == "rank"
        else "mean difference",
    )
    interval = (
        "" if pair.low is None else f"{level(result.alpha)} interval {span(pair.low, pair.high, digits)}; "
    )
    corrected = f", or {p_text(pair.p_adjusted)} after correction" * (pair.p_adjusted != pair.p_value)
    figures = (
        f"the {what} is {number(pair.difference, digits, '+')}"
        f" ({interval}{p_clause(pair.p_value)}{corrected})"
    )
    if pair.equivalent:
        small = f" {pair.winner} is better, but by less than that." * pair.significant
        return [f"{pair.a} and {pair.b} are the same to within {result.margin:g}: {figures}.{small}"], []
    if not pair.significant:
        return [f"No significant difference between {pair.a} and {pair.b}: {figures}."], [pair]
    effect = f", a {pair.effect} effect" if pair.effect else ""
    if pair.effect == "consistent":
        wins, losses = (pair.lower, pair.higher) if result.lower_is_better else (pair.higher, pair.lower)
        effect = f", a consistent gain: it wins on {counted(wins or 0, result.unit)} and loses on {losses:,}"
    return [f"{pair.a} {_beats(result)} {pair.b}: {figures}{effect}."], []


def _within_margin(result: Findings) -> str:
    if result.margin is None or (len(result.models) == 2 and result.pairs[0].equivalent):
        return ""
    reference, margin = result.baseline or result.models[0].name, f"{result.margin:g}"
    pairs = [result.pair(model.name, reference) for model in result.models if model.name != reference]
    same = [pair.a for pair in pairs if pair.equivalent]
    sentences = [
        f"{listing(same, _NAMED)} {'are' if len(same) > 1 else 'is'} the same as {reference} to within"
        f" {margin}."
    ] * bool(same)
    for name, other in (
        (pair.no_worse[0], pair.b if pair.no_worse[0] == pair.a else pair.a)
        for pair in pairs[:_NAMED]
        if pair.no_worse and not pair.equivalent and not pair.significant
    ):
        sentences.append(
            f"{name} is no more than {margin} worse than {other}, but may be more than that better."
        )
    return " ".join(sentences) or f"No model is shown to be the same as {reference} to within {margin}."


def _ranks_against_means(result: Findings) -> str:
    if not (ranks := result.mean_ranks):
        return ""
    of_ranks, sign = TESTS[result.test].of_mean_ranks, -1 if result.lower_is_better else 1
    by_mean = max(result.models, key=lambda model: sign * model.mean) if of_ranks else result.models[0]
    by_rank = min(sorted(ranks), key=ranks.__getitem__)
    if ranks[by_rank] == ranks[by_mean.name]:
        return ""
    shared = " on shared items" * (not of_ranks and any(model.gaps for model in result.models))
    return (
        f"Ranks and means disagree: {by_mean.name} has the best mean{shared}, but {by_rank} has the best mean"
        " rank."
    )


def _against_baseline(result: Findings) -> tuple[list[str], list[Pair]]:
    base = str(result.baseline)
    pairs = [result.pair(model.name, base) for model in result.models if model.name != base]
    better, worse = (
        [pair.a for pair in pairs if pair.winner == pair.a],
        [p.a for p in pairs if p.winner == base],
    )
    open_pairs = [pair for pair in pairs if not pair.significant and pair.p_value is not None]
    sentences = [
        f"{listing(better, _NAMED)} {_beats(result, len(better) > 1)} {base}."
        if better
        else f"No model is significantly better than {base}."
    ]
    if worse:
        sentences.append(f"{base} {_beats(result)} {listing(worse, _NAMED)}.")
    if open_pairs:
        sentences.append(
            f"The data cannot tell {base} from {listing((p.a for p in open_pairs), _NAMED, 'or')}."
        )
    return [*sentences, _gate(result)], open_pairs


def _all_pairs(result: Findings) -> tuple[list[str], list[Pair]]:
    tested = [pair for pair in result.pairs if pair.p_value is not None]
    differing = sum(pair.significant for pair in tested)
    if not differing:
        return [
            f"No significant difference between any two of the {len(result.models)} models.",
            _gate(result),
        ], tested

    best, *others = (model.name for model in result.models)
    pairs = [result.pair(best, other) for other in others]
    beaten = [pair.b for pair in pairs if pair.winner == best]
    lost_to = [pair.b for pair in pairs if pair.winner == pair.b]
    open_pairs = [pair for pair in pairs if not pair.significant]
    if len(beaten) == len(others):
        sentences = [f"{best} {_beats(result)} each of the other {len(others)} models."]
    else:
        lead = "has the best mean rank" if TESTS[result.test].of_mean_ranks else "leads"
        if not TESTS[result.test].of_mean_ranks and any(model.gaps for model in result.models):
            lead = "leads on the items that models share"
        rivals = listing((pair.b for pair in open_pairs), _NAMED, "or")
        sentences = [f"{best} {lead}" + (f", but the data cannot tell it from {rivals}." if rivals else ".")]
        if beaten:
            sentences.append(f"It {_beats(result)} {listing(beaten, _NAMED)}.")
        if lost_to:
            sentences.append(f"Yet {listing(lost_to, _NAMED)} {_beats(result, len(lost_to) > 1)} it.")
    if differing == len(result.pairs):
        return [*sentences, "Every pair differs."], []
    verb = "differs" if differing == 1 else "differ"
    return [*sentences, f"{differing:,} of {counted(len(tested), 'pair')} {verb}."], open_pairs


def _gate(result: Findings) -> str:
    if TESTS[result.test].of_mean_ranks and result.friedman and result.friedman.p_value > result.alpha:
        return f"Friedman's test is not significant ({p_clause(result.friedman.p_value)}), so no pair counts."
    return ""


def _sensitivity(open_pairs: list[Pair]) -> str:
    if not open_pairs:
        return ""
    sizes = [pair.detectable for pair in open_pairs if pair.detectable]
    if not sizes:
        return "That is no proof that they would score alike on other items."
    size = median(sizes)
    return (
        "A real difference may remain: the smallest that this sample could detect "
        f"({POWER:.0%} power) is about {number(size, decimals_for(size))}."
    )

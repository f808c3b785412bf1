"""The metrics, as scikit-learn and sacreBLEU define them, but as functions of summed per-item counts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from oneaway.stats.data import Floats
from oneaway.stats.errors import StatsError
from oneaway.stats.inference.corpus import Corpus, Counts, Curves
from oneaway.stats.inference.ranks import mid_ranks

_MOST_DENSE = 8  # classes
_UNSET = np.zeros(0, np.intp)  # the clusters, which the design fills in


@dataclass(frozen=True)
class Metric:
    """One has either a score for each item, or a corpus of the true values and models × predictions."""

    name: str
    takes: str  # classes (as codes), binary (as 0 or 1), scores (for a 0 or 1), numbers or sentences
    bounds: tuple[float, float]
    each: Callable[[Any, Any], Any] | None = None
    corpus: Callable[[Any, Any], Corpus] | None = None
    lower_is_better: bool = False


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """0 where it is undefined, as in scikit-learn."""
    return np.divide(top, bottom, out=np.zeros_like(bottom), where=bottom > 0)


def _binary(of_totals: Callable[[Floats], Floats], truth: Any, predictions: Any) -> Corpus:
    """The counts are true positives, predicted positives and positives."""
    return Counts([np.array([own * truth, own, truth], float) for own in predictions], of_totals, _UNSET)


def _by_class(of_totals: Callable[..., Floats], truth: Any, predictions: Any) -> Corpus:
    """The same three counts for every class."""
    from scipy import sparse

    classes, items = int(max(truth.max(), predictions.max())) + 1, np.arange(len(truth))
    counts = []
    for own in predictions:
        places = np.concatenate([truth, classes + own, 2 * classes + truth]).astype(int), np.tile(items, 3)
        table = sparse.csr_array(
            (np.concatenate([own == truth, np.ones(2 * len(truth))]), places), (3 * classes, len(truth))
        )
        counts.append(table.toarray() if classes <= _MOST_DENSE else table)
    return Counts(counts, lambda totals: of_totals(*np.split(totals, 3)), _UNSET)


def _macro_f1(right: Floats, predicted: Floats, true: Floats) -> Floats:
    return _ratio(
        _ratio(2 * right, predicted + true).sum(axis=0), (predicted + true > 0).sum(axis=0).astype(float)
    )


def _mcc(right: Floats, predicted: Floats, true: Floats) -> Floats:
    n = true.sum(axis=0)
    spreads = (n**2 - (predicted**2).sum(axis=0)) * (n**2 - (true**2).sum(axis=0))
    return _ratio(right.sum(axis=0) * n - (predicted * true).sum(axis=0), np.sqrt(spreads))


def _rmse(truth: Any, predictions: Any) -> Corpus:
    counts = [np.array([(own - truth) ** 2, np.ones(len(truth))]) for own in predictions]
    return Counts(counts, lambda totals: np.sqrt(totals[0].clip(0) / totals[1]), _UNSET)


def _bleu(totals: Floats) -> Floats:
    """The counts are the two lengths, then each order's matches and totals. Smoothing is mteval's."""
    length, reference, matches, possible = totals[0], totals[1], totals[2:6], totals[6:]
    precisions = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=0)) / possible
    score = 100 * np.exp(np.minimum(1 - reference / length, 0) + np.log(precisions).mean(axis=0))
    return np.where(matches.any(axis=0) & possible.all(axis=0), score, 0.0)


def _chrf(totals: Floats) -> Floats:
    """The counts are the output's, the reference's and the matching n-grams of each order. β is 2."""
    output, reference, matches = totals[0::3], totals[1::3], totals[2::3]
    orders = ((output > 0) & (reference > 0)).sum(axis=0).astype(float)
    precision, recall = (_ratio(_ratio(matches, own).sum(axis=0), orders) for own in (output, reference))
    return 100 * _ratio(5 * precision * recall, 4 * precision + recall)


def _translations(kind: str, of_totals: Callable[[Floats], Floats], truth: Any, predictions: Any) -> Corpus:
    try:
        from sacrebleu import metrics
    except ImportError:
        raise StatsError(
            'BLEU and chrF need sacreBLEU; install it with: pip install "oneaway[translation]".'
        ) from None
    scorer = getattr(metrics, kind)(references=list(zip(*truth, strict=True)))
    # sacreBLEU's own significance tests get their per-sentence counts from this method.
    return Counts(
        [np.array(scorer._extract_corpus_statistics(list(own), None), float).T for own in predictions],
        of_totals,
        _UNSET,
    )


_ALL = (
    Metric("accuracy", "classes", (0, 1), each=lambda truth, own: truth == own),
    Metric(
        "F1",
        "binary",
        (0, 1),
        corpus=partial(_binary, lambda totals: _ratio(2 * totals[0], totals[1] + totals[2])),
    ),
    Metric(
        "precision", "binary", (0, 1), corpus=partial(_binary, lambda totals: _ratio(totals[0], totals[1]))
    ),
    Metric("recall", "binary", (0, 1), corpus=partial(_binary, lambda totals: _ratio(totals[0], totals[2]))),
    Metric("macro-F1", "classes", (0, 1), corpus=partial(_by_class, _macro_f1)),
    Metric("MCC", "classes", (-1, 1), corpus=partial(_by_class, _mcc)),
    Metric("AUC", "scores", (0, 1), corpus=lambda truth, own: Curves(mid_ranks(own), truth == 1, _UNSET)),
    Metric("RMSE", "numbers", (0, np.inf), corpus=_rmse, lower_is_better=True),
    Metric("MAE", "numbers", (0, np.inf), each=lambda truth, own: np.abs(truth - own), lower_is_better=True),
    Metric("BLEU", "sentences", (0, 100), corpus=partial(_translations, "BLEU", _bleu)),
    Metric("chrF", "sentences", (0, 100), corpus=partial(_translations, "CHRF", _chrf)),
)
METRICS = {metric.name.lower().replace("-", ""): metric for metric in _ALL}
_ALIASES = {
    "acc": "accuracy",
    "f1macro": "macrof1",
    "rocauc": "auc",
    "auroc": "auc",
    "matthews": "mcc",
    "chrf2": "chrf",
}


def find_metric(name: str) -> Metric | None:
    spelling = "".join(filter(str.isalnum, name.lower()))
    return METRICS.get(_ALIASES.get(spelling, spelling))

"""The result of `factors`, in words and a table."""

from oneaway.stats.display.document import DASH, Document, Table, level, number, p_text, span
from oneaway.stats.errors import counted, listing
from oneaway.stats.sweeps.results import Effect, SweepFindings, Term

_NAMED = 6


def percent(share: float | None) -> str:
    """With enough digits to tell 99.98% from all of it, and 0.02% from none."""
    if share is None:
        return DASH
    return f"{share:.2%}" if min(share, 1 - share) < 0.01 else f"{share:.1%}"


def value_text(value: float | str) -> str:
    return (
        value
        if isinstance(value, str)
        else f"{value:.0f}"
        if value % 1 == 0 and abs(value) < 1e9
        else f"{value:.3g}"
    )


def _course(result: SweepFindings, effect: Effect) -> str:
    best, target = value_text(effect.best), result.target
    if effect.shape == ("dips" if result.lower_is_better else "peaks"):
        return f"{target} {'is lowest' if result.lower_is_better else 'peaks'} at {best}"
    return (
        f"{target} {effect.shape} with it, and is best at {best}"
        if effect.shape in ("rises", "falls")
        else f"{best} is best"
    )


def factors_verdict(result: SweepFindings) -> str:
    found = [effect for effect in result.settings if effect.significant]
    sentences = [
        f"{own.name} explains"
        f" {percent(own.share)}{f' of the variance in {result.target}' * (own is found[0])}:"
        f" {_course(result, own)}."
        for own in found[:_NAMED]
    ]
    if len(found) > _NAMED:
        sentences.append(f"Smaller shares go to {listing(own.name for own in found[_NAMED:])}.")
    if not result.settings:
        sentences.append(
            "The rows are too few to hold one setting against another, so there are only correlations."
        )
    elif not found:
        sentences.append(
            f"No setting has a significant effect of its own on {result.target}, though a weak one may"
            " remain."
        )
    elif unclear := [own.name for own in result.settings if not own.significant and own.share is not None]:
        sentences.append(f"No significant effect shows for {listing(unclear, 8, 'or')}.")
    if tangled := [own.name for own in result.settings if own.share is None]:
        sentences.append(
            f"The runs cannot tell the effect of {listing(tangled, last='or')} from the other settings'."
        )
    if result.interaction:
        one, other, share = result.interaction
        sentences.append(
            f"The effect of {one} depends on {other}, which explains {percent(share)}{' more' * bool(found)}."
        )
    for name, others in result.confounded.items():
        sentences.append(
            f"{name} is confounded with {listing(others)}: their effects cannot be told apart, so the "
            "fits leave it out."
        )
    if result.constant:
        sentences.append(f"Constant, so untested: {listing(result.constant)}.")
    return " ".join(sentences)


def _named(term: Term) -> str:
    return term.name if term.reference is None else f"{term.name} (against {term.reference})"


def factors_report(result: SweepFindings) -> Document:
    fit = (
        ""
        if result.r_squared is None
        else f"; least squares on {counted(result.n, 'row')}, R² = {result.r_squared:.3f}"
    )
    table = Table(
        "Straight-line trends, which miss a peak: each setting alone (Spearman), and with the others held"
        f" fixed (standardised{fit})",
        ["Setting", "Spearman ρ", "p of ρ", "Coefficient", f"{level(result.alpha)} interval", "p", "Holm p"],
        [
            [
                _named(term),
                number(term.spearman, 3, "+"),
                p_text(term.spearman_p_value),
                number(term.coefficient, 3, "+"),
                span(term.low, term.high, 3),
                p_text(term.p_value),
                p_text(term.p_adjusted),
            ]
            for term in result.terms
        ],
    )
    rows = [
        [
            own.name,
            percent(own.share),
            percent(own.share_alone),
            p_text(own.p_value),
            p_text(own.p_adjusted),
            value_text(own.best) if own.significant else DASH,
            own.scale,
        ]
        for own in result.settings
    ]
    shares = Table(
        f"Share of the variance of {result.target}, with the other significant settings held fixed, and"
        " alone",
        ["Setting", "Share", "Alone", "p", "Holm p", "Best value", "Scale"],
        rows,
        ("Best value", "Scale"),
    )
    return [
        f"Read as: {result.read_as}",
        factors_verdict(result),
        *[shares] * bool(rows),
        table,
        *(f"Note: {note}" for note in result.notes),
    ]

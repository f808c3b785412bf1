"""Figures. They are made without pyplot, so no window opens and no global setting changes."""

import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from oneaway.files import output_file
from oneaway.stats.display.document import level
from oneaway.stats.display.factors import percent, value_text
from oneaway.stats.display.methods import is_holm_corrected, name_of_test
from oneaway.stats.display.results_table import OVERALL
from oneaway.stats.display.verdict import sample_size
from oneaway.stats.errors import StatsError
from oneaway.stats.results import Findings, TableFindings
from oneaway.stats.sweeps.results import Effect, SweepFindings

INK, FOUND, UNCLEAR, GRID = "#222222", "#0b5cad", "#777777", "#e3e3e3"
_FONT = 9
_CHARACTER = 0.075  # inches, on average, at that size
_LINE = 0.17
_LONGEST_LINE = 44
_MOST_PANELS = 12


def comparison_plot(result: Findings, kind: str | None) -> Figure:
    ranked = result.friedman is not None and result.baseline is None
    if kind not in (None, "ranks", "intervals"):
        raise StatsError(f"There is no plot called {kind!r}; choose ranks or intervals.")
    if kind == "ranks" and not ranked:
        raise StatsError("A diagram of ranks needs three or more paired models, and no baseline.")
    return _rank_diagram(result) if ranked and kind != "intervals" else _interval_plot(result)


def _too_few(result: Findings) -> str:
    return f"Too few items: with {sample_size(result)}, this test cannot find any difference"


def save(figure: Figure, path: Path, inputs: Iterable[Path] = ()) -> None:
    """The same figure gives the same bytes: no date is stored, and SVG ids are fixed."""
    undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}.get(path.suffix.lower())
    with (
        matplotlib.rc_context({"svg.hashsalt": "oneaway", "pdf.fonttype": 42}),
        output_file(path, inputs) as file,
    ):
        dpi = min(200, 16_000 / max(figure.get_size_inches()))
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=dpi, bbox_inches="tight", metadata=undated)


def _literal(name: str, width: int = _LONGEST_LINE) -> str:
    """A name wrapped to a few lines, in which a $ starts no formula."""
    return textwrap.fill(name, width, max_lines=4, placeholder="…").replace("$", r"\$")


def _extent(labels: Sequence[str]) -> tuple[float, float]:
    """The inches that the widest label needs across, and the tallest needs down."""
    lines = [label.split("\n") for label in labels]
    return _CHARACTER * max(len(line) for own in lines for line in own), _LINE * max(map(len, lines)) + 0.07


def _test_caption(result: Findings) -> str:
    return (
        f"{name_of_test(result).partition(' of the')[0]}{', Holm' if is_holm_corrected(result) else ''}, α ="
        f" {result.alpha:g}"
    )


def undivided_spans(result: Findings, names: Sequence[str]) -> list[tuple[int, int]]:
    """The longest stretches of `names`, as first and last position, within which no pair differs."""
    apart = {frozenset((pair.a, pair.b)) for pair in result.pairs if pair.significant or pair.p_value is None}
    spans: list[tuple[int, int]] = []
    last = 0
    for first in range(len(names)):
        last = max(last, first)
        while last + 1 < len(names) and not any(
            frozenset((name, names[last + 1])) in apart for name in names[first : last + 1]
        ):
            last += 1
        if last > first and (not spans or last > spans[-1][1]):
            spans.append((first, last))
    return spans


def _spread(positions: np.ndarray, gap: float) -> np.ndarray:
    """Ascending positions in 0..1, moved just enough to lie `gap` apart."""
    steps = gap * np.arange(len(positions))
    slack = positions - steps
    centred = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    spread: np.ndarray = centred.clip(0, 1 - steps[-1]) + steps
    return spread


def _rank_diagram(result: Findings) -> Figure:
    """Demšar's diagram, in inches. Stems fan out from the axis, so a bar touches only its own models."""
    ranks = result.mean_ranks or {}
    names = sorted(ranks, key=ranks.__getitem__)
    k, left_count = len(names), (len(names) + 1) // 2
    labels = [f"{_literal(name)}  ({ranks[name]:.2f})" for name in names]
    margin, row = _extent(labels)
    width = max(4.0, 0.16 * k)
    on_axis = (np.array([ranks[name] for name in names]) - 1) / (k - 1)
    stems = width * _spread(on_axis, 0.1 / width)

    spans, lanes, lane_ends = undivided_spans(result, names), [], list[int]()
    for first, last in spans:
        lane = next((lane for lane, end in enumerate(lane_ends) if end < first), len(lane_ends))
        lane_ends[lane : lane + 1] = [last]
        lanes.append(lane)
    first_bar = 0.35
    first_label = first_bar + 0.11 * len(lane_ends) + row / 2
    bottom = first_label + row * (left_count - 0.5) + 0.55
    critical = result.friedman.critical_difference if result.friedman else None
    top = -0.85 if critical else -0.55

    figure = Figure(figsize=(width + 2 * margin + 0.6, bottom - top))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-margin - 0.3, width + margin + 0.3), ylim=(bottom, top))
    axes.set_axis_off()
    _rank_axis(axes, k, width, critical)
    for position, (label, x, stem) in enumerate(zip(labels, width * on_axis, stems, strict=True)):
        on_left = position < left_count
        y = first_label + row * (position if on_left else k - 1 - position)
        edge, outward = (-0.15, -0.05) if on_left else (width + 0.15, 0.05)
        axes.plot([x, stem, stem, edge], [0, 0.22, y, y], color=UNCLEAR, linewidth=0.8)
        axes.text(
            edge + outward, y, label, ha="right" if on_left else "left", va="center", size=_FONT, color=INK
        )
    for (first, last), lane in zip(spans, lanes, strict=True):
        members = stems[first : last + 1]
        heights = np.full(len(members), first_bar + 0.11 * lane)
        axes.plot(
            members,
            heights,
            color=FOUND,
            linewidth=2.6,
            marker="o",
            markersize=3.8,
            gid=f"bar-{first}-{last}",
        )
    caption = _rank_caption(result, ranks)
    axes.text(width / 2, bottom - 0.05, caption, ha="center", va="bottom", size=_FONT - 1, color=UNCLEAR)
    return figure


def _rank_caption(result: Findings, ranks: dict[str, float]) -> str:
    all_differ = all(pair.significant for pair in result.pairs)
    lines = ["Every pair differs" if all_differ else "A bar joins models with no significant difference"]
    lines = [_too_few(result) if result.too_few else lines[0], f"({_test_caption(result)})"]
    if any(pair.winner and ranks[pair.winner] > min(ranks[pair.a], ranks[pair.b]) for pair in result.pairs):
        lines.append("In some pairs, the model that wins this test has the worse mean rank")
    return "\n".join(lines)


def _rank_axis(axes: Axes, k: int, width: float, critical: float | None) -> None:
    unit = width / (k - 1)
    axes.plot([0, width], [0, 0], color=INK, linewidth=1)
    between = MaxNLocator(max(8, k // 5), integer=True, steps=[1, 2, 5, 10]).tick_values(1, k)
    for rank in (1, *(int(tick) for tick in between if 0.25 < (tick - 1) * unit < width - 0.25), k):
        axes.plot([(rank - 1) * unit] * 2, [0, -0.06], color=INK, linewidth=1)
        axes.text((rank - 1) * unit, -0.09, str(rank), ha="center", va="bottom", size=_FONT, color=INK)
    axes.text(width / 2, -0.3, "Mean rank (1 is best)", ha="center", va="bottom", size=_FONT, color=INK)
    if critical:
        axes.plot([0, min(critical, k - 1) * unit], [-0.58, -0.58], color=INK, linewidth=1, marker="|")
        axes.text(0, -0.64, f"Critical difference {critical:.2f}", va="bottom", size=_FONT, color=INK)


Row = tuple[float | None, float | None, float | None, bool]  # estimate, low, high, and whether to stress it


def _tidy(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(labelsize=_FONT, left=False)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="y", color=GRID, linewidth=0.6)


def _panels(names: Sequence[str], alpha: float, test: str) -> tuple[Figure, Axes, Axes]:
    """Two panels side by side, with a row for each name."""
    labels = [_literal(name) for name in names]
    margin, row = _extent(labels)
    figure = Figure(figsize=(margin + 7, 1.15 + (row + 0.04) * len(names)), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for axes in (left, right):
        _tidy(axes, labels)
    caption = f"Lines are {level(alpha)} intervals; a filled blue point is significant ({test})"
    figure.supxlabel(caption, size=_FONT - 1, color=UNCLEAR)
    return figure, left, right


def _draw(axes: Axes, rows: Sequence[Row], title: str, zero_line: bool = True) -> None:
    for y, (estimate, low, high, stressed) in enumerate(rows):
        colour = (FOUND if zero_line else INK) if stressed else UNCLEAR
        if low is not None and high is not None:
            axes.plot([low, high], [y, y], color=colour, linewidth=1.5)
        if estimate is not None:
            axes.plot(
                estimate, y, "o", color=colour, markersize=5, markerfacecolor=colour if stressed else "white"
            )
    if zero_line:
        axes.axvline(0, color=INK, linewidth=0.8, zorder=1.8)
    axes.set_xlabel(title, size=_FONT)


def _interval_plot(result: Findings) -> Figure:
    """Each mean, and beside it what the test speaks of: the difference from the baseline or the leader."""
    names = [model.name for model in result.models]
    reference = result.baseline or names[0]
    figure, left, right = _panels(names, result.alpha, _test_caption(result))
    if result.too_few:
        figure.suptitle(_too_few(result), size=_FONT, color=INK)
    direction = "lower" if result.lower_is_better else "higher"
    title = _literal(
        f"{'Mean ' * (result.design != 'corpus')}{result.metric or 'score'} ({direction} is better)"
    )
    _draw(
        left, [(model.mean, model.low, model.high, True) for model in result.models], title, zero_line=False
    )
    pairs = [None if name == reference else result.pair(name, reference) for name in names]
    rows = [(p.difference, p.low, p.high, p.significant) if p else (None, None, None, False) for p in pairs]
    role = "the baseline" if result.baseline else "the leader"
    _draw(right, rows, _literal(f"Difference from {reference if len(reference) < 28 else role}"))
    if result.margin:
        right.axvspan(-result.margin, result.margin, color=GRID, zorder=0)
    return figure


def table_plot(table: TableFindings) -> Figure:
    """A panel for each model, and in it a row for each task. Tasks on other scales are drawn in per cent."""
    overall = table.overall
    reference, is_relative = overall.baseline or overall.models[0].name, table.average != "mean"
    names = [model.name for model in overall.models if model.name != reference][:_MOST_PANELS]
    parts = [*table.by.items(), *[(OVERALL["mean"], overall)] * (not is_relative)]
    labels = [_literal(name) for name, _ in parts]
    margin, row = _extent(labels)
    figure = Figure(
        figsize=(margin + 0.4 + max(2.3 * len(names), 5), 1.6 + (row - 0.03) * len(parts)),
        layout="constrained",
    )
    for name, axes in zip(
        names, figure.subplots(1, len(names), sharex=True, sharey=True, squeeze=False)[0], strict=True
    ):
        _tidy(axes, labels)
        _draw(axes, [_task_row(part, name, reference, is_relative) for _, part in parts], "")
        axes.set_title(_literal(name, 28), size=_FONT)
        if not is_relative:
            axes.axhline(len(parts) - 1.5, color=UNCLEAR, linewidth=0.6)
        if overall.margin:
            axes.axvspan(-overall.margin, overall.margin, color=GRID, zorder=0)
    unit = ", in % of the task's largest score" * is_relative
    caption = (
        f"Lines are {level(overall.alpha)} intervals; a filled blue point is significant (Holm over the"
        " table)"
    )
    figure.supxlabel(
        f"{_literal(f'Difference from {reference}{unit}', 90)}\n{caption}", size=_FONT - 1, color=INK
    )
    return figure


def _task_row(result: Findings, name: str, reference: str, is_relative: bool) -> Row:
    if not {name, reference} <= {model.name for model in result.models}:
        return None, None, None, False
    pair = result.pair(name, reference)
    unit = (max(abs(model.mean) for model in result.models) or 1) / 100 if is_relative else 1
    difference, low, high = (own and own / unit for own in (pair.difference, pair.low, pair.high))
    return difference, low, high, pair.significant


def factors_plot(result: SweepFindings, kind: str | None) -> Figure:
    if kind not in (None, "curves", "coefficients"):
        raise StatsError(f"There is no plot called {kind!r}; choose curves or coefficients.")
    return _curves_plot(result) if result.settings and kind != "coefficients" else _coefficients_plot(result)


def _curves_plot(result: SweepFindings) -> Figure:
    effects = result.settings[:_MOST_PANELS]
    across = 2 if len(effects) == 4 else min(len(effects), 3)
    down = -(-len(effects) // across)
    figure = Figure(figsize=(max(0.6 + 2.8 * across, 5), 0.4 + 2.5 * down), layout="constrained")
    panels = figure.subplots(down, across, sharey=True, squeeze=False)
    for axes in panels[:, 0]:
        axes.set_ylabel(_literal(result.target, 28), size=_FONT)
    for axes in panels.flat[len(effects) :]:
        axes.set_axis_off()
    for effect, axes in zip(effects, panels.flat, strict=False):
        _draw_curve(axes, effect)
    figure.supxlabel(
        "Points are runs, adjusted for the other settings; blue is significant", size=_FONT - 1, color=UNCLEAR
    )
    return figure


def _draw_curve(axes: Axes, effect: Effect) -> None:
    is_category, colour = effect.scale == "category", FOUND if effect.significant else UNCLEAR
    x = np.arange(len(effect.values)) if is_category else np.array(effect.values, float)
    if effect.scale == "log":
        axes.set_xscale("symlog", linthresh=x[1]) if x[0] == 0 else axes.set_xscale("log")
    places, heights = np.array(effect.points).T
    axes.plot(x[places.astype(int)], heights, "o", color=UNCLEAR, markersize=3, alpha=0.35, markeredgewidth=0)
    axes.plot(
        x,
        effect.curve,
        "_" if is_category else "-",
        color=colour,
        markersize=22,
        markeredgewidth=2,
        gid="curve",
    )
    if is_category or len(x) <= 6:
        labels = [_literal(value_text(value), 16) for value in effect.values]
        is_crowded = len(labels) * max(map(len, labels)) > 34
        axes.set_xticks(x, labels, rotation=40 * is_crowded, ha="right" if is_crowded else "center")
        axes.minorticks_off()
    if is_category:
        axes.set_xlim(-0.5, len(x) - 0.5)
    axes.set_title(f"{_literal(effect.name, 30)}: {percent(effect.share)}", size=_FONT)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=_FONT - 1)


def _coefficients_plot(result: SweepFindings) -> Figure:
    figure, left, right = _panels([t.name for t in result.terms], result.alpha, f"Holm, α = {result.alpha:g}")
    alone = [
        (term.spearman, None, None, (term.spearman_p_adjusted or 1) <= result.alpha) for term in result.terms
    ]
    _draw(left, alone, _literal(f"Spearman's ρ with {result.target}"))
    left.set_xlim(-1.05, 1.05)
    _draw(
        right,
        [(t.coefficient, t.low, t.high, t.significant) for t in result.terms],
        "Standardised coefficient",
    )
    return figure

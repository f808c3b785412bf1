from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from oneaway.stats import StatsError, compare, factors
from oneaway.stats.display.plots import save


def stems(figure):
    """Each model's stem, read from the picture: the line that ends beside its label."""
    axes = figure.axes[0]
    elbows = [line.get_xydata() for line in axes.lines if len(line.get_xdata()) == 4 and not line.get_gid()]
    labels = {
        text.get_text().split("  (")[0]: text.get_position()
        for text in axes.texts
        if "  (" in text.get_text()
    }
    return {
        name: next(elbow[1, 0] for elbow in elbows if elbow[3, 1] == y and abs(elbow[3, 0] - x) < 0.1)
        for name, (x, y) in labels.items()
    }


def bars(figure):
    return [
        (*line.get_xdata()[[0, -1]], line.get_ydata()[0]) for line in figure.axes[0].lines if line.get_gid()
    ]


def joined(figure):
    places = stems(figure)
    return [
        {name for name, x in places.items() if left - 0.04 <= x <= right + 0.04}
        for left, right, _ in bars(figure)
    ]


@pytest.mark.parametrize("test", ["permutation", "conover"])
@pytest.mark.parametrize(("models", "seed"), [(5, 0), (5, 1), (12, 2), (40, 3)])
def test_a_bar_never_joins_models_that_differ_nor_touches_another(random_scores, test, models, seed):
    result = compare(random_scores(40, models, step=2 / models, seed=seed).round(), test=test)
    figure = result.plot()
    assert joined(figure)
    assert not any(
        result.pair(a, b).significant for group in joined(figure) for a, b in combinations(group, 2)
    )
    for one, other in combinations(sorted(bars(figure)), 2):
        assert abs(one[2] - other[2]) > 0.1 or other[0] - one[1] > 0.09


def test_models_that_differ_at_the_same_mean_rank_share_no_bar():
    result = compare({"a": [9, 0.0] * 20, "b": [1, 0.1] * 20, "c": [1, 0.1] * 20, "d": [9, 0.0] * 20})
    assert set(result.mean_ranks.values()) == {2.5}
    assert all(group in ({"a", "d"}, {"b", "c"}) for group in joined(result.plot()))


def test_bars_follow_alpha(same_order):
    assert joined(compare(same_order).plot()) == []
    assert joined(compare(same_order, alpha=0.01).plot()) == [set("ABCDE")]


def test_lower_is_better_flips_both_plots(same_order):
    for lower, order in ((False, "EDCBA"), (True, "ABCDE")):
        result = compare(same_order, lower_is_better=lower)
        places = stems(result.plot())
        assert "".join(sorted(places, key=places.get)) == order
        assert (
            "".join(label.get_text() for label in result.plot("intervals").axes[0].get_yticklabels()) == order
        )


@pytest.mark.parametrize("models", [2, 5, 40])
def test_long_names_do_not_collide(random_scores, models):
    table = random_scores(20, models).add_prefix(
        "meta-llama/Llama-3.1-405B-Instruct, $5 $\\bad{ prompt, 4 bits "
    )
    figure = compare(table).plot()
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    texts = figure.axes[0].texts or figure.axes[0].get_yticklabels()
    boxes = [text.get_window_extent(renderer) for text in texts]
    assert len(boxes) >= models
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


@pytest.mark.parametrize(("suffix", "magic"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_files_are_the_same_on_every_run(random_scores, tmp_path, suffix, magic):
    first, second = (tmp_path / f"{name}.{suffix}" for name in "ab")
    for path in (first, second):
        save(compare(random_scores(30, 4, step=0.3)).plot(), path)
    assert first.read_bytes() == second.read_bytes()
    assert first.read_bytes().startswith(magic)


def test_ranks_are_not_drawn_for_pairs_that_were_never_tested(same_order):
    result = compare(same_order, baseline="A")
    assert result.plot().axes[1].get_xlabel() == "Difference from A"
    with pytest.raises(StatsError, match="no baseline"):
        result.plot("ranks")


def test_factors_are_drawn_at_their_coefficients(random_scores):
    result = factors(random_scores(40, 3), "m0", columns="m1,m2")
    points = [
        line.get_xdata()[0] for line in result.plot("coefficients").axes[1].lines if line.get_marker() == "o"
    ]
    assert points == [term.coefficient for term in result.terms]

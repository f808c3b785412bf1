import numpy as np
import pandas as pd
import pytest
import sacrebleu
from pytest import approx
from scipy import stats
from sklearn import metrics

from oneaway.stats import StatsError, compare

PEERS = {
    "accuracy": (3, metrics.accuracy_score),
    "f1": (2, metrics.f1_score),
    "precision": (2, metrics.precision_score),
    "recall": (2, metrics.recall_score),
    "macro-f1": (12, lambda truth, guess: metrics.f1_score(truth, guess, average="macro")),
    "mcc": (3, metrics.matthews_corrcoef),
    "auc": (2, metrics.roc_auc_score),
    "rmse": (30, metrics.root_mean_squared_error),
    "mae": (30, metrics.mean_absolute_error),
}


def predictions(metric="f1", items=200, seed=0):
    random, classes = np.random.default_rng(seed), PEERS[metric][0]
    truth = random.permutation(np.arange(items) % classes)
    if metric in ("auc", "rmse", "mae"):
        guesses = [(truth + random.normal(0, noise, items)).round(1) for noise in (1, 1.2)]
    else:
        guesses = [
            np.where(random.random(items) < skill, truth, random.integers(classes, size=items))
            for skill in (0.7, 0.6)
        ]
    return pd.DataFrame({"gold": truth, "a": guesses[0], "b": guesses[1]})


def means(result):
    return {model.name: model.mean for model in result.models}


@pytest.mark.parametrize("metric", PEERS)
def test_the_metrics_are_scikit_learns(metric):
    table = predictions(metric)
    result = compare(table, label="gold", metric=metric)
    assert means(result) == approx({name: PEERS[metric][1](table["gold"], table[name]) for name in "ab"})
    assert result.lower_is_better == (metric in ("rmse", "mae"))


@pytest.mark.parametrize("metric", ["f1", "mcc", "auc", "rmse"])
def test_the_p_value_is_scipys_exact_one(metric):
    table, score = predictions(metric, items=8, seed=3), PEERS[metric][1]
    samples = [stats.rankdata(table[name]) if metric == "auc" else table[name] for name in "ab"]
    expected = stats.permutation_test(
        samples, lambda x, y: score(table["gold"], x) - score(table["gold"], y), permutation_type="samples"
    )
    assert compare(table, label="gold", metric=metric).pairs[0].p_value == approx(expected.pvalue)


@pytest.mark.parametrize("metric", ["f1", "auc", "rmse"])
def test_the_interval_is_as_wide_as_the_ordinary_bootstraps(metric):
    table, score = predictions(metric, items=400), PEERS[metric][1]
    rows = np.random.default_rng(0).integers(400, size=(300, 400))
    spread = np.std(
        [score(gold, a) - score(gold, b) for gold, a, b in table.to_numpy()[rows].transpose(0, 2, 1)]
    )
    pair = compare(table, label="gold", metric=metric).pairs[0]
    assert pair.high - pair.low == approx(3.92 * spread, rel=0.12)


def test_any_function_gives_what_its_named_metric_gives():
    def root_mean_squared_error(truth, guess):
        return np.sqrt(np.mean((truth - guess) ** 2))

    table = predictions("rmse", items=30)
    named, called = (compare(table, label="gold", metric=own) for own in ("rmse", root_mean_squared_error))
    assert called.lower_is_better
    assert (called.pairs[0].p_value, called.pairs[0].low) == approx(
        (named.pairs[0].p_value, named.pairs[0].low), rel=1e-3
    )


def test_layouts_orders_and_spellings_agree(tmp_path):
    table = predictions().rename_axis("id").reset_index()
    long = table.melt(["id", "gold"], var_name="model", value_name="prediction").sample(
        frac=1, random_state=0
    )
    for name, rows in long.groupby("model"):
        rows.drop(columns="model").assign(confidence=0.5).to_csv(tmp_path / f"{name}.csv", index=False)
    expected = compare(table, label="gold", metric="f1").pair("a", "b")
    for layout in (
        long,
        tmp_path,
        table.assign(text="It is what it is.", seconds=0.25),
        table.drop(columns="id").assign(fold=table["id"] % 3),
    ):
        assert compare(layout, label="gold", metric="f1").pair("a", "b") == expected
    words = table.assign(
        gold=table["gold"].map({0: "ham", 1: "spam"}),
        **{name: table[name].map({0: "Ham", 1: "SPAM"}) for name in "ab"},
    )
    assert compare(words, label="gold", metric="f1:spam").pair("a", "b").difference == expected.difference
    with pytest.raises(StatsError, match="positive class"):
        compare(words, label="gold", metric="f1")


def test_copies_within_a_cluster_add_no_evidence():
    table = predictions(items=12).rename_axis("passage").reset_index()
    alone = compare(table.drop(columns="passage"), label="gold", metric="f1").pairs[0]
    copies = compare(pd.concat([table] * 5, ignore_index=True), label="gold", metric="f1", cluster="passage")
    assert (copies.clusters, copies.pairs[0].p_value) == (12, alone.p_value)


def test_a_table_of_f1_by_task():
    tasks = {name: predictions(seed=seed) for seed, name in enumerate(("news", "mail"))}
    table = compare(
        pd.concat(own.assign(task=name) for name, own in tasks.items()), label="gold", metric="f1", by="task"
    )
    assert means(table.overall)["a"] == approx(
        np.mean([metrics.f1_score(own["gold"], own["a"]) for own in tasks.values()])
    )


@pytest.mark.parametrize("references", [1, 2])
@pytest.mark.parametrize(
    ("metric", "peer"), [("bleu", sacrebleu.corpus_bleu), ("chrf", sacrebleu.corpus_chrf)]
)
def test_translations_are_scored_as_by_sacrebleu(tmp_path, metric, peer, references):
    random, words = np.random.default_rng(0), ["the", "a", "cat", "dog", "sat", "ran", "on", "mat", ",", "."]
    truth, texts = random.choice(words, (40, 9)), {}
    for name, kept in {"ref0": 1, "ref1": 0.9, "good": 0.8, "bad": 0.1}.items():
        texts[name] = [
            " ".join(line[: random.integers(3, 10)])
            for line in np.where(random.random(truth.shape) < kept, truth, "x")
        ]
        texts[name][5] *= name != "bad"  # an empty translation counts
        (tmp_path / f"{name}.txt").write_text("\n".join(texts[name]) + "\n")
    names = ["ref0", "ref1"][:references]
    result = compare(
        [tmp_path / "good.txt", tmp_path / "bad.txt"],
        reference=[tmp_path / f"{name}.txt" for name in names],
        metric=metric,
    )
    assert means(result) == approx(
        {own: peer(texts[own], [texts[name] for name in names]).score for own in ("good", "bad")}
    )


@pytest.mark.parametrize(
    ("table", "metric", "cause"),
    [
        (predictions("auc"), "f1", "probabilities"),
        (predictions("mcc"), "f1", "positive class"),
        (predictions(), "cider", "cannot be scored by 'cider'"),
        (
            pd.DataFrame({"model": list("aabb"), "id": [1, 2, 1, 2], "gold": [0, 1, 1, 1], "pred": 1}),
            "f1",
            "do not match",
        ),
        (
            pd.DataFrame({"model": list("aabb"), "id": [1, 2, 1, 2], "gold": [0, 1, 1, 1], "pred": 1}),
            "accuracy",
            "do not match",
        ),
    ],
)
def test_unusable_predictions_are_refused(table, metric, cause):
    with pytest.raises(StatsError, match=cause):
        compare(table, label="gold", metric=metric)


def test_files_of_different_lengths_are_refused(tmp_path):
    for name, lines in (("ref", 3), ("a", 3), ("b", 2)):
        (tmp_path / name).write_text("one two three four\n" * lines)
    with pytest.raises(StatsError, match="b has 2 lines but ref has 3"):
        compare(tmp_path, reference=tmp_path / "ref")

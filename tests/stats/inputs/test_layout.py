import pandas as pd
import pytest
from pytest import approx

from oneaway.stats import StatsError, compare


@pytest.fixture
def wide(random_scores):
    return random_scores(12, 3, step=0.5).round(3).set_axis([f"q{i}" for i in range(12)]).rename_axis("item")


@pytest.fixture
def long(wide):
    rows = wide.reset_index().melt("item", var_name="model", value_name="score")
    return rows.sample(frac=1, random_state=0).reset_index(drop=True)


def figures(result):
    names = sorted(model.name for model in result.models)
    pairs = [result.pair(a, b) for a in names for b in names if a < b]
    return [(pair.a, pair.b, pair.n, round(pair.difference, 9), pair.p_value) for pair in pairs]


@pytest.mark.parametrize(
    "headings",
    [
        {},
        {"model": "Model Name", "item": "Question ID", "score": "Accuracy (%)"},
        {"model": "classifier_name", "item": "dataset_name", "score": "accuracy"},
        {"model": "system", "item": "sentence", "score": "chrf"},
        {"model": "arm", "item": "doc_id", "score": "value"},
        {"model": "run", "item": "puzzle"},
    ],
    ids=str,
)
def test_a_shuffled_long_table_pairs_by_id(wide, long, headings):
    assert figures(compare(long.rename(columns=headings))) == figures(compare(wide))


def test_options_name_columns_that_headings_do_not(wide, long):
    table = long.assign(item="z" + long["item"]).set_axis(["x", "y", "z"], axis=1)
    with pytest.raises(StatsError, match="`model_column` whether x or y"):
        compare(table)
    assert figures(compare(table, model_column="y", item="x")) == figures(compare(wide))


def test_a_row_id_is_not_the_item_id(wide, long):
    assert figures(compare(long.assign(id=range(36)).reset_index())) == figures(compare(wide))


def test_ids_match_whatever_their_case(wide, long):
    long.loc[long["model"] == "m1", "item"] = long["item"].str.upper()
    assert figures(compare(long)) == figures(compare(wide))


def test_ids_that_start_again_in_each_task_stay_apart(long):
    assert compare(pd.concat([long.assign(task="a"), long.assign(task="b")])).items == 24


def test_numbered_samples_of_an_item_are_not_items(wide, long):
    for table in (long, wide.reset_index()):
        assert figures(compare(pd.concat([table.assign(sample=i) for i in range(20)]))) == figures(
            compare(wide)
        )


def test_an_id_that_repeats_under_another_is_ambiguous(long):
    table = pd.concat([long.assign(passage_id=i) for i in range(3)])
    with pytest.raises(StatsError, match='item="item,passage_id"'):
        compare(table)
    assert (compare(table, ignore="passage_id").items, compare(table, cluster="passage_id").items) == (12, 36)


def test_a_counter_is_an_id_wherever_it_stands(wide, long):
    numbered = long.assign(item=long["item"].str[1:].astype(int)).set_axis(["q", "arm", "val"], axis=1)
    assert figures(compare(numbered)) == figures(compare(wide))
    assert figures(compare(wide.reset_index(drop=True).assign(q=range(12), n=range(50, 62)))) == figures(
        compare(wide)
    )


def test_folds_of_one_data_set_are_averaged(wide, long):
    for table in (long, wide.reset_index()):
        folds = pd.concat([table.assign(fold=fold) for fold in range(3)]).rename(columns={"item": "dataset"})
        assert figures(compare(folds)) == figures(compare(wide))


def test_several_metrics_are_listed(wide, long):
    table = long.rename(columns={"item": "puzzle", "score": "groups"}).assign(
        solved=1, seconds=0.5, weighted=0.5, questions=240
    )
    with pytest.raises(StatsError, match="`metric`: groups, solved, seconds or weighted"):
        compare(table)
    assert figures(compare(table, metric="Groups")) == figures(compare(wide))
    assert compare(table, metric="seconds").lower_is_better


def test_metrics_may_be_rows(wide, long):
    table = pd.concat([long.assign(metric="f1"), long.assign(metric="em", score=0.0)])
    assert figures(compare(table, metric="f1")) == figures(compare(wide))


def test_a_long_table_without_ids_is_never_paired(long):
    table = long.drop(columns="item")
    with pytest.raises(StatsError, match="never paired by their order"):
        compare(table)
    assert [model.n for model in compare(table, unpaired=True).models] == [12] * 3


def test_one_file_for_each_model(wide, tmp_path):
    for seed, name in enumerate(wide):
        table = pd.DataFrame({"puzzle": range(12), "date": "2025-01-01", "groups": wide[name], "wins": 1})
        table = table.sample(frac=1, random_state=seed).reset_index(drop=True)
        if name == "m2":
            table.rename(columns=str.upper).to_json(tmp_path / "m2.jsonl", orient="records", lines=True)
        else:
            table.to_csv(tmp_path / f"{name}.csv")
    assert figures(compare(sorted(tmp_path.iterdir()), metric="groups")) == figures(compare(wide))
    with pytest.raises(StatsError, match="nothing to compare"):
        compare(tmp_path / "m0.csv")


def test_files_with_one_name_are_told_apart_by_folder(wide, tmp_path):
    for name in wide:
        (tmp_path / name).mkdir()
        wide[name].rename("score").to_csv(tmp_path / name / "out.csv")
    assert set(compare(list(tmp_path.glob("*/out.csv"))).mean_ranks) == {"m0", "m1", "m2"}


def test_files_may_head_their_scores_with_the_models_name(wide, tmp_path):
    for number, name in enumerate(wide):
        wide[name].to_csv(tmp_path / f"{number}.csv")
    assert figures(compare(list(tmp_path.iterdir()))) == figures(compare(wide))


def test_files_that_name_one_model_are_rivals_unless_they_are_its_parts(wide, tmp_path):
    for name in wide:
        wide[name].to_frame("score").assign(Model="llama").to_csv(tmp_path / f"{name}.csv")
        for seed in (1, 2):
            wide[name].to_frame("score").assign(model=name, seed=seed).to_csv(tmp_path / f"{name}-{seed}.txt")
    assert set(compare(list(tmp_path.glob("*.csv"))).mean_ranks) == {f"llama ({name})" for name in wide}
    assert {
        model.name: model.runs for model in compare(list(tmp_path.glob("*.txt"))).models
    } == dict.fromkeys(wide, 2)


def test_a_saved_index_does_not_pair_files(wide, tmp_path):
    for name in wide:
        wide[name].rename("score").reset_index(drop=True).to_csv(tmp_path / f"{name}.csv")
    with pytest.raises(StatsError, match="never paired by their order"):
        compare(list(tmp_path.iterdir()))


@pytest.mark.parametrize("heading", ["id", "idx", "questionId", "#", "Unnamed: 0", "ligne"])
@pytest.mark.parametrize("ids", [range(12), range(1, 13), range(5000, 6200, 100)])
def test_an_id_column_is_never_a_model(wide, heading, ids):
    table = wide.reset_index(drop=True)
    table.insert(0, heading, ids)
    assert figures(compare(table)) == figures(compare(wide))


@pytest.mark.parametrize(
    "names",
    [
        ("baseline", "model"),
        ("human", "system"),
        ("model_1", "Model 2"),
        ("ResNet", "SE-ResNet"),
        ("Flux", "SD"),
    ],
)
def test_a_model_is_not_mistaken_for_another_role(wide, names):
    assert set(compare(wide[["m0", "m1"]].set_axis(names, axis=1)).mean_ranks) == set(names)


def test_scores_that_happen_to_count_are_still_scores():
    assert len(compare({"a": [1, 2, 3, 4], "b": [2, 3, 4, 5], "c": [3, 4, 5, 6]}).models) == 3
    assert len(compare({"a": [1, 2, 3, 4], "b": [4, 2, 2, 5]}).models) == 2


def test_a_repeated_label_in_a_wide_table_suggests_clusters(wide):
    result = compare(wide.reset_index(drop=True).assign(subject=["law", "art"] * 6))
    assert result.items == 12
    assert any('cluster="subject"' in note for note in result.notes)


def test_a_leaderboard_with_a_row_for_each_model(wide):
    board = wide.T.assign(Average=wide.mean()).rename_axis("Method")
    assert figures(compare(board)) == figures(compare(wide))


def test_names_may_hold_commas(wide):
    table = wide.rename(columns={"m0": "lr=1,k=2"})
    assert set(compare(table, models="lr=1,k=2, M2").mean_ranks) == {"lr=1,k=2", "m2"}


def test_true_and_false_are_scores():
    assert compare({"a": [True, True, False], "b": ["FALSE", "true", "False"]}).pairs[0].difference == approx(
        1 / 3
    )


def test_a_model_spelt_two_ways_is_refused(long):
    long.loc[0, "model"] = long.loc[0, "model"].upper()
    with pytest.raises(StatsError, match="spell them alike"):
        compare(long)


def test_the_callers_table_is_untouched(wide):
    before = wide.copy()
    compare(wide, test="mann-whitney")
    pd.testing.assert_frame_equal(wide, before)


@pytest.mark.parametrize(
    "pattern", ["{model}/{task}.csv", "{model}/{task}/scores.csv", "{model}_seed1/{task}.csv"]
)
def test_a_folder_of_models_and_tasks(wide, tmp_path, pattern):
    for model in wide:
        for task in ("north", "south"):
            path = tmp_path / pattern.format(model=model, task=task)
            path.parent.mkdir(parents=True, exist_ok=True)
            wide[model].rename("score").to_csv(path)
    (tmp_path / "README.md").write_text("| a | b |\n|--|--|\n| 1 | 2 |\n")
    result = compare(tmp_path, where="task=south")
    assert [pair[2:] for pair in figures(result)] == [pair[2:] for pair in figures(compare(wide))]
    assert "README.md" in result.read_as


def test_seeds_and_splits_in_paths(tmp_path):
    for name, score in (("a", 0.9), ("b", 0.7)):
        for seed in range(3):
            for split, gain in (("train", 0.09), ("test", seed / 100)):
                (tmp_path / f"{name}_seed{seed}_{split}.json").write_text(f'{{"accuracy": {score + gain}}}')
    with pytest.raises(StatsError, match="'split'"):
        compare(tmp_path)
    result = compare(tmp_path, where="split=test")
    assert (result.design, result.pairs[0].winner) == ("runs", "a")


def test_one_score_a_line_is_paired_if_the_lengths_match(wide, tmp_path):
    for name in wide:
        wide[name].to_csv(tmp_path / f"{name}.txt", header=False, index=False)
    assert figures(compare(tmp_path)) == figures(compare(wide))
    assert "matched by line" in compare(tmp_path).read_as
    (tmp_path / "m3.txt").write_text("0.5\n0.25\n")
    with pytest.raises(StatsError, match="lengths differ"):
        compare(tmp_path)

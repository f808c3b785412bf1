"""A table as people save it gives the clean table's result."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from oneaway.stats import StatsError, compare
from oneaway.stats.inputs.formats import file

CLEAN = """\
dataset,SVM,Random forest,NA
iris,0.75,0.875,0.5
wine,0.625,0.8,0.55
crème,0.7,,0.65
zoo,0.9,0.95,0.125
"""
TABLE = pd.DataFrame(
    {
        "SVM": [0.75, 0.625, 0.7, 0.9],
        "Random forest": [0.875, 0.8, np.nan, 0.95],
        "NA": [0.5, 0.55, 0.65, 0.125],
    },
    index=pd.Index(["iris", "wine", "crème", "zoo"], name="dataset"),
)
PERCENT = (TABLE * 100).map("{:g}%".format, na_action="ignore")


def figures(result):
    return [(pair.a, pair.b, pair.n, pair.p_value, round(pair.cohens_d, 9)) for pair in result.pairs]


@pytest.fixture
def read(tmp_path):
    def compare_text(text, name="scores.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return compare(tmp_path / name, **options)

    return compare_text


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": TABLE.to_csv(sep=";", decimal=","),
    "quoted decimal commas": TABLE.to_csv(decimal=","),
    "Excel's hint": "sep=;\n" + TABLE.to_csv(sep=";"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "spaces": CLEAN.replace(",", " , "),
    "title": "Table 2: accuracy, by data set\n\n" + CLEAN,
    "lines of settings": "Experiment,run 7,first try\nYear,2025\n\n" + CLEAN,
    "padded title": "Results,,,\n,,,\n" + CLEAN,
    "title over semicolons": "Results, 2025\n" + TABLE.to_csv(sep=";", decimal=","),
    "empty rows and columns": "\n\n" + "".join(f",{line},\n,,,,,\n" for line in CLEAN.splitlines()),
    "footnote and average": CLEAN + "Average,0.74,0.87,0.46\n\nSource: our runs\n",
    "header twice": CLEAN.replace("crème", CLEAN.splitlines()[0] + "\ncrème"),
    "saved index": TABLE.reset_index().to_csv(),
    "index saved twice": TABLE.reset_index().rename_axis("Unnamed: 0").reset_index().to_csv(),
    "per cent": PERCENT.to_csv(),
    "per cent with commas": PERCENT.to_csv(sep=";").replace(".", ",").replace("%", "\xa0%"),
    "one column in per cent": TABLE.assign(SVM=PERCENT["SVM"]).to_csv(),
    "thousands": (TABLE * 10_000).map("{:,.1f}".format, na_action="ignore").to_csv(),
    "a marked gap": CLEAN.replace(",,", ",N/A,"),
    "errors beside scores": TABLE.map("{} ± 0.01".format, na_action="ignore").to_csv(),
    "Markdown": "".join(
        f"| {line} |\n"
        for line in CLEAN.replace("\niris", "\n---,--:,--:,--:\niris").replace(",", " | ").splitlines()
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_text_as_people_save_it(read, way):
    assert figures(read(SAVED[way])) == figures(compare(TABLE))


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.xlsx", lambda path: TABLE.to_excel(path, startrow=2, startcol=1)),
        ("t.parquet", TABLE.to_parquet),
        ("t.jsonl", lambda path: TABLE.reset_index().to_json(path, orient="records", lines=True)),
        ("t.json", lambda path: TABLE.reset_index().to_json(path, orient="records")),
        ("columns.json", TABLE.to_json),
    ],
)
def test_other_formats(tmp_path, name, write):
    write(tmp_path / name)
    assert figures(compare(tmp_path / name)) == figures(compare(TABLE))


def test_per_cent_keeps_its_printed_scale(read):
    assert read(SAVED["per cent"]).pair("SVM", "NA").difference == approx(28.75)


def test_a_score_alone_on_its_row_is_kept(read):
    result = read("a;b\n0,1;0,2\n0,3;0,5\n0,4;\n0,9;\nSource: us;\n", unpaired=True)
    assert {model.name: model.n for model in result.models} == {"a": 4, "b": 2}


def test_a_long_row_far_down_is_not_cut_short(read):
    with pytest.raises(StatsError, match="uneven"):
        read("a,b\n" + "0.1,0.2\n" * 300 + "0,1,0.2\n")


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("", "t.csv", "it is empty"),
        ("a,b\n", "t.csv", "no rows"),
        ("0.1,0.2\n0.3,0.4\n", "t.csv", "add a header row"),
        ("iris,0.1,0.2\nwine,0.3,0.4\nzoo,0.5,0.1\n", "t.csv", "add a header row"),
        ("a,a\n1,2\n3,4\n", "t.csv", "two columns are called 'a'"),
        (CLEAN.replace("0.7,", "O.7,"), "t.csv", "'SVM' holds 'O.7'"),
        (CLEAN.replace("0.7,", "inf,"), "t.csv", "'SVM' holds 'inf'"),
        (CLEAN.replace("0.625", "0,625"), "t.csv", "more cells than the header"),
        ('a,b\n"1,234","2,345"\n"1,111","2,000"\n', "t.csv", "decimal or thousands"),
        (TABLE.to_csv(index_label=False), "t.csv", "more cells than the header"),
        (CLEAN.encode("utf-16"), "t.csv", "not UTF-8"),
        ('{"a": 1}\n{"a": ', "t.jsonl", "not valid JSON"),
        ('["a", "b"]', "t.json", "neither a list"),
        ("text", "t.xlsx", "Cannot read"),
        ("text", "t.parquet", "Cannot read"),
        ("text", "t.eval", "not a whole Inspect log"),
        ("text", "t.xls", "save it as .xlsx"),
    ],
)
def test_bad_files_get_one_sentence(read, text, name, message):
    with pytest.raises(StatsError, match=message) as caught:
        read(text, name)
    assert "\n" not in str(caught.value)


def test_two_sheets_of_scores_are_ambiguous(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as workbook:
        for name in ("test", "dev"):
            TABLE.to_excel(workbook, sheet_name=name)
    with pytest.raises(StatsError, match="test and dev"):
        compare(tmp_path / "t.xlsx")


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(file, "MOST_BYTES", 10)
    with pytest.raises(StatsError, match="over the limit"):
        read(CLEAN)


def test_a_stray_cell_in_a_far_corner_is_passed_over(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as workbook:
        TABLE.to_excel(workbook)
        workbook.book.active["XFD1048576"] = 7
    assert figures(compare(tmp_path / "t.xlsx")) == figures(compare(TABLE))


def test_too_many_columns_are_refused(read):
    with pytest.raises(StatsError, match="50,000 columns"):
        read(",".join(f"m{at}" for at in range(50_000)) + "\n" + ",".join(["1"] * 50_000))

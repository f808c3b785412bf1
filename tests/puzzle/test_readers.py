import csv
import datetime
import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oneaway.errors import InputError
from oneaway.puzzle import readers
from oneaway.puzzle.puzzle import Puzzle, TrueGroup
from oneaway.puzzle.readers import parse_puzzles, read_puzzles

GROUPS = {
    "NOTHING, REALLY": ["NA", "NULL", "NONE", "N/A"],
    "NUMBERS": ["20,000", "007", "1.50", "12"],
    'THE "SWEET" ONES': ["CRÈME BRÛLÉE", "ICE CREAM", "PIE; TART", "FLAN"],
    "AUTUMN": ["JACK-O’-LANTERN", "🍂", "HAY", "CIDER"],
}
DATE = datetime.date(2024, 3, 15)


def expected(levels=True, date=DATE):
    return Puzzle(
        tuple(
            TrueGroup(t, tuple(cards), n if levels else None) for n, (t, cards) in enumerate(GROUPS.items())
        ),
        date,
    )


def eyefyre(levels=range(4)):
    groups = zip(levels, GROUPS.items(), strict=True)
    return {
        "id": 1,
        "date": str(DATE),
        "answers": [{"level": n, "group": t, "members": c[:]} for n, (t, c) in groups],
    }


def kaggle(separator=",", date=str(DATE), levels=range(4)):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["Game ID", "Puzzle Date", "Word", "Group Name", "Group Level", "Starting Row"])
    for place in range(4):  # rows come in board order, not group by group
        writer.writerows(
            [7, date, c[place], t, n, 1] for n, (t, c) in zip(levels, GROUPS.items(), strict=True)
        )
    return text.getvalue()


def test_eyefyre():
    assert parse_puzzles(json.dumps([eyefyre()])).puzzles == [expected()]


def test_levels_of_minus_one_come_from_the_archives_order_but_an_undated_wall_has_none():
    assert parse_puzzles(json.dumps([eyefyre([-1] * 4)])).puzzles == [expected()]
    wall = eyefyre([-1] * 4) | {"date": None}
    assert parse_puzzles(json.dumps([wall])).puzzles == [expected(levels=False, date=None)]


def test_only_connect_data_set():
    groups = {f"group_{n}": {"gt_words": c, "gt_connection": t} for n, (t, c) in enumerate(GROUPS.items())}
    text = json.dumps({"dataset": [{"wall_id": "1", "words": [], "groups": groups}]})
    assert parse_puzzles(text).puzzles == [expected(levels=False, date=None)]


def test_the_nyts_older_layout():
    groups = {t: {"level": n, "members": c} for n, (t, c) in reversed(list(enumerate(GROUPS.items())))}
    assert parse_puzzles(json.dumps({"id": 1, "groups": groups})).puzzles == [expected(date=None)]


@pytest.mark.parametrize("entry", [GROUPS, {"groups": GROUPS}])
def test_an_archive_keyed_by_date(entry):
    assert parse_puzzles(json.dumps({str(DATE): entry})).puzzles == [expected(levels=False)]


def typed(form="{}: {}", separator=", ", groups=GROUPS):
    return [form.format(title, separator.join(cards)) for title, cards in groups.items()]


@pytest.mark.parametrize(
    "lines",
    [
        typed(),
        typed("- {}:{}"),
        typed("1. {} - {}"),
        typed("{}\t{}", "\t"),
        typed("{}: {}\n", " | "),
        ["My puzzle: have fun!", "", *typed("**{}**: {},"), "", "Good luck"],
    ],
)
def test_typed_lines(lines):
    assert parse_puzzles("\r\n".join(lines)).puzzles == [expected(levels=False, date=None)]


def test_typed_lines_may_give_colours_dates_and_several_puzzles():
    coloured = [
        f"{c}: {line}" for c, line in zip(["Yellow", "GREEN", "blue", "Purple"], typed(), strict=True)
    ]
    other = typed(groups={title: [f"{card} 2" for card in cards] for title, cards in GROUPS.items()})
    first, second = parse_puzzles(
        "\n".join(["March 15, 2024", *coloured[::-1], "2024-03-16", *other])
    ).puzzles
    assert (first, second.date) == (expected(), datetime.date(2024, 3, 16))
    assert len(parse_puzzles("\n".join(typed() + other)).puzzles) == 2


def test_a_typed_group_of_the_wrong_size_is_named():
    with pytest.raises(InputError, match="Fish has 5"):
        parse_puzzles("\n".join([*typed()[:3], "Fish: bass, pike, sole, carp, cod"]))


def test_nyt_with_a_picture_card():
    true_groups = [
        {"title": t, "cards": [{"content": c, "position": 0} for c in cs]} for t, cs in GROUPS.items()
    ]
    true_groups[3]["cards"][2] = {"image_url": "hay.svg", "image_alt_text": "HAY", "position": 3}
    text = json.dumps({"status": "OK", "print_date": str(DATE), "categories": true_groups})
    assert parse_puzzles(text).puzzles == [expected()]


def test_hugging_face_as_json_lines_has_no_levels():
    answers = [{"answerDescription": title, "words": cards} for title, cards in GROUPS.items()]
    line = json.dumps({"date": f"{DATE}T00:00:00", "words": [], "answers": answers})
    found = parse_puzzles(f"{line}\n\n{line.replace('HAY', 'STRAW')}\n")
    assert len(found.puzzles) == 2
    assert found.puzzles[0] == expected(levels=False)


def test_gold_data_with_a_wrapped_group_and_an_excluded_game():
    game = {"allwords": "", "categories": GROUPS | {"AUTUMN": {"Words": GROUPS["AUTUMN"]}}}
    found = parse_puzzles(json.dumps([game | {"exclude": True}, game]))
    assert found.puzzles == [expected(date=None)]
    assert found.problems == ["Puzzle 1: The file marks it as excluded."]


@pytest.mark.parametrize(
    "text",
    [
        kaggle(),
        kaggle(";"),
        kaggle("\t"),
        kaggle(date="3/15/2024"),
        kaggle(levels=range(1, 5)),
        kaggle(levels=["Yellow", "Green", "Blue", "Purple"]),
        "\ufeffMy puzzles, 2024\n\n" + kaggle().replace("\r\n", "\n,,,,,\n"),
        kaggle(levels=["0.0", "1.0", "2.0", "3.0E+00"]),
        "AUTUMN.".join(kaggle().rsplit("AUTUMN", 1)),
        "[Draft] puzzles\n" + kaggle(),
        kaggle().replace("Group Name", "GROUP_NAME").replace("\r\n", "\r"),
    ],
)
def test_kaggle_as_people_save_it(text):
    assert parse_puzzles(text).puzzles == [expected()]


def test_broken_and_repeated_puzzles_are_skipped_and_counted():
    empty, short, odd = eyefyre(), eyefyre(), eyefyre()
    empty["answers"][0]["members"] = [""] * 4
    short["answers"].pop()
    odd["answers"][0]["members"][0] = None
    halved = json.loads(json.dumps(eyefyre()).replace("\\udf42", ""))
    found = parse_puzzles(json.dumps([empty, eyefyre(), short, odd, halved, 5, eyefyre()]))
    assert (found.puzzles, found.skipped) == ([expected()], 6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON with"),
        (b"[]", "no usable puzzle"),
        (b'{"a": 1}', "not JSON with"),
        (b'[{"date":\n', "not valid JSON .line 2"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\xff\xfe[\x00", "not UTF-8"),
        (kaggle(date="03/04/2024").encode(), "could be 2024-03-04 or 2024-04-03"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_puzzles(tmp_path / "file")


def test_missing_and_huge_files(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Cannot read"):
        read_puzzles(tmp_path / "file")
    monkeypatch.setattr(readers, "MAX_FILE_BYTES", 10)
    (tmp_path / "file").write_text(kaggle(), encoding="utf-8")
    with pytest.raises(InputError, match="larger than the limit"):
        read_puzzles(tmp_path / "file")


KEYS = st.sampled_from(["answers", "categories", "members", "cards", "content", "date", "level", "puzzles"])
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
)


@given(VALUES)
def test_any_json_gives_puzzles_or_a_sentence(value):
    with pytest.raises(InputError):
        parse_puzzles(json.dumps(value))


def test_real_files(shared_data):
    counts = {
        "puzzles/train.json": (811, 1),
        "puzzles/validation.json": (179, 0),
        "published/gold_data.json": (438, 4),
    }
    for name, count in counts.items():
        found = read_puzzles(shared_data / name)
        assert (len(found.puzzles), found.skipped) == count


def test_importing_loads_no_heavy_library():
    code = "import sys, oneaway.puzzle.archive, oneaway.puzzle.samples; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "httpx", "dateutil"} & set(loaded.split())

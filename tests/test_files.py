import csv
import hashlib
import io
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oneaway import InputError, UnavailableError, files


def test_digests_are_sha256_and_ignore_key_order():
    assert files.digest_bytes([b"a", b"bc"], 16) == hashlib.sha256(b"abc").hexdigest()[:16]
    assert files.digest({"b": 1, "a": [2]}) == hashlib.sha256(b'{"a": [2], "b": 1}').hexdigest()


def test_only_the_standard_library_is_imported():
    code = "import sys, oneaway.files; print({'numpy', 'pandas', 'tomllib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_text_is_read_or_refused_with_the_cause(tmp_path):
    path = tmp_path / "a.txt"
    with pytest.raises(InputError, match="No such file"):
        files.read_text(path)
    path.write_bytes("\ufeffé".encode())
    assert files.read_text(path) == "é"
    with pytest.raises(InputError, match="larger than the limit"):
        files.read_text(path, most_bytes=2)
    path.write_bytes("é".encode("utf-16"))
    with pytest.raises(InputError, match="not UTF-8"):
        files.read_text(path)


def test_json_documents_and_lines():
    assert files.json_values('{"a": 1}\r\n\n[2]\n') == [{"a": 1}, [2]]
    assert files.parse_json(' {\n"a": 1} ') == {"a": 1}
    assert files.parse_toml("a = 1") == {"a": 1}


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (files.json_values, "[" * 200_000, "nested too deeply"),
        (files.json_values, '{"a": 1}\n{"a": }', "line 2"),
        (files.json_values, "9" * 5000, "too many digits"),
        (files.parse_json, "1 2", "several"),
        (files.parse_json, " ", "empty"),
        (files.parse_toml, "a = " + "[" * 200_000, "nested too deeply"),
        (files.parse_toml, "a = ", "not valid TOML"),
        (files.delimited_rows, 'a,"' + "x" * 200_000, "quote is left open"),
    ],
    ids=range(8),
)
def test_bad_text_gets_a_clause(parse, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("a,b\n1,2", ","),
        ("Results, final\nRun, by us\nmodel;score\nA;0,5\nB;0,6", ";"),
        ("model,settings,score\nA,x=1;y=2,0.5\nB,x=2;y=2,0.6", ","),
        ("| a | b |\n|---|---|\n| 1,5 | 2 |", "|"),
        ("sep=;\na,b;c", ";"),
        ("one\ntwo", None),
    ],
)
def test_separators(text, separator):
    assert files.find_separator(text) == separator


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('ab1,;"', min_size=1, max_size=4), min_size=3, max_size=3), max_size=5),
    st.sampled_from(files.SEPARATORS),
)
def test_a_written_table_is_read_back(body, separator):
    rows, text = [["x", "y", "z"], *body], io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    assert files.delimited_rows(text.getvalue() + "\n\n") == rows


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    files.write_output(path, "old")
    for failure, seen in ((KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "Full"), UnavailableError)):
        with pytest.raises(seen), files.output_file(path) as file:
            file.write(b"new")
            raise failure
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_inputs_and_read_only_files_are_never_overwritten(tmp_path):
    source, link, twin = (tmp_path / name for name in ("in.csv", "link.csv", "twin.csv"))
    source.write_text("data")
    link.symlink_to(source)
    twin.hardlink_to(source)
    for path in (source, link, twin):
        with pytest.raises(InputError, match="overwrite"):
            files.write_output(path, "lost", [None, source])
    source.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        files.write_output(source, "lost")
    assert source.read_text() == "data"


def test_links_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "a.txt", tmp_path / "b.txt"
    target.touch(0o600)
    link.symlink_to(target)
    files.write_output(link, b"new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_pipe_is_written_to():
    reading, writing = os.pipe()
    files.write_output(files.Path(f"/dev/fd/{writing}"), "through")
    os.close(writing)
    with os.fdopen(reading) as pipe:
        assert pipe.read() == "through"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.txt", r"ends in \.csv"),
        ("no/a.csv", "does not exist"),
        (".", "folder"),
        ("x" * 300 + ".csv", "long"),
    ],
    ids=range(4),
)
def test_a_bad_path_is_refused_before_the_work(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        files.check_output(tmp_path / name, [".csv"])

import json
import sqlite3
from pathlib import Path

import pytest

from oneaway.cache import CacheTable


def table():
    return CacheTable("things/all.sqlite", "things")


def test_values_outlive_the_table_object_and_a_damaged_one_is_missing():
    table().put({"a": "[1]", "b": b"[2]", "damaged": "[3"})
    assert table().get(["a", "b", "c", "damaged"], json.loads) == {"a": [1], "b": [2]}
    assert table().missing(["a", "c"]) == {"c"}


@pytest.mark.parametrize("damage", ["overwritten", "truncated", "a file for a folder"])
def test_a_broken_cache_costs_one_warning_and_no_work(damage, caplog, monkeypatch):
    table().put({str(number): "1" * 1000 for number in range(50)})
    path = table().path
    if damage == "a file for a folder":
        monkeypatch.setenv("ONEAWAY_CACHE", str(path))
    else:
        path.write_bytes(path.read_bytes()[:6000] if damage == "truncated" else b"no database" * 99)
    broken = table()
    broken.put({"new": "2"})
    assert broken.get(["new", "49"], int) == {"new": 2}
    assert broken.missing(["new", "other"]) == {"other"}
    assert caplog.text.count("Cannot use the cache") == 1


def test_a_read_only_cache_is_still_read(monkeypatch, caplog):
    table().put({"old": "1"})
    connect = sqlite3.connect  # root may write anywhere, so the file's mode would not do
    monkeypatch.setattr(sqlite3, "connect", lambda p, **_: connect(f"{Path(p).as_uri()}?mode=ro", uri=True))
    read_only = table()
    read_only.put({"new": "2"})
    assert read_only.get(["old", "new"], int) == {"old": 1, "new": 2}
    assert "readonly" in caplog.text

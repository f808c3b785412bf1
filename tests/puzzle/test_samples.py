from oneaway.puzzle.readers import read_puzzles
from oneaway.puzzle.samples import SAMPLES_FILE, sample_puzzles


def test_the_samples_are_whole_and_marked_model_written():
    assert read_puzzles(SAMPLES_FILE).skipped == 0
    assert [[group.level for group in puzzle.groups] for puzzle in sample_puzzles()] == [[0, 1, 2, 3]] * 20
    assert "Model-written" in SAMPLES_FILE.read_text(encoding="utf-8")


def test_no_sample_group_is_a_real_one(shared_data):
    real = [
        puzzle for path in (shared_data / "puzzles").glob("*.json") for puzzle in read_puzzles(path).puzzles
    ]
    groups = [
        {group.keys for puzzle in puzzles for group in puzzle.groups} for puzzles in (real, sample_puzzles())
    ]
    assert not groups[0] & groups[1]

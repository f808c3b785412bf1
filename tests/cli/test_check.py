import json
from dataclasses import asdict

import pytest

import oneaway

SOUND = {
    "Fish": ["trout", "cod", "haddock", "carp"],
    "Planets": ["mars", "venus", "saturn", "neptune"],
    "Fruit": ["mango", "banana", "papaya", "apple"],
    "Colours": ["red", "blue", "green", "yellow"],
}


def typed(tmp_path, groups):
    path = tmp_path / "mine.txt"
    path.write_text("\n".join(f"{title}: {', '.join(cards)}" for title, cards in groups.items()))
    return path


def test_a_sound_puzzle_passes_without_a_promise(cli, tmp_path):
    path = typed(tmp_path, SOUND)
    assert "cannot prove" in cli("check", path).out
    found = json.loads(cli("check", path, "--json").out)
    assert found == asdict(oneaway.check(SOUND)) == asdict(oneaway.check(path))
    assert (found["other_answers"], found["unknown"]) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SOUND),
        "\n".join(",".join([title, *cards]) for title, cards in SOUND.items()),
        "\n".join("\t".join([t, *cards]) for t, cards in {"Title": list("1234"), **SOUND}.items()),
        "\n\n".join(f"{title}\n{', '.join(cards)}" for title, cards in SOUND.items()),
    ],
)
def test_other_layouts_give_the_same_check(text):
    assert oneaway.check(text) == oneaway.check(SOUND)


def test_two_cards_that_can_swap_are_found():
    swapping = {
        "Fruit": ["mango", "banana", "papaya", "orange"],
        "Colours": ["red", "blue", "green", "peach"],
    }
    first = oneaway.check(SOUND | swapping).other_answers[0]
    assert sorted(first.groups) == [
        ["banana", "mango", "papaya", "peach"],
        ["blue", "green", "orange", "red"],
    ]
    assert "peach in Fruit" in first.text and "orange in Colours" in first.text


def test_unknown_cards_are_named():
    assert oneaway.check(SOUND | {"Fish": ["trout", "cod", "carp", "qzxvw"]}).unknown == ["qzxvw"]


@pytest.mark.parametrize(
    ("text", "cause"), [("a, b, c, d", "needs the puzzle's answer"), ("A: a, b, c, d\nB: e, f, g, h", "four")]
)
def test_anything_but_a_whole_puzzle_is_refused(cli, tmp_path, text, cause):
    (path := tmp_path / "mine.txt").write_text(text)
    done = cli("check", path)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err

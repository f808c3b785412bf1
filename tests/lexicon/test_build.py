from pathlib import Path

import numpy as np
import pytest

from oneaway.errors import InputError
from oneaway.lexicon.builder import compounds, pipeline
from oneaway.lexicon.builder.descriptions import read_descriptions
from oneaway.lexicon.builder.fast_states import BulkStateCache
from oneaway.lexicon.builder.lists import BLANK, read_lists
from oneaway.lexicon.prompt import LIST_PROMPT
from oneaway.lexicon.spelling import squash
from oneaway.lexicon.states import StateCache, untracked
from oneaway.lexicon.store import Lexicon
from oneaway.lm.loading import load_model

LISTS = Path(__file__).parents[2] / "data" / "lists"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NOUNS = """  1 A licence line.
00000001 20 n 01 sapling 0 000 | a young tree
00000002 20 n 02 oak 0 oak_tree 0 001 @ 00000001 n 0000 | a hardwood tree; "an old oak"
00000003 20 n 01 elm 0 001 @ 00000001 n 0000 | a shade tree
00000004 20 n 01 ash 0 001 @ 00000001 n 0000 | a timber tree
00000005 20 n 01 yew 0 001 @ 00000001 n 0000 | an evergreen tree
"""


def test_no_list_shows_the_sign_of_a_recalled_puzzle():
    """Published groups are printed alphabetically, so a list must not open with just such a run."""
    for word_list in read_lists(LISTS):
        keys = [squash(member) for member in word_list.members[:8]]
        if BLANK not in word_list.title and len(keys) >= 4 and keys[:4] == sorted(keys[:4]):
            assert len(keys) == 8 and keys == sorted(keys), word_list.title


def test_sixty_thousand_entries_are_described():
    assert (
        sum(bool(each.descriptors) for each in read_descriptions(LISTS.with_name("descriptions"))) >= 60_000
    )


def test_a_description_is_read_as_typed_and_a_malformed_one_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfCrane:Bird ; bird; crane; ~fly; whooping ~;\r\n\r\n")
    (crane,) = read_descriptions(tmp_path)
    assert (crane.descriptors, crane.compounds) == (("bird",), (("crane", "fly"), ("whooping", "crane")))
    (tmp_path / "b.txt").write_text("oak: tree\nno colon here\n")
    with pytest.raises(InputError, match=r"Line 2 of .*b\.txt"):
        read_descriptions(tmp_path)


def test_a_malformed_list_is_named(tmp_path):
    (tmp_path / "things-x.txt").write_text("trees: oak, elm\nno title here\n")
    with pytest.raises(InputError, match=r"Line 2 of .*things-x\.txt"):
        read_lists(tmp_path)


@pytest.mark.slow
def test_a_small_lexicon_builds_and_rebuilds_the_same_without_the_model(tmp_path, monkeypatch):
    lists, wordnet = tmp_path / "lists", tmp_path / "wordnet"
    lists.mkdir(), wordnet.mkdir()
    (lists / "things-food.txt").write_text(
        "\n".join((LISTS / "things-food.txt").read_text().split("\n")[:50])
    )
    (lists / "compounds-b.txt").write_text("___ ball: foot, snow, meat, odd\n")
    (described := tmp_path / "descriptions").mkdir()
    (described / "a.txt").write_text("oak: tree; barrel\nelm: tree\nash: tree; cinder; ~tray\ndrill: -\n")
    sources = pipeline.Sources(lists, described, wordnet)
    for part in ("noun", "verb", "adj", "adv"):
        (wordnet / f"data.{part}").write_text(NOUNS if part == "noun" else "")
    # The one thing that makes a real build long is its 100,000 common words.
    few = ["oak", "elm", "ash", "yew", "you", "fire", "drill", "ball"]
    monkeypatch.setattr(compounds.wordfreq, "top_n_list", lambda language, count: few)

    pipeline.build_lexicon(sources, tmp_path / "a", BulkStateCache(MODEL, None), 0, untracked)
    resumed = StateCache(MODEL, None)
    pipeline.build_lexicon(sources, tmp_path / "b", resumed, 0, untracked)

    lexicon = Lexicon(tmp_path / "a")
    assert "reader" not in vars(resumed)
    assert lexicon.digest == Lexicon(tmp_path / "b").digest
    names = {
        word: set(map(lexicon.tag_name, lexicon.tags(lexicon.find([word]))[1])) for word in ("elm", "snow")
    }
    assert "sapling" in names["elm"] and "___ BALL" in names["snow"]
    assert "tree" in names["elm"] and lexicon.find(["drill"])[0] == -1
    assert lexicon.keys[lexicon.related("sounds like yew")].tolist() == [b"you"]
    oak, elm, fire = lexicon.vectors(lexicon.find(["oak", "elm", "fire"]))
    assert oak @ elm > oak @ fire


@pytest.mark.slow
def test_a_cards_states_do_not_depend_on_the_other_cards(tmp_path, monkeypatch):
    reader = StateCache(MODEL, None, bits=32).reader
    together, alone = reader.read(["ice", "ice cream", "oak"]), reader.read(["ice cream"])
    np.testing.assert_allclose(together[1], alone[0], atol=0.02, rtol=0.01)
    assert np.abs(together[0] - together[1]).max() > 1


@pytest.mark.slow
def test_the_next_card_comes_from_the_whole_model_and_is_asked_for_once():
    states = StateCache(MODEL, None, bits=32)
    starts, texts = [["red", "green", "blue"], ["oak", "elm", "ash"]], ["yellow", "birch", "ice cream"]
    before = states.reader.read(texts)
    logits = states.next_cards(starts, texts)
    np.testing.assert_allclose(states.reader.read(texts), before, atol=0.02, rtol=0.01)

    model, tokenizer = load_model(MODEL, 32)
    plain = model(**tokenizer(f"{LIST_PROMPT} oak, elm, ash,", return_tensors="pt")).logits[0, -1].detach()
    expected = [plain[tokenizer(f" {text}").input_ids].mean() for text in texts]
    np.testing.assert_allclose(logits[1], expected, atol=1e-3)
    yellow, birch, _ = logits[0] - logits[1]
    assert yellow > birch + 2

    again = StateCache(MODEL, None, bits=32)
    np.testing.assert_array_equal(again.next_cards(starts, texts), logits)
    assert "reader" not in vars(again)


def test_blank_lines_and_windows_files_read_as_clean_ones(tmp_path):
    (tmp_path / "things-x.txt").write_bytes(b"\xef\xbb\xbftrees: OAK, elm \r\n\r\n")
    (word_list,) = read_lists(tmp_path)
    assert (word_list.title, word_list.members) == ("trees", ["oak", "elm"])

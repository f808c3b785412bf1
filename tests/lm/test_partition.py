import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from oneaway.lm.partition import PartitionDecoder
from oneaway.puzzle.board import Board
from oneaway.solvers.answers import read_answer
from oneaway.solvers.prompts import card_text

CARDS = ["ICE", "ICE CREAM", "ICED", "20,000", 'THE "BOSS"', "A\\B", "🌮", "Crème", "<|im_end|>", "[X]", "1"]
CARDS += ["12", '"', "</think>", "{", "NULL"]


@pytest.fixture(scope="module")
def decoder(small_model):
    tokenizer = AutoTokenizer.from_pretrained(small_model)

    def make(logits):
        return PartitionDecoder(
            lambda texts: tokenizer(texts, add_special_tokens=False).input_ids,
            lambda tokens: tokenizer.decode(tokens, skip_special_tokens=True),
            lambda tokens: logits(tokenizer, tokens),
        )

    return make


@given(st.permutations(CARDS), st.sampled_from([8, 12, 16]), st.integers(0, 10**6))
def test_whatever_the_model_prefers_the_answer_is_a_partition(decoder, cards, size, seed):
    board, chance = Board(cards[:size]), np.random.default_rng(seed)
    text = decoder(lambda tokenizer, _: chance.random(len(tokenizer))).write(
        list(map(card_text, board.cards))
    )
    assert len(json.loads(text)["groups"]) == size // 4
    groups = read_answer(text, board)
    assert all(group.valid for group in groups)
    assert sorted(position for group in groups for position in group.positions) == list(range(size))


def test_a_valid_answer_that_the_model_prefers_comes_out_unchanged(decoder):
    cards = ["ice", "ice cream", "iced", "oak", "elm", "ash", "fir", "sorbet"]
    groups = [{"theme": "cold things", "words": ["ice cream", "sorbet", "iced", "ice"]}]
    wanted = json.dumps({"groups": [*groups, {"theme": "trees", "words": cards[3:7]}]})

    def follow(tokenizer, tokens):
        target = tokenizer(wanted, add_special_tokens=False).input_ids
        assert target[: len(tokens)] == tokens  # the model meets its usual tokens
        return np.eye(1, len(tokenizer), target[len(tokens)])[0]

    assert decoder(follow).write(cards) == wanted

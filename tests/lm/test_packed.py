import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from oneaway.errors import UnavailableError
from oneaway.lm.decoding import continuation
from oneaway.lm.packed import PACKABLE, PackedForward, packable_length
from oneaway.lm.plain import PlainForward

# Three tokens make shared prefixes, repeats and sequences inside others common.
calls = st.lists(
    st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=8), min_size=1, max_size=12),
    min_size=1,
    max_size=4,
)
PREFIX = list(range(1, 31)) * 3
QUESTIONS = [[*PREFIX, a, b, 7, 7] for a in range(1, 11) for b in range(1, 6)]


def distinct_nodes(sequences):
    return len({tuple(tokens[:stop]) for tokens in sequences for stop in range(1, len(tokens) + 1)})


@pytest.fixture(scope="module")
def llama(tiny_model):
    return tiny_model("llama")


@given(calls, st.integers(1, 40), st.integers(0, 20))
def test_any_calls_match_the_plain_pass(llama, one_by_one, calls, pack_tokens, kept_tokens):
    forward = PackedForward(llama, pack_tokens, kept_tokens)
    for number, sequences in enumerate(calls):
        torch.testing.assert_close(forward.logits(sequences), one_by_one(llama, sequences), atol=1e-4, rtol=0)
        if number == 0:
            assert forward.tokens_computed == distinct_nodes(sequences)


@pytest.mark.parametrize("architecture", sorted(PACKABLE))
def test_each_packable_architecture_matches_the_plain_pass(tiny_model, one_by_one, architecture):
    model = tiny_model(architecture, num_hidden_layers=4)  # SmolLM3's fourth layer has no rotation
    forward = PackedForward(model, pack_tokens=100)
    for sequences in (QUESTIONS, QUESTIONS[::7]):
        torch.testing.assert_close(forward.logits(sequences), one_by_one(model, sequences), atol=2e-4, rtol=0)


def test_llama_3_rope_scaling_matches_the_plain_pass(tiny_model, one_by_one):
    rope = {"rope_type": "llama3", "rope_theta": 5e5, "factor": 32.0, "original_max_position_embeddings": 64}
    model = tiny_model("llama", rope_parameters=rope | {"low_freq_factor": 1.0, "high_freq_factor": 4.0})
    expected = one_by_one(model, QUESTIONS)
    torch.testing.assert_close(PackedForward(model).logits(QUESTIONS), expected, atol=1e-4, rtol=0)


def test_shared_prefixes_stay_cached_while_calls_alternate(llama):
    forward, other = PackedForward(llama), [[5, *tokens] for tokens in QUESTIONS]
    forward.hidden_states(QUESTIONS)
    forward.hidden_states(other)
    before = forward.tokens_computed
    forward.hidden_states(QUESTIONS)
    assert forward.tokens_computed - before == distinct_nodes(QUESTIONS) - len(PREFIX)


def test_a_sequence_longer_than_the_sliding_window_is_refused(tiny_model):
    model = tiny_model("mistral", sliding_window=8)
    assert packable_length(model.config) == 8
    with pytest.raises(ValueError, match="packable_length"):
        PackedForward(model).logits([PREFIX])


@pytest.mark.parametrize("kind", [PackedForward, PlainForward])
@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory"),
        RuntimeError("DefaultCPUAllocator: not enough memory: you tried to allocate 1024 bytes."),
    ],
)
def test_out_of_memory_shrinks_the_batch_and_goes_on(tiny_model, one_by_one, caplog, kind, error):
    model = tiny_model("llama")
    expected, room = one_by_one(model, QUESTIONS), 100

    def allocate(module, inputs):
        if inputs[0].shape[:2].numel() > room:
            raise error

    model.model.layers[1].register_forward_pre_hook(allocate)  # the first layer has run by then
    forward = kind(model)
    torch.testing.assert_close(forward.logits(QUESTIONS), expected, atol=1e-4, rtol=0)
    assert "Out of memory: going on" in caplog.text
    room = 0
    with pytest.raises(UnavailableError, match="ran out of memory"):
        forward.logits(QUESTIONS)


@given(st.lists(st.integers(1, 5), min_size=1, max_size=20), st.integers(1, 20), st.integers(1, 31))
def test_drafted_decoding_writes_what_generate_writes(llama, prompt, max_tokens, stop):
    expected = PlainForward(llama).continuation(prompt, {stop}, max_tokens)
    assert continuation(PackedForward(llama), prompt, {stop}, max_tokens) == expected

from types import SimpleNamespace

import pytest
import torch

from oneaway.lm import cpu
from oneaway.lm.int8 import Int8Linear, use_int8
from oneaway.lm.packed import PACKABLE, PackedForward

SEQUENCES = [[1, 2, a, b, 7] for a in range(3, 9) for b in range(10, 14)]


class Tokenizer:
    chat_template = None

    def __call__(self, text):
        return SimpleNamespace(input_ids=[ord(letter) % 32 for letter in text[:20]])


def relative_error(model):
    expected = PackedForward(model).logits(SEQUENCES).float()
    use_int8(model, Tokenizer())
    assert type(model.model.layers[0].self_attn.o_proj) is Int8Linear
    return float((PackedForward(model).logits(SEQUENCES) - expected).norm() / expected.norm())


@pytest.mark.parametrize("architecture", sorted(PACKABLE))
def test_each_packable_architecture_stays_near_sixteen_bits(tiny_model, architecture):
    assert 0 < relative_error(tiny_model(architecture, initializer_range=0.05).bfloat16()) < 0.04


@pytest.mark.parametrize("lacks", [["has_native_bfloat16"], ["has_native_bfloat16", "has_vnni"], ["is_x86"]])
def test_other_cpus_stay_near_sixteen_bits(tiny_model, monkeypatch, lacks):
    for feature in lacks:
        monkeypatch.setattr(cpu, feature, lambda: False)
    model = tiny_model("qwen2", initializer_range=0.05, hidden_size=96).bfloat16()
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            parameter.data.copy_(torch.linspace(-1, 1, len(parameter)))
    assert 0 < relative_error(model) < 0.04

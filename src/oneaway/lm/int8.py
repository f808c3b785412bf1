"""8-bit weights on a CPU: half the memory of bfloat16 and, on x86, up to twice its speed.

Each row of weights, and each token's input, is rounded to 8 bits with a scale of its own. Two steps that
leave the exact product as it is keep the rounding error small: the inputs' few strongest directions are
multiplied apart, unrounded, and a Hadamard rotation spreads any remaining peak over its neighbours.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from oneaway.lm import cpu
from oneaway.lm.base import messages

# Layers that read the same input as another, which is then rounded once for them all.
_SAME_INPUT = {"k_proj": "q_proj", "v_proj": "q_proj", "up_proj": "gate_proj"}
_EXACT_DIRECTIONS = 32
_ROTATED_TOGETHER = 128
_LARGEST_CODE = 126  # bfloat16's own rounding can add one
# Without VNNI, x86 adds each two products in 16 bits, which larger weights would overflow.
_LARGEST_CODE_WITHOUT_VNNI = 63
_WEIGHT_ROWS_AT_ONCE = 128  # these stay in the CPU's cache

# Read once at 16 bits, to see what each layer's inputs are like.
_SAMPLE_CHAT = (
    "Sort words into groups that have something in common.\n\nAre these related: crane, heron",
    "yes",
    "Are these related: paper clip, 20,000",
    "no",
    "Word associations.\n- mercury, venus\n- KICK OFF = begin\n- mint: herbs\n- rain + check\n- toy story",
    '{"groups": [{"theme": "kinds of herb", "words": ["sage", "dill", "bay leaf"]}]}',
    "Is the sea salty?",
)


@cache
def _hadamard(size: int, dtype: torch.dtype) -> Tensor:
    signs = torch.tensor([[1, 1], [1, -1]], dtype=dtype)
    return torch.kron(_hadamard(size // 2, dtype), signs) if size > 1 else signs[:1, :1].clone()


def _rounded(rows: Tensor, largest_code: int) -> tuple[Tensor, Tensor]:
    """Each row, rotated, as 8-bit codes; and the step between a row's codes."""
    size = math.gcd(rows.shape[1], _ROTATED_TOGETHER)
    rows = (rows.reshape(-1, size) @ _hadamard(size, rows.dtype)).view(rows.shape)
    # Positive floats sort as their bits do, and integers are far quicker to compare.
    bits = rows.abs().view(torch.int16 if rows.itemsize == 2 else torch.int32)
    steps = bits.amax(1, keepdim=True).view(rows.dtype).clamp_(min=1e-12) / largest_code
    return rows.div_(steps).round_().char(), steps


class _RoundedInput(NamedTuple):
    codes: Tensor  # unsigned, with 128 for zero: only then is oneDNN fast
    steps: Tensor
    exact: Tensor  # the input's size along each exact direction


class _InputRounder:
    """Rounds the input that `readers` layers share, once for them all."""

    def __init__(self, samples: Tensor, readers: int) -> None:
        mixtures = torch.linalg.eigh((samples @ samples.T).double()).eigenvectors[:, -_EXACT_DIRECTIONS:]
        dtype = torch.bfloat16 if cpu.has_native_bfloat16() else torch.float32
        self.directions = torch.linalg.qr(samples.T @ mixtures.flip(1).float()).Q.T.to(dtype).contiguous()
        self._readers = readers
        self._kept: tuple[Tensor, _RoundedInput, int] | None = None

    def __call__(self, inputs: Tensor) -> _RoundedInput:
        if self._kept and self._kept[0] is inputs:
            _, rounded, readers_left = self._kept
        else:
            rows = inputs.flatten(0, -2).to(self.directions.dtype)
            exact = rows @ self.directions.T
            codes, steps = _rounded(torch.addmm(rows, exact, self.directions, alpha=-1), _LARGEST_CODE)
            rounded = _RoundedInput(codes.view(torch.uint8).bitwise_xor_(128), steps, exact)
            readers_left = self._readers
        self._kept = (inputs, rounded, readers_left - 1) if readers_left > 1 else None
        return rounded


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, rounder: _InputRounder) -> None:
        super().__init__()
        self.rounder, self.bias = rounder, linear.bias
        largest_code = _LARGEST_CODE_WITHOUT_VNNI if cpu.is_x86() and not cpu.has_vnni() else _LARGEST_CODE
        blocks = []
        for block in linear.weight.split(_WEIGHT_ROWS_AT_ONCE):
            block = block.to(rounder.directions.dtype)
            blocks.append((*_rounded(block, largest_code), block @ rounder.directions.T))
        codes, steps, exact = map(torch.cat, zip(*blocks, strict=True))
        self.codes = torch.ops.onednn.qlinear_prepack(codes, None) if cpu.is_x86() else codes
        # Rotating both sides has multiplied the product by the rotation's size.
        self.steps = steps[:, 0].float() / math.gcd(linear.in_features, _ROTATED_TOGETHER)
        self.zeros = torch.zeros(len(steps), dtype=torch.long)
        # Takes the inputs' 128 back out. oneDNN could, but would add up the weights on every call.
        self.offsets = -128 * torch.cat([block[0].sum(1, dtype=torch.int32) for block in blocks]) * self.steps
        self.exact = exact.T.contiguous()

    def forward(self, inputs: Tensor) -> Tensor:
        codes, steps, exact = self.rounder(inputs)
        if self.codes.is_mkldnn:
            products: Tensor = torch.ops.onednn.qlinear_pointwise(
                codes,
                1.0,
                0,
                self.codes,
                self.steps,
                self.zeros,
                self.offsets,
                1.0,
                0,
                steps.dtype,
                "none",
                [],
                "",
            )
        else:
            products = (cpu.widened_product(codes.float() - 128, self.codes) * self.steps).to(steps.dtype)
        outputs = products.mul_(steps).addmm_(exact, self.exact)
        if self.bias is not None:
            outputs += self.bias
        return outputs.to(inputs.dtype).contiguous().view(*inputs.shape[:-1], -1)


@torch.inference_mode()
def use_int8(model: Any, tokenizer: Any) -> None:
    """Replace the decoder's linear layers, in a bfloat16 model of an architecture that can be packed."""
    body = model.base_model
    layers = {name: layer for name, layer in body.named_modules() if type(layer) is nn.Linear}
    groups: dict[tuple[str, str], list[str]] = {}
    for name in layers:
        parent, _, own = name.rpartition(".")
        groups.setdefault((parent, _SAME_INPUT.get(own, own)), []).append(name)
    samples, importance = _sample_inputs(model, tokenizer, [names[0] for names in groups.values()])
    for names in groups.values():
        rounder = _InputRounder(samples.pop(names[0]).float() * importance[:, None], len(names))
        for name in names:
            body.set_submodule(name, Int8Linear(layers.pop(name), rounder))
    # Tells the packed pass that it may round attention's scores too.
    model.fast_int8 = cpu.has_native_bfloat16()


def _sample_inputs(model: Any, tokenizer: Any, names: list[str]) -> tuple[dict[str, Tensor], Tensor]:
    """These layers' inputs on a sample text, and how much each of its tokens matters."""
    if tokenizer.chat_template:
        tokens = tokenizer.apply_chat_template(messages(_SAMPLE_CHAT), add_generation_prompt=True).input_ids
    else:
        tokens = tokenizer("\n".join(_SAMPLE_CHAT)).input_ids
    cpu.speed_up_linear_layers(model, repack=False)
    body, samples = model.base_model, {}
    for name in names:  # the hooks go when these layers are replaced
        body.get_submodule(name).register_forward_pre_hook(
            lambda _, inputs, name=name: samples.update({name: inputs[0][0]})
        )
    states = body(input_ids=torch.tensor([tokens]), use_cache=False, output_hidden_states=True).hidden_states
    # A few tokens, such as the first, have huge states. Every other token attends to them, and rounding
    # would ruin their keys and values, so their directions must be among the exact ones.
    sizes = torch.cat(states[:-1]).float().norm(dim=-1)
    return samples, (sizes / sizes.median(1, keepdim=True).values).amax(0).clamp(max=100)

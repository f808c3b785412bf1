"""Faster 16-bit linear layers for CPUs."""

import platform
from typing import Any

import torch
from torch import Tensor, nn

from oneaway.lm.packed import PACKABLE

# With fewer rows than this, reading the weights takes longer than multiplying by them.
_MANY_ROWS = 3
# Weights widened at a time. They stay in the cache; a whole matrix would take fresh pages on every call.
_WIDENED = 2**20
# Packing costs about as much as it saves in this many calls, so a single board goes without.
_CALLS_BEFORE_PACKING = 24


class _PrepackedLinear(nn.Module):
    """Moves its weights into oneDNN's layout, into which `nn.Linear` copies them on every call."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight: Tensor = linear.weight.detach()
        self.bias = linear.bias
        self.calls = 0

    def forward(self, inputs: Tensor) -> Tensor:
        self.calls += 1
        if not self.weight.is_mkldnn:
            if self.calls <= _CALLS_BEFORE_PACKING:
                return nn.functional.linear(inputs, self.weight, self.bias)
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 512)
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")
        return outputs


class _WideningLinear(nn.Module):
    """Stores 16 bits and multiplies in 32, for CPUs on which bfloat16 arithmetic is emulated."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.shape[:-1].numel() < _MANY_ROWS:
            return nn.functional.linear(inputs, self.weight, self.bias)
        products = widened_product(inputs.flatten(0, -2).float(), self.weight)
        if self.bias is not None:
            products += self.bias
        return products.to(inputs.dtype).contiguous().view(*inputs.shape[:-1], -1)


def widened_product(rows: Tensor, weight: Tensor) -> Tensor:
    """float32 `rows` times the transpose of a narrower `weight`."""
    blocks = weight.split(_WIDENED // rows.shape[1])
    return torch.cat([block.float() @ rows.T for block in blocks]).T


def is_x86() -> bool:
    """Whether oneDNN's fast products are there."""
    return platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()


def has_native_bfloat16() -> bool:
    return is_x86() and torch.ops.mkldnn._is_mkldnn_bf16_supported() and torch.cpu._is_avx512_bf16_supported()


def has_vnni() -> bool:
    return is_x86() and torch.cpu._is_vnni_supported()


def speed_up_linear_layers(model: Any, repack: bool = True) -> None:
    """Replace the decoder's bfloat16 layers. Other architectures may read the weights, so keep theirs."""
    if model.config.model_type not in PACKABLE or (has_native_bfloat16() and not repack):
        return
    faster = _PrepackedLinear if has_native_bfloat16() else _WideningLinear
    for parent in [module for module in model.base_model.modules() if type(module) is not nn.Linear]:
        for name, child in list(parent.named_children()):
            if type(child) is nn.Linear and child.weight.dtype == torch.bfloat16:
                setattr(parent, name, faster(child))

"""8-bit matrix products for long CPU jobs: about twice the speed of bfloat16 on x86 with VNNI.

Each token's activations get their own scale, after outlier channels have been moved into the weights
(SmoothQuant, Xiao et al. 2023). The products are oneDNN's.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class _Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, largest_inputs: Tensor) -> None:
        super().__init__()
        weight = linear.weight.float()
        balance = weight.abs().amax(0).clamp(min=1e-4) / largest_inputs.clamp(min=1e-4)
        self.smoothing = balance.sqrt().bfloat16()
        weight = weight / self.smoothing.float()
        self.scales = weight.abs().amax(1) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().char(), None)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self.smoothing
        steps = torch.maximum(inputs.amax(-1, True), -inputs.amin(-1, True)).clamp_(min=1e-6) / 126
        codes = inputs.div_(steps).add_(128).round_().byte()
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, 128, self.packed, self.scales, self.zeros, None, 1.0, 0, inputs.dtype, "none", [], ""
        ).mul_(steps)
        return outputs if self.bias is None else outputs + self.bias


@torch.inference_mode()
def use_int8(model: nn.Module, calibrate: Callable[[], object]) -> None:
    """Swap the model's linear layers in place. `calibrate` runs typical input through it once."""
    layers = {layer: name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}
    largest: dict[nn.Module, Tensor] = {}

    def watch(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        largest[layer] = inputs[0].flatten(0, -2).abs().amax(0).float()

    hooks = [layer.register_forward_pre_hook(watch) for layer in layers]
    calibrate()
    for hook, (layer, name) in zip(hooks, layers.items(), strict=True):
        hook.remove()
        model.set_submodule(name, _Int8Linear(layer, largest[layer]))

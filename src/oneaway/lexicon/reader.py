"""A language model's hidden states for single cards, and its guess at the next card of a list."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from oneaway.errors import InputError
from oneaway.lexicon.prompt import CARD_DEPTHS, LIST_PROMPT, PROBE, PROMPT
from oneaway.lm.loading import load_model
from oneaway.lm.packed import PackedForward, packable_length
from oneaway.search.groups import Floats


class _SideBySide(torch.nn.Module):
    """Stands in for the final norm, and returns the outputs of several layers side by side."""

    def __init__(self, layers: Sequence[torch.nn.Module]) -> None:
        super().__init__()
        self.outputs: dict[torch.nn.Module, torch.Tensor] = {}
        for layer in layers:
            layer.register_forward_hook(lambda layer, _, output: self.outputs.update({layer: output}))

    def forward(self, last: torch.Tensor) -> torch.Tensor:
        return torch.cat([output.to(last.device) for output in self.outputs.values()], dim=-1)


class CardReader:
    """Reads each card after one shared prompt, so that a card costs only its own tokens and the probe."""

    def __init__(self, model: str, bits: int, revision: str | None) -> None:
        # A board is a few dozen tokens, which is not worth twice the memory.
        self.model, self._tokenizer = load_model(model, bits, revision, pinned=True, repack=False)
        if not packable_length(self.model.config):
            raise InputError(f"Cards cannot be read with {model}; choose a Llama, Qwen or Mistral model.")
        body = self.model.base_model
        depths = [round(len(body.layers) * share) for share in CARD_DEPTHS]
        self._whole = body.layers, body.norm
        body.layers = body.layers[: depths[-1]]
        body.norm = _SideBySide([body.layers[depth - 1] for depth in depths])
        self._forward = PackedForward(self.model, pack_tokens=512)
        # Its own, because a prefix cached by the shortened model lacks the last layers.
        self._list_forward = PackedForward(self.model, pack_tokens=512)
        self._prompt = self._tokenizer(PROMPT).input_ids
        self._probe = self._tokenizer(PROBE, add_special_tokens=False).input_ids

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return list(self._tokenizer([f" {text}" for text in texts], add_special_tokens=False).input_ids)

    def read(self, texts: Sequence[str]) -> NDArray[np.float16]:
        """Shaped (texts, VIEWS, width): the last token at each depth, then the probe at the deepest."""
        cards = [self._prompt + card for card in self._tokens(texts)]
        states = self._forward.hidden_states(cards + [card + self._probe for card in cards])
        at_card, at_probe = states.float().reshape(2, len(texts), len(CARD_DEPTHS), -1)
        views = torch.cat([at_card, at_probe[:, -1:]], dim=1)
        return torch.nn.functional.rms_norm(views, views.shape[-1:]).half().cpu().numpy()

    def next_cards(self, starts: Sequence[Sequence[str]], texts: Sequence[str]) -> Floats:
        """Shaped (starts, texts): the mean logit of each text's tokens, after a list that starts so."""
        lists = self._tokenizer([f"{LIST_PROMPT} {', '.join(start)}," for start in starts]).input_ids
        body = self.model.base_model
        shortened = body.layers, body.norm
        body.layers, body.norm = self._whole
        try:
            logits = self._list_forward.logits(lists).float().cpu().numpy()
        finally:
            body.layers, body.norm = shortened
        return np.column_stack([logits[:, tokens].mean(axis=1) for tokens in self._tokens(texts)])

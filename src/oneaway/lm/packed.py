"""A forward pass over many token sequences that computes each node of their prefix tree once.

The nodes run through the unchanged model as one long row, each with its own position. Only attention
differs: a node attends to its ancestors, whether they are in that row or were computed earlier.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from oneaway.lm.memory import BatchLimit, input_device
from oneaway.lm.prefix_tree import Ints, PrefixTree

# Tokens meet only in attention, positions come only from `position_ids`, and logits are a bare product.
# The tests compare each of these with the plain pass.
PACKABLE = frozenset(
    {"llama", "qwen2", "qwen3", "qwen3_moe", "mistral", "mixtral", "phi3", "smollm3", "olmo2", "gemma"}
)

_ATTENTION = "oneaway_prefix_tree"
# A cached prefix is dropped after this many calls that do not use it.
_MAX_AGE = 12

KeysAndValues = dict[int, tuple[Tensor, Tensor]]  # by layer, each (1, heads, nodes, width)


def _fused_attention(query: Tensor, key: Tensor, value: Tensor, sees: Tensor, scale: float) -> Tensor:
    return scaled_dot_product_attention(
        query, key, value, sees.to(query.device), scale=scale, enable_gqa=True
    )


def _bfloat16_attention(query: Tensor, key: Tensor, value: Tensor, sees: Tensor, scale: float) -> Tensor:
    """Twice as fast on a CPU, but its scores are rounded to 16 bits."""
    heads = key.shape[1]
    queries = query.reshape(heads, -1, query.shape[-1])  # those of the heads that share keys, end to end
    hidden = torch.where(sees, 0, -torch.inf).to(query.dtype).repeat(query.shape[1] // heads, 1)
    weights = torch.baddbmm(hidden, queries, key[0].mT, alpha=scale).softmax(dim=-1)
    return (weights @ value[0]).view(query.shape)


class _Tuning(NamedTuple):
    pack: int  # nodes in one forward pass; a CPU is fastest when a layer's activations fit in its cache
    block: int  # nodes that attention runs on at a time, against their own ancestors alone
    attention: Callable[[Tensor, Tensor, Tensor, Tensor, float], Tensor]


_CPU = _Tuning(320, 64, _fused_attention)
_FAST_INT8 = _Tuning(512, 32, _bfloat16_attention)
_GPU = _Tuning(4096, 512, _fused_attention)


def packable_length(config: Any) -> int:
    """The longest sequence for which packing is exact: 0 for an architecture that cannot be packed."""
    if config.model_type not in PACKABLE:
        return 0
    limits = [config.max_position_embeddings, getattr(config, "sliding_window", None)]
    if config.rope_parameters.get("rope_type") == "longrope":  # past this, a batch changes frequencies
        limits.append(config.rope_parameters["original_max_position_embeddings"])
    return int(min(filter(None, limits)))


class PackedForward:
    """Final hidden states from a causal language model. Prefixes that many sequences share stay cached.

    Not thread-safe. Sequences must be no longer than `packable_length(model.config)`.
    """

    def __init__(self, model: Any, pack_tokens: int | None = None, kept_tokens: int = 4096) -> None:
        self.model = model
        on_cpu = _FAST_INT8 if getattr(model, "fast_int8", False) else _CPU
        self._tuning = on_cpu if model.device.type == "cpu" else _GPU
        self.limit = BatchLimit(pack_tokens or self._tuning.pack)
        self.tokens_computed = 0
        self._kept_tokens = kept_tokens
        self.forget()

    def forget(self) -> None:
        """Drop the cached prefixes."""
        self._known: list[tuple[int, int]] = []
        self._ages: Ints = np.zeros(0, dtype=np.int64)  # calls since each known node was on the trunk
        self._memory: KeysAndValues = {}

    @torch.inference_mode()
    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """The state after the final norm at each sequence's last token: (sequences, width)."""
        longest = packable_length(self.model.config)
        if not sequences or not all(0 < len(sequence) <= longest for sequence in sequences):
            raise ValueError("Give one or more sequences, each from 1 to `packable_length` tokens long.")
        tree = PrefixTree(sequences, self._known)
        ages = np.concatenate([self._ages + 1, np.full(len(tree) - tree.known, -1)])
        ages[tree.trunk()] = 0
        kept = np.flatnonzero((ages >= 0) & (ages <= _MAX_AGE))
        kept = np.sort(kept[np.lexsort((tree.depths[kept], ages[kept]))][: self._kept_tokens])

        held, memory, states = np.arange(tree.known), self._memory, []
        start = tree.known
        with self._tree_attention():
            while start < len(tree):
                packs = -(-(len(tree) - start) // self.limit.tokens)
                stop = start + (len(tree) - start) // packs
                needed = kept
                if stop < len(tree):
                    needed = np.unique(np.concatenate([np.arange(tree.known), kept, tree.lineage([stop])]))
                pack = _Pack(tree, np.arange(start, stop), held, memory, needed[needed < stop], self._tuning)
                if self.limit.attempt(partial(pack.run, self.model), stop - start):
                    states.append(pack.states)
                    self.tokens_computed += stop - start
                    held, memory, start = pack.retained, pack.memory_after, stop
        self._known, self._ages, self._memory = tree.subtree(kept), ages[kept], memory
        return torch.cat(states)[torch.from_numpy(np.unique(tree.ends, return_inverse=True)[1])]

    @torch.inference_mode()
    def logits(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """Next-token logits after each sequence: (sequences, vocabulary)."""
        logits: Tensor = self.model.get_output_embeddings()(self.hidden_states(sequences))
        return logits

    @contextmanager
    def _tree_attention(self) -> Iterator[None]:
        config = self.model.config
        usual, config._attn_implementation = config._attn_implementation, _ATTENTION
        try:
            yield
        finally:
            config._attn_implementation = usual


class _Pack:
    """One run of nodes. It leaves `memory` as it was, so a pack that runs out of memory can be redone."""

    states: Tensor

    def __init__(
        self,
        tree: PrefixTree,
        nodes: Ints,
        held: Ints,
        memory: KeysAndValues,
        retained: Ints,
        tuning: _Tuning,
    ) -> None:
        block, self._attention = tuning.block, tuning.attention
        self.tree, self.nodes, self.memory, self.retained = tree, nodes, memory, retained
        self.memory_after: KeysAndValues = {}
        self.end_rows = torch.from_numpy(np.flatnonzero(np.isin(nodes, tree.ends)))
        present = np.concatenate([held, nodes])
        self.retained_slots = _slots(present, retained)
        self.blocks = []
        for first in range(0, len(nodes), block):
            columns, sees = tree.visibility(nodes[first : first + block])
            self.blocks.append(
                (slice(first, first + block), _slots(present, columns), torch.from_numpy(sees))
            )

    def run(self, model: Any) -> None:
        tokens, positions = (
            torch.from_numpy(values[self.nodes])[None].to(input_device(model))
            for values in (self.tree.tokens, self.tree.depths)
        )
        with self._last_mlp_on_ends_only(model.base_model.layers[-1].mlp):
            output = model.base_model(input_ids=tokens, position_ids=positions, use_cache=False, pack=self)
        self.states = output.last_hidden_state[0, self.end_rows]

    @contextmanager
    def _last_mlp_on_ends_only(self, mlp: nn.Module) -> Iterator[None]:
        """No later layer reads the other rows, so their results would be thrown away."""
        rows = self.end_rows if len(self.end_rows) else torch.zeros(1, dtype=torch.long)

        def spread(module: nn.Module, inputs: object, output: Tensor) -> Tensor:
            whole = output.new_zeros(1, len(self.nodes), output.shape[-1])
            whole[:, rows] = output
            return whole

        with mlp.register_forward_pre_hook(lambda _, x: x[0][:, rows]), mlp.register_forward_hook(spread):
            yield

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        if layer in self.memory:
            earlier_keys, earlier_values = self.memory[layer]
            key, value = torch.cat([earlier_keys, key], dim=2), torch.cat([earlier_values, value], dim=2)
        self.memory_after[layer] = _take(key, self.retained_slots), _take(value, self.retained_slots)
        outputs = [
            self._attention(query[:, :, rows], _take(key, slots), _take(value, slots), sees, scale).transpose(
                1, 2
            )
            for rows, slots, sees in self.blocks
        ]
        return torch.cat(outputs, dim=1)


def _slots(present: Ints, wanted: Ints) -> Tensor | None:
    """Where the wanted nodes lie among those present; None if they are all wanted, to save a copy."""
    return None if len(wanted) == len(present) else torch.from_numpy(np.searchsorted(present, wanted))


def _take(states: Tensor, slots: Tensor | None) -> Tensor:
    return states if slots is None else states.index_select(2, slots.to(states.device))


def _attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, *, pack: _Pack, **settings: Any
) -> tuple[Tensor, None]:
    return pack.attend(module.layer_idx, query, key, value, settings["scaling"]), None


AttentionInterface.register(_ATTENTION, _attention)

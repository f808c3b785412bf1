"""Loads a transformers model onto the best device, at 4, 8, 16 or 32 bits."""

import logging
import sys
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError
from safetensors import SafetensorError

from oneaway.cache import cache_folder
from oneaway.errors import InputError, UnavailableError
from oneaway.lm.catalog import model_folder
from oneaway.lm.cpu import speed_up_linear_layers
from oneaway.lm.int8 import use_int8
from oneaway.lm.memory import is_out_of_memory
from oneaway.lm.packed import PACKABLE

log = logging.getLogger(__name__)


def load_model(
    name: str, bits: int = 16, revision: str | None = None, *, pinned: bool = False, repack: bool = True
) -> tuple[Any, Any]:
    """The causal language model and its tokenizer. Only safetensors load, and no code of the model's.

    `pinned` insists on `revision` even for a first download. `repack` allows a faster copy of the weights.
    """
    source = str(Path(name).expanduser()) if Path(name).expanduser().is_dir() else name
    folder = model_folder(name, revision if pinned else None)
    # A first download asks for the main branch, since only that makes the cache note where the branch is.
    where = {"revision": revision if folder or pinned else None, "trust_remote_code": False}
    if folder and any(folder.glob("*.safetensors")):
        transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(source, **where)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **where)
        own_int8 = bits == 8 and config.model_type in PACKABLE and not torch.accelerator.is_available()
        loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
            source,
            config=config,
            dtype=_dtype(bits),
            # 8-bit weights are made from the mapped file, so the 16-bit ones need not fit.
            device_map="cpu" if own_int8 else "auto",
            offload_folder=cache_folder("offload"),
            use_safetensors=True,
            output_loading_info=True,
            **({} if own_int8 else _quantisation(bits)),
            **where,
        )
    except (OSError, ValueError, SafetensorError, RuntimeError, MemoryError, ImportError) as error:
        raise _explained(name, error) from error
    model, report = loaded
    if report["missing_keys"]:  # transformers would fill them with random numbers
        raise InputError(
            f"{name} is not a whole language model: its weights lack {min(report['missing_keys'])}."
        )
    places = {str(place) for place in (getattr(model, "hf_device_map", None) or {}).values()}
    if "disk" in places or ("cpu" in places and len(places) > 1):
        slow_place = "disk" if "disk" in places else "main memory"
        log.warning(
            "%s does not fit: part is offloaded to %s, which is slow. Try fewer --bits.", name, slow_place
        )
    elif own_int8:
        use_int8(model.eval(), tokenizer)
    elif model.device.type == "cpu":
        speed_up_linear_layers(model, repack)
    return model.eval(), tokenizer


def _dtype(bits: int) -> torch.dtype:
    if bits == 32:
        return torch.float32
    older_gpu = torch.cuda.is_available() and not torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.float16 if older_gpu else torch.bfloat16


def _quantisation(bits: int) -> dict[str, Any]:
    if bits >= 16:
        return {}
    _import_bitsandbytes()
    config = transformers.BitsAndBytesConfig(
        load_in_4bit=bits == 4,
        load_in_8bit=bits == 8,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_compute_dtype=_dtype(bits),
        llm_int8_enable_fp32_cpu_offload=True,
    )
    return {"quantization_config": config}


def _import_bitsandbytes() -> None:
    """On import it downloads and runs a kernel from the hub, unless `kernels` looks to be missing."""
    logging.getLogger("bitsandbytes").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", message="MatMul8bitLt: inputs will be cast")
    kernels = sys.modules.get("kernels")
    sys.modules["kernels"] = None  # type: ignore[assignment]
    try:
        import bitsandbytes  # noqa: F401
    finally:
        del sys.modules["kernels"]
        if kernels:
            sys.modules["kernels"] = kernels


def _explained(name: str, error: BaseException) -> Exception:
    causes = [error]
    while cause := causes[-1].__cause__:
        causes.append(cause)
    reason = " ".join(str(error).split()).split(". ")[0].rstrip(".")
    if is_out_of_memory(error):
        return UnavailableError(f"{name} does not fit in memory; try fewer --bits or a smaller --model.")
    if any(isinstance(cause, GatedRepoError) for cause in causes):
        return UnavailableError(f"{name} is gated: accept its licence on the hub, then run `hf auth login`.")
    if Path(name).expanduser().is_file():
        return InputError(f"{name} is a file; give a model's folder, or serve it and give --base-url.")
    if any(isinstance(cause, RepositoryNotFoundError) for cause in causes) or "Repo id must" in reason:
        return InputError(f"{name} is neither a folder nor a model on the Hugging Face hub.")
    if "trust_remote_code" in str(error):
        return InputError(f"{name} needs its own code, which is never run; serve it and give --base-url.")
    downloading = isinstance(error, OSError) and not Path(name).expanduser().is_dir()
    return (UnavailableError if downloading else InputError)(f"Cannot load {name}: {reason}.")

import json
import math
import subprocess
import sys

import pytest
import torch
import transformers

from oneaway.errors import InputError, UnavailableError
from oneaway.lm import loading
from oneaway.lm import model as model_module
from oneaway.lm.catalog import ModelFacts, describe_model, is_same_model, model_fingerprint, model_revision
from oneaway.lm.loading import load_model
from oneaway.lm.model import LocalModel
from oneaway.lm.packed import PackedForward
from oneaway.lm.plain import PlainForward

pytestmark = pytest.mark.slow
CHATS = [("Are oak and elm related?",), ("Are oak and red related?",)]


@pytest.fixture(scope="module")
def tokenizer(small_model):
    return transformers.AutoTokenizer.from_pretrained(small_model)


@pytest.fixture
def folder(tmp_path, tiny_model, tokenizer):
    path = tmp_path / "Qwen-tiny"
    sizes = {"vocab_size": len(tokenizer) + 64, "initializer_range": 0.05, "tie_word_embeddings": True}
    tiny_model("qwen2", **sizes).save_pretrained(path)
    tokenizer.save_pretrained(path)
    return path


def probabilities(model):
    return [math.exp(verdict.log_probability) for verdict in model.judge(CHATS)]


@pytest.mark.parametrize(("bits", "layer"), [(4, "Linear4bit"), (8, "Int8Linear")])
def test_quantised_models_really_run(folder, bits, layer):
    exact, model = probabilities(LocalModel(str(folder), 32)), LocalModel(str(folder), bits)
    assert probabilities(model) == pytest.approx(exact, abs={4: 0.08, 8: 0.02}[bits])
    assert probabilities(model) != exact
    assert type(model.backend().model.model.layers[0].mlp.up_proj).__name__ == layer
    assert model.write(CHATS[0], 3).text


def test_solvers_share_the_latest_model(folder):
    first = LocalModel(str(folder), 32).backend()
    assert LocalModel(str(folder), 32).backend() is first
    LocalModel(str(folder), 16).backend()
    assert LocalModel(str(folder), 32).backend() is not first


def test_a_model_that_does_not_fit_is_offloaded_and_says_so(folder, monkeypatch, caplog):
    sequences = [[1, 2, 3], [1, 2, 4]]
    expected = PackedForward(load_model(str(folder), 32)[0]).logits(sequences)
    load = transformers.AutoModelForCausalLM.from_pretrained
    monkeypatch.setattr(
        transformers.AutoModelForCausalLM,
        "from_pretrained",
        lambda *arguments, **settings: load(*arguments, **settings, max_memory={"cpu": "1MB"}),
    )
    model, _ = load_model(str(folder), 32)
    assert "offloaded to disk" in caplog.text
    for forward in (PackedForward(model), PlainForward(model)):
        torch.testing.assert_close(forward.logits(sequences), expected)


def test_a_models_own_code_is_never_run(folder):
    (folder / "custom.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    config = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="its own code"):
        load_model(str(folder))
    assert not (folder / "ran").exists()


def test_pickled_broken_and_partial_weights_are_refused(folder):
    weights, config = folder / "model.safetensors", json.loads((folder / "config.json").read_text())
    deeper = config | {"num_hidden_layers": 3, "layer_types": ["full_attention"] * 3}
    (folder / "config.json").write_text(json.dumps(deeper))
    with pytest.raises(InputError, match="not a whole language model"):
        load_model(str(folder))
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(InputError, match="Cannot load"):
        load_model(str(folder))
    weights.unlink()
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        load_model(str(folder))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="neither a folder nor a model"):
        LocalModel(str(tmp_path / "absent"), 16).judge(CHATS)


def test_a_folders_revision_changes_with_its_files(folder):
    before = LocalModel(str(folder), 16).settings()
    assert before["model"] == "Qwen-tiny"
    (folder / "model.safetensors").write_bytes(b"retrained")
    assert model_revision(str(folder)) != before["revision"]


def test_a_fingerprint_survives_a_copy_but_not_fine_tuning(folder, tmp_path):
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16)
    model.save_pretrained(tmp_path / "original")
    model.float().save_pretrained(tmp_path / "copy", max_shard_size="50KB")
    model.model.layers[1].self_attn.q_proj.weight.data += 0.01
    model.save_pretrained(tmp_path / "tuned")
    original, copy, tuned = (
        model_fingerprint(str(tmp_path / name)) for name in ("original", "copy", "tuned")
    )
    assert original == copy != tuned
    assert model_fingerprint(str(tmp_path)) is None
    same = [
        is_same_model(str(tmp_path / name), str(tmp_path / "original"), None) for name in ("copy", "tuned")
    ]
    assert same == [True, False]


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float16)])
def test_a_gpu_that_only_emulates_bfloat16_gets_float16(monkeypatch, native, dtype):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: native or including_emulation
    )
    assert loading._dtype(16) == dtype


def test_size_and_family_come_from_headers_or_the_name(folder):
    counted = sum(parameter.numel() for parameter in load_model(str(folder), 32)[0].parameters())
    assert describe_model(str(folder)) == ModelFacts(counted, "qwen")
    assert describe_model("some/Meta-Llama-3.1-8B-Instruct") == ModelFacts(8_000_000_000, "llama")
    assert describe_model("qwen2.5:1.5b") == ModelFacts(1_500_000_000, "qwen")
    assert describe_model("gpt-4o") == ModelFacts(None, "gpt")


def test_an_identity_imports_no_torch(folder):
    code = f"""
import sys
from oneaway.lm.catalog import describe_model
from oneaway.solvers.registry import make_solver, solver_options
for solver in ("pairwise", "hybrid", "generative"):
    assert make_solver(solver_options(solver, model={str(folder)!r})).identity().settings["revision"]
describe_model({str(folder)!r})
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_without_the_extra_the_message_says_what_to_install(folder, monkeypatch):
    monkeypatch.setattr(model_module, "find_spec", lambda name: None)
    with pytest.raises(UnavailableError, match=r'pip install "\.\[lm\]"'):
        LocalModel(str(folder), 16).judge(CHATS)

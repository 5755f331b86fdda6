"""Downloads granite-4.0-350m and writes it as GGUF: convert.py FILE.

llama.cpp's own converter is not in its conda package and needs PyTorch. One small model takes
only this. Its config calls it a hybrid with experts, but it has attention layers alone and no
experts, which is llama.cpp's plain `granite`.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from gguf_file import writing
from huggingface_hub import snapshot_download

MODEL = "ibm-granite/granite-4.0-350m"

Config = dict[str, Any]
Weights = np.ndarray


def describe(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_name(MODEL)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    # The server hides control tokens from what the model writes, so <tool_call> must not be one.
    added = {
        token["content"]: gguf.TokenType["CONTROL" if token["special"] else "USER_DEFINED"]
        for token in tokenizer["added_tokens"]
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(tokens)
    writer.add_token_types([added.get(token, gguf.TokenType.NORMAL) for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleave(weights: Weights, heads: int) -> Weights:
    """The source rotates the two halves of a head; llama.cpp rotates neighbouring rows."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def read_tensors(folder: Path, config: Config) -> Iterator[tuple[str, Weights]]:
    """Yields the weights in the names and the layout of a Llama model."""
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tensors = dict(safetensors.deserialize((folder / "model.safetensors").read_bytes()))
    for name, tensor in sorted(tensors.items()):
        assert tensor["dtype"] == "BF16", f"{name} is {tensor['dtype']}"
        bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
        weights = bits.view(np.float32).reshape(tensor["shape"])
        if heads := rotated.get(name.split(".")[-2]):
            yield name, interleave(weights, heads)
        elif "shared_mlp.input_linear" in name:
            for part, half in zip(["gate", "up"], np.split(weights, 2), strict=True):
                yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
        else:
            yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), weights


def add_tensors(writer: gguf.GGUFWriter, folder: Path, config: Config) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    for name, weights in read_tensors(folder, config):
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        target = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(target, gguf.quants.quantize(weights, kind), raw_dtype=kind)


def main(target: Path) -> None:
    wanted = ["*.json", "chat_template.jinja", "model.safetensors"]
    folder = Path(snapshot_download(MODEL, allow_patterns=wanted))
    config = json.loads((folder / "config.json").read_text())
    with writing(target, "granite") as writer:
        describe(writer, config)
        add_tokenizer(writer, folder)
        add_tensors(writer, folder, config)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

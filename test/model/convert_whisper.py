"""Downloads whisper-tiny and writes it as whisper.cpp reads it: convert_whisper.py FILE.

The file is little-endian, and holds the sizes, the mel filters, the vocabulary and the tensors.
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

MODEL = "openai/whisper-tiny"
MAGIC = int.from_bytes(b"ggml", "big")
SIZES = [
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
]
# Applied in this order.
RENAMED = {
    "model.": "",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "layers": "blocks",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}


def read_json(path: Path) -> Any:
    return json.loads(path.read_text())


def write_numbers(file: BinaryIO, *numbers: int) -> None:
    file.write(struct.pack(f"<{len(numbers)}i", *numbers))


def write_vocabulary(file: BinaryIO, vocabulary: dict[str, int]) -> None:
    """Tokens are spelt as in GPT-2, where a byte that does not print is a letter from U+0100 on."""
    unprinted = [byte for byte in range(256) if byte == 32 or not chr(byte).isprintable()]
    to_bytes = {256 + place: byte for place, byte in enumerate(unprinted)}
    write_numbers(file, len(vocabulary))
    for token in sorted(vocabulary, key=vocabulary.__getitem__):
        spelt = token.translate(to_bytes).encode("latin-1")
        write_numbers(file, len(spelt))
        file.write(spelt)


def write_tensor(file: BinaryIO, name: str, weights: np.ndarray) -> None:
    for old, new in RENAMED.items():
        name = name.replace(old, new)
    is_half = weights.ndim > 1 and "positional" not in name
    if "conv" in name and name.endswith("bias"):
        weights = weights.reshape(-1, 1)
    write_numbers(file, weights.ndim, len(name), is_half, *reversed(weights.shape))
    file.write(name.encode())
    file.write(weights.astype("<f2" if is_half else "<f4").tobytes())


def main(target: Path) -> None:
    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]))
    config = read_json(folder / "config.json")
    filters = np.array(read_json(folder / "preprocessor_config.json")["mel_filters"], "<f4")
    partial = target.with_suffix(".part")
    with partial.open("wb") as file:
        has_halves = True
        write_numbers(file, MAGIC, *(config[size] for size in SIZES), has_halves, *filters.shape)
        file.write(filters.tobytes())
        write_vocabulary(file, read_json(folder / "vocab.json"))
        for name, weights in load_file(folder / "model.safetensors").items():
            write_tensor(file, name, weights)
    partial.rename(target)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Downloads a sentence-transformers model and writes it as GGUF: convert_embedding.py FILE.

The file's name, less `.gguf`, is the model's. It must be a BERT with mean pooling, whose tokenizer
is WordPiece or Unigram.
"""

import base64
import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors.numpy
from gguf_file import writing
from huggingface_hub import snapshot_download

Config = dict[str, Any]


def describe(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])


def add_word_pieces(writer: gguf.GGUFWriter, tokenizer: Config, special: set[str]) -> list[str]:
    """The source marks the pieces that go on with a word; llama.cpp marks those that start one."""
    ids = tokenizer["model"]["vocab"]
    writer.add_tokenizer_model("bert")
    writer.add_bos_token_id(ids["[CLS]"])
    writer.add_sep_token_id(ids["[SEP]"])
    writer.add_unk_token_id(ids["[UNK]"])
    writer.add_pad_token_id(ids["[PAD]"])
    return [
        piece if piece in special else piece[2:] if piece.startswith("##") else f"\u2581{piece}"
        for piece in sorted(ids, key=ids.get)
    ]


def add_unigrams(writer: gguf.GGUFWriter, tokenizer: Config) -> list[str]:
    pieces = [piece for piece, _ in tokenizer["model"]["vocab"]]
    writer.add_tokenizer_model("t5")
    writer.add_token_scores([score for _, score in tokenizer["model"]["vocab"]])
    writer.add_precompiled_charsmap(
        base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"])
    )
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(pieces.index("<s>"))
    writer.add_eos_token_id(pieces.index("</s>"))
    writer.add_unk_token_id(pieces.index("<unk>"))
    writer.add_pad_token_id(pieces.index("<pad>"))
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)
    return pieces


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> int:
    """Returns the number of tokens."""
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    special = {token["content"] for token in tokenizer["added_tokens"]}
    if tokenizer["model"]["type"] == "WordPiece":
        tokens = add_word_pieces(writer, tokenizer, special)
    else:
        tokens = add_unigrams(writer, tokenizer)
    writer.add_tokenizer_pre("default")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType["CONTROL" if t in special else "NORMAL"] for t in tokens]
    )
    return len(tokens)


def add_tensors(writer: gguf.GGUFWriter, folder: Path, config: Config, tokens: int) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for name, weights in sorted(safetensors.numpy.load_file(folder / "model.safetensors").items()):
        if name.startswith("pooler.") or name.endswith("position_ids"):
            continue
        is_words = "word_embeddings" in name
        is_large = is_words or (name.startswith("encoder.") and weights.ndim == 2)
        kind = gguf.GGMLQuantizationType["Q8_0" if is_large else "F32"]
        # The table of words may have spare rows, which llama.cpp does not expect.
        rows = np.ascontiguousarray(weights[:tokens] if is_words else weights)
        target = names.get_name(name, try_suffixes=[".weight", ".bias"])
        writer.add_tensor(target, gguf.quants.quantize(rows, kind), raw_dtype=kind)


def main(target: Path) -> None:
    model = f"sentence-transformers/{target.stem}"
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_text())
    with writing(target, "bert") as writer:
        writer.add_name(model)
        describe(writer, config)
        add_tensors(writer, folder, config, add_tokenizer(writer, folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Downloads a Llama or BERT model from Hugging Face, and writes it as the GGUF file that llama.cpp reads.

Usage: to_gguf.py MODEL FILE

llama.cpp's own converter knows every architecture, and needs PyTorch. This one knows the two that the example uses.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 type)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file


def describe_llama(writer, config, folder):
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens, types = read_tokens(folder)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def describe_bert(writer, config, folder):
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    tokens, types = read_tokens(folder)
    writer.add_tokenizer_model("bert")
    writer.add_token_list([word_piece(token, kind) for token, kind in zip(tokens, types, strict=True)])
    writer.add_token_types(types)
    gguf.SpecialVocab(folder).add_to_gguf(writer)


def read_tokens(folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    ids = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    return tokens, [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]


def word_piece(token, kind):
    """BERT marks the pieces that continue a word, and llama.cpp those that start one."""
    if kind == gguf.TokenType.CONTROL:
        return token
    return token[2:] if token.startswith("##") else "\u2581" + token


def pair_rotary_rows(weights, head_size):
    """Hugging Face rotates the two halves of a head against each other, and llama.cpp neighbouring rows."""
    halves = weights.reshape(-1, 2, head_size // 2, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def convert(model, file):
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    family = config["model_type"]
    architecture, describe = {
        "llama": (gguf.MODEL_ARCH.LLAMA, describe_llama),
        "bert": (gguf.MODEL_ARCH.BERT, describe_bert),
    }[family]

    writer = gguf.GGUFWriter(file, family)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    describe(writer, config, folder)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, stored in load_file(folder / "model.safetensors").items():
        if name.startswith("pooler.") or name.endswith("position_ids"):
            continue
        weights = stored.astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = pair_rotary_rows(weights, config["hidden_size"] // config["num_attention_heads"])
        # Eight bits a weight make the chat model several times faster on a CPU.
        kind = gguf.GGMLQuantizationType["Q8_0" if family == "llama" and weights.ndim == 2 else "F32"]
        new_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        writer.add_tensor(new_name, gguf.quantize(weights, kind), raw_dtype=kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])

"""Writes a tiny llama model with random weights: python write_model.py FILE.

Its answers are nonsense, but llama.cpp schedules and computes them as it does any model's,
and nothing has to be downloaded.
"""

import sys

import gguf
import numpy as np

LAYERS, WIDTH, HIDDEN, HEADS, CONTEXT = 2, 512, 2048, 8, 8192
TEMPLATE = "{% for message in messages %}{{ message['content'] }}\n{% endfor %}"

SPECIAL = [("<unk>", gguf.TokenType.UNKNOWN), ("<s>", gguf.TokenType.CONTROL), ("</s>", gguf.TokenType.CONTROL)]
BYTES = [(f"<0x{byte:02X}>", gguf.TokenType.BYTE) for byte in range(256)]
LETTERS = [(letter, gguf.TokenType.NORMAL) for letter in "\u2581abcdefghijklmnopqrstuvwxyz"]
VOCABULARY = SPECIAL + BYTES + LETTERS

random = np.random.default_rng(1)


def weights(rows, columns, spread=0.02):
    return random.normal(0, spread, (rows, columns)).astype(np.float32)


def output_weights():
    """Lets only letters win, so that each token is valid text and is streamed by itself."""
    output = weights(len(VOCABULARY), WIDTH)
    output[:, 0] = 0
    output[: -len(LETTERS), 0] = -10
    return output


def embeddings():
    """Holds the first dimension high for every token, which `output_weights` relies on."""
    table = weights(len(VOCABULARY), WIDTH, spread=1)
    table[:, 0] = 20
    return table


writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_context_length(CONTEXT)
writer.add_embedding_length(WIDTH)
writer.add_block_count(LAYERS)
writer.add_feed_forward_length(HIDDEN)
writer.add_head_count(HEADS)
writer.add_head_count_kv(HEADS)
writer.add_rope_dimension_count(WIDTH // HEADS)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_tokenizer_model("llama")
writer.add_token_list([text for text, _ in VOCABULARY])
writer.add_token_types([kind for _, kind in VOCABULARY])
writer.add_token_scores([0.0] * len(VOCABULARY))
writer.add_unk_token_id(0)
writer.add_bos_token_id(1)
writer.add_eos_token_id(2)
writer.add_chat_template(TEMPLATE)

ones = np.ones(WIDTH, np.float32)
writer.add_tensor("token_embd.weight", embeddings())
writer.add_tensor("output_norm.weight", ones)
writer.add_tensor("output.weight", output_weights())
for layer in range(LAYERS):
    for name in ("attn_norm", "ffn_norm"):
        writer.add_tensor(f"blk.{layer}.{name}.weight", ones)
    for name in ("attn_q", "attn_k", "attn_v", "attn_output"):
        writer.add_tensor(f"blk.{layer}.{name}.weight", weights(WIDTH, WIDTH))
    for name in ("ffn_gate", "ffn_up"):
        writer.add_tensor(f"blk.{layer}.{name}.weight", weights(HIDDEN, WIDTH))
    writer.add_tensor(f"blk.{layer}.ffn_down.weight", weights(WIDTH, HIDDEN))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()

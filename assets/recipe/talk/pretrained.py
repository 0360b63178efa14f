"""Word vectors from SmolLM2-360M-Instruct and all-MiniLM-L6-v2, both Apache-2.0.

Only their tables of token embeddings are used, and neither model is run.
"""

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

SOURCES = {
    "HuggingFaceTB/SmolLM2-360M-Instruct": "model.embed_tokens.weight",
    "sentence-transformers/all-MiniLM-L6-v2": "embeddings.word_embeddings.weight",
}
DIMENSIONS = 384


def tokenizer(source: str) -> Tokenizer:
    """A model's tokenizer, without padding."""
    loaded = Tokenizer.from_file(hf_hub_download(source, "tokenizer.json"))
    loaded.no_padding()
    return loaded


def common_words() -> list[str]:
    """English words in lower case, roughly the commonest first, as BPE met them."""
    vocabulary = tokenizer(next(iter(SOURCES))).get_vocab()
    spaced = (piece[1:] for piece in sorted(vocabulary, key=vocabulary.get) if piece[0] == "Ġ")
    whole = tokenizer(list(SOURCES)[1]).get_vocab()
    return [word for word in spaced if word.isalpha() and word.islower() and word in whole]


def vectors(names: list[str]) -> torch.Tensor:
    """A row for each word, and zeros for each sign."""
    parts = []
    for source, tensor in SOURCES.items():
        with safe_open(hf_hub_download(source, "model.safetensors"), "pt") as file:
            table = file.get_tensor(tensor).float()
        cut = tokenizer(source).encode_batch([f" {n.strip()}" for n in names], False, False)
        rows = torch.stack([table[encoding.ids].mean(0) for encoding in cut])
        parts.append(torch.nn.functional.normalize(rows - rows.mean(0)))
    joined = torch.cat(parts, 1)
    joined = joined @ torch.linalg.eigh(joined.T @ joined).eigenvectors[:, -DIMENSIONS:]
    is_word = torch.tensor([not name.startswith(("<", " {")) for name in names])
    return joined / joined.std() * is_word[:, None]

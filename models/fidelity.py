"""Compares converted models with Hugging Face's float one: token ids, KL divergence, perplexity.

It scores the second half of each stretch of text, as llama.cpp's llama-perplexity does.
"""

import argparse
import json
import math
import random
import subprocess
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

AWKWARD = [
    *"abcXYZ019 \t\n\r'\"-.,!?<|>",
    *"éñßØœ\u0301Ωжעرह\u093f中あ한²½Ⅷ٣€—\u00a0\u2003\u3000\u0085\u200d\x04\x1c\x7f😀👍🏽",
    *["  ", "'s", "'ll", "'RE", " the", "\n\n", "<|endoftext|>", "<|im_end|>", "1234"],
]


class Probe:
    """A running model file."""

    def __init__(self, path: Path, sparse_after: list[str]) -> None:
        command = ["cargo", "run", "-q", "--release", "-p", "dossier-models", "--example", "probe"]
        process = subprocess.Popen(
            [*command, "--", str(path.resolve()), *sparse_after],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parent,
        )
        assert process.stdin and process.stdout
        self.input, self.output, self.name = process.stdin, process.stdout, path.name
        self.divergence = self.surprise = 0.0

    def send(self, request: str | list[int]) -> None:
        """Start it on a text, or on tokens."""
        self.input.write(json.dumps(request).encode() + b"\n")
        self.input.flush()

    def encode(self, text: str) -> list[int]:
        """Its token ids."""
        self.send(text)
        return json.loads(self.output.readline())

    def score(self, exact: torch.Tensor, targets: torch.Tensor) -> None:
        """Add up how far its logits are from the `exact` log probabilities."""
        raw = torch.frombuffer(bytearray(self.output.read(4 * exact.numel())), dtype=torch.int32)
        own = (raw.view_as(exact) / 4096).log_softmax(1)
        self.divergence += (exact.exp() * (exact - own)).sum().item()
        self.surprise -= own.gather(1, targets).sum().item()


def main() -> None:
    """Print a line for the float model, and one for each file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder that the files were made from")
    parser.add_argument("text", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--length", type=int, default=512)
    parser.add_argument("--stretches", type=int, default=20)
    parser.add_argument("--sparse-after", nargs=1, default=[])
    options = parser.parse_args()
    # AutoTokenizer builds its own splitter, which lacks the rule for digits that SmolLM2 was given.
    tokenizer = Tokenizer.from_file(str(options.source / "tokenizer.json"))
    text = options.text.read_text("utf-8")
    probes = [Probe(path, options.sparse_after) for path in options.files]

    random.seed(1)
    texts = [text, *("".join(random.choices(AWKWARD, k=12)) for _ in range(5000))]
    wrong = [one for one in texts if probes[0].encode(one) != tokenizer.encode(one).ids]
    print(f"{len(wrong)} of {len(texts)} texts have other token ids {wrong[:3]!r:.300}")

    model = AutoModelForCausalLM.from_pretrained(options.source, dtype=torch.float32)
    tokens, half = tokenizer.encode(text).ids, options.length // 2
    count, surprise = 0, 0.0
    for start in range(0, len(tokens) - options.length, options.length)[: options.stretches]:
        stretch = tokens[start : start + options.length]
        with torch.no_grad():
            logits = model(torch.tensor([stretch]), logits_to_keep=half).logits[0, :-1]
        exact, targets = logits.log_softmax(1), torch.tensor(stretch[half + 1 :])[:, None]
        count, surprise = count + len(targets), surprise - exact.gather(1, targets).sum().item()
        for probe in probes:
            probe.send(stretch)
        for probe in probes:
            probe.score(exact, targets)
    print(f"float: perplexity {math.exp(surprise / count):.3f} over {count} tokens")
    for probe in probes:
        change = math.exp((probe.surprise - surprise) / count) - 1
        print(f"{probe.name}: KL {probe.divergence / count:.5f}, perplexity {change:+.2%}")


if __name__ == "__main__":
    main()

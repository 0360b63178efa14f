"""A larger model that learns the corpus's moods first, and then marks new lines for ours to copy.

It is all-MiniLM-L6-v2 (Apache-2.0). It knows English from far more text than the corpus has.
"""

import random
import time
import zlib
from pathlib import Path

import torch
from reader import Corpus, Words
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, BATCH, RATE = 2, 64, 2e-4
LONGEST = 40


def mood(group: str) -> str:
    """A group without its situation."""
    return "/".join(group.split("/")[:2])


def by_length(lines: list[Words], size: int) -> list[list[int]]:
    """The places of the lines, in batches of like length."""
    order = sorted(range(len(lines)), key=lambda at: len(lines[at]) + random.random() * 2)
    return [order[start : start + size] for start in range(0, len(order), size)]


class Tutor(torch.nn.Module):
    """A sentence encoder with a head for the moods."""

    def __init__(self, corpus: Corpus, device: str, checkpoint: Path) -> None:
        """Learn the corpus's lines, unless `checkpoint` is from the same ones."""
        super().__init__()
        self.moods, self.device = sorted({mood(group) for group, _ in corpus.lines}), device
        self.tokenizer = AutoTokenizer.from_pretrained(SOURCE)
        self.encoder = AutoModel.from_pretrained(SOURCE, attention_probs_dropout_prob=0.0)
        self.encoder.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, len(self.moods))
        self.to(device)
        run = zlib.crc32(repr(corpus.lines).encode())
        if checkpoint.exists() and (saved := torch.load(checkpoint, device))["run"] == run:
            self.load_state_dict(saved["state"])
        else:
            self.learn(corpus)
            torch.save({"run": run, "state": self.state_dict()}, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)

    def forward(self, lines: list[Words]) -> torch.Tensor:
        texts = [" ".join(word.key for word in words) for words in lines]
        cut = self.tokenizer(
            texts, padding=True, truncation=True, max_length=LONGEST, return_tensors="pt"
        ).to(self.device)
        mask = cut["attention_mask"][..., None]
        return self.head((self.encoder(**cut).last_hidden_state * mask).sum(1) / mask.sum(1))

    def learn(self, corpus: Corpus) -> None:
        """Train on the corpus's lines."""
        lines = [words for _, words in corpus.lines]
        wanted = torch.tensor([self.moods.index(mood(group)) for group, _ in corpus.lines])
        groups = [{"params": self.encoder.parameters()}, {"params": self.head.parameters()}]
        optimiser = torch.optim.AdamW(groups, fused=True)
        self.train()
        for epoch in range(EPOCHS):
            start, batches = time.time(), by_length(lines, BATCH)
            random.shuffle(batches)
            for step, batch in enumerate(batches):
                progress = (epoch + step / len(batches)) / EPOCHS
                for group, boost in zip(optimiser.param_groups, (1, 10), strict=True):
                    group["lr"] = RATE * boost * min(progress * 20 + 0.01, 1 - progress)
                logits = self([lines[at] for at in batch])
                functional.cross_entropy(logits, wanted[batch].to(self.device)).backward()
                torch.nn.utils.clip_grad_norm_(self.parameters(), 1)
                optimiser.step()
                optimiser.zero_grad()
            print(f"tutor, epoch {epoch + 1} of {EPOCHS}: {time.time() - start:.0f} s", flush=True)

    @torch.no_grad()
    def mark(self, lines: list[Words]) -> list[dict[str, float]]:
        """Each line's chance of each mood."""
        self.eval()
        chances = torch.zeros(len(lines), len(self.moods))
        for batch in by_length(lines, 4 * BATCH):
            chances[batch] = self([lines[at] for at in batch]).softmax(1).cpu()
        return [dict(zip(self.moods, row, strict=True)) for row in chances.tolist()]

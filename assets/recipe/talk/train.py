"""Trains a model for small talk and rewriting, and writes it as a Dossier model file."""

import argparse
import os
import random
import shutil
import tempfile
import time
from pathlib import Path

import reader
import torch
from lessons import SILENT, Lesson, Teacher
from muon import Muon
from network import CONTEXT, Linear, Network
from torch.nn import functional

BATCH_TOKENS = 3072
ROUNDED_SHARE = 0.2
NEIGHBOURS = 40
Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


def options() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpus", type=Path, action="append", default=[], help="more chat/ and rewrites/ folders")
    add("--name", default="default", help="what the model is installed as")
    add("--out", type=Path, default=reader.HERE.parent.parent / "TALK.DMF")
    add("--work", type=Path, default=reader.HERE.parents[2] / "target/talk", help="for checkpoints")
    add("--epochs", type=int, default=18)
    add("--words", type=int, default=8000, help="how many words the model can read")
    add("--seed", type=int, default=386)
    add("--tiny", action="store_true", help="a few lessons and no download, to test the recipe")
    return parser.parse_args()


def batches(lessons: list[Lesson]) -> list[Batch]:
    """Lessons of like length together, in a random order."""
    fitting = [lesson for lesson in lessons if len(lesson.tokens) <= CONTEXT]
    fitting.sort(key=lambda lesson: len(lesson.tokens) + random.random() * 4)
    found = []
    while fitting:
        taken = [fitting.pop() for _ in range(min(len(fitting), BATCH_TOKENS // len(fitting[-1].tokens)))]
        longest = max(len(lesson.tokens) for lesson in taken)
        pads = [(lesson, longest - len(lesson.tokens)) for lesson in taken]
        tokens = torch.tensor([lesson.tokens + [0] * pad for lesson, pad in pads])
        targets = torch.tensor([lesson.targets + [SILENT] * pad for lesson, pad in pads])
        weights = torch.tensor([lesson.weights + [0.0] * pad for lesson, pad in pads])
        found.append((tokens, targets, weights))
    random.shuffle(found)
    return found


def prepare(settings: argparse.Namespace) -> tuple[Teacher, Network]:
    """The lessons, and an untrained network."""
    text = reader.read([reader.HERE, *settings.corpus])
    if settings.tiny:
        text.lines, text.rewrites = text.lines[::40], text.rewrites[:400]
        teacher = Teacher(text, [], settings.words)
        vectors = torch.randn(len(teacher.ids), 8)
    else:
        import pretrained

        teacher = Teacher(text, pretrained.common_words(), settings.words)
        vectors = pretrained.vectors(list(teacher.ids))
    # A rare word keeps to its pretrained vector, or the model would learn its few lines by heart.
    free = teacher.droppable | {name for name in teacher.ids if name[0] in "< "}
    counts = [200 if name in free else teacher.counts[name] for name in teacher.ids]
    freedom = (torch.tensor(counts) / 200).clamp(max=1)
    likeness = functional.normalize(vectors)
    teacher.meet_neighbours((likeness @ likeness.T).topk(NEIGHBOURS).indices.tolist())
    return teacher, Network(vectors, freedom, len(teacher.outputs))


def train(teacher: Teacher, network: Network, settings: argparse.Namespace) -> None:
    """Go on from the last checkpoint of the same run, if there is one."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device)
    inner = [weights for weights in network.layers.parameters() if weights.dim() == 2]
    rest = [weights for weights in network.parameters() if all(weights is not w for w in inner)]
    muon = Muon(inner, weight_decay=0.1)
    optimisers = [muon, torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.05)]
    parts, done, path = [network, *optimisers], 0, settings.work / "checkpoint.pt"
    run = [settings.seed, settings.epochs, list(teacher.ids), repr(network)]
    if path.exists() and (saved := torch.load(path, map_location=device))["run"] == run:
        done = saved["done"]
        for part, state in zip(parts, saved["states"], strict=True):
            part.load_state_dict(state)

    for epoch in range(done, settings.epochs):
        random.seed(settings.seed + epoch)
        torch.manual_seed(settings.seed + epoch)
        start, total, lessons = time.time(), 0.0, batches(teacher.lessons())
        for step, batch in enumerate(lessons):
            progress = (epoch + step / len(lessons)) / settings.epochs
            Linear.is_rounded = progress >= 1 - ROUNDED_SHARE
            tokens, targets, weights = (tensor.to(device) for tensor in batch)
            wanted = targets != SILENT
            losses = functional.cross_entropy(network(tokens, wanted), targets[wanted], reduction="none")
            loss = (losses * weights[wanted]).sum() / BATCH_TOKENS
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = 4e-3 * min(progress * 50 + 0.01, 1, (1 - progress) * 1.5)
                optimiser.step()
                optimiser.zero_grad()
            total += loss.item() / len(lessons)
        states = [part.state_dict() for part in parts]
        torch.save({"run": run, "done": epoch + 1, "states": states}, path.with_suffix(".new"))
        path.with_suffix(".new").replace(path)
        print(f"epoch {epoch + 1} of {settings.epochs}: loss {total:.4f}, {time.time() - start:.0f} s", flush=True)
    Linear.is_rounded = True


def install(folder: Path, name: str, out: Path) -> None:
    """Convert `folder` as a user would, and keep the file."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["DOSSIER_HOME"] = home
        importing = ["model", "import", str(folder.resolve()), "--bits", "4", "--name", name]
        reader.dossier("-p", "dossier-shell", "--", *importing)
        shutil.copyfile(next(Path(home).glob("MODELS/*.DMF")), out)
    print(f"wrote {out}: {out.stat().st_size} bytes")


def main() -> None:
    """Train, export and convert."""
    settings = options()
    random.seed(settings.seed)
    torch.manual_seed(settings.seed)
    settings.work.mkdir(parents=True, exist_ok=True)
    teacher, network = prepare(settings)
    train(teacher, network, settings)
    network.export(settings.work, teacher.outputs, teacher.inputs)
    install(settings.work, settings.name, settings.out)


if __name__ == "__main__":
    main()

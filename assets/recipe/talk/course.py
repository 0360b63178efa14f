"""The two stages of training, with a checkpoint after each epoch."""

import argparse
import random
import time
from dataclasses import dataclass

import torch
from lessons import SILENT, Lesson, Teacher
from muon import Muon
from network import CONTEXT, Linear, Network
from reader import DECLINE, Words
from torch.nn import functional
from variations import Variations

BATCH_TOKENS = 3072
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


@dataclass(frozen=True)
class Stage:
    """A run of epochs, with its own rise and fall of the learning rate."""

    epochs: int
    rate: float
    # How many variations the tutor marks, and how many of them each epoch has.
    marked: int
    tutored: int
    # As `Teacher.lessons` takes them.
    shares: tuple[float, float, float]
    # How far into the stage the weights start to be rounded.
    rounded_from: float
    has_dropout: bool


def stages(epochs: int) -> list[Stage]:
    """Rewriting takes longest to learn, so it leads. The finish is mostly small talk."""
    return [
        Stage(epochs, 4e-3, 200_000, 50_000, (0.5, 1, 0), rounded_from=0.8, has_dropout=True),
        Stage(
            epochs // 3, 1.5e-3, 80_000, 45_000, (0.8, 0.5, 0.2), rounded_from=0, has_dropout=False
        ),
    ]


def batches(lessons: list[Lesson]) -> list[list[Lesson]]:
    """Lessons of like length together."""
    fitting = [lesson for lesson in lessons if len(lesson.tokens) <= CONTEXT]
    fitting.sort(key=lambda lesson: len(lesson.tokens) + random.random() * 4)
    found = []
    while fitting:
        count = min(len(fitting), BATCH_TOKENS // len(fitting[-1].tokens))
        found.append([fitting.pop() for _ in range(count)])
    return found


def stacked(lessons: list[Lesson], outputs: int) -> Batch:
    """The tokens, each one's weight, and a target for each that has weight."""
    longest = max(len(lesson.tokens) for lesson in lessons)
    pads = [(lesson, longest - len(lesson.tokens)) for lesson in lessons]
    tokens = torch.tensor([lesson.tokens + [0] * pad for lesson, pad in pads])
    weights = torch.tensor([lesson.weights + [0.0] * pad for lesson, pad in pads])
    spreads = [spread for lesson in lessons for spread in lesson.spreads]
    if not spreads:
        targets = [target for lesson in lessons for target in lesson.targets if target != SILENT]
        return tokens, weights, torch.tensor(targets)
    chances = torch.zeros(len(spreads), outputs)
    rows = [row for row, spread in enumerate(spreads) for _ in spread]
    columns = [token for spread in spreads for token in spread]
    chances[rows, columns] = torch.tensor(
        [chance for spread in spreads for chance in spread.values()]
    )
    return tokens, weights, chances


def mark(
    teacher: Teacher, count: int, settings: argparse.Namespace
) -> list[tuple[Words, dict[str, float]]]:
    """Variations on the corpus's lines, with the tutor's view of each."""
    variations = Variations(teacher.corpus, teacher.neighbours)
    if settings.tiny:
        return [(words, {DECLINE: 1.0}) for words in variations.make(50)]
    from tutor import Tutor

    lines = variations.make(count)
    seed(settings.seed)
    tutor = Tutor(teacher.corpus, DEVICE, settings.work / "tutor.pt")
    print(f"the tutor marks {count} lines", flush=True)
    return list(zip(lines, tutor.mark(lines), strict=True))


def seed(number: int) -> None:
    """Make what follows repeatable."""
    random.seed(number)
    torch.manual_seed(number)


def learn(
    network: Network, optimisers: list[torch.optim.Optimizer], batch: Batch, rate: float
) -> float:
    """Take one step, and give its loss."""
    tokens, weights, targets = (part.to(DEVICE) for part in batch)
    wanted = weights > 0
    losses = functional.cross_entropy(network(tokens, wanted), targets, reduction="none")
    loss = (losses * weights[wanted]).sum() / BATCH_TOKENS
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
    return loss.item()


def train(teacher: Teacher, network: Network, settings: argparse.Namespace) -> None:
    """Go on from the last checkpoint of the same run, if there is one."""
    network.to(DEVICE)
    inner = [weights for weights in network.layers.parameters() if weights.dim() == 2]
    rest = [weights for weights in network.parameters() if all(weights is not w for w in inner)]
    muon = Muon(inner, weight_decay=0.1)
    optimisers = [muon, torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.05)]
    parts, done, path = [network, *optimisers], 0, settings.work / "checkpoint.pt"
    run = [settings.seed, settings.epochs, list(teacher.ids), repr(network)]
    if path.exists() and (saved := torch.load(path, map_location=DEVICE))["run"] == run:
        done = saved["done"]
        for part, state in zip(parts, saved["states"], strict=True):
            part.load_state_dict(state)

    plan = [(stage, at) for stage in stages(settings.epochs) for at in range(stage.epochs)]
    for epoch, (stage, at) in list(enumerate(plan))[done:]:
        if at == 0 or epoch == done:
            # The first stage goes on from the seed that prepared the lessons.
            if epoch > at:
                seed(settings.seed - 1)
            marked = mark(teacher, stage.marked, settings)
        seed(settings.seed + epoch)
        network.train(stage.has_dropout)
        start, total = time.time(), 0.0
        some = random.sample(marked, min(len(marked), stage.tutored))
        lessons = batches(teacher.lessons(*stage.shares))
        lessons += batches([teacher.tutored(*row) for row in some])
        random.shuffle(lessons)
        for step, batch in enumerate(lessons):
            progress = (at + step / len(lessons)) / stage.epochs
            Linear.is_rounded = progress >= stage.rounded_from
            rate = stage.rate * min(progress * 50 + 0.01, 1, (1 - progress) * 1.5)
            total += learn(network, optimisers, stacked(batch, len(teacher.outputs)), rate)
        states = [part.state_dict() for part in parts]
        torch.save({"run": run, "done": epoch + 1, "states": states}, path.with_suffix(".new"))
        path.with_suffix(".new").replace(path)
        loss, seconds = total / len(lessons), time.time() - start
        print(f"epoch {epoch + 1} of {len(plan)}: loss {loss:.4f}, {seconds:.0f} s", flush=True)
    Linear.is_rounded = True

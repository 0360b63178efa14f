"""Trains a model for small talk and rewriting, and writes it as a Dossier model file."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

import reader
import torch
from course import seed, train
from lessons import Teacher
from network import Network
from torch.nn import functional

NEIGHBOURS = 40


def options() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpus", type=Path, action="append", default=[], help="more chat/ and rewrites/ folders")
    add("--name", default="default", help="what the model is installed as")
    add("--out", type=Path, default=reader.HERE.parent.parent / "TALK.DMF")
    add("--work", type=Path, default=reader.HERE.parents[2] / "target/talk", help="for checkpoints")
    add("--epochs", type=int, default=18, help="a third as many again follow, to finish")
    add("--words", type=int, default=8500, help="how many words the model can read")
    add("--seed", type=int, default=386)
    add("--tiny", action="store_true", help="a few lessons and no download, to test the recipe")
    return parser.parse_args()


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
    seed(settings.seed)
    settings.work.mkdir(parents=True, exist_ok=True)
    teacher, network = prepare(settings)
    train(teacher, network, settings)
    network.export(settings.work, teacher.outputs, teacher.inputs)
    install(settings.work, settings.name, settings.out)


if __name__ == "__main__":
    main()

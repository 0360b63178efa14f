"""The training text, cut into words exactly as the program cuts them."""

import random
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
PACKS = HERE.parent.parent / "packs"
DECLINE = "decline"
TONES = ("polite", "formal")
# These hold small talk, which is not to be declined.
NOT_QUESTIONS = {"GREET", "SELF", "SMALL"}


@dataclass(frozen=True)
class Word:
    """A word or a mark. A fixed one is a name, a number, a date or a file name."""

    key: str
    placeholder: str
    is_fixed: bool


Words = list[Word]


@dataclass
class Corpus:
    """Lines and replies by their group, such as bad/mishap/spill, and rewrites by their tone."""

    lines: list[tuple[str, Words]] = field(default_factory=list)
    replies: dict[str, list[Words]] = field(default_factory=lambda: defaultdict(list))
    rewrites: list[tuple[str, Words, Words]] = field(default_factory=list)


def dossier(*arguments: str, text: str = "") -> str:
    """Run something in the workspace."""
    command = ["cargo", "run", "-q", *arguments]
    done = subprocess.run(
        command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True, cwd=HERE
    )
    return done.stdout


def cut(texts: list[str]) -> list[Words]:
    """The words of each text."""
    rows = dossier("-p", "dossier-talk", "--example", "words", text="\n".join(texts) + "\n")
    fields = ([word.split(" ") for word in row.split("\t") if word] for row in rows.splitlines())
    return [[Word(key, hidden, fixed == "true") for key, hidden, fixed in row] for row in fields]


def content(folder: Path) -> list[tuple[str, str]]:
    """Each line of each text file, after the place that an error should name."""
    return [
        (f"{path}:{number}", line.strip())
        for path in sorted(folder.glob("*.txt"))
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1)
        if line.strip() and not line.startswith("#")
    ]


def pack_questions(count: int) -> list[str]:
    """A sample of what people ask the packs, which the model must leave alone."""
    paths = sorted(path for path in PACKS.glob("*/*.REC") if path.stem not in NOT_QUESTIONS)
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    asked = [line.removeprefix("ask: ") for line in lines if line.startswith("ask: ")]
    return random.sample(asked, min(count, len(asked)))


def read(folders: list[Path]) -> Corpus:
    """The `chat` and `rewrites` folders inside each of `folders`."""
    lines: list[tuple[str, str]] = []
    replies: list[tuple[str, str]] = []
    rows: list[str] = []
    for folder in folders:
        group = ""
        for place, line in content(folder / "chat"):
            if line.startswith("== "):
                group = line[3:].strip()
            elif not group:
                raise SystemExit(f"{place}: expected a heading such as == good/done/exam first")
            elif line.startswith("> "):
                replies.append((group, line[2:]))
            else:
                lines.append((group, line))
        for place, line in content(folder / "rewrites"):
            if len(columns := line.split(" | ")) != 1 + len(TONES):
                raise SystemExit(f"{place}: expected input | polite | formal")
            rows += columns
    lines += [(DECLINE, question) for question in pack_questions(len(lines) // 5)]

    words = iter(cut([text for _, text in lines + replies] + rows))
    corpus = Corpus(lines=[(group, next(words)) for group, _ in lines])
    for group, _ in replies:
        corpus.replies[group].append(next(words))
    for source in words:
        corpus.rewrites += [(tone, source, next(words)) for tone in TONES]
    return corpus

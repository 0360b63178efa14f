"""Turns the corpus into what the model reads and what it should say at each step.

`shell/talk/src/replying.rs` and `editing.rs` describe the two forms.
"""

import random
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from reader import DECLINE, TONES, Corpus, Word, Words

FACTS = ("city", "company", "computer", "goal", "name", "who")
PLACEHOLDERS = "mark name number date file word -ing -ed -ly -s".split()  # noqa: SIM905
READ_SIGNS = ["chat", "read", "unsure", "say", "edit", "last", *TONES, *PLACEHOLDERS]
SILENT = -100
# A word that is hidden now and then teaches the model to cope with those it does not know.
HIDDEN_SHARE = 0.07
COMMON = 150
# Each word that the model can say costs time at every step.
INSERTED_WORDS = 1400
# A kept word is now and then swapped for one like it, which teaches that keeping is the rule.
SWAPPED_SHARE = 0.25
DAYS = {f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")}

# The words to insert before a word of the source, and whether that word stays.
Edits = list[tuple[tuple[str, ...], bool]]
Row = TypeVar("Row")


@cache
def edits(source: tuple[str, ...], target: tuple[str, ...]) -> Edits:
    """The fewest edits, with drops before insertions. The last entry follows the last word."""
    worth = [[0] * (len(target) + 1) for _ in range(len(source) + 1)]
    for i in reversed(range(len(source))):
        for j in reversed(range(len(target))):
            match = worth[i + 1][j + 1] + 2 + source[i].isalnum() if source[i] == target[j] else 0
            worth[i][j] = max(match, worth[i + 1][j], worth[i][j + 1])
    found: Edits = []
    j = 0
    for i, word in enumerate(source):
        gain = 2 + word.isalnum()
        places = (k for k in range(j, len(target)) if target[k] == word)
        k = next((k for k in places if worth[i + 1][k + 1] + gain == worth[i][j]), None)
        found.append(((), False) if k is None else (target[j:k], True))
        j = j if k is None else k + 1
    return [*found, (target[j:], True)]


def keys(words: Words) -> tuple[str, ...]:
    """The words in lower case."""
    return tuple(word.key for word in words)


def path(group: str) -> list[str]:
    """A group's tone, mood and situation."""
    parts = group.split("/")
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]


def some(rows: list[Row], share: float) -> list[Row]:
    """That share of the rows, at random."""
    return rows if share == 1 else random.sample(rows, int(len(rows) * share))


@dataclass
class Lesson:
    """Tokens, the token that should follow each, and how much that matters."""

    tokens: list[int] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)
    # In place of `targets`, the chances of what follows each of the last tokens.
    spreads: list[dict[int, float]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def read(self, token: int) -> None:
        """Give the model a token."""
        self.tokens.append(token)
        self.targets.append(SILENT)
        self.weights.append(0)

    def expect(self, token: int, weight: float = 1) -> None:
        """Say what should follow the last one."""
        self.targets[-1], self.weights[-1] = token, weight


class Teacher:
    """The vocabulary, and a fresh set of lessons for each epoch."""

    def __init__(self, corpus: Corpus, known_words: list[str], size: int) -> None:
        """Read `size` words: the corpus's commonest, and then `known_words` in their order."""
        scripts = [edits(keys(old), keys(new)) for _, old, new in corpus.rewrites]
        inserted = Counter(word for script in scripts for words, _ in script for word in words)
        said = {word.key for group in corpus.replies.values() for reply in group for word in reply}
        said |= {word for word, count in inserted.most_common(INSERTED_WORDS) if count > 3}
        groups = {step for group, _ in corpus.lines for step in path(group)}
        signs = ["end", "keep", "drop", *sorted(groups)]
        self.outputs = [f"<{sign}>" for sign in signs] + [f" {word}" for word in sorted(said)]

        sources = [words for _, words in corpus.lines] + [old for _, old, _ in corpus.rewrites]
        every = [word for words in sources for word in words]
        counts = Counter(word.key for word in every)
        plain = Counter(
            word.key for word in every if not word.is_fixed and word.placeholder != "<name>"
        )
        dropped = Counter(
            word.key
            for (_, old, _), script in zip(corpus.rewrites, scripts, strict=True)
            for word, (_, is_kept) in zip(old, script, strict=False)
            if not is_kept
        )
        self.droppable = {word for word, count in dropped.items() if count > 2}
        # A name is left unknown, so that the model treats them all alike.
        known = set(known_words) | self.droppable | DAYS
        is_word = {word for word, count in plain.items() if count > max(2, counts[word] / 2)}
        ranked = [word for word, _ in counts.most_common() if word in is_word or word in known]
        read = list(dict.fromkeys([*ranked, *known_words]))[:size]
        read += [f"<{sign}>" for sign in READ_SIGNS] + [f"<has-{fact}>" for fact in FACTS]
        by_hash = {zlib.crc32(word.encode()): word for word in read}
        self.inputs = [word for _, word in sorted(by_hash.items())]
        self.ids = {name: token for token, name in enumerate(self.outputs + self.inputs)}
        self.common = set(ranked[:COMMON])
        self.situations = sorted(group for group in groups if group.count("/") == 2)
        self.counts = counts
        self.corpus = corpus
        self.neighbours: dict[str, list[str]] = {}
        # Those that a rewrite would leave alone.
        self.stand_ins: dict[str, list[str]] = {}

    def meet_neighbours(self, nearest: list[list[int]]) -> None:
        """Take the tokens nearest to each, and keep those that could stand in its place."""
        names, barred = list(self.ids), self.common | self.droppable

        def ending(word: str) -> str:
            return next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end)), "")

        for name, near in zip(names, nearest, strict=True):
            others = (names[at] for at in near if names[at].isalpha())
            if name not in self.common:
                alike = [other for other in others if ending(other) == ending(name)]
                self.neighbours[name] = [other for other in alike if other not in self.common][:10]
                self.stand_ins[name] = [other for other in alike if other not in barred][:10]

    def lessons(self, lines: float, rewrites: float, drills: float) -> list[Lesson]:
        """Those shares of the lines and the rewrites, with new noise, and drills for each line."""
        found = [self.chat(group, words) for group, words in some(self.corpus.lines, lines)]
        edited = [self.rewrite(*self.varied(*row)) for row in some(self.corpus.rewrites, rewrites)]
        found += [lesson for lesson in edited if lesson]
        return found + [self.drill(words) for _, words in some(self.corpus.lines, drills)]

    def word(self, word: Word, is_hidden: bool, may_hide: bool) -> int:
        """A word's token, or its placeholder's."""
        is_hidden |= may_hide and word.key not in self.common and random.random() < HIDDEN_SHARE
        return self.ids[word.placeholder if is_hidden or word.key not in self.ids else word.key]

    def chat(self, group: str, words: Words) -> Lesson:
        """A line's groups, and now and then a reply. The few replies are soon known."""
        lesson = Lesson()
        if len(words) > 1 and words[-1].key in ".!" and random.random() < 0.3:
            words = words[:-1]
        lesson.read(self.ids["<chat>"])
        for word in words:
            lesson.read(self.word(word, False, True))
        lesson.read(self.ids["<read>"])
        steps = path(group)
        sure = random.choices([1, 2, 3], [1, 2, 17])[0] if len(steps) == 3 else len(steps)
        for depth, step in enumerate(steps):
            lesson.expect(self.ids[f"<{step}>"], 3 - depth / 2)
            lesson.read(self.ids[f"<{step}>" if depth < sure else "<unsure>"])
            if depth == sure:
                group = steps[0] if sure == 1 else f"{steps[1]}/other"
                break
        # A line that is given only a mood, or is to be declined, has no reply.
        if len(steps) < 3 or random.random() < 0.4:
            return lesson
        return self.reply(lesson, group)

    def drill(self, words: Words) -> Lesson:
        """Any group's reply after any line. A reply that leans on the line comes out garbled."""
        lesson = Lesson()
        for token in [self.ids["<chat>"], *(self.word(word, False, True) for word in words)]:
            lesson.read(token)
        steps = path(random.choice(self.situations))
        sure = random.choices([1, 2, 3], [1, 2, 7])[0]
        for sign in ["read", *steps[:sure], "unsure"][:4]:
            lesson.read(self.ids[f"<{sign}>"])
        return self.reply(lesson, [steps[0], f"{steps[1]}/other", steps[2]][sure - 1])

    def reply(self, lesson: Lesson, group: str) -> Lesson:
        """Go on with some known facts, and one of the group's replies that needs no others."""
        known = [fact for fact in FACTS if random.random() < 0.35]
        for fact in known:
            lesson.read(self.ids[f"<has-{fact}>"])
        lesson.read(self.ids["<say>"])
        replies = self.corpus.replies.get(group, [])
        used = [{word.key[1:-1] for word in reply if word.key[0] == "{"} for reply in replies]
        chances = [(1 + 5 * len(facts)) * (facts <= set(known)) for facts in used]
        if not any(chances):
            lesson.expect(self.ids[f"<{DECLINE}>"])
            return lesson
        for word in random.choices(replies, chances)[0]:
            lesson.expect(self.ids[f" {word.key}"], 0.5)
            lesson.read(self.ids[f" {word.key}"])
        lesson.expect(self.ids["<end>"], 0.5)
        return lesson

    def tutored(self, words: Words, moods: dict[str, float]) -> Lesson:
        """A line's tone and then its mood, each as likely as the tutor found it."""
        tones: dict[str, float] = defaultdict(float)
        for mood, chance in moods.items():
            tones[path(mood)[0]] += chance
        tone = random.choices(list(tones), list(tones.values()))[0]
        within = {
            mood: chance / tones[tone]
            for mood, chance in moods.items()
            if mood.startswith(f"{tone}/")
        }
        lesson = Lesson()
        lesson.read(self.ids["<chat>"])
        for word in words:
            lesson.read(self.word(word, False, False))
        for sign, spread, weight in (("read", tones, 3), (tone, within, 2)):
            lesson.read(self.ids[f"<{sign}>"])
            lesson.weights[-1] = weight
            lesson.spreads.append(
                {self.ids[f"<{name}>"]: chance for name, chance in spread.items()}
            )
        return lesson

    def varied(self, tone: str, old: Words, new: Words) -> tuple[str, Words, Words]:
        """The same pair, or one with a second sentence, or without its last mark."""
        if random.random() < 0.15 and len(old) < 14:
            at = random.randrange(len(self.corpus.rewrites) // 2) * 2 + TONES.index(tone)
            _, more_old, more_new = self.corpus.rewrites[at]
            if len(more_old) < 14:
                stop = [] if old[-1].key in ".!?" else [Word(".", "<mark>", False)]
                old, new = old + stop + more_old, new + more_new
        if len(old) > 1 and random.random() < 0.3:
            if old[-1].key in ".!?":
                old = old[:-1]
            elif new[-1].key != "?":
                old = [*old, Word(random.choice("..!"), "<mark>", False)]
        return tone, old, new

    def rewrite(self, tone: str, old: Words, new: Words) -> Lesson | None:
        """The edits that make `new`, unless they drop a fixed word, or drop or need a rare one."""
        script = edits(keys(old), keys(new))
        pairs = list(zip(old, script, strict=False))
        needs_rare = any(f" {word}" not in self.ids for words, _ in script for word in words)
        dropped = [word for word, (_, is_kept) in pairs if not is_kept]
        if needs_rare or any(word.is_fixed or word.key not in self.droppable for word in dropped):
            return None
        seen = [self.word(word, word.is_fixed, is_kept) for word, (_, is_kept) in pairs]
        for at, (word, (_, is_kept)) in enumerate(pairs):
            others = self.stand_ins.get(word.key) if is_kept and not word.is_fixed else None
            if others and random.random() < SWAPPED_SHARE:
                seen[at] = self.ids[random.choice(others)]
        lesson = Lesson()
        for token in [self.ids[f"<{tone}>"], *seen, self.ids["<edit>"]]:
            lesson.read(token)
        for token, (words, is_kept) in zip([*seen, self.ids["<last>"]], script, strict=True):
            lesson.read(token)
            for added in words:
                lesson.expect(self.ids[f" {added}"])
                lesson.read(self.ids[f" {added}"])
            lesson.expect(self.ids["<keep>" if is_kept else "<drop>"])
            if not is_kept:
                lesson.read(self.ids["<drop>"])
        lesson.expect(self.ids["<end>"])
        return lesson

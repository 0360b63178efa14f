"""New lines made from the corpus's own. They need not make sense, because the tutor marks them."""

import random
from collections import defaultdict

from reader import DECLINE, Corpus, Word, Words

JOINS = (",", ".", "and", "but", "so", "because")
SWAPPED_SHARE = 0.35
LONGEST = 24


class Variations:
    """Crosses, joins and cuts lines, and swaps their words for `neighbours`."""

    def __init__(self, corpus: Corpus, neighbours: dict[str, list[str]]) -> None:
        # Lines to decline are many and easily told, so only a few of them are varied.
        self.lines = [
            words for group, words in corpus.lines if group != DECLINE or random.random() < 0.3
        ]
        self.neighbours = neighbours
        self.endings: dict[str, list[Words]] = defaultdict(list)
        for words in self.lines:
            for at, word in enumerate(words):
                self.endings[word.key].append(words[at:])

    def make(self, count: int) -> list[Words]:
        """That many lines."""
        ways = random.choices(
            [self.crossed, self.swapped, self.joined, self.cut], [9, 6, 3, 2], k=count
        )
        return [way(random.choice(self.lines))[:LONGEST] for way in ways]

    def crossed(self, words: Words) -> Words:
        """It goes on as another line does, from a word that both have."""
        at = random.randrange(len(words))
        return words[:at] + random.choice(self.endings[words[at].key])

    def swapped(self, words: Words) -> Words:
        """Some words give way to ones like them, which the corpus may lack."""

        def swap(word: Word) -> Word:
            others = self.neighbours.get(word.key) if random.random() < SWAPPED_SHARE else None
            return Word(random.choice(others), word.placeholder, False) if others else word

        return [swap(word) for word in words]

    def joined(self, words: Words) -> Words:
        """The shortest of a few other lines follows it."""
        more = min(random.sample(self.lines, 3), key=len)
        body = [word for word in words if word.key not in ".!?"]
        return [*body, Word(random.choice(JOINS), "<mark>", False), *more]

    def cut(self, words: Words) -> Words:
        """Its start or its end."""
        at = random.randrange(len(words))
        return self.swapped(words[at:] if 2 * at < len(words) else words[: at + 1])

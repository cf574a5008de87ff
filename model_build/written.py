"""Training texts of our own: model-written, model-labelled phrases, and ones made by rule."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from model_build.archives import lines_in
from model_build.corpus_readers import LABELS, NEG, POS, Example
from model_build.word_lists import opinion_words

FILLINGS = 60  # Of each frame in templates.txt.
NEGATIONS = (
    "not {}", "not {} at all", "not at all {}", "it is not {}", "it was not {}", "this isn't {}",
    "they weren't {}", "it wasn't {}", "never {}", "not a {} one", "not too {}", "not that {}",
    "I would not call it {}", "we never felt that it was {}", "I didn't think they were {}",
    "no part of it was {}", "can't say it looks {}", "none of us found it {}",
    "it has not been {} for me", "I do not consider the place {}", "nothing was ever {}",
    "don't believe people who say it is {}", "neither of them seemed {}",
)  # fmt: skip


def phrases() -> Iterator[Example]:
    """Phrases in the idiom of apps, shops and social media."""
    for label, name in enumerate(LABELS):
        for line in lines_in(Path(__file__).parent / "phrases" / f"{name}.txt"):
            for phrase in line.split(" | "):
                yield phrase, label


def templates() -> Iterator[Example]:
    """Fill each frame in templates.txt, at random, from the lists that it names."""
    lines = lines_in(Path(__file__).with_name("templates.txt"))
    lists, rng = {}, random.Random(0)
    for name, items in (line.split(": ", 1) for line in lines):
        if name not in LABELS:
            lists.setdefault(name, []).extend(items.split(" | "))
            continue
        for frame in items.split(" | ") * FILLINGS:
            yield (
                re.sub(r"{(\w+)}", lambda slot: rng.choice(lists[slot[1]]), frame),
                LABELS.index(name),
            )


def negated_adjectives(texts: Iterable[str]) -> Iterator[Example]:
    """Negate Hu and Liu's adjectives, and reverse their labels. Few real texts negate blame."""
    graded = re.compile(r"\b(?:very|so|too|quite|pretty|extremely|was) ([a-z]+)[.,!]")
    adjectives = {word for text in texts for word in graded.findall(text.replace(" .", "."))}
    rng = random.Random(0)
    for side, label in (("positive", NEG), ("negative", POS)):
        for word in sorted(adjectives.intersection(opinion_words(side))):
            for frame in rng.sample(NEGATIONS, 10):
                yield frame.format(word), label

"""Training texts of our own: model-written, model-labelled phrases, and ones made by rule."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from model_build.archives import lines_in
from model_build.corpus_readers import LABELS, NEG, POS, Example
from model_build.word_lists import opinion_words

NEGATIONS = (
    "not {}", "not {} at all", "not at all {}", "it is not {}", "it was not {}", "this isn't {}",
    "they weren't {}", "it wasn't {}", "never {}", "not a {} one", "not too {}", "not that {}",
)  # fmt: skip


def phrases() -> Iterator[Example]:
    """Phrases in the idiom of apps, shops and social media."""
    for label, name in enumerate(LABELS):
        for line in lines_in(Path(__file__).parent / "phrases" / f"{name}.txt"):
            for phrase in line.split(" | "):
                yield phrase, label


def negated_adjectives(texts: Iterable[str]) -> Iterator[Example]:
    """Negate Hu and Liu's adjectives, and reverse their labels. Few real texts negate blame."""
    graded = re.compile(r"\b(?:very|so|too|quite|pretty|extremely|was) ([a-z]+)[.,!]")
    adjectives = {word for text in texts for word in graded.findall(text.replace(" .", "."))}
    rng = random.Random(0)
    for side, label in (("positive", NEG), ("negative", POS)):
        for word in sorted(adjectives.intersection(opinion_words(side))):
            for frame in rng.sample(NEGATIONS, 6):
                yield frame.format(word), label

"""The texts that the encoders are tuned on. Tuning is slow, so each corpus gives a sample."""

import random
from collections.abc import Iterable, Mapping
from itertools import chain

from model_build.corpus_readers import Example
from model_build.examples import Examples
from sentikit.features.pretrained import cleaned

LEFT_OUT = ("vader-tweets", "vader-products")  # To test and calibrate on.
# The most texts taken from each corpus.
ENGLISH = {
    "everyday-tweets": 27_000, "restaurants": 12_000, "dynasent": 15_000, "finance-tweets": 6_000,
    "clothing": 4_500, "clothing-titles": 4_500, "vader-editorials": 3_600, "goemotions": 15_000,
    "film-sentences": 8_000, "film-reviews": 400, "pros-and-cons": 6_000, "roast": 10_500,
    "dmaste": 9_000, "opinions": 4_000, "phrases": 3_000, "negations": 2_000,
    "templates": 3_000,
}  # fmt: skip
OTHER_LANGUAGES = {"indonesian": 6_000, "portuguese": 7_500, "hindi": 3_000}


def collected(sources: Mapping[str, Iterable[Example]]) -> Examples:
    return Examples.of((text, name, y) for name, rows in sources.items() for text, y in rows)


def joined(*parts: Examples) -> Examples:
    rows = (zip(part.texts, part.corpora, part.labels, strict=True) for part in parts)
    return Examples.of(chain.from_iterable(rows))


def sample(data: Examples, sizes: Mapping[str, int]) -> Examples:
    """Take equally many texts of each class of each corpus, but no text more than twice."""
    taken = []
    for name, size in sizes.items():
        corpus = data.only({name})
        labels = sorted(set(corpus.labels))
        for label in labels:
            texts = [
                text for text, y in zip(corpus.texts, corpus.labels, strict=True) if y == label
            ]
            random.Random(0).shuffle(texts)
            chosen = (2 * texts)[: size // len(labels)]
            taken += [(text, name, label) for text in chosen if cleaned(text)]
    return Examples.of(taken)

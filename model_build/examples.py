"""The labelled texts that the built-in models learn from, and how much each counts."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from model_build import aspect_readers as aspects
from model_build import corpus_readers as read
from model_build.corpus_readers import NEUTRAL, Example
from model_build.written import negated_adjectives, phrases, templates

MODERN = (
    "restaurants", "dynasent", "finance-tweets", "everyday-tweets", "clothing",
    "vader-tweets", "vader-products", "vader-editorials",
)  # fmt: skip
EMPHASIS = {
    "film-reviews": 12, "phrases": 1.5, "goemotions": 0.7, "finance-tweets": 0.6,
    "pros-and-cons": 0.5, "negations": 0.6, "templates": 1.3,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Examples:
    """Texts, and for each the name of its corpus and its label as an index into `LABELS`."""

    texts: list[str]
    corpora: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str, int]]) -> "Examples":
        texts, corpora, labels = zip(*rows, strict=True)
        return cls(list(texts), np.array(corpora), np.array(labels))

    def only(self, corpora: Collection[str]) -> "Examples":
        rows = np.flatnonzero(np.isin(self.corpora, list(corpora)))
        return Examples([self.texts[row] for row in rows], self.corpora[rows], self.labels[rows])

    def weights(self, left_out: Collection[str] = ()) -> np.ndarray:
        """Give a corpus a total weight of 100 √size, shared equally among its classes."""
        weights = np.zeros(len(self.texts))
        for name in set(self.corpora) - set(left_out):
            rows = self.corpora == name
            sizes = np.bincount(self.labels[rows])
            total = 100 * np.sqrt(sizes.sum()) * EMPHASIS.get(name, 1)
            weights[rows] = total / np.count_nonzero(sizes) / sizes[self.labels[rows]]
        return weights

    @property
    def could_be_neutral(self) -> np.ndarray:
        """Whether each text is from a corpus that has a neutral class."""
        return np.isin(self.corpora, np.unique(self.corpora[self.labels == NEUTRAL]))


def examples() -> Examples:
    """Read every corpus. A text that is repeated counts once, in the first corpus that has it."""
    first = {}
    for name, source in sources().items():
        for text, label in source:
            if text.strip():
                first.setdefault("".join(text.lower().split()), (text, name, label))
    made = negated_adjectives(text for text, _, _ in first.values())
    return Examples.of([*first.values(), *((text, "negations", label) for text, label in made)])


def sources() -> dict[str, Iterator[Example]]:
    """Return each corpus's examples, which are read only when they are asked for."""
    return {name: read.modern(name) for name in MODERN} | {
        "clothing-titles": read.modern("clothing", column="title"),
        "goemotions": read.goemotions(),
        "film-reviews": read.film_reviews(),
        "film-sentences": read.film_sentences(),
        "product-sentences": read.product_sentences(),
        "pros-and-cons": read.pros_and_cons(),
        "roast": aspects.sentences(aspects.roast()),
        "dmaste": aspects.sentences(aspects.dmaste()),
        "opinions": aspects.opinion_phrases(chain(aspects.roast(), aspects.dmaste())),
        "mams": aspects.mams(),
        "phrases": phrases(),
        "templates": templates(),
    }

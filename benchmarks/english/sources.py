"""The labelled texts that the built-in models learn from. See docs/english-model.md."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpora import corpus, unpacked

LABELS = ("neg", "neutral", "pos")
NEG, NEUTRAL, POS = range(3)
MODERN = (
    "restaurants", "dynasent", "finance-tweets", "everyday-tweets", "clothing",
    "vader-tweets", "vader-products", "vader-editorials",
)  # fmt: skip
EMPHASIS = {"film-reviews": 3, "pros-and-cons": 0.5, "finance-tweets": 0.6, "goemotions": 0.7}

# GoEmotions' own grouping of its emotions. Surprise, curiosity and the like have no polarity.
EMOTIONS = {
    NEG: "anger annoyance disappointment disapproval disgust embarrassment fear grief nervousness "
    "remorse sadness",
    NEUTRAL: "neutral",
    POS: "admiration amusement approval caring desire excitement gratitude joy love optimism pride "
    "relief",
}

Example = tuple[str, int]


@dataclass(frozen=True)
class Examples:
    """Texts, and for each the name of its corpus and its label as an index into `LABELS`."""

    texts: list[str]
    corpora: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str, int]]) -> "Examples":
        texts, corpora, labels = zip(*rows, strict=True)
        return cls(list(texts), np.array(corpora), np.array(labels))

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
    return Examples.of(first.values())


def sources() -> dict[str, Iterator[Example]]:
    return {name: modern(name) for name in MODERN} | {
        "clothing-titles": modern("clothing", column="title"),
        "goemotions": goemotions(),
        "film-reviews": films("Polarity v2"),
        "film-sentences": films("Sentence polarity"),
        "product-sentences": product_sentences(),
        "pros-and-cons": pros_and_cons(),
        "phrases": phrases(),
    }


def lines(path: Path) -> list[str]:
    """Return the lines that are neither blank nor comments."""
    stripped = (line.strip() for line in path.read_text("utf-8", "replace").split("\n"))
    return [line for line in stripped if line and not line.startswith("; ")]


def modern(name: str, column: str = "text") -> Iterator[Example]:
    with (unpacked("modern") / "modern" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield row[column], ("negative", "neutral", "positive").index(row["label"])


def goemotions() -> Iterator[Example]:
    """Keep the comments whose emotions all have one polarity."""
    folder = unpacked("goemotions") / "goemotions"
    names = lines(folder / "labels.txt")
    for line in lines(folder / "train.tsv"):
        text, numbers, _ = line.split("\t")
        emotions = {names[int(number)] for number in numbers.split(",")}
        for label, group in EMOTIONS.items():
            if emotions <= set(group.split()):
                yield re.sub(r"\[(NAME|RELIGION)\]", "", text), label


def films(name: str) -> Iterator[Example]:
    data = corpus(name)
    return zip(data.samples, map(LABELS.index, data.labels), strict=True)


def product_sentences() -> Iterator[Example]:
    """Keep the sentences whose opinions, marked as in battery[-2], do not add up to 0."""
    for path in sorted(unpacked("product-opinions").glob("*/product_reviews_*/*.txt")):
        for line in lines(path) if path.name != "README.txt" else ():
            marks, _, sentence = line.partition("##")
            if opinion := sum(map(int, re.findall(r"\[([+-]\d)\]", marks))):
                yield sentence, POS if opinion > 0 else NEG


def pros_and_cons() -> Iterator[Example]:
    folder = unpacked("product-opinions") / "product-opinions" / "pros_cons"
    for side, label in (("Pros", POS), ("Cons", NEG)):
        for line in lines(folder / f"Integrated{side}.txt"):
            yield re.sub(f"</?{side}>", "", line), label


def phrases() -> Iterator[Example]:
    """Model-written, model-labelled phrases in the idiom of apps, shops and social media."""
    for label, name in enumerate(LABELS):
        for line in lines(Path(__file__).parent / "phrases" / f"{name}.txt"):
            for phrase in line.split(" | "):
                yield phrase, label

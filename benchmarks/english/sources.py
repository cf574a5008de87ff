"""The labelled texts that the built-in models learn from. See docs/english-model.md."""

import csv
import random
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
EMPHASIS = {
    "film-reviews": 5, "phrases": 1.5, "goemotions": 0.7, "finance-tweets": 0.6,
    "pros-and-cons": 0.5, "negations": 0.35,
}  # fmt: skip

# GoEmotions' own grouping of its emotions. Surprise, curiosity and the like have no polarity.
EMOTIONS = {
    NEG: "anger annoyance disappointment disapproval disgust embarrassment fear grief nervousness "
    "remorse sadness",
    NEUTRAL: "neutral",
    POS: "admiration amusement approval caring desire excitement gratitude joy love optimism pride "
    "relief",
}

NEGATIONS = (
    "not {}", "not {} at all", "not at all {}", "it is not {}", "it was not {}", "this isn't {}",
    "they weren't {}", "it wasn't {}", "never {}", "not a {} one", "not too {}", "not that {}",
)  # fmt: skip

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

    def only(self, corpora: Collection[str]) -> "Examples":
        rows = zip(self.texts, self.corpora, self.labels, strict=True)
        return Examples.of(row for row in rows if row[1] in corpora)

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
            yield re.sub(f"</?{side}>", "", line).strip(), label


def phrases() -> Iterator[Example]:
    """Model-written, model-labelled phrases in the idiom of apps, shops and social media."""
    for label, name in enumerate(LABELS):
        for line in lines(Path(__file__).parent / "phrases" / f"{name}.txt"):
            for phrase in line.split(" | "):
                yield phrase, label


def negated_adjectives(texts: Iterable[str]) -> Iterator[Example]:
    """Negate Hu and Liu's adjectives, and reverse their labels. Few real texts negate blame."""
    graded = re.compile(r"\b(?:very|so|too|quite|pretty|extremely|was) ([a-z]+)[.,!]")
    adjectives = {word for text in texts for word in graded.findall(text.replace(" .", "."))}
    folder = unpacked("product-opinions") / "product-opinions" / "opinion_lexicon"
    rng = random.Random(0)
    for side, label in (("positive", NEG), ("negative", POS)):
        for word in sorted(adjectives.intersection(lines(folder / f"{side}-words.txt"))):
            for frame in rng.sample(NEGATIONS, 6):
                yield frame.format(word), label

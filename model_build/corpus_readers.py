"""Read each public corpus as texts and labels. README.md says where they come from."""

import csv
import re
from collections.abc import Iterator

from model_build.archives import files, lines

LABELS = ("neg", "neutral", "pos")
NEG, NEUTRAL, POS = range(3)
BY_NAME = {"negative": NEG, "neutral": NEUTRAL, "positive": POS}

# GoEmotions' own grouping of its emotions. Surprise, curiosity and the like have no polarity.
EMOTIONS = {
    NEG: "anger annoyance disappointment disapproval disgust embarrassment fear grief nervousness "
    "remorse sadness",
    NEUTRAL: "neutral",
    POS: "admiration amusement approval caring desire excitement gratitude joy love optimism pride "
    "relief",
}

Example = tuple[str, int]


def modern(name: str, column: str = "text") -> Iterator[Example]:
    with files(f"modern/{name}.csv")[0].open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield row[column], BY_NAME[row["label"]]


def goemotions() -> Iterator[Example]:
    """Keep the comments whose emotions all have one polarity."""
    names = lines("goemotions/labels.txt")
    for line in lines("goemotions/train.tsv"):
        text, numbers, _ = line.split("\t")
        emotions = {names[int(number)] for number in numbers.split(",")}
        for label, group in EMOTIONS.items():
            if emotions <= set(group.split()):
                yield re.sub(r"\[(NAME|RELIGION)\]", "", text), label


def film_reviews() -> Iterator[Example]:
    for path in files("review_polarity/*/*.txt"):
        yield path.read_text("latin-1"), LABELS.index(path.parent.name)


def film_sentences() -> Iterator[Example]:
    for path in files("sentences/sentence_polarity/rt-polarity.*"):
        for line in path.read_text("latin-1").strip().split("\n"):
            yield line, LABELS.index(path.suffix[1:])


def product_sentences() -> Iterator[Example]:
    """Keep the sentences whose opinions, marked as in battery[-2], do not add up to 0."""
    for line in lines("product-opinions/product_reviews_*/*.txt"):
        marks, _, sentence = line.partition("##")
        if opinion := sum(map(int, re.findall(r"\[([+-]\d)\]", marks))):
            yield sentence, POS if opinion > 0 else NEG


def pros_and_cons() -> Iterator[Example]:
    for line in lines("product-opinions/pros_cons/Integrated*.txt"):
        yield re.sub("</?(Pros|Cons)>", "", line).strip(), POS if "<Pros>" in line else NEG

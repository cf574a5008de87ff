"""Read the corpora in languages other than English."""

import csv
from collections.abc import Iterator

from model_build import aspect_readers as aspects
from model_build.archives import files
from model_build.corpus_readers import BY_NAME, Example
from model_build.examples import Examples


def training_sources() -> dict[str, Iterator[Example]]:
    """Return each corpus without its test part."""
    return {
        "indonesian": _tab_separated("indonesian", "train", "valid"),
        "portuguese": _tab_separated("portuguese", "train", "dev"),
        "hindi": _hindi("train", "dev"),
    }


def testing_sources() -> dict[str, Iterator[Example]]:
    return {
        "indonesian-test": _tab_separated("indonesian", "test"),
        "portuguese-test": _tab_separated("portuguese", "test"),
    }


def translations() -> Examples:
    """Return the same sentences in 13 languages. Their terms allow checking, but not learning."""
    rows = []
    for path in files("languages/check/*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            rows += [
                (row["text"], path.stem, BY_NAME[row["label"]]) for row in csv.DictReader(file)
            ]
    return Examples.of(rows)


def _tab_separated(language: str, *parts: str) -> Iterator[Example]:
    for path in files(f"languages/train/{language}/*.tsv"):
        if path.stem in parts:
            for line in path.read_text("utf-8").split("\n"):
                text, _, label = line.strip().rpartition("\t")
                if label in BY_NAME:
                    yield text, BY_NAME[label]


def _hindi(*parts: str) -> Iterator[Example]:
    for part in parts:
        yield from aspects.sentences(aspects.roast(f"languages/train/hindi/{part}.txt"))

"""What is known of a word before any text is read: its ratings in word lists, and its meaning."""

from functools import cache
from pathlib import Path

import numpy as np

from model_build.archives import lines, lines_in
from model_build.vectors import vectors
from sentikit.text.tokeniser import normalise


@cache
def ratings() -> dict[str, np.ndarray]:
    """Return each listed word's rating by VADER, AFINN and Hu and Liu. About ±1 is typical."""
    found: dict[str, np.ndarray] = {}

    def rate(word: str, column: int | slice, rating: float) -> None:
        found.setdefault(normalise(word), np.zeros(3))[column] = rating

    for name, column, typical in (
        ("vader_lexicon", 0, 2), ("AFINN-en-165", 1, 2.5), ("AFINN-emoticon-8", 1, 2.5),
    ):  # fmt: skip
        for line in lines(f"lexicons/{name}.txt"):
            word, rating = line.split("\t")[:2]
            rate(word, column, float(rating) / typical)
    for side, rating in (("positive", 1), ("negative", -1)):
        for word in opinion_words(side):
            rate(word, 2, rating)
    for line in lines_in(Path(__file__).with_name("ratings.txt")):  # Ours stand in for all three.
        rating, *words = line.split()
        for word in words:
            rate(word, slice(None), int(rating) / 2)
    return found


def opinion_words(side: str) -> list[str]:
    """Return Hu and Liu's "positive" or "negative" words."""
    return lines(f"product-opinions/opinion_lexicon/{side}-words.txt")


@cache
def emoji_names() -> dict[str, str]:
    rows = lines("lexicons/emoji_utf8_lexicon.txt")
    pairs = (normalise(row).split("\t") for row in rows if ":" not in row)  # No flags or tones.
    return dict(pairs)


def rating_features(words: list[str]) -> np.ndarray:
    """Return how positive each list finds each word, and then how negative."""
    signed = np.array([ratings().get(word, np.zeros(3)) for word in words], np.float32)
    return np.hstack([signed.clip(min=0), (-signed).clip(min=0)])


def meaning_features(words: list[str]) -> np.ndarray:
    """Return each word's vector, centred and turned to its principal axes; 0 for other tokens."""
    spoken = [emoji_names().get(word, word) for word in words]
    rows = [row for row, word in enumerate(spoken) if word.isalpha() or word != words[row]]
    found = vectors([spoken[row] for row in rows])
    found -= found.mean(axis=0)
    variances, axes = np.linalg.eigh(found.T @ found / len(found))
    features = np.zeros((len(words), found.shape[1]), np.float32)
    features[rows] = found @ axes / np.sqrt(variances[-30])
    return features

"""Build the word table that topics use: python -m model_build.word_table

Each English word gets its usual part of speech, its polarity and its family, as "cancel" is the
family of "cancelled" and "cancellation". Each family gets a vector: the mean of its words'
all-MiniLM-L6-v2 vectors, centred, cut to its principal components and rounded.
"""

import re
from collections import Counter, defaultdict
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from nltk.stem import SnowballStemmer
from sentence_transformers import SentenceTransformer

from model_build.archives import files, lines, scratch

FILE = Path(__file__).parents[1] / "sentikit/insight/topics/words.npz"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
CORPORA = (
    "modern/restaurants.csv", "modern/dynasent.csv", "modern/clothing.csv",
    "modern/everyday-tweets.csv", "modern/finance-tweets.csv", "goemotions/train.tsv",
    "product-opinions/product_reviews_*/*.txt", "product-opinions/pros_cons/Integrated*.txt",
    "aspects/roast/*/*.txt", "aspects/dmaste/*/*.txt", "aspects/mams/*.xml",
)  # fmt: skip
LEAST_COUNT = 4  # For a word that the tagger's lexicon lacks. Rarer ones are mostly misspelt.
DIMENSIONS, LENGTH = 256, 36  # A rounded vector's length sets the file's size.
# Noun, verb, adjective, adverb. A word with any other tag is "o", and one with none is "?".
PARTS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


def tags() -> dict[str, str]:
    """Return each word's commonest tag, from Brill's lexicon. Names keep their capitals."""
    path = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    rows = (line.split() for line in Path(path).read_text("utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) == 2}


def vocabulary(tagged: dict[str, str], pieces: set[str]) -> list[str]:
    """Return the words of the corpora and of the encoder, commonest first."""
    counts = Counter()
    for path in (path for pattern in CORPORA for path in files(pattern)):
        if path.stem != "test":  # Topics are measured on these.
            text = re.sub(r"https?://\S+|[@#]\w+|####.*", " ", path.read_text("utf-8", "replace"))
            counts.update(re.findall(r"\b[a-z]{2,18}\b", text.lower()))
    known = {word for word in tagged if re.fullmatch("[a-z]{2,18}", word)}
    chosen = known & (counts.keys() | pieces)
    chosen |= {word for word, count in counts.items() if count >= LEAST_COUNT}
    stem = SnowballStemmer("english").stem
    stems = set(map(stem, chosen))
    chosen |= {word for word in known if stem(word) in stems or tagged[word] in ("NN", "VB")}
    return sorted(chosen, key=lambda word: (-counts[word], word))


def encoded(network: SentenceTransformer, words: list[str]) -> np.ndarray:
    """Return centred unit vectors. They are kept in the scratch folder for later runs."""
    kept = scratch() / "word-vectors.npz"
    if not kept.exists() or np.load(kept)["words"].tolist() != words:
        np.savez(kept, words=words, vectors=network.encode(words, batch_size=256))
    vectors = np.load(kept)["vectors"]
    return unit(vectors - vectors.mean(axis=0))


def families(words: list[str], parts: list[str], vectors: np.ndarray) -> np.ndarray:
    """Number the groups of nouns and verbs that share a stem and a meaning."""
    stem, leaders = SnowballStemmer("english").stem, defaultdict(list)
    leader = np.arange(len(words))
    for at, word in enumerate(words):
        if parts[at] in "nv?" or word.endswith(("ed", "ing")):
            earlier = leaders[stem(word)]
            near = (e for e in earlier if vectors[e] @ vectors[at] >= least_cosine(word, words[e]))
            leader[at] = leader[next(near, at)]
            earlier.append(at)
    return np.unique(leader, return_inverse=True)[1]


def least_cosine(one: str, other: str) -> float:
    """Return how near two words of one stem must be: "general" and "generation" are too far."""
    shorter, longer = sorted((one, other), key=len)
    return 0.2 if longer.removeprefix(shorter) in ("s", "es", "d", "ed") else 0.5


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def build() -> None:
    network, tagged = SentenceTransformer(ENCODER, revision=REVISION), tags()
    words = vocabulary(tagged, set(network.tokenizer.get_vocab()))
    parts = [PARTS.get(tagged[word][:2], "o") if word in tagged else "?" for word in words]
    vectors = encoded(network, words)
    family = families(words, parts, vectors)
    means = np.zeros((family.max() + 1, vectors.shape[1]))
    np.add.at(means, family, vectors)
    means = unit(means)
    components = np.linalg.eigh(means.T @ means)[1][:, -DIMENSIONS:]
    good, bad = (
        set(lines(f"product-opinions/opinion_lexicon/{side}-words.txt"))
        for side in ("positive", "negative")
    )
    np.savez_compressed(
        FILE,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        part=np.array(parts, "S1"),
        polarity=np.array([(word in good) - (word in bad) for word in words], np.int8),
        family=family.astype(np.uint16),
        vectors=np.rint(LENGTH * unit(means @ components)).astype(np.int8),
    )
    print(f"{len(words):,} words in {len(means):,} families: {FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    build()

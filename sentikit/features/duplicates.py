"""Find equal and nearly equal instances, in near-linear time.

Two texts are near-duplicates if the cosine of their tf-idf rows is at least 0.9. Comparing every
pair would take quadratic time, so each text gets a sketch: the lowest-hashing of its uncommon
words in each of 48 bins (one-permutation MinHash; Li, Owen and Zhang 2012). Only texts that agree
on a band of three bins are compared. A pair that shares 70% of those words is found 99.9% of
the time; there are no false finds.
"""

from collections.abc import Hashable, Iterable

import numpy as np

from sentikit._support.compiled import compiled
from sentikit._support.csr import issparse, squared_norms, with_values
from sentikit._support.types import Floats, Ints, Samples
from sentikit.features.corpus import Corpus
from sentikit.text.copies import first_copy
from sentikit.text.counting import count_ngrams
from sentikit.text.scanner import LINE_BREAK
from sentikit.text.tokeniser import Tokeniser
from sentikit.text.tokens import Tokens

NEAR = 0.9
_BANDS, _BAND_BINS = 16, 3
_COMMON_SHARE = 0.02
_AGREEING_SHARE = 0.3  # Compare two texts only if they share this fraction of their bins.
_PAIRS_AT_ONCE = 5_000
_EMPTY = np.iinfo(np.uint32).max


def first_copies(corpus: Corpus) -> Ints:
    """For each labelled row, the first that equals it. An empty text is a copy of nothing."""

    def find() -> Ints:
        first = first_equal(corpus.samples, len(corpus.y))
        if isinstance(corpus.samples, list):
            empty = [row for row in range(len(first)) if not corpus.samples[row]]
            first[empty] = empty
        return first

    return corpus.cache.get(first_copies, find)


def copies_of(corpus: Corpus) -> Ints:
    """For each labelled row, return the first with the same text of five words or more."""

    def find() -> Ints:
        n = len(corpus.y)
        if isinstance(corpus.samples, list):
            return first_copy(corpus.samples[:n])
        if places := [at for at, column in enumerate(corpus.columns) if column.kind == "text"]:
            return first_copy(["\n".join(cells) for cells in corpus.samples[:n, places]])
        return np.arange(n)

    return corpus.cache.get(copies_of, find)


def similar_texts(corpus: Corpus) -> Ints:
    """Return the pairs of labelled texts that are near-duplicates but not copies."""

    def find() -> Ints:
        # Any tokens but characters will do, so use those that the models have already made.
        used = (key[0] for key in list(corpus.counted) if key[0].tokens != "characters")
        tokens = corpus.tokens(next(used, Tokeniser()), None)
        return near_pairs(tokens, np.unique(copies_of(corpus)[first_copies(corpus)]))

    return corpus.cache.get(similar_texts, find)


def first_equal(samples: Samples, size: int) -> Ints:
    """Return, for each of the first `size` samples, the first one that equals it."""
    keys: Iterable[Hashable]
    if isinstance(samples, list):
        keys = samples[:size]
    elif issparse(samples):
        spans = map(slice, samples.indptr[:size], samples.indptr[1:])
        keys = ((samples.indices[s].tobytes(), samples.data[s].tobytes()) for s in spans)
    else:
        keys = (repr(r.tolist()) if r.dtype == object else r.tobytes() for r in samples[:size])
    first: dict[Hashable, int] = {}
    return np.fromiter((first.setdefault(key, row) for row, key in enumerate(keys)), np.int64, size)


def near_pairs(tokens: Tokens, rows: Ints) -> Ints:
    """Return the pairs among the texts `rows` that are near-duplicates, a pair in each row."""
    n_texts, (frequency, last_text) = len(tokens.bounds) - 1, np.zeros((2, len(tokens.words)), int)
    _count_texts(tokens.ids, last_text, frequency)
    frequency[[word in ("", LINE_BREAK) for word in tokens.words]] = 0
    idf = np.log((1 + n_texts) / (1 + frequency)) + 1
    uncommon = np.flatnonzero((frequency > 0) & (frequency <= max(_COMMON_SHARE * n_texts, 20)))
    hashes = np.full(len(tokens.words), _EMPTY, np.uint32)
    hashes[uncommon] = np.random.default_rng(0).integers(_EMPTY, size=len(uncommon))

    sketches = np.full((len(rows), _BANDS * _BAND_BINS), _EMPTY, np.uint32)
    _sketch(tokens.ids, tokens.bounds, rows, hashes, sketches)
    candidates = np.unique(np.concatenate([_neighbours(b) for b in np.hsplit(sketches, _BANDS)]))
    places = np.column_stack(np.divmod(candidates, len(rows)))
    one, other = sketches[places[:, 0]], sketches[places[:, 1]]
    used = np.minimum(one, other) != _EMPTY
    likely = (used & (one == other)).sum(axis=1) >= _AGREEING_SHARE * used.sum(axis=1)
    pairs, near = rows[places[likely]], np.empty(likely.sum(), np.bool_)
    # Texts that are alike tend to share their lowest hash. In one block, each is counted only once.
    order = np.argsort(one.min(axis=1)[likely])
    for block in np.array_split(order, 1 + len(order) // _PAIRS_AT_ONCE):
        near[block] = _cosines(tokens, idf, pairs[block]) >= NEAR
    return np.asarray(pairs[near])


def _cosines(tokens: Tokens, idf: Floats, pairs: Ints) -> Floats:
    """Return the cosine of the tf-idf rows of each pair of texts, given each word's `idf`."""
    texts, places = np.unique(pairs.ravel(), return_inverse=True)
    counts = count_ngrams(tokens.take(texts), (1, 1), jobs=1)
    X, idf = counts.matrix, idf[counts.vocabulary.grams[:, 0]]
    X = with_values(X, (1 + np.log(X.data)) * idf[X.indices])
    one, other, squares = places[::2], places[1::2], squared_norms(X)
    return np.asarray((X[one] * X[other]).sum(axis=1) / np.sqrt(squares[one] * squares[other]))


def _neighbours(band: Ints) -> Ints:
    """Pair each text with the next that has the same band, so that no crowd costs its square."""
    filled = np.flatnonzero(np.count_nonzero(band != _EMPTY, axis=1) > 1)
    keys = band[filled].astype(np.uint64) @ np.array([1, 2**16 + 1, 2**32 + 15], np.uint64)
    order = np.argsort(keys, kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    return np.asarray(filled[order[same]] * len(band) + filled[order[same + 1]])


@compiled
def _count_texts(ids: Ints, last_text: Ints, frequency: Ints) -> None:
    """Add to each word's `frequency` the number of texts that hold it."""
    text = 1
    for word in ids:
        frequency[word] += last_text[word] != text
        last_text[word] = text
        text += word == 0


@compiled
def _sketch(ids: Ints, bounds: Ints, rows: Ints, hashes: Ints, sketches: Ints) -> None:
    for place, row in enumerate(rows):
        for word in ids[bounds[row] : bounds[row + 1]]:
            hashed = hashes[word]
            slot = hashed % (_BANDS * _BAND_BINS)
            sketches[place, slot] = min(sketches[place, slot], hashed)

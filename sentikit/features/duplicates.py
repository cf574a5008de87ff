"""Find equal and nearly equal instances, in near-linear time.

Two texts are near-duplicates if the cosine of their tf-idf rows is at least 0.9. Comparing every
pair would take quadratic time, so each text gets a sketch: the lowest-hashing of its uncommon
words in each of 48 bins (one-permutation MinHash; Li, Owen and Zhang 2012). Only texts that agree
on a band of three bins are compared. A pair that shares 70% of those words is found 99.9% of
the time; there are no false finds.
"""

from collections.abc import Hashable, Iterable

import numpy as np
from scipy.sparse import issparse

from sentikit._support.compiled import compiled
from sentikit._support.csr import arrays, group_sums, take, with_values
from sentikit._support.types import Floats, Ints, Matrix, Samples
from sentikit.features.corpus import Corpus
from sentikit.text.copies import first_copy
from sentikit.text.counting import Counts
from sentikit.text.tokeniser import Tokeniser

NEAR = 0.9
_BANDS, _BAND_BINS = 16, 3
_COMMON_SHARE = 0.02
_AGREEING_SHARE = 0.3  # Of the bins in use, for a pair to be worth its cosine.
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
        # Any tokens but characters will do, so use those that the models have already counted.
        counted = (key[0] for key in list(corpus.counted) if key[0].tokens != "characters")
        counts = corpus.counts(next(counted, Tokeniser()), (1, 1), None)
        return near_pairs(counts, np.unique(copies_of(corpus)[first_copies(corpus)]), corpus.jobs)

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


def near_pairs(counts: Counts, rows: Ints, jobs: int | None = None) -> Ints:
    """Return the pairs among `rows` that are near-duplicates, a pair in each row."""
    X, grams = counts.matrix, counts.vocabulary.grams
    if grams.shape[1] > 1:  # Keep the single words.
        is_word = grams[:, 1] == 0
        columns = np.where(is_word, np.cumsum(is_word) - 1, -1)
        X = take(X, np.arange(X.shape[0]), columns, int(is_word.sum()), jobs)
    frequency = group_sums(X, np.zeros(X.shape[0], np.int64), 1, of_presence=True)[0]
    idf = np.log((1 + X.shape[0]) / (1 + frequency)) + 1
    uncommon = np.flatnonzero(frequency <= max(_COMMON_SHARE * X.shape[0], 20))
    hashes = np.full(X.shape[1], _EMPTY, np.uint32)
    hashes[uncommon] = np.random.default_rng(0).integers(_EMPTY, size=len(uncommon))

    sketches = np.full((len(rows), _BANDS * _BAND_BINS), _EMPTY, np.uint32)
    _sketch(*arrays(X)[:2], rows, hashes, sketches)
    candidates = np.unique(np.concatenate([_neighbours(b) for b in np.hsplit(sketches, _BANDS)]))
    places = np.column_stack(np.divmod(candidates, len(rows)))
    one, other = sketches[places[:, 0]], sketches[places[:, 1]]
    used = np.minimum(one, other) != _EMPTY
    pairs = rows[places[(used & (one == other)).sum(axis=1) >= _AGREEING_SHARE * used.sum(axis=1)]]
    blocks = np.array_split(pairs, 1 + len(pairs) // _PAIRS_AT_ONCE)
    return np.concatenate([block[_cosines(X, idf, block) >= NEAR] for block in blocks])


def _cosines(X: Matrix, idf: Floats, pairs: Ints) -> Floats:
    """Return the cosine of the tf-idf rows of each pair, given the counts `X`."""
    sides = X[pairs[:, 0]], X[pairs[:, 1]]
    one, other = (with_values(R, (1 + np.log(R.data)) * idf[R.indices]) for R in sides)
    lengths = np.sqrt((one * one).sum(axis=1) * (other * other).sum(axis=1))
    return np.asarray((one * other).sum(axis=1) / lengths)


def _neighbours(band: Ints) -> Ints:
    """Pair each text with the next that has the same band, so that no crowd costs its square."""
    filled = np.flatnonzero(np.count_nonzero(band != _EMPTY, axis=1) > 1)
    keys = band[filled].astype(np.uint64) @ np.array([1, 2**16 + 1, 2**32 + 15], np.uint64)
    order = np.argsort(keys, kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    return np.asarray(filled[order[same]] * len(band) + filled[order[same + 1]])


@compiled
def _sketch(starts: Ints, columns: Ints, rows: Ints, hashes: Ints, sketches: Ints) -> None:
    for place, i in enumerate(rows):
        for k in range(starts[i], starts[i + 1]):
            hashed = hashes[columns[k]]
            slot = hashed % (_BANDS * _BAND_BINS)
            sketches[place, slot] = min(sketches[place, slot], hashed)

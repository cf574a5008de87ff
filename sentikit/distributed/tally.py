"""How many documents of each class hold each term, summed over partitions.

Most distinct terms are rare, and only the full sum shows which. So terms are dealt into buckets by
a hash, and each bucket is summed and pruned by itself. Nobody holds the unpruned vocabulary.
"""

import zlib
from dataclasses import dataclass
from itertools import chain
from operator import getitem

import numpy as np

from sentikit import limits
from sentikit._support.csr import group_sums, rows_of
from sentikit._support.types import Floats, Ints
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.counted import Counted, Selection
from sentikit.features.corpus import Rows
from sentikit.features.ranking import Tables
from sentikit.features.settings import FeatureSettings
from sentikit.text.vocabulary import Vocabulary, union

BUCKET_TERMS = 3_000_000  # Counting a term once for each partition that has it.
_MOST_BUCKETS = 256


@dataclass(frozen=True, eq=False)
class Tally:
    """The counts of some terms, for each class."""

    vocabulary: Vocabulary
    documents: Ints  # (classes, terms): those that hold the term.

    def subset(self, terms: Ints) -> "Tally":
        vocabulary = self.vocabulary.subset(terms).compact()
        return Tally(vocabulary, self.documents.take(terms, axis=1))

    def tables(self, sizes: Ints) -> Tables:
        """Return the 2 × 2 tables, given the `sizes` of the classes."""
        A = self.documents.astype(np.float64)
        return Tables(A, A.sum(axis=0), sizes.astype(np.float64), int(sizes.sum()))

    def best(self, settings: FeatureSettings, sizes: Ints) -> Ints:
        """Return the terms that `keep` selects. A term's score depends on no other term."""
        return np.sort(self.tables(sizes).best_first(settings.select)[: settings.keep])

    @property
    def frequency(self) -> Floats:
        return np.asarray(self.documents.sum(axis=0, dtype=np.float64))

    def __sizeof__(self) -> int:
        words = 64 * len(self.vocabulary.words)
        return words + self.vocabulary.grams.nbytes + self.documents.nbytes


def sum_buckets(
    cluster: Workers, counted: list[Future], selections: list[Selection], n_classes: int
) -> list[Future]:
    """Return each bucket's tally of the selected rows."""
    n_terms = sum(cluster.client.gather([cluster.submit(_n_terms, own) for own in counted]))
    n_buckets = min(max(-(-n_terms // BUCKET_TERMS), len(cluster.client.nthreads())), _MOST_BUCKETS)
    pieces: list[list[Future]] = [[] for _ in range(n_buckets)]
    for places in chain(*cluster.neighbours(counted)):
        group = [counted[at] for at in places], [selections[at] for at in places]
        dealt = cluster.submit(_into_buckets, *group, n_classes, n_buckets)
        for bucket, own in enumerate(pieces):
            own.append(cluster.submit(getitem, dealt, bucket, urgency=1))
    return [cluster.reduce(merge, own) for own in pieces]


def collect(
    cluster: Workers, buckets: list[Future], settings: FeatureSettings, sizes: Ints
) -> Tally:
    """Bring the terms that `settings` keep to the client."""
    pruned = [cluster.submit(_prune, bucket, settings, sizes) for bucket in buckets]
    return _prune(merge(cluster.gather(pruned, "Counting terms")), settings, sizes)


def merge(tallies: list[Tally]) -> Tally:
    """Add tallies that have different vocabularies."""
    words = sorted(dict.fromkeys(word for tally in tallies for word in tally.vocabulary.words))
    numbers = dict(zip(words, range(len(words)), strict=True))
    lists = []
    for own in (tally.vocabulary for tally in tallies):
        lists.append(np.fromiter(map(numbers.__getitem__, own.words), np.uint32)[own.grams])
    grams, places = union(lists, jobs=1)
    limits.check_dense(len(tallies[0].documents), len(grams), "The table of classes × features")
    documents = np.zeros((len(tallies[0].documents), len(grams)), np.uint32)
    for tally, moved in zip(tallies, places, strict=True):
        for total, part in zip(documents, tally.documents, strict=True):
            total[moved] += part
    return Tally(Vocabulary(words, grams), documents)


def _n_terms(counted: Counted) -> int:
    return len(counted.grams)


def _into_buckets(
    group: list[Counted], selections: list[Selection], n_classes: int, n_buckets: int
) -> list[Tally]:
    tally = merge([_tally(rows, n_classes) for rows in map(Counted.rows, group, selections)])
    words, grams = tally.vocabulary.words, tally.vocabulary.grams
    hashes = np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.uint32)
    bucket = hashes[grams].sum(axis=1) % n_buckets
    return [tally.subset(np.flatnonzero(bucket == each)) for each in range(n_buckets)]


def _tally(rows: Rows, n_classes: int) -> Tally:
    (counts,), y = rows.corpus.counted.values(), rows.corpus.y[rows.rows]
    sums = group_sums(rows_of(counts.matrix, rows.rows), y, n_classes, of_presence=True)
    return Tally(counts.vocabulary, sums.astype(np.uint32))


def _prune(tally: Tally, settings: FeatureSettings, sizes: Ints) -> Tally:
    if (rare := tally.frequency < settings.min_df).any():
        tally = tally.subset(np.flatnonzero(~rare))
    if settings.keep is None or settings.weight == "tfidf":  # A row's length needs all its terms.
        return tally
    return tally.subset(tally.best(settings, sizes))

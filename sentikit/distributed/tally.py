"""How many documents of each class hold each term, summed over partitions.

Most distinct terms are rare, and only the full sum shows which. So terms are dealt into buckets by
a hash, and each bucket is summed and pruned by itself. Nobody holds the unpruned vocabulary.
"""

import zlib
from dataclasses import dataclass
from operator import getitem
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.csr import group_sums
from sentikit._support.types import Floats, Ints
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.counted import Counted
from sentikit.distributed.labelling import Labelling
from sentikit.features.ranking import Tables
from sentikit.features.settings import FeatureSettings
from sentikit.text.vocabulary import Vocabulary, union

BUCKET_TERMS = 3_000_000  # Counting a term once for each partition that has it.
_MOST_BUCKETS = 256


@dataclass(frozen=True, eq=False)
class Tally:
    """The counts of some terms, for each group of rows."""

    vocabulary: Vocabulary
    documents: Ints  # (groups, terms): those that hold the term.

    def subset(self, terms: Ints) -> "Tally":
        vocabulary = self.vocabulary.subset(terms).compact()
        return Tally(vocabulary, self.documents.take(terms, axis=1))

    def tables(self, sizes: Ints) -> Tables:
        """Return the 2 × 2 tables, if the groups are classes of these `sizes`."""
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
    cluster: Workers, counted: list[Future], labelling: Labelling, n_terms: int
) -> tuple[list[Future], Ints]:
    """Return each bucket's tally, and the sizes of the groups: each class, then its sample."""
    groups = [group for own in cluster.neighbours(counted) for group in own]
    n_buckets = min(max(-(-n_terms // BUCKET_TERMS), len(cluster.client.nthreads())), _MOST_BUCKETS)
    pieces: list[list[Future]] = [[] for _ in range(n_buckets)]
    sizes = []
    for group in groups:
        dealt = cluster.submit(_into_buckets, group, labelling, n_buckets)
        sizes.append(cluster.submit(getitem, dealt, -1, urgency=1))
        for bucket, own in enumerate(pieces):
            own.append(cluster.submit(getitem, dealt, bucket, urgency=1))
    buckets = [cluster.reduce(merge, own) for own in pieces]
    del pieces, own, dealt  # Dask frees each piece once it is merged, unless we hold it.
    total = np.sum(cluster.gather(sizes, "Counting terms"), axis=0)
    cluster.wait(buckets, "Summing counts")
    return buckets, total


def collect(
    cluster: Workers, buckets: list[Future], settings: FeatureSettings, sizes: Ints, hold_out: bool
) -> Tally:
    """Bring the terms that `settings` keep to the client, with a group for each class."""
    pruned = [cluster.submit(_prune, bucket, settings, sizes, hold_out) for bucket in buckets]
    return _select(merge(cluster.gather(pruned, "Choosing terms")), settings, sizes)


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


def _into_buckets(group: list[Counted], labelling: Labelling, n_buckets: int) -> list[Any]:
    """Return the tally of some partitions in each bucket, and last the sizes of its groups."""
    tally = merge([_tally(counted, labelling) for counted in group])
    words, grams = tally.vocabulary.words, tally.vocabulary.grams
    hashes = np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.uint32)
    bucket = hashes[grams].sum(axis=1) % n_buckets
    groups = np.concatenate([labelling.groups(counted) for counted in group])
    sizes = np.bincount(groups[groups >= 0], minlength=len(tally.documents))
    return [*(tally.subset(np.flatnonzero(bucket == each)) for each in range(n_buckets)), sizes]


def _tally(counted: Counted, labelling: Labelling) -> Tally:
    counts, n_groups = counted.unpack(), 2 * len(labelling.classes)
    sums = group_sums(counts.matrix, labelling.groups(counted), n_groups, of_presence=True)
    return Tally(counts.vocabulary, sums.astype(np.uint32))


def _prune(bucket: Tally, settings: FeatureSettings, sizes: Ints, hold_out: bool) -> Tally:
    rest, sample = np.split(bucket.documents, 2)
    tally = Tally(bucket.vocabulary, rest if hold_out else rest + sample)
    return _select(
        tally.subset(np.flatnonzero(tally.frequency >= settings.min_df)), settings, sizes
    )


def _select(tally: Tally, settings: FeatureSettings, sizes: Ints) -> Tally:
    """A tf-idf row has unit length over all its terms, so there the others are still needed."""
    if settings.keep is None or settings.weight == "tfidf":
        return tally
    return tally.subset(tally.best(settings, sizes))

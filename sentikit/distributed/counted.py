"""Count terms: in each row of a partition, and then by class over all the partitions.

A partition is tokenised once and packed small, to wait on a worker or on its disk.

Most distinct terms are rare, and only the full sum shows which. So terms are dealt into buckets by
a hash, and each bucket is summed and pruned by itself. Nobody holds the unpruned vocabulary.
"""

import pickle
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from operator import getitem
from typing import Literal, TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.types import Array, Floats, Ints, Matrix
from sentikit.data.dataset import Dataset
from sentikit.data.table import RawTable
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.partitions import Partition
from sentikit.distributed.shard_table import ShardTable, Survey
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.ranking import Tables
from sentikit.features.settings import FeatureSettings
from sentikit.text.copies import distinctive, text_hashes
from sentikit.text.counting import Counts
from sentikit.text.masking import redact
from sentikit.text.vocabulary import Vocabulary, union

Needs: TypeAlias = Literal["texts", "counts", "nothing"]

BUCKET_TERMS = 3_000_000  # Counting a term once for each partition that has it.
_MOST_BUCKETS = 256


@dataclass(frozen=True, eq=False)
class Packed:
    """A sparse matrix in the narrowest types that hold it exactly."""

    starts: Ints
    columns: Ints
    values: Array | None  # None where all are 1.
    width: int

    @classmethod
    def of(cls, X: Matrix) -> "Packed":
        top = X.data.max(initial=0)
        whole = X.data.astype(np.min_scalar_type(int(top)))
        values = X.data if (whole != X.data).any() else None if top == 1 and whole.all() else whole
        return cls(X.indptr, X.indices.astype(np.min_scalar_type(X.shape[1])), values, X.shape[1])

    def matrix(self, kind: type) -> Matrix:
        """Unpack it, with values of the type `kind` that must not be changed."""
        size = len(self.columns)
        ones = self.values is None
        values = _ones(size.bit_length(), kind)[:size] if ones else np.asarray(self.values, kind)
        return csr.build(values, self.columns, self.starts, self.width)

    def __sizeof__(self) -> int:  # Dask spills by this.
        arrays = self.starts, self.columns, self.values
        return sum(array.nbytes for array in arrays if array is not None)


@dataclass(frozen=True, eq=False)
class Selection:
    """Some of a partition's labelled rows.

    The client lists a random `share` of them, with all the copies of each, and can ask for those
    by their `places` in that list.
    """

    codes: dict[str, int]  # The class of each label cell that has one.
    share: float
    seed: int
    places: Ints | slice = field(default_factory=lambda: slice(None))
    with_unlisted: bool = False


@dataclass(frozen=True, eq=False)
class Counted:
    """The counts of a partition's own terms in each of its rows."""

    read: Callable[[], Dataset]  # Texts are not kept.
    settings: FeatureSettings  # That it was counted with.
    survey: Survey
    words: bytes  # A list takes six times the room.
    grams: Ints
    counts: Packed
    labels: Ints  # Places in `survey.labels`.
    hashes: Ints  # Of the texts.
    keys: Ints  # Equal for the copies of a text of five words or more, and otherwise different.

    def select(self, selection: Selection) -> tuple[Ints, Ints]:
        """Return the selected rows; and the class of every row, or −1 if it has none."""
        codes = [selection.codes.get(cell, -1) for cell in self.survey.labels]
        y = np.array(codes, np.int64)[self.labels]
        odd = np.random.default_rng(selection.seed).integers(2**64, dtype=np.uint64) | 1
        listed = (self.keys * odd >> 11) / 2**53 < selection.share  # Multiply-shift hashing.
        chosen = np.flatnonzero((y >= 0) & listed)[selection.places]
        unlisted = np.flatnonzero((y >= 0) & ~listed & selection.with_unlisted)
        return np.sort(np.append(chosen, unlisted)), y

    def rows(self, selection: Selection, needs: Needs = "counts") -> Rows:
        """Return the selected rows, in a corpus with their classes and what the work `needs`."""
        rows, y = self.select(selection)
        if needs != "counts":
            return Rows(Corpus(self.read().samples if needs == "texts" else [], jobs=1, y=y), rows)
        vocabulary = Vocabulary(pickle.loads(self.words), self.grams)
        counts = Counts(vocabulary, self.counts.matrix(np.float32))
        key = self.settings.tokeniser, None, *self.settings.ngrams
        return Rows(Corpus([], jobs=1, y=y, counted={key: counts}), rows)

    def __sizeof__(self) -> int:
        arrays = self.grams, self.labels, self.hashes, self.keys
        return len(self.words) + self.counts.__sizeof__() + sum(array.nbytes for array in arrays)


Part: TypeAlias = tuple[Future, Selection]  # Some rows of a `Counted` that is on a worker.


def count(
    settings: FeatureSettings,
    redacted: bool,
    number: int,
    table: ShardTable,
    partition: Partition,
    cells: RawTable | None,
) -> Counted:
    """Tokenise partition `number`. If `redacted`, leave out contact details."""
    rows = table.read(partition, cells)
    texts = list(map(redact, rows.samples)) if redacted else rows.samples
    counts = Corpus(texts, jobs=1).counts(settings.tokeniser, settings.ngrams, None)
    words, grams = pickle.dumps(counts.vocabulary.words), counts.vocabulary.grams
    survey, packed = table.survey(rows), Packed.of(counts.matrix)
    places = {cell: place for place, cell in enumerate(survey.labels)}
    labels = np.array([places[cell] for cell in rows.labels], np.int32)
    unique = np.random.default_rng(number).integers(2**64, size=len(texts), dtype=np.uint64)
    keys = np.where(distinctive(rows.samples), hashes := text_hashes(rows.samples), unique)
    read = partial(table.read, partition)
    return Counted(read, settings, survey, words, grams, packed, labels, hashes, keys)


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


def sum_buckets(cluster: Workers, parts: list[Part], n_classes: int) -> list[Future]:
    """Return each bucket's tally of the rows of `parts`."""
    n_terms = sum(cluster.each("Listing terms", _n_terms, parts))
    n_buckets = min(max(-(-n_terms // BUCKET_TERMS), len(cluster.client.nthreads())), _MOST_BUCKETS)
    pieces: list[list[Future]] = [[] for _ in range(n_buckets)]
    for places in chain(*cluster.neighbours([counted for counted, _ in parts])):
        group = map(list, zip(*(parts[at] for at in places), strict=True))
        dealt = cluster.submit(_into_buckets, *group, n_classes, n_buckets)
        for bucket, own in enumerate(pieces):
            own.append(cluster.submit(getitem, dealt, bucket, urgency=1))
    return [cluster.reduce(_merge, own) for own in pieces]


def collect(
    cluster: Workers, buckets: list[Future], settings: FeatureSettings, sizes: Ints
) -> Tally:
    """Bring the terms that `settings` keep to the client."""
    pruned = cluster.each("Counting terms", _prune, zip(buckets), settings, sizes)
    return _prune(_merge(pruned), settings, sizes)


def _merge(tallies: list[Tally]) -> Tally:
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


def _n_terms(counted: Counted, selection: Selection) -> int:
    return len(counted.grams)


def _into_buckets(
    group: list[Counted], selections: list[Selection], n_classes: int, n_buckets: int
) -> list[Tally]:
    tally = _merge([_tally(rows, n_classes) for rows in map(Counted.rows, group, selections)])
    words, grams = tally.vocabulary.words, tally.vocabulary.grams
    hashes = np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.uint32)
    bucket = hashes[grams].sum(axis=1) % n_buckets
    return [tally.subset(np.flatnonzero(bucket == each)) for each in range(n_buckets)]


def _tally(rows: Rows, n_classes: int) -> Tally:
    (counts,), y = rows.corpus.counted.values(), rows.corpus.y[rows.rows]
    sums = csr.group_sums(csr.rows_of(counts.matrix, rows.rows), y, n_classes, of_presence=True)
    return Tally(counts.vocabulary, sums.astype(np.uint32))


def _prune(tally: Tally, settings: FeatureSettings, sizes: Ints) -> Tally:
    if (rare := tally.frequency < settings.min_df).any():
        tally = tally.subset(np.flatnonzero(~rare))
    if settings.keep is None or settings.weight == "tfidf":  # A row's length needs all its terms.
        return tally
    return tally.subset(tally.best(settings, sizes))


@cache
def _ones(bits: int, kind: type) -> Floats:
    return np.ones(1 << bits, kind)
